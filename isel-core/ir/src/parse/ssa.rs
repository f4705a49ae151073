//! The checks that need a whole body: definitions dominate uses, and phis match predecessors.

use super::body::{PENDING, Use};
use super::*;

/// How a block leads to the block whose phis are being checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// The entry is stale unless this is the block in question.
    to: Option<BlockId>,
    slot: u32,
}

pub(super) fn verify(module: &Module<'_>, function: &mut Function) -> Result<()> {
    let mut cfg = std::mem::take(&mut function.cfg);
    cfg.compute(function);
    function.cfg = cfg;
    for &used in &function.scratch.uses {
        check_use(module, function, used, false)?;
    }
    function.scratch.edges.clear();
    function.scratch.edges.resize(function.blocks.len(), Edge { to: None, slot: 0 });
    for block in (0..function.blocks.len() as u32).map(BlockId) {
        let Block { insts, phi_count: phi_count @ 1.., .. } = function[block] else { continue };
        for (slot, from) in function.cfg.predecessors(block).iter().enumerate() {
            function.scratch.edges[from.index()] = Edge { to: Some(block), slot: slot as u32 };
        }
        for phi in insts.range().take(phi_count as usize) {
            sort_phi(module, function, block, phi)?;
        }
    }
    check_must_tail_calls(module, function)
}

fn spelling(module: &Module<'_>, offset: u32) -> String {
    Cursor::new(module.text, offset).spelling()
}

/// A phi's input is used `at_end` of its predecessor. Any other use that gets here from its
/// definition's own block comes before that definition.
#[inline]
fn check_use(module: &Module<'_>, function: &Function, used: Use, at_end: bool) -> Result<()> {
    let problem = match function[used.value].def {
        PENDING => "is not defined",
        Def::Inst { block, .. } if function.cfg.is_reachable(used.block) => {
            if block == used.block && !at_end {
                "is used before its definition"
            } else if !function.cfg.dominates(block, used.block) {
                "is not defined on every path to this use"
            } else {
                return Ok(());
            }
        }
        _ => return Ok(()),
    };
    fail(used.offset, format!("{} {problem}", spelling(module, used.offset)))
}

/// Checks a phi, and leaves it with one input per predecessor, in their order.
fn sort_phi(
    module: &Module<'_>,
    function: &mut Function,
    block: BlockId,
    phi: usize,
) -> Result<()> {
    let Inst { op: Op::Phi { incoming }, offset, .. } = function.insts[phi] else { return Ok(()) };
    if block == BlockId::ENTRY {
        return fail(offset, "the entry block cannot have a `phi`");
    }
    let mut inputs = std::mem::take(&mut function.scratch.phi_inputs);
    inputs.clear();
    inputs.resize(function.cfg.predecessors(block).len(), None);
    for index in incoming.range() {
        let Incoming { value, block: from } = function.incoming[index];
        let (value_offset, label_offset) = function.scratch.incoming_offsets[index];
        let edge = function.scratch.edges[from.index()];
        if edge.to != Some(block) {
            let label = spelling(module, label_offset);
            return fail(label_offset, format!("{label} is not a predecessor of this block"));
        }
        check_use(module, function, Use { value, block: from, offset: value_offset }, true)?;
        if inputs[edge.slot as usize]
            .replace(value)
            .is_some_and(|other| !same(function, value, other))
        {
            let label = spelling(module, label_offset);
            return fail(value_offset, format!("the `phi` has two different values for {label}"));
        }
    }
    let start = incoming.range().start;
    for (slot, (&input, &from)) in inputs.iter().zip(function.cfg.predecessors(block)).enumerate() {
        let Some(value) = input else {
            let label = Cursor::new(module.text, function[from].offset);
            let name = if label.at_label() { label.spelling() } else { "without a label".into() };
            return fail(offset, format!("the `phi` has no value for the predecessor {name}"));
        };
        function.incoming[start + slot] = Incoming { value, block: from };
    }
    function.insts[phi].op = Op::Phi { incoming: List::new(start..start + inputs.len()) };
    function.scratch.phi_inputs = inputs;
    Ok(())
}

/// Whether two values of one type may be the same. Each mention of a constant is a new value.
fn same(function: &Function, a: Value, b: Value) -> bool {
    use Constant::*;
    let Some(constants) = function.constant(a).zip(function.constant(b)) else { return a == b };
    match constants {
        (WideInt(a), WideInt(b)) | (WideFloat(a), WideFloat(b)) => function[a] == function[b],
        (Aggregate(a), Aggregate(b)) => {
            function[a].iter().zip(&function[b]).all(|(&a, &b)| same(function, a, b))
        }
        // These have several spellings, and either of two values is a safe choice.
        (Expr(_) | Aggregate(_), _) | (_, Expr(_) | Aggregate(_)) => true,
        (a, b) => a == b,
    }
}

fn check_must_tail_calls(module: &Module<'_>, function: &Function) -> Result<()> {
    if function.calls.iter().all(|call| call.tail != Tail::MustTail) {
        return Ok(());
    }
    for (index, inst) in function.insts.iter().enumerate() {
        let call = match inst.op {
            Op::Call(call) if function[call].tail == Tail::MustTail => &function[call],
            _ => continue,
        };
        if !module[function.symbol]
            .function()
            .is_some_and(|own| can_replace(function, call, &own.signature))
        {
            return fail(
                inst.offset,
                "a `musttail` call must have its caller's convention and parameters",
            );
        }
        let (mut result, mut next) = (inst.result, &function.insts[index + 1]);
        if next.op == (Op::Cast { op: CastOp::Bitcast, value: result }) {
            (result, next) = (next.result, &function.insts[index + 2]);
        }
        if next.op != (Op::Ret { value: (inst.ty != Type::VOID).then_some(result) }) {
            return fail(
                inst.offset,
                "a `musttail` call must be followed by a `ret` of its result",
            );
        }
    }
    Ok(())
}

/// Whether the callee can take over the place where `caller` has its own arguments.
fn can_replace(function: &Function, call: &Call, caller: &Signature) -> bool {
    let passing = |ty, attrs: ParamAttrs| {
        (
            ty,
            attrs.byval_size,
            attrs.flags & (ParamFlags::BYVAL | ParamFlags::SRET | ParamFlags::INREG),
        )
    };
    let args =
        function[call.args].iter().map(|arg| passing(function.type_of(arg.value), arg.attrs));
    let same_parameters = caller.variadic == call.fixed_args.is_some()
        && args.eq(caller.params.iter().map(|param| passing(param.ty, param.attrs)));
    call.conv == caller.conv && (same_parameters || call.conv.name().ends_with("tailcc"))
}

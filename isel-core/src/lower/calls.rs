//! Calls and signatures, as the IR has them.

use super::Lowering;
use super::values::value_type;
use crate::abi::{Argument, Signature};
use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_ir::{
    Call, Callee, FnAttrs, FnFlags, InlineAsm, Inst, Op as IrOp, ParamAttrs, ParamFlags, Tail,
    Type, Types, Value,
};
use isel_tables::{Op, Ty};
use smallvec::{Array, SmallVec};

/// Attributes that change a function's code in ways that are not implemented, with the values that
/// ask for nothing.
const UNSUPPORTED_STRINGS: [(&str, &[&str]); 17] = [
    ("branch-target-enforcement", &["false"]),
    ("fentry-call", &["false"]),
    ("function-instrument", &["xray-never"]),
    ("instrument-function-entry", &[]),
    ("instrument-function-entry-inlined", &[]),
    ("instrument-function-exit", &[]),
    ("instrument-function-exit-inlined", &[]),
    ("interrupt", &[]),
    ("no_caller_saved_registers", &[]),
    ("patchable-function-entry", &["0"]),
    ("patchable-function-prefix", &["0"]),
    ("probe-stack", &[]),
    ("sign-return-address", &["none"]),
    ("split-stack", &[]),
    ("use-soft-float", &["false"]),
    ("xray-instruction-threshold", &[]),
    ("zero-call-used-regs", &["skip"]),
];

pub(super) fn check_attributes(attrs: &FnAttrs<'_>) -> Result<(), String> {
    let unsupported = FnFlags::NAKED
        | FnFlags::SAFESTACK
        | FnFlags::SHADOWCALLSTACK
        | FnFlags::SPECULATIVE_LOAD_HARDENING
        | FnFlags::FN_RET_THUNK_EXTERN;
    let flag = (attrs.flags & unsupported).iter_names().next().map(|(name, _)| name.to_lowercase());
    let is_unsupported =
        |(key, value): &&(std::borrow::Cow<'_, str>, std::borrow::Cow<'_, str>)| {
            UNSUPPORTED_STRINGS
                .iter()
                .any(|(name, harmless)| name == key && !harmless.contains(&&**value))
        };
    match flag
        .or_else(|| attrs.strings.iter().find(is_unsupported).map(|(key, _)| format!("\"{key}\"")))
    {
        Some(name) => Err(format!("the function attribute `{name}` is not supported")),
        None => Ok(()),
    }
}

/// Appends the leaves of an argument or a result.
fn describe<A: Array<Item = Argument>>(
    b: &mut Builder<'_>,
    types: Types<'_>,
    (ty, attrs): (Type, ParamAttrs),
    is_unnamed: bool,
    leaves: &mut SmallVec<A>,
) {
    check_parameter(b, ty, attrs);
    append_leaves(types, (ty, attrs), is_unnamed, leaves);
}

fn check_parameter(b: &mut Builder<'_>, ty: Type, attrs: ParamAttrs) {
    if let Some(name) = attrs.flags.unsupported() {
        b.refuse(Ty::VOID, format!("the parameter attribute `{name}` is not supported"));
    }
    if attrs.flags.contains(ParamFlags::BYVAL) && ty.address_space().is_some_and(|space| space != 0)
    {
        b.refuse(Ty::VOID, "`byval` is supported only in address space 0");
    }
}

fn append_leaves<A: Array<Item = Argument>>(
    types: Types<'_>,
    (ty, attrs): (Type, ParamAttrs),
    is_unnamed: bool,
    leaves: &mut SmallVec<A>,
) {
    let extension = match attrs.flags {
        flags if flags.contains(ParamFlags::SIGNEXT) => Op::SEXT,
        flags if flags.contains(ParamFlags::ZEROEXT) => Op::ZEXT,
        _ => Op::ANYEXT,
    };
    let pointee_align = attrs.align.filter(|_| attrs.flags.contains(ParamFlags::BYVAL));
    let start = leaves.len();
    types.for_each_leaf(ty, 0, &mut |leaf, offset| {
        leaves.push(Argument {
            ty: value_type(types, leaf),
            is_first: leaves.len() == start,
            offset,
            align: attrs
                .stack_align
                .or(pointee_align)
                .unwrap_or_else(|| types.abi_align(ty))
                .bytes() as u32,
            extension,
            flags: attrs.flags,
            byval_size: attrs.byval_size,
            is_unnamed,
            in_array: types.array(ty).is_some(),
            in_aggregate: ty.is_aggregate(),
        });
    });
}

/// The signature of any function of the module, whether or not it can be compiled.
pub(crate) fn declared_signature(
    types: Types<'_>,
    header: &isel_ir::Signature,
    abi: u8,
) -> Signature {
    let mut signature = Signature { is_variadic: header.variadic, ..Signature::new(abi) };
    for parameter in &header.params {
        append_leaves(types, (parameter.ty, parameter.attrs), false, &mut signature.arguments);
    }
    append_leaves(types, (header.result, header.result_attrs), false, &mut signature.results);
    signature
}

pub(super) fn signature_of_definition(
    b: &mut Builder<'_>,
    types: Types<'_>,
    header: &isel_ir::Signature,
) -> Option<Signature> {
    header.params.iter().for_each(|parameter| check_parameter(b, parameter.ty, parameter.attrs));
    check_parameter(b, header.result, header.result_attrs);
    Some(declared_signature(types, header, b.find_abi(header.conv.name())?))
}

impl Lowering<'_> {
    /// `rest` is what follows in the block. Says whether the call has ended the function instead.
    pub(super) fn call(&mut self, inst: &Inst, call: &Call, rest: &[Inst]) -> bool {
        let body = self.body;
        let callee = match call.callee {
            Callee::Asm(asm) => {
                let result = self.inline_asm(inst, call, &body[asm]);
                self.define(inst, result);
                return false;
            }
            Callee::Direct(symbol) => match self.job.symbols.intrinsic(symbol) {
                Some(intrinsic) => {
                    let result = self.intrinsic(intrinsic, symbol, inst, &body[call.args]);
                    self.define(inst, result);
                    return false;
                }
                None => self.symbol(self.b.pointer, symbol),
            },
            Callee::Indirect(callee) => self.value(callee),
        };
        let Some(abi) = self.b.find_abi(call.conv.name()) else { return false };
        let mut signature = Signature {
            is_variadic: call.fixed_args.is_some(),
            returns_twice: call.flags.contains(FnFlags::RETURNS_TWICE),
            ..Signature::new(abi)
        };
        let mut values = Nodes::new();
        for (index, arg) in (0..).zip(&body[call.args]) {
            let is_unnamed = call.fixed_args.is_some_and(|fixed| index >= fixed);
            describe(
                &mut self.b,
                self.types,
                (body.type_of(arg.value), arg.attrs),
                is_unnamed,
                &mut signature.arguments,
            );
            self.flatten(arg.value, &mut values);
        }
        describe(
            &mut self.b,
            self.types,
            (inst.ty, call.result_attrs),
            false,
            &mut signature.results,
        );

        let must_jump = call.tail == Tail::MustTail;
        let is_tail = (must_jump || call.tail == Tail::Tail && self.may_jump(inst, rest))
            && self.passes_on_result_address(&signature, &values)
            && self.b.can_tail_call(self.entry, &signature);
        if is_tail {
            self.check_stack();
        } else if must_jump {
            self.b.refuse(Ty::VOID, "this `musttail` call cannot be made a jump on this target");
        }
        let results = self.b.call(&signature, callee, &values, is_tail);
        if is_tail {
            self.b.end_block(&[], false);
        } else {
            let result = self.gather(inst.ty, &mut results.into_iter());
            self.define(inst, result);
        }
        is_tail
    }

    fn passes_on_result_address(&self, signature: &Signature, values: &[NodeId]) -> bool {
        let sret = signature
            .arguments
            .iter()
            .position(|argument| argument.flags.contains(ParamFlags::SRET));
        sret.map(|index| values[index]) == self.entry.result_address()
    }

    /// Whether nothing but a return of its result follows the call, here or in the next block.
    fn may_jump(&self, call: &Inst, rest: &[Inst]) -> bool {
        let (body, module) = (self.body, self.job.module);
        let attrs = module[self.job.function].function().map(|header| &module[header.attrs]);
        let is_result = |value: Value| call.ty != Type::VOID && value == call.result;
        let returns = match (self.next_code(rest), body.cfg.successors(self.block)) {
            (IrOp::Ret { value }, _) => value.is_none_or(is_result),
            (IrOp::Br { .. }, &[next]) => {
                let slot = body.cfg.phi_slots(self.block)[0] as usize;
                let passes_result = |value: Value| {
                    body.phis(next).iter().any(|phi| {
                        matches!(phi.op, IrOp::Phi { incoming } if phi.result == value && is_result(body[incoming][slot].value))
                    })
                };
                let code = self.next_code(&body.block_insts(next)[body[next].phi_count as usize..]);
                matches!(code, IrOp::Ret { value } if value.is_none_or(passes_result))
            }
            _ => false,
        };
        returns
            && self.job.optimize
            && !self.calls_setjmp
            && self.guard.is_none()
            && attrs.is_none_or(|attrs| attrs.get("disable-tail-calls") != Some("true"))
    }

    /// The first of `insts` that makes any code.
    fn next_code(&self, insts: &[Inst]) -> IrOp {
        let is_hint = |op: &IrOp| match *op {
            IrOp::Call(call) => matches!(
                self.body[call].callee,
                Callee::Direct(symbol) if self.job.symbols.intrinsic(symbol).is_some_and(|known| known.is_hint())
            ),
            _ => false,
        };
        insts.iter().map(|inst| inst.op).find(|op| !is_hint(op)).unwrap_or(IrOp::Unreachable)
    }

    /// Empty assembly is a barrier. Each output must be tied to an input, which it then equals.
    fn inline_asm(&mut self, inst: &Inst, call: &Call, asm: &InlineAsm) -> NodeId {
        let constraints: Vec<&str> =
            asm.constraints.split(',').filter(|c| !c.is_empty() && !c.starts_with('~')).collect();
        let is_result =
            |constraint: &&str| constraint.starts_with('=') && !constraint.contains('*');
        let arguments = constraints
            .iter()
            .filter(|constraint| !is_result(constraint))
            .zip(&self.body[call.args]);
        let tied = |(output, _): (usize, _)| {
            let found = arguments.clone().find(|(constraint, _)| constraint.parse() == Ok(output));
            found.map(|(_, argument)| argument.value)
        };
        let sources: Option<Vec<Value>> =
            constraints.iter().enumerate().filter(|(_, c)| is_result(c)).map(tied).collect();
        let mut leaves = Nodes::new();
        sources.iter().flatten().for_each(|&source| self.flatten(source, &mut leaves));
        let mut wanted = Vec::new();
        self.types.for_each_leaf(inst.ty, 0, &mut |leaf, _| wanted.push(self.ty(leaf)));
        if !asm.text.trim_ascii().is_empty()
            || !leaves.iter().map(|&leaf| self.b.ty(leaf)).eq(wanted)
        {
            return self
                .b
                .refuse(Ty::VOID, "inline assembly is not supported, except for an empty barrier");
        }
        self.b.make(Node::leaf(Op::BARRIER, Ty::VOID, 0));
        self.gather(inst.ty, &mut leaves.into_iter())
    }

    pub(super) fn va_arg(&mut self, ty: Type, list: Value) -> NodeId {
        let mut leaves = SmallVec::<[Argument; 1]>::new();
        describe(&mut self.b, self.types, (ty, ParamAttrs::default()), true, &mut leaves);
        if !ty.is_primitive() {
            return self.b.refuse(Ty::VOID, "`va_arg` of an aggregate is not supported");
        }
        let list = self.value(list);
        self.b.va_arg(self.entry, list, leaves[0])
    }
}

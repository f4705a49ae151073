//! The checks that need a whole body: definitions dominate uses, and phis match predecessors.

use super::*;

impl Builder<'_, '_> {
    pub(super) fn verify(&mut self) -> Result<()> {
        let mut cfg = std::mem::take(&mut self.function.cfg);
        cfg.compute(self.function);
        self.function.cfg = cfg;
        self.check_landing_pads()?;
        for &used in &self.function.scratch.uses {
            self.check_use(used, false)?;
        }

        self.function.scratch.edges.clear();
        self.function.scratch.edges.resize(self.function.blocks.len(), (None, 0));
        for block in (0..self.function.blocks.len() as u32).map(BlockId) {
            let Block { insts, phi_count: phi_count @ 1.., .. } = self.function[block] else {
                continue;
            };
            for (slot, from) in (0..).zip(self.function.cfg.predecessors(block)) {
                self.function.scratch.edges[from.index()] = (Some(block), slot);
            }
            for phi in insts.range().take(phi_count as usize) {
                self.sort_phi(block, phi)?;
            }
        }
        check_must_tail_calls(self.module, self.function)
    }

    /// A phi's input is used `at_end` of its predecessor. Any other use that gets here from its
    /// definition's own block comes before that definition.
    #[inline]
    fn check_use(
        &self,
        (value, user, location): (Value, BlockId, Location),
        at_end: bool,
    ) -> Result<()> {
        let cfg = &self.function.cfg;
        let problem = match self.function[value].def {
            PENDING => "is not defined",
            Def::Inst { inst, block } if cfg.is_reachable(user) => {
                if block == user && !at_end {
                    "is used before its definition"
                } else if !cfg.dominates(block, user) || !self.has_returned((inst, block), user) {
                    "is not defined on every path to this use"
                } else {
                    return Ok(());
                }
            }
            _ => return Ok(()),
        };
        self.name_error(location, problem)
    }

    /// Checks a phi, and leaves it with one input per predecessor, in their order.
    fn sort_phi(&mut self, block: BlockId, phi: usize) -> Result<()> {
        let Inst { op: Op::Phi { incoming }, location, .. } = self.function.insts[phi] else {
            return Ok(());
        };
        if block == BlockId::ENTRY {
            return fail(location, "the entry block cannot have a `phi`");
        }
        let mut inputs = std::mem::take(&mut self.function.scratch.phi_inputs);
        inputs.clear();
        inputs.resize(self.function.cfg.predecessors(block).len(), None);
        for index in incoming.range() {
            let Incoming { value, block: from } = self.function.incoming[index];
            let (value_location, label_location) = self.function.scratch.incoming_locations[index];
            let (to, slot) = self.function.scratch.edges[from.index()];
            if to != Some(block) {
                return self.name_error(label_location, "is not a predecessor of this block");
            }
            self.check_use((value, from, value_location), true)?;
            if inputs[slot as usize]
                .replace(value)
                .is_some_and(|other| !same(self.function, value, other))
            {
                let label = self.spelling.name_at(label_location);
                return fail(
                    value_location,
                    format!("the `phi` has two different values for {label}"),
                );
            }
        }
        let (function, start) = (&mut *self.function, incoming.range().start);
        for (slot, (&input, &from)) in
            inputs.iter().zip(function.cfg.predecessors(block)).enumerate()
        {
            let Some(value) = input else {
                let name = self
                    .spelling
                    .label_at(function[from].location)
                    .unwrap_or("without a label".into());
                return fail(
                    location,
                    format!("the `phi` has no value for the predecessor {name}"),
                );
            };
            function.incoming[start + slot] = Incoming { value, block: from };
        }
        function.insts[phi].op = Op::Phi { incoming: List::new(start..start + inputs.len()) };
        function.scratch.phi_inputs = inputs;
        Ok(())
    }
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
                inst.location,
                "a `musttail` call must have its caller's convention and parameters",
            );
        }
        let (mut result, mut next) = (inst.result, &function.insts[index + 1]);
        if next.op == (Op::Cast { op: CastOp::Bitcast, value: result }) {
            (result, next) = (next.result, &function.insts[index + 2]);
        }
        if next.op != (Op::Ret { value: (inst.ty != Type::VOID).then_some(result) }) {
            return fail(
                inst.location,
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

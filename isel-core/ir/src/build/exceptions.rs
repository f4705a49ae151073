//! `invoke`, `landingpad` and `resume`.

use super::*;

impl Builder<'_, '_> {
    /// Ends the block after the call of an `invoke`.
    pub fn leave_call(&mut self, [normal, unwind]: [Target; 2], location: Location) -> Result<()> {
        let (normal, unwind) = (control::successor(normal)?, control::successor(unwind)?);
        if self.block == BlockId::ENTRY {
            self.dominator_of_all = None;
        }
        let operation = Operation { op: Op::Invoke { normal, unwind }, ty: Type::VOID };
        self.append(operation, Flags::empty(), location, None).map(drop)
    }

    /// Each of `clauses` says whether it is a filter.
    pub fn landing_pad(
        &mut self,
        ty: TypeAt,
        is_cleanup: bool,
        clauses: &[(Operand, bool)],
    ) -> Result<Operation> {
        self.check_exception(ty)?;
        let start = self.function.clauses.len();
        for &(Operand { value, location, .. }, is_filter) in clauses {
            let function = &*self.function;
            let types = match function.constant(value) {
                _ if !is_filter => vec![Some(value)],
                Some(Constant::Aggregate(members)) => {
                    function[members].iter().copied().map(Some).collect()
                }
                Some(Constant::Zero | Constant::Undef | Constant::Poison)
                    if let Some((_, count)) = self.types().array(function.type_of(value)) =>
                {
                    vec![None; count.min(1) as usize]
                }
                _ => return fail(location, "a `filter` must be an array of types"),
            };
            let symbol = |value: Option<Value>| match value.map(|each| function.constant(each)) {
                None | Some(Some(Constant::Null)) => Ok(None),
                Some(Some(Constant::Symbol { symbol, offset: 0 })) => Ok(Some(symbol)),
                _ => fail(location, "the type of an exception must be a symbol, or `null`"),
            };
            let symbols = types.into_iter().map(symbol).collect::<Result<Vec<_>>>()?;
            let pool = &mut self.function.caught;
            pool.extend_from_slice(&symbols);
            let types = List::new(pool.len() - symbols.len()..pool.len());
            self.function.clauses.push(Clause { types, is_filter });
        }
        let clauses = List::new(start..self.function.clauses.len());
        Ok(Operation { op: Op::LandingPad { clauses, is_cleanup }, ty: ty.0 })
    }

    pub fn resume(&mut self, exception: Operand) -> Result<Operation> {
        let ty = self.read(exception);
        self.check_exception((ty, exception.type_location))?;
        Ok(Operation { op: Op::Resume { exception: exception.value }, ty: Type::VOID })
    }

    fn check_exception(&mut self, ty: TypeAt) -> Result<()> {
        if self.module[self.function.symbol].function().is_none_or(|own| own.personality.is_none())
        {
            return fail(ty.1, "a function that handles exceptions needs a `personality`");
        }
        self.handles_exceptions = true;
        let is_pair = |ty| match self.types().fields(ty) {
            [pointer, selector] => pointer.ty == Type::PTR && selector.ty.is_int(),
            _ => false,
        };
        self.type_that(ty, is_pair, "a pointer and an integer, as in `{ ptr, i32 }`").map(drop)
    }

    /// A landing pad opens its block, and exactly the second edges of invokes lead to one.
    pub(super) fn check_landing_pads(&self) -> Result<()> {
        let function = &*self.function;
        let is_pad = |inst: &Inst| matches!(inst.op, Op::LandingPad { .. });
        let code =
            |block: BlockId| &function.block_insts(block)[function[block].phi_count as usize..];
        for block in (0..function.blocks.len() as u32).map(BlockId) {
            let last = function.terminator(block);
            let unwind = if let Op::Invoke { unwind, .. } = last.op { Some(unwind) } else { None };
            if unwind.is_some_and(|pad| !is_pad(&code(pad)[0])) {
                return fail(last.location, "an `invoke` must unwind to a `landingpad`");
            }
            if !self.handles_exceptions {
                continue;
            }
            let misplaced = &code(block)[usize::from(block != BlockId::ENTRY)..];
            if let Some(pad) = misplaced.iter().find(|inst| is_pad(inst)) {
                return fail(pad.location, "a `landingpad` must open its block, after any `phi`");
            }
            let mut edges_to_pads = 0;
            function
                .for_each_target(&last.op, |to| edges_to_pads += usize::from(is_pad(&code(to)[0])));
            if edges_to_pads > usize::from(unwind.is_some()) {
                return fail(last.location, "only an exception can lead to a `landingpad`");
            }
        }
        Ok(())
    }

    /// Whether `inst`, of `block`, has a result in `user`. That of an `invoke` is only on one edge.
    pub(super) fn has_returned(&self, (inst, block): (InstId, BlockId), user: BlockId) -> bool {
        match self.function.insts.get(inst.index() + 1).map(|next| next.op) {
            Some(Op::Invoke { normal, .. }) => {
                user == block || self.function.cfg.dominates(normal, user)
            }
            _ => true,
        }
    }
}

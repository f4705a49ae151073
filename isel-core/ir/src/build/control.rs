//! Blocks, branches and phis.

use super::*;

/// Names a block, which need not have started yet. The first one is the entry's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(u32);

/// One mention of a label.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub label: Label,
    pub location: Location,
}

fn terminator(op: Op) -> Operation {
    Operation { op, ty: Type::VOID }
}

#[inline]
pub(super) fn successor(target: Target) -> Result<BlockId> {
    match target.label {
        Label(0) => fail(target.location, "a branch cannot go to the entry block"),
        Label(index) => Ok(BlockId(index)),
    }
}

impl Builder<'_, '_> {
    #[inline]
    pub fn new_label(&mut self, location: Location) -> Label {
        self.function.scratch.labels.push((None, location));
        Label(self.function.scratch.labels.len() as u32 - 1)
    }

    pub fn start_block(&mut self, Target { label, location }: Target) -> Result<()> {
        self.block = BlockId(self.function.blocks.len() as u32);
        if self.function.scratch.labels[label.0 as usize].0.replace(self.block).is_some() {
            return self.name_error(location, "is defined twice");
        }
        if self.block == BlockId::ENTRY && label != Label(0) {
            return fail(location, "the first block must have the first label");
        }
        let first = self.function.insts.len();
        match self.open.replace(Block {
            insts: List::new(first..first),
            phi_count: 0,
            address: None,
            location,
        }) {
            Some(_) => {
                fail(location, "the block before this has no terminator, such as `br` or `ret`")
            }
            None => Ok(()),
        }
    }

    /// Says which block a `blockaddress` names, once that block is complete.
    pub fn take_address(
        &mut self,
        Target { label, location }: Target,
        address: BlockAddressId,
    ) -> Result<()> {
        let block = self.function.scratch.labels[label.0 as usize].0;
        match block.and_then(|block| self.function.blocks.get_mut(block.index())) {
            _ if label == Label(0) => return fail(location, "the entry block has no address"),
            Some(block) => block.address = Some(address),
            None => return self.name_error(location, "is not a label in that function"),
        }
        Ok(())
    }

    pub fn ret(&mut self, value: Option<Operand>, location: Location) -> Result<Operation> {
        let (ty, expected) =
            (value.map_or(Type::VOID, |value| self.read(value)), self.result.unwrap_or(Type::VOID));
        if ty != expected {
            let (expected, ty) = (self.type_name(expected), self.type_name(ty));
            return fail(location, format!("the function returns {expected}, not {ty}"));
        }
        Ok(terminator(Op::Ret { value: value.map(|operand| operand.value) }))
    }

    pub fn unreachable(&self) -> Operation {
        terminator(Op::Unreachable)
    }

    #[inline]
    pub fn jump(&self, target: Target) -> Result<Operation> {
        Ok(terminator(Op::Br { target: successor(target)? }))
    }

    #[inline]
    pub fn branch(
        &mut self,
        condition: Operand,
        if_true: Target,
        if_false: Target,
    ) -> Result<Operation> {
        let condition = self.read_as(condition, Type::I1)?;
        let (if_true, if_false) = (successor(if_true)?, successor(if_false)?);
        Ok(terminator(Op::CondBr { condition, if_true, if_false, weights: [0; 2] }))
    }

    pub fn switch(
        &mut self,
        value: Operand,
        default: Target,
        cases: &[(Operand, Target)],
    ) -> Result<Operation> {
        let ty = self.read_that(value, Type::is_int, "an integer type")?;
        let (default, start) = (successor(default)?, self.function.cases.len());
        for &(case, target) in cases {
            let value = self.read_as(case, ty)?;
            if !matches!(
                self.function.constant(value),
                Some(Constant::Int(_) | Constant::WideInt(_))
            ) {
                let found = self.spelling.name_at(case.location);
                return fail(case.location, format!("expected an integer, found {found}"));
            }
            self.function.cases.push(Case { value, target: successor(target)?, weight: 0 });
        }
        let bits = |case: &Operand| match &self.function[case.value].def {
            Def::Const(Constant::Int(bits)) => std::slice::from_ref(bits),
            Def::Const(Constant::WideInt(words)) => &self.function[*words],
            _ => &[],
        };
        let mut sorted: Vec<_> =
            cases.iter().map(|(case, _)| (bits(case), case.location)).collect();
        sorted.sort_unstable();
        if let Some(&[_, (_, location)]) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let case = self.spelling.name_at(location);
            return fail(location, format!("the `switch` already has the case {case}"));
        }
        let cases = List::new(start..self.function.cases.len());
        Ok(terminator(Op::Switch { value: value.value, default, default_weight: 0, cases }))
    }

    pub fn indirect_branch(&mut self, address: Operand, targets: &[Target]) -> Result<Operation> {
        let (address, start) = (self.pointer(address)?, self.function.targets.len());
        for &target in targets {
            self.function.targets.push(successor(target)?);
        }
        Ok(terminator(Op::IndirectBr {
            address,
            targets: List::new(start..self.function.targets.len()),
        }))
    }

    /// Gives a branch or a switch the weights that `weights` finds for its number of edges. The
    /// default's comes first.
    pub fn weigh(
        &mut self,
        operation: &mut Operation,
        weights: impl FnOnce(usize) -> Option<Vec<u32>>,
    ) {
        let edges: Vec<&mut u32> = match &mut operation.op {
            Op::CondBr { weights, .. } => weights.iter_mut().collect(),
            Op::Switch { default_weight, cases, .. } => {
                let cases =
                    self.function.cases[cases.range()].iter_mut().map(|case| &mut case.weight);
                [default_weight].into_iter().chain(cases).collect()
            }
            _ => return,
        };
        let found = weights(edges.len()).unwrap_or_default();
        edges.into_iter().zip(found).for_each(|(edge, weight)| *edge = weight);
    }

    /// The same, for one that has been appended.
    pub fn weigh_instruction(
        &mut self,
        inst: InstId,
        weights: impl FnOnce(usize) -> Option<Vec<u32>>,
    ) {
        let Inst { op, ty, .. } = self.function[inst];
        let mut operation = Operation { op, ty };
        self.weigh(&mut operation, weights);
        self.function.insts[inst.index()].op = operation.op;
    }

    #[inline]
    pub fn phi(
        &mut self,
        (ty, location): TypeAt,
        inputs: &[(Operand, Target)],
    ) -> Result<Operation> {
        self.check_value_type(ty, location)?;
        let start = self.function.incoming.len();
        for &(Operand { value, location, .. }, from) in inputs {
            // Whether its definition reaches it is known only once the predecessors are.
            if self.type_of(value) != ty {
                return self.wrong_value_type(location, ty, self.type_of(value));
            }
            self.function.incoming.push(Incoming { value, block: BlockId(from.label.0) });
            self.function.scratch.incoming_locations.push((location, from.location));
        }
        Ok(Operation {
            op: Op::Phi { incoming: List::new(start..self.function.incoming.len()) },
            ty,
        })
    }

    /// Replaces each label by its block.
    pub(super) fn resolve_labels(&mut self) -> Result<()> {
        if let Some(&(_, location)) =
            self.function.scratch.labels.iter().find(|label| label.0.is_none())
        {
            return self.name_error(location, "is not a label in this function");
        }
        let Function { scratch, blocks, insts, incoming, cases, targets, .. } = &mut *self.function;
        let resolve = |id: &mut BlockId| *id = scratch.labels[id.index()].0.unwrap_or_default();
        for block in blocks {
            match &mut insts[block.insts.range().end - 1].op {
                Op::Br { target } | Op::Switch { default: target, .. } => resolve(target),
                Op::CondBr { if_true, if_false, .. } => {
                    [if_true, if_false].into_iter().for_each(resolve)
                }
                Op::Invoke { normal, unwind } => [normal, unwind].into_iter().for_each(resolve),
                _ => {}
            }
        }
        incoming.iter_mut().for_each(|input| resolve(&mut input.block));
        cases.iter_mut().for_each(|case| resolve(&mut case.target));
        targets.iter_mut().for_each(resolve);
        Ok(())
    }
}

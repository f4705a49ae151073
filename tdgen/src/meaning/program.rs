//! Builds straight-line programs, in which equal steps are shared.

use isel_tables::meaning::{Action, NO_OPERAND, Step, has_effect};
use isel_tables::{Cond, GENERIC_OPS, Op, OpFlags, Ty};
use rustc_hash::FxHashMap;

/// The number of a step.
pub(crate) type StepId = u16;

#[derive(Default)]
pub(crate) struct Program {
    pub steps: Vec<Step>,
    numbers: FxHashMap<Step, StepId>,
    /// The numbers ran out, so the program is wrong.
    pub overflowed: bool,
}

/// A program that takes inputs and gives values, to be copied into others.
pub(crate) struct Function {
    pub steps: Vec<Step>,
    pub results: Vec<Option<StepId>>,
}

impl Program {
    pub fn ty(&self, id: StepId) -> Ty {
        self.steps[usize::from(id)].ty
    }

    pub fn add(&mut self, action: Action, ty: Ty, operands: &[StepId]) -> StepId {
        let mut step = Step { action, ty, operands: [NO_OPERAND; 4] };
        step.operands[..operands.len()].copy_from_slice(operands);
        if self.steps.len() == usize::from(NO_OPERAND) {
            self.overflowed = true;
            return 0;
        }
        *self.numbers.entry(step).or_insert_with(|| {
            self.steps.push(step);
            (self.steps.len() - 1) as StepId
        })
    }

    pub fn constant(&mut self, ty: Ty, value: i64) -> StepId {
        self.add(Action::Constant(value), ty, &[])
    }

    pub fn node(&mut self, op: Op, ty: Ty, operands: &[StepId]) -> StepId {
        self.add(Action::Node(op, 0), ty, operands)
    }

    pub fn compare(&mut self, cond: Cond, a: StepId, b: StepId) -> StepId {
        self.add(Action::Node(Op::SETCC, cond.0), Ty::I1, &[a, b])
    }

    /// Whether `value` compares so with a constant.
    pub fn test(&mut self, value: StepId, cond: Cond, constant: i64) -> StepId {
        let constant = self.constant(self.ty(value), constant);
        self.compare(cond, value, constant)
    }

    /// A register's contents, read as another type.
    pub fn view(&mut self, id: StepId, ty: Ty) -> StepId {
        let step = self.steps[usize::from(id)];
        let is_widened = matches!(step.action, Action::View | Action::Node(Op::ZEXT | Op::SEXT, _));
        match step.operands[0] {
            _ if step.ty == ty => id,
            inner if is_widened && self.ty(inner) == ty && ty.bits() <= step.ty.bits() => inner,
            _ => self.add(Action::View, ty, &[id]),
        }
    }

    /// An integer made narrower, or wider by `extension`. Any other value is viewed.
    pub fn resize(&mut self, extension: Op, id: StepId, ty: Ty) -> StepId {
        if self.ty(id).is_int() && ty.is_int() && self.ty(id).bits() < ty.bits() {
            self.node(extension, ty, &[id])
        } else {
            self.view(id, ty)
        }
    }

    /// Rules out the inputs for which `value` does not compare so with a constant.
    pub fn assume(&mut self, value: StepId, cond: Cond, constant: i64) {
        let holds = self.test(value, cond, constant);
        self.add(Action::Assume, Ty::VOID, &[holds]);
    }

    /// Later accesses and other effects are not shared with those so far.
    pub fn separate_effects(&mut self) {
        self.numbers.retain(|step, _| !is_effect(step));
    }

    /// A later step that is equal to this one is a step of its own.
    pub fn forget(&mut self, id: StepId) {
        self.numbers.remove(&self.steps[usize::from(id)]);
    }

    /// Copies a function's steps, with `argument` giving each input and register that they read.
    pub fn call<E>(
        &mut self,
        function: &Function,
        mut argument: impl FnMut(&mut Self, Action, Ty) -> Result<StepId, E>,
    ) -> Result<Vec<Option<StepId>>, E> {
        let mut copies: Vec<StepId> = Vec::with_capacity(function.steps.len());
        for step in &function.steps {
            copies.push(match step.action {
                Action::Input(_) | Action::Register(_) => argument(self, step.action, step.ty)?,
                action => {
                    let operands = renumbered(step, &copies);
                    self.add(action, step.ty, &operands[..step.operands().len()])
                }
            });
        }
        Ok(function.results.iter().map(|result| result.map(|id| copies[usize::from(id)])).collect())
    }

    /// The steps that `roots` and the effects need, and each old step's new number.
    pub fn pruned(&self, roots: impl IntoIterator<Item = StepId>) -> (Vec<Step>, Vec<StepId>) {
        let mut is_needed: Vec<_> = self.steps.iter().map(must_run).collect();
        roots.into_iter().for_each(|root| is_needed[usize::from(root)] = true);
        for (index, step) in self.steps.iter().enumerate().rev() {
            if is_needed[index] {
                step.operands().iter().for_each(|&operand| is_needed[usize::from(operand)] = true);
            }
        }
        let (mut steps, mut numbers) = (Vec::new(), Vec::with_capacity(self.steps.len() + 1));
        for (step, is_needed) in self.steps.iter().zip(is_needed) {
            numbers.push(steps.len() as StepId);
            if is_needed {
                steps.push(Step { operands: renumbered(step, &numbers), ..*step });
            }
        }
        numbers.push(steps.len() as StepId);
        (steps, numbers)
    }

    pub fn into_function(self, results: &[Option<StepId>]) -> Function {
        let (steps, numbers) = self.pruned(results.iter().copied().flatten());
        let results = results.iter().map(|result| result.map(|id| numbers[usize::from(id)]));
        Function { steps, results: results.collect() }
    }
}

fn renumbered(step: &Step, numbers: &[StepId]) -> [StepId; 4] {
    step.operands.map(|id| if id == NO_OPERAND { id } else { numbers[usize::from(id)] })
}

pub(crate) fn is_effect(step: &Step) -> bool {
    match step.action {
        Action::Node(op, _) => has_effect(op),
        action => matches!(action, Action::OpaqueEffect(_)),
    }
}

pub(crate) fn writes_memory(step: &Step) -> bool {
    matches!(step.action, Action::Node(op, _) if GENERIC_OPS[op.index()].flags.any(OpFlags::STORES))
}

fn must_run(step: &Step) -> bool {
    is_effect(step)
        || matches!(
            step.action,
            Action::Assume | Action::Node(Op::SDIV | Op::UDIV | Op::SREM | Op::UREM, _)
        )
}

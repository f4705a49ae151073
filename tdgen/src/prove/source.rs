//! The source of a rule: its inputs, what is known of them, and the names that it binds.

use super::claim::Claim;
use super::instances::Instance;
use super::run::as_operand;
use crate::meaning::{Domain, Gap, Library, Lowered, Program, Scope, StepId, fits, widest};
use crate::model::{Instruction, Kind, Name, Tree, WrittenOperand};
use isel_tables::meaning::{Action, Step};
use isel_tables::{Cond, Op, OpFlags, OperandKind, RegId, Ty};

pub(super) struct Bindings<'a, 'm, 'r> {
    library: &'a Library<'m, 'r>,
    instance: &'a Instance,
    pub claim: Claim,
    pub is_source: bool,
    pub values: Vec<(Name<'r>, StepId)>,
    /// The lanes of shuffles.
    pub immediates: Vec<(Name<'r>, StepId)>,
    /// The parts of addresses.
    pub parts: Vec<(Name<'r>, Vec<StepId>)>,
    pub registers: Vec<(RegId, StepId)>,
}

pub(super) fn find<'a, 'r, T>(bound: &'a [(Name<'r>, T)], names: &[Name<'r>]) -> Option<&'a T> {
    bound.iter().find(|(name, _)| names.contains(name)).map(|(_, value)| value)
}

impl<'r> Scope<'r> for Bindings<'_, '_, 'r> {
    fn leaf(&mut self, program: &mut Program, tree: &Tree<'r>, ty: Ty) -> Lowered<StepId> {
        if let Some(&bound) = find(&self.values, &tree.names) {
            return Ok(program.view(bound, ty));
        }
        if !self.is_source {
            return Err(Gap::Unknown(format!("`{tree}` has no value")));
        }
        let name = tree.names.iter().find(|name| name.scope == 0).or(tree.names.first());
        let name = name.map_or_else(|| tree.to_string(), |name| format!("${}", name.text));
        let domain = match tree.op() {
            Some(Op::CONSTANT | Op::CONSTANT_FP) => Domain::Constant(self.conditions(tree)),
            Some(Op::FRAME_INDEX) | None => Domain::Any,
            Some(_) => Domain::Address,
        };
        match tree.kind {
            Kind::Address(mode) => self.matched_address(program, mode, tree, &name),
            Kind::Register(id) => {
                let value = self.input(program, tree.to_string(), ty, domain);
                self.registers.push((id, value));
                Ok(value)
            }
            _ => Ok(self.input(program, name, ty, domain)),
        }
    }

    fn leaf_type(&self, _: &Tree<'r>, _: bool) -> Lowered<Option<Ty>> {
        Ok(None)
    }

    fn class_type(&self, class: usize) -> Option<Ty> {
        self.instance.types.iter().find(|(known, _)| *known == class).map(|&(_, ty)| ty)
    }

    fn condition(&self) -> Option<Cond> {
        self.instance.condition
    }

    fn lowered(&mut self, program: &mut Program, tree: &Tree<'r>, step: StepId) {
        if !self.is_source {
            return;
        }
        self.values.extend(tree.names.iter().map(|&name| (name, step)));
        let has_own_value = tree
            .node()
            .is_none_or(|info| info.op != Op::VECTOR_SHUFFLE && !info.flags.any(OpFlags::LEAF));
        for expr in self.conditions(tree).into_iter().filter(|_| has_own_value) {
            let holds = program.add(Action::Computed(expr), Ty::I64, &[step]);
            program.add(Action::Assume, Ty::VOID, &[holds]);
        }
    }

    fn shuffle_lanes(&mut self, program: &mut Program, tree: &Tree<'r>) -> Option<StepId> {
        let domain = Domain::Lanes(tree.ty().lanes(), self.conditions(tree));
        let lanes =
            self.is_source.then(|| self.input(program, "the lanes".into(), Ty::I64, domain))?;
        self.immediates.extend(tree.names.iter().map(|&name| (name, lanes)));
        Some(lanes)
    }

    fn immediate(&self, name: Name<'r>) -> Option<StepId> {
        find(&self.immediates, &[name]).copied()
    }
}

impl<'a, 'm, 'r> Bindings<'a, 'm, 'r> {
    pub fn new(library: &'a Library<'m, 'r>, instance: &'a Instance) -> Self {
        let (claim, values, immediates, parts, registers) = Default::default();
        Self { library, instance, claim, is_source: true, values, immediates, parts, registers }
    }

    fn input(&mut self, program: &mut Program, name: String, ty: Ty, domain: Domain) -> StepId {
        self.claim.input(program, name, ty, domain)
    }

    /// The predicates that narrow a node's values. The others are taken to hold.
    fn conditions(&self, tree: &Tree<'r>) -> Vec<isel_tables::ExprId> {
        tree.predicates.iter().copied().filter(|&expr| self.library.is_about_value(expr)).collect()
    }

    /// A condition is 0 or 1, a mask has whole lanes, and an atomic access is aligned.
    pub fn restrict_operands(&mut self, program: &mut Program, source: &Tree<'r>) {
        for index in 0..program.steps.len() {
            let Step { action: Action::Node(op, detail), operands, .. } = program.steps[index]
            else {
                continue;
            };
            let (operand, domain) = match op {
                // A node's own meaning may test any value.
                _ if !source.walk().any(|tree| tree.op() == Some(op)) => continue,
                Op::SELECT | Op::BRCOND => (operands[0], Domain::Condition),
                Op::VSELECT => (operands[0], Domain::Condition),
                Op::ATOMIC_STORE => (operands[1], Domain::Aligned(Ty(detail).bytes())),
                _ if op.is(OpFlags::ATOMIC) => (operands[0], Domain::Aligned(Ty(detail).bytes())),
                _ => continue,
            };
            let step = program.steps[usize::from(operand)];
            if domain == Domain::Condition && step.ty.is_int() {
                program.assume(operand, Cond::ULE, 1);
            }
            if let Action::Input(input) = step.action
                && let own @ Domain::Any = &mut self.claim.inputs[usize::from(input)].domain
            {
                *own = domain;
            }
        }
    }

    /// `addr:$a` in a source: any parts, and the address that they make.
    fn matched_address(
        &mut self,
        program: &mut Program,
        mode: u8,
        tree: &Tree<'r>,
        name: &str,
    ) -> Lowered<StepId> {
        let (instruction, operand) = self.addressed(mode)?;
        let mut parts = Vec::new();
        for index in operand.parts.clone() {
            let own = &instruction.operands[index];
            let types = self.library.operand_types(instruction, index);
            let domain = match own.kind {
                OperandKind::Immediate { range } => Domain::Constant(range.into_iter().collect()),
                _ => Domain::Any,
            };
            let name = format!("{name}.{}", own.part.unwrap_or("value"));
            parts.push(self.input(
                program,
                name,
                fits(widest(&types).unwrap_or(Ty::VOID))?,
                domain,
            ));
        }
        self.parts.extend(tree.names.iter().map(|&name| (name, parts.clone())));
        let address = self.sum_of_parts(program, mode, &parts)?;
        Ok(program.view(address, self.library.concrete(tree.ty())))
    }

    pub fn addressed<'s>(&self, mode: u8) -> Lowered<(&'s Instruction<'r>, &'s WrittenOperand<'r>)>
    where
        Self: 's,
    {
        let def = self.library.model.address_modes[usize::from(mode)].def;
        let why = || Gap::Unknown(format!("`{def}` fills no compound operand"));
        self.library.addressed[usize::from(mode)].ok_or_else(why)
    }

    pub fn sum_of_parts(
        &self,
        program: &mut Program,
        mode: u8,
        parts: &[StepId],
    ) -> Lowered<StepId> {
        let (instruction, operand) = self.addressed(mode)?;
        self.library.compound(program, (instruction, operand), |program, index, ty| {
            as_operand(program, instruction, index, parts[index - operand.parts.start], ty)
        })
    }
}

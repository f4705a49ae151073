//! What a rule claims, as one program: the source's steps over some inputs, then the result's.

use super::library::{Library, widest};
use super::lower::{Lowering, Scope, fits};
use super::program::{Program, StepId, writes_memory};
use super::samples::Domain;
use super::{Gap, Lowered};
use crate::model::{Instruction, Kind, Name, Rule, RuleKind, Tree};
use isel_tables::meaning::{Action, Step};
use isel_tables::{Cond, InstId, Op, OpFlags, OperandKind, RegId, Ty, UpperBits};

/// A choice for what a rewrite leaves open.
#[derive(Clone, Default)]
pub(super) struct Instance {
    pub types: Vec<(usize, Ty)>,
    pub condition: Option<Cond>,
}

pub(super) struct Input {
    /// As messages call it.
    pub name: String,
    pub ty: Ty,
    pub domain: Domain,
}

pub(super) struct Claim {
    pub inputs: Vec<Input>,
    pub steps: Vec<Step>,
    /// Where the steps of the result start.
    pub split: usize,
    /// Each value of the source, and what must refine it.
    pub values: Vec<(StepId, StepId)>,
}

/// What the result of a claim is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Result,
    /// The value of an instruction's own pattern, extended as the instruction says that it is.
    UpperBits,
}

/// An operand such as an access's ordering. It does no harm if the instruction's meaning ignores it.
const NOT_A_VALUE: Action = Action::Opaque(u16::MAX);

struct Bindings<'a, 'm, 'r> {
    library: &'a Library<'m, 'r>,
    instance: &'a Instance,
    inputs: Vec<Input>,
    is_source: bool,
    values: Vec<(Name<'r>, StepId)>,
    /// The lanes of shuffles.
    immediates: Vec<(Name<'r>, StepId)>,
    /// The parts of addresses, and which of them are registers.
    parts: Vec<(Name<'r>, Vec<StepId>)>,
    /// What each register unit holds, if that is known.
    units: Vec<(u8, Option<StepId>)>,
    /// Instructions with effects that have run, by their inputs.
    effects: Vec<(InstId, Vec<StepId>, Vec<Option<StepId>>)>,
}

fn find<'a, 'r, T>(bound: &'a [(Name<'r>, T)], names: &[Name<'r>]) -> Option<&'a T> {
    bound.iter().find(|(name, _)| names.contains(name)).map(|(_, value)| value)
}

pub(super) fn claim<'r>(
    library: &Library<'_, 'r>,
    rule: &Rule<'r>,
    instance: &Instance,
    goal: Goal,
) -> Lowered<Claim> {
    let program = &mut Program::default();
    let scope = &mut Bindings {
        library,
        instance,
        inputs: Vec::new(),
        is_source: true,
        values: Vec::new(),
        immediates: Vec::new(),
        parts: Vec::new(),
        units: Vec::new(),
        effects: Vec::new(),
    };
    let expected = Lowering { library, program, scope }.values(&rule.source, None)?;
    scope.restrict_operands(program, &rule.source);
    let split = program.steps.len();
    program.separate_effects();
    scope.is_source = false;

    let mut found = Vec::new();
    for (position, tree) in rule.results.iter().enumerate() {
        let picks = if position + 1 == rule.results.len() { &rule.picks[..] } else { &[] };
        found = match rule.kind {
            _ if goal == Goal::UpperBits => scope.extended_as_stated(program, tree, expected[0]),
            RuleKind::Combine | RuleKind::Expansion => {
                Lowering { library, program, scope }.values(tree, None)?
            }
            RuleKind::Shape(mode) => vec![scope.address(program, mode, tree)?],
            RuleKind::Instruction | RuleKind::Pattern => scope.picked(program, tree, picks)?,
        };
    }
    let viewed = |(old, new): (StepId, StepId)| (old, program.view(new, program.ty(old)));
    let values: Vec<_> = expected.into_iter().zip(found).map(viewed).collect();
    if program.overflowed {
        return Err(Gap::Unknown("its meaning has too many steps".into()));
    }
    let (steps, numbers) = program.pruned(values.iter().flat_map(|&(old, new)| [old, new]));
    if steps.iter().any(|step| step.action == NOT_A_VALUE) {
        return Err(Gap::Unknown("a transform asks about more than a value".into()));
    }
    let number = |id: StepId| numbers[usize::from(id)];
    Ok(Claim {
        inputs: std::mem::take(&mut scope.inputs),
        steps,
        split: numbers[split].into(),
        values: values.into_iter().map(|(old, new)| (number(old), number(new))).collect(),
    })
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
            Some(_) => Domain::Address,
            None => Domain::Any,
        };
        match tree.kind {
            Kind::Address(mode) => self.matched_address(program, mode, tree, &name),
            Kind::Register(id) => {
                let value = self.input(program, tree.to_string(), ty, domain);
                self.set_register(id, Some(value));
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

impl<'r> Bindings<'_, '_, 'r> {
    fn input(&mut self, program: &mut Program, name: String, ty: Ty, domain: Domain) -> StepId {
        self.inputs.push(Input { name, ty, domain });
        program.add(Action::Input(self.inputs.len() as u16 - 1), ty, &[])
    }

    /// The predicates that narrow a node's values. The others are taken to hold.
    fn conditions(&self, tree: &Tree<'r>) -> Vec<isel_tables::ExprId> {
        tree.predicates.iter().copied().filter(|&expr| self.library.is_about_value(expr)).collect()
    }

    /// A condition is 0 or 1, a mask has whole lanes, and an atomic access is aligned.
    fn restrict_operands(&mut self, program: &mut Program, source: &Tree<'r>) {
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
                _ if (Op::ATOMIC_LOAD..=Op::ATOMIC_LOAD_UMAX).contains(&op) => {
                    (operands[0], Domain::Aligned(Ty(detail).bytes()))
                }
                _ => continue,
            };
            let step = program.steps[usize::from(operand)];
            if domain == Domain::Condition && step.ty.is_int() {
                program.assume(operand, Cond::ULE, 1);
            }
            if let Action::Input(input) = step.action
                && let own @ Domain::Any = &mut self.inputs[usize::from(input)].domain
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

    fn addressed<'s>(
        &self,
        mode: u8,
    ) -> Lowered<(&'s Instruction<'r>, &'s crate::model::WrittenOperand<'r>)>
    where
        Self: 's,
    {
        let def = self.library.model.address_modes[usize::from(mode)].def;
        let why = || Gap::Unknown(format!("`{def}` fills no compound operand"));
        self.library.addressed[usize::from(mode)].ok_or_else(why)
    }

    fn sum_of_parts(&self, program: &mut Program, mode: u8, parts: &[StepId]) -> Lowered<StepId> {
        let (instruction, operand) = self.addressed(mode)?;
        self.library.compound(program, (instruction, operand), |program, index, ty| {
            read(program, instruction, index, parts[index - operand.parts.start], ty)
        })
    }

    /// The address that the parts of a shape make.
    fn address(&mut self, program: &mut Program, mode: u8, parts: &Tree<'r>) -> Lowered<StepId> {
        let parts = parts.children.iter().map(|part| self.operand(program, part));
        let parts = parts.collect::<Lowered<Vec<_>>>()?;
        self.sum_of_parts(program, mode, &parts)
    }

    fn set_register(&mut self, id: RegId, value: Option<StepId>) {
        let register = self.library.model.register(id);
        self.units.push((register.unit, value.filter(|_| register.bit_offset == 0)));
    }

    fn register(&self, program: &mut Program, id: RegId) -> Lowered<StepId> {
        let (def, register) = &self.library.model.registers[id.index()];
        if let Some(value) = def.get("ConstantValue")? {
            return Ok(program.constant(Ty::I128, value));
        }
        let held = self.units.iter().rfind(|&&(unit, _)| unit == register.unit);
        held.and_then(|&(_, value)| value.filter(|_| register.bit_offset == 0))
            .ok_or_else(|| Gap::Unknown(format!("nothing says what `{def}` holds")))
    }

    /// The results of a tree of instructions that stand for those of the source.
    fn picked(
        &mut self,
        program: &mut Program,
        tree: &Tree<'r>,
        picks: &[u8],
    ) -> Lowered<Vec<StepId>> {
        match tree.kind {
            Kind::Instruction(id) => {
                let results = self.execute(program, id, tree, false)?;
                picks.iter().map(|&pick| self.result(id, &results, pick)).collect()
            }
            Kind::Tuple => tree.children.iter().map(|child| self.operand(program, child)).collect(),
            _ => Ok(vec![self.operand(program, tree)?]),
        }
    }

    fn result(&self, id: InstId, results: &[Option<StepId>], index: u8) -> Lowered<StepId> {
        let (model, index) = (self.library.model, usize::from(index));
        results.get(index).copied().flatten().ok_or_else(|| {
            let instruction = model.instruction(id);
            let name = match index.checked_sub(instruction.outputs) {
                Some(defined) => model.register(instruction.defs[defined]).name.to_owned(),
                None => format!("${}", instruction.operands[index].name),
            };
            Gap::Unknown(format!("`{}` does not say what it leaves in `{name}`", instruction.def))
        })
    }

    /// An operand of an instruction: a number, or all that is known of a register.
    fn operand(&mut self, program: &mut Program, tree: &Tree<'r>) -> Lowered<StepId> {
        let unknown = || Gap::Unknown(format!("`{tree}` has no value"));
        Ok(match (&tree.kind, tree.children.first()) {
            (&Kind::Literal(value), _) => program.constant(Ty::I64, value),
            (&Kind::Register(id), _) => self.register(program, id)?,
            (Kind::NoRegister, _) => program.constant(Ty::I128, 0),
            (Kind::ImplicitDef, _) => program.node(Op::UNDEF, Ty::I128, &[]),
            (&Kind::Part(part), _) => {
                find(&self.parts, &tree.names).ok_or_else(unknown)?[usize::from(part)]
            }
            (&Kind::Instruction(id), _) => {
                let results = self.execute(program, id, tree, true)?;
                self.result(id, &results, 0)?
            }
            (&Kind::Result(index), Some(inner @ &Tree { kind: Kind::Instruction(id), .. })) => {
                let results = self.execute(program, id, inner, true)?;
                self.result(id, &results, index)?
            }
            (Kind::View | Kind::Result(0), Some(inner)) => self.operand(program, inner)?,
            (&Kind::Computed(expr), Some(_)) if !self.library.is_about_value(expr) => {
                program.add(NOT_A_VALUE, Ty::I64, &[])
            }
            (&Kind::Computed(expr), Some(inner)) => {
                let of = match find(&self.immediates, &inner.names) {
                    Some(&lanes) => lanes,
                    None => self.operand(program, inner)?,
                };
                let ty = Some(program.ty(of)).filter(|ty| ty.is_int()).unwrap_or(Ty::I64);
                self.library.computed(program, expr, of, ty)?
            }
            (&Kind::Modified(modifier), Some(inner)) => {
                let (model, symbol) = (self.library.model, self.operand(program, inner)?);
                let def = model.modifiers[modifier.index()];
                match model.expression(def, "Value").map_err(|_| Gap::reported())? {
                    Some(expr) if !def.bit("isGotEntry")? => {
                        self.library.computed(program, expr, symbol, Ty::I64)?
                    }
                    _ => self.library.opaque(program, def, OpFlags::PURE, Ty::I64, &[symbol]),
                }
            }
            _ => *find(&self.values, &tree.names).ok_or_else(unknown)?,
        })
    }

    fn execute(
        &mut self,
        program: &mut Program,
        id: InstId,
        tree: &Tree<'r>,
        may_share: bool,
    ) -> Lowered<Vec<Option<StepId>>> {
        let instruction = self.library.model.instruction(id);
        let inputs = tree.children.iter().map(|child| self.operand(program, child));
        let inputs = inputs.collect::<Lowered<Vec<_>>>()?;
        // What is written twice runs once.
        if let Some((.., results)) =
            self.effects.last().filter(|last| may_share && last.0 == id && last.1 == inputs)
        {
            return Ok(results.clone());
        }
        let function = self.library.instruction(id)?;
        let mut results = program.call(&function, |program, action, ty| match action {
            Action::Register(id) => self.register(program, id).map(|held| program.view(held, ty)),
            Action::Input(index) => {
                let index = usize::from(index);
                Ok(read(program, instruction, index, inputs[index - instruction.outputs], ty))
            }
            _ => Err(Gap::reported()),
        })?;
        if let Some(Some(first)) = results.first_mut().filter(|_| instruction.outputs > 0) {
            *first = extended(program, instruction.upper_bits, *first, Ty::I128).unwrap_or(*first);
        }
        for (&register, &value) in instruction.defs.iter().zip(&results[instruction.outputs..]) {
            self.set_register(register, value);
        }
        if function.steps.iter().any(writes_memory) {
            program.separate_effects();
            self.effects.push((id, inputs, results.clone()));
        }
        Ok(results)
    }

    fn extended_as_stated(
        &self,
        program: &mut Program,
        tree: &Tree<'r>,
        value: StepId,
    ) -> Vec<StepId> {
        let Kind::Instruction(id) = tree.kind else { return Vec::new() };
        let upper_bits = self.library.model.instruction(id).upper_bits;
        extended(program, upper_bits, value, program.ty(value)).into_iter().collect()
    }
}

/// An operand as an instruction reads it: a number is sign-extended, and a register viewed.
fn read(
    program: &mut Program,
    instruction: &Instruction<'_>,
    index: usize,
    value: StepId,
    ty: Ty,
) -> StepId {
    match instruction.operands[index].kind {
        OperandKind::Register { .. } => program.view(value, ty),
        _ => program.resize(Op::SEXT, value, ty),
    }
}

fn extended(program: &mut Program, upper_bits: UpperBits, value: StepId, to: Ty) -> Option<StepId> {
    let (extension, from) = match upper_bits {
        UpperBits::Undefined | UpperBits::ZeroAbove(0) | UpperBits::SignAbove(0) => return None,
        UpperBits::ZeroAbove(bit) => (Op::ZEXT, bit),
        UpperBits::SignAbove(bit) => (Op::SEXT, bit),
    };
    let low = program.view(value, Ty::int(u32::from(from).min(128)));
    Some(program.resize(extension, low, Ty::int(to.bits())))
}

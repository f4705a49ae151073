//! Operands whose registers are `InScratch`. Steps reach such a register as memory, its *home*, at an
//! offset that they work out from its number.
//!
//! One claim covers every choice of registers. Each offset must be the same distance from the home
//! of every member of the class, and be used only as a displacement from `$scratch`. The claim then
//! puts the homes far apart, and lets the steps touch only those and the scratch below the real ones.

use super::expand::Argument;
use super::run::{Location, Run};
use crate::meaning::{Gap, Lowered, StepId};
use crate::model::Instruction;
use isel_tables::meaning::Action;
use isel_tables::{
    Cond, ExprId, Fact, InstFlags, Op, OperandKind, Pseudo, RegId, Template, TemplateOperand,
    TemplateStep, Ty, evaluate,
};

/// In the claim, homes are this far apart, and below `$scratch`.
const SPACING: i64 = -1024;

pub(super) struct Home {
    location: Location,
    members: Vec<RegId>,
    ty: Ty,
    /// `None` if it is an output.
    input: Option<String>,
}

pub(super) fn depends_on_register() -> Gap {
    Gap::Unknown("a step depends on which register it is given".into())
}

fn operands(template: &Template) -> impl Iterator<Item = &'static TemplateOperand> {
    template.steps.iter().flat_map(|step| match *step {
        TemplateStep::Inst(_, operands) => operands,
        _ => &[],
    })
}

/// Whether a step works out a number from this operand.
pub(super) fn is_transformed(template: &Template, index: usize) -> bool {
    let own = TemplateOperand::Argument(index as u8);
    operands(template)
        .any(|given| matches!(*given, TemplateOperand::Transform(_, of) if *of == own))
}

impl<'r> Run<'_, '_, 'r> {
    /// Finds the homes that a template uses, and gives the bytes of scratch that are in none.
    pub fn find_homes(
        &mut self,
        pseudo: &Pseudo,
        template: &Template,
        arguments: &[Argument],
    ) -> Lowered<(Vec<Home>, u32)> {
        let (library, model) = (self.site.library, self.site.library.model);
        let (instruction, mut homes) = (model.instruction(pseudo.inst), Vec::<Home>::new());
        for (index, (operand, argument)) in instruction.operands.iter().zip(arguments).enumerate() {
            let (OperandKind::Register { class, .. }, &Argument::Register((location, _))) =
                (operand.kind, argument)
            else {
                continue;
            };
            let members = &model.class(model.concrete_class(class, library.pointer)).members;
            if !is_transformed(template, index)
                || members.iter().any(|&id| library.state.home_of(id).is_none())
            {
                continue;
            }
            let is_named = |given: &TemplateOperand| matches!(*given, TemplateOperand::Argument(at) if arguments[usize::from(at)] == *argument);
            if operands(template).any(is_named) {
                return Err(depends_on_register());
            }
            let is_output = arguments[..instruction.outputs].contains(argument);
            let (ty, input) =
                (self.type_of(class)?, (!is_output).then(|| operand.name.to_string()));
            homes.push(Home { location, members: members.clone(), ty, input });
        }
        let mut free = i64::from(pseudo.scratch_bytes);
        for home in &homes {
            for &id in &home.members {
                let start = library.state.home_of(id).unwrap_or(0);
                let own = start..start + i64::from(home.ty.bytes());
                let overlaps = |&(other, at): &(RegId, i64)| other != id && own.contains(&at);
                let name = model.register(id).name;
                if start < 0 || own.end > pseudo.scratch_bytes.into() {
                    self.forbid(format!("may have `{name}`, which is beyond its `ScratchBytes`"));
                } else if library.state.homes.iter().any(overlaps) {
                    self.forbid(format!("may have `{name}`, which overlaps another register"));
                }
            }
            free = library.state.homes.iter().fold(free, |least, &(_, at)| least.min(at));
        }
        Ok((homes, free.max(1) as u32))
    }

    /// Operands that share a register share the first of their homes.
    fn home_at(&self, location: Location) -> Option<usize> {
        self.homes.iter().position(|home| home.location == location)
    }

    fn home_address(&mut self, location: Location) -> Lowered<StepId> {
        let (scratch, _) = self.claim.scratch.ok_or_else(depends_on_register)?;
        let (ty, index) = (self.program.ty(scratch), self.home_at(location).unwrap_or(0));
        let offset = self.program.constant(ty, SPACING * (index as i64 + 1));
        Ok(self.program.node(Op::ADD, ty, &[scratch, offset]))
    }

    /// Puts the inputs in their homes.
    pub fn enter_homes(&mut self, homes: Vec<Home>) -> Lowered<()> {
        if !self.homes.is_empty() {
            return Err(depends_on_register());
        }
        self.homes = homes;
        for index in 0..self.homes.len() {
            let Home { location, ty, .. } = self.homes[index];
            let address = self.home_address(location)?;
            self.claim.homes.push((address, ty.bytes()));
            if self.homes[index].input.is_none() && self.held(location).is_none() {
                continue;
            }
            let value = self.read((location, 0))?;
            let value = self.program.view(value, ty);
            self.program.add(Action::Node(Op::STORE, ty.0), Ty::VOID, &[value, address]);
            self.program.separate_effects();
        }
        Ok(())
    }

    /// Takes the outputs from theirs.
    pub fn leave_homes(&mut self) -> Lowered<()> {
        let outputs = self.homes.iter().filter(|home| home.input.is_none());
        let mut outputs = Vec::from_iter(outputs.map(|home| (home.location, home.ty)));
        // The output comes before any input in its register.
        outputs.reverse();
        for (location, ty) in outputs {
            let address = self.home_address(location)?;
            let value = self.program.add(Action::Node(Op::LOAD, ty.0), ty, &[address]);
            self.write((location, 0), Some(value));
        }
        self.homes.clear();
        Ok(())
    }

    /// An expression of a register's number, if that is an offset into its home.
    pub fn offset_in_home(&mut self, expr: ExprId, location: Location) -> Lowered<Argument> {
        let (library, model) = (self.site.library, self.site.library.model);
        let (index, pool) =
            (self.home_at(location).ok_or_else(depends_on_register)?, model.pool.borrow());
        let members = self.homes.iter().filter(|it| it.location == location);
        let mut distances = members.flat_map(|home| &home.members).map(|&id| {
            let offset = evaluate(pool.exprs(), expr, &|_| model.register(id).encoding.into());
            offset.wrapping_sub(library.state.home_of(id).unwrap_or(0))
        });
        let first = distances.next().ok_or_else(Gap::reported)?;
        if pool.facts(expr) != [Fact::Imm] || first.unsigned_abs() >= SPACING.unsigned_abs() / 2 {
            return Err(depends_on_register());
        }
        if distances.any(|other| other != first) {
            self.forbid("misses the `ScratchOffset` of some register".into());
        }
        let offset = self.program.constant(Ty::I64, SPACING * (index as i64 + 1) + first);
        Ok(Argument::Home(offset, index))
    }

    /// Sees that a step reaches homes only by their offsets, and writes only those of outputs.
    pub fn check_homes(
        &mut self,
        instruction: &Instruction<'r>,
        arguments: &[Argument],
    ) -> Lowered<()> {
        let Some((scratch, free)) = self.claim.scratch.filter(|_| !self.homes.is_empty()) else {
            return Ok(());
        };
        let mut displacements = Vec::new();
        for (operand, &argument) in instruction.operands.iter().zip(arguments) {
            if let (OperandKind::Register { frame_offset: Some(at), .. }, Argument::Register(base)) =
                (operand.kind, argument)
                && self.held(base.0) == Some(Some(scratch))
                && instruction.flags.any(InstFlags::MAY_LOAD.with(InstFlags::MAY_STORE))
            {
                displacements.push(usize::from(at));
            }
        }
        for (at, &argument) in arguments.iter().enumerate() {
            match (argument, displacements.contains(&at)) {
                (Argument::Home(..), false) => return Err(depends_on_register()),
                (Argument::Home(_, index), true)
                    if instruction.flags.any(InstFlags::MAY_STORE)
                        && let Some(name) = &self.homes[index].input =>
                {
                    self.forbid(format!("changes the input `${name}`"));
                }
                (Argument::Number(offset), true) => {
                    let is_free = self.program.test(offset, Cond::ULT, free.into());
                    self.claim.demands.push((is_free, "goes beyond the free scratch".into()));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

//! Steps that depend on where they are. A label may be at any address, and the step just after it
//! is there too. Nothing is known of where any other step is.

use super::expand::Argument;
use super::run::Run;
use crate::meaning::{Domain, Lowered, StepId};
use crate::model::Instruction;
use isel_tables::{ModifierId, Op, Ty};
use tdgen_lang::Def;

#[derive(Default)]
pub(super) struct Positions {
    /// The label of the step that is running.
    pub here: Option<StepId>,
    addresses: Vec<(StepId, StepId)>,
    /// For a label, the distance that its step took from there to a symbol.
    distances: Vec<(StepId, StepId)>,
    has_relative_modifier: bool,
}

impl Positions {
    /// A relocation may count from elsewhere, in ways that no description states.
    pub fn doubt(&self) -> Option<String> {
        (self.has_relative_modifier && !self.addresses.is_empty())
            .then(|| "it depends on where a relocation counts from".into())
    }
}

/// Whether its relocations are at its start, and take no distance of their own.
pub(super) fn has_plain_fields(instruction: &Instruction<'_>) -> bool {
    let mut fixups = instruction.operands.iter().filter_map(|it| it.def.def("Fixup").ok());
    fixups.all(|fixup: Def<'_>| {
        fixup.int("Offset").is_ok_and(|offset| offset == 0)
            && fixup.bit("isPCRelative").is_ok_and(|is_relative| !is_relative)
    })
}

fn find(pairs: &[(StepId, StepId)], label: StepId) -> Option<StepId> {
    pairs.iter().rfind(|(own, _)| *own == label).map(|&(_, value)| value)
}

impl Run<'_, '_, '_> {
    /// As an `i64`.
    pub fn address_of(&mut self, label: StepId) -> StepId {
        find(&self.positions.addresses, label).unwrap_or_else(|| {
            let address = self.input("the label", self.site.library.pointer, Domain::Address);
            let address = self.program.resize(Op::ZEXT, address, Ty::I64);
            self.positions.addresses.push((label, address));
            address
        })
    }

    /// What the program counter reads as, if this register is that and the step has a label.
    pub fn counter(&mut self, register: Def<'_>) -> Lowered<Option<StepId>> {
        let offset = register.get::<Option<i64>>("ProgramCounterOffset")?;
        Ok(self.positions.here.zip(offset).map(|(label, offset)| {
            let operands = [self.address_of(label), self.program.constant(Ty::I64, offset)];
            self.program.node(Op::ADD, Ty::I64, &operands)
        }))
    }

    /// The `Imm` of a modifier's `Value`. `None` if only the linker knows it.
    pub fn under(&mut self, modifier: ModifierId, of: Argument) -> Lowered<Option<StepId>> {
        let def = self.site.library.model.modifiers[modifier.index()];
        let is_relative = def.bit("isPCRelative")?;
        self.positions.has_relative_modifier |= is_relative;
        Ok(match (of, self.positions.here) {
            (Argument::Number(symbol) | Argument::Address(symbol), Some(label)) if is_relative => {
                let ends = [self.program.resize(Op::SEXT, symbol, Ty::I64), self.address_of(label)];
                let distance = self.program.node(Op::SUB, Ty::I64, &ends);
                self.positions.distances.push((label, distance));
                Some(distance)
            }
            (Argument::Number(symbol) | Argument::Address(symbol), _) => Some(symbol),
            (Argument::Label(label), _) if def.bit("isPaired")? => {
                find(&self.positions.distances, label)
            }
            _ => None,
        })
    }
}

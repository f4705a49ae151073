//! Atomic loops. The first attempt may be doomed: its load sees any value, and its store fails.
//! Any other attempt has memory to itself.

use super::run::Run;
use crate::meaning::{
    Domain, Function, LOAD_LINKED, Program, STORE_CONDITIONAL, StepId, fits, widest,
};
use crate::model::Instruction;
use isel_tables::meaning::Action;
use isel_tables::{InstFlags, InstId, Op, OpFlags, OperandKind, Template, TemplateStep, Ty};

#[derive(Clone, Copy, Default)]
pub(super) struct Reservation {
    pub is_doomed: bool,
    has_been_doomed: bool,
    address: Option<StepId>,
    guess: Guess,
    /// The pair that it has given a meaning to, and the width of their accesses.
    pub guessed: Option<([InstId; 2], u32)>,
}

/// A meaning for a load and a store that have none, but stand in a loop as a linked pair does. Such
/// a loop is wrong if it is wrong under every guess.
#[derive(Clone, Copy, Default)]
struct Guess {
    /// If not the width of the source's access.
    bits: Option<u32>,
    is_signed: bool,
    gives_one_on_success: bool,
}

impl Reservation {
    /// One for each guess, the likeliest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..12).map(|number: usize| {
            let bits = [None, Some(32), Some(64)][number / 4];
            let guess =
                Guess { bits, is_signed: number & 1 != 0, gives_one_on_success: number & 2 != 0 };
            Self { guess, ..Self::default() }
        })
    }
}

/// Whether it has one output, and so many inputs, all in registers.
fn has_shape(instruction: &Instruction<'_>, flag: InstFlags, inputs: usize) -> bool {
    instruction.flags.any(flag)
        && (instruction.outputs, instruction.operands.len()) == (1, 1 + inputs)
        && instruction
            .operands
            .iter()
            .all(|operand| matches!(operand.kind, OperandKind::Register { .. }))
}

impl<'r> Run<'_, '_, 'r> {
    pub fn load_linked(&mut self, ty: Ty, address: StepId) -> StepId {
        self.reservation.is_doomed = !self.reservation.has_been_doomed && self.path.decide();
        self.reservation.has_been_doomed |= self.reservation.is_doomed;
        match self.reservation.is_doomed {
            true => self.input("what a first attempt loads before it fails", ty, Domain::Any),
            false => self.program.add(Action::Node(Op::ATOMIC_LOAD, ty.0), ty, &[address]),
        }
    }

    pub fn store_conditional(&mut self, ty: Ty, value: StepId, address: StepId) -> StepId {
        let fails = std::mem::take(&mut self.reservation.is_doomed);
        if !fails {
            let store = Action::Node(Op::ATOMIC_STORE, self.program.ty(value).0);
            self.program.add(store, Ty::VOID, &[value, address]);
            self.program.separate_effects();
        }
        self.program.constant(ty, fails.into())
    }

    /// A meaning for a step of `template`, if that is half of a linked pair.
    pub fn guess(
        &mut self,
        template: &Template,
        instruction: &Instruction<'r>,
        inputs: &[StepId],
    ) -> Option<Function> {
        let (library, guess) = (self.site.library, self.reservation.guess);
        let mut unknown = template.steps.iter().filter_map(|step| match *step {
            TemplateStep::Inst(id, _) if library.instruction(id).is_err() => {
                Some(library.model.instruction(id))
            }
            _ => None,
        });
        let (load, store) = (unknown.next()?, unknown.next()?);
        let is_pair =
            has_shape(load, InstFlags::MAY_LOAD, 1) && has_shape(store, InstFlags::MAY_STORE, 2);
        if !is_pair || unknown.next().is_some() || template.labels == 0 {
            return None;
        }
        let (word, program) =
            (fits(widest(&library.operand_types(instruction, 0))?).ok()?, &mut Program::default());
        let own = Ty(self.in_source(OpFlags::ATOMIC)?.1).bits();
        let widths = self.site.linked_widths.borrow();
        let bits = widths.get(&load.id).or(widths.get(&store.id)).copied().or(guess.bits);
        let memory = Ty::int(bits.unwrap_or(own).min(word.bits()));
        let result = if instruction.id == load.id {
            self.reservation.address = Some(inputs[0]);
            let address = program.add(Action::Input(1), library.pointer, &[]);
            let value = program.add(LOAD_LINKED, memory, &[address]);
            program.resize(if guess.is_signed { Op::SEXT } else { Op::ZEXT }, value, word)
        } else {
            let at =
                inputs.iter().position(|&input| Some(input) == self.reservation.address)? as u16;
            let value = program.add(Action::Input(2 - at), memory, &[]);
            let address = program.add(Action::Input(1 + at), library.pointer, &[]);
            let failed = program.add(STORE_CONDITIONAL, word, &[value, address]);
            let inverts = program.constant(word, guess.gives_one_on_success.into());
            program.node(Op::XOR, word, &[failed, inverts])
        };
        self.reservation.guessed = Some(([load.id, store.id], memory.bits()));
        let results = [&[Some(result)], &vec![None; instruction.defs.len()][..]].concat();
        Some(std::mem::take(program).into_function(&results))
    }
}

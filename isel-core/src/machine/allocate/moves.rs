//! Puts moves that are meant to happen all at once into an order that has the same effect.

use crate::machine::Context;
use crate::machine::allocation::{Edit, Location};
use crate::machine::model::{Mask, bit, first};
use crate::mir::VReg;
use rustc_hash::FxHashMap;

/// With `from` as `NONE`, the definition of `source` runs again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub to: Location,
    pub from: Location,
    /// The value that is read, and the one that it becomes.
    pub source: VReg,
    pub result: VReg,
}

/// Slots of their own, numbered after the values': one breaks cycles, and the other holds a
/// register that is borrowed.
pub(super) const TEMPORARY_SLOTS: u32 = 2;
/// Up to this many moves, searching them is faster than a table.
const FEW: usize = 16;
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Sequencer {
    pub moves: Vec<Move>,
    /// For each move: the one that overwrites its source, and how many have yet to read its target.
    overwriters: Vec<u32>,
    readers: Vec<u32>,
    writers: FxHashMap<Location, u32>,
}

struct Output<'a, 'b> {
    context: &'a Context<'b>,
    edits: &'a mut Vec<Edit>,
    before: u32,
    /// Registers that hold nothing needed.
    spare: Mask,
    written: Mask,
}

impl Sequencer {
    /// Turns `moves` into edits, and returns the registers that those write. Targets are distinct.
    /// Registers in `spare` may serve as temporaries while no move needs them.
    pub fn flush(
        &mut self,
        context: &Context,
        before: u32,
        spare: Mask,
        edits: &mut Vec<Edit>,
    ) -> Mask {
        let sources = self.moves.iter().fold(0, |mask, step| mask | step.from.mask());
        let targets = self.moves.iter().fold(0, |mask, step| mask | step.to.mask());
        let mut output =
            Output { context, edits, before, spare: (spare | targets) & !sources, written: 0 };
        let writes_slots = self.moves.iter().any(|step| step.to.as_slot().is_some());
        if sources & targets == 0 && !writes_slots {
            self.moves.iter().for_each(|&step| output.emit(step));
        } else {
            self.order(&mut output);
        }
        self.moves.clear();
        output.written
    }

    fn order(&mut self, output: &mut Output) {
        let Self { moves, overwriters, readers, writers } = self;
        // Stores go first, while the registers that are about to be loaded can carry them.
        moves.sort_by_key(|step| step.to.as_slot().is_none());
        overwriters.clear();
        if moves.len() <= FEW {
            let writer = |step: &Move| moves.iter().position(|other| other.to == step.from);
            overwriters.extend(moves.iter().map(|step| writer(step).map_or(NONE, |at| at as u32)));
        } else {
            writers.clear();
            writers.extend(moves.iter().map(|step| step.to).zip(0..));
            overwriters.extend(moves.iter().map(|step| *writers.get(&step.from).unwrap_or(&NONE)));
        }
        crate::machine::flow::refill(readers, moves.len(), 0);
        for &overwriter in overwriters.iter().filter(|&&overwriter| overwriter != NONE) {
            readers[overwriter as usize] += 1;
        }
        for mut index in 0..moves.len() {
            while readers[index] == 0 {
                readers[index] = NONE;
                output.emit(moves[index]);
                if overwriters[index] == NONE {
                    break;
                }
                index = overwriters[index] as usize;
                readers[index] -= 1;
            }
        }
        // Only cycles are left.
        for start in 0..moves.len() {
            if readers[start] == NONE {
                continue;
            }
            let last = moves[start];
            let spare = output.spare_for(last.source);
            let aside = match spare {
                0 => Location::slot(output.context.function.vregs.len() as u32),
                _ => Location::reg(first(spare)),
            };
            output.emit(Move { to: aside, result: last.source, ..last });
            readers[start] = NONE;
            let mut index = overwriters[start] as usize;
            while index != start {
                readers[index] = NONE;
                output.emit(moves[index]);
                index = overwriters[index] as usize;
            }
            output.emit(Move { from: aside, ..last });
            output.spare |= aside.mask();
        }
    }
}

impl Output<'_, '_> {
    fn bank(&self, value: VReg) -> Mask {
        self.context.bank(self.context.function.vregs[value.index()].bank)
    }

    fn spare_for(&self, value: VReg) -> Mask {
        self.spare & self.bank(value)
    }

    fn push(&mut self, to: Location, from: Location, value: Option<VReg>) {
        self.written |= to.mask();
        self.edits.push(Edit { before: self.before, to, from, value });
    }

    fn emit(&mut self, step: Move) {
        if step.to.as_reg().is_some() {
            self.spare &= !step.to.mask();
            return self.push(step.to, step.from, Some(step.source));
        }
        if step.from.as_reg().is_some() {
            return self.push(step.to, step.from, Some(step.result));
        }
        let spare = self.spare_for(step.source);
        let reg = first(if spare == 0 { self.bank(step.source) } else { spare });
        let carrier = Location::reg(reg);
        let refuge = Location::slot(self.context.function.vregs.len() as u32 + 1);
        let is_borrowed = spare & bit(reg) == 0;
        if is_borrowed {
            self.push(refuge, carrier, None);
        }
        self.push(carrier, step.from, Some(step.source));
        self.push(step.to, carrier, Some(step.result));
        if is_borrowed {
            self.push(carrier, refuge, None);
        }
    }
}

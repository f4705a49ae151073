//! Follows the pieces of the source's variables through registers and slots.
//!
//! A piece has a place only where every path agrees on its binding, and on a location that holds
//! the bound value. So it is right, or it is unknown.

use crate::machine::Context;
use crate::machine::allocation::{Allocation, Edit, Location};
use crate::machine::emit::Trail;
use crate::machine::flow::{indices, refill};
use crate::machine::frame::FrameLayout;
use crate::machine::model::Mask;
use crate::mir::{Binding, Operand, Source, VReg};
use isel_tables::RegId;

/// Beyond this many, the oldest bindings and the oldest locations are forgotten. With the next
/// limit, that keeps the cost linear.
const MAX_FACTS: usize = 96;
const MAX_SWEEPS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// The register of this unit has the value.
    Unit(u8),
    /// The value is stored at this offset from a register.
    Stored(RegId, i64),
    /// The value is that address.
    Address(RegId, i64),
    Number(i64),
    /// The IR says what the value is.
    Constant,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// Indices of the function's bindings, the oldest first.
    bound: Vec<u32>,
    holders: Vec<(Location, VReg)>,
}

#[derive(Default)]
pub(super) struct Tracker {
    /// By rank, once a path has reached it.
    entries: Vec<Option<State>>,
    /// By value: whether any binding has it, or has a parameter that it becomes.
    is_followed: Vec<bool>,
}

/// A step in a block.
#[derive(Clone, Copy)]
enum Moment {
    AfterEdit(usize),
    BeforeInstruction(u32),
    /// What it overwrites is gone, and its results are not there yet.
    WithinInstruction(u32),
    AfterInstruction(u32),
}

pub(super) fn constant_place(
    context: &Context,
    layout: &FrameLayout,
    source: Source,
) -> Option<Place> {
    match source {
        Source::Frame(object, more) => layout
            .object(context, object)
            .map(|(base, offset)| Place::Address(base, offset.wrapping_add(more))),
        Source::Number(number) => Some(Place::Number(number)),
        Source::Constant => Some(Place::Constant),
        Source::Unknown | Source::Value(_) => None,
    }
}

impl State {
    fn hold(&mut self, location: Location, value: VReg) {
        if !self.holders.contains(&(location, value)) {
            self.holders.drain(..usize::from(self.holders.len() == MAX_FACTS));
            self.holders.push((location, value));
        }
    }

    fn bind(&mut self, all: &[Binding], index: usize) {
        self.bound.retain(|&other| all[other as usize].piece != all[index].piece);
        if all[index].source != Source::Unknown {
            self.bound.drain(..usize::from(self.bound.len() == MAX_FACTS));
            self.bound.push(index as u32);
        }
    }

    /// Keeps what `other` agrees with, and says whether anything went.
    fn meet(&mut self, other: &Self) -> bool {
        let before = self.bound.len() + self.holders.len();
        self.bound.retain(|each| other.bound.contains(each));
        self.holders.retain(|each| other.holders.contains(each));
        self.bound.len() + self.holders.len() < before
    }
}

impl Tracker {
    pub fn solve(&mut self, context: &Context, allocation: &Allocation) {
        let Context { function, flow, .. } = *context;
        self.entries.clear();
        if function.bindings.is_empty() {
            return;
        }
        self.choose_values(context);
        self.entries.resize(flow.nodes.len(), None);
        self.entries[0] = Some(State::default());
        let mut is_stale = vec![false; flow.nodes.len()];
        is_stale[0] = true;
        for _ in 0..MAX_SWEEPS {
            for rank in 0..flow.nodes.len() {
                if !std::mem::take(&mut is_stale[rank]) {
                    continue;
                }
                let mut state = self.entries[rank].clone().unwrap_or_default();
                self.run_block(context, allocation, rank as u32, &mut state, &mut |_, _| {});
                let State { bound, holders } = &mut state;
                bound.retain(|&index| match function.bindings[index as usize].source {
                    Source::Value(value) => holders.iter().any(|each| each.1 == value),
                    _ => true,
                });
                for edge in indices(&context.block(rank as u32).successors) {
                    let (target, mut state) = (flow.targets[edge], state.clone());
                    allocation
                        .edits(&allocation.edge_edits[edge])
                        .iter()
                        .for_each(|edit| self.edit(&mut state, edit));
                    self.pass_arguments(
                        &mut state,
                        context.parameters(target),
                        context.arguments(rank as u32),
                    );
                    is_stale[target as usize] |= match &mut self.entries[target as usize] {
                        Some(known) => known.meet(&state),
                        unreached => unreached.replace(state).is_none(),
                    };
                }
            }
            if !is_stale.contains(&true) {
                return;
            }
        }
        self.entries.fill(None);
    }

    fn choose_values(&mut self, context: &Context) {
        refill(&mut self.is_followed, context.function.vregs.len(), false);
        for binding in &context.function.bindings {
            if let Source::Value(value) = binding.source {
                self.is_followed[value.index()] = true;
            }
        }
        // Twice, for the arguments that go back to a loop's header.
        for rank in (0..2).flat_map(|_| (0..context.flow.nodes.len() as u32).rev()) {
            for edge in indices(&context.block(rank).successors) {
                for (parameter, argument) in context
                    .parameters(context.flow.targets[edge])
                    .iter()
                    .zip(context.arguments(rank))
                {
                    self.is_followed[argument.index()] |= self.is_followed[parameter.index()];
                }
            }
        }
    }

    fn pass_arguments(&self, state: &mut State, parameters: &[VReg], arguments: &[VReg]) {
        let mut passed = Vec::new();
        for (&parameter, argument) in
            parameters.iter().zip(arguments).filter(|each| self.is_followed[each.0.index()])
        {
            passed.extend(
                state
                    .holders
                    .iter()
                    .filter(|each| each.1 == *argument)
                    .map(|each| (each.0, parameter)),
            );
        }
        for parameter in parameters.iter().filter(|each| self.is_followed[each.index()]) {
            state.holders.retain(|each| each.1 != *parameter);
        }
        passed.into_iter().for_each(|(location, parameter)| state.hold(location, parameter));
    }

    fn edit(&self, state: &mut State, edit: &Edit) {
        state.holders.retain(|each| each.0 != edit.to);
        let copied = state.holders.iter().filter(|each| each.0 == edit.from).map(|each| each.1);
        let remade = edit
            .value
            .filter(|value| edit.from == Location::NONE && self.is_followed[value.index()]);
        for value in copied.chain(remade).collect::<smallvec::SmallVec<[_; 2]>>() {
            state.hold(edit.to, value);
        }
    }

    /// `see` is called whenever the state may have changed.
    fn run_block(
        &self,
        context: &Context,
        allocation: &Allocation,
        rank: u32,
        state: &mut State,
        see: &mut dyn FnMut(Moment, &State),
    ) {
        let Context { subtarget, model, function, flow, .. } = *context;
        let (block, insts) = (flow.nodes[rank as usize].block, context.block(rank).insts.clone());
        let all = &function.bindings;
        let mut bindings = (all.partition_point(|each| each.block < block)
            ..all.partition_point(|each| each.block <= block))
            .peekable();
        let mut edits = indices(&allocation.block_edits[rank as usize]).peekable();
        for index in insts.clone() {
            let inst = function.insts[index as usize];
            let is_due = |&at: &usize| all[at].location <= inst.location || index + 1 == insts.end;
            let mut has_bound = index == insts.start;
            while let Some(binding) = bindings.next_if(is_due) {
                state.bind(all, binding);
                has_bound = true;
            }
            if has_bound {
                see(Moment::BeforeInstruction(index), state);
            }
            while let Some(edit) = edits.next_if(|&edit| allocation.edits[edit].before == index) {
                self.edit(state, &allocation.edits[edit]);
                see(Moment::AfterEdit(edit), state);
            }
            let located = || {
                function
                    .operands(inst)
                    .iter()
                    .zip(&allocation.locations[inst.first_operand as usize..])
            };
            let mut written: Mask = model.inst(inst.opcode).clobbers;
            for (operand, location) in located() {
                written |= match *operand {
                    Operand::Def(_) => location.mask(),
                    Operand::FixedDef(_, register) | Operand::Clobber(register) => {
                        model.unit_mask(subtarget.unit(register))
                    }
                    Operand::Call { returns_twice: true, .. } => !0,
                    Operand::Call { abi, .. } => !model.abis[usize::from(abi)].preserved,
                    _ => 0,
                };
            }
            let before = state.holders.len();
            state.holders.retain(|each| each.0.mask() & written == 0);
            if state.holders.len() < before {
                see(Moment::WithinInstruction(index), state);
            }
            for (operand, &location) in located().filter(|each| *each.1 != Location::NONE) {
                if let Operand::Def(value) | Operand::FixedDef(value, _) = *operand
                    && self.is_followed[value.index()]
                {
                    state.hold(location, value);
                    see(Moment::AfterInstruction(index), state);
                }
            }
        }
    }

    /// Reports each change in a block: the item that it comes before, the piece, and its place.
    pub fn replay(
        &self,
        context: &Context,
        (allocation, layout): (&Allocation, &FrameLayout),
        trail: &Trail,
        rank: u32,
        report: &mut dyn FnMut(u32, u32, Option<(Place, u32)>),
    ) {
        let Some(entry) = self.entries.get(rank as usize) else { return };
        let (function, mut state) = (context.function, entry.clone().unwrap_or_default());
        // Each binding that has a place, and the location of its value.
        let (mut shown, mut now) = (Vec::<(u32, Location)>::new(), Vec::new());
        let place =
            |binding: &Binding, location: Location| match (location.as_reg(), location.as_slot()) {
                (Some(reg), _) => {
                    context.model.units.get(reg.index()).map(|&unit| Place::Unit(unit))
                }
                (_, Some(slot)) => {
                    layout.slot(slot).map(|(base, offset)| Place::Stored(base, offset))
                }
                _ => constant_place(context, layout, binding.source),
            };
        let mut see = |moment: Moment, state: &State| {
            let items = |index: u32| &trail.insts[index as usize].items;
            let item = match moment {
                Moment::AfterEdit(edit) => trail.edit_ends[edit],
                Moment::BeforeInstruction(index) => trail.insts[index as usize].edits,
                // A debugger sees a call from the inside.
                Moment::WithinInstruction(index)
                    if function.is_call(function.insts[index as usize]) =>
                {
                    items(index).start
                }
                Moment::WithinInstruction(index) => items(index).end.min(items(index).start + 1),
                Moment::AfterInstruction(index) => items(index).end,
            };
            now.clear();
            now.extend(state.bound.iter().filter_map(|&index| {
                let Source::Value(value) = function.bindings[index as usize].source else {
                    return Some((index, Location::NONE));
                };
                // A slot lasts longer than a register, and has the greater number.
                Some((
                    index,
                    state.holders.iter().filter(|each| each.1 == value).map(|each| each.0).max()?,
                ))
            }));
            if now == shown {
                return;
            }
            for gone in shown.iter().filter(|each| !now.contains(each)) {
                report(item, function.bindings[gone.0 as usize].piece, None);
            }
            for &(index, location) in now.iter().filter(|each| !shown.contains(each)) {
                let binding = &function.bindings[index as usize];
                report(
                    item,
                    binding.piece,
                    place(binding, location).map(|place| (place, binding.index)),
                );
            }
            std::mem::swap(&mut shown, &mut now);
        };
        self.run_block(context, allocation, rank, &mut state, &mut see);

        let successors = &context.block(rank).successors;
        if successors.len() == 1
            && context.flow.predecessors(context.flow.targets[successors.start as usize]).len() > 1
        {
            for edit in indices(&allocation.edge_edits[successors.start as usize]) {
                self.edit(&mut state, &allocation.edits[edit]);
                see(Moment::AfterEdit(edit), &state);
            }
        }
    }
}

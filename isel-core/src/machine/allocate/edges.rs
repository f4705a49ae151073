//! What follows the walk: the moves on edges, the stores of evicted values, and the slots.

use super::liveness::Origin;
use super::moves::{Move, TEMPORARY_SLOTS};
use super::state::{Snapshot, Walk};
use super::weights;
use crate::machine::Context;
use crate::machine::allocation::{Edit, Location, Slot};
use crate::machine::flow::{Predecessor, indices, refill};
use crate::machine::model::{Mask, Reg, bit, members};
use crate::mir::VReg;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// After this many sweeps, every register counts as needed.
const SWEEPS: usize = 8;
const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct EdgePlan {
    moves: Range<u32>,
    /// The registers that pass along unchanged.
    unchanged: Mask,
}

/// A web that is stored, and the positions between which its slot is in use.
#[derive(Clone, Copy, Debug)]
struct Tenant {
    web: u32,
    start: u32,
    end: u32,
    slot: Slot,
}

#[derive(Default)]
pub(super) struct EdgeMoves {
    plans: Vec<EdgePlan>,
    /// With each, whether it is a store at an eviction.
    moves: Vec<(Move, bool)>,
    /// The rank, the instruction that follows, and the value.
    definition_stores: Vec<(u32, u32, VReg)>,
    tenants: Vec<Tenant>,
    slot_of: Vec<u32>,
    busy: BinaryHeap<Reverse<(u32, u32)>>,
    vacant: Vec<Vec<u32>>,
}

impl Walk<'_> {
    pub fn finish(&mut self) -> Result<(), String> {
        let Context { function, flow, .. } = self.context;
        let mut edges = std::mem::take(&mut self.buffers.edges);
        refill(&mut edges.plans, function.edges.len(), EdgePlan { moves: 0..0, unchanged: !0 });
        edges.moves.clear();
        for rank in 0..flow.nodes.len() as u32 {
            if let Some(entry) = self.buffers.blocks[rank as usize].entry {
                for &predecessor in flow.predecessors(rank) {
                    self.plan_edge(&mut edges, predecessor, rank, &entry);
                }
            }
        }
        self.place_stores(&mut edges);
        self.find_needed(&edges);
        self.write_edits(&edges);
        let result = self.assign_slots(&mut edges);
        self.buffers.edges = edges;
        result
    }

    fn plan_edge(&mut self, edges: &mut EdgeMoves, from: Predecessor, rank: u32, entry: &Snapshot) {
        let exit = self.buffers.blocks[from.rank as usize].exit;
        let position = self.live.starts[rank as usize];
        let frequency = self.context.flow.edge_frequencies[from.edge as usize];
        let first_move = edges.moves.len() as u32;
        let (mut unchanged, mut stay_dirty) = (0, 0);
        for reg in members(entry.occupied) {
            let value = self.holder_in(entry, reg);
            if self.value(value).position == position {
                continue;
            }
            let source = self.find_in(&exit, value, reg);
            if entry.dirty & bit(reg) != 0 {
                stay_dirty |= source.map_or(0, bit);
            }
            if source == Some(reg) {
                unchanged |= bit(reg);
            } else {
                let from =
                    source.map_or_else(|| self.backing(value, bit(reg), 0..0), Location::reg);
                let step = Move { to: Location::reg(reg), from, source: value, result: value };
                edges.moves.push((step, false));
            }
        }
        let mut to_store = 0;
        for reg in members(exit.dirty & !stay_dirty) {
            let value = self.holder_in(&exit, reg);
            if self.value(value).position != position
                && self.live.live_after(value, position).is_some()
            {
                to_store |= bit(reg);
            }
        }
        let arguments = self.context.arguments(from.rank);
        for (&parameter, &argument) in self.context.parameters(rank).iter().zip(arguments) {
            let reg = self.value(parameter).defined_in;
            if self.value(parameter).segments.is_empty()
                || self.value(argument).origin == Origin::Undefined
            {
                continue;
            }
            let source = self.find_in(&exit, argument, reg);
            let (to, carriers) = match reg {
                Reg::NONE => (self.slot(parameter), self.bank(parameter)),
                _ => (Location::reg(reg), bit(reg)),
            };
            if source == Some(reg) {
                unchanged |= bit(reg);
            } else if to == self.slot(argument) {
                to_store |= source.map_or(0, bit) & exit.dirty;
            } else {
                let from =
                    source.map_or_else(|| self.backing(argument, carriers, 0..0), Location::reg);
                edges.moves.push((Move { to, from, source: argument, result: parameter }, false));
            }
        }
        for reg in members(to_store) {
            let value = self.holder_in(&exit, reg);
            self.live.values[value.index()].store_cost += frequency;
            let step = Move {
                to: self.slot(value),
                from: Location::reg(reg),
                source: value,
                result: value,
            };
            edges.moves.push((step, true));
        }
        edges.plans[from.edge as usize] =
            EdgePlan { moves: first_move..edges.moves.len() as u32, unchanged };
    }

    /// Stores each evicted value at its definition, unless its evictions together are rarer.
    fn place_stores(&mut self, edges: &mut EdgeMoves) {
        let Context { function, flow, .. } = self.context;
        edges.definition_stores.clear();
        for (value, index) in self.live.values.iter_mut().zip(0..) {
            if value.store_cost > 0.0 {
                value.is_stored_at_definition = value.store_cost
                    >= weights::EVICTIONS_FOR_AN_EARLY_STORE
                        * flow.nodes[value.rank as usize].frequency;
            }
            if value.is_stored_at_definition {
                let before = match value.origin {
                    Origin::Parameter => self.context.block(value.rank).insts.start,
                    _ => self.out.definitions[index as usize] + 1,
                };
                edges.definition_stores.push((value.rank, before, VReg(index)));
            }
        }
        edges.definition_stores.sort_unstable();
        for &(rank, before, value) in &edges.definition_stores {
            let info = &self.live.values[value.index()];
            let block = &mut self.buffers.blocks[rank as usize];
            if info.origin == Origin::Parameter {
                block.needed |= bit(info.defined_in);
            } else if info.origin == Origin::Rematerializable {
                let definition = function.insts[before as usize - 1].first_operand as usize;
                self.out.locations[definition] = Location::reg(info.defined_in);
            }
        }
        for eviction in &self.buffers.evictions {
            let edit = &mut self.buffers.edits[eviction.edit as usize];
            if edit
                .value
                .is_some_and(|value| self.live.values[value.index()].is_stored_at_definition)
            {
                edit.to = Location::NONE;
            } else {
                self.buffers.blocks[eviction.rank as usize].needed |= eviction.from_entry;
            }
        }
    }

    fn is_wanted(&self, &(step, is_eviction): &(Move, bool), needed: Mask) -> bool {
        match step.to.as_reg() {
            Some(reg) => needed & bit(reg) != 0,
            None => !(is_eviction && self.value(step.source).is_stored_at_definition),
        }
    }

    fn needed_at_exit(&self, edges: &EdgeMoves, rank: u32) -> Mask {
        let mut at_exit = 0;
        for edge in indices(&self.context.block(rank).successors) {
            let needed = self.buffers.blocks[self.context.flow.targets[edge] as usize].needed;
            let plan = &edges.plans[edge];
            at_exit |= needed & plan.unchanged;
            for entry in &edges.moves[indices(&plan.moves)] {
                if self.is_wanted(entry, needed) {
                    at_exit |= entry.0.from.mask();
                }
            }
        }
        at_exit
    }

    /// A block's entry state may hold values that are evicted before anything reads them. Edges
    /// need not provide those.
    fn find_needed(&mut self, edges: &EdgeMoves) {
        let flow = self.context.flow;
        for _ in 0..SWEEPS {
            let mut is_stable = true;
            for rank in (0..flow.nodes.len() as u32).rev() {
                let at_exit = self.needed_at_exit(edges, rank);
                let block = &mut self.buffers.blocks[rank as usize];
                let added = at_exit & !block.written & !block.needed;
                block.needed |= added;
                let has_back_edge =
                    || flow.predecessors(rank).last().is_some_and(|p| p.rank >= rank);
                is_stable &= block.needed == block.propagated || !has_back_edge();
                block.propagated = block.needed;
            }
            if is_stable {
                return;
            }
        }
        self.buffers.blocks.iter_mut().for_each(|block| block.needed = !0);
    }

    fn write_edits(&mut self, edges: &EdgeMoves) {
        let mut stores = edges.definition_stores.iter().peekable();
        let mut next_edit = 0;
        for rank in 0..self.buffers.blocks.len() as u32 {
            let block = self.buffers.blocks[rank as usize];
            if block.unread != 0 {
                for reg in members(block.unread & !self.needed_at_exit(edges, rank)) {
                    let value = self.holder_in(&block.exit, reg);
                    if !self.value(value).is_stored_at_definition {
                        self.drop_definition(value);
                    }
                }
            }
            let start = self.out.edits.len() as u32;
            loop {
                let edit = self.buffers.edits[..block.edits_end as usize].get(next_edit);
                let limit = edit.map_or(u32::MAX, |edit| edit.before);
                while let Some(&(_, before, value)) =
                    stores.next_if(|store| store.0 == rank && store.1 <= limit)
                {
                    let from = Location::reg(self.value(value).defined_in);
                    self.out.edits.push(Edit {
                        before,
                        to: self.slot(value),
                        from,
                        value: Some(value),
                    });
                }
                let Some(&edit) = edit else { break };
                next_edit += 1;
                if edit.to != Location::NONE {
                    self.out.edits.push(edit);
                }
            }
            self.out.block_edits[rank as usize] = start..self.out.edits.len() as u32;
            for edge in indices(&self.context.block(rank).successors) {
                let plan = &edges.plans[edge];
                if plan.moves.is_empty() {
                    continue;
                }
                let needed = self.buffers.blocks[self.context.flow.targets[edge] as usize].needed;
                for entry in &edges.moves[indices(&plan.moves)] {
                    if self.is_wanted(entry, needed) {
                        self.buffers.sequencer.moves.push(entry.0);
                    }
                }
                let start = self.out.edits.len() as u32;
                let spare = self.context.requirements.allocatable
                    & !(needed & plan.unchanged)
                    & !self.untouched;
                self.out.written |=
                    self.buffers.sequencer.flush(&self.context, 0, spare, &mut self.out.edits);
                self.out.edge_edits[edge] = start..self.out.edits.len() as u32;
            }
        }
    }

    /// Until now a slot has had its web's number. Webs whose spans do not meet share one.
    fn assign_slots(&mut self, edges: &mut EdgeMoves) -> Result<(), String> {
        self.find_tenants(edges)?;
        let EdgeMoves { tenants, slot_of, busy, vacant, .. } = edges;
        if tenants.is_empty() {
            return Ok(());
        }
        tenants.sort_unstable_by_key(|tenant| (tenant.start, tenant.web));
        busy.clear();
        vacant.resize(u32::BITS as usize, Vec::new());
        vacant.iter_mut().for_each(Vec::clear);
        let slots = &mut self.out.slots;
        for tenant in tenants.iter() {
            while let Some(&Reverse((end, slot))) = busy.peek()
                && end < tenant.start
                && !self.context.requirements.returns_twice
            {
                busy.pop();
                vacant[slots[slot as usize].bytes.ilog2() as usize].push(slot);
            }
            let slot = vacant[tenant.slot.bytes.ilog2() as usize].pop().unwrap_or_else(|| {
                slots.push(Slot { weight: 0.0, ..tenant.slot });
                slots.len() as u32 - 1
            });
            slots[slot as usize].weight += tenant.slot.weight;
            busy.push(Reverse((tenant.end, slot)));
            slot_of[tenant.web as usize] = slot;
        }
        let edits = self.out.edits.iter_mut().flat_map(|edit| [&mut edit.to, &mut edit.from]);
        for location in edits.chain(&mut self.out.locations) {
            if let Some(web) = location.as_slot() {
                *location = Location::slot(slot_of[web as usize]);
            }
        }
        Ok(())
    }

    fn find_tenants(&mut self, edges: &mut EdgeMoves) -> Result<(), String> {
        let Context { subtarget, model, function, flow, .. } = self.context;
        let EdgeMoves { tenants, slot_of, .. } = edges;
        let values = function.vregs.len() as u32;
        tenants.clear();
        refill(slot_of, (values + TEMPORARY_SLOTS) as usize, NO_SLOT);
        let edits = self.out.edits.iter().flat_map(|edit| [edit.to, edit.from]);
        for web in edits.chain(self.out.locations.iter().copied()).filter_map(Location::as_slot) {
            if slot_of[web as usize] == NO_SLOT {
                slot_of[web as usize] = tenants.len() as u32;
                let mut tenant =
                    Tenant { web, start: 0, end: u32::MAX, slot: Slot { bytes: 0, weight: 0.0 } };
                if web < values {
                    let (value, segments) = (VReg(web), self.webs.segments(self.live, VReg(web)));
                    (tenant.start, tenant.end) =
                        (segments[0].start, segments[segments.len() - 1].end);
                    let spill = model
                        .spill(self.value(value).bank, self.out.width(subtarget, function, value));
                    let ty = function.vregs[value.index()].ty;
                    tenant.slot.bytes = spill
                        .ok_or_else(|| {
                            format!("the description has no Spill for a value of type {ty}")
                        })?
                        .bytes();
                } else {
                    let spills = model.banks.iter().flat_map(|bank| &bank.spills);
                    tenant.slot.bytes = spills.map(|spill| spill.bytes()).max().unwrap_or(1);
                }
                tenants.push(tenant);
            }
            tenants[slot_of[web as usize] as usize].slot.weight += 1.0;
        }
        if tenants.is_empty() {
            return Ok(());
        }
        // A parameter's slot is written on the way in, while its arguments' may still be read.
        for rank in 0..flow.nodes.len() as u32 {
            let predecessors = flow.predecessors(rank);
            for &parameter in self.context.parameters(rank) {
                if let Some(tenant) =
                    tenants.get_mut(slot_of[self.value(parameter).web as usize] as usize)
                {
                    let end_of = |p: &Predecessor| self.live.starts[p.rank as usize + 1] - 1;
                    tenant.start = tenant.start.min(predecessors.first().map_or(0, end_of));
                    tenant.end = tenant.end.max(predecessors.last().map_or(0, end_of));
                }
            }
        }
        Ok(())
    }
}

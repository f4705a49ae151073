//! The shape of a function: an order of its blocks, its loops, and how often each part runs.
//!
//! A block's *rank* is its place in that order. It comes after its dominators and after at least
//! one predecessor, and every loop is a run of ranks that opens with its header.

use super::model::Model;
use crate::mir::{BlockId, Function};
use isel_tables::InstFlags;
use std::ops::Range;

const NONE: u32 = u32::MAX;
/// How much less likely an edge is for leaving a loop, or for leading only to a dead end.
const EXIT_ODDS: f32 = 1.0 / 16.0;
const DEAD_END_ODDS: f32 = 1.0 / 4096.0;
/// The work that nested loops may cost for each block, on average, and besides that. Beyond it only
/// the outermost loops count, so that the cost stays linear.
const NESTING_PER_BLOCK: usize = 64;
const SPARE_NESTING: usize = 1 << 20;
const TRIPS: Range<f32> = 2.0..64.0;
const FREQUENCIES: Range<f32> = 1e-6..1e9;

pub(super) fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// Empties a reused vector and fills it again.
pub(super) fn refill<T: Clone>(vector: &mut Vec<T>, length: usize, value: T) {
    vector.clear();
    vector.resize(length, value);
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub block: BlockId,
    predecessors: Range<u32>,
    /// How often it runs for each call of the function.
    pub frequency: f32,
    pub innermost: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Predecessor {
    pub rank: u32,
    pub edge: u32,
}

/// Loop 0 is the whole function. A loop comes after its parent.
#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub ranks: Range<u32>,
    pub parent: u32,
    /// How often control enters it.
    pub entries: f32,
    trips: f32,
}

#[derive(Clone, Copy)]
struct Visit {
    seen: bool,
    is_header: bool,
    dead_end: bool,
    /// From 1 while the search is within the block; else 0.
    depth: u32,
    /// The header of the innermost loop around the block, other than its own.
    header: u32,
    /// The blocks of its loop, or 1.
    size: u32,
    next_rank: u32,
}

#[derive(Default)]
pub(super) struct Flow {
    pub nodes: Vec<Node>,
    /// Indexed by block.
    pub ranks: Vec<u32>,
    /// Indexed by edge: the rank that it leads to, and how often it is taken.
    pub targets: Vec<u32>,
    pub edge_frequencies: Vec<f32>,
    pub loops: Vec<Loop>,
    predecessors: Vec<Predecessor>,
    visits: Vec<Visit>,
    stack: Vec<(u32, u32)>,
    postorder: Vec<u32>,
    exits: Vec<(u32, f32)>,
    budget: usize,
    is_flat: bool,
}

impl Flow {
    pub fn analyze(&mut self, function: &Function, model: &Model) {
        for is_flat in [false, true] {
            self.is_flat = is_flat;
            self.budget = SPARE_NESTING + NESTING_PER_BLOCK * function.blocks.len();
            if !self.search(function, model) {
                continue;
            }
            self.order(function);
            let nesting: usize = self.loops[1..].iter().map(|each| each.ranks.len()).sum();
            if nesting <= self.budget {
                break;
            }
        }
        self.link(function);
        self.estimate(function);
    }

    pub fn predecessors(&self, rank: u32) -> &[Predecessor] {
        &self.predecessors[indices(&self.nodes[rank as usize].predecessors)]
    }

    /// Whether control that reaches the block never returns.
    pub fn is_dead_end(&self, rank: u32) -> bool {
        self.visits[self.nodes[rank as usize].block.index()].dead_end
    }

    /// The loop that the block is the header of.
    pub fn loop_at(&self, rank: u32) -> Option<u32> {
        let innermost = self.nodes[rank as usize].innermost;
        (innermost != 0 && self.loops[innermost as usize].ranks.start == rank).then_some(innermost)
    }

    /// Finds the loops, irreducible ones too, in one depth-first search (Wei, Mao, Zou and Chen).
    /// It fails if the budget runs out.
    fn search(&mut self, function: &Function, model: &Model) -> bool {
        let unseen = Visit {
            seen: false,
            is_header: false,
            dead_end: false,
            depth: 0,
            header: NONE,
            size: 1,
            next_rank: 0,
        };
        refill(&mut self.visits, function.blocks.len(), unseen);
        self.postorder.clear();
        self.stack.clear();
        self.stack.push((0, 0));
        self.visits[0] = Visit { seen: true, depth: 1, ..unseen };
        while let Some((block, done)) = self.stack.last_mut() {
            if self.budget == 0 {
                return false;
            }
            let block = *block;
            let info = &function.blocks[block as usize];
            let edges = &function.edges[indices(&info.successors)];
            if *done as usize == edges.len() {
                self.stack.pop();
                self.postorder.push(block);
                let last = function.insts[info.insts.end as usize - 1];
                let dead_end = !model.inst(last.opcode).flags.any(InstFlags::RETURN)
                    && edges.iter().all(|edge| self.visits[edge.to.index()].dead_end);
                let visit = &mut self.visits[block as usize];
                (visit.depth, visit.dead_end) = (0, dead_end);
                let Visit { header, size, .. } = *visit;
                if header != NONE {
                    self.visits[header as usize].size += if self.is_flat { 0 } else { size };
                    self.tag(self.stack.last().map_or(header, |parent| parent.0), header);
                }
                continue;
            }
            // What is searched last comes first in the order, which suits the likelier way.
            let forwards = matches!(edges, [a, b] if (a.probability, b.to) < (b.probability, a.to));
            let index = if forwards { *done as usize } else { edges.len() - 1 - *done as usize };
            *done += 1;
            let to = edges[index].to.0;
            let visit = &mut self.visits[to as usize];
            if !visit.seen {
                self.stack.push((to, 0));
                (visit.seen, visit.depth) = (true, self.stack.len() as u32);
            } else if visit.depth > 0 {
                visit.is_header = true;
                self.tag(block, to);
            } else {
                let header = self.open_header(to);
                if header != NONE {
                    self.tag(block, header);
                }
            }
        }
        if self.is_flat {
            self.keep_outermost();
        }
        true
    }

    /// The innermost header around a finished block that the search is still within.
    fn open_header(&mut self, mut block: u32) -> u32 {
        loop {
            let header = self.visits[block as usize].header;
            if header == NONE || self.visits[header as usize].depth > 0 {
                return header;
            }
            let outer = self.visits[header as usize].header;
            if !self.is_flat {
                self.budget = self.budget.saturating_sub(1);
            } else if outer != NONE {
                self.visits[block as usize].header = outer;
            }
            block = header;
        }
    }

    /// Makes each block's header that of its outermost loop.
    fn keep_outermost(&mut self) {
        for &block in self.postorder.iter().rev() {
            let header = self.visits[block as usize].header;
            self.visits[block as usize].size = 1;
            if header != NONE {
                let outer = self.visits[header as usize].header;
                let outermost = if outer == NONE { header } else { outer };
                self.visits[outermost as usize].size += 1;
                let visit = &mut self.visits[block as usize];
                (visit.header, visit.is_header) = (outermost, false);
            }
        }
    }

    /// Weaves `header` into the block's chain of headers, which is ordered by depth.
    fn tag(&mut self, mut block: u32, mut header: u32) {
        while block != header {
            let known = self.visits[block as usize].header;
            if known == NONE {
                self.visits[block as usize].header = header;
                return;
            }
            let is_outer = self.visits[known as usize].depth < self.visits[header as usize].depth;
            if self.is_flat {
                self.visits[block as usize].header = if is_outer { known } else { header };
                return;
            }
            self.budget = self.budget.saturating_sub(1);
            if is_outer {
                self.visits[block as usize].header = header;
                (block, header) = (header, known);
            } else {
                block = known;
            }
        }
    }

    fn order(&mut self, function: &Function) {
        let count = self.postorder.len();
        let blank = Node { block: BlockId(0), predecessors: 0..0, frequency: 0.0, innermost: 0 };
        refill(&mut self.nodes, count, blank);
        refill(&mut self.ranks, function.blocks.len(), NONE);
        self.loops.clear();
        self.loops.push(Loop { ranks: 0..count as u32, parent: 0, entries: 1.0, trips: 1.0 });
        let mut next_outside = 0;
        for &block in self.postorder.iter().rev() {
            let visit = self.visits[block as usize];
            let (next, mut innermost) = match visit.header as usize {
                header if visit.header != NONE => (
                    &mut self.visits[header].next_rank,
                    self.nodes[self.ranks[header] as usize].innermost,
                ),
                _ => (&mut next_outside, 0),
            };
            let rank = *next;
            *next += visit.size;
            if visit.is_header {
                self.visits[block as usize].next_rank = rank + 1;
                let ranks = rank..rank + visit.size;
                self.loops.push(Loop { ranks, parent: innermost, entries: 0.0, trips: 1.0 });
                innermost = self.loops.len() as u32 - 1;
            }
            self.ranks[block as usize] = rank;
            let node = &mut self.nodes[rank as usize];
            (node.block, node.innermost) = (BlockId(block), innermost);
        }
    }

    fn link(&mut self, function: &Function) {
        refill(&mut self.targets, function.edges.len(), NONE);
        for rank in 0..self.nodes.len() {
            for edge in indices(&function.blocks[self.nodes[rank].block.index()].successors) {
                let target = self.ranks[function.edges[edge].to.index()];
                self.targets[edge] = target;
                self.nodes[target as usize].predecessors.end += 1;
            }
        }
        let mut total = 0;
        for node in &mut self.nodes {
            let count = node.predecessors.end;
            node.predecessors = total..total;
            total += count;
        }
        refill(&mut self.predecessors, total as usize, Predecessor { rank: 0, edge: 0 });
        for rank in 0..self.nodes.len() as u32 {
            for edge in function.blocks[self.nodes[rank as usize].block.index()].successors.clone()
            {
                let end = &mut self.nodes[self.targets[edge as usize] as usize].predecessors.end;
                self.predecessors[*end as usize] = Predecessor { rank, edge };
                *end += 1;
            }
        }
    }

    /// Follows one trip round each loop. How much of it leaves tells how many trips there are.
    fn estimate(&mut self, function: &Function) {
        refill(&mut self.edge_frequencies, function.edges.len(), 0.0);
        self.exits.clear();
        self.stack.clear();
        self.nodes[0].frequency = 1.0;
        for rank in 0..self.nodes.len() as u32 {
            if let Some(opened) = self.loop_at(rank) {
                self.stack.push((opened, self.exits.len() as u32));
            }
            let node = &mut self.nodes[rank as usize];
            node.frequency = node.frequency.max(FREQUENCIES.start);
            let (mass, within) =
                (node.frequency, self.loops[node.innermost as usize].ranks.clone());
            let block = &function.blocks[node.block.index()];
            let mut total = 0.0;
            for index in indices(&block.successors) {
                let edge = function.edges[index];
                let mut odds = edge.probability.max(FREQUENCIES.start);
                if !block.weighted && self.visits[edge.to.index()].dead_end {
                    odds *= DEAD_END_ODDS;
                } else if !block.weighted && !within.contains(&self.targets[index]) {
                    odds *= EXIT_ODDS;
                }
                self.edge_frequencies[index] = odds;
                total += odds;
            }
            for edge in indices(&block.successors) {
                self.edge_frequencies[edge] /= total;
                let (target, mass) = (self.targets[edge], mass * self.edge_frequencies[edge]);
                if !within.contains(&target) {
                    self.exits.push((target, mass));
                } else if target > rank {
                    self.nodes[target as usize].frequency += mass;
                }
            }
            while let Some(&(closed, first_exit)) = self.stack.last()
                && self.loops[closed as usize].ranks.end == rank + 1
            {
                self.stack.pop();
                self.close(closed as usize, first_exit as usize);
            }
        }
        for index in 1..self.loops.len() {
            let outer = self.loops[self.loops[index].parent as usize].trips;
            let inner = &mut self.loops[index];
            inner.entries = (inner.entries * outer).min(FREQUENCIES.end);
            inner.trips = (inner.trips * outer).min(FREQUENCIES.end / FREQUENCIES.start);
        }
        for node in &mut self.nodes {
            let trips = self.loops[node.innermost as usize].trips;
            node.frequency = (node.frequency * trips).min(FREQUENCIES.end);
            for edge in indices(&function.blocks[node.block.index()].successors) {
                self.edge_frequencies[edge] *= node.frequency;
            }
        }
    }

    fn close(&mut self, closed: usize, first_exit: usize) {
        let ranks = self.loops[closed].ranks.clone();
        let entries = self.nodes[ranks.start as usize].frequency;
        let leaving: f32 = self.exits[first_exit..].iter().map(|exit| exit.1).sum();
        let scale = entries / leaving.max(entries * FREQUENCIES.start);
        self.loops[closed].entries = entries;
        self.loops[closed].trips = scale.clamp(TRIPS.start, TRIPS.end);
        let outer = self.loops[self.loops[closed].parent as usize].ranks.clone();
        let mut kept = first_exit;
        for index in first_exit..self.exits.len() {
            let (target, mass) = self.exits[index];
            if !outer.contains(&target) {
                self.exits[kept] = (target, mass * scale);
                kept += 1;
            } else if target >= ranks.end {
                self.nodes[target as usize].frequency += mass * scale;
            }
        }
        self.exits.truncate(kept);
    }
}

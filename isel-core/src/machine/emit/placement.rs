//! The order of blocks.
//!
//! Empty blocks are bypassed and tiny ones are repeated in place of jumps to them. Then edges join
//! blocks into chains, the most frequent first (Pettis and Hansen), which also rotates loops.

use crate::machine::Context;
use crate::machine::flow::{indices, refill};
use isel_mc::code::{Code, Item, Operand};
use std::ops::Range;

const NONE: u32 = u32::MAX;
/// The most instructions that are repeated to save a jump: before an indirect branch, which is
/// then predicted for each place apart; before a frequent branch; and before a return.
const REPEATED_INDIRECT: usize = 12;
const REPEATED_BRANCH: usize = 3;
const REPEATED_RETURN: usize = 3;

#[derive(Clone, Debug)]
pub(in crate::machine) enum Exit {
    Nowhere,
    Jump(u32),
    /// To the first target if the instruction branches, which it does with this chance.
    Branch {
        inst: u32,
        targets: [u32; 2],
        chance: f32,
    },
    /// The body ends in the indirect branch of the block of this rank.
    Indirect(u32),
    /// These items follow the epilogue.
    Return(Range<u32>),
}

#[derive(Clone, Debug)]
pub(in crate::machine) struct Node {
    pub items: Range<u32>,
    /// Another node's items, which follow its own.
    pub tail: Range<u32>,
    pub tail_owner: Option<u32>,
    pub exit: Exit,
    pub frequency: f32,
    /// Its block, or the one that its edge leaves.
    pub rank: u32,
    pub may_repeat: bool,
    /// Where a jump to it really goes.
    pub forward: u32,
    pub is_reachable: bool,
    pub is_named: bool,
    /// An indirect branch may lead to it.
    pub is_landing: bool,
    /// How often control jumps back to it, counted on a sweep from the last node to the first.
    pub jumps: f32,
    pub is_passed: bool,
    next: u32,
    previous: u32,
    /// At either end of a chain: the other end.
    far_end: u32,
}

impl Node {
    pub fn new(items: Range<u32>, exit: Exit, frequency: f32, rank: u32) -> Self {
        Self {
            items,
            tail: 0..0,
            tail_owner: None,
            exit,
            frequency,
            rank,
            may_repeat: false,
            forward: NONE,
            is_reachable: false,
            is_named: false,
            is_landing: false,
            jumps: 0.0,
            is_passed: false,
            next: NONE,
            previous: NONE,
            far_end: NONE,
        }
    }
}

/// Nodes are the blocks by rank, then the edges that have code of their own, then shared tails. A node's number is
/// also its label's.
#[derive(Default)]
pub(in crate::machine) struct Graph {
    pub nodes: Vec<Node>,
    /// The node that each edge leads to.
    pub edge_nodes: Vec<u32>,
    /// The operands, within bodies, that name nodes.
    pub inner_branches: Vec<u32>,
    /// The nodes that only the unwinder leads to.
    pub roots: Vec<u32>,
    /// In order, the items that must stay just after the one before, as a template wrote them.
    pub later_steps: Vec<u32>,
    pub prologue: Range<u32>,
    pub epilogue: Range<u32>,
    pub order: Vec<u32>,
    stack: Vec<u32>,
    keys: Vec<u64>,
}

impl Graph {
    pub fn reset(&mut self, blocks: usize) {
        refill(&mut self.nodes, blocks, Node::new(0..0, Exit::Nowhere, 0.0, 0));
        self.inner_branches.clear();
        self.roots.clear();
    }

    pub fn place(&mut self, context: &Context, pieces: &[Item], code: &mut Code) {
        self.bypass_empty(code);
        let optimize = context.options.optimize;
        // Another compiler lays out code with virtual registers, and its barriers must stay single.
        let repeats =
            optimize && !context.options.optimize_size && !context.model.has_virtual_registers();
        if repeats {
            self.repeat_indirect(pieces);
        }
        // After a second return, a landing pad must follow its call.
        let merges = optimize && !context.requirements.returns_twice;
        if merges
            && !context.model.has_virtual_registers()
            && super::tails::merge(self, context, pieces, code)
        {
            self.nodes.iter_mut().for_each(|node| node.forward = NONE);
            self.bypass_empty(code);
        }
        self.mark_reachable(context, code);
        if optimize {
            self.form_chains(context);
        }
        self.order_chains(context);
        if repeats {
            self.repeat_tiny(pieces);
        }
    }

    /// The nodes in order, with `spell` giving their instructions.
    pub fn text(&self, pieces: &[Item], spell: impl Fn(&[Item]) -> String) -> String {
        let node = |&index: &u32| {
            let node = &self.nodes[index as usize];
            let exit = match &node.exit {
                Exit::Nowhere | Exit::Indirect(_) => String::new(),
                Exit::Jump(target) => format!("  -> L{target}\n"),
                Exit::Branch { targets: [a, b], chance, .. } => {
                    format!("  -> L{a} ({:.0}%), L{b}\n", chance * 100.0)
                }
                Exit::Return(last) => spell(&pieces[indices(last)]),
            };
            let [own, tail] = [&node.items, &node.tail].map(|items| spell(&pieces[indices(items)]));
            format!("L{index}:  ; frequency {:.3}\n{own}{tail}{exit}", node.frequency)
        };
        self.order.iter().map(node).collect()
    }

    pub fn resolve(&self, node: u32) -> u32 {
        self.nodes[node as usize].forward
    }

    fn bypass_empty(&mut self, code: &mut Code) {
        for start in (0..self.nodes.len() as u32).rev() {
            // A node stands for itself while it is on the path, which ends a loop of empty ones.
            let mut at = start;
            while self.nodes[at as usize].forward == NONE {
                let node = &mut self.nodes[at as usize];
                node.forward = at;
                if let (Exit::Jump(target), true) = (&node.exit, node.items.is_empty() && at != 0) {
                    self.stack.push(std::mem::replace(&mut at, *target));
                }
            }
            let end = self.resolve(at);
            for node in self.stack.drain(..) {
                self.nodes[node as usize].forward = end;
            }
        }
        for index in 0..self.nodes.len() {
            self.nodes[index].exit = match self.nodes[index].exit {
                Exit::Jump(target) => Exit::Jump(self.resolve(target)),
                Exit::Branch { inst, targets, chance } => Exit::Branch {
                    inst,
                    targets: targets.map(|target| self.resolve(target)),
                    chance,
                },
                _ => continue,
            };
        }
        for &operand in &self.inner_branches {
            if let Operand::Label(label) = &mut code.operands[operand as usize] {
                label.0 = self.resolve(label.0);
            }
        }
    }

    /// Gives a node the instructions and the exit of the one that it jumps to.
    fn absorb(&mut self, node: usize, target: usize) {
        let Node { items, exit, .. } = self.nodes[target].clone();
        self.nodes[target].frequency =
            (self.nodes[target].frequency - self.nodes[node].frequency).max(0.0);
        (self.nodes[node].tail, self.nodes[node].exit) = (items, exit);
        self.nodes[node].tail_owner = Some(target as u32);
    }

    /// The node that one jumps to, and its number of instructions, if it may be repeated there.
    fn repeatable_target(&self, node: usize, pieces: &[Item]) -> Option<(usize, usize)> {
        let Exit::Jump(target) = self.nodes[node].exit else { return None };
        let info = &self.nodes[target as usize];
        let suits = info.may_repeat
            && info.tail.is_empty()
            && self.nodes[node].tail.is_empty()
            && target as usize != node;
        (suits && info.items.len() <= REPEATED_INDIRECT)
            .then(|| (target as usize, count(pieces, &info.items)))
    }

    fn repeat_indirect(&mut self, pieces: &[Item]) {
        for node in 0..self.nodes.len() {
            if let Some((target, _)) = self.repeatable_target(node, pieces)
                && matches!(self.nodes[target].exit, Exit::Indirect(_))
            {
                self.absorb(node, target);
            }
        }
    }

    fn repeat_tiny(&mut self, pieces: &[Item]) {
        let epilogue = count(pieces, &self.epilogue);
        for place in 0..self.order.len() {
            let node = self.order[place] as usize;
            let next = self.order.get(place + 1).copied();
            let Some((target, size)) = self
                .repeatable_target(node, pieces)
                .filter(|&(target, _)| Some(target as u32) != next)
            else {
                continue;
            };
            let frequency = self.nodes[node].frequency;
            let pays = match &self.nodes[target].exit {
                Exit::Return(last) => size + epilogue + last.len() <= REPEATED_RETURN,
                Exit::Branch { targets, .. } => {
                    size < REPEATED_BRANCH
                        && (next.is_some_and(|next| targets.contains(&next)) || frequency > 2.0)
                }
                _ => false,
            };
            if pays {
                self.absorb(node, target);
            }
        }
    }

    fn mark_reachable(&mut self, context: &Context, code: &Code) {
        let mut stack = std::mem::take(&mut self.stack);
        stack.push(0);
        stack.extend(&self.roots);
        for &operand in &self.inner_branches {
            if let Operand::Label(label) = code.operands[operand as usize] {
                self.nodes[label.0 as usize].is_named = true;
                stack.push(label.0);
            }
        }
        // Many nodes may share an indirect branch, whose targets need marking only once.
        refill(&mut self.order, context.flow.nodes.len(), 0);
        while let Some(node) = stack.pop() {
            let node = &mut self.nodes[node as usize];
            if std::mem::replace(&mut node.is_reachable, true) {
                continue;
            }
            match node.exit {
                Exit::Jump(target) => stack.push(target),
                Exit::Branch { targets, .. } => stack.extend(targets),
                Exit::Indirect(rank)
                    if std::mem::replace(&mut self.order[rank as usize], 1) == 0 =>
                {
                    let edges = &self.edge_nodes[indices(&context.block(rank).successors)];
                    stack.extend(edges.iter().map(|&target| self.resolve(target)));
                }
                _ => {}
            }
        }
        self.stack = stack;
    }

    fn form_chains(&mut self, context: &Context) {
        let flow = context.flow;
        self.keys.clear();
        for index in 0..self.nodes.len() as u32 {
            self.nodes[index as usize].far_end = index;
            let node = &self.nodes[index as usize];
            let mut add = |which: u32, target: u32, mut weight: f32| {
                let target = &self.nodes[target as usize];
                // Between equals, the edge that a loop's last branch takes anyway gives way.
                if target.rank <= node.rank {
                    weight *= 0.99;
                }
                let within = &flow.loops[flow.nodes[node.rank as usize].innermost as usize];
                if !within.ranks.contains(&target.rank) {
                    weight *= 0.99;
                }
                self.keys.push(u64::from(!weight.to_bits()) << 32 | u64::from(index << 1 | which));
            };
            match node.exit {
                _ if !node.is_reachable => {}
                // Falling through here saves an instruction, and not only a taken branch.
                Exit::Jump(target) => add(0, target, node.frequency * 1.75),
                Exit::Branch { targets, chance, .. } => {
                    add(0, targets[0], node.frequency * chance);
                    add(1, targets[1], node.frequency * (1.0 - chance).max(0.0) * 1.001);
                }
                _ => {}
            }
        }
        self.keys.sort_unstable();
        for &key in &self.keys {
            let from = key as u32 >> 1;
            let to = match self.nodes[from as usize].exit {
                Exit::Branch { targets, .. } => targets[key as usize & 1],
                Exit::Jump(target) => target,
                _ => continue,
            };
            let (source, target) = (&self.nodes[from as usize], &self.nodes[to as usize]);
            let (head, end) = (source.far_end, target.far_end);
            if source.next == NONE && target.previous == NONE && head != to {
                self.nodes[from as usize].next = to;
                self.nodes[to as usize].previous = from;
                self.nodes[head as usize].far_end = end;
                self.nodes[end as usize].far_end = head;
            }
        }
    }

    /// Chains go in the order of their earliest blocks, and those that hardly run go last.
    fn order_chains(&mut self, context: &Context) {
        let flow = context.flow;
        self.keys.clear();
        for (head, node) in self
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.is_reachable && node.previous == NONE)
        {
            let (mut earliest, mut hottest, mut at) = (node.rank, 0.0f32, head as u32);
            while let Some(node) = self.nodes.get(at as usize) {
                (earliest, hottest, at) =
                    (earliest.min(node.rank), hottest.max(node.frequency), node.next);
            }
            let is_cold = context.options.optimize
                && (flow.is_dead_end(earliest) || self.roots.binary_search(&(head as u32)).is_ok())
                && hottest < 1.0 / 64.0;
            self.keys.push(u64::from(is_cold) << 63 | u64::from(earliest) << 32 | head as u64);
        }
        self.keys.sort_unstable();
        self.order.clear();
        for &key in &self.keys {
            let mut at = key as u32;
            while let Some(node) = self.nodes.get(at as usize) {
                self.order.push(at);
                at = node.next;
            }
        }
    }
}

fn count(pieces: &[Item], range: &Range<u32>) -> usize {
    pieces[indices(range)]
        .iter()
        .filter(|item| matches!(item, Item::Inst { .. } | Item::Asm { .. }))
        .count()
}

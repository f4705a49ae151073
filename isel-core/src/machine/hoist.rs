//! Moves the making of constants and addresses out of loops.
//!
//! Selection makes them beside their uses. From an innermost loop with no call, they go to the start
//! of the block before it. The allocator makes one again if it runs short of registers.

use super::Context;
use super::flow::{Flow, indices};
use crate::mir::{BlockId, Function, Inst, Operand, Source, Symbol, VReg};
use isel_tables::{InstFlags, InstId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// More than this many would only be evicted again.
const MOST_PER_LOOP: usize = 16;
/// A block that runs on fewer of the trips than this keeps its constants.
const LEAST_SHARE_OF_TRIPS: f32 = 0.4;

#[derive(Default)]
pub(super) struct Hoisting {
    /// Each with the block that it goes to.
    moved: Vec<(BlockId, Inst)>,
    removed: FxHashSet<u32>,
    /// What stands for each value that has left a loop.
    renamed: FxHashMap<VReg, VReg>,
}

/// The block through which control always enters the loop, and which therefore dominates it.
fn only_way_in(flow: &Flow, ranks: &Range<u32>) -> Option<BlockId> {
    let predecessors = ranks.clone().flat_map(|rank| flow.predecessors(rank));
    let mut outside = predecessors.filter(|from| !ranks.contains(&from.rank));
    let first = outside.next()?;
    outside.next().is_none().then(|| flow.nodes[first.rank as usize].block)
}

impl Hoisting {
    pub fn plan(context: &Context) -> Self {
        let (mut this, flow) = (Self::default(), context.flow);
        for (index, each) in (0..).zip(&flow.loops).skip(1) {
            let mut nodes = flow.nodes[indices(&each.ranks)].iter();
            if nodes.all(|node| node.innermost == index)
                && let Some(before) = only_way_in(flow, &each.ranks)
            {
                this.leave_loop(context, &each.ranks, before);
            }
        }
        this
    }

    fn leave_loop(&mut self, context: &Context, ranks: &Range<u32>, before: BlockId) {
        let Context { function, flow, .. } = *context;
        let nodes = &flow.nodes[indices(ranks)];
        let block = |id: BlockId| &function.blocks[id.index()];
        // A copy would take the place of such a value, at no gain.
        let mut is_copied = FxHashSet::<VReg>::default();
        for node in nodes {
            is_copied.extend(&function.block_values[indices(&block(node.block).arguments)]);
            for &inst in &function.insts[indices(&block(node.block).insts)] {
                if function.is_call(inst) {
                    return;
                }
                is_copied.extend(function.operands(inst).iter().filter_map(|operand| {
                    if let Operand::FixedUse(value, _) = *operand { Some(value) } else { None }
                }));
            }
        }
        let first = self.moved.len();
        let least = nodes[0].frequency * LEAST_SHARE_OF_TRIPS;
        let frequent = nodes.iter().filter(|node| node.frequency >= least);
        for index in frequent.flat_map(|node| block(node.block).insts.clone()) {
            let inst = function.insts[index as usize];
            let Some(value) = self.constant_made(context, inst, first) else { continue };
            if is_copied.contains(&value) {
                continue;
            }
            let mut earlier = self.moved[first..].iter().map(|&(_, earlier)| earlier);
            let stand_in = match earlier.find(|&other| self.are_alike(function, inst, other)) {
                Some(other) => result(function, other),
                None if self.moved.len() - first == MOST_PER_LOOP => continue,
                None => {
                    self.moved.push((before, inst));
                    value
                }
            };
            self.renamed.insert(value, stand_in);
            self.removed.insert(index);
        }
    }

    /// The result, if it depends only on what has left this loop: `moved`, from `first` on.
    fn constant_made(&self, context: &Context, inst: Inst, first: usize) -> Option<VReg> {
        let Context { subtarget, model, function, .. } = *context;
        let rule = model.inst(inst.opcode);
        let stack_pointer = subtarget.architecture.stack_pointer.map(|it| subtarget.unit(it));
        let (&Operand::Def(value), inputs) = function.operands(inst).split_first()? else {
            return None;
        };
        // What writes flags may be there for them, and what has two inputs may be a division by zero.
        let uses = inputs.iter().filter(|operand| matches!(operand, Operand::Use(_))).count();
        let is_pure = rule.rematerializable && !rule.writes_status && uses <= 1;
        let has_left = |input: &VReg| {
            let made = |&(_, inst): &(BlockId, Inst)| {
                Some(&result(function, inst)) == self.renamed.get(input)
            };
            self.moved[first..].iter().any(made)
        };
        let is_constant = |operand: &Operand| match operand {
            Operand::Use(input) => has_left(input),
            Operand::Register(register) => Some(subtarget.unit(*register)) != stack_pointer,
            Operand::NoRegister | Operand::Immediate(_) | Operand::Symbol { .. } => true,
            _ => false,
        };
        let is_in_pool = |operand: &Operand| {
            matches!(operand, Operand::Symbol { symbol: Symbol::Constant(_), .. })
        };
        (is_pure
            && inst.opcode != InstId::IMPLICIT_DEF
            && inputs.iter().all(is_constant)
            && (!rule.flags.any(InstFlags::MAY_LOAD) || inputs.iter().any(is_in_pool)))
        .then_some(value)
    }

    fn are_alike(&self, function: &Function, a: Inst, b: Inst) -> bool {
        let inputs =
            |inst| function.operands(inst)[1..].iter().map(|&operand| self.rename(operand));
        let ty = |inst| function.vregs[result(function, inst).index()].ty;
        a.opcode == b.opcode && ty(a) == ty(b) && inputs(a).eq(inputs(b))
    }

    fn stand_in(&self, value: VReg) -> VReg {
        self.renamed.get(&value).copied().unwrap_or(value)
    }

    fn rename(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Use(value) => Operand::Use(self.stand_in(value)),
            Operand::FixedUse(value, register) => Operand::FixedUse(self.stand_in(value), register),
            other => other,
        }
    }

    pub fn apply(mut self, function: &mut Function) {
        if self.moved.is_empty() {
            return;
        }
        self.moved.sort_by_key(|&(block, _)| block);
        let old = std::mem::take(&mut function.insts);
        let mut moved = self.moved.iter().peekable();
        for (id, block) in (0..).map(BlockId).zip(&mut function.blocks) {
            let (start, mut rest) = (function.insts.len() as u32, block.insts.clone());
            let location = old[rest.start as usize].location;
            if old[rest.start as usize].opcode == InstId::ENTRY {
                function.insts.extend(rest.next().map(|entry| old[entry as usize]));
            }
            while let Some(&(_, inst)) = moved.next_if(|&&(to, _)| to == id) {
                function.insts.push(Inst { location, ..inst });
            }
            let kept = rest.filter(|index| !self.removed.contains(index));
            function.insts.extend(kept.map(|index| old[index as usize]));
            block.insts = start..function.insts.len() as u32;
        }
        function.operands.iter_mut().for_each(|operand| *operand = self.rename(*operand));
        function.block_values.iter_mut().for_each(|value| *value = self.stand_in(*value));
        for binding in function.bindings.iter_mut().chain(&mut function.fixed_bindings) {
            if let Source::Value(value) = &mut binding.source {
                *value = self.stand_in(*value);
            }
        }
    }
}

fn result(function: &Function, inst: Inst) -> VReg {
    match function.operands(inst)[0] {
        Operand::Def(value) => value,
        _ => unreachable!("only an instruction with a result is moved"),
    }
}

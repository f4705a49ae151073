//! The adapter to regalloc2's backtracking allocator, which serves as a yardstick for our own.
//!
//! regalloc2 cannot keep a tied operand within part of a bank, so any operand whose class is such a
//! part is fixed to one of its registers.

use crate::machine::Context;
use crate::machine::allocation::{Allocation, Edit, Location, Slot};
use crate::machine::flow::indices;
use crate::machine::mir::{Operand, VReg};
use crate::machine::model::{Mask, bit, first, members};
use isel_tables::InstFlags;
use regalloc2::{self as ra, OperandConstraint, OperandKind, OperandPos, PReg, PRegSet, RegClass};
use rustc_hash::FxHashMap;
use std::ops::Range;

const CLASSES: [RegClass; 3] = [RegClass::Int, RegClass::Float, RegClass::Vector];
const NONE: u32 = u32::MAX;

struct Inst {
    /// Ours, or `NONE` for the jump of a block that splits an edge.
    origin: u32,
    operands: Range<u32>,
    clobbers: PRegSet,
    /// For the last of a block: whether the block has successors.
    branches: Option<bool>,
}

#[derive(Default)]
struct Block {
    insts: Range<u32>,
    successors: Vec<ra::Block>,
    predecessors: Vec<ra::Block>,
    parameters: Vec<ra::VReg>,
    arguments: Vec<ra::VReg>,
    /// The rank that it stands for, or else the edge that it splits.
    rank: Option<u32>,
    edge: usize,
}

#[derive(Default)]
struct Input {
    blocks: Vec<Block>,
    insts: Vec<Inst>,
    operands: Vec<ra::Operand>,
    /// Which of our operands each of those is.
    origins: Vec<u32>,
    value_count: usize,
    /// The bank of each class.
    banks: Vec<u8>,
}

#[derive(Default)]
pub(in crate::machine) struct Ion {
    input: Input,
    memory: ra::Ctx,
}

impl Ion {
    /// Returns false for a function that regalloc2 cannot take, or gets wrong.
    pub fn run(&mut self, context: &Context, out: &mut Allocation) -> Result<bool, String> {
        let Context { function, model, survey, .. } = *context;
        let input = &mut self.input;
        input.banks.clear();
        input.banks.extend(function.vregs.iter().map(|info| info.bank));
        input.banks.sort_unstable();
        input.banks.dedup();
        if input.banks.len() > CLASSES.len() || model.reg_count > PReg::MAX || survey.returns_twice
        {
            return Ok(false);
        }
        input.describe(context)?;
        let saved = model.abis.get(usize::from(function.abi)).map_or(0, |abi| abi.saved);
        let sets = |mask: Mask| {
            [0, 1, 2].map(|class| {
                input
                    .banks
                    .get(class)
                    .map_or(PRegSet::empty(), |&bank| input.set(context, context.bank(bank) & mask))
            })
        };
        let environment = ra::MachineEnv {
            preferred_regs_by_class: sets(!saved),
            non_preferred_regs_by_class: sets(saved),
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        };
        let options =
            ra::RegallocOptions { validate_ssa: context.options.verify, ..Default::default() };
        let output = ra::run_with_ctx(input, &environment, &options, &mut self.memory);
        let output = output.map_err(|error| format!("regalloc2 failed: {error}"))?;
        // Under heavy pressure it now and then loses a value, so its own checker always runs.
        let mut checker = ra::checker::Checker::new(input, &environment);
        checker.prepare(output);
        if checker.run().is_err() {
            return Ok(false);
        }
        input.translate(context, output, out);
        Ok(true)
    }
}

impl Input {
    fn class(&self, bank: u8) -> RegClass {
        CLASSES[self.banks.iter().position(|&known| known == bank).unwrap_or(0)]
    }

    fn value(&self, context: &Context, value: VReg) -> ra::VReg {
        ra::VReg::new(value.index(), self.class(context.function.vregs[value.index()].bank))
    }

    fn set(&self, context: &Context, mask: Mask) -> PRegSet {
        let mut set = PRegSet::empty();
        for (&bank, class) in self.banks.iter().zip(CLASSES) {
            members(mask & context.bank(bank))
                .for_each(|reg| set.add(PReg::new(reg.into(), class)));
        }
        set
    }

    fn describe(&mut self, context: &Context) -> Result<(), String> {
        let flow = context.flow;
        self.blocks.clear();
        self.insts.clear();
        self.operands.clear();
        self.origins.clear();
        self.value_count = context.function.vregs.len();
        let mut numbers = Vec::with_capacity(flow.nodes.len());
        for rank in 0..flow.nodes.len() as u32 {
            let block = context.block(rank);
            let values =
                |values: &[VReg]| values.iter().map(|&value| self.value(context, value)).collect();
            let (parameters, arguments) =
                (values(context.parameters(rank)), values(context.arguments(rank)));
            // No move may come between a conditional branch and the jump after it.
            let has_target = |index: &u32| {
                let operands = context.function.operands(context.function.insts[*index as usize]);
                operands.iter().any(|operand| matches!(operand, Operand::Block(_)))
            };
            let end =
                block.insts.clone().find(has_target).map_or(block.insts.end, |index| index + 1);
            let start = self.insts.len() as u32;
            for index in block.insts.start..end {
                self.describe_inst(
                    context,
                    index,
                    (index + 1 == end).then_some(!block.successors.is_empty()),
                )?;
            }
            numbers.push(self.blocks.len());
            self.blocks.push(Block {
                insts: start..self.insts.len() as u32,
                parameters,
                arguments,
                rank: Some(rank),
                ..Block::default()
            });
            for edge in indices(&block.successors) {
                if block.successors.len() > 1 && flow.predecessors(flow.targets[edge]).len() > 1 {
                    let start = self.insts.len() as u32;
                    self.insts.push(Inst {
                        origin: NONE,
                        operands: 0..0,
                        clobbers: PRegSet::empty(),
                        branches: Some(true),
                    });
                    self.blocks.push(Block { insts: start..start + 1, edge, ..Block::default() });
                }
            }
        }
        for (rank, &number) in numbers.iter().enumerate() {
            let mut splitter = number + 1;
            for edge in indices(&context.block(rank as u32).successors) {
                let mut from = number;
                if self
                    .blocks
                    .get(splitter)
                    .is_some_and(|block| block.rank.is_none() && block.edge == edge)
                {
                    self.connect(from, splitter);
                    (from, splitter) = (splitter, splitter + 1);
                }
                self.connect(from, numbers[flow.targets[edge] as usize]);
            }
        }
        Ok(())
    }

    fn connect(&mut self, from: usize, to: usize) {
        self.blocks[from].successors.push(ra::Block::new(to));
        self.blocks[to].predecessors.push(ra::Block::new(from));
    }

    fn describe_inst(
        &mut self,
        context: &Context,
        index: u32,
        branches: Option<bool>,
    ) -> Result<(), String> {
        let Context { function, model, .. } = *context;
        let inst = function.insts[index as usize];
        let (rule, operands) = (model.inst(inst.opcode), function.operands(inst));
        let rules = model.rules(rule);
        let (mut clobbers, mut inputs, mut results) = (rule.clobbers, 0, 0);
        for operand in operands {
            match *operand {
                Operand::FixedUse(_, register) => inputs |= model.mask(register),
                Operand::FixedDef(_, register) => results |= model.mask(register),
                Operand::Call { abi, .. } => clobbers |= !model.abis[usize::from(abi)].preserved,
                _ => {}
            }
        }
        let restored = if rule.flags.any(InstFlags::RETURN) {
            model.abis[usize::from(function.abi)].saved
        } else {
            0
        };
        let mut pinned = smallvec::SmallVec::<[Mask; 8]>::from_elem(0, rules.len());
        let mut order: smallvec::SmallVec<[usize; 8]> = (0..rules.len()).collect();
        order.sort_by_key(|&at| rules[at].mask.count_ones());
        for at in order {
            let (Operand::Use(value) | Operand::Def(value)) = operands[at] else { continue };
            let (bank, mask) =
                (context.bank(function.vregs[value.index()].bank), rules[at].mask & !restored);
            let is_output = at < rule.outputs.into();
            if pinned[at] != 0
                || bank
                    & !mask
                    & !(if is_output || rules[at].tied.is_some() { clobbers } else { 0 })
                    == 0
            {
                continue;
            }
            let is_read = !is_output || rules[at].early_clobber || rules[at].tied.is_some();
            let is_written = is_output || rules[at].tied.is_some();
            let open = bank
                & mask
                & !(if is_read { inputs } else { 0 })
                & !(if is_written { results } else { 0 });
            if open == 0 {
                let name = context.subtarget.tables.instructions[inst.opcode.index()].name;
                return Err(format!(
                    "{name} needs more registers than its operands' classes have free"
                ));
            }
            pinned[at] = bit(first(open));
            pinned[rules[at].tied.map_or(at, usize::from)] = pinned[at];
            inputs |= if is_read { pinned[at] } else { 0 };
            results |= if is_written { pinned[at] } else { 0 };
        }
        let start = self.operands.len() as u32;
        let is_value = |operand: &&Operand| matches!(operand, Operand::Use(_) | Operand::Def(_));
        for (at, operand) in operands.iter().enumerate() {
            let (value, kind, fixed) = match *operand {
                Operand::Use(value) => (value, OperandKind::Use, pinned[at]),
                Operand::Def(value) => (value, OperandKind::Def, pinned[at]),
                Operand::FixedUse(value, register) => {
                    (value, OperandKind::Use, model.mask(register))
                }
                Operand::FixedDef(value, register) => {
                    (value, OperandKind::Def, model.mask(register))
                }
                _ => continue,
            };
            let (value, rule) = (self.value(context, value), rules.get(at));
            let constraint = match rule.and_then(|rule| rule.tied) {
                _ if fixed != 0 => {
                    OperandConstraint::FixedReg(PReg::new(first(fixed).into(), value.class()))
                }
                Some(input) if kind == OperandKind::Def => OperandConstraint::Reuse(
                    operands[..input.into()].iter().filter(is_value).count(),
                ),
                _ => OperandConstraint::Reg,
            };
            let is_early = kind == OperandKind::Use
                || rule.is_some_and(|rule| rule.early_clobber && rule.tied.is_none());
            self.operands.push(ra::Operand::new(
                value,
                constraint,
                kind,
                if is_early { OperandPos::Early } else { OperandPos::Late },
            ));
            self.origins.push(inst.first_operand + at as u32);
        }
        let clobbers = self.set(context, clobbers & !results);
        self.insts.push(Inst {
            origin: index,
            operands: start..self.operands.len() as u32,
            clobbers,
            branches,
        });
        Ok(())
    }

    fn translate(&self, context: &Context, output: &ra::Output, out: &mut Allocation) {
        out.reset(context.function);
        out.note_definitions(context.function);
        let in_register =
            |place: ra::Allocation| place.as_reg().map(|reg| Location::reg(reg.hw_enc() as u8));
        for (number, inst) in self.insts.iter().enumerate() {
            for (at, &place) in
                indices(&inst.operands).zip(output.inst_allocs(ra::Inst::new(number)))
            {
                let location = in_register(place).unwrap_or(Location::NONE);
                out.locations[self.origins[at] as usize] = location;
                out.written |= location.mask();
            }
        }
        let mut slots = FxHashMap::default();
        let mut edits = output.edits.iter().peekable();
        for block in &self.blocks {
            let start = out.edits.len() as u32;
            while let Some((point, ra::Edit::Move { from, to })) =
                edits.next_if(|(point, _)| point.inst().index() < block.insts.end as usize)
            {
                let class = from.as_reg().or(to.as_reg()).map_or(0, |reg| reg.class() as usize);
                let spills = &context.model.banks[usize::from(self.banks[class])].spills;
                let [from, to] = [*from, *to].map(|place| {
                    in_register(place).unwrap_or_else(|| {
                        let slot = *slots.entry(place).or_insert_with(|| {
                            out.slots.push(Slot { bytes: 1, weight: 0.0 });
                            out.slots.len() - 1
                        });
                        let bytes = &mut out.slots[slot].bytes;
                        *bytes = spills.last().map_or(1, |spill| spill.bytes()).max(*bytes);
                        out.slots[slot].weight += 1.0;
                        Location::slot(slot as u32)
                    })
                });
                let is_after = point.pos() == ra::InstPosition::After;
                let before = self.insts[point.inst().index()].origin.wrapping_add(is_after.into());
                out.written |= to.mask();
                out.edits.push(Edit { before, to, from, value: None });
            }
            *match block.rank {
                Some(rank) => &mut out.block_edits[rank as usize],
                None => &mut out.edge_edits[block.edge],
            } = start..out.edits.len() as u32;
        }
    }
}

impl ra::Function for Input {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> ra::Block {
        ra::Block::new(0)
    }

    fn block_insns(&self, block: ra::Block) -> ra::InstRange {
        let insts = indices(&self.blocks[block.index()].insts);
        ra::InstRange::new(ra::Inst::new(insts.start), ra::Inst::new(insts.end))
    }

    fn block_succs(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: ra::Block) -> &[ra::VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_ret(&self, inst: ra::Inst) -> bool {
        self.insts[inst.index()].branches == Some(false)
    }

    fn is_branch(&self, inst: ra::Inst) -> bool {
        self.insts[inst.index()].branches == Some(true)
    }

    fn branch_blockparams(&self, block: ra::Block, _: ra::Inst, _: usize) -> &[ra::VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, inst: ra::Inst) -> &[ra::Operand] {
        &self.operands[indices(&self.insts[inst.index()].operands)]
    }

    fn inst_clobbers(&self, inst: ra::Inst) -> PRegSet {
        self.insts[inst.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.value_count
    }

    /// Slots get their sizes afterwards.
    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}

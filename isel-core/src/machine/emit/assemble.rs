//! Strings the bodies together in their final order, with the branches that this order needs.

use super::placement::{Exit, Graph};
use super::writer::{Value, Writer};
use crate::machine::Context;
use crate::machine::flow::indices;
use crate::mir::BlockId;
use isel_mc::code::{Cfi, Item, Label, Operand};
use isel_tables::{InstId, OperandKind};
use std::ops::Range;

impl Writer<'_> {
    pub(super) fn assemble(
        &mut self,
        graph: &mut Graph,
        pieces: &[Item],
        trail: &mut super::Trail,
    ) -> Result<(), String> {
        let Context { model, options, .. } = self.context;
        let for_speed = model.lowering.filter(|_| !options.optimize_size);
        self.code.align = for_speed.map_or(1, |lowering| lowering.function_align);
        let loop_align =
            for_speed.filter(|_| options.optimize).map_or(1, |lowering| lowering.loop_align);
        self.name_targets(graph);
        let piece = |range: &Range<u32>| &pieces[indices(range)];
        let epilogue = piece(&graph.epilogue);
        let epilogue_describes = epilogue.iter().any(|item| matches!(item, Item::Cfi(_)));
        self.code.items.extend_from_slice(piece(&graph.prologue));
        self.code.prologue_items = self.item_count();
        let (is_annotated, blocks) =
            (self.context.is_annotated(), self.context.flow.nodes.len() as u32);
        for (place, &index) in graph.order.iter().enumerate() {
            let (node, next) = (&graph.nodes[index as usize], graph.order.get(place + 1).copied());
            if loop_align > 1 && node.jumps > 4.0 && node.jumps > 0.7 * node.frequency {
                self.code.items.push(Item::Align(loop_align));
                self.code.align = self.code.align.max(loop_align);
            }
            if node.is_named {
                self.code.items.push(Item::Label(Label(index)));
            }
            if node.is_landing {
                self.landing_pad()?;
            }
            for (owner, items) in [(index, &node.items)]
                .into_iter()
                .chain(node.tail_owner.map(|owner| (owner, &node.tail)))
            {
                if is_annotated {
                    let span = self.item_count()..self.item_count() + items.len() as u32;
                    trail.placed.push((span, Some(owner).filter(|&rank| rank < blocks)));
                }
                self.code.items.extend_from_slice(piece(items));
            }
            match node.exit {
                Exit::Nowhere | Exit::Indirect(_) => {}
                Exit::Jump(target) => self.jump(target, next)?,
                Exit::Branch { inst, targets, chance } => {
                    self.branch(inst, targets, chance, next)?
                }
                Exit::Return(ref last) => {
                    let resumes = epilogue_describes && next.is_some();
                    self.code.items.extend(resumes.then_some(Item::Cfi(Cfi::RememberState)));
                    trail.epilogues.extend(is_annotated.then(|| self.item_count()));
                    self.code.items.extend_from_slice(epilogue);
                    self.code.items.extend_from_slice(piece(last));
                    self.code.items.extend(resumes.then_some(Item::Cfi(Cfi::RestoreState)));
                }
            }
        }
        self.code.virtual_registers.clear();
        if model.has_virtual_registers() {
            self.number_virtual_registers();
        }
        Ok(())
    }

    /// Marks the nodes that need labels, and notes how often branches from below reach each.
    fn name_targets(&mut self, graph: &mut Graph) {
        let Context { function, flow, .. } = self.context;
        for place in (0..graph.order.len()).rev() {
            let (index, next) = (graph.order[place] as usize, graph.order.get(place + 1).copied());
            let frequency = graph.nodes[index].frequency;
            let (targets, chance) = match graph.nodes[index].exit {
                Exit::Jump(target) => ([Some(target).filter(|_| Some(target) != next), None], 1.0),
                Exit::Branch { inst, targets: [taken, other], chance } => {
                    let falls =
                        Some(taken) == next && taken != other && self.inverse(inst).is_some();
                    (
                        [
                            Some(taken).filter(|_| !falls),
                            Some(other).filter(|_| Some(other) != next),
                        ],
                        chance,
                    )
                }
                _ => ([None, None], 0.0),
            };
            for (target, chance) in targets.into_iter().zip([chance, 1.0 - chance]) {
                if let Some(target) = target.map(|target| &mut graph.nodes[target as usize]) {
                    target.is_named = true;
                    target.jumps += if target.is_passed { 0.0 } else { frequency * chance };
                }
            }
            graph.nodes[index].is_passed = true;
        }
        let mut label = |block: &BlockId| {
            let node = graph.nodes.get(flow.ranks[block.index()] as usize).map(|node| node.forward);
            let node = node.filter(|&node| graph.nodes[node as usize].is_reachable).unwrap_or(0);
            graph.nodes[node as usize].is_named = true;
            graph.nodes[node as usize].is_landing = true;
            Label(node)
        };
        self.code.jump_tables.clear();
        self.code.jump_tables.extend(
            function.jump_tables.iter().map(|table| table.iter().map(&mut label).collect()),
        );
        self.code.block_addresses.clear();
        self.code
            .block_addresses
            .extend(function.block_addresses.iter().map(|(number, block)| (*number, label(block))));
    }

    fn jump(&mut self, target: u32, next: Option<u32>) -> Result<(), String> {
        let is_written =
            Some(target) == next || self.template(&self.lowering()?.jump, &[Value::label(target)]);
        is_written.then_some(()).ok_or_else(|| "the FrameLowering's Jump does not apply".into())
    }

    fn branch(
        &mut self,
        inst: u32,
        mut targets: [u32; 2],
        chance: f32,
        next: Option<u32>,
    ) -> Result<(), String> {
        let [taken, other] = targets;
        let is_better_inverted =
            taken != other && (Some(taken) == next || Some(other) != next && chance < 0.5);
        let inverse = if is_better_inverted { self.inverse(inst) } else { None };
        if inverse.is_some() {
            targets.reverse();
        }
        let inst = self.context.function.insts[inst as usize];
        let mut values = self.values(inst, |_| targets[0])?;
        let (opcode, immediates) = inverse.unwrap_or((inst.opcode, &[]));
        for (index, &number) in self.immediate_operands(inst.opcode).zip(immediates) {
            values[index] = Value::Immediate(number);
        }
        self.must_write(opcode, &mut values)?;
        self.jump(targets[1], next)
    }

    fn immediate_operands(&self, opcode: InstId) -> impl Iterator<Item = usize> + use<> {
        let infos = self.context.subtarget.tables.instructions[opcode.index()].operands;
        (0..infos.len()).filter(|&index| matches!(infos[index].kind, OperandKind::Immediate { .. }))
    }

    fn inverse(&self, inst: u32) -> Option<(InstId, &'static [i64])> {
        let Context { subtarget, model, function, .. } = self.context;
        let inst = function.insts[inst as usize];
        let operands = function.operands(inst);
        let pairs = &model.inverse_branches
            [model.inverse_branches.partition_point(|pair| pair.0.inst < inst.opcode)..];
        let (_, inverse) = pairs.iter().take_while(|pair| pair.0.inst == inst.opcode).find(
            |(form, inverse)| {
                let mut numbers = self.immediate_operands(inst.opcode).zip(form.immediates);
                numbers.all(|(index, &number)| {
                    operands[index] == crate::mir::Operand::Immediate(number)
                }) && subtarget.holds(subtarget.tables.instructions[inverse.inst.index()].condition)
            },
        )?;
        Some((inverse.inst, inverse.immediates))
    }

    /// Until now a virtual register has had its value's number.
    fn number_virtual_registers(&mut self) {
        let mut numbers = vec![None; self.context.function.vregs.len()];
        let counts = &mut self.code.virtual_registers;
        for operand in &mut self.code.operands {
            if let Operand::Virtual { class, number } = operand {
                *number = *numbers[*number as usize].get_or_insert_with(|| {
                    let place = counts.binary_search_by_key(class, |entry| entry.0).unwrap_or_else(
                        |place| {
                            counts.insert(place, (*class, 0));
                            place
                        },
                    );
                    counts[place].1 += 1;
                    counts[place].1 - 1
                });
            }
        }
    }
}

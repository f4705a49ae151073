//! Writes where exceptions land: code that stores the unwinder's registers, before any edit can
//! overwrite them.

use super::Trail;
use super::placement::{Exit, Graph, Node};
use super::writer::{Value, Writer};
use crate::machine::Context;
use crate::machine::model::Width;
use crate::mir::BlockId;
use isel_tables::UpperBits;
use rustc_hash::FxHashMap;

impl Writer<'_> {
    pub(super) fn landings(&mut self, graph: &mut Graph, trail: &mut Trail) -> Result<(), String> {
        let Context { function, flow, .. } = self.context;
        let mut by_target = FxHashMap::default();
        for &(block, _) in &function.exceptions.invokes {
            self.check_quiet_after_call(block)?;
            let edge = function.blocks[block.index()].successors.end as usize - 1;
            let (target, rank) = (graph.edge_nodes[edge], flow.targets[edge]);
            let landing = *by_target.entry(target).or_insert(graph.nodes.len() as u32);
            if landing == graph.nodes.len() as u32 {
                let items = self.piece(Self::store_exception)?;
                let mut node =
                    Node::new(items, Exit::Jump(target), flow.edge_frequencies[edge], rank);
                (node.is_named, node.is_landing) = (true, true);
                graph.nodes.push(node);
                graph.roots.push(landing);
            }
            trail.landings.push(landing);
        }
        Ok(())
    }

    /// The pad finds values where they are at the block's end, but an exception leaves at the call.
    fn check_quiet_after_call(&self, block: BlockId) -> Result<(), String> {
        let (Context { function, flow, .. }, allocation) = (self.context, self.allocation);
        let (Some(call), end) =
            (function.last_call(block), function.blocks[block.index()].insts.end)
        else {
            return Ok(());
        };
        let mut edits =
            allocation.edits(&allocation.block_edits[flow.ranks[block.index()] as usize]).iter();
        let is_new =
            |value: crate::mir::VReg| (call..end).contains(&allocation.definitions[value.index()]);
        match edits.all(|edit| edit.before <= call || edit.value.is_some_and(is_new)) {
            true => Ok(()),
            false => {
                Err("the results of an `invoke` need more registers than its call leaves free"
                    .into())
            }
        }
    }

    fn store_exception(&mut self) -> Result<(), String> {
        let Context { subtarget, model, function, .. } = self.context;
        let word = subtarget.pointer();
        let width = Width { bits: word.bits(), upper: UpperBits::Undefined };
        let spill = subtarget.legality.bank(word).and_then(|bank| model.spill(bank, width));
        let slot =
            function.exceptions.slot.and_then(|slot| self.layout.object(&self.context, slot));
        let registers = subtarget.output().elf.map_or(&[][..], |elf| elf.exception_registers);
        let is_written = spill.zip(slot).is_some_and(|(spill, (base, offset))| {
            let places = (offset..).step_by(word.bytes() as usize);
            spill.width.bits == word.bits()
                && places.zip(registers).all(|(offset, &register)| {
                    self.template(
                        spill.store,
                        &[Value::Unit(subtarget.unit(register)), Value::Frame(base, offset)],
                    )
                })
        });
        is_written
            .then_some(())
            .ok_or_else(|| "no Spill of a pointer stores the ExceptionRegisters".into())
    }
}

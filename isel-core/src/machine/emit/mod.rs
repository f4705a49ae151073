//! Turns an allocated function into final code.
//!
//! Each block's body is written once, without its branches. Then the blocks are put in order, and
//! the bodies are strung together with the branches, prologue and epilogues that this order needs.

mod assemble;
mod bodies;
mod inline_asm;
pub(super) mod placement;
mod prologue;
mod writer;

use super::Context;
use super::allocation::Allocation;
use super::frame::FrameLayout;
use isel_mc::code::{Code, Item};
use placement::Graph;
use writer::Writer;

#[derive(Default)]
pub(super) struct Emitter {
    pub graph: Graph,
    /// Bodies, prologue and epilogue, in no order. Their operands are the final code's.
    pub pieces: Vec<Item>,
    /// Whether the frame's scratch register was needed.
    pub used_scratch: bool,
}

impl Emitter {
    pub fn write_bodies(
        &mut self,
        context: &Context,
        allocation: &Allocation,
        layout: &FrameLayout,
        code: &mut Code,
    ) -> Result<(), String> {
        let function = context.function;
        code.items.clear();
        code.operands.clear();
        code.expressions.clear();
        code.asms.clear();
        code.externals.clone_from(&function.externals);
        code.label_count = (context.flow.nodes.len() + function.edges.len()) as u32;
        (code.frame_bytes, code.frame_align) = (layout.depth as u64, layout.align);
        let mut writer = Writer::new(context, allocation, layout, code);
        writer.bodies(&mut self.graph)?;
        writer.location = function.location;
        self.graph.prologue = writer.piece(Writer::prologue)?;
        self.graph.epilogue =
            if function.frame.is_naked { 0..0 } else { writer.piece(Writer::epilogue)? };
        self.used_scratch = writer.used_scratch;
        std::mem::swap(&mut self.pieces, &mut code.items);
        code.items.clear();
        Ok(())
    }

    pub fn assemble(
        &mut self,
        context: &Context,
        allocation: &Allocation,
        layout: &FrameLayout,
        code: &mut Code,
    ) -> Result<(), String> {
        Writer::new(context, allocation, layout, code).assemble(&mut self.graph, &self.pieces)
    }
}

//! Builds the frame and takes it down, and tells debuggers of each step.

use super::writer::{Value, Writer};
use crate::machine::Context;
use crate::machine::code::Cfi;
use crate::machine::frame::{Method, Saved, round_up};
use isel_tables::{RegId, Template};

impl<'a> Writer<'a> {
    pub(super) fn prologue(&mut self) -> Result<(), String> {
        let (Context { survey, model, .. }, layout) = (self.context, self.layout);
        if layout.depth == layout.entry_depth {
            return Ok(());
        }
        let (lowering, stack_pointer) = (self.lowering()?, self.stack_pointer()?);
        if model.has_virtual_registers() {
            let applies = self.template(&lowering.prologue, &[Value::Immediate(layout.depth)]);
            return applies.then_some(()).ok_or_else(|| "the Prologue does not apply".into());
        }
        let stores_depth = self.stores_depth()?;
        self.described_depth = Some(layout.entry_depth);
        let mut depth = layout.entry_depth;
        for group in self.groups() {
            let last = group[group.len() - 1];
            match last.method {
                Method::Push(push) => {
                    if depth < layout.push_start {
                        self.move_stack(&mut depth, layout.push_start)?;
                    }
                    self.save_or_restore(group, &push.push, depth)?;
                    self.stack_grew(last.depth - depth);
                    depth = last.depth;
                }
                Method::Store(spill) => {
                    self.move_stack(&mut depth, stores_depth)?;
                    self.save_or_restore(group, spill.store, depth)?;
                }
            }
            for saved in group {
                self.describe(Cfi::Offset(saved.register, -saved.depth as i32));
            }
            if let Some(frame_pointer) =
                survey.frame_pointer.filter(|&r| group.iter().any(|saved| saved.register == r))
            {
                self.offset(frame_pointer, stack_pointer, depth - layout.frame_pointer_depth)?;
                self.describe(Cfi::DefCfa(frame_pointer, layout.frame_pointer_depth as i32));
                self.described_depth = None;
            }
        }
        self.move_stack(&mut depth, layout.depth)?;
        if survey.realigns
            && !self.first_of(lowering.align_stack.iter(), &[Value::Immediate(layout.align.into())])
        {
            return Err(format!(
                "no template of AlignStack aligns the stack to {} bytes",
                layout.align
            ));
        }
        survey.base_pointer.map_or(Ok(()), |base| self.offset(base, stack_pointer, 0))
    }

    pub(super) fn epilogue(&mut self) -> Result<(), String> {
        let (Context { survey, model, function, .. }, layout) = (self.context, self.layout);
        if layout.depth == layout.entry_depth || model.has_virtual_registers() {
            return Ok(());
        }
        let (stack_pointer, stores_depth) = (self.stack_pointer()?, self.stores_depth()?);
        let mut depth = layout.depth;
        if let Some(frame_pointer) =
            survey.frame_pointer.filter(|_| function.frame.is_dynamic || survey.realigns)
        {
            depth = stores_depth;
            self.offset(stack_pointer, frame_pointer, layout.frame_pointer_depth - depth)?;
        }
        for group in self.groups().rev() {
            let last = group[group.len() - 1];
            self.move_stack(
                &mut depth,
                if let Method::Push(_) = last.method { last.depth } else { stores_depth },
            )?;
            let before = depth;
            match last.method {
                Method::Push(push) => {
                    self.save_or_restore(group, &push.pop, depth)?;
                    depth -= group.len() as i64
                        * i64::from(model.class_bits[push.class.index()].div_ceil(8));
                }
                Method::Store(spill) => self.save_or_restore(group, spill.reload, depth)?,
            }
            if group.iter().any(|saved| Some(saved.register) == survey.frame_pointer) {
                self.describe(Cfi::DefCfa(stack_pointer, depth as i32));
                self.described_depth = Some(depth);
            } else if depth != before {
                self.stack_grew(depth - before);
            }
        }
        self.move_stack(&mut depth, layout.entry_depth)
    }

    fn stack_pointer(&self) -> Result<RegId, String> {
        let register = self.context.subtarget.architecture.stack_pointer;
        register.ok_or_else(|| {
            "the function needs a frame, and the architecture has no StackPointer".into()
        })
    }

    /// The saved registers, as one template at a time takes them.
    fn groups(&self) -> impl DoubleEndedIterator<Item = &'a [Saved]> + use<'a> {
        self.layout.saved.chunk_by(|a, b| matches!((a.method, b.method), (Method::Push(a), Method::Push(b)) if a.is_list && a == b))
    }

    /// Where the stack pointer is while registers are stored: at the bottom of the frame, if that
    /// is one step away and leaves them within reach, and else just below them.
    fn stores_depth(&mut self) -> Result<i64, String> {
        let layout = self.layout;
        let stores = &layout.saved
            [layout.saved.partition_point(|saved| matches!(saved.method, Method::Push(_)))..];
        let Some(lowest) = stores.last() else { return Ok(layout.push_end) };
        let (mark, stack_pointer) = (self.mark(), self.stack_pointer()?);
        self.used_scratch = false;
        let bytes = layout.depth - layout.push_end;
        let is_near = [bytes, -bytes].iter().all(|&bytes| self.add_immediate(stack_pointer, stack_pointer, bytes, false))
            && stores.chunks(1).all(|group| matches!(group[0].method, Method::Store(spill) if self.save_or_restore(group, spill.store, layout.depth).is_ok()))
            && !self.used_scratch;
        self.rewind(mark);
        let below = round_up(lowest.depth, self.context.subtarget.architecture.stack_align);
        Ok(if is_near { layout.depth } else { below.min(layout.depth) })
    }

    fn save_or_restore(
        &mut self,
        group: &[Saved],
        template: &Template,
        depth: i64,
    ) -> Result<(), String> {
        let (registers, saved) = (self.context.subtarget.tables.registers, group[0]);
        let subject = match saved.method {
            Method::Push(push) if push.is_list => {
                let bit = |saved: &Saved| {
                    1i64.wrapping_shl(registers[saved.register.index()].encoding.into())
                };
                Value::Immediate(group.iter().map(bit).fold(0, |a, b| a | b))
            }
            _ => Value::Register(saved.register),
        };
        let slot = Value::Frame(self.stack_pointer()?, depth - saved.depth);
        let applies = self.template(template, &[subject, slot]);
        applies.then_some(()).ok_or_else(|| {
            format!(
                "the template that saves {} does not apply",
                registers[saved.register.index()].name
            )
        })
    }

    fn move_stack(&mut self, depth: &mut i64, to: i64) -> Result<(), String> {
        if *depth != to {
            let stack_pointer = self.stack_pointer()?;
            self.offset(stack_pointer, stack_pointer, *depth - to)?;
            self.stack_grew(to - *depth);
            *depth = to;
        }
        Ok(())
    }

    fn offset(&mut self, to: RegId, from: RegId, bytes: i64) -> Result<(), String> {
        let is_copied =
            bytes == 0 && self.copy_register(Value::Register(to), Value::Register(from)).is_ok();
        let is_written = is_copied || self.add_immediate(to, from, bytes, false);
        is_written.then_some(()).ok_or_else(|| format!("no template of AddImmediate adds {bytes}"))
    }
}

//! The callee's side: receiving arguments, variadic ones too, and returning.

use super::assign::{Assignment, Mode, Passing, Place};
use super::{Argument, Layout, Signature};
use crate::dag::{Access, Builder, NodeId, Nodes};
use crate::machine::mir::FrameObject;
use isel_ir::ParamFlags;
use isel_tables::{Op, RegId, Ty, VaField};

/// What the rest of a function needs to know of how it was called.
pub(crate) struct Entry {
    pub(super) signature: Signature,
    pub(super) layout: std::rc::Rc<Layout>,
    /// The `sret` argument, written or hidden.
    pub(super) result_address: Option<NodeId>,
    /// The fields of a new `va_list`: a frame object and an offset, or only an `i32`.
    va_list: Vec<(Option<NodeId>, i64)>,
}

impl Entry {
    pub fn result_address(&self) -> Option<NodeId> {
        self.result_address
    }
}

impl Builder<'_> {
    /// Receives the arguments, and gives a value for each one in the signature.
    pub fn enter(&mut self, signature: Signature) -> Option<(Entry, Nodes)> {
        let layout = self.lay_out(&signature)?;
        self.out.abi = signature.abi;
        if layout.abi.declared.is_some() {
            self.error.is_none().then_some(())?;
            let values = self.read_arguments(&signature);
            return Some((
                Entry { signature, layout, result_address: None, va_list: Vec::new() },
                values,
            ));
        }
        let mut registers = Nodes::new();
        for piece in layout.assigned.pieces() {
            if let Place::Register(register) = piece.place {
                registers.push(self.copy_from(Op::INCOMING_ARGUMENT, piece.ty, register));
            }
        }
        let va_list = if signature.is_variadic { self.save_unnamed(&layout) } else { Vec::new() };

        let mut registers = registers.into_iter();
        let mut values = Nodes::new();
        for (argument, passing) in layout.arguments.iter().zip(&layout.assigned.arguments) {
            values.push(self.receive(&layout, argument, passing, &mut registers));
        }
        let sret =
            layout.arguments.iter().position(|argument| argument.flags.contains(ParamFlags::SRET));
        let result_address = sret.map(|index| values[index]);
        if layout.results.is_none() {
            values.remove(0);
        }
        Some((Entry { signature, layout, result_address, va_list }, values))
    }

    fn receive(
        &mut self,
        layout: &Layout,
        argument: &Argument,
        passing: &Passing,
        registers: &mut impl Iterator<Item = NodeId>,
    ) -> NodeId {
        let stack = Access::aligned(self.target.architecture.stack_align.into());
        let mut values = Nodes::new();
        for piece in &passing.pieces {
            let value = match piece.place {
                Place::Register(_) => registers.next().expect("each register was copied"),
                Place::Stack(offset) if passing.mode == Mode::Copied => {
                    return self.receive_copy(argument, &values, offset);
                }
                Place::Stack(offset) => {
                    let area = self.frame_object(FrameObject::Incoming);
                    self.load_at(piece.ty, area, offset.into(), stack)
                }
            };
            let extends_to = layout.abi.extends_to;
            let is_extended = argument.extension != Op::ANYEXT
                && (extends_to == 0 || piece.ty.bits() <= extends_to);
            if is_extended && passing.pieces.len() == 1 && piece.ty.is_int() && argument.ty.is_int()
            {
                self.assume_extended(value, argument.extension, argument.ty);
            }
            values.push(value);
        }
        let value = self.join_argument(argument.ty, passing, values);
        match passing.mode {
            Mode::Indirect => self.load(
                argument.ty,
                value,
                Access::aligned(argument.align.min(stack.align() as u32).into())
                    .at(argument.offset),
            ),
            _ => value,
        }
    }

    /// The address of a `byval` argument, whose first words may have come in registers.
    fn receive_copy(&mut self, argument: &Argument, words: &[NodeId], offset: u32) -> NodeId {
        let area = self.frame_object(FrameObject::Incoming);
        let on_stack = self.offset_address(area, offset.into());
        let stack = Access::aligned(self.target.architecture.stack_align.into()).at(offset.into());
        if words.is_empty() && stack.align() >= argument.align.into() {
            return on_stack;
        }
        let word = self.pointer.bytes();
        let align = argument.align.max(word);
        let size = argument.byval_size.next_multiple_of(word).into();
        let (whole, access) =
            (self.frame_object(FrameObject::Local { size, align }), Access::aligned(align.into()));
        let mut done = 0;
        for &value in words {
            self.store_at(value, whole, done, access);
            done += u64::from(word);
        }
        let (rest, left) = (self.offset_address(whole, done as i64), size.saturating_sub(done));
        let left = self.constant(self.pointer, left as i64);
        self.copy_memory("memcpy", [rest, on_stack], [access.at(done), stack], left);
        whole
    }

    /// Stores the registers that may hold unnamed arguments, and works out the `va_list`.
    fn save_unnamed(&mut self, layout: &Layout) -> Vec<(Option<NodeId>, i64)> {
        let (abi, assigned): (_, &Assignment) = (layout.abi, &layout.assigned);
        let mut saved = Vec::new();
        let mut first_unnamed = Vec::new();
        let mut size = 0;
        for group in abi.saved_arguments {
            let is_named = |&register: &RegId| !assigned.is_free(self, register, group.ty);
            let named = group.registers.iter().rposition(is_named).map_or(0, |last| last + 1);
            first_unnamed.push(size + named as u32 * group.stride);
            for (index, &register) in group.registers.iter().enumerate() {
                if index >= named && self.is_legal(group.ty) {
                    saved.push((self.copy_from(Op::INCOMING_ARGUMENT, group.ty, register), size));
                }
                size += group.stride;
            }
        }
        let align = self.target.architecture.stack_align;
        let incoming = self.frame_object(FrameObject::Incoming);
        let mut next = i64::from(assigned.stack_bytes);
        let (area, start) = if abi.save_area_adjoins {
            let used = size - saved.first().map_or(size, |&(_, offset)| offset);
            self.out.frame.adjoining_bytes = used;
            if used > 0 {
                next = -i64::from(used);
            }
            (incoming, -i64::from(size))
        } else {
            (self.frame_object(FrameObject::Local { size: size.into(), align }), 0)
        };
        for (value, offset) in saved {
            let offset = start + i64::from(offset);
            self.store_at(value, area, offset as u64, Access::aligned(align.into()));
        }
        let field = |field: &VaField| match *field {
            VaField::SavedOffset(group) => (None, first_unnamed[usize::from(group)].into()),
            VaField::NextArgument => (Some(incoming), next),
            VaField::SaveArea => (Some(area), start),
        };
        abi.va_list.iter().map(field).collect()
    }

    /// The type and the offset of each field of a `va_list`, and its size.
    fn va_list_layout(&self, entry: &Entry) -> (Vec<(Ty, u64)>, u64) {
        let mut size = 0u64;
        let place = |field: &VaField| {
            let ty = if matches!(field, VaField::SavedOffset(_)) { Ty::I32 } else { self.pointer };
            let offset = size.next_multiple_of(ty.bytes().into());
            size = offset + u64::from(ty.bytes());
            (ty, offset)
        };
        (entry.layout.abi.va_list.iter().map(place).collect(), size)
    }

    fn word_access(&self) -> Access {
        Access::aligned(self.pointer.bytes().into())
    }

    pub fn va_start(&mut self, entry: &Entry, list: NodeId) {
        if !entry.signature.is_variadic {
            self.refuse(Ty::VOID, "`llvm.va_start` is in a function that is not variadic");
        }
        for (&(object, offset), (ty, at)) in entry.va_list.iter().zip(self.va_list_layout(entry).0)
        {
            let value = match object {
                Some(object) => self.offset_address(object, offset),
                None => self.constant(ty, offset),
            };
            self.store_at(value, list, at, self.word_access());
        }
    }

    pub fn va_copy(&mut self, entry: &Entry, to: NodeId, from: NodeId) {
        self.copy_inline([to, from], [self.word_access(); 2], self.va_list_layout(entry).1, false);
    }

    /// Takes the next unnamed argument from where a call would have put it.
    pub fn va_arg(&mut self, entry: &Entry, list: NodeId, argument: Argument) -> NodeId {
        let (abi, access) = (entry.layout.abi, self.word_access());
        let unnamed = Argument { is_unnamed: true, ..argument };
        let passing = Assignment::new(self, abi.arguments, &[unnamed], true)
            .map(|all| all.arguments[0].clone());
        let fields = self.va_list_layout(entry).0;
        let field = |wanted| {
            abi.va_list.iter().position(|&field| field == wanted).map(|index| fields[index].1)
        };
        let (Some(passing), Some(next_at)) = (passing, field(VaField::NextArgument)) else {
            return self.refuse(argument.ty, "the target does not support `va_arg` of this type");
        };
        let ty = if passing.mode == Mode::Indirect { self.pointer } else { argument.ty };
        let word = u64::from(self.pointer.bytes());
        let stack_align = self.target.architecture.stack_align;
        let align = if passing.mode == Mode::Indirect {
            word
        } else {
            argument.align.min(stack_align).into()
        };

        let next = self.load_at(self.pointer, list, next_at, access);
        let mut address = next;
        if align > word {
            address = self.binary_imm(Op::ADD, address, align as i64 - 1);
            address = self.binary_imm(Op::AND, address, -(align as i64));
        }
        let size = u64::from(ty.bytes()).next_multiple_of(word);
        let mut after = self.binary_imm(Op::ADD, address, size as i64);

        let mut end = 0;
        for (index, group) in (0..).zip(abi.saved_arguments) {
            end += group.registers.len() as u32 * group.stride;
            let in_group = |&register: &RegId| match passing.pieces[0].place {
                Place::Register(first) => self.target.unit(first) == self.target.unit(register),
                Place::Stack(_) => false,
            };
            let (true, Some(offset_at), Some(area_at)) = (
                group.registers.iter().any(in_group),
                field(VaField::SavedOffset(index)),
                field(VaField::SaveArea),
            ) else {
                continue;
            };
            let needed = passing.pieces.len() as u32 * group.stride;
            let offset = self.load_at(Ty::I32, list, offset_at, access);
            let is_saved = self.compare_imm(
                isel_tables::Cond::ULE,
                offset,
                i64::from(end) - i64::from(needed),
            );
            let area = self.load_at(self.pointer, list, area_at, access);
            let wide = self.resize(Op::ZEXT, self.pointer, offset);
            let saved = self.binary(Op::ADD, area, wide);
            let advanced = self.binary_imm(Op::ADD, offset, needed.into());
            let offset = self.select(is_saved, advanced, offset);
            self.store_at(offset, list, offset_at, access);
            (address, after) =
                (self.select(is_saved, saved, address), self.select(is_saved, next, after));
        }
        self.store_at(after, list, next_at, access);
        let padding = if self.big_endian { word.saturating_sub(ty.bytes().into()) } else { 0 };
        let value = self.load_at(ty, address, padding, access);
        if passing.mode == Mode::Indirect { self.load(argument.ty, value, access) } else { value }
    }

    /// Returns, with a value for each of the signature's results.
    pub fn leave(&mut self, entry: &Entry, values: &[NodeId]) {
        let Entry { signature, layout, result_address, .. } = entry;
        if layout.abi.declared.is_some() {
            self.write_result(signature, values);
            return self.end_function(0);
        }
        let mut copies = Vec::new();
        let mut place = |this: &mut Self, value, extension, passing: &Passing| {
            copies.extend(
                passing
                    .pieces
                    .iter()
                    .map(|piece| piece.place)
                    .zip(this.split_argument(value, extension, passing)),
            );
        };
        for (index, (&value, result)) in values.iter().zip(&signature.results).enumerate() {
            match (&layout.results, *result_address) {
                (Some(results), _) => {
                    place(self, value, result.extension, &results.arguments[index])
                }
                (None, address) => {
                    let address = address.expect("results in memory have a hidden argument");
                    self.store_at(
                        value,
                        address,
                        result.offset,
                        self.word_access().at(result.align.into()),
                    );
                }
            }
        }
        let has_no_registers =
            layout.results.as_ref().is_none_or(|results| results.arguments.is_empty());
        if let Some(address) =
            result_address.filter(|_| layout.abi.returns_sret && has_no_registers)
            && let Some(assigned) =
                Assignment::new(self, layout.abi.returns, &[Argument::new(self.pointer)], false)
        {
            place(self, address, Op::ANYEXT, &assigned.arguments[0]);
        }
        for (place, value) in copies {
            if let Place::Register(register) = place {
                self.copy_to(Op::RETURN_VALUE, register, value);
            }
        }
        self.end_function(layout.popped);
    }

    fn end_function(&mut self, popped: u32) {
        let popped = self.constant(self.pointer, popped.into());
        self.unary(Op::RET, Ty::VOID, popped);
        self.end_block(&[], false);
    }
}

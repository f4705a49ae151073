//! Unnamed arguments: saving them on entry, and the `va_list` that reads them.

use super::assign::{Assignment, Mode, Place};
use super::{Argument, Entry, Layout};
use crate::dag::{Access, Builder, NodeId};
use crate::machine::mir::FrameObject;
use isel_tables::{Op, RegId, Ty, VaField};

/// The fields of a new `va_list`, and the registers to pass on.
type Unnamed = (Vec<(Option<NodeId>, i64)>, Option<Vec<(RegId, NodeId)>>);

impl Builder<'_> {
    /// Stores the registers that may hold unnamed arguments, and works out the `va_list`.
    pub(super) fn save_unnamed(&mut self, layout: &Layout, forwards: bool) -> Unnamed {
        let mut forwarded = Vec::new();
        let (abi, assigned): (_, &Assignment) = (layout.abi, &layout.assigned);
        let mut saved = Vec::new();
        let mut first_unnamed = Vec::new();
        let mut size = 0;
        for group in abi.saved_arguments {
            let is_named = |&register: &RegId| !assigned.is_free(self, register, group.ty);
            let named = group.registers.iter().rposition(is_named).map_or(0, |last| last + 1);
            first_unnamed.push(size + named as u32 * group.stride);
            for (index, &register) in group.registers.iter().enumerate() {
                let may_save = self.may_use_vectors || group.ty.is_int() || abi.save_area_adjoins;
                if index >= named && self.is_legal(group.ty) && (may_save || forwards) {
                    let value = self.copy_from(Op::INCOMING_ARGUMENT, group.ty, register);
                    saved.extend(may_save.then_some((value, size)));
                    forwarded.push((register, value));
                }
                size += group.stride;
            }
        }
        if let Some((register, _)) = abi.count_register.filter(|_| forwards) {
            let ty = if self.is_legal(Ty::I32) { Ty::I32 } else { self.pointer };
            forwarded.push((register, self.copy_from(Op::INCOMING_ARGUMENT, ty, register)));
        }
        let align = self.target.stack_align;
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
        (abi.va_list.iter().map(field).collect(), forwards.then_some(forwarded))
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

    pub(super) fn word_access(&self) -> Access {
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
        let passing = Assignment::new(self, abi, abi.arguments, &[unnamed], true)
            .ok()
            .map(|all| all.arguments[0].clone());
        let fields = self.va_list_layout(entry).0;
        let field = |wanted| {
            abi.va_list.iter().position(|&field| field == wanted).map(|index| fields[index].1)
        };
        let (Some(passing), Some(next_at)) = (passing, field(VaField::NextArgument)) else {
            return self.refuse(argument.ty, "the target does not support `va_arg` of this type");
        };
        let is_cut_up = argument.ty.is_vector()
            && !self.is_legal(argument.ty)
            && passing.mode != Mode::Indirect;
        if is_cut_up {
            return self.refuse(
                argument.ty,
                "`va_arg` of a vector that no register holds is not supported",
            );
        }
        let ty = if passing.mode == Mode::Indirect { self.pointer } else { argument.ty };
        let word = u64::from(self.pointer.bytes());
        let stack_align = self.target.stack_align;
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
        if passing.mode == Mode::Indirect {
            self.load_indirect(abi, argument.ty, value, access)
        } else {
            value
        }
    }
}

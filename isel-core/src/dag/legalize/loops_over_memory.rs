//! `memcpy`, `memmove` and `memset` as loops, where no library function can do them.

use crate::dag::{Access, Builder, NodeId};
use isel_tables::{Cond, Op, Ty};

/// The chance that a loop goes round again.
const GOES_ON: f32 = 0.9;

impl Builder<'_> {
    /// Whether the C library's functions can reach this memory.
    pub(super) fn library_reaches(&self, accesses: &[Access]) -> bool {
        self.target.tables.has_memory_functions
            && accesses.iter().all(|access| access.address_space == 0)
    }

    /// The widest integer that every step of a loop over `size` bytes can move.
    fn step_type(&self, size: NodeId, accesses: &[Access]) -> Ty {
        let divisor = self.dag.info(size).known_zero.trailing_ones().min(8);
        let widest = u64::from(self.widest_int().bytes()).min(1 << divisor);
        Ty::int(8 * accesses.iter().fold(widest, |bytes, access| bytes.min(access.align())) as u32)
    }

    /// Runs `body` on the offset of each `ty` within `size` bytes.
    fn for_each_offset(
        &mut self,
        (ty, size): (Ty, NodeId),
        backwards: bool,
        body: impl FnOnce(&mut Self, NodeId),
    ) {
        let [test, turn, done] = [(); 3].map(|()| self.new_label());
        let (zero, step) = (self.constant(self.pointer, 0), i64::from(ty.bytes()));
        let (first, last, step) = if backwards { (size, zero, -step) } else { (zero, size, step) };
        self.jump(test, &[first]);
        let edge = self.start_block(test, &[self.pointer])[0];
        let goes_on = self.compare(Cond::NE, edge, last);
        self.branch(goes_on, [turn, done], GOES_ON, false);
        self.start_block(turn, &[]);
        let next = self.binary_imm(Op::ADD, edge, step);
        body(self, if backwards { next } else { edge });
        self.jump(test, &[next]);
        self.start_block(done, &[]);
    }

    fn address_at(&mut self, base: NodeId, offset: NodeId) -> NodeId {
        let offset = self.resize(Op::ZEXT, self.ty(base), offset);
        self.binary(Op::ADD, base, offset)
    }

    /// `addresses` and `accesses` have the destination first.
    pub(super) fn copy_by_loop(
        &mut self,
        addresses: [NodeId; 2],
        accesses: [Access; 2],
        size: NodeId,
        may_alias: bool,
    ) {
        let ty = self.step_type(size, &accesses);
        let [writing, reading] = accesses.map(|access| access.at(ty.bytes().into()));
        let copy = |this: &mut Self, offset| {
            let [to, from] = addresses.map(|base| this.address_at(base, offset));
            let value = this.load(ty, from, reading);
            this.store(value, to, writing);
        };
        if !may_alias {
            return self.for_each_offset((ty, size), false, copy);
        }
        let [to, from] = [0, 1].map(|side| match writing.address_space == reading.address_space {
            true => addresses[side],
            false => {
                self.cast_pointer(self.pointer, addresses[side], [accesses[side].address_space, 0])
            }
        });
        let [down, up, done] = [(); 3].map(|()| self.new_label());
        let is_above = self.compare(Cond::UGT, to, from);
        self.branch(is_above, [down, up], 0.5, false);
        for label in [down, up] {
            self.start_block(label, &[]);
            self.for_each_offset((ty, size), label == down, copy);
            self.jump(done, &[]);
        }
        self.start_block(done, &[]);
    }

    pub(super) fn fill_by_loop(
        &mut self,
        address: NodeId,
        access: Access,
        byte: NodeId,
        size: NodeId,
    ) {
        let ty = self.step_type(size, &[access]);
        let wide = self.resize(Op::ZEXT, ty, byte);
        let pattern = self.binary_imm(Op::MUL, wide, 0x0101_0101_0101_0101);
        self.for_each_offset((ty, size), false, |this, offset| {
            let to = this.address_at(address, offset);
            this.store(pattern, to, access.at(ty.bytes().into()));
        });
    }
}

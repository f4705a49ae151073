//! Atomic operations. A read-modify-write that the target lacks becomes a loop of compare-and-swaps,
//! and an access that it lacks a call to libatomic.

use super::Lowering;
use super::values::ordering;
use crate::dag::{Access, Node, NodeId, Nodes};
use isel_ir::{RmwOp, Value};
use isel_tables::{Cond, Op, Ordering, Ty};

impl Lowering<'_> {
    /// Whether the target does `op` on so many bits, whether or not a register has just that many.
    fn has_atomic(&mut self, op: Op, bits: Ty, access: Access) -> bool {
        let mut key = self.b.key(&Node::leaf(op, bits, 0).with_access(bits, access));
        key.source = self.b.pointer;
        if !self.b.is_legal(bits) {
            key.ty = self.b.target.legality.promoted(bits).unwrap_or(bits);
        }
        self.b.cost(key).is_some()
    }

    pub(super) fn needs_atomic_library(&mut self, op: Op, ty: Ty, access: Access) -> bool {
        access.ordering != Ordering::NotAtomic
            && self.b.target.tables.has_atomic_library
            && (1 << access.align_log2 < ty.bytes()
                || !self.has_atomic(op, Ty::int(ty.bits()), access))
    }

    /// Calls one of the functions that take any size, and their values in memory.
    fn call_atomic_library(
        &mut self,
        name: &str,
        ty: Ty,
        addresses: &[NodeId],
        orderings: &[Ordering],
    ) {
        let mut values = Nodes::from_elem(self.b.constant(self.b.pointer, ty.bytes().into()), 1);
        values.extend_from_slice(addresses);
        values.extend(orderings.iter().map(|ordering| {
            let number = match ordering {
                Ordering::NotAtomic | Ordering::Monotonic => 0,
                Ordering::Acquire => 2,
                Ordering::Release => 3,
                Ordering::AcqRel => 4,
                Ordering::SeqCst => 5,
            };
            self.b.constant(Ty::I32.min(self.b.pointer), number)
        }));
        self.b.call_library(name, "", &[], &values, false);
    }

    pub(super) fn load_by_library(&mut self, ty: Ty, address: NodeId, access: Access) -> NodeId {
        let (slot, plain) = self.b.temporary(ty);
        self.call_atomic_library("__atomic_load", ty, &[address, slot], &[access.ordering]);
        self.b.load(ty, slot, plain)
    }

    pub(super) fn store_by_library(&mut self, value: NodeId, address: NodeId, access: Access) {
        let ty = self.b.ty(value);
        let (slot, plain) = self.b.temporary(ty);
        self.b.store(value, slot, plain);
        self.call_atomic_library("__atomic_store", ty, &[address, slot], &[access.ordering]);
    }

    fn compare_and_swap(
        &mut self,
        address: NodeId,
        expected: NodeId,
        new: NodeId,
        access: Access,
    ) -> [NodeId; 2] {
        let ty = self.b.ty(new);
        if self.needs_atomic_library(Op::ATOMIC_CMP_SWAP, ty, access) {
            let [(found, plain), (wanted, _)] = [(); 2].map(|()| self.b.temporary(ty));
            self.b.store(expected, found, plain);
            self.b.store(new, wanted, plain);
            let orderings = [Ordering::SeqCst; 2];
            self.call_atomic_library(
                "__atomic_compare_exchange",
                ty,
                &[address, found, wanted],
                &orderings,
            );
            let old = self.b.load(ty, found, plain);
            return [old, self.b.compare(Cond::EQ, old, expected)];
        }
        let old = self.b.make(
            Node::new(Op::ATOMIC_CMP_SWAP, ty, [address, expected, new]).with_access(ty, access),
        );
        [old, self.b.compare(Cond::EQ, old, expected)]
    }

    pub(super) fn compare_exchange(
        &mut self,
        address: Value,
        values: [Value; 2],
        access: isel_ir::Access,
        failure: isel_ir::Ordering,
    ) -> NodeId {
        let mut access = self.access(address, access);
        access.ordering = match (access.ordering, ordering(Some(failure))) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, failure) => success.max(failure),
        };
        let [address, expected, new] =
            [address, values[0], values[1]].map(|value| self.value(value));
        let results = self.compare_and_swap(address, expected, new, access);
        self.b.parts(Ty::VOID, &results)
    }

    pub(super) fn read_modify_write(
        &mut self,
        op: RmwOp,
        address: Value,
        value: Value,
        access: isel_ir::Access,
    ) -> NodeId {
        let access = self.access(address, access);
        let (address, value) = (self.value(address), self.value(value));
        let ty = self.b.ty(value);
        let bits = Ty::int(ty.bits());
        let direct = match op {
            RmwOp::Xchg => Some(Op::ATOMIC_SWAP),
            RmwOp::Add => Some(Op::ATOMIC_LOAD_ADD),
            RmwOp::Sub => Some(Op::ATOMIC_LOAD_SUB),
            RmwOp::And => Some(Op::ATOMIC_LOAD_AND),
            RmwOp::Nand => Some(Op::ATOMIC_LOAD_NAND),
            RmwOp::Or => Some(Op::ATOMIC_LOAD_OR),
            RmwOp::Xor => Some(Op::ATOMIC_LOAD_XOR),
            RmwOp::Max => Some(Op::ATOMIC_LOAD_MAX),
            RmwOp::Min => Some(Op::ATOMIC_LOAD_MIN),
            RmwOp::UMax => Some(Op::ATOMIC_LOAD_UMAX),
            RmwOp::UMin => Some(Op::ATOMIC_LOAD_UMIN),
            _ => None,
        };
        if let Some(direct) = direct.filter(|_| !ty.is_vector())
            && self.has_atomic(direct, bits, access)
            && !self.needs_atomic_library(direct, bits, access)
        {
            let operand = self.b.bitconvert(bits, value);
            let old =
                self.b.make(Node::new(direct, bits, [address, operand]).with_access(bits, access));
            return self.b.bitconvert(ty, old);
        }

        // The first guess need not be read atomically: a wrong one costs one more turn.
        let guess = self.b.load(
            bits,
            address,
            Access { ordering: Ordering::NotAtomic, is_volatile: true, ..access },
        );
        let [turn, again, done] = [(); 3].map(|()| self.b.new_label());
        self.b.jump(turn, &[guess]);
        let expected = self.b.start_block(turn, &[bits])[0];
        let old = self.b.bitconvert(ty, expected);
        let new = self.modified(op, old, value);
        let new = self.b.bitconvert(bits, new);
        let [found, is_swapped] = self.compare_and_swap(address, expected, new, access);
        self.b.branch(is_swapped, [done, again], 0.9, true);
        self.b.start_block(again, &[]);
        self.b.jump(turn, &[found]);
        self.b.start_block(done, &[]);
        old
    }

    fn modified(&mut self, op: RmwOp, old: NodeId, value: NodeId) -> NodeId {
        let b = &mut self.b;
        let binary = match op {
            RmwOp::Xchg => return value,
            RmwOp::Nand => {
                let both = b.binary(Op::AND, old, value);
                return b.binary_imm(Op::XOR, both, -1);
            }
            RmwOp::UIncWrap => {
                let (wraps, next) =
                    (b.compare(Cond::UGE, old, value), b.binary_imm(Op::ADD, old, 1));
                let zero = b.constant(b.ty(old), 0);
                return b.select(wraps, zero, next);
            }
            RmwOp::UDecWrap => {
                // Zero goes round to the greatest value, which is not below any limit.
                let next = b.binary_imm(Op::ADD, old, -1);
                return b.binary(Op::UMIN, next, value);
            }
            RmwOp::USubCond => {
                let (fits, difference) =
                    (b.compare(Cond::UGE, old, value), b.binary(Op::SUB, old, value));
                return b.select(fits, difference, old);
            }
            RmwOp::Add => Op::ADD,
            RmwOp::Sub => Op::SUB,
            RmwOp::And => Op::AND,
            RmwOp::Or => Op::OR,
            RmwOp::Xor => Op::XOR,
            RmwOp::Max => Op::SMAX,
            RmwOp::Min => Op::SMIN,
            RmwOp::UMax => Op::UMAX,
            RmwOp::UMin => Op::UMIN,
            RmwOp::USubSat => Op::USUBSAT,
            RmwOp::FAdd => Op::FADD,
            RmwOp::FSub => Op::FSUB,
            RmwOp::FMax => Op::FMAXNUM,
            RmwOp::FMin => Op::FMINNUM,
            RmwOp::FMaximum => Op::FMAXIMUM,
            RmwOp::FMinimum => Op::FMINIMUM,
        };
        b.binary(binary, old, value)
    }
}

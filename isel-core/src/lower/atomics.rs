//! Atomic read-modify-writes. One that the target lacks becomes a loop of compare-and-swaps.

use super::Lowering;
use super::values::ordering;
use crate::dag::{Access, Node, NodeId};
use isel_ir::{RmwOp, Value};
use isel_tables::{Cond, Op, Ordering, Ty};

impl Lowering<'_> {
    fn compare_and_swap(
        &mut self,
        address: NodeId,
        expected: NodeId,
        new: NodeId,
        access: Access,
    ) -> [NodeId; 2] {
        let ty = self.b.ty(new);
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
        if let Some(direct) = direct.filter(|_| !ty.is_vector()) {
            let operand = self.b.bitconvert(bits, value);
            let node = Node::new(direct, bits, [address, operand]).with_access(bits, access);
            let mut key = self.b.key(&node);
            key.ty = if self.b.is_legal(bits) {
                bits
            } else {
                self.b.target.legality.promoted(bits).unwrap_or(bits)
            };
            if self.b.cost(key).is_some() {
                let old = self.b.make(node);
                return self.b.bitconvert(ty, old);
            }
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

//! Known bits, worked out once, as each node is made.
//!
//! They describe what the machine really computes, so they hold even where the IR has poison.

use super::{Builder, Node, NodeId};
use crate::mir::FrameObject;
use isel_tables::{Op, Ty};

impl Builder<'_> {
    /// The node's known zeros and its number of sign bits.
    pub(super) fn known_bits(&self, node: &Node) -> (u64, u8) {
        let bits = node.ty.bits();
        if !node.ty.is_int() || bits > 64 || !node.op.is_generic() {
            return (0, 1);
        }
        let [a, b, c] = node.operands;
        let zeros = |id: NodeId| self.dag.info(id).known_zero;
        let signs = |id: NodeId| u32::from(self.dag.info(id).sign_bits);
        let amount =
            || self.dag.unsigned_constant(b).filter(|&n| n < bits.into()).map(|n| n as u32);
        let leading = |zeros: u64| (zeros << (64 - bits)).leading_ones();
        let top = |count: u32| !node.ty.mask().unbounded_shr(count);
        let low = |count: u32| !u64::MAX.unbounded_shl(count);
        let (zero, sign) = match node.op {
            Op::CONSTANT => {
                (!node.imm as u64, (node.imm ^ node.imm >> 63).leading_zeros() + bits - 64)
            }
            Op::AND => (zeros(a) | zeros(b), signs(a).min(signs(b))),
            Op::OR | Op::XOR => (zeros(a) & zeros(b), signs(a).min(signs(b))),
            Op::SMIN | Op::SMAX | Op::UMAX => (zeros(a) & zeros(b), signs(a).min(signs(b))),
            Op::UMIN => (top(leading(zeros(a)).max(leading(zeros(b)))), signs(a).min(signs(b))),
            Op::SELECT => (zeros(b) & zeros(c), signs(b).min(signs(c))),
            Op::ADD => {
                let high = leading(zeros(a)).min(leading(zeros(b))).saturating_sub(1);
                let trailing = (zeros(a) & zeros(b)).trailing_ones();
                (top(high) | low(trailing), signs(a).min(signs(b)) - 1)
            }
            Op::SUB => (0, signs(a).min(signs(b)) - 1),
            Op::MUL => (top((leading(zeros(a)) + leading(zeros(b))).saturating_sub(bits)), 1),
            Op::SHL => {
                amount().map_or((0, 1), |n| (zeros(a) << n | low(n), signs(a).saturating_sub(n)))
            }
            Op::SRL => amount().map_or((0, 1), |n| (zeros(a) >> n | top(n), 1)),
            Op::SRA => amount().map_or((0, 1), |n| (0, signs(a) + n)),
            Op::ZEXT => (zeros(a) | !self.ty(a).mask(), 1),
            Op::SEXT => {
                let from = self.ty(a);
                (from.sign_extend(zeros(a) as i64) as u64, signs(a) + bits - from.bits())
            }
            Op::TRUNC => (zeros(a), (signs(a) + bits).saturating_sub(self.ty(a).bits())),
            Op::SEXT_INREG | Op::SEXTLOAD => (0, bits + 1 - node.memory().bits()),
            Op::ZEXTLOAD => (!node.memory().mask(), 1),
            Op::SETCC | Op::SADD_OVERFLOWS | Op::UADD_OVERFLOWS | Op::SSUB_OVERFLOWS => (!1, 1),
            Op::USUB_OVERFLOWS | Op::SMUL_OVERFLOWS | Op::UMUL_OVERFLOWS => (!1, 1),
            Op::CTPOP | Op::CTLZ | Op::CTTZ => (!low(bits.ilog2() + 1), 1),
            Op::FRAME_INDEX => match self.out.frame.objects[node.imm as usize] {
                FrameObject::Local { align, .. } => (u64::from(align) - 1, 1),
                _ => (0, 1),
            },
            _ => (0, 1),
        };
        let zero = zero & node.ty.mask();
        (zero, sign.max(leading(zero)).clamp(1, bits) as u8)
    }

    /// Whether the value's bits above those of `from` are zero.
    pub fn is_zero_extended(&self, id: NodeId, from: Ty) -> bool {
        let ty = self.ty(id);
        ty.bits() <= 64 && self.dag.info(id).known_zero | from.mask() == ty.mask()
    }

    /// Whether the value's bits above those of `from` repeat its sign.
    pub fn is_sign_extended(&self, id: NodeId, from: Ty) -> bool {
        u32::from(self.dag.info(id).sign_bits) + from.bits() > self.ty(id).bits()
    }

    /// Takes on trust that `id` is extended from `from`, by `ZEXT` or `SEXT`.
    pub fn assume_extended(&mut self, id: NodeId, extension: Op, from: Ty) {
        let ty = self.ty(id);
        if ty.bits() > 64 || ty.bits() <= from.bits() {
            return;
        }
        let info = &mut self.dag.infos[id.index()];
        let extra = (ty.bits() - from.bits()) as u8;
        if extension == Op::ZEXT {
            info.known_zero |= ty.mask() & !from.mask();
        }
        info.sign_bits = info.sign_bits.max(extra + u8::from(extension == Op::SEXT));
    }
}

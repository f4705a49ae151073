//! Vectors of conditions. No register holds one, so where its origin is known it is made again as a
//! *mask*: lanes of all ones or all zeros, as wide as its user wants them.

use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::{Op, Ty};

/// Through how many logical operations the origin of a vector of conditions is followed.
const MAX_STEPS: u32 = 32;

impl Builder<'_> {
    pub(super) fn wide_mask(&mut self, conditions: NodeId, ty: Ty) -> Option<NodeId> {
        self.chunk_type(ty).is_vector().then_some(())?;
        let own = self.mask_type(conditions, &mut { MAX_STEPS })?.unwrap_or(ty);
        let mask = self.mask(conditions, own);
        Some(self.resize(if own.bits() < ty.bits() { Op::SEXT } else { Op::TRUNC }, ty, mask))
    }

    /// Whether it can be made as a mask, and then the type of its first comparison, if it has one.
    fn mask_type(&self, conditions: NodeId, steps: &mut u32) -> Option<Option<Ty>> {
        let node = self.dag[conditions];
        (node.ty.element() == Ty::I1).then_some(())?;
        match node.op {
            Op::SETCC => {
                let compared = self.ty(node.operands[0]);
                let is_held = |ty| self.chunk_type(ty).is_vector();
                (is_held(compared) && is_held(compared.as_int())).then_some(Some(compared.as_int()))
            }
            Op::AND | Op::OR | Op::XOR => {
                *steps = steps.checked_sub(1)?;
                let mut types = node.operands[..2].iter();
                types.try_fold(None, |first: Option<Ty>, &operand| {
                    let own = self.mask_type(operand, steps)?;
                    Some(first.or(own))
                })
            }
            Op::SPLAT_VECTOR => Some(None),
            Op::BUILD_VECTOR => {
                let mut lanes = self.dag.operands(conditions).iter();
                lanes.all(|&lane| self.dag.constant(lane).is_some()).then_some(None)
            }
            _ => None,
        }
    }

    fn mask(&mut self, conditions: NodeId, ty: Ty) -> NodeId {
        let node = self.dag[conditions];
        match node.op {
            Op::SETCC => {
                let own = self.ty(node.operands[0]).as_int();
                let mask = self.make(Node { ty: own, ..node });
                self.resize(if own.bits() < ty.bits() { Op::SEXT } else { Op::TRUNC }, ty, mask)
            }
            Op::SPLAT_VECTOR | Op::BUILD_VECTOR => {
                let given: Nodes = self.dag.operands(conditions).into();
                let given = given.iter().cycle().take(ty.lanes() as usize);
                let lanes: Nodes =
                    given.map(|&lane| self.resize(Op::SEXT, ty.element(), lane)).collect();
                self.build_vector(ty, &lanes)
            }
            op => {
                let [a, b] = [0, 1].map(|index| self.mask(node.operands[index], ty));
                self.binary(op, a, b)
            }
        }
    }

    /// The conditions as the bits of an integer, the first lowest.
    pub(super) fn mask_bits(&mut self, conditions: NodeId) -> Option<NodeId> {
        let own = self.mask_type(conditions, &mut { MAX_STEPS })??;
        let (lanes, integer) = (own.lanes(), Ty::int(own.lanes()));
        let has_signs = |&ty: &Ty| {
            let chunk = self.chunk_type(ty);
            chunk.is_vector() && self.is_native(Op::LANE_SIGNS, Ty::I32, chunk)
        };
        let Some(ty) = [own, own.with_element(Ty::I8)].into_iter().find(has_signs) else {
            // Each lane keeps its own bit, and they are then combined.
            let bits = own.element_bits().max(lanes.next_power_of_two());
            let ty = own.with_element(Ty::int(bits));
            let mask = self.wide_mask(conditions, ty)?;
            let own_bits = self.constant_lanes(ty, |lane| 1 << lane);
            let kept = self.binary(Op::AND, mask, own_bits);
            let all = self.reduce(Op::OR, None, kept);
            return Some(self.resize(Op::TRUNC, integer, all));
        };
        let (mask, step) = (self.wide_mask(conditions, ty)?, self.chunk_type(ty).lanes());
        let wide = Ty::int(lanes.next_power_of_two().max(32));
        let mut all = self.constant(wide, 0);
        for (index, chunk) in (0..).zip(self.chunks(mask)) {
            let signs = self.unary(Op::LANE_SIGNS, Ty::I32, chunk);
            let signs = self.resize(Op::ZEXT, wide, signs);
            let placed = self.binary_imm(Op::SHL, signs, (index * step).into());
            all = self.binary(Op::OR, all, placed);
        }
        Some(self.resize(Op::TRUNC, integer, all))
    }
}

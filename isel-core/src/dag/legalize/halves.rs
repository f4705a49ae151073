//! Vectors whose halves are legal vectors too, so that what the whole lacks can be done on each.

use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::{Op, Ty};

impl Builder<'_> {
    /// The type of each half, if the target can take this vector apart and put it together.
    pub(super) fn half_type(&mut self, ty: Ty) -> Option<Ty> {
        let half = ty.with_lanes((ty.lanes() / 2).max(1));
        (ty.lanes() >= 4
            && self.is_native(Op::CONCAT_VECTORS, ty, half)
            && [Op::LOWER_LANES, Op::UPPER_LANES]
                .into_iter()
                .all(|op| self.is_native(op, half, ty)))
        .then_some(half)
    }

    /// The half that has this lane.
    pub(super) fn half_with(&mut self, vector: NodeId, lane: u32) -> NodeId {
        let half = self.ty(vector).with_lanes(self.ty(vector).lanes() / 2);
        self.unary(
            if lane < half.lanes() { Op::LOWER_LANES } else { Op::UPPER_LANES },
            half,
            vector,
        )
    }

    pub(super) fn concatenate(&mut self, halves: [NodeId; 2]) -> NodeId {
        let half = self.ty(halves[0]);
        self.make(Node::new(Op::CONCAT_VECTORS, half.with_lanes(2 * half.lanes()), halves))
    }

    pub(super) fn fold_half(&mut self, node: &Node) -> Option<NodeId> {
        let (whole, index) = (node.operands[0], usize::from(node.op == Op::UPPER_LANES));
        let lowered = self.dag[self.dag.info(whole).lowered];
        match (self.dag[whole].op, lowered.op) {
            (Op::UNDEF, _) => Some(self.undef(node.ty)),
            (Op::SPLAT_VECTOR, _) => {
                Some(self.unary(Op::SPLAT_VECTOR, node.ty, self.dag[whole].operands[0]))
            }
            (_, Op::CONCAT_VECTORS) => Some(lowered.operands[index]),
            _ => None,
        }
    }

    /// The half of a chunk that starts at this lane, loaded by itself if the chunk was just loaded.
    pub(super) fn loaded_half(&mut self, vector: NodeId, first: u32, half: Ty) -> Option<NodeId> {
        let lanes = self.chunk_type(self.ty(vector)).lanes();
        (lanes == 2 * half.lanes() && first.is_multiple_of(half.lanes())).then_some(())?;
        let chunk = self.chunks(vector)[(first / lanes) as usize];
        let load = self.dag.info(chunk).lowered;
        let ((block_start, epoch), info, node) =
            (self.position(), self.dag.info(load), self.dag[load]);
        let is_fresh = load.0 >= block_start && info.epoch == epoch && !info.has_effect;
        let offset = first % lanes * half.element().bytes();
        (node.op == Op::LOAD && is_fresh)
            .then(|| self.load_at(half, node.operands[0], offset.into(), node.access()))
    }

    /// Does a node on each half, if all its vectors have halves.
    pub(super) fn map_halves(&mut self, node: Node, operands: &[NodeId]) -> Option<NodeId> {
        let half = self.half_type(node.ty)?;
        for &operand in operands {
            if self.ty(operand).is_vector() {
                self.half_type(self.ty(operand))?;
            }
        }
        let halves = [0, half.lanes()].map(|lane| {
            let own =
                |&it: &NodeId| if self.ty(it).is_vector() { self.half_with(it, lane) } else { it };
            let inputs: Nodes = operands.iter().map(own).collect();
            let made = self.node(node.op, half, &inputs).with_detail(node.detail);
            self.make(made)
        });
        Some(self.concatenate(halves))
    }

    pub(super) fn lane_of_half(&mut self, vector: NodeId, index: u32) -> Option<NodeId> {
        let lanes = self.half_type(self.ty(vector))?.lanes();
        let half = self.half_with(vector, index);
        Some(self.lane(half, index % lanes))
    }

    pub(super) fn insert_in_half(
        &mut self,
        vector: NodeId,
        value: NodeId,
        index: u32,
    ) -> Option<NodeId> {
        let lanes = self.half_type(self.ty(vector))?.lanes();
        let mut halves = [0, lanes].map(|lane| self.half_with(vector, lane));
        let own = &mut halves[(index / lanes) as usize];
        *own = self.insert_lane(*own, value, index % lanes);
        Some(self.concatenate(halves))
    }

    pub(super) fn build_by_halves(&mut self, ty: Ty, lanes: &[NodeId]) -> Option<NodeId> {
        let half = self.half_type(ty)?;
        let halves =
            <[_; 2]>::from(lanes.split_at(lanes.len() / 2)).map(|own| self.build_vector(half, own));
        Some(self.concatenate(halves))
    }
}

//! Vectors.

use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::Ty;
use smallvec::SmallVec;

impl Builder<'_> {
    pub fn fold_vector(&mut self, _node: &mut Node) -> Option<NodeId> {
        None
    }

    pub(super) fn retype_vector(&mut self, id: NodeId) -> NodeId {
        self.refuse_vector(self.ty(id))
    }

    pub(super) fn vector_register_types(&self, _ty: Ty) -> SmallVec<[Ty; 4]> {
        SmallVec::new()
    }

    pub(super) fn take_vector_apart(&mut self, value: NodeId, _registers: &mut Nodes) {
        self.refuse_vector(self.ty(value));
    }

    pub(super) fn assemble_vector(
        &mut self,
        ty: Ty,
        _: &mut dyn Iterator<Item = NodeId>,
    ) -> NodeId {
        self.refuse_vector(ty)
    }

    pub fn refuse_vector(&mut self, ty: Ty) -> NodeId {
        self.refuse(ty, "vector types are not supported")
    }
}

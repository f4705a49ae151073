//! Notes which node each of the source's variables is bound to. It makes none, so the code is the
//! same without.

use super::Lowering;
use crate::dag::{Binding, NodeId};
use isel_ir::{BindingKind, Constant, Value};

impl Lowering<'_> {
    /// Takes those before the instruction with this index, from `next` on.
    pub(super) fn bind_variables(&mut self, next: &mut usize, inst: usize) {
        let body = self.body;
        while let Some(binding) =
            body.debug.bindings.get(*next).filter(|each| each.before.index() <= inst)
        {
            let is_known = |value: &Value| {
                !matches!(body.constant(*value), Some(Constant::Undef | Constant::Poison))
            };
            let address = match binding.kind {
                BindingKind::Assignment { address, .. } => address.filter(is_known),
                _ => None,
            };
            let value = address.or(binding.value).filter(is_known);
            self.b.dag.bindings.push(Binding {
                index: *next as u32,
                block: self.b.dag.blocks.len() as u32 - 1,
                location: body.insts[inst].location,
                node: value.map_or(NodeId::NONE, |value| self.scratch.values[value.index()]),
                value: value.filter(|&value| body.constant(value).is_none()).map(|value| value.0),
                is_constant: value.is_some_and(|value| body.constant(value).is_some()),
                is_address: address.is_some(),
            });
            *next += 1;
        }
    }

    /// A variable may be declared before the `alloca` that holds it.
    pub(super) fn complete_bindings(&mut self) {
        for binding in &mut self.b.dag.bindings {
            if let (NodeId::NONE, Some(value)) = (binding.node, binding.value) {
                binding.node = self.scratch.values[value as usize];
            }
        }
    }
}

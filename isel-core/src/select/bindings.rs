//! Finds what has become of the nodes that variables are bound to.

use crate::dag::{Dag, NodeId};
use crate::mir::{Binding, BlockId, FrameId, Source, VReg};
use isel_tables::Op;

/// Replacements and truncations seldom follow one another further.
const MAX_STEPS: usize = 4;

/// `register` gives the one that holds a node's value, if one does.
pub(super) fn bindings(dag: &Dag, register: impl Fn(NodeId) -> Option<VReg>) -> Vec<Binding> {
    let source = |mut id: NodeId| {
        for _ in 0..MAX_STEPS {
            let Some(node) = dag.nodes.get(id.index()) else { break };
            let [first, second, _] = node.operands;
            let object = |id: NodeId| FrameId(dag[id].imm as u32);
            id = match node.op {
                Op::FRAME_INDEX => return Source::Frame(object(id), 0),
                Op::CONSTANT if node.ty.is_int() => return Source::Number(node.imm),
                Op::ADD
                    if dag[first].op == Op::FRAME_INDEX
                        && let Some(offset) = dag.constant(second) =>
                {
                    return Source::Frame(object(first), offset);
                }
                _ if let Some(value) = register(id) => return Source::Value(value),
                // The low bits are the same.
                Op::TRUNC if node.ty.is_int() => first,
                _ if node.ty.is_int()
                    || dag
                        .nodes
                        .get(dag.info(id).lowered.index())
                        .is_some_and(|other| other.ty == node.ty) =>
                {
                    dag.info(id).lowered
                }
                _ => break,
            };
        }
        Source::Unknown
    };
    let convert = |each: &crate::dag::Binding| Binding {
        index: each.index,
        piece: 0,
        block: BlockId(each.block),
        location: each.location,
        source: if each.is_constant { Source::Constant } else { source(each.node) },
        is_address: each.is_address,
    };
    dag.bindings.iter().map(convert).collect()
}

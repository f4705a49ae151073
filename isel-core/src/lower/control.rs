//! Branches and returns.
//!
//! Only a plain jump passes values, so an edge from a choice to a block with phis gets a block of
//! its own. So does each edge of an indirect branch, where the register allocator can put moves.

use super::Lowering;
use crate::dag::{Label, Node, NodeId, Nodes};
use isel_ir::{BlockId, Op as IrOp, Value};
use isel_tables::{Cond, Op, Ty};

/// How many levels of `and` and `or` in a condition become branches of their own.
const MAX_SHORT_CIRCUIT_DEPTH: u32 = 3;
/// The chance that a value equals some other, or is negative, with nothing else known.
const UNLIKELY: f32 = 0.375;

impl Lowering<'_> {
    pub(super) fn terminator(&mut self, op: &IrOp) {
        let entry = self.entry;
        let successors = self.body.cfg.successors(self.block);
        match *op {
            IrOp::Ret { value } => {
                let mut leaves = Nodes::new();
                value.into_iter().for_each(|value| self.flatten(value, &mut leaves));
                self.check_stack();
                self.calls().leave(entry, &leaves);
            }
            IrOp::Resume { exception } => self.resume(exception),
            IrOp::Invoke { unwind, .. } => self.end_invoke(unwind),
            _ if successors.is_empty() => self.b.end_block(&[], false),
            _ if successors.len() == 1 && !matches!(op, IrOp::IndirectBr { .. }) => self.jump_to(0),
            IrOp::CondBr { condition, weights, .. } => {
                let (condition, to) = (self.value(condition), [self.exit(0), self.exit(1)]);
                let total = weights[0] as f32 + weights[1] as f32;
                let known = (total > 0.0).then(|| weights[0] as f32 / total);
                // Where registers hold conditions, combining them is cheaper than branching.
                let splits = self.job.optimize && !self.b.is_legal(Ty::I1);
                let depth = if splits { MAX_SHORT_CIRCUIT_DEPTH } else { 0 };
                self.branch(condition, to, known, depth);
            }
            IrOp::Switch { value, default, default_weight, cases } => {
                for (index, successor) in (0..).zip(successors) {
                    self.scratch.successor_index[successor.index()] = index;
                }
                self.switch(value, (default, default_weight), &self.body[cases]);
            }
            IrOp::IndirectBr { address, .. } => self.indirect_branch(address, successors),
            _ => unreachable!("any other terminator has at most one successor"),
        }
        let mut edge_blocks = std::mem::take(&mut self.scratch.edge_blocks);
        for (label, successor) in edge_blocks.drain(..) {
            self.b.start_block(label, &[]);
            if let Some(before) = self.scratch.stack_at_invoke.take() {
                self.b.write_stack_pointer(before);
            }
            self.jump_to(successor);
        }
        self.scratch.edge_blocks = edge_blocks;
    }

    /// Jumps to one of the IR block's successors, with the inputs of its phis.
    pub(super) fn jump_to(&mut self, successor: usize) {
        let body = self.body;
        let (to, slot) =
            (body.cfg.successors(self.block)[successor], body.cfg.phi_slots(self.block)[successor]);
        let mut values = Nodes::new();
        for phi in body.phis(to) {
            if let IrOp::Phi { incoming } = phi.op {
                self.flatten(body[incoming][slot as usize].value, &mut values);
            }
        }
        self.scratch.is_reached[to.index()] = true;
        self.b.jump(Label(to.0), &values);
    }

    /// A label that leads to one of the IR block's successors, and takes no values.
    pub(super) fn exit(&mut self, successor: usize) -> Label {
        let to = self.body.cfg.successors(self.block)[successor];
        if self.body[to].phi_count > 0 {
            return self.own_exit(successor);
        }
        self.scratch.is_reached[to.index()] = true;
        Label(to.0)
    }

    /// The same, to a block that nothing else leads to.
    pub(super) fn own_exit(&mut self, successor: usize) -> Label {
        let label = self.b.new_label();
        self.scratch.edge_blocks.push((label, successor));
        label
    }

    fn branch(&mut self, condition: NodeId, to: [Label; 2], known: Option<f32>, depth: u32) {
        let Node { op, operands: [a, b, _], .. } = self.b.dag[condition];
        if op == Op::XOR && self.b.dag.constant(b) == Some(-1) {
            return self.branch(a, [to[1], to[0]], known.map(|chance| 1.0 - chance), depth);
        }
        let is_test = |id: NodeId| matches!(self.b.dag[id].op, Op::SETCC | Op::AND | Op::OR);
        if depth > 0 && matches!(op, Op::AND | Op::OR) && (is_test(a) || is_test(b)) {
            let second = self.b.new_label();
            // Each test takes an equal share of the chance that one of them ends the matter.
            let (first_to, chances) = match op {
                Op::AND => ([second, to[1]], known.map(|p| [(1.0 + p) / 2.0, 2.0 * p / (1.0 + p)])),
                _ => ([to[0], second], known.map(|p| [p / 2.0, p / (2.0 - p)])),
            };
            self.branch(a, first_to, chances.map(|chances| chances[0]), depth - 1);
            self.b.start_block(second, &[]);
            return self.branch(b, to, chances.map(|chances| chances[1]), depth - 1);
        }
        let probability = known.unwrap_or_else(|| self.guess(condition));
        self.b.branch(condition, to, probability, known.is_some());
    }

    fn guess(&self, condition: NodeId) -> f32 {
        let node = self.b.dag[condition];
        if node.op != Op::SETCC {
            return 0.5;
        }
        let is_float = self.b.ty(node.operands[0]).is_float();
        match (Cond(node.detail), self.b.dag.constant(node.operands[1])) {
            (Cond::UNO, _) => 0.01,
            (Cond::ORD, _) => 0.99,
            (Cond::OEQ | Cond::UEQ, _) if is_float => UNLIKELY,
            (Cond::ONE | Cond::UNE, _) if is_float => 1.0 - UNLIKELY,
            (Cond::EQ, None | Some(0 | -1)) | (Cond::LT, Some(0 | 1)) => UNLIKELY,
            (Cond::NE, None | Some(0 | -1)) | (Cond::GT, Some(0 | -1)) => 1.0 - UNLIKELY,
            _ => 0.5,
        }
    }

    fn indirect_branch(&mut self, address: Value, successors: &[BlockId]) {
        let address = self.value(address);
        let share = 1.0 / successors.len() as f32;
        let edges: Vec<_> =
            (0..successors.len()).map(|index| (self.own_exit(index), share)).collect();
        let named =
            successors.iter().zip(&edges).map(|(&to, edge)| (self.body[to].address, edge.0));
        if self.indirect_branches == 1 {
            self.b.dag.block_addresses.extend(named.filter_map(|(id, label)| Some((id?.0, label))));
            self.b.unary(Op::BRIND, Ty::VOID, address);
            return self.b.end_block(&edges, false);
        }
        // A label can stand for only one edge. With several such branches, each compares the
        // address, and the labels only have to differ.
        for (id, label) in named.collect::<Vec<_>>() {
            let known = match id {
                Some(id) => self.block_address(id),
                None => self.b.constant(self.b.pointer, 0),
            };
            let (is_here, next) = (self.b.compare(Cond::EQ, address, known), self.b.new_label());
            self.b.branch(is_here, [label, next], 0.5, false);
            self.b.start_block(next, &[]);
            if let Some(id) =
                id.filter(|id| self.b.dag.block_addresses.iter().all(|known| known.0 != id.0))
            {
                // A comparison or the trap follows, so no two of these blocks share an address.
                self.b.dag.block_addresses.push((id.0, next));
            }
        }
        self.b.make(Node::leaf(Op::TRAP, Ty::VOID, 0));
        self.b.end_block(&[], false);
    }
}

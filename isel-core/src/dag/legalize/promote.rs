//! Doing integer operations in a wider type: because no register holds the narrow one, or because
//! the target lacks the operation there. The bits above a promoted value's own are undefined.

use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::legality::{Action, promoted_op, tests};
use isel_tables::{Cond, Op, OpFlags, Ty};

impl Builder<'_> {
    /// The wider integer that holds a value whose own type is promoted.
    pub fn promoted(&mut self, value: NodeId, to: Ty) -> NodeId {
        let lowered = self.dag.info(value).lowered;
        let node = self.dag[lowered];
        match node.op {
            _ if node.ty == to => lowered,
            Op::CONSTANT if node.ty == Ty::I1 => self.constant(to, node.imm & 1),
            Op::CONSTANT => self.constant(to, node.imm),
            Op::PARTS => node.operands[0],
            _ => self.undef(to),
        }
    }

    /// Extends the low bits of `value`, those of `from`, over the rest of it.
    pub fn extend_in_place(&mut self, extension: Op, value: NodeId, from: Ty) -> NodeId {
        let ty = self.ty(value);
        let load = match extension {
            Op::ZEXT if !self.is_zero_extended(value, from) => Op::ZEXTLOAD,
            Op::SEXT if !self.is_sign_extended(value, from) => Op::SEXTLOAD,
            _ => return value,
        };
        // A load that leaves the upper bits undefined may as well define them.
        let node = self.dag[value];
        if node.op == Op::EXTLOAD && node.memory() == from && !self.dag.info(value).is_replaced {
            let extending = Node { op: load, ..node };
            if self.action(self.key(&extending)) == Action::Legal {
                self.dag.nodes[value.index()] = extending;
                self.assume_extended(value, extension, from);
                return value;
            }
        }
        if extension == Op::ZEXT && from.bits() < 64 {
            return self.binary_imm(Op::AND, value, from.mask() as i64);
        }
        if extension == Op::SEXT && matches!(from, Ty::I1 | Ty::I8 | Ty::I16 | Ty::I32) {
            return self.make(Node::new(Op::SEXT_INREG, ty, [value]).with_detail(from.0));
        }
        self.extend_by_shifts(extension, value, from)
    }

    pub(super) fn extend_by_shifts(&mut self, extension: Op, value: NodeId, from: Ty) -> NodeId {
        let unused = i64::from(self.ty(value).bits() - from.bits());
        let raised = self.binary_imm(Op::SHL, value, unused);
        self.binary_imm(if extension == Op::SEXT { Op::SRA } else { Op::SRL }, raised, unused)
    }

    /// `value` in the type `to`, by `extension` if that is wider.
    pub fn widen(&mut self, extension: Op, to: Ty, value: NodeId) -> NodeId {
        let from = self.ty(value);
        let holder = if self.is_legal(from) { None } else { self.target.legality.promoted(from) };
        let Some(holder) = holder else { return self.resize(extension, to, value) };
        let held = self.promoted(value, holder);
        if to.bits() <= from.bits() {
            return self.resize(Op::TRUNC, to, held);
        }
        // Narrow arithmetic is often the slower or the missing kind.
        if extension == Op::SEXT && to.bits() > holder.bits() && self.is_legal(to) && from != Ty::I1
        {
            let wide = self.resize(Op::ANYEXT, to, held);
            return self.extend_in_place(extension, wide, from);
        }
        if extension == Op::SEXT && from == Ty::I1 && self.is_zero_extended(held, from) {
            let (bit, zero) = (self.resize(Op::ZEXT, to, held), self.constant(to, 0));
            return self.binary(Op::SUB, zero, bit);
        }
        let extended = self.extend_in_place(extension, held, from);
        self.resize(extension, to, extended)
    }

    pub(super) fn promote(&mut self, node: Node, from: Ty, to: Ty) -> NodeId {
        let wide = self.promote_operation(node, from, to);
        let is_narrowed = node.ty == from && self.is_legal(from);
        if is_narrowed { self.resize(Op::TRUNC, from, wide) } else { wide }
    }

    fn promote_operation(&mut self, node: Node, from: Ty, to: Ty) -> NodeId {
        let [a, b, c] = node.operands;
        let extra = i64::from(to.bits() - from.bits());
        let op = promoted_op(node.op, from, to);
        let extensions = match node.op {
            _ if self.flags(node.op).any(OpFlags::ACCESS) => {
                return self.promote_access(node, from, to);
            }
            Op::TRUNC | Op::ZEXT | Op::SEXT | Op::ANYEXT => {
                return self.widen(node.op, if node.ty == from { to } else { node.ty }, a);
            }
            Op::BITCONVERT => {
                let converted = self.convert_in_memory(node.ty, a);
                return if node.ty == from { self.promoted(converted, to) } else { converted };
            }
            Op::BRCOND => {
                let condition = self.widen(Op::ZEXT, self.boolean, a);
                return self.make(Node::new(op, node.ty, [condition, b]));
            }
            Op::SELECT if !self.is_legal(self.ty(a)) => {
                let condition = self.widen(Op::ZEXT, self.boolean, a);
                let selected = self.make(Node::new(op, node.ty, [condition, b, c]));
                return if node.ty == from { self.promoted(selected, to) } else { selected };
            }
            Op::SELECT => {
                // A condition that is kept as 0 or 1 needs no mask later.
                let extension = if from == Ty::I1 { Op::ZEXT } else { Op::ANYEXT };
                let [b, c] = [b, c].map(|value| self.widen(extension, to, value));
                return self.make(Node::new(op, to, [a, b, c]));
            }
            _ if tests(op) && node.ty == from && !self.is_legal(from) => {
                let result = self.make(Node { ty: self.boolean, ..node });
                return self.resize(Op::ZEXT, to, result);
            }
            Op::SETCC => {
                let extension = self.comparison_extension(Cond(node.detail), [a, b]);
                let [a, b] = [a, b].map(|value| self.widen(extension, to, value));
                let result = self.make(Node::new(op, node.ty, [a, b]).with_detail(node.detail));
                return if node.ty == from { self.resize(Op::ZEXT, to, result) } else { result };
            }
            Op::FP_TO_SINT | Op::FP_TO_UINT => return self.unary(op, to, a),
            Op::SINT_TO_FP | Op::UINT_TO_FP => {
                let wide =
                    self.widen(if node.op == Op::SINT_TO_FP { Op::SEXT } else { Op::ZEXT }, to, a);
                return self.unary(op, node.ty, wide);
            }
            Op::SHL => [Op::ANYEXT, Op::ZEXT],
            Op::SRA => [Op::SEXT, Op::ZEXT],
            Op::SRL | Op::UDIV | Op::UREM | Op::UMIN | Op::UMAX | Op::MULHU => [Op::ZEXT; 2],
            Op::CTPOP | Op::CTLZ | Op::CTLZ_ZERO_UNDEF => [Op::ZEXT; 2],
            Op::SDIV | Op::SREM | Op::SMIN | Op::SMAX | Op::ABS | Op::MULHS => [Op::SEXT; 2],
            _ => [Op::ANYEXT; 2],
        };
        let is_high_product = matches!(node.op, Op::MULHU | Op::MULHS);
        // The whole product must fit.
        let least = if is_high_product { (2 * from.bits()).next_power_of_two() } else { 0 };
        let work = Ty::int(to.bits().max(least));
        let mut operands: Nodes = self.dag.operands_of(&node).into();
        for (operand, extension) in operands.iter_mut().zip(extensions) {
            *operand = self.widen(extension, work, *operand);
        }
        if node.op == Op::CTTZ {
            let [one, bits] = [1, from.bits().into()].map(|value| self.constant(to, value));
            let stop = self.binary(Op::SHL, one, bits);
            operands[0] = self.binary(Op::OR, operands[0], stop);
        }
        let wide = self.node(op, work, &operands).with_detail(node.detail);
        let wide = self.make(wide);
        match node.op {
            Op::CTLZ | Op::CTLZ_ZERO_UNDEF => self.binary_imm(Op::SUB, wide, extra),
            Op::BSWAP | Op::BITREVERSE => self.binary_imm(Op::SRL, wide, extra),
            Op::MULHU | Op::MULHS => {
                let high = self.binary_imm(Op::SRL, wide, from.bits().into());
                self.resize(Op::TRUNC, to, high)
            }
            // The form that extends its result is no longer, and every user can share it.
            Op::ADD | Op::SUB
                if self.target.architecture.sign_extended_types.contains(&from)
                    && (node.op == Op::SUB || self.dag.constant(b).is_some()) =>
            {
                self.extend_in_place(Op::SEXT, wide, from)
            }
            _ => wide,
        }
    }

    /// Either extension keeps equality and unsigned order, so this takes one that is there already.
    fn comparison_extension(&self, cond: Cond, operands: [NodeId; 2]) -> Op {
        let from = self.ty(operands[0]);
        let is_signed = |&value: &NodeId| {
            let held = self.dag.info(value).lowered;
            self.ty(held) != from
                && self.is_sign_extended(held, from)
                && !self.is_zero_extended(held, from)
        };
        let prefers_signs = self.target.architecture.sign_extended_types.contains(&from);
        if cond.is_signed() || prefers_signs || operands.iter().any(is_signed) {
            Op::SEXT
        } else {
            Op::ZEXT
        }
    }
}

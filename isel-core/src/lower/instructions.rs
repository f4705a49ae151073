//! The instructions that neither branch nor call.

use super::Lowering;
use super::values::ordering;
use crate::dag::{Access, Node, NodeId, Nodes};
use isel_ir::{BinaryOp, CastOp, Flags, GepIndex, Inst, IntPredicate, Op as IrOp, Value};
use isel_tables::{Cond, Op, Ty};

fn binary_op(op: BinaryOp, flags: Flags) -> Op {
    match op {
        BinaryOp::Add => Op::ADD,
        BinaryOp::Sub => Op::SUB,
        BinaryOp::Mul => Op::MUL,
        BinaryOp::UDiv => Op::UDIV,
        BinaryOp::SDiv => Op::SDIV,
        BinaryOp::URem => Op::UREM,
        BinaryOp::SRem => Op::SREM,
        BinaryOp::Shl => Op::SHL,
        BinaryOp::LShr => Op::SRL,
        BinaryOp::AShr => Op::SRA,
        BinaryOp::And => Op::AND,
        BinaryOp::Or if flags.contains(Flags::DISJOINT) => Op::ADD,
        BinaryOp::Or => Op::OR,
        BinaryOp::Xor => Op::XOR,
        BinaryOp::FAdd => Op::FADD,
        BinaryOp::FSub => Op::FSUB,
        BinaryOp::FMul => Op::FMUL,
        BinaryOp::FDiv => Op::FDIV,
        BinaryOp::FRem => Op::FREM,
    }
}

fn condition(predicate: IntPredicate) -> Cond {
    match predicate {
        IntPredicate::Eq => Cond::EQ,
        IntPredicate::Ne => Cond::NE,
        IntPredicate::Ugt => Cond::UGT,
        IntPredicate::Uge => Cond::UGE,
        IntPredicate::Ult => Cond::ULT,
        IntPredicate::Ule => Cond::ULE,
        IntPredicate::Sgt => Cond::GT,
        IntPredicate::Sge => Cond::GE,
        IntPredicate::Slt => Cond::LT,
        IntPredicate::Sle => Cond::LE,
    }
}

impl Lowering<'_> {
    pub(super) fn compare_floats(
        &mut self,
        predicate: isel_ir::FloatPredicate,
        a: NodeId,
        b: NodeId,
    ) -> NodeId {
        match predicate as u32 {
            outcomes @ (0 | 15) => {
                self.b.constant(self.b.ty(a).with_element(Ty::I1), (outcomes != 0).into())
            }
            outcomes => self.b.compare(Cond(outcomes), a, b),
        }
    }

    pub(super) fn instruction(&mut self, inst: &Inst) -> NodeId {
        let ty = self.ty(inst.ty);
        match inst.op {
            IrOp::Binary { op, lhs, rhs } => {
                let (a, b) = (self.value(lhs), self.value(rhs));
                let exact = inst
                    .flags
                    .contains(Flags::EXACT)
                    .then(|| self.b.divide_exactly(binary_op(op, inst.flags), a, b));
                exact.flatten().unwrap_or_else(|| self.b.binary(binary_op(op, inst.flags), a, b))
            }
            IrOp::FNeg { value } => self.unary(Op::FNEG, ty, value),
            IrOp::Freeze { value } => self
                .each_leaf([value], |this, [leaf]| this.b.unary(Op::FREEZE, this.b.ty(leaf), leaf)),
            IrOp::Cast { op, value } => self.cast(op, inst, value),
            IrOp::ICmp { predicate, lhs, rhs } => {
                let (a, b) = (self.value(lhs), self.value(rhs));
                self.b.compare(condition(predicate), a, b)
            }
            IrOp::FCmp { predicate, lhs, rhs } => {
                let (a, b) = (self.value(lhs), self.value(rhs));
                self.compare_floats(predicate, a, b)
            }
            IrOp::LandingPad { .. } => self.landing_pad(inst),
            IrOp::Select { condition, if_true, if_false } => {
                let condition = self.value(condition);
                self.each_leaf([if_true, if_false], |this, [a, b]| this.b.select(condition, a, b))
            }
            IrOp::Gep { base, offset, indices } => {
                self.element_address(inst, base, offset, &self.body[indices])
            }
            IrOp::Alloca { size, count, align, arrays } => {
                self.alloca(size, count, align.bytes(), arrays)
            }
            IrOp::Load { address, access } => {
                let (access, address) = self.accessed(address, access);
                if self.needs_atomic_library(Op::ATOMIC_LOAD, ty, access) {
                    return self.load_by_library(ty, address, access);
                }
                if !inst.ty.is_aggregate() {
                    return self.b.load(ty, address, access);
                }
                let mut leaves = Nodes::new();
                self.types.for_each_leaf(inst.ty, 0, &mut |leaf, offset| {
                    leaves.push(self.b.load_at(self.ty(leaf), address, offset, access));
                });
                self.b.parts(Ty::VOID, &leaves)
            }
            IrOp::Store { value, address, access } => {
                let (access, address) = self.accessed(address, access);
                let mut leaves = Nodes::new();
                self.flatten(value, &mut leaves);
                if let [whole] = leaves[..]
                    && self.needs_atomic_library(Op::ATOMIC_LOAD, self.b.ty(whole), access)
                {
                    self.store_by_library(whole, address, access);
                    return NodeId::NONE;
                }
                let mut leaves = leaves.iter();
                self.types.for_each_leaf(self.body.type_of(value), 0, &mut |_, offset| {
                    leaves
                        .next()
                        .into_iter()
                        .for_each(|&leaf| _ = self.b.store_at(leaf, address, offset, access));
                });
                NodeId::NONE
            }
            IrOp::CmpXchg { address, expected, new, access, failure, .. } => {
                self.compare_exchange(address, [expected, new], access, failure)
            }
            IrOp::AtomicRmw { op, address, value, access } => {
                self.read_modify_write(op, address, value, access)
            }
            IrOp::Fence { single_thread: true, .. } => {
                self.b.make(Node::leaf(Op::BARRIER, Ty::VOID, 0))
            }
            IrOp::Fence { ordering: asked, .. } => {
                let access = Access { ordering: ordering(Some(asked)), ..Access::aligned(1) };
                self.b.make(Node::leaf(Op::ATOMIC_FENCE, Ty::VOID, access.pack()))
            }
            IrOp::VaArg { list } => self.va_arg(inst.ty, list),
            IrOp::ExtractValue { aggregate, first_leaf } => {
                let mut leaves = Nodes::new();
                self.flatten(aggregate, &mut leaves);
                self.gather(inst.ty, &mut leaves.into_iter().skip(first_leaf as usize))
            }
            IrOp::InsertValue { aggregate, value, first_leaf } => {
                let (mut leaves, mut inserted) = (Nodes::new(), Nodes::new());
                self.flatten(aggregate, &mut leaves);
                self.flatten(value, &mut inserted);
                leaves[first_leaf as usize..][..inserted.len()].copy_from_slice(&inserted);
                self.b.parts(Ty::VOID, &leaves)
            }
            IrOp::ExtractElement { vector, index } => self.extract_element([vector, index]),
            IrOp::InsertElement { vector, value, index } => {
                self.insert_element([vector, value, index])
            }
            IrOp::ShuffleVector { lhs, rhs, mask } => {
                let sources = [self.value(lhs), self.value(rhs)];
                self.b.shuffle(sources, &self.body[mask])
            }
            _ => unreachable!("phis, calls and terminators are lowered with their block"),
        }
    }

    fn unary(&mut self, op: Op, ty: Ty, value: Value) -> NodeId {
        let value = self.value(value);
        self.b.unary(op, ty, value)
    }

    /// Applies `lower` to values of one type or, if they are aggregates, to their leaves.
    fn each_leaf<const N: usize>(
        &mut self,
        values: [Value; N],
        mut lower: impl FnMut(&mut Self, [NodeId; N]) -> NodeId,
    ) -> NodeId {
        let nodes = values.map(|value| self.value(value));
        if !self.body.type_of(values[0]).is_aggregate() {
            return lower(self, nodes);
        }
        let leaves: Nodes = (0..self.b.dag.operands(nodes[0]).len())
            .map(|index| lower(self, nodes.map(|node| self.b.dag.operands(node)[index])))
            .collect();
        self.b.parts(Ty::VOID, &leaves)
    }

    fn cast(&mut self, op: CastOp, inst: &Inst, value: Value) -> NodeId {
        let ty = self.ty(inst.ty);
        let op = match op {
            CastOp::Trunc => Op::TRUNC,
            CastOp::ZExt | CastOp::PtrToInt | CastOp::IntToPtr => Op::ZEXT,
            CastOp::SExt => Op::SEXT,
            CastOp::FpTrunc => Op::FPROUND,
            CastOp::FpExt => Op::FPEXTEND,
            CastOp::FpToUi => Op::FP_TO_UINT,
            CastOp::FpToSi => Op::FP_TO_SINT,
            CastOp::UiToFp if !inst.flags.contains(Flags::NNEG) => Op::UINT_TO_FP,
            CastOp::UiToFp | CastOp::SiToFp => Op::SINT_TO_FP,
            CastOp::Bitcast => Op::BITCONVERT,
            CastOp::AddrSpaceCast => return self.address_space_cast(inst, value),
        };
        self.unary(op, ty, value)
    }

    /// Builds `(base + index * scale) + offset`, with all constants gathered in the offset.
    pub(super) fn offset_by_indices(
        &mut self,
        inst: &Inst,
        base: (NodeId, bool),
        mut offset: i64,
        indices: &[GepIndex],
    ) -> NodeId {
        let ty = self.ty(inst.ty);
        if self.types.layout.index_bits(inst.ty.address_space().unwrap_or(0)) != ty.element_bits() {
            return self.b.refuse(
                ty,
                "`getelementptr` with an index narrower than the pointer is not supported",
            );
        }
        let (mut address, inner) = self.summand(ty, base);
        offset = offset.wrapping_add(inner);
        for index in indices {
            let term = (self.value(index.value), self.scratch.feeds_phi[index.value.index()]);
            let (value, inner) = self.summand(ty, term);
            offset = offset.wrapping_add(inner.wrapping_mul(index.scale as i64));
            let scaled = if index.scale == 1 {
                value
            } else {
                self.b.binary_imm(Op::MUL, value, index.scale as i64)
            };
            address = self.b.binary(Op::ADD, address, scaled);
        }
        if offset == 0 { address } else { self.b.binary_imm(Op::ADD, address, offset) }
    }

    /// A base or an index in the type of the address, and a constant that was taken out of it.
    fn summand(&mut self, ty: Ty, (mut node, feeds_phi): (NodeId, bool)) -> (NodeId, i64) {
        if ty.is_vector() && !self.b.ty(node).is_vector() {
            let lane = self.b.resize(Op::SEXT, ty.element(), node);
            node = self.b.unary(Op::SPLAT_VECTOR, ty, lane);
        }
        let node = self.b.resize(Op::SEXT, ty, node);
        // Looking behind the next value of a loop's variable would keep the old one alive too.
        if feeds_phi { (node, 0) } else { self.b.without_offset(node) }
    }
}

//! Conversions between vectors whose lanes differ in width, so that their chunks do not line up.

use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::legality::{Action, Key};
use isel_tables::meaning::ON_FIRST_LANES;
use isel_tables::{Cond, Op, Ty};

impl Builder<'_> {
    pub(super) fn convert_lanes(&mut self, node: Node) -> Option<NodeId> {
        let (to, value) = (node.ty, node.operands[0]);
        let from = self.ty(value);
        let [wide, narrow] = if to.bits() > from.bits() { [to, from] } else { [from, to] };
        let is_held = |ty| self.chunk_type(ty).is_vector();
        (to.bits() != from.bits() && is_held(to) && is_held(from) && !self.big_endian)
            .then_some(())?;
        let (integers, chunk) = (wide.as_int(), self.chunk_type(wide));
        let doubles = wide.bits() == 2 * narrow.bits();
        // Of a whole chunk, interleaving reaches the upper lanes in one step.
        if node.op == Op::ZEXT
            && doubles
            && from.lanes() >= self.chunk_type(from).lanes()
            && !self.is_native(Op::ZEXT, chunk, from.with_lanes(chunk.lanes()))
            && let Some(doubled) = self.double_lanes(node.op, to, value)
        {
            return Some(doubled);
        }
        let mut widths = [Some(chunk), self.half_type(chunk)].into_iter().flatten();
        if let Some(converted) = widths.find_map(|width| self.convert_directly(node, width.lanes()))
        {
            return Some(converted);
        }
        match node.op {
            // The integers are wide enough to be taken as signed.
            Op::SINT_TO_FP | Op::UINT_TO_FP if to == wide => {
                let integers = match self.is_native(Op::SINT_TO_FP, chunk, chunk.as_int()) {
                    true => integers,
                    false => Some(to.with_element(Ty::I32))
                        .filter(|ty| (from.bits() + 1..to.bits()).contains(&ty.bits()))?,
                };
                let extension = if node.op == Op::SINT_TO_FP { Op::SEXT } else { Op::ZEXT };
                let extended = self.resize(extension, integers, value);
                Some(self.unary(Op::SINT_TO_FP, to, extended))
            }
            Op::FP_TO_SINT | Op::FP_TO_UINT if from == wide => {
                self.is_native(Op::FP_TO_SINT, chunk.as_int(), chunk).then_some(())?;
                let converted = self.unary(Op::FP_TO_SINT, integers, value);
                Some(self.resize(Op::TRUNC, to, converted))
            }
            Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::TRUNC if !doubles => {
                let bits =
                    if from == wide { from.element_bits() / 2 } else { from.element_bits() * 2 };
                let middle = from.with_element(Ty::int(bits));
                self.chunk_type(middle).is_vector().then_some(())?;
                let halfway = self.resize(node.op, middle, value);
                Some(self.resize(node.op, to, halfway))
            }
            Op::TRUNC => self.halve_lanes(to, value),
            Op::ZEXT | Op::SEXT | Op::ANYEXT => self.double_lanes(node.op, to, value),
            _ => None,
        }
    }

    /// The shortest legal vector of this element that has so many lanes, or more.
    fn holder(&self, element: Ty, lanes: u32) -> Option<Ty> {
        let mut legal = self.target.legality.types.iter().map(|&(ty, _)| ty);
        legal.find(|ty| ty.is_vector() && ty.element() == element && ty.lanes() >= lanes)
    }

    /// With an instruction that converts `step` lanes at a time.
    fn convert_directly(&mut self, node: Node, step: u32) -> Option<NodeId> {
        let (op, value) =
            (if node.op == Op::ANYEXT { Op::ZEXT } else { node.op }, node.operands[0]);
        let (to, from) =
            (self.holder(node.ty.element(), step)?, self.holder(self.ty(value).element(), step)?);
        let op = match to.lanes() == from.lanes() {
            true => op,
            false => ON_FIRST_LANES.iter().find(|pair| pair.1 == op)?.0,
        };
        (to.lanes().min(from.lanes()) == step && self.is_native(op, to, from)).then_some(())?;
        let convert = |first| {
            let loaded = self.loaded_half(value, first, from);
            let slice = loaded.unwrap_or_else(|| self.slice(value, first..first + step, from));
            self.unary(op, to, slice)
        };
        let pieces: Nodes = (0..node.ty.lanes()).step_by(step as usize).map(convert).collect();
        Some(self.gather_pieces(node.ty, &pieces, step))
    }

    /// Each lane is interleaved with its upper half.
    fn double_lanes(&mut self, extension: Op, to: Ty, value: NodeId) -> Option<NodeId> {
        let narrow = self.chunk_type(self.ty(value));
        (self.chunk_type(to).bits() == narrow.bits()).then_some(())?;
        let is_negative = Key::new(Op::SETCC, narrow, narrow).with_detail(Cond::GT.0);
        self.is_native_key(is_negative).then_some(())?;
        self.interleave_halves(to, |this| {
            let (zeros, chunks) = (this.constant(narrow, 0), this.chunks(value));
            let with_upper = |chunk| match extension {
                Op::SEXT if this.is_mask(chunk) => [chunk; 2],
                Op::SEXT => [
                    chunk,
                    this.make(Node::new(Op::SETCC, narrow, [zeros, chunk]).with_detail(Cond::GT.0)),
                ],
                _ => [chunk, zeros],
            };
            Vec::from_iter(chunks.into_iter().map(with_upper))
        })
    }

    /// Whether each lane is all ones or all zeros: a comparison, or one whose lanes were doubled.
    fn is_mask(&self, chunk: NodeId) -> bool {
        let node = self.dag[chunk];
        let is_doubled = |inner: Node| {
            matches!(inner.op, Op::INTERLEAVE_LOW | Op::INTERLEAVE_HIGH)
                && 2 * inner.ty.element_bits() == node.ty.element_bits()
                && inner.operands[0] == inner.operands[1]
                && self.is_mask(inner.operands[0])
        };
        node.op == Op::SETCC || node.op == Op::BITCONVERT && is_doubled(self.dag[node.operands[0]])
    }

    /// A vector whose lanes are made of a low and a high half. `halves` gives a chunk of each.
    fn interleave_halves(
        &mut self,
        ty: Ty,
        halves: impl FnOnce(&mut Self) -> Vec<[NodeId; 2]>,
    ) -> Option<NodeId> {
        let (wide, ops) = (self.chunk_type(ty), [Op::INTERLEAVE_LOW, Op::INTERLEAVE_HIGH]);
        let narrow = Ty::int(wide.element_bits() / 2).with_lanes(2 * wide.lanes());
        ops.iter().all(|&op| self.is_native(op, narrow, narrow)).then_some(())?;
        let mut chunks = Nodes::new();
        for [low, high] in halves(self) {
            for op in ops {
                let interleaved = self.binary(op, low, high);
                chunks.push(self.bitconvert(wide, interleaved));
            }
        }
        chunks.truncate(self.chunk_count(ty));
        Some(self.join_chunks(ty, &chunks))
    }

    /// The product of two extended vectors, from the halves of the product of the narrow ones.
    pub(super) fn long_product(&mut self, node: &Node) -> Option<NodeId> {
        let [a, b] = [0, 1].map(|index| self.dag[node.operands[index]]);
        let high = match (a.op, b.op) {
            (Op::SEXT, Op::SEXT) => Op::MULHS,
            (Op::ZEXT, Op::ZEXT) => Op::MULHU,
            _ => return None,
        };
        let (from, wide) = (self.ty(a.operands[0]), self.chunk_type(node.ty));
        let narrow = self.chunk_type(from);
        let is_better = from == self.ty(b.operands[0])
            && (2 * from.bits(), narrow.bits()) == (node.ty.bits(), wide.bits())
            && narrow.is_vector()
            && !self.big_endian
            && self.action(Key::new(Op::MUL, wide, wide)) != Action::Legal
            && [Op::MUL, high].into_iter().all(|op| self.is_native(op, narrow, narrow));
        is_better.then_some(())?;
        self.interleave_halves(node.ty, |this| {
            let pairs = this.chunks(a.operands[0]).into_iter().zip(this.chunks(b.operands[0]));
            pairs.map(|(a, b)| [Op::MUL, high].map(|op| this.binary(op, a, b))).collect()
        })
    }

    fn halve_lanes(&mut self, to: Ty, value: NodeId) -> Option<NodeId> {
        let (chunk, from) = (self.chunk_type(to), self.ty(value));
        let mut widths = [Some(chunk), self.half_type(chunk)].into_iter().flatten();
        let narrow = widths.find(|&ty| self.is_native(Op::EVEN_LANES, ty, ty))?;
        let step = narrow.lanes() / 2;
        let wide = Some(from.with_lanes(step)).filter(|&ty| self.is_legal(ty))?;
        let halved = |first: u32| {
            let starts = [first, if first + step < from.lanes() { first + step } else { first }];
            let [low, high] = starts.map(|start| {
                let slice = self.slice(value, start..start + step, wide);
                self.bitconvert(narrow, slice)
            });
            self.binary(Op::EVEN_LANES, low, high)
        };
        let pieces: Nodes = (0..to.lanes()).step_by(narrow.lanes() as usize).map(halved).collect();
        Some(self.gather_pieces(to, &pieces, narrow.lanes()))
    }
}

//! Vectors seen as lanes of another width, which keeps in registers what would go lane by lane or
//! through memory. It counts on the first lane being the lowest.

use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::legality::{Action, Key};
use isel_tables::{Cond, Op, Ty};

impl Builder<'_> {
    /// Whether the target does this without the core taking it apart.
    pub(super) fn is_native(&mut self, op: Op, ty: Ty, source: Ty) -> bool {
        self.is_native_key(Key::new(op, ty, source))
    }

    fn is_native_key(&mut self, key: Key) -> bool {
        self.is_legal(key.ty)
            && self.is_legal(key.source)
            && matches!(self.action(key), Action::Legal | Action::Expand(_))
    }

    pub(super) fn constant_lanes(&mut self, ty: Ty, value: impl Fn(u32) -> i64) -> NodeId {
        let lanes: Nodes =
            (0..ty.lanes()).map(|lane| self.constant(ty.element(), value(lane))).collect();
        self.build_vector(ty, &lanes)
    }

    /// The scalar in which so many bytes of a chunk can move at once.
    pub(super) fn carrier(&self, chunk: Ty, bytes: u32) -> Option<Ty> {
        let scalar = [Ty::F32, Ty::F64].into_iter().find(|scalar| scalar.bytes() == bytes)?;
        let fits = chunk.is_vector() && chunk.bytes() > bytes && !self.big_endian;
        (fits && self.is_legal(scalar) && self.is_legal(seen_as(chunk, scalar))).then_some(scalar)
    }

    pub(super) fn piece_of_chunk(&mut self, chunk: NodeId, scalar: Ty, index: u32) -> NodeId {
        let pieces = self.bitconvert(seen_as(self.ty(chunk), scalar), chunk);
        self.lane(pieces, index)
    }

    pub(super) fn with_piece(&mut self, chunk: NodeId, piece: NodeId, index: u32) -> NodeId {
        let ty = self.ty(chunk);
        let pieces = self.bitconvert(seen_as(ty, self.ty(piece)), chunk);
        let pieces = self.insert_lane(pieces, piece, index);
        self.bitconvert(ty, pieces)
    }

    /// A chunk that starts with the bits of a scalar.
    pub(super) fn chunk_from(&mut self, ty: Ty, start: NodeId) -> NodeId {
        let pieces = self.undef(seen_as(ty, self.ty(start)));
        let pieces = self.insert_lane(pieces, start, 0);
        self.bitconvert(ty, pieces)
    }

    /// The same chunk as words, if its lanes are narrower integers.
    fn as_words(&self, chunk: Ty) -> Option<Ty> {
        let is_narrow = chunk.element().is_int() && matches!(chunk.element_bits(), 8 | 16);
        let is_wide_enough = chunk.bits() >= 64 && !self.big_endian;
        (is_narrow && is_wide_enough).then(|| seen_as(chunk, Ty::I32)).filter(|&ty| self.is_legal(ty))
    }

    pub(super) fn lane_within_word(&mut self, chunk: NodeId, index: u32) -> Option<NodeId> {
        let ty = self.ty(chunk);
        self.as_words(ty)?;
        let start = index * ty.element_bits();
        let word = self.piece_of_chunk(chunk, Ty::I32, start / 32);
        let lowered = self.binary_imm(Op::SRL, word, (start % 32).into());
        Some(self.resize(Op::TRUNC, ty.element(), lowered))
    }

    pub(super) fn build_from_words(&mut self, ty: Ty, lanes: &[NodeId]) -> Option<NodeId> {
        let (words, bits) = (self.as_words(ty)?, ty.element_bits());
        let mut word = |own: &[NodeId]| {
            let mut all = None;
            for (index, &lane) in (0..).zip(own) {
                if self.dag[lane].op != Op::UNDEF {
                    let wide = self.resize(Op::ZEXT, Ty::I32, lane);
                    let placed = self.binary_imm(Op::SHL, wide, (index * bits).into());
                    all = Some(all.map_or(placed, |lower| self.binary(Op::OR, lower, placed)));
                }
            }
            all.unwrap_or_else(|| self.undef(Ty::I32))
        };
        let all: Nodes = lanes.chunks(32 / bits as usize).map(&mut word).collect();
        let built = self.build_vector(words, &all);
        Some(self.bitconvert(ty, built))
    }

    /// A conversion between vectors whose chunks do not line up.
    pub(super) fn convert_lanes(&mut self, node: Node) -> Option<NodeId> {
        let (to, value) = (node.ty, node.operands[0]);
        let from = self.ty(value);
        let [wide, narrow] = if to.bits() > from.bits() { [to, from] } else { [from, to] };
        let is_held = |ty| self.chunk_type(ty).is_vector();
        (to.bits() != from.bits() && is_held(to) && is_held(from) && !self.big_endian)
            .then_some(())?;
        let (integers, chunk) = (wide.as_int(), self.chunk_type(wide));
        match node.op {
            // The integers are wide enough to be taken as signed.
            Op::SINT_TO_FP | Op::UINT_TO_FP if to == wide => {
                self.is_native(Op::SINT_TO_FP, chunk, chunk.as_int()).then_some(())?;
                let extension = if node.op == Op::SINT_TO_FP { Op::SEXT } else { Op::ZEXT };
                let extended = self.resize(extension, integers, value);
                Some(self.unary(Op::SINT_TO_FP, to, extended))
            }
            Op::FP_TO_SINT | Op::FP_TO_UINT if from == wide => {
                self.is_native(Op::FP_TO_SINT, chunk.as_int(), chunk).then_some(())?;
                let converted = self.unary(Op::FP_TO_SINT, integers, value);
                Some(self.resize(Op::TRUNC, to, converted))
            }
            Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::TRUNC if wide.bits() > 2 * narrow.bits() => {
                let bits = if from == wide { from.element_bits() / 2 } else { from.element_bits() * 2 };
                let middle = from.with_element(Ty::int(bits));
                self.chunk_type(middle).is_vector().then_some(())?;
                let halfway = self.resize(node.op, middle, value);
                Some(self.resize(node.op, to, halfway))
            }
            _ if self.chunk_type(narrow).bits() != chunk.bits() => None,
            Op::TRUNC => self.halve_lanes(to, value),
            Op::ZEXT | Op::SEXT | Op::ANYEXT => self.double_lanes(node.op, to, value),
            _ => None,
        }
    }

    /// Each lane is interleaved with its upper half.
    fn double_lanes(&mut self, extension: Op, to: Ty, value: NodeId) -> Option<NodeId> {
        let (narrow, wide) = (self.chunk_type(self.ty(value)), self.chunk_type(to));
        let is_negative = Key::new(Op::SETCC, narrow, narrow).with_detail(Cond::GT.0);
        let halves = [Op::INTERLEAVE_LOW, Op::INTERLEAVE_HIGH];
        (halves.iter().all(|&op| self.is_native(op, narrow, narrow))
            && self.is_native_key(is_negative))
        .then_some(())?;
        let (zeros, mut chunks) = (self.constant(narrow, 0), Nodes::new());
        for chunk in self.chunks(value) {
            let upper = match extension {
                Op::SEXT => {
                    self.make(Node::new(Op::SETCC, narrow, [zeros, chunk]).with_detail(Cond::GT.0))
                }
                _ => zeros,
            };
            for op in halves {
                let half = self.binary(op, chunk, upper);
                chunks.push(self.bitconvert(wide, half));
            }
        }
        chunks.truncate(self.chunk_count(to));
        Some(self.join_chunks(to, &chunks))
    }

    fn halve_lanes(&mut self, to: Ty, value: NodeId) -> Option<NodeId> {
        let narrow = self.chunk_type(to);
        self.is_native(Op::EVEN_LANES, narrow, narrow).then_some(())?;
        let sources = self.chunks(value);
        let mut halved = |pair: &[NodeId]| {
            let [low, high] = [0, pair.len() - 1].map(|at| self.bitconvert(narrow, pair[at]));
            self.binary(Op::EVEN_LANES, low, high)
        };
        let chunks: Nodes = sources.chunks(2).map(&mut halved).collect();
        Some(self.join_chunks(to, &chunks))
    }
}

fn seen_as(chunk: Ty, lane: Ty) -> Ty {
    lane.with_lanes(chunk.bits() / lane.bits())
}

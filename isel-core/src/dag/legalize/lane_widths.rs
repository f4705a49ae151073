//! Vectors seen as lanes of another width, which keeps in registers what would go lane by lane or
//! through memory. It counts on the first lane being the lowest.

use crate::dag::{Builder, NodeId, Nodes};
use isel_tables::legality::{Action, Key};
use isel_tables::{Op, Ty};

impl Builder<'_> {
    /// Whether the target does this without the core taking it apart.
    pub(super) fn is_native(&mut self, op: Op, ty: Ty, source: Ty) -> bool {
        self.is_native_key(Key::new(op, ty, source))
    }

    pub(super) fn is_native_key(&mut self, key: Key) -> bool {
        self.is_legal(key.ty)
            && self.is_legal(key.source)
            && matches!(self.action(key), Action::Legal | Action::Expand(_))
    }

    /// Whether one instruction multiplies and adds such values.
    pub fn fuses(&mut self, ty: Ty) -> bool {
        let chunk = if ty.is_vector() { self.chunk_type(ty) } else { ty };
        self.is_legal(chunk) && self.action(Key::new(Op::FMA, chunk, chunk)) == Action::Legal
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
        (is_narrow && is_wide_enough)
            .then(|| seen_as(chunk, Ty::I32))
            .filter(|&ty| self.is_legal(ty))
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
}

fn seen_as(chunk: Ty, lane: Ty) -> Ty {
    lane.with_lanes(chunk.bits() / lane.bits())
}

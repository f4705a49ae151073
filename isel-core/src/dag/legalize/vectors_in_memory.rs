//! Vectors in memory: their loads and stores, and what a target can do with them in no other way.

use crate::dag::{Access, Builder, Node, NodeId, Nodes};
use isel_ir::limits::MAX_INT_BITS;
use isel_tables::{Cond, Op, Ty};

/// Lanes that are no whole number of bytes are packed, as the bits of one integer.
fn is_packed(ty: Ty) -> bool {
    ty.is_vector() && !ty.element_bits().is_multiple_of(8)
}

impl Builder<'_> {
    pub(super) fn load_vector(&mut self, node: Node) -> NodeId {
        let (ty, address, access) = (node.ty, node.operands[0], node.access());
        if is_packed(ty) {
            let Some(integer) = self.packed_type(ty) else { return self.undef(ty) };
            let bits = self.load(integer, address, access);
            return self.bitconvert(ty, bits);
        }
        let (width, size) = (self.chunk_type(ty), u64::from(ty.element().bytes()));
        let mut chunks = Nodes::new();
        for first in (0..ty.lanes()).step_by(width.lanes() as usize) {
            let end = ty.lanes().min(first + width.lanes());
            chunks.push(if end - first == width.lanes() && width != ty {
                self.load_at(width, address, u64::from(first) * size, access)
            } else if let Some(pieces) = self.pieces_of_tail(width, end - first) {
                let mut chunk = None;
                for (scalar, offset) in pieces {
                    let at = u64::from(first) * size + u64::from(offset);
                    let piece = self.load_at(scalar, address, at, access);
                    chunk = Some(match chunk {
                        None => self.chunk_from(width, piece),
                        Some(chunk) => self.with_piece(chunk, piece, offset / scalar.bytes()),
                    });
                }
                chunk.unwrap_or_else(|| self.undef(width))
            } else {
                let load =
                    |lane| self.load_at(ty.element(), address, u64::from(lane) * size, access);
                let lanes: Nodes = (first..end).map(load).collect();
                self.chunk_of(width, &lanes)
            });
        }
        self.join_chunks(ty, &chunks)
    }

    pub(super) fn store_vector(&mut self, node: Node) -> NodeId {
        let ([vector, address, _], access) = (node.operands, node.access());
        let ty = self.ty(vector);
        if is_packed(ty) {
            let Some(integer) = self.packed_type(ty) else { return self.undef(Ty::VOID) };
            let bits = self.bitconvert(integer, vector);
            return self.store(bits, address, access);
        }
        let (width, size) = (self.chunk_type(ty), u64::from(ty.element().bytes()));
        if width == ty {
            let message = self.describe_hole(self.key(&node));
            return self.refuse(Ty::VOID, message);
        }
        let whole = ty.lanes() / width.lanes();
        let mut pieces: Vec<(NodeId, u32)> = self
            .chunks(vector)
            .into_iter()
            .zip(0..whole)
            .map(|(chunk, index)| (chunk, index * width.lanes()))
            .collect();
        let first = whole * width.lanes();
        match self.pieces_of_tail(width, ty.lanes() - first) {
            Some(tail) => {
                let last = self.chunks(vector)[whole as usize];
                pieces.extend(tail.into_iter().map(|(scalar, offset)| {
                    let piece = self.piece_of_chunk(last, scalar, offset / scalar.bytes());
                    (piece, first + offset / size as u32)
                }));
            }
            None => pieces.extend((first..ty.lanes()).map(|lane| (self.lane(vector, lane), lane))),
        }
        for (piece, lane) in pieces {
            self.store_at(piece, address, u64::from(lane) * size, access);
        }
        self.undef(Ty::VOID)
    }

    /// The scalars that the first lanes of a chunk move in, each with its offset.
    fn pieces_of_tail(&self, chunk: Ty, lanes: u32) -> Option<Vec<(Ty, u32)>> {
        let bytes = lanes * chunk.element().bytes();
        match bytes {
            _ if lanes < 2 => None,
            12 => Some(vec![(self.carrier(chunk, 8)?, 0), (self.carrier(chunk, 4)?, 8)]),
            _ => Some(vec![(self.carrier(chunk, bytes)?, 0)]),
        }
    }

    fn packed_type(&mut self, ty: Ty) -> Option<Ty> {
        if ty.bits() > MAX_INT_BITS {
            self.refuse(
                Ty::VOID,
                format!("a vector of packed lanes is larger than the limit of {MAX_INT_BITS} bits"),
            );
            return None;
        }
        Some(Ty::int(ty.bits()))
    }

    pub(super) fn convert_vector(&mut self, to: Ty, value: NodeId) -> NodeId {
        let from = self.ty(value);
        let shift = |this: &Self, ty: Ty, lane: u32| {
            i64::from(
                ty.element_bits() * if this.big_endian { ty.lanes() - 1 - lane } else { lane },
            )
        };
        if !self.big_endian
            && from.lanes() <= 64
            && let Some(bits) = self.mask_bits(value)
        {
            return self.bitconvert(to, bits);
        }
        if is_packed(from) {
            let Some(integer) = self.packed_type(from) else { return self.undef(to) };
            let mut bits = self.constant(integer, 0);
            for (index, lane) in (0..).zip(self.lanes(value)) {
                let wide = self.resize(Op::ZEXT, integer, lane);
                let placed = self.binary_imm(Op::SHL, wide, shift(self, from, index));
                bits = self.binary(Op::OR, bits, placed);
            }
            return self.bitconvert(to, bits);
        }
        if is_packed(to) {
            let Some(integer) = self.packed_type(to) else { return self.undef(to) };
            let bits = self.bitconvert(integer, value);
            let mut lane = |index| {
                let lowered = self.binary_imm(Op::SRL, bits, shift(self, to, index));
                self.resize(Op::TRUNC, to.element(), lowered)
            };
            let lanes: Nodes = (0..to.lanes()).map(&mut lane).collect();
            return self.build_vector(to, &lanes);
        }
        let (width, source_width) = (self.chunk_type(to), self.chunk_type(from));
        if to.is_vector()
            && from.is_vector()
            && width.bits() == source_width.bits()
            && (width, source_width) != (to, from)
        {
            let chunks: Nodes =
                self.chunks(value).into_iter().map(|chunk| self.bitconvert(width, chunk)).collect();
            return self.join_chunks(to, &chunks);
        }
        // One lane that no vector register holds is a scalar.
        if from.is_vector() && from.lanes() == 1 && !source_width.is_vector() {
            let only = self.lane(value, 0);
            return self.bitconvert(to, only);
        }
        if to.is_vector() && to.lanes() == 1 && !width.is_vector() {
            let only = self.bitconvert(width, value);
            return self.parts(to, &[only]);
        }
        if let Some(scalar) = self.carrier(source_width, from.bytes()).filter(|_| !to.is_vector()) {
            let chunk = self.chunks(value)[0];
            let start = self.piece_of_chunk(chunk, scalar, 0);
            return self.bitconvert(to, start);
        }
        if let Some(scalar) = self.carrier(width, to.bytes()).filter(|_| !from.is_vector()) {
            let start = self.bitconvert(scalar, value);
            let chunk = self.chunk_from(width, start);
            return self.parts(to, &[chunk]);
        }
        self.convert_in_memory(to, value)
    }

    /// The address of a lane in a copy of the vector; an index out of range stays within the copy.
    fn spill_vector(&mut self, vector: NodeId, index: NodeId) -> (NodeId, NodeId, Access) {
        let ty = self.ty(vector);
        let (slot, access) = self.scratch_slot(ty);
        // Extracting every lane in turn needs only one store.
        if self.spilled_vector != (vector, self.position()) {
            self.store(vector, slot, access);
            self.spilled_vector = (vector, self.position());
        }
        let index = self.resize(Op::ZEXT, self.pointer, index);
        let clamp = if ty.lanes().is_power_of_two() { Op::AND } else { Op::UMIN };
        let index = self.binary_imm(clamp, index, i64::from(ty.lanes()) - 1);
        let offset = self.binary_imm(Op::MUL, index, ty.element().bytes().into());
        (slot, self.binary(Op::ADD, slot, offset), access)
    }

    pub fn extract_from_memory(&mut self, vector: NodeId, index: NodeId) -> NodeId {
        let element = self.ty(vector).element();
        if is_packed(self.ty(vector)) {
            let lanes = self.lanes(vector);
            return (1..lanes.len())
                .fold(lanes[0], |chosen, at| self.if_index(index, at, lanes[at], chosen));
        }
        let (_, address, access) = self.spill_vector(vector, index);
        self.load(element, address, access.at(element.bytes().into()))
    }

    pub fn insert_in_memory(&mut self, vector: NodeId, value: NodeId, index: NodeId) -> NodeId {
        let ty = self.ty(vector);
        if is_packed(ty) {
            let lanes = self.lanes(vector).into_iter().enumerate();
            let lanes: Nodes =
                lanes.map(|(at, lane)| self.if_index(index, at, value, lane)).collect();
            return self.build_vector(ty, &lanes);
        }
        let (slot, address, access) = self.spill_vector(vector, index);
        self.store(value, address, access.at(ty.element().bytes().into()));
        self.load(ty, slot, access)
    }

    fn if_index(&mut self, index: NodeId, lane: usize, then: NodeId, otherwise: NodeId) -> NodeId {
        let index = self.resize(Op::ZEXT, Ty::I32, index);
        let is_lane = self.compare_imm(Cond::EQ, index, lane as i64);
        self.select(is_lane, then, otherwise)
    }

    pub(super) fn build_in_memory(&mut self, ty: Ty, lanes: &[NodeId]) -> NodeId {
        let size = ty.element().bytes() as usize;
        let bytes = |&lane: &NodeId| {
            let value = if self.dag[lane].op == Op::UNDEF { 0 } else { self.dag.constant(lane)? };
            let mut bytes = i128::from(value).to_le_bytes().get(..size)?.to_vec();
            if self.big_endian {
                bytes.reverse();
            }
            Some(bytes)
        };
        if let Some(bytes) = lanes.iter().map(bytes).collect::<Option<Vec<_>>>() {
            return self.load_constant(ty, bytes.concat());
        }
        if let Some(built) =
            self.build_by_halves(ty, lanes).or_else(|| self.build_from_words(ty, lanes))
        {
            return built;
        }
        let (slot, access) = self.scratch_slot(ty);
        for (index, &lane) in lanes.iter().enumerate() {
            if self.dag[lane].op != Op::UNDEF {
                self.store_at(lane, slot, (index * size) as u64, access);
            }
        }
        self.load(ty, slot, access)
    }
}

//! Vectors. One that no register holds is kept as *chunks*: legal vectors of the same element, the
//! last one padded, or else single lanes. An operation that the target lacks is done lane by lane.

use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::{Cond, Op, OpFlags, Ty};
use smallvec::{SmallVec, smallvec};

impl Builder<'_> {
    pub fn chunk_type(&self, ty: Ty) -> Ty {
        let legal = self.target.legality.types.iter().map(|&(legal, _)| legal);
        let candidates = legal.filter(|legal| legal.is_vector() && legal.element() == ty.element());
        let padding = |legal: &Ty| (legal.lanes() > ty.lanes(), legal.lanes().abs_diff(ty.lanes()));
        candidates
            .min_by_key(padding)
            .filter(|_| ty.lanes() > 1 || self.is_legal(ty))
            .unwrap_or(ty.element())
    }

    pub(super) fn chunk_count(&self, ty: Ty) -> usize {
        ty.lanes().div_ceil(self.chunk_type(ty).lanes()) as usize
    }

    pub(super) fn chunks(&mut self, vector: NodeId) -> Nodes {
        let (ty, lowered) = (self.ty(vector), self.dag.info(vector).lowered);
        match self.dag[lowered].op {
            _ if self.is_legal(ty) => smallvec![vector],
            Op::PARTS => self.dag.operands(lowered).into(),
            _ => smallvec![self.undef(self.chunk_type(ty)); self.chunk_count(ty)],
        }
    }

    pub(super) fn join_chunks(&mut self, ty: Ty, chunks: &[NodeId]) -> NodeId {
        if self.is_legal(ty) { chunks[0] } else { self.parts(ty, chunks) }
    }

    pub fn lanes(&mut self, vector: NodeId) -> Nodes {
        (0..self.ty(vector).lanes()).map(|index| self.lane(vector, index)).collect()
    }

    pub fn lane(&mut self, vector: NodeId, index: u32) -> NodeId {
        let ty = self.ty(vector);
        if !self.is_legal(ty) {
            let (width, lowered) = (self.chunk_type(ty), self.dag.info(vector).lowered);
            if self.dag[lowered].op != Op::PARTS {
                return self.undef(ty.element());
            }
            let chunk = self.dag.operands(lowered)[(index / width.lanes()) as usize];
            return if width.is_vector() { self.lane(chunk, index % width.lanes()) } else { chunk };
        }
        let index = self.constant(Ty::I32, index.into());
        self.make(Node::new(Op::EXTRACTELT, ty.element(), [vector, index]))
    }

    pub fn build_vector(&mut self, ty: Ty, lanes: &[NodeId]) -> NodeId {
        let node = self.node(Op::BUILD_VECTOR, ty, lanes);
        self.make(node)
    }

    pub fn insert_lane(&mut self, vector: NodeId, value: NodeId, index: u32) -> NodeId {
        let ty = self.ty(vector);
        if !self.is_legal(ty) {
            let (width, mut chunks) = (self.chunk_type(ty), self.chunks(vector));
            let chunk = &mut chunks[(index / width.lanes()) as usize];
            *chunk = if width.is_vector() {
                self.insert_lane(*chunk, value, index % width.lanes())
            } else {
                value
            };
            return self.parts(ty, &chunks);
        }
        let index = self.constant(Ty::I32, index.into());
        self.make(Node::new(Op::INSERTELT, ty, [vector, value, index]))
    }

    /// A chunk that starts with these lanes.
    pub(super) fn chunk_of(&mut self, width: Ty, lanes: &[NodeId]) -> NodeId {
        if !width.is_vector() {
            return lanes[0];
        }
        let mut lanes = Nodes::from_slice(lanes);
        lanes.resize(width.lanes() as usize, self.undef(width.element()));
        self.build_vector(width, &lanes)
    }

    /// A lane that can be had without extracting it.
    pub(super) fn known_lane(&mut self, mut vector: NodeId, index: u32) -> Option<NodeId> {
        // A chain of insertions into every lane is as long as there is any use in following.
        for _ in 0..=self.ty(vector).lanes() {
            let node = self.dag[vector];
            match node.op {
                Op::UNDEF => return Some(self.undef(node.ty.element())),
                Op::SPLAT_VECTOR => return Some(node.operands[0]),
                Op::BUILD_VECTOR => return Some(self.dag.operands(vector)[index as usize]),
                Op::INSERTELT if self.dag.constant(node.operands[2])? == i64::from(index) => {
                    return Some(node.operands[1]);
                }
                Op::INSERTELT => vector = node.operands[0],
                _ => break,
            }
        }
        None
    }

    pub fn fold_vector(&mut self, node: &mut Node) -> Option<NodeId> {
        let [a, b, c] = node.operands;
        match node.op {
            Op::BUILD_VECTOR => {
                let lanes = self.dag.operands_of(node);
                let mut defined = lanes.iter().filter(|&&lane| self.dag[lane].op != Op::UNDEF);
                let Some(&first) = defined.next() else { return Some(self.undef(node.ty)) };
                defined
                    .all(|&lane| lane == first)
                    .then(|| self.unary(Op::SPLAT_VECTOR, node.ty, first))
            }
            Op::EXTRACTELT => self.known_lane(a, self.dag.constant(b)? as u32),
            Op::LOWER_LANES | Op::UPPER_LANES => self.fold_half(node),
            Op::INSERTELT
            | Op::SPLAT_VECTOR
            | Op::VECTOR_SHUFFLE
            | Op::SLIDE_LANES
            | Op::CONCAT_VECTORS => None,
            Op::BITCONVERT if self.dag[a].op == Op::UNDEF => Some(self.undef(node.ty)),
            Op::MUL if let Some(product) = self.long_product(node) => Some(product),
            Op::FSHL | Op::FSHR if let Some(shifted) = self.funnel_by_constant(node) => {
                Some(shifted)
            }
            Op::BITCONVERT if self.dag[a].op == Op::BITCONVERT => {
                Some(self.bitconvert(node.ty, self.dag[a].operands[0]))
            }
            Op::BITCONVERT => {
                let load = self.dag[self.dag.info(a).lowered];
                (load.op == Op::LOAD
                    && load.access().is_invariant
                    && node.ty.element_bits().is_multiple_of(8))
                .then(|| self.load(node.ty, load.operands[0], load.access()))
            }
            Op::SEXT | Op::ZEXT => {
                let mask = self.wide_mask(a, node.ty)?;
                Some(if node.op == Op::SEXT { mask } else { self.binary_imm(Op::AND, mask, 1) })
            }
            // This is how the IR writes `||` and `&&`.
            Op::VSELECT if node.ty.element() == Ty::I1 && self.ty(a) == node.ty => {
                match [b, c].map(|side| self.splat_constant(side).map(|lane| lane != 0)) {
                    [Some(true), _] => Some(self.binary(Op::OR, a, c)),
                    [_, Some(false)] => Some(self.binary(Op::AND, a, b)),
                    _ => None,
                }
            }
            Op::VSELECT if self.ty(a).element() == Ty::I1 => {
                let mask = self.wide_mask(a, node.ty.as_int())?;
                Some(self.select(mask, b, c))
            }
            _ => {
                // As for scalars: an expansion may use an operand twice.
                for index in 0..usize::from(node.count) {
                    if self.dag[node.operands[index]].op == Op::UNDEF {
                        node.operands[index] = self.constant(self.ty(node.operands[index]), 0);
                    }
                }
                (node.op == Op::FREEZE).then_some(node.operands[0])
            }
        }
    }

    /// The constant that is in every lane.
    pub fn splat_constant(&self, vector: NodeId) -> Option<i64> {
        let node = self.dag[vector];
        (node.op == Op::SPLAT_VECTOR).then(|| self.dag.constant(node.operands[0]))?
    }

    fn funnel_by_constant(&mut self, node: &Node) -> Option<NodeId> {
        let ([high, low, amount], bits) = (node.operands, node.ty.element_bits());
        (bits.is_power_of_two() && self.chunk_type(node.ty).is_vector()).then_some(())?;
        let amount =
            Some(self.splat_constant(amount)? & i64::from(bits - 1)).filter(|&it| it != 0)?;
        let left = if node.op == Op::FSHL { amount } else { i64::from(bits) - amount };
        let (high, low) = (
            self.binary_imm(Op::SHL, high, left),
            self.binary_imm(Op::SRL, low, i64::from(bits) - left),
        );
        Some(self.binary(Op::OR, high, low))
    }

    pub(super) fn retype_vector(&mut self, id: NodeId) -> NodeId {
        let node = self.dag[id];
        let operands: Nodes = self.dag.operands(id).into();
        let width = self.chunk_type(node.ty);
        match node.op {
            Op::LOAD => self.load_vector(node),
            Op::STORE => self.store_vector(node),
            Op::BITCONVERT => self.convert_vector(node.ty, operands[0]),
            Op::EXTRACTELT => {
                let index = self.dag.constant(operands[1]).unwrap_or(0) as u32;
                (self.lane_of_half(operands[0], index))
                    .or_else(|| self.lane_within_word(operands[0], index))
                    .unwrap_or_else(|| self.extract_from_memory(operands[0], operands[1]))
            }
            Op::INSERTELT => {
                let index = self.dag.constant(operands[2]).unwrap_or(0) as u32;
                let lane = |at| {
                    if at == index { Some(operands[1]) } else { self.known_lane(operands[0], at) }
                };
                if let Some(lanes) = (0..node.ty.lanes()).map(lane).collect::<Option<Nodes>>() {
                    return self.build_vector(node.ty, &lanes);
                }
                if let Some(inserted) = self.insert_in_half(operands[0], operands[1], index) {
                    return inserted;
                }
                let everywhere = self.unary(Op::SPLAT_VECTOR, node.ty, operands[1]);
                self.blend(everywhere, operands[0], |lane| lane == index)
                    .unwrap_or_else(|| self.insert_in_memory(operands[0], operands[1], operands[2]))
            }
            Op::BUILD_VECTOR | Op::SPLAT_VECTOR => {
                let lanes: Nodes =
                    operands.iter().copied().cycle().take(node.ty.lanes() as usize).collect();
                if width == node.ty {
                    return self.build_in_memory(node.ty, &lanes);
                }
                let chunks: Nodes = lanes
                    .chunks(width.lanes() as usize)
                    .map(|part| self.chunk_of(width, part))
                    .collect();
                self.parts(node.ty, &chunks)
            }
            _ if !node.ty.is_vector()
                || self.flags(node.op).any(OpFlags::EFFECTS)
                || !node.op.is_generic() =>
            {
                let message = self.describe_hole(self.key(&node));
                self.refuse(node.ty, message)
            }
            op if op.is(OpFlags::CONVERSION)
                && let Some(converted) = self.convert_lanes(node) =>
            {
                converted
            }
            _ => self.map_chunks(node, &operands),
        }
    }

    /// Does an operation on each chunk if all the vectors have chunks that line up, else on each lane.
    fn map_chunks(&mut self, node: Node, operands: &[NodeId]) -> NodeId {
        let width = self.chunk_type(node.ty);
        let lines_up = |&operand: &NodeId| {
            let ty = self.ty(operand);
            !ty.is_vector() || self.chunk_type(ty).lanes() == width.lanes()
        };
        let is_padded = !node.ty.lanes().is_multiple_of(width.lanes());
        let may_trap = matches!(node.op, Op::SDIV | Op::UDIV | Op::SREM | Op::UREM);
        if width.is_vector()
            && width != node.ty
            && operands.iter().all(lines_up)
            && !(is_padded && may_trap)
        {
            let split = |&operand: &NodeId| {
                if self.ty(operand).is_vector() { self.chunks(operand) } else { smallvec![operand] }
            };
            let operands: Vec<Nodes> = operands.iter().map(split).collect();
            let chunks: Nodes = (0..self.chunk_count(node.ty))
                .map(|index| {
                    let inputs: Nodes =
                        operands.iter().map(|chunks| chunks[index % chunks.len()]).collect();
                    let chunk = self.node(node.op, width, &inputs).with_detail(node.detail);
                    self.make(chunk)
                })
                .collect();
            return self.parts(node.ty, &chunks);
        }
        if let Some(by_halves) = self.map_halves(node, operands) {
            return by_halves;
        }
        let element = node.ty.element();
        self.map_lanes(node.ty, operands, |this, inputs| match node.op {
            Op::SETCC => {
                let holds = this.compare(Cond(node.detail), inputs[0], inputs[1]);
                this.resize(Op::SEXT, element, holds)
            }
            Op::VSELECT => {
                let holds = this.resize(Op::TRUNC, Ty::I1, inputs[0]);
                this.select(holds, inputs[1], inputs[2])
            }
            op => {
                let lane = this.node(op, element, inputs).with_detail(node.detail);
                this.make(lane)
            }
        })
    }

    /// The vector whose lanes `lower` makes from those of the operands; a scalar goes to each.
    pub fn map_lanes(
        &mut self,
        ty: Ty,
        operands: &[NodeId],
        mut lower: impl FnMut(&mut Self, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let operands = self.operand_lanes(operands);
        let lane = |index: usize| {
            lower(self, &operands.iter().map(|lanes| lanes[index % lanes.len()]).collect::<Nodes>())
        };
        let lanes: Nodes = (0..ty.lanes() as usize).map(lane).collect();
        self.build_vector(ty, &lanes)
    }

    pub fn operand_lanes(&mut self, operands: &[NodeId]) -> Vec<Nodes> {
        let split = |&operand: &NodeId| {
            if self.ty(operand).is_vector() { self.lanes(operand) } else { smallvec![operand] }
        };
        operands.iter().map(split).collect()
    }

    /// Combines the lanes, in order after `start` if there is one, and otherwise in any order.
    pub fn reduce(&mut self, op: Op, start: Option<NodeId>, mut vector: NodeId) -> NodeId {
        let ty = self.ty(vector);
        if start.is_none()
            && self.chunk_type(ty).is_vector()
            && ty.lanes().is_multiple_of(self.chunk_type(ty).lanes())
        {
            let chunks = self.chunks(vector);
            vector = chunks[1..].iter().fold(chunks[0], |all, &chunk| self.binary(op, all, chunk));
            if let Some(halved) = self.reduce_by_halves(op, vector) {
                return halved;
            }
        }
        let lanes: Nodes = start.into_iter().chain(self.lanes(vector)).collect();
        lanes[1..].iter().fold(lanes[0], |all, &lane| self.binary(op, all, lane))
    }

    /// Combines the upper half of a chunk with the lower one, until one lane is left.
    fn reduce_by_halves(&mut self, op: Op, mut chunk: NodeId) -> Option<NodeId> {
        let ty = self.ty(chunk);
        if self.half_type(ty).is_some_and(|half| self.is_native(op, half, half)) {
            let [low, high] = [0, ty.lanes() - 1].map(|lane| self.half_with(chunk, lane));
            let combined = self.binary(op, low, high);
            return self.reduce_by_halves(op, combined);
        }
        (ty.lanes().is_power_of_two() && self.is_native(op, ty, ty)).then_some(())?;
        for half in (0..ty.lanes().ilog2()).rev().map(|power| 1 << power) {
            let from = |lane| if lane < half { lane + half } else { -1 };
            let upper = self.shuffle([chunk; 2], &Vec::from_iter((0..ty.lanes() as i32).map(from)));
            chunk = self.binary(op, chunk, upper);
        }
        Some(self.lane(chunk, 0))
    }

    pub(super) fn vector_register_types(&self, ty: Ty) -> SmallVec<[Ty; 4]> {
        self.register_types(self.chunk_type(ty)).repeat(self.chunk_count(ty)).into()
    }
}

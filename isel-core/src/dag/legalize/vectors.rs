//! Vectors. One that no register holds is kept as *chunks*: legal vectors of the same element, the
//! last one padded, or else single lanes. An operation that the target lacks is done lane by lane.

use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::{Cond, Op, Ty};
use smallvec::{SmallVec, smallvec};

/// A shuffle's mask has a byte for each lane, in the node's `imm`.
const MAX_SHUFFLE_LANES: usize = 8;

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

    /// Each entry of `mask` is a lane of the two sources in a row, or negative if any will do.
    pub fn shuffle(&mut self, sources: [NodeId; 2], mask: &[i32]) -> NodeId {
        let source = self.ty(sources[0]);
        let ty = source.with_lanes(mask.len() as u32);
        let (width, length) = (self.chunk_type(ty), source.lanes());
        let inputs = sources.map(|source| self.chunks(source));
        let mut chunks = Nodes::new();
        for part in mask.chunks(width.lanes() as usize) {
            let picks = part
                .iter()
                .map(|&pick| u32::try_from(pick).ok().map(|pick| (pick / length, pick % length)));
            let in_chunks = picks.clone().map(|pick| {
                let lanes = width.lanes();
                pick.map(|(input, lane)| {
                    (inputs[input as usize][(lane / lanes) as usize], lane % lanes)
                })
            });
            let is_whole = width.is_vector() && width == self.chunk_type(source);
            let whole = is_whole.then(|| self.shuffle_chunks(width, in_chunks.collect())).flatten();
            chunks.push(whole.unwrap_or_else(|| {
                let mut lane = |pick| match pick {
                    Some((input, lane)) => self.lane(sources[input as usize], lane),
                    None => self.undef(ty.element()),
                };
                let lanes: Nodes = picks.map(&mut lane).collect();
                self.chunk_of(width, &lanes)
            }));
        }
        self.join_chunks(ty, &chunks)
    }

    /// One shuffle node, if the lanes come from at most two chunks and are not all the same one.
    fn shuffle_chunks(&mut self, ty: Ty, picks: Vec<Option<(NodeId, u32)>>) -> Option<NodeId> {
        let mut picked = picks.iter().flatten();
        let &(first, first_lane) = picked.next()?;
        let second =
            picked.clone().map(|pick| pick.0).find(|&chunk| chunk != first).unwrap_or(first);
        let is_in_place =
            |(index, pick): (u32, &Option<_>)| pick.is_none_or(|pick| pick == (first, index));
        if (0..).zip(&picks).all(is_in_place) {
            return Some(first);
        }
        let is_splat = picked.all(|&pick| pick == (first, first_lane));
        if is_splat && self.known_lane(first, first_lane).is_some()
            || ty.lanes() as usize > MAX_SHUFFLE_LANES
        {
            return None;
        }
        let mut mask = [0; MAX_SHUFFLE_LANES];
        for (index, entry) in mask.iter_mut().enumerate().take(ty.lanes() as usize) {
            *entry = match picks.get(index).copied().flatten() {
                None => index as u8,
                Some((chunk, lane)) if chunk == first => lane as u8,
                Some((chunk, lane)) if chunk == second => (lane + ty.lanes()) as u8,
                Some(_) => return None,
            };
        }
        let node = Node::new(Op::VECTOR_SHUFFLE, ty, [first, second]);
        Some(self.make(Node { imm: i64::from_le_bytes(mask), ..node }))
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
    fn known_lane(&mut self, mut vector: NodeId, index: u32) -> Option<NodeId> {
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
            Op::INSERTELT | Op::SPLAT_VECTOR | Op::VECTOR_SHUFFLE => None,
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

    /// A vector of conditions as lanes of all ones or all zeros, if it compares lanes that wide.
    fn wide_mask(&mut self, conditions: NodeId, ty: Ty) -> Option<NodeId> {
        let node = self.dag[conditions];
        let is_comparison = node.op == Op::SETCC && node.ty != ty && node.ty.element() == Ty::I1;
        (is_comparison
            && self.ty(node.operands[0]).as_int() == ty
            && self.chunk_type(ty).is_vector())
        .then(|| self.make(Node { ty, ..node }))
    }

    pub(super) fn retype_vector(&mut self, id: NodeId) -> NodeId {
        let node = self.dag[id];
        let operands: Nodes = self.dag.operands(id).into();
        let width = self.chunk_type(node.ty);
        match node.op {
            Op::LOAD => self.load_vector(node),
            Op::STORE => self.store_vector(node),
            Op::BITCONVERT => self.convert_vector(node.ty, operands[0]),
            Op::EXTRACTELT => self.extract_from_memory(operands[0], operands[1]),
            Op::INSERTELT => {
                let index = self.dag.constant(operands[2]).unwrap_or(0) as u32;
                let lane = |at| {
                    if at == index { Some(operands[1]) } else { self.known_lane(operands[0], at) }
                };
                match (0..node.ty.lanes()).map(lane).collect::<Option<Nodes>>() {
                    Some(lanes) => self.build_in_memory(node.ty, &lanes),
                    None => self.insert_in_memory(operands[0], operands[1], operands[2]),
                }
            }
            Op::VECTOR_SHUFFLE => {
                let length = node.ty.lanes();
                let picks = node.imm.to_le_bytes().into_iter().take(length as usize).map(u32::from);
                let lanes: Nodes = picks
                    .map(|pick| self.lane(operands[(pick / length) as usize], pick % length))
                    .collect();
                self.build_vector(node.ty, &lanes)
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
                || self.flags(node.op).any(isel_tables::OpFlags::EFFECTS)
                || !node.op.is_generic() =>
            {
                let message = self.describe_hole(self.key(&node));
                self.refuse(node.ty, message)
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
        }
        let lanes: Nodes = start.into_iter().chain(self.lanes(vector)).collect();
        lanes[1..].iter().fold(lanes[0], |all, &lane| self.binary(op, all, lane))
    }

    pub(super) fn vector_register_types(&self, ty: Ty) -> SmallVec<[Ty; 4]> {
        self.register_types(self.chunk_type(ty)).repeat(self.chunk_count(ty)).into()
    }
}

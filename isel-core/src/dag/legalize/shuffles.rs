//! Shuffles, made of whichever permutations the target has. The last resort is a lane at a time.

use crate::dag::matcher::has_pattern;
use crate::dag::{Builder, Node, NodeId, Nodes};
use isel_tables::meaning::fixed_pick;
use isel_tables::{Op, Ty};

/// A shuffle's mask has a byte for each lane, in the node's `imm`.
const MAX_SHUFFLE_LANES: usize = 8;
/// What `pick_bytes` takes for a zero.
const NO_BYTE: i64 = -1;

/// For each lane of the result, one of two sources in a row. With `None`, any will do.
type Mask = [Option<u32>];

impl Builder<'_> {
    /// Each entry of `mask` is a lane of the two sources in a row, or negative if any will do.
    pub fn shuffle(&mut self, sources: [NodeId; 2], mask: &[i32]) -> NodeId {
        let source = self.ty(sources[0]);
        let ty = source.with_lanes(mask.len() as u32);
        let (width, length) = (self.chunk_type(ty), source.lanes());
        let (inputs, lanes) = (sources.map(|it| self.chunks(it)), self.chunk_type(source).lanes());
        let mut chunks = Nodes::new();
        for part in mask.chunks(width.lanes() as usize) {
            let picks = part
                .iter()
                .map(|&pick| u32::try_from(pick).ok().map(|pick| (pick / length, pick % length)));
            let in_chunks = picks.clone().map(|pick| {
                pick.map(|(input, lane)| {
                    (inputs[input as usize][(lane / lanes) as usize], lane % lanes)
                })
            });
            let is_whole = width.is_vector() && self.chunk_type(source).is_vector();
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

    /// A chunk of type `ty`, of these lanes of other chunks.
    fn shuffle_chunks(&mut self, ty: Ty, picks: Vec<Option<(NodeId, u32)>>) -> Option<NodeId> {
        let mut picked = picks.iter().flatten();
        let &(first, first_lane) = picked.next()?;
        let is_splat = picked.clone().all(|&pick| pick == (first, first_lane));
        if is_splat && self.known_lane(first, first_lane).is_some() {
            return None;
        }
        let second = picked.clone().map(|pick| pick.0).find(|&chunk| chunk != first);
        if picked.any(|pick| pick.0 != first && Some(pick.0) != second) {
            return self.shuffle_many(ty, picks);
        }
        let wide = if ty.bits() > self.ty(first).bits() { ty } else { self.ty(first) };
        let place = |(chunk, lane)| if chunk == first { lane } else { lane + wide.lanes() };
        let mut mask: Vec<_> = picks.into_iter().map(|pick| pick.map(place)).collect();
        mask.resize(wide.lanes() as usize, None);
        let sources = [self.refit(wide, first)?, self.refit(wide, second.unwrap_or(first))?];
        let shuffled = self.permute(sources, &mask)?;
        self.refit(ty, shuffled)
    }

    /// With more than two sources, the lanes of the first two are gathered into one.
    fn shuffle_many(&mut self, ty: Ty, mut picks: Vec<Option<(NodeId, u32)>>) -> Option<NodeId> {
        let mut sources = picks.iter().flatten().map(|pick| pick.0);
        let first = sources.next()?;
        let two = [first, sources.find(|&chunk| chunk != first)?];
        (self.ty(first) == ty).then_some(())?;
        let own = picks.iter().map(|pick| pick.filter(|pick| two.contains(&pick.0))).collect();
        let gathered = self.shuffle_chunks(ty, own)?;
        for (lane, pick) in (0..).zip(&mut picks) {
            *pick = pick.map(|pick| if two.contains(&pick.0) { (gathered, lane) } else { pick });
        }
        self.shuffle_chunks(ty, picks)
    }

    /// A chunk that starts as this one does, where one of the two is half of a register.
    fn refit(&mut self, to: Ty, chunk: NodeId) -> Option<NodeId> {
        let from = self.ty(chunk);
        if from == to {
            return Some(chunk);
        }
        let half = self.carrier(if from.bits() > to.bits() { from } else { to }, from.bytes().min(to.bytes()))?;
        Some(if from.bits() > to.bits() {
            let start = self.piece_of_chunk(chunk, half, 0);
            self.bitconvert(to, start)
        } else {
            let start = self.bitconvert(half, chunk);
            self.chunk_from(to, start)
        })
    }

    fn permute(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let lanes = mask.len() as u32;
        let is_in_place = |first: u32| {
            (first..).zip(mask).all(|(lane, pick)| pick.is_none_or(|pick| pick == lane))
        };
        if let Some(index) = [0, lanes].into_iter().position(is_in_place) {
            return Some(sources[index]);
        }
        let mut picked = mask.iter().flatten();
        let is_splat = picked.next().is_some_and(|first| picked.all(|pick| pick == first));
        self.described_shuffle(sources, mask)
            .or_else(|| self.fixed_permutation(sources, mask))
            .or_else(|| self.in_wider_lanes(sources, mask))
            .or_else(|| (!is_splat).then(|| self.by_picking_bytes(sources, mask))?)
            .or_else(|| self.by_blending(sources, mask))
    }

    /// A `vector_shuffle`, if a pattern takes this one.
    fn described_shuffle(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let mut bytes = [0; MAX_SHUFFLE_LANES];
        for ((index, byte), pick) in (0..).zip(bytes.get_mut(..mask.len())?).zip(mask) {
            *byte = pick.map_or(index, |pick| pick as u8);
        }
        let node = Node::new(Op::VECTOR_SHUFFLE, self.ty(sources[0]), sources);
        let node = Node { imm: i64::from_le_bytes(bytes), ..node };
        let trial = self.push(node, true);
        has_pattern(self.dag, self.target, trial).then(|| self.make(node))
    }

    fn fixed_permutation(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let (ty, lanes) = (self.ty(sources[0]), mask.len() as u32);
        for op in [Op::INTERLEAVE_LOW, Op::INTERLEAVE_HIGH, Op::EVEN_LANES, Op::ODD_LANES] {
            for order in [[0, 1], [1, 0], [0, 0]] {
                let agrees = |(lane, pick): (u32, &Option<u32>)| {
                    let own = fixed_pick(op, lane, lanes);
                    let own = order[(own / lanes) as usize] * lanes + own % lanes;
                    pick.is_none_or(|pick| pick == own)
                };
                if (0..).zip(mask).all(agrees) && self.is_native(op, ty, ty) {
                    let [a, b] = order.map(|index| sources[index as usize]);
                    return Some(self.binary(op, a, b));
                }
            }
        }
        None
    }

    /// Where lanes move in pairs, each pair is a lane.
    fn in_wider_lanes(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let ty = self.ty(sources[0]);
        let wide = Ty::int(2 * ty.element_bits()).with_lanes(ty.lanes() / 2);
        self.is_legal(wide).then_some(())?;
        let joined = |pair: &Mask| match *pair {
            [None, None] => Some(None),
            [Some(low), high] => {
                (low % 2 == 0 && high.is_none_or(|high| high == low + 1)).then_some(Some(low / 2))
            }
            [None, Some(high)] => (high % 2 == 1).then_some(Some(high / 2)),
            _ => None,
        };
        let mask: Vec<_> = mask.chunks(2).map(joined).collect::<Option<_>>()?;
        let sources = sources.map(|source| self.bitconvert(wide, source));
        let shuffled = self.permute(sources, &mask)?;
        Some(self.bitconvert(ty, shuffled))
    }

    fn by_picking_bytes(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let (ty, lanes) = (self.ty(sources[0]), mask.len() as u32);
        let (bytes, size) = (Ty::I8.with_lanes(ty.bytes()), ty.element().bytes());
        (!self.big_endian && self.is_native(Op::PICK_BYTES, bytes, bytes)).then_some(())?;
        let mut all = None;
        for (index, source) in (0..).zip(sources) {
            let own = |pick: &Option<u32>| pick.filter(|pick| pick / lanes == index);
            if mask.iter().any(|pick| own(pick).is_some()) {
                let place = |at: u32| {
                    let pick = own(&mask[(at / size) as usize]);
                    pick.map_or(NO_BYTE, |pick| (pick % lanes * size + at % size).into())
                };
                let places = self.constant_lanes(bytes, place);
                let source = self.bitconvert(bytes, source);
                let picked = self.binary(Op::PICK_BYTES, source, places);
                all = Some(all.map_or(picked, |other| self.binary(Op::OR, other, picked)));
            }
        }
        Some(self.bitconvert(ty, all?))
    }

    /// Each source is shuffled by itself, and then each lane is taken from one of them.
    fn by_blending(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let lanes = mask.len() as u32;
        let is_second = |pick: &Option<u32>| pick.is_some_and(|pick| pick >= lanes);
        mask.iter().any(is_second).then_some(())?;
        let mut alone = |index: u32| {
            let own = |pick: &Option<u32>| Some(pick.filter(|pick| pick / lanes == index)? % lanes);
            self.permute([sources[index as usize]; 2], &Vec::from_iter(mask.iter().map(own)))
        };
        let [first, second] = [alone(0)?, alone(1)?];
        self.blend(second, first, |lane| is_second(&mask[lane as usize]))
    }

    /// The lanes of `chosen` that pass the test, and the others of `rest`.
    pub(super) fn blend(
        &mut self,
        chosen: NodeId,
        rest: NodeId,
        is_chosen: impl Fn(u32) -> bool,
    ) -> Option<NodeId> {
        let ty = self.ty(chosen);
        self.is_native(Op::VSELECT, ty, ty.as_int()).then_some(())?;
        let mask = self.constant_lanes(ty.as_int(), |lane| -i64::from(is_chosen(lane)));
        Some(self.select(mask, chosen, rest))
    }
}

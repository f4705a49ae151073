//! A shuffle of one or two legal vectors, made of whichever permutations the target has.

use crate::dag::matcher::has_pattern;
use crate::dag::{Builder, Node, NodeId};
use isel_tables::meaning::fixed_pick;
use isel_tables::{Op, Ty};

/// A shuffle's mask has a byte for each lane, in the node's `imm`.
const MAX_SHUFFLE_LANES: usize = 8;
/// What `pick_bytes` takes for a zero.
const NO_BYTE: i64 = -1;

/// For each lane of the result, one of two sources in a row. With `None`, any will do.
type Mask = [Option<u32>];

impl Builder<'_> {
    pub(super) fn permute(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let lanes = mask.len() as u32;
        let is_in_place = |first: u32| {
            (first..).zip(mask).all(|(lane, pick)| pick.is_none_or(|pick| pick == lane))
        };
        if let Some(index) = [0, lanes].into_iter().position(is_in_place) {
            return Some(sources[index]);
        }
        let mut picked = mask.iter().flatten();
        let is_splat = picked.next().is_some_and(|first| picked.all(|pick| pick == first));
        let ty = self.ty(sources[0]);
        if let Some(permuted) =
            self.described_shuffle(sources, mask).or_else(|| self.fixed_permutation(sources, mask))
        {
            return Some(permuted);
        }
        if ty != ty.as_int() && self.is_legal(ty.as_int()) {
            let integers = sources.map(|source| self.bitconvert(ty.as_int(), source));
            return self.permute(integers, mask).map(|permuted| self.bitconvert(ty, permuted));
        }
        self.in_wider_lanes(sources, mask)
            .or_else(|| self.by_sliding(sources, mask))
            .or_else(|| self.by_picking_lanes(sources, mask))
            .or_else(|| (!is_splat || lanes > 8).then(|| self.by_picking_bytes(sources, mask))?)
            .or_else(|| self.by_blending(sources, mask))
            .or_else(|| self.by_masking_slides(sources, mask))
    }

    fn if_selectable(&mut self, node: Node) -> Option<NodeId> {
        let trial = self.push(node, true);
        has_pattern(self.dag, self.target, trial).then(|| self.make(node))
    }

    /// A `vector_shuffle`, if a pattern takes this one.
    fn described_shuffle(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let mut bytes = [0; MAX_SHUFFLE_LANES];
        for ((index, byte), pick) in (0..).zip(bytes.get_mut(..mask.len())?).zip(mask) {
            *byte = pick.map_or(index, |pick| pick as u8);
        }
        let node = Node::new(Op::VECTOR_SHUFFLE, self.ty(sources[0]), sources);
        self.if_selectable(Node { imm: i64::from_le_bytes(bytes), ..node })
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

    /// Every lane moves by the same distance, and those that leave one source enter from another.
    fn by_sliding(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let (ty, lanes) = (self.ty(sources[0]), mask.len() as u32);
        let (mut sides, mut distance) = ([None; 2], None);
        for (lane, pick) in (0..).zip(mask) {
            let Some(pick) = *pick else { continue };
            let (own, source) = ((pick + lanes - lane) % lanes, sources[(pick / lanes) as usize]);
            let side = &mut sides[((lane + own) / lanes) as usize];
            (*distance.get_or_insert(own) == own && *side.get_or_insert(source) == source)
                .then_some(())?;
        }
        let bytes = Ty::I8.with_lanes(ty.bytes());
        (self.is_legal(bytes) && !self.big_endian).then_some(())?;
        let [a, b] = sides.map(|side| match side {
            Some(source) => self.bitconvert(bytes, source),
            None => self.undef(bytes),
        });
        let count = self.constant(Ty::I32, (distance? * ty.element().bytes()).into());
        let slid = self.if_selectable(Node::new(Op::SLIDE_LANES, bytes, [a, b, count]))?;
        Some(self.bitconvert(ty, slid))
    }

    /// The lanes that move by the same distance do so together, if there are few such groups.
    fn by_masking_slides(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let (ty, lanes) = (self.ty(sources[0]), mask.len() as u32);
        let group = |lane: u32| {
            mask[lane as usize]
                .map(|pick| (pick / lanes, i64::from(pick % lanes) - i64::from(lane)))
        };
        let mut groups = Vec::from_iter((0..lanes).filter_map(group));
        groups.sort_unstable();
        groups.dedup();
        (groups.len() as u32 <= lanes / 2 && self.is_native(Op::AND, ty, ty)).then_some(())?;
        let mut all = None;
        for own in groups {
            let is_own = |lane| group(lane) == Some(own);
            let alone =
                Vec::from_iter((0..lanes).map(|lane| mask[lane as usize].filter(|_| is_own(lane))));
            let moved = if own.1 == 0 {
                sources[own.0 as usize]
            } else {
                self.by_sliding(sources, &alone)?
            };
            let kept = self.constant_lanes(ty, |lane| -i64::from(is_own(lane)));
            let kept = self.binary(Op::AND, moved, kept);
            all = Some(all.map_or(kept, |others| self.binary(Op::OR, others, kept)));
        }
        all
    }

    fn by_picking_lanes(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let ty = self.ty(sources[0]);
        let is_of_first = mask.iter().flatten().all(|&pick| pick < ty.lanes());
        (is_of_first && self.is_native(Op::PICK_LANES, ty, ty)).then_some(())?;
        let places = self.constant_lanes(ty, |lane| mask[lane as usize].unwrap_or(0).into());
        Some(self.binary(Op::PICK_LANES, sources[0], places))
    }

    /// Where bytes cannot leave their half, those that must are taken from a copy with the halves
    /// exchanged.
    fn by_picking_bytes(&mut self, sources: [NodeId; 2], mask: &Mask) -> Option<NodeId> {
        let (ty, lanes) = (self.ty(sources[0]), mask.len() as u32);
        let (bytes, size) = (Ty::I8.with_lanes(ty.bytes()), ty.element().bytes());
        let (op, reach) = match self.is_native(Op::PICK_BYTES, bytes, bytes) {
            true => (Op::PICK_BYTES, lanes),
            false => (Op::PICK_BYTES_BY_HALF, lanes / 2),
        };
        let blends_words = self.is_native(Op::PICK_LANES, ty, ty);
        (!self.big_endian && !blends_words && self.is_native(op, bytes, bytes)).then_some(())?;
        let mut all = None;
        for (index, crosses) in [(0, false), (0, true), (1, false), (1, true)] {
            let own = |lane: u32| {
                let pick = mask[lane as usize].filter(|pick| pick / lanes == index)? % lanes;
                ((pick / reach != lane / reach) == crosses).then_some(pick % reach)
            };
            if (0..lanes).any(|lane| own(lane).is_some()) {
                let place = |at: u32| {
                    own(at / size).map_or(NO_BYTE, |pick| (pick * size + at % size).into())
                };
                let (places, mut source) =
                    (self.constant_lanes(bytes, place), sources[index as usize]);
                if crosses {
                    let quarters = Some(Ty::int(ty.bits() / 4).with_lanes(4))
                        .filter(|&it| self.is_legal(it))?;
                    source = self.bitconvert(quarters, source);
                    source = self.described_shuffle([source; 2], &[2, 3, 0, 1].map(Some))?;
                }
                let source = self.bitconvert(bytes, source);
                let picked = self.binary(op, source, places);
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
        let pick = |lane| Some(if is_chosen(lane) { lane + ty.lanes() } else { lane });
        if let Some(blended) =
            self.described_shuffle([rest, chosen], &Vec::from_iter((0..ty.lanes()).map(pick)))
        {
            return Some(blended);
        }
        self.is_native(Op::VSELECT, ty, ty.as_int()).then_some(())?;
        let mask = self.constant_lanes(ty.as_int(), |lane| -i64::from(is_chosen(lane)));
        Some(self.select(mask, chosen, rest))
    }
}

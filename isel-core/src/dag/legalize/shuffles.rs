//! Shuffles of any length, as shuffles of chunks. The last resort is a lane at a time.

use crate::dag::{Builder, NodeId, Nodes};
use isel_tables::Ty;
use std::ops::Range;

/// A chunk and one of its lanes. With `None`, any value will do.
pub(super) type Pick = Option<(NodeId, u32)>;

impl Builder<'_> {
    /// Each entry of `mask` is a lane of the two sources in a row, or negative if any will do.
    pub fn shuffle(&mut self, sources: [NodeId; 2], mask: &[i32]) -> NodeId {
        let source = self.ty(sources[0]);
        let (inputs, step) = (sources.map(|it| self.chunks(it)), self.chunk_type(source).lanes());
        self.gather(source.with_lanes(mask.len() as u32), |lane| {
            let pick = u32::try_from(mask[lane as usize]).ok()?;
            let (input, lane) = (pick / source.lanes(), pick % source.lanes());
            Some((inputs[input as usize][(lane / step) as usize], lane % step))
        })
    }

    /// A legal vector that starts with these lanes of any other, as far as that has them.
    pub(super) fn slice(&mut self, vector: NodeId, lanes: Range<u32>, ty: Ty) -> NodeId {
        let (count, end) = (ty.lanes(), lanes.end.min(self.ty(vector).lanes()));
        let pick = |lane| if lane < end { lane as i32 } else { -1 };
        self.shuffle([vector; 2], &Vec::from_iter((lanes.start..lanes.start + count).map(pick)))
    }

    /// The vector of the first `step` lanes of each piece.
    pub(super) fn gather_pieces(&mut self, ty: Ty, pieces: &[NodeId], step: u32) -> NodeId {
        self.gather(ty, |lane| Some((pieces[(lane / step) as usize], lane % step)))
    }

    /// All that it picks from must have one type, which may be that of a lane.
    fn gather(&mut self, ty: Ty, pick: impl Fn(u32) -> Pick) -> NodeId {
        let width = self.chunk_type(ty);
        let chunk = |first: u32| {
            let own = (first..first + width.lanes())
                .map(|lane| (lane < ty.lanes()).then(|| pick(lane))?);
            self.chunk_of_picks(width, &Vec::from_iter(own))
        };
        let chunks: Nodes = (0..ty.lanes()).step_by(width.lanes() as usize).map(chunk).collect();
        self.join_chunks(ty, &chunks)
    }

    fn chunk_of_picks(&mut self, ty: Ty, picks: &[Pick]) -> NodeId {
        self.shuffle_chunks(ty, picks).unwrap_or_else(|| {
            let lane = |pick: &Pick| match *pick {
                Some((chunk, lane)) if self.ty(chunk).is_vector() => self.lane(chunk, lane),
                Some((only, _)) => only,
                None => self.undef(ty.element()),
            };
            let lanes: Nodes = picks.iter().map(lane).collect();
            self.chunk_of(ty, &lanes)
        })
    }

    fn shuffle_chunks(&mut self, ty: Ty, picks: &[Pick]) -> Option<NodeId> {
        let mut picked = picks.iter().flatten();
        let &(first, first_lane) = picked.next()?;
        let source = self.ty(first);
        let is_splat = picked.all(|&pick| pick == (first, first_lane));
        if !ty.is_vector()
            || !source.is_vector()
            || is_splat && self.known_lane(first, first_lane).is_some()
        {
            return None;
        }
        if source.bits() > ty.bits() {
            let halved = self.in_halves(picks)?;
            return self.shuffle_chunks(ty, &halved);
        }
        if source.bits() < ty.bits() {
            return self.shuffle_by_halves(ty, picks);
        }
        let mut chunks = picks.iter().flatten().map(|pick| pick.0);
        let two = [first, chunks.find(|&chunk| chunk != first).unwrap_or(first)];
        let place = |(chunk, lane)| {
            Some(lane + two.iter().position(|&it| it == chunk)? as u32 * ty.lanes())
        };
        let mask = Vec::from_iter(picks.iter().map(|pick| pick.and_then(place)));
        let Some(gathered) = self.permute(two, &mask) else {
            let halved = self.in_halves(picks)?;
            return self.shuffle_by_halves(ty, &halved);
        };
        if chunks.all(|chunk| two.contains(&chunk)) {
            return Some(gathered);
        }
        // With more than two sources, the lanes of the first two now count as one's.
        let moved =
            |(lane, pick): (u32, &Pick)| mask[lane as usize].map(|_| (gathered, lane)).or(*pick);
        self.shuffle_chunks(ty, &Vec::from_iter((0..).zip(picks).map(moved)))
    }

    /// The same lanes, as those of their chunks' halves.
    fn in_halves(&mut self, picks: &[Pick]) -> Option<Vec<Pick>> {
        let lanes = self.half_type(self.ty(picks.iter().flatten().next()?.0))?.lanes();
        let halved =
            |pick: &Pick| pick.map(|(chunk, lane)| (self.half_with(chunk, lane), lane % lanes));
        Some(picks.iter().map(halved).collect())
    }

    fn shuffle_by_halves(&mut self, ty: Ty, picks: &[Pick]) -> Option<NodeId> {
        let half = self.half_type(ty)?;
        let halves = <[_; 2]>::from(picks.split_at(picks.len() / 2))
            .map(|own| self.chunk_of_picks(half, own));
        Some(self.concatenate(halves))
    }
}

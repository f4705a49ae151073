//! Joins parameters with their arguments into *webs*, whose members are never live together. A web
//! has one spill slot, so a spilled parameter costs nothing on most edges, and one favourite register.

use super::liveness::{Liveness, Origin, Segment};
use crate::machine::Context;
use crate::machine::allocation::Allocation;
use crate::machine::flow::{indices, refill};
use crate::mir::VReg;

const NO_LIST: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Webs {
    /// For the value that stands for a web of several: which of `lists` has its segments.
    list_of: Vec<u32>,
    lists: Vec<Vec<Segment>>,
    lists_in_use: usize,
    /// A block that passes arguments, and how often.
    jumps: Vec<(u32, f32)>,
    moved: Vec<Segment>,
}

impl Webs {
    pub fn build(&mut self, context: &Context, live: &mut Liveness, allocation: &Allocation) {
        let Context { subtarget, model, function, flow, .. } = *context;
        refill(&mut self.list_of, live.values.len(), NO_LIST);
        self.lists_in_use = 0;
        self.jumps.clear();
        // The second return of a call finds slots as they were last left, so none may be shared.
        if context.requirements.returns_twice {
            return;
        }
        let jumps = flow.nodes.iter().zip(0..).map(|(node, rank)| (rank, node.frequency));
        self.jumps.extend(jumps.filter(|&(rank, _)| !context.arguments(rank).is_empty()));
        if context.options.optimize {
            self.jumps.sort_unstable_by_key(|&(rank, frequency)| (!frequency.to_bits(), rank));
        }
        let spill_bits = |value: VReg| {
            let width = allocation.width(subtarget, function, value);
            model.spill(function.vregs[value.index()].bank, width).map(|spill| spill.width.bits)
        };
        for index in 0..self.jumps.len() {
            let rank = self.jumps[index].0;
            let target = flow.targets[context.block(rank).successors.start as usize];
            for (&argument, &parameter) in
                context.arguments(rank).iter().zip(context.parameters(target))
            {
                let (a, b) = (find(live, argument), find(live, parameter));
                if a != b
                    && matches!(
                        live.values[argument.index()].origin,
                        Origin::Computed | Origin::Parameter
                    )
                    && !live.values[parameter.index()].segments.is_empty()
                    && spill_bits(argument) == spill_bits(parameter)
                {
                    self.join(live, a, b);
                }
            }
        }
        if self.lists_in_use > 0 {
            for value in &function.block_values {
                find(live, *value);
            }
        }
    }

    /// The segments of the web that `web` stands for.
    pub fn segments<'a>(&'a self, live: &'a Liveness, web: VReg) -> &'a [Segment] {
        match self.list_of[web.index()] {
            NO_LIST => live.segments(web),
            list => &self.lists[list as usize],
        }
    }

    fn join(&mut self, live: &mut Liveness, a: VReg, b: VReg) {
        let is_smaller = self.segments(live, a).len() <= self.segments(live, b).len();
        let (small, large) = if is_smaller { (a, b) } else { (b, a) };
        let mut rest = self.segments(live, large);
        for segment in self.segments(live, small) {
            rest = &rest[rest.partition_point(|other| other.end <= segment.start)..];
            if rest.first().is_some_and(|other| other.start < segment.end) {
                return;
            }
        }
        if self.list_of[large.index()] == NO_LIST {
            if self.lists_in_use == self.lists.len() {
                self.lists.push(Vec::new());
            }
            let list = &mut self.lists[self.lists_in_use];
            list.clear();
            list.extend_from_slice(&live.segments[indices(&live.values[large.index()].segments)]);
            self.list_of[large.index()] = self.lists_in_use as u32;
            self.lists_in_use += 1;
        }
        let mut moved = std::mem::take(&mut self.moved);
        moved.clear();
        moved.extend_from_slice(self.segments(live, small));
        let list = &mut self.lists[self.list_of[large.index()] as usize];
        // Merges from the back, so that each old segment moves once.
        let mut unmoved = list.len();
        list.resize(unmoved + moved.len(), Segment::default());
        for (earlier, &segment) in moved.iter().enumerate().rev() {
            let place = list[..unmoved].partition_point(|other| other.start < segment.start);
            list.copy_within(place..unmoved, place + earlier + 1);
            list[place + earlier] = segment;
            unmoved = place;
        }
        self.moved = moved;
        let member = &mut live.values[small.index()];
        member.web = large.0;
        let (weight, calls) = (member.weight, member.calls);
        let web = &mut live.values[large.index()];
        web.weight += weight;
        web.calls += calls;
    }
}

fn find(live: &mut Liveness, value: VReg) -> VReg {
    let mut web = value.0;
    while live.values[web as usize].web != web {
        web = live.values[web as usize].web;
    }
    let mut member = value.0;
    while member != web {
        member = std::mem::replace(&mut live.values[member as usize].web, web);
    }
    VReg(web)
}

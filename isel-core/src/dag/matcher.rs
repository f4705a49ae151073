//! Runs a decision tree on a node.

use crate::dag::{Dag, NodeId};
use isel_mc::Subtarget;
use isel_tables::{Cases, Fact, MAX_SLOTS, Matcher, NO_MATCH, Op, OpFlags, Test, evaluate};

#[derive(Clone)]
pub(crate) struct Slots {
    pub nodes: [NodeId; MAX_SLOTS],
    /// The slots whose nodes are under one that is computed more than once.
    repeated: u64,
    /// How many slots have been filled.
    pub used: usize,
}

impl Slots {
    pub fn new() -> Self {
        Self { nodes: [NodeId(0); MAX_SLOTS], repeated: 0, used: 0 }
    }

    /// Fills the root's slots, and gives the step to start at.
    #[inline]
    pub fn start(&mut self, matcher: &Matcher, dag: &Dag, root: NodeId) -> u32 {
        self.nodes[0] = root;
        self.used = 1;
        self.fill(1, dag.operands(root), false);
        matcher.roots.get(dag[root].op.index()).copied().unwrap_or(NO_MATCH)
    }

    #[inline(always)]
    fn fill(&mut self, first: usize, operands: &[NodeId], is_repeated: bool) {
        let count = operands.len().min(MAX_SLOTS - first);
        // A copy of unknown length is a call.
        match (&mut self.nodes[first..], operands) {
            (_, []) => {}
            ([a, ..], &[x]) => *a = x,
            ([a, b, ..], &[x, y]) => (*a, *b) = (x, y),
            (slots, _) => slots[..count].copy_from_slice(&operands[..count]),
        }
        let mask = (!u64::MAX.unbounded_shl(count as u32)).unbounded_shl(first as u32);
        self.repeated = if is_repeated { self.repeated | mask } else { self.repeated & !mask };
        self.used = self.used.max(first + count);
    }

    pub fn is_repeated(&self, slot: u8) -> bool {
        self.repeated >> slot & 1 != 0
    }

    pub fn mark_repeated(&mut self) {
        self.repeated = u64::MAX;
    }
}

/// What a match may take in besides its root.
pub(crate) trait Policy {
    /// Whether the node would be computed more than once, or else why it must stay outside.
    fn fold(&self, dag: &Dag, node: NodeId, under_repeated: bool) -> Result<bool, &'static str>;

    /// Matches an address mode, and gives a number for that match.
    fn address(&mut self, dag: &Dag, mode: u8, node: NodeId, under_repeated: bool) -> Option<u32>;
}

/// For rewrites, which leave the nodes that they look at in place. They may not repeat an access.
pub(crate) struct Everything<'a>(pub &'a Subtarget);

impl Policy for Everything<'_> {
    fn fold(&self, dag: &Dag, node: NodeId, _: bool) -> Result<bool, &'static str> {
        let impure = OpFlags::LOADS.with(OpFlags::STORES).with(OpFlags::EFFECTS);
        (!self.0.op_flags[dag[node].op.index()].any(impure))
            .then_some(false)
            .ok_or("it touches memory")
    }

    fn address(&mut self, _: &Dag, _: u8, _: NodeId, _: bool) -> Option<u32> {
        None
    }
}

pub(crate) struct Matching<'a, P> {
    pub dag: &'a Dag,
    pub target: &'a Subtarget,
    pub policy: P,
}

#[inline]
fn case(matcher: &Matcher, cases: Cases, key: u32) -> Option<u32> {
    let cases = &matcher.cases[cases.start as usize..][..cases.len.into()];
    cases.iter().find(|&&(case, _)| case == key).map(|&(_, step)| step)
}

impl<P: Policy> Matching<'_, P> {
    /// The next rule that matches, from `step` on, and where to go on if it will not do.
    pub fn run(
        &mut self,
        matcher: &Matcher,
        mut step: u32,
        slots: &mut Slots,
    ) -> Option<(u32, u32)> {
        loop {
            let current = matcher.steps.get(step as usize)?;
            if let Test::Accept(rule) = current.test {
                return Some((rule, current.otherwise));
            }
            step = self.take_step(matcher, step, slots).unwrap_or(current.otherwise);
        }
    }

    /// Makes one test, and gives the next step if it holds.
    #[inline(always)]
    pub fn take_step(&mut self, matcher: &Matcher, step: u32, slots: &mut Slots) -> Option<u32> {
        let dag = self.dag;
        let node = |slot: u8| slots.nodes[usize::from(slot)];
        let is_repeated = |slot: u8| slots.is_repeated(slot);
        let next_if = |holds: bool| holds.then_some(step + 1);
        match matcher.steps[step as usize].test {
            Test::Accept(_) => None,
            Test::SwitchOp { slot, operands, cases } => {
                let (id, under_repeated) = (node(slot), is_repeated(slot));
                let op = dag[id].op;
                let next = case(matcher, cases, op.0.into())?;
                if !self.target.op_flags[op.index()].any(OpFlags::LEAF) {
                    let is_repeated = self.policy.fold(dag, id, under_repeated).ok()?;
                    slots.fill(operands.into(), dag.operands(id), is_repeated);
                }
                Some(next)
            }
            Test::SwitchType { slot, cases } => case(matcher, cases, dag[node(slot)].ty.0),
            Test::SwitchDetail { slot, cases } => case(matcher, cases, dag[node(slot)].detail),
            Test::ConstantIn { slot, min, max } => {
                next_if(dag.constant(node(slot)).is_some_and(|value| (min..=max).contains(&value)))
            }
            Test::IsScalar { slot } => next_if(!dag[node(slot)].ty.is_vector()),
            Test::Predicate { slot, expr } => {
                let facts = |fact| node_fact(dag, self.target, node(slot), fact);
                next_if(evaluate(self.target.tables.exprs, expr, &facts) != 0)
            }
            Test::Same { slot, other } => {
                let (a, b) = (node(slot), node(other));
                let is_leaf = self.target.op_flags[dag[a].op.index()].any(OpFlags::LEAF);
                next_if(a == b || is_leaf && dag[a] == dag[b])
            }
            Test::Condition(condition) => next_if(self.target.holds(condition)),
            Test::Address { slot, mode, into } => {
                self.policy.address(dag, mode, node(slot), is_repeated(slot)).map(|found| {
                    slots.fill(into.into(), &[NodeId(found)], false);
                    step + 1
                })
            }
        }
    }
}

/// Takes in nothing but leaves.
struct Nothing;

impl Policy for Nothing {
    fn fold(&self, _: &Dag, _: NodeId, _: bool) -> Result<bool, &'static str> {
        Err("nothing is")
    }

    fn address(&mut self, _: &Dag, _: u8, _: NodeId, _: bool) -> Option<u32> {
        None
    }
}

/// Whether a pattern selects this node, even if nothing can be folded into it.
pub(crate) fn has_pattern(dag: &Dag, target: &Subtarget, id: NodeId) -> bool {
    let (matcher, mut slots) = (&target.tables.selection, Slots::new());
    let step = slots.start(matcher, dag, id);
    Matching { dag, target, policy: Nothing }.run(matcher, step, &mut slots).is_some()
}

/// What a predicate or a transform learns when it asks about a node.
pub(crate) fn node_fact(dag: &Dag, target: &Subtarget, id: NodeId, fact: Fact) -> i64 {
    let node = &dag[id];
    let symbol = || (node.op == Op::SYMBOL).then(|| node.symbol_facts());
    let is_ordered =
        || node.op == Op::ATOMIC_FENCE || target.op_flags[node.op.index()].any(OpFlags::ACCESS);
    let access = || is_ordered().then(|| node.access());
    match fact {
        Fact::Imm => node.imm,
        Fact::Bits => node.ty.element_bits().into(),
        Fact::KnownZero => dag.info(id).known_zero as i64,
        Fact::SignBits => dag.info(id).sign_bits.into(),
        Fact::Align => {
            1 << symbol()
                .map(|facts| facts.align_log2)
                .or(access().map(|a| a.align_log2))
                .unwrap_or(0)
        }
        Fact::AddrSpace => {
            let space = symbol().map(|facts| facts.address_space);
            space.or(access().map(|access| access.address_space)).unwrap_or(0).into()
        }
        Fact::IsVolatile => access().is_some_and(|access| access.is_volatile).into(),
        Fact::Ordering => access().map_or(0, |access| access.ordering as i64),
        Fact::IsLocal => symbol().is_some_and(|facts| facts.is_local).into(),
        Fact::IsFunction => symbol().is_some_and(|facts| facts.is_function).into(),
        Fact::IsFar => symbol().is_some_and(|facts| facts.is_far).into(),
        Fact::AvoidsPlt => symbol().is_some_and(|facts| facts.avoids_plt).into(),
        Fact::TlsModel => symbol().map_or(0, |facts| facts.tls as i64),
        Fact::IsPic => target.pic.into(),
        Fact::PointerBits => target.pointer().bits().into(),
        Fact::Feature(feature) => target.has(feature).into(),
    }
}

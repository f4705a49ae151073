//! Builds a decision tree from ranked candidates.
//!
//! Candidates that ask the same question share one step. One may move up to join such a group only
//! past candidates that it excludes, so the first rule to accept is always the best that matches.

use super::candidate::{Candidate, Check, MATCHED_ADDRESS, Path};
use crate::leak::leak;
use crate::model::Model;
use isel_tables::{Cases, ConditionId, MAX_SLOTS, Matcher, NO_MATCH, Op, Step, Test};
use std::collections::{BTreeMap, VecDeque};
use tdgen_lang::Diagnostic;

/// A candidate moves up past at most so many others, which keeps the work linear.
const MAX_SKIPPED: usize = 256;

/// A candidate, and the checks that the steps so far have not made.
struct Pending<'a, 'r, Body> {
    candidate: &'a Candidate<'a, 'r, Body>,
    checks: Vec<&'a (Path, Check)>,
}

/// Stands for a step whose number may not be known yet.
#[derive(Clone, Copy)]
struct Label(usize);

struct Builder<'a, 'r, Body, Accept> {
    model: &'a Model<'r>,
    steps: Vec<(Test, Label)>,
    cases: Vec<(u32, u32)>,
    labels: Vec<u32>,
    /// The node in each slot.
    slots: Vec<Path>,
    accepted: Vec<(&'a Candidate<'a, 'r, Body>, Vec<u8>)>,
    accept: Accept,
}

pub(super) fn too_large() -> Diagnostic {
    Diagnostic::error("limit", format!("a pattern may match at most {MAX_SLOTS} nodes"))
}

/// `accept` makes a table's rule from a candidate and the slots of the nodes that it uses.
pub(super) fn build<'r, Body, Rule>(
    model: &Model<'r>,
    candidates: &[Candidate<'_, 'r, Body>],
    accept: impl Fn(&Candidate<'_, 'r, Body>, &[u8]) -> Rule,
) -> (Matcher, &'static [Rule]) {
    let conditions: Vec<_> = candidates
        .iter()
        .map(|candidate| (Path::new(), Check::Condition(needed_condition(model, candidate))))
        .collect();
    let mut by_root: BTreeMap<Option<Op>, (u8, Vec<_>)> = BTreeMap::new();
    for (candidate, condition) in candidates.iter().zip(&conditions) {
        let (operands, group) = by_root.entry(candidate.root.map(|(op, _)| op)).or_default();
        *operands = candidate.root.map_or(0, |(_, count)| count).max(*operands);
        let checks = candidate.checks.iter().chain([condition]);
        group.push(Pending {
            candidate,
            checks: checks
                .filter(|(_, check)| *check != Check::Condition(ConditionId::ALWAYS))
                .collect(),
        });
    }

    let mut builder = Builder {
        model,
        steps: Vec::new(),
        cases: Vec::new(),
        labels: vec![NO_MATCH],
        slots: Vec::new(),
        accepted: Vec::new(),
        accept,
    };
    let (mut roots, mut any_root) = (Vec::new(), NO_MATCH);
    for (op, (operands, group)) in by_root {
        let start = builder.steps.len() as u32;
        builder.slots = vec![Path::new()];
        builder.add_operands(&[], operands);
        builder.choose(group, Label(0));
        match op {
            Some(op) => {
                roots.resize(op.index(), NO_MATCH);
                roots.push(start);
            }
            None => any_root = start,
        }
    }
    let Builder { steps, cases, labels, accepted, accept, .. } = builder;
    let steps =
        steps.into_iter().map(|(test, Label(label))| Step { test, otherwise: labels[label] });
    let matcher = Matcher { roots: leak(roots), any_root, steps: leak(steps), cases: leak(cases) };
    (matcher, leak(accepted.iter().map(|(candidate, slots)| accept(candidate, slots))))
}

/// A selection need not test what follows from a register's holding one of the matched types.
fn needed_condition<Body>(model: &Model<'_>, candidate: &Candidate<'_, '_, Body>) -> ConditionId {
    if candidate.condition == ConditionId::ALWAYS || !candidate.rule.is_selection() {
        return candidate.condition;
    }
    let mut pool = model.pool.borrow_mut();
    let mut terms = pool.terms(candidate.condition).to_vec();
    let values = candidate.rule.source.walk().filter(|tree| match tree.op() {
        Some(op) => op.is_generic() && !tree.is_constant(),
        None => true,
    });
    for ty in values.map(|tree| tree.ty()) {
        let holders = model.classes.iter().filter(|(_, class)| class.types.contains(&ty));
        let all_need =
            |term| holders.clone().all(|(_, class)| pool.terms(class.condition).contains(term));
        if holders.clone().next().is_some()
            && candidate.checks.iter().any(|(_, check)| *check == Check::Type(ty))
        {
            terms = terms.iter().filter(|term| !all_need(*term)).copied().collect();
        }
    }
    pool.condition(terms)
}

impl Check {
    /// For a check that a switch makes: its case.
    fn key(&self) -> Option<u32> {
        match *self {
            Self::Type(ty) => Some(ty.0),
            Self::Op { op, .. } => Some(op.0.into()),
            Self::Detail(detail) => Some(detail),
            _ => None,
        }
    }

    /// Whether one step can make both checks.
    fn shares_step(&self, other: &Self) -> bool {
        self == other
            || self.key().is_some() && std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    fn excludes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Range(a, b), Self::Range(c, d)) => b < c || d < a,
            _ => self.shares_step(other) && self.key() != other.key(),
        }
    }
}

impl<Body> Pending<'_, '_, Body> {
    fn excludes(&self, other: &Self) -> bool {
        self.checks.iter().any(|(path, check)| {
            other.checks.iter().any(|(at, theirs)| check.excludes(theirs) && path == at)
        })
    }

    /// Whether a check can be made now. What a node is must be known before asking more of it.
    fn is_ready(&self, (path, check): &(Path, Check), slots: &[Path]) -> bool {
        let awaits_op = || {
            self.checks.iter().any(|(at, check)| matches!(check, Check::Op { .. }) && at == path)
        };
        slots.contains(path)
            && match check {
                Check::Type(_) | Check::Op { .. } | Check::Condition(_) => true,
                Check::Same(other) => slots.contains(other),
                Check::Address(_) => {
                    self.checks.iter().all(|(_, check)| matches!(check, Check::Address(_)))
                }
                _ => !awaits_op(),
            }
    }
}

impl<'a, 'r, Body, Accept> Builder<'a, 'r, Body, Accept> {
    fn add_operands(&mut self, parent: &[u8], count: u8) {
        self.slots.extend((0..count).map(|index| [parent, &[index]].concat()));
    }

    fn slot(&self, path: &[u8]) -> u8 {
        self.slots.iter().position(|held| held == path).unwrap_or(0) as u8
    }

    /// Adds the steps that try each candidate in turn, and then go to `fail`.
    fn choose(&mut self, pending: Vec<Pending<'a, 'r, Body>>, fail: Label) {
        let mut pending = VecDeque::from(pending);
        while !pending.is_empty() {
            let (question, members) = self.best_group(&pending);
            let mut is_member = members.iter().copied();
            let (group, skipped): (Vec<_>, Vec<_>) =
                pending.drain(..members.len()).partition(|_| is_member.next() == Some(true));
            skipped.into_iter().rev().for_each(|each| pending.push_front(each));
            let next = if pending.is_empty() { fail } else { Label(self.labels.len()) };
            self.labels.push(NO_MATCH);
            match question {
                Some(question) => self.ask(question, group, next),
                None => self.accept(group[0].candidate, next),
            }
            if !pending.is_empty() {
                self.labels[next.0] = self.steps.len() as u32;
            }
        }
    }

    fn accept(&mut self, candidate: &'a Candidate<'a, 'r, Body>, next: Label) {
        if self.slots.len() > MAX_SLOTS {
            self.model.report(candidate.rule.def, too_large());
        }
        self.steps.push((Test::Accept(self.accepted.len() as u32), next));
        self.accepted
            .push((candidate, candidate.used.iter().map(|path| self.slot(path)).collect()));
    }

    /// The first candidate's check that the most others can share, and which those are.
    fn best_group(
        &self,
        pending: &VecDeque<Pending<'a, 'r, Body>>,
    ) -> (Option<&'a (Path, Check)>, Vec<bool>) {
        let first = &pending[0];
        let ready = first.checks.iter().filter(|check| first.is_ready(check, &self.slots));
        let groups = ready.map(|&question| (Some(question), self.sharers(question, pending)));
        let size = |members: &[bool]| members.iter().filter(|&&member| member).count();
        let best = groups.min_by_key(|(question, members)| {
            (std::cmp::Reverse(size(members)), question.map(|(path, check)| (check, path)))
        });
        best.unwrap_or((None, vec![true]))
    }

    fn sharers(
        &self,
        (path, question): &(Path, Check),
        pending: &VecDeque<Pending<'a, 'r, Body>>,
    ) -> Vec<bool> {
        let mut skipped: Vec<&Pending<'a, 'r, Body>> = Vec::new();
        let joins = pending.iter().map_while(|each| {
            let asks = each.checks.iter().any(|check| {
                question.shares_step(&check.1)
                    && check.0 == *path
                    && each.is_ready(check, &self.slots)
            });
            let joins = asks && skipped.iter().all(|earlier| earlier.excludes(each));
            if !joins {
                skipped.push(each);
            }
            (skipped.len() <= MAX_SKIPPED).then_some(joins)
        });
        joins.collect()
    }

    fn ask(
        &mut self,
        (path, question): &(Path, Check),
        group: Vec<Pending<'a, 'r, Body>>,
        fail: Label,
    ) {
        let mut branches: BTreeMap<Option<u32>, (u8, Vec<_>)> = BTreeMap::new();
        for mut each in group {
            let asked = each
                .checks
                .iter()
                .position(|(at, check)| at == path && question.shares_step(check));
            let Some((_, check)) = asked.map(|index| each.checks.remove(index)) else { continue };
            let (most, branch) = branches.entry(check.key()).or_default();
            if let Check::Op { operands, .. } = *check {
                *most = operands.max(*most);
            }
            branch.push(each);
        }
        // A test of a constant's range also finds out that the node is a constant.
        let has_range = |each: &Pending<'a, 'r, Body>| {
            let mut here = each.checks.iter().filter(|(at, _)| at == path).map(|(_, check)| check);
            here.clone().any(|check| matches!(check, Check::Range(..)))
                && !here.any(|check| matches!(check, Check::Predicate(_)))
        };
        if matches!(question, Check::Op { .. })
            && branches.values().all(|(_, branch)| branch.iter().all(has_range))
        {
            return self
                .choose(branches.into_values().flat_map(|(_, branch)| branch).collect(), fail);
        }

        let (slot, free) = (self.slot(path), self.slots.len());
        let cases = Cases { start: self.cases.len() as u32, len: branches.len() as u16 };
        let test = match *question {
            Check::Type(_) => Test::SwitchType { slot, cases },
            Check::Op { .. } => Test::SwitchOp { slot, operands: free.min(MAX_SLOTS) as u8, cases },
            Check::Detail(_) => Test::SwitchDetail { slot, cases },
            Check::Condition(condition) => Test::Condition(condition),
            Check::Scalar => Test::IsScalar { slot },
            Check::Range(min, max) => Test::ConstantIn { slot, min, max },
            Check::Same(ref other) => Test::Same { slot, other: self.slot(other) },
            Check::Predicate(expr) => Test::Predicate { slot, expr },
            Check::Address(mode) => {
                self.slots.push([&path[..], &[MATCHED_ADDRESS]].concat());
                Test::Address { slot, mode, into: free as u8 }
            }
        };
        self.steps.push((test, fail));
        self.cases.extend(branches.keys().flatten().map(|&key| (key, NO_MATCH)));
        for (case, (key, (operands, branch))) in (cases.start as usize..).zip(branches) {
            if key.is_some() {
                self.cases[case].1 = self.steps.len() as u32;
            }
            self.add_operands(path, operands);
            self.choose(branch, fail);
            self.slots.truncate(free);
        }
    }
}

//! A rule is useless if better ones match all that it does.

use crate::matcher::{Check, Selection};
use crate::model::{Kind, Model};
use isel_tables::Fact;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use tdgen_lang::Diagnostic;

const NAME: &str = "shadowed-pattern";

/// The ranks of candidates, each under one check that a rule must also make to be shadowed by it.
#[derive(Default)]
struct Index<'a> {
    by_check: FxHashMap<&'a (Vec<u8>, Check), Vec<usize>>,
    /// Those that are under a predicate, again: a small range may imply one.
    by_predicate: FxHashMap<&'a [u8], Vec<usize>>,
    others: Vec<usize>,
}

impl<'a> Index<'a> {
    fn add(&mut self, rank: usize, checks: &'a [(Vec<u8>, Check)]) {
        let exact = checks.iter().filter(|(_, check)| match *check {
            Check::Range(min, max) => min == max,
            _ => !matches!(check, Check::Address(_)),
        });
        let Some(key) = exact.min_by_key(|key| self.by_check.get(key).map_or(0, Vec::len)) else {
            return self.others.push(rank);
        };
        self.by_check.entry(key).or_default().push(rank);
        if let (path, Check::Predicate(_)) = key {
            self.by_predicate.entry(path).or_default().push(rank);
        }
    }

    fn rivals(&self, checks: &'a [(Vec<u8>, Check)]) -> impl Iterator<Item = usize> {
        let same = checks.iter().filter_map(|key| self.by_check.get(key));
        let ranges = checks.iter().filter(|(_, check)| matches!(check, Check::Range(..)));
        let implied = ranges.filter_map(|(path, _)| self.by_predicate.get(&path[..]));
        same.chain(implied).flatten().chain(&self.others).copied()
    }
}

/// `candidates` are best first.
pub(super) fn check<'r>(model: &Model<'r>, candidates: &[Selection<'_, 'r>]) {
    let mut by_root: FxHashMap<_, Index<'_>> = FxHashMap::default();
    // For each record, one of its forms and what beats that; `None` once a form is seen to be used.
    let mut verdicts = BTreeMap::new();
    for (rank, candidate) in candidates.iter().enumerate() {
        let better = by_root.entry(candidate.root).or_default();
        let verdict = verdicts.entry(candidate.rule.def).or_insert(Some(Vec::new()));
        if let Some(losses) = verdict {
            let rivals = better.rivals(&candidate.checks);
            match rivals.filter(|&rival| subsumes(model, &candidates[rival], candidate)).min() {
                Some(winner) => losses.push((candidate, &candidates[winner])),
                None => *verdict = None,
            }
        }
        better.add(rank, &candidate.checks);
    }
    for (loser, winner) in verdicts.into_values().filter_map(|losses| losses?.first().copied()) {
        let (lost, won) = (loser.rule, winner.rule);
        if model.allows(lost.def, NAME) || model.allows(won.def, NAME) {
            continue;
        }
        if loser.priority == winner.priority && subsumes(model, loser, winner) {
            let (first, second) = if lost.def < won.def { (lost, won) } else { (won, lost) };
            let message = format!(
                "{} matches the same as {}, so only one of them is ever used",
                second.title(),
                first.title()
            );
            let warning = Diagnostic::warning(NAME, message)
                .with_secondary(first.def.span(), "the other one is here");
            model.report(second.def, warning.with_note(format!("both match `{}`", second.source)));
        } else {
            let message = format!(
                "{} is never used: {} is tried first, and matches all that it does",
                lost.title(),
                won.title()
            );
            let note = format!(
                "their priorities, with `AddedComplexity`, are {} and {}",
                loser.priority, winner.priority
            );
            let warning = Diagnostic::warning(NAME, message)
                .with_secondary(won.def.span(), "this one is tried first");
            model.report(lost.def, warning.with_note(note));
        }
    }
}

/// Whether `general` matches wherever `special` does.
fn subsumes<'r>(
    model: &Model<'r>,
    general: &Selection<'_, 'r>,
    special: &Selection<'_, 'r>,
) -> bool {
    let follows = |(path, check): &(Vec<u8>, Check)| {
        let mut known = special.checks.iter().filter(|(at, _)| at == path).map(|(_, check)| check);
        known.clone().any(|theirs| theirs == check)
            || match *check {
                Check::Range(min, max) => known.any(
                    |theirs| matches!(*theirs, Check::Range(from, to) if min <= from && to <= max),
                ),
                Check::Address(mode) => model.shapes(mode).any(|shape| {
                    matches!(shape.source.kind, Kind::Any)
                        && shape.source.predicates.is_empty()
                        && model.implies(special.condition, shape.condition)
                }),
                // Two spellings of one set of constants are compared only if it is small.
                Check::Predicate(expr) => known.any(|theirs| match *theirs {
                    Check::Range(from, to) if to.abs_diff(from) < 256 => {
                        model.pool.borrow().facts(expr) == [Fact::Imm]
                            && (from..=to).all(|imm| model.evaluate(expr, imm) != 0)
                    }
                    _ => false,
                }),
                _ => false,
            }
    };
    general.checks.iter().all(follows) && model.implies(special.condition, general.condition)
}

//! Turns typed rules into decision trees, and into the lists that legality is computed from.

mod candidate;
mod covers;
mod emit;
mod rewrite;
mod tree;

pub(crate) use candidate::{Candidate, Check, fixed_detail};
pub(crate) use covers::{covering, covers, intrinsics, lib_calls, overrides, selector};
pub(crate) use rewrite::{combines, expansions};

use crate::leak::{leak, leak_str};
use crate::model::{Model, Rule, RuleKind};
use emit::Selected;
use isel_tables::{self as tables, AddressMode, Matcher};

/// One form of a rule that selects instructions, or of an address shape.
pub(crate) type Selection<'a, 'r> = Candidate<'a, 'r, Selected>;

/// The rules that select instructions, best first.
pub(crate) fn selections<'a, 'r>(model: &'a Model<'r>) -> Vec<Selection<'a, 'r>> {
    candidate::ranked(model, Rule::is_selection, emit::lower)
}

/// Those of them that access one of these address spaces, and no space that they do not name.
pub(crate) fn selections_in<'a, 'r>(
    model: &'a Model<'r>,
    spaces: &[u32],
) -> Vec<Selection<'a, 'r>> {
    let names_one = |rule: &Rule<'r>| {
        rule.is_selection()
            && rule.source.address_spaces.iter().flatten().any(|space| spaces.contains(space))
    };
    candidate::ranked(model, names_one, emit::lower)
}

pub(crate) fn shapes<'a, 'r>(model: &'a Model<'r>, mode: u8) -> Vec<Selection<'a, 'r>> {
    candidate::ranked(model, |rule| rule.kind == RuleKind::Shape(mode), emit::lower)
}

pub(crate) fn selection<'r>(
    model: &Model<'r>,
    candidates: &[Selection<'_, 'r>],
) -> (Matcher, &'static [tables::Rule]) {
    tree::build(model, candidates, |candidate, slots| {
        candidate.body.rule(model, candidate.rule, slots)
    })
}

pub(crate) fn address_modes(model: &Model<'_>) -> &'static [AddressMode] {
    leak((0..).zip(&model.address_modes).map(|(index, mode)| {
        let (matcher, shapes) = selection(model, &shapes(model, index));
        AddressMode { name: leak_str(mode.def.name()), matcher, shapes }
    }))
}

fn rule_name(rule: &Rule<'_>) -> &'static str {
    if rule.def.is_anonymous() { "" } else { leak_str(rule.def.name()) }
}

//! A `let` replaces a field, so one for `Predicates` drops those that a class gave.

use crate::model::Model;
use isel_tables::ConditionId;
use tdgen_lang::{Def, Diagnostic};

pub(super) fn check(model: &Model<'_>) {
    for instruction in &model.instructions {
        check_record(model, instruction.def, &[instruction.condition]);
    }
    for rules in model.rules.chunk_by(|a, b| a.def == b.def) {
        if model.instruction_of(rules[0].def).is_none() {
            check_record(
                model,
                rules[0].def,
                &Vec::from_iter(rules.iter().map(|rule| model.full_condition(rule))),
            );
        }
    }
}

/// The record is used under each of `conditions`.
fn check_record<'r>(model: &Model<'r>, def: Def<'r>, conditions: &[ConditionId]) {
    let Some(field) = def.field("Predicates").filter(|_| !def.is_prelude()) else { return };
    let assignments = field.assignments();
    let Some((last, earlier)) = assignments.split_last().filter(|(last, _)| !last.is_declaration)
    else {
        return;
    };
    let from_classes = (1..).zip(earlier.iter().rev()).filter(|(_, each)| each.class.is_some());
    for span in from_classes.filter_map(|(count, _)| field.earlier_origin_span(count)) {
        // The earlier value is gone, so its text must do. A choice in it could have gone either way.
        let text = model.records.sources().text(span);
        let words = text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|_| !text.contains("!if") && !text.contains("!cond"));
        let mut named = words
            .filter_map(|word| model.records.def(word))
            .filter(|each| each.is_subclass_of("Predicate"));
        let is_lost = |&predicate: &Def<'r>| {
            conditions.iter().any(|&own| !model.implies(own, model.condition(&[predicate])))
        };
        if let Some(lost) = named.find(is_lost) {
            let message = format!(
                "this replaces the `Predicates` that a class gives, so `{lost}` is no longer asked"
            );
            let warning = Diagnostic::warning("hidden-predicate", message)
                .at(last.span)
                .with_secondary(span, "the class gives these");
            return model.report(def, warning.with_help(format!("add `{lost}` to the list")));
        }
    }
}

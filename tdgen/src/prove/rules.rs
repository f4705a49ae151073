//! The claims of rules: each result refines its source.

use super::difference::Difference;
use super::instances::{Instance, instances};
use super::report::Status;
use super::run::{Run, Site, extended};
use super::selection::Selection;
use super::sharing::Sharing;
use super::source::Bindings;
use super::{Finding, Prover, refuted};
use crate::meaning::{Lowered, Lowering, has_semantics};
use crate::model::{Model, Rule, RuleKind, field_span};
use isel_tables::UpperBits;
use tdgen_lang::{Def, Diagnostic};

/// What the source is compared with.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    Result,
    /// The value of an instruction's own pattern, extended as the instruction says that it is.
    UpperBits,
    /// The steps of the pseudo-instruction whose own pattern it is.
    Steps(&'a Sharing),
}

pub(super) fn claim<'r>(
    run: &mut Run<'_, '_, 'r>,
    rule: &Rule<'r>,
    instance: &Instance,
    goal: Goal<'_>,
) -> Lowered<()> {
    let library = run.site.library;
    let scope = &mut Bindings::new(library, instance);
    let expected =
        Lowering { library, program: &mut run.program, scope }.values(&rule.source, None)?;
    scope.restrict_operands(&mut run.program, &rule.source);
    (run.claim, scope.is_source) = (std::mem::take(&mut scope.claim), false);
    scope.registers.iter().for_each(|&(id, value)| run.preset(run.location(id), value));
    run.settle_source()?;
    run.start_result();

    let own = library.model.instruction_of(rule.def);
    let found = match (goal, rule.kind, &rule.results[..]) {
        (Goal::UpperBits, ..) => {
            let (value, ty) = (expected[0], run.program.ty(expected[0]));
            Vec::from_iter(
                own.and_then(|own| extended(&mut run.program, own.upper_bits, value, ty)),
            )
        }
        (_, RuleKind::Combine | RuleKind::Expansion, [tree]) => {
            Lowering { library, program: &mut run.program, scope }.values(tree, None)?
        }
        (_, kind, trees) => {
            let sharing = if let Goal::Steps(sharing) = goal { Some(sharing) } else { None };
            run.has_any_state = sharing.is_some();
            let (mut selection, mut found) =
                (Selection { run, rule, bindings: scope, sharing, last_write: None }, Vec::new());
            for (position, tree) in trees.iter().enumerate() {
                found = match kind {
                    RuleKind::Shape(mode) => vec![selection.address(mode, tree)?],
                    _ => selection.picked(
                        tree,
                        if position + 1 == trees.len() { &rule.picks } else { &[] },
                    )?,
                };
            }
            found
        }
    };
    if let (Goal::Steps(_), Some(own), [0, ..]) = (goal, own, &rule.picks[..])
        && let Some(promised) = run.promised(own, expected[0])
    {
        run.expect(promised, found[0]);
    }
    expected.into_iter().zip(found).for_each(|(old, new)| run.expect(old, new));
    Ok(())
}

impl<'a, 'm, 'r> Prover<'a, 'm, 'r> {
    pub fn rules(&mut self) {
        for rules in self.model.rules.chunk_by(|a, b| a.def == b.def) {
            self.record(
                rules[0].def,
                || rules[0].source.to_string(),
                |prover| rules.iter().try_fold(None, |all, rule| Ok(all.max(prover.rule(rule)?))),
            );
        }
    }

    /// A rule that does not mention pointers is the same for each width of them.
    pub fn site_of(&self, rule: &Rule<'r>) -> Option<Site<'a, 'm, 'r>> {
        self.sites(rule.condition)
            .find(|site| rule.pointer.is_none_or(|own| own == site.library.pointer))
    }

    fn rule(&mut self, rule: &Rule<'r>) -> Finding {
        let (model, Some(site), mut status) = (self.model, self.site_of(rule), None) else {
            return Ok(None);
        };
        if let (RuleKind::Instruction, [0, ..], Some(instruction)) =
            (rule.kind, &rule.picks[..], model.instruction_of(rule.def))
            && instruction.outputs > 0
            && let UpperBits::ZeroAbove(bit) | UpperBits::SignAbove(bit) = instruction.upper_bits
            && u32::from(bit) < rule.source.ty().bits()
        {
            let outcome =
                self.explore(site, |run| claim(run, rule, &Instance::default(), Goal::UpperBits));
            status = outcome
                .map_err(|difference| wrong_extension(rule.def, &rule.title(), &difference))?;
        }
        if site.library.defines(rule) {
            return Ok(status);
        }
        for instance in instances(rule, model.boolean) {
            let outcome = self.explore(site, |run| claim(run, rule, &instance, Goal::Result));
            status = status.max(
                outcome.map_err(|difference| wrong_rule(model, rule, &instance, &difference))?,
            );
        }
        Ok(status.or(Some(Status::Unchecked("no type was found that it applies to".into()))))
    }
}

fn wrong_rule<'r>(
    model: &Model<'r>,
    rule: &Rule<'r>,
    instance: &Instance,
    difference: &Difference,
) -> Diagnostic {
    let error = if rule.kind == RuleKind::Instruction {
        let (field, label) = match has_semantics(rule.def) {
            true => ("Semantics", "its meaning"),
            false => ("Pattern", "its meaning is the first alternative"),
        };
        refuted(
            "wrong-rule",
            format!("{} is not what it does", rule.title()),
            difference,
            ["the pattern", "the instruction"],
        )
        .at(rule.source.span)
        .with_secondary(field_span(rule.def, field), label)
    } else {
        refuted(
            "wrong-rule",
            format!("{} changes what its source does", rule.title()),
            difference,
            ["the source", "the result"],
        )
        .at(rule.results.last().unwrap_or(&rule.source).span)
    };
    let types = instance.types.iter().map(|(_, ty)| ty.to_string());
    let choices: Vec<_> = types.chain(instance.condition.map(|cond| cond.name().into())).collect();
    let error = match choices.is_empty() {
        true => error,
        false => error.with_note(format!("what it leaves open is {} here", choices.join(", "))),
    };
    let mut instructions = rule.instructions().map(|id| model.instruction(id).def);
    match instructions.find(|&def| !has_semantics(def)) {
        Some(def) if difference.is_undefined && !difference.is_tolerated => error.with_help(format!(
            "if the machine defines more than the pattern of an instruction such as `{def}` does, say so in its `Semantics`, `ZeroExtendsFrom` or `SignExtendsFrom`"
        )),
        _ => error,
    }
}

pub(super) fn wrong_extension(def: Def<'_>, title: &str, difference: &Difference) -> Diagnostic {
    let is_zero = def.int("ZeroExtendsFrom").is_ok_and(|bit| bit != 0);
    let field = if is_zero { "ZeroExtendsFrom" } else { "SignExtendsFrom" };
    refuted(
        "wrong-rule",
        format!("{title} does not bear out its `{field}`"),
        difference,
        ["it", "the extension"],
    )
    .at(field_span(def, field))
}

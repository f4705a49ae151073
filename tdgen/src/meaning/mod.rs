//! What instructions and nodes mean, and the check that each rule agrees with that.
//!
//! A rule must refine its source. Both sides become one straight-line program, which runs on
//! sample values. Inputs on which the source traps or is poison are skipped, and undefined bits
//! hold noise. A node with no meaning stands for an unknown function: a rule that holds whatever
//! that is counts as checked, and one that does not as unchecked.

mod claim;
mod instances;
mod library;
mod lower;
mod program;
mod samples;
mod trial;

pub use samples::Samples;

use crate::leak::leak;
use crate::model::{Model, Rule, RuleKind, field_span};
use claim::{Goal, Instance};
use isel_tables::meaning::{Action, Destination, Meaning, Meanings};
use isel_tables::{ConditionId, GENERIC_INSTRUCTIONS, Place, RegId, UpperBits};
use library::Library;
use rustc_hash::FxHashMap;
use std::fmt::Write;
use tdgen_lang::{Def, Diagnostic};
use trial::{Difference, Verdict};

/// Why something has no program.
#[derive(Clone)]
enum Gap {
    /// It has no known meaning, for this reason.
    Unknown(String),
    Mistake(Diagnostic),
}

type Lowered<T> = Result<T, Gap>;

impl Gap {
    fn reported() -> Self {
        Self::Unknown("it uses something that has a mistake".into())
    }
}

impl From<Diagnostic> for Gap {
    fn from(error: Diagnostic) -> Self {
        Self::Mistake(error)
    }
}

/// Which records of rules were checked. A pattern that is its instruction's meaning is neither.
#[derive(Default)]
pub struct RuleCheck<'r> {
    pub checked: Vec<Def<'r>>,
    /// Each with its source, and the reason.
    pub unchecked: Vec<(Def<'r>, String, String)>,
}

/// Reports the rules that are wrong. With `simulator`, gives each instruction's meaning too.
pub(crate) fn check<'r>(
    model: &Model<'r>,
    simulator: bool,
) -> (RuleCheck<'r>, &'static [Meanings]) {
    let libraries: Vec<_> =
        model.pointer_types().into_iter().map(|pointer| Library::new(model, pointer)).collect();
    let mut checker = Checker {
        model,
        libraries: &libraries,
        samples: Samples::new(0),
        homes: FxHashMap::default(),
    };
    checker.read_meanings();
    let mut outcome = RuleCheck::default();
    for rules in model.rules.chunk_by(|a, b| a.def == b.def) {
        let (def, mut is_claim) = (rules[0].def, false);
        let gap = rules.iter().find_map(|rule| {
            let checked = checker.rule(rule).map(|makes_claim| is_claim |= makes_claim);
            checked.err().map(|gap| (rule, gap))
        });
        match gap {
            Some((_, Gap::Mistake(error))) => model.report(def, error),
            Some((rule, Gap::Unknown(why))) => {
                outcome.unchecked.push((def, rule.source.to_string(), why))
            }
            None => outcome.checked.extend(is_claim.then_some(def)),
        }
    }
    (outcome, leak(libraries.iter().filter(|_| simulator).map(table)))
}

struct Checker<'a, 'm, 'r> {
    model: &'m Model<'r>,
    libraries: &'a [Library<'m, 'r>],
    samples: Samples,
    /// For each condition, a library for a width of pointers at which it can hold.
    homes: FxHashMap<ConditionId, &'a Library<'m, 'r>>,
}

impl<'a, 'm, 'r> Checker<'a, 'm, 'r> {
    fn library(&mut self, condition: ConditionId) -> Option<&'a Library<'m, 'r>> {
        let (libraries, first) = (self.libraries, self.libraries.first()?);
        let find = || libraries.iter().find(|library| library.allows(condition)).unwrap_or(first);
        Some(*self.homes.entry(condition).or_insert_with(find))
    }

    /// Finds the mistakes in meanings that no rule uses.
    fn read_meanings(&mut self) {
        let model = self.model;
        for def in model.records.defs_of("Means") {
            if let Ok(info) = model.node(def) {
                model.check(def, library::node_meaning(&info));
            }
        }
        for instruction in model.instructions.iter().filter(|each| library::has_semantics(each.def))
        {
            if let Some(library) = self.library(instruction.condition) {
                drop(library.instruction(instruction.id));
            }
        }
    }

    /// Whether the rule claims anything that can be checked.
    fn rule(&mut self, rule: &Rule<'r>) -> Lowered<bool> {
        let model = self.model;
        let library = match rule.pointer {
            Some(pointer) => self.libraries.iter().find(|library| library.pointer == pointer),
            None => self.library(rule.condition),
        };
        let library = library.ok_or_else(Gap::reported)?;
        if let (RuleKind::Instruction, [0, ..], Some(instruction)) =
            (rule.kind, &rule.picks[..], model.instruction_of(rule.def))
            && instruction.outputs > 0
            && let UpperBits::ZeroAbove(bit) | UpperBits::SignAbove(bit) = instruction.upper_bits
            && u32::from(bit) < rule.source.ty().bits()
            && let Err(wrong @ Gap::Mistake(_)) =
                self.try_goal(library, rule, &Instance::default(), Goal::UpperBits)
        {
            return Err(wrong);
        }
        if library.defines(rule) {
            return Ok(false);
        }
        let instances = instances::instances(rule, model.boolean);
        instances
            .iter()
            .try_for_each(|instance| self.try_goal(library, rule, instance, Goal::Result))?;
        Ok(!instances.is_empty())
    }

    fn try_goal(
        &mut self,
        library: &Library<'m, 'r>,
        rule: &Rule<'r>,
        instance: &Instance,
        goal: Goal,
    ) -> Lowered<()> {
        // Other checks report a rule's own mistakes, in better words.
        let claim = claim::claim(library, rule, instance, goal).map_err(|gap| match gap {
            Gap::Mistake(error) => Gap::Unknown(error.message().into()),
            unknown => unknown,
        })?;
        // The verdict on a rule must not depend on what else the description has.
        let seed = claim.steps.len() as u64;
        // Where modes differ in byte order, a rule must hold in one of them.
        let mut modes = self.model.architectures.iter().map(|(_, mode)| mode.is_big_endian());
        let first = modes.next().unwrap_or(false);
        let mut try_in = |is_big_endian| {
            let pool = self.model.pool.borrow();
            trial::try_claim(&claim, pool.exprs(), &mut self.samples, seed, is_big_endian)
        };
        let verdict = match try_in(first) {
            Verdict::Differs(_) if modes.any(|other| other != first) => try_in(!first),
            verdict => verdict,
        };
        let opaque = claim.steps.iter().find_map(|step| match step.action {
            Action::Opaque(number) | Action::OpaqueEffect(number) => {
                Some(library.opaque.borrow()[usize::from(number)])
            }
            _ => None,
        });
        match (verdict, opaque) {
            (Verdict::Holds, _) => Ok(()),
            (Verdict::Untried, _) => {
                Err(Gap::Unknown("no input was found that it applies to".into()))
            }
            (Verdict::Differs(_), Some(def)) => {
                Err(Gap::Unknown(format!("`{def}` has no meaning")))
            }
            (Verdict::Differs(difference), None) => Err(Gap::Mistake(match goal {
                Goal::Result => wrong_rule(self.model, rule, instance, &difference),
                Goal::UpperBits => wrong_extension(rule, &difference),
            })),
        }
    }
}

fn example(difference: &Difference, source: &str, result: &str) -> String {
    let inputs = match &difference.inputs[..] {
        "" => String::new(),
        inputs => format!("with {inputs}:\n"),
    };
    format!("{inputs}{source} {}\n{result} {}", difference.source, difference.result)
}

fn wrong_rule<'r>(
    model: &Model<'r>,
    rule: &Rule<'r>,
    instance: &Instance,
    difference: &Difference,
) -> Diagnostic {
    let error = if rule.kind == RuleKind::Instruction {
        let (field, label) = match library::has_semantics(rule.def) {
            true => ("Semantics", "its meaning"),
            false => ("Pattern", "its meaning is the first alternative"),
        };
        Diagnostic::error("wrong-rule", format!("{} is not what it does", rule.title()))
            .at(rule.source.span)
            .with_secondary(field_span(rule.def, field), label)
            .with_note(example(difference, "the pattern", "the instruction"))
    } else {
        Diagnostic::error("wrong-rule", format!("{} changes what its source does", rule.title()))
            .at(rule.results.last().unwrap_or(&rule.source).span)
            .with_note(example(difference, "the source", "the result"))
    };
    let types = instance.types.iter().map(|(_, ty)| ty.to_string());
    let choices: Vec<_> = types.chain(instance.condition.map(|cond| cond.name().into())).collect();
    let error = match choices.is_empty() {
        true => error,
        false => error.with_note(format!("what it leaves open is {} here", choices.join(", "))),
    };
    let mut instructions = rule.instructions().map(|id| model.instruction(id).def);
    match instructions.find(|&def| !library::has_semantics(def)) {
        Some(def) if difference.is_undefined => error.with_help(format!(
            "if the machine defines more than the pattern of an instruction such as `{def}` does, say so in its `Semantics`, `ZeroExtendsFrom` or `SignExtendsFrom`"
        )),
        _ => error,
    }
}

fn wrong_extension(rule: &Rule<'_>, difference: &Difference) -> Diagnostic {
    let is_zero = rule.def.int("ZeroExtendsFrom").is_ok_and(|bit| bit != 0);
    let field = if is_zero { "ZeroExtendsFrom" } else { "SignExtendsFrom" };
    Diagnostic::error("wrong-rule", format!("{} does not bear out its `{field}`", rule.title()))
        .at(field_span(rule.def, field))
        .with_note(example(difference, "the pattern", "the extension"))
}

fn table(library: &Library<'_, '_>) -> Meanings {
    let model = library.model;
    let meanings = model.instructions.iter().map(|instruction| {
        let is_possible = library.allows(instruction.condition);
        let function = is_possible.then(|| library.instruction(instruction.id).ok())??;
        let is_known = |action| !matches!(action, Action::Opaque(_) | Action::OpaqueEffect(_));
        let sets = function.results.iter().enumerate().filter_map(|(index, step)| {
            let destination = match index.checked_sub(instruction.outputs) {
                Some(defined) => Destination::Register(instruction.defs[defined]),
                None => Destination::Operand(index as u8),
            };
            Some((destination, (*step)?))
        });
        (function.steps.iter().all(|step| is_known(step.action)))
            .then(|| Meaning { steps: leak(function.steps.iter().copied()), sets: leak(sets) })
    });
    let constants = (0..).zip(&model.registers).filter_map(|(id, (def, _))| {
        Some((RegId(id), def.get::<Option<i64>>("ConstantValue").ok()??))
    });
    Meanings {
        pointer: library.pointer,
        instructions: leak(GENERIC_INSTRUCTIONS.iter().map(|_| None).chain(meanings)),
        constants: leak(constants),
    }
}

impl<'r> RuleCheck<'r> {
    /// How many rules were tried on sample values, and why the others could not be.
    pub(crate) fn describe(&self, model: &Model<'r>) -> String {
        let (checked, unchecked) = (self.checked.len(), &self.unchecked);
        let all = checked + unchecked.len();
        let share = (100 * checked).checked_div(all).unwrap_or(100);
        let mut text =
            format!("{checked} of {all} rules ({share}%) were checked on sample values\n");
        for (def, source, why) in unchecked {
            let Place { file, line } = model.place(*def);
            let file = model.files()[usize::from(file)];
            _ = writeln!(text, "  not checked: {file}:{line}: {source}: {why}");
        }
        text
    }
}

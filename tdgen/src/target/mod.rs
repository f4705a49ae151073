//! Reads the records of a target in stages, and gathers the tables.

pub(crate) mod calls;
mod effects;
mod features;
mod instructions;
mod options;
mod registers;

use crate::model::{Id, Model, leak, leak_str};
use crate::{Build, checks, coverage, matcher, meaning, pattern};
use isel_tables::{ConditionId, ModifierId, Tables};
use rustc_hash::FxHashMap;
use tdgen_lang::{Def, Diagnostic, Records};

/// Errors that a record may seem to have if another could not be evaluated.
const ABSENCES: [&str; 7] = [
    "bad-expression",
    "illegal-type",
    "missing-template",
    "register-without-class",
    "shadowed-pattern",
    "unfit-register",
    "unknown-name",
];
/// How many records are shown that have a mistake of one kind at one place, in a class.
const MAX_REPEATS: usize = 3;

/// What a description comes to, besides its diagnostics.
#[derive(Default)]
pub(crate) struct Products {
    pub tables: Option<&'static Tables>,
    pub coverage: Option<String>,
}

pub(crate) fn compile(
    records: &Records,
    options: &Build,
    diagnostics: &mut Vec<Diagnostic>,
) -> Products {
    let is_whole = !diagnostics.iter().any(Diagnostic::is_error);
    let target = match only_target(records) {
        Ok(target) => target,
        Err(error) => {
            diagnostics.extend(is_whole.then_some(error));
            return Products::default();
        }
    };
    let mut model = read(records, target);
    let meanings;
    (model.rule_check, meanings) = meaning::check(&model, options.simulator);
    let selections = matcher::selections(&model);
    let tables = tables(&model, &selections)
        .map(|tables| &*Box::leak(Box::new(Tables { meanings, ..tables })));
    checks::run(&model, &selections, tables);
    for audit in &options.audits {
        audit(&model);
    }
    // A record with a mistake is left out, and would seem to leave holes.
    let sound = || tables.filter(|_| is_whole && !model.has_errors());
    let mut coverage = None;
    if let Some(tables) = sound() {
        if !options.allow_holes {
            coverage::check(&model, tables);
        }
        coverage = options.reports_coverage.then(|| coverage::report(&model, tables));
    }
    let products = Products { tables: sound(), coverage };
    let mut found = model.take_diagnostics();
    found.retain(|each| is_whole || !ABSENCES.contains(&each.name()));
    diagnostics.extend(without_repeats(found));
    products
}

fn without_repeats(all: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let key = |each: &Diagnostic| (each.name(), each.span());
    let mut counts: FxHashMap<_, (usize, usize)> = FxHashMap::default();
    all.iter().for_each(|each| counts.entry(key(each)).or_default().1 += 1);
    let shown = |each: Diagnostic| {
        let (seen, total) = counts.get_mut(&key(&each))?;
        *seen += 1;
        match *seen {
            // Holes have no place of their own, and a limit of their own.
            _ if each.name() == "hole" => Some(each),
            MAX_REPEATS if *total > MAX_REPEATS => {
                Some(each.with_note(format!("{} more of this kind are here", *total - *seen)))
            }
            ..=MAX_REPEATS => Some(each),
            _ => None,
        }
    };
    all.into_iter().filter_map(shown).collect()
}

fn only_target(records: &Records) -> Result<Def<'_>, Diagnostic> {
    let Some(class) = records.prelude_class("Target") else {
        return Err(Diagnostic::error("no-target", "this is not the description of a target")
            .with_help("start it with `include \"llvm/Target/Target.td\"`"));
    };
    match records.defs_of(class)[..] {
        [target] => Ok(target),
        [] => Err(Diagnostic::error("no-target", "the description has no `Target` record")
            .with_help("add one, such as `def Toy : Target;`")),
        [first, second, ..] => {
            Err(Diagnostic::error("duplicate-name", "a description has one `Target` record")
                .at(second.span())
                .with_secondary(first.span(), "the other one is here"))
        }
    }
}

fn read<'r>(records: &'r Records, target: Def<'r>) -> Model<'r> {
    let mut model = Model::new(records, target);
    features::read_features(&mut model);
    features::read_processors(&mut model);
    registers::read(&mut model);
    features::read_reservations(&mut model);
    features::read_architectures(&mut model);
    model.modifiers = records.defs_of("SymbolModifier");
    let modifiers = (0..=u16::MAX).map(|id| Id::Modifier(ModifierId(id)));
    model.ids.extend(model.modifiers.iter().copied().zip(modifiers));
    instructions::read(&mut model);
    pattern::read(&mut model);
    effects::infer(&mut model);
    model
}

fn tables<'r>(model: &Model<'r>, selections: &[matcher::Selection<'_, 'r>]) -> Option<Tables> {
    let target = model.target;
    let unaligned_access = condition_or_never(model, "UnalignedAccess");
    let options = options::read(model);
    let (selection, rules) = matcher::selection(model, selections);
    let separate = matcher::selections_in(model, options.separate_address_spaces);
    let (separate_selection, separate_rules) = matcher::selection(model, &separate);
    let (combining, combines) = matcher::combines(model);
    let (frame, output) = (crate::frame::build(model), crate::output::build(model));
    let mut tables = Tables {
        name: leak_str(target.name()),
        architectures: leak(model.architectures.iter().map(|&(_, mode)| mode)),
        features: leak(model.features.iter().map(|feature| feature.info)),
        processors: leak(model.processors.iter().copied()),
        boolean: model.boolean,
        unaligned_access,
        has_memory_functions: model.check(target, target.bit("HasMemoryFunctions"))?,
        has_atomic_library: model.check(target, target.bit("HasAtomicLibrary"))?,
        registers: leak(model.registers.iter().map(|&(_, register)| register)),
        classes: leak(model.classes.iter().map(|&(_, class)| class)),
        instructions: instructions::table(model),
        abis: calls::read(model),
        frame,
        output: output?,
        options,
        separate_selection,
        separate_rules,
        intrinsics: matcher::intrinsics(model),
        selection,
        rules,
        address_modes: matcher::address_modes(model),
        combining,
        combines,
        covers: matcher::covers(model),
        expansions: matcher::expansions(model),
        lib_calls: matcher::lib_calls(model),
        overrides: matcher::overrides(model),
        // All of the above add to these.
        ops: leak(model.operators.borrow().ops.iter().copied()),
        files: model.files(),
        meanings: &[],
        exprs: &[],
        conditions: &[],
    };
    let pool = model.pool.borrow();
    (tables.exprs, tables.conditions) =
        (leak(pool.exprs().iter().copied()), leak(pool.conditions()));
    if pool.overflowed {
        model.report(target, Diagnostic::error("limit", "there are too many expressions"));
    }
    Some(tables)
}

/// The predicates in a field of the `Target`, which never hold if it is unset.
fn condition_or_never(model: &Model<'_>, field: &str) -> ConditionId {
    let listed: Option<Vec<_>> = model.check(model.target, model.target.get(field)).flatten();
    if let Some(predicates) = listed {
        return model.condition(&predicates);
    }
    let mut pool = model.pool.borrow_mut();
    let no = pool.constant(0);
    pool.condition(vec![no])
}

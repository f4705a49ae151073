//! Reads the records of a target in stages, and gathers the tables.

mod calls;
mod effects;
mod features;
mod instructions;
mod registers;

use crate::model::{Id, Model, leak, leak_str};
use crate::{Build, matcher, pattern};
use isel_tables::{ConditionId, ModifierId, Tables};
use tdgen_lang::{Def, Diagnostic, Records};

pub(crate) fn compile(
    records: &Records,
    options: &Build,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<&'static Tables> {
    let target = only_target(records).map_err(|error| diagnostics.push(error)).ok()?;
    let model = read(records, target);
    let tables = tables(&model);
    for audit in &options.audits {
        audit(&model);
    }
    let is_sound = !model.has_errors();
    diagnostics.extend(model.take_diagnostics());
    Some(Box::leak(Box::new(tables.filter(|_| is_sound)?)))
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
    features::read_architectures(&mut model);
    model.modifiers = records.defs_of("SymbolModifier");
    let modifiers = (0..=u16::MAX).map(|id| Id::Modifier(ModifierId(id)));
    model.ids.extend(model.modifiers.iter().copied().zip(modifiers));
    instructions::read(&mut model);
    pattern::read(&mut model);
    effects::infer(&mut model);
    model
}

fn tables(model: &Model<'_>) -> Option<Tables> {
    let target = model.target;
    let unaligned: Option<Vec<_>> = model.check(target, target.get("UnalignedAccess")).flatten();
    let unaligned_access = unaligned.map_or_else(|| never(model), |list| model.condition(&list));
    let (selection, rules) = matcher::selection(model, &matcher::selections(model));
    let (combining, combines) = matcher::combines(model);
    let (frame, output) = (crate::frame::build(model), crate::output::build(model));
    let mut tables = Tables {
        name: leak_str(target.name()),
        architectures: leak(model.architectures.iter().map(|&(_, mode)| mode)),
        features: leak(model.features.iter().map(|feature| feature.info)),
        processors: leak(model.processors.iter().copied()),
        boolean: model.boolean,
        unaligned_access,
        registers: leak(model.registers.iter().map(|&(_, register)| register)),
        classes: leak(model.classes.iter().map(|&(_, class)| class)),
        instructions: instructions::table(model),
        abis: calls::read(model),
        frame,
        output: output?,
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

fn never(model: &Model<'_>) -> ConditionId {
    let mut pool = model.pool.borrow_mut();
    let no = pool.constant(0);
    pool.condition(vec![no])
}

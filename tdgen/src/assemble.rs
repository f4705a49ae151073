//! Makes the tables from a model. They live as long as the process, so this is the step that leaks.

use crate::matcher;
use crate::model::{Model, leak, leak_str};
use crate::target::{calls, instructions, options};
use isel_tables::Tables;
use tdgen_lang::Diagnostic;

pub(crate) fn build<'r>(
    model: &Model<'r>,
    selections: &[matcher::Selection<'_, 'r>],
) -> Option<Tables> {
    let target = model.target;
    let unaligned_access = model.condition_or_never("UnalignedAccess");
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

//! An instruction that takes an operand in a fixed register must be given one by every rule.

use crate::model::{Kind, Model, Result, Rule, Tree};
use isel_tables::{InstId, Units};
use rustc_hash::FxHashMap;
use tdgen_lang::Diagnostic;

pub(super) fn check(model: &Model<'_>) {
    let selections = || model.rules.iter().filter(|rule| rule.is_selection());
    // `Uses` may also list state, such as a rounding mode. What some rule supplies is an operand.
    let mut operands: FxHashMap<InstId, Units> = FxHashMap::default();
    for rule in selections() {
        if let [id] = rule.instructions().collect::<Vec<_>>()[..] {
            let uses = model.units(&model.instruction(id).uses);
            *operands.entry(id).or_default() |= uses & supplied(model, rule);
        }
    }
    for rule in selections() {
        let mut filled = supplied(model, rule);
        let mut each = rule.results.iter();
        model.check(rule.def, each.try_for_each(|tree| run(model, &operands, tree, &mut filled)));
    }
}

fn supplied(model: &Model<'_>, rule: &Rule<'_>) -> Units {
    rule.source.walk().fold(0, |units, tree| match tree.kind {
        Kind::Register(id) => units | model.units(&[id]),
        _ => units,
    })
}

/// Follows the instructions in the order in which they run. `filled` is what holds a value.
fn run(
    model: &Model<'_>,
    operands: &FxHashMap<InstId, Units>,
    tree: &Tree<'_>,
    filled: &mut Units,
) -> Result<()> {
    tree.children.iter().try_for_each(|child| run(model, operands, child, filled))?;
    let Kind::Instruction(id) = tree.kind else { return Ok(()) };
    let instruction = model.instruction(id);
    let missing = operands.get(&id).map_or(0, |units| units & !*filled);
    if let Some(&id) = instruction.uses.iter().find(|&&id| model.units(&[id]) & missing != 0) {
        let (def, name) = (instruction.def, model.register(id).name);
        let message = format!("`{def}` reads `{name}`, but nothing here puts a value in it");
        return Err(Diagnostic::error("register-not-set", message).at(tree.span).with_help(format!(
            "write `{name}` in the source where its operand is, or first run an instruction that \
             has it in `Defs`"
        )));
    }
    *filled |= model.units(&instruction.defs);
    Ok(())
}

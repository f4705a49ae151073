//! Reads the records of a target in stages.

pub(crate) mod calls;
mod effects;
pub(crate) mod features;
pub(crate) mod instructions;
pub(crate) mod options;
mod registers;

use crate::model::{Id, Model};
use crate::pattern;
use isel_tables::ModifierId;
use tdgen_lang::{Def, Diagnostic, Records};

pub(crate) fn only_target(records: &Records) -> Result<Def<'_>, Diagnostic> {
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

pub(crate) fn read<'r>(records: &'r Records, target: Def<'r>) -> Model<'r> {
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

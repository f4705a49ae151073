//! Reads a `ModuleSyntax`.

use super::text::{self, Pool};
use crate::leak::{leak, leak_str};
use crate::model::{Model, Result, field_span};
use isel_tables::module_syntax::{FORMS, ModuleSyntax, VariableSpace};
use isel_tables::output::Directive;
use tdgen_lang::{Def, Diagnostic};

pub(super) fn read<'r>(
    model: &Model<'r>,
    pool: &mut Pool,
    syntax: Def<'r>,
) -> Result<Option<ModuleSyntax>> {
    let is_declared = syntax.is_subclass_of("ModuleSyntax");
    for abi in model.records.defs_of("Abi") {
        if abi.is_subclass_of("DeclaredAbi") != is_declared {
            let message = "a `DeclaredAbi` needs a `ModuleSyntax`, which allows no other `Abi`";
            model.report(abi, Diagnostic::error("bad-value", message).at(abi.span()));
        }
    }
    if !is_declared {
        return Ok(None);
    }
    let local_prefix = syntax.string("LocalPrefix")?;
    if local_prefix.is_empty() {
        let error = Diagnostic::error("bad-value", "`LocalPrefix` cannot be empty");
        return Err(error.at(field_span(syntax, "LocalPrefix")));
    }
    let forms = FORMS.iter().map(|(field, names)| text::form(model, pool, syntax, field, names));
    let forms = forms.collect::<Result<Vec<_>>>()?;
    let mut formats = |field| {
        let read = |def: Def<'r>| {
            Ok(isel_tables::module_syntax::AttributeFormat {
                key: leak_str(def.string("Key")?),
                annotations: leak(def.list::<&str>("Annotations")?.into_iter().map(leak_str)),
                format: text::form(model, pool, def, "Format", &["value"])?,
            })
        };
        syntax.list(field)?.into_iter().map(read).collect::<Result<Vec<_>>>().map(leak)
    };
    let (attributes, variable_attributes) =
        (formats("Attributes")?, formats("VariableAttributes")?);
    let space = |def: Def<'r>| {
        Ok(VariableSpace {
            number: def.get("Number")?,
            name: leak_str(def.string("Name")?),
            has_initializers: def.bit("HasInitializers")?,
        })
    };
    let header = |def: Def<'r>| {
        Ok(Directive { text: leak_str(def.string("Text")?), condition: model.predicates(def)? })
    };
    Ok(Some(ModuleSyntax {
        local_prefix: leak_str(local_prefix),
        headers: leak(model.read_all("ModuleHeader", header)),
        spaces: leak(syntax.list("Spaces")?.into_iter().map(space).collect::<Result<Vec<_>>>()?),
        attributes,
        variable_attributes,
        forms: leak(forms),
    }))
}

//! Checks of single records that no table is made from.

use crate::model::{Model, Result, field_span};
use rustc_hash::FxHashMap;
use tdgen_lang::{Dag, Def, Diagnostic, Value};

/// The warnings that a record's `AllowedWarnings` can name.
const WARNINGS: [&str; 10] = [
    "ambiguous-length",
    "ambiguous-text",
    "duplicate-text",
    "hidden-predicate",
    "hole",
    "shadowed-pattern",
    "shared-register",
    "undefined-bits",
    "unreachable-pattern",
    "weak-ordering",
];

pub(super) fn check(model: &Model<'_>) {
    for def in model.records.defs().filter(|def| !def.is_prelude()) {
        if def.field("AllowedWarnings").is_some() {
            model.check(def, check_allowed_warnings(def));
        }
    }
    model.read_all("PatFrags", check_fragment);
    for (def, class) in &model.classes {
        if class.members.is_empty() && !class.types.is_empty() {
            let error = Diagnostic::error("bad-register-set", format!("`{def}` has no registers"));
            model.report(*def, error.at(field_span(*def, "MemberList")));
        }
    }
    check_register_names(model);
    check_class_members(model);
}

fn check_allowed_warnings(def: Def<'_>) -> Result<()> {
    let names = def.list::<&str>("AllowedWarnings")?;
    let Some(name) = names.into_iter().find(|name| !WARNINGS.contains(name)) else { return Ok(()) };
    Err(Diagnostic::error("unknown-name", format!("`{name}` is no warning that can be allowed"))
        .at(field_span(def, "AllowedWarnings"))
        .with_note(format!("those are {}", WARNINGS.join(", ")))
        .with_suggestion(name, WARNINGS))
}

/// An operand that a fragment's body leaves out would be matched by nothing.
fn check_fragment(def: Def<'_>) -> Result<()> {
    if def.is_prelude() {
        return Ok(());
    }
    for body in def.list::<Dag<'_>>("Fragments")? {
        let (mut names, mut pending) = (Vec::new(), vec![body]);
        while let Some(dag) = pending.pop() {
            names.push(dag.operator_name());
            for arg in dag.args() {
                names.push(arg.name);
                if let Value::Dag(inner) = arg.value {
                    pending.push(inner);
                }
            }
        }
        let unused = def.dag("Operands")?.args().find(|operand| !names.contains(&operand.name));
        if let Some((name, span)) = unused.and_then(|arg| Some((arg.name?, arg.span))) {
            let message = format!("the fragment `{def}` never uses its operand `${name}`");
            return Err(Diagnostic::error("input-not-bound", message)
                .at(span)
                .with_secondary(body.span(), format!("its body is `{body}`")));
        }
    }
    Ok(())
}

/// The assembler could not tell two registers of a class apart.
fn check_register_names(model: &Model<'_>) {
    for (_, class) in &model.classes {
        for (index, id) in class.members.iter().enumerate() {
            let (def, register) = &model.registers[id.index()];
            let mut earlier = class.members[..index].iter().map(|id| &model.registers[id.index()]);
            let name = register.asm_name;
            if let Some((other, _)) =
                earlier.find(|(_, it)| it.asm_name == name && !name.is_empty())
            {
                let (first, second) = (*def.min(other), *def.max(other));
                let message = format!("`{second}` and `{first}` are both written `{name}`");
                let error = Diagnostic::error("duplicate-name", message);
                model.report(second, error.with_secondary(first.span(), "the other one is here"));
            }
        }
    }
}

/// A class has one view of each register, or else an operand could be given either.
fn check_class_members(model: &Model<'_>) {
    for (def, class) in &model.classes {
        let mut views = FxHashMap::default();
        for register in class.members.iter().map(|&id| model.register(id)) {
            if let Some(other) = views.insert((register.unit, register.bit_offset), register.name) {
                let message =
                    format!("`{def}` has both `{other}` and `{}`, which overlap", register.name);
                let error = Diagnostic::error("overlapping-registers", message);
                model.report(*def, error.at(field_span(*def, "MemberList")));
                break;
            }
        }
    }
}

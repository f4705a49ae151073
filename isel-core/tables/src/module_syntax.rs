//! The text of a module, for a target that declares everything and has no sections.

use crate::ConditionId;
use crate::output::{Directive, Template};

/// A template of a `ModuleSyntax`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Variable,
    Address,
    Signature,
    Parameter,
    CallVariable,
    Declaration,
    FunctionStart,
    FunctionEnd,
    Registers,
}

/// Indexed by [`Form`]: the field, and the names of its operands.
pub const FORMS: [(&str, &[&str]); 9] = [
    (
        "Variable",
        &["name", "space", "align", "bits", "count", "values", "external", "weak", "public"],
    ),
    ("Address", &["name", "offset", "generic"]),
    ("Signature", &["name", "result", "parameters", "entry", "external", "weak", "public"]),
    ("Parameter", &["name", "bits", "size", "align"]),
    ("CallVariable", &["parameter"]),
    ("Declaration", &["signature"]),
    (
        "FunctionStart",
        &["signature", "attributes", "entry", "registers", "frame_size", "frame_align"],
    ),
    ("FunctionEnd", &[]),
    ("Registers", &["name", "bits", "boolean", "count"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableSpace {
    pub number: u32,
    pub name: &'static str,
    pub has_initializers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleSyntax {
    pub local_prefix: &'static str,
    pub headers: &'static [Directive],
    pub spaces: &'static [VariableSpace],
    pub attributes: &'static [AttributeFormat],
    pub variable_attributes: &'static [AttributeFormat],
    /// Indexed by [`Form`].
    pub forms: &'static [Template],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttributeFormat {
    pub key: &'static str,
    /// The annotations that older IR has for the numbers in the value.
    pub annotations: &'static [&'static str],
    /// Over the value.
    pub format: Template,
}

impl ModuleSyntax {
    pub fn header(&self, holds: impl Fn(ConditionId) -> bool) -> &'static str {
        self.headers.iter().rfind(|header| holds(header.condition)).map_or("", |last| last.text)
    }
}

/// What a template prints of a call whose arguments are variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CallText {
    Variables,
    Arguments,
    Parameters,
    Result,
}

/// The part of an [`Abi`](crate::Abi) whose arguments are variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeclaredAbi {
    pub address_space: u32,
    pub is_entry: bool,
    pub annotation: &'static str,
}

//! Fills in the templates of a `ModuleSyntax`, whose operands are all text.

use crate::code::{Prototype, Variable, VariableNames};
use crate::stream::Declaration;
use isel_tables::module_syntax::{CallText, FORMS, Form, ModuleSyntax};
use isel_tables::output::{Output, Piece, Template};

#[derive(Clone, Copy)]
pub(in crate::print) struct Forms {
    pub output: &'static Output,
    pub syntax: &'static ModuleSyntax,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Linkage {
    External,
    Weak,
    Public,
    Local,
}

impl Linkage {
    /// `$external`, `$weak` and `$public`.
    pub fn flags(self) -> [Vec<u8>; 3] {
        [Self::External, Self::Weak, Self::Public].map(|each| number(u8::from(each == self)))
    }
}

pub(super) fn number(value: impl itoa::Integer) -> Vec<u8> {
    itoa::Buffer::new().format(value).into()
}

pub(super) fn with_commas(items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    Vec::from_iter(items).join(&b", "[..])
}

impl Forms {
    /// The text for those of the attributes that have a format.
    pub fn attributes(
        self,
        formats: &[isel_tables::module_syntax::AttributeFormat],
        symbol: &Declaration<'_>,
    ) -> Vec<u8> {
        let text = |each: &isel_tables::module_syntax::AttributeFormat| {
            let (_, value) =
                symbol.interface.as_ref()?.attributes.iter().rfind(|(key, _)| *key == each.key)?;
            Some(self.run(each.format, &[value.as_bytes()]))
        };
        formats.iter().filter_map(text).flatten().collect()
    }

    /// `operands` are in the order of [`FORMS`].
    pub(super) fn fill(self, form: Form, operands: &[&[u8]]) -> Vec<u8> {
        debug_assert_eq!(operands.len(), FORMS[form as usize].1.len());
        self.run(self.syntax.forms[form as usize], operands)
    }

    pub(super) fn run(self, template: Template, operands: &[&[u8]]) -> Vec<u8> {
        let mut out = Vec::new();
        let mut pieces = self.output.pieces[template as usize..].iter();
        let is_present = |index: usize| !matches!(operands[index], b"" | b"0");
        while let Some(&piece) = pieces.next() {
            match piece {
                Piece::Text(text) => out.extend_from_slice(self.output.text(text).as_bytes()),
                Piece::Operand(index, _) => out.extend_from_slice(operands[usize::from(index)]),
                Piece::Unless(_, tested, _)
                    if (0..operands.len()).any(|at| tested >> at & 1 != 0 && is_present(at)) => {}
                Piece::Unless(_, _, count) | Piece::Skip(count) => {
                    pieces = pieces.as_slice()[count.into()..].iter()
                }
                _ => break,
            }
        }
        out
    }

    fn argument_name(self, names: VariableNames, index: usize) -> Vec<u8> {
        format!("{}{}{index}", self.syntax.local_prefix, names.argument).into()
    }

    fn parameter(self, name: &[u8], variable: Variable) -> Vec<u8> {
        let bits = if let Variable::Number { bits } = variable { bits } else { 0 };
        let [bits, size, align] = [bits.into(), variable.size(), variable.align()].map(number);
        self.fill(Form::Parameter, &[name, &bits, &size, &align])
    }

    fn parameters(
        self,
        prototype: &Prototype,
        names: VariableNames,
    ) -> impl Iterator<Item = Vec<u8>> {
        let parameters = prototype.parameters.iter().enumerate();
        parameters
            .map(move |(index, &each)| self.parameter(&self.argument_name(names, index), each))
    }

    fn result(self, prototype: &Prototype, names: VariableNames) -> Option<Vec<u8>> {
        let name = [self.syntax.local_prefix, names.result].concat();
        Some(self.parameter(name.as_bytes(), prototype.result?))
    }

    pub(super) fn signature(
        self,
        name: &[u8],
        prototype: &Prototype,
        is_entry: bool,
        linkage: Linkage,
    ) -> Vec<u8> {
        let result = self.result(prototype, VariableNames::OWN).unwrap_or_default();
        let parameters = with_commas(self.parameters(prototype, VariableNames::OWN));
        let (entry, [external, weak, public]) = (number(u8::from(is_entry)), linkage.flags());
        self.fill(Form::Signature, &[name, &result, &parameters, &entry, &external, &weak, &public])
    }

    pub fn call(self, prototype: &Prototype, text: CallText) -> Vec<u8> {
        let names = VariableNames::OF_CALL;
        let (parameters, result) =
            (self.parameters(prototype, names), self.result(prototype, names));
        match text {
            CallText::Variables => parameters
                .chain(result)
                .flat_map(|each| self.fill(Form::CallVariable, &[&each]))
                .collect(),
            CallText::Arguments => with_commas(
                (0..prototype.parameters.len()).map(|index| self.argument_name(names, index)),
            ),
            CallText::Parameters => with_commas(parameters),
            CallText::Result => result.unwrap_or_default(),
        }
    }
}

//! Finds two instructions that can have the same bits, or the same text.

use super::encoding::members;
use super::is_pseudo;
use crate::model::{Instruction, Model, field_span};
use isel_tables::OperandKind;
use isel_tables::output::{Encoding, Field};
use rustc_hash::FxHashMap;
use tdgen_lang::Diagnostic;

struct Shape<'a, 'r> {
    instruction: &'a Instruction<'r>,
    bytes: u8,
    fixed: u128,
    /// The bits that no operand fills.
    mask: u128,
    fields: &'static [Field],
}

pub(super) fn check(model: &Model<'_>, encodings: &[Encoding]) {
    let mut shapes: Vec<Shape> = Vec::new();
    for instruction in &model.instructions {
        let Encoding::Bits { bytes, fixed, fields } = encodings[instruction.id.index()] else {
            continue;
        };
        let def = instruction.def;
        if bytes == 0 || is_pseudo(instruction) || def.bit("isCodeGenOnly") == Ok(true) {
            continue;
        }
        let mask = fields.iter().fold(u128::MAX, |mask, field| mask & !field.scatter(-1));
        let shape = Shape { instruction, bytes, fixed, mask, fields };
        match shapes.iter().find(|earlier| earlier.collides(model, &shape)) {
            Some(earlier) => {
                let (other, digits) = (earlier.instruction.def, usize::from(bytes) * 2);
                let bits = earlier.fixed | fixed;
                let message =
                    format!("`{def}` and `{other}` can both be encoded as 0x{bits:0digits$x}");
                let error = Diagnostic::error("duplicate-encoding", message)
                    .with_secondary(other.span(), format!("`{other}` is here"))
                    .with_help(
                        "if they are the same machine instruction, set isCodeGenOnly on one",
                    );
                model.report(def, error);
            }
            None => shapes.push(shape),
        }
    }
    check_texts(model, &shapes);
}

/// An assembler would make one instruction of both, so assembly and objects would differ.
fn check_texts<'r>(model: &Model<'r>, shapes: &[Shape<'_, 'r>]) {
    let mut seen = FxHashMap::default();
    for &Shape { instruction, bytes, .. } in shapes {
        let (def, text) =
            (instruction.def, instruction.def.string("AsmString").unwrap_or_default());
        let operands: Vec<_> = instruction.written.iter().map(|it| (it.name, it.def)).collect();
        let other = *seen.entry((text, operands, bytes, instruction.condition)).or_insert(def);
        if other != def && !model.allows(other, "duplicate-text") {
            let message =
                format!("`{def}` and `{other}` are both written `{text}`, but their bits differ");
            let warning =
                Diagnostic::warning("duplicate-text", message).at(field_span(def, "AsmString"));
            model.report(def, warning.with_secondary(other.span(), format!("`{other}` is here")));
        }
    }
}

impl Shape<'_, '_> {
    fn collides(&self, model: &Model<'_>, other: &Self) -> bool {
        let (a, b) = (self.instruction.condition, other.instruction.condition);
        self.bytes == other.bytes
            && (self.fixed ^ other.fixed) & self.mask & other.mask == 0
            && model.is_possible(model.both(a, b))
            && self.can_imitate(model, other)
            && other.can_imitate(model, self)
    }

    /// Whether the operands can supply the bits that `other` fixes.
    fn can_imitate(&self, model: &Model<'_>, other: &Self) -> bool {
        self.fields.iter().all(|field| {
            let (wanted, known) = (field.gather(other.fixed), field.gather(other.mask));
            let operand = &self.instruction.operands[usize::from(field.operand)];
            let names = operand.def.list::<&str>("PrintNames").map_or(0, |names| names.len());
            let gives = |value: i64| {
                let encoded = field.value.map_or(value, |expr| model.evaluate(expr, value));
                encoded as u64 & known == wanted
            };
            match operand.kind {
                _ if known == 0 => true,
                OperandKind::Register { class, .. } => members(model, class)
                    .iter()
                    .any(|&id| gives(model.register(id).encoding.into())),
                OperandKind::Immediate { range: Some(range) } => {
                    let spare = field.mask().leading_zeros();
                    let likely = [wanted as i64, (wanted as i64) << spare >> spare];
                    let mut values = likely.into_iter().chain(-256..=256);
                    values.any(|value| model.evaluate(range, value) != 0 && gives(value))
                }
                _ if names > 0 => (0..names as i64).any(gives),
                _ => true,
            }
        })
    }
}

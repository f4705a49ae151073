//! Finds bits and text that cannot be read back in one way.

use super::encoding::members;
use super::is_pseudo;
use crate::model::{Instruction, Model, field_span};
use isel_tables::output::{Encoding, Field, Piece, Style};
use isel_tables::{InstFlags, OperandKind};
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
        if bytes == 0
            || instruction.flags.any(InstFlags::PARSER_ONLY)
            || is_pseudo(instruction)
            || def.bit("isCodeGenOnly") == Ok(true)
        {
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
    check_lengths(model, &shapes);
}

/// A decoder could not tell where such an instruction ends.
fn check_lengths<'r>(model: &Model<'r>, shapes: &[Shape<'_, 'r>]) {
    let is_big_endian = model.architectures.iter().all(|(_, mode)| mode.is_big_endian());
    let longest = shapes.iter().map(|shape| shape.bytes).max().unwrap_or(0);
    for short in shapes.iter().filter(|short| short.bytes < longest && !short.is_fallback()) {
        let starts = |long: &&Shape<'_, 'r>| {
            let (head, tail) =
                (8 * u32::from(short.bytes), 8 * u32::from(long.bytes - short.bytes));
            let [head_at, tail_at] = if is_big_endian { [tail, 0] } else { [0, head] };
            let known = short.mask & long.mask >> head_at & u128::MAX >> (128 - head);
            // Fixed bits in the rest tell a sequence of instructions from its first one.
            (short.fixed ^ long.fixed >> head_at) & known == 0
                && long.mask >> tail_at & u128::MAX >> (128 - tail) == 0
                && model.is_possible(
                    model.both(short.instruction.condition, long.instruction.condition),
                )
        };
        let found = shapes.iter().filter(|long| long.bytes > short.bytes).find(starts);
        if let Some((def, long)) = found.map(|long| (short.instruction.def, long.instruction.def))
            && !model.allows(long, "ambiguous-length")
        {
            let message = format!(
                "the bytes of `{def}` can be the start of `{long}`, so a disassembler cannot tell them apart"
            );
            let warning = Diagnostic::warning("ambiguous-length", message);
            model.report(def, warning.with_secondary(long.span(), format!("`{long}` is here")));
        }
    }
}

/// With nothing between two operands, 1 and 23 look like 12 and 3.
pub(super) fn check_operands_apart<'r>(
    model: &Model<'r>,
    instruction: &Instruction<'r>,
    pieces: &[Piece],
) {
    let number = |piece: Piece| match piece {
        Piece::Operand(index, Style::Bare | Style::Magnitude | Style::Unsigned(_)) => {
            Some(&instruction.operands[usize::from(index)])
                .filter(|operand| !matches!(operand.kind, OperandKind::Register { .. }))
        }
        _ => None,
    };
    for pair in pieces.windows(2) {
        if let (Piece::Operand(first, Style::Bare), Some(second)) = (pair[0], number(pair[1])) {
            let (def, first, second) =
                (instruction.def, &instruction.operands[usize::from(first)].name, &second.name);
            let message = format!(
                "nothing stands between `${first}` and `${second}`, so an assembler cannot tell where one ends"
            );
            model.report(
                def,
                Diagnostic::warning("ambiguous-text", message).at(field_span(def, "AsmString")),
            );
        }
    }
}

/// An assembler would make one instruction of both, so assembly and objects would differ.
fn check_texts<'r>(model: &Model<'r>, shapes: &[Shape<'_, 'r>]) {
    let mut seen = FxHashMap::default();
    for &Shape { instruction, bytes, .. } in shapes.iter().filter(|shape| !shape.is_fallback()) {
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
    fn is_fallback(&self) -> bool {
        self.instruction.flags.any(InstFlags::FALLBACK)
    }

    fn collides(&self, model: &Model<'_>, other: &Self) -> bool {
        let (a, b) = (self.instruction.condition, other.instruction.condition);
        self.bytes == other.bytes
            && self.is_fallback() == other.is_fallback()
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

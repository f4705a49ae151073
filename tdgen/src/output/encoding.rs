//! Reads an instruction's encoding, and checks that it keeps every bit of every operand.

use super::elf::Fixups;
use super::text::Pool;
use super::{is_pseudo, needless_operands};
use crate::leak::leak;
use crate::model::{Instruction, Model, Operand, Result, field_span};
use isel_tables::output::{BitRun, Encoding, Field};
use isel_tables::{ByteField, ClassId, ExprId, OperandKind, RegId};
use tdgen_lang::{Assignment, Bit, Bits, Dag, Def, Diagnostic, Value};

pub(super) fn read<'r>(
    model: &Model<'r>,
    pool: &mut Pool,
    fixups: &Fixups<'r>,
    instruction: &Instruction<'r>,
) -> Result<Encoding> {
    let def = instruction.def;
    let form = def.string("EncoderForm")?;
    if !form.is_empty() {
        if model.target.string("Encoder")?.is_empty() {
            let message = format!("`{def}` has an EncoderForm, but the target names no Encoder");
            return Err(
                Diagnostic::error("bad-encoding", message).at(field_span(def, "EncoderForm"))
            );
        }
        return Ok(Encoding::External {
            form: pool.text(form),
            fixup: fixups.named_by(def, "Fixup"),
        });
    }
    let bits = def.field("Inst").and_then(|field| field.value().as_bits());
    let is_blank = def.string("AsmString")?.trim().is_empty();
    match bits {
        _ if is_blank && instruction.operands.is_empty() && instruction.defs.is_empty() => {
            Ok(Encoding::Bits { bytes: 0, fixed: 0, fields: &[] })
        }
        Some(_) if is_pseudo(instruction) && is_blank => Ok(Encoding::None),
        Some(bits) if is_pseudo(instruction) && bits.is_unset() => Ok(Encoding::None),
        Some(bits) if instruction.operands.len() <= 64 => {
            Reader { model, fixups, instruction, def }.bits(bits)
        }
        _ => Ok(Encoding::None),
    }
}

/// The registers that an operand of this class may be.
pub(super) fn members(model: &Model<'_>, class: ClassId) -> Vec<RegId> {
    let classes = [&[class], &model.class(class).by_pointer_type[..]].concat();
    classes.into_iter().flat_map(|class| &model.class(class).members).copied().collect()
}

/// Constants at which a range is likely to begin or end.
fn corner_values(bits: u32) -> impl Iterator<Item = i64> {
    let around =
        |shift: u32| [0, 1, 2, 4, 8, 16, 4096].map(|less| (1i64 << shift).wrapping_sub(less));
    let spare = 64 - bits.clamp(1, 64);
    let magnitudes = (0..=32).chain((5..64).flat_map(around));
    magnitudes
        .flat_map(|value| [value, value.wrapping_neg()])
        .map(move |value| value << spare >> spare)
}

fn describe(bits: &[usize]) -> String {
    let runs = bits.chunk_by(|a, b| a + 1 == *b).rev().map(|run| match run {
        [first, .., last] => format!("{last}-{first}"),
        _ => run[0].to_string(),
    });
    let noun = if bits.len() == 1 { "bit" } else { "bits" };
    format!("{noun} {}", runs.collect::<Vec<_>>().join(", "))
}

fn shared_bits(a: &Assignment<'_>, b: &Assignment<'_>) -> Vec<usize> {
    let (a, b) = (a.bits.unwrap_or_default(), b.bits.unwrap_or_default());
    let mut shared: Vec<usize> =
        a.iter().filter(|bit| b.contains(bit)).map(|&bit| bit as usize).collect();
    shared.sort_unstable();
    shared
}

struct Reader<'a, 'r> {
    model: &'a Model<'r>,
    fixups: &'a Fixups<'r>,
    instruction: &'a Instruction<'r>,
    def: Def<'r>,
}

impl<'r> Reader<'_, 'r> {
    fn bits(&self, bits: Bits<'r>) -> Result<Encoding> {
        let (def, width) = (self.def, bits.width());
        if width % 8 != 0 || width > 128 {
            let message =
                format!("`Inst` has {width} bits; it must be whole bytes, and at most 16");
            return Err(Diagnostic::error("bad-encoding", message));
        }
        let size = def.int("Size")?;
        if size != 0 && size != width as i64 / 8 {
            let message = format!("`{def}` has a Size of {size} bytes, but {width} bits in `Inst`");
            return Err(Diagnostic::error("bad-encoding", message).at(field_span(def, "Size")));
        }
        self.check_overlaps()?;

        let dont_care: Vec<usize> = def.list("DontCareBits")?;
        let (mut fixed, mut unset) = (0, Vec::new());
        let mut runs = vec![Vec::<BitRun>::new(); self.instruction.operands.len()];
        for (to, bit) in bits.iter().enumerate() {
            match bit {
                Bit::Zero => {}
                Bit::One => fixed |= 1 << to,
                Bit::Field { name, index } if index < 64 && name != "Inst" => {
                    let (runs, from, to) =
                        (&mut runs[self.operand_of(name)?], index as u8, to as u8);
                    match runs.last_mut() {
                        Some(run) if (run.from + run.width, run.to + run.width) == (from, to) => {
                            run.width += 1;
                        }
                        _ => runs.push(BitRun { from, to, width: 1 }),
                    }
                }
                _ if dont_care.contains(&to) => {}
                _ => unset.push(to),
            }
        }
        if !unset.is_empty() {
            let message = format!("nothing sets {} of the `Inst` of `{def}`", describe(&unset));
            return Err(Diagnostic::error("encoding-bits-unset", message)
                .with_help("give each bit a value, or list it in DontCareBits"));
        }

        let encoded = runs.iter().rev().fold(0, |set, runs| set << 1 | u64::from(!runs.is_empty()));
        let accounted = needless_operands(self.model, self.instruction, encoded)?;
        let mut fields = Vec::new();
        for (index, (runs, operand)) in runs.into_iter().zip(&self.instruction.operands).enumerate()
        {
            if !runs.is_empty() {
                fields.push(self.field(index, operand, runs)?);
            } else if accounted >> index & 1 == 0 {
                let field = operand.name.replace('.', "_");
                let message = format!("the `Inst` of `{def}` has no field for `${}`", operand.name);
                return Err(Diagnostic::error("operand-not-encoded", message)
                    .at(operand.span)
                    .with_help(format!("declare `bits<N> {field}` and put it in `Inst`, or list the operand in HiddenOperands")));
            }
        }
        Ok(Encoding::Bits { bytes: (width / 8) as u8, fixed, fields: leak(fields) })
    }

    /// A def or a class may override the bits of a superclass, but not its own.
    fn check_overlaps(&self) -> Result<()> {
        let lets = self.def.field("Inst").map(|field| field.assignments()).unwrap_or_default();
        for (index, later) in lets.iter().enumerate() {
            for earlier in lets[..index].iter().filter(|earlier| earlier.class == later.class) {
                let shared = shared_bits(earlier, later);
                if !shared.is_empty() && earlier.span != later.span {
                    return Err(self.overlap(earlier, later, &shared));
                }
            }
        }
        Ok(())
    }

    fn overlap(
        &self,
        earlier: &Assignment<'_>,
        later: &Assignment<'_>,
        bits: &[usize],
    ) -> Diagnostic {
        let (lost, bits) = (self.model.records.sources().text(earlier.value_span), describe(bits));
        let message = format!("this overwrites {bits} of `Inst`, where `{lost}` is");
        Diagnostic::error("encoding-overlap", message)
            .at(later.span)
            .with_secondary(earlier.span, format!("`{lost}` is put here"))
    }

    fn operand_of(&self, field: &str) -> Result<usize> {
        let operands = &self.instruction.operands;
        let whole = |each: &Operand<'_>| each.name.replace('.', "_") == field;
        let only_part = self
            .instruction
            .written
            .iter()
            .find(|each| each.name == field && each.parts.len() == 1);
        let mut parts = (0..operands.len()).filter(|&index| operands[index].part == Some(field));
        let part = parts.next().filter(|_| parts.next().is_none());
        let found = operands.iter().position(whole).or(only_part.map(|each| each.parts.start));
        found.or(part).ok_or_else(|| {
            let def = self.def;
            let message =
                format!("`{def}` encodes `{field}`, which is no operand and has no value");
            let names = operands.iter().map(|each| each.name.replace('.', "_"));
            let mut error = Diagnostic::error("field-without-operand", message)
                .with_suggestion(field, names.filter(|name| def.field(name).is_none()))
                .with_help(format!("add an operand `${field}`, or write `let {field} = 0;`"));
            if let Some(declared) = def.field(field) {
                error =
                    error.with_secondary(declared.declaration_span(), "the field is declared here");
            }
            error
        })
    }

    fn field(&self, index: usize, operand: &Operand<'r>, runs: Vec<BitRun>) -> Result<Field> {
        let mut field = Field {
            operand: index as u8,
            value: None,
            fixup: None,
            runs: leak(runs),
            is_signed: false,
        };
        if let OperandKind::Register { class, .. } = operand.kind {
            if operand.def.is_subclass_of("RegisterClass") {
                field.value = self.model.expression(operand.def, "EncodedValue")?;
            }
            let encoded = |number: u16| {
                field.value.map_or(number.into(), |expr| self.model.evaluate(expr, number.into()))
            };
            self.check_distinct(class, &encoded)?;
            let mut registers =
                members(self.model, class).into_iter().map(|id| self.model.register(id));
            return match registers.find(|each| !field.holds(encoded(each.encoding), false)) {
                Some(lost) => {
                    let value = format!("`{}`, whose encoding is {}", lost.name, lost.encoding);
                    Err(self.too_narrow(operand, &field, &value))
                }
                None => Ok(field),
            };
        }
        field.value = self.model.expression(operand.def, "EncodedValue")?;
        let named = |def| self.fixups.named_by(def, "Fixup");
        field.fixup = named(self.def).or(named(operand.def));
        match operand.kind {
            OperandKind::Immediate { range } => {
                field.is_signed = self.check_range(operand, &field, range)?
            }
            _ => field.fixup = field.fixup.or(Some(ByteField::PcRel32 as u16)),
        }
        Ok(field)
    }

    fn check_distinct(&self, class: ClassId, encoded: &dyn Fn(u16) -> i64) -> Result<()> {
        let class = self.model.class(class);
        let all = class.members.iter().map(|id| &self.model.registers[id.index()]);
        for (index, (def, register)) in all.clone().enumerate() {
            let mut earlier = all.clone().take(index);
            if let Some((other, _)) =
                earlier.find(|(_, it)| encoded(it.encoding) == encoded(register.encoding))
            {
                let (first, second) = (*def.min(other), *def.max(other));
                let message = format!(
                    "`{second}` and `{first}` are both in `{}`, and both are encoded as {}",
                    class.name,
                    encoded(register.encoding)
                );
                return Err(second.explain(
                    Diagnostic::error("duplicate-encoding", message)
                        .at(field_span(second, "HWEncoding"))
                        .with_secondary(first.span(), format!("`{first}` is here")),
                ));
            }
        }
        Ok(())
    }

    /// Every constant that can reach the operand must fit, all as signed or all as unsigned. Says
    /// whether some are negative.
    fn check_range(
        &self,
        operand: &Operand<'r>,
        field: &Field,
        range: Option<ExprId>,
    ) -> Result<bool> {
        let names: Vec<&str> = operand.def.list("PrintNames")?;
        let range = match (range, self.pattern_leaf(&operand.name)) {
            (Some(range), _) => Some(range),
            _ if !names.is_empty() => None,
            (None, Some(leaf)) if leaf.is_subclass_of("ImmLeaf") => {
                self.model.expression(leaf, "PredicateCode")?
            }
            (None, Some(leaf)) if leaf == operand.def || ["imm", "timm"].contains(&leaf.name()) => {
                None
            }
            (None, _) => return Ok(false),
        };
        let bits = self.model.value_type(operand.def.def("Type")?)?.bits();
        let accepts = |&value: &i64| match range {
            Some(range) => self.model.evaluate(range, value) != 0,
            None => names.is_empty() || (0..names.len() as i64).contains(&value),
        };
        let mut values: Vec<i64> =
            corner_values(if bits == 0 { 64 } else { bits }).filter(accepts).collect();
        values.sort_by_key(|value| value.unsigned_abs());
        let misfit = |signed| {
            let encoded =
                |value| field.value.map_or(value, |expr| self.model.evaluate(expr, value));
            values.iter().position(|&value| !field.holds(encoded(value), signed))
        };
        match (misfit(true), misfit(false)) {
            (Some(a), Some(b)) => {
                let help = "give the operand an ImmLeaf whose range the field can hold";
                Err(self.too_narrow(operand, field, &values[a.max(b)].to_string()).with_help(help))
            }
            (_, as_unsigned) => Ok(as_unsigned.is_some()),
        }
    }

    /// What the instruction's own pattern matches the operand with.
    fn pattern_leaf(&self, name: &str) -> Option<Def<'r>> {
        let mut pending: Vec<Dag<'r>> = self.def.list("Pattern").ok()?;
        while let Some(dag) = pending.pop() {
            for arg in dag.args() {
                match arg.value {
                    Value::Dag(inner) => pending.push(inner),
                    Value::Def(leaf) if arg.name == Some(name) => return Some(leaf),
                    _ => {}
                }
            }
        }
        None
    }

    fn too_narrow(&self, operand: &Operand<'r>, field: &Field, value: &str) -> Diagnostic {
        let name = operand.name.replace('.', "_");
        let lets = self.def.field("Inst").map(|field| field.assignments()).unwrap_or_default();
        let sources = self.model.records.sources();
        for (index, earlier) in lets.iter().enumerate() {
            if sources.text(earlier.value_span).split('{').next() == Some(&name) {
                for later in &lets[index + 1..] {
                    let shared = shared_bits(earlier, later);
                    if !shared.is_empty() {
                        return self.overlap(earlier, later, &shared);
                    }
                }
            }
        }
        let kept: Vec<usize> = (0..64).filter(|bit| field.mask() >> bit & 1 != 0).collect();
        let (def, name, kept) = (self.def, &operand.name, describe(&kept));
        let message = format!("`${name}` can be {value}, but `{def}` encodes only its {kept}");
        Diagnostic::error("field-too-narrow", message).at(operand.span)
    }
}

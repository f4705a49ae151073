//! Reads instructions back from their bits, by running each `bits<N> Inst` backwards.
//!
//! A decoding is kept only if encoding it gives the same bits.

use crate::code::Operand;
use crate::{Subtarget, operands, relocation};
use isel_tables::output::{Encoding, Field, NO_TEMPLATE, Piece};
use isel_tables::{
    InstFlags, InstId, OperandInfo, OperandKind, RegId, TemplateOperand, TemplateStep,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::cmp::Reverse;

pub(crate) type Operands = SmallVec<[Operand; 8]>;

/// The bits of one instruction.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub opcode: InstId,
    pub bytes: u8,
    /// The bits that no operand has, and their values.
    mask: u128,
    fixed: u128,
    pub fields: &'static [Field],
}

impl Shape {
    pub fn all(subtarget: &Subtarget) -> impl Iterator<Item = Self> + use<> {
        (0..).map(InstId).zip(subtarget.tables.output.encodings).filter_map(
            |(opcode, &encoding)| {
                let Encoding::Bits { bytes: bytes @ 1.., fixed, fields } = encoding else {
                    return None;
                };
                let open = fields.iter().fold(0, |open, field| open | field.scatter(-1));
                Some(Self {
                    opcode,
                    bytes,
                    mask: u128::MAX >> (128 - 8 * u32::from(bytes)) & !open,
                    fixed,
                    fields,
                })
            },
        )
    }

    /// The instruction's bits, if `code` starts with such an instruction.
    pub fn matches(&self, subtarget: &Subtarget, code: &[u8]) -> Option<u128> {
        Some(subtarget.number(code.get(..self.bytes.into())?))
            .filter(|bits| bits & self.mask == self.fixed)
    }

    /// How many bits it fixes.
    pub fn particularity(&self) -> u32 {
        self.mask.count_ones()
    }
}

pub(crate) struct Decoded {
    pub opcode: InstId,
    pub bytes: usize,
    /// A distance is a number, as the field has it.
    pub operands: Operands,
    /// The operand that is one, and the distance from the instruction's first byte.
    pub distance: Option<(usize, i64)>,
}

pub(crate) struct Decoder<'a> {
    subtarget: &'a Subtarget,
    /// In the order in which they are tried.
    shapes: Vec<Shape>,
    /// Which byte of an instruction tells the most, and the shapes for each of its values.
    key: usize,
    by_key: Vec<Vec<u32>>,
    /// For each `EncodedValue` and range, by the field's bits: the number that has them.
    inverses: FxHashMap<(u32, Option<u32>, u64), FxHashMap<u64, i64>>,
}

impl<'a> Decoder<'a> {
    /// Knows the instructions that pass `is_wanted`. Those that the subtarget has come first.
    pub fn new(subtarget: &'a Subtarget, is_wanted: &dyn Fn(InstId) -> bool) -> Self {
        let (tables, output) = (subtarget.tables, &subtarget.tables.output);
        let is_one = |shape: &Shape| {
            let template = output.variants[0].instructions[shape.opcode.index()];
            let mut pieces =
                output.pieces[template as usize..].iter().take_while(|&&piece| piece != Piece::End);
            template != NO_TEMPLATE
                && !tables.form(shape.opcode).flags.any(InstFlags::PARSER_ONLY)
                && !pieces.any(
                    |piece| matches!(piece, &Piece::Text(text) if output.text(text).contains('\n')),
                )
        };
        let mut shapes: Vec<_> = Shape::all(subtarget)
            .filter(|shape| is_one(shape) && is_wanted(shape.opcode))
            .collect();
        shapes.sort_by_key(|shape| {
            let info = tables.form(shape.opcode);
            (
                !subtarget.holds(info.condition),
                info.flags.any(InstFlags::FALLBACK),
                Reverse(shape.particularity()),
            )
        });
        let shortest = shapes.iter().map(|shape| usize::from(shape.bytes)).min().unwrap_or(1);
        let buckets = |key: usize| {
            let byte = |shape: &Shape, bits: u128| {
                subtarget.in_order(&mut bits.to_le_bytes()[..shape.bytes.into()])[key]
            };
            let mut all = vec![Vec::new(); 256];
            for (index, shape) in (0..).zip(&shapes) {
                let (mask, fixed) = (byte(shape, shape.mask), byte(shape, shape.fixed));
                (0..=u8::MAX)
                    .filter(|value| value & mask == fixed)
                    .for_each(|value| all[usize::from(value)].push(index));
            }
            (key, all)
        };
        let largest = |(_, all): &(usize, Vec<Vec<u32>>)| all.iter().map(Vec::len).max();
        let (key, by_key) = (0..shortest).map(buckets).min_by_key(largest).unwrap_or_default();
        Self { subtarget, shapes, key, by_key, inverses: FxHashMap::default() }
    }

    /// The length of the subtarget's shortest instruction; `None` if it knows none.
    pub fn shortest(&self) -> Option<usize> {
        let lacks = |shape: &Shape| {
            !self.subtarget.holds(self.subtarget.tables.form(shape.opcode).condition)
        };
        self.shapes.iter().map(|shape| (lacks(shape), shape.bytes.into())).min().map(|each| each.1)
    }

    pub fn decode(&mut self, code: &[u8]) -> Option<Decoded> {
        let key = usize::from(*code.get(self.key)?);
        (0..self.by_key[key].len()).find_map(|index| {
            let shape = self.shapes[self.by_key[key][index] as usize];
            self.operands(shape, shape.matches(self.subtarget, code)?)
        })
    }

    fn operands(
        &mut self,
        Shape { opcode, bytes, fields, .. }: Shape,
        bits: u128,
    ) -> Option<Decoded> {
        let tables = self.subtarget.tables;
        let described = tables.form(opcode).operands;
        let mut decoded =
            Decoded { opcode, bytes: bytes.into(), operands: SmallVec::new(), distance: None };
        for (index, operand) in described.iter().enumerate() {
            let field = fields.iter().find(|field| usize::from(field.operand) == index);
            let value = match (operand.kind, field) {
                (OperandKind::Register { class, .. }, Some(field)) => {
                    let has_bits = |id: &RegId| {
                        let number = relocation::encoded(
                            tables,
                            field,
                            tables.registers[id.index()].encoding.into(),
                        );
                        field.scatter(number) == bits & field.scatter(-1)
                    };
                    Operand::Register(operands::nameable(self.subtarget, class).find(has_bits)?)
                }
                (OperandKind::Register { class, .. }, None) => {
                    match *operands::members(self.subtarget, class) {
                        [only] => Operand::Register(only),
                        _ => Operand::NoRegister,
                    }
                }
                (_, None) => Operand::Immediate(0),
                (_, Some(field)) => {
                    let held = field.gather(bits);
                    (field.scatter(held as i64) == bits & field.scatter(-1)).then_some(())?;
                    let fixup = field.fixup.map(|id| &tables.output.fixups[usize::from(id)]);
                    let number =
                        self.number(field, operand, held)? << fixup.map_or(0, |fixup| fixup.shift);
                    if let Some(fixup) = fixup.filter(|it| it.pc_relative && !it.is_paged) {
                        let origin = i64::from(fixup.offset) + i64::from(fixup.pc_bias);
                        decoded.distance = Some((index, number.wrapping_add(origin)));
                    }
                    Operand::Immediate(number)
                }
            };
            decoded.operands.push(value);
        }
        for (index, operand) in described.iter().enumerate() {
            if let OperandKind::Register { tied_to: Some(output), .. } = operand.kind {
                match [index, output.into()].map(|at| decoded.operands[at]) {
                    [Operand::NoRegister, same] => decoded.operands[index] = same,
                    [same, Operand::NoRegister] => decoded.operands[usize::from(output)] = same,
                    [a, b] => (a == b).then_some(())?,
                }
            }
        }
        Some(decoded)
    }

    /// A number in the operand's range for which the field holds `bits`.
    fn number(&mut self, field: &Field, operand: &OperandInfo, bits: u64) -> Option<i64> {
        let subtarget = self.subtarget;
        let is_address = relocation::holds_address(subtarget.tables, field);
        let held = |number| {
            let encoded = relocation::encoded(subtarget.tables, field, number);
            let is_held = field.holds(encoded, encoded < 0)
                && (is_address || operands::accepts(subtarget, operand, number));
            is_held.then_some(encoded as u64 & field.mask())
        };
        if let Some(number) =
            guesses(subtarget, field, bits).find(|&number| held(number) == Some(bits))
        {
            return Some(number);
        }
        let OperandKind::Immediate { range } = operand.kind else { return None };
        let key =
            (field.value?.index() as u32, range.map(|range| range.index() as u32), field.mask());
        let inverse = self.inverses.entry(key).or_insert_with(|| {
            let mut inverse = FxHashMap::default();
            for number in likely_numbers().map(|number| operands::as_signed(number, operand.bits)) {
                if let Some(bits) = held(number) {
                    inverse.entry(bits).or_insert(number);
                }
            }
            inverse
        });
        inverse.get(&bits).copied()
    }
}

/// An expression cannot be run backwards, so the numbers that such fields are made for are tried:
/// small ones, short runs of bits anywhere in a word, and runs of ones that may repeat.
fn likely_numbers() -> impl Iterator<Item = i64> {
    let turned = |turn| {
        (0..1u32 << 8).flat_map(move |run| {
            [u64::from(run).rotate_left(turn) as i64, (run.rotate_left(turn) as i32).into()]
        })
    };
    let repeated = |period: u32| {
        let starts = u64::MAX / (u64::MAX >> (64 - period));
        (1..period).flat_map(move |ones| {
            (0..period).map(move |turn| (starts * ((1 << ones) - 1)).rotate_left(turn) as i64)
        })
    };
    let masks = [2, 4, 8, 16, 32, 64].into_iter().flat_map(repeated);
    let masks = masks.flat_map(|mask| [mask, (mask as i32).into()]);
    (0..1 << 16).chain((0..64).flat_map(turned)).flat_map(|number| [number, !number]).chain(masks)
}

/// The bits as a signed and as an unsigned number, each also corrected by how far its encoding is
/// off, and then the signed one within each width.
pub(crate) fn guesses(
    subtarget: &Subtarget,
    field: &Field,
    bits: u64,
) -> impl Iterator<Item = i64> {
    let spare = field.mask().leading_zeros();
    let (signed, unsigned) = ((bits as i64).unbounded_shl(spare).unbounded_shr(spare), bits as i64);
    let is_signed = field.is_signed
        || field.fixup.is_some_and(|id| subtarget.tables.output.fixups[usize::from(id)].signed);
    let order = if is_signed { [signed, unsigned] } else { [unsigned, signed] };
    let corrected = |guess: i64| {
        guess.wrapping_add(guess.wrapping_sub(relocation::encoded(subtarget.tables, field, guess)))
    };
    let narrowed = (64 - spare..63).map(move |width| signed & ((1 << width) - 1));
    order.map(|guess| [guess, corrected(guess)]).into_iter().flatten().chain(narrowed)
}

/// The most particular alias that is printed for this instruction, or else the instruction.
pub(crate) fn preferred_spelling(
    subtarget: &Subtarget,
    opcode: InstId,
    given: &[Operand],
) -> (InstId, Operands) {
    let tables = subtarget.tables;
    let ids = (tables.instructions.len() as u16..).map(InstId);
    let spellings = ids.zip(tables.output.assembly.aliases).filter_map(|(id, alias)| {
        let &[TemplateStep::Inst(only, wanted)] = alias.expansion.steps else { return None };
        (only == opcode && alias.is_printed && subtarget.holds(alias.form.condition))
            .then_some(())?;
        let mut own: SmallVec<[Option<Operand>; 8]> = smallvec![None; alias.form.operands.len()];
        let agrees = |(wanted, &given): (&TemplateOperand, &Operand)| match *wanted {
            TemplateOperand::Argument(index) => {
                *own[usize::from(index)].get_or_insert(given) == given
            }
            TemplateOperand::Register(register) => given == Operand::Register(register),
            TemplateOperand::Immediate(number) => given == Operand::Immediate(number),
            TemplateOperand::NoRegister => given == Operand::NoRegister,
            _ => false,
        };
        wanted.iter().zip(given).all(agrees).then_some(())?;
        let fitting = |(operand, info): (Option<Operand>, &OperandInfo)| {
            operand.filter(|&operand| match (operand, info.kind) {
                (Operand::Register(id), OperandKind::Register { class, .. }) => {
                    operands::can_name(subtarget, class, id)
                }
                (Operand::Immediate(number), _) => operands::accepts(subtarget, info, number),
                _ => true,
            })
        };
        Some((
            id,
            own.into_iter().zip(alias.form.operands).map(fitting).collect::<Option<Operands>>()?,
        ))
    });
    spellings.min_by_key(|(_, operands)| operands.len()).unwrap_or((opcode, given.into()))
}

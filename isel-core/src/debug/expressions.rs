//! Turns a place and LLVM's expression into DWARF's. What cannot be said exactly is left out.

use crate::machine::Place;
use gimli::constants::*;
use gimli::write::{Address, Expression};
use isel_ir::operations::{CONVERT, FRAGMENT};
use isel_ir::{Binding, BindingKind, Constant, DebugId, DebugInfo, Function, Module};
use isel_mc::Subtarget;
use isel_mc::unwind::dwarf_number;
use isel_tables::RegId;
use smallvec::SmallVec;
use std::ops::Range;

/// A longer expression is seldom worth its room, and real ones have few names for one type.
const MAX_OPERATIONS: usize = 64;
const MAX_TYPE_CHAIN: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Register(u16),
    Based(u16, i64),
    Number(i64),
    Symbol(usize, i64),
    Plus(u64),
    Load(u8),
    Simple(DwOp),
}

pub(super) type Steps = SmallVec<[Step; 2]>;
/// The bits of a variable, or `None` for all, and how to find them.
pub(super) type Part = (Option<Range<u64>>, Steps);

/// The operations, and the bits of the variable that they give.
pub(super) fn split(operations: &[u64]) -> (&[u64], Option<Range<u64>>) {
    match *operations {
        [ref rest @ .., FRAGMENT, offset, size] => {
            (rest, Some(offset..offset.saturating_add(size)))
        }
        _ => (operations, None),
    }
}

/// In bits.
pub(super) fn size_of(debug: &DebugInfo<'_>, variable: DebugId) -> Option<u64> {
    let chain = std::iter::successors(debug.entity(variable), |entity| debug.entity(entity.ty));
    chain.take(MAX_TYPE_CHAIN).map(|entity| entity.size).find(|&size| size != 0)
}

pub(super) fn join(parts: &mut [Part]) -> Option<Expression> {
    parts.sort_by_key(|part| part.0.as_ref().map(|bits| bits.start));
    let (mut expression, mut end) = (Expression::new(), 0);
    let cut = |expression: &mut Expression, bits: u64| match bits % 8 {
        0 => expression.op_piece(bits / 8),
        _ => expression.op_bit_piece(bits, 0),
    };
    for (bits, steps) in &*parts {
        match bits {
            Some(bits) if bits.start > end => cut(&mut expression, bits.start - end),
            Some(bits) if bits.start < end => continue,
            _ => {}
        }
        for &step in steps {
            match step {
                Step::Register(number) => expression.op_reg(gimli::Register(number)),
                Step::Based(number, offset) => expression.op_breg(gimli::Register(number), offset),
                Step::Number(number @ ..0) => expression.op_consts(number),
                Step::Number(number) => expression.op_constu(number as u64),
                Step::Symbol(symbol, addend) => {
                    expression.op_addr(Address::Symbol { symbol, addend })
                }
                Step::Plus(number) => expression.op_plus_uconst(number),
                Step::Load(bytes) => expression.op_deref_size(bytes),
                Step::Simple(op) => expression.op(op),
            }
        }
        let Some(bits) = bits else { break };
        cut(&mut expression, bits.end - bits.start);
        end = bits.end;
    }
    (!parts.is_empty()).then_some(expression)
}

/// Appends LLVM's operations on a number of `bits`, of which those above are unknown.
pub(super) fn compute(
    mut operations: &[u64],
    bits: u32,
    word: u32,
    steps: &mut Steps,
) -> Option<()> {
    let is_exact = bits == word;
    while let [op, rest @ ..] = operations {
        operations = match (*op, u8::try_from(*op).map(DwOp), rest) {
            (CONVERT, _, &[from, encoding, CONVERT, to, _, ref rest @ ..])
                if from.max(to) <= word.into() =>
            {
                let unused = Step::Number(i64::from(word) - from as i64);
                let shift =
                    if encoding == u64::from(DW_ATE_signed.0) { DW_OP_shra } else { DW_OP_shr };
                steps.extend(
                    [unused, Step::Simple(DW_OP_shl), unused, Step::Simple(shift)]
                        .into_iter()
                        .filter(|_| from < to),
                );
                rest
            }
            (_, Ok(DW_OP_plus_uconst), [number, rest @ ..]) => {
                steps.push(Step::Plus(*number));
                rest
            }
            (_, Ok(DW_OP_constu | DW_OP_consts), [number, rest @ ..]) => {
                steps.push(Step::Number(*number as i64));
                rest
            }
            (_, Ok(DW_OP_deref_size), [bytes, rest @ ..]) if is_exact => {
                steps.push(Step::Load(*bytes as u8));
                rest
            }
            (_, Ok(op), _) => {
                // The low bits of these depend only on the low bits of their operands.
                let is_modular = [
                    DW_OP_plus,
                    DW_OP_minus,
                    DW_OP_mul,
                    DW_OP_and,
                    DW_OP_or,
                    DW_OP_xor,
                    DW_OP_shl,
                    DW_OP_not,
                    DW_OP_neg,
                    DW_OP_stack_value,
                ]
                .contains(&op);
                let is_other = [DW_OP_deref, DW_OP_shr, DW_OP_shra, DW_OP_div].contains(&op)
                    || (DW_OP_eq..=DW_OP_ne).contains(&op);
                (is_modular || is_other && is_exact || (DW_OP_lit0..=DW_OP_lit31).contains(&op))
                    .then(|| steps.push(Step::Simple(op)))?;
                rest
            }
            _ => return None,
        };
    }
    Some(())
}

pub(super) struct Locator<'a> {
    subtarget: &'a Subtarget,
    module: &'a Module<'a>,
    body: &'a Function,
    /// The DWARF number of each unit, once it has been sought.
    numbers: Vec<std::cell::OnceCell<Option<u16>>>,
}

impl<'a> Locator<'a> {
    pub fn new(subtarget: &'a Subtarget, module: &'a Module<'a>, body: &'a Function) -> Self {
        Self {
            subtarget,
            module,
            body,
            numbers: vec![Default::default(); isel_tables::Units::BITS as usize],
        }
    }

    fn number(&self, unit: u8) -> Option<u16> {
        let views = (0..)
            .map(RegId)
            .zip(self.subtarget.tables.registers)
            .filter(|each| each.1.unit == unit && each.1.bit_offset == 0);
        let widest =
            || views.max_by_key(|each| self.subtarget.widest_in(each.0).map(|ty| ty.bits()));
        *self.numbers[usize::from(unit)].get_or_init(|| dwarf_number(self.subtarget, widest()?.0))
    }

    /// `is_address` says that the place has the variable's address. `size` is the variable's, in bits.
    pub fn locate(
        &self,
        place: Place,
        binding: &Binding,
        is_address: bool,
        size: Option<u64>,
    ) -> Option<Steps> {
        let (word, written) = (
            self.subtarget.pointer().bits(),
            split(self.body.debug.expression(&binding.expression)).0,
        );
        let based =
            |base, offset| Some(Step::Based(self.number(self.subtarget.unit(base))?, offset));
        if let (BindingKind::Assignment { .. }, true, Place::Address(base, offset)) =
            (binding.kind, is_address, place)
        {
            return Some(Steps::from_slice(&[based(base, offset)?]));
        }
        let value = binding.value.filter(|_| written.len() <= MAX_OPERATIONS)?;
        let (ty, is_big_endian) = (self.body.type_of(value), self.subtarget.is_big_endian);
        let bits = self.module.layout.bits(ty);
        let is_plain = written.is_empty() && !is_address;
        // The bits above a narrow value are undefined.
        let is_whole =
            is_plain && bits.is_multiple_of(8) && size.is_none_or(|size| size <= bits.into());
        let mut steps = Steps::new();
        match place {
            Place::Unit(unit) if is_whole => {
                return Some(Steps::from_slice(&[Step::Register(self.number(unit)?)]));
            }
            Place::Stored(..) if is_big_endian && bits != word => return None,
            Place::Stored(base, offset) if is_whole => {
                return Some(Steps::from_slice(&[based(base, offset)?]));
            }
            _ if bits > word || ty.is_vector() || ty.is_float() && !is_whole => return None,
            Place::Unit(unit) => steps.push(Step::Based(self.number(unit)?, 0)),
            Place::Stored(base, offset) => {
                steps.extend([based(base, offset)?, Step::Load(bits.div_ceil(8) as u8)])
            }
            Place::Address(base, offset) => steps.push(based(base, offset)?),
            Place::Number(number) => steps.push(Step::Number(number)),
            Place::Constant => steps.push(match self.body.constant(value)? {
                Constant::Int(bits) | Constant::Float(bits) => Step::Number(bits as i64),
                Constant::Null => Step::Number(0),
                Constant::Symbol { symbol, offset }
                    if self.module[symbol].is_definition() && self.module[symbol].tls.is_none() =>
                {
                    Step::Symbol(symbol.index(), offset)
                }
                _ => return None,
            }),
        }
        if bits < word && !is_whole {
            steps.extend([Step::Number(!(-1 << bits)), Step::Simple(DW_OP_and)]);
        }
        compute(written, bits, word, &mut steps)?;
        match steps.last() {
            _ if is_plain => steps.push(Step::Simple(DW_OP_stack_value)),
            Some(Step::Simple(DW_OP_stack_value)) if is_address => return None,
            // What a value's last step loads is the variable itself.
            Some(Step::Simple(DW_OP_deref)) if !is_address => _ = steps.pop(),
            _ => {}
        }
        Some(steps)
    }
}

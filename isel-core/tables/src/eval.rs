//! Generic integer operations, worked out for constants of up to 128 bits.
//!
//! Values are zero-extended. `None` stands for poison, a trap, or an operation that is not here.

use crate::meaning::{Word, integers};
use crate::{Cond, Op, Ty};

#[inline]
pub fn mask(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

#[inline]
pub fn signed(value: u128, bits: u32) -> i128 {
    (value as i128) << (128 - bits) >> (128 - bits)
}

pub fn compare(cond: Cond, a: u128, b: u128, bits: u32) -> bool {
    integers::compare(cond, Word::new(bits, a), Word::new(bits, b)).value != 0
}

/// The value of a node of type `ty` whose first operand has type `source`.
pub fn integer(op: Op, ty: Ty, source: Ty, detail: u32, operands: &[u128]) -> Option<u128> {
    if !ty.is_int() || !source.is_int() || source.bits() > 128 || ty.bits() > 128 {
        return None;
    }
    if let (Op::SELECT, &[condition, yes, no]) = (op, operands) {
        return Some(if condition != 0 { yes } else { no } & mask(ty.bits()));
    }
    let word = |index| Word::new(source.bits(), operands.get(index).copied().unwrap_or(0));
    let words: [_; 4] = std::array::from_fn(word);
    let words = words.get(..operands.len())?;
    let result = integers::evaluate(op, ty.bits(), detail, words)?;
    (integers::fails(op, words).value == 0).then_some(result.value)
}

//! The meaning of the generic operations on scalar integers.

use super::Bits;
use super::Primitive::{HighProduct, Quotient, ShiftLeft, ShiftRight, SignedShiftRight};
use crate::{Cond, Op, Ty};

pub fn compare<B: Bits>(cond: Cond, a: B, b: B) -> B {
    let less = |a: B, b| if cond.is_signed() { a.is_less(b) } else { a.is_below(b) };
    match cond.0 & 7 {
        1 => a.equals(b),
        2 => less(b, a),
        3 => !less(a, b),
        4 => less(a, b),
        5 => !less(b, a),
        6 => !a.equals(b),
        outcomes => a.truth(outcomes == 7),
    }
}

pub fn divides(op: Op) -> bool {
    matches!(op, Op::SDIV | Op::UDIV | Op::SREM | Op::UREM)
}

/// Whether the node is poison for these operands, or traps if it [`divides`].
#[inline]
pub fn fails<B: Bits>(op: Op, operands: &[B]) -> B {
    match (op, operands) {
        (Op::UDIV | Op::UREM, &[_, b]) => b.is(0),
        (Op::SDIV | Op::SREM, &[a, b]) => b.is(0) | a.is(1 << (a.width() - 1)) & b.is(u128::MAX),
        (Op::SHL | Op::SRL | Op::SRA | Op::SSHLSAT | Op::USHLSAT, &[a, b]) => {
            b.like((a.width() - 1).into()).is_below(b)
        }
        (Op::CTLZ_ZERO_UNDEF | Op::CTTZ_ZERO_UNDEF, &[a]) => a.is(0),
        _ => operands[0].truth(false),
    }
}

/// The value of a node of `bits` bits, unless it [`fails`]. `None` if the node is not here.
#[inline]
pub fn evaluate<B: Bits>(op: Op, bits: u32, detail: u32, operands: &[B]) -> Option<B> {
    let value = match *operands {
        [a] if op == Op::SEXT => a.signed_to(bits),
        [a] => unary(op, a, detail)?,
        [a, b] if op == Op::SETCC => compare(Cond(detail), a, b),
        [a, b] => binary(op, a, b)?,
        [high, low, amount] if op == Op::FSHL || op == Op::FSHR => funnel(op, high, low, amount),
        [a, b, a_low, b_low] if op == Op::ADD_HIGH => {
            a + b + binary(Op::UADD_OVERFLOWS, a_low, b_low)?.resized(a.width())
        }
        [a, b, a_low, b_low] if op == Op::SUB_HIGH => {
            a - b - a_low.is_below(b_low).resized(a.width())
        }
        _ => return None,
    };
    Some(value.resized(bits))
}

fn unary<B: Bits>(op: Op, a: B, detail: u32) -> Option<B> {
    let width = a.width();
    Some(match op {
        Op::TRUNC | Op::ZEXT | Op::ANYEXT | Op::FREEZE => a,
        Op::SEXT_INREG => a.field(0, Ty(detail).bits().clamp(1, width)).sign_extended(width),
        Op::ABS => a.magnitude(),
        Op::CTPOP => a.count_ones(),
        Op::CTLZ | Op::CTLZ_ZERO_UNDEF => a.leading_zeros(),
        Op::CTTZ | Op::CTTZ_ZERO_UNDEF => a.reversed().leading_zeros(),
        Op::BSWAP if width.is_multiple_of(8) => {
            (0..width / 8).map(|byte| a.field(8 * byte, 8)).reduce(Bits::above)?
        }
        Op::BITREVERSE => a.reversed(),
        _ => return None,
    })
}

#[inline]
fn binary<B: Bits>(op: Op, a: B, b: B) -> Option<B> {
    let (zero, ones) = (a.like(0), a.like(u128::MAX));
    let saturated = || {
        let least = a.like(1 << (a.width() - 1));
        a.sign().select(least, !least)
    };
    let survives = |back| a.apply(ShiftLeft, b).apply(back, b).equals(a);
    Some(match op {
        Op::ADD => a + b,
        Op::SUB => a - b,
        Op::MUL => a * b,
        Op::AND => a & b,
        Op::OR => a | b,
        Op::XOR => a ^ b,
        Op::UDIV => a.apply(Quotient, b),
        Op::UREM => a - a.apply(Quotient, b) * b,
        Op::SDIV => signed_quotient(a, b),
        Op::SREM => a - signed_quotient(a, b) * b,
        Op::SHL => a.apply(ShiftLeft, b),
        Op::SRL => a.apply(ShiftRight, b),
        Op::SRA => a.apply(SignedShiftRight, b),
        Op::ROTL => funnel(Op::FSHL, a, a, b),
        Op::ROTR => funnel(Op::FSHR, a, a, b),
        Op::MULHU => a.apply(HighProduct, b),
        Op::MULHS => signed_high_product(a, b),
        Op::SMIN => a.is_less(b).select(a, b),
        Op::SMAX => b.is_less(a).select(a, b),
        Op::UMIN => a.is_below(b).select(a, b),
        Op::UMAX => b.is_below(a).select(a, b),
        Op::SADDSAT => sum_overflows(a, b).select(saturated(), a + b),
        Op::SSUBSAT => difference_overflows(a, b).select(saturated(), a - b),
        Op::UADDSAT => (a + b).is_below(a).select(ones, a + b),
        Op::USUBSAT => a.is_below(b).select(zero, a - b),
        Op::SSHLSAT => survives(SignedShiftRight).select(a.apply(ShiftLeft, b), saturated()),
        Op::USHLSAT => survives(ShiftRight).select(a.apply(ShiftLeft, b), ones),
        Op::SADD_OVERFLOWS => sum_overflows(a, b),
        Op::SSUB_OVERFLOWS => difference_overflows(a, b),
        Op::SMUL_OVERFLOWS => !signed_high_product(a, b).equals(signs(a * b)),
        Op::UADD_OVERFLOWS => (a + b).is_below(a),
        Op::USUB_OVERFLOWS => a.is_below(b),
        Op::UMUL_OVERFLOWS => !a.apply(HighProduct, b).is(0),
        _ => return None,
    })
}

/// Every bit is the sign bit.
fn signs<B: Bits>(a: B) -> B {
    a.sign().sign_extended(a.width())
}

fn sum_overflows<B: Bits>(a: B, b: B) -> B {
    !(a.sign() ^ b.sign()) & ((a + b).sign() ^ a.sign())
}

fn difference_overflows<B: Bits>(a: B, b: B) -> B {
    (a.sign() ^ b.sign()) & ((a - b).sign() ^ a.sign())
}

fn signed_quotient<B: Bits>(a: B, b: B) -> B {
    let quotient = a.magnitude().apply(Quotient, b.magnitude());
    (a.sign() ^ b.sign()).select(quotient.negated(), quotient)
}

/// A negative operand, read as unsigned, adds the other one to the upper half.
pub fn signed_high_product<B: Bits>(a: B, b: B) -> B {
    a.apply(HighProduct, b) - (signs(a) & b) - (signs(b) & a)
}

fn funnel<B: Bits>(op: Op, high: B, low: B, amount: B) -> B {
    let (width, top) = (high.like(high.width().into()), high.like((high.width() - 1).into()));
    let (amount, rest) = match high.width().is_power_of_two() {
        true => (amount & top, !amount & top),
        false => {
            let amount = amount - amount.apply(Quotient, width) * width;
            (amount, top - amount)
        }
    };
    let (near, far, kept, other) = match op {
        Op::FSHL => (ShiftLeft, ShiftRight, high, low),
        _ => (ShiftRight, ShiftLeft, low, high),
    };
    kept.apply(near, amount) | other.apply(far, other.like(1)).apply(far, rest)
}

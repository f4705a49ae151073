//! The meaning of the generic operations on scalar floats. A NaN that an operation makes has any
//! sign and payload. Only what rounds is left to [`Rounding`]; the rest is said in bits.

use super::rounding::at_least;
use super::{Bits, Rounding, Value};
use crate::eval::mask;
use crate::{Op, Ty};

/// The fields of a format, as masks.
#[derive(Clone, Copy)]
struct Format {
    sign: u128,
    infinity: u128,
    quiet: u128,
}

impl Format {
    fn of(ty: Ty) -> Option<Self> {
        if !matches!(ty, Ty::BF16 | Ty::F16 | Ty::F32 | Ty::F64 | Ty::F80 | Ty::F128) {
            return None;
        }
        let (sign, stored) = (1 << (ty.bits() - 1), ty.fraction_bits() - u32::from(ty == Ty::F80));
        Some(Self { sign, infinity: (sign - 1) & !mask(stored), quiet: 1 << (stored - 1) })
    }

    fn is_nan<B: Bits>(self, a: B) -> B {
        a.like(self.infinity).is_below(unsigned(a))
    }

    /// `bits`, or else any quiet NaN.
    fn or_nan<B: Bits>(self, is_nan: B, bits: B, noise: B) -> Value<B> {
        let nan = Value::defined(bits.like(u128::MAX));
        nan.blurred(bits.like(self.sign | (self.quiet - 1)), noise)
            .when(is_nan, Value::defined(bits))
    }
}

fn unsigned<B: Bits>(a: B) -> B {
    a & a.like(mask(a.width() - 1))
}

/// For two numbers, with the negative zero before the other.
fn precedes<B: Bits>(a: B, b: B) -> B {
    let same_signs = a.sign().select(b.is_below(a), a.is_below(b));
    (a.sign() ^ b.sign()).select(a.sign(), same_signs)
}

/// Whether no lane of a float is a signalling NaN, or has a leading one that belies its exponent.
pub fn is_ordinary<B: Bits>(ty: Ty, bits: B) -> B {
    let (Some(format), width) = (Format::of(ty.element()), ty.element_bits()) else {
        return bits.truth(true);
    };
    (0..ty.lanes()).map(|lane| bits.field(lane * width, width)).fold(bits.truth(true), |all, a| {
        let is_quiet = !format.is_nan(a) | !(a & a.like(format.quiet)).is(0);
        all & is_quiet & if width == 80 { a.field(63, 1) ^ a.field(64, 15).is(0) } else { is_quiet }
    })
}

/// `None` if the node is not here. `noise` is as wide as the result.
pub(super) fn evaluate<B: Bits>(
    rounding: Rounding,
    cond: u32,
    operands: &[B],
    noise: B,
) -> Option<Value<B>> {
    let Rounding { op, ty, source, .. } = rounding;
    let format = Format::of(if source.is_float() { source } else { ty })?;
    let any_nan =
        || operands.iter().fold(noise.truth(false), |any, &each| any | format.is_nan(each));
    let are_zeros = |a, b| unsigned::<B>(a | b).is(0);
    Some(match (op, operands) {
        (Op::SETCC, &[a, b]) => {
            let is = |outcome: u32| a.truth(cond & outcome != 0);
            let unequal = precedes(a, b).select(is(4), is(2));
            let ordered = (a.equals(b) | are_zeros(a, b)).select(is(1), unequal);
            Value::defined(any_nan().select(is(8), ordered).resized(ty.bits()))
        }
        (Op::FMINNUM | Op::FMAXNUM | Op::FMINIMUM | Op::FMAXIMUM, &[a, b]) if ty == source => {
            let is_least = matches!(op, Op::FMINNUM | Op::FMINIMUM);
            let better = if is_least { precedes(a, b) } else { precedes(b, a) }.select(a, b);
            if matches!(op, Op::FMINIMUM | Op::FMAXIMUM) {
                return Some(format.or_nan(any_nan(), better, noise));
            }
            let number = format.is_nan(a).select(b, format.is_nan(b).select(a, better));
            let either_sign =
                (are_zeros(a, b) & !a.equals(b)).select(a.like(format.sign), a.like(0));
            format
                .or_nan(format.is_nan(a) & format.is_nan(b), number, noise)
                .blurred(either_sign, noise)
        }
        (Op::FP_TO_SINT | Op::FP_TO_UINT, &[a]) => {
            rounding.apply([0; 3])?;
            let greatest = mask(ty.bits()) >> u32::from(op == Op::FP_TO_SINT);
            let beyond_least = if op == Op::FP_TO_SINT { greatest + 2 } else { 1 };
            let limit = |number| Some(a.like(at_least(source, number)?));
            let limit = a.sign().select(limit(beyond_least)?, limit(greatest.saturating_add(1))?);
            Value::defined(B::rounded(rounding, operands))
                .when(unsigned(a).is_below(limit), Value::poison(noise))
        }
        _ => {
            // They differ only in the exceptions that they raise.
            let is_nearest = matches!(op, Op::FRINT | Op::FNEARBYINT);
            let rounding =
                Rounding { op: if is_nearest { Op::FROUNDEVEN } else { op }, ..rounding };
            rounding.apply([0; 3])?;
            let (bits, made) = (B::rounded(rounding, operands), Format::of(ty)?);
            if source.is_int() {
                Value::defined(bits)
            } else {
                made.or_nan(any_nan() | made.is_nan(bits), bits, noise)
            }
        }
    })
}

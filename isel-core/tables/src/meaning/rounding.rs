//! The operations on floats that round, to nearest. They are worked out for numbers alone.

use crate::eval::{mask, signed};
use crate::{Op, Ty};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// Calls a generic function for the format of a type.
macro_rules! in_format {
    ($ty:expr, $function:ident($($argument:expr),*)) => {
        match $ty {
            Ty::BF16 => $function::<BFloat>($($argument),*),
            Ty::F16 => $function::<Half>($($argument),*),
            Ty::F32 => $function::<Single>($($argument),*),
            Ty::F64 => $function::<Double>($($argument),*),
            Ty::F80 => $function::<X87DoubleExtended>($($argument),*),
            Ty::F128 => $function::<Quad>($($argument),*),
            _ => return None,
        }
    };
}

/// A node of type `ty` whose operands have type `source`. Where it gives a NaN or is poison, its
/// bits may be any NaN's, or anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rounding {
    pub op: Op,
    pub ty: Ty,
    pub source: Ty,
    /// If not zero, `f80` arithmetic keeps only this many bits of its significand.
    pub precision: u32,
}

impl Rounding {
    /// `None` if there is no such operation.
    pub(super) fn apply(self, operands: [u128; 3]) -> Option<u128> {
        let (Self { op, ty, source, precision }, [a, ..]) = (self, operands);
        // Every format fits this one exactly.
        let wide = || Some(in_format!(source, widen(a)));
        let narrowed = |value| Some(in_format!(ty, narrow(value)));
        Some(match op {
            _ if precision != 0 && (ty != Ty::F80 || source != ty || precision > 64) => {
                return None;
            }
            _ if precision != 0 => narrowed(shortened(to_odd(op, operands)?, precision))?,
            Op::FSQRT if (ty, source) == (Ty::F80, Ty::F80) => narrowed(to_odd(op, operands)?)?,
            Op::FP_TO_SINT if ty.is_int() => wide()?.to_i128(ty.bits() as usize).value as u128,
            Op::FP_TO_UINT if ty.is_int() => wide()?.to_u128(ty.bits() as usize).value,
            Op::SINT_TO_FP | Op::UINT_TO_FP if source.is_int() => {
                let number = signed(a, source.bits());
                let is_negative = op == Op::SINT_TO_FP && number < 0;
                let magnitude = if is_negative { number.unsigned_abs() } else { a };
                in_format!(ty, from_integer(magnitude, Round::NearestTiesToEven))
                    | u128::from(is_negative) << (ty.bits() - 1)
            }
            Op::FPEXTEND | Op::FPROUND => narrowed(wide()?)?,
            // A double has enough bits for the narrower formats to be rounded twice.
            Op::FSQRT if ty.bits() <= 64 => {
                let root = f64::from_bits(narrow::<Double>(wide()?) as u64).sqrt();
                narrowed(widen::<Double>(root.to_bits().into()))?
            }
            _ if ty == source => in_format!(ty, arithmetic(op, operands))?,
            _ => return None,
        })
    }
}

/// The bits of the least float that is no less than `number`.
pub(super) fn at_least(ty: Ty, number: u128) -> Option<u128> {
    Some(in_format!(ty, from_integer(number, Round::TowardPositive)))
}

fn widen<F: FloatConvert<Quad>>(bits: u128) -> Quad {
    F::from_bits(bits).convert(&mut false).value
}

fn narrow<F: Float>(value: Quad) -> u128
where
    Quad: FloatConvert<F>,
{
    FloatConvert::<F>::convert(value, &mut false).value.to_bits()
}

fn from_integer<F: Float>(magnitude: u128, direction: Round) -> u128 {
    F::from_u128_r(magnitude, direction).value.to_bits()
}

/// An operation on `f80`s, with the last bit set if it is inexact. Rounding that to at least two
/// bits fewer is rounding once.
fn to_odd(op: Op, operands: [u128; 3]) -> Option<Quad> {
    let ([a, b, _], down) = (operands.map(widen::<X87DoubleExtended>), Round::TowardZero);
    let outcome = match op {
        Op::FADD => a.add_r(b, down),
        Op::FSUB => a.sub_r(b, down),
        Op::FMUL => a.mul_r(b, down),
        Op::FDIV => a.div_r(b, down),
        Op::FSQRT => return Some(root(a)),
        _ => return None,
    };
    let is_inexact = outcome.status.contains(Status::INEXACT);
    Some(Quad::from_bits(outcome.value.to_bits() | u128::from(is_inexact)))
}

/// The square root of a number of 64 bits, to 66 bits, of which the last is set if it is inexact.
fn root(a: Quad) -> Quad {
    if a.is_negative() && !a.is_zero() {
        return Quad::NAN;
    } else if !a.is_finite_non_zero() {
        return a;
    }
    let half = a.ilogb().div_euclid(2) - 63;
    let whole = a.scalbn(-2 * half).to_u128(128).value;
    let root = whole.isqrt();
    let rest = whole - root * root;
    let digits = root << 2 | u128::from(rest > root) << 1 | u128::from(rest != 0);
    Quad::from_u128(digits).value.scalbn(half - 2)
}

/// To nearest, at this many bits. A carry goes into the exponent, and from there to infinity.
fn shortened(value: Quad, precision: u32) -> Quad {
    if !value.is_finite() {
        return value;
    }
    let (bits, lost) = (value.to_bits(), Quad::PRECISION as u32 - precision);
    Quad::from_bits((bits + mask(lost - 1) + (bits >> lost & 1)) & !mask(lost))
}

fn arithmetic<F: Float>(op: Op, operands: [u128; 3]) -> Option<u128> {
    let [a, b, c] = operands.map(F::from_bits);
    let rounded = |direction| a.round_to_integral(direction).value;
    let value = match op {
        Op::FADD => (a + b).value,
        Op::FSUB => (a - b).value,
        Op::FMUL => (a * b).value,
        Op::FDIV => (a / b).value,
        Op::FREM => a.c_fmod(b).value,
        Op::FMA => a.mul_add(b, c).value,
        Op::FFLOOR => rounded(Round::TowardNegative),
        Op::FCEIL => rounded(Round::TowardPositive),
        Op::FTRUNC => rounded(Round::TowardZero),
        Op::FROUND => rounded(Round::NearestTiesToAway),
        Op::FROUNDEVEN => rounded(Round::NearestTiesToEven),
        _ => return None,
    };
    Some(value.to_bits())
}

//! The operations on floats that round, to nearest. They are worked out for numbers alone.

use crate::eval::signed;
use crate::{Op, Ty};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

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
}

impl Rounding {
    /// `None` if there is no such operation.
    pub(super) fn apply(self, operands: [u128; 3]) -> Option<u128> {
        let (Self { op, ty, source }, [a, ..]) = (self, operands);
        // Every format fits this one exactly.
        let wide = || Some(in_format!(source, widen(a)));
        let narrowed = |value| Some(in_format!(ty, narrow(value)));
        Some(match op {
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

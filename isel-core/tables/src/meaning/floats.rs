//! Scalar floats, rounded to nearest. A NaN that an operation makes has any sign and payload.

use super::Value;
use crate::eval::{mask, signed};
use crate::{Cond, Op, Ty};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};
use std::cmp::Ordering;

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

pub(super) fn evaluate(
    op: Op,
    ty: Ty,
    source: Ty,
    cond: Cond,
    operands: &[u128],
    noise: u128,
) -> Option<Value> {
    let sign = 1 << (ty.bits() - 1);
    // Every format fits this one exactly.
    let wide = |bits| Some(in_format!(source, widen(bits)));
    let narrowed = |value| Some(in_format!(ty, narrow(value)));
    let bits = match (op, operands) {
        (Op::FNEG, &[a]) => return Some(Value::new(a ^ sign)),
        (Op::FABS, &[a]) => return Some(Value::new(a & !sign)),
        (Op::FCOPYSIGN, &[a, b]) => return Some(Value::new(a & !sign | b & sign)),
        (Op::SETCC, &[a, b]) => {
            let outcome = match wide(a)?.partial_cmp(&wide(b)?) {
                Some(Ordering::Equal) => Cond::OEQ,
                Some(Ordering::Greater) => Cond::OGT,
                Some(Ordering::Less) => Cond::OLT,
                None => Cond::UNO,
            };
            return Some(Value::new((cond.0 & outcome.0 != 0).into()));
        }
        (Op::FP_TO_SINT | Op::FP_TO_UINT, &[a]) => {
            let integer = match op {
                Op::FP_TO_SINT => wide(a)?.to_i128(ty.bits() as usize).map(|value| value as u128),
                _ => wide(a)?.to_u128(ty.bits() as usize),
            };
            let poison = if integer.status.contains(Status::INVALID_OP) { u128::MAX } else { 0 };
            return Some(Value::new(integer.value).blurred(poison, noise));
        }
        (Op::FMINNUM | Op::FMAXNUM, &[a, b]) if a ^ b == sign && a & b == 0 => {
            return Some(Value::new(0).blurred(sign, noise));
        }
        (Op::SINT_TO_FP | Op::UINT_TO_FP, &[a]) if source.is_int() => {
            let number = signed(a, source.bits());
            let is_negative = op == Op::SINT_TO_FP && number < 0;
            let magnitude = if is_negative { number.unsigned_abs() } else { a };
            in_format!(ty, from_integer(magnitude)) | if is_negative { sign } else { 0 }
        }
        (Op::FPEXTEND | Op::FPROUND, &[a]) => narrowed(wide(a)?)?,
        // A double has enough bits for the narrower formats to be rounded twice.
        (Op::FSQRT, &[a]) if ty.bits() <= 64 => {
            let root = f64::from_bits(narrow::<Double>(wide(a)?) as u64).sqrt();
            narrowed(widen::<Double>(root.to_bits().into()))?
        }
        _ if ty == source => in_format!(ty, arithmetic(op, operands))?,
        _ => return None,
    };
    let payload = mask(ty.fraction_bits() - 1 - u32::from(ty == Ty::F80));
    let infinity = (sign - 1) & !(payload << 1 | 1);
    Some(match bits & !sign > infinity {
        true => Value::new(u128::MAX).blurred(sign | payload, noise),
        false => Value::new(bits),
    })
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

fn from_integer<F: Float>(magnitude: u128) -> u128 {
    F::from_u128(magnitude).value.to_bits()
}

fn arithmetic<F: Float>(op: Op, operands: &[u128]) -> Option<u128> {
    let operand = |index: usize| operands.get(index).map(|&bits| F::from_bits(bits));
    let a = operand(0)?;
    let rounded = |direction| a.round_to_integral(direction).value;
    let value = match op {
        Op::FADD => (a + operand(1)?).value,
        Op::FSUB => (a - operand(1)?).value,
        Op::FMUL => (a * operand(1)?).value,
        Op::FDIV => (a / operand(1)?).value,
        Op::FREM => a.c_fmod(operand(1)?).value,
        Op::FMA => a.mul_add(operand(1)?, operand(2)?).value,
        Op::FMINNUM => a.min(operand(1)?),
        Op::FMAXNUM => a.max(operand(1)?),
        Op::FMINIMUM => a.minimum(operand(1)?),
        Op::FMAXIMUM => a.maximum(operand(1)?),
        Op::FFLOOR => rounded(Round::TowardNegative),
        Op::FCEIL => rounded(Round::TowardPositive),
        Op::FTRUNC => rounded(Round::TowardZero),
        Op::FROUND => rounded(Round::NearestTiesToAway),
        Op::FRINT | Op::FNEARBYINT | Op::FROUNDEVEN => rounded(Round::NearestTiesToEven),
        _ => return None,
    };
    Some(value.to_bits())
}

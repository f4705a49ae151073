//! What LLVM's operations mean, on big integers and soft floats. It shares no code with the compiler.

use num_bigint::{BigInt, BigUint, Sign};
use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};
use std::cmp::Ordering;

pub fn wrap(value: BigInt, bits: u32) -> BigUint {
    (value & ((BigInt::from(1) << bits) - 1u8)).to_biguint().unwrap()
}

pub fn signed(value: &BigUint, bits: u32) -> BigInt {
    BigInt::from(value.clone()) - (BigInt::from(u8::from(value.bit(u64::from(bits) - 1))) << bits)
}

/// `None` for poison or undefined behaviour.
pub fn integer(op: &str, bits: u32, operands: &[&BigUint]) -> Option<BigUint> {
    let u = |index: usize| BigInt::from(operands[index].clone());
    let s = |index: usize| signed(operands[index], bits);
    let (least, limit) = (-(BigInt::from(1) << (bits - 1)), BigInt::from(1) << bits);
    let clamp_signed = |value: BigInt| value.clamp(least.clone(), -&least - 1);
    let clamp_unsigned = |value: BigInt| value.clamp(0.into(), &limit - 1);
    let amount = || u32::try_from(u(1)).ok().filter(|&amount| amount < bits);
    let divisor = |value: BigInt| (value.sign() != Sign::NoSign).then_some(value);
    let reversed = |step: u32| {
        (0..bits / step).fold(BigInt::ZERO, |all, index| {
            all << step | (u(0) >> (index * step)) & BigInt::from((1 << step) - 1)
        })
    };
    if let Some(base) = op.strip_suffix(".with.overflow") {
        let (a, b) = if base.starts_with('s') { (s(0), s(1)) } else { (u(0), u(1)) };
        let exact = match &base[1..] {
            "add" => a + b,
            "sub" => a - b,
            _ => a * b,
        };
        let kept = if base.starts_with('s') {
            clamp_signed(exact.clone())
        } else {
            clamp_unsigned(exact.clone())
        };
        return Some(u8::from(kept != exact).into());
    }
    let exact = match op {
        "add" => u(0) + u(1),
        "sub" => u(0) - u(1),
        "mul" => u(0) * u(1),
        "and" => u(0) & u(1),
        "or" => u(0) | u(1),
        "xor" => u(0) ^ u(1),
        "udiv" => u(0) / divisor(u(1))?,
        "urem" => u(0) % divisor(u(1))?,
        "sdiv" | "srem" if s(0) == least && s(1) == (-1).into() => return None,
        "sdiv" => s(0) / divisor(s(1))?,
        "srem" => s(0) % divisor(s(1))?,
        "shl" => u(0) << amount()?,
        "lshr" => u(0) >> amount()?,
        "ashr" => s(0) >> amount()?,
        "smin" => s(0).min(s(1)),
        "smax" => s(0).max(s(1)),
        "umin" => u(0).min(u(1)),
        "umax" => u(0).max(u(1)),
        "sadd.sat" => clamp_signed(s(0) + s(1)),
        "ssub.sat" => clamp_signed(s(0) - s(1)),
        "uadd.sat" => clamp_unsigned(u(0) + u(1)),
        "usub.sat" => clamp_unsigned(u(0) - u(1)),
        "sshl.sat" => clamp_signed(s(0) << amount()?),
        "ushl.sat" => clamp_unsigned(u(0) << amount()?),
        "scmp" => (s(0).cmp(&s(1)) as i8).into(),
        "ucmp" => (u(0).cmp(&u(1)) as i8).into(),
        "fshl" => (u(0) << bits | u(1)) << u32::try_from(u(2) % bits).unwrap() >> bits,
        "fshr" => (u(0) << bits | u(1)) >> u32::try_from(u(2) % bits).unwrap(),
        "abs" => s(0).magnitude().clone().into(),
        "ctpop" => operands[0].count_ones().into(),
        "ctlz" => (u64::from(bits) - operands[0].bits()).into(),
        "cttz" => operands[0].trailing_zeros().unwrap_or(bits.into()).into(),
        "bswap" => reversed(8),
        "bitreverse" => reversed(1),
        _ => panic!("no meaning for {op}"),
    };
    Some(wrap(exact, bits))
}

pub fn compare(predicate: &str, bits: u32, a: &BigUint, b: &BigUint) -> bool {
    let order =
        if predicate.starts_with('s') { signed(a, bits).cmp(&signed(b, bits)) } else { a.cmp(b) };
    holds(&predicate[predicate.len() - 2..], order)
}

fn holds(relation: &str, order: Ordering) -> bool {
    match relation {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        relation => relation == "rd",
    }
}

/// Runs `$body` with `$format` as the float type of this width.
macro_rules! with_format {
    ($bits:expr, $format:ident => $body:expr) => {
        match $bits {
            16 => {
                type $format = Half;
                $body
            }
            32 => {
                type $format = Single;
                $body
            }
            64 => {
                type $format = Double;
                $body
            }
            80 => {
                type $format = X87DoubleExtended;
                $body
            }
            _ => {
                type $format = Quad;
                $body
            }
        }
    };
}

fn read<F: Float>(bits: &BigUint) -> F {
    F::from_bits(bits.try_into().unwrap())
}

/// `None` for a NaN, whose bits vary.
fn write<F: Float>(value: F) -> Option<BigUint> {
    (!value.is_nan()).then(|| value.to_bits().into())
}

pub fn float(op: &str, bits: u32, operands: &[&BigUint]) -> Option<BigUint> {
    with_format!(bits, F => {
        let x = |index: usize| read::<F>(operands[index]);
        let integral = |round| x(0).round_to_integral(round).value;
        write(match op {
            "fadd" => (x(0) + x(1)).value,
            "fsub" => (x(0) - x(1)).value,
            "fmul" => (x(0) * x(1)).value,
            "fdiv" => (x(0) / x(1)).value,
            "frem" => x(0).c_fmod(x(1)).value,
            "fneg" => -x(0),
            "fabs" => x(0).abs(),
            "copysign" if x(1).is_nan() => return None,
            "copysign" => x(0).copy_sign(x(1)),
            "floor" => integral(Round::TowardNegative),
            "ceil" => integral(Round::TowardPositive),
            "trunc" => integral(Round::TowardZero),
            "round" => integral(Round::NearestTiesToAway),
            "rint" | "roundeven" => integral(Round::NearestTiesToEven),
            "minnum" | "maxnum" if x(0).is_zero() && x(1).is_zero() => return None,
            "minnum" => x(0).min(x(1)),
            "maxnum" => x(0).max(x(1)),
            "minimum" => x(0).minimum(x(1)),
            "maximum" => x(0).maximum(x(1)),
            _ => panic!("no meaning for {op}"),
        })
    })
}

pub fn compare_floats(predicate: &str, bits: u32, a: &BigUint, b: &BigUint) -> bool {
    let order = with_format!(bits, F => read::<F>(a).partial_cmp(&read::<F>(b)));
    order.map_or(predicate.starts_with('u'), |order| holds(&predicate[1..], order))
}

/// The nearest float to `value * 2^power`.
pub fn to_float(bits: u32, value: &BigInt, power: i32) -> BigUint {
    let text = format!(
        "{}0x{:x}p{power}",
        if value.sign() == Sign::Minus { "-" } else { "" },
        value.magnitude()
    );
    with_format!(bits, F => F::from_str_r(&text, Round::NearestTiesToEven).unwrap().value.to_bits().into())
}

pub fn nan(bits: u32) -> BigUint {
    with_format!(bits, F => F::NAN.to_bits().into())
}

/// The integer part; `None` for an infinity or a NaN.
pub fn truncated(bits: u32, value: &BigUint) -> Option<BigInt> {
    with_format!(bits, F => {
        let value = read::<F>(value);
        let power = if value.is_finite_non_zero() { value.ilogb() - 120 } else { 0 };
        let wide: Quad = value.convert(&mut false).value;
        let scaled = wide.scalbn(-power).abs().to_u128(128);
        let magnitude = BigInt::from(scaled.value) << power.max(0) >> (-power).max(0);
        (scaled.status != Status::INVALID_OP).then(|| if value.is_negative() { -magnitude } else { magnitude })
    })
}

pub fn convert_float(from: u32, to: u32, value: &BigUint) -> Option<BigUint> {
    with_format!(from, F => with_format!(to, T => write::<T>(read::<F>(value).convert(&mut false).value)))
}

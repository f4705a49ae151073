//! Random values, many of them at the corners of their types.

use fastrand::Rng;
use isel_tables::eval::mask;
use isel_tables::meaning::{Value, evaluate_node};
use isel_tables::{Op, Ty};

const FLOATS: [f64; 16] = [
    0.0,
    0.5,
    1.0,
    1.5,
    2.5,
    3.0,
    0.1,
    127.0,
    65535.0,
    2147483648.0,
    3e9,
    1e19,
    1e-40,
    1e-310,
    f64::INFINITY,
    f64::NAN,
];

/// No float is a signalling NaN, or an encoding that its format forbids.
pub fn random(random: &mut Rng, ty: Ty) -> u128 {
    let (lane, bits) = (ty.element(), ty.element_bits());
    let mut next = || if lane.is_float() { float(random, lane) } else { integer(random, bits) };
    (0..ty.lanes()).fold(0, |all: u128, _| all.unbounded_shl(bits) | next() & mask(bits))
}

fn integer(random: &mut Rng, bits: u32) -> u128 {
    let top = 1 << (bits - 1);
    match random.u8(..8) {
        0 => random.i8(-2..3) as u128,
        1 => (1_u128 << random.u32(..bits)) - u128::from(random.bool()),
        2 => top - u128::from(random.bool()),
        3 => random.u32(..=2 * bits).into(),
        4 => (random.i128(..) >> random.u32(128 - bits..128)) as u128,
        _ => random.u128(..),
    }
}

fn float(random: &mut Rng, ty: Ty) -> u128 {
    let sign = u128::from(random.bool()) << (ty.bits() - 1);
    if random.bool() {
        let double = Value::new(FLOATS[random.usize(..FLOATS.len())].to_bits().into());
        let converted = evaluate_node(Op::FPROUND, ty, Ty::F64, 0, &[double], 0);
        return converted.map_or(0, |value| value.bits) & mask(ty.bits() - 1) | sign;
    }
    let fraction = ty.fraction_bits();
    let bias = mask(ty.bits() - fraction - 2);
    let exponent = match random.u8(..4) {
        0 => random.u128(1..=2 * bias),
        _ => (bias + random.u128(..40)).saturating_sub(4).min(2 * bias),
    };
    let leading_one = u128::from(ty == Ty::F80) << 63;
    sign | exponent << fraction | random.u128(..) & mask(fraction) | leading_one
}

/// Values for one trial. Many are equal or close, as comparisons need.
pub struct Related<'a> {
    pub random: &'a mut Rng,
    earlier: Vec<(Ty, u128)>,
}

impl<'a> Related<'a> {
    /// `numbers` are an instruction's immediates.
    pub fn new(random: &'a mut Rng, numbers: impl Iterator<Item = i64>) -> Self {
        Self { random, earlier: numbers.map(|number| (Ty::I64, number as u128)).collect() }
    }

    pub fn next(&mut self, ty: Ty) -> u128 {
        let like = self
            .random
            .choice(&self.earlier)
            .filter(|it| it.0 == ty || it.0.is_int() && ty.is_int());
        let value = match (like, self.random.u8(..8)) {
            (Some(&(_, value)), 0..3) => value,
            (Some(&(_, value)), 3) if ty.is_int() => {
                value.wrapping_add(self.random.i8(-1..=1) as u128)
            }
            _ => random(self.random, ty),
        };
        self.earlier.push((ty, value));
        value & mask(ty.bits())
    }
}

//! The values that rules are tried on: corners, values close to one another, and random ones.

use fastrand::Rng;
use isel_tables::eval::{mask, signed};
use isel_tables::meaning::{Bits, Value, Word, computed, evaluate_node, is_ordinary};
use isel_tables::{Expr, ExprId, Op, Ty};
use rustc_hash::FxHashMap;

/// How many constants are tried against a predicate.
const CANDIDATES: usize = 1500;

/// Code models keep symbols well within 31 bits.
const ADDRESS_BITS: u32 = 30;

/// The values that an input may have.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Domain {
    Any,
    /// 0 or 1; in a vector, lanes of zeros or of ones.
    Condition,
    /// Of a symbol or a block.
    Address,
    Aligned(u32),
    /// One for which these hold.
    Constant(Vec<ExprId>),
    /// The `Imm` of a shuffle of so many lanes.
    Lanes(u32, Vec<ExprId>),
}

impl Domain {
    pub fn admits<B: Bits>(&self, ty: Ty, bits: B, exprs: &[Expr]) -> B {
        let all =
            |each: &mut dyn Iterator<Item = B>| each.fold(bits.truth(true), |all, one| all & one);
        let hold = |predicates: &[ExprId]| {
            all(&mut predicates
                .iter()
                .map(|&expr| !computed(exprs, expr, ty, Value::defined(bits)).is(0)))
        };
        let fits = |count: u32| bits.resized(count).resized(ty.bits()).equals(bits);
        let width = ty.element_bits();
        match *self {
            Self::Any => is_ordinary(ty, bits),
            Self::Condition if ty.is_vector() => {
                let lanes = (0..ty.lanes()).map(|lane| bits.field(lane * width, width));
                all(&mut lanes.map(|lane| lane.is(0) | lane.is(u128::MAX)))
            }
            Self::Condition => fits(1),
            Self::Address => fits(ADDRESS_BITS),
            Self::Aligned(bytes) => {
                (bits & bits.like((bytes.next_power_of_two() - 1).into())).is(0)
            }
            // A node keeps 64 bits of a constant.
            Self::Constant(ref predicates) if ty.is_int() => {
                hold(predicates) & bits.signed_to(64).signed_to(width).equals(bits)
            }
            Self::Constant(ref predicates) => hold(predicates) & fits(64) & is_ordinary(ty, bits),
            Self::Lanes(lanes, ref predicates) => {
                let end = |lane| bits.constant(8, if lane < lanes { 2 * lanes } else { 1 }.into());
                hold(predicates)
                    & all(&mut (0..8).map(|lane| bits.field(8 * lane, 8).is_below(end(lane))))
            }
        }
    }
}

/// A seeded source of values.
#[derive(Debug)]
pub struct Samples {
    random: Rng,
    /// The values drawn for this trial.
    recent: Vec<(Ty, u128)>,
    floats: FxHashMap<Ty, Vec<u128>>,
    constants: FxHashMap<(Ty, Domain), Vec<u128>>,
}

impl Samples {
    pub fn new(seed: u64) -> Self {
        let (recent, floats, constants) = Default::default();
        Self { random: Rng::with_seed(seed), recent, floats, constants }
    }

    /// Makes the values that follow independent of those so far.
    pub fn reseed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// Until the next trial, values are often equal or close to earlier ones.
    pub fn start_trial(&mut self) {
        self.recent.clear();
    }

    pub fn bits(&mut self) -> u128 {
        u128::from(self.random.u64(..)) << 64 | u128::from(self.random.u64(..))
    }

    pub(crate) fn below(&mut self, end: u32) -> u32 {
        self.random.u32(..end)
    }

    /// A value of up to 128 bits. A NaN is a quiet one.
    pub fn value(&mut self, ty: Ty) -> u128 {
        let (element, width) = (ty.element(), ty.element_bits());
        let mut value = 0;
        for lane in 0..ty.lanes() {
            let earlier = match self.below(4) {
                0 if !self.recent.is_empty() => {
                    Some(self.recent[self.random.usize(..self.recent.len())])
                }
                _ => None,
            };
            let bits = match earlier {
                Some((other, bits))
                    if other.lanes() == ty.lanes() && other.element() == element =>
                {
                    self.close_to(element, bits >> (lane * width))
                }
                Some((other, bits)) if other.is_int() && ty.is_int() => self.close_to(ty, bits),
                _ if element.is_float() => self.float(element),
                _ => self.integer(width),
            };
            value |= (bits & mask(width)) << (lane * width);
        }
        self.recent.push((ty, value));
        value
    }

    pub(crate) fn close_to(&mut self, ty: Ty, bits: u128) -> u128 {
        match self.below(8) {
            0 | 1 if ty.is_float() => bits ^ 1 << (ty.bits() - 1),
            _ if ty.is_float() => bits,
            0 => bits.wrapping_add(1),
            1 => bits.wrapping_sub(1),
            2 => bits.wrapping_neg(),
            3 => !bits,
            _ => bits,
        }
    }

    fn integer(&mut self, width: u32) -> u128 {
        let bit = 1_u128 << self.below(width);
        // The sign bit of this width, or of a narrower one.
        let sign = 1_u128 << ((width >> self.below(6).saturating_sub(2)).max(1) - 1);
        let step = u128::from(self.below(3));
        match self.below(16) {
            0 => 0,
            1 => step.wrapping_sub(1),
            2 | 3 => self.below(width).into(),
            4 => u128::from(self.below(2 * width + 2)),
            5 => u128::from(self.below(width + 2)).wrapping_neg(),
            6 | 7 => sign + step - 1,
            8 => (sign << 1).wrapping_sub(step),
            9 => bit + step - 1,
            10 => (bit + step - 1).wrapping_neg(),
            11 => signed(self.bits(), 1 + self.below(width)) as u128,
            _ => self.bits(),
        }
    }

    fn float(&mut self, ty: Ty) -> u128 {
        let sign = u128::from(self.random.bool()) << (ty.bits() - 1);
        let corners = self.floats.entry(ty).or_insert_with(|| float_corners(ty));
        let corner = corners[self.random.usize(..corners.len())];
        let fraction = mask(ty.fraction_bits() - u32::from(ty == Ty::F80));
        let is_special = corner | fraction == mask(ty.bits() - 1);
        sign | match self.below(4) {
            0 if !is_special => corner ^ self.bits() & fraction,
            1 if !is_special => corner ^ self.bits() & fraction & !(fraction >> 4),
            _ => corner,
        }
    }

    /// A float, or a vector of them, with one of the few values that a format of five bits has. Such
    /// values often cancel, or are equal.
    pub(crate) fn tiny_float(&mut self, ty: Ty) -> u128 {
        const TINY: [f64; 10] = [0.0, 0.0, 0.5, 1.0, 1.0, 1.5, 2.0, 3.0, f64::INFINITY, f64::NAN];
        (0..ty.lanes()).fold(0, |all, lane| {
            let sign = u128::from(self.random.bool()) << (ty.element_bits() - 1);
            let magnitude = from_double(ty.element(), TINY[self.random.usize(..TINY.len())]);
            all | (sign | magnitude) << (lane * ty.element_bits())
        })
    }

    /// `None` if no value in the domain was found.
    pub(crate) fn draw(&mut self, ty: Ty, domain: &Domain, exprs: &[Expr]) -> Option<u128> {
        let value = match domain {
            Domain::Any => return Some(self.value(ty)),
            Domain::Condition if ty.is_vector() => (0..ty.lanes()).fold(0, |all, lane| {
                all | (mask(ty.element_bits()) * u128::from(self.below(2)))
                    << (lane * ty.element_bits())
            }),
            Domain::Condition => self.below(2).into(),
            Domain::Address => self.integer(ADDRESS_BITS) & mask(ADDRESS_BITS),
            Domain::Aligned(bytes) => self.bits() & !u128::from(bytes.next_power_of_two() - 1),
            Domain::Constant(_) | Domain::Lanes(..) => {
                let key = (ty, domain.clone());
                if !self.constants.contains_key(&key) {
                    let found = Self::new(1).satisfying(ty, domain, exprs);
                    self.constants.insert(key.clone(), found);
                }
                let found = &self.constants[&key];
                *found.get(self.random.usize(..found.len().max(1)))?
            }
        } & mask(ty.bits());
        self.recent.push((ty, value));
        Some(value)
    }

    /// Constants of a type for which a predicate holds.
    pub fn constants(&mut self, ty: Ty, predicate: Option<ExprId>, exprs: &[Expr]) -> Vec<u128> {
        self.satisfying(ty, &Domain::Constant(predicate.into_iter().collect()), exprs)
    }

    fn satisfying(&mut self, ty: Ty, domain: &Domain, exprs: &[Expr]) -> Vec<u128> {
        let (Domain::Constant(predicates) | Domain::Lanes(_, predicates)) = domain else {
            return Vec::new();
        };
        let mut mentioned = Vec::new();
        predicates.iter().for_each(|&expr| mentioned_in(exprs, expr, &mut mentioned));
        let mut found = Vec::new();
        for _ in 0..if predicates.is_empty() { CANDIDATES / 4 } else { CANDIDATES } {
            self.start_trial();
            let candidate = match (domain, self.below(8)) {
                (&Domain::Lanes(lanes, _), _) => {
                    (0..lanes.min(8)).fold(0, |all, _| all << 8 | u128::from(self.below(2 * lanes)))
                }
                (_, 0 | 1) if !mentioned.is_empty() => {
                    let number = mentioned[self.random.usize(..mentioned.len())];
                    self.close_to(Ty::I128, number as u128)
                }
                _ if !ty.is_int() => self.value(ty),
                (_, 2) => {
                    let field = self.integer(16) & mask(1 + self.below(16));
                    let (width, amount) = (ty.bits(), self.below(ty.bits()));
                    let rotated = field << amount | field.unbounded_shr(width - amount);
                    self.close_to(ty, rotated)
                }
                _ => self.value(ty),
            };
            // A node keeps 64 bits of a constant.
            let candidate = match ty.is_int() {
                true => candidate as i64 as u128 & mask(ty.bits()),
                false => candidate & mask(ty.bits().min(64)),
            };
            if domain.admits(ty, Word::new(ty.bits(), candidate), exprs).value != 0 {
                found.push(candidate);
            }
        }
        // Each distinct value is as likely as another, and the extremes more so.
        let extremes = [
            found.iter().min_by_key(|&&bits| signed(bits, ty.bits())),
            found.iter().max_by_key(|&&bits| signed(bits, ty.bits())),
            found.iter().min(),
        ];
        let extremes: Vec<_> = extremes.into_iter().flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        let weight = found.len() / 12;
        found.extend(extremes.iter().cycle().take(weight * extremes.len()));
        found
    }
}

fn mentioned_in(exprs: &[Expr], id: ExprId, constants: &mut Vec<i64>) {
    let children = match exprs[id.index()] {
        Expr::Const(value) => return constants.push(value),
        Expr::Fact(_) => return,
        Expr::Unary(_, a) => vec![a],
        Expr::Binary(_, a, b) => vec![a, b],
        Expr::If(a, b, c) => vec![a, b, c],
    };
    children.into_iter().for_each(|child| mentioned_in(exprs, child, constants));
}

/// Positive values at which rounding, conversion or comparison tends to go wrong.
fn float_corners(ty: Ty) -> Vec<u128> {
    let small = [0.0, 0.0, 0.0, 0.25, 0.5, 1.0, 1.0, 1.5, 2.0, 2.5, 3.0, 10.0, 1000.0, 0.1];
    let powers = [7, 15, 23, 24, 30, 31, 32, 52, 53, 62, 63, 64, 100].map(|n| 2_f64.powi(n));
    let extremes = [f64::INFINITY, f64::INFINITY, f64::NAN, f64::NAN, f64::NAN, f64::MAX, 1e-40];
    let numbers = small.into_iter().chain(powers).chain(extremes);
    numbers.map(|number| from_double(ty, number)).chain([1]).collect()
}

/// The bits of its magnitude.
fn from_double(ty: Ty, number: f64) -> u128 {
    let double = [Value::new(number.to_bits().into())];
    let converted = evaluate_node(Op::FPEXTEND, ty, Ty::F64, 0, &double, 0);
    converted.map_or(0, |value| value.bits) & mask(ty.bits()) >> 1
}

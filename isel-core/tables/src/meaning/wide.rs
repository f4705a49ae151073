//! Bit vectors of up to 256 bits, as two shorter ones. Only vectors are so long, and their
//! arithmetic is done lane by lane.

use super::{Bits, Primitive, Rounding};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// The width of the low part, where there is a high one.
pub const PART_BITS: u32 = 128;
pub const MAX_BITS: u32 = 2 * PART_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wide<B> {
    pub low: B,
    high: Option<B>,
}

impl<B: Bits> Wide<B> {
    pub fn narrow(low: B) -> Self {
        Self { low, high: None }
    }

    /// `part` is given where each part starts, and its width.
    pub fn of_parts(width: u32, mut part: impl FnMut(u32, u32) -> B) -> Self {
        let low = part(0, width.min(PART_BITS));
        Self { low, high: (width > PART_BITS).then(|| part(PART_BITS, width - PART_BITS)) }
    }

    fn slice(self, start: u32, count: u32) -> B {
        match self.high {
            Some(high) => across(self.low, high, start, count),
            None => self.low.field(start, count),
        }
    }

    fn each(self, other: Self, op: impl Fn(B, B) -> B) -> Self {
        Self {
            low: op(self.low, other.low),
            high: self.high.zip(other.high).map(|(a, b)| op(a, b)),
        }
    }

    fn number(self) -> B {
        assert!(self.high.is_none(), "no scalar has more than {PART_BITS} bits");
        self.low
    }
}

/// A field of `high` above `low`.
fn across<B: Bits>(low: B, high: B, start: u32, count: u32) -> B {
    let (split, end) = (low.width(), start + count);
    if end <= split {
        low.field(start, count)
    } else if start >= split {
        high.field(start - split, count)
    } else {
        high.field(0, end - split).above(low.field(start, split - start))
    }
}

macro_rules! operators {
    ($($bitwise:ident $each:ident)*; $($arithmetic:ident $whole:ident)*) => {
        $(impl<B: Bits> $bitwise for Wide<B> {
            type Output = Self;

            fn $each(self, other: Self) -> Self {
                self.each(other, B::$each)
            }
        })*
        $(impl<B: Bits> $arithmetic for Wide<B> {
            type Output = Self;

            fn $whole(self, other: Self) -> Self {
                Self::narrow(self.number().$whole(other.number()))
            }
        })*
    };
}

operators!(BitAnd bitand BitOr bitor BitXor bitxor; Add add Sub sub Mul mul);

impl<B: Bits> Not for Wide<B> {
    type Output = Self;

    fn not(self) -> Self {
        Self { low: !self.low, high: self.high.map(B::not) }
    }
}

impl<B: Bits> Bits for Wide<B> {
    fn width(self) -> u32 {
        self.low.width() + self.high.map_or(0, B::width)
    }

    /// `u128::MAX` stands for all ones at any width.
    fn constant(self, width: u32, value: u128) -> Self {
        let part = |start| if start == 0 || value == u128::MAX { value } else { 0 };
        Self::of_parts(width, |start, count| self.low.constant(count, part(start)))
    }

    fn known(self) -> Option<u128> {
        self.low.known().filter(|_| self.high.is_none_or(|high| high.known() == Some(0)))
    }

    fn field(self, start: u32, count: u32) -> Self {
        Self::of_parts(count, |offset, count| self.slice(start + offset, count))
    }

    fn above(self, low: Self) -> Self {
        let split = low.width();
        Self::of_parts(split + self.width(), |start, count| match start + count {
            end if end <= split => low.slice(start, count),
            _ if start >= split => self.slice(start - split, count),
            end => self.slice(0, end - split).above(low.slice(start, split - start)),
        })
    }

    fn with_field(self, start: u32, field: Self) -> Self {
        Self::of_parts(self.width(), |first, count| {
            let (from, to) = (start.max(first), (start + field.width()).min(first + count));
            let part = self.slice(first, count);
            if from < to {
                part.with_field(from - first, field.slice(from - start, to - from))
            } else {
                part
            }
        })
    }

    fn sign_extended(self, width: u32) -> Self {
        Self::of_parts(width, |start, count| match start {
            0 => self.low.sign_extended(count),
            _ => self.high.unwrap_or_else(|| self.low.sign()).sign_extended(count),
        })
    }

    fn equals(self, other: Self) -> Self {
        let Self { low, high } = self.each(other, B::equals);
        Self::narrow(high.map_or(low, |high| low & high))
    }

    fn is_below(self, other: Self) -> Self {
        Self::narrow(self.number().is_below(other.number()))
    }

    fn select(self, yes: Self, no: Self) -> Self {
        yes.each(no, |yes, no| self.low.select(yes, no))
    }

    fn apply(self, op: Primitive, other: Self) -> Self {
        Self::narrow(self.number().apply(op, other.number()))
    }

    fn count_ones(self) -> Self {
        Self::narrow(self.number().count_ones())
    }

    fn leading_zeros(self) -> Self {
        Self::narrow(self.number().leading_zeros())
    }

    fn reversed(self) -> Self {
        Self::narrow(self.number().reversed())
    }

    fn rounded(op: Rounding, operands: &[Self]) -> Self {
        let all = [0, 1, 2].map(|index| operands[index.min(operands.len() - 1)].number());
        Self::narrow(B::rounded(op, &all[..operands.len()]))
    }
}

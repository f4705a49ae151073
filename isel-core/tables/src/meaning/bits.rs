//! Bit vectors, in which every meaning is written. They are numbers for folding and simulating,
//! and terms for proving.

use super::rounding::Rounding;
use crate::eval::{mask, signed};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// An operation on two unsigned numbers of one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// A shift by the width or more moves every bit out.
    ShiftLeft,
    ShiftRight,
    SignedShiftRight,
    /// All ones if the divisor is zero.
    Quotient,
    HighProduct,
}

/// A vector of 1 to 128 bits. Operands have equal widths, and a truth value has one bit.
pub trait Bits:
    Copy
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
{
    fn width(self) -> u32;
    /// The low bits of `value`, in the domain of `self`.
    fn constant(self, width: u32, value: u128) -> Self;
    /// Its value, if that is plain without a search.
    fn known(self) -> Option<u128>;
    fn field(self, start: u32, count: u32) -> Self;
    /// Its bits, then those of `low`.
    fn above(self, low: Self) -> Self;
    /// For a width that is no less than its own.
    fn sign_extended(self, width: u32) -> Self;
    fn equals(self, other: Self) -> Self;
    /// As unsigned numbers.
    fn is_below(self, other: Self) -> Self;
    fn select(self, yes: Self, no: Self) -> Self;
    fn apply(self, op: Primitive, other: Self) -> Self;
    fn count_ones(self) -> Self;
    fn leading_zeros(self) -> Self;
    fn reversed(self) -> Self;
    fn rounded(op: Rounding, operands: &[Self]) -> Self;

    /// A constant of the same width.
    fn like(self, value: u128) -> Self {
        self.constant(self.width(), value)
    }

    fn truth(self, holds: bool) -> Self {
        self.constant(1, holds.into())
    }

    /// Truncated, or extended with zeros.
    fn resized(self, width: u32) -> Self {
        match width.saturating_sub(self.width()) {
            0 => self.field(0, width),
            extra => self.constant(extra, 0).above(self),
        }
    }

    /// Truncated, or extended with its sign.
    fn signed_to(self, width: u32) -> Self {
        if width > self.width() { self.sign_extended(width) } else { self.field(0, width) }
    }

    /// The same with the bits from `start` replaced.
    fn with_field(self, start: u32, field: Self) -> Self {
        let end = start + field.width();
        let low = if start == 0 { field } else { field.above(self.field(0, start)) };
        if end == self.width() { low } else { self.field(end, self.width() - end).above(low) }
    }

    fn is(self, value: u128) -> Self {
        self.equals(self.like(value))
    }

    fn sign(self) -> Self {
        self.field(self.width() - 1, 1)
    }

    fn negated(self) -> Self {
        self.like(0) - self
    }

    /// As signed numbers.
    fn is_less(self, other: Self) -> Self {
        (self.sign() ^ other.sign()).select(self.sign(), self.is_below(other))
    }

    fn magnitude(self) -> Self {
        self.sign().select(self.negated(), self)
    }
}

/// The concrete bit vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// Zero-extended.
    pub value: u128,
    width: u32,
}

impl Word {
    #[inline]
    pub fn new(width: u32, value: u128) -> Self {
        Self { value: value & mask(width), width }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $function:path,)*) => {$(
        impl $operator for Word {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                debug_assert_eq!(self.width, other.width);
                self.like($function(self.value, other.value))
            }
        }
    )*};
}

operators! {
    BitAnd bitand u128::bitand,
    BitOr bitor u128::bitor,
    BitXor bitxor u128::bitxor,
    Add add u128::wrapping_add,
    Sub sub u128::wrapping_sub,
    Mul mul u128::wrapping_mul,
}

impl Not for Word {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.like(!self.value)
    }
}

impl Bits for Word {
    #[inline]
    fn width(self) -> u32 {
        self.width
    }

    #[inline]
    fn constant(self, width: u32, value: u128) -> Self {
        Self::new(width, value)
    }

    #[inline]
    fn known(self) -> Option<u128> {
        Some(self.value)
    }

    #[inline]
    fn field(self, start: u32, count: u32) -> Self {
        Self::new(count, self.value >> start)
    }

    #[inline]
    fn above(self, low: Self) -> Self {
        Self { value: self.value << low.width | low.value, width: self.width + low.width }
    }

    #[inline]
    fn sign_extended(self, width: u32) -> Self {
        Self::new(width, signed(self.value, self.width) as u128)
    }

    #[inline]
    fn equals(self, other: Self) -> Self {
        self.truth(self.value == other.value)
    }

    #[inline]
    fn is_below(self, other: Self) -> Self {
        self.truth(self.value < other.value)
    }

    #[inline]
    fn select(self, yes: Self, no: Self) -> Self {
        if self.value != 0 { yes } else { no }
    }

    #[inline]
    fn apply(self, op: Primitive, other: Self) -> Self {
        let (a, b, width) = (self.value, other.value, self.width);
        let amount = b.min(128) as u32;
        self.like(match op {
            Primitive::ShiftLeft => a.unbounded_shl(amount),
            Primitive::ShiftRight => a.unbounded_shr(amount),
            Primitive::SignedShiftRight => signed(a, width).unbounded_shr(amount) as u128,
            Primitive::Quotient => a.checked_div(b).unwrap_or(u128::MAX),
            Primitive::HighProduct => {
                let (low, high) = a.carrying_mul(b, 0);
                low.unbounded_shr(width) | high.unbounded_shl(128 - width)
            }
        })
    }

    fn count_ones(self) -> Self {
        self.like(self.value.count_ones().into())
    }

    fn leading_zeros(self) -> Self {
        self.like((self.value.leading_zeros() - (128 - self.width)).into())
    }

    fn reversed(self) -> Self {
        self.like(self.value.reverse_bits() >> (128 - self.width))
    }

    fn rounded(op: Rounding, operands: &[Self]) -> Self {
        let operand = |index: usize| operands.get(index).map_or(0, |word| word.value);
        Self::new(op.ty.bits(), op.apply([0, 1, 2].map(operand)).unwrap_or(0))
    }
}

//! Bit vectors of which some bits are undefined.

use super::{Bits, Word};
use crate::eval::mask;

/// Up to 128 bits, zero-extended. Lane 0 of a vector is lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value<B = u128> {
    pub bits: B,
    /// The bits that could be anything, and hold noise. In poison, that is all of them.
    pub undefined: B,
}

impl Value {
    pub const fn new(bits: u128) -> Self {
        Self { bits, undefined: 0 }
    }

    /// Its low `count` bits.
    pub fn low(self, count: u32) -> Self {
        let kept = mask(count);
        Self { bits: self.bits & kept, undefined: self.undefined & kept }
    }

    /// Its `count` bits from bit `start`.
    pub fn field(self, start: u32, count: u32) -> Self {
        Self { bits: self.bits >> start, undefined: self.undefined >> start }.low(count)
    }

    /// The same with `count` bits from bit `start` replaced.
    pub fn with_field(self, start: u32, count: u32, field: Self) -> Self {
        let (kept, field) = (!(mask(count) << start), field.low(count));
        Self {
            bits: self.bits & kept | field.bits << start,
            undefined: self.undefined & kept | field.undefined << start,
        }
    }

    /// Whether `other` has every bit that this defines.
    pub fn allows(self, other: Self) -> bool {
        (self.bits ^ other.bits) & !self.undefined == 0
    }

    #[inline]
    pub fn of_width(self, width: u32) -> Value<Word> {
        Value { bits: Word::new(width, self.bits), undefined: Word::new(width, self.undefined) }
    }
}

impl From<Value<Word>> for Value {
    #[inline]
    fn from(value: Value<Word>) -> Self {
        Self { bits: value.bits.value, undefined: value.undefined.value }
    }
}

impl<B: Bits> Value<B> {
    pub fn defined(bits: B) -> Self {
        Self { bits, undefined: bits.like(0) }
    }

    pub fn poison(noise: B) -> Self {
        Self { bits: noise, undefined: noise.like(u128::MAX) }
    }

    pub fn is_defined(self) -> B {
        self.undefined.is(0)
    }

    /// After something that only moves bits, and so moves the undefined ones alike.
    pub fn moved(self, motion: impl Fn(B) -> B) -> Self {
        Self { bits: motion(self.bits), undefined: motion(self.undefined) }
    }

    /// The same for two values.
    pub fn merged(self, other: Self, motion: impl Fn(B, B) -> B) -> Self {
        Self {
            bits: motion(self.bits, other.bits),
            undefined: motion(self.undefined, other.undefined),
        }
    }

    /// Itself if `condition` holds, and else `other`.
    pub fn when(self, condition: B, other: Self) -> Self {
        self.merged(other, |yes, no| condition.select(yes, no))
    }

    /// Its low bits, with undefined ones above if `noise` is wider.
    pub fn viewed(self, noise: B) -> Self {
        match noise.width() <= self.bits.width() {
            true => self.moved(|bits| bits.field(0, noise.width())),
            false => Self::poison(noise).merged(self, |all, low| all.with_field(0, low)),
        }
    }

    /// The same with noise in some bits.
    pub(super) fn blurred(self, bits: B, noise: B) -> Self {
        Self { bits: self.bits & !bits | noise & bits, undefined: self.undefined | bits }
    }
}

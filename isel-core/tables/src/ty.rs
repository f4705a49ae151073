//! Value types: integers of any width, floats, and vectors of either.

use std::fmt;

/// Bits 0-13 hold the scalar's width, 14-15 its kind, and 16-31 the lane count (0 for a scalar).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ty(pub u32);

const WIDTH: u32 = 0x3fff;
const KIND: u32 = 0xc000;
const INT: u32 = 0x4000;
const FLOAT: u32 = 0x8000;
const BRAIN_FLOAT: u32 = 0xc000;

impl Ty {
    /// No value: the type of a store or a branch, and of a block operand.
    pub const VOID: Self = Self(0);
    /// In tables only: any type will do.
    pub const ANY: Self = Self(1);
    /// In tables only: the integer as wide as the subtarget's pointers.
    pub const POINTER: Self = Self(2);
    /// In tables only: any scalar integer, and any scalar float.
    pub const ANY_INT: Self = Self(3);
    pub const ANY_FLOAT: Self = Self(4);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const I128: Self = Self::int(128);
    pub const BF16: Self = Self(BRAIN_FLOAT | 16);
    pub const F16: Self = Self::float(16);
    pub const F32: Self = Self::float(32);
    pub const F64: Self = Self::float(64);
    pub const F80: Self = Self::float(80);
    pub const F128: Self = Self::float(128);

    pub const fn int(bits: u32) -> Self {
        Self(INT | bits)
    }

    pub const fn float(bits: u32) -> Self {
        Self(FLOAT | bits)
    }

    /// A vector of `lanes` elements of this type's element type.
    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self(self.element().0 | lanes << 16)
    }

    /// This type's shape, scalar or vector, with another element type.
    pub const fn with_element(self, element: Self) -> Self {
        Self(self.0 & !0xffff | element.0)
    }

    pub const fn element(self) -> Self {
        Self(self.0 & 0xffff)
    }

    pub const fn is_vector(self) -> bool {
        self.0 >> 16 != 0
    }

    /// 1 for a scalar.
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { self.0 >> 16 } else { 1 }
    }

    /// True for a scalar integer only.
    pub const fn is_int(self) -> bool {
        self.0 & !WIDTH == INT
    }

    /// True for a scalar float only.
    pub const fn is_float(self) -> bool {
        !self.is_vector() && self.0 & FLOAT != 0
    }

    pub const fn element_bits(self) -> u32 {
        if self.0 & KIND == 0 { 0 } else { self.0 & WIDTH }
    }

    pub const fn bits(self) -> u32 {
        self.element_bits() * self.lanes()
    }

    /// The width of a float's fraction field, which in the 80-bit format includes the leading one.
    pub const fn fraction_bits(self) -> u32 {
        match self.element() {
            Self::BF16 => 7,
            Self::F16 => 10,
            Self::F32 => 23,
            Self::F64 => 52,
            Self::F80 => 64,
            _ => 112,
        }
    }

    /// The bytes that a store of this type writes.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The integer, or vector of integers, with the same widths.
    pub const fn as_int(self) -> Self {
        self.with_element(Self::int(self.element_bits()))
    }

    /// The low `element_bits` bits set, up to 64.
    pub const fn mask(self) -> u64 {
        match self.element_bits() {
            64.. => u64::MAX,
            bits => (1 << bits) - 1,
        }
    }

    /// Sign-extends the low `element_bits` bits: the form in which constants are kept.
    pub const fn sign_extend(self, value: i64) -> i64 {
        match self.element_bits() {
            0 | 64.. => value,
            bits => value << (64 - bits) >> (64 - bits),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            write!(f, "v{}", self.lanes())?;
        }
        match (self.0 & KIND, *self) {
            (INT, _) => write!(f, "i{}", self.element_bits()),
            (FLOAT, _) => write!(f, "f{}", self.element_bits()),
            (BRAIN_FLOAT, _) => f.write_str("bf16"),
            (_, Self::ANY) => f.write_str("any"),
            (_, Self::POINTER) => f.write_str("iPTR"),
            _ => f.write_str("void"),
        }
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

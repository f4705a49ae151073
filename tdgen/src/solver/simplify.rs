//! The operations on terms. Each gives the simplest form that it can see.
//!
//! Sums are kept flat and sorted, because a SAT solver is slow to see that adders associate.

use super::term::{Edge, Kind, Term};
use isel_tables::Op;
use isel_tables::eval::mask;
use isel_tables::meaning::integers::signed_high_product;
use isel_tables::meaning::{Bits, Primitive, Rounding, Word};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// A constant, plus terms with their factors.
#[derive(Default)]
struct Sum<'g> {
    constant: u128,
    terms: Vec<(Term<'g>, u128)>,
}

impl<'g> Sum<'g> {
    fn plus(mut self, term: Term<'g>, factor: u128) -> Self {
        match (term.known(), term.kind()) {
            (Some(value), _) => {
                self.constant = self.constant.wrapping_add(value.wrapping_mul(factor))
            }
            (_, Some(Kind::Sum)) => {
                let operands = term.operands();
                self = self.plus(operands[0], factor);
                let scaled = |pair: &[Term<'g>]| {
                    (pair[0], pair[1].known().unwrap_or(0).wrapping_mul(factor))
                };
                self.terms.extend(operands[1..].chunks(2).map(scaled));
            }
            (_, Some(Kind::Not)) => {
                self.constant = self.constant.wrapping_sub(factor);
                self = self.plus(term.operands()[0], factor.wrapping_neg());
            }
            _ => self.terms.push((term, factor)),
        }
        self
    }

    /// Each term once, and only if its factor is not zero at this width.
    fn gather(&mut self, width: u32) {
        self.terms.sort_by_key(|(term, _)| term.edge);
        self.terms.dedup_by(|later, first| {
            let is_same = later.0 == first.0;
            first.1 = first.1.wrapping_add(if is_same { later.1 } else { 0 });
            is_same
        });
        self.terms.iter_mut().for_each(|(_, factor)| *factor &= mask(width));
        self.terms.retain(|&(_, factor)| factor != 0);
        self.constant &= mask(width);
    }

    /// As a term that is as wide as `like`.
    fn finish(mut self, like: Term<'g>) -> Term<'g> {
        self.gather(like.width());
        let ones = mask(like.width());
        match self.terms[..] {
            [] => like.like(self.constant),
            [(term, 1)] if self.constant == 0 => term,
            [(term, factor)] if (factor, self.constant) == (ones, ones) => !term,
            _ => {
                let pairs = self.terms.iter().flat_map(|&(term, factor)| [term, like.like(factor)]);
                let operands: Vec<_> =
                    [like.like(self.constant)].into_iter().chain(pairs).collect();
                Term::make(Kind::Sum, like.width(), &operands)
            }
        }
    }
}

impl<'g> Term<'g> {
    /// With any constant last.
    fn sorted(self, other: Self) -> [Self; 2] {
        if self.edge <= other.edge { [self, other] } else { [other, self] }
    }

    fn folded(self, other: Self, fold: impl FnOnce(Word, Word) -> Word) -> Option<Self> {
        Some(self.of_word(fold(self.word()?, other.word()?)))
    }

    fn unary(self, kind: Kind, fold: impl FnOnce(Word) -> Word) -> Self {
        match self.word() {
            Some(word) => self.of_word(fold(word)),
            None => Self::make(kind, self.width(), &[self]),
        }
    }

    fn bitwise(self, kind: Kind, other: Self, fold: impl FnOnce(Word, Word) -> Word) -> Self {
        debug_assert_eq!(self.width(), other.width());
        let ([a, b], ones) = (self.sorted(other), mask(self.width()));
        self.folded(other, fold).unwrap_or_else(|| match (kind, b.known()) {
            (Kind::And, Some(0)) => b,
            (_, Some(0)) => a,
            (Kind::And, Some(all)) if all == ones => a,
            (Kind::Or, Some(all)) if all == ones => b,
            (_, Some(all)) if all == ones => !a,
            (Kind::Xor, _) if a == b => a.like(0),
            _ if a == b => a,
            _ if b.kind() == Some(Kind::Not) && b.operands()[0] == a => {
                a.like(if kind == Kind::And { 0 } else { ones })
            }
            _ => Self::make(kind, a.width(), &[a, b]),
        })
    }

    fn field_of_node(self, start: u32, count: u32) -> Self {
        let (operands, end) = (self.operands(), start + count);
        let part = |index: usize| operands[index].field(start, count);
        match (self.kind(), &operands[..]) {
            (Some(Kind::Field(own)), &[whole]) => whole.field(own + start, count),
            (Some(Kind::Above), &[high, low]) => match low.width() {
                split if end <= split => part(1),
                split if start >= split => high.field(start - split, count),
                split => high.field(0, end - split).above(low.field(start, split - start)),
            },
            (Some(Kind::SignExtended), &[inner]) => {
                let from = start.min(inner.width() - 1);
                inner.field(from, end.min(inner.width()) - from).sign_extended(count)
            }
            (Some(Kind::Not), _) => !part(0),
            (Some(Kind::And), _) => part(0) & part(1),
            (Some(Kind::Or), _) => part(0) | part(1),
            (Some(Kind::Xor), _) => part(0) ^ part(1),
            (Some(Kind::Product), _) if start == 0 => part(0) * part(1),
            (Some(Kind::Sum), [constant, pairs @ ..]) if start == 0 => {
                let add = |sum: Sum<'g>, pair: &[Self]| {
                    sum.plus(pair[0].field(0, count), pair[1].known().unwrap_or(0))
                };
                let low = constant.field(0, count);
                pairs.chunks(2).fold(Sum::default().plus(low, 1), add).finish(low)
            }
            // A shift to the left.
            (Some(Kind::Sum), &[constant, term, factor])
                if constant.known() == Some(0)
                    && let Some(shift) =
                        factor.known().filter(|each| each.is_power_of_two()).map(u128::ilog2) =>
            {
                term.field(0, term.width() - shift)
                    .above(term.constant(shift, 0))
                    .field(start, count)
            }
            _ => Self::make(Kind::Field(start), count, &[self]),
        }
    }

    /// The low half, if the high one is zeros or, if it `is_signed`, copies of its sign.
    fn narrow_half(self, is_signed: bool) -> Option<Self> {
        let low = self.width().is_multiple_of(2).then(|| self.field(0, self.width() / 2))?;
        let widened =
            if is_signed { low.sign_extended(self.width()) } else { low.resized(self.width()) };
        (widened == self).then_some(low)
    }
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        if self.kind() == Some(Kind::Not) {
            self.operands()[0]
        } else {
            self.unary(Kind::Not, Word::not)
        }
    }
}

impl BitAnd for Term<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.bitwise(Kind::And, other, Word::bitand)
    }
}

impl BitOr for Term<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.bitwise(Kind::Or, other, Word::bitor)
    }
}

impl BitXor for Term<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.bitwise(Kind::Xor, other, Word::bitxor)
    }
}

impl Add for Term<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        debug_assert_eq!(self.width(), other.width());
        Sum::default().plus(self, 1).plus(other, 1).finish(self)
    }
}

impl Sub for Term<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        debug_assert_eq!(self.width(), other.width());
        Sum::default().plus(self, 1).plus(other, u128::MAX).finish(self)
    }
}

impl Mul for Term<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        debug_assert_eq!(self.width(), other.width());
        let [a, b] = self.sorted(other);
        let halves = |is_signed| Some((a.narrow_half(is_signed)?, b.narrow_half(is_signed)?));
        if let Some(factor) = b.known() {
            Sum::default().plus(a, factor).finish(a)
        } else if let Some((a, b)) = halves(false) {
            a.apply(Primitive::HighProduct, b).above(a.mul(b))
        } else if let Some((a, b)) = halves(true) {
            signed_high_product(a, b).above(a.mul(b))
        } else {
            Self::make(Kind::Product, a.width(), &[a, b])
        }
    }
}

impl Bits for Term<'_> {
    fn width(self) -> u32 {
        self.edge.width()
    }

    fn constant(self, width: u32, value: u128) -> Self {
        self.graph.constant(width, value)
    }

    fn known(self) -> Option<u128> {
        if let Edge::Constant { value, .. } = self.edge { Some(value) } else { None }
    }

    fn field(self, start: u32, count: u32) -> Self {
        debug_assert!(count > 0 && start + count <= self.width());
        if count == self.width() {
            return self;
        }
        if let Some(word) = self.word() {
            return self.of_word(word.field(start, count));
        }
        let key = (self.edge, start, count);
        let known = self.graph.fields.borrow().get(&key).copied();
        known.map(|edge| self.with(edge)).unwrap_or_else(|| {
            let field = self.field_of_node(start, count);
            self.graph.fields.borrow_mut().insert(key, field.edge);
            field
        })
    }

    fn above(self, low: Self) -> Self {
        let width = self.width() + low.width();
        self.folded(low, Word::above).unwrap_or_else(|| match (self.kind(), low.kind()) {
            (Some(Kind::Field(start)), Some(Kind::Field(from)))
                if start == from + low.width() && self.operands() == low.operands() =>
            {
                low.operands()[0].field(from, width)
            }
            (None, Some(Kind::Above))
                if let [high, rest] = low.operands()[..]
                    && high.known().is_some() =>
            {
                self.above(high).above(rest)
            }
            _ => Self::make(Kind::Above, width, &[self, low]),
        })
    }

    fn sign_extended(self, width: u32) -> Self {
        match (self.word(), self.kind()) {
            _ if width == self.width() => self,
            (Some(word), _) => self.of_word(word.sign_extended(width)),
            (_, Some(Kind::SignExtended)) => self.operands()[0].sign_extended(width),
            (_, Some(Kind::Above)) if self.sign().known() == Some(0) => self.resized(width),
            _ => Self::make(Kind::SignExtended, width, &[self]),
        }
    }

    fn equals(self, other: Self) -> Self {
        debug_assert_eq!(self.width(), other.width());
        let [a, b] = self.sorted(other);
        let mut difference = Sum::default().plus(a, 1).plus(b, u128::MAX);
        difference.gather(a.width());
        match a.width() {
            _ if difference.terms.is_empty() => a.truth(difference.constant == 0),
            1 => !(a ^ b),
            _ => Self::make(Kind::Equals, 1, &[a, b]),
        }
    }

    fn is_below(self, other: Self) -> Self {
        debug_assert_eq!(self.width(), other.width());
        self.folded(other, Word::is_below).unwrap_or_else(|| match other.known() {
            Some(0) => self.truth(false),
            _ if self == other => self.truth(false),
            _ => Self::make(Kind::IsBelow, 1, &[self, other]),
        })
    }

    fn select(self, yes: Self, no: Self) -> Self {
        debug_assert_eq!((self.width(), yes.width()), (1, no.width()));
        match (self.known(), yes.known(), no.known()) {
            (Some(0), ..) => no,
            (Some(_), ..) => yes,
            _ if yes == no => yes,
            _ if self.kind() == Some(Kind::Not) => (!self).select(no, yes),
            (_, _, Some(0)) if yes.width() == 1 => self & yes,
            (_, Some(0), _) if yes.width() == 1 => !self & no,
            _ => Self::make(Kind::Select, yes.width(), &[self, yes, no]),
        }
    }

    fn apply(self, op: Primitive, other: Self) -> Self {
        debug_assert_eq!(self.width(), other.width());
        let width = self.width();
        let top = |amount: u128| self.field(amount as u32, width - amount as u32);
        self.folded(other, |a, b| a.apply(op, b)).unwrap_or_else(|| match (op, other.known()) {
            (Primitive::SignedShiftRight, Some(amount)) => {
                top(amount.min((width - 1).into())).sign_extended(width)
            }
            (Primitive::ShiftLeft | Primitive::ShiftRight, Some(amount))
                if amount >= width.into() =>
            {
                self.like(0)
            }
            (Primitive::ShiftLeft, Some(amount)) => self * self.like(1 << amount),
            (Primitive::ShiftRight, Some(amount)) => top(amount).resized(width),
            (Primitive::Quotient, Some(divisor)) if divisor.is_power_of_two() => {
                top(divisor.ilog2().into()).resized(width)
            }
            (Primitive::Quotient, _) => Self::make(Kind::Primitive(op), width, &[self, other]),
            (Primitive::HighProduct, _) => {
                Self::make(Kind::Primitive(op), width, &self.sorted(other))
            }
            _ if self.known() == Some(0) => self,
            _ => Self::make(Kind::Primitive(op), width, &[self, other]),
        })
    }

    fn count_ones(self) -> Self {
        self.unary(Kind::CountOnes, Word::count_ones)
    }

    fn leading_zeros(self) -> Self {
        self.unary(Kind::LeadingZeros, Word::leading_zeros)
    }

    fn reversed(self) -> Self {
        self.unary(Kind::Reversed, Word::reversed)
    }

    fn rounded(rounding: Rounding, operands: &[Self]) -> Self {
        if let Some(words) =
            operands.iter().map(|operand| operand.word()).collect::<Option<Vec<_>>>()
        {
            return operands[0].of_word(Word::rounded(rounding, &words));
        }
        let mut operands = operands.to_vec();
        if commutes(Kind::Rounded(rounding))
            && let [a, b, ..] = &mut operands[..]
        {
            [*a, *b] = a.sorted(*b);
        }
        Self::make(Kind::Rounded(rounding), rounding.ty.bits(), &operands)
    }
}

/// Whether the first two operands of a product or of a float operation may be exchanged.
pub(super) fn commutes(kind: Kind) -> bool {
    match kind {
        Kind::Rounded(rounding) => matches!(rounding.op, Op::FADD | Op::FMUL | Op::FMA),
        _ => matches!(kind, Kind::Product | Kind::Primitive(Primitive::HighProduct)),
    }
}

//! Predicates and transforms of a value that need not be known.

use super::{Bits, Primitive, Value, integers};
use crate::{Binary, Expr, ExprId, Fact, Op, Ty, Unary};

/// The facts that follow from a value.
pub const VALUE_FACTS: [Fact; 4] = [Fact::Imm, Fact::Bits, Fact::KnownZero, Fact::SignBits];

/// The 64 bits of an expression, for a node of type `ty` of which all is known that `value` shows.
pub fn computed<B: Bits>(exprs: &[Expr], id: ExprId, ty: Ty, value: Value<B>) -> B {
    let of = |id| computed(exprs, id, ty, value);
    let number = |number: i64| value.bits.constant(64, number as u128);
    match exprs[id.index()] {
        Expr::Const(constant) => number(constant),
        Expr::Fact(fact) => value_fact(ty, value, fact),
        Expr::Unary(op, a) => unary(op, of(a)),
        Expr::Binary(op, a, b) => {
            let (a, b) = (of(a), of(b));
            match a.known().zip(b.known()) {
                Some((a, b)) => number(op.apply(a as i64, b as i64)),
                None => binary(op, a, b),
            }
        }
        Expr::If(test, yes, no) => {
            let fails = of(test).is(0);
            match fails.known() {
                Some(fails) => of(if fails == 0 { yes } else { no }),
                None => fails.select(of(no), of(yes)),
            }
        }
    }
}

fn value_fact<B: Bits>(ty: Ty, value: Value<B>, fact: Fact) -> B {
    let width = ty.element_bits().clamp(1, value.bits.width());
    let Value { bits, undefined } = value.moved(|bits| bits.field(0, width));
    match fact {
        Fact::Imm if ty.is_float() => bits.resized(64),
        Fact::Imm => bits.signed_to(64),
        Fact::Bits => bits.constant(64, width.into()),
        Fact::KnownZero => (!(bits | undefined)).resized(64),
        Fact::SignBits => {
            let equal = bits.sign().select(!bits, bits).leading_zeros();
            value.is_defined().select(equal, bits.like(1)).resized(64)
        }
        _ => bits.constant(64, 0),
    }
}

fn unary<B: Bits>(op: Unary, a: B) -> B {
    match op {
        Unary::Negate => a.negated(),
        Unary::Complement => !a,
        Unary::Not => a.is(0).resized(64),
        Unary::CountOnes => a.count_ones(),
        Unary::LeadingZeros => a.leading_zeros(),
        Unary::TrailingZeros => a.reversed().leading_zeros(),
    }
}

/// What [`Binary::apply`] gives, which the matcher needs to be quick.
fn binary<B: Bits>(op: Binary, a: B, b: B) -> B {
    let divided = |op| b.is(0).select(b, integers::evaluate(op, 64, 0, &[a, b]).unwrap_or(b));
    let extended = |back| {
        let unused = b.is_below(b.like(64)).select(b.like(64) - b, b.like(0));
        a.apply(Primitive::ShiftLeft, unused).apply(back, unused)
    };
    match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => divided(Op::SDIV),
        Binary::Rem => divided(Op::SREM),
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl => a.apply(Primitive::ShiftLeft, b),
        Binary::Shr => a.apply(Primitive::SignedShiftRight, b),
        Binary::UnsignedShr => a.apply(Primitive::ShiftRight, b),
        Binary::Eq => a.equals(b).resized(64),
        Binary::Ne => (!a.equals(b)).resized(64),
        Binary::Lt => a.is_less(b).resized(64),
        Binary::Le => (!b.is_less(a)).resized(64),
        Binary::UnsignedLt => a.is_below(b).resized(64),
        Binary::SignExtend => extended(Primitive::SignedShiftRight),
        Binary::ZeroExtend => extended(Primitive::ShiftRight),
    }
}

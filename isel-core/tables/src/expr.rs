//! The closed expression language of predicates and transforms. Values are `i64`, arithmetic
//! wraps, and a truth value is 0 or 1.

use crate::{ExprId, FeatureId};

/// What an expression can ask about the node at hand, or about the subtarget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// An integer constant, sign-extended; a float constant's bits; a symbol's offset.
    Imm,
    /// The width of the node's type, or of its elements.
    Bits,
    /// The bits of the value that are certainly zero.
    KnownZero,
    /// How many of the value's top bits are certainly equal.
    SignBits,
    /// An access's or a symbol's alignment in bytes.
    Align,
    AddrSpace,
    IsVolatile,
    /// An [`Ordering`].
    Ordering,
    /// The symbol is defined in the same program or library, and nothing can preempt it.
    IsLocal,
    IsFunction,
    /// The symbol may lie anywhere in the address space.
    IsFar,
    /// Calls must not reach the function through code that binds it lazily.
    AvoidsPlt,
    /// A [`TlsModel`].
    TlsModel,
    /// The code must be position-independent.
    IsPic,
    PointerBits,
    Feature(FeatureId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ordering {
    NotAtomic,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TlsModel {
    NotThreadLocal,
    GeneralDynamic,
    InitialExec,
    LocalExec,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Complement,
    Not,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// Division and remainder by zero give zero.
    Div,
    Rem,
    And,
    Or,
    Xor,
    /// Shifts by 64 or more, or by a negative amount, shift every bit out.
    Shl,
    Shr,
    UnsignedShr,
    Eq,
    Ne,
    Lt,
    Le,
    UnsignedLt,
    /// The left operand's low bits, as many as the right operand says, extended.
    SignExtend,
    ZeroExtend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Const(i64),
    Fact(Fact),
    Unary(Unary, ExprId),
    Binary(Binary, ExprId, ExprId),
    /// Also stands for `&&` and `||`.
    If(ExprId, ExprId, ExprId),
}

/// Evaluates `exprs[id]`, asking `facts` for what it needs.
pub fn evaluate(exprs: &[Expr], id: ExprId, facts: &impl Fn(Fact) -> i64) -> i64 {
    // Half of all operands are constants, which are not worth a call.
    let value = |id: ExprId| match exprs[id.index()] {
        Expr::Const(constant) => constant,
        _ => evaluate(exprs, id, facts),
    };
    match exprs[id.index()] {
        Expr::Const(constant) => constant,
        Expr::Fact(fact) => facts(fact),
        Expr::Unary(op, a) => op.apply(value(a)),
        Expr::Binary(op, a, b) => op.apply(value(a), value(b)),
        Expr::If(test, yes, no) => value(if value(test) != 0 { yes } else { no }),
    }
}

impl Unary {
    #[inline]
    pub fn apply(self, a: i64) -> i64 {
        match self {
            Self::Negate => a.wrapping_neg(),
            Self::Complement => !a,
            Self::Not => (a == 0).into(),
            Self::CountOnes => a.count_ones().into(),
            Self::LeadingZeros => a.leading_zeros().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
        }
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        let amount = (b as u64).min(64) as u32;
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div | Self::Rem if b == 0 => 0,
            Self::Div => a.wrapping_div(b),
            Self::Rem => a.wrapping_rem(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a.unbounded_shl(amount),
            Self::Shr => a.unbounded_shr(amount),
            Self::UnsignedShr => (a as u64).unbounded_shr(amount) as i64,
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::UnsignedLt => ((a as u64) < b as u64).into(),
            Self::SignExtend => a.unbounded_shl(64 - amount).unbounded_shr(64 - amount),
            Self::ZeroExtend => a & !(-1i64).unbounded_shl(amount),
        }
    }
}

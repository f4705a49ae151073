//! The meaning of generic integer operations on constants of up to 128 bits.
//!
//! Values are zero-extended. `None` stands for poison, a trap, or an operation that is not here.

use crate::{Cond, Op, Ty};

pub fn mask(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

pub fn signed(value: u128, bits: u32) -> i128 {
    (value as i128) << (128 - bits) >> (128 - bits)
}

pub fn compare(cond: Cond, a: u128, b: u128, bits: u32) -> bool {
    let order = if cond.is_signed() { signed(a, bits).cmp(&signed(b, bits)) } else { a.cmp(&b) };
    cond.0 & [4, 1, 2][(order as i32 + 1) as usize] != 0
}

/// The value of a node of type `ty` whose first operand has type `source`.
pub fn integer(op: Op, ty: Ty, source: Ty, detail: u32, operands: &[u128]) -> Option<u128> {
    let bits = source.bits();
    if !ty.is_int() || !source.is_int() || bits > 128 || ty.bits() > 128 {
        return None;
    }
    let value = match *operands {
        [a] => unary(op, a, bits, detail)?,
        [a, b] if op == Op::SETCC => compare(Cond(detail), a, b, bits).into(),
        [a, b] => binary(op, a, b, bits)?,
        [c, a, b] if op == Op::SELECT => [b, a][usize::from(c != 0)],
        [high, low, amount] if op == Op::FSHL || op == Op::FSHR => {
            let amount = (amount % u128::from(bits)) as u32;
            let left = if op == Op::FSHL { amount } else { bits - amount };
            high.unbounded_shl(left) | low.unbounded_shr(bits - left)
        }
        [a, b, a_low, b_low] if op == Op::ADD_HIGH => {
            a.wrapping_add(b).wrapping_add(binary(Op::UADD_OVERFLOWS, a_low, b_low, bits)?)
        }
        [a, b, a_low, b_low] if op == Op::SUB_HIGH => {
            a.wrapping_sub(b).wrapping_sub((a_low < b_low).into())
        }
        _ => return None,
    };
    Some(value & mask(ty.bits()))
}

fn unary(op: Op, a: u128, bits: u32, detail: u32) -> Option<u128> {
    Some(match op {
        Op::TRUNC | Op::ZEXT | Op::ANYEXT | Op::FREEZE => a,
        Op::SEXT => signed(a, bits) as u128,
        Op::SEXT_INREG => signed(a, Ty(detail).bits()) as u128,
        Op::ABS => signed(a, bits).unsigned_abs(),
        Op::CTPOP => a.count_ones().into(),
        Op::CTLZ_ZERO_UNDEF | Op::CTTZ_ZERO_UNDEF if a == 0 => return None,
        Op::CTLZ | Op::CTLZ_ZERO_UNDEF => (a.leading_zeros() - (128 - bits)).into(),
        Op::CTTZ | Op::CTTZ_ZERO_UNDEF => a.trailing_zeros().min(bits).into(),
        Op::BSWAP => a.swap_bytes() >> (128 - bits),
        Op::BITREVERSE => a.reverse_bits() >> (128 - bits),
        _ => return None,
    })
}

fn binary(op: Op, a: u128, b: u128, bits: u32) -> Option<u128> {
    let (sa, sb) = (signed(a, bits), signed(b, bits));
    let max = (mask(bits) >> 1) as i128;
    let fits = |value: Option<i128>| value.filter(|value| (-max - 1..=max).contains(value));
    let fits_unsigned = |value: Option<u128>| value.filter(|&value| value <= mask(bits));
    let saturated = if sa < 0 { -max - 1 } else { max };
    let shift = || (b < bits.into()).then_some(b as u32);
    let rotation = (b % u128::from(bits)) as u32;
    Some(match op {
        Op::ADD => a.wrapping_add(b),
        Op::SUB => a.wrapping_sub(b),
        Op::MUL => a.wrapping_mul(b),
        Op::AND => a & b,
        Op::OR => a | b,
        Op::XOR => a ^ b,
        Op::UDIV => a.checked_div(b)?,
        Op::UREM => a.checked_rem(b)?,
        Op::SDIV => fits(sa.checked_div(sb))? as u128,
        Op::SREM => fits(sa.checked_div(sb)).map(|_| sa % sb)? as u128,
        Op::SHL => a << shift()?,
        Op::SRL => a >> shift()?,
        Op::SRA => (sa >> shift()?) as u128,
        Op::ROTL => a << rotation | a.unbounded_shr(bits - rotation),
        Op::ROTR => a >> rotation | a.unbounded_shl(bits - rotation),
        Op::MULHU => {
            let (low, high) = a.carrying_mul(b, 0);
            low.unbounded_shr(bits) | high.unbounded_shl(128 - bits)
        }
        Op::MULHS => binary(Op::MULHU, a, b, bits)?
            .wrapping_sub(if sa < 0 { b } else { 0 })
            .wrapping_sub(if sb < 0 { a } else { 0 }),
        Op::SMIN => sa.min(sb) as u128,
        Op::SMAX => sa.max(sb) as u128,
        Op::UMIN => a.min(b),
        Op::UMAX => a.max(b),
        Op::SADDSAT => fits(sa.checked_add(sb)).unwrap_or(saturated) as u128,
        Op::SSUBSAT => fits(sa.checked_sub(sb)).unwrap_or(saturated) as u128,
        Op::UADDSAT => fits_unsigned(a.checked_add(b)).unwrap_or(u128::MAX),
        Op::USUBSAT => a.saturating_sub(b),
        Op::SSHLSAT if signed(a << shift()?, bits) >> b == sa => a << b,
        Op::SSHLSAT => saturated as u128,
        Op::USHLSAT if (a << shift()? & mask(bits)) >> b == a => a << b,
        Op::USHLSAT => u128::MAX,
        Op::SADD_OVERFLOWS => fits(sa.checked_add(sb)).is_none().into(),
        Op::SSUB_OVERFLOWS => fits(sa.checked_sub(sb)).is_none().into(),
        Op::SMUL_OVERFLOWS => fits(sa.checked_mul(sb)).is_none().into(),
        Op::UADD_OVERFLOWS => fits_unsigned(a.checked_add(b)).is_none().into(),
        Op::USUB_OVERFLOWS => (a < b).into(),
        Op::UMUL_OVERFLOWS => fits_unsigned(a.checked_mul(b)).is_none().into(),
        _ => return None,
    })
}

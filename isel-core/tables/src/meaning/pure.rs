//! The nodes that only compute: vectors lane by lane, and which bits of a result are undefined.

use super::{Stop, Value, floats};
use crate::eval::{self, mask, signed};
use crate::{Cond, Op, Ty};

/// Whether [`evaluate_node`] knows the node.
pub fn has_meaning(op: Op, ty: Ty, source: Ty, detail: u32, operands: usize) -> bool {
    let ones = &[Value::new(1); 4][..operands.min(4)];
    evaluate_node(op, ty, source, detail, ones, 0) != Err(Stop::Unspecified)
}

/// The value of a node of type `ty` whose first operand has type `source`. Bits above those of
/// `ty` may be set. Bitwise operations take floats too, and lane numbers need not be constants.
pub fn evaluate_node(
    op: Op,
    ty: Ty,
    source: Ty,
    detail: u32,
    operands: &[Value],
    noise: u128,
) -> Result<Value, Stop> {
    let poison = Value { bits: noise, undefined: u128::MAX };
    let width = source.element_bits();
    let lane_start = |lane: Value| {
        (lane.undefined == 0 && lane.bits < source.lanes().into()).then(|| lane.bits as u32 * width)
    };
    Ok(match (op, operands) {
        (Op::AND, &[a, b]) => {
            let may_be_one = (a.bits | a.undefined) & (b.bits | b.undefined);
            Value { bits: a.bits & b.bits, undefined: (a.undefined | b.undefined) & may_be_one }
        }
        (Op::OR, &[a, b]) => {
            let is_one = a.bits & !a.undefined | b.bits & !b.undefined;
            Value { bits: a.bits | b.bits, undefined: (a.undefined | b.undefined) & !is_one }
        }
        (Op::XOR, &[a, b]) => Value { bits: a.bits ^ b.bits, undefined: a.undefined | b.undefined },
        (Op::UNDEF, _) => poison,
        (Op::BITCONVERT | Op::FREEZE, &[a]) if ty.bits() == source.bits() => a,
        (Op::SELECT, &[condition, a, b]) => select(condition, a, b),
        (Op::SPLAT_VECTOR, &[lane]) => splat(ty, lane),
        (Op::EXTRACTELT, &[vector, lane]) => {
            lane_start(lane).map_or(poison, |start| vector.field(start, width))
        }
        (Op::INSERTELT, &[vector, new, lane]) => {
            lane_start(lane).map_or(poison, |start| vector.with_field(start, width, new))
        }
        // The last operand is the node's `Imm`.
        (Op::VECTOR_SHUFFLE, &[a, b, lanes]) => (0..ty.lanes()).fold(a, |result, lane| {
            let picked = (lanes.bits >> (8 * lane)) as u8 as u32;
            let from = if picked < ty.lanes() { a } else { b };
            result.with_field(lane * width, width, from.field(picked % ty.lanes() * width, width))
        }),
        _ if ty.lanes() != source.lanes() => return Err(Stop::Unspecified),
        _ if ty.is_vector() => lane_by_lane(op, ty, source, detail, operands, noise)?,
        _ => scalar(op, ty, source, detail, operands, noise)?,
    })
}

fn select(condition: Value, a: Value, b: Value) -> Value {
    let chosen = if condition.bits != 0 { a } else { b };
    if condition.undefined == 0 { chosen } else { Value { undefined: u128::MAX, ..chosen } }
}

pub(super) fn splat(ty: Ty, lane: Value) -> Value {
    let width = ty.element_bits();
    (0..ty.lanes()).fold(Value::new(0), |all, index| all.with_field(index * width, width, lane))
}

pub(super) fn sign_extended(value: Value, bits: u32) -> Value {
    Value {
        bits: signed(value.bits, bits) as u128,
        undefined: signed(value.undefined, bits) as u128,
    }
}

fn lane_by_lane(
    op: Op,
    ty: Ty,
    source: Ty,
    detail: u32,
    operands: &[Value],
    noise: u128,
) -> Result<Value, Stop> {
    let (to, from) = (ty.element(), source.element());
    let detail = if op == Op::SEXT_INREG { Ty(detail).element().0 } else { detail };
    let (mut result, mut lanes) = (Value::new(0), [Value::new(0); 4]);
    for lane in 0..ty.lanes() {
        for (each, operand) in lanes.iter_mut().zip(operands) {
            *each = operand.field(lane * from.bits(), from.bits());
        }
        let (start, lanes) = (lane * to.bits(), &lanes[..operands.len()]);
        let value = match (op, lanes) {
            (Op::VSELECT, &[condition, a, b]) => select(condition, a, b),
            (Op::SETCC, _) => sign_extended(scalar(op, to, from, detail, lanes, 0)?, 1),
            _ => scalar(op, to, from, detail, lanes, noise >> start)?,
        };
        result = result.with_field(start, to.bits(), value);
    }
    Ok(result)
}

fn scalar(
    op: Op,
    ty: Ty,
    source: Ty,
    detail: u32,
    operands: &[Value],
    noise: u128,
) -> Result<Value, Stop> {
    let (mut all, mut undefined) = ([0; 4], 0);
    for (bits, operand) in all.iter_mut().zip(operands) {
        *bits = operand.bits;
        undefined |= operand.undefined;
    }
    let bits = &all[..operands.len()];
    let value = if ty.is_float() || source.is_float() {
        floats::evaluate(op, ty, source, Cond(detail), bits, noise).ok_or(Stop::Unspecified)?
    } else {
        match (eval::integer(op, ty, source, detail, bits), op) {
            (Some(value), Op::ANYEXT) => Value::new(value).blurred(!mask(source.bits()), noise),
            (Some(value), _) => Value::new(value),
            (None, Op::SDIV | Op::UDIV | Op::SREM | Op::UREM) => return Err(Stop::Division),
            (None, Op::SHL | Op::SRL | Op::SRA | Op::SSHLSAT | Op::USHLSAT)
            | (None, Op::CTLZ_ZERO_UNDEF | Op::CTTZ_ZERO_UNDEF) => {
                Value { bits: noise, undefined: u128::MAX }
            }
            (None, _) => return Err(Stop::Unspecified),
        }
    };
    if undefined == 0 {
        return Ok(value);
    }
    let spread = match (op, operands) {
        (Op::ADD | Op::SUB | Op::MUL, _) => u128::MAX << undefined.trailing_zeros(),
        (Op::FNEG | Op::FABS | Op::FCOPYSIGN | Op::TRUNC | Op::ZEXT | Op::ANYEXT, _) => undefined,
        (Op::SETCC, _) => 1,
        // These only move bits, so they move the undefined ones alike.
        (Op::SEXT | Op::SEXT_INREG | Op::BSWAP | Op::BITREVERSE, _) => {
            eval::integer(op, ty, source, detail, &[undefined]).unwrap_or(u128::MAX)
        }
        (Op::SHL | Op::SRL | Op::SRA | Op::ROTL | Op::ROTR, [_, amount])
            if amount.undefined == 0 =>
        {
            eval::integer(op, ty, source, detail, &[undefined, amount.bits]).unwrap_or(u128::MAX)
        }
        _ => u128::MAX,
    };
    Ok(Value { bits: value.bits, undefined: value.undefined | spread })
}

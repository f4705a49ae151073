//! The nodes that move the lanes of vectors, or change how many there are.

use super::pure::{Node, lane_of, sized, with_lane};
use super::{Bits, Value};
use crate::Op;

/// Each node that converts the first lanes of a vector, and the conversion.
pub const ON_FIRST_LANES: [(Op, Op); 6] = [
    (Op::ZEXT_INVEC, Op::ZEXT),
    (Op::SEXT_INVEC, Op::SEXT),
    (Op::FPEXTEND_INVEC, Op::FPEXTEND),
    (Op::FPROUND_INVEC, Op::FPROUND),
    (Op::SINT_TO_FP_INVEC, Op::SINT_TO_FP),
    (Op::FP_TO_SINT_INVEC, Op::FP_TO_SINT),
];

impl Node {
    /// `None` if it is no such node, or if its types do not suit it.
    pub(super) fn permuted<B: Bits>(self, operands: &[Value<B>], noise: B) -> Option<Value<B>> {
        let Self { op, ty, source, .. } = self;
        (ty.is_vector() && source.is_vector()).then_some(())?;
        let (width, lanes, poison) = (source.element_bits(), ty.lanes(), Value::poison(noise));
        let given = |value| sized(value, source.bits());
        let build = |lane: &dyn Fn(u32) -> Value<B>| {
            (0..lanes).fold(poison, |all, number| with_lane(all, number, lane(number)))
        };
        let of_two =
            |a, b, from| lane_of(given(if from < lanes { a } else { b }), from % lanes, width);
        let is = |number: Value<B>, known: u32| number.is_defined() & number.bits.is(known.into());
        let is_alike = ty.element() == source.element();
        Some(match (op, operands) {
            (Op::LOWER_LANES | Op::UPPER_LANES, &[a])
                if is_alike && source.lanes() == 2 * lanes =>
            {
                let start = if op == Op::LOWER_LANES { 0 } else { ty.bits() };
                given(a).moved(|bits| bits.field(start, ty.bits()))
            }
            (Op::CONCAT_VECTORS, &[a, b]) if is_alike && lanes == 2 * source.lanes() => {
                given(b).merged(given(a), Bits::above)
            }
            (_, &[a]) if let Some(&(_, op)) = ON_FIRST_LANES.iter().find(|pair| pair.0 == op) => {
                let [ty, source] = [ty, source].map(|it| it.with_lanes(lanes.min(source.lanes())));
                let first = Self { op, ty, source, detail: 0 };
                first
                    .evaluate(&[sized(a, source.bits())], noise.field(0, ty.bits()))?
                    .0
                    .viewed(noise)
            }
            _ if ty != source => return None,
            // The last operand is the node's `Imm`.
            (Op::VECTOR_SHUFFLE, &[a, b, picks]) if lanes <= 8 => build(&|lane| {
                let pick = picks.bits.resized(64).field(8 * lane, 8);
                (1..2 * lanes).fold(of_two(a, b, 0), |other, from| {
                    of_two(a, b, from).when(pick.is(from.into()), other)
                })
            }),
            (
                Op::INTERLEAVE_LOW | Op::INTERLEAVE_HIGH | Op::EVEN_LANES | Op::ODD_LANES,
                &[a, b],
            ) => build(&|lane| of_two(a, b, fixed_pick(op, lane, lanes))),
            (Op::SLIDE_LANES, &[a, b, count]) => (0..lanes).fold(poison, |other, first| {
                build(&|lane| of_two(a, b, first + lane)).when(is(count, first), other)
            }),
            (Op::PICK_BYTES | Op::PICK_BYTES_BY_HALF | Op::PICK_LANES, &[a, places])
                if width == 8 || op == Op::PICK_LANES =>
            {
                let reach = if op == Op::PICK_BYTES_BY_HALF { lanes / 2 } else { lanes };
                build(&|lane| {
                    let (place, mut beyond) =
                        (lane_of(given(places), lane, width), lane_of(poison, 0, width));
                    if op != Op::PICK_LANES {
                        let zero = Value::defined(noise.constant(width, 0));
                        beyond = zero.when(place.is_defined() & place.bits.sign(), beyond);
                    }
                    (0..reach).fold(beyond, |other, from| {
                        lane_of(given(a), lane / reach * reach + from, width)
                            .when(is(place, from), other)
                    })
                })
            }
            _ => return None,
        })
    }
}

/// Which lane of its two operands in a row a permutation such as `interleave_low` puts in `lane`.
pub fn fixed_pick(op: Op, lane: u32, lanes: u32) -> u32 {
    match op {
        Op::INTERLEAVE_LOW => lane / 2 + lane % 2 * lanes,
        Op::INTERLEAVE_HIGH => (lane + lanes) / 2 + lane % 2 * lanes,
        Op::EVEN_LANES => 2 * lane,
        _ => 2 * lane + 1,
    }
}

//! What an instruction's operands accept, for reading them back from text or from bits.

use crate::Subtarget;
use isel_tables::{ClassId, Fact, OperandInfo, OperandKind, RegId, evaluate};

pub(crate) fn members(subtarget: &Subtarget, class: ClassId) -> &'static [RegId] {
    subtarget.tables.classes[subtarget.classes[class.index()].id.index()].members
}

/// What an operand of the class can name: its members, and the upper halves beside them.
pub(crate) fn nameable(subtarget: &Subtarget, class: ClassId) -> impl Iterator<Item = RegId> {
    let own = &subtarget.classes[class.index()];
    let is_upper_half = |(_, each): &(RegId, &isel_tables::Register)| {
        u32::from(each.bit_offset) == own.widest.bits()
            && own.views[usize::from(each.unit)].is_some()
    };
    members(subtarget, class).iter().copied().chain(
        (0..).map(RegId).zip(subtarget.tables.registers).filter(is_upper_half).map(|each| each.0),
    )
}

pub(crate) fn can_name(subtarget: &Subtarget, class: ClassId, id: RegId) -> bool {
    match subtarget.tables.registers[id.index()].bit_offset {
        0 => members(subtarget, class).contains(&id),
        _ => nameable(subtarget, class).any(|each| each == id),
    }
}

/// Whether a number is in the operand's range.
pub(crate) fn accepts(subtarget: &Subtarget, operand: &OperandInfo, number: i64) -> bool {
    let OperandKind::Immediate { range: Some(range) } = operand.kind else { return true };
    let pointer_bits = subtarget.pointer().bits().into();
    let fact = |fact| match fact {
        Fact::Imm => number,
        Fact::Bits if operand.bits != 0 => operand.bits.into(),
        Fact::Bits | Fact::PointerBits => pointer_bits,
        Fact::Feature(feature) => subtarget.has(feature).into(),
        _ => 0,
    };
    evaluate(subtarget.tables.exprs, range, &fact) != 0
}

/// Descriptions see a constant sign-extended, and people may write its bits as an unsigned number.
pub(crate) fn as_signed(number: i64, bits: u8) -> i64 {
    match bits {
        1..64 if number >> (bits - 1) == 1 => number.wrapping_sub(1 << bits),
        _ => number,
    }
}

/// The numbers that an operand accepts, as far as trying some can tell.
pub(crate) fn describe_range(subtarget: &Subtarget, operand: &OperandInfo) -> String {
    let OperandKind::Immediate { range: Some(_) } = operand.kind else {
        return "a number or a symbol that it can hold".into();
    };
    let accepts = |&number: &i64| accepts(subtarget, operand, number);
    let Some(step) =
        (0..8).map(|shift| 1i64 << shift).find(|step| accepts(step) || accepts(&-step))
    else {
        return "another number".into();
    };
    let mut edges: Vec<i64> = (0..63)
        .flat_map(|shift| [0, step].map(|less| (1 << shift) - less))
        .flat_map(|each| [each, -each])
        .collect();
    edges.retain(|edge| edge % step == 0);
    edges.sort_unstable();
    let bounds = edges.iter().position(accepts).zip(edges.iter().rposition(accepts));
    match bounds.map(|(first, last)| (edges[first], edges[last], &edges[first..=last])) {
        Some((least, most, within))
            if within.iter().all(accepts)
                && !accepts(&(most + step))
                && !accepts(&(least - step)) =>
        {
            match step {
                1 => format!("a number from {least} to {most}"),
                _ => format!("a multiple of {step} from {least} to {most}"),
            }
        }
        _ => "a number that it can encode".into(),
    }
}

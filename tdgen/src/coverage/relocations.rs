//! An architecture with object files needs a relocation for each way that its code names a symbol.

use super::Subtarget;
use super::holes::applies;
use crate::model::{Kind, Model};
use isel_tables::{ByteField, ModifierId, TemplateOperand, TemplateStep};
use tdgen_lang::Span;

/// The arguments of each `Relocation` that is missing, and what needs it.
pub(super) fn missing(model: &Model<'_>, subtarget: &Subtarget) -> Vec<(String, Option<Span>)> {
    let (legality, tables) = (&subtarget.legality, subtarget.legality.tables);
    let output = &tables.output;
    let mut modes = tables.architectures.iter().zip(output.architectures);
    if !modes.any(|(mode, own)| std::ptr::eq(mode, subtarget.architecture) && own.elf.is_some()) {
        return Vec::new();
    }
    let known = || output.relocations.iter().filter(|each| legality.holds(each.condition));

    let mut used = Vec::new();
    for rule in model.rules.iter().filter(|rule| applies(model, subtarget, rule)) {
        for tree in rule.results.iter().flat_map(|result| result.walk()) {
            if let Kind::Modified(modifier) = tree.kind {
                used.push((modifier, tree.span));
            }
        }
    }
    for pseudo in tables.frame.pseudos {
        let instruction = model.instruction(pseudo.inst);
        let templates = pseudo.templates.iter().filter(|template| {
            legality.holds(instruction.condition) && legality.holds(template.condition)
        });
        for step in templates.flat_map(|template| template.steps) {
            let TemplateStep::Inst(_, operands) = step else { continue };
            used.extend(
                operands.iter().filter_map(modifier_of).map(|id| (id, instruction.def.span())),
            );
        }
    }
    used.retain(|&(modifier, _)| known().all(|each| each.modifier != Some(modifier)));
    let modified = used.into_iter().map(|(modifier, span)| {
        (format!("..., {}", output.modifiers[modifier.index()].name), Some(span))
    });

    let pointer = match legality.pointer.bits() {
        16 => ByteField::Data16,
        32 => ByteField::Data32,
        _ => ByteField::Data64,
    };
    let calls = (!output.encoder.is_empty()).then_some(ByteField::Branch32);
    let jump_tables = match subtarget.architecture.jump_table_entry.bits() {
        16 => Some(ByteField::PcRel16),
        64 => Some(ByteField::PcRel64),
        _ => None,
    };
    let plain =
        [pointer, ByteField::PcRel32].into_iter().chain(jump_tables).chain(calls).filter(
            |&field| known().all(|each| each.fixup != field as u16 || each.modifier.is_some()),
        );
    let plain =
        plain.map(|field| (format!("{}, NoModifier", ByteField::NAMES[field as usize]), None));
    modified.chain(plain).collect()
}

/// The distance between two labels needs no linker.
fn modifier_of(operand: &TemplateOperand) -> Option<ModifierId> {
    use TemplateOperand::{Label, Modified, Subtract};
    match *operand {
        Modified(_, Subtract(Label(_), Label(_))) => None,
        Modified(modifier, _) => Some(modifier),
        _ => None,
    }
}

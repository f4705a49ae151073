//! Prints any x86 instruction, with iced-x86's decoder and formatters.

use iced_x86::{
    Decoder, DecoderOptions, Formatter, GasFormatter, IntelFormatter, MemorySizeOptions,
    NumberBase, OpKind, Register,
};
use isel_mc::encoder::Disassembled;

/// The formatter writes as Intel's own tools do. These few spellings differ in assemblers.
fn respelled(text: String) -> String {
    if ["pushf", "popf", "iret", "pusha", "popa"].contains(&&*text) {
        return text + "w";
    }
    let text = text.replace("_exclusive", "").replace("_reserved", "").replace("{rne-", "{rn-");
    let rounding = text.find("sae}").and_then(|end| Some(text[..end].rfind('{')?..end + 4));
    let Some(rounding) = rounding else { return text };
    let (mode, rest) = (&text[rounding.clone()], [&text[..rounding.start], &text[rounding.end..]]);
    let rest = rest.concat();
    // It comes before an immediate.
    match rest.rsplit_once(", ").filter(|(_, last)| last.parse::<i64>().is_ok()) {
        Some((registers, immediate)) => format!("{registers}, {mode}, {immediate}"),
        None => format!("{rest}, {mode}"),
    }
}

pub(crate) fn disassemble(bitness: u32, is_intel: bool, code: &[u8]) -> Option<Disassembled> {
    let mut instruction = Some(Decoder::new(bitness, code, DecoderOptions::NONE).decode())
        .filter(|each| !each.is_invalid())?;
    // Bits that have no effect have no text.
    if instruction.memory_index() == Register::None {
        instruction.set_memory_index_scale(1);
    }
    let mnemonic = instruction.mnemonic();
    let is_widened = crate::assemble::in_32_bits(mnemonic, Register::AX) != Register::AX;
    // The formatter for Intel syntax shows those as 16 bits either way.
    for slot in (0..instruction.op_count()).filter(|_| !(is_widened && is_intel)) {
        if instruction.op_kind(slot) == OpKind::Register {
            let register = crate::assemble::in_32_bits(mnemonic, instruction.op_register(slot));
            instruction.set_op_register(slot, register);
        }
    }
    let is_source = |kind| matches!(kind, OpKind::MemorySegESI | OpKind::MemorySegRSI);
    let is_destination = |kind| matches!(kind, OpKind::MemoryESEDI | OpKind::MemoryESRDI);
    if match instruction.op_kinds().any(is_source) {
        true => instruction.segment_prefix() == Register::DS,
        false => instruction.op_kinds().any(is_destination),
    } {
        instruction.set_segment_prefix(Register::None);
    }
    let has = |kinds: &[OpKind]| instruction.op_kinds().any(|kind| kinds.contains(&kind));
    let is_branch = has(&[OpKind::NearBranch16, OpKind::NearBranch32, OpKind::NearBranch64]);
    let formatter: &mut dyn Formatter =
        if is_intel { &mut IntelFormatter::new() } else { &mut GasFormatter::new() };
    let options = formatter.options_mut();
    options.set_number_base(NumberBase::Decimal);
    options.set_signed_immediate_operands(!has(&[OpKind::Immediate8, OpKind::Immediate16]));
    options.set_space_after_operand_separator(true);
    options.set_space_between_memory_add_operators(true);
    options.set_rip_relative_addresses(true);
    options.set_show_branch_size(false);
    // Assemblers have no words for the sizes of a saved state or a key.
    options.set_memory_size_options(match instruction.memory_size().size() {
        14 | 28 | 48 | 94 | 108 => MemorySizeOptions::Never,
        _ => MemorySizeOptions::Always,
    });
    options.set_gas_show_mnemonic_size_suffix(!is_branch && !is_widened);

    let mut text = String::new();
    formatter.format_mnemonic(&instruction, &mut text);
    if formatter.operand_count(&instruction) > 0 {
        text.push('\t');
    }
    if is_intel && text.starts_with('f') {
        // The formatter adds an `st` that assemblers do not take.
        let mut is_first = true;
        for operand in 0..formatter.operand_count(&instruction) {
            if formatter.get_instruction_operand(&instruction, operand).ok()?.is_some() {
                text += if std::mem::take(&mut is_first) { "" } else { ", " };
                formatter.format_operand(&instruction, &mut text, operand).ok()?;
            }
        }
    } else if !is_branch {
        formatter.format_all_operands(&instruction, &mut text);
    }
    if is_intel {
        text = respelled(text);
    }
    let distance = is_branch.then(|| {
        (instruction.near_branch_target() as i32).wrapping_sub(instruction.len() as i32).into()
    });
    Some(Disassembled { bytes: instruction.len(), text, distance })
}

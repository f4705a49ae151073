//! Reads any instruction that iced-x86 knows, in AT&T or Intel syntax.
//!
//! Each `Code` that the mnemonic may mean is tried, and the shortest encoding is taken.

mod fit;
mod kinds;
mod mnemonics;
mod operands;

use crate::encoder::{address_field, set_distance};
use fit::{Fitted, Misfit, Written};
use iced_x86::{DecoderOptions, EncodingKind, Mnemonic, OpKind, Register};
use isel_mc::encoder::{AddressField, Evaluate, Misreading};
use mnemonics::Candidate;
use operands::{Decorations, Operand, Reader};

const PREFIXES: [(&str, u8); 19] = [
    ("lock", 0xf0),
    ("rep", 0xf3),
    ("repe", 0xf3),
    ("repz", 0xf3),
    ("repne", 0xf2),
    ("repnz", 0xf2),
    ("xacquire", 0xf2),
    ("xrelease", 0xf3),
    ("bnd", 0xf2),
    ("notrack", 0x3e),
    ("data16", 0x66),
    ("addr32", 0x67),
    ("rex64", 0x48),
    ("es", 0x26),
    ("cs", 0x2e),
    ("ss", 0x36),
    ("ds", 0x3e),
    ("fs", 0x64),
    ("gs", 0x65),
];

/// Their only registers are fixed, and may be written or not.
const WITH_FIXED_REGISTERS: [&str; 15] = [
    "monitor",
    "monitorx",
    "mwait",
    "mwaitx",
    "clzero",
    "invlpga",
    "invlpgb",
    "skinit",
    "vmload",
    "vmrun",
    "vmsave",
    "pvalidate",
    "psmash",
    "rmpadjust",
    "rmpupdate",
];

/// No instruction has more, so a longer list is not worked out.
const MAX_OPERANDS: usize = 8;

struct Encoded {
    candidate: Candidate,
    bytes: Vec<u8>,
    fields: Vec<AddressField>,
}

pub(crate) fn assemble(
    iced: &mut iced_x86::Encoder,
    is_intel: bool,
    line: &str,
    evaluate: Evaluate<'_>,
    code: &mut Vec<u8>,
    fields: &mut Vec<AddressField>,
) -> Result<(), Misreading> {
    let fault = |place: &str, message: String| Misreading {
        offset: place.trim_start().as_ptr().addr() - line.as_ptr().addr(),
        message,
    };
    let (mut start, mut encoding) = (line, None);
    let (name, rest) = loop {
        let end = start
            .find(|letter: char| !letter.is_ascii_alphanumeric() && !"{}_".contains(letter))
            .unwrap_or(start.len());
        let (name, rest) = (start[..end].to_ascii_lowercase(), start[end..].trim_start());
        match (PREFIXES.iter().find(|prefix| prefix.0 == name), &*name) {
            (Some(&(_, byte)), _) if iced.bitness() == 64 || !matches!(byte, 0x48 | 0x67) => {
                code.push(byte)
            }
            (_, "{vex}" | "{vex2}" | "{vex3}") => encoding = Some(EncodingKind::VEX),
            (_, "{evex}") => encoding = Some(EncodingKind::EVEX),
            (_, "") if start.is_empty() && encoding.is_none() => return Ok(()),
            _ => break (name, rest),
        }
        start = rest;
    };
    let mut candidates = mnemonics::candidates(iced.bitness(), is_intel, &name);
    candidates.retain(|each| encoding.is_none_or(|kind| each.code.encoding() == kind));
    if candidates.is_empty() {
        let shown: String = name.chars().take(60).collect();
        let message = if name.is_empty() {
            "expected an instruction, a directive or a label".into()
        } else {
            format!("x86 has no instruction `{shown}` in {}-bit mode", iced.bitness())
        };
        return Err(fault(start, message));
    }

    let (mut reader, mut operands) =
        (Reader { is_intel, evaluate, decorations: Decorations::default() }, Vec::new());
    for (number, text) in
        (1..).zip(operands::split(rest, ",")).take(if rest.is_empty() { 0 } else { MAX_OPERANDS })
    {
        let text = if number > 1 { &text[1..] } else { text };
        let operand = reader
            .operand(text)
            .map_err(|why| fault(text, format!("in operand {number} of `{name}`: {why}")))?;
        operands.extend(operand.map(|operand| (operand, (number, text))));
    }
    put_in_order(&mut operands, candidates[0].code.mnemonic(), is_intel, &name);
    let (mut operands, places): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
    for operand in &mut operands {
        if let Operand::Register(register) = operand {
            *register = in_32_bits(candidates[0].code.mnemonic(), *register);
        }
    }
    let (mut found, mut misfits, mut refusal) = (Vec::new(), Vec::new(), None);
    let commutes = matches!(candidates[0].code.mnemonic(), Mnemonic::Xchg | Mnemonic::Test);
    for is_swapped in [false, true].into_iter().take(1 + usize::from(commutes)) {
        let written = Written {
            bitness: iced.bitness(),
            name: &name,
            operands: &operands,
            decorations: reader.decorations,
        };
        for &candidate in &candidates {
            match written.fit(candidate).map(|fitted| encode(iced, candidate, &fitted)) {
                Ok(Ok(encoded)) => found.push(encoded),
                Ok(Err(why)) => refusal = refusal.or(Some(why)),
                Err(misfit) if !is_swapped => misfits.push(misfit),
                Err(_) => {}
            }
        }
        operands.reverse();
    }
    if found.is_empty() {
        let (place, message) = refusal.map_or_else(
            || explain(&name, &misfits, &places),
            |why| (None, format!("`{name}` cannot be encoded with these operands: {why}")),
        );
        return Err(fault(place.unwrap_or(start), message));
    }
    let has_memory =
        operands.iter().any(|each| matches!(each, Operand::Memory(_))) || operands.is_empty();
    let advice =
        if is_intel { "write it as in `dword ptr`" } else { "give the instruction a suffix" };
    let best = choose(found, has_memory, &name).ok_or_else(|| {
        fault(start, format!("the size of the operand of `{name}` is not clear; {advice}"))
    })?;
    // The `rep` before one of VIA's instructions is part of it.
    if code.last() == Some(&0xf3) && best.bytes.starts_with(&[0xf3]) {
        code.pop();
    }
    fields.extend(best.fields.iter().map(|field| AddressField {
        offset: field.offset.wrapping_add(code.len() as u8),
        ..*field
    }));
    code.extend(best.bytes);
    (code.len() <= 15)
        .then_some(())
        .ok_or_else(|| fault(line, "an instruction has at most 15 bytes".into()))
}

/// Some instructions do the same with a register of another size, and need no prefix for it.
pub(crate) fn in_32_bits(mnemonic: Mnemonic, register: Register) -> Register {
    use Mnemonic::*;
    let others = match mnemonic {
        Arpl | Lldt | Lmsw | Ltr | Verr | Verw => Register::AX..=Register::R15W,
        Extractps | Movmskpd | Movmskps | Pextrb | Pextrw | Pinsrb | Pinsrw | Pmovmskb
        | Vextractps | Vmovmskpd | Vmovmskps | Vpextrb | Vpextrw | Vpinsrb | Vpinsrw
        | Vpmovmskb => Register::RAX..=Register::R15,
        _ => return register,
    };
    match others.contains(&register) {
        true => Register::EAX + (register as u32 - *others.start() as u32),
        false => register,
    }
}

/// Leaves the operands that iced-x86 has, in its order.
fn put_in_order<T: Copy>(
    operands: &mut Vec<(Operand, T)>,
    mnemonic: Mnemonic,
    is_intel: bool,
    name: &str,
) {
    let is_far = matches!(operands[..], [(Operand::Immediate(_), _), (Operand::Immediate(_), _)])
        && matches!(mnemonic, Mnemonic::Jmp | Mnemonic::Call);
    if is_far || !is_intel && !matches!(mnemonic, Mnemonic::Enter | Mnemonic::Bound) {
        operands.reverse();
    }
    match (mnemonic, &operands[..]) {
        (
            Mnemonic::Blendvps | Mnemonic::Blendvpd | Mnemonic::Pblendvb | Mnemonic::Sha256rnds2,
            [_, _, (Operand::Register(Register::XMM0), _)],
        ) => operands.truncate(2),
        (Mnemonic::Imul, &[first @ (Operand::Register(_), _), (Operand::Immediate(_), _)]) => {
            operands.insert(0, first)
        }
        _ if WITH_FIXED_REGISTERS.contains(&name) => operands.retain(|each| {
            !matches!(
                each.0,
                Operand::Register(
                    Register::RAX | Register::EAX | Register::ECX | Register::EDX | Register::EBX
                )
            )
        }),
        _ => {}
    }
}

fn encode(
    iced: &mut iced_x86::Encoder,
    candidate: Candidate,
    fitted: &Fitted,
) -> Result<Encoded, String> {
    let encoded = iced.encode(&fitted.instruction, 0);
    let mut bytes = iced.take_buffer();
    encoded.map_err(|error| error.to_string())?;
    if fitted.instruction.op_kinds().any(|kind| kind == OpKind::Memory) {
        set_distance(iced, &fitted.instruction, &mut bytes, fitted.displacement);
    }
    let fields = fitted
        .addresses
        .iter()
        .map(|&(slot, address)| address_field(iced, &fitted.instruction, slot, address));
    let mut encoded = Encoded { candidate, bytes, fields: fields.collect() };
    if candidate.code.encoding() == EncodingKind::D3NOW {
        add_rex(&mut encoded, &fitted.instruction);
    }
    Ok(encoded)
}

/// iced-x86 leaves the prefix for r8 to r15 out of a 3DNow! instruction.
fn add_rex(encoded: &mut Encoded, instruction: &iced_x86::Instruction) {
    let needs_it = |register| {
        let extended = [Register::R8..=Register::R15, Register::R8D..=Register::R15D];
        u8::from(extended.iter().any(|class| class.contains(&register)))
    };
    let bits = needs_it(instruction.memory_index()) << 1 | needs_it(instruction.memory_base());
    if let Some(opcode) = encoded.bytes.iter().position(|&byte| byte == 0x0f).filter(|_| bits != 0)
    {
        encoded.bytes.insert(opcode, 0x40 | bits);
        encoded.fields.iter_mut().for_each(|field| field.offset += 1);
    }
}

/// What assemblers take. `None` if the text leaves the size of an operand in memory open.
fn choose(mut found: Vec<Encoded>, has_memory: bool, name: &str) -> Option<Encoded> {
    let mut prefer = |is_better: &dyn Fn(&Encoded) -> bool| {
        if found.iter().any(is_better) {
            found.retain(is_better);
        }
    };
    let info = |each: &Encoded| each.candidate.code.op_code();
    // These came to AVX-512 before they came to AVX.
    let is_evex_first = ["vpdpbusd", "vpdpwssd", "vpmadd52", "vcvtneps2bf16"]
        .iter()
        .any(|&each| name.starts_with(each));
    prefer(&|each| (info(each).encoding() == EncodingKind::EVEX) == is_evex_first);
    prefer(&|each| {
        info(each).decoder_option() == DecoderOptions::NONE && !info(each).is_reserved_nop()
    });
    // The other reserved ones do something with some operands.
    prefer(&|each| !info(each).is_reserved_nop() || info(each).op_code() == 0x19);
    prefer(&|each| has_memory && each.candidate.sizes_memory);
    prefer(&|each| info(each).operand_size() != 16);
    prefer(&|each| !info(each).instruction_string().contains("m16:"));
    // A symbol may be anywhere.
    prefer(&|each| each.fields.iter().all(|field| field.field != isel_tables::ByteField::PcRel8));
    let size = |each: &Encoded| info(each).memory_size().size();
    let is_open = has_memory
        && !found[0].candidate.sizes_memory
        && found.iter().any(|each| size(each) != size(&found[0]));
    found.into_iter().min_by_key(|each| (each.bytes.len(), info(each).w())).filter(|_| !is_open)
}

/// Blames the operand that the candidates which got farthest stopped at.
fn explain<'t>(
    name: &str,
    misfits: &[Misfit],
    places: &[(usize, &'t str)],
) -> (Option<&'t str>, String) {
    let misfits = misfits.iter().flatten();
    let Some((index, &(number, text))) = misfits
        .clone()
        .map(|each| each.0)
        .max()
        .and_then(|index| Some((index, places.get(index)?)))
    else {
        return (None, format!("`{name}` does not take these operands"));
    };
    let mut wanted: Vec<_> =
        misfits.filter(|each| each.0 == index).flat_map(|each| each.1.wanted()).collect();
    wanted.sort();
    wanted.dedup();
    (Some(text), format!("in operand {number} of `{name}`: expected {}", wanted.join(" or ")))
}

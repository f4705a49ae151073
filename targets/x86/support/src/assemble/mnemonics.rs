//! Finds the `Code`s that a mnemonic may mean. AT&T's names are those that iced-x86 would print.

use super::kinds::{Kind, kind_of};
use iced_x86::{
    Code, CodeSize, FormatMnemonicOptions, Formatter, GasFormatter, Instruction, OpKind, Register,
};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Candidate {
    pub code: Code,
    /// The last operand, which a name such as `cmpltps` includes.
    pub immediate: Option<u8>,
    /// The name says how large an operand in memory is.
    pub sizes_memory: bool,
    /// The name has a suffix that some register must agree with, for so many bytes.
    pub suffix: Option<usize>,
}

type Table = FxHashMap<String, Vec<Candidate>>;

const CONDITIONS: [(&str, &str); 15] = [
    ("c", "b"),
    ("nae", "b"),
    ("nb", "ae"),
    ("nc", "ae"),
    ("z", "e"),
    ("nz", "ne"),
    ("na", "be"),
    ("nbe", "a"),
    ("pe", "p"),
    ("po", "np"),
    ("nge", "l"),
    ("nl", "ge"),
    ("ng", "le"),
    ("nle", "g"),
    ("nc", "nb"),
];

/// The starts of names, and what iced-x86 has for each.
const SYNONYMS: [(&str, &str); 12] = [
    ("sal", "shl"),
    ("fwait", "wait"),
    ("ud2a", "ud2"),
    ("ud2b", "ud1"),
    ("fcompi", "fcomip"),
    ("fucompi", "fucomip"),
    ("fildq", "fildll"),
    ("fistpq", "fistpll"),
    ("fisttpq", "fisttpll"),
    ("icebp", "int1"),
    ("xstorerng", "xstore"),
    ("retn", "ret"),
];

pub(super) fn candidates(bitness: u32, is_intel: bool, name: &str) -> Vec<Candidate> {
    static TABLES: [OnceLock<[Table; 2]>; 2] = [const { OnceLock::new() }; 2];
    let [att, intel] = TABLES[usize::from(bitness == 64)].get_or_init(|| tables(bitness));
    // AT&T syntax takes Intel's names too.
    let exact = |name: &str| att.get(name).filter(|_| !is_intel).or(intel.get(name));
    let with_condition = |stem: &str, (written, own): (&str, &str)| {
        exact(&[stem, own, name.strip_prefix(stem)?.strip_prefix(written)?].concat())
    };
    let conditions = CONDITIONS.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let synonym = || {
        SYNONYMS.into_iter().find_map(|(written, own)| {
            exact(&[own, name.strip_prefix(written)?].concat()).filter(|_| name != "salc")
        })
    };
    let condition = || {
        ["set", "cmov", "fcmov", "j", "loop", "cmp"].into_iter().find_map(|stem| {
            conditions
                .clone()
                .filter(|_| stem != "cmp" || name.contains("xadd"))
                .find_map(|pair| with_condition(stem, pair))
        })
    };
    let mut found =
        synonym().or_else(|| exact(name)).or_else(condition).cloned().unwrap_or_default();
    let suffixed =
        |(letter, bytes): (char, usize)| Some((exact(name.strip_suffix(letter)?)?, bytes));
    if let Some((plain, bytes)) = [('b', 1), ('w', 2), ('l', 4), ('q', 8)]
        .into_iter()
        .find_map(suffixed)
        .filter(|_| !is_intel && found.is_empty())
    {
        found.extend(plain.iter().map(|&each| Candidate { suffix: Some(bytes), ..each }));
    }
    found
}

/// An instruction that is complete enough to have its name printed.
fn sample(code: Code, bitness: u32, in_memory: bool) -> Instruction {
    let mut instruction = Instruction::default();
    instruction.set_code(code);
    instruction.set_code_size(if bitness == 64 { CodeSize::Code64 } else { CodeSize::Code32 });
    for (slot, &kind) in (0..).zip(code.op_code().op_kinds()) {
        let (kind, register) = match *kind_of(kind) {
            Kind::Register { ref class, or_memory, .. } if !(or_memory && in_memory) => {
                (OpKind::Register, *class.end())
            }
            Kind::Fixed(register) => (OpKind::Register, register),
            Kind::Register { .. } | Kind::Memory | Kind::Offset | Kind::Table => {
                (OpKind::Memory, Register::None)
            }
            Kind::Immediate(kind) | Kind::Branch(kind) | Kind::Far(kind) => (kind, Register::None),
            Kind::One => (OpKind::Immediate8, Register::None),
            Kind::String(kinds, _) => (kinds[bitness as usize / 32], Register::None),
        };
        instruction.set_op_kind(slot, kind);
        if kind == OpKind::Register {
            instruction.set_op_register(slot, register);
        }
    }
    instruction.set_memory_displ_size(bitness / 8);
    // No name includes this.
    instruction.set_immediate8(u8::MAX);
    instruction
}

/// For AT&T syntax, and for Intel's.
fn tables(bitness: u32) -> [Table; 2] {
    let (mut formatter, [mut att, mut intel]) =
        (GasFormatter::new(), [Table::default(), Table::default()]);
    let mut printed = |instruction: &Instruction, has_suffix| {
        let mut name = String::new();
        formatter.options_mut().set_gas_show_mnemonic_size_suffix(has_suffix);
        formatter.format_mnemonic_options(
            instruction,
            &mut name,
            FormatMnemonicOptions::NO_PREFIXES,
        );
        name
    };
    let add = |table: &mut Table, name: &str, candidate: Candidate| {
        let list = table.entry(name.to_owned()).or_default();
        if !list.iter().rev().take(2).any(|&known| known == candidate) {
            list.push(candidate);
        }
    };
    for code in Code::values().filter(|code| {
        code.op_code().is_instruction() && code.op_code().is_available_in_mode(bitness)
    }) {
        let (kinds, own) =
            (code.op_code().op_kinds(), format!("{:?}", code.mnemonic()).to_ascii_lowercase());
        let (plain, mut instruction) = (
            Candidate { code, immediate: None, sizes_memory: false, suffix: None },
            sample(code, bitness, false),
        );
        let (name, in_memory) = (printed(&instruction, false), sample(code, bitness, true));
        add(&mut intel, &own, plain);
        for has_suffix in [false, true] {
            add(&mut att, &printed(&instruction, has_suffix), plain);
            add(
                &mut att,
                &printed(&in_memory, has_suffix),
                Candidate { sizes_memory: true, ..plain },
            );
        }
        if kinds.is_empty()
            || ["movabs", "lcall", "ljmp", "lret"].iter().any(|&each| name.starts_with(each))
        {
            add(&mut intel, &name, plain);
        }
        if kinds.iter().any(|&kind| matches!(kind_of(kind), Kind::String(..) | Kind::Table))
            && !own.contains("mask")
        {
            [&mut att, &mut intel]
                .into_iter()
                .for_each(|table| add(table, &own[..own.len() - 1], plain));
        }
        let others: &[&str] = match code {
            Code::Mov_r64_imm64 => &["mov", "movq"],
            Code::Movq_xmm_rm64 | Code::Movq_rm64_xmm | Code::Movq_mm_rm64 | Code::Movq_rm64_mm => {
                &["movd"]
            }
            Code::Arpl_r32m16_r32 => &["arplw"],
            Code::Lldt_r32m16 => &["lldtw"],
            Code::Lmsw_r32m16 => &["lmsww"],
            Code::Ltr_r32m16 => &["ltrw"],
            Code::Verr_r32m16 => &["verrw"],
            Code::Verw_r32m16 => &["verww"],
            Code::Movsxd_r64_rm32 => &["movsx"],
            _ if code.mnemonic() == iced_x86::Mnemonic::Reservednop => &["nop"],
            _ => &[],
        };
        for name in others {
            [&mut att, &mut intel].into_iter().for_each(|table| add(table, name, plain));
        }
        let may_include_immediate = ["cmp", "vcmp", "vpcmp", "vpcom", "pclmul", "vpclmul"]
            .iter()
            .any(|&stem| own.starts_with(stem) && own != "cmp");
        for immediate in (0..32).filter(|_| {
            may_include_immediate
                && kinds.last().is_some_and(|&last| matches!(kind_of(last), Kind::Immediate(_)))
        }) {
            instruction.set_immediate8(immediate);
            let including = printed(&instruction, false);
            if including != name {
                [&mut att, &mut intel].into_iter().for_each(|table| {
                    add(table, &including, Candidate { immediate: Some(immediate), ..plain })
                });
            }
        }
    }
    // Where AT&T syntax has a name too, these are only more ways to read it.
    att.entry("movsx".into()).or_default().extend(&intel["movsx"]);
    [att, intel]
}

//! What each of iced-x86's kinds of operand accepts. That is read from its name, as in `xmm_or_mem`.

use crate::form::register_named;
use iced_x86::{OpCodeOperandKind, OpKind, Register};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

pub(super) enum Kind {
    Register {
        class: RangeInclusive<Register>,
        noun: &'static str,
        or_memory: bool,
    },
    Fixed(Register),
    Memory,
    /// Memory at a whole address, with no register.
    Offset,
    Immediate(OpKind),
    /// The count of a shift by one.
    One,
    Branch(OpKind),
    Far(OpKind),
    /// For addresses of 16, 32 and 64 bits: its kind, and the register that holds the address.
    String([OpKind; 3], [Register; 3]),
    /// That of `xlat`.
    Table,
}

const CLASSES: [(&str, Register, Register, &str); 16] = [
    ("r8", Register::AL, Register::R15L, "an 8-bit register"),
    ("r16", Register::AX, Register::R15W, "a 16-bit register"),
    ("r32", Register::EAX, Register::R15D, "a 32-bit register"),
    ("r64", Register::RAX, Register::R15, "a 64-bit register"),
    ("mm", Register::MM0, Register::MM7, "an MMX register"),
    ("xmm", Register::XMM0, Register::XMM31, "an XMM register"),
    ("ymm", Register::YMM0, Register::YMM31, "a YMM register"),
    ("zmm", Register::ZMM0, Register::ZMM31, "a ZMM register"),
    ("tmm", Register::TMM0, Register::TMM7, "a tile register"),
    ("k", Register::K0, Register::K7, "a mask register"),
    ("seg_reg", Register::ES, Register::GS, "a segment register"),
    ("cr", Register::CR0, Register::CR15, "a control register"),
    ("dr", Register::DR0, Register::DR15, "a debug register"),
    ("tr", Register::TR0, Register::TR7, "a test register"),
    ("bnd", Register::BND0, Register::BND3, "a bounds register"),
    ("sti", Register::ST0, Register::ST7, "an x87 register"),
];

pub(super) fn kind_of(kind: OpCodeOperandKind) -> &'static Kind {
    static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
        OpCodeOperandKind::values().map(|kind| named(&format!("{kind:?}"))).collect()
    });
    &KINDS[kind as usize]
}

fn named(name: &str) -> Kind {
    use OpKind::*;
    use iced_x86::Register::{DI, EDI, ESI, RDI, RSI, SI};
    if let Some(&(_, first, last, noun)) = CLASSES.iter().find(|class| name.starts_with(class.0)) {
        return Kind::Register { class: first..=last, noun, or_memory: name.contains("or_mem") };
    }
    match name {
        "mem_offs" => Kind::Offset,
        "imm4_m2z" | "imm8" => Kind::Immediate(Immediate8),
        "imm8_const_1" => Kind::One,
        "imm8sex16" => Kind::Immediate(Immediate8to16),
        "imm8sex32" => Kind::Immediate(Immediate8to32),
        "imm8sex64" => Kind::Immediate(Immediate8to64),
        "imm16" => Kind::Immediate(Immediate16),
        "imm32" => Kind::Immediate(Immediate32),
        "imm32sex64" => Kind::Immediate(Immediate32to64),
        "imm64" => Kind::Immediate(Immediate64),
        "seg_rSI" => Kind::String([MemorySegSI, MemorySegESI, MemorySegRSI], [SI, ESI, RSI]),
        "seg_rDI" => Kind::String([MemorySegDI, MemorySegEDI, MemorySegRDI], [DI, EDI, RDI]),
        "es_rDI" => Kind::String([MemoryESDI, MemoryESEDI, MemoryESRDI], [DI, EDI, RDI]),
        "seg_rBX_al" => Kind::Table,
        "farbr2_2" => Kind::Far(FarBranch16),
        "farbr4_2" => Kind::Far(FarBranch32),
        "br32_1" | "br32_4" | "brdisp_4" | "xbegin_4" => Kind::Branch(NearBranch32),
        "br64_1" | "br64_4" => Kind::Branch(NearBranch64),
        _ if name.starts_with("br") || name == "xbegin_2" => Kind::Branch(NearBranch16),
        _ if name.contains("mem") => Kind::Memory,
        _ => Kind::Fixed(register_named(&name.to_ascii_uppercase())),
    }
}

impl Kind {
    /// For a message.
    pub fn wanted(&self) -> Vec<String> {
        let one = |text: &str| vec![text.to_owned()];
        match self {
            Self::Register { noun, or_memory, .. } => [Some(*noun), or_memory.then_some("memory")]
                .into_iter()
                .flatten()
                .map(String::from)
                .collect(),
            Self::Fixed(register) => one(&format!("`{register:?}`").to_ascii_lowercase()),
            Self::Memory | Self::Offset | Self::String(..) | Self::Table => one("memory"),
            Self::Immediate(OpKind::Immediate16) => one("a number of 16 bits"),
            Self::Immediate(OpKind::Immediate32 | OpKind::Immediate32to64) => {
                one("a number of 32 bits")
            }
            Self::Immediate(OpKind::Immediate64) => one("a number of 64 bits"),
            Self::Immediate(_) | Self::One => one("a number of 8 bits"),
            Self::Branch(_) | Self::Far(_) => one("a label"),
        }
    }
}

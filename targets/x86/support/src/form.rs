//! An `EncoderForm`, matched up with the operands of the instruction that names it.
//!
//! A `Code`'s name lists its operands, as in `Shld_rm32_r32_CL`. Reading them from there spares the
//! compiler the start-up time of iced-x86's tables of instruction facts.

use iced_x86::{Code, Instruction, OpKind, Register};
use isel_tables::OperandKind;
use rustc_hash::FxHashMap;
use std::fmt::{Debug, Write};
use std::sync::LazyLock;

static CODES: LazyLock<FxHashMap<&str, Code>> = LazyLock::new(|| by_name(Code::values));
static REGISTERS: LazyLock<FxHashMap<&str, Register>> = LazyLock::new(|| by_name(Register::values));

/// The names share one string, because every run pays for this.
fn by_name<T: Debug, I: ExactSizeIterator<Item = T>>(
    values: fn() -> I,
) -> FxHashMap<&'static str, T> {
    let mut text = String::new();
    let mut write = |value| {
        let start = text.len();
        _ = write!(text, "{value:?}");
        start..text.len()
    };
    let ranges: Vec<_> = values().map(&mut write).collect();
    let text: &str = text.leak();
    ranges.into_iter().map(|range| &text[range]).zip(values()).collect()
}

#[cfg(feature = "audit")]
pub(crate) fn code_names() -> impl Iterator<Item = &'static str> {
    CODES.keys().copied()
}

/// The register that a description calls `name`, or `Register::None`.
pub(crate) fn register_named(name: &str) -> Register {
    let low_byte = || REGISTERS.get(&*format!("{}L", name.strip_suffix('B')?));
    REGISTERS.get(name).or_else(low_byte).copied().unwrap_or_default()
}

/// What one operand of the description holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Value {
    Register(Register),
    Number(i64),
    /// A symbol or a block, to be filled in later.
    Address,
}

/// Where an operand of the `Code` comes from. Numbers are those of the description's operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// The `Code` itself says what it is.
    Fixed,
    Register(usize),
    /// The base, which the scale, the index and the displacement follow.
    Memory(usize),
    Immediate(usize),
    Branch(usize),
}

pub(crate) struct Form {
    /// The `Code`'s name.
    pub name: &'static str,
    pub parts: Vec<Part>,
    /// Has the code, the prefixes, the operands' kinds and the fixed operands.
    pub blank: Instruction,
    bitness: u32,
}

impl Form {
    /// `operands` are the description's, with their names.
    pub(crate) fn new(
        text: &str,
        operands: &[(&str, OperandKind)],
        bitness: u32,
    ) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        let names = words.next_back().unwrap_or_default();
        let (mut blank, mut repeats_input) = (Instruction::default(), false);
        for prefix in words {
            match prefix {
                "Lock" => blank.set_has_lock_prefix(true),
                "Rep" => blank.set_has_rep_prefix(true),
                "FS" | "GS" => blank.set_segment_prefix(register_named(prefix)),
                "Twice" => repeats_input = true,
                _ => return Err(format!("`{prefix}` is not a prefix: Lock, Rep, FS, GS or Twice")),
            }
        }
        // With a choice, the first is for 32-bit mode and the second for 64-bit mode.
        let name = names.split_once('|').map_or(names, |(a, b)| if bitness == 32 { a } else { b });
        let (&name, &code) =
            CODES.get_key_value(name).ok_or_else(|| format!("iced-x86 has no Code `{name}`"))?;
        blank.set_code(code);
        let mut form = Self { name, parts: Vec::new(), blank, bitness };
        form.assign(operands, repeats_input)?;
        Ok(form)
    }

    fn assign(
        &mut self,
        operands: &[(&str, OperandKind)],
        repeats_input: bool,
    ) -> Result<(), String> {
        let mut memory = operands.iter().position(|(name, _)| name.ends_with(".base"));
        let in_memory = memory.map_or(0..0, |base| base..base + 4);
        if in_memory.end > operands.len() {
            return Err("a memory operand has a base, a scale, an index and a displacement".into());
        }
        let mut others = operands.iter().enumerate().filter(|(at, (_, kind))| {
            !in_memory.contains(at)
                && !matches!(kind, OperandKind::Register { tied_to: Some(_), .. })
        });

        let name = self.name;
        let words = name.split('_').skip_while(|word| matches!(*word, "VEX" | "EVEX" | "XOP"));
        for (slot, word) in (0..self.blank.op_count()).zip(words.skip(1)) {
            let fixed = register_named(if word == "st0" { "ST0" } else { word });
            let is_immediate = word.starts_with("imm");
            let may_be_memory = word.replacen("mm", "", 1).contains('m');
            let (part, kind) = if fixed != Register::None {
                self.blank.set_op_register(slot, fixed);
                (Part::Fixed, OpKind::Register)
            } else if word == "1" {
                self.blank.set_immediate8(1);
                (Part::Fixed, OpKind::Immediate8)
            } else if word == "rDI" {
                (
                    Part::Fixed,
                    if self.bitness == 64 { OpKind::MemorySegRDI } else { OpKind::MemorySegEDI },
                )
            } else if let Some(base) = memory.take_if(|_| may_be_memory) {
                (Part::Memory(base), OpKind::Memory)
            } else {
                let next =
                    if repeats_input && slot == 1 { others.clone().next() } else { others.next() };
                let (at, &(given, kind)) = next.ok_or_else(|| {
                    format!("`{name}` has an operand `{word}`, and the instruction has none for it")
                })?;
                let is_register = matches!(kind, OperandKind::Register { .. });
                match (word.starts_with("rel"), is_immediate, is_register) {
                    (true, _, false) if self.bitness == 64 => {
                        (Part::Branch(at), OpKind::NearBranch64)
                    }
                    (true, _, false) => (Part::Branch(at), OpKind::NearBranch32),
                    (_, true, false) => (Part::Immediate(at), immediate_kind(name, word)),
                    (false, false, true) if !word.starts_with('m') || word.starts_with("mm") => {
                        (Part::Register(at), OpKind::Register)
                    }
                    _ => return Err(format!("`{name}` has `{word}` in the place of `${given}`")),
                }
            };
            self.blank.set_op_kind(slot, kind);
            self.parts.push(part);
        }
        let left_over = memory.or(others.next().map(|(at, _)| at));
        match left_over.and_then(|at| operands[at].0.split('.').next()) {
            Some(extra) => Err(format!("`{name}` has no operand for `${extra}`")),
            None => Ok(()),
        }
    }

    /// The `Code` whose name has `new` for the last word that starts with `old`.
    #[cfg(feature = "encoder")]
    pub(crate) fn sibling(&self, old: &str, new: &str) -> Option<(&'static str, Code)> {
        let mut words: Vec<&str> = self.name.split('_').collect();
        *words.iter_mut().rfind(|word| word.starts_with(old))? = new;
        CODES.get_key_value(&*words.join("_")).map(|(&name, &code)| (name, code))
    }

    pub(crate) fn fill(&self, value: impl Fn(usize) -> Value) -> Result<Instruction, String> {
        let register = |at| if let Value::Register(it) = value(at) { it } else { Register::None };
        let number = |at| if let Value::Number(it) = value(at) { it } else { 0 };
        let mut instruction = self.blank;
        for (slot, &part) in (0..).zip(&self.parts) {
            match part {
                Part::Fixed | Part::Branch(_) => {}
                Part::Register(at) => instruction.set_op_register(slot, register(at)),
                Part::Immediate(at) => {
                    let number = number(at);
                    if !fits(number, instruction.op_kind(slot)) {
                        return Err(format!(
                            "{number} does not fit the immediate of `{}`",
                            self.name
                        ));
                    }
                    instruction.set_immediate_i64(slot, number);
                }
                Part::Memory(at) => {
                    let (base, offset) = (register(at), number(at + 3));
                    // Text without an index has no scale either.
                    let scale = if register(at + 2) == Register::None { 1 } else { number(at + 1) };
                    if i32::try_from(offset).is_err() || !matches!(scale, 1 | 2 | 4 | 8) {
                        return Err(format!("no address has scale {scale} and offset {offset}"));
                    }
                    let is_long = value(at + 3) == Value::Address
                        || matches!(base, Register::None | Register::RIP);
                    instruction.set_memory_base(base);
                    instruction.set_memory_index_scale(scale as u32);
                    instruction.set_memory_index(register(at + 2));
                    instruction.set_memory_displacement64(if base == Register::RIP {
                        0
                    } else {
                        offset as u64
                    });
                    // A size of 1 asks for the shortest that will do.
                    let size = if is_long { self.bitness / 8 } else { (offset != 0).into() };
                    instruction.set_memory_displ_size(size);
                }
            }
        }
        Ok(instruction)
    }
}

/// The kind of an immediate that the `Code` called `name` has as `word`. The machine extends a
/// short one to the width of the first operand, if the `Code` has a sibling with a longer one.
pub(crate) fn immediate_kind(name: &str, word: &str) -> OpKind {
    let has_longer = |long| CODES.contains_key(&*name.replace(word, long));
    let is_64_bit = name.contains("64") || name.contains("RAX") || name.starts_with("Pushq");
    match word {
        "imm8" if has_longer("imm16") => OpKind::Immediate8to16,
        "imm8" if has_longer("imm32") && is_64_bit => OpKind::Immediate8to64,
        "imm8" if has_longer("imm32") => OpKind::Immediate8to32,
        "imm8" => OpKind::Immediate8,
        "imm16" => OpKind::Immediate16,
        "imm32" if is_64_bit => OpKind::Immediate32to64,
        "imm32" => OpKind::Immediate32,
        _ => OpKind::Immediate64,
    }
}

/// A field that is not extended takes signed and unsigned numbers alike.
pub(crate) fn fits(number: i64, kind: OpKind) -> bool {
    let (min, max): (i64, i64) = match kind {
        OpKind::Immediate8 => (i8::MIN.into(), u8::MAX.into()),
        OpKind::Immediate16 => (i16::MIN.into(), u16::MAX.into()),
        OpKind::Immediate32 => (i32::MIN.into(), u32::MAX.into()),
        OpKind::Immediate32to64 => (i32::MIN.into(), i32::MAX.into()),
        OpKind::Immediate64 => (i64::MIN, i64::MAX),
        _ => (i8::MIN.into(), i8::MAX.into()),
    };
    (min..=max).contains(&number)
}

//! Unwinding by an index of functions, as in the EHABI. Each entry has a few instructions that undo
//! the prologue, or the distance to a table that has more.

use super::dwarf_number;
use crate::Subtarget;
use crate::code::{Cfi, Code, Item};
use crate::leb::leb;
use crate::section::{ALLOC, Kind, LINK_ORDER, Section, SectionId};
use isel_tables::output::UnwindIndex;

const CANNOT_UNWIND: u32 = 1;
const COMPACT: u8 = 0x80;
const POP_HIGH: u16 = 0x8000;
const FROM_REGISTER: u8 = 0x90;
const FINISH: u8 = 0xb0;
const POP_LOW: u8 = 0xb1;
const LARGE_STEP: u8 = 0xb2;
const POP_DOUBLES: u8 = 0xc9;
/// The DWARF numbers of the registers that those can restore.
const WORDS: std::ops::Range<u16> = 0..16;
const DOUBLES: std::ops::Range<u16> = 256..272;

/// The index and the table for the functions in `code`, which is the section numbered `id`.
pub fn sections(format: &UnwindIndex, code: &Section, id: SectionId) -> [Section; 2] {
    let suffix = if code.name == b".text" { &[][..] } else { &code.name };
    let named =
        |stem: &str| Section::named(&[stem.as_bytes(), suffix].concat(), code.group, code.location);
    let (kind, flags) = (Kind::numbered(format.section_type), ALLOC | LINK_ORDER);
    [Section { kind, flags, link: Some(id), ..named(format.section) }, named(format.table_section)]
}

/// The instructions that undo a function's prologue.
pub(crate) fn instructions(subtarget: &Subtarget, code: &Code) -> Result<Vec<u8>, String> {
    let number = |register| {
        dwarf_number(subtarget, register).filter(|n| WORDS.contains(n) || DOUBLES.contains(n))
    };
    let unknown =
        || "the UnwindIndex has no instruction for one of this frame's registers".to_owned();
    let (stack_pointer, mut saved) = (subtarget.architecture.stack_pointer, Vec::new());
    let (mut base, mut at) = (None, 0);
    for item in &code.items[..code.prologue_items as usize] {
        match *item {
            Item::Cfi(Cfi::DefCfa(register, offset)) => (base, at) = (Some(register), -offset),
            Item::Cfi(Cfi::DefCfaOffset(offset)) => at = -offset,
            Item::Cfi(Cfi::Offset(register, offset)) => {
                saved.push((offset, number(register).ok_or_else(unknown)?))
            }
            _ => {}
        }
    }
    let mut bytes = Vec::new();
    if let Some(base) = base.filter(|&base| Some(base) != stack_pointer) {
        bytes.push(FROM_REGISTER | number(base).ok_or_else(unknown)? as u8);
    }
    saved.sort_unstable();
    let width = |number: u16| if WORDS.contains(&number) { 4 } else { 8 };
    let is_one_pop = |&(low, a): &(i32, u16), &(high, b): &(i32, u16)| {
        high == low + width(a)
            && if WORDS.contains(&a) { a < b && WORDS.contains(&b) } else { b == a + 1 }
    };
    for run in saved.chunk_by(is_one_pop) {
        let (offset, first) = run[0];
        step(offset - at, &mut bytes);
        at = offset + run.len() as i32 * width(first);
        if DOUBLES.contains(&first) {
            bytes.extend([
                POP_DOUBLES,
                ((first - DOUBLES.start) << 4) as u8 | (run.len() as u8 - 1),
            ]);
            continue;
        }
        let mask = run.iter().fold(0u16, |mask, each| mask | 1 << each.1);
        bytes.extend([POP_LOW, mask as u8 & 0xf].into_iter().filter(|_| mask & 0xf != 0));
        bytes.extend((POP_HIGH | mask >> 4).to_be_bytes().into_iter().filter(|_| mask >> 4 != 0));
    }
    step(-at, &mut bytes);
    Ok(bytes)
}

/// Moves the unwinder's stack pointer.
fn step(mut distance: i32, bytes: &mut Vec<u8>) {
    if distance >= 0x204 {
        bytes.push(LARGE_STEP);
        return leb(((distance - 0x204) / 4).into(), false, 1, bytes);
    }
    while distance.abs() >= 4 {
        let part = distance.clamp(-0x100, 0x100);
        bytes.push(u8::from(part < 0) << 6 | (part.abs() / 4 - 1) as u8);
        distance -= part;
    }
}

pub(crate) enum Entry {
    /// The index has this word.
    Short(u32),
    /// The table has these words, after the distance to the function's personality if it has one.
    Long(Vec<u32>),
}

impl Entry {
    /// The entry, and the library's routine that reads it. With no instructions, unwinding stops.
    pub fn new(
        format: &UnwindIndex,
        instructions: Option<&[u8]>,
        has_personality: bool,
    ) -> (Self, Option<&'static str>) {
        let Some(instructions) = instructions else { return (Self::Short(CANNOT_UNWIND), None) };
        let words = |head: &[u8]| {
            let mut bytes = [head, instructions].concat();
            bytes.resize(bytes.len().next_multiple_of(4), FINISH);
            Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word)))
        };
        let more_words = |head: usize| ((head + instructions.len()).div_ceil(4) - 1) as u8;
        match instructions.len() {
            _ if has_personality => (Self::Long(words(&[more_words(1)])), None),
            ..=3 => (Self::Short(words(&[COMPACT])[0]), Some(format.routines[0])),
            _ => (
                Self::Long([words(&[COMPACT | 1, more_words(2)]), vec![0]].concat()),
                Some(format.routines[1]),
            ),
        }
    }
}

//! The bytes of `.debug_line`, for the compiler and the assembler.
//!
//! They are written here because other sections name files by their numbers, and gimli renumbers
//! two that have one name.

use crate::leb::leb;
use gimli::constants::*;
use std::collections::BTreeMap;

/// The folder and the name of each source file, by its number.
pub type Files = BTreeMap<i64, (Vec<u8>, Vec<u8>)>;

/// The operands of each standard opcode.
const OPCODE_LENGTHS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const LINE_BASE: i64 = -5;
const LINE_RANGE: i64 = 14;

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub file: i64,
    pub line: i64,
    pub column: i64,
    pub is_statement: bool,
    /// An opcode that marks the row, such as the end of the prologue.
    pub mark: Option<DwLns>,
}

/// That of DWARF 5 if there is a file 0, and else of DWARF 4. Its length is left open.
pub(crate) fn header(files: &Files, pointer: u8, subtarget: &crate::Subtarget) -> Vec<u8> {
    let mut fields =
        vec![1, 1, 1, LINE_BASE as u8, LINE_RANGE as u8, OPCODE_LENGTHS.len() as u8 + 1];
    fields.extend(OPCODE_LENGTHS);
    let last = files.last_key_value().map_or(0, |(&number, _)| number);
    let path = |number| match files.get(&number) {
        Some((folder, name))
            if folder.is_empty()
                || name.starts_with(b"/")
                || files.get(&0).is_some_and(|main| main.0 == *folder) =>
        {
            [name, &b"\0"[..]].concat()
        }
        Some((folder, name)) => [folder, &b"/"[..], name, b"\0"].concat(),
        None => b"?\0".into(),
    };
    let mut header = vec![0; 4];
    if let Some((folder, _)) = files.get(&0) {
        header.extend([subtarget.in_order([5, 0]), [pointer, 0]].concat());
        let one_path = [1, DW_LNCT_path.0 as u8, DW_FORM_string.0 as u8];
        fields.extend([&one_path[..], &[1], folder, &[0], &one_path].concat());
        leb(last + 1, false, 1, &mut fields);
        fields.extend((0..=last).flat_map(path));
    } else {
        header.extend(subtarget.in_order([4, 0]));
        fields.push(0);
        // Each has no folder, time or size.
        fields.extend(
            (1..=last).flat_map(|number| path(number).into_iter().chain([0; 3])).chain([0]),
        );
    }
    [header, subtarget.in_order((fields.len() as u32).to_le_bytes()).into(), fields].concat()
}

/// The rows of one section, each with its offset.
pub(crate) fn sequence(rows: impl Iterator<Item = (i64, Row)>, end: i64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let set = |bytes: &mut Vec<u8>, opcode: DwLns, value| {
        bytes.push(opcode.0);
        leb(value, opcode == DW_LNS_advance_line, 1, bytes);
    };
    let (mut address, mut last) =
        (0, Row { file: 1, line: 1, column: 0, is_statement: true, mark: None });
    for (offset, row) in rows {
        for (opcode, old, new) in
            [(DW_LNS_set_file, last.file, row.file), (DW_LNS_set_column, last.column, row.column)]
        {
            if old != new {
                set(&mut bytes, opcode, new);
            }
        }
        bytes.extend((row.is_statement != last.is_statement).then_some(DW_LNS_negate_stmt.0));
        bytes.extend(row.mark.map(|mark| mark.0));
        let (lines, advance) = (row.line - last.line, offset - address);
        match u8::try_from(
            OPCODE_LENGTHS.len() as i64 + 1 + lines - LINE_BASE + LINE_RANGE * advance,
        ) {
            Ok(both) if (0..LINE_RANGE).contains(&(lines - LINE_BASE)) => bytes.push(both),
            _ => {
                set(&mut bytes, DW_LNS_advance_line, lines);
                set(&mut bytes, DW_LNS_advance_pc, advance);
                bytes.push(DW_LNS_copy.0);
            }
        }
        (address, last) = (offset, row);
    }
    set(&mut bytes, DW_LNS_advance_pc, end - address);
    bytes.extend([0, 1, DW_LNE_end_sequence.0]);
    bytes
}

//! `.file` and `.loc`, and the `.debug_line` that they describe.
//!
//! The bytes are written here because other sections name files by their numbers, and gimli
//! renumbers two that have one name.

use super::Assembler;
use super::data::leb;
use super::scan::Scanner;
use super::sections::Sections;
use super::symbols::{Definition, Sum};
use crate::relax::Position;
use crate::section::SectionId;
use crate::{Error, Location};
use gimli::constants::*;
use std::collections::BTreeMap;

const MAX_FILES: i64 = 1 << 20;
/// The operands of each standard opcode.
const OPCODE_LENGTHS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const LINE_BASE: i64 = -5;
const LINE_RANGE: i64 = 14;

#[derive(Clone, Copy)]
struct Row {
    file: i64,
    line: i64,
    column: i64,
    is_statement: bool,
    /// An opcode that marks the row, such as the end of the prologue.
    mark: Option<DwLns>,
}

#[derive(Default)]
pub(super) struct Lines {
    /// The folder and the name, by number.
    files: BTreeMap<i64, (Vec<u8>, Vec<u8>)>,
    location: Location,
    is_not_statement: bool,
    /// The row for the next instruction.
    next: Option<Row>,
    rows: BTreeMap<u32, Vec<(Position, Row)>>,
}

impl Lines {
    /// Places the waiting row, if there is one, at the end of the current section.
    pub fn mark(&mut self, sections: &Sections) {
        if let (Some(row), Definition::Label(section, position)) =
            (self.next.take(), sections.label())
        {
            self.rows.entry(section.0).or_default().push((position, row));
        }
    }
}

impl Assembler<'_> {
    /// `N ["folder"] "name" [md5 N]`
    pub(super) fn numbered_file(&mut self, text: &mut Scanner<'_>) -> Result<(), Error> {
        let (start, number, first) = (*text, self.number_in(text, 0..=MAX_FILES)?, text.string()?);
        let (folder, name) =
            if text.peek() == b'"' { (first, text.string()?) } else { (Vec::new(), first) };
        if name.is_empty() || folder.contains(&0) || name.contains(&0) {
            return Err(start.error("a file's name cannot be empty or hold a NUL byte"));
        }
        if text.eat(b"md5") {
            text.word();
        }
        self.lines.location = start.location();
        self.lines.files.insert(number, (folder, name));
        Ok(())
    }

    /// `file line [column] [options]`
    pub(super) fn source_location(&mut self, text: &mut Scanner<'_>) -> Result<(), Error> {
        self.lines.mark(&self.sections);
        let (start, file) = (*text, self.number(text)?);
        if !self.lines.files.contains_key(&file) {
            return Err(start.error(format!("no `.file` has the number {file}")));
        }
        let line = self.number_in(text, 0..=u32::MAX.into())?;
        let column = if text.peek().is_ascii_digit() {
            self.number_in(text, 0..=u32::MAX.into())?
        } else {
            0
        };
        let mut mark = None;
        while !text.at_end() {
            let option = *text;
            match text.word() {
                b"is_stmt" => self.lines.is_not_statement = self.number_in(text, 0..=1)? == 0,
                b"prologue_end" => mark = Some(DW_LNS_set_prologue_end),
                b"epilogue_begin" => mark = mark.or(Some(DW_LNS_set_epilogue_begin)),
                b"basic_block" => mark = mark.or(Some(DW_LNS_set_basic_block)),
                // Only a profiler tells apart the blocks of one line.
                b"discriminator" | b"isa" => _ = self.number(text)?,
                b"view" => {
                    return Err(option.error(
                        "location views are not supported; give gcc -gno-variable-location-views",
                    ));
                }
                _ => return Err(option.expected("an option of `.loc`")),
            }
        }
        self.lines.next =
            Some(Row { file, line, column, is_statement: !self.lines.is_not_statement, mark });
        Ok(())
    }

    /// Writes `.debug_line`, once the code is laid out.
    pub(super) fn write_lines(&mut self) -> Result<(), Error> {
        let Lines { files, rows, location, .. } = std::mem::take(&mut self.lines);
        if files.is_empty() {
            return Ok(());
        }
        let (id, pointer) = (
            self.sections.named(b".debug_line", location),
            self.subtarget().pointer().bytes() as u8,
        );
        self.sections.switch(id);
        self.sections.draft().section.flags &= !crate::section::ALLOC;
        let first = self.sections.draft().fixed.len();
        self.add_bytes(&header(&files, pointer, self.subtarget()), location)?;
        for (section, rows) in rows {
            let start = self
                .symbols
                .anonymous(Definition::Label(SectionId(section), Position::default()), location);
            self.add_bytes(&[0, 1 + pointer, DW_LNE_set_address.0], location)?;
            self.add_word(Sum::of(start), pointer, location)?;
            let draft = &self.sections.all[section as usize];
            let offset = |position| i64::from(draft.relaxation.offset(position));
            let rows = rows.into_iter().map(|(position, row)| (offset(position), row));
            self.add_bytes(&sequence(rows, offset(draft.position())), location)?;
        }
        let table = &mut self.sections.draft().fixed[first..];
        let length = table.len() as u32 - 4;
        self.machine.put(&mut table[..4], length.into());
        Ok(())
    }
}

/// That of DWARF 5 if there is a file 0, and else of DWARF 4. Its length is left open.
fn header(
    files: &BTreeMap<i64, (Vec<u8>, Vec<u8>)>,
    pointer: u8,
    subtarget: &crate::Subtarget,
) -> Vec<u8> {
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
fn sequence(rows: impl Iterator<Item = (i64, Row)>, end: i64) -> Vec<u8> {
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

//! `.file` and `.loc`, and the `.debug_line` that they describe.

use super::Assembler;
use super::scan::Scanner;
use super::sections::Sections;
use super::symbols::{Definition, Sum};
use crate::lines::{Files, Row, header, sequence};
use crate::relax::Position;
use crate::section::SectionId;
use crate::{Error, Location};
use gimli::constants::*;
use std::collections::BTreeMap;

const MAX_FILES: i64 = 1 << 20;

#[derive(Default)]
pub(super) struct Lines {
    files: Files,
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

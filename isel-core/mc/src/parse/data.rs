//! The directives that add data and padding.

use super::Assembler;
use super::scan::Scanner;
use super::sections::{Filler, MAX_SECTION_BYTES, Pending};
use super::symbols::Sum;
use crate::leb::leb;
use crate::relax::Filling;
use crate::section::Kind;
use crate::{Error, Location};

/// A longer run of one byte is a gap, and takes no memory.
const LONGEST_STORED_RUN: u64 = 256;
const MAX_ALIGN_LOG2: i64 = 30;

impl Assembler<'_> {
    /// Says whether the directive is one of these.
    pub(super) fn data_directive(
        &mut self,
        name: &str,
        text: &mut Scanner<'_>,
    ) -> Result<bool, Error> {
        let start = *text;
        let own = self.tables.output.data_directives.iter().position(|&each| each == name);
        let width = match name {
            _ if let Some(index) = own => 1 << index,
            ".byte" => 1,
            ".short" | ".hword" | ".half" | ".value" | ".2byte" => 2,
            ".long" | ".int" | ".4byte" => 4,
            ".quad" | ".dword" | ".8byte" => 8,
            ".word" => self.tables.output.word_bytes,
            _ => 0,
        };
        match name {
            _ if width > 0 => self.list_of(text, |this, text| {
                let location = text.location();
                let readings = this.addresses(*text)?;
                let (sum, rest) = *readings
                    .iter()
                    .find(|each| matches!(each.1.peek(), b',' | b'\n'))
                    .unwrap_or(&readings[0]);
                *text = rest;
                this.add_word(sum, width, location)
            })?,
            ".ascii" | ".asciz" | ".string" => self.list_of(text, |this, text| {
                let mut bytes = text.string()?;
                while text.peek() == b'"' {
                    bytes.extend(text.string()?);
                }
                bytes.extend((name != ".ascii").then_some(0));
                this.add_bytes(&bytes, start.location())
            })?,
            ".float" | ".single" | ".double" => self.list_of(text, |this, text| {
                let literal = text.line().split(|&byte| byte == b',').next().unwrap_or_default();
                let number = String::from_utf8_lossy(literal.trim_ascii_end());
                let bytes = match name {
                    ".double" => number.parse().map(|number: f64| {
                        this.subtarget().in_order(number.to_le_bytes().to_vec())
                    }),
                    _ => number.parse().map(|number: f32| {
                        this.subtarget().in_order(number.to_le_bytes().to_vec())
                    }),
                };
                let bytes = bytes.map_err(|_| text.expected("a float"))?;
                text.advance(literal.len());
                this.add_bytes(&bytes, start.location())
            })?,
            ".uleb128" | ".sleb128" => self.list_of(text, |this, text| {
                let (location, sum, is_signed) =
                    (text.location(), this.expression(text)?, name == ".sleb128");
                let Some(number) = this.known(sum) else {
                    let filler = Filler::Leb { sum, is_signed, location };
                    return this.sections.draft().add_gap(Filling::Bytes(1), filler, 10, location);
                };
                let mut bytes = Vec::new();
                leb(number, is_signed, 1, &mut bytes);
                this.add_bytes(&bytes, location)
            })?,
            ".zero" | ".space" | ".skip" => {
                let count = self.number_in(text, 0..=MAX_SECTION_BYTES as i64)?;
                let byte = if text.eat(b",") { self.number_in(text, -128..=255)? } else { 0 };
                self.add_run(count as u64, byte as u8, start.location())?;
            }
            ".fill" => {
                let count = self.number_in(text, 0..=MAX_SECTION_BYTES as i64)? as u64;
                let size = if text.eat(b",") { self.number_in(text, 0..=8)? as usize } else { 1 };
                // As in the GNU assembler, only the value's low four bytes count.
                let value = if text.eat(b",") { u64::from(self.number(text)? as u32) } else { 0 };
                if value == 0 {
                    self.add_run(count * size as u64, 0, start.location())?;
                } else {
                    self.source.spend(count * size as u64, start.location())?;
                    self.add_bytes(
                        &self
                            .subtarget()
                            .in_order(&mut value.to_le_bytes()[..size])
                            .repeat(count as usize),
                        start.location(),
                    )?;
                }
            }
            ".incbin" => {
                let (_, bytes) = self.included(text)?;
                let skipped =
                    if text.eat(b",") { self.number_in(text, 0..=bytes.len() as i64)? } else { 0 };
                let rest = &bytes[skipped as usize..];
                let count = if text.eat(b",") {
                    self.number_in(text, 0..=rest.len() as i64)? as usize
                } else {
                    rest.len()
                };
                self.add_bytes(&rest[..count], start.location())?;
            }
            ".p2align" | ".balign" | ".align" => self.alignment(name, text)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Items with commas between them, or none.
    pub(super) fn list_of<'t>(
        &mut self,
        text: &mut Scanner<'t>,
        mut item: impl FnMut(&mut Self, &mut Scanner<'t>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut has_more = !text.at_end();
        while has_more {
            item(self, text)?;
            has_more = text.eat(b",");
        }
        Ok(())
    }

    pub(super) fn add_bytes(&mut self, bytes: &[u8], location: Location) -> Result<(), Error> {
        let draft = self.sections.draft();
        if draft.section.kind == Kind::Zeros && bytes.iter().any(|&byte| byte != 0) {
            return Err(Error::at(location, "this section can hold only zeros"));
        }
        if (draft.fixed.len() + bytes.len()) as u64 + draft.gap_bytes > MAX_SECTION_BYTES {
            self.source.frames.clear();
            return Err(Error::at(
                location,
                format!("the section would have more than {MAX_SECTION_BYTES} bytes"),
            ));
        }
        draft.fixed.extend_from_slice(bytes);
        Ok(())
    }

    pub(super) fn add_word(
        &mut self,
        sum: Sum,
        bytes: u8,
        location: Location,
    ) -> Result<(), Error> {
        let (known, draft) = (self.known(sum), self.sections.draft());
        if known.is_none() {
            if draft.section.kind == Kind::Zeros {
                return Err(Error::at(location, "this section can hold only zeros"));
            }
            draft.pending.push(Pending::Data { position: draft.position(), bytes, sum, location });
        }
        let (number, mut word) = (known.unwrap_or(0), [0; 8]);
        let slot =
            crate::relocation::Slot::Bytes(crate::relocation::data_field(bytes.into(), false));
        slot.fill(self.subtarget(), &mut word, number).map_err(|why| Error::at(location, why))?;
        self.add_bytes(&word[..bytes.into()], location)
    }

    pub(super) fn add_run(
        &mut self,
        count: u64,
        byte: u8,
        location: Location,
    ) -> Result<(), Error> {
        if count <= LONGEST_STORED_RUN || byte != 0 {
            self.source.spend(count.saturating_sub(LONGEST_STORED_RUN), location)?;
            return self.add_bytes(&vec![byte; count as usize], location);
        }
        self.sections.draft().add_gap(
            Filling::Bytes(count as u32),
            Filler::Bytes(Some(0)),
            count,
            location,
        )
    }

    /// `amount[, fill[, the most to skip]]`
    fn alignment(&mut self, name: &str, text: &mut Scanner<'_>) -> Result<(), Error> {
        let start = *text;
        let align =
            match name == ".p2align" || name == ".align" && !self.tables.output.aligns_in_bytes {
                true => 1 << self.number_in(text, 0..=MAX_ALIGN_LOG2)?,
                false => self.number_in(text, 0..=1 << MAX_ALIGN_LOG2)?.max(1) as u32,
            };
        if !align.is_power_of_two() {
            return Err(start.expected("a power of two"));
        }
        let mut optional = |range| match text.eat(b",") && text.peek() != b',' {
            true => self.number_in(text, range).map(Some),
            false => Ok(None),
        };
        let (fill, most) = (optional(-128..=255)?, optional(0..=u32::MAX.into())?);
        self.align(
            align,
            fill.map(|byte| byte as u8),
            most.map_or(u32::MAX, |most| most as u32),
            start.location(),
        )
    }

    pub(super) fn align(
        &mut self,
        align: u32,
        fill: Option<u8>,
        most: u32,
        location: Location,
    ) -> Result<(), Error> {
        let draft = self.sections.draft();
        draft.align = draft.align.max(align.into());
        if draft.fillers.is_empty() && draft.fixed.len().is_multiple_of(align as usize) {
            return Ok(());
        }
        draft.add_gap(Filling::Padding { align, most }, Filler::Bytes(fill), align.into(), location)
    }
}

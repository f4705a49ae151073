//! The `.cfi_` directives, and the `.eh_frame` that they describe.
//!
//! The bytes are written here because `.cfi_escape` gives some as they are, which gimli cannot take.

use super::Assembler;
use super::scan::Scanner;
use super::symbols::{Definition, Sum, SymbolId};
use crate::leb::leb;
use crate::section::SectionId;
use crate::{Error, Location, unwind};
use gimli::constants::*;

/// Offsets are in bytes, and count down from the frame's address.
const DATA_ALIGNMENT: i64 = -1;
const FUNCTION_ENCODING: u8 = DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0;

/// A pointer's encoding, and its target.
type Pointer = (u8, Sum);

/// What functions must agree in to share a common entry.
#[derive(Clone, Copy, PartialEq)]
struct Common {
    personality: Option<Pointer>,
    table_encoding: Option<u8>,
    return_column: u16,
    is_simple: bool,
    is_signal: bool,
}

struct Function {
    common: Common,
    table: Option<Pointer>,
    location: Location,
    start: SymbolId,
    end: Option<SymbolId>,
    steps: Vec<(SymbolId, Vec<u8>)>,
    /// The offset of the frame's address now, after those that are remembered.
    offsets: Vec<i64>,
}

#[derive(Default)]
pub(super) struct Frames(Vec<Function>);

impl Frames {
    pub fn unfinished(&self) -> Option<Error> {
        let open = self.0.last().filter(|last| last.end.is_none())?;
        Some(Error::at(open.location, "this has no `.cfi_endproc`"))
    }
}

fn step(opcode: DwCfa, unsigned: &[i64], signed: Option<i64>) -> Vec<u8> {
    let mut bytes = vec![opcode.0];
    unsigned.iter().for_each(|&number| leb(number, false, 1, &mut bytes));
    signed
        .into_iter()
        .for_each(|offset| leb(offset.wrapping_mul(DATA_ALIGNMENT), true, 1, &mut bytes));
    bytes
}

impl Assembler<'_> {
    /// Says whether the directive is one of these.
    pub(super) fn frame_directive(
        &mut self,
        name: &str,
        start: Scanner<'_>,
        text: &mut Scanner<'_>,
    ) -> Result<bool, Error> {
        let Some(name) = name.strip_prefix(".cfi_") else { return Ok(false) };
        let (location, is_open) = (start.location(), self.frames.unfinished().is_some());
        match name {
            "sections" => _ = text.take_line(),
            "startproc" if is_open => {
                return Err(start.error("the last `.cfi_startproc` is still open"));
            }
            "startproc" => {
                let entry =
                    self.format.and_then(|format| unwind::Entry::of(self.subtarget(), format));
                let entry = entry.ok_or_else(|| {
                    start.error("the description lacks the DwarfNumbers that this needs")
                })?;
                let (return_column, is_simple) = (entry.return_address, text.eat(b"simple"));
                let common = Common {
                    personality: None,
                    table_encoding: None,
                    return_column,
                    is_simple,
                    is_signal: false,
                };
                let (start, offsets) =
                    (self.here(location), vec![if is_simple { 0 } else { entry.pushed.into() }]);
                self.frames.0.push(Function {
                    common,
                    table: None,
                    location,
                    start,
                    end: None,
                    steps: Vec::new(),
                    offsets,
                });
            }
            _ if !is_open => return Err(start.error("no `.cfi_startproc` is open")),
            _ => {
                let mut function = self.frames.0.pop().expect("one is open");
                let result = self.describe(&mut function, name, start, text);
                self.frames.0.push(function);
                result?;
            }
        }
        Ok(true)
    }

    fn describe(
        &mut self,
        function: &mut Function,
        name: &str,
        start: Scanner<'_>,
        text: &mut Scanner<'_>,
    ) -> Result<(), Error> {
        let here = self.here(start.location());
        if !matches!(self.symbols[function.start].definition, Definition::Label(home, _) if home == self.section_id())
        {
            function.end = Some(function.start);
            return Err(start.error("its `.cfi_startproc` is in another section"));
        }
        let register = match name {
            "def_cfa" | "def_cfa_register" | "offset" | "rel_offset" | "val_offset" | "restore"
            | "undefined" | "same_value" | "register" | "return_column" => {
                self.dwarf_register(text)?
            }
            _ => 0,
        };
        if matches!(name, "def_cfa" | "offset" | "rel_offset" | "val_offset" | "register") {
            text.expect(",")?;
        }
        let current = function.offsets.last_mut().expect("there is always one");
        let bytes = match name {
            "def_cfa" | "def_cfa_offset" | "adjust_cfa_offset" => {
                *current = self.number(text)?.wrapping_add(if name == "adjust_cfa_offset" {
                    *current
                } else {
                    0
                });
                match (name == "def_cfa", *current) {
                    (true, offset @ 0..) => step(DW_CFA_def_cfa, &[register, offset], None),
                    (true, offset) => step(DW_CFA_def_cfa_sf, &[register], Some(offset)),
                    (false, offset @ 0..) => step(DW_CFA_def_cfa_offset, &[offset], None),
                    (false, offset) => step(DW_CFA_def_cfa_offset_sf, &[], Some(offset)),
                }
            }
            "def_cfa_register" => step(DW_CFA_def_cfa_register, &[register], None),
            "offset" | "rel_offset" => {
                match self.number(text)?.wrapping_sub(if name == "offset" { 0 } else { *current }) {
                    offset @ ..=0 if register < 64 => step(
                        DwCfa(DW_CFA_offset.0 | register as u8),
                        &[offset.wrapping_neg()],
                        None,
                    ),
                    offset => step(DW_CFA_offset_extended_sf, &[register], Some(offset)),
                }
            }
            "val_offset" => step(DW_CFA_val_offset_sf, &[register], Some(self.number(text)?)),
            "restore" if register < 64 => step(DwCfa(DW_CFA_restore.0 | register as u8), &[], None),
            "restore" => step(DW_CFA_restore_extended, &[register], None),
            "undefined" => step(DW_CFA_undefined, &[register], None),
            "same_value" => step(DW_CFA_same_value, &[register], None),
            "register" => step(DW_CFA_register, &[register, self.dwarf_register(text)?], None),
            "negate_ra_state" | "window_save" => step(DW_CFA_GNU_window_save, &[], None),
            "remember_state" => {
                let same = *current;
                function.offsets.push(same);
                step(DW_CFA_remember_state, &[], None)
            }
            "restore_state" if function.offsets.len() == 1 => {
                return Err(start.error("no state is remembered"));
            }
            "restore_state" => function
                .offsets
                .pop()
                .map(|_| step(DW_CFA_restore_state, &[], None))
                .unwrap_or_default(),
            "escape" => {
                let mut bytes = Vec::new();
                self.list_of(text, |this, text| {
                    this.number_in(text, 0..=255).map(|byte| bytes.push(byte as u8))
                })?;
                bytes
            }
            _ => {
                match name {
                    "personality" => function.common.personality = self.pointer(text)?,
                    "lsda" => function.table = self.pointer(text)?,
                    "return_column" if register < 256 => {
                        function.common.return_column = register as u16
                    }
                    "signal_frame" => function.common.is_signal = true,
                    "endproc" => function.end = Some(here),
                    _ => {
                        return Err(
                            start.error(format!("the directive `.cfi_{name}` is not supported"))
                        );
                    }
                }
                function.common.table_encoding = function.table.map(|table| table.0);
                return Ok(());
            }
        };
        function.steps.push((here, bytes));
        Ok(())
    }

    fn dwarf_register(&mut self, text: &mut Scanner<'_>) -> Result<i64, Error> {
        let start = *text;
        let Some(register) = self.register_that(text, &|_| true) else {
            return self.number_in(text, 0..=u16::MAX.into());
        };
        text.advance(0);
        unwind::dwarf_number(self.subtarget(), register)
            .map(i64::from)
            .ok_or_else(|| start.error("this register has no DWARF number"))
    }

    /// `encoding, symbol`, or the encoding that says there is none.
    fn pointer(&mut self, text: &mut Scanner<'_>) -> Result<Option<Pointer>, Error> {
        let (start, encoding) = (*text, self.number_in(text, 0..=255)? as u8);
        if encoding == DW_EH_PE_omit.0 {
            return Ok(None);
        }
        if self.pointer_bytes(encoding).is_none() || encoding & 0x70 > DW_EH_PE_pcrel.0 {
            return Err(start.error("this encoding is not supported"));
        }
        text.expect(",")?;
        Ok(Some((encoding, self.expression(text)?)))
    }

    fn pointer_bytes(&self, encoding: u8) -> Option<u8> {
        match encoding & 7 {
            0 => Some(self.subtarget().pointer().bytes() as u8),
            size @ 2..=4 => Some(1 << (size - 1)),
            _ => None,
        }
    }

    fn add_pointer(
        &mut self,
        (encoding, mut sum): Pointer,
        location: Location,
    ) -> Result<(), Error> {
        if encoding & 0x70 == DW_EH_PE_pcrel.0 {
            sum.minus = Some(self.here(location));
        }
        self.add_word(sum, self.pointer_bytes(encoding).unwrap_or(4), location)
    }

    /// Writes `.eh_frame`, once the code is laid out.
    pub(super) fn write_frames(&mut self) -> Result<(), Error> {
        let (functions, mut written) = (std::mem::take(&mut self.frames.0), Vec::new());
        for function in functions {
            let (common, location) = (function.common, function.location);
            self.sections.switch(SectionId::UNWIND);
            self.sections.draft().align = self.subtarget().pointer().bytes().into();
            let shared = written
                .iter()
                .rev()
                .take(16)
                .find(|&&(known, _)| known == common)
                .map(|&(_, start)| start);
            let shared = match shared {
                Some(start) => start,
                None => self
                    .write_common(common, location)
                    .inspect(|&start| written.push((common, start)))?,
            };
            let first = self.sections.draft().fixed.len();
            self.add_bytes(&[0; 4], location)?;
            let back = Sum { minus: Some(shared), ..Sum::of(self.here(location)) };
            self.add_word(back, 4, location)?;
            self.add_pointer((FUNCTION_ENCODING, Sum::of(function.start)), location)?;
            self.add_word(
                Sum { minus: Some(function.start), plus: function.end, ..Sum::default() },
                4,
                location,
            )?;
            self.add_bytes(
                &[function.table.and_then(|table| self.pointer_bytes(table.0)).unwrap_or(0)],
                location,
            )?;
            function.table.map_or(Ok(()), |table| self.add_pointer(table, location))?;
            let mut last = function.start;
            for (place, bytes) in function.steps {
                let advance =
                    match self.distance(std::mem::replace(&mut last, place), place).unwrap_or(0) {
                        0 => Vec::new(),
                        small @ ..64 => vec![DW_CFA_advance_loc.0 | small as u8],
                        byte @ ..256 => vec![DW_CFA_advance_loc1.0, byte as u8],
                        half @ ..0x1_0000 => [
                            &[DW_CFA_advance_loc2.0][..],
                            &self.subtarget().in_order((half as u16).to_le_bytes()),
                        ]
                        .concat(),
                        large => [
                            &[DW_CFA_advance_loc4.0][..],
                            &self.subtarget().in_order((large as u32).to_le_bytes()),
                        ]
                        .concat(),
                    };
                self.add_bytes(&[advance, bytes].concat(), location)?;
            }
            self.close_entry(first);
        }
        Ok(())
    }

    fn write_common(&mut self, common: Common, location: Location) -> Result<SymbolId, Error> {
        let (first, start) = (self.sections.draft().fixed.len(), self.here(location));
        let letters = [
            (true, b'z'),
            (common.personality.is_some(), b'P'),
            (common.table_encoding.is_some(), b'L'),
            (true, b'R'),
            (common.is_signal, b'S'),
        ];
        // The length, the mark of a common entry, and the version.
        let mut head = vec![0, 0, 0, 0, 0, 0, 0, 0, 1];
        head.extend(
            letters
                .into_iter()
                .filter_map(|(is_there, letter)| is_there.then_some(letter))
                .chain([0, 1]),
        );
        leb(DATA_ALIGNMENT, true, 1, &mut head);
        let personality = common
            .personality
            .and_then(|each| self.pointer_bytes(each.0))
            .map_or(0, |bytes| 1 + bytes);
        head.extend([
            common.return_column as u8,
            personality + u8::from(common.table_encoding.is_some()) + 1,
        ]);
        head.extend(common.personality.map(|each| each.0));
        self.add_bytes(&head, location)?;
        common.personality.map_or(Ok(()), |each| self.add_pointer(each, location))?;
        let mut tail = Vec::from_iter(common.table_encoding.into_iter().chain([FUNCTION_ENCODING]));
        if let Some(entry) = self
            .format
            .and_then(|format| unwind::Entry::of(self.subtarget(), format))
            .filter(|_| !common.is_simple)
        {
            tail.extend(step(
                DW_CFA_def_cfa,
                &[entry.stack_pointer.into(), entry.pushed.into()],
                None,
            ));
            if entry.pushed > 0 {
                let (column, pushed) = (i64::from(entry.return_address), entry.pushed.into());
                tail.extend(match column {
                    ..64 => step(DwCfa(DW_CFA_offset.0 | column as u8), &[pushed], None),
                    _ => step(DW_CFA_offset_extended, &[column, pushed], None),
                });
            }
        }
        self.add_bytes(&tail, location)?;
        self.close_entry(first);
        Ok(start)
    }

    /// Pads the entry that starts at `first`, and gives it its length.
    fn close_entry(&mut self, first: usize) {
        let draft = self.sections.draft();
        let length = (draft.fixed.len() - first).next_multiple_of(draft.align.max(4) as usize);
        draft.fixed.resize(first + length, DW_CFA_nop.0);
        self.machine.put(&mut draft.fixed[first..][..4], length as u128 - 4);
    }
}

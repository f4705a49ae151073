//! The parts of an image that describe its code: for unwinders, and for debuggers.

use super::{Image, Locals};
use crate::code::{Line, Symbol};
use crate::lines::{self, Row};
use crate::relocation::{Relocation, Slot};
use crate::section::SectionId;
use crate::unwind::{self, Unwinding, index};
use isel_tables::ByteField;
use isel_tables::output::{Elf, UnwindIndex};

/// One of an image's symbols, and an offset from it.
pub(crate) type Destination = (u32, i64);

impl Image<'_> {
    pub(super) fn add_unwinding(
        &mut self,
        unwinding: &Unwinding,
        locals: &mut Locals,
    ) -> Result<(), String> {
        let function = (locals.section, locals.start as i64);
        let Unwinding { table, frame_entry, index } = unwinding;
        let format = self.outline.subtarget().unwind_index();
        if let Some((format, (sections, instructions))) = format.zip(index.as_ref()) {
            let personality = table
                .as_ref()
                .map(|table| self.index_of(Symbol::Global(table.personality), locals));
            self.add_index_entry(
                format,
                *sections,
                function,
                instructions.as_deref(),
                personality,
            )?;
        }
        if let Some(table) = table {
            locals.first_unwinding = self.symbols.len() as u32;
            let all = [Some(&table.data), table.type_pointers.as_ref()].into_iter().flatten();
            let placed = all
                .map(|data| Ok((data, self.add_data(data)?)))
                .collect::<Result<Vec<_>, String>>()?;
            placed.into_iter().try_for_each(|(data, start)| self.fix_up(data, start, locals))?;
        }
        let Some((entry, elf)) = frame_entry.as_ref().zip(self.format) else { return Ok(()) };
        let table = table.as_ref().filter(|_| format.is_none());
        let common = self.common_entry(elf, table.map(|table| table.personality_pointer))?;
        let offset = self.append(SectionId::UNWIND, entry, 1)?;
        let back = offset + unwind::COMMON_ENTRY_DISTANCE;
        let place = self.contents[SectionId::UNWIND.index()].bytes.stored_from(back);
        Slot::Bytes(ByteField::Data32).fill(
            self.outline.subtarget(),
            place,
            (back - common) as i64,
        )?;
        self.add_frame_distance(offset + unwind::FUNCTION_ADDRESS, function)?;
        table.map_or(Ok(()), |_| {
            self.add_frame_distance(offset + unwind::TABLE_ADDRESS, (locals.first_unwinding, 0))
        })
    }

    fn add_frame_distance(
        &mut self,
        offset: u64,
        (target, addend): Destination,
    ) -> Result<(), String> {
        self.relocate(
            (SectionId::UNWIND, offset),
            (ByteField::PcRel32, None),
            (target, None),
            addend,
        )
    }

    /// The offset of the entry that all functions with this personality share.
    fn common_entry(&mut self, format: &Elf, pointer: Option<u32>) -> Result<u64, String> {
        if let Some(&offset) = self.common_entries.get(&pointer) {
            return Ok(offset);
        }
        let bytes = unwind::common_entry(self.outline.subtarget(), format, pointer.is_some())?;
        let offset = self.append(SectionId::UNWIND, &bytes, self.outline.pointer_bytes().into())?;
        self.common_entries.insert(pointer, offset);
        pointer.map_or(Ok(()), |symbol| {
            self.add_frame_distance(offset + unwind::PERSONALITY_ADDRESS, (symbol, 0))
        })?;
        Ok(offset)
    }

    fn add_index_entry(
        &mut self,
        format: &UnwindIndex,
        [index, table]: [SectionId; 2],
        function: Destination,
        instructions: Option<&[u8]>,
        personality: Option<u32>,
    ) -> Result<(), String> {
        let (entry, routine) = index::Entry::new(format, instructions, personality.is_some());
        let start = self.append(index, &[0; 8], 4)?;
        self.add_index_distance(format, (index, start), function);
        if let Some(name) = routine {
            let routine = self.external(name);
            self.add_dependency((index, start), routine);
        }
        match entry {
            index::Entry::Short(word) => self.write((index, start + 4), 4, word.into()),
            index::Entry::Long(words) => {
                let all = personality.map(|_| 0).into_iter().chain(words);
                let subtarget = self.outline.subtarget();
                let bytes =
                    Vec::from_iter(all.flat_map(|word| subtarget.in_order(word.to_le_bytes())));
                let (offset, own) = (self.append(table, &bytes, 4)?, self.section_symbol(table));
                self.add_index_distance(format, (index, start + 4), (own, offset as i64));
                personality.into_iter().for_each(|symbol| {
                    self.add_index_distance(format, (table, offset), (symbol, 0))
                });
            }
        }
        Ok(())
    }

    /// Such a distance has 31 bits.
    pub(crate) fn add_index_distance(
        &mut self,
        format: &UnwindIndex,
        place: (SectionId, u64),
        (target, addend): Destination,
    ) {
        let has_addends = self.format.is_some_and(|elf| elf.has_addends);
        self.write(place, 4, if has_addends { 0 } else { addend & 0x7fff_ffff });
        self.add_bare_relocation(place, format.distance_relocation, (target, addend));
    }

    /// Has the linker take in a symbol. Every machine numbers the relocation that does nothing 0.
    pub(crate) fn add_dependency(&mut self, place: (SectionId, u64), symbol: u32) {
        self.add_bare_relocation(place, 0, (symbol, 0));
    }

    fn add_bare_relocation(
        &mut self,
        (section, offset): (SectionId, u64),
        elf_type: u32,
        (target, addend): Destination,
    ) {
        let (offset, (minus, modifier, slot)) = (offset as u32, Default::default());
        self.contents[section.index()].relocations.push(Relocation {
            offset,
            target,
            minus,
            addend,
            modifier,
            elf_type,
            slot,
        });
        self.symbols[target as usize].is_needed = true;
    }

    /// Adds a function's rows to `.debug_line`. Each has its offset in the function.
    pub(super) fn add_lines(
        &mut self,
        rows: &[(u32, Line)],
        size: u64,
        locals: &Locals,
    ) -> Result<(), String> {
        let Some((section, _)) = self.outline.lines.as_ref().filter(|_| !rows.is_empty()) else {
            return Ok(());
        };
        let pointer = self.outline.pointer_bytes();
        let head = [0, 1 + pointer, gimli::DW_LNE_set_address.0];
        let start = self.append(*section, &[&head, &[0; 8][..pointer.into()]].concat(), 1)?
            + head.len() as u64;
        let field = crate::relocation::data_field(pointer.into(), false);
        self.relocate(
            (*section, start),
            (field, None),
            (locals.section, None),
            locals.start as i64,
        )?;
        let rows = rows.iter().map(
            |&(offset, Line { file, line, column, is_statement, ends_prologue })| {
                let mark = ends_prologue.then_some(gimli::DW_LNS_set_prologue_end);
                (
                    offset.into(),
                    Row {
                        file: file.into(),
                        line: line.into(),
                        column: column.into(),
                        is_statement,
                        mark,
                    },
                )
            },
        );
        let end = self
            .append(*section, &lines::sequence(rows, size as i64), 1)
            .map(|_| self.contents[section.index()].size)?;
        self.write((*section, 0), 4, end as i64 - 4);
        Ok(())
    }

    pub(super) fn start_lines(&mut self) -> Result<(), String> {
        let Some((section, files)) = &self.outline.lines else { return Ok(()) };
        let header = lines::header(files, self.outline.pointer_bytes(), self.outline.subtarget());
        self.append(*section, &header, 1)?;
        self.write((*section, 0), 4, header.len() as i64 - 4);
        Ok(())
    }
}

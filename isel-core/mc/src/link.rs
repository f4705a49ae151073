//! Gives an image's sections their addresses, and applies its relocations. Code in memory and the
//! simulator both link this way.

use crate::Error;
use crate::image::{Image, Place};
use crate::relocation::{Patch, Relocation, Slot, modifier_uses, needs_place};
use crate::section::{EXECUTE, SectionId, WRITE};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Execute,
    Read,
    Write,
}

/// Hands out offsets in one memory. They saturate, which no memory can hold.
pub(crate) struct Allotment {
    pub end: u64,
    /// What the memory's start must be a multiple of.
    pub align: u64,
}

impl Allotment {
    pub fn take(&mut self, size: u64, align: u64) -> u64 {
        self.align = self.align.max(align);
        let start = self.end.checked_next_multiple_of(align.max(1)).unwrap_or(u64::MAX);
        self.end = start.saturating_add(size);
        start
    }
}

/// Where an image's parts are, from the start of the memory.
pub(crate) struct Placement<'a> {
    pub image: &'a Image<'a>,
    /// Indexed by [`SectionId`].
    pub sections: Vec<u64>,
    commons: FxHashMap<usize, u64>,
}

impl<'a> Placement<'a> {
    pub fn new(image: &'a Image<'a>) -> Self {
        Self { image, sections: vec![0; image.contents.len()], commons: FxHashMap::default() }
    }

    /// Places all that needs this access.
    pub fn place(&mut self, access: Access, memory: &mut Allotment) {
        let image = self.image;
        let needs = |&id: &SectionId| match image.section(id).flags {
            flags if flags & EXECUTE != 0 => access == Access::Execute,
            flags if flags & WRITE != 0 => access == Access::Write,
            _ => access == Access::Read,
        };
        let mut order: Vec<_> = self.section_ids().filter(needs).collect();
        // As a linker would join them, sections of one name lie together.
        order.sort_by_key(|&id| &image.section(id).name);
        for id in order {
            let contents = &image.contents[id.index()];
            self.sections[id.index()] = memory.take(contents.size, contents.align);
            // A word of zero ends the entries.
            memory.take(if id == SectionId::UNWIND && contents.size > 0 { 4 } else { 0 }, 1);
        }
        for (index, symbol) in image.symbols.iter().enumerate() {
            if let (Place::Common { align }, Access::Write) = (symbol.place, access) {
                self.commons.insert(index, memory.take(symbol.size, align));
            }
        }
    }

    pub fn section_ids(&self) -> impl Iterator<Item = SectionId> + use<> {
        (0..self.sections.len() as u32).map(SectionId)
    }

    /// Where a symbol is, unless it is another module's.
    pub fn offset_of(&self, symbol: usize) -> Option<u64> {
        match self.image.symbols[symbol].place {
            Place::At(section, offset) => Some(self.sections[section.index()].wrapping_add(offset)),
            Place::Common { .. } => Some(self.commons[&symbol]),
            Place::Absolute(_) => None,
            Place::Undefined => self.bound(&self.image.symbols[symbol].name),
        }
    }

    /// Where a symbol that the linker makes is: `__start_` or `__stop_`, and a section's name.
    fn bound(&self, name: &[u8]) -> Option<u64> {
        let (start, stop) = (name.strip_prefix(b"__start_"), name.strip_prefix(b"__stop_"));
        let section = start.or(stop)?;
        let parts = self.section_ids().filter(|&id| self.image.section(id).name == section);
        let parts =
            parts.map(|id| (self.sections[id.index()], self.image.contents[id.index()].size));
        match start {
            Some(_) => parts.map(|(offset, _)| offset).min(),
            None => parts.map(|(offset, size)| offset + size).max(),
        }
    }

    /// Copies the image into `memory`, whose address is `base`, and relocates it. `address_of` gives
    /// the address that stands for a symbol in a relocation.
    pub fn load(
        &self,
        memory: &mut [u8],
        base: u64,
        address_of: impl Fn(usize, &Relocation<u32>) -> Result<u64, Error>,
    ) -> Result<(), Error> {
        let (image, outline) = (self.image, self.image.outline);
        let uses = modifier_uses(outline.tables);
        for (contents, &start) in image.contents.iter().zip(&self.sections) {
            for (offset, run) in contents.bytes.runs() {
                memory[(start + offset) as usize..][..run.len()].copy_from_slice(run);
            }
            for relocation in &contents.relocations {
                let (target, at) =
                    (relocation.target as usize, start + u64::from(relocation.offset));
                let unfit = || image.fault(target, "is in a field that only a linker can fill");
                let modifier = relocation.modifier;
                let is_plain = |slot: &Slot| {
                    slot.bytes().is_some()
                        || !needs_place(outline.tables, modifier)
                            && modifier.is_none_or(|id| !uses[id.index()].is_relative)
                };
                let slot = relocation.slot.filter(is_plain).ok_or_else(unfit)?;
                let fixup = slot.fixup_id().ok_or_else(unfit)?;
                let fixup = &outline.tables.output.fixups[usize::from(fixup)];
                let origin = match relocation.minus {
                    Some(minus) => Some(address_of(minus as usize, relocation)?),
                    None => fixup.pc_relative.then_some(base + at),
                };
                let sum = address_of(target, relocation)?.wrapping_add_signed(relocation.addend);
                let patch = Patch { slot, modifier, target: sum, origin };
                let place = match slot {
                    Slot::Bytes(field) => &mut memory[at as usize..][..field.bytes()],
                    Slot::Bits(_, length) => {
                        &mut memory[at as usize - usize::from(fixup.offset)..][..length.into()]
                    }
                };
                let subtarget = outline.subtarget();
                let applied = match image.format {
                    Some(_) => patch.apply(subtarget, place),
                    // The IR's meaning is to truncate. A real linker refuses to.
                    None => patch.value(subtarget).map(|value| subtarget.put(place, value as u128)),
                };
                applied.map_err(|why| {
                    image.fault(target, &format!("cannot be reached from memory: {why}"))
                })?;
            }
        }
        Ok(())
    }
}

//! Gives the sections their addresses: code and constants in ROM, then variables and the stack in RAM.

use super::input::Place;
use super::{Id, Linker, printable};
use crate::section::{EXECUTE, Kind, TLS, WRITE};
use rustc_hash::FxHashMap;

/// What is in this section comes before all else, and is always kept.
pub(super) const FIRST_SECTION: &[u8] = b".vectors";

/// Start-up code leaves what is in this section as it finds it.
const UNCLEARED_SECTION: &[u8] = b".noinit";

pub(super) const OWN_SYMBOLS: [&str; 11] = [
    "__init_array_start",
    "__init_array_end",
    "__fini_array_start",
    "__fini_array_end",
    "__data_load",
    "__data_start",
    "__data_end",
    "__bss_start",
    "__bss_end",
    "_end",
    "__stack_top",
];

const MAX_IMAGE_BYTES: u64 = 1 << 30;
/// With no memory map.
const STACK_BYTES: u64 = 1 << 20;
const PAGE_BYTES: u64 = 1 << 12;

#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub origin: u64,
    pub length: u64,
}

/// One section of the program.
pub(super) struct Part {
    pub name: &'static str,
    pub start: u64,
    pub end: u64,
    pub members: Vec<Id>,
}

pub(super) struct Layout {
    /// The address of the image's first byte.
    pub origin: u64,
    pub text: Part,
    pub rodata: Part,
    pub data: Part,
    pub bss: Part,
    pub stack: Part,
    /// Where the image has `data`.
    pub data_load: u64,
    /// The address of the word that holds each symbol's, by that symbol or else by its name.
    pub got: FxHashMap<Result<Id, Vec<u8>>, u64>,
    pub own_symbols: FxHashMap<Vec<u8>, u64>,
}

/// The section whose start or end a symbol names.
pub(super) fn bounded_section(symbol: &[u8]) -> Option<&[u8]> {
    symbol.strip_prefix(b"__start_").or(symbol.strip_prefix(b"__stop_"))
}

struct Cursor {
    name: &'static str,
    region: Region,
    next: u64,
}

impl Cursor {
    fn new(name: &'static str, region: Region) -> Self {
        Self { name, region, next: region.origin }
    }

    fn take(
        &mut self,
        size: u64,
        align: u64,
        what: impl FnOnce() -> String,
    ) -> Result<u64, String> {
        let (start, Region { origin, length }) =
            (u128::from(self.next).next_multiple_of(align.into()), self.region);
        let needed = start + u128::from(size) - u128::from(origin);
        if needed > length.into() {
            return Err(format!(
                "{} does not fit in {}, which has {length} bytes and would need {needed}",
                what(),
                self.name
            ));
        }
        self.next = start as u64 + size;
        Ok(start as u64)
    }
}

impl Linker<'_> {
    fn regions(&self) -> Result<(Option<Cursor>, Cursor), String> {
        // The stack's top must be an address too.
        let space = self.subtarget.pointer().mask();
        let origin = if space > 0xff_ffff { 0x1_0000 } else { (space / 16 + 1).min(0x100) };
        let ram = self.options.ram.unwrap_or(Region { origin, length: space - origin });
        let end = |region: Region| u128::from(region.origin) + u128::from(region.length);
        if let Some(outside) = self
            .options
            .rom
            .into_iter()
            .chain([ram])
            .find(|&each| end(each) > u128::from(space.min(u64::MAX - 1)) + 1)
        {
            return Err(format!(
                "the region at {:#x} runs past the machine's last address",
                outside.origin
            ));
        }
        if self
            .options
            .rom
            .is_some_and(|rom| u128::from(rom.origin.max(ram.origin)) < end(rom).min(end(ram)))
        {
            return Err("ROM and RAM overlap".into());
        }
        Ok((self.options.rom.map(|rom| Cursor::new("ROM", rom)), Cursor::new("RAM", ram)))
    }

    fn place(
        &mut self,
        name: &'static str,
        members: Vec<Id>,
        cursor: &mut Cursor,
    ) -> Result<Part, String> {
        let mut start = None;
        for &id in &members {
            let (section, object) = (self.section(id), &self.objects[id.0]);
            let what = || {
                let first = object.symbols.iter().find(|each| {
                    matches!(each.place, Place::At(home, _) if home == id.1) && each.size > 0
                });
                let holding = first.map_or(String::new(), |symbol| {
                    format!(", with `{}`,", printable(&symbol.name))
                });
                format!("{}: the section `{}`{holding}", object.name, printable(&section.name))
            };
            if section.flags & TLS != 0 {
                return Err(format!(
                    "{} is thread-local, which this linker does not support",
                    what()
                ));
            }
            let address = cursor.take(section.size, section.align, what)?;
            start.get_or_insert(address);
            self.objects[id.0].sections[id.1]
                .iter_mut()
                .for_each(|section| section.address = address);
        }
        Ok(Part { name, start: start.unwrap_or(cursor.next), end: cursor.next, members })
    }

    /// The live sections in order, in the four parts that they belong to.
    fn sorted_sections(&self) -> [Vec<Id>; 4] {
        let entry =
            self.globals.get(self.options.entry.as_bytes()).and_then(|&symbol| self.home(symbol));
        let mut parts: [Vec<Id>; 4] = Default::default();
        for id in self.section_ids().filter(|&id| self.section(id).is_live) {
            let section = self.section(id);
            let part = match section.kind {
                Kind::Zeros => 3,
                _ if section.name == UNCLEARED_SECTION
                    && section.relocations.is_empty()
                    && section.bytes.iter().all(|&byte| byte == 0) =>
                {
                    3
                }
                _ if section.flags & EXECUTE != 0 || section.name == FIRST_SECTION => 0,
                Kind::Bytes if section.flags & WRITE != 0 => 2,
                _ => 1,
            };
            parts[part].push(id);
        }
        let order = |&id: &Id| {
            let (section, name) = (self.section(id), &*self.section(id).name);
            let array = [Kind::EarlyConstructors, Kind::Constructors, Kind::Destructors]
                .iter()
                .position(|&kind| kind == section.kind);
            let last_word =
                name.rsplit(|&byte| byte == b'.').next().and_then(|word| str::from_utf8(word).ok());
            let priority =
                array.map(|_| last_word.and_then(|word| word.parse().ok()).unwrap_or(u32::MAX));
            // Sections whose bounds a program can name lie together.
            let own_name = Some(name).filter(|name| !name.starts_with(b"."));
            (
                name != FIRST_SECTION,
                name == UNCLEARED_SECTION,
                Some(id) != entry,
                array,
                priority,
                own_name,
            )
        };
        parts.iter_mut().for_each(|part| part.sort_by_cached_key(order));
        parts
    }

    pub(super) fn lay_out(&mut self) -> Result<Layout, String> {
        let ((mut rom, mut ram), [text, rodata, data, bss]) =
            (self.regions()?, self.sorted_sections());
        let (word, has_map) =
            (u64::from(self.subtarget.pointer().bytes()), self.options.ram.is_some());
        let fixed = rom.as_mut().unwrap_or(&mut ram);
        let (origin, text) = (fixed.region.origin, self.place(".text", text, fixed)?);
        let (mut rodata, mut got) = (self.place(".rodata", rodata, fixed)?, FxHashMap::default());
        for symbol in self.got_symbols() {
            if let std::collections::hash_map::Entry::Vacant(entry) = got.entry(symbol) {
                entry
                    .insert(fixed.take(word, word.next_power_of_two(), || {
                        "the table of addresses".into()
                    })?);
            }
        }
        rodata.end = fixed.next;
        if !has_map && word >= 4 {
            ram.take(0, PAGE_BYTES, || "the program".into())?;
        }
        let data = self.place(".data", data, &mut ram)?;
        let (size, what) =
            (data.end - data.start, || "the copy of the variables' first values".into());
        let data_load = rom.as_mut().map_or(Ok(data.start), |rom| rom.take(size, 1, what))?;
        if data_load + size - origin > MAX_IMAGE_BYTES {
            return Err(format!("the program is over the limit of {MAX_IMAGE_BYTES} bytes"));
        }
        let bss = self.place(".bss", bss, &mut ram)?;
        let last = (ram.region.origin + ram.region.length).min(self.subtarget.pointer().mask());
        let top = if has_map { last } else { last.min(bss.end.saturating_add(STACK_BYTES)) };
        let top = top & !(u64::from(self.subtarget.stack_align) - 1);
        if top <= bss.end {
            return Err(format!(
                "the program leaves no room for a stack in RAM, which has {} bytes",
                ram.region.length
            ));
        }
        let stack = Part { name: ".stack", start: bss.end, end: top, members: Vec::new() };
        let mut layout = Layout {
            origin,
            text,
            rodata,
            data,
            bss,
            stack,
            data_load,
            got,
            own_symbols: FxHashMap::default(),
        };
        layout.own_symbols = self.own_symbols(&layout);
        Ok(layout)
    }

    fn own_symbols(&self, layout: &Layout) -> FxHashMap<Vec<u8>, u64> {
        let Layout { rodata, data, bss, stack, .. } = layout;
        let bounds = |kinds: &[Kind]| {
            let mut sections = rodata
                .members
                .iter()
                .map(|&id| self.section(id))
                .filter(|section| kinds.contains(&section.kind));
            let (first, last) = (sections.next(), sections.next_back());
            first.map_or([rodata.end; 2], |first| {
                [
                    first.address,
                    last.map_or(first.address + first.size, |last| last.address + last.size),
                ]
            })
        };
        let arrays =
            [bounds(&[Kind::EarlyConstructors, Kind::Constructors]), bounds(&[Kind::Destructors])];
        let uncleared = bss
            .members
            .iter()
            .map(|&id| self.section(id))
            .find(|section| section.name == UNCLEARED_SECTION);
        let addresses = arrays.into_iter().flatten().chain([
            layout.data_load,
            data.start,
            data.end,
            bss.start,
            uncleared.map_or(bss.end, |section| section.address),
            bss.end,
            stack.end,
        ]);
        let mut all: FxHashMap<_, _> =
            OWN_SYMBOLS.map(|name| name.as_bytes().to_vec()).into_iter().zip(addresses).collect();
        let members = layout.parts().into_iter().flat_map(|part| &part.members);
        for section in
            members.map(|&id| self.section(id)).filter(|section| !section.name.starts_with(b"."))
        {
            all.entry([b"__start_", &*section.name].concat()).or_insert(section.address);
            all.insert([b"__stop_", &*section.name].concat(), section.address + section.size);
        }
        all.extend(
            self.options.defined.iter().map(|(name, address)| (name.as_bytes().to_vec(), *address)),
        );
        all
    }

    /// `None` for a symbol in a section that is not in the program.
    pub(super) fn address_of(&self, symbol: Id) -> Option<u64> {
        match self.objects[symbol.0].symbols[symbol.1].place {
            Place::At(_, offset) => Some(self.section(self.home(symbol)?))
                .filter(|each| each.is_live)
                .map(|each| each.address.wrapping_add(offset)),
            Place::Absolute(address) => Some(address),
            Place::Undefined => None,
        }
    }

    pub(super) fn address_of_name(&self, layout: &Layout, name: &[u8]) -> Option<u64> {
        self.globals.get(name).map_or_else(
            || layout.own_symbols.get(name).copied(),
            |&symbol| self.address_of(symbol),
        )
    }
}

impl Layout {
    pub fn parts(&self) -> [&Part; 5] {
        [&self.text, &self.rodata, &self.data, &self.bss, &self.stack]
    }

    /// Where in the image a byte of the program is.
    pub fn offset_of(&self, address: u64) -> usize {
        let is_data = (self.data.start..self.data.end).contains(&address);
        (if is_data { address - self.data.start + self.data_load } else { address } - self.origin)
            as usize
    }
}

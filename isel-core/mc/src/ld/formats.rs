//! Writes a linked program for those who load it, and its map for people.

use super::{Linked, printable};
use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Elf,
    /// The image, from the start of ROM.
    Binary,
    IntelHex,
    /// The image for Verilog's `$readmemh`, with so many bytes on each line.
    Words(usize),
}

const HEX_RECORD_BYTES: u64 = 16;

impl Linked<'_> {
    pub fn write(&self, format: Format) -> Result<Vec<u8>, String> {
        match format {
            Format::Elf => self.executable(),
            Format::Binary => Ok(self.image.clone()),
            Format::IntelHex => self.intel_hex().map(String::into_bytes),
            Format::Words(bytes) => Ok(self.words(bytes).into_bytes()),
        }
    }

    fn words(&self, bytes: usize) -> String {
        let line = |chunk: &[u8]| {
            let mut word = chunk.to_vec();
            word.resize(bytes, 0);
            format!("{:01$x}\n", self.linker.subtarget.number(&word), 2 * bytes)
        };
        self.image.chunks(bytes).map(line).collect()
    }

    fn intel_hex(&self) -> Result<String, String> {
        let (origin, end) = (self.layout.origin, self.layout.origin + self.image.len() as u64);
        let entry = u32::try_from(self.entry)
            .ok()
            .filter(|_| end <= 1 << 32)
            .ok_or("Intel HEX has only 32-bit addresses")?;
        let mut text = String::new();
        let mut record = |kind: u8, offset: u16, data: &[u8]| {
            let bytes = [&[data.len() as u8][..], &offset.to_be_bytes(), &[kind], data].concat();
            let checksum = bytes.iter().fold(0u8, |sum, &byte| sum.wrapping_sub(byte));
            text.push(':');
            bytes.iter().chain([&checksum]).for_each(|byte| _ = write!(text, "{byte:02X}"));
            text.push('\n');
        };
        let (mut address, mut upper) = (origin, 0);
        while address < end {
            if std::mem::replace(&mut upper, address >> 16) != upper {
                record(4, 0, &(upper as u16).to_be_bytes());
            }
            let next = (address + 1).next_multiple_of(HEX_RECORD_BYTES).min(end);
            record(
                0,
                address as u16,
                &self.image[(address - origin) as usize..(next - origin) as usize],
            );
            address = next;
        }
        record(5, 0, &entry.to_be_bytes());
        record(1, 0, &[]);
        Ok(text)
    }

    /// Each section with its address, its size and its symbols; then those that were dropped.
    pub fn map(&self) -> String {
        let (linker, digits) = (&self.linker, 2 * self.linker.subtarget.pointer().bytes() as usize);
        let mut by_home = rustc_hash::FxHashMap::<_, Vec<_>>::default();
        self.symbols()
            .into_iter()
            .for_each(|symbol| by_home.entry(symbol.home).or_default().push(symbol));
        let mut text = format!("{:>digits$} {:>8}\n", "Address", "Size");
        let mut line = |address: u64, size: u64, depth: usize, name: &str| {
            _ = writeln!(text, "{address:0digits$x} {size:8x} {:depth$}{name}", "")
        };
        let title = |id: super::Id| {
            format!("{} ({})", printable(&linker.section(id).name), linker.objects[id.0].name)
        };
        for part in self.layout.parts() {
            let is_copied = part.name == ".data" && self.layout.data_load != part.start;
            let load = if is_copied {
                format!(", copied from {:#x}", self.layout.data_load)
            } else {
                String::new()
            };
            line(part.start, part.end - part.start, 0, &format!("{}{load}", part.name));
            for &id in &part.members {
                line(linker.section(id).address, linker.section(id).size, 2, &title(id));
                let mut symbols = by_home.remove(&Some(id)).unwrap_or_default();
                symbols.sort_by_key(|symbol| symbol.address);
                symbols.iter().for_each(|symbol| {
                    line(symbol.address, symbol.size, 4, &printable(symbol.name))
                });
            }
        }
        by_home
            .remove(&None)
            .into_iter()
            .flatten()
            .for_each(|symbol| line(symbol.address, 0, 0, &printable(symbol.name)));
        let dropped = linker
            .section_ids()
            .filter(|&id| !linker.section(id).is_live && !linker.objects[id.0].is_supplied);
        text.extend(dropped.map(|id| format!("dropped: {}\n", title(id))));
        text
    }
}

//! Prints machine code as assembly: bare bytes, or an ELF file with its symbols and relocations.

use crate::code::{Label, Operand};
use crate::decode::{Decoder, preferred_spelling};
use crate::encoder::{Encoder, NewEncoder};
use crate::print::{TemplatePrinter, encoding_comment};
use crate::{Error, Subtarget};
use object::read::{File, Object, ObjectSection, ObjectSymbol};
use object::{RelocationFlags, RelocationTarget, SectionKind, SymbolKind};
use std::io::Write;

pub struct Disassembler<'a> {
    subtarget: &'a Subtarget,
    variant: usize,
    decoder: Decoder<'a>,
    external: Option<Box<dyn Encoder>>,
    shortest: usize,
}

/// Each with its address, in order.
type Symbols<'a> = [(u64, &'a [u8])];

fn damaged(error: object::Error) -> Error {
    format!("this is not an ELF file that can be read: {error}").into()
}

/// What an ELF file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub machine: u16,
    pub is_64: bool,
    pub is_big_endian: bool,
}

impl Kind {
    /// That of an architecture's objects, if it has any.
    pub fn of(
        architecture: &isel_tables::Architecture,
        output: &isel_tables::output::ArchitectureOutput,
    ) -> Option<Self> {
        Some(Self {
            machine: output.elf?.machine,
            is_64: architecture.pointer.bytes() == 8,
            is_big_endian: architecture.is_big_endian(),
        })
    }
}

pub fn kind_of(file: &[u8]) -> Result<Kind, Error> {
    let parsed = File::parse(file).map_err(damaged)?;
    let read = if parsed.is_little_endian() { u16::from_le_bytes } else { u16::from_be_bytes };
    Ok(Kind {
        machine: read([file[18], file[19]]),
        is_64: parsed.is_64(),
        is_big_endian: !parsed.is_little_endian(),
    })
}

/// A name from the file, which must not be able to break a line.
fn printable(name: &[u8]) -> String {
    String::from_utf8_lossy(name).replace(char::is_control, "\u{fffd}")
}

fn near(symbols: &Symbols<'_>, address: u64) -> String {
    match symbols[..symbols.partition_point(|each| each.0 <= address)].last() {
        Some(&(start, name)) if start == address => format!(" <{}>", printable(name)),
        Some(&(start, name)) => format!(" <{}+{:#x}>", printable(name), address - start),
        None => String::new(),
    }
}

impl<'a> Disassembler<'a> {
    /// With `knows_all`, it also decodes the instructions that the subtarget's features leave out.
    pub fn new(
        subtarget: &'a Subtarget,
        encoder: Option<NewEncoder>,
        variant: usize,
        knows_all: bool,
    ) -> Result<Self, Error> {
        let tables = subtarget.tables;
        let external = encoder.map(|new| new(tables, subtarget.architecture));
        let is_wanted = |opcode| {
            external.is_none() && (knows_all || subtarget.holds(tables.form(opcode).condition))
        };
        let decoder = Decoder::new(subtarget, &is_wanted);
        let missing = || {
            format!(
                "{} cannot be disassembled: none of its instructions has a `bits<N> Inst`",
                tables.name
            )
        };
        let shortest = decoder.shortest().or(encoder.map(|_| 1)).ok_or_else(missing)?;
        Ok(Self { subtarget, variant, decoder, external, shortest })
    }

    /// The length and the text of the instruction that `code` starts with. `target` may spell a branch's
    /// target, from that length and the distance from the first byte.
    fn instruction(
        &mut self,
        code: &[u8],
        target: &dyn Fn(usize, i64) -> Option<String>,
    ) -> Option<(usize, String)> {
        if let Some(external) = &mut self.external {
            let found = external.disassemble(self.variant, code)?;
            let spelled = |distance: i64| {
                target(found.bytes, distance.wrapping_add(found.bytes as i64))
                    .unwrap_or(distance.to_string())
            };
            return Some((
                found.bytes,
                format!("\t{}{}", found.text, found.distance.map(spelled).unwrap_or_default()),
            ));
        }
        let (mut decoded, mut text) = (self.decoder.decode(code)?, Vec::new());
        let target = decoded
            .distance
            .and_then(|(index, distance)| Some((index, target(decoded.bytes, distance)?)));
        if let Some((index, _)) = target {
            decoded.operands[index] = Operand::Label(Label(0));
        }
        let address =
            |_, out: &mut Vec<u8>| out.extend(target.iter().flat_map(|each| each.1.bytes()));
        let tables = self.subtarget.tables;
        let printer = TemplatePrinter {
            tables,
            variant: &tables.output.variants[self.variant],
            call_sites: &[],
            address: &address,
        };
        let (opcode, operands) =
            preferred_spelling(self.subtarget, decoded.opcode, &decoded.operands);
        printer.instruction(opcode, &operands, &mut text).ok()?;
        Some((decoded.bytes, String::from_utf8_lossy(text.trim_ascii_end()).into_owned()))
    }

    /// That of the instruction which `code` starts with.
    pub fn first_length(&mut self, code: &[u8]) -> Option<usize> {
        self.instruction(code, &|_, _| None).map(|(bytes, _)| bytes)
    }

    /// An instruction on each line. The error is the offset of bytes that are none.
    pub fn bytes(&mut self, code: &[u8], shows_encoding: bool) -> Result<String, usize> {
        let (mut listing, mut offset) = (String::new(), 0);
        while offset < code.len() {
            let (bytes, text) = self.instruction(&code[offset..], &|_, _| None).ok_or(offset)?;
            listing += &text;
            if shows_encoding {
                listing += &encoding_comment(self.subtarget.tables, &code[offset..][..bytes]);
            }
            listing += "\n";
            offset += bytes;
        }
        Ok(listing)
    }

    /// Each section of code.
    pub fn file(&mut self, file: &[u8], shows_relocations: bool) -> Result<Vec<u8>, Error> {
        let (file, mut out) = (File::parse(file).map_err(damaged)?, Vec::new());
        let mut by_section = rustc_hash::FxHashMap::<_, Vec<_>>::default();
        for symbol in file
            .symbols()
            .filter(|symbol| !matches!(symbol.kind(), SymbolKind::Section | SymbolKind::File))
        {
            let name = symbol.name_bytes().map_err(damaged)?;
            if !name.is_empty() && !name.starts_with(b".L") && !name.starts_with(b"$") {
                by_section
                    .entry(symbol.section_index())
                    .or_default()
                    .push((symbol.address(), name));
            }
        }
        for section in file
            .sections()
            .filter(|section| section.kind() == SectionKind::Text && section.size() > 0)
        {
            let mut symbols = by_section.remove(&Some(section.index())).unwrap_or_default();
            symbols.sort();
            let mut relocations = Vec::new();
            for (offset, relocation) in section.relocations() {
                relocations.push((offset, self.relocation(&file, &relocation)?));
            }
            relocations.sort_by_key(|each| each.0);
            _ = writeln!(
                out,
                "\nDisassembly of section {}:",
                printable(section.name_bytes().map_err(damaged)?)
            );
            self.section(
                (section.address(), section.data().map_err(damaged)?),
                &symbols,
                &relocations,
                shows_relocations,
                &mut out,
            );
        }
        Ok(out)
    }

    /// The relocation's name in the description, and its target.
    fn relocation(
        &self,
        file: &File<'_>,
        relocation: &object::Relocation,
    ) -> Result<[String; 2], Error> {
        let output = &self.subtarget.tables.output;
        let RelocationFlags::Elf { r_type } = relocation.flags() else {
            return Ok(Default::default());
        };
        let known = output
            .relocations
            .iter()
            .find(|each| each.elf_type == r_type.0 && self.subtarget.holds(each.condition));
        let kind = known.map_or(format!("type {}", r_type.0), |each| {
            let modifier = each
                .modifier
                .map_or(String::new(), |id| format!(" {}", output.modifiers[id.index()].name));
            format!("type {} ({}{modifier})", r_type.0, output.fixups[usize::from(each.fixup)].name)
        });
        let mut target = String::new();
        if let RelocationTarget::Symbol(index) = relocation.target() {
            let symbol = file.symbol_by_index(index).map_err(damaged)?;
            target = printable(
                match symbol.section_index().filter(|_| symbol.kind() == SymbolKind::Section) {
                    Some(section) => {
                        file.section_by_index(section).and_then(|section| section.name_bytes())
                    }
                    None => symbol.name_bytes(),
                }
                .map_err(damaged)?,
            );
        }
        match relocation.addend() {
            0 => {}
            addend @ 1.. => target += &format!("+{addend:#x}"),
            addend => target += &format!("-{:#x}", addend.unsigned_abs()),
        }
        Ok([kind, target])
    }

    fn section(
        &mut self,
        (start, code): (u64, &[u8]),
        symbols: &Symbols<'_>,
        mut relocations: &[(u64, [String; 2])],
        shows_relocations: bool,
        out: &mut Vec<u8>,
    ) {
        let (digits, mut next_symbol, mut offset) =
            (self.subtarget.pointer().bits() as usize / 4, 0, 0);
        let mask = self.subtarget.pointer().mask();
        while offset < code.len() {
            let address = start.wrapping_add(offset as u64);
            while let Some(&(place, name)) =
                symbols.get(next_symbol).filter(|each| each.0 <= address)
            {
                _ = writeln!(out, "\n{place:0digits$x} <{}>:", printable(name));
                next_symbol += 1;
            }
            // No instruction runs on past a symbol.
            let room = symbols.get(next_symbol).map_or(u64::MAX, |each| each.0 - address);
            let rest = &code[offset..][..room.min((code.len() - offset) as u64) as usize];
            let within =
                |bytes: usize| relocations.partition_point(|each| each.0 < (offset + bytes) as u64);
            let target = |bytes, distance| {
                Some(match relocations[..within(bytes)].first() {
                    Some((_, [_, symbol])) => symbol.clone(),
                    None => {
                        let target = address.wrapping_add_signed(distance) & mask;
                        format!("{target:#x}{}", near(symbols, target))
                    }
                })
            };
            let unknown = (self.shortest.min(rest.len()), "\t<unknown>".into());
            let (bytes, text) = self.instruction(rest, &target).unwrap_or(unknown);
            let own;
            (own, relocations) = relocations.split_at(within(bytes));
            let hex: String = rest[..bytes].iter().map(|byte| format!(" {byte:02x}")).collect();
            _ = writeln!(out, "{address:8x}:{hex:24}{}", text);
            for (place, [kind, symbol]) in own.iter().filter(|_| shows_relocations) {
                _ = writeln!(out, "\t\t{place:x}: {kind}\t{symbol}");
            }
            offset += bytes;
        }
    }
}

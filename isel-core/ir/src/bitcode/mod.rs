//! Reads bitcode, as LLVM 15 to 22 write it. Like the reader of text, it leaves every check of the
//! IR to the builder. A [`Location`] here counts half-bytes.
//!
//! The module's block is first outlined, since its records do not come in the order of their need.
//! Function bodies are only located, and are read when they are asked for.

mod attributes;
mod body;
mod constants;
mod instructions;
mod metadata;
mod stream;
mod symbols;
mod types;

use crate::build::{Builder, ModuleBuilder, Operand, Operation, Spelling, Target};
use crate::error::{Result, fail};
use crate::*;
use rustc_hash::FxHashMap;
use stream::{Bits, BlockInfo, BlockStart, Entry, Record, bytes_of, damaged, signed, text_of};

const MAGIC: &[u8] = b"BC\xC0\xDE";
/// A header of five words, of which the third and the fourth say where the bitcode lies.
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";
const OLDEST_LLVM: u32 = 15;
const NEWEST_LLVM: u32 = 22;
/// Text takes about this many times the room.
pub const TEXT_BYTES_PER_BYTE: usize = 8;

mod block {
    pub const INFO: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const IDENTIFICATION: u64 = 13;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const BUNDLE_TAGS: u64 = 21;
    pub const METADATA_KINDS: u64 = 22;
    pub const STRING_TABLE: u64 = 23;
}

mod module_code {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const ASSEMBLY: u32 = 4;
    pub const SECTION_NAME: u32 = 5;
    pub const VARIABLE: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const COMDAT: u32 = 12;
    pub const ALIAS: u32 = 14;
    pub const SOURCE_FILENAME: u32 = 16;
    pub const IFUNC: u32 = 18;
}

pub fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

pub fn byte_offset(location: Location) -> usize {
    location as usize / 2
}

/// What a module's numbers stand for.
#[derive(Debug, Default)]
pub struct Source<'a> {
    info: BlockInfo,
    types: Vec<types::Entry>,
    attribute_lists: Vec<attributes::AttributeList>,
    /// The first values. LLVM's own lists, such as `llvm.used`, are no symbols.
    symbols: Vec<Option<SymbolId>>,
    /// The values that follow those.
    constants: constants::Constants,
    /// A body's metadata is numbered from here.
    metadata_count: u32,
    attachment_kinds: FxHashMap<u64, Vec<u8>>,
    bundle_tags: Vec<Vec<u8>>,
    /// By function, and then by block.
    block_addresses: FxHashMap<SymbolId, std::collections::BTreeMap<u64, BlockAddressId>>,
    /// Indexed by [`SymbolId`].
    bodies: Vec<body::BodyBits<'a>>,
}

impl Bodies for Source<'_> {
    fn read(&self, module: &Module<'_>, symbol: SymbolId, function: &mut Function) -> Result<()> {
        body::read(self, Builder::body(module, symbol, function, &Nameless)?, symbol)
    }

    fn size(&self, symbol: SymbolId) -> usize {
        self.bodies[symbol.index()].start.bits.left() / 8 * TEXT_BYTES_PER_BYTE
    }
}

struct Nameless;

impl Spelling for Nameless {
    fn name_at(&self, _: Location) -> String {
        "an operand".into()
    }

    fn label_at(&self, _: Location) -> Option<String> {
        None
    }
}

/// The module's own records and blocks.
struct Outline<'a> {
    records: Vec<Record<'a>>,
    blocks: Vec<BlockStart<'a>>,
    strings: &'a [u8],
}

impl<'a> Outline<'a> {
    fn blocks(&self, id: u64) -> impl Iterator<Item = BlockStart<'a>> {
        self.blocks.iter().copied().filter(move |block| block.id == id)
    }

    fn records(&self, code: u32) -> impl Iterator<Item = &Record<'a>> {
        self.records.iter().filter(move |record| record.code == code)
    }
}

/// The module's block, and the string table.
fn find_module(bytes: &[u8]) -> Result<(BlockStart<'_>, &[u8])> {
    if bytes.len() >= limits::MAX_TEXT_BYTES {
        return fail(
            0,
            format!("the bitcode is over the limit of {} bytes", limits::MAX_TEXT_BYTES),
        );
    }
    let word = |index: usize| Some(u32::from_le_bytes(*bytes.as_chunks().0.get(index)?) as usize);
    let range = match bytes.starts_with(WRAPPER_MAGIC) {
        true => word(2).zip(word(3)).map(|(start, size)| start..start.saturating_add(size)),
        false => Some(0..bytes.len()),
    };
    let is_bitcode = |range: &std::ops::Range<usize>| {
        bytes.get(range.clone()).is_some_and(|inner| inner.starts_with(MAGIC))
    };
    let Some(range) = range.filter(is_bitcode) else {
        return damaged(0, "its wrapper holds no bitcode");
    };
    let (info, mut record) = (BlockInfo::default(), Record::default());
    let bits = Bits::new(&bytes[..range.end], range.start + MAGIC.len());
    let (mut file, mut module, mut strings) = (BlockStart::outermost(bits).open(&info), None, None);
    // Archives and linkers pad the end.
    while file.bits.left() > 64
        && let Entry::Block(start) = file.next(&mut record)?
    {
        match start.id {
            block::IDENTIFICATION if start.open(&info).next_record(&mut record)? => {
                check_producer(&text_of(&record.fields), record.location)?
            }
            block::MODULE if module.replace(start).is_some() => {
                return fail(record.location, "bitcode with several modules is not supported");
            }
            block::STRING_TABLE if start.open(&info).next_record(&mut record)? => {
                strings = Some(record.blob)
            }
            _ => {}
        }
    }
    module.zip(strings).map_or_else(|| damaged(0, "it lacks its module or its names"), Ok)
}

fn check_producer(producer: &str, location: Location) -> Result<()> {
    let major = producer.strip_prefix("LLVM").and_then(|rest| rest.split('.').next()?.parse().ok());
    match major.filter(|major: &u32| !(OLDEST_LLVM..=NEWEST_LLVM).contains(major)) {
        None => Ok(()),
        Some(major) => fail(
            location,
            format!(
                "this bitcode is from LLVM {major}; that of LLVM {OLDEST_LLVM} to {NEWEST_LLVM} is supported"
            ),
        ),
    }
}

pub fn peek_triple(bytes: &[u8]) -> Option<String> {
    let (info, mut record) = (BlockInfo::default(), Record::default());
    let mut module = find_module(bytes).ok()?.0.open(&info);
    while module.next_record(&mut record).ok()? {
        if record.code == module_code::TRIPLE {
            return Some(text_of(&record.fields));
        }
    }
    None
}

/// Reads all but the function bodies. `default_layout` serves if the bitcode states none.
pub fn read<'a>(bytes: &'a [u8], default_layout: &DataLayout) -> Result<(Module<'a>, Source<'a>)> {
    let ((start, strings), mut source) = (find_module(bytes)?, Source::default());
    let mut outline = Outline { records: Vec::new(), blocks: Vec::new(), strings };
    let (mut block, mut record) = (start.open(&source.info), Record::default());
    loop {
        match block.next(&mut record)? {
            Entry::End => break,
            Entry::Block(inner) => outline.blocks.push(inner),
            Entry::Record => {
                outline.records.push(Record { fields: record.fields.clone(), ..record })
            }
        }
    }
    if outline.records(module_code::VERSION).all(|version| version.get(0) != 2) {
        return fail(start.bits.location(), "this version of bitcode is not supported");
    }
    if let Some(info) = outline.blocks(block::INFO).next() {
        source.info = BlockInfo::read(info)?;
    }

    let mut builder = ModuleBuilder::new(default_layout.clone());
    read_plain_facts(&outline, &mut builder.module)?;
    for start in outline.blocks(block::TYPES) {
        source.read_types(start, &mut builder.builder(&Nameless))?;
    }
    source.read_attributes(&outline, &mut builder)?;
    for start in outline.blocks(block::CONSTANTS) {
        source.constants.read(start.open(&source.info))?;
    }
    source.read_names(&outline)?;
    let declared = source.declare_symbols(&outline, &mut builder)?;
    source.read_metadata(&outline, &mut builder)?;
    source.survey_bodies(&mut builder.module)?;
    source.define_symbols(&declared, &mut builder)?;
    Ok((builder.finish()?, source))
}

fn read_plain_facts<'a>(outline: &Outline<'a>, module: &mut Module<'a>) -> Result<()> {
    for Record { code, location, fields, .. } in
        outline.records.iter().filter(|each| !each.fields.is_empty())
    {
        match *code {
            module_code::TRIPLE => module.triple = Some(text_of(fields).into()),
            module_code::DATA_LAYOUT => {
                module.layout =
                    DataLayout::parse(&text_of(fields)).or_else(|why| fail(*location, why))?;
                module.layout_location = Some(*location);
            }
            module_code::SOURCE_FILENAME => module.source_filename = Some(bytes_of(fields).into()),
            module_code::ASSEMBLY => {
                let text = bytes_of(fields);
                let lines =
                    text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
                module.assembly.extend(lines.map(|line| (*location, line.to_vec().into())));
            }
            _ => {}
        }
    }
    Ok(())
}

impl<'a> Source<'a> {
    fn read_names(&mut self, outline: &Outline<'a>) -> Result<()> {
        let mut record = Record::default();
        for start in outline.blocks(block::METADATA_KINDS).chain(outline.blocks(block::BUNDLE_TAGS))
        {
            let mut block = start.open(&self.info);
            while block.next_record(&mut record)? {
                match (start.id, &record.fields[..]) {
                    (block::METADATA_KINDS, [kind, name @ ..]) => {
                        self.attachment_kinds.insert(*kind, bytes_of(name));
                    }
                    (_, name) => self.bundle_tags.push(bytes_of(name)),
                }
            }
        }
        Ok(())
    }
}

/// An item of a table, by a number from the input.
#[inline]
fn numbered<T>(table: &[T], number: u64, location: Location) -> Result<&T> {
    let item = usize::try_from(number).ok().and_then(|index| table.get(index));
    item.map_or_else(|| damaged(location, "a number is out of range"), Ok)
}

/// From one more than its logarithm, or 0 for none.
#[inline]
fn alignment(field: u64, location: Location) -> Result<Option<Align>> {
    match field.checked_sub(1) {
        Some(log2) if log2 > limits::MAX_ALIGN.ilog2().into() => {
            fail(location, format!("an alignment is at most {}", limits::MAX_ALIGN))
        }
        log2 => Ok(log2.map(|log2| Align { log2: log2 as u8 })),
    }
}

fn address_space(field: u64, location: Location) -> Result<u32> {
    match u32::try_from(field) {
        Ok(space @ ..=limits::MAX_ADDRESS_SPACE) => Ok(space),
        _ => fail(
            location,
            format!("the address space is over the limit of {}", limits::MAX_ADDRESS_SPACE),
        ),
    }
}

fn unsupported<T>(location: Location, what: &str) -> Result<T> {
    fail(location, format!("{what} is not supported"))
}

//! The container: nested blocks of records, which are lists of numbers in any number of bits.

use crate::Location;
use crate::error::{Result, fail};

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const SET_BLOCK_ID: u32 = 1;
const MAX_BLOCK_ID: u64 = 64;
const MAX_WIDTH: u64 = 32;
/// A literal takes no bits, so without a limit a small file could ask for any amount of work.
const MAX_ABBREVIATION_FIELDS: u64 = 64;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[cold]
pub(super) fn damaged<T>(location: Location, what: &str) -> Result<T> {
    fail(location, format!("the bitcode is damaged: {what}"))
}

/// Past the end there are zeros, so a reader need look for the end only once in each record.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8], first_byte: usize) -> Self {
        Self { bytes, at: 8 * first_byte }
    }

    /// A location counts half-bytes, since no instruction is shorter.
    #[inline]
    pub fn location(&self) -> Location {
        (self.at / 4) as Location
    }

    #[inline]
    pub fn left(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.at)
    }

    #[inline(always)]
    fn fixed(&mut self, width: u8) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word =
            rest.first_chunk().map_or_else(|| last_word(rest), |&word| u64::from_le_bytes(word));
        let value = word >> (self.at % 8) & ((1 << width) - 1);
        self.at += usize::from(width);
        value
    }

    /// In chunks, of which the top bit says that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u8) -> u64 {
        let (more, mut chunk) = (1 << (width - 1), self.fixed(width));
        let (mut value, mut shift) = (chunk & !more, 0);
        while chunk & more != 0 && shift < 64 {
            (chunk, shift) = (self.fixed(width), shift + u32::from(width) - 1);
            value |= (chunk & !more).unbounded_shl(shift);
        }
        value
    }

    fn align(&mut self) {
        self.at = self.at.next_multiple_of(32);
    }

    /// A number of things that each take a bit or more.
    #[inline(always)]
    fn count(&mut self) -> Result<usize> {
        match self.variable(6) {
            count if count <= self.left() as u64 => Ok(count as usize),
            _ => damaged(self.location(), "a record is longer than its block"),
        }
    }

    #[inline(always)]
    fn field(&mut self, field: Field) -> u64 {
        match field {
            Field::Literal(value) => value,
            Field::Fixed(width) => self.fixed(width),
            Field::Variable(width) => self.variable(width),
            _ => CHAR6[self.fixed(6) as usize].into(),
        }
    }
}

#[cold]
fn last_word(rest: &[u8]) -> u64 {
    rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Field {
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    Char6,
    /// Of the next field, which is the last.
    Array,
    Blob,
}

type Abbreviation = Box<[Field]>;

/// The abbreviations that every block of a kind starts with.
#[derive(Debug, Default)]
pub(super) struct BlockInfo(Vec<Vec<Abbreviation>>);

impl BlockInfo {
    pub fn read(start: BlockStart<'_>) -> Result<Self> {
        let (mut all, mut subject) = (vec![Vec::new(); MAX_BLOCK_ID as usize], None);
        let (mut block, mut record) = (start.open_with(&[]), Record::default());
        loop {
            let has_more = block.next_record(&mut record)?;
            if let Some(list) = subject.and_then(|id: u64| all.get_mut(id as usize)) {
                list.append(&mut block.own);
            }
            block.own.clear();
            if !has_more {
                return Ok(Self(all));
            }
            if record.code == SET_BLOCK_ID {
                subject = Some(record.get(0));
            }
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Record<'a> {
    pub code: u32,
    pub location: Location,
    pub fields: Vec<u64>,
    pub blob: &'a [u8],
}

impl Record<'_> {
    /// Writers leave out fields at the end, and those are zero.
    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        self.fields.get(index).copied().unwrap_or(0)
    }
}

pub(super) fn bytes_of(fields: &[u64]) -> Vec<u8> {
    fields.iter().map(|&field| field as u8).collect()
}

pub(super) fn text_of(fields: &[u64]) -> String {
    String::from_utf8_lossy(&bytes_of(fields)).into_owned()
}

/// A signed number has its sign in the lowest bit.
#[inline]
pub(super) fn signed(field: u64) -> i64 {
    match field {
        1 => i64::MIN,
        _ if field & 1 == 0 => (field >> 1) as i64,
        _ => -((field >> 1) as i64),
    }
}

/// A block that has been found, and not yet read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BlockStart<'a> {
    pub id: u64,
    width: u8,
    /// They end where the block does.
    pub bits: Bits<'a>,
}

impl<'a> BlockStart<'a> {
    /// The file itself, after its magic.
    pub fn outermost(bits: Bits<'a>) -> Self {
        Self { id: MAX_BLOCK_ID, width: 2, bits }
    }

    pub fn open<'i>(self, info: &'i BlockInfo) -> Block<'a, 'i> {
        self.open_with(info.0.get(self.id as usize).map_or(&[], |list| list))
    }

    fn open_with<'i>(self, inherited: &'i [Abbreviation]) -> Block<'a, 'i> {
        Block { bits: self.bits, width: self.width, inherited, own: Vec::new() }
    }
}

pub(super) struct Block<'a, 'i> {
    pub bits: Bits<'a>,
    width: u8,
    inherited: &'i [Abbreviation],
    own: Vec<Abbreviation>,
}

pub(super) enum Entry<'a> {
    End,
    /// It has been skipped.
    Block(BlockStart<'a>),
    Record,
}

impl<'a> Block<'a, '_> {
    /// Passes over inner blocks. False at the end.
    #[inline]
    pub fn next_record(&mut self, record: &mut Record<'a>) -> Result<bool> {
        loop {
            match self.next(record)? {
                Entry::End => return Ok(false),
                Entry::Record => return Ok(true),
                Entry::Block(_) => {}
            }
        }
    }

    #[inline(always)]
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Entry<'a>> {
        loop {
            record.location = self.bits.location();
            if self.bits.left() < self.width.into() {
                return damaged(record.location, "it ends in the middle of a block");
            }
            match self.bits.fixed(self.width) {
                END_BLOCK => return Ok(Entry::End),
                ENTER_BLOCK => return self.inner_block().map(Entry::Block),
                DEFINE_ABBREVIATION => self.define()?,
                number => return self.record(number, record).map(|()| Entry::Record),
            }
        }
    }

    #[inline(always)]
    fn record(&mut self, number: u64, record: &mut Record<'a>) -> Result<()> {
        let mut bits = self.bits;
        record.fields.clear();
        if number == UNABBREVIATED {
            record.code = bits.variable(6) as u32;
            let count = bits.count()?;
            record.fields.extend((0..count).map(|_| bits.variable(6)));
            self.bits = bits;
            return Ok(());
        }
        let index = (number - UNABBREVIATED - 1) as usize;
        let own = || self.own.get(index - self.inherited.len());
        let Some([code, fields @ ..]) = self.inherited.get(index).or_else(own).map(|each| &**each)
        else {
            return damaged(record.location, "a record has an unknown abbreviation");
        };
        record.code = bits.field(*code) as u32;
        for &field in fields {
            match field {
                Field::Array => {
                    let (count, element) = (bits.count()?, fields[fields.len() - 1]);
                    record.fields.extend((0..count).map(|_| bits.field(element)));
                    break;
                }
                Field::Blob => {
                    let count = bits.count()?;
                    bits.align();
                    let Some(blob) = bits.bytes.get(bits.at / 8..bits.at / 8 + count) else {
                        return damaged(record.location, "a record is longer than its block");
                    };
                    (record.blob, bits.at) = (blob, (bits.at + 8 * count).next_multiple_of(32));
                }
                _ => record.fields.push(bits.field(field)),
            }
        }
        self.bits = bits;
        Ok(())
    }

    fn inner_block(&mut self) -> Result<BlockStart<'a>> {
        let (location, id, width) =
            (self.bits.location(), self.bits.variable(8), self.bits.variable(4));
        self.bits.align();
        let length = self.bits.fixed(32) * 32;
        if length > self.bits.left() as u64 || !(2..=MAX_WIDTH).contains(&width) {
            return damaged(location, "a block is longer than what holds it");
        }
        let (at, end) = (self.bits.at, self.bits.at + length as usize);
        self.bits.at = end;
        Ok(BlockStart {
            id,
            width: width as u8,
            bits: Bits { bytes: &self.bits.bytes[..end / 8], at },
        })
    }

    fn define(&mut self) -> Result<()> {
        let (bits, mut fields) = (&mut self.bits, Vec::new());
        let (location, count) = (bits.location(), bits.variable(5));
        let malformed = || damaged(location, "an abbreviation is malformed");
        for _ in 0..count.min(MAX_ABBREVIATION_FIELDS) {
            if bits.fixed(1) == 1 {
                fields.push(Field::Literal(bits.variable(8)));
                continue;
            }
            let kind = bits.fixed(3);
            fields.push(match (kind, if matches!(kind, 1 | 2) { bits.variable(5) } else { 0 }) {
                (1 | 2, 0) => Field::Literal(0),
                (1, width @ ..=MAX_WIDTH) => Field::Fixed(width as u8),
                (2, width @ 2..=MAX_WIDTH) => Field::Variable(width as u8),
                (3, _) => Field::Array,
                (4, _) => Field::Char6,
                (5, _) => Field::Blob,
                _ => return malformed(),
            });
        }
        let scalars = match &fields[..] {
            [start @ .., Field::Array, Field::Fixed(_) | Field::Variable(_) | Field::Char6] => {
                start
            }
            [start @ .., Field::Blob] | start => start,
        };
        let is_scalar = |field: &Field| !matches!(field, Field::Array | Field::Blob);
        if scalars.is_empty() || !scalars.iter().all(is_scalar) || count > MAX_ABBREVIATION_FIELDS {
            return malformed();
        }
        self.own.push(fields.into());
        Ok(())
    }
}

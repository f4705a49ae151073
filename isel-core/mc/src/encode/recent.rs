//! Remembers what an external encoder gave, since most instructions occur many times.

use crate::code::Operand;
use crate::encoder::AddressField;
use isel_tables::InstId;

const ENTRIES: usize = 4096;
const MAX_BYTES: usize = 11;

/// An opcode and its operands, exactly. All addresses are alike, as each leaves a field open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Key([u64; 2]);

impl Key {
    /// `None` if they do not fit.
    #[inline]
    pub fn new(opcode: InstId, operands: &[Operand]) -> Option<Self> {
        // Each operand takes ten bits of the first word, and a number of any size the second.
        let (mut small, mut large) = (0, None);
        if operands.len() > 6 {
            return None;
        }
        for operand in operands {
            let code = match *operand {
                Operand::NoRegister => 1,
                Operand::Symbol { .. } | Operand::Label(_) | Operand::Expression(_) => 2,
                Operand::Immediate(number @ 0..16) => 16 + number as u64,
                Operand::Immediate(number) if large.is_none() => {
                    large = Some(i32::try_from(number).ok()?);
                    3
                }
                Operand::Register(register) if register.0 < 992 => 32 + u64::from(register.0),
                _ => return None,
            };
            small = small << 10 | code;
        }
        // The top bit tells a key from an empty entry.
        Some(Self([
            small,
            1 << 63 | u64::from(opcode.0) << 32 | u64::from(large.unwrap_or(0) as u32),
        ]))
    }

    fn index(self) -> usize {
        let mixed = (self.0[0] ^ self.0[1].wrapping_mul(0xff51_afd7_ed55_8ccd))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (u64::BITS - ENTRIES.ilog2())) as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: Key,
    bytes: [u8; MAX_BYTES],
    length: u8,
    field: Option<AddressField>,
}

#[derive(Default)]
pub(super) struct RecentEncodings(Vec<Entry>);

impl RecentEncodings {
    /// Appends the instruction's bytes and its field, if they are known.
    #[inline]
    pub fn recall(&self, key: Key, code: &mut Vec<u8>, fields: &mut Vec<AddressField>) -> bool {
        let Some(entry) = self.0.get(key.index()).filter(|entry| entry.key == key) else {
            return false;
        };
        // A copy of a fixed size is a few moves, and not a call.
        let end = code.len() + usize::from(entry.length);
        code.extend_from_slice(&entry.bytes);
        code.truncate(end);
        fields.extend(entry.field);
        true
    }

    pub fn remember(&mut self, key: Key, bytes: &[u8], fields: &[AddressField]) {
        if bytes.len() <= MAX_BYTES && fields.len() <= 1 {
            self.0.resize(ENTRIES, Entry::default());
            let (length, field) = (bytes.len() as u8, fields.first().copied());
            let entry = &mut self.0[key.index()];
            *entry = Entry { key, length, field, ..*entry };
            entry.bytes[..bytes.len()].copy_from_slice(bytes);
        }
    }
}

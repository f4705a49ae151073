//! A value in one machine word.
//!
//! Numbers, short `bits`, strings and defs are held inline. The rest point at a
//! [`Node`](super::Node). A value that holds an unfinished expression is *open*, and carries a
//! summary of the variables in it, so that substitution can pass it by without reading memory.

use super::{DefId, Kind, Store, Ty};
use crate::limits;

/// A summary of a set of variables: each name owns one of these bits, and may share it.
pub(crate) type Mask = u32;

/// Bit 63 is set in open values. The low four bits are the tag, and say what the rest hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Val(pub(super) u64);

/// Nothing, or as a piece of a `bits` node, the length of a run of `?`.
pub(super) const UNSET: u64 = 0;
const BIT: u64 = 1;
/// 59 signed bits.
const INT: u64 = 2;
/// A 6-bit width, then that many known bits.
pub(super) const BITS: u64 = 3;
const DEF: u64 = 4;
/// A 28-bit node index, then the mask.
const NODE: u64 = 5;
/// A node index, a 16-bit bit number, and as a piece, how many more bits follow that one.
pub(super) const BIT_OF: u64 = 6;
/// A 32-bit offset into the text arena, then the length.
const STRING: u64 = 8;
const CODE: u64 = 9;
pub(super) const OPEN: u64 = 1 << 63;

impl Val {
    pub const UNSET: Val = Val(UNSET);
    pub const EMPTY_STRING: Val = Val(STRING);
    pub(super) const INLINE_BITS: usize = 52;

    /// The mask bit of expressions that may fold only in a def's last pass.
    pub const LATE: Mask = 1;
    /// The mask bit that every unfinished operator has, which makes it open.
    pub const STUCK: Mask = 2;
    /// The mask bit of operators that short-circuit in the next pass, whatever it substitutes.
    pub const EAGER: Mask = 4;
    pub const EVERY_MASK: Mask = (1 << 31) - 1;

    #[inline]
    pub fn bit(bit: bool) -> Val {
        Val(u64::from(bit) << 4 | BIT)
    }

    #[inline]
    pub fn def(id: DefId) -> Val {
        Val(u64::from(id.0) << 4 | DEF)
    }

    /// An integer that is known to need at most 59 bits.
    #[inline]
    pub fn small(int: i64) -> Val {
        Val((int << 5).cast_unsigned() >> 1 | INT)
    }

    #[inline]
    pub(super) fn known_bits(value: u64, width: usize) -> Val {
        Val((value & ((1 << width) - 1)) << 10 | (width as u64) << 4 | BITS)
    }

    #[inline]
    pub(super) fn node(index: usize, mask: Mask) -> Val {
        let open = if mask == 0 { 0 } else { OPEN };
        Val(open | u64::from(mask) << 32 | (index as u64) << 4 | NODE)
    }

    #[inline]
    fn string(offset: usize, len: usize) -> Val {
        Val((len as u64) << 36 | (offset as u64) << 4 | STRING)
    }

    #[inline]
    pub(super) fn tag(self) -> u64 {
        self.0 & 15
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 as u32 >> 4) as usize
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self.0 & OPEN != 0
    }

    /// False only if no variable of `mask` occurs in this value.
    #[inline]
    pub fn may_mention(self, mask: Mask) -> bool {
        self.is_open() && ((self.0 >> 32) as u32 & mask != 0 || self.is_bit_of())
    }

    #[inline]
    pub fn is_node(self) -> bool {
        self.tag() == NODE
    }

    #[inline]
    pub fn is_bit_of(self) -> bool {
        self.tag() == BIT_OF
    }

    #[inline]
    pub fn is_string(self) -> bool {
        self.0 & STRING != 0
    }

    #[inline]
    pub fn is_code(self) -> bool {
        self.tag() == CODE
    }

    /// This string, spelled as `code` or not.
    #[inline]
    pub fn with_code(self, code: bool) -> Val {
        Val(self.0 & !1 | u64::from(code))
    }

    #[inline]
    pub fn as_def(self) -> Option<DefId> {
        (self.tag() == DEF).then_some(DefId((self.0 >> 4) as u32))
    }

    #[inline]
    pub(super) fn as_known_bits(self) -> Option<(u64, usize)> {
        (self.tag() == BITS).then_some((self.0 >> 10, (self.0 >> 4 & 63) as usize))
    }

    #[inline]
    fn text_range(self) -> std::ops::Range<usize> {
        let offset = (self.0 >> 4) as u32 as usize;
        offset..offset + (self.0 >> 36) as usize
    }

    /// The bytes `start..start + len` of this string.
    pub fn substring(self, start: usize, len: usize) -> Val {
        Val::string(self.text_range().start + start, len).with_code(self.is_code())
    }
}

/// A value, unpacked.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    Unset,
    Bit(bool),
    Int(i64),
    String(&'a [u8]),
    Def(DefId),
    /// `{ ... }`, whether or not its bits are known.
    Bits,
    /// `expression{index}`
    BitOf(Val, usize),
    Node(Kind),
}

impl Store {
    #[inline]
    pub fn view(&self, val: Val) -> View<'_> {
        match val.tag() {
            UNSET => View::Unset,
            BIT => View::Bit(val.0 >> 4 != 0),
            INT => View::Int((val.0 << 1).cast_signed() >> 5),
            BITS => View::Bits,
            DEF => View::Def(DefId((val.0 >> 4) as u32)),
            BIT_OF => View::BitOf(self.whole_of(val), usize::from((val.0 >> 32) as u16)),
            NODE => match self.node(val).kind {
                Kind::Bits => View::Bits,
                Kind::WideInt => {
                    let half = |index: usize| self.items(val)[index].0 >> 4;
                    View::Int((half(0) << 32 | half(1)).cast_signed())
                }
                kind => View::Node(kind),
            },
            _ => View::String(self.bytes(val)),
        }
    }

    /// The type of `val`; `?` has none.
    #[inline]
    pub fn type_of(&self, val: Val) -> Option<Ty> {
        Some(match val.tag() {
            UNSET => return None,
            BIT | BIT_OF => Ty::BIT,
            INT => Ty::INT,
            BITS => Ty::short_bits((val.0 >> 4 & 63) as usize),
            DEF => self[self[DefId((val.0 >> 4) as u32)].ancestry].ty,
            NODE => self.node(val).ty,
            _ => Ty::STRING,
        })
    }

    #[inline]
    pub fn int(&mut self, int: i64) -> Val {
        if int << 5 >> 5 == int {
            return Val::small(int);
        }
        let halves = [int.cast_unsigned() >> 32, u64::from(int as u32)];
        self.make(Kind::WideInt, Ty::INT, &halves.map(|half| Val::small(half.cast_signed())), 0)
    }

    /// The value of an `int`, and of nothing else.
    #[inline]
    pub fn as_int(&self, val: Val) -> Option<i64> {
        if let View::Int(int) = self.view(val) { Some(int) } else { None }
    }

    /// The value of an `int`, a `bit`, or `bits` that are all known.
    #[inline]
    pub fn to_int(&self, val: Val) -> Option<i64> {
        match val.tag() {
            INT | BIT => Some((val.0 << 1).cast_signed() >> 5),
            BITS => Some((val.0 >> 10).cast_signed()),
            NODE if !val.is_open() => self.node_to_int(val),
            _ => None,
        }
    }

    fn node_to_int(&self, val: Val) -> Option<i64> {
        match self.view(val) {
            View::Int(int) => Some(int),
            View::Bits => self.bits_to_int(val),
            _ => None,
        }
    }

    /// The bytes of a value that is known to be a string.
    #[inline]
    pub fn bytes(&self, string: Val) -> &[u8] {
        &self.text[string.text_range()]
    }

    #[inline]
    pub fn as_bytes(&self, val: Val) -> Option<&[u8]> {
        val.is_string().then(|| self.bytes(val))
    }

    pub fn string(&mut self, bytes: &[u8]) -> Val {
        if !self.has_room_for_text(bytes.len()) {
            return Val::EMPTY_STRING;
        }
        self.text.extend_from_slice(bytes);
        Val::string(self.text.len() - bytes.len(), bytes.len())
    }

    /// Two strings end to end. The result is `code` if either is.
    pub fn concat(&mut self, left: Val, right: Val) -> Val {
        let (first, second) = (left.text_range(), right.text_range());
        let len = first.len() + second.len();
        let joined = if first.is_empty() {
            right
        } else if second.is_empty() || first.end == second.start && len <= limits::STRING_BYTES {
            Val::string(first.start, len)
        } else if self.has_room_for_text(len) {
            if first.end != self.text.len() {
                self.text.extend_from_within(first);
            }
            self.text.extend_from_within(second);
            Val::string(self.text.len() - len, len)
        } else {
            Val::EMPTY_STRING
        };
        joined.with_code(left.is_code() || right.is_code())
    }

    fn has_room_for_text(&mut self, len: usize) -> bool {
        if len > limits::STRING_BYTES {
            self.exceeded.get_or_insert("a string is longer than the limit of 64 MiB");
        } else if self.text.len() > limits::ARENA_BYTES {
            self.exceeded.get_or_insert("strings take more than the limit of 384 MiB");
        } else {
            return true;
        }
        false
    }
}

//! `bits<N>` values, held as runs, since encodings are mostly constants and slices of fields.
//!
//! Runs are always merged greedily from the lowest bit, so equal values have equal pieces.

use smallvec::SmallVec;

use super::val::{BIT_OF, BITS, OPEN, UNSET};
use super::{Kind, Store, Ty, TyKind, Val, View};

const LONGEST_SLICE: usize = 1 << 15;

/// A run of bits.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Known {
        value: u64,
        len: usize,
    },
    Unset {
        len: usize,
    },
    /// Bits `start..start + len` of an unfinished expression.
    Slice {
        whole: Val,
        start: usize,
        len: usize,
    },
    /// An unfinished expression that is itself one bit.
    Single(Val),
}

impl Piece {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Piece::Known { len, .. } | Piece::Unset { len } | Piece::Slice { len, .. } => len,
            Piece::Single(_) => 1,
        }
    }

    /// Its bits `from..from + len`.
    #[inline]
    pub fn part(self, from: usize, len: usize) -> Piece {
        match self {
            Piece::Known { value, .. } => Piece::Known { value: value >> from, len },
            Piece::Unset { .. } => Piece::Unset { len },
            Piece::Slice { whole, start, .. } => Piece::Slice { whole, start: start + from, len },
            Piece::Single(_) => self,
        }
    }
}

fn slice(whole: Val, start: usize, len: usize) -> Val {
    Val(OPEN | (len as u64 - 1) << 48 | (start as u64) << 32 | (whole.index() as u64) << 4 | BIT_OF)
}

fn slice_range(piece: Val) -> (usize, usize) {
    (usize::from((piece.0 >> 32) as u16), (piece.0 >> 48 & 0x7fff) as usize + 1)
}

/// Builds a `bits` value from its lowest bit up.
#[derive(Default)]
pub(crate) struct BitsBuilder {
    pieces: SmallVec<[Val; 16]>,
    pub width: usize,
}

impl BitsBuilder {
    #[inline]
    pub fn push(&mut self, store: &Store, piece: Piece) {
        self.width += piece.len();
        let last = self.pieces.last_mut();
        match piece {
            Piece::Known { mut value, mut len } => {
                if let Some(last) = last
                    && let Some((low, used)) = last.as_known_bits()
                {
                    let taken = len.min(Val::INLINE_BITS - used);
                    *last = Val::known_bits(low | value << used, used + taken);
                    (value, len) = (value >> taken, len - taken);
                }
                while len > 0 {
                    let taken = len.min(Val::INLINE_BITS);
                    self.pieces.push(Val::known_bits(value, taken));
                    (value, len) = (value >> taken, len - taken);
                }
            }
            Piece::Unset { len: 0 } => {}
            Piece::Unset { len } => match last {
                Some(last) if last.tag() == UNSET => last.0 += (len as u64) << 4,
                _ => self.pieces.push(Val((len as u64) << 4 | UNSET)),
            },
            Piece::Slice { whole, mut start, mut len } => {
                if let Some(last) = last
                    && last.is_bit_of()
                    && let (from, used) = slice_range(*last)
                    && from + used == start
                    && store.same(store.whole_of(*last), whole)
                {
                    let taken = len.min(LONGEST_SLICE - used);
                    *last = slice(whole, from, used + taken);
                    (start, len) = (start + taken, len - taken);
                }
                while len > 0 {
                    let taken = len.min(LONGEST_SLICE);
                    self.pieces.push(slice(whole, start, taken));
                    (start, len) = (start + taken, len - taken);
                }
            }
            Piece::Single(bit) => self.pieces.push(bit),
        }
    }

    /// Adds a value that stands for one bit.
    #[inline]
    pub fn push_bit(&mut self, store: &Store, bit: Val) {
        let piece = match store.view(bit) {
            View::Bit(bit) => Piece::Known { value: bit.into(), len: 1 },
            View::Unset => Piece::Unset { len: 1 },
            View::BitOf(whole, start) => Piece::Slice { whole, start, len: 1 },
            _ => Piece::Single(bit),
        };
        self.push(store, piece);
    }

    /// Adds bits `start..start + len` of any value that has bits.
    pub fn push_range(&mut self, store: &Store, val: Val, start: usize, len: usize) {
        if len > 0 {
            store.each_piece(val, start, len, |piece| self.push(store, piece));
        }
    }

    /// Whether this is, piece for piece, the [`Kind::Bits`] node `val`.
    pub fn is_same_as(&self, store: &Store, val: Val) -> bool {
        self.pieces[..] == *store.items(val)
    }

    pub fn finish(self, store: &mut Store) -> Val {
        match self.pieces[..] {
            [] => Val::known_bits(0, 0),
            [only] if only.tag() == BITS => only,
            _ => {
                let ty = store.bits_type(self.width);
                store.make(Kind::Bits, ty, &self.pieces, 0)
            }
        }
    }
}

impl Store {
    /// Unpacks an item of a [`Kind::Bits`] node.
    #[inline]
    pub fn piece(&self, item: Val) -> Piece {
        match item.tag() {
            UNSET => Piece::Unset { len: (item.0 >> 4) as usize },
            BIT_OF => {
                let (start, len) = slice_range(item);
                Piece::Slice { whole: self.whole_of(item), start, len }
            }
            _ => match item.as_known_bits() {
                Some((value, len)) => Piece::Known { value, len },
                None => Piece::Single(item),
            },
        }
    }

    /// Visits the runs that make up bits `start..start + len` of `val`.
    #[inline]
    pub fn each_piece(&self, val: Val, start: usize, len: usize, mut visit: impl FnMut(Piece)) {
        let end = start + len;
        let known = |value: u64| Piece::Known { value: value.unbounded_shr(start as u32), len };
        match self.view(val) {
            View::Unset => visit(Piece::Unset { len }),
            View::Bit(bit) => visit(known(bit.into())),
            View::Int(int) => visit(known(int.cast_unsigned())),
            View::Bits if let Some((value, _)) = val.as_known_bits() => visit(known(value)),
            View::Bits => {
                let mut at = 0;
                for &item in self.items(val) {
                    let piece = self.piece(item);
                    let (from, to) = (start.max(at), end.min(at + piece.len()));
                    if from < to {
                        visit(piece.part(from - at, to - from));
                    }
                    at += piece.len();
                    if at >= end {
                        return;
                    }
                }
                visit(Piece::Unset { len: end - at.max(start) });
            }
            View::BitOf(whole, start) => {
                (0..len).for_each(|_| visit(Piece::Slice { whole, start, len: 1 }));
            }
            View::Node(kind) if self.node(val).ty == Ty::BIT && wraps_no_bit(kind) => {
                (0..len).for_each(|_| visit(Piece::Single(val)));
            }
            View::Node(_) => visit(Piece::Slice { whole: val, start, len }),
            View::String(_) | View::Def(_) => visit(Piece::Unset { len }),
        }
    }

    /// One bit of any value that has bits.
    pub fn bit(&self, val: Val, index: usize) -> Val {
        let mut bit = Val::UNSET;
        self.each_piece(val, index, 1, |piece| {
            bit = match piece {
                Piece::Known { value, .. } => Val::bit(value & 1 != 0),
                Piece::Unset { .. } => Val::UNSET,
                Piece::Slice { whole, start, .. } => slice(whole, start, 1),
                Piece::Single(bit) => bit,
            }
        });
        bit
    }

    /// The two halves of an unfinished `whole{index}`.
    #[inline]
    pub fn as_bit_of(&self, val: Val) -> Option<(Val, usize)> {
        val.is_bit_of().then(|| (self.whole_of(val), slice_range(val).0))
    }

    /// The `N` of a value of type `bits<N>`.
    pub fn width(&self, val: Val) -> usize {
        match self.type_of(val).map(|ty| &self[ty]) {
            Some(&TyKind::Bits(width)) => width as usize,
            _ => 0,
        }
    }

    /// The low `width` bits of `val`, as a `{ ... }` value.
    pub fn expand_bits(&mut self, val: Val, width: usize) -> Val {
        if width <= Val::INLINE_BITS
            && let Some(int) = self.to_int(val)
        {
            return Val::known_bits(int.cast_unsigned(), width);
        }
        let mut bits = BitsBuilder::default();
        bits.push_range(self, val, 0, width);
        bits.finish(self)
    }

    pub(super) fn bits_to_int(&self, val: Val) -> Option<i64> {
        let (mut int, mut at) = (0_u64, 0);
        for item in self.items(val) {
            let (value, len) = item.as_known_bits()?;
            int |= value.unbounded_shl(at);
            at += len as u32;
        }
        Some(int.cast_signed())
    }
}

/// Whether bit 0 of a `bit` expression of this kind is spelled without `{0}`.
fn wraps_no_bit(kind: Kind) -> bool {
    use super::Op;
    !matches!(kind, Kind::Op(Op::Cond | Op::Foldl | Op::IsA | Op::Exists | Op::Instances))
}

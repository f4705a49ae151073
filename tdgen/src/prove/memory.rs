//! Memory as a list of accesses, whose addresses need not be known.

use isel_tables::Ty;
use isel_tables::meaning::{Bits, Value};

#[derive(Clone, Copy)]
pub(super) struct Access<B> {
    pub when: B,
    pub address: B,
    pub ty: Ty,
    /// In whole bytes.
    pub value: Value<B>,
    pub is_big_endian: bool,
    /// For the contents at the start: one side loaded them.
    pub is_read: bool,
}

impl<B: Bits> Access<B> {
    pub fn extent(&self) -> (B, u32) {
        (self.address, self.ty.bytes())
    }

    /// Where in the value the byte at this offset is.
    fn bit_of(&self, offset: u32) -> u32 {
        8 * if self.is_big_endian { self.ty.bytes() - 1 - offset } else { offset }
    }

    fn byte(&self, offset: u32) -> Value<B> {
        self.value.moved(|bits| bits.field(self.bit_of(offset), 8))
    }
}

/// Addresses wrap at their width.
fn distance<B: Bits>(from: B, to: B) -> B {
    let width = from.width().max(to.width()).max(8);
    to.resized(width) - from.resized(width)
}

/// Whether the byte at this offset from an address is among so many from `start`.
pub(super) fn within<B: Bits>(address: B, offset: u32, (start, bytes): (B, u32)) -> B {
    let distance = distance(start, address);
    (distance + distance.like(offset.into())).is_below(distance.like(bytes.into()))
}

/// The value of `access`, with whatever bytes the `later` ones have at its addresses.
pub(super) fn read<B: Bits>(mut access: Access<B>, later: &[Access<B>]) -> Value<B> {
    for other in later {
        let distance = distance(other.address, access.address);
        if distance.known() == Some(0) && other.ty.bytes() == access.ty.bytes() {
            access.value = other.value.when(other.when, access.value);
            continue;
        }
        for own in 0..access.ty.bytes() {
            let byte = (0..other.ty.bytes()).fold(access.byte(own), |byte, theirs| {
                let is_there =
                    other.when & distance.is(u128::from(theirs).wrapping_sub(own.into()));
                if is_there.known() == Some(0) {
                    byte
                } else {
                    other.byte(theirs).when(is_there, byte)
                }
            });
            access.value =
                access.value.merged(byte, |all, byte| all.with_field(access.bit_of(own), byte));
        }
    }
    access.value
}

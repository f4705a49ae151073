//! What IR is, whatever it was read from.

mod attributes;
mod cfg;
mod debug;
mod function;
mod layout;
mod module;
mod types;

pub use attributes::*;
pub use cfg::Cfg;
pub use debug::*;
pub use function::*;
pub use layout::{Align, DataLayout};
pub use module::*;
pub(crate) use types::{F80_KEYWORD, Shape, TypeTable};
pub use types::{Field, Type, TypeKind, Types};

/// Defines a typed index.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
use id;

/// The low `bits` bits of `value`; all of it if `bits` is 64 or more.
#[inline]
pub(crate) fn truncate(value: u64, bits: u32) -> u64 {
    if bits >= 64 { value } else { value & ((1 << bits) - 1) }
}

/// The low `bits` bits of `value` as a signed number; all of it if `bits` is 64 or more.
#[inline]
pub(crate) fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = 64u32.saturating_sub(bits);
    ((value << unused) as i64) >> unused
}

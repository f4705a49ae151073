//! A reader for textual LLVM IR, as clang 14 to 22 write it. Internal to `isel-core`.
//!
//! [`Module::parse`] reads everything but the function bodies, which it only locates.
//! [`Module::read_body`] then reads and verifies one body; any number of threads may do so at once.
//! What comes out obeys LLVM's SSA and typing rules and the [`limits`], so its users may index and
//! unwrap. The exception is an intrinsic's signature, which only its lowering knows.

#![doc(hidden)]

mod attributes;
mod cfg;
mod error;
mod function;
mod layout;
pub mod limits;
mod module;
mod parse;
mod types;

pub use attributes::*;
pub use cfg::Cfg;
pub use error::{Error, Problem};
pub use function::*;
pub use layout::{Align, DataLayout};
pub use module::*;
pub use parse::peek_triple;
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

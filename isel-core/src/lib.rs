//! Compiles LLVM IR to machine code by running the tables that `tdgen` makes.

mod abi;
mod compiler;
mod dag;
#[expect(non_upper_case_globals, reason = "gimli spells its constants as DWARF does")]
mod debug;
#[doc(hidden)]
pub mod driver;
mod emit;
mod error;
pub mod ir;
mod lower;
#[doc(hidden)]
pub mod machine;
mod mir;
#[doc(hidden)]
pub mod options;
#[doc(hidden)]
pub mod select;
mod target;

pub use compiler::{Compiler, Simulation};
pub use error::{Error, Warning};
#[cfg(unix)]
pub use isel_mc::jit::Executable;
pub use target::Target;

#[doc(hidden)]
pub use {isel_mc as mc, isel_tables as tables};

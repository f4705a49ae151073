//! Compiles LLVM IR to machine code by running the tables that `tdgen` makes.

mod abi;
mod compiler;
mod dag;
#[doc(hidden)]
pub mod driver;
mod error;
mod legalize;
mod lower;
#[doc(hidden)]
pub mod machine;
#[doc(hidden)]
pub mod options;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod select;
#[doc(hidden)]
pub mod simulate;
#[doc(hidden)]
pub mod subtarget;
mod target;

pub use compiler::Compiler;
pub use error::{Error, Warning};
pub use output::binary::Executable;
pub use simulate::Simulation;
pub use target::Target;

#[doc(hidden)]
pub use isel_tables as tables;

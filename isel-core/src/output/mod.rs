//! Turns finished machine code and the module's data into assembly, an object or callable memory.

pub(crate) mod assembly;
pub(crate) mod binary;
pub mod encoder;
mod relax;
pub(crate) mod sections;
pub mod sparse;
mod symbols;
mod unwind;

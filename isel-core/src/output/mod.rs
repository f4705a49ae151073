//! Turns finished machine code and the module's data into assembly, an object or callable memory.

pub mod encoder;

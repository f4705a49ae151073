//! From selected instructions to final ones: registers, the frame and the order of blocks.

pub mod mir;

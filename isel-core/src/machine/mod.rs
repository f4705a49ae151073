//! From selected instructions to final ones: registers, the frame and the order of blocks.

pub mod code;
pub mod mir;

use crate::subtarget::Subtarget;
use code::Code;
use std::time::Duration;

/// The passes, in order, as `-stop-after` and `-time-passes` name them.
pub const PASSES: [&str; 4] = ["isel", "regalloc", "block-placement", "prologepilog"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Allocator {
    /// Whichever measures best.
    #[default]
    Default,
    Regalloc2,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub optimize: bool,
    pub optimize_size: bool,
    pub verify: bool,
    pub no_red_zone: bool,
    pub allocator: Allocator,
    /// Bit `n` asks for the text of the function after `PASSES[n]`.
    pub print_after: u8,
    pub time_passes: bool,
}

/// One thread's passes, with the memory that they reuse.
#[derive(Default)]
pub struct Machine {
    /// The time spent so far in each of [`PASSES`]; for `isel`, in verifying its result.
    pub times: [Duration; PASSES.len()],
    /// What `print_after` asked of the last function: each pass's name, and the text.
    pub printed: Vec<(&'static str, String)>,
}

impl Machine {
    /// Subtargets must stay at one address while this lives. `name` spells a `Symbol::Global`.
    pub fn run(
        &mut self,
        _subtarget: &Subtarget,
        _function: &mut mir::Function,
        _options: &Options,
        _name: &dyn Fn(u32) -> String,
    ) -> Result<&Code, String> {
        Err("registers cannot be allocated yet".into())
    }
}

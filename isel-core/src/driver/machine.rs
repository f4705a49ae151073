//! Chooses the machine for a tool that reads no IR.

use super::unit::Unit;
use super::{Report, variant};
use crate::error::Error;
use crate::options::Options;
use isel_mc::Subtarget;

pub struct Machine {
    pub subtarget: Subtarget,
    /// An index into the description's variants of the assembly language.
    pub variant: usize,
}

/// The options mean what they would for an empty module.
pub fn choose(options: &Options, report: &mut Report) -> Result<Machine, Error> {
    let subtarget = Unit::read(options, crate::ir::Source::of(b""), &|_| Ok(()), report)?
        .subtargets
        .all
        .swap_remove(0);
    Ok(Machine { subtarget, variant: variant(options)? })
}

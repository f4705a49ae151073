//! `isel objdump`: the code of an ELF file, as assembly.

use super::{Context, MachineFlags};
use crate::Failure;
use isel_core::mc::disassemble::{Disassembler, kind_of};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Disassembles ELF objects and executables
#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// The files
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Show each section of code
    #[arg(short, long, required = true)]
    disassemble: bool,
    /// Show the relocations too
    #[arg(short, long)]
    reloc: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

pub(super) fn run(arguments: &Arguments, context: Context<'_>) -> Result<ExitCode, Failure> {
    let mut listing = Vec::new();
    for input in &arguments.inputs {
        let (name, file) = super::read(input)?;
        let fault = |error: isel_core::mc::Error| format!("{name}: error: {}\n", error.message);
        let (target, machine) =
            arguments.machine.choose(context, Some(kind_of(&file).map_err(fault)?))?;
        let mut disassembler =
            Disassembler::new(&machine.subtarget, target.encoder, machine.variant, true)
                .map_err(fault)?;
        listing.extend(format!("\n{name}:\t{}\n", machine.subtarget.architecture.names[0]).bytes());
        listing.extend(disassembler.file(&file, arguments.reloc).map_err(fault)?);
    }
    crate::write(Path::new("-"), &listing.into())
}

//! `isel mc`: the assembler, with llvm-mc's flags.

use super::{Context, MachineFlags};
use crate::Failure;
use crate::arguments::FileType;
use crate::messages::{self, say};
use annotate_snippets::Level;
use isel_core::driver::machine::Machine;
use isel_core::mc::disassemble::Disassembler;
use isel_core::mc::parse::{self, Job};
use isel_core::mc::{Subtarget, elf};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Assembles a file, or disassembles a list of bytes
#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// The assembly, or - for standard input
    #[arg(default_value = "-", value_name = "FILE.s")]
    input: PathBuf,
    /// Where to write, or - for standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_name = "TYPE", default_value = "asm")]
    filetype: FileType,
    /// Follow each instruction with its bytes
    #[arg(long)]
    show_encoding: bool,
    /// Read numbers, such as 0x13 0x05, and print the instructions that have those bytes
    #[arg(long, conflicts_with = "filetype")]
    disassemble: bool,
    /// Read assembly, as is the default
    #[arg(long, conflicts_with = "disassemble")]
    assemble: bool,
    /// Expand pseudo-instructions as position-independent code needs
    #[arg(long)]
    position_independent: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

pub(super) fn run(arguments: &Arguments, context: Context<'_>) -> Result<ExitCode, Failure> {
    let (target, machine) = arguments.machine.choose(context, None)?;
    let (name, text) = super::read(&arguments.input)?;
    if arguments.disassemble {
        return crate::write_text(
            &arguments.output,
            disassemble(arguments, &machine, target.encoder, &name, &text)?,
        );
    }
    let read_file = |name: &str| {
        let own = [Some(Path::new("")), arguments.input.parent()].into_iter().flatten();
        let folders =
            own.chain(arguments.machine.description.include_dirs.iter().map(PathBuf::as_path));
        let path = folders
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
            .ok_or(std::io::ErrorKind::NotFound)?;
        Ok((path.to_string_lossy().into_owned(), std::fs::read(&path)?))
    };
    let (mut subtarget, variant) = (machine.subtarget, machine.variant);
    if arguments.position_independent {
        subtarget = Subtarget::new(target.tables, subtarget.architecture, subtarget.features, true);
    }
    let job = Job {
        subtargets: &[subtarget],
        encoder: target.encoder,
        variant,
        name,
        text,
        read_file: &read_file,
    };
    let assembled = match arguments.filetype {
        FileType::Asm => parse::list(job, arguments.show_encoding),
        _ => parse::assemble(job, elf::write),
    };
    let show = |level, error: &isel_core::mc::Error| {
        let place = error.location.map(|location| assembled.files.find(location));
        messages::at_offset(level, place, &error.message)
    };
    assembled.warnings.iter().for_each(|warning| say(&show(Level::WARNING, warning)));
    match &assembled.output {
        None => Err(assembled.errors.iter().map(|error| show(Level::ERROR, error)).collect()),
        Some(_) if arguments.filetype == FileType::Null => Ok(ExitCode::SUCCESS),
        Some(bytes) => crate::write(&arguments.output, bytes),
    }
}

fn disassemble(
    arguments: &Arguments,
    machine: &Machine,
    encoder: Option<isel_core::mc::encoder::NewEncoder>,
    name: &str,
    text: &[u8],
) -> Result<String, Failure> {
    let error = |offset: usize, message: &str| {
        messages::at_offset(Level::ERROR, Some((name, text, offset as u32)), message)
    };
    let (mut code, mut offsets) = (Vec::new(), Vec::new());
    for line in
        text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).split(|&byte| byte == b'\n')
    {
        let line = line.split(|&byte| byte == b'#').next().unwrap_or_default();
        for word in line
            .split(|byte| byte.is_ascii_whitespace() || b",[]".contains(byte))
            .filter(|word| !word.is_empty())
        {
            let (offset, word) = (
                word.as_ptr().addr() - text.as_ptr().addr(),
                String::from_utf8_lossy(word).to_ascii_lowercase(),
            );
            let byte = word
                .strip_prefix("0x")
                .map_or(word.parse(), |digits| u8::from_str_radix(digits, 16));
            code.push(
                byte.map_err(|_| error(offset, "expected a number from 0 to 255, such as 0x13"))?,
            );
            offsets.push(offset);
        }
    }
    let mut disassembler = Disassembler::new(&machine.subtarget, encoder, machine.variant, false)
        .map_err(|error| format!("error: {}\n", error.message))?;
    let listing = disassembler.bytes(&code, arguments.show_encoding);
    listing.map_err(|at| {
        error(offsets[at], "no instruction has the bytes that start here, with these features")
    })
}

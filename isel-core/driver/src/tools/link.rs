//! `isel ld`: a static linker, with the usual linker's flags where it has them.

use super::{Context, MachineFlags};
use crate::Failure;
use crate::messages::say;
use isel_core::driver::{Report, link};
use isel_core::mc::ld::{self, Format, Linked, Region};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum OutputFormat {
    Elf,
    Binary,
    Ihex,
    Readmemh,
}

/// Links objects and archives into a program for a machine with no operating system
#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// The objects and the archives, in any order
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Where to write
    #[arg(short, value_name = "FILE", default_value = "a.out")]
    output: PathBuf,
    /// Also link libNAME.a
    #[arg(short = 'l', value_name = "NAME")]
    libraries: Vec<String>,
    /// A folder in which to seek those
    #[arg(short = 'L', value_name = "DIR")]
    library_dirs: Vec<PathBuf>,
    /// Where the program starts. If nothing defines _start, one is supplied that calls main
    #[arg(short, long, value_name = "SYMBOL", default_value = "_start")]
    entry: String,
    /// Where code, constants and the variables' first values go [default: in RAM]
    #[arg(long, value_name = "ORIGIN:LENGTH", value_parser = region, requires = "ram")]
    rom: Option<Region>,
    /// Where variables go. The stack starts at its end
    #[arg(long, value_name = "ORIGIN:LENGTH", value_parser = region)]
    ram: Option<Region>,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "elf")]
    oformat: OutputFormat,
    /// The bytes on each line of readmemh text
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=16))]
    word_bytes: u8,
    /// Also write a list of sections and symbols
    #[arg(long = "Map", alias = "map", value_name = "FILE")]
    map: Option<PathBuf>,
    /// Keep the sections that nothing reaches
    #[arg(long, overrides_with = "gc_sections")]
    no_gc_sections: bool,
    /// Drop them, as is the default
    #[arg(long)]
    gc_sections: bool,
    /// Keep this symbol, although nothing names it
    #[arg(short, long, value_name = "SYMBOL")]
    undefined: Vec<String>,
    /// Give a symbol an address, such as a device's
    #[arg(long, value_name = "SYMBOL=ADDRESS", value_parser = definition)]
    defsym: Vec<(String, u64)>,
    /// The code model of the objects, for the start-up code and the helpers
    #[arg(long, value_name = "MODEL", value_parser = isel_core::options::CODE_MODELS)]
    code_model: Option<String>,
    /// The same for how floats are passed
    #[arg(long, value_name = "ABI", value_parser = ["soft", "hard"])]
    float_abi: Option<String>,
    #[command(flatten)]
    machine: MachineFlags,
}

/// Decimal or hexadecimal, and perhaps in units of K or M.
fn number(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let units = [("k", 1 << 10), ("m", 1 << 20), ("", 1)];
    let read = |(suffix, unit)| {
        let digits = lower.strip_suffix(suffix)?;
        digits
            .strip_prefix("0x")
            .map_or(digits.parse(), |digits| u64::from_str_radix(digits, 16))
            .ok()?
            .checked_mul(unit)
    };
    units
        .into_iter()
        .find_map(read)
        .ok_or_else(|| format!("`{text}` is not a number such as 4096, 0x1000 or 4K"))
}

fn region(text: &str) -> Result<Region, String> {
    let (origin, length) =
        text.split_once([':', ',']).ok_or("write an origin and a length, as in 0x8000:32K")?;
    Ok(Region { origin: number(origin)?, length: number(length)? })
}

fn definition(text: &str) -> Result<(String, u64), String> {
    let (name, address) =
        text.split_once('=').ok_or("write a symbol and its address, as in uart=0x4000")?;
    Ok((name.trim().into(), number(address)?))
}

pub(super) fn run(arguments: &Arguments, context: Context<'_>) -> Result<ExitCode, Failure> {
    let library = |name: &String| {
        let mut paths =
            arguments.library_dirs.iter().map(|folder| folder.join(format!("lib{name}.a")));
        paths
            .find(|path| path.is_file())
            .ok_or_else(|| format!("error: no folder that -L names has lib{name}.a\n"))
    };
    let paths =
        arguments.inputs.iter().cloned().map(Ok).chain(arguments.libraries.iter().map(library));
    let inputs = paths.map(|path| super::read(&path?)).collect::<Result<Vec<_>, _>>()?;
    let mut options = arguments
        .machine
        .options(context, inputs.iter().find_map(|input| ld::first_kind(&input.1)))?;
    (options.flags.code_model, options.flags.float_abi) =
        (arguments.code_model.clone(), arguments.float_abi.clone());
    let asked = ld::Options {
        entry: arguments.entry.clone(),
        rom: arguments.rom,
        ram: arguments.ram,
        keeps_unused: arguments.no_gc_sections,
        kept: arguments.undefined.clone(),
        defined: arguments.defsym.clone(),
    };
    let format = match arguments.oformat {
        OutputFormat::Elf => Format::Elf,
        OutputFormat::Binary => Format::Binary,
        OutputFormat::Ihex => Format::IntelHex,
        OutputFormat::Readmemh => Format::Words(arguments.word_bytes.into()),
    };
    let write = |linked: Linked<'_>| {
        let bytes = linked.write(format).map_err(|message| format!("error: {message}\n"))?;
        arguments
            .map
            .iter()
            .try_for_each(|path| crate::write_text(path, linked.map()).map(drop))?;
        crate::files::write_program(&arguments.output, bytes, format == Format::Elf).map_err(
            |error| format!("error: cannot write {}: {error}\n", arguments.output.display()),
        )
    };
    let mut report = Report::default();
    let linked = link::link(&options, &asked, &inputs, &mut report, write);
    report.warnings.iter().for_each(|warning| say(&format!("warning: {warning}\n")));
    linked.map_err(|errors| {
        errors.iter().map(|error| format!("error: {error}\n")).collect::<String>()
    })??;
    Ok(ExitCode::SUCCESS)
}

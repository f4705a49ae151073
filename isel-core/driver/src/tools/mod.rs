//! The commands that work on assembly and objects, such as `isel mc`.

mod assemble;
mod link;
mod objdump;

use crate::arguments::{Description, respell};
use crate::messages::say;
use crate::{Configure, Failure};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use isel_core::Target;
use isel_core::driver::Report;
use isel_core::driver::machine::{self, Machine};
use isel_core::mc::disassemble::Kind;
use isel_core::options::{Flags, Options};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

#[derive(Debug, Parser)]
struct Line {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Tool {
    Mc(assemble::Arguments),
    Objdump(objdump::Arguments),
    Ld(Box<link::Arguments>),
}

/// The targets that the command has, and how it reads others.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub targets: &'a [&'a Target],
    pub configure: Configure,
}

#[derive(Debug, Args)]
#[command(next_help_heading = crate::arguments::TARGET)]
struct MachineFlags {
    /// The target triple [default: the file's, or else the host's]
    #[arg(long, alias = "mtriple", value_name = "TRIPLE")]
    triple: Option<String>,
    /// The architecture, in place of the triple's first word
    #[arg(long, alias = "march", value_name = "NAME")]
    arch: Option<String>,
    /// The processor
    #[arg(long, value_name = "NAME")]
    mcpu: Option<String>,
    /// Features to turn on or off
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// The calling convention, such as lp64
    #[arg(long, value_name = "NAME")]
    target_abi: Option<String>,
    /// The variant of the assembly language
    #[arg(long, value_name = "NAME")]
    asm_syntax: Option<String>,
    #[command(flatten)]
    description: Description,
}

impl Tool {
    pub fn is_named(word: &OsStr) -> bool {
        word.to_str().is_some_and(Self::has_subcommand)
    }

    /// `words` are the command, a tool's name and its arguments.
    pub fn read(
        name: &'static str,
        targets: &[&Target],
        mut words: Vec<OsString>,
    ) -> Result<Self, clap::Error> {
        let command = Line::command().name(name).version(env!("CARGO_PKG_VERSION"));
        let command = command.propagate_version(true).args_override_self(true);
        let own = command.find_subcommand(&words[1]).expect("the word names a tool");
        let rest = respell(own, targets, words.split_off(2)).0;
        words.extend(rest);
        Ok(Line::from_arg_matches(&command.try_get_matches_from(words)?)?.tool)
    }

    pub fn run(&self, context: Context<'_>) -> Result<ExitCode, Failure> {
        match self {
            Self::Mc(arguments) => assemble::run(arguments, context),
            Self::Objdump(arguments) => objdump::run(arguments, context),
            Self::Ld(arguments) => link::run(arguments, context),
        }
    }
}

impl MachineFlags {
    /// `elf` is the kind of the file at hand, which speaks if no flag does.
    fn choose(
        &self,
        context: Context<'_>,
        elf: Option<Kind>,
    ) -> Result<(Target, Machine), Failure> {
        let (options, mut report) = (self.options(context, elf)?, Report::default());
        let machine = machine::choose(&options, &mut report);
        report.warnings.iter().for_each(|warning| say(&format!("warning: {warning}\n")));
        Ok((options.target, machine.map_err(plain)?))
    }

    fn options(&self, context: Context<'_>, elf: Option<Kind>) -> Result<Options, Failure> {
        let described = crate::describe(&self.description, context.targets, context.configure)?;
        let targets = described.as_ref().map_or(context.targets.to_vec(), |target| vec![target]);
        let triple = match (crate::arguments::triple(&self.arch, &self.triple), elf) {
            (None, Some(elf)) => Some(architecture_for(&targets, elf)?.into()),
            (asked, _) => asked,
        };
        let target = *crate::choose(triple.clone(), &targets, b"").map_err(plain)?;
        Ok(Options {
            triple,
            cpu: self.mcpu.clone(),
            features: self.mattr.join(","),
            syntax: self.asm_syntax.clone(),
            pic: Some(false),
            flags: Flags { target_abi: self.target_abi.clone(), ..Flags::default() },
            ..Options::new(&target)
        })
    }
}

fn plain(error: isel_core::Error) -> Failure {
    format!("error: {error}\n")
}

pub(crate) fn architecture_for(targets: &[&Target], kind: Kind) -> Result<&'static str, Failure> {
    let mut modes = targets.iter().flat_map(|target| {
        target.tables.architectures.iter().zip(target.tables.output.architectures)
    });
    let found = modes.find(|(mode, output)| Kind::of(mode, output) == Some(kind));
    let missing = || {
        format!(
            "error: no target is for the ELF machine {}; name its description with --td\n",
            kind.machine
        )
    };
    found.map(|(mode, _)| mode.names[0]).ok_or_else(missing)
}

/// A file's name as messages give it, and its bytes.
fn read(path: &Path) -> Result<(String, Vec<u8>), Failure> {
    let name =
        if crate::files::is_standard(path) { "<stdin>".into() } else { path.to_string_lossy() };
    let bytes = crate::files::read(path)
        .map_err(|error| format!("error: cannot read {name}: {error}\n"))?;
    Ok((name.into(), bytes.to_vec()))
}

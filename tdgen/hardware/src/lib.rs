//! `tdgen test`: compares a description with what it cannot know about itself, namely the machine,
//! its assembler, its linker and its C compiler.
//!
//! It knows no target. Every test is made from the tables, and goes through the real compiler as
//! IR. The same description and tools always get the same tests.
//!
//! Only the `tdgen` command uses this crate. It changes with any release.
#![doc(hidden)]

mod blame;
mod check;
mod inject;
mod instructions;
mod link;
mod machine;
mod platform;
mod programs;
mod tools;
mod values;

use check::Stage;
use isel_core::Target;
use machine::Machine;
use platform::Platform;
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;
use tdgen_lang::{Diagnostic, Records};
use tools::Tools;

/// One mistake in a class can spoil hundreds of instructions.
const MAX_ERRORS: usize = 5;
const LINE_WIDTH: usize = 100;

#[derive(Clone, Debug)]
pub struct Options {
    /// An architecture's name, or a triple.
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: String,
    /// The one variant of the assembly language to test, if not all.
    pub syntax: Option<String>,
    /// Operations that the description cannot compile are left out, and are no error.
    pub allows_holes: bool,
    /// The C compiler and its flags, as a shell would split them.
    pub cc: String,
    /// What a program's path is appended to. With no words, the program runs by itself.
    pub run: String,
    /// How long a program may stay silent.
    pub timeout: Duration,
    /// Where to leave the files that are made.
    pub keep: Option<PathBuf>,
}

/// The errors, or else a text that says what was compared and what could not be.
pub fn test(
    target: Target,
    records: &Records,
    options: &Options,
) -> Result<String, Vec<Diagnostic>> {
    let mut summary = Summary::default();
    match run(target, records, options, &mut summary) {
        Ok(()) => Ok(summary.passed + &summary.left_out),
        Err(mut errors) => {
            let more = errors.split_off(errors.len().min(MAX_ERRORS)).len();
            if let Some(last) = errors.pop() {
                errors.push(match more {
                    0 => last,
                    _ => last.with_note(format!("{more} more failures are not shown")),
                });
            }
            Err(errors)
        }
    }
}

type Tested<T = ()> = Result<T, Vec<Diagnostic>>;

fn run(target: Target, records: &Records, options: &Options, summary: &mut Summary) -> Tested {
    let machine = Machine::new(target, records, options)?;
    let tools = Tools::new(options)?;
    let platform = Platform::new(&machine, tools)?;
    let (mut checks, census) = instructions::checks(&machine, &platform, summary)?;
    checks.extend(programs::checks(&machine, &platform));
    let (passed, refused) = link::run(&machine, &platform, checks)?;

    census.report(&machine, &passed, summary);
    blame::report_relocations(&machine, &passed, summary);
    for (stage, what) in [
        (Stage::Registers, "tests of saved and reserved registers"),
        (Stage::Symbols, "uses of symbols and thread-local variables"),
        (Stage::Calls, "calls"),
        (Stage::Frames, "kinds of frame"),
        (Stage::Operations, "operations of the IR"),
    ] {
        summary.count(
            passed.iter().filter(|check| check.stage == stage).count(),
            &format!("{what} pass"),
        );
    }
    let refused = refused.iter().filter(|check| check.stage > Stage::Instructions);
    summary.list(
        "the compiler refuses these, or they need a function that the C library lacks",
        refused.map(|check| check.subject.as_str()),
    );
    summary.list("the C compiler lacks these", platform.lacks.iter().copied());
    Ok(())
}

#[derive(Default)]
struct Summary {
    passed: String,
    left_out: String,
}

impl Summary {
    fn count(&mut self, count: usize, what: &str) {
        _ = writeln!(self.passed, "{count:6} {what}");
    }

    fn list<'a>(&mut self, why: &str, names: impl Iterator<Item = &'a str>) {
        let names = std::collections::BTreeSet::from_iter(names);
        if !names.is_empty() {
            _ = write!(self.left_out, "\nNot tested, as {why} ({}):", names.len());
            let mut column = LINE_WIDTH;
            for name in names {
                if column + name.len() + 2 > LINE_WIDTH {
                    self.left_out += "\n ";
                    column = 1;
                }
                _ = write!(self.left_out, " {name};");
                column += name.len() + 2;
            }
            self.left_out.pop();
            self.left_out.push('\n');
        }
    }
}

/// An error in the command line or in the tools that it names.
fn setup_error(message: impl Into<String>) -> Vec<Diagnostic> {
    vec![Diagnostic::error("cannot-test", message)]
}

fn leak<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Vec::from_iter(items).leak()
}

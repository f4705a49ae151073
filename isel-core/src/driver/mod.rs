//! Compiles a module: reads its outline, runs the passes over each function, and gathers the output.

mod assembler;
mod functions;
pub mod link;
pub mod machine;
#[cfg(unix)]
pub mod memory;
mod runtime;
pub mod simulate;
mod stubs;
mod unit;

use crate::error::{Error, Warning};
use crate::ir::Source;
use crate::options::{Options, Problem};
use crate::select::{Observations, Watch};
use isel_mc::{SparseBytes, elf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use unit::Unit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Assembly,
    Object,
}

/// What to show of the passes' work.
#[derive(Debug, Default)]
pub struct Inspection {
    pub watch: Watch,
    /// Gathers what `watch` asks for, apart from text.
    pub observations: Mutex<Observations>,
    pub print_after_all: bool,
    /// The name of a pass. The output is then the machine instructions after it.
    pub stop_after: Option<String>,
    /// If there are any, only these functions are shown.
    pub functions: Vec<String>,
    pub time_passes: bool,
    /// Receives what is shown, as soon as each function has it.
    pub log: Option<fn(&str)>,
}

/// What a compilation has to say, whether or not it succeeds.
#[derive(Debug, Default)]
pub struct Report {
    /// Each message once.
    pub warnings: Vec<Warning>,
    /// Summed over all threads.
    pub times: Vec<(&'static str, Duration)>,
}

/// Finding a line takes a pass over the text, and nobody reads more than this many.
const MAX_WARNINGS: usize = 100;

impl Report {
    pub(crate) fn warn(&mut self, problems: impl IntoIterator<Item = Problem>, text: &[u8]) {
        for problem in problems {
            if self.warnings.len() == MAX_WARNINGS {
                self.warnings.push(Error::new("there are more warnings, which are left out"));
            }
            if self.warnings.len() < MAX_WARNINGS
                && self.warnings.iter().all(|known| known.message() != problem.1)
            {
                self.warnings.push(Error::at(problem, text));
            }
        }
    }

    pub fn add_time(&mut self, phase: &'static str, time: Duration) {
        match self.times.iter_mut().find(|known| known.0 == phase) {
            Some(known) => known.1 += time,
            None => self.times.push((phase, time)),
        }
    }

    pub fn timed<T>(&mut self, phase: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.add_time(phase, start.elapsed());
        result
    }
}

/// The bytes of the output file.
pub fn compile(
    options: &Options,
    source: Source<'_>,
    format: Format,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<SparseBytes, Error> {
    let unit = Unit::read(options, source, &|_| Ok(()), report)?;
    if inspection.stop_after.is_some() {
        return unit
            .machine_text(&unit.emitter(report)?, inspection, report)
            .map(SparseBytes::from_iter);
    }
    match format {
        Format::Assembly => Ok(unit
            .assembly(&unit.emitter(report)?, inspection, report)?
            .pieces
            .into_iter()
            .collect()),
        Format::Object => unit.image(inspection, report, "make the object", elf::write),
    }
}

fn refuse_ifunc(symbol: &isel_ir::Symbol<'_>) -> Result<(), isel_ir::Error> {
    match symbol.kind {
        isel_ir::SymbolKind::Alias(alias) if alias.is_indirect => Err(isel_ir::Error::new(
            symbol.location,
            "an `ifunc` needs the system's loader; make an object",
        )),
        _ => Ok(()),
    }
}

fn variant(options: &Options) -> Result<usize, Error> {
    let Some(wanted) = &options.syntax else { return Ok(0) };
    let names: Vec<&str> =
        options.target.tables.output.variants.iter().map(|each| each.name).collect();
    names.iter().position(|name| name == wanted).ok_or_else(|| {
        Error::new(format!("there is no assembly syntax `{wanted}`; try {}", names.join(", ")))
    })
}

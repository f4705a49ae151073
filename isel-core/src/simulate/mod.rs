//! Runs a module's final machine code from the meanings in its target's description.
//!
//! The functions that the module lacks are a second module, of stubs in IR. The target compiles
//! those too, so the simulator needs no knowledge of calling conventions.

mod link;
mod memory;
mod processor;
mod runtime;
mod services;

use crate::driver::{Inspection, Linker, Report, Unit};
use crate::{Compiler, Error};
use isel_ir::SymbolId;
use link::Program;
use processor::Processor;
use runtime::Runtime;
use std::io::Write;

/// What to run, and for how long.
pub struct Job<'a> {
    pub entry: &'a str,
    pub arguments: &'a [i64],
    pub step_limit: u64,
    /// Receives a line for each instruction.
    pub trace: Option<fn(&str)>,
}

impl Job<'_> {
    pub const STEP_LIMIT: u64 = 100_000_000;
}

/// How a simulated call ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Simulation {
    /// What the function returned, sign-extended, or what it gave to `exit`. Otherwise 0.
    pub result: i64,
    /// What it printed.
    pub output: Vec<u8>,
    /// How many instructions ran.
    pub steps: u64,
}

/// The result and the number of steps. What the program prints goes to `output`.
pub fn run(
    compiler: &Compiler,
    text: &[u8],
    job: &Job<'_>,
    output: &mut dyn Write,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<(i64, u64), Error> {
    let compiler = compiler.clone().position_independent(false);
    let located = |error| Error::located(error, text);
    let unit = Unit::read(&compiler, text, Linker::Simulator, report)?;
    let (tables, subtarget) = (unit.tables, unit.subtarget());
    if tables.frame.lowerings.iter().any(|frame| frame.virtual_registers) {
        let message = format!("{} has virtual registers, and cannot be simulated", tables.name);
        return Err(Error::new(message));
    }
    let meanings = tables.meanings.iter().find(|each| each.pointer == subtarget.pointer());
    let meanings = meanings.ok_or_else(|| {
        let name = tables.name;
        Error::new(format!(
            "{name} was built without its simulator; name its description with --td"
        ))
    })?;
    let entry = entry(&unit, job.entry)?;
    let functions = link::compile(&unit, inspection, report).map_err(located)?;

    let runtime = Runtime::new(&unit, &functions, entry, job.arguments).map_err(located)?;
    let in_runtime = |error: Error| {
        Error::new(format!("cannot compile the simulator's library: {}", error.message()))
    };
    let triple = unit.module.triple.as_deref().filter(|_| compiler.triple.is_none());
    let same_machine = triple.map_or(compiler.clone(), |triple| compiler.clone().triple(triple));
    let quiet = &mut Report::default();
    let stubs = Unit::read(&same_machine, runtime.text.as_bytes(), Linker::Simulator, quiet)
        .map_err(in_runtime)?;
    let stub_functions = link::compile(&stubs, &Inspection::default(), quiet)
        .map_err(|error| in_runtime(Error::new(error.message.clone())))?;

    let (program, memory) =
        Program::link([(&unit, &functions), (&stubs, &stub_functions)], &runtime)
            .map_err(located)?;
    Processor::new(subtarget, meanings, &program, memory, job).run(output).map_err(located)
}

fn entry(unit: &Unit<'_>, name: &str) -> Result<SymbolId, Error> {
    let found = unit.functions.iter().find(|&&id| *unit.module[id].name == *name.as_bytes());
    found.copied().ok_or_else(|| Error::new(format!("there is no function `{name}` to run")))
}

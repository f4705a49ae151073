//! Compiles a module: reads its outline, runs the passes over each function, and gathers the output.

mod functions;

pub(crate) use functions::{Emitter, Finished};

use crate::options::{
    self, HOST, ModuleOptions, Problem, Subtargets, Triple, find_architecture, triple_error,
};
use crate::output::sections::Sections;
use crate::output::sparse::SparseBytes;
use crate::output::{assembly, binary};
use crate::select::{Observations, Symbols, Watch};
use crate::subtarget::Subtarget;
use crate::{Compiler, Error, Executable};
use isel_ir::{DataLayout, Module, SymbolId};
use isel_tables::output::ArchitectureOutput;
use isel_tables::{ConditionId, Tables};
use std::sync::Mutex;
use std::time::{Duration, Instant};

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
    /// An index into `machine::PASSES`. The output is then the machine instructions after it.
    pub stop_after: Option<usize>,
    /// If there are any, only these functions are shown.
    pub functions: Vec<String>,
    pub time_passes: bool,
    /// In place of the default register allocator, to compare the two.
    pub uses_regalloc2: bool,
    /// Receives what is shown, as soon as each function has it.
    pub log: Option<fn(&str)>,
}

/// What a compilation has to say, whether or not it succeeds.
#[derive(Debug, Default)]
pub struct Report {
    /// Each message once.
    pub warnings: Vec<crate::Warning>,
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

/// A module, with all that its functions share.
pub(crate) struct Unit<'a> {
    pub compiler: &'a Compiler,
    pub tables: &'static Tables,
    pub output: &'static ArchitectureOutput,
    pub module: Module<'a>,
    pub options: ModuleOptions,
    pub functions: Vec<SymbolId>,
    pub sections: Sections,
    /// Each `blockaddress` by its function, sorted.
    block_addresses: Vec<(SymbolId, u32)>,
    symbols: Symbols,
    subtargets: Subtargets,
}

/// The bytes of the output file.
pub fn compile(
    compiler: &Compiler,
    text: &[u8],
    format: Format,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<SparseBytes, Error> {
    let unit = Unit::read(compiler, text, Linker::System, report)?;
    let pieces = match format {
        _ if inspection.stop_after.is_some() => functions::machine_text(&unit, inspection, report),
        Format::Assembly => assembly::module(&unit, variant(compiler)?, inspection, report),
        Format::Object => return binary::object(&unit, inspection, report),
    };
    pieces.map(SparseBytes::from_iter).map_err(|error| Error::located(error, text))
}

/// The module, linked in this process's memory.
pub fn load(
    compiler: &Compiler,
    text: &[u8],
    inspection: &Inspection,
    report: &mut Report,
) -> Result<Executable, Error> {
    // Where addresses have 32 bits, any fits in an instruction.
    let mut compiler = compiler.clone().position_independent(usize::BITS > 32);
    // One mapping holds it all.
    compiler.flags.code_model = Some("small".into());
    let tables = compiler.target.tables;
    let triple = Triple::read(tables, compiler.triple.as_deref(), text)?;
    if Some(triple.architecture) != find_architecture(tables, HOST) {
        let message = format!("only code for {HOST} can run on this machine");
        return Err(triple_error(compiler.triple.is_none(), text, message));
    }
    binary::executable(&Unit::read(&compiler, text, Linker::InMemory, report)?, inspection, report)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Linker {
    System,
    InMemory,
    Simulator,
}

fn prepare_for_memory(module: &mut Module<'_>) -> Result<(), isel_ir::Error> {
    for symbol in &mut module.symbols {
        if symbol.tls.is_some() {
            let message = "a thread-local variable cannot be used from memory; make an object";
            return Err(isel_ir::Error::new(symbol.offset, message));
        }
        // The module is all that is near, and nothing can preempt it.
        (symbol.dso_local, symbol.is_large) = (symbol.is_definition(), None);
    }
    Ok(())
}

fn variant(compiler: &Compiler) -> Result<usize, Error> {
    let Some(wanted) = &compiler.syntax else { return Ok(0) };
    let names: Vec<&str> =
        compiler.target.tables.output.variants.iter().map(|each| each.name).collect();
    names.iter().position(|name| name == wanted).ok_or_else(|| {
        Error::new(format!("there is no assembly syntax `{wanted}`; try {}", names.join(", ")))
    })
}

impl<'a> Unit<'a> {
    pub fn read(
        compiler: &'a Compiler,
        text: &'a [u8],
        linker: Linker,
        report: &mut Report,
    ) -> Result<Self, Error> {
        let start = Instant::now();
        let tables = compiler.target.tables;
        let mut triple = Triple::read(tables, compiler.triple.as_deref(), text)?;
        let (index, mode) = (triple.architecture, &tables.architectures[triple.architecture]);
        report.warnings.append(&mut triple.warnings);

        let located = |error| Error::located(error, text);
        let layout = DataLayout::parse(mode.data_layout).map_err(Error::new)?;
        let mut module = Module::parse(text, &layout).map_err(located)?;
        match linker {
            Linker::System => {}
            Linker::InMemory => prepare_for_memory(&mut module).map_err(located)?,
            // Everything is in one image, and there is one thread.
            Linker::Simulator => {
                module
                    .symbols
                    .iter_mut()
                    .for_each(|each| (each.dso_local, each.tls) = (true, None));
            }
        }
        let shape = |layout: &DataLayout| {
            let order = if layout.big_endian { "big" } else { "little" };
            format!("{order}-endian with {}-bit pointers", layout.pointer_bits(0))
        };
        if shape(&module.layout) != shape(&layout) {
            let (theirs, name, ours) = (shape(&module.layout), mode.names[0], shape(&layout));
            let message = format!("this data layout is {theirs}, but {name} is {ours}");
            return Err(located(isel_ir::Error::new(module.layout_offset.unwrap_or(0), message)));
        }
        let mut warnings = Vec::new();
        if module.has_debug_info {
            warnings.push((None, "debug information is not supported, and was dropped".into()));
        }
        options::apply_annotations(&mut module, tables, &mut warnings);
        let mut choose = || {
            let attributes = module.attribute_sets.iter().flat_map(|set| &set.strings);
            options::check_names(tables, attributes, &module.mentions, &mut warnings)?;
            let mut options =
                ModuleOptions::read(tables, &module, compiler.pic, &compiler.flags, &mut warnings)?;
            options.features.append(&mut triple.features);
            Ok((Subtargets::new(compiler, mode, &module, &options, &mut warnings)?, options))
        };
        let chosen = choose();
        report.warn(warnings, text);
        let (subtargets, options) = chosen.map_err(|problem| Error::at(problem, text))?;
        let sections = Sections::new(&module, &subtargets.all[0], &options, &compiler.flags)
            .map_err(located)?;
        let owners = module.block_addresses.iter().map(|address| address.function);
        let mut block_addresses: Vec<_> = owners.zip(0..).collect();
        block_addresses.sort_unstable();
        let unit = Self {
            compiler,
            tables,
            output: &tables.output.architectures[index],
            functions: module.defined_functions().collect(),
            block_addresses,
            symbols: Symbols::new(&module, &subtargets.all[0], &options),
            sections,
            subtargets,
            options,
            module,
        };
        report.add_time("read symbols and data", start.elapsed());
        Ok(unit)
    }

    /// The subtarget of the module's data.
    pub fn subtarget(&self) -> &Subtarget {
        &self.subtargets.all[0]
    }

    pub fn subtarget_of(&self, function: SymbolId) -> &Subtarget {
        self.subtargets.of(&self.module, function)
    }

    pub fn pointer_bytes(&self) -> u8 {
        (self.subtarget().pointer().bits() / 8) as u8
    }

    /// Whether the condition holds for any of the module's functions.
    pub fn ever_holds(&self, condition: ConditionId) -> bool {
        self.subtargets.ever_holds(condition)
    }

    /// The numbers of the function's `blockaddress`es.
    pub fn block_addresses(&self, function: SymbolId) -> impl Iterator<Item = u32> {
        let first = self.block_addresses.partition_point(|entry| entry.0 < function);
        let own = self.block_addresses[first..].iter().take_while(move |entry| entry.0 == function);
        own.map(|entry| entry.1)
    }
}

//! Reads a module, and settles all that its functions share.

use super::Report;
use crate::debug;
use crate::emit::{ModuleEmitter, add_personality_pointers};
use crate::error::Error;
use crate::ir::Source;
use crate::lower::Symbols;
use crate::options::{self, ModuleOptions, Options, Subtargets, Triple};
use isel_ir::{Bodies, DataLayout, Module, SymbolId};
use isel_mc::Subtarget;
use isel_tables::Tables;
use std::time::Instant;

pub(super) struct Unit<'a> {
    pub asked: &'a Options,
    pub tables: &'static Tables,
    pub text: &'a [u8],
    pub module: Module<'a>,
    pub bodies: Box<dyn Bodies + 'a>,
    pub options: ModuleOptions,
    pub functions: Vec<SymbolId>,
    pub symbols: Symbols,
    pub subtargets: Subtargets,
    pub debug: Option<debug::ModuleInfo>,
    personalities: Vec<(SymbolId, SymbolId)>,
    /// An index into [`Tables::architectures`].
    architecture: usize,
}

/// Changes a module's symbols to suit the linker that will take it.
type Adapt<'a> = &'a dyn Fn(&mut isel_ir::Symbol<'_>) -> Result<(), isel_ir::Error>;

impl<'a> Unit<'a> {
    pub fn read(
        asked: &'a Options,
        source: Source<'a>,
        adapt: Adapt<'_>,
        report: &mut Report,
    ) -> Result<Self, Error> {
        let (start, text) = (Instant::now(), source.bytes);
        let tables = asked.target.tables;
        let mut triple = Triple::read(tables, asked.triple.as_deref(), text)?;
        let mode = &tables.architectures[triple.architecture];
        report.warnings.append(&mut triple.warnings);

        let located = |error| Error::located(error, text);
        let layout = DataLayout::parse(mode.data_layout).map_err(Error::new)?;
        let (mut module, bodies) = source.read(&layout).map_err(located)?;
        module.symbols.iter_mut().try_for_each(adapt).map_err(located)?;
        let shape = |layout: &DataLayout| {
            let order = if layout.big_endian { "big" } else { "little" };
            format!("{order}-endian with {}-bit pointers", layout.pointer_bits(0))
        };
        if shape(&module.layout) != shape(&layout) {
            let (theirs, name, ours) = (shape(&module.layout), mode.names[0], shape(&layout));
            let message = format!("this data layout is {theirs}, but {name} is {ours}");
            return Err(located(isel_ir::Error::new(module.layout_location.unwrap_or(0), message)));
        }

        let mut warnings = Vec::new();
        let elf = tables.output.architectures[triple.architecture].elf;
        let has_pointers = elf
            .is_some_and(|elf| !elf.exception_registers.is_empty() && elf.unwind_index.is_none());
        let personalities =
            if has_pointers { add_personality_pointers(&mut module) } else { Vec::new() };
        options::apply_annotations(&mut module, tables, &mut warnings);
        let mut choose = || {
            let attributes = module.attribute_sets.iter().flat_map(|set| &set.strings);
            options::check_names(tables, attributes, &module.mentions, &mut warnings)?;
            let mut options =
                ModuleOptions::read(tables, &module, asked.pic, &asked.flags, &mut warnings)?;
            options.features.append(&mut triple.features);
            Ok((Subtargets::new(asked, mode, &module, &options, &mut warnings)?, options))
        };
        let chosen = choose();
        report.warn(warnings, text);
        let (subtargets, options) = chosen.map_err(|problem| Error::at(problem, text))?;

        let is_described = !asked.flags.drops_debug_info && debug::ModuleInfo::is_asked(&module);
        let debug =
            is_described.then(|| debug::ModuleInfo::new(&module, &subtargets.all[0])).flatten();
        if is_described && debug.is_none() {
            let message = format!(
                "{} has no objects that can hold debug information, so it was dropped",
                tables.name
            );
            report.warn([(None, message)], text);
        }

        let unit = Self {
            debug,
            personalities,
            asked,
            tables,
            text,
            bodies,
            functions: module.defined_functions().collect(),
            symbols: Symbols::new(
                &module,
                &subtargets.all[0],
                &options,
                asked.flags.thread_address,
            ),
            architecture: triple.architecture,
            subtargets,
            options,
            module,
        };
        report.add_time("read symbols and data", start.elapsed());
        Ok(unit)
    }

    pub fn emitter(&self, report: &mut Report) -> Result<ModuleEmitter<'_>, Error> {
        let output = &self.tables.output.architectures[self.architecture];
        let new = || {
            let names = self.debug.as_ref().map(|debug| debug.section_names());
            let debug = names
                .as_ref()
                .zip(self.debug.as_ref())
                .map(|(names, debug)| (&names[..], &debug.files));
            let mut emitter = ModuleEmitter::new(
                &self.module,
                &self.subtargets,
                output,
                (self.asked, &self.options),
                debug,
            )?;
            emitter.personalities = &self.personalities;
            Ok(emitter)
        };
        report.timed("read symbols and data", new).map_err(|error| Error::located(error, self.text))
    }

    /// The subtarget of the module's data.
    pub fn subtarget(&self) -> &Subtarget {
        &self.subtargets.all[0]
    }
}

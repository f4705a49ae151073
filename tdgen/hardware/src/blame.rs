//! Turns failures into diagnostics, each at the record that is most likely at fault.
//!
//! A check of an instruction or a convention names its record. For one that is plain IR, the
//! suspects are the records without which it compiles to other code, and those come first that no
//! passing check depends on, and that the most failing ones do.

use crate::check::{
    self, CELL, Check, Entry, Failure, Home, Numbered, Settings, Stage, from_bytes,
};
use crate::machine::{Format, Machine};
use crate::tools::excerpt;
use crate::{Summary, leak};
use isel_tables::meaning::Value;
use isel_tables::output::Variant;
use isel_tables::{LibCall, Rule, Source, Step, Tables, Test};
use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;
use tdgen_lang::{Def, Diagnostic};

const MAX_INPUTS_SHOWN: usize = 8;
const MAX_SUSPECTS: usize = 4;
const MAX_SEARCHES: usize = 12;

pub fn diagnostics<'r>(
    machine: &Machine<'r>,
    failures: &[(&Check<'r>, &Failure)],
    passed: &[Numbered<'_, 'r>],
) -> Vec<Diagnostic> {
    let named = |check: &Check<'r>, failure: &Failure| match failure {
        Failure::Differs { cell, .. } => check.cells[*cell].1.or(check.record),
        _ => check.record,
    };
    let unnamed = failures.iter().filter(|it| named(it.0, it.1).is_none()).take(MAX_SEARCHES);
    let searched = Vec::from_iter(unnamed.map(|it| suspects(machine, it.0, passed)));
    let failures_with = |def| searched.iter().flatten().filter(|it| it.1 == def).count();

    let (mut errors, mut blamed, mut searches) = (Vec::new(), Vec::new(), searched.iter().cloned());
    for &(check, failure) in failures {
        let mut related = check.related.clone();
        if check.stage == Stage::Entry {
            related.extend(
                suspects(machine, check, &[]).into_iter().map(|it| {
                    (it.1, "the function is made with this, which nothing has tested yet")
                }),
            );
        }
        let Some(record) = named(check, failure).or_else(|| {
            let mut suspects = searches.next()?;
            suspects.sort_by_key(|&(rank, def)| (rank, Reverse(failures_with(def))));
            let first = suspects.first().map_or_else(|| machine.record(""), |it| it.1);
            related.extend(first.def("Field").ok().map(|def| (def, "it fills this kind of field")));
            let others = suspects
                .iter()
                .skip(1)
                .take(MAX_SUSPECTS - 1)
                .filter(|it| !it.0.is_cleared || suspects[0].0.is_cleared);
            related.extend(others.map(|it| (it.1, "the code also depends on this")));
            Some(first)
        }) else {
            continue;
        };
        if !blamed.contains(&record) {
            blamed.push(record);
            let error = record.explain(describe(machine, check, failure).at(record.span()));
            let related = related.into_iter().filter(|it| it.0 != record && !it.0.is_prelude());
            errors.push(
                related.fold(error, |error, (def, why)| error.with_secondary(def.span(), why)),
            );
        }
    }
    errors
}

fn describe(machine: &Machine<'_>, check: &Check<'_>, failure: &Failure) -> Diagnostic {
    let (error, verdict, source): (fn(String) -> Diagnostic, _, _) = match check.stage {
        Stage::Spills | Stage::Flags | Stage::Instructions => (
            |text| Diagnostic::error("wrong-meaning", text),
            "does not do what the description says",
            "the description",
        ),
        Stage::Entry | Stage::Registers | Stage::CallerSaved | Stage::Calls => {
            (|text| Diagnostic::error("wrong-convention", text), "goes wrong", "the test")
        }
        Stage::Relocations => (
            |text| Diagnostic::error("wrong-relocation", text),
            "goes wrong in an object, but not in assembly",
            "the test",
        ),
        Stage::Symbols | Stage::Frames | Stage::Operations => {
            (|text| Diagnostic::error("wrong-code", text), "goes wrong", "the test")
        }
    };
    let subject = &check.subject;
    let mut error = match failure {
        Failure::Refused(message) => error(format!("{subject} cannot be compiled: {message}")),
        Failure::Rejected(said) => {
            error(format!("{subject} cannot be assembled and linked")).with_note(excerpt(said))
        }
        Failure::Crashed(status) => error(format!("{subject} crashes"))
            .with_note(format!("the program ended with {status}")),
        Failure::Hung => error(format!("{subject} does not end"))
            .with_help("if the machine is only slow, raise --timeout"),
        Failure::Differs { trial, cell, wanted, found } => {
            let (trial, name) = (&check.trials[*trial], &check.cells[*cell].0);
            let given = trial.given.iter().filter(|it| {
                trial.given.len() <= MAX_INPUTS_SHOWN || check.cells[it.cell].0 == *name
            });
            let given = Vec::from_iter(given.map(|entry| match entry.base {
                Some(_) => format!("{} = an address", check.cells[entry.cell].0),
                None => format!("{} = {}", check.cells[entry.cell].0, entry.show(entry.value.bits)),
            }));
            let with = if given.is_empty() {
                String::new()
            } else {
                format!("with {}:\n", given.join(", "))
            };
            let whole = Entry { cell: *cell, bytes: CELL, value: Value::new(0), base: None };
            let is_the_difference =
                |it: &&Entry| it.cell == *cell && wanted[it.bytes..] == found[it.bytes..];
            let entry = trial.wanted.iter().find(is_the_difference);
            let unchanged = if entry.is_none() { ", as it was" } else { "" };
            let entry = entry.unwrap_or(&whole);
            let [wanted, found] =
                [wanted, found].map(|bytes| entry.show(from_bytes(machine, &bytes[..entry.bytes])));
            error(format!("{subject} {verdict}")).with_note(format!(
                "{with}{source} wants {wanted} in {name}{unchanged}\nthe machine gives {found}"
            ))
        }
    };
    if !check.note.is_empty() {
        error = error.with_note(&check.note);
    }
    let settings = check.settings;
    let syntax = match settings.format {
        Format::Assembly(variant) => {
            Some(format!("assembled from {} syntax", machine.tables.output.variants[variant].name))
        }
        Format::Object => None,
    };
    let home = match settings.home {
        Home::FixedProgram => None,
        Home::Program => Some("position-independent"),
        Home::SharedLibrary => Some("in a shared library"),
    };
    let model = settings.code_model.map(|(name, _)| format!("in the {name} code model"));
    let unusual = Vec::from_iter([home.map(String::from), model, syntax].into_iter().flatten());
    if unusual.is_empty() {
        error
    } else {
        error.with_note(format!("the code is {}", unusual.join(", and ")))
    }
}

/// A list in the tables whose entries can be put out of action.
#[derive(Clone, Copy)]
enum List {
    Relocations,
    LibCalls,
    Rules,
    Modifiers,
}

impl List {
    fn len(self, tables: &Tables) -> usize {
        match self {
            Self::Relocations => tables.output.relocations.len(),
            Self::LibCalls => tables.lib_calls.len(),
            Self::Rules => tables.rules.len(),
            Self::Modifiers => tables.output.modifiers.len(),
        }
    }

    fn spoil(self, mut tables: Tables, range: &Range<usize>) -> &'static Tables {
        match self {
            Self::Relocations => {
                let mut relocations = tables.output.relocations.to_vec();
                relocations[range.clone()].iter_mut().for_each(|it| it.elf_type ^= 1);
                tables.output.relocations = relocations.leak();
            }
            Self::Modifiers => {
                tables.output.variants = leak(tables.output.variants.iter().map(|variant| {
                    let mut modifiers = variant.modifiers.to_vec();
                    modifiers[range.clone()].fill(variant.modifiers[0]);
                    Variant { modifiers: modifiers.leak(), ..*variant }
                }));
            }
            Self::LibCalls => {
                let renamed = |(index, &call)| {
                    if range.contains(&index) {
                        LibCall { symbol: "spoiled", ..call }
                    } else {
                        call
                    }
                };
                tables.lib_calls = leak(tables.lib_calls.iter().enumerate().map(renamed));
            }
            Self::Rules => {
                let never = Test::ConstantIn { slot: 0, min: 1, max: 0 };
                tables.selection.steps =
                    leak(tables.selection.steps.iter().map(|&step| match step.test {
                        Test::Accept(rule) if range.contains(&(rule as usize)) => {
                            Step { test: never, ..step }
                        }
                        _ => step,
                    }));
            }
        }
        &leak([tables])[0]
    }

    /// The entries in `range` that the code of some checks depends on.
    fn used(
        self,
        machine: &Machine<'_>,
        settings: Settings,
        checks: &[Numbered<'_, '_>],
        range: Range<usize>,
    ) -> Vec<usize> {
        let compile = |tables| check::compile(machine, tables, settings, checks, &[]);
        let (usual, mut open, mut used) = (compile(machine.tables), vec![range], Vec::new());
        while let Some(range) = open.pop() {
            if range.is_empty() || compile(self.spoil(*machine.tables, &range)) == usual {
                continue;
            }
            let middle = range.start.midpoint(range.end);
            match range.len() {
                1 => used.push(range.start),
                _ => open.extend([middle..range.end, range.start..middle]),
            }
        }
        used
    }

    fn record<'r>(self, machine: &Machine<'r>, index: usize) -> Option<Def<'r>> {
        let (tables, records) = (machine.tables, machine.records);
        match self {
            Self::Relocations => {
                let relocation = tables.output.relocations[index];
                let modifier = relocation
                    .modifier
                    .map_or("NoModifier", |id| tables.output.modifiers[id.index()].name);
                let names =
                    |def: &Def<'_>, field, name| def.def(field).is_ok_and(|it| it.name() == name);
                records.defs_of("Relocation").into_iter().find(|def| {
                    def.int("Type") == Ok(relocation.elf_type.into())
                        && names(def, "Modifier", modifier)
                        && names(
                            def,
                            "Field",
                            tables.output.fixups[usize::from(relocation.fixup)].name,
                        )
                })
            }
            Self::Modifiers => records.def(tables.output.modifiers[index].name),
            Self::LibCalls => {
                let calls =
                    |def: &Def<'_>| def.string("Symbol") == Ok(tables.lib_calls[index].symbol);
                records.defs_of("LibCall").into_iter().rfind(calls)
            }
            Self::Rules => {
                let Rule { name, place, .. } = tables.rules[index];
                let is_there = |span| {
                    let at = records.sources().location(span);
                    at.line == place.line as usize
                        && Path::new(at.file).ends_with(tables.files[usize::from(place.file)])
                };
                let is_it = |def: &Def<'_>| {
                    is_there(def.span()) || def.instantiation_sites().into_iter().any(is_there)
                };
                records.def(name).or_else(|| records.defs_of("Pattern").into_iter().find(is_it))
            }
        }
    }
}

/// The least is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// It is no relocation, although the same code works in assembly.
    works_in_assembly: bool,
    /// A check that passes depends on it too.
    is_cleared: bool,
    /// The check is about symbols, and this rule does nothing special with them.
    is_beside_the_point: bool,
}

fn suspects<'r>(
    machine: &Machine<'r>,
    check: &Check<'r>,
    passed: &[Numbered<'_, 'r>],
) -> Vec<(Rank, Def<'r>)> {
    let (settings, is_in_object) = (check.settings, check.stage == Stage::Relocations);
    let is_alike = |it: &&Numbered<'_, '_>| {
        it.1.settings == settings && it.1.snippet.is_none() || it.1.stage == Stage::Entry
    };
    let passed = Vec::from_iter(passed.iter().filter(is_alike).copied());
    let mut suspects: Vec<(Rank, Def<'r>)> = Vec::new();
    for list in is_in_object.then_some(List::Relocations).into_iter().chain([
        List::LibCalls,
        List::Rules,
        List::Modifiers,
    ]) {
        for index in list.used(machine, settings, &[(0, check)], 0..list.len(machine.tables)) {
            let emits =
                if let List::Rules = list { machine.tables.rules[index].emits } else { &[] };
            let pseudos = Vec::from_iter(
                emits.iter().map(|it| it.instruction).filter(|&id| machine.is_pseudo(id)),
            );
            let modifies = emits
                .iter()
                .flat_map(|it| it.inputs)
                .any(|it| matches!(it, Source::Modified { .. }));
            let rank = Rank {
                works_in_assembly: is_in_object && !matches!(list, List::Relocations),
                is_cleared: !list.used(machine, settings, &passed, index..index + 1).is_empty(),
                is_beside_the_point: check.stage == Stage::Symbols
                    && pseudos.is_empty()
                    && !modifies,
            };
            let pseudos = pseudos.iter().map(|&id| machine.record(machine.instruction(id).name));
            for def in list.record(machine, index).into_iter().chain(pseudos) {
                suspects.extend(suspects.iter().all(|it| it.1 != def).then_some((rank, def)));
            }
        }
    }
    suspects
}

pub fn report_relocations(machine: &Machine<'_>, passed: &[Check<'_>], summary: &mut Summary) {
    let (output, list) = (&machine.tables.output, List::Relocations);
    let checks =
        Vec::from_iter(passed.iter().enumerate().filter(|it| it.1.stage == Stage::Relocations));
    let modules = checks.chunk_by(|a, b| a.1.settings == b.1.settings);
    let mut is_used = vec![false; output.relocations.len()];
    for module in modules {
        for (index, is_used) in is_used.iter_mut().enumerate() {
            *is_used = *is_used
                || machine.subtarget.holds(output.relocations[index].condition)
                    && !list
                        .used(machine, module[0].1.settings, module, index..index + 1)
                        .is_empty();
        }
    }
    summary.count(is_used.iter().filter(|&&it| it).count(), "relocations agree with the linker");
    let unused = output
        .relocations
        .iter()
        .zip(is_used)
        .filter(|it| !it.1 && machine.subtarget.holds(it.0.condition));
    let unused = Vec::from_iter(unused.map(|(it, _)| {
        format!("{} in {}", it.elf_type, output.fixups[usize::from(it.fixup)].name)
    }));
    summary.list("no test program needs these relocations", unused.iter().map(String::as_str));
}

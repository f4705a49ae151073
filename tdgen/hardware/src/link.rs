//! Links checks into programs, runs those, and finds the checks that fail.

use crate::check::{self, CELL, Check, Failure, Home, Need, Numbered, Settings, compile};
use crate::inject;
use crate::machine::{Format, Machine};
use crate::platform::{LIBRARY_FLAGS, Platform};
use crate::tools::End;
use crate::{MAX_ERRORS, Tested, blame, setup_error};
use isel_tables::Tables;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

const C_HEADER: &str = "#include <stdarg.h>\n#include <stdint.h>\nextern unsigned char tdgen_state[];\n\
    #define AT(type, cell) (*(type *)(tdgen_state + 16 * (cell)))\ntypedef void function(unsigned char *);\n\
    void tdgen_count_losses(function *);\n";

/// The checks that passed, and the optional ones that the compiler refused.
pub fn run<'r>(
    machine: &Machine<'r>,
    platform: &Platform,
    mut checks: Vec<Check<'r>>,
) -> Tested<(Vec<Check<'r>>, Vec<Check<'r>>)> {
    checks.sort_by_key(|check| (check.stage, check.settings));
    // A program must fit in memory, and its snippets in the tables.
    let room = if machine.pointer().bits() < 32 { 1 << 13 } else { 1 << 22 };
    let size = |check: &Check<'_>| {
        let entries: usize = check.trials.iter().map(|it| it.given.len() + it.wanted.len()).sum();
        let steps = check.snippet.as_ref().map_or(0, |snippet| snippet.steps.len());
        256 + CELL * entries + 4 * steps + check.ir.len() / 4 + check.c.len() / 4
    };
    let mut runner = Runner {
        machine,
        platform,
        failures: BTreeMap::new(),
        passed: Vec::new(),
        refused: Vec::new(),
        programs: 0,
    };
    for home in [Home::FixedProgram, Home::Program, Home::SharedLibrary] {
        let mut rest =
            &Vec::from_iter(checks.iter().enumerate().filter(|it| it.1.settings.home == home))[..];
        while !rest.is_empty() {
            let mut used = 0;
            let count = rest.iter().take_while(|it| (used < room, used += size(it.1)).0).count();
            runner.batch(&checks, rest.split_off(..count).unwrap_or_default())?;
        }
    }

    let Runner { failures, passed, refused, .. } = runner;
    if let Some(stage) = failures.keys().next().map(|&first| checks[first].stage) {
        let passed = Vec::from_iter(passed.iter().map(|&number| (number, &checks[number])));
        let failures = failures.iter().filter(|it| checks[*it.0].stage == stage);
        return Err(blame::diagnostics(
            machine,
            &Vec::from_iter(failures.map(|(&number, how)| (&checks[number], how))),
            &passed,
        ));
    }
    let (refused, passed) =
        checks.into_iter().enumerate().partition::<Vec<_>, _>(|it| refused.contains(&it.0));
    let checks = |numbered: Vec<(usize, _)>| numbered.into_iter().map(|it| it.1).collect();
    Ok((checks(passed), checks(refused)))
}

struct Runner<'a, 'r> {
    machine: &'a Machine<'r>,
    platform: &'a Platform,
    /// By the numbers of checks, which are in order of stage.
    failures: BTreeMap<usize, Failure>,
    passed: Vec<usize>,
    refused: Vec<usize>,
    programs: usize,
}

/// The tables for some checks, and the numbers of those that have a snippet.
struct Batch {
    tables: &'static Tables,
    snippets: Vec<usize>,
}

impl Batch {
    fn new(machine: &Machine<'_>, checks: &[Numbered<'_, '_>]) -> Self {
        let (snippets, bodies): (_, Vec<_>) =
            checks.iter().filter_map(|it| Some((it.0, it.1.snippet.as_ref()?))).unzip();
        Self { tables: inject::tables(machine, &bodies), snippets }
    }
}

impl<'r> Runner<'_, 'r> {
    fn batch(&mut self, all: &[Check<'r>], checks: &[Numbered<'_, 'r>]) -> Tested {
        let batch = Batch::new(self.machine, checks);
        let (mut rest, mut is_in_trouble) = (checks.to_vec(), false);
        loop {
            let last_stage = self.failures.keys().next().map(|&first| all[first].stage);
            let errors = self
                .failures
                .keys()
                .filter(|&&number| Some(all[number].stage) == last_stage)
                .count();
            rest.retain(|(number, check)| {
                let matters = last_stage.is_none_or(|last| {
                    check.stage < last || check.stage == last && errors < MAX_ERRORS
                });
                matters && !self.failures.contains_key(number) && !self.refused.contains(number)
            });
            if rest.is_empty() {
                return Ok(());
            }
            self.programs += usize::from(!is_in_trouble);
            is_in_trouble = true;
            match self.build(&batch, &rest)? {
                Built::Program(program) => {
                    let reached = self.execute(&program, &rest)?;
                    rest.drain(..reached);
                }
                Built::Library => self.passed.extend(rest.drain(..).map(|it| it.0)),
                Built::Without => {}
                Built::Rejected(said) if self.leave_out_missing_math(&batch, &rest, &said) => {}
                Built::Rejected(said) => self.find_rejected(&batch, &rest, said)?,
            }
        }
    }

    /// Notes which of some checks the compiler refuses, given that it refuses them together.
    fn find_refused(&mut self, batch: &Batch, checks: &[Numbered<'_, 'r>], message: String) {
        let (machine, settings) = (self.machine, checks[0].1.settings);
        if let [(number, check)] = *checks {
            let as_text = Settings { format: Format::Assembly(0), ..settings };
            let is_optional = check.need == Need::Optional
                || check.need == Need::AsInAssembly
                    && compile(machine, batch.tables, as_text, checks, &batch.snippets).is_err();
            // A description may go without a feature, but what it selects must make sense.
            let is_broken = check.snippet.is_none()
                && ["no template of", "bad machine code"].iter().any(|it| message.contains(it));
            match is_optional && !is_broken {
                true => self.refused.push(number),
                false => drop(self.failures.insert(number, Failure::Refused(message))),
            }
            return;
        }
        let mut is_explained = false;
        for half in checks.chunks(checks.len().div_ceil(2)) {
            let refusals = self.failures.values().filter(|it| matches!(it, Failure::Refused(_)));
            // One is enough to go on with, and the search is slow if all are refused alike.
            if !(is_explained && refusals.count() >= MAX_ERRORS && half[0].1.need == Need::Always)
                && let Err(message) =
                    compile(machine, batch.tables, settings, half, &batch.snippets)
            {
                self.find_refused(batch, half, message);
                is_explained = true;
            }
        }
        if !is_explained {
            self.failures.insert(checks[0].0, Failure::Refused(message));
        }
    }

    /// Whether the linker missed mathematical functions that are no fault of the description.
    fn leave_out_missing_math(
        &mut self,
        batch: &Batch,
        checks: &[Numbered<'_, 'r>],
        said: &str,
    ) -> bool {
        let has_word = |text: &str, word| {
            text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(|it| it == word)
        };
        let usual =
            self.machine.records.defs_of("LibCall").into_iter().filter(|def| def.is_prelude());
        let missing = Vec::from_iter(
            usual.filter_map(|def| def.string("Symbol").ok()).filter(|&name| has_word(said, name)),
        );
        let known = self.refused.len();
        for &(number, check) in
            checks.iter().filter(|it| it.1.needs_math_library && !missing.is_empty())
        {
            let as_text = Settings { format: Format::Assembly(0), ..check.settings };
            let text = compile(self.machine, batch.tables, as_text, &[(number, check)], &[])
                .unwrap_or_default();
            if missing.iter().any(|name| has_word(&String::from_utf8_lossy(&text), name)) {
                self.refused.push(number);
            }
        }
        self.refused.len() > known
    }

    /// Finds the first check with which the program does not link.
    fn find_rejected(
        &mut self,
        batch: &Batch,
        checks: &[Numbered<'_, 'r>],
        mut said: String,
    ) -> Tested {
        let (mut good, mut bad) = (0, checks.len());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            match self.build(batch, &checks[good..middle])? {
                Built::Rejected(again) => (bad, said) = (middle, again),
                _ => good = middle,
            }
        }
        self.failures.insert(checks[good].0, Failure::Rejected(said));
        // The checks after it may all be rejected alike, and each search takes many links.
        self.refused.extend(checks[bad..].iter().map(|it| it.0));
        Ok(())
    }

    fn build(&mut self, batch: &Batch, checks: &[Numbered<'_, 'r>]) -> Tested<Built> {
        let (machine, tools, name) =
            (self.machine, &self.platform.tools, format!("program{}", self.programs));
        let mut modules: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &(number, check) in checks {
            modules.entry((check.settings, check.need)).or_default().push((number, check));
        }
        let (mut files, mut is_whole) = (Vec::new(), true);
        let extension = |format| if format == Format::Object { "o" } else { "s" };
        for (index, ((settings, _), checks)) in modules.iter().enumerate() {
            match compile(machine, batch.tables, *settings, checks, &batch.snippets) {
                Ok(code) => files.push(
                    tools
                        .write(&format!("{name}-{index}.{}", extension(settings.format)), &code)?,
                ),
                Err(message) => {
                    self.find_refused(batch, checks, message);
                    is_whole = false;
                }
            }
        }
        if !is_whole {
            return Ok(Built::Without);
        }

        let home = checks[0].1.settings.home;
        if home == Home::SharedLibrary {
            let library = tools.path(&format!("{name}.so"));
            match tools.cc(LIBRARY_FLAGS, &files, &library)? {
                Err(said) => return Ok(Built::Rejected(said)),
                Ok(()) if !self.platform.runs_libraries => return Ok(Built::Library),
                Ok(()) => files = vec![library],
            }
        }
        files.insert(0, self.platform.harness.clone());

        // The C compiler would take far longer over the script than ours does.
        let script = check::script(machine, &Vec::from_iter(checks.iter().map(|it| it.1)));
        let mut ir = format!("@tdgen_script = constant [{} x i8] c\"", script.len()).into_bytes();
        let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
        ir.extend(
            script
                .iter()
                .flat_map(|byte| [b'\\', digit(byte >> 4), digit(byte & 15)])
                .chain([b'"']),
        );
        let compiler = machine.compiler(machine.tables, machine.format);
        let code = if machine.format == Format::Object {
            compiler.object(ir)
        } else {
            compiler.assembly(ir)
        };
        let code = code.map_err(|error| setup_error(error.message()))?;
        files.push(tools.write(&format!("{name}-script.{}", extension(machine.format)), &code)?);

        let (mut c, mut table) = (String::from(C_HEADER), String::new());
        for (number, check) in checks {
            _ = write!(
                c,
                "function check{number};\n{}",
                check.c.replace("NAME", &format!("check{number}"))
            );
            _ = writeln!(table, "  check{number},");
        }
        files.insert(
            0,
            tools.write(
                &format!("{name}.c"),
                format!("{c}function *const tdgen_checks[] = {{\n{table}}};\n").as_bytes(),
            )?,
        );
        let flags = [&["-O1", "-w"], self.platform.link_flags(home)].concat();
        let program = tools.path(&name);
        Ok(tools
            .cc(&flags, &files, &program)?
            .map_or_else(Built::Rejected, |()| Built::Program(program)))
    }

    /// Runs a program, and says how many of its checks it reached.
    fn execute(&mut self, program: &std::path::Path, checks: &[Numbered<'_, 'r>]) -> Tested<usize> {
        let (lines, end) = self.platform.tools.run(program, "tdgen ")?;
        let (mut reached, mut has_ended) = (0, false);
        for line in &lines {
            match Vec::from_iter(line.split(' '))[..] {
                ["tdgen", "starts", index]
                    if reached < checks.len() && index.parse() == Ok(reached) =>
                {
                    reached += 1
                }
                ["tdgen", "ends"] => has_ended = reached == checks.len(),
                ["tdgen", "differs", _, trial, cell, wanted, found] if reached > 0 => {
                    let (number, check) = checks[reached - 1];
                    let failure = difference(check, trial, cell, wanted, found);
                    self.failures.insert(
                        number,
                        failure
                            .unwrap_or_else(|| Failure::Crashed("it spoiled the harness".into())),
                    );
                }
                _ => {}
            }
        }
        // Code can bring a program down before `main`, by what it asks of the dynamic linker.
        if !has_ended && reached == 0 && checks.len() > 1 {
            return self.narrow(checks);
        }
        if !has_ended {
            reached = reached.max(1);
            let failure = if let End::Exited(status) = end {
                Failure::Crashed(status)
            } else {
                Failure::Hung
            };
            self.failures.entry(checks[reached - 1].0).or_insert(failure);
        }
        self.passed.extend(
            checks[..reached]
                .iter()
                .map(|it| it.0)
                .filter(|number| !self.failures.contains_key(number)),
        );
        Ok(reached)
    }

    /// Runs each half of some checks as a program of its own, until one fails.
    fn narrow(&mut self, checks: &[Numbered<'_, 'r>]) -> Tested<usize> {
        let batch = Batch::new(self.machine, checks);
        let known = self.failures.len();
        for half in checks.chunks(checks.len().div_ceil(2)) {
            if self.failures.len() == known
                && let Built::Program(program) = self.build(&batch, half)?
            {
                self.execute(&program, half)?;
            }
        }
        if self.failures.len() == known {
            self.failures.insert(checks[0].0, Failure::Crashed("the program did not start".into()));
        }
        Ok(checks.len())
    }
}

enum Built {
    Program(PathBuf),
    /// One that cannot be loaded.
    Library,
    /// The compiler refused some checks, which have been noted.
    Without,
    Rejected(String),
}

fn difference(
    check: &Check<'_>,
    trial: &str,
    cell: &str,
    wanted: &str,
    found: &str,
) -> Option<Failure> {
    let bytes = |text: &str| {
        (0..CELL)
            .map(|n| u8::from_str_radix(text.get(2 * n..2 * n + 2)?, 16).ok())
            .collect::<Option<_>>()
    };
    Some(Failure::Differs {
        trial: trial.parse().ok().filter(|&trial| trial < check.trials.len())?,
        cell: cell.parse().ok().filter(|&cell| cell < check.cells.len())?,
        wanted: bytes(wanted)?,
        found: bytes(found)?,
    })
}

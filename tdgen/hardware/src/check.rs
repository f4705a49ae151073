//! A check is a function of one pointer, to a *state* of 16-byte cells. A trial gives some cells
//! their values, calls the function, and wants values in some cells. No other cell may change.
//! harness.c runs the trials, from a script that is made here.

use crate::inject::{INTRINSIC, Snippet};
use crate::machine::{Format, Machine};
use isel_tables::eval::mask;
use isel_tables::meaning::Value;
use isel_tables::{Tables, Ty};
use std::fmt::Write;
use tdgen_lang::Def;

pub const CELL: usize = 16;
pub const MAX_CELLS: usize = 160;

/// Each stage leans on those before it, so only the first that fails is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// C can call a function that takes a pointer.
    Entry,
    Registers,
    /// What tests of instructions are built from.
    Spills,
    Flags,
    Instructions,
    CallerSaved,
    /// In assembly.
    Symbols,
    /// The same in objects.
    Relocations,
    Frames,
    Calls,
    Operations,
}

/// What it means if the compiler refuses a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// An error.
    Always,
    /// An error, if it accepts the same in assembly.
    AsInAssembly,
    Optional,
}

/// What a check's code is linked into. All but the first need it to be position-independent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    FixedProgram,
    Program,
    SharedLibrary,
}

/// How a check is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Settings {
    pub home: Home,
    pub format: Format,
    /// Its name, and its number in IR.
    pub code_model: Option<(&'static str, u8)>,
}

/// What an address is counted from, in the order of harness.c.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    State,
    Array,
    ThreadArray,
    Function,
    UsesRegisters,
}

/// What is at the start of a cell.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub cell: usize,
    pub bytes: usize,
    pub value: Value,
    pub base: Option<Base>,
}

impl Entry {
    pub fn new(cell: usize, ty: Ty, bits: u128) -> Self {
        Self::loose(cell, ty, Value::new(bits))
    }

    pub fn loose(cell: usize, ty: Ty, value: Value) -> Self {
        Self { cell, bytes: ty.bytes() as usize, value: value.low(8 * ty.bytes()), base: None }
    }

    pub fn address(cell: usize, pointer: Ty, base: Base, offset: usize) -> Self {
        Self { base: Some(base), ..Self::new(cell, pointer, offset as u128) }
    }

    pub fn show(&self, bits: u128) -> String {
        let digit = |place: usize| match self.value.undefined >> (4 * place) & 15 {
            15 => '_',
            undefined => {
                char::from_digit((bits >> (4 * place) & 15 & !undefined) as u32, 16).unwrap_or('?')
            }
        };
        let digits = String::from_iter((0..2 * self.bytes).rev().map(digit));
        format!("0x{}", digits.trim_start_matches('_'))
    }
}

#[derive(Clone, Default)]
pub struct Trial {
    pub given: Vec<Entry>,
    pub wanted: Vec<Entry>,
}

#[derive(Clone)]
pub struct Check<'r> {
    pub stage: Stage,
    pub need: Need,
    /// It is left out if the platform lacks a function that one of the prelude's `LibCall`s names.
    pub needs_math_library: bool,
    pub settings: Settings,
    /// What is tested, in words that can start a sentence.
    pub subject: String,
    /// Where `NAME` stands in these two, each check gets a name of its own. One of them defines the
    /// function `NAME`.
    pub ir: String,
    pub c: String,
    /// What `SNIPPET` stands for in the IR.
    pub snippet: Option<Snippet>,
    /// The name of each cell that is compared, and the record to blame if that is not the check's.
    pub cells: Vec<(String, Option<Def<'r>>)>,
    pub trials: Vec<Trial>,
    /// With none, the rules that the IR uses are searched.
    pub record: Option<Def<'r>>,
    /// Other records that may be at fault, and why.
    pub related: Vec<(Def<'r>, &'static str)>,
    pub note: String,
}

impl<'r> Check<'r> {
    pub fn new(
        machine: &Machine<'r>,
        stage: Stage,
        subject: impl Into<String>,
        ir: String,
    ) -> Self {
        Self {
            stage,
            need: Need::Always,
            needs_math_library: false,
            settings: Settings {
                home: Home::FixedProgram,
                format: machine.format,
                code_model: None,
            },
            subject: subject.into(),
            ir,
            c: String::new(),
            snippet: None,
            cells: Vec::new(),
            trials: Vec::new(),
            record: None,
            related: Vec::new(),
            note: String::new(),
        }
    }

    /// Adds a cell, and gives its number.
    pub fn cell(&mut self, name: impl Into<String>) -> usize {
        self.cells.push((name.into(), None));
        self.cells.len() - 1
    }

    /// One with two cells, `%in` and `%out`, a body that ends in a return, and one trial.
    pub fn simple(
        machine: &Machine<'r>,
        stage: Stage,
        subject: impl Into<String>,
        body: &str,
        given: &[Entry],
        wanted: Entry,
    ) -> Self {
        let ir = format!(
            "define void @NAME(ptr %in) {{\n%out = getelementptr i8, ptr %in, i32 {CELL}\n{body}\nret void\n}}\n"
        );
        let mut check = Self::new(machine, stage, subject, ir);
        check.cell("the input");
        check.cell("the result");
        check.trials.push(Trial { given: given.to_vec(), wanted: vec![wanted] });
        check
    }
}

pub enum Failure {
    /// By our compiler.
    Refused(String),
    /// By the assembler or the linker.
    Rejected(String),
    Crashed(String),
    Hung,
    Differs {
        trial: usize,
        cell: usize,
        wanted: Vec<u8>,
        found: Vec<u8>,
    },
}

/// A check, and the number in its name.
pub type Numbered<'a, 'r> = (usize, &'a Check<'r>);

/// Compiles checks that have the same settings. A snippet's number is its check's in `snippets`.
pub fn compile(
    machine: &Machine<'_>,
    tables: &'static Tables,
    settings: Settings,
    checks: &[Numbered<'_, '_>],
    snippets: &[usize],
) -> Result<Vec<u8>, String> {
    let mut ir =
        format!("@tdgen_state = external dso_local global [{} x i8], align 64\n", MAX_CELLS * CELL);
    if let Some((_, number)) = settings.code_model {
        _ = writeln!(
            ir,
            "!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"Code Model\", i32 {number}}}"
        );
    }
    let mut declared = Vec::new();
    for (number, check) in checks {
        let snippet = format!("{INTRINSIC}{}", snippets.binary_search(number).unwrap_or(0));
        for line in check.ir.lines() {
            // Checks share what the harness and the C library define.
            if (line.starts_with('@') || line.starts_with("declare"))
                && !line.contains("NAME")
                && !line.contains("SNIPPET")
            {
                let name = line.split(['@', '(']).nth(1).and_then(|rest| rest.split(' ').next());
                if declared.contains(&name) {
                    continue;
                }
                declared.push(name);
            }
            _ = writeln!(
                ir,
                "{}",
                line.replace("NAME", &format!("check{number}")).replace("SNIPPET", &snippet)
            );
        }
    }
    let compiler = machine
        .compiler(tables, settings.format)
        .verify(checks.iter().all(|it| it.1.snippet.is_none()))
        .position_independent(settings.home != Home::FixedProgram);
    let code =
        if settings.format == Format::Object { compiler.object(ir) } else { compiler.assembly(ir) };
    code.map_err(|error| error.message().to_owned())
}

/// The words of a script, as in harness.c.
#[derive(Clone, Copy)]
enum Word {
    Give,
    Want,
    Mask,
    Relocate,
    Call,
    Compare,
    Start,
    End,
}

pub fn script(machine: &Machine<'_>, checks: &[&Check<'_>]) -> Vec<u8> {
    let mut script = Vec::new();
    let put = |script: &mut Vec<u8>, array: Word, entry: &Entry, bits: u128, base: Option<Base>| {
        script.extend([array as u8, entry.cell as u8, entry.bytes as u8]);
        script.extend(&to_bytes(machine, bits, entry.bytes)[..entry.bytes]);
        if let Some(base) = base {
            let spare = entry.bytes - machine.pointer().bytes() as usize;
            let offset = if machine.is_big_endian() { spare } else { 0 };
            script.extend([
                Word::Relocate as u8,
                array as u8,
                entry.cell as u8,
                offset as u8,
                base as u8,
            ]);
        }
    };
    for check in checks {
        script.extend([Word::Start as u8, check.cells.len() as u8]);
        for trial in &check.trials {
            for entry in &trial.given {
                put(&mut script, Word::Give, entry, entry.value.bits, entry.base);
            }
            script.push(Word::Call as u8);
            for entry in &trial.wanted {
                let all = mask(8 * entry.bytes as u32);
                if entry.value.undefined & all != all {
                    put(&mut script, Word::Want, entry, entry.value.bits, entry.base);
                }
                if entry.value.undefined & all != 0 {
                    put(&mut script, Word::Mask, entry, !entry.value.undefined, None);
                }
            }
            script.push(Word::Compare as u8);
        }
    }
    script.push(Word::End as u8);
    script
}

/// A number of `count` bytes as the machine stores it, and then padding.
pub fn to_bytes(machine: &Machine<'_>, bits: u128, count: usize) -> [u8; CELL] {
    let mut bytes = bits.to_le_bytes();
    if machine.is_big_endian() {
        bytes[..count].reverse();
    }
    bytes
}

pub fn from_bytes(machine: &Machine<'_>, bytes: &[u8]) -> u128 {
    let push = |bits: u128, byte: &u8| bits << 8 | u128::from(*byte);
    if machine.is_big_endian() {
        bytes.iter().fold(0, push)
    } else {
        bytes.iter().rev().fold(0, push)
    }
}

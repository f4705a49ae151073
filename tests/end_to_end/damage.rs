//! Small, seeded versions of the fuzz targets: damaged input is compiled or refused, never a panic.

use crate::machines::{self, ARMV7, DSP, I686, RISCV64, X86_64};
use fastrand::Rng;
use isel_core::{Compiler, Target};
use regex_lite::Regex;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

const NUMBERS: [&str; 9] =
    ["0", "1", "-1", "3", "64", "129", "65536", "2147483648", "18446744073709551615"];
const TYPES: [&str; 12] = [
    "i1", "i7", "i64", "i128", "i200", "half", "double", "fp128", "ptr", "<3 x i8>", "<4 x i1>",
    "{}",
];

/// One to three edits, each of a word or a line.
fn damaged(text: &str, rng: &mut Rng) -> String {
    let word = Regex::new(r#"[%@$!]?[\w.]+|"[^"\n]*"|\S"#).unwrap();
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..4) {
        let words: Vec<_> = word.find_iter(&text).collect();
        let (chosen, lines) = (words[rng.usize(..words.len())], Vec::from_iter(text.lines()));
        let (range, first) = (chosen.range(), chosen.as_str().as_bytes()[0]);
        let is_alike = |other: u8| {
            other == first || other.is_ascii_alphabetic() && first.is_ascii_alphabetic()
        };
        let alike: Vec<_> =
            words.iter().filter(|other| is_alike(other.as_str().as_bytes()[0])).collect();
        let new = match rng.u8(..8) {
            _ if first.is_ascii_digit() => NUMBERS[rng.usize(..NUMBERS.len())].to_owned(),
            0 => String::new(),
            1 => format!("{}\n{}\n", chosen.as_str(), lines[rng.usize(..lines.len())]),
            2 | 3 => {
                // Changing a type everywhere often leaves the IR valid.
                let old = Regex::new(&format!(
                    r"\b{}\b",
                    ["i8", "i16", "i32", "i64", "float"][rng.usize(..5)]
                ));
                text =
                    old.unwrap().replace_all(&text, TYPES[rng.usize(..TYPES.len())]).into_owned();
                continue;
            }
            _ => alike[rng.usize(..alike.len())].as_str().to_owned(),
        };
        text.replace_range(range, &new);
    }
    text
}

pub fn keep_if_it_panics(name: &str, text: &(impl AsRef<[u8]> + ?Sized), work: impl FnOnce()) {
    if catch_unwind(AssertUnwindSafe(work)).is_err() {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::write(&path, text).unwrap();
        panic!("the input is in {}", path.display());
    }
}

fn compile(compiler: Compiler, ir: &str, rng: &mut Rng) -> bool {
    let compiler = compiler.optimize(rng.bool()).position_independent(rng.bool()).verify(true);
    let result = if rng.bool() { compiler.assembly(ir) } else { compiler.object(ir) };
    result
        .inspect_err(|error| assert!(!error.message().contains("bad machine code"), "{error}"))
        .is_ok()
}

#[test]
fn damaged_ir() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders =
        ["inputs", "simulated", "../targets/cli/tests/cli/inputs", "../isel-core/ir/tests/reader"];
    let entries = folders.into_iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    paths.sort();
    let mut compiled = 0;
    for seed in machines::seeds(600) {
        let mut rng = Rng::with_seed(seed);
        let ir = damaged(&fs::read_to_string(&paths[rng.usize(..paths.len())]).unwrap(), &mut rng);
        let machine = [&X86_64, &I686, &ARMV7, &RISCV64, &DSP][rng.usize(..5)];
        keep_if_it_panics(&format!("{}-{seed}.ll", machine.name), &ir, || {
            compiled += u32::from(compile(
                Compiler::new(machine.target).triple(machine.triple),
                &ir,
                &mut rng,
            ));
        });
    }
    assert!(compiled > 0);
}

#[test]
fn damaged_descriptions() {
    let files = DSP.target.sources[1..].iter().chain(&DSP.target.sources[..1]);
    let whole: String = files
        .flat_map(|file| file.1.lines())
        .filter(|line| !line.starts_with("include"))
        .map(|line| format!("{}\n", line.split("//").next().unwrap()))
        .collect();
    let mut accepted = 0;
    for seed in machines::seeds(100) {
        let mut rng = Rng::with_seed(seed);
        let text = format!("include \"llvm/Target/Target.td\"\n{}", damaged(&whole, &mut rng));
        keep_if_it_panics(&format!("{seed}.td"), &text, || {
            let outcome = tdgen::Build::from_text("damaged.td", &text).compile();
            assert_eq!(outcome.has_errors(), outcome.to_string().contains("error["));
            if let Some(tables) = outcome.tables() {
                // What is accepted may be wrong, but it must not crash the compiler.
                let compiler = Compiler::new(&Target { tables, ..*DSP.target }).verify(rng.bool());
                accepted +=
                    u32::from(compiler.object(include_str!("../simulated/signals.ll")).is_ok());
            }
        });
    }
    assert!(accepted > 0);
}

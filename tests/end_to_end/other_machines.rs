//! Kinds of machine that we do not ship, made from the template of `tdgen new` and simulated.

use crate::machines::{DSP, Machine};
use crate::operations;
use isel_core::{Compiler, Target};
use regex_lite::Regex;
use std::fs;

const NO_OBJECTS: (&str, &str) = (r".*(let Elf|Relocation<).*", "");

/// The template, with each pattern replaced.
fn toy_with(edits: &[(&str, &str)]) -> Machine {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Toy.td", "ToyCalls.td", "ToyInstructions.td", "ToyRegisters.td"] {
        let path = format!("{}/../targets/cli/template/{name}", env!("CARGO_MANIFEST_DIR"));
        let edit = |text: String, (old, new): &(&str, &str)| {
            Regex::new(old).unwrap().replace_all(&text, regex_lite::NoExpand(new)).into_owned()
        };
        fs::write(
            folder.path().join(name),
            edits.iter().fold(fs::read_to_string(path).unwrap(), edit),
        )
        .unwrap();
    }
    let outcome = tdgen::Build::new(folder.path().join("Toy.td")).compile();
    assert!(outcome.diagnostics().is_empty(), "{outcome}");
    let target = Box::leak(Box::new(Target { tables: outcome.tables().unwrap(), ..*DSP.target }));
    Machine { name: "toy", target, triple: "toy", features: "", ..DSP }
}

fn check(machine: &Machine) {
    // Small programs, which fit in 64 KiB.
    operations::check_programs(machine, 80, 2, 2);
    let compiler = Compiler::new(machine.target).triple("toy").verify(true);
    let ended = compiler.simulate(include_str!("../simulated/signals.ll"), "crc", &[9]);
    assert_eq!(ended.unwrap().result as u32, 0xcbf43926);
}

#[test]
fn the_template_itself() {
    check(&toy_with(&[]));
}

#[test]
fn more_than_64_registers_are_all_used() {
    let machine = toy_with(&[
        NO_OBJECTS,
        ("foreach n = 0...11", "foreach n = 0...99"),
        (r#""R%u", 0, 11"#, r#""R%u", 0, 99"#),
        (r".*(let Inst|bits<\d+> \w+( = 0)?;).*", ""),
    ]);
    check(&machine);
    let loads: String = (0..90).map(|n| format!("%v{n} = load volatile i32, ptr %p\n")).collect();
    let stores: String = (0..90).map(|n| format!("store volatile i32 %v{n}, ptr %p\n")).collect();
    let ir = format!("define void @f(ptr %p) {{\n{loads}{stores}ret void\n}}");
    let text = Compiler::new(machine.target).triple("toy").assembly(&ir).unwrap();
    assert!(!String::from_utf8(text).unwrap().contains("sp"));
}

#[test]
fn big_endian() {
    check(&Machine { is_big_endian: true, ..toy_with(&[("\"e-p:32", "\"E-p:32"), NO_OBJECTS]) });
}

#[test]
fn sixteen_bits_and_a_pushed_return_address() {
    check(&toy_with(&[
        NO_OBJECTS,
        (r"\bi32\b", "i16"),
        ("e-p:32:32-i64:32-f64:32-n32-S64", "e-p:16:16-i32:16-i64:16-f32:16-f64:16-n16-S64"),
        ("<4, 4>", "<2, 2>"),
        ("isUInt<5>", "isUInt<4>"),
        (
            r"(?s)// An instruction with no pattern.*// An addition whose.*?\n",
            "def : Pat<(i16 globaladdr:$s), (LI $s)>;\n",
        ),
        (r"def (LH|SH) .*|Template<\[\(LUI.*", ""),
        ("let LinkRegister = LR", "let ReturnAddressBytes = 2"),
        (r", (Defs|Uses) = \[LR\]", ""),
    ]));
}

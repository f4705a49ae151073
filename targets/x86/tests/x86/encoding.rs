//! Every instruction's bytes mean what its text means to the assembler, in both syntaxes.

use crate::{cc, samples};
use iced_x86::{Decoder, Formatter, IntelFormatter, Mnemonic};
use object::{Object, ObjectSection};

const SAMPLES: usize = 6;

/// The text and the length of each instruction. Branches are left with only their mnemonics, as
/// the assembler chooses their lengths.
fn disassemble(object: &[u8], bitness: u32) -> Vec<(String, usize)> {
    let file = object::File::parse(object).unwrap();
    let code = file.section_by_name(".text").unwrap().data().unwrap();
    let mut formatter = IntelFormatter::new();
    let decoded = Decoder::new(bitness, code, 0).into_iter();
    decoded
        .filter(|instruction| instruction.mnemonic() != Mnemonic::Nop)
        .map(|instruction| {
            assert!(!instruction.is_invalid());
            if instruction.near_branch_target() != 0 {
                return (format!("{:?}", instruction.mnemonic()), 0);
            }
            let mut text = String::new();
            formatter.format(&instruction, &mut text);
            // The assembler has a shorter move between the accumulator and a fixed address.
            let is_absolute = text.starts_with("mov ")
                && text.contains('[')
                && instruction.memory_base() == iced_x86::Register::None;
            (text, if is_absolute { 0 } else { instruction.len() })
        })
        .collect()
}

fn check_mode(bitness: u32) {
    let (subtarget, mut random) =
        (samples::subtarget(bitness), fastrand::Rng::with_seed(bitness.into()));
    let template = |instruction| {
        let step = |_| {
            samples::step(instruction, &samples::operands(&subtarget, instruction, &mut random))
        };
        format!("(PAUSE), {}", Vec::from_iter((0..SAMPLES).map(step)).join(", "))
    };
    let templates: Vec<_> = samples::instructions(&subtarget).map(template).collect();
    let count = templates.len();
    assert!(count > 500, "only {count} instructions");
    let (_, compiler, ir) = samples::program(&subtarget, &templates);

    let ours = disassemble(&compiler.object(&ir).unwrap(), bitness);
    assert!(ours.len() > count * SAMPLES);
    for syntax in ["att", "intel"] {
        let text = compiler.clone().syntax(syntax).assembly(&ir).unwrap();
        let dir = tempfile::tempdir().unwrap();
        cc(dir.path(), &[("all.s", &text)], &["-c", &format!("-m{bitness}")]);
        let theirs = disassemble(&std::fs::read(dir.path().join("all.o")).unwrap(), bitness);
        let differences: Vec<_> = ours.iter().zip(&theirs).filter(|(a, b)| a != b).collect();
        assert!(
            differences.is_empty(),
            "ours, and the assembler's from {syntax}: {differences:#?}"
        );
        assert_eq!(ours.len(), theirs.len());
    }
}

#[test]
fn bytes_agree_with_text_in_64_bit_mode() {
    check_mode(64);
}

#[test]
fn bytes_agree_with_text_in_32_bit_mode() {
    check_mode(32);
}

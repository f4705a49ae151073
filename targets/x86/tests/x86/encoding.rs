//! Every instruction's bytes mean what its text means to the assembler, in both syntaxes.

use crate::{cc, extended_with};
use iced_x86::{Decoder, Formatter, IntelFormatter, Mnemonic};
use isel_core::Compiler;
use isel_core::subtarget::Subtarget;
use isel_core::tables::output::Encoding;
use isel_core::tables::{Instruction, OperandKind, evaluate};
use object::{Object, ObjectSection};
use std::fmt::Write;

const SAMPLES: usize = 6;
const NUMBERS: [i64; 14] =
    [0, 1, 2, 7, -1, 127, 128, -128, -129, 255, 0x7fff, -0x8000_0000, 0x7fff_ffff, 0x12_3456_789a];

/// One use of `instruction` with random operands, as a step of a template.
fn sample(subtarget: &Subtarget, instruction: &Instruction, random: &mut fastrand::Rng) -> String {
    let tables = subtarget.tables;
    let mut operands: Vec<String> = Vec::new();
    for operand in instruction.operands {
        let is_part = |part| operand.name.ends_with(part);
        operands.push(match operand.kind {
            _ if is_part(".scale") => (1 << random.u8(0..4)).to_string(),
            _ if is_part(".index") && random.bool() => {
                *operands.last_mut().unwrap() = "1".into();
                "zero_reg".into()
            }
            _ if is_part(".base") && random.u8(0..6) == 0 => "zero_reg".into(),
            _ if operand.name == "target" && instruction.name.ends_with("pcrel32") => {
                "$here".into()
            }
            _ if instruction.name == "TAILJMPd" => "$here".into(),
            OperandKind::Block => "$here".into(),
            OperandKind::Register { tied_to: Some(output), .. } => {
                operands[output as usize].clone()
            }
            OperandKind::Register { class, .. } => {
                let class = &tables.classes[class.index()];
                let mut choices =
                    class.by_pointer_type.iter().map(|id| &tables.classes[id.index()]);
                let class = choices.find(|it| it.types == [subtarget.pointer()]).unwrap_or(class);
                let registers = class.members.iter().map(|id| &tables.registers[id.index()]);
                let usable = registers.filter(|it| {
                    subtarget.holds(it.condition)
                        && it.name != "RIP"
                        && (is_part(".base") || !it.name.contains("SP"))
                });
                random.choice(usable.collect::<Vec<_>>()).unwrap().name.into()
            }
            OperandKind::Immediate { range } => {
                let allows = |&number: &i64| {
                    range.is_none_or(|range| evaluate(tables.exprs, range, &|_| number) != 0)
                };
                random
                    .choice(NUMBERS.into_iter().filter(allows).collect::<Vec<_>>())
                    .unwrap()
                    .to_string()
            }
        });
    }
    format!("({} {})", instruction.name, operands.join(", "))
}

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

fn check_mode(triple: &str, bitness: u32) {
    let tables = isel_x86::TARGET.tables;
    let mode = tables.architectures.iter().find(|mode| mode.names.contains(&triple)).unwrap();
    let features = tables.features.iter().map(|it| it.name != "64bit-mode" || bitness == 64);
    let subtarget = Subtarget::new(tables, mode, features.collect(), true);

    let mut random = fastrand::Rng::with_seed(bitness.into());
    let (mut description, mut declarations, mut calls) =
        (String::new(), String::new(), String::new());
    let mut count = 0;
    for (instruction, encoding) in tables.instructions.iter().zip(tables.output.encodings) {
        if !matches!(encoding, Encoding::External { .. }) || !subtarget.holds(instruction.condition)
        {
            continue;
        }
        let steps: Vec<_> =
            (0..SAMPLES).map(|_| sample(&subtarget, instruction, &mut random)).collect();
        let steps = steps.join(", ");
        writeln!(
            description,
            "def int_sample{count} : Intrinsic<[]>;
             let Defs = everything, Predicates = [In{bitness}BitMode] in
             def SAMPLE{count} : Pseudo<(outs), (ins), [(PAUSE), (label $here), {steps}], [(int_sample{count})]>;"
        )
        .unwrap();
        writeln!(declarations, "declare void @llvm.sample{count}()").unwrap();
        writeln!(calls, "call void @llvm.sample{count}()").unwrap();
        count += 1;
    }
    assert!(count > 500, "only {count} instructions");

    let classes = if bitness == 64 { ["GR64", "XMM", "CCR"] } else { ["GR32", "XMM", "CCR"] };
    let everything: Vec<_> = (tables.classes.iter().filter(|class| classes.contains(&class.name)))
        .flat_map(|class| class.members)
        .map(|id| &tables.registers[id.index()])
        .filter(|it| subtarget.holds(it.condition) && !["RSP", "ESP", "RIP"].contains(&it.name))
        .map(|it| it.name)
        .collect();
    let target =
        extended_with(&format!("defvar everything = [{}];\n{description}", everything.join(", ")));
    let ir = format!("{declarations}define void @all() {{\n{calls}ret void\n}}\n");
    let compiler = Compiler::new(&target).triple(triple).cpu("x86-64-v3");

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
    check_mode("x86_64", 64);
}

#[test]
fn bytes_agree_with_text_in_32_bit_mode() {
    check_mode("i686", 32);
}

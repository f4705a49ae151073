//! Every instruction's bits agree with what `llvm-mc` makes of its text.
//!
//! A copy of the tables turns the return instruction into samples of other instructions. An empty
//! function then takes them through the real printer and the real object writer.

use crate::machines::{self, Machine};
use isel_core::tables::output::Encoding;
use isel_core::tables::{
    ConditionId, Fact, InstFlags, InstId, Instruction, OperandKind, Pseudo, RegId, Tables,
    Template, TemplateOperand, TemplateStep, evaluate,
};
use isel_core::{Compiler, Target};
use std::path::Path;
use std::process::Command;

/// How many instructions go to the assembler at once.
const BATCH: usize = 32;

/// Small numbers, runs of ones and other patterns at every place in a word, and their opposites.
fn numbers() -> Vec<i64> {
    let rotations = |pattern: u32| (0..32).map(move |by| i64::from(pattern.rotate_left(by) as i32));
    let patterns = (1..=20).map(|ones| (1 << ones) - 1).chain([5, 0x81, 0xa5]);
    let mut numbers: Vec<i64> =
        (0..=64).chain(patterns.flat_map(rotations)).flat_map(|number| [number, -number]).collect();
    numbers.sort_by_key(|number| (number.abs(), -number));
    numbers.dedup();
    numbers
}

/// What an operand is tried with. `labels` lie before and after the instruction's samples.
fn choices(
    tables: &Tables,
    inst: &Instruction,
    index: usize,
    labels: [u8; 2],
) -> Vec<TemplateOperand> {
    match inst.operands[index].kind {
        OperandKind::Register { class, .. } => {
            // Assemblers refuse some uses of these.
            let special = [tables.architectures[0].reserved, inst.uses, inst.defs].concat();
            let members = tables.classes[class.index()].members.iter().copied();
            members
                .filter(|id: &RegId| !special.contains(id))
                .map(TemplateOperand::Register)
                .collect()
        }
        OperandKind::Immediate { range: Some(range) } => {
            let fits = |&number: &i64| {
                evaluate(tables.exprs, range, &|fact| if fact == Fact::Imm { number } else { 0 })
                    != 0
            };
            numbers().into_iter().filter(fits).map(TemplateOperand::Immediate).collect()
        }
        OperandKind::Immediate { range: None } => vec![TemplateOperand::Symbol("elsewhere")],
        OperandKind::Block => labels.map(TemplateOperand::Label).repeat(40),
    }
}

/// Varies one operand at a time, and keeps registers apart unless they are tied.
fn samples(tables: &Tables, id: InstId, labels: [u8; 2]) -> Vec<TemplateStep> {
    let inst = &tables.instructions[id.index()];
    let choices: Vec<_> =
        (0..inst.operands.len()).map(|index| choices(tables, inst, index, labels)).collect();
    let is_taken = |taken: &[TemplateOperand], choice: &TemplateOperand| {
        matches!(choice, TemplateOperand::Register(_)) && taken.contains(choice)
    };
    let sample = |varied: Option<(usize, TemplateOperand)>| {
        let mut operands: Vec<TemplateOperand> = Vec::new();
        for (index, operand) in inst.operands.iter().enumerate() {
            let taken: Vec<_> = operands.iter().copied().chain(varied.map(|(_, it)| it)).collect();
            operands.push(match (operand.kind, varied) {
                (OperandKind::Register { tied_to: Some(output), .. }, _) => {
                    operands[usize::from(output)]
                }
                (_, Some((at, choice))) if at == index => choice,
                _ => *choices[index]
                    .iter()
                    .find(|choice| !is_taken(&taken, choice))
                    .expect(inst.name),
            });
        }
        TemplateStep::Inst(id, operands.leak())
    };
    let varied = choices
        .iter()
        .enumerate()
        .flat_map(|(index, each)| each.iter().map(move |&it| Some((index, it))));
    let [before, after] = labels.map(TemplateStep::Label);
    [before].into_iter().chain(varied.chain([None]).map(sample)).chain([after]).collect()
}

fn return_instruction(tables: &Tables) -> InstId {
    let is_return =
        |inst: &Instruction| inst.flags.any(InstFlags::RETURN) && !inst.flags.any(InstFlags::CALL);
    InstId(tables.instructions.iter().position(is_return).unwrap() as u16)
}

/// The target, with the samples of `batch` in place of a return.
fn with_samples(target: &Target, batch: &[InstId]) -> Target {
    let mut tables = *target.tables;
    let inst = return_instruction(&tables);
    if batch != [inst] {
        let labelled = batch.iter().zip((0..).step_by(2));
        let steps: Vec<_> =
            labelled.flat_map(|(&id, label)| samples(&tables, id, [label, label + 1])).collect();
        let labels = 2 * batch.len() as u8;
        let templates =
            vec![Template { condition: ConditionId::ALWAYS, steps: steps.leak(), labels }];
        let pseudo = Pseudo { inst, templates: templates.leak(), scratch_bytes: 0 };
        tables.frame.pseudos = [tables.frame.pseudos, &[pseudo]].concat().leak();
    }
    Target { tables: Box::leak(Box::new(tables)), ..*target }
}

fn output(folder: &Path, words: &[&str]) -> Result<String, String> {
    let done = Command::new(words[0]).args(&words[1..]).current_dir(folder).output();
    let done = done.unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]));
    match done.status.success() {
        true => Ok(String::from_utf8(done.stdout).unwrap()),
        false => Err(format!("{:.400}", String::from_utf8_lossy(&done.stderr))),
    }
}

fn compare(machine: &Machine, assembler_features: &str, batch: &[InstId]) -> Result<(), String> {
    let ir = "define void @f() nounwind {\n  ret void\n}";
    let compiler = Compiler::new(&with_samples(machine.target, batch))
        .triple(machine.triple)
        .features(machine.features);
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (name, code) in [("ours.s", compiler.assembly(ir)), ("ours.o", compiler.object(ir))] {
        std::fs::write(folder.join(name), code.map_err(|error| error.to_string())?).unwrap();
    }
    let (triple, features) =
        (format!("-triple={}", machine.triple), format!("-mattr={assembler_features}"));
    output(folder, &["llvm-mc-22", &triple, &features, "-filetype=obj", "ours.s", "-o", "llvm.o"])?;
    let dump = |file| {
        let text = output(folder, &["llvm-objdump-22", "-s", "-r", "-j.text", file]).unwrap();
        text.lines().filter(|line| !line.starts_with(file)).map(str::to_owned).collect::<Vec<_>>()
    };
    let (ours, theirs) = (dump("ours.o"), dump("llvm.o"));
    assert!(ours.iter().any(|line| line.starts_with(" 0000")), "there is no code in {ours:?}");
    match ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs) {
        Some((ours, theirs)) => Err(format!("we have\n{ours}\nand llvm-mc has\n{theirs}")),
        None if ours.len() != theirs.len() => Err("the sizes differ".into()),
        None => Ok(()),
    }
}

fn check(machine: &Machine, assembler_features: &str) {
    let tables = machine.target.tables;
    let returns = return_instruction(tables);
    let mut encoded = Vec::new();
    let generic = isel_core::tables::GENERIC_INSTRUCTIONS.len();
    for (id, inst) in (0..).map(InstId).zip(tables.instructions).skip(generic) {
        match tables.output.encodings[id.index()] {
            _ if id == returns || tables.frame.pseudos.iter().any(|pseudo| pseudo.inst == id) => {}
            Encoding::Bits { .. } => encoded.push(id),
            _ => panic!("{} has no bits", inst.name),
        }
    }
    let mut faults = Vec::new();
    for batch in encoded.chunks(BATCH).chain([&[returns][..]]) {
        if let Err(fault) = compare(machine, assembler_features, batch) {
            let alone = |&id: &InstId| {
                let fault = compare(machine, assembler_features, &[id]).err()?;
                Some(format!("{}: {fault}", tables.instructions[id.index()].name))
            };
            let culprits: Vec<_> = batch.iter().filter_map(alone).collect();
            faults.extend(if culprits.is_empty() { vec![fault] } else { culprits });
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{} instructions agree", encoded.len() + 1);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn armv7() {
    check(&machines::ARMV7, "");
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn riscv64() {
    check(&machines::RISCV64, "+m,+a,+f,+d,+zba");
}

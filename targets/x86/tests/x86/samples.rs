//! Every instruction, with random operands, in one function.

use crate::extended_with;
use isel_core::mc::Subtarget;
use isel_core::tables::output::Encoding;
use isel_core::tables::{Instruction, OperandKind, evaluate};
use isel_core::{Compiler, Target};
use std::fmt::Write;

const NUMBERS: [i64; 16] = [
    0,
    1,
    2,
    4,
    7,
    8,
    -1,
    127,
    128,
    -128,
    -129,
    255,
    0x7fff,
    -0x8000_0000,
    0x7fff_ffff,
    0x12_3456_789a,
];

/// Random operands for `instruction`, as a template writes them.
pub fn operands(
    subtarget: &Subtarget,
    instruction: &Instruction,
    random: &mut fastrand::Rng,
) -> Vec<String> {
    let tables = subtarget.tables;
    let mut operands: Vec<String> = Vec::new();
    // It needs an index, and no vector register twice.
    let is_gather = instruction.name.contains("GATHER");
    for operand in instruction.operands {
        let is_part = |part| operand.name.ends_with(part);
        let chosen = match operand.kind {
            _ if is_part(".scale") => (1 << random.u8(0..4)).to_string(),
            _ if is_part(".index") && !is_gather && random.bool() => {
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
                        && !(is_gather && operands.iter().any(|used| used[1..] == it.name[1..]))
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
                    .unwrap_or_else(|| panic!("no number suits {}", instruction.name))
                    .to_string()
            }
        };
        operands.push(chosen);
    }
    operands
}

/// The mode with these pointers, and every feature.
pub fn subtarget(bitness: u32) -> Subtarget {
    let tables = isel_x86::TARGET.tables;
    let mode = tables.architectures.iter().find(|mode| mode.pointer.bits() == bitness).unwrap();
    let features = tables
        .features
        .iter()
        .map(|it| it.name != "soft-float" && (it.name != "64bit-mode" || bitness == 64));
    Subtarget::new(tables, mode, features.collect(), true)
}

/// Those that have an encoding.
pub fn instructions(subtarget: &Subtarget) -> impl Iterator<Item = &'static Instruction> {
    let all = subtarget.tables.instructions.iter().zip(subtarget.tables.output.encodings);
    let real = all.filter(|(_, encoding)| matches!(encoding, Encoding::External { .. }));
    real.map(|(instruction, _)| instruction).filter(|it| subtarget.holds(it.condition))
}

pub fn step(instruction: &Instruction, operands: &[String]) -> String {
    format!("({} {})", instruction.name, operands.join(", "))
}

/// A target, its compiler, and IR that compiles to these lists of steps, in order.
pub fn program(subtarget: &Subtarget, templates: &[String]) -> (Target, Compiler, String) {
    let (tables, bitness) = (subtarget.tables, subtarget.pointer().bits());
    let (mut description, mut declarations, mut calls) =
        (String::new(), String::new(), String::new());
    for (number, steps) in templates.iter().enumerate() {
        let label = if steps.contains("$here") { ", (label $here)" } else { "" };
        writeln!(
            description,
            "def int_sample{number} : Intrinsic<[]>;
             let Defs = everything, Predicates = [In{bitness}BitMode] in
             def SAMPLE{number} : Pseudo<(outs), (ins), [{steps}{label}], [(int_sample{number})]>;"
        )
        .unwrap();
        writeln!(declarations, "declare void @llvm.sample{number}()").unwrap();
        writeln!(calls, "call void @llvm.sample{number}()").unwrap();
    }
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
    let compiler = Compiler::new(&target).triple(subtarget.architecture.names[0]).cpu("znver3");
    (target, compiler, ir)
}

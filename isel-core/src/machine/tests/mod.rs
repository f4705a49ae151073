//! Random functions must show the same values before and after the passes, under the verifier.

mod generate;
mod interpret;

use super::allocation::Location;
use super::print::MirPrinter;
use super::*;
use crate::mir::{Function, Operand};
use generate::Generator;
use isel_tables::{InstId, RegId, Tables};
use std::sync::LazyLock;

fn tables() -> &'static Tables {
    static TABLES: LazyLock<&Tables> = LazyLock::new(|| {
        let outcome = tdgen::Build::from_text("Cramped.td", include_str!("Cramped.td"))
            .allow_holes(true)
            .compile();
        outcome.tables().unwrap_or_else(|| panic!("{outcome}"))
    });
    *TABLES
}

fn opcode(name: &str) -> InstId {
    InstId(tables().instructions.iter().position(|inst| inst.name == name).unwrap() as u16)
}

fn register(name: &str) -> RegId {
    RegId(tables().registers.iter().position(|register| register.name == name).unwrap() as u16)
}

fn subtarget(feature: &str) -> Subtarget {
    let features = tables().features.iter().map(|each| each.name == feature).collect();
    Subtarget::new(tables(), &tables().architectures[0], features, false)
}

fn check(
    machine: &mut Machine,
    subtarget: &Subtarget,
    mut function: Function,
    options: Options,
    seed: u64,
) {
    let (expected, returns) = interpret::selected(&function);
    let lowering =
        tables().frame.lowerings.iter().find(|each| subtarget.holds(each.condition)).unwrap();
    let limit = if returns { usize::MAX } else { expected.len() };
    let options = Options { verify: true, ..options };
    let original = function.clone();
    let outcome =
        machine.run(subtarget, &mut function, &options, &|_| String::new()).and_then(|code| {
            std::panic::catch_unwind(|| interpret::finished(code, lowering, limit))
                .map_err(|_| "it broke a rule".into())
        });
    if outcome != Ok((expected, returns)) {
        let options = Options { print_after_all: true, ..options };
        let _ = machine.run(subtarget, &mut original.clone(), &options, &|_| String::new());
        machine.printed.iter().for_each(|(pass, text)| println!("after {pass}:\n{text}"));
        panic!("seed {seed}: {}", outcome.err().unwrap_or("it shows other values".into()));
    }
}

fn check_random(feature: &str, count: u64) {
    let scale = std::env::var("ISEL_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let (subtarget, mut machine) = (subtarget(feature), Machine::default());
    for seed in 0..count * scale {
        let (blocks, size) = (1 + seed as usize % 23, 1 + seed as usize % 13);
        let function = Generator::new(seed, feature == "virtual").function(blocks, size);
        check(
            &mut machine,
            &subtarget,
            function,
            Options { optimize: seed % 4 != 0, ..Options::default() },
            seed,
        );
    }
}

#[test]
fn frames_with_pushes() {
    check_random("push", 1000);
}

#[test]
fn frames_with_a_link_register() {
    check_random("", 1000);
}

#[test]
fn virtual_registers() {
    check_random("virtual", 200);
}

#[test]
fn huge_functions() {
    let (subtarget, mut machine) = (subtarget("push"), Machine::default());
    for (blocks, size) in [(2, 30_000), (20_000, 3)] {
        let function = Generator::new(1, false).function(blocks, size);
        check(
            &mut machine,
            &subtarget,
            function,
            Options { optimize: true, ..Options::default() },
            1,
        );
    }
}

#[test]
fn the_verifier_refuses_bad_selection() {
    let subtarget = subtarget("");
    let refusal = |name: &str, spoil: &dyn Fn(&mut [Operand])| {
        let mut function = Generator::new(3, false).function(1, 0);
        let inst = *function.insts.iter().find(|inst| inst.opcode == opcode(name)).unwrap();
        spoil(&mut function.operands[inst.first_operand as usize..]);
        let options = Options { verify: true, ..Options::default() };
        Machine::default().run(&subtarget, &mut function, &options, &|_| String::new()).unwrap_err()
    };
    let float = Operand::Use(mir::VReg(3));
    let own_result = |operands: &mut [Operand]| {
        let Operand::Def(result) = operands[0] else { unreachable!() };
        operands[1] = Operand::Use(result);
    };
    assert!(refusal("SUM", &own_result).contains("dominates its use"));
    assert!(
        refusal("SUM", &|operands| operands[1] = float).contains("`a` is not in the bank of GPR")
    );
    assert!(
        refusal("SUM", &|operands| operands[2] = Operand::Immediate(1))
            .contains("`b` is of the wrong kind")
    );
    assert!(
        refusal("ST", &|operands| operands[2] = Operand::Immediate(128))
            .contains("`offset` is out of range")
    );
    assert!(
        refusal("LI", &|operands| operands[0] = Operand::Def(mir::VReg(0)))
            .contains("defined twice")
    );
}

#[test]
fn the_verifier_refuses_any_input_in_the_wrong_register() {
    let (subtarget, mut machine) = (subtarget("push"), Machine::default());
    let mut function = Generator::new(5, false).function(8, 12);
    let options = Options::default();
    machine.run(&subtarget, &mut function, &options, &|_| String::new()).unwrap();
    let model = &machine.models[0].1;
    let requirements = &prepare::prepare(&subtarget, model, &mut function, 0).unwrap();
    let context = Context {
        subtarget: &subtarget,
        model,
        options: &options,
        function: &function,
        flow: &machine.results.flow,
        requirements,
    };
    let printer =
        MirPrinter { subtarget: &subtarget, function: &function, name: &|_| String::new() };
    let allocation = &mut machine.results.allocation;
    assert_eq!(verify::allocation(&context, allocation, &printer), Ok(()));
    let shown: Vec<_> = function.insts.iter().filter(|inst| inst.opcode == opcode("OUT")).collect();
    assert!(shown.len() > 2);
    for inst in shown {
        let right = allocation.locations[inst.first_operand as usize];
        let mut refused = 0;
        for reg in model::members(model.banks[0].mask) {
            allocation.locations[inst.first_operand as usize] = Location::reg(reg);
            refused += u32::from(verify::allocation(&context, allocation, &printer).is_err());
        }
        allocation.locations[inst.first_operand as usize] = right;
        // A value that has just moved is still where it came from, too.
        assert!(refused >= model.banks[0].mask.count_ones() - 3);
    }
}

//! Runs a function for the cramped machine, before or after the passes, and notes what it shows.

use super::{register, tables};
use crate::machine::flow::indices;
use crate::mir::{Function, Operand, Symbol};
use isel_mc::code::{self, Cfi, Code, Item};
use isel_tables::FrameLowering;
use rustc_hash::FxHashMap;

const ARGUMENTS: [(&str, u32); 4] = [("R0", 11), ("R1", 2222), ("R2", 333_333), ("F0", 44)];
const STACK_TOP: u32 = 0x10_0008;
const STACK_ARGUMENT: u32 = 5555;
const RETURN_ADDRESS: u32 = 0xca11e4;

#[derive(Default)]
struct State {
    flag: bool,
    memory: FxHashMap<u32, u32>,
    shown: Vec<u32>,
}

fn scramble(a: u32, b: u32) -> u32 {
    (a ^ b.rotate_left(13)).wrapping_mul(0x9e37_79b9).rotate_left(7)
}

impl State {
    fn load(&self, base: u32, offset: u32) -> u32 {
        self.memory[&base.wrapping_add(offset)]
    }

    /// The results of an instruction that does not branch.
    fn execute(&mut self, name: &str, inputs: &[u32]) -> Vec<u32> {
        let old_flag = self.flag;
        if matches!(name, "ZERO" | "ADD" | "SUB" | "XOR" | "ADDM" | "SUBM" | "CALL") {
            self.flag = !old_flag;
        }
        match (name, inputs) {
            ("ZERO", []) => return vec![0],
            ("LI" | "MOV" | "FMOV" | "TOF" | "TOI" | "COPY", &[a]) => return vec![a],
            ("SUM" | "FSUM" | "LOWSUM" | "EARLYSUM" | "ADD" | "ADDI" | "LONGSUM", &[a, b]) => {
                return vec![a.wrapping_add(b), 0];
            }
            ("SUB" | "ONESUB", &[a, b]) => return vec![a.wrapping_sub(b)],
            ("XOR", &[a, b]) => return vec![a ^ b],
            ("ADDM", &[a, base, offset]) => return vec![a.wrapping_add(self.load(base, offset))],
            ("SUBM", &[a, base, offset]) => return vec![a.wrapping_sub(self.load(base, offset))],
            ("MIX", &[a, b, c]) => return vec![scramble(a, c), scramble(c, b)],
            ("DIV", &[a, b]) => return vec![scramble(a, b), scramble(b, a)],
            ("SELECT", &[a, b]) => return vec![if old_flag { a } else { b }],
            ("LD" | "FLD", &[base, offset]) => return vec![self.load(base, offset)],
            ("ST" | "FST", &[a, base, offset]) => {
                _ = self.memory.insert(base.wrapping_add(offset), a)
            }
            ("CMP", &[a, b]) => self.flag = self.choice(a, b).is_multiple_of(2),
            ("ALIGNED", &[address, align]) => assert_eq!(address % align, 0),
            ("OUT" | "RET" | "TAIL", _) => self.shown.extend(inputs),
            ("CALL", &[callee, a, b, f]) => {
                self.shown.extend(inputs);
                return vec![scramble(callee, a), scramble(b, f)];
            }
            _ => panic!("{name} {inputs:?}"),
        }
        Vec::new()
    }

    /// Depends on the past, so that loops end.
    fn choice(&self, a: u32, b: u32) -> u32 {
        scramble(scramble(a, b), self.shown.len() as u32) >> 8
    }
}

/// What selected code shows in a limited time, and whether it returns in that time.
pub(super) fn selected(function: &Function) -> (Vec<u32>, bool) {
    let mut state = State::default();
    state.memory.insert(0x3000 + 4, STACK_ARGUMENT);
    let mut values = vec![0; function.vregs.len()];
    let mut block = &function.blocks[0];
    for _ in 0..(20 * function.blocks.len()).min(300) {
        let mut next = None;
        for &inst in &function.insts[indices(&block.insts)] {
            let (info, operands) =
                (&tables().instructions[inst.opcode.index()], function.operands(inst));
            let inputs: Vec<_> = (operands.iter().skip(info.outputs.into()))
                .filter_map(|operand| match *operand {
                    Operand::Use(value) | Operand::FixedUse(value, _) => {
                        Some(values[value.index()])
                    }
                    Operand::Immediate(number) => Some(number as u32),
                    Operand::Frame(object) => Some(0x1000 * (object.0 + 1)),
                    Operand::Register(_) => Some(0),
                    _ => None,
                })
                .collect();
            match (info.name, operands) {
                ("BT", _) if !state.flag => {}
                ("BT" | "JMP", &[Operand::Block(target)]) => next = next.or(Some(target)),
                ("SWITCH", &[_, Operand::Symbol { symbol: Symbol::JumpTable(table), .. }]) => {
                    let table = &function.jump_tables[table as usize];
                    next = Some(table[state.choice(inputs[0], 0) as usize % table.len()]);
                }
                (name, _) => {
                    let results = if name == "ENTRY" {
                        ARGUMENTS.map(|(_, value)| value).to_vec()
                    } else {
                        state.execute(name, &inputs)
                    };
                    let outputs = operands.iter().filter_map(|operand| match operand {
                        Operand::Def(value) | Operand::FixedDef(value, _) => Some(value),
                        _ => None,
                    });
                    outputs.zip(results).for_each(|(value, result)| values[value.index()] = result);
                }
            }
        }
        let Some(next) = next else { return (state.shown, true) };
        let arguments: Vec<_> = function.block_values[indices(&block.arguments)]
            .iter()
            .map(|value| values[value.index()])
            .collect();
        block = &function.blocks[next.index()];
        for (parameter, argument) in
            function.block_values[indices(&block.parameters)].iter().zip(arguments)
        {
            values[parameter.index()] = argument;
        }
    }
    (state.shown, false)
}

/// How to unwind at an instruction.
#[derive(Clone)]
struct Unwinding {
    base: usize,
    offset: i32,
    saved: FxHashMap<usize, i32>,
}

fn unwinding_table(code: &Code, lowering: &FrameLowering) -> Vec<Unwinding> {
    let mut row = Unwinding {
        base: register("SP").index(),
        offset: lowering.return_address_bytes as i32,
        saved: FxHashMap::default(),
    };
    let mut remembered = Vec::new();
    let advance = |item: &Item| {
        match *item {
            Item::Cfi(Cfi::DefCfa(base, offset)) => (row.base, row.offset) = (base.index(), offset),
            Item::Cfi(Cfi::DefCfaOffset(offset)) => row.offset = offset,
            Item::Cfi(Cfi::Offset(saved, offset)) => drop(row.saved.insert(saved.index(), offset)),
            Item::Cfi(Cfi::Restore(saved)) => drop(row.saved.remove(&saved.index())),
            Item::Cfi(Cfi::RememberState) => remembered.push(row.clone()),
            Item::Cfi(Cfi::RestoreState) => row = remembered.pop().unwrap(),
            _ => {}
        }
        row.clone()
    };
    code.items.iter().map(advance).collect()
}

/// The same for final code, which stops once it has shown `limit` values. At every instruction,
/// unwinding must find the caller's registers.
pub(super) fn finished(code: &Code, lowering: &FrameLowering, limit: usize) -> (Vec<u32>, bool) {
    let at = |name| register(name).index();
    let mut state = State::default();
    state.memory.insert(STACK_TOP + 4, STACK_ARGUMENT);
    let physical = tables().registers.len();
    let mut registers: Vec<u32> = (0..physical as u32).map(|index| 0xbad0 + index).collect();
    ARGUMENTS.iter().for_each(|&(name, value)| registers[at(name)] = value);
    registers[at("SP")] = STACK_TOP - lowering.return_address_bytes;
    registers[at("LR")] = RETURN_ADDRESS;
    let caller = registers.clone();
    let link = lowering.link_register.map(|link| link.index());
    let preserved: Vec<_> = ["R4", "R5", "FP", "F2"].map(at).into_iter().chain(link).collect();
    let index = |operand: &code::Operand| match *operand {
        code::Operand::Register(register) => register.index(),
        code::Operand::Virtual { class, number } => {
            physical + 2 * number as usize + usize::from(class.0 != 0)
        }
        _ => panic!("{operand:?} is no register"),
    };
    registers.resize(physical + 2 * code.operands.len() + 2, 0);
    let labels: FxHashMap<_, _> = (code.items.iter().enumerate())
        .filter_map(
            |(place, item)| {
                if let Item::Label(label) = item { Some((*label, place)) } else { None }
            },
        )
        .collect();
    let unwinding = unwinding_table(code, lowering);
    let mut next = 0;
    for _ in 0..100 * code.items.len() + 1_000_000 {
        if state.shown.len() >= limit {
            break;
        }
        next += 1;
        let Item::Inst { opcode, operand_count, first_operand, .. } = code.items[next - 1] else {
            continue;
        };
        if !lowering.virtual_registers {
            let row = &unwinding[next - 1];
            assert_eq!(
                registers[row.base].wrapping_add_signed(row.offset),
                STACK_TOP,
                "at item {next}"
            );
            for &saved in &preserved {
                let found = row
                    .saved
                    .get(&saved)
                    .map_or(registers[saved], |&offset| state.load(STACK_TOP, offset as u32));
                assert_eq!(found, caller[saved], "at item {next}");
            }
        }
        let info = &tables().instructions[opcode.index()];
        let (outputs, operands) =
            code.operands(first_operand, operand_count).split_at(info.outputs.into());
        let mut outputs: Vec<_> = outputs.iter().map(index).collect();
        let mut inputs: Vec<_> = (operands.iter())
            .filter_map(|operand| match *operand {
                code::Operand::Immediate(number) => Some(number as u32),
                code::Operand::Label(_) | code::Operand::Symbol { .. } => None,
                _ => Some(registers[index(operand)]),
            })
            .collect();
        let stack_pointer = registers[at("SP")];
        match (info.name, operands) {
            ("BT" | "BF" | "JMP", [code::Operand::Label(label)]) => {
                if info.name == "JMP" || state.flag == (info.name == "BT") {
                    next = labels[label];
                }
            }
            ("SWITCH", &[_, code::Operand::Symbol { symbol: Symbol::JumpTable(table), .. }]) => {
                let table = &code.jump_tables[table as usize];
                next = labels[&table[state.choice(inputs[0], 0) as usize % table.len()]];
            }
            ("ALIGNSP", _) => registers[at("SP")] &= inputs[0].wrapping_neg(),
            ("PUSH", _) => {
                registers[at("SP")] -= 4;
                state.memory.insert(stack_pointer - 4, inputs[0]);
            }
            ("POP", _) => {
                registers[at("SP")] += 4;
                registers[outputs[0]] = state.load(stack_pointer, 0);
            }
            (name, _) => {
                let (uses, defs): (&[_], &[_]) = match name {
                    "DIV" => (&["R0"], &["R0", "R1"]),
                    "CALL" | "TAIL" => (&["R0", "R1", "F0"], &["R0", "F0"]),
                    "RET" => (&["R0"], &[]),
                    _ => (&[], &[]),
                };
                inputs.extend(uses.iter().map(|name| registers[at(name)]));
                outputs.extend(defs.iter().map(|name| at(name)));
                if let ("ST" | "FST", &[_, base, offset], false) =
                    (name, &inputs[..], lowering.virtual_registers)
                {
                    let allowed = stack_pointer - lowering.red_zone_bytes..caller[at("SP")];
                    assert!(
                        allowed.contains(&base.wrapping_add(offset)),
                        "a store outside the frame, at item {next}"
                    );
                }
                let results = state.execute(name, &inputs);
                if matches!(name, "RET" | "TAIL") {
                    let is_restored = preserved
                        .iter()
                        .chain([&at("SP")])
                        .all(|&saved| registers[saved] == caller[saved]);
                    assert!(is_restored || lowering.virtual_registers);
                    return (state.shown, true);
                }
                if name == "CALL" {
                    assert_eq!(stack_pointer % 8, 0);
                    state.memory.retain(|&address, _| address >= stack_pointer);
                    ["R1", "R2", "R3", "LR", "F1"]
                        .iter()
                        .for_each(|name| registers[at(name)] = 0xdead);
                }
                outputs
                    .into_iter()
                    .zip(results)
                    .for_each(|(output, result)| registers[output] = result);
            }
        }
    }
    (state.shown, false)
}

//! An instruction's meaning cannot check itself, so each one runs on this processor too.

use crate::{cc, samples};
use fastrand::Rng;
use iced_x86::{Decoder, Mnemonic};
use isel_core::tables::eval::{mask, signed};
use isel_core::tables::meaning::{self, Destination, Machine, Meaning, Stop, Value};
use isel_core::tables::{InstFlags, Instruction, Op, RegId, Tables, Ty, UpperBits};
use object::{Object, ObjectSection};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Command;

const SAMPLES: usize = 3;
const STATES: usize = 40;

// The cells of a record, as in runner.c.
const FIRST_XMM: usize = 16;
const FLAGS: usize = 32;
const CODE: usize = 33;
const DATA: usize = 37;
const CELLS: usize = 40;
const DATA_ADDRESS: u64 = 0x1000_0000 + 16 * DATA as u64;
/// CF, PF, AF, ZF, SF and OF.
const STATUS_FLAGS: u128 = 0x8d5;
/// `mov al, 0x5a`, which a taken branch skips.
const MARK: [u8; 2] = [0xb0, 0x5a];

/// These only call, return or trap, or else move the stack pointer: programs test them.
fn is_control(instruction: &Instruction) -> bool {
    let control = InstFlags::CALL
        .with(InstFlags::RETURN)
        .with(InstFlags::BRANCH)
        .with(InstFlags::INDIRECT_BRANCH);
    instruction.flags.any(control) || ["TRAP", "UD2", "INT3"].contains(&instruction.name)
}

struct Model<'a> {
    tables: &'static Tables,
    operands: &'a [String],
    cells: [Value; CELLS],
    has_branched: bool,
}

fn cell(tables: &Tables, register: RegId) -> usize {
    let register = &tables.registers[register.index()];
    match register.name {
        "EFLAGS" => FLAGS,
        name if name.starts_with("XMM") => FIRST_XMM + usize::from(register.encoding),
        _ => register.encoding.into(),
    }
}

impl Model<'_> {
    fn register_of(&self, operand: usize) -> Option<RegId> {
        let found = self.tables.registers.iter().position(|it| it.name == self.operands[operand]);
        found.map(|index| RegId(index as u16))
    }

    /// Makes the memory operand, if there is one, point at the data.
    fn aim(&mut self, instruction: &Instruction) {
        let Some(base) = base_of(instruction) else { return };
        let [scale, index, offset] =
            [1, 2, 3].map(|part| self.input((base + part) as u16).bits as u64);
        let address = DATA_ADDRESS.wrapping_sub(index.wrapping_mul(scale)).wrapping_sub(offset);
        self.cells[cell(self.tables, self.register_of(base).unwrap())] = Value::new(address.into());
    }

    fn run(&mut self, instruction: &Instruction, meaning: &Meaning) -> Result<(), Stop> {
        let (mut values, unknown) = (Vec::new(), Value { bits: 0, undefined: u128::MAX });
        meaning::run(meaning.steps, self.tables.exprs, self, &mut values)?;
        instruction.defs.iter().for_each(|&it| self.cells[cell(self.tables, it)] = unknown);
        for &(destination, step) in meaning.sets {
            let (value, ty) = (values[usize::from(step)], meaning.steps[usize::from(step)].ty);
            let mut value = unknown.with_field(0, ty.bits(), value);
            let register = match destination {
                Destination::Register(register) => register,
                Destination::Operand(index) => self.register_of(index.into()).unwrap(),
            };
            match instruction.upper_bits {
                _ if destination != Destination::Operand(0) => {}
                UpperBits::Undefined => {}
                UpperBits::ZeroAbove(bits) => value = value.low(bits.into()),
                UpperBits::SignAbove(bits) => {
                    let [bits, undefined] =
                        [value.bits, value.undefined].map(|it| signed(it, bits.into()) as u128);
                    value = Value { bits, undefined };
                }
            }
            self.cells[cell(self.tables, register)] = value;
        }
        if instruction.flags.any(InstFlags::BRANCH) && !self.has_branched {
            self.cells[0] = self.cells[0].with_field(0, 8, Value::new(MARK[1].into()));
        }
        Ok(())
    }
}

/// The operand that is the base of an access.
fn base_of(instruction: &Instruction) -> Option<usize> {
    let base = instruction.operands.iter().position(|operand| operand.name.ends_with(".base"));
    base.filter(|_| !instruction.name.starts_with("LEA"))
}

impl Machine for Model<'_> {
    fn input(&mut self, index: u16) -> Value {
        match self.register_of(index.into()) {
            Some(register) => self.register(register),
            None => Value::new(self.operands[usize::from(index)].parse().unwrap_or(0_i128) as u128),
        }
    }

    fn register(&mut self, register: RegId) -> Value {
        self.cells[cell(self.tables, register)]
    }

    fn load(&mut self, address: Value, ty: Ty) -> Result<Value, Stop> {
        assert_eq!(address.bits, DATA_ADDRESS.into());
        Ok(self.cells[DATA].low(ty.bits()))
    }

    fn store(&mut self, address: Value, ty: Ty, value: Value) -> Result<(), Stop> {
        assert_eq!(address.bits, DATA_ADDRESS.into());
        self.cells[DATA] = self.cells[DATA].with_field(0, ty.bits(), value);
        Ok(())
    }

    fn transfer(&mut self, _: Op, _: Value) {
        self.has_branched = true;
    }

    fn noise(&mut self) -> u128 {
        0
    }
}

/// Lanes of one width, many of them at the corners of integers or of floats.
fn random_cell(random: &mut Rng, width: u32) -> u128 {
    let floats = [0.0, -0.0, 0.5, -1.5, 2.5, 3e9, -1e19, 1e-40, f64::INFINITY, f64::NAN];
    (0..128 / width).fold(0, |all, _| {
        let float = floats[random.usize(..floats.len())];
        let lane = match random.u8(0..6) {
            0 => random.i8(-2..3) as u128,
            1 => (1_u128 << random.u32(..width)) - u128::from(random.bool()),
            2 => (1 << (width - 1)) - u128::from(random.bool()),
            3 if width == 32 => (float as f32).to_bits().into(),
            3 => float.to_bits().into(),
            _ => random.u128(..),
        };
        all << width | lane & mask(width)
    })
}

fn random_state(random: &mut Rng) -> [Value; CELLS] {
    let width = 8 << random.u32(0..4);
    let common = random_cell(random, width);
    std::array::from_fn(|cell| {
        let bits = if random.u8(0..4) == 0 { common } else { random_cell(random, width) };
        Value::new(if cell == FLAGS { random.u128(..) } else { bits } & compared_bits(cell))
    })
}

fn compared_bits(cell: usize) -> u128 {
    match cell {
        0..FIRST_XMM => u64::MAX.into(),
        FLAGS => STATUS_FLAGS,
        CODE..35 => 0,
        _ => u128::MAX,
    }
}

/// The bytes of each instruction that lies between two PAUSEs.
fn encodings(object: &[u8]) -> Vec<Vec<u8>> {
    let file = object::File::parse(object).unwrap();
    let code = file.section_by_name(".text").unwrap().data().unwrap();
    let decoded = Decoder::new(64, code, 0).into_iter();
    let decoded: Vec<_> = decoded.skip_while(|it| it.mnemonic() != Mnemonic::Pause).collect();
    let samples =
        decoded.chunks_exact(3).take_while(|three| three[0].mnemonic() == Mnemonic::Pause);
    samples.map(|three| code[three[1].ip() as usize..][..three[1].len()].to_vec()).collect()
}

#[test]
fn each_instruction_does_what_its_meaning_says() {
    assert!(is_x86_feature_detected!("bmi2"), "this test needs a processor of x86-64-v3");
    let (subtarget, mut random) = (samples::subtarget(64), Rng::with_seed(1));
    let tables = crate::extended_with("").tables;
    let meanings = tables.meanings.iter().find(|it| it.pointer == Ty::I64).unwrap();
    let (mut samples, mut without_meaning) = (Vec::new(), Vec::new());
    for instruction in samples::instructions(&subtarget).filter(|it| !is_control(it)) {
        let index = tables.instructions.iter().position(|it| it.name == instruction.name).unwrap();
        let Some(meaning) = &meanings.instructions[index] else {
            without_meaning.push(instruction.name);
            continue;
        };
        if instruction
            .uses
            .iter()
            .chain(instruction.defs)
            .any(|it| ["RSP", "ST0", "ST1"].contains(&tables.registers[it.index()].name))
        {
            without_meaning.push(instruction.name);
            continue;
        }
        let can_be_aimed = |operands: &Vec<String>| {
            let is_own =
                |base: usize| operands[base] != "zero_reg" && operands[base] != operands[base + 2];
            base_of(instruction).is_none_or(is_own) && !operands.iter().any(|it| it.contains("SP"))
        };
        let choices =
            std::iter::repeat_with(|| samples::operands(&subtarget, instruction, &mut random));
        samples.extend(
            choices.filter(can_be_aimed).take(SAMPLES).map(|it| (instruction, meaning, it)),
        );
    }
    let count = samples.len() / SAMPLES;
    println!("{count} instructions run. These do not: {without_meaning:?}");
    assert!(without_meaning.len() * 10 < count);

    let template = |(instruction, _, operands): &(&Instruction, _, Vec<_>)| {
        format!("(PAUSE), {}, (PAUSE)", samples::step(instruction, operands))
    };
    let (_, compiler, ir) =
        samples::program(&subtarget, &Vec::from_iter(samples.iter().map(template)));
    let encodings = encodings(&compiler.object(ir).unwrap());
    assert_eq!(encodings.len(), samples.len());

    let (mut input, mut trials) = (Vec::new(), Vec::new());
    for ((instruction, meaning, operands), mut code) in samples.iter().zip(encodings) {
        code.extend(MARK.iter().filter(|_| instruction.flags.any(InstFlags::BRANCH)));
        code.resize(32, 0xc3);
        for _ in 0..STATES {
            let mut model =
                Model { tables, operands, cells: random_state(&mut random), has_branched: false };
            model.aim(instruction);
            let before = model.cells;
            if model.run(instruction, meaning).is_ok() {
                let mut record = before.map(|value| value.bits.to_le_bytes()).concat();
                record[16 * CODE..][..32].copy_from_slice(&code);
                input.extend(record);
                trials.push((instruction, before, model));
            }
        }
    }
    let dir = tempfile::tempdir().unwrap();
    cc(dir.path(), &[("runner.c", include_bytes!("runner.c"))], &["-o", "runner"]);
    fs::write(dir.path().join("input"), input).unwrap();
    let input = File::open(dir.path().join("input")).unwrap();
    let output = Command::new(dir.path().join("runner")).stdin(input).output().unwrap();
    let mut records = output.stdout.chunks_exact(16 * CELLS);

    let mut faults = BTreeMap::new();
    for (instruction, before, model) in &trials {
        let step = samples::step(instruction, model.operands);
        let record = records.next().unwrap_or_else(|| panic!("{step}: {}", output.status));
        for (cell, bytes) in record.as_chunks().0.iter().enumerate() {
            let (expected, got) = (model.cells[cell], u128::from_le_bytes(*bytes));
            if (expected.bits ^ got) & !expected.undefined & compared_bits(cell) != 0 {
                let mut start = Model { cells: *before, ..*model };
                let inputs =
                    Vec::from_iter((0..model.operands.len()).map(|n| start.input(n as u16).bits));
                let (memory, meant) = (before[DATA].bits, expected.bits);
                let fault = format!(
                    "{step} on {inputs:x?} and [{memory:x}]: cell {cell} is {got:x}, not {meant:x}"
                );
                faults.insert(instruction.name, fault);
            }
        }
    }
    assert!(faults.is_empty(), "{:#?}", faults.values());
    let tried = BTreeMap::from_iter(trials.iter().map(|trial| (trial.0.name, ())));
    assert_eq!(tried.len(), count);
}

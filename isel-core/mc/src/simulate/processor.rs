//! Runs instructions. What a description leaves undefined holds noise, the same in every run.

use super::memory::Memory;
use super::program::{Instruction, Operand, Program};
use super::services::Answer;
use super::{DOORBELL, Run, SLOT_BYTES};
use crate::{Error, Location, Subtarget};
use isel_tables::eval::{mask, signed};
use isel_tables::meaning::{self, Destination, Machine, Meaning, Meanings, Stop, Value};
use isel_tables::{
    FrameLowering, InstId, Op, PushPop, RegId, Tables, Template, TemplateStep, Ty, Units, UpperBits,
};
use std::io::Write;

/// Each reserved register starts as the address of this many bytes of its own.
const RESERVED_BYTES: u64 = 256;
/// Room above the first frame.
const STACK_MARGIN: u64 = 256;

pub(super) struct Processor<'a> {
    subtarget: &'a Subtarget,
    meanings: &'static Meanings,
    frame: Option<&'static FrameLowering>,
    program: &'a Program,
    job: &'a Run<'a>,
    memory: Memory,
    units: [u128; Units::BITS as usize],
    constant_units: Units,
    /// The bits of an address that must be clear in an access as wide as a pointer.
    misalignment: u64,
    random: u64,
    operands: &'a [Operand],
    transfer: Option<(Op, u64)>,
    has_rung: bool,
    /// What the instruction has changed, if there is a trace.
    changes: String,
}

impl<'a> Processor<'a> {
    pub fn new(
        subtarget: &'a Subtarget,
        program: &'a Program,
        memory: Memory,
        job: &'a Run<'a>,
    ) -> Self {
        let meanings = job.meanings;
        let (tables, architecture) = (subtarget.tables, subtarget.architecture);
        let is_strict = !subtarget.holds(tables.unaligned_access);
        let mut new = Self {
            subtarget,
            meanings,
            frame: tables.frame.lowerings.iter().find(|each| subtarget.holds(each.condition)),
            program,
            job,
            memory,
            units: [0; Units::BITS as usize],
            constant_units: 0,
            misalignment: if is_strict { u64::from(meanings.pointer.bytes()) - 1 } else { 0 },
            random: 0x9e37_79b9_7f4a_7c15,
            operands: &[],
            transfer: None,
            has_rung: false,
            changes: String::new(),
        };
        new.units = std::array::from_fn(|_| new.noise());
        for &register in architecture.reserved {
            let address = new.memory.allocate(RESERVED_BYTES);
            new.set_address(register, address);
        }
        if let Some(pointer) = architecture.stack_pointer {
            let top = new.memory.stack().end.saturating_sub(STACK_MARGIN) & !(STACK_MARGIN - 1);
            let pushed = new.frame.map_or(0, |frame| frame.return_address_bytes);
            new.set_address(pointer, top.saturating_sub(pushed.into()));
        }
        for &(register, value) in meanings.constants {
            new.set(register, u128::BITS, value as u128);
            new.constant_units |= 1 << subtarget.unit(register);
        }
        new
    }

    /// The result, and the number of steps.
    pub fn run(mut self, output: &mut dyn Write) -> Result<(i64, u64), Error> {
        let (program, mut values) = (self.program, Vec::new());
        let (mut address, mut last_address) = (program.start, program.start);
        let mut location = self.job.entry;
        let mut steps = 0;
        loop {
            let Some(instruction) = program.at(address) else {
                let message =
                    format!("control went to {address:#x}, where there is no instruction");
                return Err(self.fault(location, last_address, &message));
            };
            location = instruction.location.unwrap_or(location);
            if steps == self.job.step_limit {
                let message = format!("the limit of {steps} steps is reached");
                return Err(self.fault(location, address, &message));
            }
            steps += 1;
            self.changes.clear();
            let next = self.step(instruction, address, &mut values);
            if let Some(trace) = self.job.trace {
                trace(&format!(
                    "{}\n",
                    format!("{:56}{}", self.describe(address), self.changes).trim_end()
                ));
            }
            let next = next.map_err(|message| self.fault(location, address, &message))?;
            if std::mem::take(&mut self.has_rung)
                && let Some(result) = self
                    .serve(instruction, output)
                    .map_err(|message| Error::at(location, message))?
            {
                return Ok((result, steps));
            }
            (last_address, address) = (address, next);
        }
    }

    /// The address of the next instruction.
    fn step(
        &mut self,
        instruction: &'a Instruction,
        address: u64,
        values: &mut Vec<Value>,
    ) -> Result<u64, String> {
        self.operands = &instruction.operands;
        let done = match &self.meanings.instructions[instruction.opcode.index()] {
            Some(meaning) => self.apply(instruction.opcode, meaning, values),
            None => match self.push_or_pop(instruction.opcode) {
                Some(done) => done,
                None => return Err("it needs a `Pattern` or `Semantics` of known nodes".into()),
            },
        };
        done.and_then(|()| self.follow(address + 1)).map_err(|stop| match stop {
            Stop::Division => "a division by zero, or one that overflows".into(),
            Stop::Fault(address) if self.memory.slice_mut(address, 16).is_some() => {
                format!("the address {address:#x} is not aligned")
            }
            Stop::Fault(address) => format!("the address {address:#x} cannot be used so"),
            Stop::Unspecified => "its meaning does not cover these operands".into(),
        })?
    }

    fn apply(
        &mut self,
        opcode: InstId,
        meaning: &Meaning,
        values: &mut Vec<Value>,
    ) -> Result<(), Stop> {
        let tables = self.subtarget.tables;
        let info = &tables.instructions[opcode.index()];
        values.clear();
        meaning::run(meaning.steps, tables.exprs, self, values)?;
        for &register in info.defs {
            let unit = self.subtarget.unit(register);
            let mut reserved = self.subtarget.architecture.reserved.iter();
            let is_set = meaning.sets.iter().any(|set| set.0 == Destination::Register(register));
            if !is_set && !reserved.any(|&each| self.subtarget.unit(each) == unit) {
                let bits = self.subtarget.widest_in(register).map_or(64, Ty::bits);
                let noise = self.noise();
                self.write_register(register, bits, noise);
            }
        }
        for &(destination, step) in meaning.sets {
            let (bits, value) =
                (meaning.steps[usize::from(step)].ty.bits(), values[usize::from(step)].bits);
            let register = match destination {
                Destination::Register(register) => register,
                Destination::Operand(index) => match self.operands[usize::from(index)] {
                    Operand::Register(register) => register,
                    Operand::Number(_) => continue,
                },
            };
            self.set(register, bits, value);
            let extended = match info.upper_bits {
                _ if destination != Destination::Operand(0) => continue,
                UpperBits::Undefined => continue,
                UpperBits::ZeroAbove(kept) => value & mask(kept.into()),
                UpperBits::SignAbove(kept) => signed(value, kept.into()) as u128,
            };
            self.write_register(register, u128::BITS, extended);
        }
        Ok(())
    }

    /// Makes the jump, call or return that the instruction asked for, if any.
    fn follow(&mut self, next: u64) -> Result<Result<u64, String>, Stop> {
        let Some((op, operand)) = self.transfer.take() else { return Ok(Ok(next)) };
        let link = self.frame.and_then(|frame| frame.link_register);
        let pushed = self.frame.map_or(0, |frame| frame.return_address_bytes);
        let stack_pointer = self.subtarget.architecture.stack_pointer;
        let top = stack_pointer.map_or(u64::MAX, |pointer| self.address_in(pointer));
        let (target, new_top) = match (op, link) {
            (Op::TRAP, _) => return Ok(Err("the program trapped".into())),
            (Op::CALL, _) if top < self.memory.stack().start => {
                return Ok(Err("the stack overflowed".into()));
            }
            (Op::CALL, Some(link)) => {
                self.set_address(link, next);
                (operand, top)
            }
            (Op::CALL, None) => {
                let place = top.wrapping_sub(pushed.into());
                self.memory.write(place, pushed, next.into()).ok_or(Stop::Fault(place))?;
                (operand, place)
            }
            (Op::RET, Some(link)) => (self.address_in(link), top.wrapping_add(operand)),
            (Op::RET, None) => {
                let target = self.memory.read(top, pushed).ok_or(Stop::Fault(top))?;
                (target as u64, (top + u64::from(pushed)).wrapping_add(operand))
            }
            _ => (operand, top),
        };
        if let Some(pointer) = stack_pointer.filter(|_| new_top != top) {
            self.set_address(pointer, new_top);
        }
        Ok(Ok(target))
    }

    /// Runs an instruction whose meaning is that a `PushPop` record names it.
    fn push_or_pop(&mut self, opcode: InstId) -> Option<Result<(), Stop>> {
        let tables = self.subtarget.tables;
        let (record, is_push) = tables.frame.pushes.iter().find_map(|record| {
            let has = |template| writes(tables, self.subtarget, template, opcode);
            (has(&record.push) || has(&record.pop)).then(|| (record, has(&record.push)))
        })?;
        let PushPop { class, .. } = *record;
        let mut registers = match *self.operands.first()? {
            Operand::Register(register) => vec![register],
            Operand::Number(set) => (tables.classes[class.index()].members.iter().copied())
                .filter(|member| {
                    set.unbounded_shr(tables.registers[member.index()].encoding.into()) & 1 != 0
                })
                .collect(),
        };
        registers.sort_by_key(|register| tables.registers[register.index()].encoding);
        let (ty, pointer) = (
            self.subtarget.classes[class.index()].widest,
            self.subtarget.architecture.stack_pointer?,
        );
        let (top, size) =
            (self.address_in(pointer), registers.len() as u64 * u64::from(ty.bytes()));
        let lowest = if is_push { top.wrapping_sub(size) } else { top };
        self.set_address(pointer, if is_push { lowest } else { top.wrapping_add(size) });
        Some((0..).zip(registers).try_for_each(|(index, register): (u32, _)| {
            let place = Value::new(u128::from(lowest) + u128::from(index * ty.bytes()));
            if is_push {
                let value = self.register(register);
                return self.store(place, ty, value);
            }
            self.load(place, ty).map(|value| self.set(register, ty.bits(), value.bits))
        }))
    }

    /// Does what a stub has asked for. The result is the program's, if it has ended.
    fn serve(&mut self, bell: &Instruction, output: &mut dyn Write) -> Result<Option<i64>, String> {
        let function = &self.program.functions[bell.function];
        let Some(stub) = &function.stub else { return Ok(None) };
        let slots = (self.program.mailbox..).step_by(SLOT_BYTES as usize);
        let read = |(&ty, slot): (&Ty, u64)| {
            (ty, self.memory.read(slot, ty.bytes()).unwrap_or(0) & mask(ty.bits()))
        };
        let arguments: Vec<_> = stub.parameters.iter().zip(slots.clone()).map(read).collect();
        let answer = stub.service.perform(&arguments, &mut self.memory, output);
        match answer.map_err(|message| format!("in a call to `{}`: {message}", function.name))? {
            Answer::End(result) => return Ok(Some(result)),
            Answer::Results(results) => {
                for ((ty, slot), result) in stub.results.iter().zip(slots).zip(results) {
                    self.memory.write(slot, ty.bytes(), result);
                }
            }
        }
        Ok(None)
    }

    fn write_register(&mut self, register: RegId, bits: u32, value: u128) {
        let info = &self.subtarget.tables.registers[register.index()];
        if self.constant_units >> info.unit & 1 == 0 {
            let unit = &mut self.units[usize::from(info.unit)];
            *unit =
                Value::new(*unit).with_field(info.bit_offset.into(), bits, Value::new(value)).bits;
        }
    }

    fn set(&mut self, register: RegId, bits: u32, value: u128) {
        self.write_register(register, bits, value);
        if self.job.trace.is_some() {
            let name = self.subtarget.tables.registers[register.index()].name;
            self.changes += &format!("  {name} = {:#x}", value & mask(bits));
        }
    }

    fn address_in(&mut self, register: RegId) -> u64 {
        self.register(register).bits as u64 & self.meanings.pointer.mask()
    }

    fn set_address(&mut self, register: RegId, address: u64) {
        self.set(register, self.meanings.pointer.bits(), address.into());
    }

    fn aligned(&self, address: Value, ty: Ty) -> Result<u64, Stop> {
        let address = address.bits as u64;
        let low_bits = u64::from(ty.bytes().next_power_of_two() - 1) & self.misalignment;
        if address & low_bits == 0 { Ok(address) } else { Err(Stop::Fault(address)) }
    }

    /// The instruction at this address, and where it is.
    fn describe(&self, address: u64) -> String {
        let tables = self.subtarget.tables;
        let instruction = self.program.at(address).expect("it has been fetched");
        let function = &self.program.functions[instruction.function];
        let operands = instruction.operands.iter().map(|operand| match *operand {
            Operand::Register(register) => tables.registers[register.index()].name.into(),
            Operand::Number(number) => number.to_string(),
        });
        let (name, step) = (&function.name, address - function.address);
        let opcode = tables.instructions[instruction.opcode.index()].name;
        format!("{name}+{step}: {opcode} {}", operands.collect::<Vec<_>>().join(", "))
    }

    fn fault(&self, location: Location, address: u64, message: &str) -> Error {
        Error::at(location, format!("at `{}`: {message}", self.describe(address).trim_end()))
    }
}

/// Whether a template can put this instruction in the code.
fn writes(tables: &Tables, subtarget: &Subtarget, template: &Template, opcode: InstId) -> bool {
    let through = |inst| {
        let pseudos = tables.frame.pseudos.iter().filter(|pseudo| pseudo.inst == inst);
        pseudos
            .flat_map(|pseudo| pseudo.templates)
            .any(|each| writes(tables, subtarget, each, opcode))
    };
    subtarget.holds(template.condition)
        && matches!(*template.steps, [TemplateStep::Inst(inst, _)] if inst == opcode || through(inst))
}

impl Machine for Processor<'_> {
    fn input(&mut self, index: u16) -> Value {
        match self.operands[usize::from(index)] {
            Operand::Register(register) => self.register(register),
            Operand::Number(number) => Value::new(number as u128),
        }
    }

    fn register(&mut self, register: RegId) -> Value {
        let info = &self.subtarget.tables.registers[register.index()];
        Value::new(self.units[usize::from(info.unit)] >> info.bit_offset)
    }

    fn load(&mut self, address: Value, ty: Ty) -> Result<Value, Stop> {
        let address = self.aligned(address, ty)?;
        self.memory.read(address, ty.bytes()).map(Value::new).ok_or(Stop::Fault(address))
    }

    fn store(&mut self, address: Value, ty: Ty, value: Value) -> Result<(), Stop> {
        let address = self.aligned(address, ty)?;
        self.has_rung |= address == self.program.mailbox + DOORBELL * SLOT_BYTES;
        if self.job.trace.is_some() {
            self.changes += &format!("  [{address:#x}] = {:#x}", value.bits & mask(ty.bits()));
        }
        self.memory.write(address, ty.bytes(), value.bits).ok_or(Stop::Fault(address))
    }

    fn transfer(&mut self, op: Op, operand: Value) {
        self.transfer = Some((op, operand.bits as u64 & self.meanings.pointer.mask()));
    }

    fn noise(&mut self) -> u128 {
        self.random = self.random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        u128::from(self.random.rotate_left(29)).wrapping_mul(1 << 64 | 1)
    }
}

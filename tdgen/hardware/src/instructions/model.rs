//! What a description says that instructions do to registers and to a little memory.

use super::samples::Sample;
use crate::check::{CELL, from_bytes, to_bytes};
use crate::machine::Machine;
use isel_tables::eval::{mask, signed};
use isel_tables::meaning::{self, Destination, Stop, Value};
use isel_tables::{Op, RegId, TemplateOperand, Ty, Units, UpperBits};

pub const UNKNOWN: Value = Value { bits: 0, undefined: u128::MAX };
pub const MEMORY_CELLS: usize = 2;

#[derive(Clone)]
pub struct Model<'a> {
    machine: &'a Machine<'a>,
    pub units: Vec<Value>,
    /// The bytes, and which of their bits are undefined.
    memory: [[u8; MEMORY_CELLS * CELL]; 2],
    /// Where the memory is. With `None`, every address reads as zero.
    pub memory_address: Option<u128>,
    pub first_access: Option<u128>,
    /// How many bytes from the start of the memory have been read or written.
    pub reach: usize,
    /// For each instruction that has a block, whether it went there, if that is defined.
    pub branches: Vec<Option<bool>>,
    operands: &'a [TemplateOperand],
    branch: Option<bool>,
}

impl<'a> Model<'a> {
    pub fn new(machine: &'a Machine<'a>) -> Self {
        let count =
            machine.tables.registers.iter().map(|it| usize::from(it.unit) + 1).max().unwrap_or(0);
        let mut units = vec![UNKNOWN; count.min(Units::BITS as usize)];
        for &(register, value) in machine.meanings().map_or(&[][..], |it| it.constants) {
            units[usize::from(machine.subtarget.unit(register))] = Value::new(value as u128);
        }
        Self {
            machine,
            units,
            memory: Default::default(),
            memory_address: None,
            first_access: None,
            reach: 0,
            branches: Vec::new(),
            operands: &[],
            branch: None,
        }
    }

    pub fn unit(&mut self, register: RegId) -> &mut Value {
        &mut self.units[usize::from(self.machine.subtarget.unit(register))]
    }

    pub fn read(&self, offset: usize, bytes: usize) -> Value {
        let [bits, undefined] =
            [0, 1].map(|it| from_bytes(self.machine, &self.memory[it][offset..][..bytes]));
        Value { bits, undefined }
    }

    pub fn write(&mut self, offset: usize, bytes: usize, value: Value) {
        for (memory, bits) in self.memory.iter_mut().zip([value.bits, value.undefined]) {
            memory[offset..][..bytes]
                .copy_from_slice(&to_bytes(self.machine, bits, bytes)[..bytes]);
        }
    }

    pub fn run(&mut self, sample: &'a Sample) -> Result<(), Stop> {
        let (machine, mut values) = (self.machine, Vec::new());
        let (info, meaning) = (
            machine.instruction(sample.inst),
            machine.meaning(sample.inst).ok_or(Stop::Unspecified)?,
        );
        (self.operands, self.branch) = (&sample.operands, Some(false));
        meaning::run(meaning.steps, machine.tables.exprs, self, &mut values)?;
        let outputs = (0..info.outputs.into()).filter_map(|index| sample.register(index));
        for register in outputs.chain(info.defs.iter().copied()) {
            *self.unit(register) = UNKNOWN;
        }
        for &(destination, step) in meaning.sets {
            let (register, is_first) = match destination {
                Destination::Register(register) => (Some(register), false),
                Destination::Operand(index) => (sample.register(index.into()), index == 0),
            };
            let Some(register) = register else { continue };
            let (start, bits) = (
                machine.tables.registers[register.index()].bit_offset.into(),
                meaning.steps[usize::from(step)].ty.bits(),
            );
            let value = self.unit(register).with_field(start, bits, values[usize::from(step)]);
            *self.unit(register) = match info.upper_bits {
                UpperBits::ZeroAbove(bits) if is_first => value.low(bits.into()),
                UpperBits::SignAbove(bits) if is_first => {
                    let [bits, undefined] =
                        [value.bits, value.undefined].map(|it| signed(it, bits.into()) as u128);
                    Value { bits, undefined }
                }
                _ => value,
            };
        }
        if sample.operands.contains(&TemplateOperand::Label(0)) {
            self.branches.push(self.branch);
        }
        Ok(())
    }

    /// Where in the memory an access is, if the memory has a place.
    fn locate(&mut self, address: Value, ty: Ty) -> Result<Option<usize>, Stop> {
        self.first_access.get_or_insert(address.bits);
        let Some(start) = self.memory_address else { return Ok(None) };
        let offset = address.bits.wrapping_sub(start) & mask(self.machine.pointer().bits());
        let end = offset + u128::from(ty.bytes());
        if address.undefined != 0 || end > (MEMORY_CELLS * CELL) as u128 {
            return Err(Stop::Unspecified);
        }
        self.reach = self.reach.max(end as usize);
        Ok(Some(offset as usize))
    }
}

impl meaning::Machine for Model<'_> {
    fn input(&mut self, index: u16) -> Value {
        match self.operands[usize::from(index)] {
            TemplateOperand::Register(register) => self.register(register),
            TemplateOperand::Immediate(number) => Value::new(number as u128),
            _ => Value::new(0),
        }
    }

    fn register(&mut self, register: RegId) -> Value {
        let start = self.machine.tables.registers[register.index()].bit_offset.into();
        self.unit(register).field(start, 128 - start)
    }

    fn load(&mut self, address: Value, ty: Ty) -> Result<Value, Stop> {
        Ok(self
            .locate(address, ty)?
            .map_or(Value::new(0), |offset| self.read(offset, ty.bytes() as usize)))
    }

    fn store(&mut self, address: Value, ty: Ty, value: Value) -> Result<(), Stop> {
        if let Some(offset) = self.locate(address, ty)? {
            self.write(offset, ty.bytes() as usize, value);
        }
        Ok(())
    }

    fn decide(&mut self, condition: Value) -> Result<bool, Stop> {
        if condition.undefined != 0 {
            self.branch = None;
        }
        Ok(condition.bits != 0)
    }

    fn transfer(&mut self, _: Op, _: Value) {
        self.branch = self.branch.map(|_| true);
    }

    fn noise(&mut self) -> u128 {
        0
    }
}

//! Turns machine instructions into bytes, in the shortest form that an assembler would choose.

use crate::form::{Form, Part, Value, fits, immediate_kind, register_named};
use iced_x86::{Code, Instruction, OpKind, Register};
use isel_mc::code::Operand;
use isel_mc::encoder::{AddressField, Encoder};
use isel_tables::{Architecture, ByteField, InstId, Tables};
use std::mem;

/// Makes the encoder of a description whose `Encoder` is `"iced-x86"`. It is for
/// `isel_core::include_target!`.
pub fn new_encoder(tables: &'static Tables, mode: &'static Architecture) -> Box<dyn Encoder> {
    let bitness = if mode.pointer.bits() == 64 { 64 } else { 32 };
    Box::new(IcedEncoder {
        tables,
        iced: iced_x86::Encoder::new(bitness),
        registers: tables.registers.iter().map(|each| register_named(each.name)).collect(),
        plans: tables.instructions.iter().map(|_| None).collect(),
    })
}

struct IcedEncoder {
    tables: &'static Tables,
    iced: iced_x86::Encoder,
    /// Indexed by `RegId`.
    registers: Vec<Register>,
    /// Indexed by [`InstId`], and made on first use.
    plans: Vec<Option<Box<Plan>>>,
}

/// A form, with the shorter `Code`s that some values of its last operand allow.
struct Plan {
    form: Form,
    /// For a count of 1.
    by_one: Option<Code>,
    /// For a number that fits a byte.
    short: Option<(Code, OpKind)>,
    /// For a first operand that is this register.
    accumulator: Option<(Code, Register)>,
}

impl Plan {
    fn new(form: Form) -> Self {
        let code = |(_, code)| code;
        let short = form.sibling("imm", "imm8").filter(|&(name, _)| name != form.name);
        let accumulators = [("rm8", "AL"), ("rm16", "AX"), ("rm32", "EAX"), ("rm64", "RAX")];
        Self {
            by_one: form.sibling("imm8", "1").map(code),
            short: short.map(|(name, code)| (code, immediate_kind(name, "imm8"))),
            accumulator: accumulators.into_iter().find_map(|(any, name)| {
                Some((form.sibling(any, name).map(code)?, register_named(name)))
            }),
            form,
        }
    }

    fn shorten(&self, instruction: &mut Instruction, immediate: Value) {
        let slot = self.form.parts.len() as u32 - 1;
        match (immediate, self.by_one, self.short, self.accumulator) {
            (Value::Number(1), Some(code), ..) => instruction.set_code(code),
            (Value::Number(number), _, Some((code, kind)), _) if fits(number, kind) => {
                instruction.set_code(code);
                instruction.set_op_kind(slot, kind);
                instruction.set_immediate_i64(slot, number);
            }
            (.., Some((code, register))) if instruction.op0_register() == register => {
                instruction.set_code(code);
            }
            _ => {}
        }
    }
}

impl Encoder for IcedEncoder {
    fn encode(
        &mut self,
        opcode: InstId,
        form: &'static str,
        operands: &[Operand],
        code: &mut Vec<u8>,
        fields: &mut Vec<AddressField>,
    ) -> Result<(), String> {
        let bitness = self.iced.bitness();
        let plan = match &mut self.plans[opcode.index()] {
            Some(plan) => plan,
            unplanned => {
                let described = self.tables.instructions[opcode.index()].operands;
                let described: Vec<_> = described.iter().map(|it| (it.name, it.kind)).collect();
                unplanned.insert(Box::new(Plan::new(Form::new(form, &described, bitness)?)))
            }
        };
        let value = |at: usize| match operands[at] {
            Operand::Register(register) => Value::Register(self.registers[register.index()]),
            Operand::NoRegister => Value::Register(Register::None),
            Operand::Immediate(number) => Value::Number(number),
            _ => Value::Address,
        };
        let mut instruction = plan.form.fill(value)?;
        if let Some(&Part::Immediate(at)) = plan.form.parts.last() {
            plan.shorten(&mut instruction, value(at));
        }

        self.iced.set_buffer(mem::take(code));
        let encoded = self.iced.encode(&instruction, 0);
        *code = self.iced.take_buffer();
        encoded.map_err(|error| error.to_string())?;

        for (slot, &part) in (0..).zip(&plan.form.parts) {
            let at = match part {
                Part::Memory(base) => base + 3,
                Part::Immediate(at) | Part::Branch(at) => at,
                Part::Fixed | Part::Register(_) => continue,
            };
            if value(at) != Value::Address {
                continue;
            }
            let offsets = self.iced.get_constant_offsets();
            let field = match (part, instruction.op_kind(slot), offsets.immediate_size()) {
                (Part::Memory(_), ..) if instruction.is_ip_rel_memory_operand() => {
                    ByteField::PcRel32
                }
                (Part::Memory(_), ..) if bitness == 64 => ByteField::Signed32,
                (Part::Memory(_), ..) => ByteField::Data32,
                (Part::Branch(_), _, 1) => ByteField::PcRel8,
                (Part::Branch(_), ..) => ByteField::Branch32,
                (_, OpKind::Immediate32to64, _) => ByteField::Signed32,
                (.., 1) => ByteField::Data8,
                (.., 2) => ByteField::Data16,
                (.., 4) => ByteField::Data32,
                _ => ByteField::Data64,
            };
            let offset = match part {
                Part::Memory(_) => offsets.displacement_offset(),
                _ => offsets.immediate_offset(),
            };
            fields.push(AddressField { operand: at as u8, offset: offset as u8, field });
        }
        Ok(())
    }
}

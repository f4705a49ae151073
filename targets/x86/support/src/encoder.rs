//! Turns machine instructions into bytes, in the shortest form that an assembler would choose.

use crate::form::{Form, Part, Value, fits, immediate_kind, register_named};
use iced_x86::{Code, Instruction, OpKind, Register};
use isel_mc::code::Operand;
use isel_mc::encoder::{AddressField, Disassembled, Encoder, Evaluate, Misreading};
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

/// In 32-bit code, a move between the accumulator and a whole address has a shorter form.
fn shorten_move(instruction: &mut Instruction) {
    let (code, slot) = match instruction.code() {
        Code::Mov_r8_rm8 => (Code::Mov_AL_moffs8, 0),
        Code::Mov_r16_rm16 => (Code::Mov_AX_moffs16, 0),
        Code::Mov_r32_rm32 => (Code::Mov_EAX_moffs32, 0),
        Code::Mov_rm8_r8 => (Code::Mov_moffs8_AL, 1),
        Code::Mov_rm16_r16 => (Code::Mov_moffs16_AX, 1),
        Code::Mov_rm32_r32 => (Code::Mov_moffs32_EAX, 1),
        _ => return,
    };
    if instruction.op_kind(1 - slot) == OpKind::Memory
        && [instruction.memory_base(), instruction.memory_index()] == [Register::None; 2]
        && [Register::AL, Register::AX, Register::EAX].contains(&instruction.op_register(slot))
    {
        instruction.set_code(code);
        instruction.set_memory_displacement32(instruction.memory_displacement32());
        instruction.set_memory_displ_size(4);
    }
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
        if bitness == 32 {
            shorten_move(&mut instruction);
        } else {
            shorten_vector_copy(&mut instruction);
        }

        let start = code.len();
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
            match value(at) {
                Value::Address => {
                    fields.push(address_field(&self.iced, &instruction, slot, at as u8))
                }
                Value::Number(_) if matches!(part, Part::Branch(_)) => {
                    return Err("a branch needs a symbol".into());
                }
                Value::Number(number) if matches!(part, Part::Memory(_)) => {
                    set_distance(&self.iced, &instruction, &mut code[start..], number)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn assemble(
        &mut self,
        variant: usize,
        line: &str,
        evaluate: Evaluate<'_>,
        code: &mut Vec<u8>,
        fields: &mut Vec<AddressField>,
    ) -> Option<Result<(), Misreading>> {
        let is_intel = self.is_intel(variant);
        Some(crate::assemble::assemble(&mut self.iced, is_intel, line, evaluate, code, fields))
    }

    fn disassemble(&mut self, variant: usize, code: &[u8]) -> Option<Disassembled> {
        crate::disassemble::disassemble(self.iced.bitness(), self.is_intel(variant), code)
    }
}

impl IcedEncoder {
    fn is_intel(&self, variant: usize) -> bool {
        self.tables.output.variants[variant].name == "intel"
    }
}

/// Where the instruction that `iced` has just encoded holds its operand `slot`.
pub(crate) fn address_field(
    iced: &iced_x86::Encoder,
    instruction: &Instruction,
    slot: u32,
    operand: u8,
) -> AddressField {
    let (offsets, kind) = (iced.get_constant_offsets(), instruction.op_kind(slot));
    let (offset, bytes) = match kind {
        OpKind::Memory => (offsets.displacement_offset(), offsets.displacement_size()),
        OpKind::Immediate8_2nd => (offsets.immediate_offset2(), 1),
        _ => (offsets.immediate_offset(), offsets.immediate_size()),
    };
    let has_long_address = iced.bitness() == 64
        && !(Register::EAX..=Register::R15D).contains(&instruction.memory_base());
    let field = match (kind, bytes) {
        (OpKind::Memory, _) if instruction.is_ip_rel_memory_operand() => ByteField::PcRel32,
        (OpKind::Memory, 4) if has_long_address => ByteField::Signed32,
        (OpKind::NearBranch32 | OpKind::NearBranch64, 1) => ByteField::PcRel8,
        (OpKind::NearBranch32 | OpKind::NearBranch64, _) => ByteField::Branch32,
        (OpKind::Immediate32to64, _) => ByteField::Signed32,
        (_, 1) => ByteField::Data8,
        (_, 2) => ByteField::Data16,
        (_, 4) => ByteField::Data32,
        _ => ByteField::Data64,
    };
    AddressField { operand, offset: offset as u8, field }
}

/// iced-x86 takes the number in `8(%rip)` for an address, where it is a distance.
pub(crate) fn set_distance(
    iced: &iced_x86::Encoder,
    instruction: &Instruction,
    bytes: &mut [u8],
    distance: i64,
) {
    if instruction.is_ip_rel_memory_operand() {
        bytes[iced.get_constant_offsets().displacement_offset()..][..4]
            .copy_from_slice(&(distance as i32).to_le_bytes());
    }
}

/// The short VEX prefix has a fourth bit for only one register, so a copy from a high register to a
/// low one is shorter in the form of a store.
fn shorten_vector_copy(instruction: &mut Instruction) {
    let store = match instruction.code() {
        Code::VEX_Vmovaps_xmm_xmmm128 => Code::VEX_Vmovaps_xmmm128_xmm,
        Code::VEX_Vmovaps_ymm_ymmm256 => Code::VEX_Vmovaps_ymmm256_ymm,
        _ => return,
    };
    if instruction.op0_register().number() < 8 && instruction.op1_register().number() >= 8 {
        instruction.set_code(store);
    }
}

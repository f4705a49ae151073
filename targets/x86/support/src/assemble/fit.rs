//! Makes an instruction of a `Code` and the operands that were written, if they suit it.

use super::kinds::{Kind, kind_of};
use super::mnemonics::Candidate;
use super::operands::{Decorations, Memory, Operand};
use crate::form::fits;
use iced_x86::{Code, Instruction, Mnemonic, OpKind, Register, RoundingControl};
use isel_mc::encoder::Term;

/// A line, with its operands in Intel's order.
pub(super) struct Written<'a> {
    pub bitness: u32,
    pub name: &'a str,
    pub operands: &'a [Operand],
    pub decorations: Decorations,
}

pub(super) struct Fitted {
    pub instruction: Instruction,
    /// Each operand of the instruction that names an address, and that address's number.
    pub addresses: Vec<(u32, u8)>,
    /// The number in an address.
    pub displacement: i64,
}

/// Which written operand is wrong, and what belongs there: `None` if the count or the decorations are.
pub(super) type Misfit = Option<(usize, &'static Kind)>;

impl Written<'_> {
    pub fn fit(&self, candidate: Candidate) -> Result<Fitted, Misfit> {
        let (code, info) = (candidate.code, candidate.code.op_code());
        let kinds: Vec<_> = info.op_kinds().iter().map(|&kind| kind_of(kind)).collect();
        let mut fitted =
            Fitted { instruction: Instruction::default(), addresses: Vec::new(), displacement: 0 };
        fitted.instruction.set_code(code);
        let included =
            candidate.immediate.map(|number| Operand::Immediate(Term::Number(number.into())));
        let operands: Vec<_> = self.operands.iter().copied().chain(included).collect();
        if let (
            &[&Kind::Far(kind)],
            &[Operand::Immediate(Term::Number(offset)), Operand::Immediate(Term::Number(selector))],
        ) = (&kinds[..], &operands[..])
        {
            fitted.instruction.set_op0_kind(kind);
            fitted.instruction.set_far_branch_selector(selector.try_into().map_err(|_| None)?);
            fitted.instruction.set_far_branch32(
                offset
                    .try_into()
                    .ok()
                    .filter(|&offset: &u32| kind == OpKind::FarBranch32 || offset >> 16 == 0)
                    .ok_or(None)?,
            );
            return Ok(fitted);
        }
        let (mut next, mut spare) = (0, kinds.len().checked_sub(operands.len()).ok_or(None)?);
        let optional = kinds.iter().filter(|kind| self.implied(code, kind, &kinds).is_some());
        if spare > 0 && spare > optional.count() {
            return Err(None);
        }
        for (slot, &kind) in (0..).zip(&kinds) {
            let implied = self.implied(code, kind, &kinds).filter(|_| spare > 0);
            // In `fadd %st`, the register is the operand that could be another.
            let is_implied = implied.is_some() && matches!(kind, Kind::Fixed(Register::ST0));
            if operands.get(next).is_some_and(|&operand| {
                !is_implied && self.place(&mut fitted, slot, kind, operand).is_some()
            }) {
                next += 1;
            } else {
                let misfit = (next < operands.len()).then_some((next, kind));
                implied
                    .and_then(|operand| self.place(&mut fitted, slot, kind, operand))
                    .ok_or(misfit)?;
                spare -= 1;
            }
        }
        let is_sized = |bytes| {
            operands.iter().any(|each| matches!(each, Operand::Register(register) if general_bytes(*register) == Some(bytes)))
        };
        // That would be a `nop`, which leaves the upper half alone.
        let is_nop = code == Code::Xchg_r32_EAX
            && self.bitness == 64
            && fitted.instruction.op0_register() == Register::EAX;
        (candidate.suffix.is_none_or(is_sized) && !is_nop).then_some(()).ok_or(None)?;
        self.decorate(&mut fitted.instruction).map(|()| fitted).ok_or(None)
    }

    /// The operand that may be left out, if this one may.
    fn implied(&self, code: Code, kind: &Kind, all: &[&Kind]) -> Option<Operand> {
        use Mnemonic::*;
        let (mnemonic, none) = (code.mnemonic(), Register::None);
        let at = |base, index| {
            Operand::Memory(Memory {
                segment: none,
                base,
                index,
                scale: 1,
                displacement: Term::Number(0),
                size: Option::None,
                is_bare: false,
            })
        };
        let has_own_registers = matches!(mnemonic, In | Out | Fnstsw | Fstsw | Shld | Shrd)
            || all.iter().any(|kind| matches!(kind, Kind::String(..)));
        let takes_second = matches!(mnemonic, Fxch | Fcom | Fucom | Fcomi | Fucomi)
            || self.name.ends_with('p') && !matches!(mnemonic, Fstp | Ffreep);
        match *kind {
            Kind::One => Some(Operand::Immediate(Term::Number(1))),
            Kind::Immediate(_) if matches!(mnemonic, Aad | Aam) => {
                Some(Operand::Immediate(Term::Number(10)))
            }
            Kind::Fixed(register) if register == Register::ST0 || has_own_registers => {
                Some(Operand::Register(register))
            }
            Kind::Register { ref class, .. }
                if class.contains(&Register::ST1) && takes_second && self.operands.is_empty() =>
            {
                Some(Operand::Register(Register::ST1))
            }
            Kind::String(_, bases) => Some(at(bases[self.bitness as usize / 32], none)),
            Kind::Table => {
                Some(at(if self.bitness == 64 { Register::RBX } else { Register::EBX }, none))
            }
            _ => Option::None,
        }
    }

    fn place(&self, fitted: &mut Fitted, slot: u32, kind: &Kind, operand: Operand) -> Option<()> {
        let instruction = &mut fitted.instruction;
        match (kind, operand) {
            (Kind::Register { class, .. }, Operand::Register(register))
                if class.contains(&register) => {}
            (&Kind::Fixed(own), Operand::Register(register)) if own == register => {}
            (Kind::One, Operand::Immediate(Term::Number(1))) => {
                instruction.set_op_kind(slot, OpKind::Immediate8);
                instruction.set_immediate8(1);
            }
            (&Kind::Immediate(kind), Operand::Immediate(term)) => {
                let is_second = slot > 0
                    && matches!(
                        instruction.op_kind(slot - 1),
                        OpKind::Immediate8 | OpKind::Immediate16
                    );
                let number = match (term, kind) {
                    (Term::Number(number @ 0xff80..=0xffff), OpKind::Immediate8to16) => {
                        number - 0x1_0000
                    }
                    (Term::Number(number @ 0xffff_ff80..=0xffff_ffff), OpKind::Immediate8to32) => {
                        number - 0x1_0000_0000
                    }
                    (Term::Number(number), _) => number,
                    (
                        _,
                        OpKind::Immediate8to16 | OpKind::Immediate8to32 | OpKind::Immediate8to64,
                    ) => return None,
                    (Term::Address(address), _) => {
                        fitted.addresses.push((slot, address));
                        0
                    }
                };
                instruction
                    .set_op_kind(slot, if is_second { OpKind::Immediate8_2nd } else { kind });
                fits(number, kind).then(|| instruction.set_immediate_i64(slot, number))?;
            }
            (
                &Kind::Branch(kind),
                Operand::Memory(Memory {
                    displacement: Term::Address(address), is_bare: true, ..
                }),
            ) if kind != OpKind::NearBranch16 => {
                instruction.set_op_kind(
                    slot,
                    if self.bitness == 64 { OpKind::NearBranch64 } else { kind },
                );
                fitted.addresses.push((slot, address));
            }
            (
                &Kind::String(kinds, bases),
                Operand::Memory(
                    memory @ Memory { index: Register::None, displacement: Term::Number(0), .. },
                ),
            ) => {
                let kind = kinds[bases.iter().position(|&base| base == memory.base)?];
                let own = if kinds[0] == OpKind::MemoryESDI { Register::ES } else { Register::DS };
                self.has_size(instruction.code(), memory)?;
                if ![Register::None, own].contains(&memory.segment) {
                    (own == Register::DS)
                        .then(|| instruction.set_segment_prefix(memory.segment))?;
                }
                instruction.set_op_kind(slot, kind);
            }
            (Kind::Table, Operand::Memory(memory))
                if [Register::None, Register::AL].contains(&memory.index) =>
            {
                return self.address(fitted, slot, Memory { index: Register::AL, ..memory }, false);
            }
            (
                Kind::Offset,
                Operand::Memory(
                    memory @ Memory { base: Register::None, index: Register::None, .. },
                ),
            ) => return self.address(fitted, slot, memory, true),
            (Kind::Memory | Kind::Register { or_memory: true, .. }, Operand::Memory(memory)) => {
                return self.address(fitted, slot, memory, false);
            }
            _ => return None,
        }
        if let Operand::Register(register) = operand {
            instruction.set_op_kind(slot, OpKind::Register);
            instruction.set_op_register(slot, register);
        }
        Some(())
    }

    fn has_size(&self, code: Code, memory: Memory) -> Option<()> {
        let info = code.op_code();
        let bytes = if self.decorations.broadcast.is_some() {
            info.broadcast_memory_size().size()
        } else {
            info.memory_size().size()
        };
        memory
            .size
            .is_none_or(|size| {
                size == bytes
                    || bytes == 0
                    || matches!(
                        code.mnemonic(),
                        Mnemonic::Clflush
                            | Mnemonic::Lgdt
                            | Mnemonic::Lidt
                            | Mnemonic::Sgdt
                            | Mnemonic::Sidt
                    )
            })
            .then_some(())
    }

    fn address(
        &self,
        fitted: &mut Fitted,
        slot: u32,
        memory: Memory,
        is_whole: bool,
    ) -> Option<()> {
        let (instruction, Memory { segment, base, index, scale, displacement, .. }) =
            (&mut fitted.instruction, memory);
        (!memory.is_bare || !matches!(instruction.mnemonic(), Mnemonic::Jmp | Mnemonic::Call))
            .then_some(())?;
        self.has_size(instruction.code(), memory)?;
        let is_relative = matches!(base, Register::RIP | Register::EIP);
        let own = [base, index]
            .into_iter()
            .find_map(general_bytes)
            .or((base == Register::EIP).then_some(4));
        let bytes = own.unwrap_or(self.bitness as usize / 8) as u32;
        let number = match displacement {
            Term::Number(number) => number,
            Term::Address(address) => {
                fitted.addresses.push((slot, address));
                0
            }
        };
        let number = match bytes {
            2 => fits(number, OpKind::Immediate16).then_some((number as i16).into())?,
            4 => fits(number, OpKind::Immediate32).then_some((number as i32).into())?,
            8 => (is_whole || fits(number, OpKind::Immediate32to64)).then_some(number)?,
            _ => return None,
        };
        fitted.displacement = number;
        instruction.set_op_kind(slot, OpKind::Memory);
        instruction.set_segment_prefix(segment);
        instruction.set_memory_base(base);
        instruction.set_memory_index(index);
        instruction.set_memory_index_scale(scale);
        instruction.set_memory_displacement64(if is_relative {
            0
        } else if is_whole && bytes == 4 {
            u64::from(number as u32)
        } else {
            number as u64
        });
        // A size of 1 asks for the shortest that will do.
        let is_long =
            matches!(displacement, Term::Address(_)) || is_relative || base == Register::None;
        instruction.set_memory_displ_size(if is_long { bytes } else { (number != 0).into() });
        Some(())
    }

    fn decorate(&self, instruction: &mut Instruction) -> Option<()> {
        let (info, Decorations { mask, zeroes, broadcast, rounding }) =
            (instruction.op_code(), self.decorations);
        let (is_masked, has_memory) =
            (mask != Register::None, instruction.op_kinds().any(|kind| kind == OpKind::Memory));
        let spreads = |count: usize| {
            info.can_broadcast()
                && has_memory
                && (count == 0
                    || count.checked_mul(info.broadcast_memory_size().size())
                        == Some(info.memory_size().size()))
        };
        let rounds = |mode| {
            !has_memory
                && if mode == RoundingControl::None {
                    info.can_suppress_all_exceptions()
                } else {
                    info.can_use_rounding_control()
                }
        };
        let is_allowed = if is_masked {
            info.can_use_op_mask_register()
        } else {
            !info.require_op_mask_register()
        } && (!zeroes
            || is_masked
                && info.can_use_zeroing_masking()
                && instruction.op0_kind() != OpKind::Memory)
            && broadcast.is_none_or(spreads)
            && rounding.is_none_or(rounds);
        instruction.set_op_mask(mask);
        instruction.set_zeroing_masking(zeroes);
        instruction.set_is_broadcast(broadcast.is_some());
        instruction.set_rounding_control(rounding.unwrap_or_default());
        instruction.set_suppress_all_exceptions(rounding == Some(RoundingControl::None));
        is_allowed.then_some(())
    }
}

/// The size of a general register.
fn general_bytes(register: Register) -> Option<usize> {
    let ends = [(Register::R15L, 1), (Register::R15W, 2), (Register::R15D, 4), (Register::R15, 8)];
    ends.into_iter().find(|&(last, _)| (Register::AL..=last).contains(&register)).map(|each| each.1)
}

//! Encodes one instruction, from its `bits<N> Inst` or with the target's own encoder.

use super::recent::{Key, RecentEncodings};
use crate::code::Operand;
use crate::encoder::{AddressField, Encoder, NewEncoder};
use crate::relax::{self, Form, Position};
use crate::relocation::{self, Slot};
use crate::{Location, Subtarget};
use isel_tables::output::Encoding;
use isel_tables::{InstId, Tables};

/// An operand that cannot be encoded until the function is laid out.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub opcode: InstId,
    pub location: Location,
    /// The operand, and which of the instruction's it is.
    pub operand: Operand,
    pub index: u8,
    pub slot: Slot,
    /// The start of the instruction.
    pub position: Position,
    /// From there: where the slot starts, where its relocation applies, and what a distance is from.
    pub slot_offset: u8,
    pub relocation_offset: u8,
    pub origin: i32,
    pub preferred_fixup: Option<u16>,
}

pub(crate) struct InstructionEncoder<'a> {
    subtarget: &'a Subtarget,
    pub tables: &'static Tables,
    pub external: Option<Box<dyn Encoder>>,
    recent: RecentEncodings,
    address_fields: Vec<AddressField>,
    pub sites: Vec<Site>,
    /// Indexed by [`InstId`]: what is known of the external encoder's branches.
    forms: Vec<Option<Form>>,
}

impl<'a> InstructionEncoder<'a> {
    pub fn new(subtarget: &'a Subtarget, external: Option<NewEncoder>) -> Self {
        let (tables, (recent, address_fields, sites, forms)) =
            (subtarget.tables, Default::default());
        let external = external.map(|new| new(tables, subtarget.architecture));
        Self { subtarget, tables, external, recent, address_fields, sites, forms }
    }

    #[cold]
    pub fn fault(&self, opcode: InstId, problem: &str) -> String {
        format!("cannot encode `{}`: {problem}", self.tables.instructions[opcode.index()].name)
    }

    /// Appends an instruction that will be at `position`, and notes its sites.
    pub fn encode(
        &mut self,
        opcode: InstId,
        operands: &[Operand],
        (position, location): (Position, Location),
        code: &mut Vec<u8>,
    ) -> Result<(), String> {
        let (tables, output) = (self.tables, &self.tables.output);
        let site = |index: u8, slot| Site {
            opcode,
            location,
            operand: operands[usize::from(index)],
            index,
            slot,
            position,
            slot_offset: 0,
            relocation_offset: 0,
            origin: 0,
            preferred_fixup: None,
        };
        match output.encodings[opcode.index()] {
            Encoding::None => {
                return Err(self.fault(opcode, "it has neither `Inst` nor an EncoderForm"));
            }
            Encoding::Bits { bytes, mut fixed, fields } => {
                for field in fields {
                    let value = match operands[usize::from(field.operand)] {
                        Operand::Register(register) => relocation::encoded(
                            tables,
                            field,
                            tables.registers[register.index()].encoding.into(),
                        ),
                        Operand::NoRegister => 0,
                        Operand::Immediate(value) => relocation::encoded(tables, field, value),
                        Operand::Virtual { .. } => {
                            return Err(self.fault(opcode, "its registers are virtual"));
                        }
                        _ => {
                            let fixup = &output.fixups[usize::from(field.fixup.unwrap_or(0))];
                            let origin = i32::from(fixup.offset) + fixup.pc_bias;
                            let slot = Slot::Bits(field, bytes);
                            self.sites.push(Site {
                                relocation_offset: fixup.offset,
                                origin,
                                ..site(field.operand, slot)
                            });
                            continue;
                        }
                    };
                    if !field.holds(value, value < 0) {
                        return Err(
                            self.fault(opcode, &format!("{value} does not fit in its field"))
                        );
                    }
                    fixed |= field.scatter(value);
                }
                let start = code.len();
                code.extend_from_slice(&fixed.to_le_bytes()[..bytes.into()]);
                self.subtarget.in_order(&mut code[start..]);
            }
            Encoding::External { form, fixup } => {
                let Some(encoder) = &mut self.external else {
                    return Err(self.fault(
                        opcode,
                        &format!("this program lacks the encoder `{}`", output.encoder),
                    ));
                };
                let start = code.len();
                self.address_fields.clear();
                let key = Key::new(opcode, operands);
                if !key.is_some_and(|key| self.recent.recall(key, code, &mut self.address_fields)) {
                    let form = output.text(form);
                    if let Err(problem) =
                        encoder.encode(opcode, form, operands, code, &mut self.address_fields)
                    {
                        return Err(self.fault(opcode, &problem));
                    }
                    if let Some(key) = key {
                        self.recent.remember(key, &code[start..], &self.address_fields);
                    }
                }
                for open in &self.address_fields {
                    self.sites.push(Site {
                        slot_offset: open.offset,
                        relocation_offset: open.offset,
                        origin: (code.len() - start) as i32,
                        preferred_fixup: fixup,
                        ..site(open.operand, Slot::Bytes(open.field))
                    });
                }
            }
        }
        Ok(())
    }

    /// The size and the reach of a branch.
    pub fn form(&mut self, opcode: InstId, operands: &[Operand]) -> Result<Form, String> {
        if let Some(form) = relax::form_from_bits(&self.tables.output, opcode, operands) {
            return Ok(form);
        }
        self.forms.resize(self.tables.instructions.len(), None);
        if let Some(form) = self.forms[opcode.index()] {
            return Ok(form);
        }
        let (known, mut trial) = (self.sites.len(), Vec::new());
        self.encode(opcode, operands, Default::default(), &mut trial)?;
        let field = self.sites.drain(known..).find_map(|site| site.slot.bytes());
        let field = field.ok_or_else(|| self.fault(opcode, "it has no field for its block"))?;
        let (bytes, half) = (trial.len() as i64, 1 << (field.bytes().min(6) * 8 - 1));
        let form = Form { bytes: bytes as u8, reach: (bytes - half, bytes + half - 1) };
        self.forms[opcode.index()] = Some(form);
        Ok(form)
    }
}

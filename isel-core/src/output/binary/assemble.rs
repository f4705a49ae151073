//! Encodes one function. What it refers to outside itself is left as relocations.

use super::pad_code;
use super::recent::{Key, RecentEncodings};
use super::relocation::{self, Relocation, Slot};
use crate::driver::{Emitter, Finished, Unit};
use crate::machine::code::{Cfi, Code, Expression, Item, Operand};
use crate::machine::mir::{Constant, Symbol};
use crate::output::encoder::{Encoder, Hole};
use crate::output::relax::{self, Filling, Form, Layout, Position};
use crate::output::unwind;
use isel_tables::output::{Elf, Encoding};
use isel_tables::{InstId, Tables};

#[derive(Clone, Copy, Debug)]
pub(super) enum Reference {
    Symbol(Symbol),
    /// A place in the function itself.
    Offset(u32),
}

/// A function's bytes. Every offset is from its start.
pub(super) struct Assembled {
    pub bytes: Vec<u8>,
    pub align: u64,
    pub relocations: Vec<Relocation<u32, Reference>>,
    pub externals: Vec<String>,
    pub constants: Vec<Constant>,
    pub jump_tables: Vec<Vec<u32>>,
    pub block_addresses: Vec<(u32, u32)>,
    pub unwind_entry: Option<Vec<u8>>,
}

/// An operand that cannot be encoded until the function is laid out.
#[derive(Clone, Copy)]
struct Site {
    opcode: InstId,
    operand: Operand,
    slot: Slot,
    /// The start of the instruction.
    position: Position,
    /// From there: where the slot starts, where its relocation applies, and what a distance is from.
    slot_offset: u8,
    relocation_offset: u8,
    origin: i32,
    preferred_fixup: Option<u16>,
}

/// Encodes single instructions.
struct Instructions {
    tables: &'static Tables,
    external: Option<Box<dyn Encoder>>,
    recent: RecentEncodings,
    holes: Vec<Hole>,
    sites: Vec<Site>,
    /// Indexed by [`InstId`]: what is known of the external encoder's branches.
    forms: Vec<Option<Form>>,
}

pub(super) struct Assembler<'a> {
    unit: &'a Unit<'a>,
    format: &'static Elf,
    instructions: Instructions,
    layout: Layout,
    fixed: Vec<u8>,
    unwind_steps: Vec<(Position, Cfi)>,
}

impl<'a> Assembler<'a> {
    pub fn new(unit: &'a Unit<'a>, format: &'static Elf) -> Self {
        let tables = unit.tables;
        let external =
            unit.compiler.target.encoder.map(|new| new(tables, unit.subtarget().architecture));
        let instructions = Instructions {
            tables,
            external,
            recent: RecentEncodings::default(),
            holes: Vec::new(),
            sites: Vec::new(),
            forms: Vec::new(),
        };
        Self {
            unit,
            format,
            instructions,
            layout: Layout::default(),
            fixed: Vec::new(),
            unwind_steps: Vec::new(),
        }
    }

    /// Encodes all but the branches whose size is still open.
    fn encode_fixed(&mut self, code: &Code) -> Result<(), String> {
        let Self { instructions, layout, fixed, unwind_steps, .. } = self;
        let output = &instructions.tables.output;
        layout.start(code);
        fixed.clear();
        instructions.sites.clear();
        unwind_steps.clear();
        for (item, &content) in (0..).zip(&code.items) {
            match content {
                Item::Inst { opcode, operand_count, first_operand } => {
                    let operands = code.operands(first_operand, operand_count);
                    if let Some(target) = relax::relaxable_target(output, opcode, operands) {
                        let form = instructions.form(opcode, operands)?;
                        layout.add_gap(
                            fixed.len(),
                            Filling::Branch { item, opcode, target, form, has_grown: false },
                        );
                    } else {
                        instructions.encode(
                            opcode,
                            operands,
                            layout.position(fixed.len()),
                            fixed,
                        )?;
                    }
                }
                Item::Label(label) => layout.define(label, fixed.len()),
                Item::Align(align) => layout.add_gap(fixed.len(), Filling::Padding { align }),
                Item::Cfi(step) => unwind_steps.push((layout.position(fixed.len()), step)),
            }
        }
        Ok(())
    }

    fn fill_gaps(&mut self, code: &Code) -> Result<Vec<u8>, String> {
        let Self { instructions, layout, fixed, .. } = self;
        let mut bytes = Vec::with_capacity(layout.offset(layout.position(fixed.len())) as usize);
        let mut copied = 0;
        for (index, gap) in layout.gaps.iter().enumerate() {
            bytes.extend_from_slice(&fixed[copied..gap.fixed as usize]);
            copied = gap.fixed as usize;
            let start = bytes.len();
            match gap.filling {
                Filling::Padding { align } => {
                    pad_code(&mut bytes, start.next_multiple_of(align as usize), self.format.nops)
                }
                Filling::Branch { item, opcode, form, .. } => {
                    instructions.encode(
                        opcode,
                        relax::operands_of(code, item),
                        layout.gap_position(index),
                        &mut bytes,
                    )?;
                    if bytes.len() != start + usize::from(form.bytes) {
                        return Err(
                            instructions.fault(opcode, "a branch that relaxes must have one size")
                        );
                    }
                }
            }
        }
        bytes.extend_from_slice(&fixed[copied..]);
        Ok(bytes)
    }

    /// Fills a site in, or gives the relocation that will.
    fn resolve(
        &self,
        code: &Code,
        site: &Site,
        bytes: &mut [u8],
    ) -> Result<Option<Relocation<u32, Reference>>, String> {
        let tables = self.unit.tables;
        let expression = match site.operand {
            Operand::Label(label) => Expression { plus: Some(label), ..Expression::default() },
            Operand::Symbol { symbol, offset, modifier } => {
                Expression { symbol: Some(symbol), offset, modifier, ..Expression::default() }
            }
            Operand::Expression(index) => code.expressions[index as usize],
            _ => return Err("the encoder left a hole for an operand that is no address".into()),
        };
        let start = self.layout.offset(site.position);
        let place = &mut bytes[start as usize + usize::from(site.slot_offset)..];
        let offset = start + u32::from(site.relocation_offset);
        let origin = i64::from(start) + i64::from(site.origin);
        let is_distance = site
            .slot
            .fixup_id()
            .is_some_and(|id| tables.output.fixups[usize::from(id)].pc_relative);
        let modifier = expression.modifier.filter(|id| id.index() != 0);
        let at = |label| i64::from(self.layout.label_offset(label));
        let (mut slot, addend) = (site.slot, i64::from(expression.offset));

        let from = expression.minus.map(at).or(is_distance.then_some(origin));
        let (target, addend) = match (expression.symbol, expression.plus.map(at), from) {
            (None, Some(to), Some(from)) if modifier.is_none() || expression.minus.is_some() => {
                let value = relocation::modified(tables, modifier, to + addend - from)?;
                return slot.fill(tables, place, value).map(|()| None);
            }
            (None, Some(to), None) => (Reference::Offset(to as u32), addend),
            (None, Some(to), Some(from)) => {
                (Reference::Offset(to as u32), addend + i64::from(offset) - from)
            }
            (Some(symbol), None, None) => (Reference::Symbol(symbol), addend),
            (Some(symbol), None, Some(from)) => {
                if let (Slot::Bytes(field), None, false) = (slot, modifier, is_distance) {
                    slot = Slot::Bytes(relocation::data_field(field.bytes(), true));
                }
                (Reference::Symbol(symbol), addend + i64::from(offset) - from)
            }
            (Some(symbol), Some(to), Some(from)) if !is_distance => {
                (Reference::Symbol(symbol), addend + to - from)
            }
            _ => return Err("no relocation can express this sum of labels".into()),
        };
        let kind = relocation::kind(self.unit, [site.preferred_fixup, slot.fixup_id()], modifier)?;
        slot.fill(tables, place, if self.format.has_addends { 0 } else { addend })?;
        Ok(Some(Relocation { offset, target, addend, kind, bytes: slot.bytes() }))
    }
}

impl Emitter for Assembler<'_> {
    type Output = Assembled;
    const PHASE: &'static str = "encode instructions";

    fn emit(&mut self, function: &Finished<'_>) -> Result<Assembled, String> {
        let code = function.code;
        self.encode_fixed(code)?;
        let output = &self.unit.tables.output;
        self.layout
            .settle(output, code, |opcode, operands| self.instructions.form(opcode, operands))?;
        let mut bytes = self.fill_gaps(code)?;
        let mut relocations = Vec::new();
        for site in &self.instructions.sites {
            let resolved = self.resolve(code, site, &mut bytes);
            relocations.extend(
                resolved.map_err(|message| self.instructions.fault(site.opcode, &message))?,
            );
        }
        let at = |&label: &_| self.layout.label_offset(label);
        let steps =
            self.unwind_steps.iter().map(|&(position, step)| (self.layout.offset(position), step));
        let unwind_entry = match function.needs_unwind_info {
            true => {
                unwind::function_entry(function.subtarget, self.format, bytes.len() as u32, steps)?
            }
            false => None,
        };
        let padding = self.layout.gaps.iter().filter_map(|gap| match gap.filling {
            Filling::Padding { align } => Some(u64::from(align)),
            Filling::Branch { .. } => None,
        });
        Ok(Assembled {
            bytes,
            align: padding.fold(function.align, u64::max),
            relocations,
            externals: code.externals.clone(),
            constants: function.constants.to_vec(),
            jump_tables: code
                .jump_tables
                .iter()
                .map(|table| table.iter().map(at).collect())
                .collect(),
            block_addresses: code
                .block_addresses
                .iter()
                .map(|(number, label)| (*number, at(label)))
                .collect(),
            unwind_entry,
        })
    }
}

impl Instructions {
    #[cold]
    fn fault(&self, opcode: InstId, problem: &str) -> String {
        format!("cannot encode `{}`: {problem}", self.tables.instructions[opcode.index()].name)
    }

    /// Appends an instruction that will be at `position`, and notes its sites.
    fn encode(
        &mut self,
        opcode: InstId,
        operands: &[Operand],
        position: Position,
        code: &mut Vec<u8>,
    ) -> Result<(), String> {
        let (tables, output) = (self.tables, &self.tables.output);
        let site = |operand, slot| Site {
            opcode,
            operand,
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
                        Operand::Register(register) => {
                            tables.registers[register.index()].encoding.into()
                        }
                        Operand::NoRegister => 0,
                        Operand::Immediate(value) => relocation::encoded(tables, field, value),
                        Operand::Virtual { .. } => {
                            return Err(self.fault(opcode, "its registers are virtual"));
                        }
                        address => {
                            let fixup = &output.fixups[usize::from(field.fixup.unwrap_or(0))];
                            let origin = i32::from(fixup.offset) + fixup.pc_bias;
                            let slot = Slot::Bits(field, bytes);
                            self.sites.push(Site {
                                relocation_offset: fixup.offset,
                                origin,
                                ..site(address, slot)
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
                code.extend_from_slice(&fixed.to_le_bytes()[..bytes.into()]);
            }
            Encoding::External { form, fixup } => {
                let Some(encoder) = &mut self.external else {
                    return Err(self.fault(
                        opcode,
                        &format!("this program lacks the encoder `{}`", output.encoder),
                    ));
                };
                let start = code.len();
                self.holes.clear();
                let key = Key::new(opcode, operands);
                if !key.is_some_and(|key| self.recent.recall(key, code, &mut self.holes)) {
                    let form = output.text(form);
                    if let Err(problem) =
                        encoder.encode(opcode, form, operands, code, &mut self.holes)
                    {
                        return Err(self.fault(opcode, &problem));
                    }
                    if let Some(key) = key {
                        self.recent.remember(key, &code[start..], &self.holes);
                    }
                }
                for hole in &self.holes {
                    self.sites.push(Site {
                        slot_offset: hole.offset,
                        relocation_offset: hole.offset,
                        origin: (code.len() - start) as i32,
                        preferred_fixup: fixup,
                        ..site(operands[usize::from(hole.operand)], Slot::Bytes(hole.field))
                    });
                }
            }
        }
        Ok(())
    }

    /// The size and the reach of a branch.
    fn form(&mut self, opcode: InstId, operands: &[Operand]) -> Result<Form, String> {
        if let Some(form) = relax::form_from_bits(&self.tables.output, opcode, operands) {
            return Ok(form);
        }
        self.forms.resize(self.tables.instructions.len(), None);
        if let Some(form) = self.forms[opcode.index()] {
            return Ok(form);
        }
        let (known, mut trial) = (self.sites.len(), Vec::new());
        self.encode(opcode, operands, Position::default(), &mut trial)?;
        let field = self.sites.drain(known..).find_map(|site| site.slot.bytes());
        let field = field.ok_or_else(|| self.fault(opcode, "it has no field for its block"))?;
        let (bytes, half) = (trial.len() as i64, 1 << (field.bytes().min(6) * 8 - 1));
        let form = Form { bytes: bytes as u8, reach: (bytes - half, bytes + half - 1) };
        self.forms[opcode.index()] = Some(form);
        Ok(form)
    }
}

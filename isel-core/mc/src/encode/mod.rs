//! Encodes one function. What it refers to outside itself is left as relocations.

mod recent;

use crate::code::{Cfi, Code, Item, Label, Operand, Symbol};
use crate::encoder::{AddressField, Encoder};
use crate::relax::{self, Filling, Form, Position, Relaxation};
use crate::relocation::{self, Relocation, Slot};
use crate::section::SectionId;
use crate::stream::{Data, Function, Outline};
use crate::{Error, Location, unwind};
use isel_tables::output::{Elf, Encoding};
use isel_tables::{InstId, Tables};
use recent::{Key, RecentEncodings};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reference {
    Symbol(Symbol),
    /// A place in the function itself.
    Offset(u32),
}

/// A function's bytes. Every offset is from its start.
pub struct Encoded {
    pub(crate) symbol: u32,
    pub(crate) section: SectionId,
    pub(crate) align: u64,
    pub(crate) bytes: Vec<u8>,
    pub(crate) relocations: Vec<Relocation<Reference>>,
    /// The offset of each label, if data or another function can name any.
    pub(crate) labels: Vec<u32>,
    pub(crate) externals: Vec<String>,
    pub(crate) constants: Vec<Data<'static>>,
    pub(crate) jump_tables: Vec<Data<'static>>,
    pub(crate) block_addresses: Vec<(u32, Option<Label>)>,
    pub(crate) unwind_entry: Option<Vec<u8>>,
}

impl Encoded {
    /// With no relocations, labels or unwind entry yet.
    pub(crate) fn new(function: Function<'_>, bytes: Vec<u8>) -> Self {
        let Function { symbol, section, align, constants, jump_tables, block_addresses, .. } =
            function;
        let (relocations, labels, unwind_entry) = Default::default();
        let externals = function.code.externals.clone();
        Self {
            symbol,
            section,
            align,
            bytes,
            relocations,
            labels,
            externals,
            constants,
            jump_tables,
            block_addresses,
            unwind_entry,
        }
    }
}

/// An operand that cannot be encoded until the function is laid out.
#[derive(Clone, Copy)]
struct Site {
    opcode: InstId,
    location: Location,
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
    address_fields: Vec<AddressField>,
    sites: Vec<Site>,
    /// Indexed by [`InstId`]: what is known of the external encoder's branches.
    forms: Vec<Option<Form>>,
}

pub struct FunctionEncoder<'a> {
    outline: &'a Outline<'a>,
    format: &'static Elf,
    instructions: Instructions,
    relaxation: Relaxation,
    fixed: Vec<u8>,
    unwind_steps: Vec<(Position, Cfi)>,
}

impl<'a> FunctionEncoder<'a> {
    pub(crate) fn new(outline: &'a Outline<'a>, format: &'static Elf) -> Self {
        let tables = outline.tables;
        let external = outline.encoder.map(|new| new(tables, outline.subtarget().architecture));
        let instructions = Instructions {
            tables,
            external,
            recent: RecentEncodings::default(),
            address_fields: Vec::new(),
            sites: Vec::new(),
            forms: Vec::new(),
        };
        Self {
            outline,
            format,
            instructions,
            relaxation: Relaxation::default(),
            fixed: Vec::new(),
            unwind_steps: Vec::new(),
        }
    }

    /// Encodes all but the branches whose size is still open.
    fn encode_fixed(&mut self, code: &Code) -> Result<(), Error> {
        let Self { instructions, relaxation, fixed, unwind_steps, .. } = self;
        let output = &instructions.tables.output;
        relaxation.start(code);
        fixed.clear();
        instructions.sites.clear();
        unwind_steps.clear();
        for (item, &content) in (0..).zip(&code.items) {
            match content {
                Item::Inst { opcode, operand_count, first_operand, location } => {
                    let operands = code.operands(first_operand, operand_count);
                    if let Some(target) = relax::relaxable_target(output, opcode, operands) {
                        let form = instructions.form(opcode, operands)?;
                        relaxation.add_gap(
                            fixed.len(),
                            Filling::Branch { item, opcode, target, form, has_grown: false },
                        );
                    } else {
                        let position = relaxation.position(fixed.len());
                        instructions
                            .encode(opcode, operands, (position, location), fixed)
                            .map_err(|message| Error::at(location, message))?;
                    }
                }
                Item::Label(label) => relaxation.define(label, fixed.len()),
                Item::Align(align) => relaxation.add_gap(fixed.len(), Filling::Padding { align }),
                Item::Cfi(step) => unwind_steps.push((relaxation.position(fixed.len()), step)),
            }
        }
        Ok(())
    }

    fn fill_gaps(&mut self, code: &Code) -> Result<Vec<u8>, String> {
        let Self { instructions, relaxation, fixed, .. } = self;
        let mut bytes =
            Vec::with_capacity(relaxation.offset(relaxation.position(fixed.len())) as usize);
        let mut copied = 0;
        for (index, gap) in relaxation.gaps.iter().enumerate() {
            bytes.extend_from_slice(&fixed[copied..gap.fixed as usize]);
            copied = gap.fixed as usize;
            let start = bytes.len();
            match gap.filling {
                Filling::Padding { align } => {
                    pad_code(&mut bytes, start.next_multiple_of(align as usize), self.format.nops)
                }
                Filling::Branch { item, opcode, form, .. } => {
                    let Item::Inst { location, .. } = code.items[item as usize] else { continue };
                    let place = (relaxation.gap_position(index), location);
                    instructions.encode(
                        opcode,
                        relax::operands_of(code, item),
                        place,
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
    ) -> Result<Option<Relocation<Reference>>, String> {
        let tables = self.outline.tables;
        let expression = code
            .expression(site.operand)
            .ok_or("the encoder left a field open for an operand that is no address")?;
        let start = self.relaxation.offset(site.position);
        let place = &mut bytes[start as usize + usize::from(site.slot_offset)..];
        let offset = start + u32::from(site.relocation_offset);
        let origin = i64::from(start) + i64::from(site.origin);
        let is_distance = site
            .slot
            .fixup_id()
            .is_some_and(|id| tables.output.fixups[usize::from(id)].pc_relative);
        let modifier = expression.modifier.filter(|id| id.index() != 0);
        let at = |label| i64::from(self.relaxation.label_offset(label));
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
        let fixups = [site.preferred_fixup, slot.fixup_id()];
        let elf_type = relocation::elf_type(self.outline.subtarget(), fixups, modifier)?;
        slot.fill(tables, place, if self.format.has_addends { 0 } else { addend })?;
        let field = slot.bytes();
        Ok(Some(Relocation { offset, target, minus: None, addend, modifier, elf_type, field }))
    }

    pub(crate) fn encode(&mut self, function: Function<'_>) -> Result<Encoded, Error> {
        let code = function.code;
        self.encode_fixed(code)?;
        let output = &self.outline.tables.output;
        self.relaxation
            .settle(output, code, |opcode, operands| self.instructions.form(opcode, operands))?;
        let mut bytes = self.fill_gaps(code)?;
        let mut relocations = Vec::new();
        for site in &self.instructions.sites {
            let resolved = self.resolve(code, site, &mut bytes);
            let fault = |message: String| {
                Error::at(site.location, self.instructions.fault(site.opcode, &message))
            };
            relocations.extend(resolved.map_err(fault)?);
        }
        let has_named_labels = !code.jump_tables.is_empty() || !code.block_addresses.is_empty();
        let labels = (0..if has_named_labels { code.label_count } else { 0 }).map(Label);
        let labels = labels.map(|label| self.relaxation.label_offset(label)).collect();
        let steps = self
            .unwind_steps
            .iter()
            .map(|&(position, step)| (self.relaxation.offset(position), step));
        let unwind_entry = match function.has_unwind_info {
            true => {
                unwind::function_entry(function.subtarget, self.format, bytes.len() as u32, steps)?
            }
            false => None,
        };
        let padding = self.relaxation.gaps.iter().filter_map(|gap| match gap.filling {
            Filling::Padding { align } => Some(u64::from(align)),
            Filling::Branch { .. } => None,
        });
        let align = padding.fold(function.align, u64::max);
        Ok(Encoded { align, relocations, labels, unwind_entry, ..Encoded::new(function, bytes) })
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
        (position, location): (Position, Location),
        code: &mut Vec<u8>,
    ) -> Result<(), String> {
        let (tables, output) = (self.tables, &self.tables.output);
        let site = |operand, slot| Site {
            opcode,
            location,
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
                        ..site(operands[usize::from(open.operand)], Slot::Bytes(open.field))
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
        self.encode(opcode, operands, Default::default(), &mut trial)?;
        let field = self.sites.drain(known..).find_map(|site| site.slot.bytes());
        let field = field.ok_or_else(|| self.fault(opcode, "it has no field for its block"))?;
        let (bytes, half) = (trial.len() as i64, 1 << (field.bytes().min(6) * 8 - 1));
        let form = Form { bytes: bytes as u8, reach: (bytes - half, bytes + half - 1) };
        self.forms[opcode.index()] = Some(form);
        Ok(form)
    }
}

/// Pads code with instructions that do nothing, as far as the target has ones that fit.
pub(crate) fn pad_code(code: &mut Vec<u8>, length: usize, nops: &[&[u8]]) {
    while let Some(nop) = nops.iter().find(|nop| nop.len() <= length - code.len()) {
        code.extend_from_slice(nop);
    }
    code.resize(length, 0);
}

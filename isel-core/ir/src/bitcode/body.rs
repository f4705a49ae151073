//! Reads a function's block: its values, its labels, and what it says to a debugger.

use super::constants::{Constants, Scope};
use super::metadata::Nodes;
use super::*;
use crate::build::{BindingParts, Label};

const DECLARE_BLOCKS: u32 = 1;
const SAME_POSITION: u32 = 33;
const POSITION: u32 = 35;
const OPERAND_BUNDLE: u32 = 55;
const BLOCK_ADDRESS_USERS: u32 = 60;
const DEBUG_VALUE: u32 = 61;
const DEBUG_DECLARE: u32 = 62;
const DEBUG_ASSIGN: u32 = 63;
const DEBUG_SIMPLE_VALUE: u32 = 64;
const DEBUG_LABEL: u32 = 65;
const DEBUG_DECLARE_VALUE: u32 = 66;

#[derive(Debug)]
pub(super) struct BodyBits<'a> {
    pub start: BlockStart<'a>,
    pub metadata_shift: u32,
}

impl<'a> Source<'a> {
    /// Reads from the start of each body what other bodies must agree on: the blocks whose addresses
    /// are taken, and with debug information the metadata.
    pub(super) fn survey_bodies(&mut self, module: &mut Module<'a>) -> Result<()> {
        let mut taken = Vec::from_iter(self.constants.block_addresses());
        let (mut record, mut constants, mut own) =
            (Record::default(), Constants::default(), Vec::new());
        for index in 0..self.bodies.len() {
            if self.bodies[index].start.id != block::FUNCTION {
                continue;
            }
            let debug = &mut module.debug;
            let (mut block, shift) = (
                self.bodies[index].start.open(&self.info),
                debug.nodes.len() as u32 - 1 - self.metadata_count,
            );
            loop {
                match block.next(&mut record)? {
                    Entry::Record if record.code == DECLARE_BLOCKS => {}
                    Entry::Block(start) if start.id == block::CONSTANTS => {
                        constants.clear();
                        constants.read(start.open(&self.info))?;
                        taken.extend(constants.block_addresses());
                    }
                    Entry::Block(start)
                        if start.id == block::METADATA && !debug.units.is_empty() =>
                    {
                        self.read_nodes(start, (&debug.nodes, shift), &mut own)?;
                        debug.nodes.append(&mut own);
                    }
                    _ => break,
                }
            }
            self.bodies[index].metadata_shift = shift;
        }
        for (function, block, location) in taken {
            let Some(function) = self.symbol(function) else { continue };
            self.block_addresses.entry(function).or_default().entry(block).or_insert_with(|| {
                module.block_addresses.push(BlockAddress { function, location });
                BlockAddressId(module.block_addresses.len() as u32 - 1)
            });
        }
        Ok(())
    }
}

/// What the last record of an instruction became.
#[derive(Clone, Copy)]
pub(super) enum Made {
    Instruction(InstId, Location),
    Binding,
    Nothing,
}

pub(super) struct BodyReader<'r> {
    pub source: &'r Source<'r>,
    pub b: Builder<'r, 'r>,
    /// That of the record being read.
    pub location: Location,
    /// The module's come before these.
    first_value: u64,
    /// Arguments, constants and results. A constant has none until it is mentioned.
    values: Vec<Option<Value>>,
    promised: FxHashMap<u64, Value>,
    constants: Constants,
    first_constant: u64,
    metadata: Vec<DebugNode<'r>>,
    metadata_shift: u32,
    labels: Vec<Label>,
    started_blocks: usize,
    pub is_in_block: bool,
    /// One for each record of an instruction.
    pub made: Vec<Made>,
    /// The tags of the bundles for the next call.
    pub bundles: Vec<u64>,
    position: Position,
}

pub(super) fn read<'r>(source: &'r Source<'r>, b: Builder<'r, 'r>, symbol: SymbolId) -> Result<()> {
    let BodyBits { start, metadata_shift } = source.bodies[symbol.index()];
    let parameters =
        b.module()[symbol].function().map_or(0, |header| header.signature.params.len());
    let room = start.bits.left() / 48;
    let mut values = Vec::with_capacity(room);
    values.extend((0..parameters as u32).map(|index| Some(Value(index))));
    let mut reader = BodyReader {
        source,
        b,
        location: start.bits.location(),
        first_value: source.value_count(),
        values,
        promised: FxHashMap::default(),
        constants: Constants::default(),
        first_constant: source.value_count() + parameters as u64,
        metadata: Vec::new(),
        metadata_shift,
        labels: Vec::new(),
        started_blocks: 0,
        is_in_block: false,
        made: Vec::with_capacity(room),
        bundles: Vec::new(),
        position: Position::default(),
    };
    let (mut block, mut record) = (start.open(&source.info), Record::default());
    loop {
        match block.next(&mut record)? {
            Entry::End => break,
            Entry::Block(inner) => reader.inner_block(inner)?,
            Entry::Record => reader.record(&record, block.bits.left())?,
        }
    }
    for (&block, &address) in source.block_addresses.get(&symbol).into_iter().flatten() {
        reader.b.take_address(reader.target(block)?, address)?;
    }
    reader.b.finish()
}

impl<'r> BodyReader<'r> {
    fn inner_block(&mut self, start: BlockStart<'r>) -> Result<()> {
        match start.id {
            block::CONSTANTS if self.made.is_empty() => {
                self.constants.read(start.open(&self.source.info))?;
                let count = self.first_constant - self.first_value + self.constants.len() as u64;
                self.values.resize(count as usize, None);
            }
            block::CONSTANTS => {
                return damaged(start.bits.location(), "constants follow instructions");
            }
            block::METADATA if !self.b.has_debug_info() => {
                self.source.read_nodes(
                    start,
                    (&self.b.module().debug.nodes, 0),
                    &mut self.metadata,
                )?;
            }
            block::ATTACHMENTS => self.attachments(start)?,
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, record: &Record<'_>, bits_left: usize) -> Result<()> {
        self.location = record.location;
        match record.code {
            DECLARE_BLOCKS if record.get(0) > bits_left as u64 || !self.labels.is_empty() => {
                return damaged(self.location, "the number of blocks is wrong");
            }
            DECLARE_BLOCKS => {
                self.labels =
                    (0..record.get(0)).map(|_| self.b.new_label(record.location)).collect()
            }
            POSITION | SAME_POSITION => {
                if record.code == POSITION {
                    let [scope, inlined_at] =
                        [2, 3].map(|index| self.nodes().id(record.get(index)));
                    let [line, column] = [0, 1].map(|index| record.get(index) as u32);
                    self.position = Position { line, column, scope, inlined_at };
                }
                match self.made.last().filter(|_| self.b.has_debug_info()) {
                    Some(&Made::Instruction(_, location)) => {
                        self.b.set_position(location, self.position)
                    }
                    Some(Made::Binding) => self.b.place_binding(self.position),
                    _ => {}
                }
            }
            OPERAND_BUNDLE => self.bundles.push(record.get(0)),
            DEBUG_VALUE..=DEBUG_SIMPLE_VALUE => self.debug_record(record)?,
            BLOCK_ADDRESS_USERS | DEBUG_LABEL | DEBUG_DECLARE_VALUE => {}
            _ => {
                if !std::mem::replace(&mut self.is_in_block, true) {
                    self.b.start_block(self.target(self.started_blocks as u64)?)?;
                    self.started_blocks += 1;
                }
                self.instruction(record)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn target(&self, number: u64) -> Result<Target> {
        Ok(Target {
            label: *numbered(&self.labels, number, self.location)?,
            location: self.location,
        })
    }

    #[inline]
    pub fn next_number(&self) -> u64 {
        self.first_value + self.values.len() as u64
    }

    /// The number of the value that lies this far before the next one.
    #[inline]
    pub fn back(&self, distance: u64) -> u64 {
        (self.next_number() as u32).wrapping_sub(distance as u32).into()
    }

    #[inline]
    pub fn scope(&self) -> Scope<'_> {
        Scope { source: self.source, own: &self.constants, first_own: self.first_constant }
    }

    #[inline]
    pub fn nodes(&self) -> Nodes<'_, 'r> {
        let shared = &self.b.module().debug.nodes;
        Nodes { source: self.source, shared, own: &self.metadata, shift: self.metadata_shift }
    }

    /// `ty` gives the type of one that is not defined yet.
    #[inline(always)]
    pub fn value(&mut self, number: u64, ty: impl FnOnce() -> Result<Type>) -> Result<Operand> {
        let value = match self.values.get(number.wrapping_sub(self.first_value) as usize) {
            Some(&Some(value)) => value,
            _ if number < self.next_number() => self.constant(number)?,
            _ => self.promise(number, ty()?)?,
        };
        Ok(Operand { value, location: self.location, type_location: self.location })
    }

    #[inline(never)]
    fn constant(&mut self, number: u64) -> Result<Value> {
        let scope =
            Scope { source: self.source, own: &self.constants, first_own: self.first_constant };
        let value = scope.value(number, self.location, &mut self.b)?;
        if let Some(known) = self.values.get_mut(number.wrapping_sub(self.first_value) as usize) {
            *known = Some(value);
        }
        Ok(value)
    }

    #[inline(never)]
    fn promise(&mut self, number: u64, ty: Type) -> Result<Value> {
        if let Some(&value) = self.promised.get(&number) {
            return Ok(value);
        }
        self.b
            .forward((ty, self.location))
            .inspect(|&value| _ = self.promised.insert(number, value))
    }

    #[inline(always)]
    pub fn append(&mut self, operation: Operation, flags: Flags) -> Result<()> {
        self.made.push(Made::Instruction(self.b.next_instruction(), self.location));
        self.is_in_block = !operation.is_terminator();
        let may_be_promised = operation.has_result() && !self.promised.is_empty();
        let promised = may_be_promised.then(|| self.promised.remove(&self.next_number())).flatten();
        let value = self.b.append(operation, flags, self.location, promised)?;
        if operation.has_result() {
            self.values.push(Some(value));
        }
        Ok(())
    }

    fn attachments(&mut self, start: BlockStart<'r>) -> Result<()> {
        let (mut block, mut record, mut mentioned) =
            (start.open(&self.source.info), Record::default(), 0u64);
        while block.next_record(&mut record)? {
            // With no instruction's number first, they are the function's.
            let (owner, pairs) = record.fields.split_at(record.fields.len() % 2);
            let made = owner
                .first()
                .map(|&number| numbered(&self.made, number, record.location).copied())
                .transpose()?;
            for &[kind, node] in pairs.as_chunks().0 {
                if mentioned.unbounded_shr(kind as u32) & 1 != 0 {
                    continue;
                }
                let id = self.nodes().id(node.wrapping_add(1));
                match (self.source.attachment_kind(kind, record.location)?, made) {
                    (b"dbg", _) => self.b.set_subprogram(id),
                    (b"DIAssignID", _) => self.b.note_assignment(id),
                    (b"prof", Some(Made::Instruction(inst, _))) => {
                        let shared = &self.b.module().debug.nodes;
                        let nodes = Nodes {
                            source: self.source,
                            shared,
                            own: &self.metadata,
                            shift: self.metadata_shift,
                        };
                        self.b.weigh_instruction(inst, |edges| nodes.branch_weights(id, edges));
                    }
                    (b"prof", _) => {}
                    (name, _) => {
                        self.b.mention(MentionKind::Attachment, name, record.location);
                        mentioned |= 1u64.unbounded_shl(kind as u32);
                    }
                }
            }
        }
        Ok(())
    }

    /// It follows the instruction that it comes before.
    fn debug_record(&mut self, record: &Record<'_>) -> Result<()> {
        let Some(&Made::Instruction(before, _)) =
            self.made.last().filter(|_| self.b.has_debug_info())
        else {
            return Ok(());
        };
        let id = |this: &Self, index| this.nodes().id(record.get(index).wrapping_add(1));
        let value = match record.code {
            DEBUG_SIMPLE_VALUE => {
                let number = self.back(record.get(3));
                self.value(number, || damaged(record.location, ""))
                    .ok()
                    .map(|operand| operand.value)
            }
            _ => self.wrapped_value(id(self, 3)),
        };
        let kind = match record.code {
            DEBUG_DECLARE => BindingKind::Address,
            DEBUG_ASSIGN => self.assignment([4, 6, 5].map(|index| id(self, index))),
            _ => BindingKind::Value,
        };
        let debug = &self.b.module().debug;
        let (variable, expression) = (id(self, 1), debug.expression(id(self, 2)));
        self.b.bind(before, BindingParts { kind, variable, value, expression });
        self.b.place_binding(debug.position(id(self, 0)).unwrap_or_default());
        Ok(())
    }

    /// A call of `llvm.dbg.KIND`, whose `fields` are its arguments.
    pub fn debug_call(&mut self, kind: &str, fields: &[u64]) {
        let ids = Vec::from_iter(fields.iter().map(|&each| self.nodes().id(self.back(each) + 1)));
        let kind = match (kind, &ids[..]) {
            _ if !self.b.has_debug_info() => return self.made.push(Made::Nothing),
            ("value", [_, _, _]) => BindingKind::Value,
            ("declare", [_, _, _]) => BindingKind::Address,
            ("assign", &[_, _, _, id, address, expression]) => {
                self.assignment([id, address, expression])
            }
            _ => return self.made.push(Made::Nothing),
        };
        let (value, expression) =
            (self.wrapped_value(ids[0]), self.b.module().debug.expression(ids[2]));
        self.b.bind(
            self.b.next_instruction(),
            BindingParts { kind, variable: ids[1], value, expression },
        );
        self.made.push(Made::Binding);
    }

    fn assignment(&mut self, [id, address, expression]: [DebugId; 3]) -> BindingKind {
        let is_at_start = self.b.module().debug.expression(expression).is_empty();
        BindingKind::Assignment { id, address: self.wrapped_value(address), is_at_start }
    }

    /// What cannot be read is left out, since it only informs a debugger.
    fn wrapped_value(&mut self, id: DebugId) -> Option<Value> {
        let DebugNode::Value(ty, number) = *self.nodes().get(id) else { return None };
        let ty = self.source.ty(ty.into(), self.location);
        self.value(number.into(), || ty).ok().map(|operand| operand.value)
    }
}

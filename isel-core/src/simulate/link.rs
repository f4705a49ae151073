//! Gives a program and its stubs their addresses, and turns every operand into a number.

use super::memory::Memory;
use super::runtime::{MAILBOX, Runtime, Stub};
use crate::driver::{Emitter, Finished, Inspection, Report, Unit};
use crate::machine::code::{self, Code, Expression, Item, Label};
use crate::machine::mir::{Constant, Symbol};
use crate::output::binary::modified;
use isel_ir::{Address, Error, Linkage, Piece, SymbolId, SymbolKind};
use isel_tables::{InstId, RegId};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Nothing lies this near to a null pointer.
const FIRST_ADDRESS: u64 = 0x400;
const TABLE_ENTRY_BYTES: u32 = 4;

pub(super) struct Compiled {
    pub code: Code,
    constants: Vec<Constant>,
}

struct Keep;

impl Emitter for Keep {
    type Output = Compiled;
    const PHASE: &'static str = "keep the code";

    fn emit(&mut self, function: &Finished<'_>) -> Result<Compiled, String> {
        Ok(Compiled { code: function.code.clone(), constants: function.constants.to_vec() })
    }
}

pub(super) fn compile(
    unit: &Unit<'_>,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<Vec<Compiled>, Error> {
    unit.emit_functions(inspection, report, || Keep)
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(RegId),
    Number(i64),
}

pub(super) struct Instruction {
    pub opcode: InstId,
    pub operands: Vec<Operand>,
    /// An index into [`Program::functions`].
    pub function: usize,
}

pub(super) struct Function {
    pub name: String,
    pub address: u64,
    /// Where it is in the program's text. A stub is nowhere.
    pub offset: Option<u32>,
    pub stub: Option<Stub>,
}

#[derive(Default)]
pub(super) struct Program {
    /// Each has one address, whatever its encoding. There is a gap after every function.
    instructions: Vec<Option<Instruction>>,
    pub functions: Vec<Function>,
    pub start: u64,
    pub mailbox: u64,
    /// Where the entry is in the program's text.
    pub entry_offset: u32,
}

type Input<'a> = (&'a Unit<'a>, &'a [Compiled]);

/// The addresses within one function.
#[derive(Default)]
struct Locals {
    labels: Vec<u64>,
    constants: Vec<u64>,
    tables: Vec<u64>,
}

/// The addresses within one module.
struct Layout<'a> {
    unit: &'a Unit<'a>,
    functions: &'a [Compiled],
    symbols: Vec<Option<u64>>,
    blocks: Vec<u64>,
    locals: Vec<Locals>,
}

/// The next free address. It saturates, which no memory can hold.
struct Cursor(u64);

impl Cursor {
    fn take(&mut self, size: u64, align: u64) -> u64 {
        let start = self.0.checked_next_multiple_of(align.max(1)).unwrap_or(u64::MAX);
        self.0 = start.saturating_add(size);
        start
    }
}

impl Program {
    /// Links the program, then its stubs.
    pub fn link(inputs: [Input<'_>; 2], runtime: &Runtime) -> Result<(Self, Memory), Error> {
        let mut cursor = Cursor(FIRST_ADDRESS);
        let mut layouts = inputs.map(|input| Layout::of_code(input, &mut cursor));
        let data = cursor.take(0, 16);
        for layout in &mut layouts {
            layout.place_tables(&mut cursor);
            layout.place_variables(true, &mut cursor);
        }
        let writable_from = cursor.0;
        layouts.iter_mut().for_each(|layout| layout.place_variables(false, &mut cursor));
        let (unit, entry_offset) = (inputs[0].0, runtime.entry_offset);
        let (bits, is_big_endian) =
            (unit.subtarget().pointer().bits(), unit.module.layout.big_endian);
        let mut memory = Memory::new(data..cursor.0, bits, is_big_endian).ok_or_else(|| {
            Error::new(entry_offset, "the program is too large for the simulator's memory")
        })?;

        let by_name = resolve(&mut layouts, runtime);
        let mut program =
            Self { entry_offset, mailbox: layouts[1].named(MAILBOX), ..Self::default() };
        program.start = layouts[1].named("start");
        layouts[0].add_code(&mut program, &by_name, None)?;
        let in_stub = |error: Error| Error::new(entry_offset, error.message.clone());
        layouts[1].add_code(&mut program, &by_name, Some(&runtime.stubs)).map_err(in_stub)?;
        layouts.iter().try_for_each(|layout| layout.fill(&mut memory))?;
        memory.writable_from = writable_from;
        Ok((program, memory))
    }

    pub fn at(&self, address: u64) -> Option<&Instruction> {
        let index = address.checked_sub(FIRST_ADDRESS)?;
        self.instructions.get(usize::try_from(index).ok()?)?.as_ref()
    }
}

type Names = FxHashMap<Vec<u8>, u64>;

/// Gives addresses to what each module only declares. Returns all that a call can name.
fn resolve([program, stubs]: &mut [Layout<'_>; 2], runtime: &Runtime) -> Names {
    let guard = super::runtime::STACK_GUARD;
    let mut names = Names::from_iter([(guard.into(), stubs.named(guard))]);
    for (stub, function) in runtime.stubs.iter().zip(&stubs.unit.functions) {
        names.extend(stubs.symbols[function.index()].map(|address| (stub.name.clone(), address)));
    }
    for (index, symbol) in program.unit.module.symbols.iter().enumerate() {
        let address = match &symbol.kind {
            SymbolKind::Alias(alias) => program.symbols[alias.target.index()]
                .map(|target| target.wrapping_add_signed(alias.addend)),
            _ if symbol.is_definition() => program.symbols[index],
            _ => (names.get(&*symbol.name).copied())
                .or((symbol.linkage == Linkage::ExternWeak).then_some(0)),
        };
        program.symbols[index] = address;
        if !symbol.linkage.is_local() {
            names.extend(address.map(|address| (symbol.name.to_vec(), address)));
        }
    }
    for (symbol, address) in stubs.unit.module.symbols.iter().zip(&mut stubs.symbols) {
        let number = symbol.name.strip_prefix(b"f").map(String::from_utf8_lossy);
        if let Some(number) = number.and_then(|number| number.parse::<usize>().ok()) {
            *address = program.symbols[number];
        }
    }
    names
}

impl<'a> Layout<'a> {
    fn of_code((unit, functions): Input<'a>, cursor: &mut Cursor) -> Self {
        let module = &unit.module;
        let mut layout = Self {
            unit,
            functions,
            symbols: vec![None; module.symbols.len()],
            blocks: vec![0; module.block_addresses.len()],
            locals: Vec::new(),
        };
        for (&symbol, Compiled { code, .. }) in unit.functions.iter().zip(functions) {
            let start = cursor.take(0, module[symbol].align.bytes());
            layout.symbols[symbol.index()] = Some(start);
            // A block that nothing reaches has gone, and any address will do for it.
            unit.block_addresses(symbol).for_each(|number| layout.blocks[number as usize] = start);
            let mut labels = vec![0; code.label_count as usize];
            for item in &code.items {
                match item {
                    Item::Label(label) => labels[label.0 as usize] = cursor.0,
                    Item::Inst { .. } => _ = cursor.take(1, 1),
                    Item::Align(_) | Item::Cfi(_) => {}
                }
            }
            cursor.take(1, 1);
            for &(number, label) in &code.block_addresses {
                layout.blocks[number as usize] = labels[label.0 as usize];
            }
            layout.locals.push(Locals { labels, ..Locals::default() });
        }
        layout
    }

    fn place_tables(&mut self, cursor: &mut Cursor) {
        let entry = u64::from(TABLE_ENTRY_BYTES);
        for (function, locals) in self.functions.iter().zip(&mut self.locals) {
            let constant =
                |each: &Constant| cursor.take(each.bytes.len() as u64, each.align.into());
            locals.constants = function.constants.iter().map(constant).collect();
            let table = |labels: &Vec<Label>| cursor.take(labels.len() as u64 * entry, entry);
            locals.tables = function.code.jump_tables.iter().map(table).collect();
        }
    }

    fn place_variables(&mut self, are_constant: bool, cursor: &mut Cursor) {
        for (symbol, address) in self.unit.module.symbols.iter().zip(&mut self.symbols) {
            if matches!(&symbol.kind, SymbolKind::Variable(each) if each.constant == are_constant)
                && symbol.is_definition()
            {
                *address = Some(cursor.take(symbol.size.max(1), symbol.align.bytes()));
            }
        }
    }

    /// The address of one of the stubs' own symbols.
    fn named(&self, name: &str) -> u64 {
        let mut symbols = self.unit.module.symbols.iter().zip(&self.symbols);
        let found = symbols.find(|(symbol, _)| *symbol.name == *name.as_bytes());
        found.and_then(|(_, address)| *address).expect("the stubs define it")
    }

    fn global(&self, id: SymbolId) -> Result<u64, Error> {
        self.symbols[id.index()].ok_or_else(|| {
            let symbol = &self.unit.module[id];
            let name = String::from_utf8_lossy(&symbol.name);
            Error::new(symbol.offset, format!("`@{name}` must be defined here to be simulated"))
        })
    }

    fn add_code(
        &self,
        program: &mut Program,
        names: &Names,
        stubs: Option<&[Stub]>,
    ) -> Result<(), Error> {
        for (index, &id) in self.unit.functions.iter().enumerate() {
            let (symbol, code) = (&self.unit.module[id], &self.functions[index].code);
            let (address, stub) = (self.global(id)?, stubs.map(|stubs| stubs[index].clone()));
            program.instructions.resize_with((address - FIRST_ADDRESS) as usize, || None);
            for item in &code.items {
                let &Item::Inst { opcode, operand_count, first_operand } = item else { continue };
                let operands = code.operands(first_operand, operand_count).iter();
                let operands = operands.map(|&operand| self.operand(index, operand, names));
                let (operands, function) =
                    (operands.collect::<Result<_, _>>()?, program.functions.len());
                program.instructions.push(Some(Instruction { opcode, operands, function }));
            }
            let name =
                String::from_utf8_lossy(stub.as_ref().map_or(&symbol.name, |stub| &stub.name));
            let offset = stub.is_none().then_some(symbol.offset);
            program.functions.push(Function { name: name.into_owned(), address, offset, stub });
        }
        Ok(())
    }

    fn operand(
        &self,
        index: usize,
        operand: code::Operand,
        names: &Names,
    ) -> Result<Operand, Error> {
        let (code, locals) = (&self.functions[index].code, &self.locals[index]);
        let fault =
            |message| Error::new(self.unit.module[self.unit.functions[index]].offset, message);
        let expression = match operand {
            code::Operand::Register(register) => return Ok(Operand::Register(register)),
            code::Operand::Immediate(number) => return Ok(Operand::Number(number)),
            code::Operand::NoRegister | code::Operand::Virtual { .. } => Expression::default(),
            code::Operand::Label(label) => {
                Expression { plus: Some(label), ..Expression::default() }
            }
            code::Operand::Symbol { symbol, offset, modifier } => {
                Expression { symbol: Some(symbol), offset, modifier, ..Expression::default() }
            }
            code::Operand::Expression(number) => code.expressions[number as usize],
        };
        let base = match expression.symbol {
            None => 0,
            Some(Symbol::Global(id)) => self.global(SymbolId(id))?,
            Some(Symbol::Constant(number)) => locals.constants[number as usize],
            Some(Symbol::JumpTable(number)) => locals.tables[number as usize],
            Some(Symbol::BlockAddress(number)) => self.blocks[number as usize],
            Some(Symbol::External(number)) => {
                let name = &code.externals[number as usize];
                let missing = || fault(format!("the simulator has no function `{name}`"));
                *names.get(name.as_bytes()).ok_or_else(missing)?
            }
        };
        let label = |label: Option<Label>| label.map_or(0, |label| locals.labels[label.0 as usize]);
        let address = (base + label(expression.plus)).wrapping_sub(label(expression.minus)) as i64;
        let value =
            modified(self.unit.tables, expression.modifier, address + i64::from(expression.offset));
        value.map(Operand::Number).map_err(|message| fault(format!("{message}: give it a `Value`")))
    }

    /// Writes the constants, the jump tables and the variables.
    fn fill(&self, memory: &mut Memory) -> Result<(), Error> {
        const PLACED: &str = "memory has room for all that was placed";
        let copy = |memory: &mut Memory, place: Range<u64>, bytes: &[u8]| {
            memory
                .slice_mut(place.start, place.end - place.start)
                .expect(PLACED)
                .copy_from_slice(bytes);
        };
        for (function, locals) in self.functions.iter().zip(&self.locals) {
            for (constant, &start) in function.constants.iter().zip(&locals.constants) {
                copy(memory, start..start + constant.bytes.len() as u64, &constant.bytes);
            }
            for (labels, &table) in function.code.jump_tables.iter().zip(&locals.tables) {
                for (place, label) in (table..).step_by(TABLE_ENTRY_BYTES as usize).zip(labels) {
                    let distance = locals.labels[label.0 as usize].wrapping_sub(table);
                    memory.write(place, TABLE_ENTRY_BYTES, distance.into()).expect(PLACED);
                }
            }
        }
        let address = |address| match address {
            Address::Symbol(id) => self.global(id),
            Address::Block(id) => Ok(self.blocks[id.index()]),
        };
        for id in self.unit.module.symbol_ids().filter(|&id| self.unit.module[id].is_definition()) {
            let SymbolKind::Variable(variable) = &self.unit.module[id].kind else { continue };
            let mut place = self.global(id)?;
            for piece in variable.initializer.iter().flat_map(|contents| &contents.pieces) {
                place += match piece {
                    Piece::Zeros(count) => *count,
                    Piece::Bytes(bytes) => {
                        copy(memory, place..place + bytes.len() as u64, bytes);
                        bytes.len() as u64
                    }
                    Piece::Relocation(field) => {
                        let target = address(field.target)?.wrapping_add_signed(field.addend);
                        let value = target.wrapping_sub(field.minus.map_or(Ok(0), address)?);
                        memory.write(place, field.size.into(), value.into()).expect(PLACED);
                        field.size.into()
                    }
                };
            }
        }
        Ok(())
    }
}

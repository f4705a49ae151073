//! Lays a module's code and data out in sections, with symbols and relocations.

use super::assemble::{Assembled, Reference};
use super::pad_code;
use super::relocation::{self, Relocation, Slot};
use crate::driver::Unit;
use crate::machine::mir;
use crate::output::sections::{self, Kind, Section, SectionId, Sections};
use crate::output::symbols::{self, Binding};
use crate::output::unwind;
use isel_ir::{Address, Error, Linkage, Piece, SymbolId, SymbolKind, Visibility};
use isel_tables::ByteField;
use isel_tables::output::Elf;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// The name of a symbol that only relocations need. Linkers and debuggers pass over it.
const TEMPORARY: &[u8] = b".L0";
/// Padding for alignment could otherwise ask for a file of any size.
const MAX_SECTION_BYTES: u64 = 1 << 31;
const MAX_FILE_BYTES: u64 = 1 << 32;
/// More padding than this is never run through.
const MAX_NOP_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Undefined,
    Common { align: u64 },
    At(SectionId, u64),
}

/// Numbered as in ELF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SymbolType {
    None = 0,
    Object = 1,
    Function = 2,
    Section = 3,
    ThreadLocal = 6,
}

#[derive(Clone, Debug)]
pub(super) struct Symbol<'a> {
    pub name: Cow<'a, [u8]>,
    pub place: Place,
    pub size: u64,
    pub ty: SymbolType,
    pub binding: Binding,
    pub visibility: Visibility,
    /// It belongs in the object's symbol table.
    pub is_needed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Contents {
    /// Empty in a section of zeros.
    pub bytes: crate::output::sparse::SparseBytes,
    pub size: u64,
    /// 0 while nothing is in the section.
    pub align: u64,
    /// Each target indexes [`Image::symbols`].
    pub relocations: Vec<Relocation<u32, u32>>,
    own_symbol: Option<u32>,
}

pub(super) struct Image<'a> {
    unit: &'a Unit<'a>,
    pub format: &'static Elf,
    /// Indexed by [`SectionId`].
    pub contents: Vec<Contents>,
    /// The module's symbols, then its block addresses, then others.
    pub symbols: Vec<Symbol<'a>>,
    /// Indexed by `SymbolId`: the symbol that relocations name.
    references: Vec<u32>,
    externals: FxHashMap<String, u32>,
    file_bytes: u64,
}

impl<'a> Image<'a> {
    pub fn new(
        unit: &'a Unit<'a>,
        format: &'static Elf,
        functions: Vec<Assembled>,
    ) -> Result<Self, Error> {
        let module = &unit.module;
        let mut image = Self {
            unit,
            format,
            contents: unit.sections.all.iter().map(|_| Contents::default()).collect(),
            symbols: module.symbols.iter().map(|symbol| declare(unit, symbol)).collect(),
            references: (0..module.symbols.len() as u32).collect(),
            externals: FxHashMap::default(),
            file_bytes: 0,
        };
        for _ in &module.block_addresses {
            image.add_local(Place::Undefined);
        }
        for id in module.symbol_ids().filter(|&id| symbols::needs_local_alias(unit, &module[id])) {
            image.references[id.index()] = image.add_local(Place::Undefined);
        }

        let fault = |id: SymbolId| move |message| Error::new(module[id].offset, message);
        for (&id, function) in unit.functions.iter().zip(functions) {
            image.add_function(id, function).map_err(fault(id))?;
        }
        // A difference of addresses needs both to have their places.
        for step in [Self::place_variable, Self::place_alias, Self::relocate_variable] {
            for id in module.symbol_ids().filter(|&id| module[id].is_definition()) {
                step(&mut image, id).map_err(fault(id))?;
            }
        }
        for &(section, function) in &unit.sections.structors {
            let bytes = usize::from(unit.pointer_bytes());
            let field = relocation::data_field(bytes, false);
            let added = image.append(section, &[0; 8][..bytes], bytes as u64);
            let target = image.references[function.index()];
            added
                .and_then(|at| image.relocate(section, at, (field, None), target, 0))
                .map_err(fault(function))?;
        }
        Ok(image)
    }

    pub fn section(&self, id: SectionId) -> &'a Section {
        &self.unit.sections[id]
    }

    pub fn add_local(&mut self, place: Place) -> u32 {
        self.symbols.push(Symbol {
            name: TEMPORARY.into(),
            place,
            size: 0,
            ty: SymbolType::None,
            binding: Binding::Local,
            visibility: Visibility::Default,
            is_needed: false,
        });
        self.symbols.len() as u32 - 1
    }

    fn section_symbol(&mut self, section: SectionId) -> u32 {
        if let Some(known) = self.contents[section.index()].own_symbol {
            return known;
        }
        let index = self.add_local(Place::At(section, 0));
        let symbol = &mut self.symbols[index as usize];
        (symbol.name, symbol.ty) = (Cow::default(), SymbolType::Section);
        *self.contents[section.index()].own_symbol.insert(index)
    }

    /// The module's symbol of this name, or else a new undefined one.
    fn external(&mut self, name: &str) -> u32 {
        if let Some(&known) = self.externals.get(name) {
            return known;
        }
        let module = &self.unit.module;
        let is_named = |&id: &SymbolId| {
            *self.symbols[id.index()].name == *name.as_bytes()
                && module[id].linkage != Linkage::Private
        };
        let index = module.symbol_ids().find(is_named).map(|id| id.0).unwrap_or_else(|| {
            let index = self.add_local(Place::Undefined);
            let symbol = &mut self.symbols[index as usize];
            (symbol.name, symbol.binding) = (name.as_bytes().to_vec().into(), Binding::Global);
            index
        });
        self.externals.insert(name.to_owned(), index);
        index
    }

    fn block_address(&self, number: u32) -> u32 {
        self.unit.module.symbols.len() as u32 + number
    }

    /// Pads a section for something of `size` bytes, and gives its offset. The caller adds the bytes.
    fn reserve(&mut self, id: SectionId, size: u64, align: u64) -> Result<u64, String> {
        let (section, contents) = (self.section(id), &mut self.contents[id.index()]);
        let start = contents.size.next_multiple_of(align);
        let padding = start - contents.size;
        contents.size = start.saturating_add(size);
        contents.align = contents.align.max(align);
        let limit = if section.kind == Kind::Zeros {
            u64::MAX >> (64 - 8 * self.unit.pointer_bytes()) >> 1
        } else {
            MAX_SECTION_BYTES
        };
        if contents.size > limit {
            let name = String::from_utf8_lossy(&section.name);
            return Err(format!("the section `{name}` would have more than {limit} bytes"));
        }
        if section.kind != Kind::Zeros {
            self.file_bytes += padding + size;
            if self.file_bytes > MAX_FILE_BYTES {
                return Err(format!(
                    "the object would be over the limit of {MAX_FILE_BYTES} bytes"
                ));
            }
            if section.flags & sections::EXECUTE != 0 && (1..MAX_NOP_BYTES).contains(&padding) {
                let mut nops = Vec::new();
                pad_code(&mut nops, padding as usize, self.format.nops);
                contents.bytes.extend_from_slice(&nops);
            }
            contents.bytes.grow_to(start);
        }
        Ok(start)
    }

    fn append(&mut self, section: SectionId, bytes: &[u8], align: u64) -> Result<u64, String> {
        let start = self.reserve(section, bytes.len() as u64, align)?;
        self.contents[section.index()].bytes.extend_from_slice(bytes);
        Ok(start)
    }

    fn define(&mut self, id: SymbolId, place: Place) {
        self.symbols[id.index()].place = place;
        self.symbols[self.references[id.index()] as usize].place = place;
    }

    /// Adds a relocation for a field of data.
    fn relocate(
        &mut self,
        section: SectionId,
        offset: u64,
        (field, modifier): (ByteField, Option<isel_tables::ModifierId>),
        target: u32,
        addend: i64,
    ) -> Result<(), String> {
        let kind = relocation::kind(self.unit, [None, Some(field as u16)], modifier)?;
        let contents = &mut self.contents[section.index()];
        let in_place = if self.format.has_addends { 0 } else { addend };
        contents.bytes.stored_from(offset)[..field.bytes()]
            .copy_from_slice(&in_place.to_le_bytes()[..field.bytes()]);
        contents.relocations.push(Relocation {
            offset: offset as u32,
            target,
            addend,
            kind,
            bytes: Some(field),
        });
        self.symbols[target as usize].is_needed = true;
        Ok(())
    }

    fn add_function(&mut self, id: SymbolId, function: Assembled) -> Result<(), String> {
        let section = self.unit.sections.home(id).expect("a definition has a section");
        let start = self.append(section, &function.bytes, function.align)?;
        self.define(id, Place::At(section, start));
        self.symbols[id.index()].size = function.bytes.len() as u64;
        let unused = self.unit.block_addresses(id).map(|number| (number, 0));
        for (number, offset) in unused.chain(function.block_addresses.iter().copied()) {
            let symbol = self.block_address(number) as usize;
            self.symbols[symbol].place = Place::At(section, start + u64::from(offset));
        }

        let first_constant = self.symbols.len() as u32;
        for constant in &function.constants {
            let home = Sections::for_constant(constant.bytes.len(), constant.align);
            let offset = self.append(home, &constant.bytes, constant.align.max(1).into())?;
            self.add_local(Place::At(home, offset));
        }
        let code = self.section_symbol(section);
        let first_table = self.symbols.len() as u32;
        for table in &function.jump_tables {
            let home = self.unit.sections.for_jump_tables(id);
            let offset = self.append(home, &vec![0; table.len() * 4], 4)?;
            self.add_local(Place::At(home, offset));
            for (entry, &block) in (0..).step_by(4).zip(table) {
                self.relocate(
                    home,
                    offset + entry,
                    (ByteField::PcRel32, None),
                    code,
                    (start + u64::from(block) + entry) as i64,
                )?;
            }
        }

        for &Relocation { offset, target, addend, kind, bytes } in &function.relocations {
            let target = match target {
                Reference::Symbol(mir::Symbol::Global(index)) => self.references[index as usize],
                Reference::Symbol(mir::Symbol::External(index)) => {
                    self.external(&function.externals[index as usize])
                }
                Reference::Symbol(mir::Symbol::Constant(index)) => first_constant + index,
                Reference::Symbol(mir::Symbol::JumpTable(index)) => first_table + index,
                Reference::Symbol(mir::Symbol::BlockAddress(number)) => self.block_address(number),
                Reference::Offset(offset) => {
                    self.add_local(Place::At(section, start + u64::from(offset)))
                }
            };
            self.symbols[target as usize].is_needed = true;
            let relocation =
                Relocation { offset: start as u32 + offset, target, addend, kind, bytes };
            self.contents[section.index()].relocations.push(relocation);
        }
        function.unwind_entry.map_or(Ok(()), |entry| self.add_unwind_entry(&entry, code, start))
    }

    fn add_unwind_entry(&mut self, entry: &[u8], code: u32, start: u64) -> Result<(), String> {
        const SECTION: SectionId = Sections::UNWIND;
        if self.contents[SECTION.index()].size == 0 {
            let common = unwind::common_entry(self.unit.subtarget(), self.format)?;
            self.append(SECTION, &common, self.unit.pointer_bytes().into())?;
        }
        let offset = self.append(SECTION, entry, 1)?;
        let back = offset + unwind::COMMON_ENTRY_DISTANCE;
        let place = self.contents[SECTION.index()].bytes.stored_from(back);
        Slot::Bytes(ByteField::Data32).fill(self.unit.tables, place, back as i64)?;
        self.relocate(
            SECTION,
            offset + unwind::FUNCTION_ADDRESS,
            (ByteField::PcRel32, None),
            code,
            start as i64,
        )
    }

    fn place_variable(&mut self, id: SymbolId) -> Result<(), String> {
        let symbol = &self.unit.module[id];
        let SymbolKind::Variable(variable) = &symbol.kind else { return Ok(()) };
        let Some(section) = self.unit.sections.home(id) else {
            self.symbols[id.index()].size = symbol.size.max(1);
            self.define(id, Place::Common { align: symbol.align.bytes() });
            return Ok(());
        };
        let start = self.reserve(section, symbol.size, symbol.align.bytes())?;
        self.define(id, Place::At(section, start));
        if self.section(section).kind != Kind::Zeros {
            let bytes = &mut self.contents[section.index()].bytes;
            for piece in variable.initializer.iter().flat_map(|data| &data.pieces) {
                match piece {
                    Piece::Bytes(data) => bytes.extend_from_slice(data),
                    Piece::Zeros(count) => bytes.grow_to(bytes.len() + count),
                    Piece::Relocation(hole) => bytes.extend_from_slice(&[0; 8][..hole.size.into()]),
                }
            }
        }
        Ok(())
    }

    fn place_alias(&mut self, id: SymbolId) -> Result<(), String> {
        let SymbolKind::Alias(alias) = self.unit.module[id].kind else { return Ok(()) };
        let Symbol { place: Place::At(section, offset), size, ty, .. } =
            self.symbols[alias.target.index()]
        else {
            return Err("an alias must name a symbol that has a place in a section".into());
        };
        self.define(id, Place::At(section, offset.wrapping_add_signed(alias.addend)));
        if ty == SymbolType::Function {
            self.symbols[id.index()].size = size;
        }
        Ok(())
    }

    fn relocate_variable(&mut self, id: SymbolId) -> Result<(), String> {
        let (SymbolKind::Variable(variable), Place::At(section, start)) =
            (&self.unit.module[id].kind, self.symbols[id.index()].place)
        else {
            return Ok(());
        };
        for hole in variable.initializer.iter().flat_map(|data| data.relocations()) {
            let index = |address| match address {
                Address::Symbol(id) => self.references[id.index()],
                Address::Block(id) => self.block_address(id.0),
            };
            let (target, offset, size) =
                (index(hole.target), start + hole.offset, usize::from(hole.size));
            let place = |index: u32| self.symbols[index as usize].place;
            let field = (
                relocation::data_field(size, hole.minus.is_some()),
                symbols::plt_modifier(self.unit, hole),
            );
            let plus = |to: u64, from: u64| hole.addend.wrapping_add(to.wrapping_sub(from) as i64);
            match (place(target), hole.minus.map(index).map(place)) {
                (_, None) => self.relocate(section, offset, field, target, hole.addend)?,
                (Place::At(a, to), Some(Place::At(b, from))) if a == b => {
                    let bytes = self.contents[section.index()].bytes.stored_from(offset);
                    bytes[..size].copy_from_slice(&plus(to, from).to_le_bytes()[..size]);
                }
                (_, Some(Place::At(home, from))) if home == section => {
                    self.relocate(section, offset, field, target, plus(offset, from))?;
                }
                _ => return Err("ELF cannot subtract an address that is in a third section".into()),
            }
        }
        Ok(())
    }
}

fn declare<'a>(unit: &Unit<'_>, symbol: &'a isel_ir::Symbol<'a>) -> Symbol<'a> {
    let is_private = symbol.linkage == Linkage::Private;
    let ty = match symbols::resolved(&unit.module, symbol) {
        named if named.tls.is_some() => SymbolType::ThreadLocal,
        named if !named.is_definition() => SymbolType::None,
        _ if symbols::is_function(&unit.module, symbol) => SymbolType::Function,
        _ => SymbolType::Object,
    };
    Symbol {
        name: if is_private { TEMPORARY.into() } else { symbols::name(symbol) },
        place: Place::Undefined,
        size: if symbol.is_definition() { symbol.size } else { 0 },
        ty,
        binding: symbols::binding(symbol),
        visibility: symbol.visibility,
        is_needed: symbol.is_definition() && !is_private,
    }
}

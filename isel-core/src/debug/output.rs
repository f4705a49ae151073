//! Makes the compile unit, and turns gimli's sections into data of the stream.

use super::entries::Entries;
use super::{FunctionInfo, ModuleInfo};
use gimli::constants::*;
use gimli::write::{
    self, AttributeValue as Value, EndianVec, LineProgram, RangeList, RelocateWriter, Relocation,
    RelocationTarget,
};
use gimli::{Encoding, Format, RunTimeEndian};
use isel_ir::{DebugId, Module};
use isel_mc::Subtarget;
use isel_mc::code::Symbol;
use isel_mc::section::SectionId;
use isel_mc::stream::{Address, Data, DataFixup, Piece, Statement};

#[derive(Clone)]
struct Section {
    bytes: EndianVec<RunTimeEndian>,
    relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<RunTimeEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

/// The assembler or the image writes the line table, but gimli names it only if it has one itself.
fn stand_in_for_lines(encoding: Encoding) -> LineProgram {
    let name = || write::LineString::String(b"?".into());
    let mut program = LineProgram::new(encoding, Default::default(), name(), None, name(), None);
    program.begin_sequence(None);
    program.end_sequence(0);
    program
}

impl ModuleInfo {
    /// `sections` are those of [`Self::section_names`]. Each function has its number, and the offsets
    /// of its labels if those are known.
    pub fn statements<'s>(
        &self,
        module: &Module<'_>,
        subtarget: &Subtarget,
        sections: &[SectionId],
        functions: Vec<(u32, FunctionInfo, Option<&[u32]>)>,
    ) -> Result<Vec<Statement<'s>>, String> {
        let encoding = Encoding {
            address_size: subtarget.pointer().bytes() as u8,
            format: Format::Dwarf32,
            version: self.version,
        };
        let scopes = functions.iter().flat_map(|each| &each.1.scopes);
        let is_function = |id: &DebugId| {
            module.debug.entity(*id).is_some_and(|entity| DwTag(entity.tag) == DW_TAG_subprogram)
        };
        let mut entries = Entries {
            info: self,
            module,
            subtarget,
            unit: write::Unit::new(encoding, stand_in_for_lines(encoding)),
            strings: Default::default(),
            addresses: Vec::new(),
            inlined: scopes
                .filter(|scope| scope.key.1 != DebugId::NONE)
                .map(|scope| scope.key.0)
                .filter(is_function)
                .collect(),
            made: vec![None; module.debug.nodes.len()],
            unfilled: Vec::new(),
        };
        let mut ranges = Vec::new();
        for (number, function, offsets) in functions {
            ranges.extend(entries.add_function(number, function, offsets));
        }
        entries.add_unit_contents();
        entries.fill_all();
        entries.describe_unit(ranges);

        let Entries { unit, strings, addresses, .. } = entries;
        let endian =
            if subtarget.is_big_endian { RunTimeEndian::Big } else { RunTimeEndian::Little };
        let mut written = write::Sections::new(Section {
            bytes: EndianVec::new(endian),
            relocations: Vec::new(),
        });
        // The entries take far more memory than their bytes, so they are not kept.
        write::DwarfUnit { unit, strings, line_strings: Default::default() }
            .write(&mut written)
            .map_err(|error| format!("the debug information cannot be written: {error}"))?;

        let names = self.section_names();
        let start_of = |name| {
            Symbol::Section(sections[names.iter().position(|&each| each == name).unwrap_or(0)].0)
        };
        let fixup = |each: &Relocation| {
            let (target, modifier) = match each.target {
                RelocationTarget::Section(id) => (Address::Symbol(start_of(id.name())), None),
                RelocationTarget::Symbol(index) => match index.checked_sub(module.symbols.len()) {
                    Some(index) => addresses[index],
                    None => (Address::Symbol(Symbol::Global(index as u32)), None),
                },
            };
            DataFixup { modifier, addend: each.addend, ..DataFixup::new(each.size, target) }
        };
        let mut all = Vec::new();
        let mut add = |id: gimli::SectionId, section: &mut Section| {
            let Some(index) = names.iter().position(|&name| name == id.name()) else { return };
            let bytes = if id == gimli::SectionId::DebugLine { &[] } else { section.bytes.slice() };
            let (mut pieces, mut end) = (smallvec::SmallVec::new(), 0);
            section.relocations.sort_by_key(|each| each.offset);
            for relocation in &section.relocations {
                pieces.extend(
                    (relocation.offset > end)
                        .then(|| Piece::Bytes(bytes[end..relocation.offset].to_vec().into())),
                );
                pieces.push(Piece::Fixup(fixup(relocation)));
                end = relocation.offset + usize::from(relocation.size);
            }
            pieces.extend((bytes.len() > end).then(|| Piece::Bytes(bytes[end..].to_vec().into())));
            let data = Data {
                label: Some(start_of(id.name())),
                location: 0,
                section: sections[index],
                align: 1,
                pieces,
            };
            all.push(Statement::Data(data));
        };
        written.for_each_mut(|id, section| {
            add(id, section);
            Ok::<_, String>(())
        })?;
        Ok(all)
    }
}

impl Entries<'_> {
    fn describe_unit(&mut self, ranges: Vec<write::Range>) {
        let (root, (folder, name)) = (self.unit.root(), &self.info.files[&1]);
        let unit = self.debug().entity(self.info.unit).expect("it was chosen as one");
        self.set_text(root, DW_AT_producer, &unit.name);
        self.set(root, DW_AT_language, Value::Language(DwLang(unit.encoding)));
        self.set_text(root, DW_AT_name, name);
        self.set_text(root, DW_AT_comp_dir, folder);
        if !ranges.is_empty() {
            let list = self.unit.ranges.add(RangeList(ranges));
            self.set(root, DW_AT_low_pc, Value::Address(write::Address::Constant(0)));
            self.set(root, DW_AT_ranges, Value::RangeListRef(list));
        }
    }
}

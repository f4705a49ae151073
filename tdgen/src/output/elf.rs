//! Reads the facts about object files: formats, fixups, relocations and extra sections.

use crate::leak::{leak, leak_str};
use crate::model::{Model, Result, field_span, is_keyword};
use isel_tables::ByteField;
use isel_tables::output::{ArchitectureOutput, Elf, ElfSection, Fixup, Relocation, UnwindIndex};
use rustc_hash::FxHashMap;
use tdgen_lang::{Dag, Def, Diagnostic, Value};

const DEFAULT_FUNCTION_ALIGN: u32 = 4;
const MAX_NESTING: usize = 16;

/// The `Fixup` records, with the prelude's [`ByteField`]s first.
pub(super) struct Fixups<'r> {
    pub table: Vec<Fixup>,
    ids: FxHashMap<Def<'r>, u16>,
}

impl<'r> Fixups<'r> {
    pub fn read(model: &Model<'r>) -> Self {
        let mut fixups = Self { table: Vec::new(), ids: FxHashMap::default() };
        let built_in = ByteField::NAMES.iter().filter_map(|name| model.records.prelude_def(name));
        for def in built_in.chain(model.records.defs_of("Fixup")) {
            if !fixups.ids.contains_key(&def)
                && let Some(fixup) = model.check(def, fixup(def))
            {
                fixups.ids.insert(def, fixups.table.len() as u16);
                fixups.table.push(fixup);
            }
        }
        fixups
    }

    /// The fixup in a field of `def`, if it has that field and it is set.
    pub fn named_by(&self, def: Def<'r>, field: &str) -> Option<u16> {
        self.ids.get(&def.field(field)?.value().as_def()?).copied()
    }
}

fn fixup(def: Def<'_>) -> Result<Fixup> {
    let shift = def.get("Shift")?;
    if shift >= 64 {
        let message = "a fixup cannot shift by 64 bits or more";
        return Err(Diagnostic::error("bad-value", message).at(field_span(def, "Shift")));
    }
    Ok(Fixup {
        name: leak_str(def.name()),
        pc_relative: def.bit("isPCRelative")?,
        is_paged: def.bit("isPaged")?,
        signed: def.bit("isSigned")?,
        offset: def.get("Offset")?,
        pc_bias: def.get("PCBias")?,
        shift,
    })
}

pub(super) fn relocations<'r>(model: &Model<'r>, fixups: &Fixups<'r>) -> &'static [Relocation] {
    let mut seen = FxHashMap::default();
    let read = |def: Def<'r>| {
        let Some(fixup) = fixups.named_by(def, "Field") else { return Ok(None) };
        let modifier = def.def("Modifier")?;
        let is_plain = is_keyword(Value::Def(modifier), "NoModifier");
        let (elf_type, condition) = (def.get("Type")?, model.predicates(def)?);
        if let Some(earlier) = seen.insert((fixup, modifier.index(), condition), def) {
            let field = fixups.table[usize::from(fixup)].name;
            let message = format!("`{modifier}` in a `{field}` field has two relocations");
            return Err(Diagnostic::error("duplicate-relocation", message)
                .with_secondary(earlier.span(), "the other one"));
        }
        let modifier = model.modifier_id(modifier).filter(|_| !is_plain);
        Ok(Some(Relocation { fixup, modifier, elf_type, condition }))
    };
    leak(model.read_all("Relocation", read).into_iter().flatten())
}

pub(super) fn architectures(model: &Model<'_>) -> &'static [ArchitectureOutput] {
    let default = ArchitectureOutput { function_align: DEFAULT_FUNCTION_ALIGN, elf: None };
    let defs = model.architectures.iter().map(|&(def, _)| def);
    leak(defs.map(|def| {
        def.and_then(|def| model.check(def, architecture(model, def))).unwrap_or(default)
    }))
}

fn architecture<'r>(model: &Model<'r>, def: Def<'r>) -> Result<ArchitectureOutput> {
    let function_align: u32 = def.get("FunctionAlignment")?;
    if !function_align.is_power_of_two() {
        let message = format!("an alignment is a power of two, and {function_align} is not");
        return Err(
            Diagnostic::error("bad-value", message).at(field_span(def, "FunctionAlignment"))
        );
    }
    let elf = def.get::<Option<Def>>("Elf")?.map(|elf| format(model, elf)).transpose()?;
    Ok(ArchitectureOutput { function_align, elf })
}

fn unwind_index<'r>(model: &Model<'r>, def: Def<'r>) -> Result<UnwindIndex> {
    let text = |field| def.string(field).map(leak_str);
    let unknown = || {
        Diagnostic::error("bad-value", "this must be a modifier with a format")
            .at(field_span(def, "TypeModifier"))
    };
    Ok(UnwindIndex {
        section: text("Section")?,
        section_type: def.get("SectionType")?,
        table_section: text("TableSection")?,
        distance_relocation: def.get("DistanceRelocation")?,
        type_modifier: model.modifier_id(def.def("TypeModifier")?).ok_or_else(unknown)?,
        routines: [text("ShortRoutine")?, text("LongRoutine")?],
    })
}

fn format<'r>(model: &Model<'r>, def: Def<'r>) -> Result<Elf> {
    let exception_registers = leak(model.register_list(def, "ExceptionRegisters")?);
    if !matches!(exception_registers.len(), 0 | 2) {
        let message = "a landing pad gets two registers: the exception's address, and its selector";
        return Err(
            Diagnostic::error("bad-value", message).at(field_span(def, "ExceptionRegisters"))
        );
    }
    let mut nops: Vec<Vec<u8>> = def.list("Nops")?;
    nops.retain(|nop| !nop.is_empty());
    nops.sort_by_key(|nop| std::cmp::Reverse(nop.len()));
    Ok(Elf {
        machine: def.get("Machine")?,
        flags: def.get("Flags")?,
        optional_flags: def.get("OptionalFlags")?,
        has_addends: def.bit("HasAddends")?,
        nops: leak(nops.into_iter().map(leak)),
        code_symbol: leak_str(def.string("CodeSymbol")?),
        unwind_section_type: def.get("UnwindSectionType")?,
        return_address_column: def.get("ReturnAddressColumn")?,
        far_jump: leak(def.list::<u8>("FarJump")?),
        exception_registers,
        unwind_index: def
            .get::<Option<Def>>("Index")?
            .map(|index| unwind_index(model, index))
            .transpose()?,
        thread_offset: def
            .get::<Option<Def>>("ThreadOffset")?
            .and_then(|each| model.modifier_id(each)),
    })
}

pub(super) fn section<'r>(model: &Model<'r>, def: Def<'r>) -> Result<ElfSection> {
    Ok(ElfSection {
        name: leak_str(def.string("Name")?),
        elf_type: def.get("Type")?,
        contents: leak(contents(def.dag("Contents")?, 0)?),
        flags: def.get("Flags")?,
        align: def.get::<u32>("Alignment")?.next_power_of_two(),
        is_in_assembly: def.bit("isInAssembly")?,
        condition: model.predicates(def)?,
    })
}

fn contents(dag: Dag<'_>, depth: usize) -> Result<Vec<u8>> {
    let invalid = |message: &str, span| Err(Diagnostic::error("bad-value", message).at(span));
    let mut bytes = Vec::new();
    for arg in dag.args() {
        match (arg.value, arg.value.as_int().map(u8::try_from)) {
            (Value::Dag(inner), _) if depth < MAX_NESTING => {
                bytes.extend(contents(inner, depth + 1)?)
            }
            (Value::String(text), _) => bytes.extend(text.bytes().chain([0])),
            (_, Some(Ok(byte))) => bytes.push(byte),
            _ => return invalid("this is not a byte, a string or a dag of them", arg.span),
        }
    }
    let is = |name| is_keyword(dag.operator(), name);
    let length = (bytes.len() as u32 + 4).to_le_bytes();
    if is("sized") {
        bytes.splice(0..0, length);
    } else if is("tagged") && !bytes.is_empty() {
        bytes.splice(1..1, length);
    } else if !is("bytes") {
        return invalid("expected (bytes ...), (sized ...) or (tagged TAG, ...)", dag.span());
    }
    Ok(bytes)
}

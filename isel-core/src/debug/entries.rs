//! The entries for what the source declares: types, namespaces, functions and variables.
//!
//! An entry is made when it is first named, and filled in later, so that types may name each other.

use super::expressions::{self, Step, Steps};
use super::{ModuleInfo, until_nul};
use gimli::constants::*;
use gimli::write::{AttributeValue as Value, Expression, StringTable, Unit, UnitEntryId};
use isel_ir::{DebugFlags, DebugId, DebugInfo, Entity, Module, SymbolId, Traits};
use isel_mc::Subtarget;
use isel_mc::code::Symbol;
use isel_mc::stream::Address;
use isel_tables::ModifierId;
use rustc_hash::FxHashSet;

/// What is nested deeper, or in itself, goes at the top.
const MAX_NESTING: u32 = 200;

const FLAGS: [(DebugFlags, DwAt); 7] = [
    (DebugFlags::ARTIFICIAL, DW_AT_artificial),
    (DebugFlags::EXPLICIT, DW_AT_explicit),
    (DebugFlags::PROTOTYPED, DW_AT_prototyped),
    (DebugFlags::VECTOR, DW_AT_GNU_vector),
    (DebugFlags::EXPORT_SYMBOLS, DW_AT_export_symbols),
    (DebugFlags::NO_RETURN, DW_AT_noreturn),
    (DebugFlags::ENUM_CLASS, DW_AT_enum_class),
];

pub(super) struct Entries<'a> {
    pub info: &'a ModuleInfo,
    pub module: &'a Module<'a>,
    pub subtarget: &'a Subtarget,
    pub unit: Unit,
    pub strings: StringTable,
    /// What gimli's symbols stand for, after those of the module.
    pub addresses: Vec<(Address, Option<ModifierId>)>,
    /// The functions that are inlined anywhere. Their entries have no code of their own.
    pub inlined: FxHashSet<DebugId>,
    /// Indexed by [`DebugId`].
    pub made: Vec<Option<UnitEntryId>>,
    pub unfilled: Vec<(DebugId, UnitEntryId)>,
}

impl<'a> Entries<'a> {
    pub fn debug(&self) -> &'a DebugInfo<'a> {
        &self.module.debug
    }

    pub fn set(&mut self, entry: UnitEntryId, name: DwAt, value: Value) {
        self.unit.get_mut(entry).set(name, value);
    }

    /// Unless it is zero.
    pub fn set_number(&mut self, entry: UnitEntryId, name: DwAt, number: u64) {
        if number != 0 {
            self.set(entry, name, Value::Udata(number));
        }
    }

    pub fn set_text(&mut self, entry: UnitEntryId, name: DwAt, text: &[u8]) {
        if !text.is_empty() {
            let id = self.strings.add(until_nul(text));
            self.set(entry, name, Value::StringRef(id));
        }
    }

    fn set_flag(&mut self, entry: UnitEntryId, name: DwAt, is_set: bool) {
        if is_set {
            self.set(entry, name, Value::FlagPresent);
        }
    }

    pub fn refer(&mut self, entry: UnitEntryId, name: DwAt, target: DebugId) {
        if let Some(target) = self.entry(target) {
            self.set(entry, name, Value::UnitRef(target));
        }
    }

    /// gimli's name for an address that is no plain symbol.
    pub fn symbol_for(&mut self, address: Address, modifier: Option<ModifierId>) -> usize {
        self.addresses.push((address, modifier));
        self.module.symbols.len() + self.addresses.len() - 1
    }

    pub fn entry(&mut self, id: DebugId) -> Option<UnitEntryId> {
        self.entry_within(id, 0)
    }

    fn entry_within(&mut self, id: DebugId, depth: u32) -> Option<UnitEntryId> {
        let entity = self.debug().entity(id).filter(|_| depth < MAX_NESTING)?;
        if let Some(known) = self.made[id.index()] {
            return Some(known);
        }
        let is_apart = match DwTag(entity.tag) {
            DW_TAG_file_type
            | DW_TAG_compile_unit
            | DW_TAG_null
            | DwTag(Entity::VARIABLE_EXPRESSION) => return None,
            DwTag(Entity::SCOPE_IN_FILE) => return self.entry_within(entity.scope, depth + 1),
            DW_TAG_subprogram => entity.declaration != DebugId::NONE || !self.info.is_full,
            _ => false,
        };
        let parent = if is_apart { None } else { self.entry_within(entity.scope, depth + 1) };
        Some(
            self.made[id.index()]
                .unwrap_or_else(|| self.add(parent.unwrap_or(self.unit.root()), id, entity)),
        )
    }

    fn add(&mut self, parent: UnitEntryId, id: DebugId, entity: &Entity<'_>) -> UnitEntryId {
        let tag = if DwTag(entity.tag) == DW_TAG_variable && entity.number > 0 {
            DW_TAG_formal_parameter
        } else {
            DwTag(entity.tag)
        };
        let entry = self.unit.add(parent, tag);
        self.made[id.index()] = Some(entry);
        self.unfilled.push((id, entry));
        entry
    }

    pub fn fill_all(&mut self) {
        while let Some((id, entry)) = self.unfilled.pop() {
            let entity = self.debug().entity(id).expect("only an entity has an entry");
            self.fill(entry, entity);
            if self.inlined.contains(&id) {
                self.set(entry, DW_AT_inline, Value::Inline(DW_INL_inlined));
            }
        }
    }

    /// What any kind of entity may have.
    fn fill_common(&mut self, entry: UnitEntryId, entity: &Entity<'_>) {
        self.set_text(entry, DW_AT_name, &entity.name);
        self.set_text(entry, DW_AT_linkage_name, &entity.linkage_name);
        if entity.line != 0 && DwTag(entity.tag) != DW_TAG_lexical_block {
            self.set_number(entry, DW_AT_decl_file, self.info.file_number(entity.file).into());
            self.set_number(entry, DW_AT_decl_line, entity.line.into());
        }
        self.set_number(entry, DW_AT_alignment, (entity.align / 8).into());
        FLAGS
            .into_iter()
            .for_each(|(flag, name)| self.set_flag(entry, name, entity.flags.contains(flag)));
        let accesses = [0, DW_ACCESS_private.0, DW_ACCESS_protected.0, DW_ACCESS_public.0];
        self.set_number(
            entry,
            DW_AT_accessibility,
            accesses[(entity.flags & DebugFlags::PUBLIC).bits() as usize].into(),
        );
    }

    fn fill(&mut self, entry: UnitEntryId, entity: &Entity<'_>) {
        let tag = DwTag(entity.tag);
        if tag == DW_TAG_subprogram {
            return self.fill_function(entry, entity);
        }
        self.fill_common(entry, entity);
        self.refer(entry, DW_AT_type, entity.ty);
        match tag {
            DW_TAG_base_type => {
                self.set_number(entry, DW_AT_encoding, entity.encoding.into());
                self.set(entry, DW_AT_byte_size, Value::Udata(entity.size.div_ceil(8)));
            }
            DW_TAG_structure_type
            | DW_TAG_class_type
            | DW_TAG_union_type
            | DW_TAG_enumeration_type
            | DW_TAG_variant_part
            | DW_TAG_array_type => self.fill_composite(entry, entity),
            DW_TAG_subroutine_type => self.add_signature(entry, entity, true),
            DW_TAG_ptr_to_member_type => self.refer(entry, DW_AT_containing_type, entity.extra),
            DW_TAG_member | DW_TAG_variable if entity.flags.contains(DebugFlags::STATIC_MEMBER) => {
                self.set_flag(entry, DW_AT_external, true);
                self.set_flag(entry, DW_AT_declaration, true);
                self.set_constant(entry, DW_AT_const_value, entity);
            }
            DW_TAG_member | DW_TAG_inheritance => self.place_member(entry, entity),
            DW_TAG_variable if entity.traits.contains(Traits::DEFINITION) => {
                self.set_flag(
                    entry,
                    DW_AT_external,
                    !entity.traits.contains(Traits::LOCAL_TO_UNIT),
                );
                self.refer(entry, DW_AT_specification, entity.declaration);
            }
            DW_TAG_enumerator | DW_TAG_template_value_parameter => {
                self.set_constant(entry, DW_AT_const_value, entity)
            }
            DW_TAG_subrange_type => {
                if entity.offset != 0 {
                    self.set(entry, DW_AT_lower_bound, Value::Sdata(entity.offset as i64));
                }
                match entity.value {
                    Some(count @ 0..) => self.set(entry, DW_AT_count, Value::Udata(count as u64)),
                    _ => self.refer(entry, DW_AT_count, entity.extra),
                }
            }
            DW_TAG_imported_module | DW_TAG_imported_declaration => {
                self.refer(entry, DW_AT_import, entity.extra)
            }
            DW_TAG_GNU_template_parameter_pack => self.add_children(entry, entity.extra),
            _ => {}
        }
    }

    fn set_constant(&mut self, entry: UnitEntryId, name: DwAt, entity: &Entity<'_>) {
        let Some(value) = entity.value else { return };
        let value = match (u64::try_from(value), i64::try_from(value)) {
            (Ok(value), _) => Value::Udata(value),
            (_, Ok(value)) => Value::Sdata(value),
            _ => Value::Block(self.subtarget.in_order(value.to_le_bytes()).into()),
        };
        self.set(entry, name, value);
    }

    /// Each gets an entry of its own, since those with no scope are shared.
    fn add_children(&mut self, parent: UnitEntryId, list: DebugId) {
        for &id in self.debug().list(list) {
            let Some(child) = self.debug().entity(id) else { continue };
            match DwTag(child.tag) {
                DW_TAG_enumerator
                | DW_TAG_subrange_type
                | DW_TAG_template_type_parameter
                | DW_TAG_template_value_parameter => {
                    self.add(parent, id, child);
                }
                // It may hold itself, in bad input.
                DW_TAG_GNU_template_parameter_pack | DW_TAG_variant_part
                    if self.made[id.index()].is_none() =>
                {
                    self.add(parent, id, child);
                }
                DW_TAG_GNU_template_template_param | DW_TAG_GNU_template_parameter_pack => {}
                _ => _ = self.entry(id),
            }
        }
    }

    fn fill_composite(&mut self, entry: UnitEntryId, entity: &Entity<'_>) {
        let debug = self.debug();
        if entity.flags.contains(DebugFlags::FWD_DECL) {
            return self.set_flag(entry, DW_AT_declaration, true);
        }
        if DwTag(entity.tag) == DW_TAG_variant_part {
            return self.fill_variants(entry, entity);
        }
        if DwTag(entity.tag) != DW_TAG_array_type || entity.flags.contains(DebugFlags::VECTOR) {
            self.set(entry, DW_AT_byte_size, Value::Udata(entity.size / 8));
        }
        let conventions = [
            (DebugFlags::TYPE_PASS_BY_VALUE, DW_CC_pass_by_value),
            (DebugFlags::TYPE_PASS_BY_REFERENCE, DW_CC_pass_by_reference),
        ];
        if let Some((_, convention)) =
            conventions.into_iter().find(|each| entity.flags.contains(each.0))
        {
            self.set(entry, DW_AT_calling_convention, Value::CallingConvention(convention));
        }
        if debug.entity(entity.extra).is_some() {
            self.refer(entry, DW_AT_containing_type, entity.extra);
        }
        self.add_children(entry, entity.templates);
        self.add_children(entry, entity.elements);
    }

    /// Each member of a variant part becomes a variant, with the value that chooses it.
    fn fill_variants(&mut self, entry: UnitEntryId, entity: &Entity<'_>) {
        let debug = self.debug();
        let member = |id| debug.entity(id).filter(|each| DwTag(each.tag) == DW_TAG_member);
        if let Some(tag) = member(entity.declaration) {
            let chooser = self.add(entry, entity.declaration, tag);
            self.set(entry, DW_AT_discr, Value::UnitRef(chooser));
        }
        let types = std::iter::successors(member(entity.declaration), |each| debug.entity(each.ty));
        let base = types.take(8).find(|each| DwTag(each.tag) == DW_TAG_base_type);
        let is_signed = base.is_some_and(|base| base.encoding == u16::from(DW_ATE_signed.0));
        let unused = 128 - member(entity.declaration).map_or(64, |tag| tag.size).clamp(1, 128);
        for (id, each) in
            debug.list(entity.elements).iter().filter_map(|&id| Some((id, member(id)?)))
        {
            let variant = self.unit.add(entry, DW_TAG_variant);
            let extended = |value: i128| {
                if is_signed {
                    value << unused >> unused
                } else {
                    ((value << unused) as u128 >> unused) as i128
                }
            };
            self.set_constant(
                variant,
                DW_AT_discr_value,
                &Entity { value: each.value.map(extended), ..Entity::default() },
            );
            self.add(variant, id, each);
        }
    }

    fn place_member(&mut self, entry: UnitEntryId, entity: &Entity<'_>) {
        if entity.flags.contains(DebugFlags::BIT_FIELD) {
            self.set(entry, DW_AT_bit_size, Value::Udata(entity.size));
            self.set(entry, DW_AT_data_bit_offset, Value::Udata(entity.offset));
        } else if DwTag(entity.tag) == DW_TAG_inheritance
            && entity.flags.contains(DebugFlags::VIRTUAL)
        {
            // The offset is where the virtual table has the base's distance.
            let mut expression = Expression::new();
            [DW_OP_dup, DW_OP_deref].into_iter().for_each(|op| expression.op(op));
            expression.op_constu(entity.offset);
            [DW_OP_minus, DW_OP_deref, DW_OP_plus].into_iter().for_each(|op| expression.op(op));
            self.set(entry, DW_AT_data_member_location, Value::Exprloc(expression));
            self.set(entry, DW_AT_virtuality, Value::Virtuality(DW_VIRTUALITY_virtual));
        } else {
            self.set(entry, DW_AT_data_member_location, Value::Udata(entity.offset / 8));
        }
    }

    fn fill_function(&mut self, entry: UnitEntryId, entity: &Entity<'_>) {
        let (debug, is_definition) = (self.debug(), entity.traits.contains(Traits::DEFINITION));
        if !self.info.is_full {
            return self.fill_common(entry, entity);
        }
        self.add_children(entry, entity.templates);
        if is_definition
            && debug
                .entity(entity.declaration)
                .is_some_and(|other| !other.traits.contains(Traits::DEFINITION))
        {
            self.set_text(entry, DW_AT_linkage_name, &entity.linkage_name);
            self.set_number(entry, DW_AT_decl_file, self.info.file_number(entity.file).into());
            self.set_number(entry, DW_AT_decl_line, entity.line.into());
            return self.refer(entry, DW_AT_specification, entity.declaration);
        }
        self.fill_common(entry, entity);
        self.set_flag(entry, DW_AT_external, !entity.traits.contains(Traits::LOCAL_TO_UNIT));
        self.set_flag(entry, DW_AT_declaration, !is_definition);
        self.set_flag(
            entry,
            DW_AT_main_subprogram,
            entity.traits.contains(Traits::MAIN_SUBPROGRAM),
        );
        if let virtuality @ 1.. = (entity.traits & (Traits::VIRTUAL | Traits::PURE_VIRTUAL)).bits()
        {
            let mut slot = Expression::new();
            slot.op_constu(entity.virtual_index.into());
            self.set_number(entry, DW_AT_virtuality, virtuality.into());
            self.set(entry, DW_AT_vtable_elem_location, Value::Exprloc(slot));
            self.refer(entry, DW_AT_containing_type, entity.extra);
        }
        if let Some(ty) = debug.entity(entity.ty) {
            self.add_signature(entry, ty, !is_definition);
        }
    }

    /// A definition's parameters are its variables.
    fn add_signature(&mut self, entry: UnitEntryId, ty: &Entity<'_>, has_parameters: bool) {
        let Some((&result, parameters)) = self.debug().list(ty.elements).split_first() else {
            return;
        };
        self.refer(entry, DW_AT_type, result);
        for &id in parameters {
            match self.debug().entity(id) {
                None => _ = self.unit.add(entry, DW_TAG_unspecified_parameters),
                Some(ty) if has_parameters => {
                    let parameter = self.unit.add(entry, DW_TAG_formal_parameter);
                    self.refer(parameter, DW_AT_type, id);
                    self.set_flag(
                        parameter,
                        DW_AT_artificial,
                        ty.flags.contains(DebugFlags::ARTIFICIAL),
                    );
                }
                Some(_) => {}
            }
        }
    }

    /// What the units list: variables, enumerations, retained types and imports.
    pub fn add_unit_contents(&mut self) {
        let debug = self.debug();
        let units = || {
            debug
                .units
                .iter()
                .filter_map(|&unit| debug.entity(unit))
                .filter(|unit| unit.number == 1)
        };
        let mut places = std::collections::BTreeMap::<DebugId, Vec<expressions::Part>>::new();
        let stored = debug.variables.iter().map(|&(symbol, id)| (Some(symbol), id));
        let attached = FxHashSet::from_iter(debug.variables.iter().map(|each| each.1));
        let others =
            units().flat_map(|unit| debug.list(unit.elements)).filter(|id| !attached.contains(id));
        for (symbol, id) in stored.chain(others.map(|&id| (None, id))).filter(|_| self.info.is_full)
        {
            let Some(described) = debug.entity(id) else { continue };
            let (operations, bits) = expressions::split(debug.expression(described.extra));
            let steps = self.locate_global(symbol, operations);
            places
                .entry(described.declaration)
                .or_default()
                .extend(steps.map(|steps| (bits, steps)));
        }
        for (variable, mut parts) in places {
            if let Some((entry, place)) = self.entry(variable).zip(expressions::join(&mut parts)) {
                self.set(entry, DW_AT_location, Value::Exprloc(place));
            }
        }
        for &id in units()
            .flat_map(|unit| [unit.declaration, unit.templates, unit.extra])
            .flat_map(|list| debug.list(list))
        {
            self.entry(id);
        }
    }

    fn locate_global(&mut self, symbol: Option<SymbolId>, operations: &[u64]) -> Option<Steps> {
        let (mut steps, word) = (Steps::new(), self.subtarget.pointer().bits());
        match symbol {
            None if operations.is_empty() => return None,
            None => {}
            Some(id) if !self.module[id].is_definition() => return None,
            Some(id) if self.module[id].tls.is_some() => {
                let modifier = self.subtarget.output().elf?.thread_offset?;
                let offset = self.symbol_for(Address::Symbol(Symbol::Global(id.0)), Some(modifier));
                steps.extend([Step::Symbol(offset, 0), Step::Simple(DW_OP_GNU_push_tls_address)]);
            }
            Some(id) => steps.push(Step::Symbol(id.index(), 0)),
        }
        expressions::compute(operations, word, word, &mut steps).map(|()| steps)
    }
}

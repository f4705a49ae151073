//! How the linker sees the module's symbols, in assembly and objects alike.

use crate::driver::Unit;
use isel_ir::{Linkage, Module, Symbol, SymbolKind, Visibility};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Local,
    Global,
    Weak,
}

pub(crate) fn binding(symbol: &Symbol<'_>) -> Binding {
    match symbol.linkage {
        Linkage::Internal | Linkage::Private => Binding::Local,
        Linkage::External | Linkage::AvailableExternally => Binding::Global,
        Linkage::Common if super::sections::is_common(symbol) => Binding::Global,
        _ => Binding::Weak,
    }
}

pub(crate) fn name<'a>(symbol: &'a Symbol<'_>) -> Cow<'a, [u8]> {
    if symbol.numbered {
        return [b"__unnamed_", &*symbol.name].concat().into();
    }
    symbol.name.strip_prefix(b"\x01").filter(|rest| !rest.is_empty()).unwrap_or(&symbol.name).into()
}

pub(crate) fn is_function(module: &Module<'_>, symbol: &Symbol<'_>) -> bool {
    match symbol.kind {
        SymbolKind::Alias(alias) => alias.is_function || module[alias.target].function().is_some(),
        _ => symbol.function().is_some(),
    }
}

/// The modifier for a distance in data that may lead to a stub, if the target has one.
pub(crate) fn plt_modifier(
    unit: &Unit<'_>,
    field: &isel_ir::Relocation,
) -> Option<isel_tables::ModifierId> {
    let isel_ir::Address::Symbol(target) = field.target else { return None };
    if !field.is_local_equivalent || field.size != 4 || unit.module[target].dso_local {
        return None;
    }
    let output = &unit.tables.output;
    let usable = output.relocations.iter().filter(|each| {
        each.fixup == isel_tables::ByteField::PcRel32 as u16
            && unit.subtarget().holds(each.condition)
    });
    usable.filter_map(|each| each.modifier).find(|id| output.modifiers[id.index()].is_plt_entry)
}

/// The symbol itself, or what an alias names.
pub(crate) fn resolved<'m, 'a>(module: &'m Module<'a>, symbol: &'m Symbol<'a>) -> &'m Symbol<'a> {
    match symbol.kind {
        SymbolKind::Alias(alias) => &module[alias.target],
        _ => symbol,
    }
}

/// Whether code must reach the symbol by a local name. In a shared library the linker would
/// otherwise take it for one that can be preempted, although the IR promises that it is not.
pub(crate) fn needs_local_alias(unit: &Unit<'_>, symbol: &Symbol<'_>) -> bool {
    unit.options.pic
        && symbol.dso_local
        && symbol.linkage == Linkage::External
        && symbol.visibility == Visibility::Default
        && symbol.is_definition()
        && symbol.tls.is_none()
        && resolved(&unit.module, symbol).comdat.is_none()
        && unit.module.int_flag("PIE Level").is_none_or(|level| level == 0)
}

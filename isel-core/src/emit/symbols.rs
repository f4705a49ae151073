//! How the linker sees the module's symbols.

use super::sections::is_common;
use crate::abi::declared_signature;
use isel_ir::{Linkage, Module, Symbol, SymbolKind, Visibility};
use isel_mc::Subtarget;
use isel_mc::section::GroupId;
use isel_mc::stream::{self, Binding, Declaration, Interface};
use std::borrow::Cow;

/// `is_library` says whether the code is for a shared library.
pub(super) fn declaration<'a>(
    module: &'a Module<'_>,
    symbol: &'a Symbol<'_>,
    subtarget: &Subtarget,
    is_library: bool,
) -> Declaration<'a> {
    let named = match symbol.kind {
        SymbolKind::Alias(alias) => &module[alias.target],
        _ => symbol,
    };
    let kind = match symbol.kind {
        _ if named.tls.is_some() => stream::SymbolKind::ThreadLocal,
        SymbolKind::Alias(alias) if alias.is_function => stream::SymbolKind::Function,
        _ if named.function().is_some() => stream::SymbolKind::Function,
        _ => stream::SymbolKind::Object,
    };
    let is_intrinsic = symbol.function().is_some_and(|header| header.intrinsic.is_some());
    let binding = match symbol.linkage {
        _ if is_intrinsic => Binding::Private,
        Linkage::Private => Binding::Private,
        Linkage::Internal => Binding::Local,
        Linkage::External | Linkage::AvailableExternally => Binding::Global,
        Linkage::Common if is_common(symbol) => Binding::Global,
        _ => Binding::Weak,
    };
    let visibility = match symbol.visibility {
        Visibility::Default => stream::Visibility::Default,
        Visibility::Hidden => stream::Visibility::Hidden,
        Visibility::Protected => stream::Visibility::Protected,
    };
    // The linker would take it for one that can be preempted, although the IR promises it is not.
    let has_local_alias = is_library
        && symbol.dso_local
        && symbol.linkage == Linkage::External
        && symbol.visibility == Visibility::Default
        && symbol.is_definition()
        && symbol.tls.is_none()
        && named.comdat.is_none();
    let is_declared = subtarget.tables.output.module.is_some() && !is_intrinsic;
    Declaration {
        name: name(symbol),
        location: symbol.location,
        kind,
        binding,
        visibility,
        is_definition: symbol.is_definition(),
        has_local_alias,
        size: symbol.size,
        align: symbol.align.bytes(),
        address_space: symbol.address_space,
        group: symbol.comdat.map(|id| GroupId(id.0)),
        interface: is_declared.then(|| interface(module, symbol, subtarget).into()),
    }
}

pub(super) fn name<'a>(symbol: &'a Symbol<'_>) -> Cow<'a, [u8]> {
    if symbol.numbered {
        return [b"__unnamed_", &*symbol.name].concat().into();
    }
    symbol.name.strip_prefix(b"\x01").filter(|rest| !rest.is_empty()).unwrap_or(&symbol.name).into()
}

fn interface<'a>(
    module: &'a Module<'_>,
    symbol: &Symbol<'_>,
    subtarget: &Subtarget,
) -> Interface<'a> {
    let attrs = match &symbol.kind {
        SymbolKind::Function(header) => header.attrs,
        SymbolKind::Variable(variable) => variable.attrs,
        SymbolKind::Alias(_) => return Interface::default(),
    };
    let attributes = module[attrs].strings.iter().map(|attr| (&*attr.key, &*attr.value)).collect();
    let mut interface = Interface { attributes, ..Interface::default() };
    if let Some(signature) = symbol.function().map(|header| &header.signature)
        && let Some(index) = subtarget.abi_for(signature.conv.name())
        && !signature.variadic
    {
        let abi = &subtarget.tables.abis[usize::from(index)];
        interface.prototype =
            Some(declared_signature(module.types(), signature, index).prototype(abi));
        interface.is_entry = abi.declared.is_some_and(|declared| declared.is_entry);
    }
    interface
}

//! What is worked out once about each of a module's symbols.

use super::intrinsics::Intrinsic;
use crate::dag::SymbolFacts;
use isel_ir::{Linkage, Module, Symbol, SymbolId, SymbolKind};
use isel_tables::{Tables, TlsModel};

pub struct Symbols {
    facts: Vec<SymbolFacts>,
    intrinsics: Vec<Option<Intrinsic>>,
}

impl Symbols {
    pub fn new(module: &Module<'_>, tables: &'static Tables, pic: bool) -> Self {
        let is_library = pic && module.int_flag("PIE Level").is_none_or(|level| level == 0);
        let facts = |symbol: &Symbol<'_>| {
            // A missing weak symbol is at address 0, which no offset from the code reaches.
            let may_be_missing = symbol.linkage == Linkage::ExternWeak && pic;
            let is_local = symbol.dso_local && !may_be_missing || !pic && symbol.is_definition();
            let least = match (is_library, is_local) {
                (true, _) => TlsModel::GeneralDynamic,
                (false, false) => TlsModel::InitialExec,
                (false, true) => TlsModel::LocalExec,
            };
            let tls = symbol.tls.map_or(TlsModel::NotThreadLocal, |asked| match asked {
                isel_ir::TlsModel::InitialExec => least.max(TlsModel::InitialExec),
                isel_ir::TlsModel::LocalExec => TlsModel::LocalExec,
                _ => least,
            });
            let target = if let SymbolKind::Alias(alias) = symbol.kind {
                &module[alias.target]
            } else {
                symbol
            };
            SymbolFacts {
                is_local,
                is_function: target.function().is_some(),
                tls,
                align_log2: symbol.align.log2,
                address_space: symbol.address_space,
            }
        };
        let intrinsic = |symbol: &Symbol<'_>| {
            let base = symbol.function()?.intrinsic.as_deref()?;
            Some(Intrinsic::named(&symbol.name, base, tables))
        };
        Self {
            facts: module.symbols.iter().map(facts).collect(),
            intrinsics: module.symbols.iter().map(intrinsic).collect(),
        }
    }

    pub(super) fn facts(&self, symbol: SymbolId) -> SymbolFacts {
        self.facts[symbol.index()]
    }

    pub(super) fn intrinsic(&self, symbol: SymbolId) -> Option<Intrinsic> {
        self.intrinsics[symbol.index()]
    }
}

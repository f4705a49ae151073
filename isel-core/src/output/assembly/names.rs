//! Spells symbols so that the assembler reads each as a plain name, and as no other.

use crate::driver::Unit;
use crate::output::symbols;
use isel_ir::{Error, Linkage, SymbolId};
use isel_tables::output::Variant;
use rustc_hash::FxHashSet;

/// What follows the local prefix in the names that we make up.
const OUR_LABELS: [&[u8]; 5] = [b"BB", b"CPI", b"JTI", b"tmp", b"sym"];

pub(super) struct Names {
    /// What starts the names that stay out of the object, and no other.
    pub local_prefix: Vec<u8>,
    text: Vec<u8>,
    /// Indexed by `SymbolId`: where in `text` its definition's name starts, where the name that
    /// refers to it starts, and where that ends.
    places: Vec<[usize; 3]>,
    /// The symbols that are reached through an alias because of their names.
    pub awkward: Vec<SymbolId>,
}

impl Names {
    pub fn new(unit: &Unit<'_>, variant: &Variant) -> Result<Self, Error> {
        let module = &unit.module;
        let mut local_prefix = b".L".to_vec();
        let public = module.symbols.iter().filter(|symbol| symbol.linkage != Linkage::Private);
        while public.clone().any(|symbol| symbols::name(symbol).starts_with(&local_prefix)) {
            local_prefix.push(b'_');
        }
        let mut names =
            Self { local_prefix, text: Vec::new(), places: Vec::new(), awkward: Vec::new() };
        let sections: FxHashSet<&[u8]> = unit.sections.all.iter().map(|each| &*each.name).collect();
        for (id, symbol) in module.symbol_ids().zip(&module.symbols) {
            let (name, start) = (symbols::name(symbol), names.text.len());
            let mut has_alias = false;
            if symbol.linkage != Linkage::Private {
                let fault = |message| Error::new(symbol.offset, message);
                quote(&name, &mut names.text).map_err(fault)?;
                if symbol.is_definition() && sections.contains(&*name) {
                    let name = name.escape_ascii();
                    return Err(fault(format!(
                        "assembly cannot give \"{name}\" to both a symbol and a section"
                    )));
                }
                has_alias = symbols::needs_local_alias(unit, symbol);
                // Assemblers read quotes well in directives, but not in all operands.
                if !has_alias && (!is_plain(&name) || is_reserved(&name, variant)) {
                    has_alias = true;
                    names.awkward.push(id);
                }
            } else if is_plain(&name) && !OUR_LABELS.iter().any(|ours| name.starts_with(ours)) {
                names.text.extend_from_slice(&names.local_prefix);
                names.text.extend_from_slice(&name);
            } else {
                names.make_up(id);
            }
            let middle = names.text.len();
            if has_alias {
                names.make_up(id);
            }
            names.places.push([start, middle, names.text.len()]);
        }
        Ok(names)
    }

    /// For a `ModuleSyntax`, which has neither quotes nor aliases.
    pub fn declared(unit: &Unit<'_>, variant: &Variant, prefix: &str) -> Result<Self, Error> {
        let (text, places, awkward) = Default::default();
        let mut names = Self { local_prefix: prefix.into(), text, places, awkward };
        for (id, symbol) in unit.module.symbol_ids().zip(&unit.module.symbols) {
            let (name, start) = (symbols::name(symbol), names.text.len());
            let is_spelled = is_plain(&name)
                && !name.contains(&b'.')
                && *name != *b"_"
                && !name.starts_with(prefix.as_bytes())
                && !is_reserved(&name, variant);
            if is_spelled || symbol.function().is_some_and(|header| header.intrinsic.is_some()) {
                names.text.extend_from_slice(&name);
            } else if symbol.linkage.is_local() {
                names.make_up(id);
            } else {
                let (target, name) = (unit.tables.name, name.escape_ascii());
                let message = format!("the target {target} cannot spell the name \"{name}\"");
                return Err(Error::new(symbol.offset, message));
            }
            names.places.push([start, names.text.len(), names.text.len()]);
        }
        Ok(names)
    }

    fn make_up(&mut self, id: SymbolId) {
        self.text.extend_from_slice(&self.local_prefix);
        self.text.extend_from_slice(b"sym");
        self.text.extend_from_slice(itoa::Buffer::new().format(id.0).as_bytes());
    }

    /// The name in the object.
    pub fn own(&self, id: SymbolId) -> &[u8] {
        let [start, end, _] = self.places[id.index()];
        &self.text[start..end]
    }

    /// The other name that expressions must use, if there is one.
    pub fn alias(&self, id: SymbolId) -> Option<&[u8]> {
        let [_, start, end] = self.places[id.index()];
        (start < end).then(|| &self.text[start..end])
    }

    pub fn reference(&self, id: SymbolId) -> &[u8] {
        self.alias(id).unwrap_or_else(|| self.own(id))
    }
}

fn is_plain(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit() && *first != b'$')
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(byte))
}

fn is_reserved(name: &[u8], variant: &Variant) -> bool {
    let lower = || name.iter().map(u8::to_ascii_lowercase);
    variant.reserved_words.binary_search_by(|word| word.bytes().cmp(lower())).is_ok()
}

/// Appends the name of a symbol or a section, in quotes if it needs them.
pub(super) fn quote(name: &[u8], out: &mut Vec<u8>) -> Result<(), String> {
    if name == b"." || name.iter().any(|byte| b"\n\r\0".contains(byte)) {
        let name = name.escape_ascii();
        return Err(format!("assembly cannot spell the name \"{name}\", although an object can"));
    }
    if is_plain(name) {
        out.extend_from_slice(name);
        return Ok(());
    }
    out.push(b'"');
    for &byte in name {
        if matches!(byte, b'"' | b'\\') {
            out.push(b'\\');
        }
        out.push(byte);
    }
    out.push(b'"');
    Ok(())
}

//! Spells symbols so that the assembler reads each as a plain name, and as no other.

use crate::Error;
use crate::stream::{Binding, Outline};
use isel_tables::output::Variant;
use rustc_hash::FxHashSet;

/// What follows the local prefix in the names that we make up.
const OUR_LABELS: [&[u8]; 5] = [b"BB", b"CPI", b"JTI", b"tmp", b"sym"];

pub(super) struct Names {
    /// What starts the names that stay out of the object, and no other.
    pub local_prefix: Vec<u8>,
    text: Vec<u8>,
    /// For each symbol: where in `text` its definition's name starts, where the name that
    /// refers to it starts, and where that ends.
    places: Vec<[usize; 3]>,
    /// The symbols that are reached through an alias because of their names.
    pub awkward: Vec<u32>,
}

impl Names {
    pub fn new(outline: &Outline<'_>, variant: &Variant) -> Result<Self, Error> {
        let mut local_prefix = b".L".to_vec();
        let public = outline.symbols.iter().filter(|symbol| symbol.binding != Binding::Private);
        while public.clone().any(|symbol| symbol.name.starts_with(&local_prefix)) {
            local_prefix.push(b'_');
        }
        let mut names =
            Self { local_prefix, text: Vec::new(), places: Vec::new(), awkward: Vec::new() };
        let sections: FxHashSet<&[u8]> = outline.sections.iter().map(|each| &*each.name).collect();
        for (id, symbol) in (0..).zip(&outline.symbols) {
            let (name, start) = (&*symbol.name, names.text.len());
            let mut has_alias = false;
            if symbol.binding != Binding::Private {
                let fault = |message| Error::at(symbol.location, message);
                quote(name, &mut names.text).map_err(fault)?;
                if symbol.is_definition && sections.contains(name) {
                    let name = name.escape_ascii();
                    return Err(fault(format!(
                        "assembly cannot give \"{name}\" to both a symbol and a section"
                    )));
                }
                has_alias = symbol.has_local_alias;
                // Assemblers read quotes well in directives, but not in all operands.
                if !has_alias && (!is_plain(name) || is_reserved(name, variant)) {
                    has_alias = true;
                    names.awkward.push(id);
                }
            } else if is_plain(name) && !OUR_LABELS.iter().any(|ours| name.starts_with(ours)) {
                names.text.extend_from_slice(&names.local_prefix);
                names.text.extend_from_slice(name);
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
    pub fn declared(outline: &Outline<'_>, variant: &Variant, prefix: &str) -> Result<Self, Error> {
        let (text, places, awkward) = Default::default();
        let mut names = Self { local_prefix: prefix.into(), text, places, awkward };
        for (id, symbol) in (0..).zip(&outline.symbols) {
            let (name, start) = (&*symbol.name, names.text.len());
            let is_spelled = is_plain(name)
                && !name.contains(&b'.')
                && *name != *b"_"
                && !name.starts_with(prefix.as_bytes())
                && !is_reserved(name, variant);
            if is_spelled {
                names.text.extend_from_slice(name);
            } else if symbol.binding.is_local() {
                names.make_up(id);
            } else {
                let (target, name) = (outline.tables.name, name.escape_ascii());
                let message = format!("the target {target} cannot spell the name \"{name}\"");
                return Err(Error::at(symbol.location, message));
            }
            names.places.push([start, names.text.len(), names.text.len()]);
        }
        Ok(names)
    }

    fn make_up(&mut self, id: u32) {
        self.text.extend_from_slice(&self.local_prefix);
        self.text.extend_from_slice(b"sym");
        self.text.extend_from_slice(itoa::Buffer::new().format(id).as_bytes());
    }

    /// The name in the object.
    pub fn own(&self, id: u32) -> &[u8] {
        let [start, end, _] = self.places[id as usize];
        &self.text[start..end]
    }

    /// The other name that expressions must use, if there is one.
    pub fn alias(&self, id: u32) -> Option<&[u8]> {
        let [_, start, end] = self.places[id as usize];
        (start < end).then(|| &self.text[start..end])
    }

    pub fn reference(&self, id: u32) -> &[u8] {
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

//! Chooses the architecture, and each function's features.

use crate::subtarget::Subtarget;
use crate::{Compiler, Error};
use isel_ir::{Module, SymbolId};
use isel_tables::{Architecture, FeatureId, Tables};

/// Systems whose objects are not ELF and whose calls follow other rules.
const FOREIGN_SYSTEMS: [&str; 9] =
    ["darwin", "macos", "ios", "windows", "win32", "mingw", "cygwin", "uefi", "macho"];

/// The index of the architecture that a triple, or its first word, names.
pub fn find_architecture(tables: &Tables, triple: &str) -> Option<usize> {
    let is_first_word = |name: &&str| {
        triple.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    // A name may have a dash in it, so the longest one wins.
    let fit =
        |mode: &Architecture| mode.names.iter().copied().filter(is_first_word).map(str::len).max();
    let fits = tables.architectures.iter().map(fit).enumerate();
    fits.filter(|(_, fit)| fit.is_some()).max_by_key(|&(_, fit)| fit).map(|(index, _)| index)
}

/// The first word of the host's triple.
pub const HOST: &str = std::env::consts::ARCH;

pub(super) fn architecture(compiler: &Compiler, text: &[u8]) -> Result<usize, Error> {
    let tables = compiler.target.tables;
    let stated = || isel_ir::peek_triple(text).filter(|triple| !triple.is_empty());
    let Some(triple) = compiler.triple.clone().or_else(stated) else {
        return Ok(find_architecture(tables, HOST).unwrap_or(0));
    };
    let refuse = |message: String| Err(triple_error(compiler.triple.is_none(), text, message));
    let is_foreign = |word: &str| FOREIGN_SYSTEMS.iter().any(|system| word.starts_with(system));
    if triple.split('-').skip(1).any(is_foreign) {
        return refuse(format!("`{triple}` is not supported: only ELF systems are"));
    }
    match find_architecture(tables, &triple) {
        Some(index) => {
            let known = tables.architectures[index].environments;
            match triple.rsplit_once('-') {
                Some((_, last)) if !known.is_empty() && !known.contains(&last) => refuse(format!(
                    "`{triple}` is not supported: it must end in one of {}",
                    known.join(", ")
                )),
                _ => Ok(index),
            }
        }
        None => {
            let names: Vec<&str> = tables.architectures.iter().map(|mode| mode.names[0]).collect();
            refuse(format!("there is no back end for `{triple}`; try {}", names.join(", ")))
        }
    }
}

/// An error about the triple, which is at the module's own if that was the one used.
pub fn triple_error(is_the_modules: bool, text: &[u8], message: String) -> Error {
    match memchr::memmem::find(text, b"target triple").filter(|_| is_the_modules) {
        Some(offset) => Error::located(isel_ir::Error::new(offset as u32, message), text),
        None => Error::new(message),
    }
}

/// One subtarget for each set of features that the module uses.
pub(crate) struct Subtargets {
    /// The first is that of a function with no attributes.
    pub all: Vec<Subtarget>,
    /// Indexed by `AttrsId`.
    by_attributes: Vec<Option<u32>>,
}

impl Subtargets {
    pub fn new(compiler: &Compiler, mode: &'static Architecture, module: &Module<'_>) -> Self {
        let tables = compiler.target.tables;
        let subtarget = |features| Subtarget::new(tables, mode, features, compiler.pic);
        let mut all = vec![subtarget(features(compiler, mode, None, ""))];
        let mut by_attributes = vec![None; module.attribute_sets.len()];
        for header in module.defined_functions().filter_map(|id| module[id].function()) {
            by_attributes[header.attrs.index()].get_or_insert_with(|| {
                let attributes = &module[header.attrs];
                let list = attributes.get("target-features").unwrap_or("");
                let wanted = features(compiler, mode, attributes.get("target-cpu"), list);
                all.iter().position(|known| known.features == wanted).unwrap_or_else(|| {
                    all.push(subtarget(wanted));
                    all.len() - 1
                }) as u32
            });
        }
        Self { all, by_attributes }
    }

    pub fn of(&self, module: &Module<'_>, function: SymbolId) -> &Subtarget {
        let index =
            module[function].function().and_then(|header| self.by_attributes[header.attrs.index()]);
        &self.all[index.unwrap_or(0) as usize]
    }
}

/// Each name in a list such as `+a,-b`, and whether it is turned on.
fn changes(list: &str) -> impl Iterator<Item = (&str, bool)> {
    list.split(',').map(str::trim).filter(|change| !change.is_empty()).map(|change| {
        let off = change.strip_prefix('-').map(|name| (name, false));
        off.unwrap_or((change.strip_prefix('+').unwrap_or(change), true))
    })
}

fn features(compiler: &Compiler, mode: &Architecture, cpu: Option<&str>, list: &str) -> Vec<bool> {
    let tables = compiler.target.tables;
    let mut on = vec![false; tables.features.len()];
    let turn_on = |on: &mut [bool], id: &FeatureId| {
        for each in tables.features[id.index()].implies.iter().chain([id]) {
            on[each.index()] = true;
        }
    };
    let names = [cpu, compiler.cpu.as_deref(), Some(mode.default_processor)];
    let named = |name| tables.processors.iter().find(|processor| processor.name == name);
    for id in names.into_iter().flatten().find_map(named).map_or(&[][..], |cpu| cpu.features) {
        turn_on(&mut on, id);
    }
    for (name, enable) in changes(list).chain(changes(&compiler.features)) {
        let Some(index) = tables.features.iter().position(|feature| feature.name == name) else {
            continue;
        };
        let id = FeatureId(index as u16);
        if enable {
            turn_on(&mut on, &id);
        } else {
            on[index] = false;
            for (on, feature) in on.iter_mut().zip(tables.features) {
                *on &= !feature.implies.contains(&id);
            }
        }
    }
    for id in tables.architectures.iter().flat_map(|other| other.features) {
        on[id.index()] = false;
    }
    mode.features.iter().for_each(|id| turn_on(&mut on, id));
    on
}

/// A warning for each processor or feature that the user asked for and the target lacks.
pub(super) fn unknown_names(compiler: &Compiler) -> Vec<String> {
    let tables = compiler.target.tables;
    let ignored = |kind, name| format!("{} has no {kind} `{name}`, so it is ignored", tables.name);
    let cpu = compiler
        .cpu
        .as_deref()
        .filter(|&cpu| tables.processors.iter().all(|each| each.name != cpu));
    let features = changes(&compiler.features)
        .filter(|&(name, _)| tables.features.iter().all(|each| each.name != name))
        .map(|(name, _)| ignored("feature", name));
    cpu.map(|name| ignored("processor", name)).into_iter().chain(features).collect()
}

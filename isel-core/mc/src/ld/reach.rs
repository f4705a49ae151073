//! Finds the sections that the program can reach.

use super::input::{Binding, Place, Section};
use super::layout::{FIRST_SECTION, OWN_SYMBOLS, bounded_section};
use super::{Id, Linker, printable};
use crate::section::{Kind, RETAIN};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

impl Linker<'_> {
    pub(super) fn section(&self, (object, index): Id) -> &Section {
        self.objects[object].sections[index]
            .as_ref()
            .expect("only sections that take memory have an id")
    }

    pub(super) fn section_ids(&self) -> impl Iterator<Item = Id> {
        let objects = self.objects.iter().enumerate();
        objects.flat_map(|(number, object)| {
            (0..object.sections.len())
                .filter(|&index| object.sections[index].is_some())
                .map(move |index| (number, index))
        })
    }

    /// The symbol that stands for this one in the program, if an object defines it.
    pub(super) fn definition(&self, (object, index): Id) -> Option<Id> {
        let symbol = &self.objects[object].symbols[index];
        if symbol.binding == Binding::Local {
            Some((object, index))
        } else {
            self.globals.get(&symbol.name).copied()
        }
    }

    pub(super) fn home(&self, (object, index): Id) -> Option<Id> {
        let Place::At(section, _) = self.objects[object].symbols[index].place else { return None };
        self.objects[object].sections[section].as_ref().map(|_| (object, section))
    }

    /// Gives each name that is needed and missing, with an object that needs it.
    pub(super) fn mark_live(&mut self) -> BTreeMap<Vec<u8>, Option<usize>> {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        self.section_ids()
            .for_each(|id| by_name.entry(&*self.section(id).name).or_default().push(id));
        let is_root = |&id: &Id| {
            let section = self.section(id);
            self.options.keeps_unused
                || section.flags & RETAIN != 0
                || section.name == FIRST_SECTION
                || matches!(
                    section.kind,
                    Kind::Constructors | Kind::Destructors | Kind::EarlyConstructors
                )
        };
        let (mut pending, mut missing) =
            (Vec::from_iter(self.section_ids().filter(is_root)), BTreeMap::new());
        let mut need = |pending: &mut Vec<Id>,
                        name: &[u8],
                        found: Option<Id>,
                        user: Option<usize>,
                        is_weak: bool| match found {
            Some(symbol) => pending.extend(self.home(symbol)),
            None if let Some(sections) =
                bounded_section(name).and_then(|name| by_name.get_mut(name)) =>
            {
                pending.append(sections)
            }
            None if is_weak
                || self.defined_by_option(name).is_some()
                || OWN_SYMBOLS.iter().any(|own| own.as_bytes() == name) => {}
            None => _ = missing.entry(name.to_vec()).or_insert(user),
        };
        for name in self.roots().map(String::as_bytes) {
            need(&mut pending, name, self.globals.get(name).copied(), None, false);
        }
        let mut live: Vec<_> =
            self.objects.iter().map(|object| vec![false; object.sections.len()]).collect();
        while let Some((object, index)) = pending.pop() {
            if !std::mem::replace(&mut live[object][index], true) {
                for relocation in &self.section((object, index)).relocations {
                    let (symbol, found) = (
                        &self.objects[object].symbols[relocation.symbol],
                        self.definition((object, relocation.symbol)),
                    );
                    need(
                        &mut pending,
                        &symbol.name,
                        found,
                        Some(object),
                        symbol.binding == Binding::Weak,
                    );
                }
            }
        }
        for (object, live) in self.objects.iter_mut().zip(live) {
            for (section, is_live) in object.sections.iter_mut().zip(live) {
                section.iter_mut().for_each(|section| section.is_live = is_live);
            }
        }
        missing
    }

    /// A helper is compiled like any other code, so it may turn out to need the very operation that
    /// it is there to do.
    pub(super) fn refuse_endless_helpers(&mut self) {
        let callees = |id: Id| {
            let named = self
                .section(id)
                .relocations
                .iter()
                .map(move |relocation| (id.0, relocation.symbol));
            let global = named.filter(|&(object, index)| {
                self.objects[object].symbols[index].binding != Binding::Local
            });
            global.filter_map(|symbol| self.definition(symbol))
        };
        let mut open: Vec<_> = self
            .section_ids()
            .filter(|&id| self.objects[id.0].is_supplied && self.section(id).is_live)
            .collect();
        let is_open =
            |open: &[Id], symbol: Id| self.home(symbol).is_some_and(|home| open.contains(&home));
        while let Some(index) =
            open.iter().position(|&id| !callees(id).any(|callee| is_open(&open, callee)))
        {
            open.swap_remove(index);
        }
        let mut names = Vec::from_iter(
            open.iter()
                .flat_map(|&id| callees(id))
                .filter(|&callee| is_open(&open, callee))
                .map(|(object, index)| printable(&self.objects[object].symbols[index].name)),
        );
        names.sort();
        names.dedup();
        if !names.is_empty() {
            self.errors.push(format!("these helpers would call themselves on this machine, so the program must define one: {}", names.join(", ")));
        }
    }
}

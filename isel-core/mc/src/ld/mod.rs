//! A static linker, for machines that no other linker knows.
//!
//! Objects are read and their symbols resolved. What the entry reaches is laid out in the memory
//! map and relocated, by the description's `Relocation` records.

mod executable;
mod formats;
mod input;
mod layout;
mod reach;
mod relocate;

pub use formats::Format;
pub use input::first_kind;
pub use layout::Region;

use crate::Subtarget;
use input::{Binding, Object, Place};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Nobody reads more than this many.
const MAX_ERRORS: usize = 100;

#[derive(Clone, Debug)]
pub struct Options {
    pub entry: String,
    /// With none, code and constants are in RAM too.
    pub rom: Option<Region>,
    pub ram: Option<Region>,
    pub keeps_unused: bool,
    /// Symbols that are kept although nothing names them.
    pub kept: Vec<String>,
    pub defined: Vec<(String, u64)>,
}

/// An object's number, and that of one of its symbols or sections.
type Id = (usize, usize);

pub struct Linker<'a> {
    subtarget: &'a Subtarget,
    options: &'a Options,
    objects: Vec<Object>,
    /// The members of archives that have not been needed so far, and what they define.
    members: Vec<Option<Object>>,
    offered: FxHashMap<Vec<u8>, usize>,
    globals: FxHashMap<Vec<u8>, Id>,
    groups: FxHashSet<Vec<u8>>,
    errors: Vec<String>,
}

/// A program with its addresses.
pub struct Linked<'a> {
    linker: Linker<'a>,
    layout: layout::Layout,
    /// What is in memory at the start, from the first address on.
    image: Vec<u8>,
    entry: u64,
}

fn printable(name: &[u8]) -> String {
    String::from_utf8_lossy(name).replace(char::is_control, "\u{fffd}")
}

impl<'a> Linker<'a> {
    pub fn new(subtarget: &'a Subtarget, options: &'a Options) -> Self {
        let (objects, members, offered, globals, groups, errors) = Default::default();
        Self { subtarget, options, objects, members, offered, globals, groups, errors }
    }

    /// Adds an object or an archive. The members of archives are taken as needed, in any order.
    pub fn add(&mut self, name: &str, file: &[u8], is_supplied: bool) {
        match input::read(self.subtarget, name, file) {
            Ok(input::Input::Object(object)) => self.take(Object { is_supplied, ..object }),
            Ok(input::Input::Archive(members)) => {
                for member in members {
                    for symbol in member.symbols.iter().filter(|each| {
                        each.binding != Binding::Local && each.place != Place::Undefined
                    }) {
                        self.offered.entry(symbol.name.clone()).or_insert(self.members.len());
                    }
                    self.members.push(Some(member));
                }
            }
            Err(message) => self.errors.push(message),
        }
    }

    pub fn has_failed(&self) -> bool {
        !self.errors.is_empty()
    }

    fn take(&mut self, mut object: Object) {
        for (signature, sections) in std::mem::take(&mut object.groups) {
            if !self.groups.insert(signature) {
                sections.into_iter().for_each(|index| object.sections[index] = None);
            }
        }
        let number = self.objects.len();
        self.objects.push(object);
        let object = &self.objects[number];
        let is_defined = |symbol: &input::Symbol| match symbol.place {
            Place::Undefined => false,
            Place::Absolute(_) => true,
            Place::At(section, _) => object.sections[section].is_some(),
        };
        for (index, symbol) in object
            .symbols
            .iter()
            .enumerate()
            .filter(|(_, each)| each.binding != Binding::Local && is_defined(each))
        {
            let held = self.globals.entry(symbol.name.clone()).or_insert((number, index));
            let (owner, other) = (&self.objects[held.0], &self.objects[held.0].symbols[held.1]);
            if *held != (number, index)
                && (other.binding, symbol.binding) == (Binding::Global, Binding::Global)
            {
                self.errors.push(format!(
                    "{}: `{}` is defined again; the first is in {}",
                    object.name,
                    printable(&symbol.name),
                    owner.name
                ));
            } else if symbol.binding > other.binding {
                *held = (number, index);
            }
        }
    }

    /// Takes the members of archives that define what is undefined.
    fn take_members(&mut self) {
        let mut wanted: Vec<Vec<u8>> = self.roots().map(|name| name.as_bytes().into()).collect();
        let mut seen = 0;
        loop {
            for object in &self.objects[std::mem::replace(&mut seen, self.objects.len())..] {
                let undefined = object.symbols.iter().filter(|each| {
                    each.place == Place::Undefined && each.binding == Binding::Global
                });
                wanted.extend(undefined.rev().map(|symbol| symbol.name.clone()));
            }
            let Some(name) = wanted.pop() else { break };
            let is_open =
                !self.globals.contains_key(&name) && self.defined_by_option(&name).is_none();
            if let Some(member) = self
                .offered
                .get(&name)
                .filter(|_| is_open)
                .and_then(|&index| self.members[index].take())
            {
                self.take(member);
            }
        }
    }

    fn roots(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        self.options.kept.iter().chain([&self.options.entry])
    }

    fn defined_by_option(&self, name: &[u8]) -> Option<u64> {
        self.options.defined.iter().rfind(|each| each.0.as_bytes() == name).map(|each| each.1)
    }

    /// The names that the program needs and nothing defines.
    pub fn missing(&mut self) -> Vec<String> {
        self.take_members();
        self.mark_live()
            .into_keys()
            .map(|name| String::from_utf8_lossy(&name).into_owned())
            .collect()
    }

    pub fn link(mut self) -> Result<Linked<'a>, Vec<String>> {
        self.take_members();
        let missing: BTreeMap<_, _> =
            if self.has_failed() { BTreeMap::new() } else { self.mark_live() };
        for (name, user) in missing {
            self.errors.push(match user {
                Some(object) => {
                    format!("{}: `{}` is not defined", self.objects[object].name, printable(&name))
                }
                None => {
                    format!("`{}` is not defined, and the command line names it", printable(&name))
                }
            });
        }
        self.check_flags();
        self.refuse_endless_helpers();
        let layout = if self.has_failed() {
            None
        } else {
            self.lay_out().map_err(|error| self.errors.push(error)).ok()
        };
        let image = layout.as_ref().map(|layout| self.relocate(layout));
        match layout.zip(image) {
            Some((layout, image)) if !self.has_failed() => {
                let entry =
                    self.address_of_name(&layout, self.options.entry.as_bytes()).unwrap_or(0);
                Ok(Linked { linker: self, layout, image, entry })
            }
            _ => Err(self.errors.into_iter().take(MAX_ERRORS).collect()),
        }
    }

    /// The flags of an object's header say how it passes arguments.
    fn check_flags(&mut self) {
        let needed = !self.subtarget.output().elf.map_or(0, |format| format.optional_flags);
        let [first, rest @ ..] = &self.objects[..] else { return };
        if let Some(other) = rest.iter().find(|other| (other.flags ^ first.flags) & needed != 0) {
            let advice = if other.is_supplied {
                "; give isel ld the objects' -mattr and -target-abi"
            } else {
                ""
            };
            self.errors.push(format!(
                "{} has the ELF flags {:#x}, but {} has {:#x}{advice}",
                other.name, other.flags, first.name, first.flags
            ));
        }
    }
}

//! Sections, as ELF has them.

use crate::Location;

pub const WRITE: u32 = 1;
pub const ALLOC: u32 = 2;
pub const EXECUTE: u32 = 4;
pub const MERGE: u32 = 0x10;
pub const STRINGS: u32 = 0x20;
pub const TLS: u32 = 0x400;
pub const RETAIN: u32 = 0x20_0000;

/// A section's type, numbered as in ELF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bytes = 1,
    Note = 7,
    Zeros = 8,
    Constructors = 14,
    Destructors = 15,
    EarlyConstructors = 16,
}

/// What assemblers and linkers assume of a section whose name is one of these, or goes on after a
/// dot. Anything may follow `.note`.
const SPECIAL: [(&str, Kind, u32); 20] = [
    (".sbss", Kind::Zeros, ALLOC | WRITE),
    (".lbss", Kind::Zeros, ALLOC | WRITE),
    (".gnu.linkonce.b", Kind::Zeros, ALLOC | WRITE),
    (".gnu.linkonce.sb", Kind::Zeros, ALLOC | WRITE),
    (".llvm.linkonce.b", Kind::Zeros, ALLOC | WRITE),
    (".llvm.linkonce.sb", Kind::Zeros, ALLOC | WRITE),
    (".gnu.linkonce.td", Kind::Bytes, ALLOC | WRITE | TLS),
    (".llvm.linkonce.td", Kind::Bytes, ALLOC | WRITE | TLS),
    (".gnu.linkonce.tb", Kind::Zeros, ALLOC | WRITE | TLS),
    (".llvm.linkonce.tb", Kind::Zeros, ALLOC | WRITE | TLS),
    (".text", Kind::Bytes, ALLOC | EXECUTE),
    (".rodata", Kind::Bytes, ALLOC),
    (".data", Kind::Bytes, ALLOC | WRITE),
    (".bss", Kind::Zeros, ALLOC | WRITE),
    (".tdata", Kind::Bytes, ALLOC | WRITE | TLS),
    (".tbss", Kind::Zeros, ALLOC | WRITE | TLS),
    (".init_array", Kind::Constructors, ALLOC | WRITE),
    (".fini_array", Kind::Destructors, ALLOC | WRITE),
    (".preinit_array", Kind::EarlyConstructors, ALLOC | WRITE),
    (".note", Kind::Note, ALLOC),
];

/// Indexes `Outline::sections`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectionId(pub u32);

impl SectionId {
    /// Every module's sections open with `.text` and `.eh_frame`.
    pub const TEXT: Self = Self(0);
    pub const UNWIND: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Sections that a linker keeps or drops together. Indexes
/// `Outline::groups`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId(pub u32);

#[derive(Clone, Debug)]
pub struct Section {
    pub name: Vec<u8>,
    pub kind: Kind,
    pub flags: u32,
    /// With [`MERGE`].
    pub entry_size: u32,
    pub group: Option<GroupId>,
    /// Of the first thing that asked for it, to blame for its name.
    pub location: Location,
}

impl Section {
    /// With the type and the flags that its name implies.
    pub fn named(name: &[u8], group: Option<GroupId>, location: Location) -> Self {
        let is_named = |special: &&(&str, Kind, u32)| {
            let rest = name.strip_prefix(special.0.as_bytes());
            matches!(rest, Some([] | [b'.', ..])) || rest.is_some() && special.1 == Kind::Note
        };
        let &(_, kind, flags) = SPECIAL.iter().find(is_named).unwrap_or(&("", Kind::Bytes, ALLOC));
        Self { name: name.to_owned(), kind, flags, entry_size: 0, group, location }
    }
}

//! Sections, as ELF has them.

use crate::Location;

pub const WRITE: u32 = 1;
pub const ALLOC: u32 = 2;
pub const EXECUTE: u32 = 4;
pub const MERGE: u32 = 0x10;
pub const STRINGS: u32 = 0x20;
pub const LINK_ORDER: u32 = 0x80;
pub const TLS: u32 = 0x400;
pub const RETAIN: u32 = 0x20_0000;
pub const EXCLUDE: u32 = 0x8000_0000;

/// A section's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bytes,
    Note,
    Zeros,
    Constructors,
    Destructors,
    EarlyConstructors,
    Other(u32),
}

impl Kind {
    /// Each with its name in assembly, and its number in ELF.
    pub(crate) const NAMED: [(Self, &str, u32); 6] = [
        (Self::Bytes, "progbits", 1),
        (Self::Note, "note", 7),
        (Self::Zeros, "nobits", 8),
        (Self::Constructors, "init_array", 14),
        (Self::Destructors, "fini_array", 15),
        (Self::EarlyConstructors, "preinit_array", 16),
    ];

    pub(crate) fn numbered(number: u32) -> Self {
        Self::NAMED
            .into_iter()
            .find(|each| each.2 == number)
            .map_or(Self::Other(number), |each| each.0)
    }

    pub(crate) fn number(self) -> u32 {
        let named = Self::NAMED.into_iter().find(|each| each.0 == self);
        if let Self::Other(number) = self { number } else { named.map_or(0, |each| each.2) }
    }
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
    /// With [`LINK_ORDER`]: the section that it describes.
    pub link: Option<SectionId>,
    /// Of the first thing that asked for it, to blame for its name.
    pub location: Location,
}

impl Section {
    /// With the type and the flags that its name implies.
    pub fn named(name: &[u8], group: Option<GroupId>, location: Location) -> Self {
        let (kind, flags) = special(name).unwrap_or((Kind::Bytes, ALLOC));
        Self { name: name.to_owned(), kind, flags, entry_size: 0, group, link: None, location }
    }

    /// Whether its name implies that it is loaded.
    pub(crate) fn is_special(&self) -> bool {
        special(&self.name).is_some_and(|(kind, _)| kind != Kind::Note)
            || matches!(&self.name[..], b".eh_frame" | b".init" | b".fini")
    }
}

fn special(name: &[u8]) -> Option<(Kind, u32)> {
    let is_named = |special: &&(&str, Kind, u32)| {
        let rest = name.strip_prefix(special.0.as_bytes());
        matches!(rest, Some([] | [b'.', ..])) || rest.is_some() && special.1 == Kind::Note
    };
    SPECIAL.iter().find(is_named).map(|&(_, kind, flags)| (kind, flags))
}

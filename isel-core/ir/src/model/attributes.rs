//! Calling conventions, and those attributes of functions and parameters that matter to code.

use super::{Align, id};
use crate::Location;
use bitflags::bitflags;
use std::borrow::Cow;

/// A calling convention, by its keyword. `cc 10` is named `cc10`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallConv([u8; 32]);

impl CallConv {
    pub const C: Self = Self::named(b"ccc").unwrap();
    pub const FAST: Self = Self::named(b"fastcc").unwrap();
    pub const COLD: Self = Self::named(b"coldcc").unwrap();

    pub const fn named(name: &[u8]) -> Option<Self> {
        let mut bytes = [0; 32];
        let Some((start, _)) = bytes.split_at_mut_checked(name.len()) else { return None };
        start.copy_from_slice(name);
        Some(Self(bytes))
    }

    pub fn name(&self) -> &str {
        if *self == Self::C {
            return "ccc";
        }
        str::from_utf8(&self.0).expect("keywords are ASCII").trim_end_matches('\0')
    }
}

impl Default for CallConv {
    fn default() -> Self {
        Self::C
    }
}

impl std::fmt::Debug for CallConv {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

bitflags! {
    /// Each flag's name, in lower case, is its keyword.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ParamFlags: u16 {
        const ZEROEXT = 1 << 0;
        const SIGNEXT = 1 << 1;
        const INREG = 1 << 2;
        const BYVAL = 1 << 3;
        const SRET = 1 << 4;
        const NEST = 1 << 5;
        const RETURNED = 1 << 6;
        const INALLOCA = 1 << 7;
        const PREALLOCATED = 1 << 8;
        const SWIFTSELF = 1 << 9;
        const SWIFTASYNC = 1 << 10;
        const SWIFTERROR = 1 << 11;
        const BYREF = 1 << 12;
    }
}

impl ParamFlags {
    /// The keyword of an attribute in this set that changes the ABI in a way we cannot honour.
    pub fn unsupported(self) -> Option<String> {
        let swift = Self::SWIFTSELF | Self::SWIFTASYNC | Self::SWIFTERROR;
        let found = self & (Self::INALLOCA | Self::PREALLOCATED | Self::BYREF | swift);
        found.iter_names().next().map(|(name, _)| name.to_lowercase())
    }
}

/// The attributes of a parameter, an argument or a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ParamAttrs {
    pub flags: ParamFlags,
    /// `align N`. With `BYVAL` it is always there: the type's ABI alignment, if none is written.
    pub align: Option<Align>,
    /// `alignstack(N)`.
    pub stack_align: Option<Align>,
    /// With `BYVAL`, the bytes to copy.
    pub byval_size: u32,
}

bitflags! {
    /// Each flag's name, in lower case, is its keyword.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FnFlags: u32 {
        const NORETURN = 1 << 0;
        const NOUNWIND = 1 << 1;
        const RETURNS_TWICE = 1 << 2;
        const COLD = 1 << 3;
        const HOT = 1 << 4;
        const OPTNONE = 1 << 5;
        const OPTSIZE = 1 << 6;
        const MINSIZE = 1 << 7;
        const NAKED = 1 << 8;
        const UWTABLE = 1 << 9;
        const SSP = 1 << 10;
        const SSPSTRONG = 1 << 11;
        const SSPREQ = 1 << 12;
        const NOREDZONE = 1 << 13;
        const NOIMPLICITFLOAT = 1 << 14;
        const NONLAZYBIND = 1 << 15;
        const NOBUILTIN = 1 << 16;
        const STRICTFP = 1 << 17;
        const CONVERGENT = 1 << 18;
        const NODUPLICATE = 1 << 19;
        const NOMERGE = 1 << 20;
        const WILLRETURN = 1 << 21;
        /// Also `memory(none)`.
        const READNONE = 1 << 22;
        const SAFESTACK = 1 << 23;
        const SHADOWCALLSTACK = 1 << 24;
        const SPECULATIVE_LOAD_HARDENING = 1 << 25;
        const FN_RET_THUNK_EXTERN = 1 << 26;
        const NOCF_CHECK = 1 << 27;
        const NULL_POINTER_IS_VALID = 1 << 28;
    }
}

id! {
    /// Indexes [`Module::attribute_sets`](crate::Module::attribute_sets). Functions that name the
    /// same attribute group share an id, so it is a good key for a cache. The default is empty.
    AttrsId
}

/// The attributes of a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FnAttrs<'a> {
    pub flags: FnFlags,
    /// `align N`, which [`Symbol::align`](crate::Symbol::align) has too.
    pub align: Option<Align>,
    /// `alignstack(N)`.
    pub stack_align: Option<Align>,
    pub strings: Vec<StringAttr<'a>>,
}

/// `"key"="value"`; the value of a bare `"key"` is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StringAttr<'a> {
    pub key: Cow<'a, str>,
    pub value: Cow<'a, str>,
    pub location: Location,
}

/// A name that the reader met and did not act on. Whether that is safe is for its user to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub kind: MentionKind,
    pub name: String,
    /// Of its first appearance.
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionKind {
    ParameterAttribute,
    /// The kind of metadata on an instruction, a function or a variable.
    Attachment,
    /// Named metadata that is not empty.
    NamedMetadata,
}

impl FnAttrs<'_> {
    /// The value of a string attribute, such as `target-cpu`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.strings.iter().rfind(|attr| attr.key == key).map(|attr| &*attr.value)
    }
}

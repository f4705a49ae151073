//! The parser. It checks types as it reads; `ssa` checks the rest once a body is complete.
//!
//! A module takes two steps. `outline` finds every top-level entity and its name, skipping what is
//! in brackets. `globals` then reads each entity, with all names known.

mod attributes;
mod body;
mod calls;
mod constants;
mod cursor;
mod data;
mod globals;
mod instructions;
mod literals;
mod memory;
mod metadata;
mod outline;
mod ssa;
mod types;

use crate::*;
use cursor::{Cursor, Name};
use rustc_hash::FxHashMap;

pub(crate) use body::Scratch;
pub use outline::peek_triple;
pub(crate) use types::NamedType;

/// Boxed, so that a result fits in registers.
type Result<T> = std::result::Result<T, Box<Error>>;

#[cold]
fn fail<T>(offset: u32, message: impl std::fmt::Display) -> Result<T> {
    Err(Box::new(Error::new(offset, message.to_string())))
}

/// What the module-wide names stand for.
#[derive(Debug, Default)]
pub(crate) struct Names<'a> {
    symbols: FxHashMap<Name<'a>, SymbolId>,
    /// Indices into the type table's named types.
    types: FxHashMap<Name<'a>, usize>,
    comdats: FxHashMap<Name<'a>, ComdatId>,
    attribute_groups: FxHashMap<u32, AttrsId>,
    /// Where the numbered metadata nodes of the form `!{...}` start.
    tuples: FxHashMap<u32, u32>,
    block_addresses: FxHashMap<SymbolId, FxHashMap<Name<'a>, BlockAddressId>>,
}

struct Parser<'p, 'a> {
    cursor: Cursor<'a>,
    module: &'p Module<'a>,
    /// Outside a body, this holds the module's types and the constant that is being read.
    function: &'p mut Function,
    in_body: bool,
    in_constant: bool,
    depth: u32,
    locals: body::Locals<'a>,
}

impl<'p, 'a> Parser<'p, 'a> {
    fn new(module: &'p Module<'a>, function: &'p mut Function, offset: u32) -> Self {
        Self {
            cursor: Cursor::new(module.text, offset),
            module,
            function,
            in_body: false,
            in_constant: false,
            depth: 0,
            locals: body::Locals::default(),
        }
    }

    #[inline]
    fn types(&self) -> Types<'_> {
        let local = &self.function.type_table;
        let module = if self.in_body { &self.module.type_table } else { local };
        Types { layout: &self.module.layout, module, local }
    }

    fn mention(&mut self, kind: MentionKind, name: &[u8], offset: u32) {
        // The last few are enough to keep the list short, and the cost linear.
        let mut recent = self.function.mentions.iter().rev().take(16);
        if !recent.any(|known| known.kind == kind && known.name.as_bytes() == name) {
            let name = String::from_utf8_lossy(name).into_owned();
            self.function.mentions.push(Mention { kind, name, offset });
        }
    }

    /// `!kind !node`
    #[inline]
    fn attachment(&mut self) -> Result<()> {
        if !self.cursor.eat_word("!tbaa") {
            if self.cursor.peek() != b'!' {
                return self.cursor.expected("metadata");
            }
            let offset = self.cursor.offset();
            if let Name::Text(kind) = self.cursor.name()? {
                self.mention(MentionKind::Attachment, &kind, offset);
            }
        }
        self.cursor.skip_metadata()
    }

    /// Runs `read` one level deeper in a type or a constant.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::MAX_NESTING {
            let message = format!("this nests deeper than the limit of {}", limits::MAX_NESTING);
            return fail(self.cursor.offset(), message);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

impl<'a> Module<'a> {
    /// Reads all but the function bodies. `default_layout` serves if the text states none.
    pub fn parse(text: &'a [u8], default_layout: &DataLayout) -> std::result::Result<Self, Error> {
        let mut module = Self { text, layout: default_layout.clone(), ..Self::default() };
        outline::read(&mut module)
            .and_then(|outline| globals::read(&mut module, &outline))
            .map_err(|error| *error)?;
        Ok(module)
    }

    /// Reads and verifies the body of `symbol`, a function that has one, into `function`.
    pub fn read_body(
        &self,
        symbol: SymbolId,
        function: &mut Function,
    ) -> std::result::Result<(), Error> {
        body::read(self, symbol, function).map_err(|error| *error)
    }
}

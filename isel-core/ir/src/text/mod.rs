//! Reads textual IR. It knows syntax and names, and leaves every other check to the builder. A
//! [`Location`] here is a byte offset into the text.
//!
//! A module takes two steps. `outline` finds every top-level entity and its name, skipping what is
//! in brackets. `globals` then reads each entity, with all names known. Function bodies are only
//! located, and are read when they are asked for.

mod attributes;
mod body;
mod calls;
mod constants;
mod cursor;
mod debug;
mod globals;
mod instructions;
mod literals;
mod memory;
mod metadata;
mod outline;
mod types;

pub use outline::peek_triple;

use crate::build::{Builder, ModuleBuilder, Operand, Operation, Spelling, Target, TypeAt};
use crate::error::{Result, fail};
use crate::*;
use cursor::{Cursor, Name};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::OnceLock;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Reads all but the function bodies. `default_layout` serves if the text states none.
pub fn read<'a>(text: &'a [u8], default_layout: &DataLayout) -> Result<(Module<'a>, Source<'a>)> {
    let (mut module, mut source) =
        (ModuleBuilder::new(default_layout.clone()), Source { text, ..Source::default() });
    let outline = outline::read(&mut module.module, &mut source)?;
    globals::read(&mut module, &mut source, &outline)?;
    Ok((module.finish()?, source))
}

/// The line and the column (in bytes) of a location, both from 1.
pub fn line_column(text: &[u8], location: Location) -> (usize, usize) {
    let before = &text[..text.len().min(location as usize)];
    let before = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before);
    let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
    (memchr::memchr_iter(b'\n', before).count() + 1, before.len() - line_start + 1)
}

/// A module's text, and what its module-wide names stand for.
#[derive(Debug, Default)]
pub struct Source<'a> {
    text: &'a [u8],
    symbols: FxHashMap<Name<'a>, SymbolId>,
    /// Where each named type is defined, and the type once that has been read.
    types: FxHashMap<Name<'a>, (u32, OnceLock<Type>)>,
    comdats: FxHashMap<Name<'a>, ComdatId>,
    attribute_groups: FxHashMap<u32, AttrsId>,
    /// Where the numbered metadata nodes of the form `!{...}` start.
    tuples: FxHashMap<u32, u32>,
    block_addresses: FxHashMap<SymbolId, FxHashMap<Name<'a>, BlockAddressId>>,
    /// Indexed by [`SymbolId`].
    bodies: Vec<BodyText>,
}

#[derive(Clone, Debug, Default)]
struct BodyText {
    /// What is between the braces.
    range: Range<u32>,
    /// The indices of the parameters that have no name.
    unnamed: Vec<usize>,
    subprogram: DebugId,
}

impl Bodies for Source<'_> {
    fn read(&self, module: &Module<'_>, symbol: SymbolId, function: &mut Function) -> Result<()> {
        body::read(self, Builder::body(module, symbol, function, self)?, symbol)
    }

    fn size(&self, symbol: SymbolId) -> usize {
        self.bodies[symbol.index()].range.len()
    }
}

impl Spelling for Source<'_> {
    fn name_at(&self, location: Location) -> String {
        Cursor::new(self.text, location).spelling()
    }

    fn label_at(&self, location: Location) -> Option<String> {
        Some(Cursor::new(self.text, location)).filter(Cursor::at_label).map(|at| at.spelling())
    }
}

struct Parser<'p, 'a> {
    cursor: Cursor<'a>,
    source: &'p Source<'a>,
    b: Builder<'p, 'p>,
    in_constant: bool,
    depth: u32,
    /// The definitions of the named types that are being read.
    open_types: Vec<u32>,
    locals: body::Locals<'a>,
    /// What a symbol's `!dbg` attachments have named.
    described_by: Vec<DebugId>,
}

impl<'p, 'a> Parser<'p, 'a> {
    fn new(source: &'p Source<'a>, b: Builder<'p, 'p>, offset: u32) -> Self {
        let (cursor, (open_types, locals, described_by)) =
            (Cursor::new(source.text, offset), Default::default());
        Self { cursor, source, b, in_constant: false, depth: 0, open_types, locals, described_by }
    }

    /// `!kind !node`
    #[inline]
    fn attachment(&mut self) -> Result<()> {
        let is_assignment = self.cursor.at_word("!DIAssignID");
        if is_assignment || self.cursor.at_word("!dbg") {
            self.cursor.skip_token()?;
            match self.cursor.node_number() {
                Some(id) if is_assignment => self.b.note_assignment(id),
                Some(id) => self.described_by.push(id),
                None => self.cursor.skip_metadata()?,
            }
            return Ok(());
        }
        if !self.cursor.eat_word("!tbaa") {
            if self.cursor.peek() != b'!' {
                return self.cursor.expected("metadata");
            }
            let offset = self.cursor.offset();
            if let Name::Text(kind) = self.cursor.name()? {
                self.b.mention(MentionKind::Attachment, &kind, offset);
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

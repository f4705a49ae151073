//! The assembler. It reads GNU syntax, and makes an object.
//!
//! One pass reads the statements and encodes what it can. Then the sections are laid out, which
//! settles the sizes of branches, and each field that names a symbol is filled in or gets a relocation.

mod address;
mod alias;
mod data;
mod directives;
mod emit;
mod expression;
mod frames;
mod index;
mod instruction;
mod layout;
mod lines;
mod macros;
mod object;
mod options;
mod scan;
mod sections;
mod source;
mod symbols;
mod syntax;

pub use source::{Files, ReadFile};

use crate::encode::InstructionEncoder;
use crate::encoder::NewEncoder;
use crate::section::SectionId;
use crate::{Error, Image, Location, SparseBytes, Subtarget};
use isel_tables::output::Elf;
use isel_tables::{InstId, Tables};
use rustc_hash::FxHashMap;
use scan::{Scanner, quoted};
use source::Source;
use symbols::{Definition, SymbolId, Symbols};
use syntax::Syntax;

/// Nobody reads more than this many.
const MAX_ERRORS: usize = 100;

pub struct Job<'a> {
    /// An instruction that any of them has may be used.
    pub subtargets: &'a [Subtarget],
    pub encoder: Option<NewEncoder>,
    /// An index into the description's variants of the assembly language.
    pub variant: usize,
    pub name: String,
    pub text: Vec<u8>,
    pub read_file: ReadFile<'a>,
}

pub struct Assembled<T> {
    /// `None` after an error.
    pub output: Option<T>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
    pub files: Files,
}

struct Assembler<'a> {
    tables: &'static Tables,
    /// What no directive changes.
    machine: &'a Subtarget,
    options: options::Options,
    format: Option<&'static Elf>,
    syntax: Syntax,
    /// The one that was in force before.
    other_syntax: Option<Syntax>,
    encoder: InstructionEncoder<'a>,
    /// What each line without symbols has come to, since most occur many times.
    encoded_lines: FxHashMap<Vec<u8>, Vec<u8>>,
    /// The same for each line that ends in a local label, by what comes before that, and by whether
    /// the label is defined yet.
    branch_lines: [FxHashMap<Vec<u8>, (InstId, instruction::Values)>; 2],
    /// While a statement is matched against templates: the readings that start at each place in it.
    searched: Option<Vec<(usize, address::Ends)>>,
    read_file: ReadFile<'a>,
    source: Source,
    macros: macros::Macros,
    symbols: Symbols,
    sections: sections::Sections,
    frames: frames::Frames,
    index: index::Index,
    lines: lines::Lines,
    source_name: Option<Vec<u8>>,
    listing: Option<Listing>,
    errors: Vec<Error>,
    warnings: Vec<Error>,
}

struct Listing {
    text: Vec<u8>,
    shows_encoding: bool,
}

/// Makes an image, and gives what `finish` makes of that.
pub fn assemble<T>(
    job: Job<'_>,
    finish: impl FnOnce(Image<'_>) -> Result<T, Error>,
) -> Assembled<T> {
    let (encoder, mut finish, mut output) = (job.encoder, Some(finish), None);
    let mut assembler = Assembler::read_all(job, None);
    if !assembler.errors.is_empty() {
        assembler.report_undefined();
    } else {
        let made = assembler.object(encoder, &mut |image| {
            output = finish.take().map(|finish| finish(image)).transpose()?;
            Ok(())
        });
        assembler.errors.extend(made.err());
    }
    assembler.conclude_with(output)
}

/// The statements after macros are expanded, with instructions as the compiler would print them.
pub fn list(job: Job<'_>, shows_encoding: bool) -> Assembled<SparseBytes> {
    let mut assembler =
        Assembler::read_all(job, Some(Listing { text: Vec::new(), shows_encoding }));
    let listing = assembler.listing.take().map(|listing| listing.text.into());
    assembler.conclude_with(listing)
}

impl<'a> Assembler<'a> {
    fn read_all(job: Job<'a>, listing: Option<Listing>) -> Self {
        let (machine, tables) = (&job.subtargets[0], job.subtargets[0].tables);
        let (encoded_lines, source, macros, symbols, frames, lines, source_name) =
            Default::default();
        let mut this = Self {
            tables,
            machine,
            options: options::Options::new(job.subtargets),
            format: machine.output().elf.as_ref(),
            syntax: Syntax::new(tables, job.variant),
            other_syntax: None,
            encoder: InstructionEncoder::new(machine, job.encoder),
            read_file: job.read_file,
            sections: sections::Sections::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            listing,
            encoded_lines,
            branch_lines: Default::default(),
            searched: None,
            source,
            macros,
            symbols,
            frames,
            index: Default::default(),
            lines,
            source_name,
        };
        let opened = this.source.open(job.name, job.text, tables.output.comment, 0);
        this.errors.extend(opened.err());
        this.read();
        this.lay_out();
        this
    }

    fn conclude_with<T>(self, output: Option<T>) -> Assembled<T> {
        let Self { mut errors, warnings, source, .. } = self;
        errors.sort_by_key(|error| error.location);
        Assembled {
            output: output.filter(|_| errors.is_empty()),
            errors,
            warnings,
            files: source.files,
        }
    }

    fn subtarget(&self) -> &'a Subtarget {
        self.machine
    }

    /// For when the same line may come to mean something else.
    fn forget_lines(&mut self) {
        self.encoded_lines.clear();
        self.branch_lines.iter_mut().for_each(FxHashMap::clear);
    }

    fn report(&mut self, error: Error) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        } else {
            self.source.frames.clear();
        }
    }

    fn read(&mut self) {
        while let Some(frame) = self.source.frames.last_mut() {
            if frame.next >= frame.end {
                match frame.repeats {
                    (start, more @ 1..) => (frame.next, frame.repeats.1) = (start, more - 1),
                    _ => _ = self.source.frames.pop(),
                }
                continue;
            }
            let (buffer, at, end, origin) =
                (frame.text.clone(), frame.next, frame.end, frame.origin);
            let (depth, mut text) =
                (self.source.frames.len(), Scanner { text: &buffer[..end], at, origin });
            text.advance(0);
            let result = self.statement(&mut text).and_then(|()| match text.at_end() {
                true => Ok(()),
                false => Err(text.expected("the end of the line")),
            });
            text.take_line();
            if let Some(frame) =
                self.source.frames.get_mut(depth - 1).filter(|frame| frame.next == at)
            {
                frame.next = text.at + 1;
            }
            result.unwrap_or_else(|error| self.report(error));
        }
        let unfinished = self
            .macros
            .unfinished()
            .into_iter()
            .chain(self.frames.unfinished())
            .chain(self.index.unfinished());
        unfinished.for_each(|error| self.report(error));
    }

    fn statement(&mut self, text: &mut Scanner<'_>) -> Result<(), Error> {
        if self.macros.is_skipping() {
            return self.skip(text);
        }
        while !text.at_end() {
            let (start, mut after) = (*text, *text);
            let word = match start.peek() {
                b'"' => after.string().map(|_| &[][..])?,
                _ => after.word(),
            };
            match after.rest() {
                [b':', ..] if after.at > start.at => {
                    self.label(text, word)?;
                    self.list(&start.text[start.at..text.at]);
                }
                [b'=', next @ ..] if after.at > start.at && next.first() != Some(&b'=') => {
                    self.list(start.line());
                    return self.assignment(text, "=");
                }
                _ if self.macros.has(word) => return self.expand(text),
                _ if word.starts_with(b".") && self.directive(text)? => return Ok(()),
                _ => return self.instruction(text),
            }
        }
        Ok(())
    }

    fn label(&mut self, text: &mut Scanner<'_>, word: &[u8]) -> Result<(), Error> {
        let (location, definition) = (text.location(), self.sections.label());
        match str::from_utf8(word).ok().and_then(|word| word.parse().ok()) {
            Some(number) => {
                text.advance(word.len());
                self.symbols.define_numeric(number, definition, location);
            }
            None => {
                let symbol = self.symbols.named(&text.name()?, location);
                self.define(symbol, definition, location)?;
            }
        }
        text.expect(":")
    }

    fn define(
        &mut self,
        id: SymbolId,
        definition: Definition,
        location: Location,
    ) -> Result<(), Error> {
        let symbol = &mut self.symbols[id];
        if !matches!(symbol.definition, Definition::None) {
            return Err(Error::at(location, format!("{} is defined twice", quoted(&symbol.name))));
        }
        (symbol.definition, symbol.location) = (definition, location);
        Ok(())
    }

    /// `.`
    fn here(&mut self, location: Location) -> SymbolId {
        self.symbols.anonymous(self.sections.label(), location)
    }

    fn section_id(&self) -> SectionId {
        self.sections.current
    }

    fn list(&mut self, line: &[u8]) {
        if let Some(listing) = &mut self.listing {
            let indent: &[u8] = if line.trim_ascii_end().ends_with(b":") { b"" } else { b"\t" };
            listing.text.extend([indent, line.trim_ascii_end(), b"\n"].concat());
        }
    }
}

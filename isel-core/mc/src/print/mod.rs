//! Prints a module as text for the GNU assembler.

mod data;
mod declared;
mod function;
mod inline;
mod instruction;
mod names;
mod unwind;

pub use inline::Text;
pub(crate) use inline::expand_inline;
pub(crate) use instruction::TemplatePrinter;

use crate::Error;
use crate::code::{Prototype, Symbol};
use crate::relax::Relaxation;
use crate::section::{self, Kind, Section, SectionId};
use crate::stream::{Binding, Consumer, Function, Outline, Statement, SymbolKind, Visibility};
use declared::Forms;
use isel_tables::output::Variant;
use names::Names;
use std::collections::BTreeMap;

/// Something that assembly text is made of.
trait Print {
    fn print(self, out: &mut Vec<u8>);
}

impl Print for &str {
    #[inline]
    fn print(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

impl Print for &[u8] {
    #[inline]
    fn print(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }
}

macro_rules! print_numbers {
    ($($number:ty),*) => {$(
        impl Print for $number {
            fn print(self, out: &mut Vec<u8>) {
                itoa::Buffer::new().format(self).print(out);
            }
        }
    )*};
}

print_numbers!(u8, i16, i32, u32, i64, u64, usize);

/// A term of a sum: `+8`, `-8`, or nothing.
struct Offset(i64);

impl Print for Offset {
    fn print(self, out: &mut Vec<u8>) {
        match self.0 {
            0 => {}
            1.. => put!(out, "+", self.0),
            _ => self.0.print(out),
        }
    }
}

/// Appends each item to a buffer.
macro_rules! put {
    ($out:expr, $($item:expr),+ $(,)?) => {{
        let out: &mut Vec<u8> = $out;
        $($crate::print::Print::print($item, out);)+
    }};
}
use put;

/// The consumer that makes text, in pieces.
pub struct Assembly<'a> {
    outline: &'a Outline<'a>,
    variant: &'static Variant,
    names: Names,
    /// That of `variant` among the description's.
    variant_index: usize,
    /// Indexed by [`SectionId`]: the directive that switches to it.
    switches: Vec<Vec<u8>>,
    /// A `ModuleSyntax` takes the place of all the directives.
    forms: Option<Forms>,
}

pub struct FunctionText {
    text: Vec<u8>,
    inline: Vec<inline::Stretch>,
    /// With a `ModuleSyntax`: the functions that it calls, which the module need not have declared.
    library: BTreeMap<String, Prototype>,
}

impl<'a> Assembly<'a> {
    /// `variant` indexes the description's variants of the assembly language.
    pub fn new(outline: &'a Outline<'a>, variant: usize) -> Result<Self, Error> {
        let output = &outline.tables.output;
        let (variant_index, variant) = (variant, &output.variants[variant]);
        let forms = output.module.as_ref().map(|syntax| Forms { output, syntax });
        let switch = |section: &Section| {
            switch(outline, section).map_err(|why| Error::at(section.location, why))
        };
        let (switches, names) = match forms {
            Some(forms) => {
                (Vec::new(), Names::declared(outline, variant, forms.syntax.local_prefix)?)
            }
            None => (
                outline.sections.iter().map(switch).collect::<Result<_, _>>()?,
                Names::new(outline, variant)?,
            ),
        };
        Ok(Self { outline, variant, variant_index, names, switches, forms })
    }
}

impl Consumer for Assembly<'_> {
    type Scratch = (Vec<u8>, Relaxation);
    type Part = FunctionText;
    type Output = Text;
    const PHASES: [&'static str; 2] = ["print instructions", "print data"];

    fn scratch(&self) -> Self::Scratch {
        Default::default()
    }

    fn function(
        &self,
        (text, relaxation): &mut Self::Scratch,
        function: Function<'_>,
    ) -> Result<FunctionText, Error> {
        if let Some(forms) = self.forms {
            return declared::function(self, forms, &function);
        }
        text.clear();
        let inline = function::print(self, &function, relaxation, text)?;
        Ok(FunctionText { text: text.clone(), inline, library: BTreeMap::new() })
    }

    fn finish(
        &self,
        functions: Vec<FunctionText>,
        statements: &[Statement<'_>],
    ) -> Result<Text, Error> {
        let (mut head, tail) = match self.forms {
            Some(forms) => (declared::head(self, forms, &functions, statements)?, None),
            None => (self.preamble(), Some(data::statements(self, statements))),
        };
        let (mut text, inline) = (Text::default(), self.module_assembly(&mut head));
        text.push(head, inline);
        functions.into_iter().for_each(|function| text.push(function.text, function.inline));
        tail.into_iter().for_each(|tail| text.push(tail, Vec::new()));
        Ok(text)
    }
}

fn switch(outline: &Outline<'_>, section: &Section) -> Result<Vec<u8>, String> {
    const LETTERS: [(u32, u8); 7] = [
        (section::RETAIN, b'R'),
        (section::ALLOC, b'a'),
        (section::WRITE, b'w'),
        (section::EXECUTE, b'x'),
        (section::MERGE, b'M'),
        (section::STRINGS, b'S'),
        (section::TLS, b'T'),
    ];
    if section.name == b".text" && section.group.is_none() && section.flags & section::RETAIN == 0 {
        return Ok(b"\t.text\n".into());
    }
    let mut out = b"\t.section\t".to_vec();
    names::quote(&section.name, &mut out)?;
    put!(&mut out, ",\"");
    out.extend(
        LETTERS.iter().filter(|(flag, _)| section.flags & flag != 0).map(|(_, letter)| letter),
    );
    if let Some(far) =
        outline.subtarget().far_sections().filter(|far| section.flags & far.flag != 0)
    {
        put!(&mut out, far.letter);
    }
    let named = Kind::NAMED.into_iter().find(|each| each.0 == section.kind);
    let kind = &*named.map_or_else(|| section.kind.number().to_string(), |each| each.1.into());
    let grouped = if section.group.is_some() { "G" } else { "" };
    put!(&mut out, grouped, "\",", outline.tables.output.type_prefix, kind);
    if section.flags & section::MERGE != 0 {
        put!(&mut out, ",", section.entry_size);
    }
    if let Some(group) = section.group {
        put!(&mut out, ",");
        names::quote(outline.groups[group.0 as usize], &mut out)?;
        put!(&mut out, ",comdat");
    }
    put!(&mut out, "\n");
    Ok(out)
}

impl Assembly<'_> {
    fn preamble(&self) -> Vec<u8> {
        let mut out = Vec::new();
        if let Some(file) = self.outline.source_name {
            put!(&mut out, "\t.file\t");
            data::string(file, &mut out);
        }
        for (&number, (folder, name)) in self.outline.lines.iter().flat_map(|lines| &lines.1) {
            put!(&mut out, "\t.file\t", number, " ");
            // Only DWARF 5, which has a file 0, lets the folder stand by itself.
            if number == 0 {
                data::string(folder, &mut out);
                out.pop();
                put!(&mut out, " ");
            }
            let is_whole = number == 0 || folder.is_empty() || name.starts_with(b"/");
            data::string(
                &if is_whole { name.clone() } else { [folder, &b"/"[..], name].concat() },
                &mut out,
            );
        }
        for &id in &self.names.awkward {
            put!(
                &mut out,
                "\t.weakref\t",
                self.names.reference(id),
                ", ",
                self.names.own(id),
                "\n"
            );
            if self.outline.symbol(id).binding == Binding::Global {
                put!(&mut out, "\t.globl\t", self.names.own(id), "\n");
            }
        }
        for directive in self.variant.directives {
            if self.outline.ever_holds(directive.condition) {
                put!(&mut out, "\t", directive.text, "\n");
            }
        }
        out
    }

    fn switch(&self, section: SectionId) -> &[u8] {
        &self.switches[section.index()]
    }

    /// The directive for a number of 1, 2, 4 or 8 bytes.
    fn data_directive(&self, bytes: u8) -> &'static str {
        self.outline.tables.output.data_directives[bytes.trailing_zeros() as usize]
    }

    /// Up to eight bytes, in the machine's order.
    fn number(&self, bytes: &[u8]) -> u64 {
        self.outline.subtarget().number(bytes) as u64
    }

    /// States a symbol's binding and visibility.
    fn declare(&self, id: u32, out: &mut Vec<u8>) {
        let (symbol, name) = (self.outline.symbol(id), self.names.own(id));
        match symbol.binding {
            Binding::Global if symbol.is_definition => put!(out, "\t.globl\t", name, "\n"),
            Binding::Weak => put!(out, "\t.weak\t", name, "\n"),
            _ => {}
        }
        match symbol.visibility {
            Visibility::Default => {}
            Visibility::Hidden => put!(out, "\t.hidden\t", name, "\n"),
            Visibility::Protected => put!(out, "\t.protected\t", name, "\n"),
        }
    }

    fn state_type(&self, id: u32, out: &mut Vec<u8>) {
        let kind = match self.outline.symbol(id).kind {
            SymbolKind::Function => "function",
            SymbolKind::IndirectFunction => "gnu_indirect_function",
            SymbolKind::ThreadLocal => "tls_object",
            SymbolKind::Object => "object",
        };
        put!(
            out,
            "\t.type\t",
            self.names.own(id),
            ",",
            self.outline.tables.output.type_prefix,
            kind,
            "\n"
        );
    }

    /// The local name that a definition must also have.
    fn local_alias(&self, id: u32) -> Option<&[u8]> {
        self.names.alias(id).filter(|_| self.names.awkward.binary_search(&id).is_err())
    }

    /// Starts a function or a variable in the current section.
    fn define(&self, id: u32, alignment: u64, out: &mut Vec<u8>) {
        self.declare(id, out);
        align(alignment, out);
        self.state_type(id, out);
        put!(out, self.names.own(id), ":\n");
        if let Some(alias) = self.local_alias(id) {
            // An assembler leaves a branch to a function for the linker, as an object has it.
            if self.outline.symbol(id).kind == SymbolKind::Function {
                put!(
                    out,
                    "\t.type\t",
                    alias,
                    ",",
                    self.outline.tables.output.type_prefix,
                    "function\n"
                );
            }
            put!(out, alias, ":\n");
        }
    }

    /// A symbol that belongs to the whole module.
    fn symbol(&self, symbol: Symbol, out: &mut Vec<u8>) {
        match symbol {
            Symbol::Global(id) => put!(out, self.names.reference(id)),
            Symbol::BlockAddress(number) => put!(out, &*self.names.local_prefix, "tmp", number),
            Symbol::Section(id) => put!(out, &self.outline.sections[id as usize].name[..]),
            _ => unreachable!("only a function names what is its own"),
        }
    }
}

fn align(bytes: u64, out: &mut Vec<u8>) {
    if bytes > 1 {
        put!(out, "\t.p2align\t", bytes.trailing_zeros(), "\n");
    }
}

/// What follows an instruction to show its bytes.
pub(crate) fn encoding_comment(tables: &isel_tables::Tables, bytes: &[u8]) -> String {
    let bytes: Vec<_> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
    format!("\t{} encoding: [{}]", tables.output.comment, bytes.join(","))
}

//! Prints a module as text for the GNU assembler.

mod data;
mod declared;
mod function;
mod instruction;
mod names;

use super::sections::{self, Kind, Section, SectionId};
use super::symbols::{self, Binding};
use crate::driver::{Inspection, Report, Unit};
use isel_ir::{Error, SymbolId, Visibility};
use isel_tables::output::Variant;
use names::Names;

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
        $($crate::output::assembly::Print::print($item, out);)+
    }};
}
use put;

/// What all of the text shares.
struct Dialect<'a> {
    unit: &'a Unit<'a>,
    variant: &'static Variant,
    names: Names,
    /// Indexed by [`SectionId`]: the directive that switches to it.
    switches: Vec<Vec<u8>>,
}

/// The text, in pieces.
pub(crate) fn module(
    unit: &Unit<'_>,
    variant: usize,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<Vec<Vec<u8>>, Error> {
    let variant = &unit.tables.output.variants[variant];
    if let Some(syntax) = &unit.tables.output.module {
        return declared::module(unit, (variant, syntax), inspection, report);
    }
    let switch = |section: &Section| {
        switch(unit, section).map_err(|message| Error::new(section.offset, message))
    };
    let switches = unit.sections.all.iter().map(switch).collect::<Result<_, _>>()?;
    let dialect = Dialect { unit, variant, names: Names::new(unit, variant)?, switches };

    let mut pieces = vec![dialect.preamble()];
    pieces.extend(unit.emit_functions(inspection, report, || function::Printer::new(&dialect))?);
    pieces.push(report.timed("print data", || data::all(&dialect))?);
    Ok(pieces)
}

fn switch(unit: &Unit<'_>, section: &Section) -> Result<Vec<u8>, String> {
    const LETTERS: [(u32, u8); 7] = [
        (sections::RETAIN, b'R'),
        (sections::ALLOC, b'a'),
        (sections::WRITE, b'w'),
        (sections::EXECUTE, b'x'),
        (sections::MERGE, b'M'),
        (sections::STRINGS, b'S'),
        (sections::TLS, b'T'),
    ];
    if section.name == b".text" && section.group.is_none() && section.flags & sections::RETAIN == 0
    {
        return Ok(b"\t.text\n".into());
    }
    let mut out = b"\t.section\t".to_vec();
    names::quote(&section.name, &mut out)?;
    put!(&mut out, ",\"");
    out.extend(
        LETTERS.iter().filter(|(flag, _)| section.flags & flag != 0).map(|(_, letter)| letter),
    );
    if let Some(far) = unit.subtarget().far_sections().filter(|far| section.flags & far.flag != 0) {
        put!(&mut out, far.letter);
    }
    let kind = match section.kind {
        Kind::Bytes => "progbits",
        Kind::Note => "note",
        Kind::Zeros => "nobits",
        Kind::Constructors => "init_array",
        Kind::Destructors => "fini_array",
        Kind::EarlyConstructors => "preinit_array",
    };
    let grouped = if section.group.is_some() { "G" } else { "" };
    put!(&mut out, grouped, "\",", unit.tables.output.type_prefix, kind);
    if section.flags & sections::MERGE != 0 {
        put!(&mut out, ",", section.entry_size);
    }
    if let Some(group) = section.group {
        put!(&mut out, ",");
        names::quote(&unit.module.comdats[group.index()].name, &mut out)?;
        put!(&mut out, ",comdat");
    }
    put!(&mut out, "\n");
    Ok(out)
}

impl Dialect<'_> {
    fn preamble(&self) -> Vec<u8> {
        let mut out = Vec::new();
        if let Some(file) = &self.unit.module.source_filename {
            put!(&mut out, "\t.file\t");
            data::string(file, &mut out);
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
            if symbols::binding(&self.unit.module[id]) == Binding::Global {
                put!(&mut out, "\t.globl\t", self.names.own(id), "\n");
            }
        }
        for directive in self.variant.directives {
            if self.unit.ever_holds(directive.condition) {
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
        self.unit.tables.output.data_directives[bytes.trailing_zeros() as usize]
    }

    /// States a symbol's binding and visibility.
    fn declare(&self, id: SymbolId, out: &mut Vec<u8>) {
        let (symbol, name) = (&self.unit.module[id], self.names.own(id));
        match symbols::binding(symbol) {
            Binding::Global if symbol.is_definition() => put!(out, "\t.globl\t", name, "\n"),
            Binding::Weak => put!(out, "\t.weak\t", name, "\n"),
            _ => {}
        }
        match symbol.visibility {
            Visibility::Default => {}
            Visibility::Hidden => put!(out, "\t.hidden\t", name, "\n"),
            Visibility::Protected => put!(out, "\t.protected\t", name, "\n"),
        }
    }

    fn state_type(&self, id: SymbolId, out: &mut Vec<u8>) {
        let module = &self.unit.module;
        let kind = match symbols::resolved(module, &module[id]) {
            _ if symbols::is_function(module, &module[id]) => "function",
            symbol if symbol.tls.is_some() => "tls_object",
            _ => "object",
        };
        put!(
            out,
            "\t.type\t",
            self.names.own(id),
            ",",
            self.unit.tables.output.type_prefix,
            kind,
            "\n"
        );
    }

    /// The local name that a definition must also have.
    fn local_alias(&self, id: SymbolId) -> Option<&[u8]> {
        self.names.alias(id).filter(|_| self.names.awkward.binary_search(&id).is_err())
    }

    /// Starts a function or a variable in the current section.
    fn define(&self, id: SymbolId, alignment: u64, out: &mut Vec<u8>) {
        self.declare(id, out);
        align(alignment, out);
        self.state_type(id, out);
        put!(out, self.names.own(id), ":\n");
        if let Some(alias) = self.local_alias(id) {
            put!(out, alias, ":\n");
        }
    }

    fn block_address(&self, number: u32, out: &mut Vec<u8>) {
        put!(out, &*self.names.local_prefix, "tmp", number);
    }
}

fn align(bytes: u64, out: &mut Vec<u8>) {
    if bytes > 1 {
        put!(out, "\t.p2align\t", bytes.trailing_zeros(), "\n");
    }
}

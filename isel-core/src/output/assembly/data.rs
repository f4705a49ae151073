//! Prints variables, aliases, constructors and declarations.

use super::{Dialect, Offset, align, put};
use crate::output::sections::is_common;
use isel_ir::{Address, Error, Piece, SymbolId, SymbolKind, Variable};

const BYTES_PER_LINE: usize = 256;

pub(super) fn all(dialect: &Dialect<'_>) -> Result<Vec<u8>, Error> {
    let (unit, names) = (dialect.unit, &dialect.names);
    let mut text = Vec::new();
    let out = &mut text;
    let mut current = None;
    let mut enter = |section, out: &mut Vec<u8>| {
        if current.replace(section) != Some(section) {
            put!(out, dialect.switch(section));
        }
    };
    for (id, symbol) in unit.module.symbol_ids().zip(&unit.module.symbols) {
        match (&symbol.kind, unit.sections.home(id)) {
            (SymbolKind::Variable(variable), Some(section)) => {
                enter(section, out);
                define(dialect, id, variable, out);
            }
            (SymbolKind::Variable(_), None) if is_common(symbol) => {
                dialect.declare(id, out);
                put!(
                    out,
                    "\t.comm\t",
                    names.own(id),
                    ",",
                    symbol.size.max(1),
                    ",",
                    symbol.align.bytes(),
                    "\n"
                );
            }
            (SymbolKind::Alias(alias), _) if symbol.is_definition() => {
                dialect.declare(id, out);
                dialect.state_type(id, out);
                for name in [Some(names.own(id)), dialect.local_alias(id)].into_iter().flatten() {
                    put!(
                        out,
                        "\t.set\t",
                        name,
                        ", ",
                        names.reference(alias.target),
                        Offset(alias.addend),
                        "\n"
                    );
                }
                if symbol.size > 0 {
                    put!(out, "\t.size\t", names.own(id), ", ", symbol.size, "\n");
                }
            }
            _ if !symbol.is_definition() => dialect.declare(id, out),
            _ => {}
        }
    }
    let pointer = unit.pointer_bytes();
    for &(section, function) in &unit.sections.structors {
        enter(section, out);
        align(pointer.into(), out);
        put!(out, "\t", dialect.data_directive(pointer), "\t", names.reference(function), "\n");
    }
    for extra in crate::output::sections::extras(unit).filter(|extra| extra.is_in_assembly) {
        let flags = if extra.flags & crate::output::sections::ALLOC != 0 { "a" } else { "" };
        put!(out, "\t.section\t", extra.name, ",\"", flags, "\",", unit.tables.output.type_prefix);
        put!(out, extra.elf_type, "\n");
        align(extra.align.into(), out);
        bytes(dialect, extra.contents, extra.align.into(), out);
    }
    put!(out, "\t.section\t.note.GNU-stack,\"\",", unit.tables.output.type_prefix, "progbits\n");
    Ok(text)
}

fn define(dialect: &Dialect<'_>, id: SymbolId, variable: &Variable, out: &mut Vec<u8>) {
    let symbol = &dialect.unit.module[id];
    dialect.define(id, symbol.align.bytes(), out);
    let address = |address, out: &mut Vec<u8>| match address {
        Address::Symbol(symbol) => put!(out, dialect.names.reference(symbol)),
        Address::Block(block) => dialect.block_address(block.0, out),
    };
    for piece in variable.initializer.iter().flat_map(|data| &data.pieces) {
        match piece {
            Piece::Bytes(data) => bytes(dialect, data, symbol.align.bytes(), out),
            Piece::Zeros(count) => put!(out, "\t.zero\t", *count, "\n"),
            Piece::Relocation(relocation) => {
                put!(out, "\t", dialect.data_directive(relocation.size), "\t");
                match crate::output::symbols::plt_modifier(dialect.unit, relocation) {
                    None => address(relocation.target, out),
                    Some(modifier) => {
                        use isel_tables::output::Piece::{End, Symbol, Text};
                        let output = &dialect.unit.tables.output;
                        let format =
                            &output.pieces[dialect.variant.modifiers[modifier.index()] as usize..];
                        for &piece in format.iter().take_while(|&&piece| piece != End) {
                            match piece {
                                Text(text) => put!(out, output.text(text)),
                                Symbol { .. } => address(relocation.target, out),
                                _ => {}
                            }
                        }
                    }
                }
                if let Some(minus) = relocation.minus {
                    put!(out, "-");
                    address(minus, out);
                }
                put!(out, Offset(relocation.addend), "\n");
            }
        }
    }
    put!(out, "\t.size\t", dialect.names.own(id), ", ", symbol.size, "\n");
}

/// Prints bytes as a string if they look like one, and else as numbers as wide as their alignment.
pub(super) fn bytes(dialect: &Dialect<'_>, data: &[u8], alignment: u64, out: &mut Vec<u8>) {
    let body = data.strip_suffix(&[0]).unwrap_or(data);
    let is_text = body.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let width = 1usize << (data.len() as u64 | alignment | 8).trailing_zeros();
    if is_text && data.len() > width || width == 1 {
        for line in data.chunks(BYTES_PER_LINE) {
            let ended = line.strip_suffix(&[0]);
            put!(out, if ended.is_some() { "\t.asciz\t" } else { "\t.ascii\t" });
            string(ended.unwrap_or(line), out);
        }
        return;
    }
    for line in data.chunks(8 * width) {
        put!(out, "\t", dialect.data_directive(width as u8));
        for (index, number) in line.chunks(width).enumerate() {
            let value = number.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
            put!(out, if index == 0 { "\t" } else { ", " }, value);
        }
        put!(out, "\n");
    }
}

/// Prints a quoted string, and ends the line.
pub(super) fn string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            b' '..=b'~' => out.push(byte),
            _ => out.extend([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)]),
        }
    }
    out.extend(b"\"\n");
}

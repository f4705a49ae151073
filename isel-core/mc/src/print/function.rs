//! Prints a function, with its constants and jump tables.

use super::instruction::InstructionPrinter;
use super::{Assembly, align, data, put, unwind};
use crate::Error;
use crate::code::{Item, Line, Symbol};
use crate::relax::Relaxation;
use crate::stream::{Address, Data, Function};
pub(super) fn print(
    assembly: &Assembly<'_>,
    function: &Function<'_>,
    relaxation: &mut Relaxation,
    out: &mut Vec<u8>,
) -> Result<Vec<super::inline::Stretch>, Error> {
    let (code, id, names) = (function.code, function.symbol, &assembly.names);
    let printer = InstructionPrinter::new(assembly, function);
    let address = |address, out: &mut Vec<u8>| match address {
        Address::Symbol(symbol) => printer.symbol(symbol, out),
        Address::Label(label) | Address::Code(_, label) => printer.label(label, out),
    };
    let own_data = |all: &[Data<'_>], out: &mut Vec<u8>| {
        for each in all {
            put!(out, assembly.switch(each.section));
            data::data(assembly, each, &address, out);
        }
    };
    own_data(&function.constants, out);

    put!(out, assembly.switch(function.section));
    assembly.define(id, function.align, out);
    unwind::start(&printer, function, out);
    relaxation.relax_for_assembly(&assembly.outline.tables.output, code)?;
    let (mut longer_forms, mut inline) = (relaxation.longer_forms().peekable(), Vec::new());
    for (index, item) in code.items.iter().enumerate() {
        match *item {
            Item::Inst { opcode, operand_count, first_operand, location } => {
                let opcode =
                    longer_forms.next_if(|form| form.0 == index).map_or(opcode, |form| form.1);
                let operands = code.operands(first_operand, operand_count);
                printer
                    .instruction(opcode, operands, out)
                    .map_err(|why| Error::at(location, why))?;
            }
            Item::Asm { index, first_operand, location } => {
                inline.push(printer.inline(index, first_operand, location, out)?)
            }
            Item::Label(label) => {
                printer.label(label, out);
                put!(out, ":\n");
            }
            Item::Align(bytes) => align(bytes.into(), out),
            Item::Cfi(step) if function.has_unwind_info => unwind::step(function, step, out),
            Item::Line(Line { file, line, column, is_statement, ends_prologue }) => {
                let mark = if ends_prologue { " prologue_end" } else { "" };
                put!(out, "\t.loc\t", file, " ", line, " ", u32::from(column), mark);
                put!(out, " is_stmt ", u8::from(is_statement), "\n");
            }
            Item::Cfi(_) => {}
        }
    }
    put!(out, "\t.size\t", names.own(id), ", .-", names.reference(id), "\n");
    for &(number, label) in &function.block_addresses {
        put!(out, "\t.set\t");
        assembly.symbol(Symbol::BlockAddress(number), out);
        put!(out, ", ");
        match label {
            Some(label) => printer.label(label, out),
            None => put!(out, "."),
        }
        put!(out, "\n");
    }
    unwind::end(assembly, function, &|each, out| data::data(assembly, each, &address, out), out)?;
    own_data(&function.jump_tables, out);
    put!(out, "\n");
    Ok(inline)
}

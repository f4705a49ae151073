//! Prints a function, with its constants and jump tables.

use super::instruction::InstructionPrinter;
use super::{Assembly, align, data, put};
use crate::Error;
use crate::code::{Cfi, Item, Symbol};
use crate::relax::Relaxation;
use crate::stream::{Address, Data, Function};
use crate::unwind::dwarf_number;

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
        Address::Label(label) => printer.label(label, out),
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
    if function.has_unwind_info {
        put!(out, "\t.cfi_startproc\n");
    }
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
            Item::Cfi(step) if function.has_unwind_info => unwind_step(function, step, out),
            Item::Cfi(_) => {}
        }
    }
    put!(out, "\t.size\t", names.own(id), ", .-", names.reference(id), "\n");
    if function.has_unwind_info {
        put!(out, "\t.cfi_endproc\n");
    }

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
    own_data(&function.jump_tables, out);
    put!(out, "\n");
    Ok(inline)
}

fn unwind_step(function: &Function<'_>, step: Cfi, out: &mut Vec<u8>) {
    let mut about = |directive: &str, register, offset: Option<i32>| {
        if let Some(number) = dwarf_number(function.subtarget, register) {
            put!(out, directive, u32::from(number));
            offset.into_iter().for_each(|offset| put!(out, ", ", offset));
            put!(out, "\n");
        }
    };
    match step {
        Cfi::DefCfa(register, offset) => about("\t.cfi_def_cfa ", register, Some(offset)),
        Cfi::Offset(register, offset) => about("\t.cfi_offset ", register, Some(offset)),
        Cfi::Restore(register) => about("\t.cfi_restore ", register, None),
        Cfi::DefCfaOffset(offset) => put!(out, "\t.cfi_def_cfa_offset ", offset, "\n"),
        Cfi::RememberState => put!(out, "\t.cfi_remember_state\n"),
        Cfi::RestoreState => put!(out, "\t.cfi_restore_state\n"),
    }
}

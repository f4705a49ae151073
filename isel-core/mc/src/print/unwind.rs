//! Prints what tells an unwinder of a function's frame and of its handlers.

use super::instruction::InstructionPrinter;
use super::{Assembly, put};
use crate::code::{Cfi, Symbol};
use crate::stream::{Data, Function};
use crate::unwind::handlers::{NEARBY, TABLE, THROUGH_POINTER};
use crate::unwind::{dwarf_number, index};

pub(super) fn start(printer: &InstructionPrinter<'_>, function: &Function<'_>, out: &mut Vec<u8>) {
    if function.index_sections.is_some() {
        put!(out, "\t.fnstart\n");
    }
    if function.has_unwind_info {
        put!(out, "\t.cfi_startproc\n");
    }
    if let Some(table) = function.table.as_ref().filter(|_| function.index_sections.is_none()) {
        put!(out, "\t.cfi_personality ", THROUGH_POINTER, ", ");
        printer.symbol(Symbol::Global(table.personality_pointer), out);
        put!(out, "\n\t.cfi_lsda ", NEARBY, ", ");
        printer.symbol(TABLE, out);
        put!(out, "\n");
    }
}

pub(super) fn step(function: &Function<'_>, step: Cfi, out: &mut Vec<u8>) {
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
        Cfi::NegateReturnState => put!(out, "\t.cfi_negate_ra_state\n"),
        Cfi::RememberState => put!(out, "\t.cfi_remember_state\n"),
        Cfi::RestoreState => put!(out, "\t.cfi_restore_state\n"),
    }
}

/// `print` prints data in the current section.
pub(super) fn end(
    assembly: &Assembly<'_>,
    function: &Function<'_>,
    print: &dyn Fn(&Data<'_>, &mut Vec<u8>),
    out: &mut Vec<u8>,
) -> Result<(), String> {
    if function.has_unwind_info {
        put!(out, "\t.cfi_endproc\n");
    }
    if function.index_sections.is_none() {
        for data in function
            .table
            .iter()
            .flat_map(|table| [Some(&table.data), table.type_pointers.as_ref()])
            .flatten()
        {
            put!(out, assembly.switch(data.section));
            print(data, out);
        }
        return Ok(());
    }
    if !function.may_unwind {
        put!(out, "\t.cantunwind\n");
    } else if let bytes @ [_, ..] = &index::instructions(function.subtarget, function.code)?[..] {
        put!(out, "\t.unwind_raw 0");
        bytes.iter().for_each(|byte| put!(out, &*format!(", {byte:#04x}")));
        put!(out, "\n");
    }
    if let Some(table) = &function.table {
        put!(
            out,
            "\t.personality ",
            assembly.names.reference(table.personality),
            "\n\t.handlerdata\n"
        );
        print(&table.data, out);
    }
    put!(out, "\t.fnend\n");
    Ok(())
}

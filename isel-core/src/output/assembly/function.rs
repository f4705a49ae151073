//! Prints a function, with its constants and jump tables.

use super::instruction::Context;
use super::{Dialect, align, data, put};
use crate::driver::{Emitter, Finished};
use crate::machine::code::{Cfi, Item};
use crate::machine::mir::Symbol;
use crate::output::relax::Layout;
use crate::output::sections::Sections;
use crate::output::unwind::dwarf_number;

pub(super) struct Printer<'a> {
    dialect: &'a Dialect<'a>,
    text: Vec<u8>,
    layout: Layout,
}

impl<'a> Printer<'a> {
    pub fn new(dialect: &'a Dialect<'a>) -> Self {
        Self { dialect, text: Vec::new(), layout: Layout::default() }
    }
}

impl Emitter for Printer<'_> {
    type Output = Vec<u8>;
    const PHASE: &'static str = "print instructions";

    fn emit(&mut self, function: &Finished<'_>) -> Result<Vec<u8>, String> {
        let (dialect, out, code) = (self.dialect, &mut self.text, function.code);
        let (unit, id) = (dialect.unit, function.symbol);
        let context = Context::new(dialect, function);
        out.clear();

        for (index, constant) in function.constants.iter().enumerate() {
            put!(out, dialect.switch(Sections::for_constant(constant.bytes.len(), constant.align)));
            align(constant.align.into(), out);
            context.symbol(Symbol::Constant(index as u32), out);
            put!(out, ":\n");
            data::bytes(dialect, &constant.bytes, constant.align.into(), out);
        }

        put!(out, dialect.switch(unit.sections.home(id).expect("a definition has a section")));
        dialect.define(id, function.align, out);
        if function.needs_unwind_info {
            put!(out, "\t.cfi_startproc\n");
        }
        self.layout.relax_for_assembly(&unit.tables.output, code)?;
        let mut longer_forms = self.layout.longer_forms().peekable();
        for (index, item) in code.items.iter().enumerate() {
            match *item {
                Item::Inst { opcode, operand_count, first_operand } => {
                    let opcode =
                        longer_forms.next_if(|form| form.0 == index).map_or(opcode, |form| form.1);
                    context.instruction(
                        opcode,
                        code.operands(first_operand, operand_count),
                        out,
                    )?;
                }
                Item::Label(label) => {
                    context.label(label, out);
                    put!(out, ":\n");
                }
                Item::Align(bytes) => align(bytes.into(), out),
                Item::Cfi(step) if function.needs_unwind_info => unwind_step(function, step, out),
                Item::Cfi(_) => {}
            }
        }
        put!(out, "\t.size\t", dialect.names.own(id), ", .-", dialect.names.reference(id), "\n");
        if function.needs_unwind_info {
            put!(out, "\t.cfi_endproc\n");
        }

        let mut labels = code.block_addresses.clone();
        labels.sort_unstable_by_key(|entry| entry.0);
        for address in unit.block_addresses(id) {
            put!(out, "\t.set\t");
            dialect.block_address(address, out);
            put!(out, ", ");
            match labels.binary_search_by_key(&address, |entry| entry.0) {
                Ok(index) => context.label(labels[index].1, out),
                Err(_) => put!(out, "."),
            }
            put!(out, "\n");
        }
        for (index, table) in code.jump_tables.iter().enumerate() {
            put!(out, dialect.switch(unit.sections.for_jump_tables(id)));
            align(4, out);
            context.symbol(Symbol::JumpTable(index as u32), out);
            put!(out, ":\n");
            for &label in table {
                put!(out, "\t", dialect.data_directive(4), "\t");
                context.label(label, out);
                put!(out, "-");
                context.symbol(Symbol::JumpTable(index as u32), out);
                put!(out, "\n");
            }
        }
        put!(out, "\n");
        Ok(out.clone())
    }
}

fn unwind_step(function: &Finished<'_>, step: Cfi, out: &mut Vec<u8>) {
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

//! Prints a module from the templates of a `ModuleSyntax`.

mod forms;
mod variables;

pub(super) use forms::Forms;

use super::instruction::InstructionPrinter;
use super::{Assembly, FunctionText, put};
use crate::Error;
use crate::code::{Item, Symbol};
use crate::stream::{Binding, Declaration, Function, Statement};
use forms::{Linkage, number};
use isel_tables::module_syntax::Form;
use std::collections::BTreeMap;

/// All that comes before the functions: the header, the declarations and the variables.
pub(super) fn head(
    assembly: &Assembly<'_>,
    forms: Forms,
    functions: &[FunctionText],
    statements: &[Statement<'_>],
) -> Result<Vec<u8>, Error> {
    let outline = assembly.outline;
    let mut head = Vec::from(forms.syntax.header(|condition| outline.ever_holds(condition)));
    let mut library: BTreeMap<_, _> = functions.iter().flat_map(|text| &text.library).collect();
    for id in 0..outline.symbols.len() as u32 {
        if let Some((signature, _)) = signature(assembly, forms, id) {
            put!(&mut head, &*forms.fill(Form::Declaration, &[&signature]));
            library.retain(|name, _| name.as_bytes() != assembly.names.own(id));
        }
    }
    for (name, prototype) in library {
        let signature = forms.signature(name.as_bytes(), prototype, false, Linkage::External);
        put!(&mut head, &*forms.fill(Form::Declaration, &[&signature]));
    }
    variables::all(assembly, forms, statements, &mut head)?;
    Ok(head)
}

fn linkage(symbol: &Declaration<'_>) -> Linkage {
    match symbol.binding {
        _ if !symbol.is_definition => Linkage::External,
        Binding::Private | Binding::Local => Linkage::Local,
        Binding::Global => Linkage::Public,
        Binding::Weak => Linkage::Weak,
    }
}

/// A function's signature, and whether it is an entry.
fn signature(assembly: &Assembly<'_>, forms: Forms, id: u32) -> Option<(Vec<u8>, bool)> {
    let symbol = assembly.outline.symbol(id);
    let interface = symbol.interface.as_ref()?;
    let (name, prototype) = (assembly.names.own(id), interface.prototype.as_ref()?);
    Some((
        forms.signature(name, prototype, interface.is_entry, linkage(symbol)),
        interface.is_entry,
    ))
}

fn start(assembly: &Assembly<'_>, forms: Forms, function: &Function<'_>) -> Vec<u8> {
    let (tables, code) = (assembly.outline.tables, function.code);
    let (signature, is_entry) =
        signature(assembly, forms, function.symbol).expect("it was compiled");
    let attributes =
        forms.attributes(forms.syntax.attributes, assembly.outline.symbol(function.symbol));
    let mut registers = Vec::new();
    for &(class, count) in &code.virtual_registers {
        let bits = tables.classes[class.index()].types.iter().map(|ty| ty.bits()).max();
        let name = [assembly.variant.register_prefix, tables.virtual_name(class)].concat();
        let [bits, boolean, count] =
            [bits.unwrap_or(0), (bits == Some(1)).into(), count].map(number);
        registers.extend(forms.fill(Form::Registers, &[name.as_bytes(), &bits, &boolean, &count]));
    }
    let [entry, size, align] =
        [is_entry.into(), code.frame_bytes, code.frame_align.into()].map(number);
    forms.fill(Form::FunctionStart, &[&signature, &attributes, &entry, &registers, &size, &align])
}

pub(super) fn function(
    assembly: &Assembly<'_>,
    forms: Forms,
    function: &Function<'_>,
) -> Result<FunctionText, Error> {
    let (printer, code) = (InstructionPrinter::new(assembly, function), function.code);
    if !function.jump_tables.is_empty() {
        return Err("a `ModuleSyntax` has no way to write a jump table".to_owned().into());
    }
    let mut text = Vec::new();
    for (index, constant) in (0..).zip(&function.constants) {
        let mut name = Vec::new();
        printer.symbol(Symbol::Constant(index), &mut name);
        text.extend(variables::constant(assembly, forms, &name, constant)?);
    }
    text.extend(start(assembly, forms, function));
    for item in &code.items {
        match *item {
            Item::Inst { opcode, operand_count, first_operand, location } => {
                let operands = code.operands(first_operand, operand_count);
                printer
                    .instruction(opcode, operands, &mut text)
                    .map_err(|why| Error::at(location, why))?;
            }
            Item::Asm { index, first_operand, location } => {
                _ = printer.inline(index, first_operand, location, &mut text)?
            }
            Item::Label(label) => {
                printer.label(label, &mut text);
                put!(&mut text, ":\n");
            }
            Item::Align(_) | Item::Cfi(_) | Item::Line(_) => {}
        }
    }
    text.extend(forms.fill(Form::FunctionEnd, &[]));
    let library = function.call_sites.iter().filter_map(|site| match site.callee? {
        Symbol::External(index) => {
            Some((code.externals[index as usize].clone(), site.prototype.clone()))
        }
        _ => None,
    });
    Ok(FunctionText { text, inline: Vec::new(), library: library.collect() })
}

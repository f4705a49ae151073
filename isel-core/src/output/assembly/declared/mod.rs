//! Prints a module from the templates of a `ModuleSyntax`.

mod forms;
mod variables;

pub(super) use forms::Forms;

use super::instruction::Context;
use super::{Dialect, Names, put};
use crate::driver::{Emitter, Finished, Inspection, Report, Unit};
use crate::lower::declared_signature;
use crate::machine::code::Item;
use crate::machine::mir::{Prototype, Symbol};
use crate::output::symbols;
use forms::{Linkage, number};
use isel_ir::{Error, SymbolId, SymbolKind};
use isel_tables::module_syntax::{Form, ModuleSyntax};
use isel_tables::output::Variant;
use std::collections::BTreeMap;

/// The text, in pieces.
pub(super) fn module(
    unit: &Unit<'_>,
    (variant, syntax): (&'static Variant, &'static ModuleSyntax),
    inspection: &Inspection,
    report: &mut Report,
) -> Result<Vec<Vec<u8>>, Error> {
    refuse_undeclarable(unit)?;
    let names = Names::declared(unit, variant, syntax.local_prefix)?;
    let dialect = Dialect { unit, variant, names, switches: Vec::new() };
    let forms = Forms { output: &unit.tables.output, syntax };
    let printer = || Printer { dialect: &dialect, forms };
    let functions = unit.emit_functions(inspection, report, printer)?;

    let mut head = Vec::from(syntax.header(|condition| unit.ever_holds(condition)));
    let mut library: BTreeMap<_, _> = functions.iter().flat_map(|text| &text.library).collect();
    for id in unit.module.symbol_ids() {
        if let Some((signature, _)) = printer().signature(id) {
            put!(&mut head, &*forms.fill(Form::Declaration, &[&signature]));
            library.retain(|name, _| name.as_bytes() != dialect.names.own(id));
        }
    }
    for (name, prototype) in library {
        let signature = forms.signature(name.as_bytes(), prototype, false, Linkage::External);
        put!(&mut head, &*forms.fill(Form::Declaration, &[&signature]));
    }
    report.timed("print data", || variables::all(&dialect, forms, &mut head))?;
    Ok([head].into_iter().chain(functions.into_iter().map(|function| function.text)).collect())
}

fn refuse_undeclarable(unit: &Unit<'_>) -> Result<(), Error> {
    let module = &unit.module;
    let refuse = |offset, what| {
        Err(Error::new(offset, format!("the target {} does not support {what}", unit.tables.name)))
    };
    if let Some(first) = module.constructors.iter().chain(&module.destructors).next() {
        return refuse(module[first.function].offset, "constructors and destructors");
    }
    if let Some(first) = module.block_addresses.first() {
        return refuse(first.offset, "`blockaddress`");
    }
    module.symbols.iter().try_for_each(|symbol| match symbol.kind {
        SymbolKind::Alias(_) => refuse(symbol.offset, "aliases"),
        _ if symbol.tls.is_some() => refuse(symbol.offset, "thread-local variables"),
        _ if symbol.section.is_some() && symbol.is_definition() => {
            refuse(symbol.offset, "sections")
        }
        _ => Ok(()),
    })
}

fn linkage(symbol: &isel_ir::Symbol<'_>) -> Linkage {
    match symbols::binding(symbol) {
        _ if !symbol.is_definition() => Linkage::External,
        symbols::Binding::Local => Linkage::Local,
        symbols::Binding::Global if symbol.linkage != isel_ir::Linkage::Common => Linkage::Public,
        _ => Linkage::Weak,
    }
}

struct Printer<'a> {
    dialect: &'a Dialect<'a>,
    forms: Forms,
}

struct FunctionText {
    text: Vec<u8>,
    /// The functions that it calls, which the module need not have declared.
    library: BTreeMap<String, Prototype>,
}

impl Printer<'_> {
    /// A function's signature, and whether it is an entry. One that has none cannot be called.
    fn signature(&self, id: SymbolId) -> Option<(Vec<u8>, bool)> {
        let unit = self.dialect.unit;
        let header = unit.module[id].function().filter(|header| header.intrinsic.is_none())?;
        let subtarget = unit.subtarget_of(id);
        let index = subtarget.abi_for(header.signature.conv.name())?;
        let abi = &unit.tables.abis[usize::from(index)];
        let prototype =
            declared_signature(unit.module.types(), &header.signature, index).prototype(abi);
        let is_entry = abi.declared.is_some_and(|declared| declared.is_entry);
        let (name, linkage) = (self.dialect.names.own(id), linkage(&unit.module[id]));
        let text = self.forms.signature(name, &prototype, is_entry, linkage);
        (!header.signature.variadic).then_some((text, is_entry))
    }

    fn start(&self, function: &Finished<'_>) -> Vec<u8> {
        let (unit, forms, code) = (self.dialect.unit, self.forms, function.code);
        let (signature, is_entry) = self.signature(function.symbol).expect("it was compiled");
        let header = unit.module[function.symbol].function().expect("it is a function");
        let attributes = forms.attributes(forms.syntax.attributes, &unit.module[header.attrs]);
        let mut registers = Vec::new();
        for &(class, count) in &code.virtual_registers {
            let bits = unit.tables.classes[class.index()].types.iter().map(|ty| ty.bits()).max();
            let name =
                [self.dialect.variant.register_prefix, unit.tables.virtual_name(class)].concat();
            let [bits, boolean, count] =
                [bits.unwrap_or(0), (bits == Some(1)).into(), count].map(number);
            registers
                .extend(forms.fill(Form::Registers, &[name.as_bytes(), &bits, &boolean, &count]));
        }
        let [entry, size, align] =
            [is_entry.into(), code.frame_bytes, code.frame_align.into()].map(number);
        forms.fill(
            Form::FunctionStart,
            &[&signature, &attributes, &entry, &registers, &size, &align],
        )
    }
}

impl Emitter for Printer<'_> {
    type Output = FunctionText;
    const PHASE: &'static str = "print instructions";

    fn emit(&mut self, function: &Finished<'_>) -> Result<FunctionText, String> {
        let (context, code) = (Context::new(self.dialect, function), function.code);
        if !code.jump_tables.is_empty() {
            return Err("a `ModuleSyntax` has no way to write a jump table".into());
        }
        let mut text = Vec::new();
        for (index, constant) in (0..).zip(function.constants) {
            let mut name = Vec::new();
            context.symbol(Symbol::Constant(index), &mut name);
            text.extend(variables::constant(self.forms, &name, constant)?);
        }
        text.extend(self.start(function));
        for item in &code.items {
            match *item {
                Item::Inst { opcode, operand_count, first_operand } => context.instruction(
                    opcode,
                    code.operands(first_operand, operand_count),
                    &mut text,
                )?,
                Item::Label(label) => {
                    context.label(label, &mut text);
                    put!(&mut text, ":\n");
                }
                _ => {}
            }
        }
        text.extend(self.forms.fill(Form::FunctionEnd, &[]));
        let library = function.call_sites.iter().filter_map(|site| match site.callee? {
            Symbol::External(index) => {
                Some((code.externals[index as usize].clone(), site.prototype.clone()))
            }
            _ => None,
        });
        Ok(FunctionText { text, library: library.collect() })
    }
}

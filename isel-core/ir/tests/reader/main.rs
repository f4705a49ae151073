//! Tests of the reader through its interface.

mod bodies;
mod graphs;
mod modules;
mod refusals;

use isel_ir::*;

const EVERYTHING: &str = include_str!("everything.ll");
const TYPED_POINTERS: &str = include_str!("typed_pointers.ll");

fn parse(text: &str) -> Module<'_> {
    Module::parse(text.as_bytes(), &DataLayout::default()).unwrap()
}

fn id(module: &Module<'_>, name: &str) -> SymbolId {
    module.symbol_ids().find(|&id| *module[id].name == *name.as_bytes()).unwrap()
}

fn body(module: &Module<'_>, name: &str) -> Function {
    let mut function = Function::default();
    module.read_body(id(module, name), &mut function).unwrap();
    function
}

/// Reads a whole module, and shows each body to `visit`.
fn read_all(text: &[u8], mut visit: impl FnMut(&Module<'_>, &Function)) -> Result<(), Error> {
    let (module, mut function) =
        (Module::parse(text, &DataLayout::default())?, Function::default());
    for symbol in module.defined_functions() {
        module.read_body(symbol, &mut function)?;
        visit(&module, &function);
    }
    Ok(())
}

//! Tests of the reader through its interface.

mod bodies;
mod builder;
mod graphs;
mod modules;
mod refusals;

use isel_ir::*;

const EVERYTHING: &str = include_str!("everything.ll");
const TYPED_POINTERS: &str = include_str!("typed_pointers.ll");

struct Parsed<'a>(Module<'a>, text::Source<'a>);

impl<'a> std::ops::Deref for Parsed<'a> {
    type Target = Module<'a>;

    fn deref(&self) -> &Module<'a> {
        &self.0
    }
}

fn parse(text: &str) -> Parsed<'_> {
    let (module, source) = text::read(text.as_bytes(), &DataLayout::default()).unwrap();
    Parsed(module, source)
}

fn id(module: &Module<'_>, name: &str) -> SymbolId {
    module.symbol_ids().find(|&id| *module[id].name == *name.as_bytes()).unwrap()
}

fn body(module: &Parsed<'_>, name: &str) -> Function {
    let mut function = Function::default();
    module.1.read(module, id(module, name), &mut function).unwrap();
    function
}

/// Reads a whole module, and shows each body to `visit`.
fn read_all(text: &[u8], mut visit: impl FnMut(&Module<'_>, &Function)) -> Result<(), Error> {
    let ((module, source), mut function) =
        (text::read(text, &DataLayout::default())?, Function::default());
    for symbol in module.defined_functions() {
        source.read(&module, symbol, &mut function)?;
        visit(&module, &function);
    }
    Ok(())
}

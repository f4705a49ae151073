//! The entry points of the reader.

use crate::*;

/// The module's `target triple`, found without reading the rest.
pub fn peek_triple(_text: &[u8]) -> Option<String> {
    None
}

impl<'a> Module<'a> {
    /// Reads all but the function bodies. `default_layout` serves if the text states none.
    pub fn parse(_text: &'a [u8], _default_layout: &DataLayout) -> Result<Self, Error> {
        Err(Error::new(0, "the reader is not written yet"))
    }

    /// Reads and verifies the body of `symbol`, a function that has one, into `function`.
    pub fn read_body(&self, _symbol: SymbolId, _function: &mut Function) -> Result<(), Error> {
        Err(Error::new(0, "the reader is not written yet"))
    }
}

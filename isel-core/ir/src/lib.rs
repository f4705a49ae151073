//! LLVM IR, as clang 14 to 22 write it. Internal to `isel-core`.
//!
//! A reader, of [`text`] or of [`bitcode`], makes IR only through [`build`], which checks it. So what comes out
//! obeys LLVM's SSA and typing rules and the [`limits`], and its users may index and unwrap. The
//! exception is an intrinsic's signature, which only its lowering knows.
//!
//! A [`Module`] has everything but the function bodies. Its reader supplies those one by one, as
//! [`Bodies`].
#![doc(hidden)]

mod attribute_names;
pub mod bitcode;
pub mod build;
mod error;
pub mod limits;
mod model;
pub mod text;

pub use error::{Error, Location, Problem};
pub use model::*;

/// Reads text or bitcode, but for the function bodies. `default_layout` serves if it states none.
pub fn read<'a>(
    input: &'a [u8],
    default_layout: &DataLayout,
) -> Result<(Module<'a>, Box<dyn Bodies + 'a>), Error> {
    if bitcode::has_magic(input) {
        let (module, source) = bitcode::read(input, default_layout)?;
        return Ok((module, Box::new(source)));
    }
    let (module, source) = text::read(input, default_layout)?;
    Ok((module, Box::new(source)))
}

/// The triple that text or bitcode states, without reading much more of it.
pub fn peek_triple(input: &[u8]) -> Option<String> {
    if bitcode::has_magic(input) { bitcode::peek_triple(input) } else { text::peek_triple(input) }
}

//! LLVM IR, as clang 14 to 22 write it. Internal to `isel-core`.
//!
//! A reader such as [`text`] makes IR only through [`build`], which checks it. So what comes out
//! obeys LLVM's SSA and typing rules and the [`limits`], and its users may index and unwrap. The
//! exception is an intrinsic's signature, which only its lowering knows.
//!
//! A [`Module`] has everything but the function bodies. Its reader supplies those one by one, as
//! [`Bodies`].
#![doc(hidden)]

pub mod build;
mod error;
pub mod limits;
mod model;
pub mod text;

pub use error::{Error, Location, Problem};
pub use model::*;

//! The bridge between x86 descriptions and iced-x86, which knows every instruction's bytes and
//! effects. An instruction record names its iced-x86 `Code`, and both halves start from that.

#[cfg(feature = "encoder")]
mod assemble;
#[cfg(feature = "audit")]
mod audit;
#[cfg(feature = "encoder")]
mod disassemble;
#[cfg(feature = "encoder")]
mod encoder;
#[cfg(any(feature = "audit", feature = "encoder"))]
mod form;

#[cfg(feature = "audit")]
pub use audit::audit;
#[cfg(feature = "encoder")]
pub use encoder::new_encoder;

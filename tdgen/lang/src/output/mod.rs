//! Records and values as text, in exactly the forms that llvm-tblgen prints.

#[cfg(feature = "cli")]
mod json;
mod records;
mod spell;

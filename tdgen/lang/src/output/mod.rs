//! Records and values as text, in exactly the forms that llvm-tblgen prints.

mod spell;

//! A reader for textual LLVM IR.

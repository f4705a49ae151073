//! The TableGen language: text in, records out.

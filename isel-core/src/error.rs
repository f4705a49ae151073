//! What the public API says when something is wrong.

use std::fmt;

/// Why IR could not be compiled. It displays as `LINE:COLUMN: message`, or as the message alone if
/// the fault is in no one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    offset: Option<usize>,
    line_column: Option<(usize, usize)>,
}

/// Something that was ignored, or that the IR asks to have reported. It has an error's parts.
pub type Warning = Error;

impl Error {
    /// At an offset in `text`, if there is one.
    pub(crate) fn at((offset, message): (Option<u32>, String), text: &[u8]) -> Self {
        match offset {
            Some(offset) => Self::located(isel_ir::Error::new(offset, message), text),
            None => Self::new(message),
        }
    }

    pub(crate) fn of_output(error: isel_mc::Error, text: &[u8]) -> Self {
        Self::at((error.location, error.message), text)
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), offset: None, line_column: None }
    }

    pub(crate) fn located(error: isel_ir::Error, text: &[u8]) -> Self {
        if isel_ir::bitcode::has_magic(text) {
            let offset = Some(isel_ir::bitcode::byte_offset(error.location));
            return Self { offset, ..Self::new(&error.message) };
        }
        let line_column = Some(isel_ir::text::line_column(text, error.location));
        Self { message: error.message.clone(), offset: Some(error.location as usize), line_column }
    }

    /// For a module that was built: names the call in the place of a line of IR.
    pub(crate) fn in_source(self, source: crate::ir::Source<'_>) -> Self {
        match (source.built, self.offset) {
            (Some(module), Some(location)) => Self::new(match module.site(location) {
                Some(site) => format!("{site}: {}", self.message),
                None => self.message,
            }),
            _ => self,
        }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where in the IR, in bytes from its start.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }

    /// Where in the IR, as a line and a column in bytes. Both count from 1. Bitcode has neither.
    pub fn line_column(&self) -> Option<(usize, usize)> {
        self.line_column
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.line_column {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

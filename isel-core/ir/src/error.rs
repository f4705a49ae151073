//! The reader's one error type.

use std::fmt;

/// What is malformed or unsupported, and where. The box lets results travel in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Problem>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// A byte offset into the text given to [`Module::parse`](crate::Module::parse).
    pub offset: u32,
    pub message: String,
}

impl std::ops::Deref for Error {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

impl Error {
    #[cold]
    pub fn new(offset: u32, message: impl Into<String>) -> Self {
        Self(Box::new(Problem { offset, message: message.into() }))
    }

    /// The line and the column (in bytes) of the error in `text`, both from 1.
    pub fn line_column(&self, text: &[u8]) -> (usize, usize) {
        let before = &text[..text.len().min(self.offset as usize)];
        let before = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before);
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        (memchr::memchr_iter(b'\n', before).count() + 1, before.len() - line_start + 1)
    }
}

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

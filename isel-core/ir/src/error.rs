//! The one error type.

use std::fmt;

/// A place in the input. Only the input's reader knows what the number means.
pub type Location = u32;

/// What is malformed or unsupported, and where. The box lets results travel in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Problem>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub location: Location,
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
    pub fn new(location: Location, message: impl Into<String>) -> Self {
        Self(Box::new(Problem { location, message: message.into() }))
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[cold]
pub(crate) fn fail<T>(location: Location, message: impl fmt::Display) -> Result<T> {
    Err(Error::new(location, message.to_string()))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

//! What can go wrong, and where.

/// A place in the input. Only the input's reader knows what the number means.
pub type Location = u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub location: Option<Location>,
    pub message: String,
}

impl Error {
    #[cold]
    pub fn at(location: Location, message: impl Into<String>) -> Self {
        Self { location: Some(location), message: message.into() }
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self { location: None, message }
    }
}

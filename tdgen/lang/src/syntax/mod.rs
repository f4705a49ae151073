//! From files to tokens. The preprocessor makes one text of all the files, and pest parses that a
//! statement at a time.

mod files;
mod preprocess;
mod tokens;

pub(crate) use preprocess::{Text, preprocess};
pub(crate) use tokens::{CLOSE, Rule, Token, expectation, is_keyword, parse_statement};

/// The bytes that the inside of a string literal stands for.
pub(crate) fn unescape(literal: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    if !literal.contains(&b'\\') {
        return literal.into();
    }
    let mut bytes = literal.iter().copied();
    let next = || match bytes.next()? {
        b'\\' => match bytes.next()? {
            b't' => Some(b'\t'),
            b'n' => Some(b'\n'),
            other => Some(other),
        },
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

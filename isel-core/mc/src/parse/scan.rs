//! Words, numbers and strings, within one statement.

use super::source::Origin;
use crate::{Error, Location};

/// Between calls it rests on the start of a token, or at the statement's end.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'t> {
    pub text: &'t [u8],
    pub at: usize,
    pub origin: Origin,
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}

impl<'t> Scanner<'t> {
    pub fn rest(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    /// The next byte; a line feed at the end of the text.
    pub fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }

    pub fn at_end(&self) -> bool {
        self.peek() == b'\n'
    }

    pub fn location(&self) -> Location {
        self.origin.location(self.at)
    }

    /// Steps over `len` bytes, and then over spaces.
    pub fn advance(&mut self, len: usize) {
        self.at = (self.at + len).min(self.text.len());
        while matches!(self.peek(), b' ' | b'\t' | b'\x0c') {
            self.at += 1;
        }
    }

    pub fn eat(&mut self, token: &[u8]) -> bool {
        let is_here = self.rest().starts_with(token);
        if is_here {
            self.advance(token.len());
        }
        is_here
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.eat(token.as_bytes()) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn peek_word(&self) -> &'t [u8] {
        let rest = self.rest();
        &rest[..rest.iter().position(|&byte| !is_in_name(byte)).unwrap_or(rest.len())]
    }

    pub fn word(&mut self) -> &'t [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// What is left of the statement.
    pub fn line(&self) -> &'t [u8] {
        let rest = self.rest();
        rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())].trim_ascii_end()
    }

    pub fn take_line(&mut self) -> &'t [u8] {
        let line = self.line();
        self.advance(line.len());
        line
    }

    /// A symbol's name, bare or in quotes.
    pub fn name(&mut self) -> Result<Vec<u8>, Error> {
        let start = *self;
        let name = if self.peek() == b'"' { self.string()? } else { self.word().into() };
        if name.is_empty() || name.contains(&0) || start.peek().is_ascii_digit() {
            return Err(start.expected("a name"));
        }
        Ok(name)
    }

    pub fn string(&mut self) -> Result<Vec<u8>, Error> {
        let (start, mut bytes) = (*self, Vec::new());
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        self.at += 1;
        while self.peek() != b'"' {
            bytes.push(
                self.character().ok_or_else(|| start.error("the string has no closing quote"))?,
            );
        }
        self.advance(1);
        Ok(bytes)
    }

    /// One byte of a string, which may be written as an escape.
    pub fn character(&mut self) -> Option<u8> {
        let digits = |text: &[u8], radix: u32, most| {
            let values =
                text.iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
            values.fold((0u32, 0), |(value, count), digit| {
                (value.wrapping_mul(radix) | digit, count + 1)
            })
        };
        let (byte, len) = match self.rest() {
            [] | [b'\n', ..] | [b'\\'] | [b'\\', b'\n', ..] => return None,
            [b'\\', b'x' | b'X', hex @ ..] => {
                Some(digits(hex, 16, usize::MAX)).map(|(value, count)| (value as u8, count + 2))?
            }
            [b'\\', octal @ ..] if matches!(octal[0], b'0'..=b'7') => {
                Some(digits(octal, 8, 3)).map(|(value, count)| (value as u8, count + 1))?
            }
            [b'\\', letter, ..] => (
                b"btnvfr"
                    .iter()
                    .position(|each| each == letter)
                    .map_or(*letter, |index| 8 + index as u8),
                2,
            ),
            [byte, ..] => (*byte, 1),
        };
        self.at += len;
        Some(byte)
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.location(), message)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        self.error(format!("expected {what}, found {}", self.spelling()))
    }

    /// The token here, for a message.
    pub fn spelling(&self) -> String {
        if self.at_end() {
            return "the end of the line".into();
        }
        let after = Self { at: self.at + 1, ..*self };
        quoted(&self.rest()[..1 + if self.peek() == b',' { 0 } else { after.peek_word().len() }])
    }
}

/// Part of the input, in backquotes.
pub(super) fn quoted(text: &[u8]) -> String {
    let (shown, more) = if text.len() > 60 { (&text[..60], "...") } else { (text, "") };
    format!("`{}{more}`", String::from_utf8_lossy(shown).replace(char::is_control, " "))
}

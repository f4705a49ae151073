//! Tokens, read straight from the bytes. Between calls the cursor rests on the start of a token.

use super::{BYTE_ORDER_MARK, Result, fail};
use memchr::{memchr, memchr2, memchr3, memmem, memrchr};
use std::borrow::Cow;

const WORD: u8 = 1;
/// White space, or what may start a comment.
const TRIVIA: u8 = 2;
/// What matters when skipping to a closing bracket.
const STRUCTURE: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' => WORD,
            b' ' | b'\t' | b'\r' | b'\n' => TRIVIA,
            b';' | b'/' => TRIVIA | STRUCTURE,
            b'"' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' => STRUCTURE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is(byte: u8, class: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

/// What follows a `%`, `@` or `$`, or comes before a label's colon.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], offset: u32) -> Self {
        let mut cursor = Self { text, at: offset as usize };
        cursor.advance(0);
        cursor
    }

    pub fn at_start(text: &'a [u8]) -> Self {
        Self::new(text, if text.starts_with(BYTE_ORDER_MARK) { 3 } else { 0 })
    }

    #[inline(always)]
    pub fn offset(&self) -> u32 {
        self.at as u32
    }

    pub fn at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The next byte, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline(always)]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Steps over `len` bytes, and then over white space and comments.
    #[inline(always)]
    pub fn advance(&mut self, len: usize) {
        self.at += len;
        let mut byte = self.peek();
        if byte == b' ' {
            self.at += 1;
            byte = self.peek();
        }
        if is(byte, TRIVIA) {
            self.skip_trivia();
        }
    }

    #[inline(never)]
    fn skip_trivia(&mut self) {
        let mut rest = self.rest();
        loop {
            rest = match rest {
                [b'\n', b' ', b' ', next, ..] if !is(*next, TRIVIA) => {
                    rest = &rest[3..];
                    break;
                }
                _ if rest.starts_with(b"        ") => &rest[8..],
                [b' ' | b'\t' | b'\r' | b'\n', tail @ ..] => tail,
                [b';', ..] => &rest[memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())..],
                [b'/', b'*', tail @ ..] => {
                    &tail[memmem::find(tail, b"*/").map_or(tail.len(), |end| end + 2)..]
                }
                _ => break,
            };
        }
        self.at = self.text.len() - rest.len();
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { self.expected_token(&[byte]) }
    }

    /// Eats a comma, unless it is the one before an instruction's metadata.
    #[inline(always)]
    pub fn eat_operand_comma(&mut self) -> bool {
        let before = self.at;
        let found = self.eat(b',') && self.peek() != b'!';
        if !found {
            self.at = before;
        }
        found
    }

    /// Steps to item `index` of a list with commas; false once `close` is eaten.
    #[inline(always)]
    pub fn next_item(&mut self, index: usize, close: u8) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if index == 0 || self.eat(b',') {
            Ok(true)
        } else {
            self.expected(&format!("`,` or `{}`", char::from(close)))
        }
    }

    /// The keyword, number or bare name here; it may be empty.
    #[inline(always)]
    pub fn peek_word(&self) -> &'a [u8] {
        let rest = self.rest();
        &rest[..rest.iter().position(|&byte| !is(byte, WORD)).unwrap_or(rest.len())]
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        self.rest().starts_with(word.as_bytes()) && !is(self.peek_at(word.len()), WORD)
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected_token(word.as_bytes()) }
    }

    /// Eats the next word if `meaning` knows it.
    #[inline(always)]
    pub fn keyword<T>(&mut self, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        let found = meaning(word)?;
        self.advance(word.len());
        Some(found)
    }

    /// The digits that start `ahead` bytes on: their value modulo 2^64, and where they end.
    #[inline(always)]
    pub fn peek_digits(&self, ahead: usize) -> (u64, usize) {
        let (mut value, mut end) = (0u64, ahead);
        while let digit @ 0..=9 = self.peek_at(end).wrapping_sub(b'0') {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit));
            end += 1;
        }
        (value, end)
    }

    #[inline(always)]
    pub fn word_ends_at(&self, ahead: usize) -> bool {
        !is(self.peek_at(ahead), WORD)
    }

    #[inline(always)]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let (value, len) = self.peek_digits(0);
        if len == 0 {
            return self.expected("a number");
        }
        let exact = len < 20 || value.to_string().as_bytes() == &self.rest()[..len];
        let (Ok(value), true) = (T::try_from(value), exact) else {
            return fail(
                self.offset(),
                format_args!("the number {} is too large", self.spelling()),
            );
        };
        self.advance(len);
        Ok(value)
    }

    /// A quoted string, unescaped.
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        self.raw_string().map(unescape)
    }

    pub fn text_string(&mut self) -> Result<Cow<'a, str>> {
        Ok(match self.string()? {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        })
    }

    fn raw_string(&mut self) -> Result<&'a [u8]> {
        let [b'"', rest @ ..] = self.rest() else { return self.expected("a string") };
        let Some(len) = memchr(b'"', rest) else {
            return fail(self.offset(), "the string has no closing quote");
        };
        self.advance(len + 2);
        Ok(&rest[..len])
    }

    /// A name after its sigil, which the caller has seen.
    #[inline(always)]
    pub fn name(&mut self) -> Result<Name<'a>> {
        let (value, end) = self.peek_digits(1);
        if (2..=10).contains(&end) && self.word_ends_at(end) {
            self.advance(end);
            return Ok(Name::Number(value as u32));
        }
        self.at += 1;
        self.bare_name()
    }

    /// A name without a sigil.
    pub fn bare_name(&mut self) -> Result<Name<'a>> {
        let offset = self.offset();
        if self.peek() == b'"' {
            let name = self.string()?;
            if name.is_empty() || name.contains(&0) {
                return fail(offset, "a name cannot be empty or hold a NUL byte");
            }
            return Ok(Name::Text(name));
        }
        let word = self.peek_word();
        if word.is_empty() {
            return self.expected("a name");
        }
        if word.iter().all(u8::is_ascii_digit) {
            return self.number().map(Name::Number);
        }
        self.advance(word.len());
        Ok(Name::Text(word.into()))
    }

    /// Whether a label's definition starts here.
    pub fn at_label(&self) -> bool {
        self.peek_at(self.token_len()) == b':'
    }

    fn token_len(&self) -> usize {
        let sigil = usize::from(matches!(self.peek(), b'%' | b'@' | b'$' | b'!' | b'#' | b'^'));
        let after = Self { at: self.at + sigil, ..*self };
        match after.rest() {
            [b'"', rest @ ..] => sigil + memchr(b'"', rest).map_or(1, |len| len + 2),
            _ => (sigil + after.peek_word().len()).max(1),
        }
    }

    /// Skips one token. A sigil and its name are one.
    pub fn skip_token(&mut self) -> Result<()> {
        match self.peek() {
            b'"' => drop(self.raw_string()?),
            _ if self.at_end() => return self.expected("more"),
            _ => self.advance(self.token_len()),
        }
        Ok(())
    }

    /// Skips one token, or all that is in a pair of brackets.
    pub fn skip_item(&mut self) -> Result<()> {
        match self.peek() {
            b'(' | b'[' | b'{' | b'<' => self.skip_group().map(drop),
            _ => self.skip_token(),
        }
    }

    /// Skips from an opening bracket past its partner, whose offset it returns.
    pub fn skip_group(&mut self) -> Result<u32> {
        let (start, open) = (self.offset(), self.peek());
        let close = if open == b'(' { b')' } else { open + 2 };
        let (mut depth, mut careful_until) = (0u32, self.at);
        loop {
            if open == b'{' && self.at > careful_until {
                careful_until = self.leap_to_line_of_brace();
            }
            let Some(plain) = self.rest().iter().position(|&byte| is(byte, STRUCTURE)) else {
                let (open, close) = (char::from(open), char::from(close));
                return fail(start, format_args!("this `{open}` has no closing `{close}`"));
            };
            self.at += plain;
            let (before, byte) = (self.at, self.peek());
            match byte {
                b'"' => drop(self.raw_string()?),
                b';' | b'/' => self.skip_trivia(),
                _ if byte == open => depth += 1,
                _ if byte == close && depth == 1 => {
                    self.advance(1);
                    return Ok(before as u32);
                }
                _ if byte == close => depth -= 1,
                _ => {}
            }
            self.at = self.at.max(before + 1);
        }
    }

    /// Passes over the lines that cannot hold a brace, a string or a block comment, which are most
    /// of a function. Returns the offset up to which the text needs a closer look.
    fn leap_to_line_of_brace(&mut self) -> usize {
        let rest = self.rest();
        let plain = &rest[..memchr3(b'{', b'}', b'"', rest).unwrap_or(rest.len())];
        let end = self.at + plain.len();
        let plain = &plain[..memchr(b'/', plain).unwrap_or(plain.len())];
        self.at += memrchr(b'\n', plain).unwrap_or(0);
        end
    }

    /// The token here, in backquotes, for a message.
    #[cold]
    pub fn spelling(&self) -> String {
        if self.at_end() {
            return "the end of the text".into();
        }
        let token = &self.rest()[..self.token_len()];
        let (shown, more) = if token.len() > 80 { (&token[..80], "...") } else { (token, "") };
        format!("`{}{more}`", String::from_utf8_lossy(shown).replace(char::is_control, "\u{FFFD}"))
    }

    #[cold]
    pub fn spelling_at(&self, offset: u32) -> String {
        Self::new(self.text, offset).spelling()
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        fail(self.offset(), format_args!("expected {what}, found {}", self.spelling()))
    }

    #[cold]
    fn expected_token<T>(&self, token: &[u8]) -> Result<T> {
        self.expected(&format!("`{}`", token.escape_ascii()))
    }

    /// Refuses the token here, which starts a `what`.
    #[cold]
    pub fn unsupported<T>(&self, what: &str) -> Result<T> {
        fail(self.offset(), format_args!("{what} ({}) is not supported", self.spelling()))
    }
}

fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    if !raw.contains(&b'\\') {
        return raw.into();
    }
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    let (mut bytes, mut rest) = (Vec::with_capacity(raw.len()), raw);
    loop {
        let (byte, len) = match rest {
            [] => return bytes.into(),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => hex(high)
                .zip(hex(low))
                .map_or((b'\\', 1), |(high, low)| ((high << 4 | low) as u8, 3)),
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[len..];
    }
}

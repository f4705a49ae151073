//! POSIX extended regular expressions, for `!match` and `!instances`, put into regex-lite's syntax.
//!
//! TableGen strings are bytes, so each byte of pattern and text stands as the character with its
//! number.

use std::fmt::Write;

use regex_lite::Regex;

use super::{Evaluator, Result};
use crate::diagnostic::Diagnostic;
use crate::store::Val;

impl Evaluator<'_> {
    /// Whether `pattern` matches anywhere in `text`. Both are strings.
    pub(super) fn matches(&mut self, pattern: Val, text: Val) -> Result<bool> {
        let source = self.store.bytes(pattern);
        if !self.regexes.contains_key(source) {
            let regex =
                translate(source).and_then(|text| Regex::new(&text).ok()).ok_or_else(|| {
                    let pattern = self.store.brief(pattern);
                    let message = format!(
                        "{pattern} is not a POSIX extended regular expression, or is too large"
                    );
                    Diagnostic::error("bad-regex", message)
                })?;
            self.regexes.insert(source.to_vec(), regex);
        }
        let text: String = self.store.bytes(text).iter().copied().map(char::from).collect();
        Ok(self.regexes[source].is_match(&text))
    }
}

fn literal(out: &mut String, byte: u8) {
    _ = write!(out, "\\x{byte:02x}");
}

fn translate(mut rest: &[u8]) -> Option<String> {
    #[derive(PartialEq)]
    enum Last {
        Start,
        Open,
        Atom,
        Unrepeatable,
    }
    let (mut out, mut last) = (String::from("(?s)"), Last::Start);
    while let Some(&byte) = rest.split_off_first() {
        let is_bound = byte == b'{' && rest.first().is_some_and(u8::is_ascii_digit);
        let repeats = is_bound || matches!(byte, b'*' | b'+' | b'?');
        let ends_empty_branch =
            matches!((byte, &last), (b'|' | b')', Last::Start) | (b'|', Last::Open));
        if repeats && last != Last::Atom || ends_empty_branch {
            return None;
        }
        last = match byte {
            b'|' => Last::Start,
            b'(' => Last::Open,
            _ if repeats || byte == b'^' => Last::Unrepeatable,
            _ => Last::Atom,
        };
        match byte {
            b'{' if is_bound => {
                let bound = rest.split_off(..=rest.iter().position(|&byte| byte == b'}')?)?;
                _ = write!(out, "{{{}", str::from_utf8(bound).ok()?);
            }
            b'|' | b'(' | b')' | b'^' | b'$' | b'.' | b'*' | b'+' | b'?' => out.push(byte.into()),
            // `\1` to `\9` are back-references, which are not part of the extended syntax.
            b'\\' => {
                literal(&mut out, *rest.split_off_first().filter(|c| !matches!(c, b'1'..=b'9'))?)
            }
            b'[' => translate_brackets(&mut rest, &mut out)?,
            _ => literal(&mut out, byte),
        }
    }
    (last != Last::Start).then_some(out)
}

/// Translates what follows a `[`. A backslash is ordinary here.
fn translate_brackets(rest: &mut &[u8], out: &mut String) -> Option<()> {
    for (boundary, meaning) in [(b"[:<:]]", r"\b{start}"), (b"[:>:]]", r"\b{end}")] {
        if let Some(after) = rest.strip_prefix(boundary) {
            *rest = after;
            out.push_str(meaning);
            return Some(());
        }
    }
    out.push('[');
    if let Some(after) = rest.strip_prefix(b"^") {
        *rest = after;
        out.push('^');
    }
    let first = out.len();
    loop {
        let len = match **rest {
            [] => return None,
            [b']', ..] if out.len() > first => break,
            [b'[', b':', ..] => {
                let len = memchr::memmem::find(rest, b":]")? + 2;
                out.push_str(str::from_utf8(&rest[..len]).ok()?);
                len
            }
            [b'[', b'=', byte, b'=', b']', ..] => {
                literal(out, byte);
                5
            }
            _ => {
                let (low, len) = range_end(rest)?;
                literal(out, low);
                match &rest[len..] {
                    [b'-', after @ ..] if after.first().is_some_and(|&next| next != b']') => {
                        let (high, more) = range_end(after)?;
                        out.push('-');
                        literal(out, high);
                        len + 1 + more
                    }
                    _ => len,
                }
            }
        };
        *rest = &rest[len..];
    }
    *rest = &rest[1..];
    out.push(']');
    Some(())
}

/// A byte in brackets, and the length of its spelling. Named ones, as in `[.hyphen.]`, are refused.
fn range_end(text: &[u8]) -> Option<(u8, usize)> {
    match *text {
        [b'[', b'.', byte, b'.', b']', ..] => Some((byte, 5)),
        [] | [b'[', b'.' | b'=', ..] => None,
        [byte, ..] => Some((byte, 1)),
    }
}

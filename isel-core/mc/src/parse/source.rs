//! The assembler's input: files, and the text that macros and repeats expand to.

use crate::{Error, Location};
use std::rc::Rc;

/// All the text that includes, macros and repeats may add.
pub(super) const MAX_EXPANDED_BYTES: usize = 32 << 20;
const MAX_DEPTH: usize = 100;
/// Each expansion counts for at least this much, so that empty ones end too.
const LEAST_EXPANSION: usize = 8;

/// Finds an included file by its name, and gives its path and its bytes.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> std::io::Result<(String, Vec<u8>)>;

/// The files that were read. Their bytes are numbered one after another, to make a [`Location`].
#[derive(Debug, Default)]
pub struct Files(Vec<(Location, String, Vec<u8>)>);

impl Files {
    /// The name and the text of the file that has this location, and the offset in it.
    pub fn find(&self, location: Location) -> (&str, &[u8], u32) {
        let (start, name, text) = &self.0[self.0.partition_point(|file| file.0 <= location) - 1];
        (name, text, location - start)
    }
}

/// A text that is being read.
#[derive(Clone)]
pub(super) struct Frame {
    /// With spaces in place of comments.
    pub text: Rc<[u8]>,
    pub next: usize,
    pub end: usize,
    pub origin: Origin,
    /// Where it starts again, and how many more times.
    pub repeats: (usize, u64),
    /// In a macro: how many conditionals were open when it was called.
    pub outer_conditionals: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The location of the text's first byte.
    File(Location),
    /// The text was made by what is at this location.
    Expansion(Location),
}

impl Origin {
    pub fn location(self, offset: usize) -> Location {
        match self {
            Self::File(start) => start + offset as u32,
            Self::Expansion(cause) => cause,
        }
    }
}

impl Frame {
    pub fn new(text: Rc<[u8]>, origin: Origin) -> Self {
        Self { next: 0, end: text.len(), text, origin, repeats: (0, 0), outer_conditionals: None }
    }
}

#[derive(Default)]
pub(super) struct Source {
    pub files: Files,
    pub frames: Vec<Frame>,
    expanded_bytes: usize,
}

impl Source {
    pub fn open(
        &mut self,
        name: String,
        text: Vec<u8>,
        comment: &str,
        cause: Location,
    ) -> Result<(), Error> {
        let start =
            self.files.0.last().map_or(0, |(start, _, text)| *start as usize + text.len() + 1);
        let frame = Frame::new(
            without_comments(&text, comment.as_bytes()).into(),
            Origin::File(start as u32),
        );
        if start + text.len() >= i32::MAX as usize {
            return Err("the input is over the limit of 2 GiB".to_owned().into());
        }
        // A file costs only what it costs to read, unless it is read again.
        let is_new = self.files.0.iter().all(|file| file.1 != name);
        self.files.0.push((start as u32, name, text));
        self.push(frame, if is_new { 0 } else { 1 }, cause)
    }

    /// Goes on with `frame`, whose text counts toward the limit so many `times`.
    pub fn push(&mut self, frame: Frame, times: u64, cause: Location) -> Result<(), Error> {
        let bytes = (frame.end - frame.next).max(LEAST_EXPANSION) as u64;
        self.spend(bytes.saturating_mul(times), cause)?;
        if self.frames.len() == MAX_DEPTH {
            self.frames.clear();
            return Err(Error::at(
                cause,
                format!("this nests deeper than the limit of {MAX_DEPTH}"),
            ));
        }
        self.frames.push(frame);
        Ok(())
    }

    /// Past the limit, nothing more is read.
    pub fn spend(&mut self, bytes: u64, cause: Location) -> Result<(), Error> {
        self.expanded_bytes =
            self.expanded_bytes.saturating_add(bytes.try_into().unwrap_or(usize::MAX));
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            self.frames.clear();
            return Err(Error::at(
                cause,
                format!("this expands past the limit of {MAX_EXPANDED_BYTES} bytes"),
            ));
        }
        Ok(())
    }
}

/// The same length of text, in which each statement ends with a line feed.
fn without_comments(text: &[u8], comment: &[u8]) -> Vec<u8> {
    let mut clean = text.to_vec();
    let (mut at, mut is_line_start) = (0, true);
    let mut is_special = [false; 256];
    b"\n\r\"'\\/#;\xEF"
        .iter()
        .chain(comment.first())
        .for_each(|&byte| is_special[usize::from(byte)] = true);
    while let Some(plain) =
        text.get(at..).and_then(|rest| rest.iter().position(|&byte| is_special[usize::from(byte)]))
    {
        is_line_start = is_line_start && text[at..][..plain].iter().all(u8::is_ascii_whitespace);
        at += plain;
        let rest = &text[at..];
        let line = || memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        let blank = match rest {
            [b'\n', ..] => 0,
            [b'"', ..] => {
                let mut end = 1;
                while !matches!(rest.get(end), None | Some(b'"' | b'\n')) {
                    end += if rest[end] == b'\\' { 2 } else { 1 };
                }
                at += end - usize::from(rest.get(end) == Some(&b'\n'));
                0
            }
            [b'\'', b'\\', next, ..] | [b'\'', next, ..] if *next != b'\n' => {
                at += 1 + usize::from(rest[1] == b'\\');
                at += usize::from(text.get(at + 1) == Some(&b'\''));
                0
            }
            // A macro's `\@` starts no comment.
            [b'\\', b'@', ..] => {
                at += 1;
                0
            }
            [b'/', b'*', tail @ ..] => {
                memchr::memmem::find(tail, b"*/").map_or(rest.len(), |end| end + 4)
            }
            [0xEF, 0xBB, 0xBF, ..] if at == 0 => 3,
            [b'\r', ..] => 1,
            [b'/', b'/', ..] => line(),
            [b'#', ..] if is_line_start => line(),
            [first, ..] if Some(first) == comment.first() && rest.starts_with(comment) => line(),
            [b';', ..] => {
                clean[at] = b'\n';
                0
            }
            _ => 0,
        };
        clean[at.min(text.len())..][..blank].fill(b' ');
        is_line_start =
            rest[0] == b'\n' || is_line_start && (blank > 0 || rest[0].is_ascii_whitespace());
        at += blank.max(1);
    }
    clean
}

//! Macros, repeats, conditionals and includes: all that decides which text is read.

use super::Assembler;
use super::scan::{Scanner, quoted};
use super::source::{Frame, MAX_EXPANDED_BYTES, Origin};
use super::symbols::Definition;
use crate::{Error, Location};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

struct Parameter {
    name: Vec<u8>,
    default: Vec<u8>,
    is_required: bool,
    takes_the_rest: bool,
}

struct Macro {
    parameters: Vec<Parameter>,
    body: Vec<u8>,
}

struct Conditional {
    location: Location,
    is_active: bool,
    /// No later branch can be taken.
    is_decided: bool,
    has_else: bool,
}

#[derive(Default)]
pub(super) struct Macros {
    defined: FxHashMap<Vec<u8>, Rc<Macro>>,
    conditionals: Vec<Conditional>,
    /// `\@`
    expansions: u64,
}

impl Macros {
    pub fn has(&self, name: &[u8]) -> bool {
        !self.defined.is_empty() && self.defined.contains_key(&name.to_ascii_lowercase())
    }

    pub fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|innermost| !innermost.is_active)
    }

    pub fn unfinished(&self) -> Option<Error> {
        self.conditionals.last().map(|open| Error::at(open.location, "this has no `.endif`"))
    }
}

/// One argument: up to a comma, or to a space between two words, outside quotes and parentheses.
fn argument<'t>(text: &mut Scanner<'t>) -> &'t [u8] {
    let (line, mut depth, mut in_string) = (text.line(), 0, false);
    let is_operator = |byte: Option<&u8>| byte.is_some_and(|byte| b"+-*/|&^<>=".contains(byte));
    let ends = |&(index, &byte): &(usize, &u8)| {
        in_string ^= byte == b'"' && (index == 0 || line[index - 1] != b'\\');
        if !in_string {
            depth += i32::from(b"([".contains(&byte)) - i32::from(b")]".contains(&byte));
        }
        let is_gap = || {
            let after = line[index..].trim_ascii_start();
            let is_sign = matches!(after, [b'-' | b'+', next, ..] if !next.is_ascii_whitespace());
            !is_operator(line[..index].trim_ascii_end().last())
                && (!is_operator(after.first()) || is_sign)
        };
        !in_string
            && depth <= 0
            && (byte == b','
                || byte.is_ascii_whitespace() && !line[index - 1].is_ascii_whitespace() && is_gap())
    };
    let found = &line[..line.iter().enumerate().find(ends).map_or(line.len(), |(index, _)| index)];
    text.advance(found.len());
    text.eat(b",");
    found.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(found)
}

/// Appends `body` with each `\name` replaced, until there is too much.
fn substitute(body: &[u8], values: &[(&[u8], &[u8])], count: u64, out: &mut Vec<u8>) {
    let mut rest = body;
    while let Some(slash) = memchr::memchr(b'\\', rest).filter(|_| out.len() <= MAX_EXPANDED_BYTES)
    {
        out.extend_from_slice(&rest[..slash]);
        rest = &rest[slash + 1..];
        let name = &rest[..rest
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte))
            .count()];
        let (text, len): (&[u8], _) = match (rest, values.iter().find(|each| each.0 == name)) {
            (_, Some(&(_, value))) => (value, name.len()),
            ([b'(', b')', ..], _) => (b"", 2),
            ([b'@', ..], _) => (&count.to_string().into_bytes(), 1),
            _ => (b"\\", 0),
        };
        out.extend_from_slice(text);
        rest = &rest[len..];
    }
    out.extend_from_slice(rest);
}

/// The text up to the directive that closes the block which opens at `start`. `text` is left after that.
fn block(
    start: Scanner<'_>,
    text: &mut Scanner<'_>,
    opening: &[&str],
    closing: &str,
) -> Result<Range<usize>, Error> {
    if !text.at_end() {
        return Err(text.expected("the end of the line"));
    }
    let (first, mut depth) = ((text.at + 1).min(text.text.len()), 1);
    while text.at < text.text.len() {
        text.advance(1);
        let mut statement = text.at;
        let mut word = text.word();
        while !word.is_empty() && text.eat(b":") {
            (statement, word) = (text.at, text.word());
        }
        depth += opening.iter().filter(|each| word.eq_ignore_ascii_case(each.as_bytes())).count();
        depth -= usize::from(word.eq_ignore_ascii_case(closing.as_bytes()));
        if depth == 0 {
            return Ok(first..statement);
        }
        text.take_line();
    }
    Err(start.error(format!("this has no `{closing}`")))
}

const REPEATS: [&str; 3] = [".rept", ".irp", ".irpc"];

impl Assembler<'_> {
    /// Says whether the directive is one of these.
    pub(super) fn macro_directive(
        &mut self,
        name: &str,
        start: Scanner<'_>,
        text: &mut Scanner<'_>,
    ) -> Result<bool, Error> {
        let location = start.location();
        match name {
            ".macro" => self.define_macro(start, text)?,
            ".purgem" => {
                let (place, name) = (*text, text.name()?.to_ascii_lowercase());
                self.macros
                    .defined
                    .remove(&name)
                    .ok_or_else(|| place.expected("the name of a macro"))?;
            }
            ".exitm" => {
                let frames = &mut self.source.frames;
                let innermost = frames.iter().rposition(|frame| frame.outer_conditionals.is_some());
                let innermost = innermost.ok_or_else(|| start.error("this is in no macro"))?;
                self.macros
                    .conditionals
                    .truncate(frames[innermost].outer_conditionals.unwrap_or(0));
                frames.truncate(innermost);
            }
            ".rept" => {
                let count = self.number_in(text, 0..=i64::MAX);
                text.take_line();
                let (body, count) = (block(start, text, &REPEATS, ".endr")?, count? as u64);
                if let Some(outer) = self.source.frames.last().filter(|_| count > 0) {
                    let (next, end, repeats) = (body.start, body.end, (body.start, count - 1));
                    let frame =
                        Frame { next, end, repeats, outer_conditionals: None, ..outer.clone() };
                    self.source.push(frame, count, location)?;
                }
            }
            ".irp" | ".irpc" => {
                let (parameter, mut values) = (text.name()?, Vec::new());
                text.eat(b",");
                while !text.at_end() || values.is_empty() {
                    values.push(argument(text));
                }
                if name == ".irpc" {
                    values = values.into_iter().flat_map(|value| value.chunks(1)).collect();
                }
                let (body, mut expanded) =
                    (&start.text[block(start, text, &REPEATS, ".endr")?], Vec::new());
                for value in values {
                    if expanded.len() <= MAX_EXPANDED_BYTES {
                        substitute(
                            body,
                            &[(&parameter, value)],
                            self.macros.expansions,
                            &mut expanded,
                        );
                        expanded.push(b'\n');
                    }
                }
                self.source.push(
                    Frame::new(expanded.into(), Origin::Expansion(location)),
                    1,
                    location,
                )?;
            }
            ".include" => {
                let (path, bytes) = self.included(text)?;
                self.source.open(path, bytes, self.tables.output.comment, location)?;
            }
            ".endm" | ".endr" => {
                return Err(start.error(format!("nothing is open for `{name}` to close")));
            }
            _ => return self.conditional(name, start, text),
        }
        Ok(true)
    }

    fn define_macro(&mut self, start: Scanner<'_>, text: &mut Scanner<'_>) -> Result<(), Error> {
        let (name, mut parameters) = (text.name()?.to_ascii_lowercase(), Vec::new());
        text.eat(b",");
        while !text.at_end() {
            let name = text.name()?;
            let (is_required, takes_the_rest) = (text.eat(b":req"), text.eat(b":vararg"));
            let default = if text.eat(b"=") { argument(text).into() } else { Vec::new() };
            text.eat(b",");
            parameters.push(Parameter { name, default, is_required, takes_the_rest });
        }
        let body = start.text[block(start, text, &[".macro"], ".endm")?].into();
        match self.macros.defined.insert(name.clone(), Rc::new(Macro { parameters, body })) {
            Some(_) => Err(start.error(format!("the macro {} is defined twice", quoted(&name)))),
            None => Ok(()),
        }
    }

    pub(super) fn expand(&mut self, text: &mut Scanner<'_>) -> Result<(), Error> {
        let (start, name) = (*text, text.word());
        let called = self.macros.defined[&name.to_ascii_lowercase()].clone();
        let mut values: Vec<_> =
            called.parameters.iter().map(|each| (&each.name[..], &each.default[..])).collect();
        let mut next = 0;
        while !text.at_end() {
            let mut after = *text;
            let word = after.word();
            if let Some(named) =
                values.iter().position(|each| each.0 == word).filter(|_| after.eat(b"="))
            {
                (next, *text) = (named, after);
            }
            let too_many =
                || text.error(format!("{} takes only {} arguments", quoted(name), values.len()));
            let value = match called.parameters.get(next).ok_or_else(too_many)?.takes_the_rest {
                true => text.take_line(),
                false => argument(text),
            };
            if !value.is_empty() {
                values[next].1 = value;
            }
            next += 1;
        }
        if let Some((missing, _)) = called
            .parameters
            .iter()
            .zip(&values)
            .find(|(each, value)| each.is_required && value.1.is_empty())
        {
            return Err(start.error(format!(
                "{} needs the argument {}",
                quoted(name),
                quoted(&missing.name)
            )));
        }
        let mut expanded = Vec::new();
        substitute(&called.body, &values, self.macros.expansions, &mut expanded);
        self.macros.expansions += 1;
        self.source
            .spend(called.body.len().saturating_sub(expanded.len()) as u64, start.location())?;
        let frame = Frame::new(expanded.into(), Origin::Expansion(start.location()));
        self.source.push(
            Frame { outer_conditionals: Some(self.macros.conditionals.len()), ..frame },
            1,
            start.location(),
        )
    }

    /// Passes over a statement in a branch that is not taken.
    pub(super) fn skip(&mut self, text: &mut Scanner<'_>) -> Result<(), Error> {
        let (start, word) = (*text, text.word());
        let result =
            self.conditional(&String::from_utf8_lossy(word).to_ascii_lowercase(), start, text);
        text.take_line();
        result.map(drop)
    }

    fn conditional(
        &mut self,
        name: &str,
        start: Scanner<'_>,
        text: &mut Scanner<'_>,
    ) -> Result<bool, Error> {
        if name.starts_with(".if") {
            let (location, is_decided) = (start.location(), self.macros.is_skipping());
            self.macros.conditionals.push(Conditional {
                location,
                is_active: false,
                is_decided,
                has_else: false,
            });
        } else if !matches!(name, ".else" | ".elseif" | ".endif") {
            return Ok(false);
        }
        let mut open =
            self.macros.conditionals.pop().ok_or_else(|| start.error("no `.if` is open"))?;
        let holds = match name {
            ".endif" => return Ok(true),
            _ if open.has_else => Err(start.error("this comes after the `.else`")),
            _ if open.is_decided => Ok(text.take_line()).map(|_| false),
            ".else" => Ok(true),
            _ => self.condition(name, start, text),
        };
        open.is_active = holds == Ok(true);
        open.is_decided |= holds != Ok(false);
        open.has_else |= name == ".else";
        self.macros.conditionals.push(open);
        holds.map(|_| true)
    }

    fn condition(
        &mut self,
        name: &str,
        start: Scanner<'_>,
        text: &mut Scanner<'_>,
    ) -> Result<bool, Error> {
        Ok(match name {
            ".if" | ".ifne" | ".elseif" => self.number(text)? != 0,
            ".ifeq" => self.number(text)? == 0,
            ".ifgt" => self.number(text)? > 0,
            ".ifge" => self.number(text)? >= 0,
            ".iflt" => self.number(text)? < 0,
            ".ifle" => self.number(text)? <= 0,
            ".ifdef" | ".ifndef" | ".ifnotdef" => {
                let symbol = self.symbols.find(&text.name()?);
                symbol.is_some_and(|id| !matches!(self.symbols[id].definition, Definition::None))
                    == (name == ".ifdef")
            }
            ".ifb" | ".ifnb" => text.take_line().is_empty() == (name == ".ifb"),
            ".ifc" | ".ifnc" | ".ifeqs" | ".ifnes" => {
                let mut sides =
                    text.take_line().splitn(2, |&byte| byte == b',').map(<[u8]>::trim_ascii);
                (sides.next() == sides.next()) == matches!(name, ".ifc" | ".ifeqs")
            }
            _ => return Err(start.error(format!("the directive `{name}` is not supported"))),
        })
    }
}

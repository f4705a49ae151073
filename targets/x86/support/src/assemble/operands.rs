//! Reads operands in AT&T and Intel syntax.

use crate::form::register_named;
use iced_x86::{Register, RoundingControl};
use isel_mc::encoder::{Evaluate, Term};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Register(Register),
    Immediate(Term),
    Memory(Memory),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Memory {
    pub segment: Register,
    pub base: Register,
    pub index: Register,
    pub scale: u32,
    pub displacement: Term,
    /// In bytes, if the text says.
    pub size: Option<usize>,
    /// It is only an expression, so it may as well be a branch's target.
    pub is_bare: bool,
}

/// What AVX-512 writes in braces.
#[derive(Clone, Copy, Default)]
pub(super) struct Decorations {
    pub mask: Register,
    pub zeroes: bool,
    /// To how many elements, or 0 if the text does not say.
    pub broadcast: Option<usize>,
    pub rounding: Option<RoundingControl>,
}

const SIZES: [(&str, usize); 11] = [
    ("byte", 1),
    ("word", 2),
    ("dword", 4),
    ("fword", 6),
    ("qword", 8),
    ("mmword", 8),
    ("tbyte", 10),
    ("oword", 16),
    ("xmmword", 16),
    ("ymmword", 32),
    ("zmmword", 64),
];

pub(super) struct Reader<'a> {
    pub is_intel: bool,
    pub evaluate: Evaluate<'a>,
    pub decorations: Decorations,
}

/// Splits at each of `marks` that is outside brackets and quotes. Each part but the first starts with its mark.
pub(super) fn split<'t>(text: &'t str, marks: &str) -> Vec<&'t str> {
    let (mut parts, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, letter) in text.char_indices() {
        is_quoted ^= letter == '"';
        match letter {
            _ if is_quoted
                || text[..at].ends_with('\'') && text[at..].chars().nth(1) == Some('\'') => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ if depth == 0 && marks.contains(letter) => {
                parts.push(&text[std::mem::replace(&mut start, at)..at])
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

/// What follows a word, in any letter case.
fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    let goes_on = word.ends_with(char::is_alphabetic)
        && rest.starts_with(|letter: char| letter.is_alphanumeric() || "_.$".contains(letter));
    (start.eq_ignore_ascii_case(word) && !goes_on).then(|| rest.trim_start())
}

fn sized(text: &str) -> Option<(usize, &str)> {
    SIZES.into_iter().find_map(|(word, bytes)| Some((bytes, after_word(text, word)?)))
}

impl Reader<'_> {
    fn register(&self, text: &str) -> Option<Register> {
        let name = text
            .trim()
            .strip_prefix('%')
            .or(self.is_intel.then_some(text.trim()))?
            .to_ascii_uppercase();
        let name = match name.strip_prefix("ST").map(str::trim) {
            Some("") => "ST0".into(),
            Some(index) if index.starts_with('(') => {
                format!("ST{}", index.trim_matches(['(', ')', ' ']))
            }
            _ => name.replace("DB", "DR"),
        };
        Some(register_named(&name)).filter(|&register| register != Register::None)
    }

    /// `None` for an operand that is only a decoration.
    pub fn operand(&mut self, text: &str) -> Result<Option<Operand>, String> {
        let mut text = text.trim();
        let is_empty = text.is_empty();
        while let Some((rest, decoration)) =
            text.strip_suffix('}').and_then(|text| text.rsplit_once('{'))
        {
            self.decorate(decoration.trim())?;
            text = rest.trim_end();
        }
        match text {
            "" if is_empty => Err("expected an operand".into()),
            "" => Ok(None),
            _ if self.is_intel => self.intel(text).map(Some),
            _ => self.att(text).map(Some),
        }
    }

    fn decorate(&mut self, text: &str) -> Result<(), String> {
        use RoundingControl::*;
        let modes = [
            (None, "sae"),
            (RoundToNearest, "rn-sae"),
            (RoundDown, "rd-sae"),
            (RoundUp, "ru-sae"),
            (RoundTowardZero, "rz-sae"),
        ];
        if let Some(mask) =
            self.register(text).filter(|mask| (Register::K1..=Register::K7).contains(mask))
        {
            self.decorations.mask = mask;
        } else if let Some((mode, _)) =
            modes.into_iter().find(|mode| mode.1.eq_ignore_ascii_case(text))
        {
            self.decorations.rounding = Some(mode);
        } else if let Some(count) = text.strip_prefix("1to").and_then(|count| count.parse().ok()) {
            self.decorations.broadcast = Some(count);
        } else if text.eq_ignore_ascii_case("z") {
            self.decorations.zeroes = true;
        } else {
            return Err(
                "expected a mask register, `z`, a broadcast or a rounding mode in the braces"
                    .into(),
            );
        }
        Ok(())
    }

    /// The segment register before a colon, and the rest.
    fn segment<'t>(&self, text: &'t str) -> (Register, &'t str) {
        let found =
            text.split_once(':').and_then(|(name, rest)| Some((self.register(name)?, rest.trim())));
        found
            .filter(|(register, _)| (Register::ES..=Register::GS).contains(register))
            .unwrap_or((Register::None, text))
    }

    fn scale(&mut self, text: &str) -> Result<u32, String> {
        match (self.evaluate)(text)? {
            Term::Number(scale @ (1 | 2 | 4 | 8)) => Ok(scale as u32),
            _ => Err("a scale is 1, 2, 4 or 8".into()),
        }
    }

    fn displacement(&mut self, text: &str) -> Result<Term, String> {
        if text.trim().is_empty() { Ok(Term::Number(0)) } else { (self.evaluate)(text) }
    }

    fn att(&mut self, written: &str) -> Result<Operand, String> {
        let text = written.strip_prefix('*').unwrap_or(written).trim_start();
        if let Some(expression) = text.strip_prefix('$') {
            return (self.evaluate)(expression).map(Operand::Immediate);
        }
        // A port is written as if it were an address.
        let port = text
            .strip_prefix('(')
            .and_then(|text| self.register(text.strip_suffix(')')?))
            .filter(|&register| register == Register::DX);
        if let Some(register) = self.register(text).or(port) {
            return Ok(Operand::Register(register));
        }
        let (segment, text) = self.segment(text);
        let parts = text
            .strip_suffix(')')
            .and_then(|text| text.rsplit_once('('))
            .filter(|(_, inside)| inside.trim_start().starts_with(['%', ',']));
        let (expression, inside) = parts.unwrap_or((text, ""));
        let mut inside = inside.splitn(3, ',').map(str::trim);
        let mut register = || match inside.next().unwrap_or("") {
            "" => Ok(Register::None),
            name => self.register(name).ok_or_else(|| format!("`{name}` is not a register")),
        };
        let (base, index) = (register()?, register()?);
        let scale = inside
            .next()
            .filter(|scale| !scale.is_empty())
            .map_or(Ok(1), |scale| self.scale(scale))?;
        if expression.starts_with('%') {
            return Err(format!("`{expression}` is not a register"));
        }
        Ok(Operand::Memory(Memory {
            segment,
            base,
            index,
            scale,
            displacement: self.displacement(expression)?,
            size: None,
            is_bare: expression == written,
        }))
    }

    fn intel(&mut self, written: &str) -> Result<Operand, String> {
        if let Some(register) = self.register(written) {
            return Ok(Operand::Register(register));
        }
        if let Some(rest) = after_word(written, "offset") {
            return (self.evaluate)(after_word(rest, "flat:").unwrap_or(rest))
                .map(Operand::Immediate);
        }
        let bare = after_word(written, "short").unwrap_or(written);
        // GCC puts the operand of a call in another pair of brackets.
        let inner = bare
            .strip_prefix('[')
            .and_then(|text| text.strip_suffix(']'))
            .filter(|text| sized(text).is_some());
        let (size, mut text) =
            sized(inner.unwrap_or(bare)).map_or((None, bare), |(size, rest)| (Some(size), rest));
        if size.is_some() {
            if let Some(rest) = after_word(text, "bcst") {
                self.decorations.broadcast.get_or_insert(0);
                text = rest;
            }
            text = after_word(text, "ptr").unwrap_or(text);
        }
        let flat = text.trim_start_matches('[').replace('[', "+").replace(']', "");
        let (segment, terms) = self.segment(&flat);
        let (mut registers, mut expression) = (Vec::new(), String::new());
        for term in split(terms, "+-") {
            let positive = term.strip_prefix('+').unwrap_or(term);
            let (left, right) = positive.split_once('*').unwrap_or((positive, ""));
            match (self.register(left), self.register(right)) {
                (Some(register), None) if right.is_empty() => registers.push((register, None)),
                (Some(register), None) => registers.push((register, Some(self.scale(right)?))),
                (None, Some(register)) => registers.push((register, Some(self.scale(left)?))),
                _ if expression.trim().is_empty() => expression = positive.into(),
                _ => expression += term,
            }
        }
        let is_index = |(register, scale): (Register, Option<u32>)| {
            scale.is_some() || (Register::XMM0..=Register::ZMM31).contains(&register)
        };
        registers.sort_by_key(|&each| {
            (is_index(each), !matches!(each.0, Register::RSP | Register::ESP))
        });
        let (base, (index, scale)) = match registers[..] {
            [] => (Register::None, Default::default()),
            [only] if is_index(only) => (Register::None, only),
            [(base, _)] => (base, Default::default()),
            [(base, None), index] => (base, index),
            _ => return Err("an address has at most a base and an index".into()),
        };
        let (displacement, is_bare) =
            (self.displacement(&expression)?, registers.is_empty() && terms == bare);
        Ok(match displacement {
            Term::Number(_) if is_bare => Operand::Immediate(displacement),
            _ => Operand::Memory(Memory {
                segment,
                base,
                index,
                scale: scale.unwrap_or(1),
                displacement,
                size,
                is_bare,
            }),
        })
    }
}

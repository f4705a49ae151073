//! Expressions, with the GNU assembler's operators and their precedence.

use super::Assembler;
use super::scan::{Scanner, quoted};
use super::symbols::{Definition, Sum, SymbolId};
use crate::Error;

const MAX_DEPTH: u32 = 100;

/// Each with its precedence. One that starts another comes after it.
const OPERATORS: [(&str, u8); 20] = [
    ("<<", 5),
    (">>", 5),
    ("==", 2),
    ("!=", 2),
    ("<>", 2),
    ("<=", 2),
    (">=", 2),
    ("&&", 1),
    ("||", 0),
    ("*", 5),
    ("/", 5),
    ("%", 5),
    ("|", 4),
    ("&", 4),
    ("^", 4),
    ("!", 4),
    ("+", 3),
    ("-", 3),
    ("<", 2),
    (">", 2),
];
/// The lowest precedence within a term of a sum.
const TERM: u8 = 4;

fn apply(operator: &str, a: i64, b: i64) -> Option<i64> {
    let truth = |holds: bool| -i64::from(holds);
    Some(match operator {
        "*" => a.wrapping_mul(b),
        "/" => (b != 0).then(|| a.wrapping_div(b))?,
        "%" => (b != 0).then(|| a.wrapping_rem(b))?,
        "<<" => a.unbounded_shl(b.try_into().ok()?),
        ">>" => (a as u64).unbounded_shr(b.try_into().ok()?) as i64,
        "|" => a | b,
        "&" => a & b,
        "^" => a ^ b,
        "!" => a | !b,
        "==" => truth(a == b),
        "!=" | "<>" => truth(a != b),
        "<" => truth(a < b),
        "<=" => truth(a <= b),
        ">" => truth(a > b),
        ">=" => truth(a >= b),
        "&&" => (a != 0 && b != 0).into(),
        _ => (a != 0 || b != 0).into(),
    })
}

impl Assembler<'_> {
    pub(super) fn expression(&mut self, text: &mut Scanner<'_>) -> Result<Sum, Error> {
        self.operation(text, 0, 0)
    }

    /// One term of a sum.
    pub(super) fn term(&mut self, text: &mut Scanner<'_>) -> Result<Sum, Error> {
        self.operation(text, TERM, 0)
    }

    /// An expression whose value must be known here.
    pub(super) fn number(&mut self, text: &mut Scanner<'_>) -> Result<i64, Error> {
        let start = *text;
        let sum = self.expression(text)?;
        self.known(sum).ok_or_else(|| start.expected("a number that is known at this point"))
    }

    /// The same, within bounds.
    pub(super) fn number_in(
        &mut self,
        text: &mut Scanner<'_>,
        range: std::ops::RangeInclusive<i64>,
    ) -> Result<i64, Error> {
        let (start, number) = (*text, self.number(text)?);
        let (least, most) = (range.start(), range.end());
        let outside =
            || start.error(format!("expected a number from {least} to {most}, found {number}"));
        range.contains(&number).then_some(number).ok_or_else(outside)
    }

    /// The value of a sum, if nothing that may yet move is in it.
    pub(super) fn known(&self, sum: Sum) -> Option<i64> {
        let distance = |from: SymbolId, to: SymbolId| match (
            self.symbols[from].definition,
            self.symbols[to].definition,
        ) {
            (Definition::Label(a, from), Definition::Label(b, to)) if a == b => {
                from.fixed_distance(to)
            }
            _ => None,
        };
        sum.as_number().or_else(|| self.symbols.reduce(sum, &distance)?.as_number())
    }

    fn operation(&mut self, text: &mut Scanner<'_>, least: u8, depth: u32) -> Result<Sum, Error> {
        let mut left = self.primary(text, depth)?;
        while !matches!(text.peek(), b',' | b'\n' | b')' | b'(')
            && let Some(&(operator, precedence)) =
                OPERATORS.iter().find(|each| text.rest().starts_with(each.0.as_bytes()))
            && precedence >= least
        {
            let place = *text;
            text.advance(operator.len());
            let right = self.operation(text, precedence + 1, depth + 1)?;
            left = match (operator, self.known(left), self.known(right)) {
                ("+", ..) => self.add(left, right, &place)?,
                ("-", ..) => self.add(left, right.negated(), &place)?,
                (_, Some(a), Some(b)) => Sum::number(
                    apply(operator, a, b)
                        .ok_or_else(|| place.error(format!("{a} {operator} {b} has no value")))?,
                ),
                _ => {
                    return Err(place.error(format!(
                        "`{operator}` needs numbers that are known at this point"
                    )));
                }
            };
        }
        Ok(left)
    }

    pub(super) fn add(&mut self, a: Sum, b: Sum, place: &Scanner<'_>) -> Result<Sum, Error> {
        let [a, b] = [a, b].map(|sum| self.known(sum).map_or(sum, Sum::number));
        a.add(b).ok_or_else(|| {
            place.error("an expression can add only one symbol, and subtract only one")
        })
    }

    fn primary(&mut self, text: &mut Scanner<'_>, depth: u32) -> Result<Sum, Error> {
        let start = *text;
        if depth >= MAX_DEPTH {
            return Err(start.error(format!("this nests deeper than the limit of {MAX_DEPTH}")));
        }
        match text.peek() {
            b'(' => {
                text.advance(1);
                let sum = self.operation(text, 0, depth + 1)?;
                text.expect(")").map(|()| sum)
            }
            sign @ (b'-' | b'+' | b'~' | b'!') => {
                text.advance(1);
                let sum = self.primary(text, depth + 1)?;
                match (sign, self.known(sum)) {
                    (b'-', _) => Ok(sum.negated()),
                    (b'+', _) => Ok(sum),
                    (b'~', Some(number)) => Ok(Sum::number(!number)),
                    (_, Some(number)) => Ok(Sum::number((number == 0).into())),
                    _ => Err(start.error("this needs a number that is known at this point")),
                }
            }
            b'\'' => {
                text.at += 1;
                let byte = text.character().ok_or_else(|| text.expected("a character"))?;
                text.advance(usize::from(text.peek() == b'\''));
                Ok(Sum::number(byte.into()))
            }
            b'0'..=b'9' => self.numeral(text),
            b'"' => Ok(Sum::of(self.symbols.named(&text.name()?, start.location()))),
            _ => match text.word() {
                b"." => Ok(Sum::of(self.here(start.location()))),
                name if matches!(name, [] | [b'$', ..]) || self.syntax.is_reserved(name) => {
                    Err(match self.searched {
                        // Nobody will read it.
                        Some(_) => start.error(String::new()),
                        None => start.expected("a number or a symbol"),
                    })
                }
                name => Ok(Sum::of(self.symbols.named(name, start.location()))),
            },
        }
    }

    /// A number, or a numeric label such as `1b`.
    fn numeral(&mut self, text: &mut Scanner<'_>) -> Result<Sum, Error> {
        let (start, word) = (*text, text.word());
        let value = |digits, radix| u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
        let number = match word {
            [b'0', b'x' | b'X', digits @ ..] => value(digits, 16),
            [digits @ .., way @ (b'b' | b'f')] if let Some(label) = value(digits, 10) => {
                let symbol = self.symbols.numeric(label, *way == b'b', start.location());
                return symbol.map(Sum::of).ok_or_else(|| {
                    start.error(format!("there is no label `{label}` before this"))
                });
            }
            [b'0', b'b' | b'B', digits @ ..] => value(digits, 2),
            [b'0', ..] => value(word, 8),
            _ => value(word, 10),
        };
        let number = number.ok_or_else(|| {
            start.error(format!("{} is not a number of at most 64 bits", quoted(word)))
        })?;
        Ok(Sum::number(number as i64))
    }
}

//! Reads a number or an address, perhaps under a modifier, by running the modifiers' formats backwards.

use super::Assembler;
use super::scan::{Scanner, is_in_name};
use super::symbols::Sum;
use crate::Error;
use crate::relocation::{self, ModifierUse};
use isel_tables::ModifierId;
use isel_tables::output::Piece;
use smallvec::SmallVec;

/// What follows may be part of an expression or of the text around it, so each way to end it is a
/// reading. The longest come first.
pub(super) type Readings<'t> = SmallVec<[(Sum, Scanner<'t>); 2]>;

/// The same, each with only its offset.
pub(super) type Ends = SmallVec<[(Sum, usize); 2]>;

/// A template's own text never has more terms than this after an expression.
const MAX_READINGS: usize = 4;

/// Steps over a template's own text. Neither spaces nor case matter, but words must stay apart.
fn eat_literal(text: &mut Scanner<'_>, literal: &str, optional: Option<u8>) -> Result<(), usize> {
    if let Some(&last) = literal.as_bytes().last()
        && text.rest().starts_with(literal.as_bytes())
    {
        text.at += literal.len();
        if !is_in_name(last) {
            text.advance(0);
        }
        return Ok(());
    }
    for (index, wanted) in literal.bytes().enumerate() {
        let before = text.at.checked_sub(1).map_or(b' ', |last| text.text[last]);
        let is_in_word =
            before != b'$' && is_in_name(before) && is_in_name(text.peek()) && text.peek() != b'$';
        match wanted {
            b' ' | b'\t' if is_in_word => return Err(index),
            b' ' | b'\t' => text.advance(0),
            _ => {
                if !is_in_name(wanted) || index == 0 && !is_in_name(before) {
                    text.advance(0);
                }
                if Some(wanted) == optional && text.peek() != wanted {
                    continue;
                }
                if !text.peek().eq_ignore_ascii_case(&wanted) || text.at == text.text.len() {
                    return Err(index);
                }
                text.at += 1;
                if !is_in_name(wanted) {
                    text.advance(0);
                }
            }
        }
    }
    Ok(())
}

impl Assembler<'_> {
    pub(super) fn eat_literal(&self, text: &mut Scanner<'_>, literal: &str) -> Result<(), usize> {
        eat_literal(text, literal, self.syntax.variant.optional_sign)
    }

    /// The error is that of reading it as a plain expression, if there is no reading at all.
    pub(super) fn addresses<'t>(&mut self, mut text: Scanner<'t>) -> Result<Readings<'t>, Error> {
        text.advance(0);
        let mut readings = Readings::new();
        let plain = self.sums(text, &mut readings);
        let is_number = readings.first().is_some_and(|(sum, _)| sum.as_number().is_some());
        let is_complete = readings.first().is_some_and(|(sum, rest)| {
            sum.minus.is_none()
                && matches!(rest.peek(), b',' | b'\n')
                && !sum.plus.is_some_and(|id| self.needs_label(id))
        });
        let may_be_modified = !readings.is_empty() || self.syntax.starts_modifier(text.peek());
        if !is_number && !is_complete && may_be_modified {
            let plain = std::mem::take(&mut readings);
            for index in 0..self.syntax.modifiers.len() {
                readings.extend(self.under_modifier(text, &plain, self.syntax.modifiers[index]));
            }
            readings.extend(plain);
        }
        if readings.is_empty() { plain.map(|()| readings) } else { Ok(readings) }
    }

    /// The same within a search, in which many templates ask about one place.
    pub(super) fn remembered_addresses<'t>(&mut self, text: Scanner<'t>) -> Readings<'t> {
        if let Some((_, ends)) = self.searched.iter().flatten().find(|each| each.0 == text.at) {
            return ends.iter().map(|&(sum, at)| (sum, Scanner { at, ..text })).collect();
        }
        let readings = self.addresses(text).unwrap_or_default();
        let ends = readings.iter().map(|(sum, rest)| (*sum, rest.at)).collect();
        self.searched.get_or_insert_default().push((text.at, ends));
        readings
    }

    /// Whether the symbol is only ever used under a modifier that subtracts a label.
    pub(super) fn needs_label(&self, symbol: super::symbols::SymbolId) -> bool {
        let name = &self.symbols[symbol].name;
        self.syntax.modifiers.iter().any(|(_, usage)| {
            usage.is_relative && usage.symbol.is_some_and(|own| own.as_bytes() == name)
        })
    }

    /// The whole expression, and then the same without each of its last terms.
    fn sums<'t>(&mut self, start: Scanner<'t>, readings: &mut Readings<'t>) -> Result<(), Error> {
        let mut text = start;
        readings.push((self.term(&mut text)?, text));
        while let sign @ (b'+' | b'-') = text.peek() {
            let place = text;
            text.advance(1);
            let term =
                self.term(&mut text).map(|term| if sign == b'-' { term.negated() } else { term });
            let Ok(sum) = term.and_then(|term| self.add(readings[0].0, term, &place)) else {
                return Ok(());
            };
            readings.truncate(MAX_READINGS);
            readings.insert(0, (sum, text));
        }
        if b"<>=!&|".contains(&text.peek()) {
            text = start;
            readings.insert_many(0, self.expression(&mut text).map(|sum| (sum, text)));
        }
        Ok(())
    }

    /// `plain` has the readings of the text with no modifier.
    fn under_modifier<'t>(
        &mut self,
        text: Scanner<'t>,
        plain: &Readings<'t>,
        (id, usage): (ModifierId, ModifierUse),
    ) -> Option<(Sum, Scanner<'t>)> {
        let output = &self.tables.output;
        let format = &output.pieces[self.syntax.variant.modifiers[id.index()] as usize..];
        let (sum, rest) = match format[0] {
            Piece::Symbol { .. } => {
                plain.iter().find_map(|&(symbol, rest)| self.format(&format[1..], rest, symbol))?
            }
            _ => self.format(format, text, Sum::default())?,
        };
        let is_named =
            |name: &str| sum.plus.is_some_and(|id| self.symbols[id].name == name.as_bytes());
        if let Some(number) = self.known(sum).filter(|_| !usage.is_relative) {
            (!relocation::needs_place(self.tables, Some(id))).then_some(())?;
            let value = relocation::modified(self.tables, Some(id), number).ok()?;
            return Some((Sum::number(value), rest));
        }
        let has_label = format
            .iter()
            .take_while(|&&piece| piece != Piece::End)
            .any(|&piece| piece == Piece::Label);
        let suits = (sum.minus.is_some() == usage.is_relative || has_label)
            && (!usage.is_relative || usage.symbol.is_none_or(is_named));
        suits.then_some((Sum { modifier: Some(id), ..sum }, rest))
    }

    fn format<'t>(
        &mut self,
        format: &[Piece],
        mut text: Scanner<'t>,
        mut sum: Sum,
    ) -> Option<(Sum, Scanner<'t>)> {
        match format[0] {
            Piece::Text(literal) => {
                self.eat_literal(&mut text, self.tables.output.text(literal)).ok()?;
                // `@GOT` is not the start of `@GOTOFF`.
                (!is_in_name(text.text[text.at - 1])
                    || !is_in_name(text.peek())
                    || format[1] != Piece::End && format[1] != Piece::Offset)
                    .then_some(())?;
                text.advance(0);
            }
            Piece::Symbol { .. } => {
                let mut readings = Readings::new();
                self.sums(text, &mut readings).ok()?;
                return readings
                    .into_iter()
                    .find_map(|(symbol, rest)| self.format(&format[1..], rest, sum.add(symbol)?));
            }
            Piece::Offset => {
                let mut rest = text;
                while matches!(rest.peek(), b'+' | b'-')
                    && let Some(number) =
                        self.term(&mut rest).ok().and_then(|term| self.known(term))
                {
                    (sum, text) = (sum.add(Sum::number(number))?, rest);
                }
            }
            Piece::Label => sum = sum.add(self.term(&mut text).ok()?.negated())?,
            _ => return Some((sum, text)),
        }
        self.format(&format[1..], text, sum)
    }
}

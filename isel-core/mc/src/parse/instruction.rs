//! Reads an instruction, by running the templates that print instructions backwards.
//!
//! Each instruction whose text can start with the statement's first word is tried, along every path
//! through its template. Of those that fit, the one with the fewest bytes is taken.

use super::Assembler;
use super::alias::Steps;
use super::scan::{Scanner, quoted};
use super::symbols::Sum;
use super::syntax::is_in_mnemonic;
use crate::code::{Label, Operand};
use crate::{Error, operands, relocation};
use isel_tables::output::{Encoding, Piece, Style, Test};
use isel_tables::{ClassId, InstFlags, InstId, Instruction, OperandKind, RegId, Tables};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Unset,
    Register(RegId),
    Number(i64),
    Address(Sum),
}

pub(super) type Values = SmallVec<[Value; 8]>;

/// What the encoder gets. It need not know which address an address is.
pub(super) fn for_encoder(
    tables: &Tables,
    opcode: InstId,
    values: &[Value],
) -> SmallVec<[Operand; 8]> {
    let holds_address = |index: usize| match tables.output.encodings[opcode.index()] {
        Encoding::Bits { fields, .. } => fields.iter().any(|field| {
            usize::from(field.operand) == index && relocation::holds_address(tables, field)
        }),
        _ => false,
    };
    let convert = |(index, (value, operand)): (usize, (&Value, &isel_tables::OperandInfo))| match (
        *value,
        operand.kind,
    ) {
        (Value::Register(register), _) => Operand::Register(register),
        (Value::Unset, OperandKind::Register { .. }) => Operand::NoRegister,
        (Value::Unset, _) => Operand::Immediate(0),
        (Value::Number(number), _) if !holds_address(index) => Operand::Immediate(number),
        _ => Operand::Label(Label(0)),
    };
    values.iter().zip(tables.form(opcode).operands).enumerate().map(convert).collect()
}

/// One path through a template, so far.
struct Attempt<'t> {
    text: Scanner<'t>,
    values: Values,
    /// Where to go on after each format that is being run, and its first operand.
    callers: SmallVec<[(usize, usize); 2]>,
    /// The tests that chose the path: of which operands, and whether one passed.
    tests: SmallVec<[(Test, u64, bool); 4]>,
}

/// The farthest that any path got, and what each that got there wanted.
#[derive(Default)]
struct Failure {
    at: usize,
    wanted: Vec<String>,
}

struct Search<'t> {
    opcode: InstId,
    info: &'static Instruction,
    found: Vec<(InstId, Values, Scanner<'t>)>,
    /// Only kept on a second search, after the first has found nothing.
    failure: Option<Failure>,
}

impl Search<'_> {
    fn fail(&mut self, at: usize, wanted: impl FnOnce() -> String) {
        if let Some(failure) = self.failure.as_mut().filter(|failure| at >= failure.at) {
            let wanted = wanted();
            failure.wanted.retain(|other| at == failure.at && *other != wanted);
            failure.wanted.push(wanted);
            failure.at = at;
        }
    }
}

impl Assembler<'_> {
    /// The instruction here, which may take several lines. The error says why one that fits the text
    /// cannot be used, if any fits.
    pub(super) fn read_instruction(
        &mut self,
        text: &mut Scanner<'_>,
    ) -> Result<Steps, Option<String>> {
        let start = *text;
        let (mut best, mut problem) = (None::<(_, Steps, Scanner<'_>)>, None);
        let found = self.search(start, None).found;
        let line_end = start.at + memchr::memchr(b'\n', start.rest()).unwrap_or(start.rest().len());
        for (opcode, values, end) in found {
            let info = self.tables.form(opcode);
            if !self.options.holds(info.condition) {
                problem.get_or_insert(Err(opcode));
                continue;
            }
            let open_bits = match self.tables.output.encodings.get(opcode.index()) {
                Some(Encoding::Bits { fields, .. }) => {
                    fields.iter().map(|field| field.mask().count_ones()).sum()
                }
                _ => 0,
            };
            let symbols = values.iter().filter(|value| matches!(value, Value::Address(_))).count();
            let steps = self.steps(opcode, values, start.location());
            match steps.and_then(|steps| Ok((self.size_of(&steps)?, steps))) {
                Ok((size, steps)) => {
                    let later_lines = std::cmp::Reverse(end.at.saturating_sub(line_end));
                    let rank = (
                        later_lines,
                        symbols,
                        info.flags.any(InstFlags::FALLBACK),
                        size,
                        open_bits,
                    );
                    if best.as_ref().is_none_or(|best| rank < best.0) {
                        best = Some((rank, steps, end));
                    }
                }
                Err(message) => _ = problem.get_or_insert(Ok(message)),
            }
        }
        let explained = |problem: Result<_, _>| {
            problem.unwrap_or_else(|opcode| self.options.missing_feature(opcode))
        };
        let (_, steps, end) =
            best.ok_or_else(|| problem.filter(|_| self.encoder.external.is_none()).map(explained))?;
        text.at = end.at;
        // A label that ends a sequence is defined like any other.
        let last_line = memchr::memrchr(b'\n', &text.text[start.at..text.at]);
        if let Some(last) =
            last_line.filter(|_| text.text[..text.at].trim_ascii_end().ends_with(b":"))
        {
            text.at = start.at + last;
        }
        Ok(steps)
    }

    fn mnemonic<'t>(text: Scanner<'t>) -> &'t [u8] {
        let rest = text.rest();
        &rest[..rest.iter().position(|&byte| !is_in_mnemonic(byte)).unwrap_or(rest.len())]
    }

    fn search<'t>(&mut self, text: Scanner<'t>, failure: Option<Failure>) -> Search<'t> {
        let instructions = self.tables.instructions;
        let mut search =
            Search { opcode: InstId::ENTRY, info: &instructions[0], found: Vec::new(), failure };
        self.searched = Some(Vec::new());
        let (values, callers, tests) = Default::default();
        let mut attempt = Attempt { text, values, callers, tests };
        for &opcode in &*self.syntax.candidates(Self::mnemonic(text)) {
            (search.opcode, search.info) = (opcode, self.tables.form(opcode));
            attempt.text = text;
            attempt.values.clear();
            attempt.values.resize(search.info.operands.len(), Value::Unset);
            attempt.callers.clear();
            attempt.tests.clear();
            let template = self.syntax.variant.instructions[opcode.index()];
            self.follow(template as usize, 0, &mut attempt, &mut search);
        }
        self.searched = None;
        search
    }

    #[cold]
    pub(super) fn explain(&mut self, start: Scanner<'_>) -> Error {
        let (mnemonic, name) = (Self::mnemonic(start), self.tables.name);
        let Failure { at, wanted } =
            self.search(start, Some(Failure::default())).failure.unwrap_or_default();
        if mnemonic.is_empty() {
            return start.expected("an instruction, a directive or a label");
        }
        if at < start.at + mnemonic.len()
            || at == start.at + mnemonic.len()
                && wanted.iter().all(|each| each.starts_with('`'))
                && !(Scanner { at, ..start }).at_end()
        {
            return start.error(format!(
                "{name} has no instruction {}; to add it, include {name}.td in a description of your own, \
                 define it there, and pass that with --td",
                quoted(mnemonic)
            ));
        }
        let mut place = Scanner { at, ..start };
        place.advance(0);
        let mut depth = 0;
        let is_comma = |&&byte: &&u8| {
            depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            byte == b',' && depth == 0
        };
        let number = 1 + start.text[start.at..at].iter().filter(is_comma).count();
        let (wanted, found) = (wanted.join(" or "), place.spelling());
        place.error(format!(
            "in operand {number} of {}: expected {wanted}, found {found}",
            quoted(mnemonic)
        ))
    }

    /// Goes on from a piece of a template whose operand 0 is the instruction's `first`.
    fn follow<'t>(
        &mut self,
        mut at: usize,
        mut first: usize,
        attempt: &mut Attempt<'t>,
        search: &mut Search<'t>,
    ) {
        let output = &self.tables.output;
        loop {
            let piece = output.pieces[at];
            at += 1;
            match piece {
                Piece::Text(literal) => {
                    let literal = output.text(literal);
                    if let Err(index) = self.eat_literal(&mut attempt.text, literal) {
                        let wanted = literal[index..].split_whitespace().next().unwrap_or(" ");
                        return search.fail(attempt.text.at, || format!("`{wanted}`"));
                    }
                }
                Piece::Operand(index, style) => {
                    let index = first + usize::from(index);
                    attempt.text.advance(0);
                    if let OperandKind::Register { class, .. } = search.info.operands[index].kind {
                        let start = attempt.text.at;
                        let register = self.register(class, &mut attempt.text).map(Value::Register);
                        if !register.is_some_and(|register| attempt.bind(index, register)) {
                            return search.fail(start, || {
                                self.describe_register(class, attempt.values[index])
                            });
                        }
                        continue;
                    }
                    for (value, text) in self.immediates(attempt, index, style, search) {
                        attempt.explore(text, |next| {
                            if next.bind(index, value) {
                                self.follow(at, first, next, search);
                            }
                        });
                    }
                    return;
                }
                Piece::Name(index, count) | Piece::BitNames(index, count) => {
                    let names = &output.pieces[at..][..count.into()];
                    for (value, text) in self.names(
                        names,
                        matches!(piece, Piece::BitNames(..)),
                        attempt.text,
                        search,
                    ) {
                        let index = first + usize::from(index);
                        let operand = &search.info.operands[index];
                        if !operands::accepts(self.subtarget(), operand, value) {
                            search.fail(attempt.text.at, || "names that it can encode".into());
                            continue;
                        }
                        attempt.explore(text, |next| {
                            if next.bind(index, Value::Number(value)) {
                                self.follow(at + names.len(), first, next, search);
                            }
                        });
                    }
                    return;
                }
                Piece::NameOrNumber(index, count) => {
                    let (index, cases) =
                        (first + usize::from(index), &output.pieces[at..][..count.into()]);
                    attempt.text.advance(0);
                    let mut rest = attempt.text;
                    let word = rest.word();
                    let named = cases.iter().find_map(|case| match *case {
                        Piece::Case(value, name)
                            if output.text(name).as_bytes().eq_ignore_ascii_case(word) =>
                        {
                            Some((Value::Number(value.into()), rest))
                        }
                        _ => None,
                    });
                    let readings = match named {
                        Some(reading) => smallvec![reading],
                        None => self.immediates(attempt, index, Style::Bare, search),
                    };
                    // Any other word is taken for a mistake, not for a symbol to come.
                    for (value, text) in readings {
                        attempt.explore(text, |next| {
                            if matches!(value, Value::Number(_)) && next.bind(index, value) {
                                self.follow(at + cases.len(), first, next, search);
                            }
                        });
                    }
                    let example = |case: &Piece| {
                        if let &Piece::Case(_, name) = case { output.text(name) } else { "" }
                    };
                    return search.fail(attempt.text.at, || {
                        format!("a name such as `{}`", example(&cases[0]))
                    });
                }
                Piece::Format(operand, format) => {
                    attempt.callers.push((at, first));
                    (at, first) = (format as usize, first + usize::from(operand));
                }
                Piece::Unless(test, tested, count) => {
                    attempt.explore(attempt.text, |passing| {
                        passing.tests.push((test, u64::from(tested) << first, true));
                        self.follow(at, first, passing, search);
                    });
                    attempt.tests.push((test, u64::from(tested) << first, false));
                    at += usize::from(count);
                }
                Piece::Skip(count) => at += usize::from(count),
                Piece::End
                | Piece::Case(..)
                | Piece::Symbol { .. }
                | Piece::Offset
                | Piece::Label => match attempt.callers.pop() {
                    Some(caller) => (at, first) = caller,
                    None => return self.conclude(attempt, search),
                },
            }
        }
    }

    fn conclude<'t>(&mut self, attempt: &mut Attempt<'t>, search: &mut Search<'t>) {
        attempt.text.advance(0);
        if !attempt.text.at_end() {
            return search.fail(attempt.text.at, || "the end of the line".into());
        }
        let values = &mut attempt.values;
        for (index, operand) in search.info.operands.iter().enumerate() {
            if let OperandKind::Register { tied_to: Some(output), class, .. } = operand.kind {
                match (values[usize::from(output)], values[index]) {
                    (Value::Unset, same) => values[usize::from(output)] = same,
                    (same, Value::Unset) => values[index] = same,
                    (Value::Register(a), Value::Register(b))
                        if self.subtarget().unit(a) == self.subtarget().unit(b) => {}
                    (same, _) => {
                        return search
                            .fail(attempt.text.at, || self.describe_register(class, same));
                    }
                }
            }
        }
        for &(test, tested, has_passed) in &attempt.tests {
            let passes = |(index, value): (usize, &Value)| {
                tested >> index & 1 != 0
                    && match (test, *value) {
                        // A zero may be written where it would be left out.
                        (Test::Present, Value::Number(0)) => has_passed,
                        (Test::Present, value) => value != Value::Unset,
                        (Test::IsSymbol, value) => matches!(value, Value::Address(_)),
                        (Test::IsNegative, value) => {
                            matches!(value, Value::Number(..0))
                                || has_passed && value == Value::Number(0)
                        }
                    }
            };
            if values.iter().enumerate().any(passes) != has_passed {
                return search.fail(attempt.text.at, || "another kind of operand".into());
            }
        }
        // What the text leaves out has the only value that it can have, or the least.
        for (value, operand) in
            values.iter_mut().zip(search.info.operands).filter(|each| *each.0 == Value::Unset)
        {
            match operand.kind {
                OperandKind::Register { class, .. } => {
                    if let [only] = *operands::members(self.subtarget(), class) {
                        *value = Value::Register(only);
                    }
                }
                _ => {
                    *value =
                        Value::Number((!operands::accepts(self.subtarget(), operand, 0)).into())
                }
            }
        }
        search.found.push((search.opcode, values.clone(), attempt.text));
    }

    pub(super) fn register(&self, class: ClassId, text: &mut Scanner<'_>) -> Option<RegId> {
        let exists = |id: &RegId| self.options.holds(self.tables.registers[id.index()].condition);
        self.register_that(text, &|id| {
            operands::can_name(self.subtarget(), class, *id) && exists(id)
        })
    }

    /// The longest name of a register that passes `test`.
    pub(super) fn register_that(
        &self,
        text: &mut Scanner<'_>,
        test: &dyn Fn(&RegId) -> bool,
    ) -> Option<RegId> {
        let mut rest = *text;
        rest.at += rest
            .rest()
            .strip_prefix(self.syntax.variant.register_prefix.as_bytes())
            .map(|after| rest.rest().len() - after.len())?;
        let word = rest.peek_word().len();
        // A name may end in an index, such as `(1)`.
        let indexed =
            matches!(rest.rest()[word..], [b'(' | b'[', _, b')' | b']', ..]).then_some(word + 3);
        let named = |len: usize| {
            Some((
                self.syntax.registers_named(&rest.rest()[..len]).iter().copied().find(test)?,
                len,
            ))
        };
        // The template may go on with a dot, and the shape of a vector.
        let undotted = || named(memchr::memchr(b'.', rest.peek_word())?);
        let (register, len) = indexed.and_then(named).or_else(|| named(word)).or_else(undotted)?;
        text.at = rest.at + len;
        Some(register)
    }

    fn describe_register(&self, class: ClassId, bound: Value) -> String {
        let name = |id: RegId| {
            format!(
                "`{}{}`",
                self.syntax.variant.register_prefix,
                self.tables.registers[id.index()].asm_name
            )
        };
        match (bound, operands::members(self.subtarget(), class)) {
            (Value::Register(same), _) => format!("{} again", name(same)),
            (_, &[example, _, ..]) => format!(
                "a register of {}, such as {}",
                self.tables.classes[class.index()].name,
                name(example)
            ),
            (_, members) => members.iter().map(|&only| name(only)).collect(),
        }
    }

    /// Each reading of a number or an address that the operand can hold.
    fn immediates<'t>(
        &mut self,
        attempt: &Attempt<'t>,
        index: usize,
        style: Style,
        search: &mut Search<'t>,
    ) -> SmallVec<[(Value, Scanner<'t>); 2]> {
        let (operand, mut text, mut found) =
            (&search.info.operands[index], attempt.text, SmallVec::new());
        let is_negative = |&(test, tested, has_passed): &(Test, u64, bool)| {
            test == Test::IsNegative && has_passed && tested >> index & 1 != 0
        };
        let readings = match style {
            Style::Addend if !matches!(text.peek(), b'+' | b'-') => {
                smallvec![(Sum::default(), text)]
            }
            Style::Hex(_) => {
                let digits = text.rest().iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
                let number =
                    u64::from_str_radix(&String::from_utf8_lossy(&text.rest()[..digits]), 16);
                text.at += digits;
                number.into_iter().map(|number| (Sum::number(number as i64), text)).collect()
            }
            _ => {
                // A modifier's own text may come first, so the sign is no part of the expression.
                text.advance(usize::from(style == Style::Addend && text.peek() == b'+'));
                self.remembered_addresses(text)
            }
        };
        for (sum, rest) in readings {
            let value = match self.known(sum) {
                Some(number)
                    if style == Style::Magnitude && attempt.tests.iter().any(is_negative) =>
                {
                    Value::Number(number.wrapping_neg())
                }
                Some(number) => Value::Number(number),
                None => Value::Address(sum),
            };
            let accepts = |number| operands::accepts(self.subtarget(), operand, number);
            let width = match style {
                Style::Unsigned(bits) | Style::Hex(bits) => bits,
                _ => operand.bits,
            };
            found.extend(match value {
                Value::Number(number) => [number, operands::as_signed(number, width)]
                    .into_iter()
                    .rev()
                    .find(|&each| accepts(each))
                    .map(|each| (Value::Number(each), rest)),
                _ => self.takes_address(search.opcode, index, sum).then_some((value, rest)),
            });
        }
        if found.is_empty() {
            search.fail(attempt.text.at, || operands::describe_range(self.subtarget(), operand));
        }
        found
    }

    /// A name of `PrintNames`, or with `are_bits` a list of them and of ranges of them.
    fn names<'t>(
        &self,
        names: &[Piece],
        are_bits: bool,
        start: Scanner<'t>,
        search: &mut Search<'t>,
    ) -> Vec<(i64, Scanner<'t>)> {
        let output = &self.tables.output;
        let spelled = |piece: &Piece| {
            if let &Piece::Text(name) = piece { Some(output.text(name)) } else { None }
        };
        let readings = |text: Scanner<'t>| {
            let read = move |(value, piece): (i64, &Piece)| {
                let mut rest = text;
                self.eat_literal(&mut rest, spelled(piece)?).ok().map(|()| (value, rest))
            };
            (0..).zip(names).filter_map(read)
        };
        let found = if are_bits {
            let longest = |text: &mut Scanner<'t>| {
                let (bit, rest) =
                    readings(*text).filter(|each| each.0 < 64).max_by_key(|each| each.1.at)?;
                *text = rest;
                text.advance(0);
                Some(bit)
            };
            let (mut text, mut set, mut found) = (start, 0, Vec::new());
            while let Some(low) = longest(&mut text)
                && let Some(high) = if text.eat(b"-") {
                    longest(&mut text).filter(|&high| high >= low)
                } else {
                    Some(low)
                }
            {
                set = (low..=high).fold(set, |set, bit| set | 1 << bit);
                found = vec![(set, text)];
                if !text.eat(b",") {
                    break;
                }
            }
            found
        } else {
            readings(start).collect()
        };
        if found.is_empty() {
            search.fail(start.at, || {
                names
                    .iter()
                    .filter_map(spelled)
                    .map(|name| format!("`{name}`"))
                    .collect::<Vec<_>>()
                    .join(", ")
            });
        }
        found
    }

    /// Whether anything could put the address in this operand: a linker, or the assembler itself.
    pub(super) fn takes_address(&self, opcode: InstId, operand: usize, sum: Sum) -> bool {
        let output = &self.tables.output;
        let Some(Encoding::Bits { fields, .. }) = output.encodings.get(opcode.index()) else {
            // An alias's steps are asked later, but no register's name is its symbol.
            let is_register = |id| !self.syntax.registers_named(&self.symbols[id].name).is_empty();
            let has_range = matches!(
                self.tables.form(opcode).operands[operand].kind,
                OperandKind::Immediate { range: Some(_) }
            );
            return self.tables.alias(opcode).is_none()
                || !has_range
                || !sum.plus.is_some_and(is_register);
        };
        let fixup = fields
            .iter()
            .find(|field| usize::from(field.operand) == operand)
            .and_then(|field| field.fixup);
        let is_distance = fixup.is_some_and(|id| output.fixups[usize::from(id)].pc_relative);
        let has_value = sum.modifier.is_none_or(|id| output.modifiers[id.index()].value.is_some());
        let may_be_number = sum.minus.is_some() && has_value || self.may_become_number(sum);
        relocation::elf_type(self.subtarget(), [fixup, None], sum.modifier).is_ok()
            || is_distance && sum.modifier.is_none()
            || may_be_number
    }
}

impl<'t> Attempt<'t> {
    /// Has `path` go on from `text`, and then takes back all that it did.
    fn explore(&mut self, text: Scanner<'t>, path: impl FnOnce(&mut Self)) {
        let unset: SmallVec<[bool; 16]> =
            self.values.iter().map(|value| matches!(value, Value::Unset)).collect();
        let (before, callers, tests) =
            (self.text, SmallVec::from_slice(&self.callers), self.tests.len());
        self.text = text;
        path(self);
        (self.text, self.callers) = (before, callers);
        self.tests.truncate(tests);
        for (value, _) in self.values.iter_mut().zip(unset).filter(|each| each.1) {
            *value = Value::Unset;
        }
    }

    /// An operand that is printed twice must be the same both times.
    fn bind(&mut self, index: usize, value: Value) -> bool {
        match &mut self.values[index] {
            free @ Value::Unset => {
                *free = value;
                true
            }
            bound => *bound == value,
        }
    }
}

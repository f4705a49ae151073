//! Reads a function's blocks, and resolves its local names.
use super::*;
use crate::build::Label;

/// Ordinary text has about this many bytes for each value and label.
const BYTES_PER_NAME: usize = 48;

/// What a local name stands for.
#[derive(Clone, Copy, Debug, Default)]
enum Meaning {
    #[default]
    Free,
    Value(Value),
    Label(Label),
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    numbered: Vec<Meaning>,
    /// Names that are not numbers below `dense_numbers`.
    named: FxHashMap<Name<'a>, Meaning>,
    dense_numbers: u32,
    next_number: u64,
    /// Where the call that is being read leads, if it ends its block.
    pub exits: Option<Exits>,
    /// The call that is being read has made a binding.
    pub has_bound: bool,
}

pub(super) enum Exits {
    Invoke([Target; 2]),
    Asm(Vec<Target>),
}

pub(super) fn read<'p>(source: &'p Source<'_>, b: Builder<'p, 'p>, symbol: SymbolId) -> Result<()> {
    let (declared, BodyText { range, unnamed, subprogram }) =
        (&b.module()[symbol], &source.bodies[symbol.index()]);
    let mut parser = Parser::new(source, b, range.start);
    parser.b.set_subprogram(*subprogram);
    parser.locals.dense_numbers = range.end - declared.location;
    parser.locals.numbered.reserve(range.len() / BYTES_PER_NAME);
    let parameters = declared.function().into_iter().flat_map(|header| &header.signature.params);
    for (index, &Param { location, .. }) in parameters.enumerate() {
        let is_named = unnamed.binary_search(&index).is_err();
        let name = is_named.then(|| Cursor::new(source.text, location).name()).transpose()?;
        let name = parser.defined_name(name, location)?;
        if !matches!(
            std::mem::replace(parser.locals.meaning(name), Meaning::Value(Value(index as u32))),
            Meaning::Free
        ) {
            return parser.b.name_error(location, "is defined twice");
        }
    }
    loop {
        parser.block()?;
        parser.skip_use_list_orders()?;
        if parser.cursor.offset() >= range.end {
            break;
        }
    }
    parser.take_block_addresses(symbol)?;
    parser.b.finish()
}

impl<'a> Parser<'_, 'a> {
    /// The name of a definition at `offset`: the one written, or else the next number.
    #[inline(always)]
    fn defined_name(&mut self, written: Option<Name<'a>>, offset: u32) -> Result<Name<'a>> {
        let next = self.locals.next_number;
        let name = written.unwrap_or(Name::Number(next as u32));
        if let Name::Number(number) = name {
            if u64::from(number) < next {
                return fail(
                    offset,
                    format!(
                        "`%{number}` is defined twice or out of order: the next number is {next}"
                    ),
                );
            }
            self.locals.next_number = u64::from(number) + 1;
        }
        Ok(name)
    }

    /// An operand of a type that has been read.
    #[inline(always)]
    pub(super) fn operand(&mut self, ty: TypeAt) -> Result<Operand> {
        let location = self.cursor.offset();
        Ok(Operand { value: self.value(ty)?, location, type_location: ty.1 })
    }

    // This and `value_type` give results that fit in registers.
    #[inline(never)]
    fn value(&mut self, ty: TypeAt) -> Result<Value> {
        let is_local = self.cursor.peek() == b'%' && self.b.is_in_body() && !self.in_constant;
        if is_local { self.local(ty) } else { self.constant(ty.0) }
    }

    /// `type value`
    #[inline(always)]
    pub(super) fn typed_operand(&mut self) -> Result<Operand> {
        let ty = self.located_value_type()?;
        self.operand(ty)
    }

    #[inline(always)]
    pub(super) fn located_value_type(&mut self) -> Result<TypeAt> {
        let offset = self.cursor.offset();
        Ok((self.value_type()?, offset))
    }

    /// `type value, type value, ...`
    #[inline(always)]
    pub(super) fn typed_operands<const N: usize>(&mut self) -> Result<[Operand; N]> {
        let mut operands = [self.typed_operand()?; N];
        for operand in &mut operands[1..] {
            self.cursor.expect(b',')?;
            *operand = self.typed_operand()?;
        }
        Ok(operands)
    }

    #[inline(always)]
    fn local(&mut self, (ty, type_location): TypeAt) -> Result<Value> {
        let (offset, name) = (self.cursor.offset(), self.cursor.name()?);
        let meaning = self.locals.meaning(name);
        match *meaning {
            Meaning::Value(value) => match self.b.type_of(value) {
                found if found == ty => Ok(value),
                found => self.b.wrong_value_type(offset, ty, found),
            },
            Meaning::Free => self
                .b
                .forward((ty, type_location))
                .inspect(|&value| *meaning = Meaning::Value(value)),
            Meaning::Label(_) => self.b.name_error(offset, "is a label, not a value"),
        }
    }

    /// `%name`
    pub(super) fn label(&mut self) -> Result<Target> {
        if self.cursor.peek() != b'%' {
            return self.cursor.expected("a label");
        }
        let (offset, name) = (self.cursor.offset(), self.cursor.name()?);
        self.label_named(name, offset)
    }

    #[inline(always)]
    fn label_named(&mut self, name: Name<'a>, location: Location) -> Result<Target> {
        let meaning = self.locals.meaning(name);
        let label = match *meaning {
            Meaning::Label(label) => label,
            Meaning::Free => self.b.new_label(location),
            Meaning::Value(_) => return self.b.name_error(location, "is a value, not a label"),
        };
        *meaning = Meaning::Label(label);
        Ok(Target { label, location })
    }

    /// `label %name`
    #[inline]
    pub(super) fn target(&mut self) -> Result<Target> {
        self.cursor.expect_word("label")?;
        self.label()
    }

    fn block(&mut self) -> Result<()> {
        let offset = self.cursor.offset();
        let mut name = None;
        if self.cursor.at_label() {
            name = Some(self.cursor.bare_name()?);
            self.cursor.expect(b':')?;
        }
        let name = self.defined_name(name, offset)?;
        let label = self.label_named(name, offset)?;
        self.b.start_block(label)?;
        while !self.instruction()? {}
        Ok(())
    }

    /// Says whether it ends the block.
    #[inline(always)]
    fn instruction(&mut self) -> Result<bool> {
        let offset = self.cursor.offset();
        let mut name = None;
        if self.cursor.peek() == b'%' {
            name = Some(self.cursor.name()?);
            self.cursor.expect(b'=')?;
        } else if self.cursor.peek() == b'#' && self.cursor.rest().starts_with(b"#dbg_") {
            self.cursor.advance("#dbg_".len());
            let kind = self.cursor.peek_word();
            self.cursor.advance(kind.len());
            if self.cursor.peek() != b'(' {
                return self.cursor.expected("`(`");
            }
            return self.binding(kind).map(|_| false);
        }
        let mut flags = Flags::empty();
        let mut operation = self.operation(&mut flags)?;
        while self.cursor.eat(b',') {
            if self.cursor.eat_word("!prof") {
                if let Some(operation) = &mut operation {
                    self.b.weigh(operation, |edges| self.cursor.branch_weights(self.source, edges));
                }
                self.cursor.skip_metadata()?;
            } else if self.cursor.eat_word("!dbg") {
                match self.position()? {
                    Some(position) if operation.is_some() => self.b.set_position(offset, position),
                    Some(position) if self.locals.has_bound => self.b.place_binding(position),
                    _ => {}
                }
            } else {
                self.attachment()?;
            }
        }
        match operation {
            Some(operation) if operation.has_result() => {
                let name = self.defined_name(name, offset)?;
                let meaning = self.locals.meaning(name);
                let promised = match *meaning {
                    Meaning::Free => None,
                    Meaning::Value(value) => Some(value),
                    Meaning::Label(_) => {
                        return self
                            .b
                            .name_error(offset, "defines a value with the name of a label");
                    }
                };
                *meaning = Meaning::Value(self.b.append(operation, flags, offset, promised)?);
                self.take_exits(offset)
            }
            _ if name.is_some() => {
                self.b.name_error(offset, "names an instruction that has no result")
            }
            Some(operation) => {
                self.b.append(operation, flags, offset, None)?;
                Ok(operation.is_terminator() || self.take_exits(offset)?)
            }
            None => Ok(false),
        }
    }

    /// Ends the block after an `invoke` or a `callbr`, and says whether there was one.
    #[inline(always)]
    fn take_exits(&mut self, offset: u32) -> Result<bool> {
        if self.locals.exits.is_none() {
            return Ok(false);
        }
        match self.locals.exits.take() {
            Some(Exits::Invoke(exits)) => self.b.leave_call(exits, offset).map(|()| true),
            Some(Exits::Asm(exits)) => self.b.leave_asm(&exits, offset).map(|()| true),
            None => Ok(false),
        }
    }

    fn skip_use_list_orders(&mut self) -> Result<()> {
        while self.cursor.at_word("uselistorder") && !self.cursor.at_label() {
            while !self.cursor.eat(b',') {
                if self.cursor.at_end() {
                    return self.cursor.expected("`,`");
                }
                self.cursor.skip_item()?;
            }
            self.cursor.skip_item()?;
        }
        Ok(())
    }

    fn take_block_addresses(&mut self, function: SymbolId) -> Result<()> {
        let mut labels: Vec<_> =
            self.source.block_addresses.get(&function).into_iter().flatten().collect();
        labels.sort_by_key(|&(_, address)| address);
        for (name, &address) in labels {
            let location = self.b.module().block_addresses[address.index()].location;
            let Meaning::Label(label) = *self.locals.meaning(name.clone()) else {
                return self.b.name_error(location, "is not a label in that function");
            };
            self.b.take_address(Target { label, location }, address)?;
        }
        Ok(())
    }
}

impl<'a> Locals<'a> {
    #[inline(always)]
    fn meaning(&mut self, name: Name<'a>) -> &mut Meaning {
        match name {
            Name::Number(number) if number < self.dense_numbers => {
                let number = number as usize;
                if number >= self.numbered.len() {
                    self.numbered.resize(number + 64, Meaning::Free);
                }
                &mut self.numbered[number]
            }
            _ => self.meaning_of_word(name),
        }
    }

    #[inline(never)]
    fn meaning_of_word(&mut self, name: Name<'a>) -> &mut Meaning {
        self.named.entry(name).or_default()
    }
}

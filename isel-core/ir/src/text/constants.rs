//! Reads constants, and the initializers of variables.

use super::*;
use crate::build::DataWriter;

impl<'a> Cursor<'a> {
    /// `@name`
    #[inline]
    pub fn symbol(&mut self, source: &Source<'a>) -> Result<SymbolId> {
        let offset = self.offset();
        if self.peek() != b'@' {
            return self.expected("a global name");
        }
        match source.symbols.get(&self.name()?) {
            Some(&symbol) => Ok(symbol),
            None => fail(offset, format_args!("{} is not defined", self.spelling_at(offset))),
        }
    }

    /// `(@function, %label)`, and the offset of the label.
    pub fn block_address_operands(
        &mut self,
        source: &Source<'a>,
    ) -> Result<(SymbolId, Name<'a>, u32)> {
        self.expect(b'(')?;
        let function = self.symbol(source)?;
        self.expect(b',')?;
        if self.peek() != b'%' {
            return self.expected("a label");
        }
        let (offset, label) = (self.offset(), self.name()?);
        self.expect(b')')?;
        Ok((function, label, offset))
    }
}

pub(super) fn starts_expression(word: &[u8]) -> bool {
    matches!(
        word,
        b"getelementptr"
            | b"ptrtoaddr"
            | b"icmp"
            | b"fcmp"
            | b"select"
            | b"fneg"
            | b"shufflevector"
    ) || matches!(word, b"extractelement" | b"insertelement" | b"extractvalue" | b"insertvalue")
        || CastOp::from_keyword(word).is_some()
        || BinaryOp::from_keyword(word).is_some()
}

impl<'p> Parser<'p, '_> {
    /// A constant of type `ty`, which has a size.
    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        let at = (ty, self.cursor.offset());
        match self.cursor.peek() {
            b'0'..=b'9' | b'-' if ty.is_int() => self.int_literal(at),
            b'0'..=b'9' | b'-' | b'+' if ty.is_float() => self.float_literal(at),
            b'@' => self.symbol_constant(ty, Builder::address_of),
            b'[' | b'{' | b'<' => self.aggregate_constant(at),
            _ => self.keyword_constant(at),
        }
    }

    fn keyword_constant(&mut self, at @ (ty, offset): TypeAt) -> Result<Value> {
        let (start, word) = (self.cursor, self.cursor.peek_word());
        self.cursor.advance(word.len());
        match word {
            b"null" if ty.is_ptr() => self.b.zero(at),
            b"true" | b"false" if ty == Type::I1 => {
                self.b.number(at, &[u64::from(word == b"true")])
            }
            b"undef" => self.b.undef(at),
            b"poison" => self.b.poison(at),
            b"zeroinitializer" => self.b.zero(at),
            b"c" => {
                let bytes = self.string_of_type(ty, offset)?;
                let byte = |&byte: &u8| self.b.number((Type::I8, offset), &[byte.into()]);
                let members = bytes.iter().map(byte).collect::<Result<Vec<_>>>()?;
                self.b.aggregate(at, &members)
            }
            b"splat" if ty.is_vector() => {
                self.cursor.expect(b'(')?;
                self.expect_type(ty.scalar())?;
                let lane = self.nested(|parser| parser.constant(ty.scalar()))?;
                self.cursor.expect(b')')?;
                self.b.aggregate(at, &vec![lane; ty.lanes().unwrap_or(0) as usize])
            }
            b"blockaddress" if ty.is_ptr() => {
                let (function, label, offset) = self.cursor.block_address_operands(self.source)?;
                match self
                    .source
                    .block_addresses
                    .get(&function)
                    .and_then(|labels| labels.get(&label))
                {
                    Some(&address) => self.b.block_address(at, address),
                    None => fail(offset, "`blockaddress` must be a word of its own"),
                }
            }
            b"dso_local_equivalent" => self.symbol_constant(ty, Builder::local_equivalent),
            b"no_cfi" => self.symbol_constant(ty, Builder::address_of),
            b"ptrauth" => start.unsupported("a signed pointer"),
            [b'u' | b's', b'0', b'x', ..] if ty.is_int() => {
                self.cursor = start;
                self.int_literal(at)
            }
            _ if starts_expression(word) => {
                self.cursor = start;
                let value = self.constant_expression()?;
                let found = self.b.type_of(value);
                if found == ty { Ok(value) } else { self.b.mismatch(offset, ty, found) }
            }
            _ => self.not_a_constant(start, ty),
        }
    }

    fn not_a_constant<T>(&self, at: Cursor<'_>, ty: Type) -> Result<T> {
        let what = if self.b.is_in_body() && !self.in_constant { "value" } else { "constant" };
        at.expected(&format!("a {what} of type {}", self.b.type_name(ty)))
    }

    fn symbol_constant(
        &mut self,
        ty: Type,
        make: fn(&mut Builder<'p, 'p>, SymbolId, Location) -> Result<Value>,
    ) -> Result<Value> {
        let (offset, symbol) = (self.cursor.offset(), self.cursor.symbol(self.source)?);
        let value = make(&mut self.b, symbol, offset)?;
        let found = self.b.type_of(value);
        if found == ty { Ok(value) } else { self.b.wrong_value_type(offset, ty, found) }
    }

    /// The string of a `c"..."` that starts at `offset`.
    pub(super) fn string_of_type(&mut self, ty: Type, offset: u32) -> Result<Vec<u8>> {
        let bytes = self.cursor.string()?;
        if self.b.types().array(ty) != Some((Type::I8, bytes.len() as u64)) {
            let (len, ty) = (bytes.len(), self.b.type_name(ty));
            return fail(offset, format!("the string has type `[{len} x i8]`, not {ty}"));
        }
        Ok(bytes.into_owned())
    }

    /// The contents of a variable, or of its member of type `ty` that is `at` bytes into it.
    pub(super) fn data(&mut self, ty: Type, at: u64, writer: &mut DataWriter) -> Result<()> {
        let offset = self.cursor.offset();
        if ty.is_aggregate() && matches!(self.cursor.peek(), b'[' | b'{' | b'<') {
            return self
                .members(ty, |parser, member| parser.data(member.ty, at + member.offset, writer));
        }
        if self.cursor.eat_word("c") {
            writer.bytes(at, &self.string_of_type(ty, offset)?);
            return Ok(());
        }
        let value = self.constant(ty)?;
        self.b.write_data(value, at, writer, offset)
    }

    fn aggregate_constant(&mut self, at @ (ty, _): TypeAt) -> Result<Value> {
        let mut elements = Vec::new();
        let outer = std::mem::replace(&mut self.in_constant, true);
        self.members(ty, |parser, member| {
            elements.push(parser.constant(member.ty)?);
            Ok(())
        })?;
        self.in_constant = outer;
        self.b.aggregate(at, &elements)
    }

    /// Reads the brackets, commas and types of an array, struct or vector constant, and has `read`
    /// read each member. A lane's offset is not given.
    pub(super) fn members(
        &mut self,
        ty: Type,
        mut read: impl FnMut(&mut Self, Field) -> Result<()>,
    ) -> Result<()> {
        let start = self.cursor;
        let shape = ty.is_aggregate().then(|| &self.b.types().aggregate(ty).shape);
        let Some(count) = self.b.member_count(ty) else { return self.not_a_constant(start, ty) };
        let (open, close): (&[u8], &[u8]) = match shape {
            Some(Shape::Array { .. }) => (b"[", b"]"),
            Some(Shape::Struct { packed: false, .. }) => (b"{", b"}"),
            Some(_) => (b"<{", b"}>"),
            None => (b"<", b">"),
        };
        if !open.iter().all(|&bracket| self.cursor.eat(bracket)) {
            return self.not_a_constant(start, ty);
        }
        let mut index = 0;
        while self.cursor.next_item(index as usize, close[0])? {
            if index == count {
                let message = format!("{} has only {count} members", self.b.type_name(ty));
                return fail(self.cursor.offset(), message);
            }
            let lane = Field { ty: ty.scalar(), offset: 0, first_leaf: 0 };
            let member = self.b.types().member(ty, index).unwrap_or(lane);
            self.expect_type(member.ty)?;
            self.nested(|parser| read(parser, member))?;
            index += 1;
        }
        if index != count {
            let message = format!("{} has {count} members, not {index}", self.b.type_name(ty));
            return fail(start.offset(), message);
        }
        close[1..].iter().try_for_each(|&bracket| self.cursor.expect(bracket))
    }

    fn constant_expression(&mut self) -> Result<Value> {
        let (offset, mut flags) = (self.cursor.offset(), Flags::empty());
        let outer = std::mem::replace(&mut self.in_constant, true);
        let operation = self.nested(|parser| parser.operation(&mut flags))?;
        self.in_constant = outer;
        self.cursor.expect(b')')?;
        self.b.expression(operation.expect("no expression is a call"), flags, offset)
    }
}

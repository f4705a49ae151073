//! Reads constants into a function's pools.

use super::*;
use crate::types::Shape;

impl<'a> Cursor<'a> {
    /// `@name`
    #[inline]
    pub fn symbol(&mut self, names: &Names<'a>) -> Result<SymbolId> {
        let offset = self.offset();
        if self.peek() != b'@' {
            return self.expected("a global name");
        }
        match names.symbols.get(&self.name()?) {
            Some(&symbol) => Ok(symbol),
            None => fail(offset, format_args!("{} is not defined", self.spelling_at(offset))),
        }
    }

    /// `(@function, %label)`, and the offset of the label.
    pub fn block_address_operands(
        &mut self,
        names: &Names<'a>,
    ) -> Result<(SymbolId, Name<'a>, u32)> {
        self.expect(b'(')?;
        let function = self.symbol(names)?;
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

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn add_value(&mut self, ty: Type, def: Def) -> Value {
        self.function.values.push(ValueData { ty, def });
        Value(self.function.values.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn add_constant(&mut self, ty: Type, constant: Constant) -> Value {
        self.add_value(ty, Def::Const(constant))
    }

    /// A constant of type `ty`, which has a size.
    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        let constant = match self.cursor.peek() {
            b'0'..=b'9' | b'-' if ty.is_int() => self.int_literal(ty.scalar_bits())?,
            b'0'..=b'9' | b'-' | b'+' if ty.is_float() => self.float_literal(ty)?,
            b'@' => self.symbol_constant(ty)?,
            b'[' | b'{' | b'<' => self.aggregate_constant(ty)?,
            _ => return self.keyword_constant(ty),
        };
        Ok(self.add_constant(ty, constant))
    }

    fn keyword_constant(&mut self, ty: Type) -> Result<Value> {
        let (start, word) = (self.cursor, self.cursor.peek_word());
        self.cursor.advance(word.len());
        let constant = match word {
            b"null" if ty.is_ptr() => Constant::Null,
            b"true" | b"false" if ty == Type::I1 => Constant::Int(u64::from(word == b"true")),
            b"undef" => Constant::Undef,
            b"poison" => Constant::Poison,
            b"zeroinitializer" => self.zero(ty),
            b"c" => {
                let bytes = self.string_of_type(ty, start.offset())?;
                let byte = |byte: &u8| self.add_constant(Type::I8, Constant::Int(u64::from(*byte)));
                let elements: Vec<_> = bytes.iter().map(byte).collect();
                self.elements(&elements)
            }
            b"splat" if ty.is_vector() => {
                self.cursor.expect(b'(')?;
                self.expect_type(ty.scalar())?;
                let lane = self.nested(|parser| parser.constant(ty.scalar()))?;
                self.cursor.expect(b')')?;
                self.elements(&vec![lane; ty.lanes().unwrap_or(0) as usize])
            }
            b"blockaddress" if ty.is_ptr() => {
                let names = &self.module.names;
                let (function, label, offset) = self.cursor.block_address_operands(names)?;
                match names.block_addresses.get(&function).and_then(|labels| labels.get(&label)) {
                    Some(&address) => Constant::BlockAddress(address),
                    None => return fail(offset, "`blockaddress` must be a word of its own"),
                }
            }
            b"dso_local_equivalent" => {
                let constant = self.symbol_constant(ty)?;
                if let Constant::Symbol { symbol, .. } = constant {
                    self.function.equivalents.push(symbol);
                }
                constant
            }
            b"no_cfi" => self.symbol_constant(ty)?,
            b"ptrauth" => return start.unsupported("a signed pointer"),
            [b'u' | b's', b'0', b'x', ..] if ty.is_int() => {
                self.cursor = start;
                self.int_literal(ty.scalar_bits())?
            }
            _ if starts_expression(word) => {
                self.cursor = start;
                let value = self.constant_expression()?;
                let found = self.function.type_of(value);
                return if found == ty {
                    Ok(value)
                } else {
                    self.mismatch(start.offset(), ty, found)
                };
            }
            _ => return self.not_a_constant(start, ty),
        };
        Ok(self.add_constant(ty, constant))
    }

    fn not_a_constant<T>(&self, at: Cursor<'_>, ty: Type) -> Result<T> {
        let what = if self.in_body && !self.in_constant { "value" } else { "constant" };
        at.expected(&format!("a {what} of type {}", self.type_name(ty)))
    }

    fn zero(&mut self, ty: Type) -> Constant {
        match ty.kind() {
            TypeKind::Int(..=64) => Constant::Int(0),
            TypeKind::Int(bits) => {
                Constant::WideInt(self.words(&vec![0; bits.div_ceil(64) as usize]))
            }
            TypeKind::Ptr(_) => Constant::Null,
            _ if ty.is_float() => self.float_constant(ty, 0),
            _ => Constant::Zero,
        }
    }

    fn symbol_constant(&mut self, ty: Type) -> Result<Constant> {
        let (offset, symbol) = (self.cursor.offset(), self.cursor.symbol(&self.module.names)?);
        let found = Type::ptr(self.module[symbol].address_space);
        if found != ty {
            return self.wrong_value_type(offset, ty, found);
        }
        if self.module[symbol].name.starts_with(b"llvm.") {
            let name = self.cursor.spelling_at(offset);
            return fail(offset, format!("the intrinsic {name} has no address"));
        }
        Ok(Constant::Symbol { symbol, offset: 0 })
    }

    #[cold]
    pub(super) fn wrong_value_type<T>(
        &self,
        offset: u32,
        expected: Type,
        found: Type,
    ) -> Result<T> {
        let (expected, found) = (self.type_name(expected), self.type_name(found));
        fail(
            offset,
            format!("{} has type {found}, not {expected}", self.cursor.spelling_at(offset)),
        )
    }

    /// The string of a `c"..."` that starts at `offset`.
    pub(super) fn string_of_type(&mut self, ty: Type, offset: u32) -> Result<Vec<u8>> {
        let bytes = self.cursor.string()?;
        if self.types().array(ty) != Some((Type::I8, bytes.len() as u64)) {
            let (len, ty) = (bytes.len(), self.type_name(ty));
            return fail(offset, format!("the string has type `[{len} x i8]`, not {ty}"));
        }
        Ok(bytes.into_owned())
    }

    fn elements(&mut self, elements: &[Value]) -> Constant {
        let pool = &mut self.function.elements;
        pool.extend_from_slice(elements);
        Constant::Aggregate(List::new(pool.len() - elements.len()..pool.len()))
    }

    fn aggregate_constant(&mut self, ty: Type) -> Result<Constant> {
        let mut elements = Vec::new();
        let outer = std::mem::replace(&mut self.in_constant, true);
        self.members(ty, |parser, member| {
            elements.push(parser.constant(member.ty)?);
            Ok(())
        })?;
        self.in_constant = outer;
        Ok(self.elements(&elements))
    }

    /// Reads the brackets, commas and types of an array, struct or vector constant, and has `read`
    /// read each member. A lane's offset is not given.
    pub(super) fn members(
        &mut self,
        ty: Type,
        mut read: impl FnMut(&mut Self, Field) -> Result<()>,
    ) -> Result<()> {
        let start = self.cursor;
        let shape = ty.is_aggregate().then(|| &self.types().aggregate(ty).shape);
        let (open, close, count): (&[u8], &[u8], u64) = match (shape, ty.lanes()) {
            (Some(Shape::Array { len, .. }), _) => (b"[", b"]", *len),
            (Some(Shape::Struct { members, packed: false }), _) => {
                (b"{", b"}", members.len() as u64)
            }
            (Some(Shape::Struct { members, packed: true }), _) => {
                (b"<{", b"}>", members.len() as u64)
            }
            (_, Some(lanes)) => (b"<", b">", lanes.into()),
            _ => return self.not_a_constant(start, ty),
        };
        if !open.iter().all(|&bracket| self.cursor.eat(bracket)) {
            return self.not_a_constant(start, ty);
        }
        let mut index = 0;
        while self.cursor.next_item(index as usize, close[0])? {
            if index == count {
                let message = format!("{} has only {count} members", self.type_name(ty));
                return fail(self.cursor.offset(), message);
            }
            let lane = Field { ty: ty.scalar(), offset: 0, first_leaf: 0 };
            let member = self.types().member(ty, index).unwrap_or(lane);
            self.expect_type(member.ty)?;
            self.nested(|parser| read(parser, member))?;
            index += 1;
        }
        if index != count {
            let message = format!("{} has {count} members, not {index}", self.type_name(ty));
            return fail(start.offset(), message);
        }
        close[1..].iter().try_for_each(|&bracket| self.cursor.expect(bracket))
    }

    /// Folds what only renames an address; keeps the rest as an expression.
    pub(super) fn constant_expression(&mut self) -> Result<Value> {
        let outer = std::mem::replace(&mut self.in_constant, true);
        let mut inst = self.nested(Self::operation)?;
        self.in_constant = outer;
        self.cursor.expect(b')')?;
        let function = &*self.function;
        match inst.op {
            Op::Cast { op: CastOp::Bitcast, value } if function.type_of(value) == inst.ty => {
                return Ok(value);
            }
            Op::Gep { base, offset: more, indices } if indices.is_empty() && inst.ty.is_ptr() => {
                if let Some(Constant::Symbol { symbol, offset }) = function.constant(base) {
                    let bits = self.module.layout.index_bits(self.module[symbol].address_space);
                    let offset = literals::sign_extend(offset.wrapping_add(more) as u64, bits);
                    return Ok(self.add_constant(inst.ty, Constant::Symbol { symbol, offset }));
                }
            }
            _ => {}
        }
        let id = ExprId(function.exprs.len() as u32);
        inst.result = self.add_constant(inst.ty, Constant::Expr(id));
        self.function.exprs.push(inst);
        Ok(inst.result)
    }
}

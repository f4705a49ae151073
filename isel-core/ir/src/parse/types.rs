//! Reads types. A named type is read when first needed, so definitions may come in any order.

use super::*;
use crate::limits::*;
use crate::types::{F80_KEYWORD, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) enum NamedType {
    /// Defined at this offset.
    Unread(u32),
    Reading,
    Read(Type),
}

impl Cursor<'_> {
    /// `addrspace(N)`, if it is here.
    #[inline]
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let (offset, space) = (self.offset(), self.number()?);
        if space > MAX_ADDRESS_SPACE {
            return fail(
                offset,
                format!("the address space is over the limit of {MAX_ADDRESS_SPACE}"),
            );
        }
        self.expect(b')')?;
        Ok(Some(space))
    }

    #[inline(always)]
    fn may_be_at_pointer_suffix(&self) -> bool {
        matches!(self.peek(), b'*' | b'(' | b'a')
    }

    /// Eats what makes a typed pointer of the type before it: `*`, `addrspace(1)*`, `(i32)*`.
    fn pointer_suffix(&mut self) -> Result<Option<Type>> {
        let mut pointer = None;
        while self.may_be_at_pointer_suffix() {
            let mut ahead = *self;
            if ahead.peek() == b'(' {
                ahead.skip_group()?;
            }
            let space = ahead.address_space()?;
            if !ahead.eat(b'*') {
                break;
            }
            (*self, pointer) = (ahead, Some(Type::ptr(space.unwrap_or(0))));
        }
        Ok(pointer)
    }
}

impl Parser<'_, '_> {
    /// Any type. Of a function type it reads only the result, and stops at the `(`.
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let cursor = &mut self.cursor;
        let (ty, len) = match cursor.rest() {
            [b'p', b't', b'r', ..] => (Type::PTR, 3),
            [b'i', b'3', b'2', b' ', ..] => (Type::I32, 3),
            [b'i', b'6', b'4', b' ', ..] => (Type::I64, 3),
            [b'i', b'1'..=b'9', ..] => match cursor.peek_digits(1) {
                (bits, len @ ..=4) => (Type::int(bits as u32), len),
                _ => return self.uncommon_type(),
            },
            _ => return self.uncommon_type(),
        };
        let mut after = *cursor;
        after.advance(len);
        if !cursor.word_ends_at(len) || after.may_be_at_pointer_suffix() {
            return self.uncommon_type();
        }
        *cursor = after;
        Ok(ty)
    }

    #[inline(never)]
    fn uncommon_type(&mut self) -> Result<Type> {
        if !self.in_body && matches!(self.cursor.peek(), b'%' | b'[' | b'{' | b'<') {
            // What a typed pointer points to is not read: it may be the type being defined.
            let mut ahead = self.cursor;
            ahead.skip_item()?;
            if let Some(pointer) = ahead.pointer_suffix()? {
                self.cursor = ahead;
                return Ok(pointer);
            }
        }
        let base = match self.cursor.peek() {
            b'%' => self.named_type_use()?,
            b'[' | b'{' | b'<' => self.nested(|parser| parser.bracketed_type(None))?,
            _ => self.keyword_type()?,
        };
        Ok(self.cursor.pointer_suffix()?.unwrap_or(base))
    }

    fn keyword_type(&mut self) -> Result<Type> {
        let cursor = &mut self.cursor;
        let word = cursor.peek_word();
        let ty = match word {
            b"ptr" => {
                cursor.advance(word.len());
                return Ok(Type::ptr(cursor.address_space()?.unwrap_or(0)));
            }
            b"void" => Type::VOID,
            b"half" => Type::HALF,
            b"bfloat" => Type::BFLOAT,
            b"float" => Type::FLOAT,
            b"double" => Type::DOUBLE,
            b"fp128" => Type::FP128,
            b"label" => Type::LABEL,
            b"metadata" => Type::METADATA,
            b"token" => Type::TOKEN,
            [b'i', b'0'..=b'9', ..] if cursor.peek_digits(1).1 == word.len() => {
                let bits = cursor.peek_digits(1).0;
                if word.len() > 10 || !(1..=u64::from(MAX_INT_BITS)).contains(&bits) {
                    let name = cursor.spelling();
                    let message =
                        format!("{name} is outside the limit of 1 to {MAX_INT_BITS} bits");
                    return fail(cursor.offset(), message);
                }
                Type::int(bits as u32)
            }
            _ if word == F80_KEYWORD.as_bytes() => Type::F80,
            _ if is_foreign_type(word) => return cursor.unsupported("this type"),
            _ => return cursor.expected("a type"),
        };
        cursor.advance(word.len());
        Ok(ty)
    }

    fn named_type_use(&mut self) -> Result<Type> {
        let offset = self.cursor.offset();
        match self.module.names.types.get(&self.cursor.name()?) {
            Some(&index) => self.named_type(index, offset),
            None => {
                fail(offset, format!("the type {} is not defined", self.cursor.spelling_at(offset)))
            }
        }
    }

    /// Named type `index`, whose name is written at `offset`.
    pub(super) fn named_type(&mut self, index: usize, offset: u32) -> Result<Type> {
        let definition = match self.types().module.named[index] {
            NamedType::Read(ty) => return Ok(ty),
            NamedType::Unread(definition) => definition,
            NamedType::Reading => {
                let name = self.cursor.spelling_at(offset);
                return fail(offset, format!("the type {name} contains itself"));
            }
        };
        self.function.type_table.named[index] = NamedType::Reading;
        let name = self.cursor.spelling_at(offset).trim_matches('`').to_owned();
        let resume = std::mem::replace(&mut self.cursor, Cursor::new(self.module.text, definition));
        let mut ahead = self.cursor;
        ahead.eat(b'<');
        let ty = if self.cursor.eat_word("opaque") {
            self.intern(Shape::Opaque, Some(name), definition)?
        } else if ahead.peek() == b'{' {
            self.nested(|parser| parser.bracketed_type(Some(name)))?
        } else {
            self.nested(Self::member_type)?
        };
        self.cursor.expect_entity_end()?;
        self.cursor = resume;
        self.function.type_table.named[index] = NamedType::Read(ty);
        Ok(ty)
    }

    /// An array, a vector or a struct.
    fn bracketed_type(&mut self, name: Option<String>) -> Result<Type> {
        let offset = self.cursor.offset();
        if self.cursor.eat(b'[') {
            let len = self.cursor.number()?;
            self.cursor.expect_word("x")?;
            let element = self.member_type()?;
            self.cursor.expect(b']')?;
            return self.intern(Shape::Array { element, len }, None, offset);
        }
        let packed = self.cursor.eat(b'<');
        if !self.cursor.eat(b'{') {
            return self.vector_type();
        }
        let mut members = Vec::new();
        while self.cursor.next_item(members.len(), b'}')? {
            members.push(self.member_type()?);
        }
        if packed {
            self.cursor.expect(b'>')?;
        }
        self.intern(Shape::Struct { members: members.into(), packed }, name, offset)
    }

    fn vector_type(&mut self) -> Result<Type> {
        if self.cursor.at_word("vscale") {
            return self.cursor.unsupported("a scalable vector");
        }
        let (offset, lanes) = (self.cursor.offset(), self.cursor.number()?);
        if !(1..=MAX_VECTOR_LANES).contains(&lanes) {
            let message = format!("{lanes} lanes are outside the limit of 1 to {MAX_VECTOR_LANES}");
            return fail(offset, message);
        }
        self.cursor.expect_word("x")?;
        let is_scalar = |ty: Type| ty.is_primitive() && !ty.is_vector();
        let element = self.type_that(is_scalar, "an integer, float or pointer type")?;
        self.cursor.expect(b'>')?;
        Ok(Type::vector(element, lanes))
    }

    /// A type that memory can hold, if it has a size.
    pub(super) fn member_type(&mut self) -> Result<Type> {
        self.type_that(|ty| ty.is_primitive() || ty.is_aggregate(), "a type of data")
    }

    #[inline(always)]
    pub(super) fn type_that(&mut self, test: impl Fn(Type) -> bool, what: &str) -> Result<Type> {
        let (offset, ty) = (self.cursor.offset(), self.ty()?);
        if test(ty) { Ok(ty) } else { self.wrong_type(offset, what, ty) }
    }

    #[cold]
    pub(super) fn wrong_type<T>(&self, offset: u32, what: &str, found: Type) -> Result<T> {
        fail(offset, format!("expected {what}, found {}", self.type_name(found)))
    }

    #[cold]
    pub(super) fn mismatch<T>(&self, offset: u32, expected: Type, found: Type) -> Result<T> {
        self.wrong_type(offset, &format!("the type {}", self.type_name(expected)), found)
    }

    #[cold]
    pub(super) fn type_name(&self, ty: Type) -> String {
        format!("`{}`", self.types().name(ty))
    }

    #[inline]
    pub(super) fn sized_type(&mut self) -> Result<Type> {
        let (offset, ty) = (self.cursor.offset(), self.ty()?);
        self.check_sized(ty, offset).map(|()| ty)
    }

    #[inline]
    pub(super) fn check_sized(&self, ty: Type, offset: u32) -> Result<()> {
        if self.types().is_sized(ty) {
            Ok(())
        } else {
            self.wrong_type(offset, "a type with a size", ty)
        }
    }

    /// A type that a value can have.
    #[inline(never)]
    pub(super) fn value_type(&mut self) -> Result<Type> {
        let (offset, ty) = (self.cursor.offset(), self.ty()?);
        if !ty.is_primitive() {
            self.check_value_type(ty, offset)?;
        }
        Ok(ty)
    }

    pub(super) fn check_value_type(&self, ty: Type, offset: u32) -> Result<()> {
        if ty == Type::TOKEN {
            return fail(offset, "a value of type `token` is not supported");
        }
        self.check_sized(ty, offset)?;
        if ty.is_aggregate() && self.types().aggregate(ty).scalars > MAX_AGGREGATE_SCALARS {
            let name = self.type_name(ty);
            let limit = MAX_AGGREGATE_SCALARS;
            return fail(
                offset,
                format!("a value of type {name} is over the limit of {limit} scalars"),
            );
        }
        Ok(())
    }

    /// Reads the type that is written again before an operand, and must be `expected`.
    #[inline]
    pub(super) fn expect_type(&mut self, expected: Type) -> Result<()> {
        let (offset, found) = (self.cursor.offset(), self.ty()?);
        if found == expected { Ok(()) } else { self.mismatch(offset, expected, found) }
    }

    pub(super) fn intern(
        &mut self,
        shape: Shape,
        name: Option<String>,
        offset: u32,
    ) -> Result<Type> {
        let types = self.types();
        if name.is_none()
            && let Some(ty) = types.local.find(&shape).or_else(|| types.module.find(&shape))
        {
            return Ok(ty);
        }
        let aggregate = types.lay_out(shape, name).or_else(|why| fail(offset, why))?;
        Ok(self.function.type_table.add(aggregate, self.in_body))
    }
}

/// Whether `word` is one of the types that LLVM has for a single machine.
pub(super) fn is_foreign_type(word: &[u8]) -> bool {
    word == b"target" || ["_fp128", "_mmx", "_amx"].iter().any(|end| word.ends_with(end.as_bytes()))
}

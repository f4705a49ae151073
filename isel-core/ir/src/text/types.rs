//! Reads types. A named type is read when first needed, so definitions may come in any order.

use super::*;
use crate::limits::*;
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
    #[inline(never)]
    pub(super) fn ty(&mut self) -> Result<Type> {
        self.inline_type()
    }

    #[inline(always)]
    fn inline_type(&mut self) -> Result<Type> {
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
        if !self.b.is_in_body() && matches!(self.cursor.peek(), b'%' | b'[' | b'{' | b'<') {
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
                // More digits than this may have wrapped.
                let bits = if word.len() > 10 { u64::MAX } else { cursor.peek_digits(1).0 };
                self.b.int_type(bits, cursor.offset())?
            }
            _ if word == F80_KEYWORD.as_bytes() => Type::F80,
            _ if is_foreign_type(word) => return cursor.unsupported("this type"),
            _ => return cursor.expected("a type"),
        };
        cursor.advance(word.len());
        Ok(ty)
    }

    pub(super) fn named_type_use(&mut self) -> Result<Type> {
        let offset = self.cursor.offset();
        let Some((definition, known)) = self.source.types.get(&self.cursor.name()?) else {
            return fail(
                offset,
                format!("the type {} is not defined", self.cursor.spelling_at(offset)),
            );
        };
        if let Some(&ty) = known.get() {
            return Ok(ty);
        }
        let name = self.cursor.spelling_at(offset);
        if self.open_types.contains(definition) {
            return fail(offset, format!("the type {name} contains itself"));
        }
        self.open_types.push(*definition);
        let resume =
            std::mem::replace(&mut self.cursor, Cursor::new(self.source.text, *definition));
        let ty = self.type_definition(name.trim_matches('`').to_owned())?;
        self.cursor = resume;
        self.open_types.pop();
        Ok(*known.get_or_init(|| ty))
    }

    /// What follows `%name = type`.
    fn type_definition(&mut self, name: String) -> Result<Type> {
        let (offset, mut ahead) = (self.cursor.offset(), self.cursor);
        ahead.eat(b'<');
        let ty = if self.cursor.eat_word("opaque") {
            self.b.opaque_type(name, offset)?
        } else if ahead.peek() == b'{' {
            self.nested(|parser| parser.bracketed_type(Some(name)))?
        } else {
            self.nested(Self::located_type).and_then(|ty| self.b.member_type(ty))?
        };
        self.cursor.expect_entity_end().map(|()| ty)
    }

    /// An array, a vector or a struct.
    fn bracketed_type(&mut self, name: Option<String>) -> Result<Type> {
        let offset = self.cursor.offset();
        if self.cursor.eat(b'[') {
            let len = self.cursor.number()?;
            self.cursor.expect_word("x")?;
            let element = self.located_type()?;
            self.cursor.expect(b']')?;
            return self.b.array_type(len, element, offset);
        }
        let packed = self.cursor.eat(b'<');
        if !self.cursor.eat(b'{') {
            return self.vector_type();
        }
        let mut members = Vec::new();
        while self.cursor.next_item(members.len(), b'}')? {
            members.push(self.located_type()?);
        }
        if packed {
            self.cursor.expect(b'>')?;
        }
        self.b.struct_type(&members, packed, name, offset)
    }

    fn vector_type(&mut self) -> Result<Type> {
        if self.cursor.at_word("vscale") {
            return self.cursor.unsupported("a scalable vector");
        }
        let (offset, lanes) = (self.cursor.offset(), self.cursor.number()?);
        self.cursor.expect_word("x")?;
        let element = self.located_type()?;
        self.cursor.expect(b'>')?;
        self.b.vector_type((lanes, offset), element)
    }

    #[inline(always)]
    pub(super) fn located_type(&mut self) -> Result<TypeAt> {
        let offset = self.cursor.offset();
        Ok((self.ty()?, offset))
    }

    /// A type that a value can have, which must be known before the value is read.
    #[inline(never)]
    pub(super) fn value_type(&mut self) -> Result<Type> {
        let (offset, ty) = (self.cursor.offset(), self.inline_type()?);
        self.b.check_value_type(ty, offset).map(|()| ty)
    }

    /// Reads the type that is written before a member of a constant, and must be `expected`.
    #[inline]
    pub(super) fn expect_type(&mut self, expected: Type) -> Result<()> {
        let (offset, found) = (self.cursor.offset(), self.ty()?);
        if found == expected { Ok(()) } else { self.b.mismatch(offset, expected, found) }
    }
}

/// Whether `word` is one of the types that LLVM has for a single machine.
pub(super) fn is_foreign_type(word: &[u8]) -> bool {
    word == b"target" || ["_fp128", "_mmx", "_amx"].iter().any(|end| word.ends_with(end.as_bytes()))
}

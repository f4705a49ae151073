//! Reads calling conventions, alignments and attributes. An unknown attribute is never skipped.

use super::*;
use crate::attribute_names::{ParamAttr, function_attr, param_attr};

impl<'a> Cursor<'a> {
    /// `N`, `(N)` or `=N`, after `align` or `alignstack`.
    #[inline]
    pub fn alignment(&mut self) -> Result<Align> {
        let in_parentheses = !self.eat(b'=') && self.eat(b'(');
        let offset = self.offset();
        let Some(align) = Align::from_bytes(self.number()?) else {
            let limit = limits::MAX_ALIGN;
            return fail(
                offset,
                format_args!("an alignment must be a power of two, at most {limit}"),
            );
        };
        if in_parentheses {
            self.expect(b')')?;
        }
        Ok(align)
    }

    /// The set of conventions is open, so it goes by the shape of the word: `fastcc`, `spir_func`.
    pub fn calling_convention(&mut self) -> Result<CallConv> {
        let word = self.peek_word();
        if matches!(word, b"cc" | [b'c', b'c', b'0'..=b'9', ..]) {
            self.advance(2);
            return Ok(match self.number::<u32>()? {
                0 => CallConv::C,
                8 => CallConv::FAST,
                9 => CallConv::COLD,
                number => CallConv::named(format!("cc{number}").as_bytes()).expect("it is short"),
            });
        }
        let is_convention = word.ends_with(b"cc")
            || word.contains(&b'_')
                && param_attr(word).is_none()
                && word != F80_KEYWORD.as_bytes()
                && !types::is_foreign_type(word);
        Ok(if is_convention { self.keyword(CallConv::named) } else { None }.unwrap_or_default())
    }

    /// `"key"` or `"key"="value"`.
    fn string_attribute(&mut self) -> Result<StringAttr<'a>> {
        let (offset, key) = (self.offset(), self.text_string()?);
        let value = if self.eat(b'=') { self.text_string()? } else { "".into() };
        Ok(StringAttr { key, value, location: offset })
    }

    /// Adds to `attrs` the function attributes that are spelled out here, as opposed to in a group.
    pub fn function_attributes<'s>(&mut self, attrs: &mut FnAttrs<'s>) -> Result<()>
    where
        'a: 's,
    {
        // After a call, the next block's label may look like an attribute.
        while matches!(self.peek(), b'"' | b'a'..=b'z') && !self.at_label() {
            if self.peek() == b'"' {
                attrs.strings.push(self.string_attribute()?);
            } else if self.eat_word("align") {
                attrs.align = Some(self.alignment()?);
            } else if self.eat_word("alignstack") {
                attrs.stack_align = Some(self.alignment()?);
            } else {
                if self.rest().starts_with(b"memory(none)") {
                    attrs.flags |= FnFlags::READNONE;
                }
                let Some(flags) = self.keyword(function_attr) else { break };
                attrs.flags |= flags;
                if self.peek() == b'(' {
                    self.skip_group()?;
                }
            }
        }
        Ok(())
    }

    /// `{ attributes }`
    pub fn attribute_group(&mut self, attrs: &mut FnAttrs<'a>) -> Result<()> {
        self.expect(b'{')?;
        self.function_attributes(attrs)?;
        if !self.eat(b'}') {
            return self.expected("a known function attribute");
        }
        self.expect_entity_end()
    }
}

impl<'a> Parser<'_, 'a> {
    /// `#N`, if it is here. As in LLVM, a group that is not defined is empty.
    #[inline]
    pub(super) fn group_reference(&mut self) -> Result<Option<AttrsId>> {
        if self.cursor.peek() != b'#' || !self.cursor.peek_at(1).is_ascii_digit() {
            return Ok(None);
        }
        self.cursor.advance(1);
        let group = self.source.attribute_groups.get(&self.cursor.number()?);
        Ok(Some(group.copied().unwrap_or_default()))
    }

    #[inline]
    pub(super) fn param_attributes(&mut self) -> Result<ParamAttrs> {
        let mut attrs = ParamAttrs::default();
        loop {
            if self.cursor.peek() == b'"' {
                let StringAttr { key, location, .. } = self.cursor.string_attribute()?;
                self.b.mention(MentionKind::ParameterAttribute, key.as_bytes(), location);
                continue;
            }
            if self.cursor.eat_word("noundef") {
                continue;
            }
            match self.cursor.keyword(param_attr) {
                None => return Ok(attrs),
                Some(ParamAttr::Align) => attrs.align = Some(self.cursor.alignment()?),
                Some(ParamAttr::StackAlign) => attrs.stack_align = Some(self.cursor.alignment()?),
                Some(ParamAttr::Flag(ParamFlags::BYVAL)) => self.byval(&mut attrs)?,
                Some(attr) => {
                    if let ParamAttr::Flag(flag) = attr {
                        attrs.flags |= flag;
                    }
                    if self.cursor.peek() == b'(' {
                        self.cursor.skip_group()?;
                    }
                }
            }
        }
    }

    fn byval(&mut self, attrs: &mut ParamAttrs) -> Result<()> {
        self.cursor.expect(b'(')?;
        let ty = self.located_type()?;
        self.b.pass_by_value(attrs, ty)?;
        self.cursor.expect(b')')
    }

    /// `[attributes] [addrspace(N)] type`: the result of a function or a call.
    pub(super) fn result_type(&mut self) -> Result<(TypeAt, ParamAttrs, Option<u32>)> {
        let (attrs, address_space) = (self.param_attributes()?, self.cursor.address_space()?);
        Ok((self.located_type()?, attrs, address_space))
    }
}

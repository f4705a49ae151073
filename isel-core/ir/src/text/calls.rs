//! Reads calls.

use super::*;
use crate::build::{CallParts, CallTarget, intrinsic_name};
use smallvec::SmallVec;

type Arguments = SmallVec<[(Operand, ParamAttrs); 8]>;

impl<'p> Parser<'p, '_> {
    pub(super) fn tail_call(&mut self, tail: Tail, flags: &mut Flags) -> Result<Option<Operation>> {
        self.cursor.expect_word("call")?;
        self.call(tail, flags)
    }

    /// `None` for a call of `llvm.dbg.*`.
    pub(super) fn call(&mut self, tail: Tail, flags: &mut Flags) -> Result<Option<Operation>> {
        *flags = self.flags(Flags::FAST);
        let conv = self.cursor.calling_convention()?;
        let (result, result_attrs, space) = self.result_type()?;
        let (mut parameters, mut arguments) = (SmallVec::new(), Arguments::new());
        let is_variadic = self.parameter_types(&mut parameters)?;
        let space = space.unwrap_or(self.b.module().layout.program_address_space);
        let target = self.callee(Type::ptr(space))?;
        let intrinsic = self.b.intrinsic_of(&target);
        let binding = intrinsic.and_then(|name| name.strip_prefix("dbg.").map(String::from));
        let location = self.cursor.offset();
        if self.cursor.peek() != b'(' {
            return self.cursor.expected("`(`");
        }
        if let Some(kind) = binding.filter(|_| result.0 == Type::VOID) {
            self.locals.has_bound = self.binding(kind.as_bytes())?;
            return self.call_attributes().map(|_| None);
        }
        self.arguments(tail == Tail::MustTail && is_variadic == Some(true), &mut arguments)?;
        let (attributes, group) = self.call_attributes()?;
        if self.cursor.peek() == b'[' {
            let mut tag = self.cursor;
            tag.advance(1);
            let offset = tag.offset();
            self.b.check_bundle(&target, &tag.string()?, offset)?;
            self.cursor.skip_group()?;
        }
        let (parameters, arguments) =
            (is_variadic.map(|more| (&parameters[..], more)), &arguments[..]);
        let parts = CallParts {
            target,
            result,
            result_attrs,
            parameters,
            arguments,
            location,
            conv,
            tail,
            group,
            attributes,
        };
        self.b.call(parts).map(Some)
    }

    /// The call of an `invoke`. Its labels wait in `exits` until that has been appended.
    pub(super) fn invoke(&mut self, flags: &mut Flags) -> Result<Operation> {
        let call = self.call(Tail::None, flags)?;
        self.cursor.expect_word("to")?;
        let normal = self.target()?;
        self.cursor.expect_word("unwind")?;
        self.locals.exits = Some(body::Exits::Invoke([normal, self.target()?]));
        call.map_or_else(|| fail(normal.location, "this intrinsic cannot be invoked"), Ok)
    }

    pub(super) fn landing_pad(&mut self) -> Result<Operation> {
        let (ty, mut clauses) = (self.located_value_type()?, Vec::new());
        // The next block's label may look like one of these.
        let eat = |this: &mut Self, word| !this.cursor.at_label() && this.cursor.eat_word(word);
        let is_cleanup = eat(self, "cleanup");
        loop {
            let is_filter = eat(self, "filter");
            if !is_filter && !eat(self, "catch") {
                return self.b.landing_pad(ty, is_cleanup, &clauses);
            }
            clauses.push((self.typed_operand()?, is_filter));
        }
    }

    /// The same as [`Self::invoke`], for a `callbr`.
    pub(super) fn call_with_exits(&mut self, flags: &mut Flags) -> Result<Option<Operation>> {
        let call = self.call(Tail::None, flags)?;
        self.cursor.expect_word("to")?;
        let mut exits = vec![self.target()?];
        self.cursor.expect(b'[')?;
        while self.cursor.next_item(exits.len() - 1, b']')? {
            exits.push(self.target()?);
        }
        self.locals.exits = Some(body::Exits::Asm(exits));
        call.map_or_else(|| self.cursor.expected("inline assembly"), |call| Ok(Some(call)))
    }

    /// If the call spells out its function type, reads the parameters and says whether it is variadic.
    fn parameter_types(&mut self, types: &mut SmallVec<[Type; 8]>) -> Result<Option<bool>> {
        if !self.cursor.eat(b'(') {
            return Ok(None);
        }
        while self.cursor.next_item(types.len(), b')')? {
            if self.cursor.eat_word("...") {
                return self.cursor.expect(b')').map(|()| Some(true));
            }
            types.push(self.ty()?);
        }
        Ok(Some(false))
    }

    fn callee(&mut self, pointer: Type) -> Result<CallTarget> {
        if self.cursor.peek() == b'@' {
            let mut start = self.cursor;
            return self.cursor.symbol(self.source).map(CallTarget::Symbol).or_else(|error| {
                let Ok(Name::Text(name)) = start.name() else { return Err(error) };
                intrinsic_name(&name).ok_or(error)?;
                self.cursor = start;
                Ok(CallTarget::Intrinsic(String::from_utf8_lossy(&name).into_owned()))
            });
        }
        if self.cursor.eat_word("asm") {
            return self.inline_asm().map(CallTarget::Asm);
        }
        self.operand((pointer, self.cursor.offset())).map(CallTarget::Pointer)
    }

    fn inline_asm(&mut self) -> Result<InlineAsm> {
        let cursor = &mut self.cursor;
        let side_effects = cursor.eat_word("sideeffect");
        let align_stack = cursor.eat_word("alignstack");
        let is_intel = cursor.eat_word("inteldialect");
        if cursor.at_word("unwind") {
            return cursor.unsupported("inline assembly that unwinds");
        }
        let text = cursor.string()?.into_owned();
        cursor.expect(b',')?;
        let constraints = cursor.text_string()?.into_owned();
        Ok(InlineAsm { text, constraints, side_effects, align_stack, is_intel })
    }

    /// `(arguments)`, which may end in `...` if the call `forwards` its caller's.
    fn arguments(&mut self, forwards: bool, arguments: &mut Arguments) -> Result<()> {
        self.cursor.advance(1);
        while self.cursor.next_item(arguments.len(), b')')? {
            if self.cursor.at_word("...") {
                if !forwards {
                    return self
                        .cursor
                        .expected("an argument: only a variadic `musttail` call has `...`");
                }
                self.cursor.eat_word("...");
                return self.cursor.expect(b')');
            }
            let (ty, attrs) = (self.located_type()?, self.param_attributes()?);
            let value = match ty {
                (Type::METADATA, location) => {
                    Operand { value: self.metadata_operand()?, location, type_location: location }
                }
                _ => self.b.check_value_type(ty.0, ty.1).and_then(|()| self.operand(ty))?,
            };
            arguments.push((value, attrs));
        }
        Ok(())
    }

    fn metadata_operand(&mut self) -> Result<Value> {
        let wrapped = match self.cursor.peek() {
            b'!' if self.cursor.peek_at(1) == b'"' => {
                self.cursor.advance(1);
                return Ok(self.b.metadata_text(&self.cursor.string()?));
            }
            b'!' => self.cursor.skip_metadata().map(|()| None)?,
            _ => Some(self.typed_operand()?),
        };
        Ok(self.b.metadata(wrapped))
    }

    /// The last group, and all the rest.
    fn call_attributes(&mut self) -> Result<(FnAttrs<'p>, AttrsId)> {
        let (module, mut own, mut last_group) =
            (self.b.module(), FnAttrs::default(), AttrsId::default());
        loop {
            self.cursor.function_attributes(&mut own)?;
            let Some(group) = self.group_reference()? else { break };
            own.flags |= module[group].flags;
            own.strings.extend_from_slice(&module[last_group].strings);
            last_group = group;
        }
        Ok((own, last_group))
    }
}

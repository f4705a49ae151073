//! Reads and type-checks calls.

use super::instructions::Typed;
use super::*;

/// Stands for a call of `llvm.dbg.*` until its block drops it.
pub(super) const DEBUG_CALL: Op = Op::Call(CallId(u32::MAX));

impl Parser<'_, '_> {
    pub(super) fn tail_call(&mut self, tail: Tail, flags: &mut Flags) -> Result<Typed> {
        self.cursor.expect_word("call")?;
        self.call(tail, flags)
    }

    pub(super) fn call(&mut self, tail: Tail, flags: &mut Flags) -> Result<Typed> {
        *flags = self.flags(Flags::FAST);
        let conv = self.cursor.calling_convention()?;
        let offset = self.cursor.offset();
        let (ty, result_attrs, space) = self.result_type()?;
        if ty != Type::VOID {
            self.check_value_type(ty, offset)?;
        }
        let variadic = self.parameter_types()?;
        let callee =
            self.callee(Type::ptr(space.unwrap_or(self.module.layout.program_address_space)))?;
        let header = match callee {
            Callee::Direct(symbol) => self.module[symbol].function(),
            _ => None,
        };
        let undeclared = match callee {
            Callee::Undeclared(index) => Some(self.function.undeclared[index as usize].1.clone()),
            _ => None,
        };
        let intrinsic =
            header.and_then(|header| header.intrinsic.as_deref()).or(undeclared.as_deref());
        if self.cursor.peek() != b'(' {
            return self.cursor.expected("`(`");
        }
        if ty == Type::VOID && intrinsic.is_some_and(|name| name.starts_with("dbg.")) {
            self.cursor.skip_group()?;
            self.call_attributes()?;
            return Ok((DEBUG_CALL, ty));
        }
        let args = self.arguments(variadic, intrinsic.is_some(), tail)?;
        let first_own = self.function.call_attributes.len() as u32;
        let fixed_args =
            (variadic == Some(true)).then_some(self.function.scratch.param_types.len() as u32);
        let (flags, group) = self.call_attributes()?;
        if self.cursor.peek() == b'[' {
            if intrinsic != Some("assume") {
                let mut tag = self.cursor;
                tag.advance(1);
                return tag.unsupported("an operand bundle");
            }
            self.cursor.skip_group()?;
        }
        let own_attributes = (first_own, self.function.call_attributes.len() as u32);
        let mut call = Call {
            callee,
            args,
            fixed_args,
            result_attrs,
            conv,
            tail,
            flags,
            group,
            own_attributes,
        };
        if let Some(header) = header {
            call.flags |= self.module[header.attrs].flags;
            self.inherit_attributes(&mut call, ty, &header.signature);
        }
        self.function.calls.push(call);
        Ok((Op::Call(CallId(self.function.calls.len() as u32 - 1)), ty))
    }

    /// If the call spells out its function type, reads the parameters into the working space and
    /// says whether it is variadic.
    fn parameter_types(&mut self) -> Result<Option<bool>> {
        if !self.cursor.eat(b'(') {
            return Ok(None);
        }
        self.function.scratch.param_types.clear();
        while self.cursor.next_item(self.function.scratch.param_types.len(), b')')? {
            if self.cursor.eat_word("...") {
                return self.cursor.expect(b')').map(|()| Some(true));
            }
            let ty = self.ty()?;
            self.function.scratch.param_types.push(ty);
        }
        Ok(Some(false))
    }

    fn callee(&mut self, pointer: Type) -> Result<Callee> {
        if self.cursor.peek() == b'@' {
            let mut start = self.cursor;
            return self.cursor.symbol(&self.module.names).map(Callee::Direct).or_else(|error| {
                // An intrinsic needs no declaration.
                let Ok(Name::Text(name)) = start.name() else { return Err(error) };
                let base = globals::intrinsic_name(&name).ok_or(error)?;
                self.cursor = start;
                self.function.undeclared.push((String::from_utf8_lossy(&name).into_owned(), base));
                Ok(Callee::Undeclared(self.function.undeclared.len() as u32 - 1))
            });
        }
        if self.cursor.eat_word("asm") {
            return self.inline_asm();
        }
        let value = self.value(pointer)?;
        Ok(match self.function.constant(value) {
            Some(Constant::Symbol { symbol, offset: 0 }) => Callee::Direct(symbol),
            _ => Callee::Indirect(value),
        })
    }

    fn inline_asm(&mut self) -> Result<Callee> {
        let cursor = &mut self.cursor;
        let side_effects = cursor.eat_word("sideeffect");
        let align_stack = cursor.eat_word("alignstack");
        if cursor.at_word("inteldialect") || cursor.at_word("unwind") {
            return cursor.unsupported("this kind of inline assembly");
        }
        let text = cursor.string()?.into_owned();
        cursor.expect(b',')?;
        let constraints = cursor.text_string()?.into_owned();
        self.function.asms.push(InlineAsm { text, constraints, side_effects, align_stack });
        Ok(Callee::Asm(AsmId(self.function.asms.len() as u32 - 1)))
    }

    /// `(arguments)`, checked against what [`Self::parameter_types`] read, if anything.
    fn arguments(
        &mut self,
        variadic: Option<bool>,
        is_intrinsic: bool,
        tail: Tail,
    ) -> Result<List<Arg>> {
        let (open, start) = (self.cursor.offset(), self.function.args.len());
        self.cursor.advance(1);
        while self.cursor.next_item(self.function.args.len() - start, b')')? {
            if self.cursor.at_word("...") {
                if tail != Tail::MustTail || variadic != Some(true) {
                    return self
                        .cursor
                        .expected("an argument: only a variadic `musttail` call has `...`");
                }
                self.cursor.eat_word("...");
                self.cursor.expect(b')')?;
                break;
            }
            let (offset, ty) = (self.cursor.offset(), self.ty()?);
            if variadic.is_some()
                && let Some(&expected) =
                    self.function.scratch.param_types.get(self.function.args.len() - start)
                && expected != ty
            {
                return self.mismatch(offset, expected, ty);
            }
            let attrs = self.param_attributes()?;
            self.check_attributes(attrs, ty, offset)?;
            let value = if ty == Type::METADATA && is_intrinsic {
                self.metadata_operand()?
            } else {
                self.check_value_type(ty, offset)?;
                self.value(ty)?
            };
            self.function.args.push(Arg { value, attrs });
        }
        let (given, needed) =
            (self.function.args.len() - start, self.function.scratch.param_types.len());
        if variadic.is_some_and(|variadic| given < needed || given > needed && !variadic) {
            return fail(
                open,
                format!("the call's type has {needed} parameters, but it passes {given}"),
            );
        }
        Ok(List::new(start..self.function.args.len()))
    }

    fn metadata_operand(&mut self) -> Result<Value> {
        if self.cursor.peek() == b'!' {
            self.cursor.skip_metadata()?;
        } else {
            self.typed_value()?;
        }
        Ok(self.add_constant(Type::METADATA, Constant::Metadata))
    }

    fn call_attributes(&mut self) -> Result<(FnFlags, AttrsId)> {
        let (mut own, mut last_group) = (FnAttrs::default(), AttrsId::default());
        loop {
            self.cursor.function_attributes(&mut own)?;
            let Some(group) = self.group_reference()? else { break };
            own.flags |= self.module[group].flags;
            own.strings.extend_from_slice(&self.module[last_group].strings);
            last_group = group;
        }
        for StringAttr { key, value, offset } in own.strings {
            let (key, value) = (key.into_owned().into(), value.into_owned().into());
            self.function.call_attributes.push(StringAttr { key, value, offset });
        }
        Ok((own.flags, last_group))
    }

    /// Merges in the callee's parameter and result attributes, if the call has the callee's type.
    fn inherit_attributes(&mut self, call: &mut Call, result: Type, callee: &Signature) {
        let Function { args, values, .. } = &mut *self.function;
        let args = &mut args[call.args.range()];
        let same_type = callee.result == result
            && callee.variadic == call.fixed_args.is_some()
            && callee.params.len() == call.fixed_args.map_or(args.len(), |fixed| fixed as usize)
            && callee
                .params
                .iter()
                .zip(&*args)
                .all(|(param, arg)| param.ty == values[arg.value.index()].ty);
        if same_type {
            inherit(&mut call.result_attrs, callee.result_attrs);
            for (arg, param) in args.iter_mut().zip(&callee.params) {
                inherit(&mut arg.attrs, param.attrs);
            }
        }
    }
}

/// Where the two disagree, the call's own attribute wins.
fn inherit(own: &mut ParamAttrs, mut callee: ParamAttrs) {
    let extension = ParamFlags::ZEROEXT | ParamFlags::SIGNEXT;
    if own.flags.intersects(extension) {
        callee.flags -= extension;
    }
    if !own.flags.contains(ParamFlags::BYVAL) {
        own.byval_size = callee.byval_size;
    }
    own.flags |= callee.flags;
    own.align = own.align.or(callee.align);
    own.stack_align = own.stack_align.or(callee.stack_align);
}

//! Calls, and the attributes of parameters.

use super::*;

pub enum CallTarget {
    Symbol(SymbolId),
    /// An intrinsic needs no declaration. This is its full name.
    Intrinsic(String),
    Pointer(Operand),
    Asm(InlineAsm),
}

pub struct CallParts<'c> {
    pub target: CallTarget,
    pub result: TypeAt,
    pub result_attrs: ParamAttrs,
    /// If the call gives its function's type: the parameters, and whether it is variadic.
    pub parameters: Option<(&'c [Type], bool)>,
    pub arguments: &'c [(Operand, ParamAttrs)],
    /// Of the list of arguments.
    pub location: Location,
    pub conv: CallConv,
    pub tail: Tail,
    pub group: AttrsId,
    /// The flags of all its attributes, and the strings that are not the group's.
    pub attributes: FnAttrs<'c>,
}

impl Builder<'_, '_> {
    /// The name of the intrinsic that is called, as in [`FunctionHeader::intrinsic`].
    #[inline]
    pub fn intrinsic_of(&self, target: &CallTarget) -> Option<std::borrow::Cow<'_, str>> {
        match target {
            CallTarget::Symbol(symbol) => {
                self.module[*symbol].function()?.intrinsic.as_deref().map(Into::into)
            }
            CallTarget::Intrinsic(name) => intrinsic_name(name.as_bytes()).map(Into::into),
            _ => None,
        }
    }

    #[inline]
    pub fn call(&mut self, parts: CallParts<'_>) -> Result<Operation> {
        let CallParts { result: (ty, at), result_attrs, conv, tail, group, .. } = parts;
        if ty != Type::VOID {
            self.check_value_type(ty, at)?;
        }
        self.check_result_attributes(result_attrs, (ty, at))?;
        let args = self.arguments(&parts)?;
        let callee = self.callee(parts.target, parts.location)?;

        let pool = &mut self.function.call_attributes;
        let first_own = pool.len() as u32;
        for StringAttr { key, value, location } in parts.attributes.strings {
            let (key, value) = (key.into_owned().into(), value.into_owned().into());
            pool.push(StringAttr { key, value, location });
        }
        let own_attributes = (first_own, pool.len() as u32);
        let fixed_args = parts.parameters.filter(|each| each.1).map(|each| each.0.len() as u32);
        let flags = parts.attributes.flags;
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
        if let Callee::Direct(symbol) = callee
            && let Some(header) = self.module[symbol].function()
        {
            call.flags |= self.module[header.attrs].flags;
            self.inherit_attributes(&mut call, ty, &header.signature);
        }
        self.function.calls.push(call);
        Ok(Operation { op: Op::Call(CallId(self.function.calls.len() as u32 - 1)), ty })
    }

    #[inline]
    fn callee(&mut self, target: CallTarget, location: Location) -> Result<Callee> {
        Ok(match target {
            CallTarget::Symbol(symbol) => Callee::Direct(symbol),
            CallTarget::Intrinsic(name) => {
                let Some(base) = intrinsic_name(name.as_bytes()) else {
                    return fail(location, format!("`@{name}` is not an intrinsic"));
                };
                self.function.undeclared.push((name, base));
                Callee::Undeclared(self.function.undeclared.len() as u32 - 1)
            }
            CallTarget::Pointer(address) => match self.function.constant(address.value) {
                Some(Constant::Symbol { symbol, offset: 0 }) => Callee::Direct(symbol),
                _ => Callee::Indirect(self.pointer(address)?),
            },
            CallTarget::Asm(asm) => {
                self.function.asms.push(asm);
                Callee::Asm(AsmId(self.function.asms.len() as u32 - 1))
            }
        })
    }

    #[inline]
    fn arguments(&mut self, parts: &CallParts<'_>) -> Result<List<Arg>> {
        let (start, (parameters, is_variadic)) =
            (self.function.args.len(), parts.parameters.unwrap_or((&[], true)));
        for (index, &(argument, attrs)) in parts.arguments.iter().enumerate() {
            let (ty, at) = (self.read(argument), argument.type_location);
            if let Some(&expected) = parameters.get(index).filter(|&&expected| expected != ty) {
                return self.mismatch(at, expected, ty);
            }
            self.check_attributes(attrs, (ty, at))?;
            if ty != Type::METADATA || self.intrinsic_of(&parts.target).is_none() {
                self.check_value_type(ty, at)?;
            }
            self.function.args.push(Arg { value: argument.value, attrs });
        }
        let (given, needed) = (parts.arguments.len(), parameters.len());
        if given < needed || given > needed && !is_variadic {
            return fail(
                parts.location,
                format!("the call's type has {needed} parameters, but it passes {given}"),
            );
        }
        Ok(List::new(start..self.function.args.len()))
    }

    /// Refuses an operand bundle, unless it only speaks to the optimizer.
    pub fn check_bundle(&self, target: &CallTarget, tag: &[u8], location: Location) -> Result<()> {
        let intrinsic = self.intrinsic_of(target);
        if matches!(intrinsic.as_deref(), Some("assume" | "donothing" | "sideeffect")) {
            return Ok(());
        }
        let tag = String::from_utf8_lossy(tag);
        fail(location, format!("an operand bundle (`\"{tag}\"`) is not supported"))
    }

    /// Ends the block after the call of a `callbr`, with a switch on how its assembly has left.
    pub fn leave_asm(&mut self, exits: &[Target], location: Location) -> Result<()> {
        let is_asm = |call: &Call| match call.callee {
            Callee::Asm(asm) => {
                self.function[asm]
                    .constraints
                    .split(',')
                    .filter(|each| each.starts_with('!'))
                    .count()
                    + 1
                    == exits.len()
            }
            _ => false,
        };
        let Some(&call) = self.function.calls.last().filter(|call| is_asm(call)) else {
            return fail(
                location,
                "`callbr` needs inline assembly, with a constraint `!i` for each label",
            );
        };
        let (args, ty) = (List::new(0..0), Type::int(32));
        self.function.calls.push(Call {
            callee: Callee::AsmExit,
            args,
            own_attributes: (0, 0),
            group: AttrsId::default(),
            ..call
        });
        let op = Op::Call(CallId(self.function.calls.len() as u32 - 1));
        let operand = |value| Operand { value, location, type_location: location };
        let exit = operand(self.append(Operation { op, ty }, Flags::empty(), location, None)?);
        let case =
            |(number, &target)| Ok((operand(self.number((ty, location), &[number])?), target));
        let cases = (0..).zip(exits).skip(1).map(case).collect::<Result<Vec<_>>>()?;
        let switch = self.switch(exit, exits[0], &cases)?;
        self.append(switch, Flags::empty(), location, None).map(drop)
    }

    /// Adds `byval(ty)`.
    pub fn pass_by_value(&self, attrs: &mut ParamAttrs, at: TypeAt) -> Result<()> {
        let (ty, limit) = (self.sized_type(at)?, limits::MAX_DATA_BYTES);
        let size = self.types().alloc_size(ty);
        if size > limit {
            return fail(at.1, format!("the `byval` type is over the limit of {limit} bytes"));
        }
        attrs.flags |= ParamFlags::BYVAL;
        attrs.byval_size = size as u32;
        attrs.align.get_or_insert(self.types().abi_align(ty));
        Ok(())
    }

    /// Refuses attributes that make no sense on the type.
    #[inline]
    pub(super) fn check_attributes(&self, attrs: ParamAttrs, (ty, location): TypeAt) -> Result<()> {
        let extension = ParamFlags::ZEROEXT | ParamFlags::SIGNEXT;
        if attrs.flags.is_empty() {
            Ok(())
        } else if attrs.flags.contains(extension) {
            fail(location, "`zeroext` and `signext` exclude each other")
        } else if attrs.flags.intersects(extension) && !ty.scalar().is_int() {
            self.wrong_type(location, "an integer type for `zeroext` or `signext`", ty)
        } else if attrs.flags.intersects(ParamFlags::BYVAL | ParamFlags::SRET) && !ty.is_ptr() {
            self.wrong_type(location, "a pointer type for `byval` or `sret`", ty)
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn check_result_attributes(&self, attrs: ParamAttrs, ty: TypeAt) -> Result<()> {
        if attrs.flags.intersects(ParamFlags::BYVAL | ParamFlags::SRET | ParamFlags::NEST) {
            return fail(ty.1, "`byval`, `sret` and `nest` do not apply to a result");
        }
        self.check_attributes(attrs, ty)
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

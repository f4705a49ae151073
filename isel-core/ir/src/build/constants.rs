//! Constants. Each mention of one is a new value.

use super::*;

impl Builder<'_, '_> {
    #[inline]
    pub(super) fn add_constant(&mut self, ty: Type, constant: Constant) -> Value {
        self.add_value(ty, Def::Const(constant))
    }

    /// An integer or a float, from its bits: the lowest word first, and truncated or zero-extended.
    #[inline(always)]
    pub fn number(&mut self, (ty, location): TypeAt, words: &[u64]) -> Result<Value> {
        if !ty.is_int() && !ty.is_float() {
            return self.wrong_type(location, "an integer or float type", ty);
        }
        let constant = match ty.scalar_bits() {
            bits @ ..=64 => {
                let low = truncate(words.first().copied().unwrap_or(0), bits);
                if ty.is_int() { Constant::Int(low) } else { Constant::Float(low) }
            }
            _ => self.wide_number(ty, words),
        };
        Ok(self.add_constant(ty, constant))
    }

    fn wide_number(&mut self, ty: Type, words: &[u64]) -> Constant {
        let (pool, bits) = (&mut self.function.words, ty.scalar_bits());
        let start = pool.len();
        let word = |index: u32| {
            truncate(words.get(index as usize).copied().unwrap_or(0), bits - 64 * index)
        };
        pool.extend((0..bits.div_ceil(64)).map(word));
        let list = List::new(start..pool.len());
        if ty.is_int() { Constant::WideInt(list) } else { Constant::WideFloat(list) }
    }

    /// `zeroinitializer`, or `null`.
    pub fn zero(&mut self, at: TypeAt) -> Result<Value> {
        match self.sized_type(at)? {
            ty if ty.is_int() || ty.is_float() => self.number(at, &[]),
            ty if ty.is_ptr() => Ok(self.add_constant(ty, Constant::Null)),
            ty => Ok(self.add_constant(ty, Constant::Zero)),
        }
    }

    pub fn undef(&mut self, ty: TypeAt) -> Result<Value> {
        Ok(self.add_constant(self.sized_type(ty)?, Constant::Undef))
    }

    pub fn poison(&mut self, ty: TypeAt) -> Result<Value> {
        Ok(self.add_constant(self.sized_type(ty)?, Constant::Poison))
    }

    /// Stands for any metadata that an intrinsic takes, such as one that wraps a value.
    pub fn metadata(&mut self, wrapped: Option<Operand>) -> Value {
        wrapped.into_iter().for_each(|operand| _ = self.read(operand));
        self.add_constant(Type::METADATA, Constant::Metadata(None))
    }

    pub fn metadata_text(&mut self, text: &[u8]) -> Value {
        self.function.texts.push(String::from_utf8_lossy(text).into_owned());
        let index = self.function.texts.len() as u32 - 1;
        self.add_constant(Type::METADATA, Constant::Metadata(Some(index)))
    }

    pub fn address_of(&mut self, symbol: SymbolId, location: Location) -> Result<Value> {
        if self.module[symbol].name.starts_with(b"llvm.") {
            let name = self.spelling.name_at(location);
            return fail(location, format!("the intrinsic {name} has no address"));
        }
        let ty = Type::ptr(self.module[symbol].address_space);
        Ok(self.add_constant(ty, Constant::Symbol { symbol, offset: 0 }))
    }

    /// The address of any code that behaves as `symbol` does.
    pub fn local_equivalent(&mut self, symbol: SymbolId, location: Location) -> Result<Value> {
        self.function.equivalents.push(symbol);
        self.address_of(symbol, location)
    }

    pub fn block_address(&mut self, ty: TypeAt, address: BlockAddressId) -> Result<Value> {
        let ty = self.type_that(ty, Type::is_ptr, "a pointer type")?;
        Ok(self.add_constant(ty, Constant::BlockAddress(address)))
    }

    /// How many members a constant of this type has, if it is a vector, an array or a struct.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match ty.is_aggregate().then(|| &self.types().aggregate(ty).shape) {
            Some(Shape::Array { len, .. }) => Some(*len),
            Some(Shape::Struct { members, .. }) => Some(members.len() as u64),
            _ => ty.lanes().map(u64::from),
        }
    }

    /// A vector, an array or a struct of constants.
    pub fn aggregate(&mut self, (ty, location): TypeAt, members: &[Value]) -> Result<Value> {
        let fits = |(index, &value): (u64, &Value)| {
            let expected = self.types().member(ty, index).map_or(ty.scalar(), |field| field.ty);
            self.function.constant(value).is_some() && self.type_of(value) == expected
        };
        if self.member_count(ty) != Some(members.len() as u64) || !(0..).zip(members).all(fits) {
            return fail(location, format!("these are not the members of {}", self.type_name(ty)));
        }
        let pool = &mut self.function.elements;
        pool.extend_from_slice(members);
        let list = List::new(pool.len() - members.len()..pool.len());
        Ok(self.add_constant(ty, Constant::Aggregate(list)))
    }

    /// Folds what only renames an address; keeps the rest as an expression.
    pub fn expression(
        &mut self,
        Operation { op, ty }: Operation,
        flags: Flags,
        location: Location,
    ) -> Result<Value> {
        let function = &*self.function;
        let mut is_constant = match op {
            Op::Phi { .. } | Op::Call(_) | Op::Alloca { .. } | Op::VaArg { .. } => false,
            Op::LandingPad { .. } | Op::Load { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => {
                false
            }
            _ => ty != Type::VOID,
        };
        function.for_each_operand(&op, |value| is_constant &= function.constant(value).is_some());
        match op {
            _ if !is_constant => return fail(location, "this is not a constant"),
            Op::Cast { op: CastOp::Bitcast, value } if function.type_of(value) == ty => {
                return Ok(value);
            }
            Op::Gep { base, offset: more, indices } if indices.is_empty() && ty.is_ptr() => {
                if let Some(Constant::Symbol { symbol, offset }) = function.constant(base) {
                    let bits = self.module.layout.index_bits(self.module[symbol].address_space);
                    let offset = sign_extend(offset.wrapping_add(more) as u64, bits);
                    return Ok(self.add_constant(ty, Constant::Symbol { symbol, offset }));
                }
            }
            _ => {}
        }
        let result = self.add_constant(ty, Constant::Expr(ExprId(function.exprs.len() as u32)));
        self.function.exprs.push(Inst { op, ty, result, flags, location });
        Ok(result)
    }
}

//! Reads and type-checks operations. A constant expression is an operation with its operands in
//! parentheses, so the same code reads both.

use super::*;

/// An operation and the type of its result.
pub(super) type Typed = (Op, Type);

fn flag(word: &[u8]) -> Option<Flags> {
    Some(match word {
        b"nsw" => Flags::NSW,
        b"nuw" => Flags::NUW,
        b"exact" => Flags::EXACT,
        b"nneg" => Flags::NNEG,
        b"disjoint" => Flags::DISJOINT,
        b"samesign" => Flags::SAMESIGN,
        b"inbounds" => Flags::INBOUNDS,
        b"nusw" => Flags::NUSW,
        b"nnan" => Flags::NNAN,
        b"ninf" => Flags::NINF,
        b"nsz" => Flags::NSZ,
        b"arcp" => Flags::ARCP,
        b"contract" => Flags::CONTRACT,
        b"afn" => Flags::AFN,
        b"reassoc" => Flags::REASSOC,
        b"fast" => Flags::FAST,
        _ => return None,
    })
}

const WRAP: Flags = Flags::NSW.union(Flags::NUW);

fn is_ints(ty: Type) -> bool {
    ty.scalar().is_int()
}

fn is_floats(ty: Type) -> bool {
    ty.scalar().is_float()
}

impl Parser<'_, '_> {
    /// Reads from the opcode to the last operand. The result is not numbered yet.
    pub(super) fn operation(&mut self) -> Result<Inst> {
        let (start, word) = (self.cursor, self.cursor.peek_word());
        if start.peek_at(word.len()) == b':' {
            return not_an_instruction(start);
        }
        self.cursor.advance(word.len());
        let flags = &mut Flags::empty();
        let (op, ty) = match word {
            b"getelementptr" => self.gep(flags)?,
            b"load" => self.load()?,
            b"store" => self.store()?,
            b"br" => (self.branch()?, Type::VOID),
            b"icmp" => self.int_comparison(flags)?,
            b"phi" => self.phi(flags)?,
            b"call" => self.call(Tail::None, flags)?,
            b"tail" => self.tail_call(Tail::Tail, flags)?,
            b"musttail" => self.tail_call(Tail::MustTail, flags)?,
            b"notail" => self.tail_call(Tail::NoTail, flags)?,
            b"ret" => (self.ret()?, Type::VOID),
            b"switch" => (self.switch()?, Type::VOID),
            b"indirectbr" => (self.indirect_branch()?, Type::VOID),
            b"unreachable" => (Op::Unreachable, Type::VOID),
            b"select" => self.select(flags)?,
            b"fcmp" => self.float_comparison(flags)?,
            b"alloca" => self.alloca()?,
            b"cmpxchg" => self.compare_exchange()?,
            b"atomicrmw" => self.read_modify_write()?,
            b"fence" => (self.fence()?, Type::VOID),
            b"va_arg" => self.va_arg()?,
            b"extractvalue" => self.extract_value()?,
            b"insertvalue" => self.insert_value()?,
            b"extractelement" => self.extract_element()?,
            b"insertelement" => self.insert_element()?,
            b"shufflevector" => self.shuffle()?,
            b"ptrtoaddr" => self.cast(CastOp::PtrToInt, flags)?,
            b"freeze" => self.typed_value().map(|(ty, value)| (Op::Freeze { value }, ty))?,
            b"fneg" => {
                *flags = self.flags(Flags::FAST);
                self.open()?;
                let (ty, value) = self.value_that(is_floats, "a float type")?;
                (Op::FNeg { value }, ty)
            }
            _ => match BinaryOp::from_keyword(word) {
                Some(op) => self.binary(op, flags)?,
                None => match CastOp::from_keyword(word) {
                    Some(op) => self.cast(op, flags)?,
                    None => return not_an_instruction(start),
                },
            },
        };
        Ok(Inst { op, ty, result: Value(u32::MAX), flags: *flags, offset: start.offset() })
    }

    /// Reads any of the `allowed` flags.
    #[inline(always)]
    pub(super) fn flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::empty();
        // Most operations have no flags, and go on with a type such as `i32` or `ptr`.
        while !matches!(self.cursor.rest(), [b'p' | b'%', ..] | [b'i', b'0'..=b'9', ..])
            && let Some(found) =
                self.cursor.keyword(|word| flag(word).filter(|&f| allowed.contains(f)))
        {
            flags |= found;
        }
        flags
    }

    /// The parenthesis before the operands of a constant expression.
    #[inline(always)]
    pub(super) fn open(&mut self) -> Result<()> {
        if self.in_constant { self.cursor.expect(b'(') } else { Ok(()) }
    }

    /// `type a, b`
    #[inline(always)]
    fn operand_pair(
        &mut self,
        test: impl Fn(Type) -> bool,
        what: &str,
    ) -> Result<(Type, Value, Value)> {
        self.open()?;
        let (ty, lhs) = self.value_that(test, what)?;
        self.cursor.expect(b',')?;
        let rhs = if self.in_constant { self.value_of_type(ty) } else { self.value(ty) }?;
        Ok((ty, lhs, rhs))
    }

    fn binary(&mut self, op: BinaryOp, flags: &mut Flags) -> Result<Typed> {
        use BinaryOp::*;
        let allowed = match op {
            Add | Sub | Mul | Shl => WRAP,
            UDiv | SDiv | LShr | AShr => Flags::EXACT,
            Or => Flags::DISJOINT,
            URem | SRem | And | Xor => Flags::empty(),
            FAdd | FSub | FMul | FDiv | FRem => Flags::FAST,
        };
        *flags = self.flags(allowed);
        let (ty, lhs, rhs) = match allowed {
            Flags::FAST => self.operand_pair(is_floats, "a float type")?,
            _ => self.operand_pair(is_ints, "an integer type")?,
        };
        Ok((Op::Binary { op, lhs, rhs }, ty))
    }

    fn int_comparison(&mut self, flags: &mut Flags) -> Result<Typed> {
        flags.set(Flags::SAMESIGN, self.cursor.eat_word("samesign"));
        let Some(predicate) = self.cursor.keyword(IntPredicate::from_keyword) else {
            return self.cursor.expected("an `icmp` predicate");
        };
        let is_comparable = |ty: Type| is_ints(ty) || ty.scalar().is_ptr();
        let (ty, lhs, rhs) = self.operand_pair(is_comparable, "an integer or pointer type")?;
        Ok((Op::ICmp { predicate, lhs, rhs }, ty.with_scalar(Type::I1)))
    }

    fn float_comparison(&mut self, flags: &mut Flags) -> Result<Typed> {
        *flags = self.flags(Flags::FAST);
        let Some(predicate) = self.cursor.keyword(FloatPredicate::from_keyword) else {
            return self.cursor.expected("an `fcmp` predicate");
        };
        let (ty, lhs, rhs) = self.operand_pair(is_floats, "a float type")?;
        Ok((Op::FCmp { predicate, lhs, rhs }, ty.with_scalar(Type::I1)))
    }

    fn cast(&mut self, op: CastOp, flags: &mut Flags) -> Result<Typed> {
        *flags = self.flags(match op {
            CastOp::Trunc => WRAP,
            CastOp::ZExt | CastOp::UiToFp => Flags::NNEG,
            CastOp::FpTrunc | CastOp::FpExt => Flags::FAST,
            _ => Flags::empty(),
        });
        self.open()?;
        let (offset, (from, value)) = (self.cursor.offset(), self.typed_value()?);
        self.cursor.expect_word("to")?;
        let to = self.value_type()?;
        if !is_valid_cast(op, from, to) {
            let (from, to) = (self.type_name(from), self.type_name(to));
            return fail(offset, format!("`{}` cannot convert {from} to {to}", op.keyword()));
        }
        Ok((Op::Cast { op, value }, to))
    }

    fn select(&mut self, flags: &mut Flags) -> Result<Typed> {
        *flags = self.flags(Flags::FAST);
        self.open()?;
        let offset = self.cursor.offset();
        let (mask, condition) =
            self.value_that(|ty| ty.scalar() == Type::I1, "`i1` or a vector of it")?;
        self.cursor.expect(b',')?;
        let (ty, if_true) = self.typed_value()?;
        self.cursor.expect(b',')?;
        let if_false = self.value_of_type(ty)?;
        if mask.is_vector() && mask.lanes() != ty.lanes() {
            return self.mismatch(offset, ty.with_scalar(Type::I1), mask);
        }
        Ok((Op::Select { condition, if_true, if_false }, ty))
    }

    fn phi(&mut self, flags: &mut Flags) -> Result<Typed> {
        *flags = self.flags(Flags::FAST);
        let (ty, start) = (self.value_type()?, self.function.incoming.len());
        let mut more = self.cursor.peek() == b'[';
        while more {
            self.cursor.expect(b'[')?;
            let (value_offset, value) = (self.cursor.offset(), self.phi_input(ty)?);
            self.cursor.expect(b',')?;
            let (label_offset, block) = (self.cursor.offset(), self.label()?);
            self.cursor.expect(b']')?;
            self.function.incoming.push(Incoming { value, block });
            self.function.scratch.incoming_offsets.push((value_offset, label_offset));
            more = self.cursor.eat_operand_comma();
        }
        Ok((Op::Phi { incoming: List::new(start..self.function.incoming.len()) }, ty))
    }

    fn ret(&mut self) -> Result<Op> {
        let (offset, ty, expected) = (self.cursor.offset(), self.ty()?, self.locals.result);
        if ty != expected {
            let (expected, ty) = (self.type_name(expected), self.type_name(ty));
            return fail(offset, format!("the function returns {expected}, not {ty}"));
        }
        Ok(Op::Ret { value: (ty != Type::VOID).then(|| self.value(ty)).transpose()? })
    }

    fn branch(&mut self) -> Result<Op> {
        if self.cursor.peek() == b'l' {
            return Ok(Op::Br { target: self.target()? });
        }
        let condition = self.value_of_type(Type::I1)?;
        self.cursor.expect(b',')?;
        let if_true = self.target()?;
        self.cursor.expect(b',')?;
        Ok(Op::CondBr { condition, if_true, if_false: self.target()?, weights: [0; 2] })
    }

    fn switch(&mut self) -> Result<Op> {
        let (ty, value) = self.value_that(Type::is_int, "an integer type")?;
        self.cursor.expect(b',')?;
        let default = self.target()?;
        self.cursor.expect(b'[')?;
        let (start, mut offsets) = (self.function.cases.len(), Vec::new());
        while !self.cursor.eat(b']') {
            self.expect_type(ty)?;
            let (at, value) = (self.cursor, self.value(ty)?);
            if !matches!(
                self.function.constant(value),
                Some(Constant::Int(_) | Constant::WideInt(_))
            ) {
                return at.expected("an integer");
            }
            self.cursor.expect(b',')?;
            let target = self.target()?;
            self.function.cases.push(Case { value, target, weight: 0 });
            offsets.push((value, at.offset()));
        }
        let bits = |value: Value| match &self.function[value].def {
            Def::Const(Constant::Int(bits)) => std::slice::from_ref(bits),
            Def::Const(Constant::WideInt(words)) => &self.function[*words],
            _ => &[],
        };
        offsets.sort_unstable_by_key(|&(value, offset)| (bits(value), offset));
        if let Some(pair) = offsets.windows(2).find(|pair| bits(pair[0].0) == bits(pair[1].0)) {
            let case = self.cursor.spelling_at(pair[1].1);
            return fail(pair[1].1, format!("the `switch` already has the case {case}"));
        }
        let cases = List::new(start..self.function.cases.len());
        Ok(Op::Switch { value, default, default_weight: 0, cases })
    }

    fn indirect_branch(&mut self) -> Result<Op> {
        let address = self.pointer()?;
        self.cursor.expect(b',')?;
        self.cursor.expect(b'[')?;
        let start = self.function.targets.len();
        while self.cursor.next_item(self.function.targets.len() - start, b']')? {
            let target = self.target()?;
            self.function.targets.push(target);
        }
        Ok(Op::IndirectBr { address, targets: List::new(start..self.function.targets.len()) })
    }

    /// `, index, ...` into `aggregate`: the type and the first leaf of what they select.
    fn member_path(&mut self, aggregate: Type) -> Result<(Type, u32)> {
        let (mut ty, mut first_leaf) = (aggregate, 0);
        self.cursor.expect(b',')?;
        loop {
            let (offset, index) = (self.cursor.offset(), self.cursor.number()?);
            let Some(member) = self.types().member(ty, index) else {
                return fail(offset, format!("{} has no member {index}", self.type_name(ty)));
            };
            (ty, first_leaf) = (member.ty, first_leaf + member.first_leaf);
            if !self.cursor.eat_operand_comma() {
                return Ok((ty, first_leaf));
            }
        }
    }

    fn extract_value(&mut self) -> Result<Typed> {
        self.open()?;
        let (ty, aggregate) = self.value_that(Type::is_aggregate, "an array or struct type")?;
        let (member, first_leaf) = self.member_path(ty)?;
        Ok((Op::ExtractValue { aggregate, first_leaf }, member))
    }

    fn insert_value(&mut self) -> Result<Typed> {
        self.open()?;
        let (ty, aggregate) = self.value_that(Type::is_aggregate, "an array or struct type")?;
        self.cursor.expect(b',')?;
        let (offset, (found, value)) = (self.cursor.offset(), self.typed_value()?);
        let (member, first_leaf) = self.member_path(ty)?;
        if found != member {
            return self.mismatch(offset, member, found);
        }
        Ok((Op::InsertValue { aggregate, value, first_leaf }, ty))
    }

    /// The first operand of a vector operation, and the comma after it.
    fn vector_operand(&mut self) -> Result<(Type, Value)> {
        self.open()?;
        let operand = self.value_that(Type::is_vector, "a vector type")?;
        self.cursor.expect(b',').map(|()| operand)
    }

    fn extract_element(&mut self) -> Result<Typed> {
        let (ty, vector) = self.vector_operand()?;
        let (_, index) = self.value_that(Type::is_int, "an integer type")?;
        Ok((Op::ExtractElement { vector, index }, ty.scalar()))
    }

    fn insert_element(&mut self) -> Result<Typed> {
        let (ty, vector) = self.vector_operand()?;
        let value = self.value_of_type(ty.scalar())?;
        self.cursor.expect(b',')?;
        let (_, index) = self.value_that(Type::is_int, "an integer type")?;
        Ok((Op::InsertElement { vector, value, index }, ty))
    }

    fn shuffle(&mut self) -> Result<Typed> {
        let (ty, lhs) = self.vector_operand()?;
        let rhs = self.value_of_type(ty)?;
        self.cursor.expect(b',')?;
        let is_mask = |ty: Type| ty.is_vector() && ty.scalar() == Type::I32;
        let mask_type = self.type_that(is_mask, "a vector of `i32`")?;
        let (offset, mask) = (self.cursor.offset(), self.value(mask_type)?);
        let limit = 2 * u64::from(ty.lanes().unwrap_or(0));
        let start = self.function.masks.len();
        for lane in 0..mask_type.lanes().unwrap_or(0) as usize {
            let entry = match self.function.constant(mask) {
                Some(Constant::Aggregate(lanes)) => {
                    self.function.constant(self.function[lanes][lane])
                }
                whole => whole,
            };
            self.function.masks.push(match entry {
                Some(Constant::Zero) => 0,
                Some(Constant::Undef | Constant::Poison) => -1,
                Some(Constant::Int(index)) if index < limit => index as i32,
                _ => {
                    return fail(
                        offset,
                        format!("a shuffle mask must hold constants below {limit}"),
                    );
                }
            });
        }
        let mask = List::new(start..self.function.masks.len());
        Ok((Op::ShuffleVector { lhs, rhs, mask }, mask_type.with_scalar(ty.scalar())))
    }
}

#[cold]
fn not_an_instruction<T>(at: Cursor<'_>) -> Result<T> {
    if at.peek() == b'}' || at.at_label() {
        return fail(at.offset(), "the block before this has no terminator, such as `br` or `ret`");
    }
    match at.peek_word() {
        b"invoke" | b"landingpad" | b"resume" | b"catchswitch" | b"catchpad" | b"catchret"
        | b"cleanuppad" | b"cleanupret" => at.unsupported("exception handling"),
        b"callbr" => at.unsupported("`asm goto`"),
        _ => at.expected("an instruction"),
    }
}

fn is_valid_cast(op: CastOp, from: Type, to: Type) -> bool {
    use CastOp::*;
    let (a, b) = (from.scalar(), to.scalar());
    let lanes = |ty: Type| ty.lanes().unwrap_or(1);
    let by_lane = match op {
        Trunc => a.is_int() && b.is_int() && a.scalar_bits() > b.scalar_bits(),
        ZExt | SExt => a.is_int() && b.is_int() && a.scalar_bits() < b.scalar_bits(),
        FpTrunc => a.is_float() && b.is_float() && a.scalar_bits() > b.scalar_bits(),
        FpExt => a.is_float() && b.is_float() && a.scalar_bits() < b.scalar_bits(),
        FpToUi | FpToSi => a.is_float() && b.is_int(),
        UiToFp | SiToFp => a.is_int() && b.is_float(),
        PtrToInt => a.is_ptr() && b.is_int(),
        IntToPtr => a.is_int() && b.is_ptr(),
        AddrSpaceCast => a.is_ptr() && b.is_ptr() && a != b,
        Bitcast if a.is_ptr() => return a == b && lanes(from) == lanes(to),
        Bitcast => {
            return a.scalar_bits() != 0
                && a.scalar_bits() * lanes(from) == b.scalar_bits() * lanes(to);
        }
    };
    by_lane && from.lanes() == to.lanes()
}

//! Reads operations. A constant expression is an operation with its operands in
//! parentheses, so the same code reads both.

use super::*;

use smallvec::SmallVec;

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

impl Parser<'_, '_> {
    /// Reads from the opcode to the last operand. `None` for what only serves a debugger.
    pub(super) fn operation(&mut self, flags: &mut Flags) -> Result<Option<Operation>> {
        let (start, word) = (self.cursor, self.cursor.peek_word());
        if start.peek_at(word.len()) == b':' {
            return not_an_instruction(start);
        }
        self.cursor.advance(word.len());
        let operation = match word {
            b"getelementptr" => self.gep(flags),
            b"load" => self.load(),
            b"store" => self.store(),
            b"br" => self.branch(),
            b"icmp" => self.int_comparison(flags),
            b"phi" => self.phi(flags),
            b"call" => return self.call(Tail::None, flags),
            b"tail" => return self.tail_call(Tail::Tail, flags),
            b"musttail" => return self.tail_call(Tail::MustTail, flags),
            b"notail" => return self.tail_call(Tail::NoTail, flags),
            b"callbr" => return self.call_with_exits(flags),
            b"invoke" => self.invoke(flags),
            b"landingpad" => self.landing_pad(),
            b"resume" => self.typed_operand().and_then(|exception| self.b.resume(exception)),
            b"ret" => self.ret(),
            b"switch" => self.switch(),
            b"indirectbr" => self.indirect_branch(),
            b"unreachable" => Ok(self.b.unreachable()),
            b"select" => {
                *flags = self.flags(Flags::FAST);
                self.operands().and_then(|operands| self.b.select(operands))
            }
            b"fcmp" => self.float_comparison(flags),
            b"alloca" => self.alloca(),
            b"cmpxchg" => self.compare_exchange(),
            b"atomicrmw" => self.read_modify_write(),
            b"fence" => self.atomicity().and_then(|atomicity| self.b.fence(atomicity)),
            b"va_arg" => self.va_arg(),
            b"extractvalue" => {
                let ([aggregate], path) = (self.operands()?, self.member_path()?);
                self.b.extract_value(aggregate, &path)
            }
            b"insertvalue" => {
                let (operands, path) = (self.operands()?, self.member_path()?);
                self.b.insert_value(operands, &path)
            }
            b"extractelement" => {
                self.operands().and_then(|operands| self.b.extract_element(operands))
            }
            b"insertelement" => {
                self.operands().and_then(|operands| self.b.insert_element(operands))
            }
            b"shufflevector" => self.operands().and_then(|operands| self.b.shuffle(operands)),
            b"ptrtoaddr" => self.cast(CastOp::PtrToInt, flags),
            b"freeze" => self.typed_operand().and_then(|value| self.b.freeze(value)),
            b"fneg" => {
                *flags = self.flags(Flags::FAST);
                self.operands().and_then(|[value]| self.b.negate(value))
            }
            _ => match BinaryOp::from_keyword(word) {
                Some(op) => self.binary(op, flags),
                None => match CastOp::from_keyword(word) {
                    Some(op) => self.cast(op, flags),
                    None => not_an_instruction(start),
                },
            },
        };
        operation.map(Some)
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

    /// `type a, type b, ...`, at the start of an operation.
    fn operands<const N: usize>(&mut self) -> Result<[Operand; N]> {
        self.open()?;
        self.typed_operands()
    }

    /// `type a, b`
    #[inline(always)]
    fn operand_pair(&mut self) -> Result<[Operand; 2]> {
        if self.in_constant {
            return self.operands();
        }
        let ty = self.located_value_type()?;
        let lhs = self.operand(ty)?;
        self.cursor.expect(b',')?;
        Ok([lhs, self.operand(ty)?])
    }

    fn binary(&mut self, op: BinaryOp, flags: &mut Flags) -> Result<Operation> {
        use BinaryOp::*;
        *flags = self.flags(match op {
            Add | Sub | Mul | Shl => WRAP,
            UDiv | SDiv | LShr | AShr => Flags::EXACT,
            Or => Flags::DISJOINT,
            URem | SRem | And | Xor => Flags::empty(),
            FAdd | FSub | FMul | FDiv | FRem => Flags::FAST,
        });
        let operands = self.operand_pair()?;
        self.b.binary(op, operands)
    }

    fn int_comparison(&mut self, flags: &mut Flags) -> Result<Operation> {
        flags.set(Flags::SAMESIGN, self.cursor.eat_word("samesign"));
        let Some(predicate) = self.cursor.keyword(IntPredicate::from_keyword) else {
            return self.cursor.expected("an `icmp` predicate");
        };
        let operands = self.operand_pair()?;
        self.b.compare_ints(predicate, operands)
    }

    fn float_comparison(&mut self, flags: &mut Flags) -> Result<Operation> {
        *flags = self.flags(Flags::FAST);
        let Some(predicate) = self.cursor.keyword(FloatPredicate::from_keyword) else {
            return self.cursor.expected("an `fcmp` predicate");
        };
        let operands = self.operand_pair()?;
        self.b.compare_floats(predicate, operands)
    }

    fn cast(&mut self, op: CastOp, flags: &mut Flags) -> Result<Operation> {
        *flags = self.flags(match op {
            CastOp::Trunc => WRAP,
            CastOp::ZExt | CastOp::UiToFp => Flags::NNEG,
            CastOp::FpTrunc | CastOp::FpExt => Flags::FAST,
            _ => Flags::empty(),
        });
        self.open()?;
        let value = self.typed_operand()?;
        self.cursor.expect_word("to")?;
        let to = self.value_type()?;
        self.b.cast(op, value, to)
    }

    fn phi(&mut self, flags: &mut Flags) -> Result<Operation> {
        *flags = self.flags(Flags::FAST);
        let (ty, mut inputs) = (self.located_value_type()?, SmallVec::<[_; 8]>::new());
        let mut more = self.cursor.peek() == b'[';
        while more {
            self.cursor.expect(b'[')?;
            let value = self.operand(ty)?;
            self.cursor.expect(b',')?;
            inputs.push((value, self.label()?));
            self.cursor.expect(b']')?;
            more = self.cursor.eat_operand_comma();
        }
        self.b.phi(ty, &inputs)
    }

    fn ret(&mut self) -> Result<Operation> {
        let offset = self.cursor.offset();
        let value = match self.ty()? {
            Type::VOID => None,
            ty => Some(
                self.b.check_value_type(ty, offset).and_then(|()| self.operand((ty, offset)))?,
            ),
        };
        self.b.ret(value, offset)
    }

    fn branch(&mut self) -> Result<Operation> {
        if self.cursor.peek() == b'l' {
            return self.target().and_then(|target| self.b.jump(target));
        }
        let condition = self.typed_operand()?;
        self.cursor.expect(b',')?;
        let if_true = self.target()?;
        self.cursor.expect(b',')?;
        let if_false = self.target()?;
        self.b.branch(condition, if_true, if_false)
    }

    fn switch(&mut self) -> Result<Operation> {
        let value = self.typed_operand()?;
        self.cursor.expect(b',')?;
        let (default, mut cases) = (self.target()?, Vec::new());
        self.cursor.expect(b'[')?;
        while !self.cursor.eat(b']') {
            let case = self.typed_operand()?;
            self.cursor.expect(b',')?;
            cases.push((case, self.target()?));
        }
        self.b.switch(value, default, &cases)
    }

    fn indirect_branch(&mut self) -> Result<Operation> {
        let (address, mut targets) = (self.typed_operand()?, Vec::new());
        self.cursor.expect(b',')?;
        self.cursor.expect(b'[')?;
        while self.cursor.next_item(targets.len(), b']')? {
            targets.push(self.target()?);
        }
        self.b.indirect_branch(address, &targets)
    }

    /// `, index, ...`
    fn member_path(&mut self) -> Result<SmallVec<[(u64, Location); 2]>> {
        let mut path = SmallVec::new();
        self.cursor.expect(b',')?;
        while path.is_empty() || self.cursor.eat_operand_comma() {
            let offset = self.cursor.offset();
            path.push((self.cursor.number()?, offset));
        }
        Ok(path)
    }
}

#[cold]
fn not_an_instruction<T>(at: Cursor<'_>) -> Result<T> {
    if at.peek() == b'}' || at.at_label() {
        return fail(at.offset(), "the block before this has no terminator, such as `br` or `ret`");
    }
    match at.peek_word() {
        b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => {
            at.unsupported("exception handling with funclets")
        }
        _ => at.expected("an instruction"),
    }
}

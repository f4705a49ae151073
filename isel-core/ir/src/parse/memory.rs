//! Reads and type-checks the operations on memory and addresses.

use super::instructions::Typed;
use super::literals::sign_extend;
use super::*;
use crate::types::Shape;

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn pointer(&mut self) -> Result<Value> {
        Ok(self.value_that(Type::is_ptr, "a pointer type")?.1)
    }

    pub(super) fn gep(&mut self, flags: &mut Flags) -> Result<Typed> {
        // The usual flags, without a look-up.
        flags.set(Flags::INBOUNDS, self.cursor.eat_word("inbounds"));
        flags.set(Flags::NUW, self.cursor.eat_word("nuw"));
        *flags |= self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        if self.in_constant && self.cursor.eat_word("inrange") {
            self.cursor.skip_item()?;
        }
        self.open()?;
        let source = self.sized_type()?;
        self.cursor.expect(b',')?;
        let (mut ty, base) = self.value_that(|ty| ty.scalar().is_ptr(), "a pointer type")?;

        // An index may itself hold a `getelementptr`, so indices wait on a stack.
        let mark = self.function.scratch.gep_indices.len();
        let (mut container, mut offset) = (None, 0u64);
        while self.cursor.eat_operand_comma() {
            if self.in_constant {
                self.cursor.eat_word("inrange");
            }
            let at = self.cursor.offset();
            let (index_type, index) =
                self.value_that(|ty| ty.scalar().is_int(), "an integer type")?;
            if index_type.is_vector() {
                if ty.is_vector() && ty.lanes() != index_type.lanes() {
                    return self.mismatch(at, ty.with_scalar(index_type.scalar()), index_type);
                }
                ty = index_type.with_scalar(ty.scalar());
            }
            let constant = self.uniform_index(index);
            let (element, scale) = match container {
                None => (source, self.types().alloc_size(source)),
                Some(outer) => self.step_into(outer, constant, &mut offset, at)?,
            };
            match constant {
                Some(index) => offset = offset.wrapping_add(scale.wrapping_mul(index as u64)),
                None if scale == 0 => {}
                None => self.function.scratch.gep_indices.push(GepIndex { value: index, scale }),
            }
            container = Some(element);
        }
        let Function { gep_indices: pool, scratch, .. } = &mut *self.function;
        let start = pool.len();
        if scratch.gep_indices.len() > mark {
            pool.extend(scratch.gep_indices.drain(mark..));
        }
        let bits = self.module.layout.index_bits(ty.address_space().unwrap_or(0));
        let indices = List::new(start..pool.len());
        Ok((Op::Gep { base, offset: sign_extend(offset, bits), indices }, ty))
    }

    /// The member of `outer` that an index selects, and the index's scale. A field's place is
    /// added to `offset` instead.
    #[inline]
    fn step_into(
        &self,
        outer: Type,
        index: Option<i64>,
        offset: &mut u64,
        at: u32,
    ) -> Result<(Type, u64)> {
        let types = self.types();
        if let Some((element, _)) = types.array(outer) {
            return Ok((element, types.alloc_size(element)));
        }
        if outer.is_vector() && types.layout.bits(outer.scalar()).is_multiple_of(8) {
            return Ok((outer.scalar(), types.store_size(outer.scalar())));
        }
        if let Some(field) =
            index.and_then(|index| types.fields(outer).get(usize::try_from(index).ok()?))
        {
            *offset = offset.wrapping_add(field.offset);
            return Ok((field.ty, 0));
        }
        let name = self.type_name(outer);
        match index {
            _ if !outer.is_aggregate() => {
                fail(at, format!("`getelementptr` cannot index into {name}"))
            }
            Some(index) => fail(at, format!("{name} has no member {index}")),
            None => fail(at, format!("an index into {name} must be a constant")),
        }
    }

    /// The low 64 bits of an index that is the same constant in every lane.
    #[inline]
    fn uniform_index(&self, index: Value) -> Option<i64> {
        match self.function.constant(index)? {
            Constant::Int(bits) => {
                Some(sign_extend(bits, self.function.type_of(index).scalar_bits()))
            }
            Constant::WideInt(words) => Some(self.function[words][0] as i64),
            Constant::Zero => Some(0),
            Constant::Aggregate(lanes) => {
                let mut lanes = self.function[lanes].iter().map(|&lane| self.uniform_index(lane));
                lanes.next()?.filter(|&first| lanes.all(|lane| lane == Some(first)))
            }
            _ => None,
        }
    }

    pub(super) fn alloca(&mut self) -> Result<Typed> {
        if self.cursor.at_word("inalloca") || self.cursor.at_word("swifterror") {
            return self.cursor.unsupported("this kind of `alloca`");
        }
        let ty = self.sized_type()?;
        let (mut count, mut align, mut space) = (None, None, None);
        while self.cursor.eat_operand_comma() {
            if align.is_none() && self.cursor.eat_word("align") {
                align = Some(self.cursor.alignment()?);
            } else if space.is_none() && self.cursor.at_word("addrspace") {
                space = self.cursor.address_space()?;
            } else if (count, align, space) == (None, None, None) {
                count = Some(self.value_that(Type::is_int, "an integer type")?.1);
            } else {
                return self.cursor.expected("metadata");
            }
        }
        let count = count.unwrap_or_else(|| self.add_constant(Type::I32, Constant::Int(1)));
        let types = self.types();
        let aggregate = ty.is_aggregate().then(|| types.aggregate(ty));
        let op = Op::Alloca {
            size: types.alloc_size(ty),
            count,
            align: align.unwrap_or_else(|| types.preferred_align(ty)),
            arrays: aggregate.map(|aggregate| aggregate.arrays).unwrap_or_default(),
        };
        Ok((op, Type::ptr(space.unwrap_or(0))))
    }

    /// Whether the scope here, if any, is one thread.
    fn single_thread(&mut self) -> Result<bool> {
        if !self.cursor.eat_word("syncscope") {
            return Ok(false);
        }
        self.cursor.expect(b'(')?;
        let scope = self.cursor.string()?;
        self.cursor.expect(b')').map(|()| *scope == *b"singlethread")
    }

    fn ordering(&mut self, forbidden: &[Ordering]) -> Result<Ordering> {
        let allowed = |word: &[u8]| Ordering::from_keyword(word).filter(|o| !forbidden.contains(o));
        match self.cursor.keyword(allowed) {
            Some(ordering) => Ok(ordering),
            None => self.cursor.expected("an atomic ordering that this instruction allows"),
        }
    }

    /// The scope and ordering of an atomic access to `ty`, which is written at `offset`.
    fn atomic_access(&mut self, ty: Type, offset: u32, forbidden: &[Ordering]) -> Result<Access> {
        let bits = self.module.layout.bits(ty);
        if bits < 8 || !bits.is_power_of_two() {
            return self.wrong_type(
                offset,
                "a type of 1, 2, 4, 8... bytes for an atomic access",
                ty,
            );
        }
        let single_thread = self.single_thread()?;
        let ordering = Some(self.ordering(forbidden)?);
        Ok(Access {
            align: Align::natural(u64::from(bits / 8)),
            volatile: false,
            ordering,
            single_thread,
        })
    }

    /// `, align N`, if it is here.
    #[inline(always)]
    fn written_align(&mut self) -> Result<Option<Align>> {
        if let [
            b',',
            b' ',
            b'a',
            b'l',
            b'i',
            b'g',
            b'n',
            b' ',
            digit @ (b'1' | b'2' | b'4' | b'8'),
            b',' | b'\n',
            ..,
        ] = self.cursor.rest()
        {
            self.cursor.advance(9);
            return Ok(Some(Align { log2: (digit - b'0').trailing_zeros() as u8 }));
        }
        if !self.cursor.eat_operand_comma() {
            return Ok(None);
        }
        self.cursor.expect_word("align")?;
        self.cursor.alignment().map(Some)
    }

    /// What follows the address of a load or a store. `atomic` holds the orderings it cannot have.
    #[inline(always)]
    fn access(
        &mut self,
        ty: Type,
        offset: u32,
        volatile: bool,
        atomic: Option<&[Ordering]>,
    ) -> Result<Access> {
        let Some(forbidden) = atomic else {
            let align = self.written_align()?.unwrap_or_else(|| self.types().abi_align(ty));
            return Ok(Access { align, volatile, ordering: None, single_thread: false });
        };
        let access = self.atomic_access(ty, offset, forbidden)?;
        match self.written_align()? {
            Some(align) => Ok(Access { align, volatile, ..access }),
            None => fail(offset, "an atomic load or store needs an `align`"),
        }
    }

    pub(super) fn load(&mut self) -> Result<Typed> {
        let atomic =
            self.cursor.eat_word("atomic").then_some(&[Ordering::Release, Ordering::AcqRel][..]);
        let volatile = self.cursor.eat_word("volatile");
        let (offset, ty) = (self.cursor.offset(), self.value_type()?);
        self.cursor.expect(b',')?;
        let address = self.pointer()?;
        Ok((Op::Load { address, access: self.access(ty, offset, volatile, atomic)? }, ty))
    }

    pub(super) fn store(&mut self) -> Result<Typed> {
        let atomic =
            self.cursor.eat_word("atomic").then_some(&[Ordering::Acquire, Ordering::AcqRel][..]);
        let volatile = self.cursor.eat_word("volatile");
        let (offset, (ty, value)) = (self.cursor.offset(), self.typed_value()?);
        self.cursor.expect(b',')?;
        let address = self.pointer()?;
        let access = self.access(ty, offset, volatile, atomic)?;
        Ok((Op::Store { value, address, access }, Type::VOID))
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Typed> {
        let weak = self.cursor.eat_word("weak");
        let volatile = self.cursor.eat_word("volatile");
        let address = self.pointer()?;
        self.cursor.expect(b',')?;
        let offset = self.cursor.offset();
        let (ty, expected) =
            self.value_that(|ty| ty.is_int() || ty.is_ptr(), "an integer or pointer type")?;
        self.cursor.expect(b',')?;
        let new = self.value_of_type(ty)?;
        let access = self.atomic_access(ty, offset, &[Ordering::Unordered])?;
        let failure = self.ordering(&[Ordering::Unordered, Ordering::Release, Ordering::AcqRel])?;
        let access =
            Access { align: self.written_align()?.unwrap_or(access.align), volatile, ..access };
        let result = self.intern(
            Shape::Struct { members: [ty, Type::I1].into(), packed: false },
            None,
            offset,
        )?;
        Ok((Op::CmpXchg { address, expected, new, access, failure, weak }, result))
    }

    pub(super) fn read_modify_write(&mut self) -> Result<Typed> {
        let volatile = self.cursor.eat_word("volatile");
        let Some(op) = self.cursor.keyword(RmwOp::from_keyword) else {
            return self.cursor.expected("an `atomicrmw` operation");
        };
        let address = self.pointer()?;
        self.cursor.expect(b',')?;
        let offset = self.cursor.offset();
        let (ty, value) = match op {
            RmwOp::Xchg => self.value_that(|ty| !ty.is_vector(), "a scalar type")?,
            _ if op >= RmwOp::FAdd => {
                self.value_that(|ty| ty.scalar().is_float(), "a float type")?
            }
            _ => self.value_that(Type::is_int, "an integer type")?,
        };
        let access = self.atomic_access(ty, offset, &[Ordering::Unordered])?;
        let access =
            Access { align: self.written_align()?.unwrap_or(access.align), volatile, ..access };
        Ok((Op::AtomicRmw { op, address, value, access }, ty))
    }

    pub(super) fn fence(&mut self) -> Result<Op> {
        let single_thread = self.single_thread()?;
        let ordering = self.ordering(&[Ordering::Unordered, Ordering::Monotonic])?;
        Ok(Op::Fence { ordering, single_thread })
    }

    pub(super) fn va_arg(&mut self) -> Result<Typed> {
        let list = self.pointer()?;
        self.cursor.expect(b',')?;
        Ok((Op::VaArg { list }, self.value_type()?))
    }
}

//! Operations on memory and addresses.

use super::*;

/// An ordering, and whether it concerns only one thread.
#[derive(Clone, Copy, Debug)]
pub struct Atomicity {
    pub ordering: Ordering,
    pub location: Location,
    pub single_thread: bool,
}

/// What the input says of an access.
#[derive(Clone, Copy, Debug, Default)]
pub struct WrittenAccess {
    pub align: Option<Align>,
    pub volatile: bool,
}

impl Builder<'_, '_> {
    #[inline(always)]
    pub(super) fn pointer(&mut self, address: Operand) -> Result<Value> {
        self.read_that(address, Type::is_ptr, "a pointer type").map(|_| address.value)
    }

    /// `getelementptr`
    #[inline]
    pub fn element_address(
        &mut self,
        source: TypeAt,
        base: Operand,
        indices: &[Operand],
    ) -> Result<Operation> {
        let source = self.sized_type(source)?;
        let mut ty = self.read_that(base, |ty| ty.scalar().is_ptr(), "a pointer type")?;
        let (start, mut container, mut offset) = (self.function.gep_indices.len(), None, 0u64);
        for &index in indices {
            let at = index.type_location;
            let index_type = self.read_that(index, |ty| ty.scalar().is_int(), "an integer type")?;
            if index_type.is_vector() {
                if ty.is_vector() && ty.lanes() != index_type.lanes() {
                    return self.mismatch(at, ty.with_scalar(index_type.scalar()), index_type);
                }
                ty = index_type.with_scalar(ty.scalar());
            }
            let constant = self.uniform_index(index.value);
            let (element, scale) = match container {
                None => (source, self.types().alloc_size(source)),
                Some(outer) => self.step_into(outer, constant, &mut offset, at)?,
            };
            match constant {
                Some(index) => offset = offset.wrapping_add(scale.wrapping_mul(index as u64)),
                None if scale == 0 => {}
                None => self.function.gep_indices.push(GepIndex { value: index.value, scale }),
            }
            container = Some(element);
        }
        let bits = self.module.layout.index_bits(ty.address_space().unwrap_or(0));
        let indices = List::new(start..self.function.gep_indices.len());
        Ok(Operation {
            op: Op::Gep { base: base.value, offset: sign_extend(offset, bits), indices },
            ty,
        })
    }

    /// The member of `outer` that an index selects, and the index's scale. A field's place is
    /// added to `offset` instead.
    #[inline]
    fn step_into(
        &self,
        outer: Type,
        index: Option<i64>,
        offset: &mut u64,
        at: Location,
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

    pub fn alloca(
        &mut self,
        ty: TypeAt,
        count: Option<Operand>,
        align: Option<Align>,
        address_space: u32,
    ) -> Result<Operation> {
        let ty = self.sized_type(ty)?;
        let count = match count {
            Some(count) => {
                self.read_that(count, Type::is_int, "an integer type").map(|_| count.value)?
            }
            None => self.add_constant(Type::I32, Constant::Int(1)),
        };
        let types = self.types();
        let aggregate = ty.is_aggregate().then(|| types.aggregate(ty));
        let op = Op::Alloca {
            size: types.alloc_size(ty),
            count,
            align: align.unwrap_or_else(|| types.preferred_align(ty)),
            arrays: aggregate.map(|aggregate| aggregate.arrays).unwrap_or_default(),
        };
        Ok(Operation { op, ty: Type::ptr(address_space) })
    }

    fn ordering(&self, atomicity: Atomicity, forbidden: &[Ordering]) -> Result<Ordering> {
        let Atomicity { ordering, location, .. } = atomicity;
        if forbidden.contains(&ordering) {
            let found = ordering.keyword();
            return fail(
                location,
                format!(
                    "expected an atomic ordering that this instruction allows, found `{found}`"
                ),
            );
        }
        Ok(ordering)
    }

    fn atomic_access(
        &self,
        (ty, location): TypeAt,
        written: WrittenAccess,
        atomicity: Atomicity,
        forbidden: &[Ordering],
    ) -> Result<Access> {
        let bits = self.module.layout.bits(ty);
        if bits < 8 || !bits.is_power_of_two() {
            return self.wrong_type(
                location,
                "a type of 1, 2, 4, 8... bytes for an atomic access",
                ty,
            );
        }
        Ok(Access {
            align: written.align.unwrap_or(Align::natural(u64::from(bits / 8))),
            volatile: written.volatile,
            ordering: Some(self.ordering(atomicity, forbidden)?),
            single_thread: atomicity.single_thread,
        })
    }

    /// That of a load or a store, which cannot have the ordering `forbidden`.
    #[inline(always)]
    fn access(
        &self,
        ty: TypeAt,
        written: WrittenAccess,
        atomicity: Option<Atomicity>,
        forbidden: Ordering,
    ) -> Result<Access> {
        let Some(atomicity) = atomicity else {
            let align = written.align.unwrap_or_else(|| self.types().abi_align(ty.0));
            return Ok(Access {
                align,
                volatile: written.volatile,
                ordering: None,
                single_thread: false,
            });
        };
        let access = self.atomic_access(ty, written, atomicity, &[forbidden, Ordering::AcqRel])?;
        match written.align {
            Some(_) => Ok(access),
            None => fail(ty.1, "an atomic load or store needs an `align`"),
        }
    }

    #[inline(always)]
    pub fn load(
        &mut self,
        ty: TypeAt,
        address: Operand,
        written: WrittenAccess,
        atomicity: Option<Atomicity>,
    ) -> Result<Operation> {
        self.check_value_type(ty.0, ty.1)?;
        let address = self.pointer(address)?;
        let access = self.access(ty, written, atomicity, Ordering::Release)?;
        Ok(Operation { op: Op::Load { address, access }, ty: ty.0 })
    }

    #[inline(always)]
    pub fn store(
        &mut self,
        [value, address]: [Operand; 2],
        written: WrittenAccess,
        atomicity: Option<Atomicity>,
    ) -> Result<Operation> {
        let (ty, address) = ((self.read(value), value.type_location), self.pointer(address)?);
        let access = self.access(ty, written, atomicity, Ordering::Acquire)?;
        Ok(Operation { op: Op::Store { value: value.value, address, access }, ty: Type::VOID })
    }

    pub fn compare_exchange(
        &mut self,
        [address, expected, new]: [Operand; 3],
        written: WrittenAccess,
        [success, failure]: [Atomicity; 2],
        weak: bool,
    ) -> Result<Operation> {
        let (address, at) = (self.pointer(address)?, expected.type_location);
        let ty = self.read_that(
            expected,
            |ty| ty.is_int() || ty.is_ptr(),
            "an integer or pointer type",
        )?;
        let new = self.read_as(new, ty)?;
        let access = self.atomic_access((ty, at), written, success, &[Ordering::Unordered])?;
        let failure =
            self.ordering(failure, &[Ordering::Unordered, Ordering::Release, Ordering::AcqRel])?;
        let op = Op::CmpXchg { address, expected: expected.value, new, access, failure, weak };
        Ok(Operation { op, ty: self.struct_type(&[(ty, at), (Type::I1, at)], false, None, at)? })
    }

    pub fn read_modify_write(
        &mut self,
        op: RmwOp,
        [address, value]: [Operand; 2],
        written: WrittenAccess,
        atomicity: Atomicity,
    ) -> Result<Operation> {
        let address = self.pointer(address)?;
        let ty = match op {
            RmwOp::Xchg => self.read_that(value, |ty| !ty.is_vector(), "a scalar type")?,
            _ if op >= RmwOp::FAdd => {
                self.read_that(value, |ty| ty.scalar().is_float(), "a float type")?
            }
            _ => self.read_that(value, Type::is_int, "an integer type")?,
        };
        let access = self.atomic_access(
            (ty, value.type_location),
            written,
            atomicity,
            &[Ordering::Unordered],
        )?;
        Ok(Operation { op: Op::AtomicRmw { op, address, value: value.value, access }, ty })
    }

    pub fn fence(&self, atomicity: Atomicity) -> Result<Operation> {
        let ordering = self.ordering(atomicity, &[Ordering::Unordered, Ordering::Monotonic])?;
        Ok(Operation {
            op: Op::Fence { ordering, single_thread: atomicity.single_thread },
            ty: Type::VOID,
        })
    }

    pub fn va_arg(&mut self, list: Operand, (ty, location): TypeAt) -> Result<Operation> {
        self.check_value_type(ty, location)?;
        Ok(Operation { op: Op::VaArg { list: self.pointer(list)? }, ty })
    }
}

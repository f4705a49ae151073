//! Operations on numbers, vectors and aggregates.

use super::*;

fn is_ints(ty: Type) -> bool {
    ty.scalar().is_int()
}

fn is_floats(ty: Type) -> bool {
    ty.scalar().is_float()
}

impl Builder<'_, '_> {
    #[inline]
    pub fn binary(&mut self, op: BinaryOp, [lhs, rhs]: [Operand; 2]) -> Result<Operation> {
        let ty = match op.is_float() {
            true => self.read_that(lhs, is_floats, "a float type")?,
            false => self.read_that(lhs, is_ints, "an integer type")?,
        };
        Ok(Operation { op: Op::Binary { op, lhs: lhs.value, rhs: self.read_as(rhs, ty)? }, ty })
    }

    pub fn negate(&mut self, value: Operand) -> Result<Operation> {
        let ty = self.read_that(value, is_floats, "a float type")?;
        Ok(Operation { op: Op::FNeg { value: value.value }, ty })
    }

    pub fn freeze(&mut self, value: Operand) -> Result<Operation> {
        let ty = self.read(value);
        self.check_value_type(ty, value.type_location)?;
        Ok(Operation { op: Op::Freeze { value: value.value }, ty })
    }

    #[inline]
    pub fn compare_ints(
        &mut self,
        predicate: IntPredicate,
        [lhs, rhs]: [Operand; 2],
    ) -> Result<Operation> {
        let is_comparable = |ty: Type| is_ints(ty) || ty.scalar().is_ptr();
        let ty = self.read_that(lhs, is_comparable, "an integer or pointer type")?;
        let op = Op::ICmp { predicate, lhs: lhs.value, rhs: self.read_as(rhs, ty)? };
        Ok(Operation { op, ty: ty.with_scalar(Type::I1) })
    }

    pub fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        [lhs, rhs]: [Operand; 2],
    ) -> Result<Operation> {
        let ty = self.read_that(lhs, is_floats, "a float type")?;
        let op = Op::FCmp { predicate, lhs: lhs.value, rhs: self.read_as(rhs, ty)? };
        Ok(Operation { op, ty: ty.with_scalar(Type::I1) })
    }

    #[inline]
    pub fn cast(&mut self, op: CastOp, value: Operand, to: Type) -> Result<Operation> {
        let from = self.read(value);
        if !is_valid_cast(op, from, to) {
            let (from, to) = (self.type_name(from), self.type_name(to));
            return fail(
                value.type_location,
                format!("`{}` cannot convert {from} to {to}", op.keyword()),
            );
        }
        Ok(Operation { op: Op::Cast { op, value: value.value }, ty: to })
    }

    pub fn select(&mut self, [condition, if_true, if_false]: [Operand; 3]) -> Result<Operation> {
        let mask =
            self.read_that(condition, |ty| ty.scalar() == Type::I1, "`i1` or a vector of it")?;
        let ty = self.read(if_true);
        let if_false = self.read_as(if_false, ty)?;
        if mask.is_vector() && mask.lanes() != ty.lanes() {
            return self.mismatch(condition.type_location, ty.with_scalar(Type::I1), mask);
        }
        Ok(Operation {
            op: Op::Select { condition: condition.value, if_true: if_true.value, if_false },
            ty,
        })
    }

    /// The type of an aggregate, and the type and the first leaf of the member that `path` selects.
    fn member(
        &mut self,
        aggregate: Operand,
        path: &[(u64, Location)],
    ) -> Result<(Type, Type, u32)> {
        let whole = self.read_that(aggregate, Type::is_aggregate, "an array or struct type")?;
        let (mut ty, mut first_leaf) = (whole, 0);
        for &(index, location) in path {
            let Some(member) = self.types().member(ty, index) else {
                return fail(location, format!("{} has no member {index}", self.type_name(ty)));
            };
            (ty, first_leaf) = (member.ty, first_leaf + member.first_leaf);
        }
        Ok((whole, ty, first_leaf))
    }

    pub fn extract_value(
        &mut self,
        aggregate: Operand,
        path: &[(u64, Location)],
    ) -> Result<Operation> {
        let (_, ty, first_leaf) = self.member(aggregate, path)?;
        Ok(Operation { op: Op::ExtractValue { aggregate: aggregate.value, first_leaf }, ty })
    }

    pub fn insert_value(
        &mut self,
        [aggregate, value]: [Operand; 2],
        path: &[(u64, Location)],
    ) -> Result<Operation> {
        let (ty, member, first_leaf) = self.member(aggregate, path)?;
        let value = self.read_as(value, member)?;
        Ok(Operation { op: Op::InsertValue { aggregate: aggregate.value, value, first_leaf }, ty })
    }

    pub fn extract_element(&mut self, [vector, index]: [Operand; 2]) -> Result<Operation> {
        let ty = self.read_that(vector, Type::is_vector, "a vector type")?.scalar();
        self.read_that(index, Type::is_int, "an integer type")?;
        Ok(Operation { op: Op::ExtractElement { vector: vector.value, index: index.value }, ty })
    }

    pub fn insert_element(&mut self, [vector, value, index]: [Operand; 3]) -> Result<Operation> {
        let ty = self.read_that(vector, Type::is_vector, "a vector type")?;
        let value = self.read_as(value, ty.scalar())?;
        self.read_that(index, Type::is_int, "an integer type")?;
        Ok(Operation {
            op: Op::InsertElement { vector: vector.value, value, index: index.value },
            ty,
        })
    }

    pub fn shuffle(&mut self, [lhs, rhs, mask]: [Operand; 3]) -> Result<Operation> {
        let ty = self.read_that(lhs, Type::is_vector, "a vector type")?;
        let rhs = self.read_as(rhs, ty)?;
        let is_mask = |ty: Type| ty.is_vector() && ty.scalar() == Type::I32;
        let mask_type = self.read_that(mask, is_mask, "a vector of `i32`")?;
        let limit = 2 * u64::from(ty.lanes().unwrap_or(0));
        let start = self.function.masks.len();
        for lane in 0..mask_type.lanes().unwrap_or(0) as usize {
            let entry = match self.function.constant(mask.value) {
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
                        mask.location,
                        format!("a shuffle mask must hold constants below {limit}"),
                    );
                }
            });
        }
        let mask = List::new(start..self.function.masks.len());
        Ok(Operation {
            op: Op::ShuffleVector { lhs: lhs.value, rhs, mask },
            ty: mask_type.with_scalar(ty.scalar()),
        })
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

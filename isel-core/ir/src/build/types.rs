//! Makes types, and checks where they may be used.

use super::*;
use crate::limits::*;

impl Builder<'_, '_> {
    #[inline]
    pub fn types(&self) -> Types<'_> {
        let local = &self.function.type_table;
        let module = if self.is_in_body() { &self.module.type_table } else { local };
        Types { layout: &self.module.layout, module, local }
    }

    pub fn int_type(&self, bits: u64, location: Location) -> Result<Type> {
        if !(1..=u64::from(MAX_INT_BITS)).contains(&bits) {
            return self.name_error(
                location,
                &format!("is outside the limit of 1 to {MAX_INT_BITS} bits"),
            );
        }
        Ok(Type::int(bits as u32))
    }

    pub fn vector_type(&self, (lanes, location): (u32, Location), element: TypeAt) -> Result<Type> {
        if !(1..=MAX_VECTOR_LANES).contains(&lanes) {
            return fail(
                location,
                format!("{lanes} lanes are outside the limit of 1 to {MAX_VECTOR_LANES}"),
            );
        }
        let is_scalar = |ty: Type| ty.is_primitive() && !ty.is_vector();
        Ok(Type::vector(
            self.type_that(element, is_scalar, "an integer, float or pointer type")?,
            lanes,
        ))
    }

    pub fn array_type(&mut self, len: u64, element: TypeAt, location: Location) -> Result<Type> {
        let element = self.member_type(element)?;
        self.intern(Shape::Array { element, len }, None, location)
    }

    /// One with a `name` differs from every other.
    pub fn struct_type(
        &mut self,
        members: &[TypeAt],
        packed: bool,
        name: Option<String>,
        location: Location,
    ) -> Result<Type> {
        let members =
            members.iter().map(|&member| self.member_type(member)).collect::<Result<_>>()?;
        self.intern(Shape::Struct { members, packed }, name, location)
    }

    pub fn opaque_type(&mut self, name: String, location: Location) -> Result<Type> {
        self.intern(Shape::Opaque, Some(name), location)
    }

    fn intern(&mut self, shape: Shape, name: Option<String>, location: Location) -> Result<Type> {
        let types = self.types();
        if name.is_none()
            && let Some(ty) = types.local.find(&shape).or_else(|| types.module.find(&shape))
        {
            return Ok(ty);
        }
        let aggregate = types.lay_out(shape, name).or_else(|why| fail(location, why))?;
        let is_local = self.is_in_body();
        Ok(self.function.type_table.add(aggregate, is_local))
    }

    /// A type that memory can hold, if it has a size.
    pub fn member_type(&self, ty: TypeAt) -> Result<Type> {
        self.type_that(ty, |ty| ty.is_primitive() || ty.is_aggregate(), "a type of data")
    }

    #[inline(always)]
    pub fn type_that(
        &self,
        (ty, location): TypeAt,
        test: impl Fn(Type) -> bool,
        what: &str,
    ) -> Result<Type> {
        if test(ty) { Ok(ty) } else { self.wrong_type(location, what, ty) }
    }

    #[inline]
    pub fn sized_type(&self, ty: TypeAt) -> Result<Type> {
        self.type_that(ty, |ty| self.types().is_sized(ty), "a type with a size")
    }

    /// Refuses a type that no value can have.
    #[inline(always)]
    pub fn check_value_type(&self, ty: Type, location: Location) -> Result<()> {
        if ty.is_primitive() { Ok(()) } else { self.check_other_value_type(ty, location) }
    }

    fn check_other_value_type(&self, ty: Type, location: Location) -> Result<()> {
        if ty == Type::TOKEN {
            return fail(location, "a value of type `token` is not supported");
        }
        self.sized_type((ty, location))?;
        if ty.is_aggregate() && self.types().aggregate(ty).scalars > MAX_AGGREGATE_SCALARS {
            let (name, limit) = (self.type_name(ty), MAX_AGGREGATE_SCALARS);
            return fail(
                location,
                format!("a value of type {name} is over the limit of {limit} scalars"),
            );
        }
        Ok(())
    }

    #[cold]
    pub fn type_name(&self, ty: Type) -> String {
        format!("`{}`", self.types().name(ty))
    }

    #[cold]
    pub(super) fn wrong_type<T>(&self, location: Location, what: &str, found: Type) -> Result<T> {
        fail(location, format!("expected {what}, found {}", self.type_name(found)))
    }

    #[cold]
    pub fn mismatch<T>(&self, location: Location, expected: Type, found: Type) -> Result<T> {
        self.wrong_type(location, &format!("the type {}", self.type_name(expected)), found)
    }

    #[cold]
    pub fn wrong_value_type<T>(
        &self,
        location: Location,
        expected: Type,
        found: Type,
    ) -> Result<T> {
        let (expected, found) = (self.type_name(expected), self.type_name(found));
        self.name_error(location, &format!("has type {found}, not {expected}"))
    }
}

//! A def's fields: their types, where they were set, and typed reading.

use std::fmt;

use super::{Bits, Class, Dag, Def, List, Records, Value};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::store::{FieldDecl, Ty, TyKind};

/// One field of a def.
#[derive(Clone, Copy)]
pub struct Field<'r> {
    pub(crate) def: Def<'r>,
    pub(crate) index: usize,
}

impl<'r> Field<'r> {
    fn decl(self) -> &'r FieldDecl {
        &self.def.records.store[self.def.data().layout].fields[self.index]
    }

    /// Its name.
    pub fn name(self) -> &'r str {
        self.def.records.store.name(self.decl().name)
    }

    /// Its declared type.
    pub fn ty(self) -> Type<'r> {
        Type::new(self.def.records, self.decl().ty)
    }

    /// Its value.
    pub fn value(self) -> Value<'r> {
        let records = self.def.records;
        Value::new(records, records.store.def_value(self.def.id, self.index), self.def.span())
    }

    /// Its name where it was declared.
    pub fn declaration_span(self) -> Span {
        self.decl().span
    }

    /// The expression of the `let` or initializer that last set it, which may be in a class. If
    /// nothing set it, this is its declaration.
    pub fn span(self) -> Span {
        self.assignments().last().map_or(self.decl().span, |last| last.value_span)
    }

    /// Where its value was written. This is [`span`](Self::span), except that when the expression
    /// is only a template argument's name, it is the argument that the def or a class passed.
    pub fn origin_span(self) -> Span {
        let origin = self.def.records.store.origin(self.def.data().history, self.decl().name);
        origin.unwrap_or(self.decl().span)
    }

    /// Its declaration and every `let` of it, in the order in which they took effect.
    pub fn assignments(self) -> Vec<Assignment<'r>> {
        let records = self.def.records;
        let sets = records.store.assignments(self.def.data().history, self.decl().name);
        let public = sets.into_iter().map(|set| Assignment {
            span: set.span,
            value_span: set.value_span,
            bits: set.bits.as_deref(),
            class: set.class.map(|id| Class { records, id }),
            is_declaration: set.declares,
        });
        public.collect()
    }

    /// Where the value was written that it had before its last `count` assignments.
    #[doc(hidden)]
    pub fn earlier_origin_span(self, count: usize) -> Option<Span> {
        self.def.records.store.earlier_origin(self.def.data().history, self.decl().name, count)
    }

    /// Its value as a `T`; see [`Def::get`].
    pub fn get<T: FromValue<'r>>(self) -> Result<T, Diagnostic> {
        let (def, value) = (self.def, self.value());
        T::from_value(value).ok_or_else(|| {
            let (name, wanted) = (self.name(), T::expected());
            let error = if value == Value::Unset {
                let message = format!("`{def}` leaves `{name}` unset, but it must be {wanted}");
                Diagnostic::error("unset-field", message).at(def.span())
            } else {
                let message = format!("`{name}` of `{def}` must be {wanted}, but is `{value}`");
                Diagnostic::error("wrong-field-type", message).at(self.origin_span())
            };
            def.explain(error)
        })
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} = {}", self.ty(), self.name(), self.value())
    }
}

/// A declaration or `let` that gave a field, or some of its bits, a value.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Assignment<'r> {
    /// The field's name and any bit range, as in `Inst{7-4}`.
    pub span: Span,
    /// The expression; for a declaration without one, the same as `span`.
    pub value_span: Span,
    /// The bits set, starting with the one that takes the value's lowest bit: `{7-4}` gives 4, 5,
    /// 6, 7. `None` means the whole field.
    pub bits: Option<&'r [u32]>,
    /// The class in whose body (or enclosing `let`) it stands; `None` for the def's own.
    pub class: Option<Class<'r>>,
    /// Whether it declares the field, rather than being a `let`.
    pub is_declaration: bool,
}

/// The declared type of a field. It displays as TableGen spells it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type<'r> {
    /// `bit`
    Bit,
    /// `bits<N>`
    Bits(usize),
    /// `int`
    Int,
    /// `string` or `code`
    String,
    /// `dag`
    Dag,
    /// `list<T>`
    List(Box<Type<'r>>),
    /// A def that derives from this class.
    Class(Class<'r>),
}

impl<'r> Type<'r> {
    fn new(records: &'r Records, ty: Ty) -> Self {
        match &records.store[ty] {
            TyKind::Bit => Type::Bit,
            TyKind::Bits(width) => Type::Bits(*width as usize),
            TyKind::Int => Type::Int,
            TyKind::String => Type::String,
            TyKind::Dag => Type::Dag,
            TyKind::List(element) => Type::List(Box::new(Type::new(records, *element))),
            // A declaration can name only one class.
            TyKind::Record(classes) => Type::Class(Class { records, id: classes[0] }),
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Bit => f.write_str("bit"),
            Type::Bits(width) => write!(f, "bits<{width}>"),
            Type::Int => f.write_str("int"),
            Type::String => f.write_str("string"),
            Type::Dag => f.write_str("dag"),
            Type::List(element) => write!(f, "list<{element}>"),
            Type::Class(class) => class.fmt(f),
        }
    }
}

/// A Rust type that [`Def::get`] can read a field as.
pub trait FromValue<'r>: Sized {
    /// The converted value, or `None` if `value` is of another kind or out of range.
    fn from_value(value: Value<'r>) -> Option<Self>;

    /// What the field must be, as in "a string", for the error message.
    fn expected() -> String;
}

macro_rules! from_value {
    ($($rust:ty, $expected:expr, $convert:expr;)*) => {$(
        impl<'r> FromValue<'r> for $rust {
            fn from_value(value: Value<'r>) -> Option<Self> {
                $convert(value)
            }

            fn expected() -> String {
                $expected.into()
            }
        }
    )*};
}

macro_rules! from_value_narrow {
    ($($rust:ty),*) => {
        from_value! {$(
            $rust,
            format!("an integer from {} to {}", <$rust>::MIN, <$rust>::MAX),
            |value: Value<'r>| value.as_int()?.try_into().ok();
        )*}
    };
}

from_value! {
    Value<'r>, "a value", Some;
    bool, "a bit", Value::as_bit;
    i64, "an integer", Value::as_int;
    &'r str, "a string of valid UTF-8", Value::as_str;
    Bits<'r>, "a bits value", Value::as_bits;
    List<'r>, "a list", Value::as_list;
    Dag<'r>, "a dag", Value::as_dag;
    Def<'r>, "a def", Value::as_def;
}
from_value_narrow!(u8, u16, u32, usize, i32);

impl<'r, T: FromValue<'r>> FromValue<'r> for Option<T> {
    fn from_value(value: Value<'r>) -> Option<Self> {
        match value {
            Value::Unset => Some(None),
            // An unset `bits<N>` field holds N unset bits.
            Value::Bits(bits) if bits.is_unset() => Some(None),
            _ => T::from_value(value).map(Some),
        }
    }

    fn expected() -> String {
        format!("{} or `?`", T::expected())
    }
}

impl<'r, T: FromValue<'r>> FromValue<'r> for Vec<T> {
    fn from_value(value: Value<'r>) -> Option<Self> {
        value.as_list()?.iter().map(T::from_value).collect()
    }

    fn expected() -> String {
        format!("a list in which each element is {}", T::expected())
    }
}

//! Values as an enum, with views of bits, lists and dags.

use std::fmt;

use super::{Def, Records};
use crate::source::Span;
use crate::store::{Kind, Val, View};

/// A value in a def. It displays as TableGen spells it. Equality is by content, never by place.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'r> {
    /// `?`
    Unset,
    /// A `bit`.
    Bit(bool),
    /// An `int`.
    Int(i64),
    /// A `string` or `code`.
    String(&'r str),
    /// A `string` or `code` that is not valid UTF-8.
    Bytes(&'r [u8]),
    /// A `bits<N>`.
    Bits(Bits<'r>),
    /// A `list<T>`.
    List(List<'r>),
    /// A `dag`.
    Dag(Dag<'r>),
    /// A def.
    Def(Def<'r>),
    /// An expression that could not be finished, which only a `field` member may keep.
    Unresolved(Unresolved<'r>),
}

/// A stored value, with the place to blame when it has none of its own.
#[derive(Clone, Copy)]
struct Handle<'r> {
    records: &'r Records,
    val: Val,
    fallback: Span,
}

impl<'r> Handle<'r> {
    fn items(self) -> &'r [Val] {
        self.records.store.items(self.val)
    }

    fn span(self, index: usize) -> Span {
        self.records.store.value_span(self.val, index).unwrap_or(self.fallback)
    }

    fn child(self, val: Val, span: Span) -> Value<'r> {
        Value::new(self.records, val, span)
    }
}

impl PartialEq for Handle<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.records.store.same(self.val, other.val)
    }
}

impl Eq for Handle<'_> {}

impl<'r> Value<'r> {
    pub(crate) fn new(records: &'r Records, val: Val, fallback: Span) -> Self {
        let handle = Handle { records, val, fallback };
        match records.store.view(val) {
            View::Unset => Value::Unset,
            View::Bit(bit) => Value::Bit(bit),
            View::Int(int) => Value::Int(int),
            View::String(bytes) => str::from_utf8(bytes).map_or(Value::Bytes(bytes), Value::String),
            View::Def(id) => Value::Def(Def { records, id }),
            View::Bits => Value::Bits(Bits(handle)),
            View::Node(Kind::List) => Value::List(List(handle)),
            View::Node(Kind::Dag) => Value::Dag(Dag(handle)),
            View::Node(_) | View::BitOf(..) => Value::Unresolved(Unresolved(handle)),
        }
    }

    /// A `bit`, or an integer that is 0 or 1.
    pub fn as_bit(self) -> Option<bool> {
        self.as_int().filter(|int| matches!(int, 0 | 1)).map(|int| int == 1)
    }

    /// An `int`, a `bit`, or `bits` that are all known.
    pub fn as_int(self) -> Option<i64> {
        match self {
            Value::Int(int) => Some(int),
            Value::Bit(bit) => Some(bit.into()),
            Value::Bits(bits) => bits.to_u64().map(u64::cast_signed),
            _ => None,
        }
    }

    /// The text, if this is [`Value::String`].
    pub fn as_str(self) -> Option<&'r str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    /// The bits, if this is [`Value::Bits`].
    pub fn as_bits(self) -> Option<Bits<'r>> {
        if let Value::Bits(bits) = self { Some(bits) } else { None }
    }

    /// The list, if this is [`Value::List`].
    pub fn as_list(self) -> Option<List<'r>> {
        if let Value::List(list) = self { Some(list) } else { None }
    }

    /// The dag, if this is [`Value::Dag`].
    pub fn as_dag(self) -> Option<Dag<'r>> {
        if let Value::Dag(dag) = self { Some(dag) } else { None }
    }

    /// The def, if this is [`Value::Def`].
    pub fn as_def(self) -> Option<Def<'r>> {
        if let Value::Def(def) = self { Some(def) } else { None }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Unset => f.write_str("?"),
            Value::Bit(bit) => u8::from(*bit).fmt(f),
            Value::Int(int) => int.fmt(f),
            Value::String(text) => write!(f, "\"{text}\""),
            Value::Bytes(bytes) => write!(f, "\"{}\"", String::from_utf8_lossy(bytes)),
            Value::Bits(bits) => bits.fmt(f),
            Value::List(list) => list.fmt(f),
            Value::Dag(dag) => dag.fmt(f),
            Value::Def(def) => def.fmt(f),
            Value::Unresolved(expression) => expression.fmt(f),
        }
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One bit of a [`Bits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bit<'r> {
    /// 0
    Zero,
    /// 1
    One,
    /// `?`
    Unset,
    /// A bit of a field of the same def that is itself unset, as in `rd{2}`.
    Field {
        /// The field's name.
        name: &'r str,
        /// Which of its bits, counted from the lowest; 0 for a `bit` field.
        index: usize,
    },
    /// Any other expression that could not be finished.
    Unresolved,
}

/// A `bits<N>` value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bits<'r>(Handle<'r>);

impl<'r> Bits<'r> {
    /// The `N` of `bits<N>`.
    pub fn width(self) -> usize {
        self.0.records.store.width(self.0.val)
    }

    /// The bit at `index`, counted from the lowest.
    pub fn get(self, index: usize) -> Option<Bit<'r>> {
        (index < self.width()).then(|| self.bit(index))
    }

    /// The bits, lowest first.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Bit<'r>> + DoubleEndedIterator + Clone {
        (0..self.width()).map(move |index| self.bit(index))
    }

    /// The number that the bits spell, if all are known and it fits.
    pub fn to_u64(self) -> Option<u64> {
        self.iter().rev().try_fold(0_u64, |high, bit| match bit {
            Bit::Zero => high.checked_mul(2),
            Bit::One => Some(high.checked_mul(2)? + 1),
            _ => None,
        })
    }

    /// Whether every bit is `?`.
    pub fn is_unset(self) -> bool {
        self.width() > 0 && self.iter().all(|bit| bit == Bit::Unset)
    }

    fn bit(self, index: usize) -> Bit<'r> {
        let store = &self.0.records.store;
        let bit = store.bit(self.0.val, index);
        let (whole, index) = match store.view(bit) {
            View::Bit(false) => return Bit::Zero,
            View::Bit(true) => return Bit::One,
            View::Unset => return Bit::Unset,
            View::BitOf(whole, index) => (whole, index),
            _ => (bit, 0),
        };
        match store.as_var(whole) {
            Some(name) => Bit::Field { name: store.name(name), index },
            None => Bit::Unresolved,
        }
    }
}

/// A list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct List<'r>(Handle<'r>);

impl<'r> List<'r> {
    /// The number of elements.
    pub fn len(self) -> usize {
        self.0.items().len()
    }

    /// Whether it has no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The element at `index`.
    pub fn get(self, index: usize) -> Option<Value<'r>> {
        Some(self.0.child(*self.0.items().get(index)?, self.element_span(index)))
    }

    /// The elements.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'r>> + DoubleEndedIterator + Clone {
        let elements = self.0.items().iter().enumerate();
        elements.map(move |(index, &val)| self.0.child(val, self.element_span(index)))
    }

    /// Where the element at `index` was written, or else the def that holds the list.
    pub fn element_span(self, index: usize) -> Span {
        if index < self.len() { self.0.span(index) } else { self.0.fallback }
    }
}

/// A dag: `(operator:$name argument:$name, ...)`.
///
/// Its spans are where its parts were written, which may be in a class. A part that an operator
/// such as `!dag` computed has the span of the nearest thing that was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dag<'r>(Handle<'r>);

/// An argument of a [`Dag`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DagArg<'r> {
    /// The value; [`Value::Unset`] for a bare `$name`.
    pub value: Value<'r>,
    /// The name, without its `$`.
    pub name: Option<&'r str>,
    /// The value and the name together.
    pub span: Span,
}

impl<'r> Dag<'r> {
    /// The whole dag, parentheses included.
    pub fn span(self) -> Span {
        self.0.span(0)
    }

    /// The operator, which is nearly always a def.
    pub fn operator(self) -> Value<'r> {
        self.part(0).value
    }

    /// The operator's name, without its `$`.
    pub fn operator_name(self) -> Option<&'r str> {
        self.part(0).name
    }

    /// The operator and its name.
    pub fn operator_span(self) -> Span {
        self.0.span(1)
    }

    /// The argument at `index`.
    pub fn arg(self, index: usize) -> Option<DagArg<'r>> {
        (index < self.args().len()).then(|| self.part(index + 1))
    }

    /// The arguments.
    pub fn args(self) -> impl ExactSizeIterator<Item = DagArg<'r>> + DoubleEndedIterator + Clone {
        (1..self.0.items().len() / 2).map(move |index| self.part(index))
    }

    fn part(self, index: usize) -> DagArg<'r> {
        let (items, span) = (self.0.items(), self.0.span(index + 1));
        let name = self.0.child(items[2 * index + 1], span).as_str();
        DagArg { value: self.0.child(items[2 * index], span), name, span }
    }
}

/// An expression that could not be finished. All that it can do is display.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Unresolved<'r>(Handle<'r>);

macro_rules! display_as_written {
    ($($view:ident),*) => {$(
        impl fmt::Display for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&String::from_utf8_lossy(&self.0.records.store.spell(self.0.val)))
            }
        }
        impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}
display_as_written!(Bits, List, Dag, Unresolved);

//! The assembler's symbols, and the sums of them that expressions come to.

use crate::Location;
use crate::image::SymbolType;
use crate::relax::Position;
use crate::section::SectionId;
use crate::stream::{Binding, Visibility};
use isel_tables::ModifierId;
use rustc_hash::FxHashMap;

/// How many symbols may stand for one another in a row.
const MAX_CHAIN: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SymbolId(pub u32);

/// `modifier(plus - minus + number)`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sum {
    pub plus: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    pub number: i64,
    pub modifier: Option<ModifierId>,
}

impl Sum {
    pub fn number(number: i64) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn of(symbol: SymbolId) -> Self {
        Self { plus: Some(symbol), ..Self::default() }
    }

    pub fn as_number(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.number)
    }

    pub fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, number: self.number.wrapping_neg(), ..self }
    }

    /// `None` if that would add, or subtract, two symbols.
    pub fn add(mut self, mut other: Self) -> Option<Self> {
        if self.plus == other.minus {
            (self.plus, other.minus) = (None, None);
        }
        if self.minus == other.plus {
            (self.minus, other.plus) = (None, None);
        }
        let is_single = self.plus.and(other.plus).or(self.minus.and(other.minus)).is_none();
        let (plus, minus) = (self.plus.or(other.plus), self.minus.or(other.minus));
        is_single.then_some(Self {
            plus,
            minus,
            number: self.number.wrapping_add(other.number),
            ..self
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Definition {
    None,
    Label(SectionId, Position),
    Equal(Sum),
    Common { size: u64, align: u64 },
}

#[derive(Debug)]
pub(super) struct Symbol {
    /// Empty for `.` and for a numeric label.
    pub name: Vec<u8>,
    /// Of its definition, or else of its first use.
    pub location: Location,
    pub definition: Definition,
    /// As a directive has stated it.
    pub binding: Option<Binding>,
    pub visibility: Visibility,
    pub ty: SymbolType,
    pub size: Option<(Sum, Location)>,
    /// Only `.weakref` has named it.
    pub is_weakly_named: bool,
}

impl Symbol {
    pub fn is_temporary(&self) -> bool {
        self.name.is_empty() || self.name.starts_with(b".L")
    }

    /// Whether no other definition can take its place.
    pub fn is_local(&self) -> bool {
        self.binding.is_none_or(Binding::is_local)
    }
}

#[derive(Default)]
pub(super) struct Symbols {
    pub all: Vec<Symbol>,
    by_name: FxHashMap<Vec<u8>, SymbolId>,
    /// For each numeric label: its last definition, and its next one if that has been named.
    numeric: FxHashMap<u64, [Option<SymbolId>; 2]>,
}

impl std::ops::Index<SymbolId> for Symbols {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.all[id.0 as usize]
    }
}

impl std::ops::IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.all[id.0 as usize]
    }
}

impl Symbols {
    pub fn anonymous(&mut self, definition: Definition, location: Location) -> SymbolId {
        let (binding, size, visibility, ty) = (None, None, Visibility::Default, SymbolType::None);
        self.all.push(Symbol {
            name: Vec::new(),
            location,
            definition,
            binding,
            visibility,
            ty,
            size,
            is_weakly_named: false,
        });
        SymbolId(self.all.len() as u32 - 1)
    }

    pub fn find(&self, name: &[u8]) -> Option<SymbolId> {
        self.by_name.get(name).copied()
    }

    pub fn named(&mut self, name: &[u8], location: Location) -> SymbolId {
        self.find(name).unwrap_or_else(|| {
            let id = self.anonymous(Definition::None, location);
            self[id].name = name.into();
            self.by_name.insert(name.into(), id);
            id
        })
    }

    /// Lets a variable have a new value. What has used the old one keeps it.
    pub fn renew(&mut self, old: SymbolId) -> SymbolId {
        let name = std::mem::take(&mut self[old].name);
        self.by_name.remove(&name);
        let id = self.named(&name, self[old].location);
        (self[id].binding, self[id].visibility) = (self[old].binding.take(), self[old].visibility);
        id
    }

    /// `Nb`, or else `Nf`.
    pub fn numeric(
        &mut self,
        number: u64,
        is_backward: bool,
        location: Location,
    ) -> Option<SymbolId> {
        let [last, next] = self.numeric.get(&number).copied().unwrap_or_default();
        if is_backward {
            return last;
        }
        let next = next.unwrap_or_else(|| self.anonymous(Definition::None, location));
        self.numeric.insert(number, [last, Some(next)]);
        Some(next)
    }

    pub fn define_numeric(&mut self, number: u64, definition: Definition, location: Location) {
        let id = self.numeric(number, false, location).expect("there is always a next one");
        self[id].definition = definition;
        self.numeric.insert(number, [Some(id), None]);
    }

    /// The sum with no symbol in it that only stands for another sum, if there is such a form.
    /// `distance` gives that from one label to another, where it is known.
    pub fn reduce(
        &self,
        sum: Sum,
        distance: &dyn Fn(SymbolId, SymbolId) -> Option<i64>,
    ) -> Option<Sum> {
        self.reduce_within(sum, distance, &mut MAX_CHAIN.clone())
    }

    fn reduce_within(
        &self,
        sum: Sum,
        distance: &dyn Fn(SymbolId, SymbolId) -> Option<i64>,
        steps: &mut usize,
    ) -> Option<Sum> {
        let mut term = |symbol: Option<SymbolId>| match symbol.map(|id| (id, self[id].definition)) {
            None => Some(Sum::default()),
            // A linker must see a name that another module can preempt.
            Some((id, Definition::Equal(value)))
                if self[id].is_local() || value.as_number().is_some() || sum.minus.is_some() =>
            {
                *steps = steps.checked_sub(1)?;
                self.reduce_within(value, distance, steps)
            }
            Some((id, _)) => Some(Sum::of(id)),
        };
        let whole = Sum { plus: None, minus: None, ..sum }
            .add(term(sum.plus)?)?
            .add(term(sum.minus)?.negated())?;
        Some(match whole.plus.zip(whole.minus).and_then(|(to, from)| distance(from, to)) {
            Some(distance) => Sum {
                plus: None,
                minus: None,
                number: whole.number.wrapping_add(distance),
                ..whole
            },
            None => whole,
        })
    }
}

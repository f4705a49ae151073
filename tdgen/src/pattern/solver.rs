//! Sets of possible types, narrowed by constraints that remember where they came from.

use crate::model::{Model, Relation, Result};
use isel_tables::Ty;
use tdgen_lang::{Def, Diagnostic, Span};

/// A set of the types of a [`Universe`].
pub(super) type Set = u128;

/// The types that the description has records for, and the integers as wide as those.
pub(super) struct Universe {
    types: Vec<Ty>,
    pub all: Set,
    /// Those that a register class holds.
    pub held: Set,
    pub scalars: Set,
    /// These two include vectors.
    pub ints: Set,
    pub floats: Set,
}

impl Universe {
    pub fn new(model: &Model<'_>) -> Self {
        let mut types = vec![Ty::VOID];
        model.read_all("ValueType", |def| {
            let ty = model.value_type(def)?;
            for ty in [ty, ty.as_int()].into_iter().filter(|_| ty.bits() != 0) {
                if !types.contains(&ty) {
                    if types.len() == Set::BITS as usize {
                        let message = format!("a description has at most {} types", Set::BITS);
                        return Err(Diagnostic::error("limit", message));
                    }
                    types.push(ty);
                }
            }
            Ok(())
        });
        let empty = Self { types, all: 0, held: 0, scalars: 0, ints: 0, floats: 0 };
        Self {
            all: empty.matching(|_| true),
            held: empty
                .matching(|ty| model.classes.iter().any(|(_, class)| class.types.contains(&ty))),
            scalars: empty.matching(|ty| ty.is_int() || ty.is_float()),
            ints: empty.matching(|ty| ty.element().is_int()),
            floats: empty.matching(|ty| ty.element().is_float()),
            ..empty
        }
    }

    pub fn matching(&self, test: impl Fn(Ty) -> bool) -> Set {
        (0..).zip(&self.types).filter(|&(_, &ty)| test(ty)).fold(0, |set, (bit, _)| set | 1 << bit)
    }

    pub fn of(&self, types: &[Ty]) -> Set {
        let bit = |ty| self.types.iter().position(|known| known == ty);
        types.iter().filter_map(bit).fold(0, |set, bit| set | 1 << bit)
    }

    pub fn members(&self, mut set: Set) -> impl Iterator<Item = Ty> {
        std::iter::from_fn(move || {
            let ty = self.types.get(set.trailing_zeros() as usize)?;
            set &= set - 1;
            Some(*ty)
        })
    }

    pub fn single(&self, set: Set) -> Option<Ty> {
        self.members(set).next().filter(|_| set.is_power_of_two())
    }

    pub fn describe(&self, set: Set) -> String {
        let name = |ty| if ty == Ty::VOID { "a block".into() } else { format!("`{ty}`") };
        let names: Vec<String> = self.members(set).map(name).collect();
        match &names[..] {
            [] => "no type".into(),
            [only] => only.clone(),
            _ if set & !self.scalars == self.all & !self.scalars && set != self.all => {
                "a vector".into()
            }
            [most @ .., last] if most.len() < 5 => format!("{} or {last}", most.join(", ")),
            _ if set & self.scalars == 0 => "a vector".into(),
            _ if set & !self.ints == 0 => "an integer".into(),
            _ if set & !self.floats == 0 => "a float".into(),
            _ => "one of several types".into(),
        }
    }
}

/// Where a constraint came from.
#[derive(Clone, Copy)]
pub(super) enum Why<'r> {
    /// A type, a class, a register, an address mode, or a node's profile.
    Record(Def<'r>),
    /// An instruction's operand, by its place among the flattened ones.
    Operand(isel_tables::InstId, usize),
    Name(&'r str),
    Literal,
    /// The result must have the type of the source.
    Replacement,
}

#[derive(Clone, Copy)]
pub(super) struct Origin<'r>(pub Why<'r>, pub Span);

struct Variable<'r> {
    parent: usize,
    set: Set,
    /// What narrowed the set.
    history: Vec<(Set, Origin<'r>)>,
    is_boolean: bool,
}

pub(super) struct Solver<'a, 'r> {
    model: &'a Model<'r>,
    universe: &'a Universe,
    variables: Vec<Variable<'r>>,
    relations: Vec<(Relation, usize, usize, Origin<'r>)>,
}

impl<'a, 'r> Solver<'a, 'r> {
    pub fn new(model: &'a Model<'r>, universe: &'a Universe) -> Self {
        Self { model, universe, variables: Vec::new(), relations: Vec::new() }
    }

    /// Makes `count` variables, and gives the first.
    pub fn fresh(&mut self, count: usize) -> usize {
        let (first, set) = (self.variables.len(), self.universe.all);
        let new = |parent| Variable { parent, set, history: Vec::new(), is_boolean: false };
        self.variables.extend((first..first + count).map(new));
        first
    }

    /// The variable that stands for all those known to equal this one.
    pub fn class(&self, mut variable: usize) -> usize {
        while self.variables[variable].parent != variable {
            variable = self.variables[variable].parent;
        }
        variable
    }

    pub fn set(&self, variable: usize) -> Set {
        self.variables[self.class(variable)].set
    }

    pub fn mark_boolean(&mut self, variable: usize) {
        let class = self.class(variable);
        self.variables[class].is_boolean = true;
    }

    pub fn is_boolean(&self, variable: usize) -> bool {
        self.variables[self.class(variable)].is_boolean
    }

    /// Says whether anything changed.
    pub fn narrow(&mut self, variable: usize, set: Set, origin: Origin<'r>) -> Result<bool> {
        let (class, old) = (self.class(variable), self.set(variable));
        if old & set == 0 {
            let (new, earlier) = (self.reason(set, origin), self.blame(class, set));
            return Err(conflict(format!("{new}, but {}", earlier.0), origin.1, [earlier]));
        }
        if old & set != old {
            self.variables[class].set &= set;
            self.variables[class].history.push((set, origin));
        }
        Ok(old & set != old)
    }

    /// Narrows the variable if that is possible, as a default does.
    pub fn prefer(&mut self, variable: usize, set: Set, origin: Origin<'r>) -> Result<()> {
        if self.set(variable) & set != 0 && self.narrow(variable, set, origin)? {
            self.propagate()?;
        }
        Ok(())
    }

    pub fn unify(&mut self, a: usize, b: usize, origin: Origin<'r>) -> Result<()> {
        let (a, b) = (self.class(a), self.class(b));
        let (a, b) = (a.min(b), a.max(b));
        if a == b {
            return Ok(());
        }
        let (set_a, set_b) = (self.set(a), self.set(b));
        if set_a & set_b == 0 {
            let demand = match origin.0 {
                Why::Name(name) => format!("`${name}` must have one type"),
                Why::Replacement => "the result must have the type of the source".into(),
                _ => format!("{} needs the same type in two places", self.subject(origin.0)),
            };
            return Err(self.clash(demand, origin, [(a, set_b), (b, set_a)]));
        }
        let history = std::mem::take(&mut self.variables[b].history);
        let is_boolean = self.variables[b].is_boolean;
        self.variables[b].parent = a;
        let merged = &mut self.variables[a];
        merged.set &= set_b;
        merged.history.extend(history);
        merged.is_boolean |= is_boolean;
        Ok(())
    }

    pub fn relate(&mut self, relation: Relation, a: usize, b: usize, origin: Origin<'r>) {
        self.relations.push((relation, a, b, origin));
    }

    /// Applies the relations until nothing changes.
    pub fn propagate(&mut self) -> Result<()> {
        let universe = self.universe;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for index in 0..self.relations.len() {
                let (relation, a, b, origin) = self.relations[index];
                let (set_a, set_b) = (self.set(a), self.set(b));
                let (mut keep_a, mut keep_b) = (0, 0);
                for (bit_a, ty_a) in bits(set_a).zip(universe.members(set_a)) {
                    for (bit_b, ty_b) in bits(set_b).zip(universe.members(set_b)) {
                        if relation.holds(ty_a, ty_b) {
                            (keep_a, keep_b) = (keep_a | bit_a, keep_b | bit_b);
                        }
                    }
                }
                if keep_a == 0 {
                    let demand = format!("{} needs {}", self.subject(origin.0), relation.wording());
                    return Err(self.clash(demand, origin, [(a, 0), (b, 0)]));
                }
                changed |= self.narrow(a, keep_a, origin)? | self.narrow(b, keep_b, origin)?;
            }
        }
        Ok(())
    }

    fn clash(&self, demand: String, origin: Origin<'r>, sides: [(usize, Set); 2]) -> Diagnostic {
        let [a, b] = sides.map(|(variable, other)| self.blame(self.class(variable), other));
        conflict(format!("{demand}, but {}, and {}", a.0, b.0), origin.1, [a, b])
    }

    /// The constraint that best explains why a variable is none of `wanted`.
    pub fn blame(&self, variable: usize, wanted: Set) -> (String, Option<Span>) {
        let history = &self.variables[self.class(variable)].history;
        let best = history.iter().min_by_key(|(set, _)| (set & wanted != 0, set.count_ones()));
        match best {
            Some(&(set, origin)) => (self.reason(set, origin), Some(origin.1)),
            None => ("no type is like that".into(), None),
        }
    }

    fn subject(&self, why: Why<'r>) -> String {
        match why {
            Why::Record(def) => format!("`{def}`"),
            Why::Operand(id, index) => {
                let instruction = self.model.instruction(id);
                format!("`${}` of `{}`", instruction.operands[index].name, instruction.def)
            }
            Why::Name(name) => format!("`${name}`"),
            Why::Literal => "a number".into(),
            Why::Replacement => "the result".into(),
        }
    }

    fn reason(&self, set: Set, Origin(why, _): Origin<'r>) -> String {
        let (subject, types) = (self.subject(why), self.universe.describe(set));
        match why {
            Why::Record(def) if def.is_subclass_of("ValueType") => format!("{types} is asked for"),
            Why::Record(def) if self.model.ids.contains_key(&def) => {
                format!("{subject} holds {types}")
            }
            Why::Record(_) => format!("{subject} needs {types}"),
            Why::Operand(id, index) => {
                format!(
                    "{subject} is `{}`, which holds {types}",
                    self.model.instruction(id).operands[index].def
                )
            }
            _ => format!("{subject} is {types}"),
        }
    }
}

fn bits(mut set: Set) -> impl Iterator<Item = Set> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

fn conflict<const N: usize>(
    message: String,
    span: Span,
    causes: [(String, Option<Span>); N],
) -> Diagnostic {
    let causes = causes.into_iter().filter_map(|(reason, at)| Some((reason, at?)));
    causes
        .filter(|&(_, at)| at != span)
        .fold(Diagnostic::error("type-conflict", message).at(span), |error, (reason, at)| {
            error.with_secondary(at, reason)
        })
}

impl Relation {
    fn holds(self, a: Ty, b: Ty) -> bool {
        let same_lanes = a.is_vector() == b.is_vector() && a.lanes() == b.lanes();
        a != Ty::VOID
            && b != Ty::VOID
            && match self {
                Self::SameSize => a.bits() == b.bits(),
                Self::SameLanes => same_lanes,
                Self::Smaller => {
                    same_lanes
                        && a.bits() < b.bits()
                        && a.element().is_int() == b.element().is_int()
                }
                Self::ElementOf => b.is_vector() && a == b.element(),
                Self::IntegerLike => a == b.as_int(),
            }
    }

    fn wording(self) -> &'static str {
        match self {
            Self::SameSize => "two types of one size",
            Self::SameLanes => "two types with as many lanes",
            Self::Smaller => "a narrower type and a wider one",
            Self::ElementOf => "an element and its vector",
            Self::IntegerLike => "an integer as wide as its operand",
        }
    }
}

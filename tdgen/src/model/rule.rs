//! Rules as typed trees: patterns, address shapes, combines and expansions.
//!
//! Fragments are inlined, so a record may give several rules: one for each alternative, and, if it
//! mentions pointers, for each of their widths.

use super::{Model, NodeInfo};
use isel_tables::{Cond, ConditionId, ExprId, InstId, ModifierId, Op, RegId, Ty};
use std::fmt;
use std::rc::Rc;
use tdgen_lang::{Def, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    /// An instruction's own pattern. Its result is that instruction alone.
    Instruction,
    Pattern,
    /// A shape of the address mode with this number. Its result is a [`Kind::Tuple`].
    Shape(u8),
    Combine,
    Expansion,
}

#[derive(Clone, Debug)]
pub struct Rule<'r> {
    pub def: Def<'r>,
    pub kind: RuleKind,
    pub source: Tree<'r>,
    /// They run in order, and the last gives the values.
    pub results: Vec<Tree<'r>>,
    /// For each result of the source, which one of the last tree's gives it.
    pub picks: Vec<u8>,
    /// Its own predicates and its instructions', but nothing about `pointer`.
    pub condition: ConditionId,
    /// If its types depend on the width of pointers: the one that it was read for.
    pub pointer: Option<Ty>,
    /// Rules that differ only in `pointer` have the same number, and are adjacent.
    pub family: usize,
    pub added_complexity: i32,
}

/// `$x`. Each use of a fragment has a scope of its own; the rule's is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name<'r> {
    pub text: &'r str,
    pub scope: u32,
}

#[derive(Clone, Debug)]
pub struct Tree<'r> {
    pub kind: Kind<'r>,
    /// What stands at its head, for messages: a node, an instruction, a class or a leaf fragment.
    pub head: Option<Def<'r>>,
    /// Without the operand that is its `detail`. An instruction has one for each flattened input.
    pub children: Vec<Tree<'r>>,
    pub detail: Detail<'r>,
    /// In a source, these bind the node. In a result, a leaf's first name refers to that node.
    pub names: Vec<Name<'r>>,
    pub span: Span,
    /// The types and register classes that were written on it.
    pub casts: Vec<(Def<'r>, Span)>,
    /// All must hold.
    pub predicates: Vec<ExprId>,
    pub address_spaces: Option<Vec<u32>>,
    /// In a source: the `OperandTransform` of the fragment that it came from.
    pub transform: Option<(Def<'r>, ExprId)>,
    /// One for each result; for an instruction, only the first.
    pub types: Vec<Type>,
    /// In a source: what else is matched does not imply its type.
    pub tests_type: bool,
    /// The solver's variable for its first result.
    pub(crate) variable: usize,
}

#[derive(Clone, Debug)]
pub enum Kind<'r> {
    /// In a source, any node. In a result, the node that it names.
    Any,
    Literal(i64),
    Register(RegId),
    Node(Rc<NodeInfo<'r>>),
    /// This result of its child.
    Result(u8),
    /// In a source: the address mode with this number.
    Address(u8),

    // The rest are only in results.
    /// One part of the address that it names.
    Part(u8),
    Instruction(InstId),
    ImplicitDef,
    NoRegister,
    /// The low bits of its child, as a value of another type.
    View,
    /// An `SDNodeXForm` or a `Computed`, of its child.
    Computed(ExprId),
    Modified(ModifierId),
    BitsOf,
    /// Its second child, which has the type of the first.
    Like,
    /// Its child, which has the target's `SetCCType`.
    Boolean,
    Tuple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail<'r> {
    None,
    Cond(Cond),
    /// `cond:$cc` in a source, and `$cc` in a result.
    NamedCond(Name<'r>),
    Swapped(Name<'r>),
    Inverted(Name<'r>),
    /// The type of a `sext_inreg`.
    Type(Ty),
    /// An access's `MemoryVT`; `None` for the type of its value.
    Memory(Option<Ty>),
    Register(RegId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Fixed(Ty),
    /// Any scalar of a kind: [`Ty::ANY`], [`Ty::ANY_INT`] or [`Ty::ANY_FLOAT`]. The types of one
    /// `class` are equal. In the result of a selection, it is one that nothing needs to know.
    Open {
        class: usize,
        kind: Ty,
    },
    /// In a rewrite's result: the target's `SetCCType`.
    Boolean,
}

impl<'r> Tree<'r> {
    pub(crate) fn new(kind: Kind<'r>, head: Option<Def<'r>>, span: Span) -> Self {
        Self {
            kind,
            head,
            children: Vec::new(),
            detail: Detail::None,
            names: Vec::new(),
            span,
            casts: Vec::new(),
            predicates: Vec::new(),
            address_spaces: None,
            transform: None,
            types: Vec::new(),
            tests_type: false,
            variable: 0,
        }
    }

    pub(crate) fn with_children(self, children: Vec<Self>) -> Self {
        Self { children, ..self }
    }

    pub fn node(&self) -> Option<&NodeInfo<'r>> {
        if let Kind::Node(info) = &self.kind { Some(info) } else { None }
    }

    /// The op that this part of a source demands.
    pub fn op(&self) -> Option<Op> {
        match &self.kind {
            Kind::Node(info) => Some(info.op),
            Kind::Literal(_) if self.ty().is_float() => Some(Op::CONSTANT_FP),
            Kind::Literal(_) => Some(Op::CONSTANT),
            Kind::Result(_) => Some(Op::RESULT),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.op(), Some(Op::CONSTANT | Op::CONSTANT_FP))
    }

    /// The type of its first result, as a selector has it.
    pub fn ty(&self) -> Ty {
        match self.types.first() {
            None => Ty::VOID,
            Some(&(Type::Fixed(ty) | Type::Open { kind: ty, .. })) => ty,
            Some(Type::Boolean) => Ty::ANY_INT,
        }
    }

    /// It and all below it, parents first.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let tree = pending.pop()?;
            pending.extend(tree.children.iter().rev());
            Some(tree)
        })
    }

    /// The first node of a source that has this name.
    pub fn bound(&self, name: Name<'r>) -> Option<&Self> {
        self.walk().find(|tree| tree.names.contains(&name))
    }

    /// For a leaf of a result: the node of `source` that it names.
    pub fn referent<'s>(&self, source: &'s Self) -> Option<&'s Self> {
        let is_reference = matches!(self.kind, Kind::Any | Kind::Part(_));
        source.bound(*self.names.first().filter(|_| is_reference)?)
    }

    /// The instructions of a result.
    pub fn instructions(&self) -> impl Iterator<Item = InstId> {
        self.walk().filter_map(|tree| match tree.kind {
            Kind::Instruction(id) => Some(id),
            _ => None,
        })
    }
}

impl fmt::Display for Tree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = match (&self.kind, self.head) {
            (Kind::Literal(value), _) => value.to_string(),
            (Kind::Result(index), _) => format!("result {index},"),
            (_, Some(head)) => head.to_string(),
            (_, None) => String::new(),
        };
        if self.children.is_empty() && !matches!(self.kind, Kind::Instruction(_)) {
            return match self.names.iter().find(|name| name.scope == 0) {
                Some(name) if head.is_empty() => write!(f, "${}", name.text),
                Some(name) => write!(f, "{head}:${}", name.text),
                None => f.write_str(&head),
            };
        }
        write!(f, "({head}")?;
        for (index, child) in self.children.iter().enumerate() {
            write!(f, "{} {child}", if index == 0 { "" } else { "," })?;
        }
        match self.detail {
            Detail::Cond(cond) => write!(f, ", {})", cond.name()),
            Detail::Type(ty) => write!(f, ", {ty})"),
            _ => f.write_str(")"),
        }
    }
}

impl<'r> Rule<'r> {
    /// How messages name it.
    pub fn title(&self) -> String {
        match self.kind {
            RuleKind::Instruction => format!("the pattern of `{}`", self.def),
            _ if !self.def.is_anonymous() => format!("`{}`", self.def),
            RuleKind::Pattern => match self.results.last().and_then(|result| result.head) {
                Some(head) => format!("the pattern for `{head}`"),
                None => "the pattern".into(),
            },
            RuleKind::Shape(_) => "the address shape".into(),
            RuleKind::Combine => "the combine".into(),
            RuleKind::Expansion => "the expansion".into(),
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = InstId> {
        self.results.iter().flat_map(Tree::instructions)
    }

    pub fn is_selection(&self) -> bool {
        matches!(self.kind, RuleKind::Instruction | RuleKind::Pattern)
    }
}

/// "1 operand", "2 operands".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl<'r> Model<'r> {
    /// The rules of an address mode.
    pub fn shapes(&self, mode: u8) -> impl Iterator<Item = &Rule<'r>> {
        let shapes = self.rules.iter().take_while(|rule| matches!(rule.kind, RuleKind::Shape(_)));
        shapes.filter(move |rule| rule.kind == RuleKind::Shape(mode))
    }

    /// A rule's condition, with the width of pointers that it was read for.
    pub fn full_condition(&self, rule: &Rule<'_>) -> ConditionId {
        rule.pointer.map_or(rule.condition, |ty| self.both(rule.condition, self.has_pointers(ty)))
    }
}

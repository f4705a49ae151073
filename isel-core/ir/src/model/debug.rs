//! Debug information: the source's entities, and how a body's instructions relate to them.
//!
//! It only informs a debugger, so it is not verified. Its users must expect any node anywhere,
//! and cycles.

use super::{InstId, SymbolId, Value, id};
use crate::Location;
use std::borrow::Cow;
use std::ops::{Index, Range};

id! {
    /// Indexes [`DebugInfo::nodes`]. The default stands for no node.
    DebugId
}

impl DebugId {
    pub const NONE: Self = Self(0);
}

#[derive(Debug, Default)]
pub struct DebugInfo<'a> {
    pub nodes: Vec<DebugNode<'a>>,
    /// The compile units. With none, the module has no debug information.
    pub units: Vec<DebugId>,
    /// Each variable's [`Entity::VARIABLE_EXPRESSION`]s.
    pub variables: Vec<(SymbolId, DebugId)>,
}

#[derive(Debug, Default)]
pub enum DebugNode<'a> {
    #[default]
    Missing,
    List(Box<[DebugId]>),
    Position(Position),
    Entity(Box<Entity<'a>>),
    /// DWARF's operations and their operands, with a few of LLVM's own.
    Expression(Box<[u64]>),
    Text(&'a [u8]),
    /// A value in bitcode, by the numbers of its type and of itself.
    Value(u32, u32),
}

/// A place in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
    pub scope: DebugId,
    /// The position of the call, in code that was inlined.
    pub inlined_at: DebugId,
}

/// A file, a unit, a type, a scope or a variable. Most kinds use only a few of the fields.
#[derive(Debug, Default)]
pub struct Entity<'a> {
    /// DWARF's, or one of the two below.
    pub tag: u16,
    /// Of a base type; a unit's language.
    pub encoding: u16,
    pub flags: DebugFlags,
    pub traits: Traits,
    pub line: u32,
    /// A parameter's place, from 1; the line on which a function's body opens; a unit's detail,
    /// which is 0 for none and 1 for all.
    pub number: u32,
    pub virtual_index: u32,
    /// These three are in bits. A subrange's offset is its lower bound.
    pub align: u32,
    pub size: u64,
    pub offset: u64,
    /// A unit's is its producer.
    pub name: Cow<'a, [u8]>,
    /// A file's is its folder.
    pub linkage_name: Cow<'a, [u8]>,
    pub scope: DebugId,
    pub file: DebugId,
    pub ty: DebugId,
    /// Members; a function type's result and parameters; a function's variables; a unit's variables.
    pub elements: DebugId,
    /// A unit's are the types that it retains.
    pub templates: DebugId,
    /// What it defines; the member that chooses a variant; a unit's enumerations.
    pub declaration: DebugId,
    /// A subrange's count, the class that a member pointer or a virtual table belongs to, what is
    /// imported, an expression, or a unit's imports.
    pub extra: DebugId,
    /// In place of `extra`, if that is a number.
    pub value: Option<i128>,
}

impl Entity<'_> {
    /// The part of its `scope` that is in another `file`.
    pub const SCOPE_IN_FILE: u16 = 0xfffe;
    /// Says that a symbol holds the variable `declaration`, by the expression `extra`.
    pub const VARIABLE_EXPRESSION: u16 = 0xffff;
}

bitflags::bitflags! {
    /// With LLVM's values. In text, each is `DIFlag` and its name in camel case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DebugFlags: u32 {
        const PRIVATE = 1;
        const PROTECTED = 2;
        const PUBLIC = 3;
        const FWD_DECL = 1 << 2;
        const VIRTUAL = 1 << 5;
        const ARTIFICIAL = 1 << 6;
        const EXPLICIT = 1 << 7;
        const PROTOTYPED = 1 << 8;
        const OBJECT_POINTER = 1 << 10;
        const VECTOR = 1 << 11;
        const STATIC_MEMBER = 1 << 12;
        const EXPORT_SYMBOLS = 1 << 15;
        const BIT_FIELD = 1 << 19;
        const NO_RETURN = 1 << 20;
        const TYPE_PASS_BY_VALUE = 1 << 22;
        const TYPE_PASS_BY_REFERENCE = 1 << 23;
        const ENUM_CLASS = 1 << 24;
    }

    /// The same, for `DISPFlag`. Variables and enumerators use some too.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const VIRTUAL = 1;
        const PURE_VIRTUAL = 2;
        const LOCAL_TO_UNIT = 1 << 2;
        const DEFINITION = 1 << 3;
        const MAIN_SUBPROGRAM = 1 << 8;
        const UNSIGNED = 1 << 31;
    }
}

/// LLVM's own operations in an expression.
pub mod operations {
    /// Last, with an offset and a size in bits: the value is only that part of the variable.
    pub const FRAGMENT: u64 = 0x1000;
    /// With a size in bits and an encoding.
    pub const CONVERT: u64 = 0x1001;
    /// Stands for any that the reader does not know.
    pub const UNKNOWN: u64 = u64::MAX;
}

impl<'a> Index<DebugId> for DebugInfo<'a> {
    type Output = DebugNode<'a>;

    fn index(&self, id: DebugId) -> &DebugNode<'a> {
        self.nodes.get(id.index()).unwrap_or(&DebugNode::Missing)
    }
}

impl<'a> DebugInfo<'a> {
    pub fn entity(&self, id: DebugId) -> Option<&Entity<'a>> {
        if let DebugNode::Entity(entity) = &self[id] { Some(entity) } else { None }
    }

    pub fn position(&self, id: DebugId) -> Option<Position> {
        if let DebugNode::Position(position) = self[id] { Some(position) } else { None }
    }

    pub fn list(&self, id: DebugId) -> &[DebugId] {
        if let DebugNode::List(list) = &self[id] { list } else { &[] }
    }

    pub fn expression(&self, id: DebugId) -> &[u64] {
        if let DebugNode::Expression(operations) = &self[id] { operations } else { &[] }
    }
}

/// What one body says to a debugger.
#[derive(Debug, Default)]
pub struct BodyDebugInfo {
    pub subprogram: DebugId,
    /// Of the instructions that have one, in order.
    pub positions: Vec<(Location, Position)>,
    /// In the order of the instructions.
    pub bindings: Vec<Binding>,
    pub operations: Vec<u64>,
    /// The `DIAssignID`s that instructions carry.
    pub assignments: Vec<DebugId>,
}

impl BodyDebugInfo {
    pub(crate) fn clear(&mut self) {
        self.subprogram = DebugId::NONE;
        self.positions.clear();
        self.bindings.clear();
        self.operations.clear();
        self.assignments.clear();
    }

    pub fn position_at(&self, location: Location) -> Option<Position> {
        let found = self.positions.binary_search_by_key(&location, |each| each.0);
        found.ok().map(|index| self.positions[index].1)
    }

    pub fn expression(&self, range: &Range<u32>) -> &[u64] {
        &self.operations[range.start as usize..range.end as usize]
    }
}

/// Says what a source variable is, from an instruction on.
#[derive(Clone, Debug)]
pub struct Binding {
    pub before: InstId,
    pub kind: BindingKind,
    pub variable: DebugId,
    /// That of its position, which tells one inlined copy of the variable from another.
    pub inlined_at: DebugId,
    /// It need not be defined here, or anywhere.
    pub value: Option<Value>,
    /// A range of [`BodyDebugInfo::operations`].
    pub expression: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Value,
    /// The value is the variable's address, for as long as it lives.
    Address,
    /// The value was stored at `address` by the instruction that has this `id`, if one still has.
    Assignment {
        id: DebugId,
        address: Option<Value>,
        is_at_start: bool,
    },
}

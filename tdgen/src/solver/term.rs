//! The symbolic bit vector: a node in a graph in which equal nodes are shared.

use isel_tables::meaning::{Bits, Primitive, Rounding, Word};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A constant, or a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Edge {
    Node { number: u32, width: u32 },
    Constant { value: u128, width: u32 },
}

impl Edge {
    pub fn width(self) -> u32 {
        let (Self::Node { width, .. } | Self::Constant { width, .. }) = self;
        width
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Variable(u32),
    Not,
    And,
    Or,
    Xor,
    /// Its operands are a constant, and then terms, each followed by its constant factor.
    Sum,
    Product,
    Primitive(Primitive),
    /// The bits from this one up.
    Field(u32),
    Above,
    SignExtended,
    Equals,
    IsBelow,
    Select,
    CountOnes,
    LeadingZeros,
    Reversed,
    Rounded(Rounding),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub kind: Kind,
    pub width: u32,
    pub operands: Vec<Edge>,
}

/// Owns terms. Operands come before their users.
#[derive(Default)]
pub struct Graph {
    pub(super) nodes: RefCell<Vec<Node>>,
    numbers: RefCell<FxHashMap<Node, u32>>,
    /// Fields that have been taken, so that a shared node is visited once.
    pub(super) fields: RefCell<FxHashMap<(Edge, u32, u32), Edge>>,
}

#[derive(Clone, Copy)]
pub struct Term<'g> {
    pub(super) graph: &'g Graph,
    pub(super) edge: Edge,
}

impl Graph {
    pub fn constant(&self, width: u32, value: u128) -> Term<'_> {
        Term { graph: self, edge: Edge::Constant { value: Word::new(width, value).value, width } }
    }

    /// A model of a formula gives the variables' values by their numbers.
    pub fn variable(&self, number: u32, width: u32) -> Term<'_> {
        self.add(Node { kind: Kind::Variable(number), width, operands: Vec::new() })
    }

    fn add(&self, node: Node) -> Term<'_> {
        let (width, mut nodes) = (node.width, self.nodes.borrow_mut());
        let number = *self.numbers.borrow_mut().entry(node).or_insert_with_key(|node| {
            nodes.push(node.clone());
            nodes.len() as u32 - 1
        });
        Term { graph: self, edge: Edge::Node { number, width } }
    }
}

impl<'g> Term<'g> {
    /// A node as it stands, with no simplification.
    pub(super) fn make(kind: Kind, width: u32, operands: &[Self]) -> Self {
        let edges = operands.iter().map(|operand| operand.edge).collect();
        operands[0].graph.add(Node { kind, width, operands: edges })
    }

    pub(super) fn with(self, edge: Edge) -> Self {
        Self { edge, ..self }
    }

    /// `None` for a constant.
    pub(super) fn kind(self) -> Option<Kind> {
        let Edge::Node { number, .. } = self.edge else { return None };
        Some(self.graph.nodes.borrow()[number as usize].kind)
    }

    pub(super) fn operands(self) -> Vec<Self> {
        let Edge::Node { number, .. } = self.edge else { return Vec::new() };
        let nodes = self.graph.nodes.borrow();
        nodes[number as usize].operands.iter().map(|&edge| self.with(edge)).collect()
    }

    pub(super) fn word(self) -> Option<Word> {
        let Edge::Constant { value, width } = self.edge else { return None };
        Some(Word::new(width, value))
    }

    pub(super) fn of_word(self, word: Word) -> Self {
        self.with(Edge::Constant { value: word.value, width: word.width() })
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.edge == other.edge
    }
}

//! A truth value, with only the nodes that it needs.

use super::blast::Blaster;
use super::term::{Edge, Kind, Node, Term};
use isel_tables::meaning::Primitive;
use siphasher::sip::SipHasher13;
use std::hash::{Hash, Hasher};

pub struct Formula {
    /// Operands first. Variables are numbered from 0 in this order.
    pub(super) nodes: Vec<Node>,
    pub(super) root: Edge,
    /// The number that each variable has in its graph.
    variables: Vec<u32>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Impossible,
    /// The variables' values, by number. Any beyond the end are zero. Where an operation stood for
    /// an unknown function, they need not satisfy the formula.
    Model(Vec<u128>),
    Unknown,
}

/// What becomes of products and quotients. The rounding of floats is always an unknown function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Products {
    Unknown,
    /// A product is a sum of the products of halves, and those are unknown.
    ByHalves,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Effort {
    pub products: Products,
    /// A bound on the solver's conflicts times the circuit's gates.
    pub work: u64,
}

impl Formula {
    pub fn new(holds: Term<'_>) -> Self {
        let all = holds.graph.nodes.borrow();
        let mut is_needed = vec![false; all.len()];
        let need = |is_needed: &mut [bool], edge| {
            if let Edge::Node { number, .. } = edge {
                is_needed[number as usize] = true;
            }
        };
        need(&mut is_needed, holds.edge);
        for (index, node) in all.iter().enumerate().rev() {
            if is_needed[index] {
                node.operands.iter().for_each(|&edge| need(&mut is_needed, edge));
            }
        }
        let (mut nodes, mut numbers, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        let renumbered = |numbers: &[u32], edge| match edge {
            Edge::Node { number, width } => Edge::Node { number: numbers[number as usize], width },
            constant => constant,
        };
        for (node, is_needed) in all.iter().zip(is_needed) {
            numbers.push(nodes.len() as u32);
            if is_needed {
                let mut node = node.clone();
                node.operands.iter_mut().for_each(|edge| *edge = renumbered(&numbers, *edge));
                if let Kind::Variable(number) = &mut node.kind {
                    variables.push(*number);
                    *number = variables.len() as u32 - 1;
                }
                nodes.push(node);
            }
        }
        Self { nodes, root: renumbered(&numbers, holds.edge), variables }
    }

    /// The same for equal formulas, whatever their variables are numbered.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = SipHasher13::new();
        (&self.nodes, self.root).hash(&mut hasher);
        hasher.finish()
    }

    /// Whether [`Effort::products`] makes a difference.
    pub fn has_products(&self) -> bool {
        self.nodes.iter().any(|node| is_product(node.kind))
    }

    pub fn solve(&self, effort: Effort) -> Answer {
        let Some(blaster) = Blaster::of(self, effort.products) else { return Answer::Unknown };
        match blaster.solve(effort.work) {
            Answer::Model(values) => self.model(values),
            other => other,
        }
    }

    /// From the values of its own variables, in order.
    pub(super) fn model(&self, values: Vec<u128>) -> Answer {
        let mut all = vec![0; self.variables.iter().max().map_or(0, |&last| last as usize + 1)];
        self.variables.iter().zip(values).for_each(|(&number, value)| all[number as usize] = value);
        Answer::Model(all)
    }
}

pub(super) fn is_product(kind: Kind) -> bool {
    matches!(kind, Kind::Product | Kind::Primitive(Primitive::HighProduct | Primitive::Quotient))
}

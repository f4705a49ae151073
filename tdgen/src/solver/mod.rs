//! Decides formulas over bit vectors. It knows nothing of rules.
//!
//! Terms are simplified as they are made, which settles most formulas. The rest become circuits
//! for a SAT solver, or text for an SMT solver.

mod blast;
mod circuit;
mod formula;
mod simplify;
mod smt;
mod term;
#[cfg(test)]
mod tests;

pub use formula::{Answer, Effort, Formula, Products};
pub use term::{Graph, Term};

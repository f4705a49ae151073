//! Gates, of which equal ones are shared, and their clauses for the SAT solver.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, lbool};
use rustc_hash::FxHashMap;
use std::ops::Not;

/// Twice the number of a gate, plus one if it is inverted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Wire(u32);

pub(super) const LOW: Wire = Wire(0);
pub(super) const HIGH: Wire = Wire(1);

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

impl Wire {
    fn gate(self) -> usize {
        self.0 as usize / 2
    }

    fn is_inverted(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn inverted_if(self, inverts: bool) -> Self {
        Self(self.0 ^ u32::from(inverts))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    Input,
    And([Wire; 2]),
    Xor([Wire; 2]),
    Select([Wire; 3]),
    Majority([Wire; 3]),
}

pub(super) struct Circuit {
    /// The first stands for [`LOW`].
    gates: Vec<Gate>,
    outputs: FxHashMap<Gate, Wire>,
}

/// Stops the search after so many conflicts, so that an answer never depends on the clock.
struct Conflicts(u64);

impl Callbacks for Conflicts {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 = self.0.saturating_sub(matches!(kind, ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

/// In a small circuit, the learnt clauses cost as much as this many gates would.
const LEAST_GATES: u64 = 2000;

impl Circuit {
    pub fn new() -> Self {
        Self { gates: vec![Gate::Input], outputs: FxHashMap::default() }
    }

    pub fn size(&self) -> usize {
        self.gates.len()
    }

    pub fn input(&mut self) -> Wire {
        self.gates.push(Gate::Input);
        Wire(2 * (self.gates.len() as u32 - 1))
    }

    fn add(&mut self, gate: Gate) -> Wire {
        *self.outputs.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire(2 * (self.gates.len() as u32 - 1))
        })
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (LOW, _) => LOW,
            (HIGH, b) => b,
            (a, b) if a == b => a,
            (a, b) if a == !b => LOW,
            (a, b) => self.add(Gate::And([a, b])),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let inverts = a.is_inverted() != b.is_inverted();
        let [a, b] = [a, b].map(|wire| wire.inverted_if(wire.is_inverted()));
        match (a.min(b), a.max(b)) {
            (LOW, b) => b,
            (a, b) if a == b => LOW,
            (a, b) => self.add(Gate::Xor([a, b])),
        }
        .inverted_if(inverts)
    }

    pub fn select(&mut self, condition: Wire, yes: Wire, no: Wire) -> Wire {
        match (condition, yes, no) {
            _ if condition.is_inverted() => self.select(!condition, no, yes),
            _ if condition == LOW || yes == no => no,
            _ if yes.is_inverted() => !self.select(condition, !yes, !no),
            (_, LOW, _) => self.and(!condition, no),
            (_, _, LOW) => self.and(condition, yes),
            (_, _, HIGH) => self.or(!condition, yes),
            _ if yes == !no => self.xor(condition, no),
            _ => self.add(Gate::Select([condition, yes, no])),
        }
    }

    pub fn majority(&mut self, mut inputs: [Wire; 3]) -> Wire {
        inputs.sort_unstable();
        match inputs {
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            [LOW, b, c] => self.and(b, c),
            [a, b, c] if a.is_inverted() => !self.majority([!a, !b, !c]),
            _ => self.add(Gate::Majority(inputs)),
        }
    }

    /// `Some(None)` if `goal` is never high, and `None` if the work ran out. Otherwise it tells
    /// which inputs to make high.
    pub fn satisfy(&self, goal: Wire, work: u64) -> Option<Option<impl Fn(Wire) -> bool>> {
        if goal == LOW {
            return Some(None);
        }
        let mut is_needed = vec![false; self.gates.len()];
        is_needed[goal.gate()] = true;
        for (index, gate) in self.gates.iter().enumerate().rev() {
            let inputs = match gate {
                Gate::And(inputs) | Gate::Xor(inputs) if is_needed[index] => &inputs[..],
                Gate::Select(inputs) | Gate::Majority(inputs) if is_needed[index] => inputs,
                _ => &[],
            };
            inputs.iter().for_each(|input| is_needed[input.gate()] = true);
        }
        is_needed[LOW.gate()] = true;
        let count = is_needed.iter().filter(|&&is_needed| is_needed).count() as u64;
        let mut solver = Solver::new(Default::default(), Conflicts(work / count.max(LEAST_GATES)));
        let variables: Vec<_> =
            is_needed.iter().map(|is_needed| is_needed.then(|| solver.new_var_default())).collect();
        let mut literals = Vec::new();
        let mut clause =
            |wires: &[Wire]| {
                literals.clear();
                literals.extend(wires.iter().filter_map(|wire| {
                    Some(Lit::new(variables[wire.gate()]?, !wire.is_inverted()))
                }));
                solver.add_clause_reuse(&mut literals);
            };
        clause(&[HIGH]);
        clause(&[goal]);
        for (index, &gate) in self.gates.iter().enumerate().filter(|&(index, _)| is_needed[index]) {
            define(Wire(2 * index as u32), gate, &mut clause);
        }
        let answer = solver.solve_limited(&[]);
        let is_high = move |input: Wire| {
            variables[input.gate()]
                .is_some_and(|variable| solver.value_var(variable) == lbool::TRUE)
        };
        (answer != lbool::UNDEF).then(|| (answer == lbool::TRUE).then_some(is_high))
    }
}

fn define(out: Wire, gate: Gate, clause: &mut impl FnMut(&[Wire])) {
    match gate {
        Gate::Input => {}
        Gate::And([a, b]) => {
            clause(&[!out, a]);
            clause(&[!out, b]);
            clause(&[out, !a, !b]);
        }
        Gate::Xor([a, b]) => {
            for inputs in [[!out, a, b], [!out, !a, !b], [out, !a, b], [out, a, !b]] {
                clause(&inputs);
            }
        }
        Gate::Select([condition, yes, no]) => {
            for (out, yes, no) in [(!out, yes, no), (out, !yes, !no)] {
                clause(&[out, !condition, yes]);
                clause(&[out, condition, no]);
                clause(&[out, yes, no]);
            }
        }
        Gate::Majority([a, b, c]) => {
            for (a, b) in [(a, b), (b, c), (a, c)] {
                clause(&[!out, a, b]);
                clause(&[out, !a, !b]);
            }
        }
    }
}

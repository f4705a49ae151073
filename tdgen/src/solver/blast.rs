//! Turns a formula into a circuit. A bit vector is its wires, the lowest first.

use super::circuit::{Circuit, HIGH, LOW, Wire};
use super::formula::{Answer, Formula, Products, is_product};
use super::simplify::commutes;
use super::term::{Edge, Kind, Node};
use isel_tables::meaning::Primitive;

/// No solver would finish on more, and the memory would show.
const MAX_GATES: usize = 400_000;

type Wires = Vec<Wire>;

pub(super) struct Blaster {
    circuit: Circuit,
    /// Of each node so far.
    values: Vec<Wires>,
    variables: Vec<Wires>,
    /// Each use of an unknown function: its operands and its value.
    calls: Vec<(Kind, Vec<Wires>, Wires)>,
    goal: Wire,
    widest_product: usize,
}

impl Blaster {
    /// `None` if it is too large.
    pub fn of(formula: &Formula, products: Products) -> Option<Self> {
        let (values, variables, calls) = Default::default();
        let widths = formula.nodes.iter().filter(|it| is_product(it.kind)).map(|it| it.width);
        let (circuit, widest_product) = (Circuit::new(), widths.max().unwrap_or(0) as usize);
        let mut new = Self { circuit, values, variables, calls, goal: HIGH, widest_product };
        for node in &formula.nodes {
            let value = new.node(node, products);
            new.values.push(value);
            if new.circuit.size() > MAX_GATES {
                return None;
            }
        }
        let root = new.wires(formula.root)[0];
        new.goal = new.circuit.and(new.goal, root);
        Some(new)
    }

    pub fn solve(&self, work: u64) -> Answer {
        match self.circuit.satisfy(self.goal, work) {
            None => Answer::Unknown,
            Some(None) => Answer::Impossible,
            Some(Some(is_high)) => {
                let value = |wires: &Wires| {
                    wires.iter().rfold(0, |high, &wire| high << 1 | u128::from(is_high(wire)))
                };
                Answer::Model(self.variables.iter().map(value).collect())
            }
        }
    }

    fn wires(&self, edge: Edge) -> Wires {
        match edge {
            Edge::Node { number, .. } => self.values[number as usize].clone(),
            Edge::Constant { value, width } => constant(value, width as usize),
        }
    }

    fn node(&mut self, node: &Node, products: Products) -> Wires {
        let operands: Vec<_> = node.operands.iter().map(|&edge| self.wires(edge)).collect();
        let width = node.width as usize;
        let [a, b, c] = [0, 1, 2].map(|index| operands.get(index).map_or(&[][..], |wires| wires));
        let by_halves = products == Products::ByHalves;
        match node.kind {
            Kind::Rounded(_) => self.unknown(node.kind, width, operands),
            Kind::Product if by_halves => self.whole_product(a, b)[..width].to_vec(),
            Kind::Primitive(Primitive::HighProduct) if by_halves => {
                self.whole_product(a, b).split_off(width)
            }
            kind if is_product(kind) && products != Products::Exact => {
                self.unknown(kind, width, operands)
            }
            Kind::Variable(_) => {
                let wires = self.inputs(width);
                self.variables.push(wires.clone());
                wires
            }
            Kind::Not => inverted(a),
            Kind::And => self.each(a, b, Circuit::and),
            Kind::Or => self.each(a, b, Circuit::or),
            Kind::Xor => self.each(a, b, Circuit::xor),
            Kind::Sum => {
                let terms = operands[1..].chunks(2);
                let sum = terms
                    .fold(vec![LOW; width], |sum, pair| self.add_multiple(sum, &pair[0], &pair[1]));
                self.add(&sum, a, LOW).0
            }
            Kind::Product => self.product(a, b, width),
            Kind::Primitive(Primitive::HighProduct) => {
                self.product(a, b, 2 * width).split_off(width)
            }
            Kind::Primitive(Primitive::Quotient) => self.quotient(a, b),
            Kind::Primitive(Primitive::ShiftRight) => self.shift_right(a.to_vec(), b, LOW),
            Kind::Primitive(Primitive::SignedShiftRight) => {
                self.shift_right(a.to_vec(), b, a[width - 1])
            }
            Kind::Primitive(Primitive::ShiftLeft) => {
                reversed(&self.shift_right(reversed(a), b, LOW))
            }
            Kind::Field(start) => a[start as usize..][..width].to_vec(),
            Kind::Above => [b, a].concat(),
            Kind::SignExtended => padded(a, width, a[a.len() - 1]),
            Kind::Equals => vec![self.equal(a, b)],
            Kind::IsBelow => vec![!self.add(a, &inverted(b), HIGH).1],
            Kind::Select => self.select(a[0], b, c),
            Kind::CountOnes => padded(&self.count_ones(a), width, LOW),
            Kind::LeadingZeros => {
                (1..).zip(a).fold(constant(width as u128, width), |below, (count, &bit)| {
                    self.select(bit, &constant(width as u128 - count, width), &below)
                })
            }
            Kind::Reversed => reversed(a),
        }
    }

    fn inputs(&mut self, width: usize) -> Wires {
        (0..width).map(|_| self.circuit.input()).collect()
    }

    fn assume(&mut self, premise: Wire, conclusion: Wire) {
        let holds = self.circuit.or(!premise, conclusion);
        self.goal = self.circuit.and(self.goal, holds);
    }

    /// Enough to show when a quotient fits a narrower type.
    fn bound_quotient(&mut self, dividend: &[Wire], divisor: &[Wire], quotient: &[Wire]) {
        let (is_one, is_whole) = (self.equal(divisor, &[HIGH]), self.equal(quotient, dividend));
        self.assume(is_one, is_whole);
        let half = padded(&dividend[1..], dividend.len(), LOW);
        let (is_small, is_within_half) =
            (self.equal(&divisor[1..], &[]), self.add(&half, &inverted(quotient), HIGH).1);
        self.assume(!is_small, is_within_half);
    }

    /// Little more is known of it than that equal operands give equal values.
    fn unknown(&mut self, kind: Kind, width: usize, operands: Vec<Wires>) -> Wires {
        let mut orders = vec![operands.clone()];
        if commutes(kind) {
            orders.push([&[operands[1].clone(), operands[0].clone()], &operands[2..]].concat());
        }
        let is_quotient = kind == Kind::Primitive(Primitive::Quotient);
        let mut earlier = self.calls.clone();
        let has_shape = |call: &(_, Vec<Wires>, Wires)| {
            (call.1[0].len(), call.2.len()) == (operands[0].len(), width)
        };
        earlier.retain(|call| call.0 == kind && (has_shape(call) || is_quotient));
        if let Some((.., value)) = earlier.iter().find(|call| orders.contains(&call.1)) {
            return value.clone();
        }
        let value = self.inputs(width);
        if is_quotient {
            self.bound_quotient(&operands[0], &operands[1], &value);
        }
        for (_, theirs, their_value) in &earlier {
            for order in &orders {
                // A quotient is the same at any width, unless the divisor is zero.
                let mut premise =
                    if their_value.len() == width { HIGH } else { !self.equal(&order[1], &[]) };
                for (a, b) in order.iter().zip(theirs) {
                    let is_same = self.equal(a, b);
                    premise = self.circuit.and(premise, is_same);
                }
                let conclusion = self.equal(&value, their_value);
                self.assume(premise, conclusion);
            }
        }
        self.calls.push((kind, operands, value.clone()));
        value
    }

    fn each(
        &mut self,
        a: &[Wire],
        b: &[Wire],
        gate: impl Fn(&mut Circuit, Wire, Wire) -> Wire,
    ) -> Wires {
        a.iter().zip(b).map(|(&a, &b)| gate(&mut self.circuit, a, b)).collect()
    }

    fn select(&mut self, condition: Wire, yes: &[Wire], no: &[Wire]) -> Wires {
        self.each(yes, no, |circuit, yes, no| circuit.select(condition, yes, no))
    }

    /// As unsigned numbers, of any widths.
    fn equal(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        let [a, b] = [a, b].map(|wires| padded(wires, a.len().max(b.len()), LOW));
        let differences = self.each(&a, &b, Circuit::xor);
        differences.into_iter().fold(HIGH, |all, differs| self.circuit.and(all, !differs))
    }

    /// The sum, and the carry out of it.
    fn add(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> (Wires, Wire) {
        let mut sum = self.each(a, b, Circuit::xor);
        for (bit, (&a, &b)) in sum.iter_mut().zip(a.iter().zip(b)) {
            *bit = self.circuit.xor(*bit, carry);
            carry = self.circuit.majority([a, b, carry]);
        }
        (sum, carry)
    }

    /// A run of ones in the constant `factor` costs a subtraction and an addition.
    fn add_multiple(&mut self, mut sum: Wires, term: &[Wire], factor: &[Wire]) -> Wires {
        let mut carry = false;
        for (shift, &bit) in factor.iter().enumerate() {
            if (bit == HIGH) != carry {
                carry = factor.get(shift + 1).map_or(carry, |&next| next == HIGH);
                let term: Wires = term.iter().map(|wire| wire.inverted_if(carry)).collect();
                let high = self.add(&sum[shift..], &term, LOW.inverted_if(carry)).0;
                sum[shift..].copy_from_slice(&high);
            }
        }
        sum
    }

    fn product(&mut self, a: &[Wire], b: &[Wire], width: usize) -> Wires {
        let (a, mut sum) = (padded(a, width, LOW), vec![LOW; width]);
        for (shift, &bit) in b.iter().enumerate() {
            let row = self.each(&a, &vec![bit; width - shift], Circuit::and);
            let high = self.add(&sum[shift..], &row, LOW).0;
            sum[shift..].copy_from_slice(&high);
        }
        sum
    }

    /// Twice as wide as its operands. Only the widest are taken apart, so that the products of
    /// their halves are those that the formula has.
    fn whole_product(&mut self, a: &[Wire], b: &[Wire]) -> Wires {
        let (width, half) = (a.len(), a.len() / 2);
        let mut sum = vec![LOW; 2 * width];
        if [a, b].iter().any(|wires| wires.iter().all(|&wire| wire == LOW)) {
            return sum;
        }
        if width < self.widest_product || width % 2 == 1 {
            let whole = self.unknown(Kind::Product, 2 * width, vec![a.to_vec(), b.to_vec()]);
            // It is at most the square of all ones.
            let greatest = [constant(1, width), constant(u128::MAX - 1, width)].concat();
            let is_bounded = self.add(&greatest, &inverted(&whole), HIGH).1;
            self.assume(HIGH, is_bounded);
            return whole;
        }
        for (from_a, from_b) in [(0, 0), (half, 0), (0, half), (half, half)] {
            let part = self.whole_product(&a[from_a..][..half], &b[from_b..][..half]);
            let shift = from_a + from_b;
            let high = self.add(&sum[shift..], &padded(&part, 2 * width - shift, LOW), LOW).0;
            sum[shift..].copy_from_slice(&high);
        }
        sum
    }

    fn quotient(&mut self, a: &[Wire], b: &[Wire]) -> Wires {
        let (negated, mut rest) = (inverted(&padded(b, b.len() + 1, LOW)), vec![LOW; a.len()]);
        let digits: Wires = a
            .iter()
            .rev()
            .map(|&bit| {
                let doubled = [&[bit], &rest[..]].concat();
                let (difference, fits) = self.add(&doubled, &negated, HIGH);
                rest = self.select(fits, &difference[..a.len()], &doubled);
                fits
            })
            .collect();
        reversed(&digits)
    }

    fn shift_right(&mut self, mut value: Wires, amount: &[Wire], filler: Wire) -> Wires {
        let (width, mut is_too_far) = (value.len(), LOW);
        for (power, &bit) in (0..).zip(amount) {
            match 1_usize.checked_shl(power).filter(|&distance| distance < width) {
                Some(distance) => {
                    value = self.select(bit, &padded(&value[distance..], width, filler), &value)
                }
                None => is_too_far = self.circuit.or(is_too_far, bit),
            }
        }
        self.select(is_too_far, &vec![filler; width], &value)
    }

    /// By halves, as programs do it.
    fn count_ones(&mut self, bits: &[Wire]) -> Wires {
        if bits.len() == 1 {
            return bits.to_vec();
        }
        let (low, high) = bits.split_at(bits.len() / 2);
        let width = bits.len().ilog2() as usize + 1;
        let [low, high] = [low, high].map(|half| padded(&self.count_ones(half), width, LOW));
        self.add(&low, &high, LOW).0
    }
}

fn constant(value: u128, width: usize) -> Wires {
    (0..width).map(|bit| LOW.inverted_if(value >> bit & 1 != 0)).collect()
}

fn padded(wires: &[Wire], width: usize, filler: Wire) -> Wires {
    (0..width).map(|index| wires.get(index).copied().unwrap_or(filler)).collect()
}

fn inverted(wires: &[Wire]) -> Wires {
    wires.iter().map(|&wire| !wire).collect()
}

fn reversed(wires: &[Wire]) -> Wires {
    wires.iter().rev().copied().collect()
}

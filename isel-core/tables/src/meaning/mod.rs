//! What nodes and instructions mean: straight-line programs, and the evaluator that runs them.
//! `tdgen` checks rules with it, and the simulator runs instructions with it.

mod floats;
mod pure;

pub use pure::{evaluate_node, has_meaning};

use crate::eval::{mask, signed};
use crate::{Expr, ExprId, Fact, Op, RegId, Ty, evaluate};

/// Up to 128 bits, zero-extended. Lane 0 of a vector is lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub bits: u128,
    /// The bits that could be anything, and hold noise. In poison, that is all of them.
    pub undefined: u128,
}

impl Value {
    pub const fn new(bits: u128) -> Self {
        Self { bits, undefined: 0 }
    }

    /// Its low `count` bits.
    pub fn low(self, count: u32) -> Self {
        let kept = mask(count);
        Self { bits: self.bits & kept, undefined: self.undefined & kept }
    }

    /// Its `count` bits from bit `start`.
    pub fn field(self, start: u32, count: u32) -> Self {
        Self { bits: self.bits >> start, undefined: self.undefined >> start }.low(count)
    }

    /// The same with `count` bits from bit `start` replaced.
    pub fn with_field(self, start: u32, count: u32, field: Self) -> Self {
        let (kept, field) = (!(mask(count) << start), field.low(count));
        Self {
            bits: self.bits & kept | field.bits << start,
            undefined: self.undefined & kept | field.undefined << start,
        }
    }

    /// The same with noise in some bits.
    fn blurred(self, bits: u128, noise: u128) -> Self {
        Self { bits: self.bits & !bits | noise & bits, undefined: self.undefined | bits }
    }

    /// Whether `other` has every bit that this defines.
    pub fn allows(self, other: Self) -> bool {
        (self.bits ^ other.bits) & !self.undefined == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// An instruction's operand, or an input of a rule.
    Input(u16),
    Register(RegId),
    /// Sign-extended if it is an integer. A vector has it in every lane.
    Constant(i64),
    /// The operand's low bits, as another type. Any further bits are undefined.
    View,
    /// An expression of the operand's `Imm`, `Bits`, `KnownZero` and `SignBits`.
    Computed(ExprId),
    /// A generic node and its detail. An access always has its memory type there.
    Node(Op, u32),
    /// Nothing is said of inputs for which the operand is zero.
    Assume,
    /// A function of the operands of which nothing is known but this number.
    Opaque(u16),
    /// The same, with effects.
    OpaqueEffect(u16),
}

/// Marks the end of [`Step::operands`].
pub const NO_OPERAND: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub action: Action,
    pub ty: Ty,
    /// The numbers of earlier steps.
    pub operands: [u16; 4],
}

impl Step {
    pub fn operands(&self) -> &[u16] {
        let [a, b, c, d] = self.operands.map(|operand| usize::from(operand != NO_OPERAND));
        &self.operands[..a + b + c + d]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Operand(u8),
    Register(RegId),
}

/// What an instruction does. Its steps run first, and then it sets registers to their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meaning {
    pub steps: &'static [Step],
    pub sets: &'static [(Destination, u16)],
}

/// What the simulator needs of a target, for one width of pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meanings {
    pub pointer: Ty,
    /// Indexed by [`crate::InstId`].
    pub instructions: &'static [Option<Meaning>],
    /// The registers that always read the same.
    pub constants: &'static [(RegId, i64)],
}

/// Why a program did not reach its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A division by zero, or one that overflows.
    Division,
    /// The machine refused an access at this address.
    Fault(u64),
    /// The meaning does not cover these inputs.
    Unspecified,
}

/// The state that a program reads and changes.
pub trait Machine {
    fn input(&mut self, index: u16) -> Value;
    fn register(&mut self, register: RegId) -> Value;
    fn load(&mut self, address: Value, ty: Ty) -> Result<Value, Stop>;
    fn store(&mut self, address: Value, ty: Ty, value: Value) -> Result<(), Stop>;
    /// A `br`, `call`, `tailcall`, `ret` or `trap`, with its operand.
    fn transfer(&mut self, op: Op, operand: Value);
    /// What fills undefined bits.
    fn noise(&mut self) -> u128;

    /// Sees the condition of each `brcond`.
    fn decide(&mut self, condition: Value) -> Result<bool, Stop> {
        Ok(condition.bits != 0)
    }

    fn opaque(&mut self, _action: Action, _operands: &[Value]) -> Result<Value, Stop> {
        Err(Stop::Unspecified)
    }
}

/// Runs the steps that have no entry in `values` yet, and adds theirs.
pub fn run(
    steps: &[Step],
    exprs: &[Expr],
    machine: &mut impl Machine,
    values: &mut Vec<Value>,
) -> Result<(), Stop> {
    for step in &steps[values.len()..] {
        let (mut all, mut count) = ([Value::new(0); 4], 0);
        while count < 4 && step.operands[count] != NO_OPERAND {
            all[count] = values[step.operands[count] as usize];
            count += 1;
        }
        let (ty, operands, first) = (step.ty, &all[..count], all[0]);
        let source = if count == 0 { Ty::VOID } else { steps[step.operands[0] as usize].ty };
        let value = match step.action {
            Action::Input(index) => machine.input(index),
            Action::Register(register) => machine.register(register),
            Action::Constant(value) => constant(ty, value),
            Action::View => first.blurred(!mask(source.bits()), machine.noise()),
            Action::Computed(expr) => {
                constant(ty, evaluate(exprs, expr, &|fact| value_fact(source, first, fact)))
            }
            Action::Node(op, detail) if has_effect(op) => {
                effect(op, Ty(detail), source, operands, machine)?
            }
            Action::Node(op, detail) => {
                evaluate_node(op, ty, source, detail, operands, machine.noise())?
            }
            Action::Assume if first.bits == 0 => return Err(Stop::Unspecified),
            Action::Assume => first,
            Action::Opaque(_) | Action::OpaqueEffect(_) => machine.opaque(step.action, operands)?,
        };
        values.push(if ty == Ty::VOID { Value::new(0) } else { value.low(ty.bits()) });
    }
    Ok(())
}

/// Whether [`run`] does this generic node through its [`Machine`].
pub fn has_effect(op: Op) -> bool {
    op.0 >= Op::LOAD.0 && op.0 <= Op::DEBUGTRAP.0 && op.0 != Op::STACK_GUARD.0
}

fn constant(ty: Ty, value: i64) -> Value {
    let lane = if ty.element().is_float() { u128::from(value as u64) } else { value as u128 };
    if ty.is_vector() { pure::splat(ty, Value::new(lane)) } else { Value::new(lane) }
}

/// The facts that follow from a value.
pub const VALUE_FACTS: [Fact; 4] = [Fact::Imm, Fact::Bits, Fact::KnownZero, Fact::SignBits];

/// The most that a predicate could know of a node with this value.
pub fn value_fact(ty: Ty, value: Value, fact: Fact) -> i64 {
    let bits = ty.element_bits();
    let number = signed(value.bits, bits);
    match fact {
        Fact::Imm if ty.is_float() => value.bits as i64,
        Fact::Imm => number as i64,
        Fact::Bits => bits.into(),
        Fact::KnownZero => (!(value.bits | value.undefined) & mask(bits)) as i64,
        Fact::SignBits if value.undefined != 0 => 1,
        Fact::SignBits => ((number ^ number >> 127).leading_zeros() + bits - 128).into(),
        _ => 0,
    }
}

fn effect(
    op: Op,
    memory: Ty,
    source: Ty,
    operands: &[Value],
    machine: &mut impl Machine,
) -> Result<Value, Stop> {
    let none = Value::new(0);
    match (op, operands) {
        (Op::STORE | Op::ATOMIC_STORE, &[value, address]) => {
            machine.store(address, memory, value.low(memory.bits()))?;
        }
        (Op::BRCOND, &[condition, target]) => {
            if machine.decide(condition)? {
                machine.transfer(Op::BR, target);
            }
        }
        (Op::BR | Op::BRIND, &[target]) => machine.transfer(Op::BR, target),
        (Op::CALL | Op::TAILCALL | Op::RET, &[operand]) => machine.transfer(op, operand),
        (Op::TRAP | Op::DEBUGTRAP, _) => machine.transfer(Op::TRAP, none),
        // One thread cannot tell whether these ran.
        (Op::ATOMIC_FENCE | Op::PREFETCH | Op::BARRIER, _) => {}
        (_, &[address, ref rest @ ..]) if source.is_int() => {
            let (bits, old) = (memory.bits(), machine.load(address, memory)?);
            if let Some(new) = exchanged(op, memory, old, rest)? {
                machine.store(address, memory, new)?;
            }
            return Ok(match op {
                Op::ZEXTLOAD => old,
                Op::SEXTLOAD => pure::sign_extended(old, bits),
                _ => old.blurred(!mask(bits), machine.noise()),
            });
        }
        _ => return Err(Stop::Unspecified),
    }
    Ok(none)
}

/// What an atomic operation leaves in the place of `old`, if it writes.
fn exchanged(op: Op, ty: Ty, old: Value, operands: &[Value]) -> Result<Option<Value>, Stop> {
    let Some(operand) = operands.last().map(|operand| operand.low(ty.bits())) else {
        return Ok(None);
    };
    let with = |op| evaluate_node(op, ty, ty, 0, &[old, operand], 0);
    Ok(Some(match op {
        Op::ATOMIC_CMP_SWAP if operands[0].low(ty.bits()).bits != old.bits => return Ok(None),
        Op::ATOMIC_LOAD_ADD => with(Op::ADD)?,
        Op::ATOMIC_LOAD_SUB => with(Op::SUB)?,
        Op::ATOMIC_LOAD_AND => with(Op::AND)?,
        Op::ATOMIC_LOAD_OR => with(Op::OR)?,
        Op::ATOMIC_LOAD_XOR => with(Op::XOR)?,
        Op::ATOMIC_LOAD_NAND => with(Op::AND).map(|and| Value { bits: !and.bits, ..and })?,
        Op::ATOMIC_LOAD_MIN => with(Op::SMIN)?,
        Op::ATOMIC_LOAD_MAX => with(Op::SMAX)?,
        Op::ATOMIC_LOAD_UMIN => with(Op::UMIN)?,
        Op::ATOMIC_LOAD_UMAX => with(Op::UMAX)?,
        _ => operand,
    }))
}

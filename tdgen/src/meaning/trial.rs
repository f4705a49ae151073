//! Runs both sides of a claim on sample values, and says how they differ.

use super::claim::Claim;
use super::samples::{Domain, Samples};
use isel_tables::eval::{mask, signed};
use isel_tables::meaning::{Action, Machine, Stop, Value, evaluate_node, run};
use isel_tables::{Expr, Op, RegId, Ty};

/// How many trials must say something, and how many may be run to get there.
const TRIALS: usize = 96;
const MAX_ATTEMPTS: usize = 8 * TRIALS;

pub(super) enum Verdict {
    Holds,
    /// No input was found on which both sides say anything.
    Untried,
    Differs(Difference),
}

pub(super) struct Difference {
    /// As in "$a = 1, $b = 2".
    pub inputs: String,
    /// As in "gives 3".
    pub source: String,
    pub result: String,
    /// The result is poison, or has undefined bits, where the source is defined.
    pub is_undefined: bool,
}

#[derive(Clone, Copy)]
struct Access {
    address: u64,
    ty: Ty,
    value: Value,
    is_big_endian: bool,
}

impl Access {
    fn byte(&self, address: u64) -> Option<Value> {
        let offset = address.wrapping_sub(self.address);
        (offset < self.ty.bytes().into()).then(|| self.value.field(self.bit_of(offset as u32), 8))
    }

    /// Where in the value the byte at this offset is.
    fn bit_of(&self, offset: u32) -> u32 {
        8 * if self.is_big_endian { self.ty.bytes() - 1 - offset } else { offset }
    }

    fn addresses(&self) -> impl Iterator<Item = u64> {
        (0..self.ty.bytes()).map(|offset| self.address.wrapping_add(offset.into()))
    }
}

/// What one side did.
#[derive(Default)]
struct Effects {
    loads: Vec<Access>,
    stores: Vec<Access>,
    /// Transfers of control, and effects that have no meaning.
    events: Vec<(Action, Value)>,
}

struct Trial<'a> {
    samples: &'a mut Samples,
    inputs: Vec<u128>,
    /// Memory as it was at the start, made up as it is read.
    initial: Vec<Access>,
    effects: Effects,
    /// Those of the source, once the result runs.
    expected: Effects,
    is_source: bool,
    is_big_endian: bool,
    noise: u128,
}

impl Trial<'_> {
    /// The source may not depend on undefined bits for what it does.
    fn defined(&self, value: Value) -> Result<u64, Stop> {
        if self.is_source && value.undefined != 0 {
            Err(Stop::Unspecified)
        } else {
            Ok(value.bits as u64)
        }
    }

    /// No object wraps round the end of memory, whatever the width of pointers.
    fn access(&self, address: Value, ty: Ty, value: Value) -> Result<Access, Stop> {
        let wraps = (address.bits as u16).checked_add(ty.bytes() as u16 - 1).is_none();
        if self.is_source && wraps {
            return Err(Stop::Unspecified);
        }
        Ok(Access { address: self.defined(address)?, ty, value, is_big_endian: self.is_big_endian })
    }

    fn byte(&self, effects: &Effects, address: u64) -> Option<Value> {
        effects.stores.iter().rev().chain(&self.initial).find_map(|access| access.byte(address))
    }
}

impl Machine for Trial<'_> {
    fn input(&mut self, index: u16) -> Value {
        Value::new(self.inputs[usize::from(index)])
    }

    fn register(&mut self, _: RegId) -> Value {
        Value { bits: self.noise(), undefined: u128::MAX }
    }

    fn load(&mut self, address: Value, ty: Ty) -> Result<Value, Stop> {
        let mut access = self.access(address, ty, Value::new(0))?;
        if self.initial.iter().all(|known| (known.address, known.ty) != (access.address, ty)) {
            self.initial.push(Access { value: Value::new(self.samples.value(ty)), ..access });
        }
        access.value = match (&self.initial[..], &self.effects.stores[..]) {
            ([only], []) => only.value,
            _ => (0..).zip(access.addresses()).fold(access.value, |value, (index, address)| {
                value.with_field(
                    access.bit_of(index),
                    8,
                    self.byte(&self.effects, address).unwrap_or_default(),
                )
            }),
        }
        .low(ty.bits());
        self.effects.loads.push(access);
        Ok(access.value)
    }

    fn store(&mut self, address: Value, ty: Ty, value: Value) -> Result<(), Stop> {
        self.effects.stores.push(self.access(address, ty, value)?);
        Ok(())
    }

    fn transfer(&mut self, op: Op, operand: Value) {
        self.effects.events.push((Action::Node(op, 0), operand));
    }

    fn noise(&mut self) -> u128 {
        self.noise = self.noise.rotate_left(37).wrapping_add(NOISE);
        self.noise
    }

    fn decide(&mut self, condition: Value) -> Result<bool, Stop> {
        self.defined(condition).map(|_| condition.bits != 0)
    }

    fn opaque(&mut self, action: Action, operands: &[Value]) -> Result<Value, Stop> {
        let (Action::Opaque(number) | Action::OpaqueEffect(number)) = action else {
            return Err(Stop::Unspecified);
        };
        let mix = |hash: u128, bits: u128| (hash.rotate_left(61) ^ bits).wrapping_mul(NOISE);
        let hash = operands
            .iter()
            .fold(mix(NOISE, number.into()), |hash, operand| mix(hash, operand.bits));
        let value = Value::new(mix(hash, 0).rotate_left(64));
        if let Action::OpaqueEffect(_) = action {
            self.effects.events.push((action, value));
        }
        Ok(value)
    }
}

const NOISE: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;

pub(super) fn try_claim(
    claim: &Claim,
    exprs: &[Expr],
    samples: &mut Samples,
    seed: u64,
    is_big_endian: bool,
) -> Verdict {
    samples.reseed(seed);
    let (inputs, initial, effects, expected) = Default::default();
    let noise = samples.bits();
    let mut trial = Trial {
        samples,
        inputs,
        initial,
        effects,
        expected,
        is_source: true,
        is_big_endian,
        noise,
    };
    let (mut values, mut tried) = (Vec::with_capacity(claim.steps.len()), 0);
    // If the result adds no step, only its effects could differ, and one trial shows that.
    let is_same =
        claim.split == claim.steps.len() && claim.values.iter().all(|(old, new)| old == new);
    for attempt in 0..MAX_ATTEMPTS {
        if !trial.start(claim, exprs, attempt == 0) || tried == if is_same { 8 } else { TRIALS } {
            break;
        }
        values.clear();
        if run(&claim.steps[..claim.split], exprs, &mut trial, &mut values).is_err() {
            continue;
        }
        let is_poison = |&(old, _): &(u16, u16)| {
            values[usize::from(old)].undefined == mask(claim.steps[usize::from(old)].ty.bits())
        };
        if !claim.values.is_empty() && claim.values.iter().all(is_poison) {
            continue;
        }
        std::mem::swap(&mut trial.effects, &mut trial.expected);
        trial.is_source = false;
        let difference = match run(&claim.steps, exprs, &mut trial, &mut values) {
            Ok(()) => trial.compare(claim, &values),
            Err(Stop::Unspecified) => continue,
            Err(_) => {
                Some(trial.difference(claim, "is defined".into(), "traps in a division".into()))
            }
        };
        match difference {
            Some(difference) => return Verdict::Differs(difference),
            None => tried += 1,
        }
    }
    if tried == 0 { Verdict::Untried } else { Verdict::Holds }
}

impl Trial<'_> {
    /// Draws the inputs, if they have any values. Small ones make the clearest messages.
    fn start(&mut self, claim: &Claim, exprs: &[Expr], is_plain: bool) -> bool {
        self.samples.start_trial();
        self.is_source = true;
        self.inputs.clear();
        self.initial.clear();
        for effects in [&mut self.effects, &mut self.expected] {
            effects.loads.clear();
            effects.stores.clear();
            effects.events.clear();
        }
        for input in &claim.inputs {
            let plain = is_plain && input.domain == Domain::Any && input.ty.is_int();
            let small = (3 + 2 * self.inputs.len() as u128) & mask(input.ty.bits());
            match plain
                .then_some(small)
                .or_else(|| self.samples.draw(input.ty, &input.domain, exprs))
            {
                Some(value) => self.inputs.push(value),
                None => return false,
            }
        }
        true
    }

    fn compare(&self, claim: &Claim, values: &[Value]) -> Option<Difference> {
        for &(old, new) in &claim.values {
            let ty = claim.steps[usize::from(old)].ty;
            let (old, new) = (values[usize::from(old)], values[usize::from(new)]);
            if !old.allows(new) {
                let [source, result] =
                    [old, new].map(|value| format!("gives {}", spell(ty, value)));
                let is_undefined = (old.bits ^ new.bits) & !old.undefined & !new.undefined == 0;
                return Some(Difference { is_undefined, ..self.difference(claim, source, result) });
            }
        }
        let (old, new) = (&self.expected, &self.effects);
        let is_same = old.events.len() == new.events.len()
            && old
                .events
                .iter()
                .zip(&new.events)
                .all(|(old, new)| old.0 == new.0 && old.1.allows(new.1))
            && self.leaves_the_same_memory()
            && self.stays_within_the_source(claim);
        (!is_same).then(|| self.difference(claim, describe(old), describe(new)))
    }

    fn leaves_the_same_memory(&self) -> bool {
        let (old, new) = (&self.expected, &self.effects);
        if let ([old], [new]) = (&old.stores[..], &new.stores[..])
            && (old.address, old.ty.bytes()) == (new.address, new.ty.bytes())
        {
            return old.value.allows(new.value);
        }
        let mut written = old.stores.iter().chain(&new.stores).flat_map(Access::addresses);
        written.all(|address| {
            self.byte(old, address)
                .zip(self.byte(new, address))
                .is_some_and(|(old, new)| old.allows(new))
        })
    }

    /// Any other byte might not be mapped. A narrow atomic access may take its whole word.
    fn stays_within_the_source(&self, claim: &Claim) -> bool {
        let (old, new) = (&self.expected, &self.effects);
        let is_allowed = |access: &Access| {
            let touched = || old.loads.iter().chain(&old.stores);
            touched()
                .any(|own| own.address == access.address && own.ty.bytes() >= access.ty.bytes())
                || access
                    .addresses()
                    .all(|address| touched().any(|own| own.byte(address).is_some()))
        };
        new.loads.iter().chain(&new.stores).all(is_allowed)
            || claim.inputs.iter().any(|input| matches!(input.domain, Domain::Aligned(_)))
    }

    fn difference(&self, claim: &Claim, source: String, result: String) -> Difference {
        let named = claim.inputs.iter().zip(&self.inputs);
        let named = named.map(|(input, &bits)| {
            format!("{} = {}", input.name, spell(input.ty, Value::new(bits)))
        });
        let memory = self.initial.iter().map(|access| {
            format!(
                "the {} at {:#x} = {}",
                access.ty,
                access.address,
                spell(access.ty, access.value)
            )
        });
        let inputs = named.chain(memory).collect::<Vec<_>>().join(", ");
        Difference { inputs, source, result, is_undefined: false }
    }
}

fn describe(effects: &Effects) -> String {
    let loads =
        effects.loads.iter().map(|load| format!("loads {} from {:#x}", load.ty, load.address));
    let stores = effects.stores.iter().map(|Access { address, ty, value, .. }| {
        format!("stores the {ty} {} at {address:#x}", spell(*ty, *value))
    });
    let events = effects.events.iter().map(|&(action, Value { bits, .. })| match action {
        Action::Node(Op::BR, _) => format!("jumps to {bits:#x}"),
        Action::Node(Op::CALL, _) => format!("calls {bits:#x}"),
        Action::Node(Op::TAILCALL, _) => format!("tail-calls {bits:#x}"),
        Action::Node(Op::RET, _) => format!("returns and pops {bits} bytes"),
        Action::Node(..) => "traps".into(),
        _ => "has a side effect".into(),
    });
    let all: Vec<_> = loads.chain(stores).chain(events).collect();
    if all.is_empty() { "does nothing".into() } else { all.join(" and ") }
}

/// A value as messages show it. A digit with an undefined bit is a question mark.
fn spell(ty: Ty, value: Value) -> String {
    let width = ty.element_bits();
    if ty.is_vector() {
        let lanes =
            (0..ty.lanes()).map(|lane| spell(ty.element(), value.field(lane * width, width)));
        return format!("<{}>", lanes.collect::<Vec<_>>().join(", "));
    }
    let digit = |index: u32| match value.field(4 * index, 4) {
        Value { bits, undefined: 0 } => format!("{bits:x}"),
        _ => "?".into(),
    };
    let hexadecimal: String = (0..width.div_ceil(4)).rev().map(digit).collect();
    let number = if width == 1 { value.bits as i128 } else { signed(value.bits, width) };
    match evaluate_node(Op::FPROUND, Ty::F64, ty, 0, &[value], 0) {
        _ if value.undefined == mask(width) => "poison".into(),
        Ok(double) if ty.is_float() && value.undefined == 0 => {
            format!("{:?} (0x{hexadecimal})", f64::from_bits(double.bits as u64))
        }
        _ if value.undefined == 0 && (-999..=999).contains(&number) => number.to_string(),
        _ => format!("0x{hexadecimal}"),
    }
}

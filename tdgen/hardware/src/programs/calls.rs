//! Calls between our code and the C compiler's, each way, and within our own code in the other
//! conventions. The caller takes its arguments from cells, and the callee puts them in others.
//!
//! How a struct becomes IR is a front end's business, so as arguments structs are tried only in the
//! ways that the convention's own tests name.

use super::call_text::{Call, Passed, Shape, Type};
use crate::check::{Base, Check, Entry, Home, MAX_CELLS, Need, Stage, Trial};
use crate::machine::Machine;
use crate::platform::Platform;
use crate::values;
use fastrand::Rng;
use isel_tables::eval::{mask, signed};
use isel_tables::meaning::Value;
use isel_tables::{ArgumentTest, CallAction, Ty};

/// More than any convention has registers for.
const RUN: usize = 10;
const RANDOM_SIGNATURES: usize = 36;
const OWN_SIGNATURES: usize = 12;

struct Signature {
    arguments: Vec<Type>,
    /// How many arguments are named, if the function is variadic.
    named: Option<usize>,
    result: Type,
}

/// Which side of a call is ours.
#[derive(Clone, Copy, PartialEq)]
enum Ours {
    Caller,
    Callee,
    Both(&'static str),
}

pub fn checks<'r>(machine: &Machine<'r>, platform: &Platform) -> Vec<Check<'r>> {
    let (word, mut random) = (machine.pointer(), Rng::with_seed(0));
    let body = format!("%x = load {word}, ptr %in\nstore {word} %x, ptr %out");
    let mut entry = Check::simple(
        machine,
        Stage::Entry,
        "a call from C that passes one pointer",
        &body,
        &[Entry::new(0, word, 0x1234)],
        Entry::new(1, word, 0x1234),
    );
    entry.record = Some(machine.abi_record("ccc", "Arguments"));
    entry.related.push((machine.frame_record(), "its frame is made with this"));

    let mut checks = vec![entry];
    let is_nest = |action: &CallAction| matches!(action, CallAction::If(ArgumentTest::Nest, _));
    let is_standard = machine.abi_record("ccc", "").bit("HasStandardStaticChain").unwrap_or(true);
    if is_standard && actions(machine).iter().any(is_nest) {
        checks.push(static_chain(machine));
    }

    let (scalars, structs) = types(machine, platform);
    let word = scalars.iter().copied().find(|it| it.scalar == word).unwrap_or(scalars[0]);
    let large = Type { scalar: Ty::I32, c: "int32_t", shape: Shape::Large(10) };
    let mut results = [&scalars[..], &[large]].concat();
    results.extend(structs.iter().filter(|it| it.scalar.is_float()));
    let pair = scalars
        .iter()
        .find(|it| it.scalar == Ty::F64 && platform.returns_pairs)
        .map(|&it| Type { shape: Shape::Small(2), ..it });
    let float = Type { scalar: Ty::F32, c: "float", shape: Shape::Plain };
    let all = [scalars, structs].concat();
    let promoted = Vec::from_iter(all.iter().copied().filter(|it| {
        it.members() == 1 && it.scalar.bits() >= if it.scalar.is_float() { 64 } else { 32 }
    }));

    let mut signatures =
        Vec::from_iter(pair.map(|result| Signature { arguments: vec![word], named: None, result }));
    // Each type runs out of registers, from an even one and from odd ones. What follows may then be
    // put in a register that was skipped, or may not.
    for &ty in &all {
        let result = if results.contains(&ty) { ty } else { large };
        let count = if ty.scalar == Ty::F32 { 2 * RUN } else { RUN } / ty.cells();
        signatures.push(Signature { arguments: vec![ty], named: None, result });
        signatures.extend([vec![], vec![word, float]].map(|first| Signature {
            arguments: [first, vec![ty; count], vec![word, float, ty]].concat(),
            named: None,
            result,
        }));
    }
    for &ty in &promoted {
        signatures.push(Signature { arguments: vec![word, ty], named: Some(1), result: ty });
        // The unnamed arguments start where the slot of the last named one ends.
        let arguments = [vec![ty; RUN], vec![word; 2]].concat();
        signatures.push(Signature { arguments, named: Some(RUN), result: ty });
        signatures.extend((1..3).map(|first| Signature {
            arguments: [vec![word; first], vec![ty; RUN], vec![word]].concat(),
            named: Some(first),
            result: ty,
        }));
    }
    let mixed = |random: &mut Rng, is_variadic: bool| {
        let floats_only = random.u8(..4) == 0;
        let choices = Vec::from_iter(all.iter().copied().filter(|it| {
            (!floats_only || it.scalar.is_float())
                && !(is_variadic && matches!(it.shape, Shape::Small(_)))
        }));
        let (named, unnamed) = (
            random.usize(1..if is_variadic { RUN } else { 2 * RUN }),
            if is_variadic { random.usize(..RUN) } else { 0 },
        );
        let pools =
            std::iter::repeat_n(&choices, named).chain(std::iter::repeat_n(&promoted, unnamed));
        let arguments = pools.map(|pool| pool[random.usize(..pool.len())]).collect();
        let results = if is_variadic { &promoted } else { &results };
        Signature {
            arguments,
            named: is_variadic.then_some(named),
            result: results[random.usize(..results.len())],
        }
    };
    signatures.extend((0..RANDOM_SIGNATURES).map(|index| mixed(&mut random, index % 3 == 0)));

    for signature in &signatures {
        checks.extend(
            [Ours::Callee, Ours::Caller].map(|ours| check(machine, signature, ours, &mut random)),
        );
    }
    // A convention's predicates can ask whether the code is position-independent.
    for signature in signatures.iter().filter(|_| platform.links_libraries).step_by(2) {
        let mut check = check(machine, signature, Ours::Callee, &mut random);
        check.settings.home = Home::Program;
        checks.push(check);
    }
    let abis = machine.tables.abis.iter().filter(|abi| machine.subtarget.holds(abi.condition));
    let conventions = abis.filter_map(|abi| abi.conventions.first());
    for convention in conventions.filter(|&&name| name != "interrupt") {
        // With both sides ours, types need no name in C.
        for scalar in
            [Ty::F16, Ty::BF16, Ty::F128, Ty::I128, Ty::I16.with_lanes(4), Ty::I32.with_lanes(4)]
        {
            let ty = Type { scalar, c: "", shape: Shape::Plain };
            let signature = Signature {
                arguments: [vec![word], vec![ty; RUN], vec![word]].concat(),
                named: None,
                result: ty,
            };
            checks.push(check(machine, &signature, Ours::Both(convention), &mut random));
        }
        for _ in 0..OWN_SIGNATURES {
            checks.push(check(
                machine,
                &mixed(&mut random, false),
                Ours::Both(convention),
                &mut random,
            ));
        }
    }
    checks
}

/// Every action that may apply to an argument of a C function.
fn actions(machine: &Machine<'_>) -> Vec<CallAction> {
    let (mut all, mut open) =
        (Vec::new(), Vec::from_iter(machine.abi("ccc").map(|abi| abi.arguments)));
    while let Some(actions) = open.pop() {
        all.extend(actions);
        open.extend(actions.iter().filter_map(|action| match *action {
            CallAction::If(ArgumentTest::Condition(condition), _)
                if !machine.subtarget.holds(condition) =>
            {
                None
            }
            CallAction::If(_, inner) | CallAction::Unless(_, inner) => Some(inner),
            _ => None,
        }));
    }
    all
}

fn static_chain<'r>(machine: &Machine<'r>) -> Check<'r> {
    let wanted = Entry::address(1, machine.pointer(), Base::State, 5);
    let mut check = Check::simple(
        machine,
        Stage::Calls,
        "a call from C with a static chain",
        "store ptr %chain, ptr %out",
        &[],
        wanted,
    );
    check.ir = check.ir.replace("NAME(", "NAME_callee(ptr nest %chain, ");
    // GCC drops the chain of a direct call.
    check.c = "function NAME_callee, *volatile NAME_pointer = NAME_callee;\n\
        void NAME(unsigned char *state) { __builtin_call_with_static_chain(NAME_pointer(state), state + 5); }\n".into();
    check.record = Some(machine.abi_record("ccc", "Arguments"));
    check
}

/// The scalars, and the structs.
fn types(machine: &Machine<'_>, platform: &Platform) -> (Vec<Type>, Vec<Type>) {
    let shape = |ty: Ty| {
        if ty.is_int() && ty.bits() < 64 && ty.bits() < machine.pointer().bits() {
            Shape::Narrow(true)
        } else {
            Shape::Plain
        }
    };
    let mut scalars = Vec::from_iter(platform.types.iter().map(|&(scalar, c)| Type {
        scalar,
        c,
        shape: shape(scalar),
    }));
    let unsigned = [(Ty::I1, "_Bool"), (Ty::I8, "uint8_t"), (Ty::I16, "uint16_t")]
        .into_iter()
        .filter(|it| shape(it.0) != Shape::Plain);
    scalars.extend(unsigned.map(|(scalar, c)| Type { scalar, c, shape: Shape::Narrow(false) }));

    let mut structs = Vec::new();
    let mut add = |scalar, shape| {
        let found = platform.types.iter().find(|it| it.0 == scalar).map(|&(scalar, c)| Type {
            scalar,
            c,
            shape,
        });
        structs.extend(found.filter(|it| !structs.contains(it)));
    };
    for action in actions(machine) {
        match action {
            CallAction::ByVal { .. } if platform.passes_structs_by_value => {
                add(Ty::I32, Shape::Large(10))
            }
            CallAction::If(ArgumentTest::Homogeneous(most), _) if most > 2 => {
                [(Ty::F32, 3), (Ty::F32, most.min(8)), (Ty::F64, 2), (Ty::F64, most.min(4))]
                    .into_iter()
                    .for_each(|(ty, count)| add(ty, Shape::Small(count)));
            }
            CallAction::If(ArgumentTest::IntegerArray, _) => {
                add(Ty::I32, Shape::Small(3));
                add(Ty::I64, Shape::Small(2));
            }
            _ => {}
        }
    }
    (scalars, structs)
}

fn check<'r>(
    machine: &Machine<'r>,
    signature: &Signature,
    ours: Ours,
    random: &mut Rng,
) -> Check<'r> {
    let (convention, subject) = match ours {
        Ours::Caller => ("ccc", "a call to C".to_owned()),
        Ours::Callee => ("ccc", "a call from C".to_owned()),
        Ours::Both(convention) => (convention, format!("a call in {convention}")),
    };
    let (mut check, mut trial) =
        (Check::new(machine, Stage::Calls, subject, String::new()), Trial::default());
    let [arguments, returns, abi] =
        ["Arguments", "Returns", ""].map(|field| machine.abi_record(convention, field));
    check.record = Some(abi);
    check.related = vec![
        (abi, "this is the whole convention"),
        (machine.frame_record(), "the stack is laid out by this"),
    ];
    let mut pass = |ty: Type, name: String, record| {
        let (from, to) = (check.cells.len(), check.cells.len() + ty.cells());
        check.cells.resize(to + ty.cells(), (name, Some(record)));
        add_values(machine, &mut trial, Passed { ty, from, to }, random);
        Passed { ty, from, to }
    };
    let result = pass(signature.result, "the result".into(), returns);
    let mut room = MAX_CELLS / 2 - signature.result.cells();
    let fitting = signature
        .arguments
        .iter()
        .take_while(|ty| room.checked_sub(ty.cells()).inspect(|&left| room = left).is_some());
    let passed = Vec::from_iter(
        fitting
            .enumerate()
            .map(|(index, &ty)| pass(ty, format!("argument {}", index + 1), arguments)),
    );
    check.trials.push(trial);

    let call = Call { passed: &passed, named: signature.named, result, convention };
    let mut types = Vec::from_iter(passed.iter().map(|it| it.ty).chain([result.ty]));
    types.sort_by_key(|ty| ty.name());
    types.dedup();
    let is_common = |ty: &Type| {
        ty.members() > 1
            || !ty.scalar.is_vector()
                && ty.scalar.bits() <= 64
                && ![Ty::F16, Ty::BF16].contains(&ty.scalar)
    };
    if matches!(ours, Ours::Both(_)) || !types.iter().all(is_common) {
        check.need = Need::Optional;
    }
    let mut shown = Vec::from_iter(passed.iter().map(|it| it.ty.parameter().trim_end().to_owned()));
    signature.named.into_iter().for_each(|named| shown.insert(named, "...".into()));
    check.note = format!("the signature is {} ({})", result.ty.ir(), shown.join(", "));
    if check.need == Need::Optional {
        let rare = Vec::from_iter(types.iter().filter(|ty| !is_common(ty)).map(|ty| ty.ir()));
        check.subject +=
            &if rare.is_empty() { String::new() } else { format!(" with {}", rare.join(" and ")) };
    }

    // A frame pointer must not be a register that carries anything.
    let attributes = if random.bool() { "\"frame-pointer\"=\"all\"" } else { "" };
    let typedefs = String::from_iter(types.iter().map(|ty| ty.in_c() + ";\n"));
    (check.ir, check.c) = match ours {
        Ours::Caller => (
            format!("declare {}\n{}", call.header(), call.ir_caller(attributes)),
            typedefs + &call.c_callee(),
        ),
        Ours::Callee => {
            let is_simple = call.unnamed().iter().all(|it| is_common(&it.ty)) && random.bool();
            (call.ir_callee(attributes, is_simple), typedefs + &call.c_caller())
        }
        Ours::Both(_) => {
            (call.ir_callee(attributes, true) + &call.ir_caller(attributes), String::new())
        }
    };
    check
}

fn add_values(
    machine: &Machine<'_>,
    trial: &mut Trial,
    Passed { ty, from, to }: Passed,
    random: &mut Rng,
) {
    let bits = ty.scalar.bits();
    // A NaN may change on its way, and a corner would hide a swap.
    let mut number = || match ty.scalar.is_float() {
        true => std::iter::repeat_with(|| values::random(random, ty.scalar))
            .find(|it| it & 0xf != 0 && it >> (bits - 6) & 0x1f != 0x1f)
            .unwrap_or(0),
        false => random.u128(..),
    };
    match ty.shape {
        Shape::Narrow(is_signed) => {
            let given = number();
            trial.given.push(Entry::new(from, Ty::I64, given));
            trial.wanted.push(Entry::new(
                to,
                Ty::I64,
                if is_signed { signed(given, bits) as u128 } else { given & mask(bits) },
            ));
        }
        Shape::Plain => {
            let given = number();
            trial.given.push(Entry::new(from, ty.scalar, given));
            // C may write the padding of a type whose size is no power of two.
            let is_padded = !bits.is_power_of_two() && !machine.is_big_endian();
            let padded = Entry::loose(to, Ty::I128, Value { bits: given, undefined: !mask(bits) });
            trial.wanted.push(if is_padded { padded } else { Entry::new(to, ty.scalar, given) });
        }
        Shape::Small(count) | Shape::Large(count) => {
            let members = Vec::from_iter((0..count).map(|_| number() & mask(bits)));
            for (cell, members) in members.chunks((128 / bits) as usize).enumerate() {
                let (ty, given) = (
                    Ty::int(bits * members.len() as u32),
                    members.iter().fold(0, |all, it| all << bits | it),
                );
                trial.given.push(Entry::new(from + cell, ty, given));
                trial.wanted.push(Entry::new(to + cell, ty, given));
            }
        }
    }
}

//! Writes the IR of start-up code, a little of the C library, and the helpers that `LibCall`s name.
//!
//! The `.ll` files hold definitions with blank lines between. In them, `$NAME` stands for a type or a
//! number, and the name of one that works on any type ends in `.$T`, or in `.$T.$U` for two.

use super::Unit;
use super::stubs::{library_function, spelled};
use isel_mc::simulate::{CONSOLE, EXIT_STATUS, Service, verdict};
use isel_tables::{Cond, LibCall, Op, Ty};
use std::collections::BTreeSet;

const FILES: [&str; 4] = [
    include_str!("start.ll"),
    include_str!("library.ll"),
    include_str!("integers.ll"),
    include_str!("floats.ll"),
];

/// Each with the bits of its fraction.
const FLOATS: [(Ty, u32); 5] =
    [(Ty::F16, 10), (Ty::BF16, 7), (Ty::F32, 23), (Ty::F64, 52), (Ty::F128, 112)];

pub(super) struct Runtime<'a> {
    unit: &'a Unit<'a>,
}

/// The names that follow each `@`.
fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "_.$".contains(letter);
    text.split('@')
        .skip(1)
        .map(move |rest| &rest[..rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len())])
}

fn type_named(name: &str) -> Option<Ty> {
    let float = FLOATS.into_iter().map(|each| each.0).find(|&ty| spelled(ty) == name);
    float.or_else(|| {
        name.strip_prefix('i')?.parse().ok().filter(|bits| (8..=128).contains(bits)).map(Ty::int)
    })
}

/// What `$T…` stands for, given `T`.
fn facts(letter: &str, ty: Ty) -> Vec<(String, String)> {
    let (bits, top) = (ty.bits(), 1u128 << (ty.bits() - 1));
    let mut facts = vec![
        ("", spelled(ty)),
        ("_INT", format!("i{bits}")),
        ("_BITS", bits.to_string()),
        ("_LAST", (bits - 1).to_string()),
        ("_SIGN", format!("-{top}")),
    ];
    if let Some((_, fraction)) = FLOATS.into_iter().find(|each| each.0 == ty) {
        let (guard, unit) = (bits - 1 - fraction, 1u128 << fraction);
        let numbers = [
            ("_FRACTION", fraction.into()),
            ("_GUARD", guard.into()),
            ("_HALF", 1 << (guard - 1)),
            ("_REST", (1 << guard) - 1),
            ("_BIAS", (1 << (guard - 1)) - 1),
            ("_MAGNITUDE", top - 1),
            ("_INFINITY", top - unit),
            ("_QUIET", unit / 2),
            ("_NAN", top - unit / 2),
        ];
        facts.extend(numbers.map(|(name, number): (_, u128)| (name, number.to_string())));
    }
    facts.into_iter().map(|(name, value)| (format!("${letter}{name}"), value)).collect()
}

impl<'a> Runtime<'a> {
    pub fn new(unit: &'a Unit<'a>) -> Self {
        Self { unit }
    }

    /// A module that defines those of these names that it can, if there are any.
    pub fn module(&self, wanted: &[String]) -> Option<String> {
        let definitions = wanted.iter().filter_map(|name| {
            Some((name.as_str(), self.definition(name).or_else(|| self.helper(name))?))
        });
        let (names, mut text): (BTreeSet<_>, String) = definitions.unzip();
        // The type of a declaration matters to nobody, since each call and each access has its own.
        let others: BTreeSet<_> = mentions(&text)
            .filter(|name| !names.contains(name) && !name.starts_with("llvm."))
            .map(str::to_owned)
            .collect();
        text.extend(others.iter().map(|name| format!("declare dso_local void @{name}()\n")));
        (!names.is_empty()).then_some(text)
    }

    fn definition(&self, name: &str) -> Option<String> {
        let mut words = name.split('.');
        let (stem, types) = (words.next()?, words.map(type_named).collect::<Option<Vec<_>>>()?);
        let generic = [stem, "$T", "$U"].get(..=types.len())?.join(".");
        let mut text = FILES
            .iter()
            .flat_map(|file| file.split("\n\n"))
            .find(|each| mentions(each).next() == Some(&generic))?
            .to_owned();

        let pointer = self.unit.subtarget().pointer();
        let own = [
            ("$SIZE", pointer.to_string()),
            ("$INT", if pointer.bits() > 16 { "i32" } else { "i16" }.into()),
            ("$CONSOLE", CONSOLE.into()),
            ("$EXIT_STATUS", EXIT_STATUS.into()),
        ];
        let mut all: Vec<_> = own.map(|(name, value)| (name.to_owned(), value)).into();
        all.extend(["T", "U"].into_iter().zip(&types).flat_map(|(letter, &ty)| facts(letter, ty)));
        // `$WIDE` holds both types. The rest are casts to and from it, and to and from a count in an i32.
        let cast = |from: u32, to: u32| {
            ["trunc", "bitcast", "zext"][(1 + to.cmp(&from) as i32) as usize].to_owned()
        };
        if let [first, .., last] | [first @ last] = types[..] {
            let (first, last, wide) = (first.bits(), last.bits(), first.bits().max(last.bits()));
            all.extend(facts("WIDE", Ty::int(wide)));
            let more = [
                ("$WIDEN", cast(first, wide)),
                ("$NARROW", cast(wide, last)),
                ("$T_SPARE", (wide - first).to_string()),
                ("$U_SPARE", (wide - last).to_string()),
                ("$FROM_COUNT", cast(32, first)),
                ("$TO_COUNT", cast(first, 32)),
                ("$WIDE_FROM_COUNT", cast(32, wide)),
            ];
            all.extend(more.map(|(name, value)| (name.to_owned(), value)));
        }
        all.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        all.iter().for_each(|(name, value)| text = text.replace(name, value));
        (!text.contains('$')).then(|| text + "\n")
    }

    /// A function that `LibCall`s name, with a result for each.
    fn helper(&self, name: &str) -> Option<String> {
        let stub = library_function(self.unit, name.as_bytes())?;
        let Service::Nodes(calls) = &stub.service else { return None };
        let parameters: Vec<_> = stub
            .parameters
            .iter()
            .enumerate()
            .map(|(index, &ty)| format!("{} %p{index}", spelled(ty)))
            .collect();
        let (parameters, results) =
            (parameters.join(", "), Vec::from_iter(stub.results.iter().copied().map(spelled)));
        let whole = if let [only] = &results[..] {
            only.clone()
        } else {
            format!("{{ {} }}", results.join(", "))
        };
        let (mut body, mut value) = (String::new(), "poison".to_owned());
        for (index, ty) in results.iter().enumerate() {
            let Some(call) = calls.iter().find(|call| usize::from(call.result) == index) else {
                continue;
            };
            body += &self.operation(call, &format!("%r{index}"), &parameters)?;
            value = match results.len() {
                1 => "%r0".into(),
                _ => {
                    body += &format!(
                        "  %s{index} = insertvalue {whole} {value}, {ty} %r{index}, {index}\n"
                    );
                    format!("%s{index}")
                }
            };
        }
        let extension =
            if matches!(stub.results[..], [Ty::I16 | Ty::I32]) { "signext" } else { "" };
        Some(format!(
            "define dso_local {} {extension} {whole} @{name}({parameters}) {{\n{body}  ret {whole} {value}\n}}\n",
            stub.convention
        ))
    }

    /// The lines that compute a node into `result`.
    fn operation(&self, call: &LibCall, result: &str, arguments: &str) -> Option<String> {
        let (op, ty, source) =
            (call.selector.op, spelled(call.selector.ty), spelled(call.selector.source));
        let stem = isel_tables::GENERIC_OPS.get(op.index())?.name;
        let callee = match op {
            Op::SETCC => format!("__isel_order.{source}"),
            Op::FPEXTEND | Op::FPROUND => format!("__isel_convert.{source}.{ty}"),
            _ if ty == source => format!("__isel_{stem}.{ty}"),
            _ => format!("__isel_{stem}.{source}.{ty}"),
        };
        self.definition(&callee)?;
        if op != Op::SETCC {
            return Some(format!("  {result} = tail call {ty} @{callee}({arguments})\n"));
        }
        // A float's condition has a bit for each of the four ways in which operands can be ordered.
        let cond = Cond(call.selector.detail?);
        let [no, yes] = [false, true].map(|holds| verdict(cond, holds) as i32);
        Some(format!(
            "  %order = call i32 @{callee}({arguments})\n  %met = and i32 %order, {}\n  %holds = icmp ne i32 %met, 0\n  \
             {result} = select i1 %holds, i32 {yes}, i32 {no}\n",
            cond.0 & 15
        ))
    }
}

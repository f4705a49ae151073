//! Random signatures pass their arguments and results correctly to and from the C compiler's code.
//!
//! C calls `relay`, which is IR. That passes its arguments on to `receive`, in C, and returns the
//! result. So each signature is taken in once and sent out once, and a mistake either way shows.

use crate::machines::{self, Machine};
use fastrand::Rng;
use std::fmt::Write;

const SIGNATURES: usize = 60;

/// A type in C, the same in IR, and its attribute there.
type Type = (&'static str, &'static str, &'static str);

const PROMOTED: [Type; 4] = [
    ("int", "i32", "signext"),
    ("long long", "i64", ""),
    ("double", "double", ""),
    ("void *", "ptr", ""),
];
const NARROW: [Type; 6] = [
    ("_Bool", "i1", "zeroext"),
    ("signed char", "i8", "signext"),
    ("unsigned char", "i8", "zeroext"),
    ("short", "i16", "signext"),
    ("unsigned short", "i16", "zeroext"),
    ("float", "float", ""),
];
/// Too large for registers on any machine.
const RECORD: Type = ("struct record", "ptr", "byval([19 x i32]) align 4");

fn literal(rng: &mut Rng, ty: Type) -> String {
    match ty.1 {
        _ if ty == RECORD => format!(
            "(struct record){{{{{}, [9] = {}, [18] = {}}}}}",
            rng.i32(..),
            rng.i32(..),
            rng.i32(..)
        ),
        _ if ty.0.starts_with("struct") => {
            let count = ty.0[ty.0.len() - 1..].parse().unwrap();
            let members: Vec<String> = (0..count).map(|_| rng.i32(..).to_string()).collect();
            format!("({}){{{{{}}}}}", ty.0, members.join(", "))
        }
        "ptr" => format!("(void *){}u", rng.u32(..)),
        "i1" => rng.u8(..2).to_string(),
        "i128" => format!("((__int128){}ll << 64 | {}ull)", rng.i64(1..), rng.u64(..)),
        "<4 x float>" => format!("(floats){{{}, 2, 3, {}}}", rng.i16(..), rng.i16(..)),
        name if name.starts_with('i') => format!("({}){}ull", ty.0, rng.u64(..)),
        _ => format!("({0})(({0}){1} / 7)", ty.0, rng.i32(..)),
    }
}

fn differs(ty: Type, name: &str, value: &str) -> String {
    match ty.1 {
        _ if ty.0.starts_with("struct") || ty.0 == "floats" => {
            format!("({{ {} want = {value}; memcmp(&{name}, &want, sizeof want); }})", ty.0)
        }
        _ => format!("{name} != {value}"),
    }
}

fn add_signature(
    rng: &mut Rng,
    machine: &Machine,
    n: usize,
    ir: &mut String,
    c: &mut String,
) -> String {
    let scalars: Vec<Type> = [&PROMOTED[..], &PROMOTED, &NARROW, machine.own_types].concat();
    let floats: Vec<Type> =
        scalars.iter().copied().filter(|ty| ty.1.contains(['f', 'd'])).collect();
    let mut choices = if rng.u8(..4) == 0 { floats } else { scalars.clone() };
    choices.extend(machine.passes_records_by_value.then_some(RECORD));
    choices.extend(machine.structs);
    let named: Vec<Type> = (0..rng.usize(1..20)).map(|_| *rng.choice(&choices).unwrap()).collect();
    let is_variadic = rng.u8(..3) == 0;
    let count = if is_variadic { rng.usize(..14) } else { 0 };
    let unnamed: Vec<Type> = (0..count).map(|_| *rng.choice(&PROMOTED).unwrap()).collect();
    let result = *rng.choice(&scalars).unwrap();
    let all = [&named[..], &unnamed].concat();
    let values: Vec<String> = all.iter().map(|&ty| literal(rng, ty)).collect();
    let returned = literal(rng, result);

    let list = |types: &[Type], spell: &dyn Fn(usize, Type) -> String, dots: bool| {
        let items = types.iter().enumerate().map(|(index, &ty)| spell(index, ty));
        items.chain(dots.then(|| "...".into())).collect::<Vec<_>>().join(", ")
    };
    let in_ir = |index: usize, ty: Type| format!("{} {} %a{index}", ty.1, ty.2);
    let types = list(&named, &|_, ty| ty.1.into(), is_variadic);
    let (ty, attribute) = (result.1, result.2);
    writeln!(ir, "declare {ty} @receive{n}({types})").unwrap();
    writeln!(ir, "define {attribute} {ty} @relay{n}({}) {{", list(&named, &in_ir, is_variadic))
        .unwrap();
    if is_variadic {
        ir.push_str("  %first = alloca [4 x ptr]\n  %list = alloca [4 x ptr]\n  call void @llvm.va_start.p0(ptr %first)\n");
        ir.push_str("  call void @llvm.va_copy.p0(ptr %list, ptr %first)\n");
        for (index, ty) in all.iter().enumerate().skip(named.len()) {
            writeln!(ir, "  %a{index} = va_arg ptr %list, {}", ty.1).unwrap();
        }
    } else if rng.u8(..4) == 0 {
        ir.push_str("  %room = alloca i8, i32 ptrtoint (ptr getelementptr (i8, ptr null, i32 40) to i32)\n  br label %moved\nmoved:\n");
        ir.push_str("  %more = alloca i8, i32 24, align 64\n  store volatile i8 1, ptr %more\n");
    }
    let tail = if !is_variadic && !all.contains(&RECORD) && rng.bool() { "tail" } else { "" };
    writeln!(
        ir,
        "  %r = {tail} call {attribute} {ty} ({types}) @receive{n}({})\n  ret {ty} %r\n}}",
        list(&all, &in_ir, false)
    )
    .unwrap();

    let parameters = list(&named, &|index, ty| format!("{} a{index}", ty.0), is_variadic);
    writeln!(c, "{0} relay{n}({parameters});\n{0} receive{n}({parameters}) {{", result.0).unwrap();
    if is_variadic {
        writeln!(c, "  va_list list;\n  va_start(list, a{});", named.len() - 1).unwrap();
    }
    for (index, (&ty, value)) in all.iter().zip(&values).enumerate() {
        if index >= named.len() {
            writeln!(c, "  {0} a{index} = va_arg(list, {0});", ty.0).unwrap();
        }
        writeln!(
            c,
            "  if ({}) printf(\"argument {index} of relay{n}\\n\");",
            differs(ty, &format!("a{index}"), value)
        )
        .unwrap();
    }
    writeln!(c, "  calls++;\n  return {returned};\n}}").unwrap();
    let (call, wrong) = (values.join(", "), differs(result, "r", &returned));
    format!(
        "  {{ {} r = relay{n}({call}); if ({wrong}) printf(\"result of relay{n}\\n\"); }}\n",
        result.0
    )
}

pub fn check(machine: &Machine) {
    for seed in machines::seeds(1) {
        let mut rng = Rng::with_seed(seed);
        let mut ir = String::from(
            "declare void @llvm.va_start.p0(ptr)\ndeclare void @llvm.va_copy.p0(ptr, ptr)\n",
        );
        let mut c = String::from(
            "#include <stdarg.h>\n#include <stdio.h>\n#include <string.h>\nstruct record { int words[19]; };\n\
             struct floats3 { float m[3]; };\nstruct doubles2 { double m[2]; };\n\
             struct ints3 { int m[3]; };\nstruct longs2 { long long m[2]; };\n\
             typedef float floats __attribute__((vector_size(16)));\nstatic int calls;\n",
        );
        let calls: String =
            (0..SIGNATURES).map(|n| add_signature(&mut rng, machine, n, &mut ir, &mut c)).collect();
        writeln!(c, "int main(void) {{\n{calls}  printf(\"%d calls\", calls);\n}}").unwrap();
        for settings in machine.settings(seed) {
            let run = machine.run(&ir, &c, &settings);
            let output = String::from_utf8_lossy(&run.output);
            run.require(output == format!("{SIGNATURES} calls"), || {
                format!("seed {seed}: {output}")
            });
        }
    }
}

machines::on_every_machine!(check);

//! A module with each operation on each type.

use std::collections::BTreeSet;
use std::fmt::Write;

const INTEGERS: [(&str, u32); 5] = [("i1", 1), ("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64)];
const FLOATS: [(&str, u32); 3] = [("half", 16), ("float", 32), ("double", 64)];

#[derive(Default)]
struct Module {
    functions: String,
    count: usize,
    declarations: BTreeSet<String>,
}

impl Module {
    /// A function that gives `%r`, from `%a`, `%b` and `%c` of one type.
    fn add(&mut self, result: &str, ty: &str, body: &str) {
        let (number, parameters) =
            (self.count, format!("{ty} %a, {ty} %b, {ty} %c, i1 %p, ptr %m"));
        writeln!(
            self.functions,
            "define {result} @f{number}({parameters}) {{\n{body}\nret {result} %r\n}}"
        )
        .unwrap();
        self.count += 1;
    }

    /// Calls each intrinsic, with arguments such as `i32 %a`.
    fn call(&mut self, result: &str, ty: &str, names: &str, arguments: &[&str]) {
        let types: Vec<_> = arguments.iter().filter_map(|each| each.split(' ').next()).collect();
        for name in names.split(' ') {
            self.declarations
                .insert(format!("declare {result} @llvm.{name}({})\n", types.join(", ")));
            self.add(
                result,
                ty,
                &format!("%r = call {result} @llvm.{name}({})", arguments.join(", ")),
            );
        }
    }

    fn overloaded(&mut self, ty: &str, suffix: &str, names: &str, arity: usize) {
        let arguments = ["a", "b", "c"].map(|name| format!("{ty} %{name}"));
        let arguments: Vec<_> = arguments[..arity].iter().map(String::as_str).collect();
        names
            .split(' ')
            .for_each(|name| self.call(ty, ty, &format!("{name}.{suffix}"), &arguments));
    }

    fn binary(&mut self, result: &str, ty: &str, operations: &str, prefix: &str, constant: &str) {
        for operation in operations.split(' ') {
            for second in ["%b", constant] {
                self.add(result, ty, &format!("%r = {prefix}{operation} {ty} %a, {second}"));
            }
        }
    }

    fn convert(&mut self, operation: &str, from: &str, to: &str) {
        self.add(to, from, &format!("%r = {operation} {from} %a to {to}"));
        self.add(
            to,
            from,
            &format!("%v = load {from}, ptr %m\n%r = {operation} {from} %v to {to}"),
        );
    }

    fn moves(&mut self, ty: &str, constant: &str) {
        for (a, b) in [("%a", "%b"), ("%a", constant), (constant, "zeroinitializer")] {
            self.add(ty, ty, &format!("%r = select i1 %p, {ty} {a}, {ty} {b}"));
        }
        for space in [1, 3, 4, 5] {
            let pointer = format!("ptr addrspace({space})");
            let store = if space == 4 {
                String::new()
            } else {
                format!("store volatile {ty} %a, {pointer} %q")
            };
            let cast = format!("%q = addrspacecast ptr %m to {pointer}");
            self.add(ty, ty, &format!("{cast}\n%r = load volatile {ty}, {pointer} %q\n{store}"));
        }
    }

    fn atomics(&mut self, ty: &str, bits: u32, updates: &str) {
        for (space, read, write, both) in [
            (0, "monotonic", "monotonic", "acquire"),
            (1, "acquire", "release", "release"),
            (3, "seq_cst", "seq_cst", "seq_cst"),
        ] {
            let cast = if space == 0 { "bitcast" } else { "addrspacecast" };
            let start = format!("%q = {cast} ptr %m to ptr addrspace({space})\n%r =");
            let (at, align) = (format!("ptr addrspace({space}) %q"), bits / 8);
            let store = format!("store atomic {ty} %a, {at} {write}, align {align}\nfence {both}");
            self.add(
                ty,
                ty,
                &format!("{start} load atomic {ty}, {at} {read}, align {align}\n{store}"),
            );
            for update in updates.split(' ').filter(|&update| space == 3 || update.ends_with("add"))
            {
                self.add(ty, ty, &format!("{start} atomicrmw {update} {at}, {ty} %a {both}"));
            }
        }
    }

    fn integers(&mut self, ty: &str, bits: u32) {
        let constant = if bits == 1 { "1" } else { "7" };
        self.binary(
            ty,
            ty,
            "add sub mul sdiv udiv srem urem and or xor shl lshr ashr",
            "",
            constant,
        );
        self.binary("i1", ty, "eq ne slt sle sgt sge ult ule ugt uge", "icmp ", constant);
        self.overloaded(ty, ty, "ctpop bitreverse", 1);
        self.overloaded(ty, ty, "smin smax umin umax sadd.sat usub.sat", 2);
        self.overloaded(ty, ty, "fshl fshr", 3);
        self.call(ty, ty, &format!("ctlz.{ty} cttz.{ty} abs.{ty}"), &[&format!("{ty} %a"), "i1 0"]);
        self.add(ty, ty, &format!("%n = xor {ty} %a, -1\n%s = sub {ty} 0, %b\n%t = mul {ty} %n, %s\n%r = add {ty} %t, %c"));
        self.moves(ty, constant);
        if bits >= 8 {
            self.atomics(ty, bits, "xchg add sub and or xor nand min max umin umax");
        }
        if bits >= 16 {
            self.overloaded(ty, ty, "bswap", 1);
        }
        for (wide, _) in INTEGERS.into_iter().filter(|wide| wide.1 > bits) {
            for extension in ["zext", "sext"] {
                self.convert(extension, ty, wide);
                let both = format!(
                    "%x = {extension} {ty} %a to {wide}\n%y = {extension} {ty} %b to {wide}"
                );
                self.add(wide, ty, &format!("{both}\n%r = mul {wide} %x, %y"));
            }
            self.convert("trunc", wide, ty);
        }
    }

    fn floats(&mut self, ty: &str, bits: u32) {
        let suffix = format!("f{bits}");
        self.binary(ty, ty, "fadd fsub fmul fdiv", "", "2.5");
        self.binary(
            "i1",
            ty,
            "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge",
            "fcmp ",
            "2.5",
        );
        self.add(ty, ty, &format!("%r = fneg {ty} %a"));
        self.overloaded(
            ty,
            &suffix,
            "fabs sqrt floor ceil trunc rint nearbyint round roundeven",
            1,
        );
        self.overloaded(ty, &suffix, "copysign minnum maxnum minimum maximum", 2);
        self.overloaded(ty, &suffix, "fma", 3);
        self.moves(ty, "2.5");
        self.atomics(ty, bits, "fadd");
        for (integer, _) in INTEGERS {
            for sign in ["s", "u"] {
                self.convert(&format!("{sign}itofp"), integer, ty);
                self.convert(&format!("fpto{sign}i"), ty, integer);
            }
        }
        for (wide, _) in FLOATS.into_iter().filter(|wide| wide.1 > bits) {
            self.convert("fpext", ty, wide);
            self.convert("fptrunc", wide, ty);
        }
    }

    fn intrinsics(&mut self) {
        let named = |prefix: &str, names: &str, suffix: &str| {
            names
                .split(' ')
                .map(|name| format!("nvvm.{prefix}{name}{suffix}"))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let special = |names, suffix| named("read.ptx.sreg.", names, suffix);
        for axis in [".x", ".y", ".z"] {
            self.call("i32", "i32", &special("tid ntid ctaid nctaid", axis), &[]);
        }
        self.call(
            "i32",
            "i32",
            &special("laneid warpid nwarpid smid nsmid clock warpsize", ""),
            &[],
        );
        self.call("i32", "i32", &named("read.ptx.sreg.lanemask.", "eq lt le gt ge", ""), &[]);
        self.call("i64", "i32", &special("clock64 globaltimer", ""), &[]);
        for (ty, suffix) in [("i32", ".i32"), ("float", ".f32")] {
            let names = named("shfl.sync.", "up down bfly idx", suffix);
            self.call(ty, ty, &names, &["i32 -1", &format!("{ty} %a"), "i32 1", "i32 31"]);
        }
        self.call("i1", "i32", &named("vote.", "all any uni", ".sync"), &["i32 %a", "i1 %p"]);
        self.call("i32", "i32", "nvvm.vote.ballot.sync", &["i32 %a", "i1 %p"]);
        self.call(
            "float",
            "float",
            &named("", "sin cos lg2 sqrt rsqrt", ".approx.f"),
            &["float %a"],
        );
        self.call("float", "float", "nvvm.ex2.approx.f32", &["float %a"]);
    }
}

pub fn module() -> String {
    let mut module = Module::default();
    INTEGERS.into_iter().for_each(|(ty, bits)| module.integers(ty, bits));
    FLOATS.into_iter().for_each(|(ty, bits)| module.floats(ty, bits));
    module.binary("i128", "i128", "add mul lshr", "", "7");
    module.binary(
        "<4 x float>",
        "<4 x float>",
        "fadd",
        "",
        "<float 1.0, float 2.0, float 3.0, float 4.0>",
    );
    module.intrinsics();
    module.functions + &String::from_iter(module.declarations)
}

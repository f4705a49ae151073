//! Random IR signatures, called between our code and llc's in both directions.
//!
//! A callee writes down each scalar that it gets, and its caller each one that comes back. Our side
//! also passes every call through a `musttail` call.

use crate::machines::{AARCH64, ARMV7, I686, Machine, RISCV64, X86_64, seeds};
use fastrand::Rng;
use isel_core::Compiler;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

const SIGNATURES: usize = 150;
/// How many integers, and how many doubles, a caller keeps across its call.
const KEPT: usize = 12;

#[derive(Clone)]
enum Type {
    Int(u32),
    Float(&'static str, u32),
    Pointer(u32),
    Vector(u32, Box<Type>),
    Array(u32, Box<Type>),
    Struct(Vec<Type>),
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(name, _) => write!(f, "{name}"),
            Self::Pointer(_) => write!(f, "ptr"),
            Self::Vector(count, lane) => write!(f, "<{count} x {lane}>"),
            Self::Array(count, element) => write!(f, "[{count} x {element}]"),
            Self::Struct(fields) => write!(f, "{{ {} }}", joined(fields)),
        }
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

struct Subtarget {
    machine: &'static Machine,
    triple: &'static str,
    cpu: &'static str,
    features: &'static str,
    abi: &'static str,
    conventions: &'static [&'static str],
    has_x87: bool,
}

struct Generator<'a> {
    rng: Rng,
    subtarget: &'a Subtarget,
    temporaries: usize,
}

impl Generator<'_> {
    fn scalar(&mut self) -> Type {
        match self.rng.u8(0..16) {
            0..=4 => Type::Int([8, 16, 32, 32, 64, 64][self.rng.usize(0..6)]),
            5..=6 => Type::Int([1, 7, 24, 48, 65, 96, 128, 128, 192, 256][self.rng.usize(0..10)]),
            7..=9 => Type::Float("float", 32),
            10..=12 => Type::Float("double", 64),
            // Without SSE2, llc converts a bfloat by a function that libgcc 12 lacks.
            13 => Type::Float(
                if self.rng.bool() || self.subtarget.cpu == "i686" { "half" } else { "bfloat" },
                16,
            ),
            14 if self.subtarget.has_x87 && self.rng.bool() => Type::Float("x86_fp80", 80),
            14 => Type::Float("fp128", 128),
            _ => Type::Pointer(if self.subtarget.triple.contains("64") { 64 } else { 32 }),
        }
    }

    fn any(&mut self, depth: u32) -> Type {
        match self.rng.u8(0..12) {
            0..=1 if depth > 0 => {
                Type::Struct((0..self.rng.u8(1..5)).map(|_| self.any(depth - 1)).collect())
            }
            2 if depth > 0 => Type::Array(self.rng.u32(1..6), self.any(depth - 1).into()),
            3..=4 => {
                let lanes = [1, 2, 2, 3, 4, 4, 6, 8, 16][self.rng.usize(0..9)];
                // Without SSE2, llc fails on vectors of halves.
                let has_halves =
                    self.subtarget.cpu != "i686" && !self.subtarget.features.contains("-sse");
                let lane = match self.rng.usize(0..9) {
                    lane @ 0..5 => Type::Int([1, 8, 16, 32, 64][lane]),
                    5 if has_halves => Type::Float("half", 16),
                    6 => Type::Float("double", 64),
                    _ => Type::Float("float", 32),
                };
                Type::Vector(lanes, lane.into())
            }
            _ => self.scalar(),
        }
    }

    /// A constant. The low 64 bits of each of its scalars, or all 64 of them, go in `words`.
    fn constant(&mut self, ty: &Type, words: &mut Vec<u64>) -> String {
        let mut several = |this: &mut Self, types: Vec<&Type>| {
            joined(
                types
                    .into_iter()
                    .map(|ty| format!("{ty} {}", this.constant(ty, words)))
                    .collect::<Vec<_>>(),
            )
        };
        let bits = match ty {
            Type::Vector(count, lane) => {
                return format!("<{}>", several(self, vec![&**lane; *count as usize]));
            }
            Type::Array(count, each) => {
                return format!("[{}]", several(self, vec![&**each; *count as usize]));
            }
            Type::Struct(fields) => {
                return format!("{{ {} }}", several(self, fields.iter().collect()));
            }
            Type::Int(bits) | Type::Float(_, bits) | Type::Pointer(bits) => *bits,
        };
        let mut number =
            num_bigint::BigUint::from_slice(&[(); 8].map(|()| self.rng.u32(..))) >> (256 - bits);
        if let Type::Float(..) = ty {
            // No NaN, which the x87 may change, and for its own type the leading one.
            number.set_bit(u64::from(bits) - 2, false);
            number.set_bit(u64::from(bits) - 3, true);
            number.set_bit(63.min(u64::from(bits) - 1), true);
        }
        let digits = number.iter_u64_digits().chain(std::iter::repeat(0));
        words.extend(digits.take(bits.div_ceil(64) as usize));
        match ty {
            Type::Float("half", _) => format!("0xH{number:04X}"),
            Type::Float("bfloat", _) => format!("0xR{number:04X}"),
            Type::Float("float", _) => format!(
                "0x{:016X}",
                f64::from(f32::from_bits(words[words.len() - 1] as u32)).to_bits()
            ),
            Type::Float("double", _) => format!("0x{number:016X}"),
            Type::Float("x86_fp80", _) => format!("0xK{number:020X}"),
            Type::Float(..) => {
                format!("0xL{:016X}{:016X}", words[words.len() - 2], words[words.len() - 1])
            }
            Type::Pointer(_) => format!("inttoptr (i{bits} {number} to ptr)"),
            _ => number.to_string(),
        }
    }

    fn compute(&mut self, body: &mut String, instruction: String) -> String {
        self.temporaries += 1;
        _ = writeln!(body, "  %t{} = {instruction}", self.temporaries);
        format!("%t{}", self.temporaries)
    }

    /// Writes a value's scalars to `@seen`, from the word `next` on.
    fn write_down(
        &mut self,
        body: &mut String,
        ty: &Type,
        value: &str,
        extension: &str,
        next: &mut usize,
    ) {
        let parts: Vec<(&Type, String)> = match ty {
            Type::Vector(count, lane) => (0..*count)
                .map(|n| (&**lane, format!("extractelement {ty} {value}, i32 {n}")))
                .collect(),
            Type::Array(count, each) => {
                (0..*count).map(|n| (&**each, format!("extractvalue {ty} {value}, {n}"))).collect()
            }
            Type::Struct(fields) => (0..)
                .zip(fields)
                .map(|(n, field)| (field, format!("extractvalue {ty} {value}, {n}")))
                .collect(),
            Type::Int(bits) | Type::Float(_, bits) | Type::Pointer(bits) => {
                let cast = if let Type::Pointer(_) = ty { "ptrtoint" } else { "bitcast" };
                let mut value = self.compute(body, format!("{cast} {ty} {value} to i{bits}"));
                let whole = bits.next_multiple_of(64);
                if whole > *bits {
                    value = self.compute(body, format!("{extension} i{bits} {value} to i{whole}"));
                }
                _ = writeln!(
                    body,
                    "  store volatile i{whole} {value}, ptr getelementptr (i64, ptr @seen, i32 {next}), align 8"
                );
                *next += whole as usize / 64;
                return;
            }
        };
        for (ty, instruction) in parts {
            let part = self.compute(body, instruction);
            self.write_down(body, ty, &part, "zext", next);
        }
    }

    /// A constant, its attribute, and how the receiver extends it.
    fn value(&mut self, ty: &Type, words: &mut Vec<u64>) -> (String, &'static str, &'static str) {
        let text = self.constant(ty, words);
        match (ty, self.rng.u8(0..3)) {
            (&Type::Int(bits @ (8 | 16 | 32)), 0) => {
                let word = words.last_mut().unwrap();
                *word = ((*word as i64) << (64 - bits) >> (64 - bits)) as u64;
                (text, "signext", "sext")
            }
            (Type::Int(1 | 8 | 16), 1) => (text, "zeroext", "zext"),
            _ => (text, "", "zext"),
        }
    }

    fn case(&mut self, number: usize) -> Case {
        let convention = self.rng.choice(self.subtarget.conventions).unwrap();
        let mut case = Case::default();
        let (mut parameters, mut arguments, mut received, mut next) =
            (vec![], vec![], String::new(), 0);
        for index in 0..self.rng.usize(0..14) {
            let ty = self.any(2);
            let (text, attribute, extension) = self.value(&ty, &mut case.expected);
            let mut name = format!("%p{index}");
            // LLVM's fastcc for RISC-V does not copy such an argument.
            if matches!(ty, Type::Struct(_))
                && self.rng.u8(0..3) == 0
                && !(self.subtarget.triple.starts_with("riscv") && *convention == "fastcc")
            {
                _ = writeln!(case.caller, "@record{number}.{index} = global {ty} {text}, align 16");
                parameters.push(format!("ptr byval({ty}) align 8 {name}"));
                arguments.push(format!("ptr byval({ty}) align 8 @record{number}.{index}"));
                name = self.compute(&mut received, format!("load {ty}, ptr {name}, align 1"));
            } else {
                let is_in_register =
                    self.subtarget.triple.starts_with("i686") && self.rng.u8(0..4) == 0;
                let register =
                    if is_in_register && matches!(ty, Type::Int(..=32) | Type::Pointer(_)) {
                        "inreg"
                    } else {
                        ""
                    };
                parameters.push(format!("{ty} {attribute} {register} {name}"));
                arguments.push(format!("{ty} {attribute} {register} {text}"));
            }
            self.write_down(&mut received, &ty, &name, extension, &mut next);
            case.ends.push(next);
        }
        let result = self.any(2);
        let (returned, attribute, extension) = self.value(&result, &mut case.expected);
        let (parameters, arguments) = (joined(parameters), joined(arguments));
        let head = format!("{convention} {attribute} {result}");
        case.signature = format!("{head} @f{number}({parameters})");
        case.callee = format!(
            "define {} #0 {{\n{received}  call void @clobber()\n  ret {result} {returned}\n}}\n",
            case.signature
        );
        case.relay = format!(
            "declare dso_local {} #0\ndefine {head} @relay{number}({parameters}) #0 {{\n  %r = musttail call {}\n  ret {result} %r\n}}\n",
            case.signature, case.signature
        );

        let mut body = String::new();
        let types = [Type::Int(32), Type::Float("double", 64)].into_iter().cycle().take(2 * KEPT);
        let kept: Vec<_> = types
            .map(|ty| (self.compute(&mut body, format!("load volatile {ty}, ptr @kept")), ty))
            .collect();
        _ = writeln!(body, "  %r = call {head} @relay{number}({arguments})");
        self.write_down(&mut body, &result, "%r", extension, &mut next);
        case.ends.push(next);
        for (value, ty) in kept {
            self.write_down(&mut body, &ty, &value, "zext", &mut next);
        }
        case.expected.extend([0x7654_3210, 0x3edc_ba98_7654_3210].repeat(KEPT));
        _ = writeln!(
            case.caller,
            "declare {head} @relay{number}({parameters}) #0\ndefine void @call{number}() #0 {{\n{body}  ret void\n}}"
        );
        case
    }
}

#[derive(Default)]
struct Case {
    signature: String,
    caller: String,
    relay: String,
    callee: String,
    expected: Vec<u64>,
    /// Where the words of each parameter end, and then those of the result.
    ends: Vec<usize>,
}

/// Each case runs in its own process, and prints a line whatever becomes of it.
fn driver(cases: &[Case]) -> String {
    let mut c = String::from(
        "#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>\n\
         unsigned long long seen[20000], kept = 0x3edcba9876543210;\n\
         void clobber(void) { char text[40]; volatile double x = 1.5; snprintf(text, 40, \"%g\", x); }\n\
         static void try(void (*call)(void), int words) {\n\
           if (!fork()) { call(); for (int i = 0; i < words; i++) printf(\"%llx \", seen[i]); fflush(stdout); _exit(0); }\n\
           wait(0); write(1, \"\\n\", 1);\n\
         }\nint main(void) {\n",
    );
    for (number, case) in cases.iter().enumerate() {
        _ = writeln!(c, "  void call{number}(void); try(call{number}, {});", case.expected.len());
    }
    c + "}\n"
}

fn execute(folder: &Path, words: &[&str]) -> String {
    let done = Command::new(words[0]).args(&words[1..]).current_dir(folder).output();
    let done = done.unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]));
    let errors = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success(), "{} in {}: {errors:.400}", words.join(" "), folder.display());
    String::from_utf8(done.stdout).unwrap()
}

fn check(subtarget: &Subtarget) {
    for seed in seeds(1) {
        let mut generator = Generator { rng: Rng::with_seed(seed), subtarget, temporaries: 0 };
        let folder = tempfile::tempdir().unwrap().keep();
        let Subtarget { machine, triple, cpu, features, abi, .. } = *subtarget;
        let mut common = format!(
            "target triple = \"{triple}\"\n@seen = external global i64\n@kept = external global i64\ndeclare void @clobber()\n\
             attributes #0 = {{ nounwind \"target-cpu\"=\"{cpu}\" \"target-features\"=\"{features}\" \"use-soft-float\"=\"{}\" }}\n",
            features.contains("+soft-float")
        );
        if !abi.is_empty() {
            _ = writeln!(
                common,
                "!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"target-abi\", !\"{abi}\"}}"
            );
        }
        // A convention may refuse a signature on which LLVM makes a mistake.
        let is_placed = |case: &Case| {
            let refusal =
                Compiler::new(machine.target).assembly(&(common.clone() + &case.callee)).err();
            refusal.is_none_or(|error| !error.to_string().contains(": LLVM "))
        };
        // For AArch64, llc crashes on some vectors of three or six lanes.
        let llc_survives = |case: &Case| {
            let is_odd = ["<3 x", "<6 x"].iter().any(|lanes| case.signature.contains(lanes));
            !(is_odd && machine.name == "aarch64") || {
                std::fs::write(folder.join("one.ll"), common.clone() + &case.callee + &case.caller)
                    .unwrap();
                let mut llc = Command::new("llc-22");
                llc.args(["-O1", "one.ll"]).env("LLVM_DISABLE_SYMBOLIZATION", "1");
                llc.current_dir(&folder).output().unwrap().status.success()
            }
        };
        let mut placed = |number| {
            let mut cases = std::iter::repeat_with(|| generator.case(number));
            cases.find(|case| is_placed(case) && llc_survives(case)).unwrap()
        };
        let cases: Vec<_> = (0..SIGNATURES).map(&mut placed).collect();
        let compile = |name: &str, part: fn(&Case) -> &String| {
            let ir = cases.iter().map(part).fold(common.clone(), |all, part| all + part);
            std::fs::write(folder.join(format!("{name}.ll")), &ir).unwrap();
            let compiler = Compiler::new(machine.target)
                .optimize(seed % 2 == 0)
                .position_independent(seed % 3 == 0);
            let object = compiler
                .verify(true)
                .object(&ir)
                .unwrap_or_else(|error| panic!("{error}\nin {}", folder.display()));
            std::fs::write(folder.join(format!("our-{name}.o")), object).unwrap();
        };
        compile("caller", |case| &case.caller);
        compile("relay", |case| &case.relay);
        compile("callee", |case| &case.callee);
        for name in ["caller", "callee"] {
            let (cpu, features) = (format!("-mcpu={cpu}"), format!("-mattr={features}"));
            let (input, output) = (format!("{name}.ll"), format!("llc-{name}.o"));
            execute(
                &folder,
                &["llc-22", "-O1", &cpu, &features, "-filetype=obj", &input, "-o", &output],
            );
        }
        std::fs::write(folder.join("driver.c"), driver(&cases)).unwrap();
        let direct: String =
            (0..SIGNATURES).map(|number| format!("relay{number} = f{number};\n")).collect();
        std::fs::write(folder.join("direct.ld"), direct).unwrap();

        // No float goes to or from C, so its own ABI does not matter.
        let run = |objects: [&str; 3]| {
            let link = [
                machine.tools[0],
                "-w",
                "-static",
                "-Wl,--no-warn-mismatch",
                "driver.c",
                "-o",
                "program",
            ];
            execute(&folder, &[&link[..], &objects].concat());
            let output = execute(
                &folder,
                &[&machine.tools[1..], &[folder.join("program").to_str().unwrap()]].concat(),
            );
            let first_wrong = |(case, line): (&Case, &str)| {
                let mut words = line.split(' ');
                let at = case
                    .expected
                    .iter()
                    .position(|word| words.next() != Some(&format!("{word:x}")))?;
                Some(case.ends.partition_point(|&end| end <= at))
            };
            cases.iter().zip(output.lines()).map(first_wrong).collect::<Vec<_>>()
        };
        // LLVM disagrees with itself on a few signatures.
        let is_sound: Vec<_> = run(["llc-caller.o", "direct.ld", "llc-callee.o"])
            .iter()
            .map(Option::is_none)
            .collect();
        assert!(
            is_sound.iter().filter(|&&is| is).count() > SIGNATURES * 3 / 4,
            "in {}",
            folder.display()
        );
        let mut wrong = Vec::new();
        for objects in [
            ["our-caller.o", "our-relay.o", "our-callee.o"],
            ["our-caller.o", "direct.ld", "llc-callee.o"],
            ["llc-caller.o", "our-relay.o", "our-callee.o"],
        ] {
            let is_ours = objects[0].starts_with("our") && objects[2].starts_with("our");
            let results = run(objects);
            assert_eq!(results.len(), SIGNATURES);
            for (n, case) in cases.iter().enumerate().filter(|&(n, _)| is_sound[n] || is_ours) {
                let [caller, _, callee] = objects;
                wrong.extend(
                    results[n].map(|value| {
                        format!("{caller} {callee}, value {value}: {}", case.signature)
                    }),
                );
            }
        }
        wrong.sort_by_key(String::len);
        assert!(
            wrong.is_empty(),
            "{} are wrong in {}:\n{}",
            wrong.len(),
            folder.display(),
            wrong[..wrong.len().min(8)].join("\n")
        );
        std::fs::remove_dir_all(folder).unwrap();
    }
}

const USUAL: Subtarget = Subtarget {
    machine: &X86_64,
    triple: "x86_64-unknown-linux-gnu",
    cpu: "x86-64",
    features: "",
    abi: "",
    conventions: &["ccc", "ccc", "fastcc", "coldcc"],
    has_x87: false,
};
const IA32: Subtarget = Subtarget {
    machine: &I686,
    triple: "i686-unknown-linux-gnu",
    conventions: &["ccc", "ccc", "fastcc", "coldcc", "x86_stdcallcc", "x86_fastcallcc"],
    has_x87: true,
    ..USUAL
};
// llc has no coldcc for these two.
const ARM: Subtarget = Subtarget {
    machine: &ARMV7,
    triple: "armv7-unknown-linux-gnueabihf",
    cpu: "generic",
    features: "+vfp3d16,-neon",
    conventions: &["ccc", "ccc", "fastcc", "arm_aapcscc"],
    ..USUAL
};
const A64: Subtarget = Subtarget {
    machine: &AARCH64,
    triple: "aarch64-unknown-linux-gnu",
    cpu: "generic",
    conventions: &["ccc", "ccc", "fastcc"],
    ..USUAL
};
const RISCV: Subtarget = Subtarget {
    machine: &RISCV64,
    triple: "riscv64-unknown-linux-gnu",
    cpu: "generic-rv64",
    features: "+m,+a,+f,+d",
    conventions: &["ccc", "ccc", "fastcc"],
    ..USUAL
};

macro_rules! subtargets {
    ($($name:ident: $subtarget:expr,)*) => {$(
        #[test]
        #[ignore = "needs llc, a cross compiler and qemu"]
        fn $name() {
            check(&$subtarget);
        }
    )*};
}

subtargets! {
    x86_64: Subtarget { has_x87: true, ..USUAL },
    x86_64_soft: Subtarget { features: "-mmx,-sse,-x87,+soft-float", ..USUAL },
    x86_64_avx: Subtarget { cpu: "sandybridge", ..USUAL },
    x86_64_avx2: Subtarget { cpu: "x86-64-v3", ..USUAL },
    i686: Subtarget { cpu: "pentium4", ..IA32 },
    i686_avx2: Subtarget { cpu: "haswell", ..IA32 },
    i686_x87: Subtarget { cpu: "i686", ..IA32 },
    i686_soft: Subtarget { cpu: "i686", features: "-x87,+soft-float", has_x87: false, ..IA32 },
    armv7: ARM,
    armv7_neon: Subtarget { features: "+neon", ..ARM },
    armv7_neon_softfp: Subtarget { triple: "armv7-unknown-linux-gnueabi", features: "+neon", ..ARM },
    armv7_softfp: Subtarget { triple: "armv7-unknown-linux-gnueabi", ..ARM },
    armv7_soft: Subtarget { triple: "armv7-unknown-linux-gnueabi", features: "-fpregs,+soft-float", ..ARM },
    aarch64: A64,
    riscv64_lp64d: Subtarget { abi: "lp64d", ..RISCV },
    riscv64_lp64f: Subtarget { abi: "lp64f", ..RISCV },
    riscv64_lp64: Subtarget { abi: "lp64", ..RISCV },
    riscv64_f: Subtarget { features: "+f", abi: "lp64f", ..RISCV },
    riscv64_base: Subtarget { features: "", abi: "lp64", ..RISCV },
}

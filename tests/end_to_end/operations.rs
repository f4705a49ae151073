//! Random operations on random types agree with an independent evaluation.
//!
//! Each case is a function that computes a small expression and prints the bytes of its value.
//! Operands arrive as constants, from memory, with stray upper bits, through calls and through phis.

use crate::arithmetic::{self, signed, wrap};
use crate::machines::{self, Machine};
use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeSet;
use std::fmt::{self, Write};

const WIDTHS: [u32; 22] =
    [1, 2, 7, 8, 8, 16, 16, 24, 32, 32, 32, 32, 33, 48, 59, 64, 64, 64, 65, 128, 128, 256];
const CASES: usize = 250;

#[derive(Clone, Copy, PartialEq)]
struct Type {
    bits: u32,
    is_float: bool,
    /// 0 for a scalar.
    lanes: usize,
}

impl Type {
    fn with_int(self, bits: u32) -> Self {
        Self { bits, is_float: false, ..self }
    }

    fn scalar(self) -> Self {
        Self { lanes: 0, ..self }
    }

    fn count(self) -> usize {
        self.lanes.max(1)
    }

    fn suffix(self) -> String {
        let lanes = if self.lanes > 0 { format!("v{}", self.lanes) } else { String::new() };
        format!("{lanes}{}{}", if self.is_float { 'f' } else { 'i' }, self.bits)
    }

    fn literal(self, lanes: &[BigUint]) -> String {
        if self.lanes > 0 {
            let lane = |lane: &BigUint| {
                format!("{} {}", self.scalar(), self.scalar().literal(std::slice::from_ref(lane)))
            };
            return format!("<{}>", lanes.iter().map(lane).collect::<Vec<_>>().join(", "));
        }
        let value = &lanes[0];
        match (self.is_float, self.bits) {
            (false, _) => signed(value, self.bits).to_string(),
            (_, 16) => format!("0xH{value:04X}"),
            (_, 32) => format!(
                "0x{:016X}",
                arithmetic::convert_float(32, 64, value).unwrap_or(arithmetic::nan(64))
            ),
            (_, 64) => format!("0x{value:016X}"),
            (_, 80) => format!("0xK{value:020X}"),
            _ => format!("0xL{:016X}{:016X}", wrap(value.clone().into(), 64), value >> 64),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.is_float, self.bits) {
            (1.., ..) => write!(f, "<{} x {}>", self.lanes, self.scalar()),
            (_, false, bits) => write!(f, "i{bits}"),
            (_, _, 16) => f.write_str("half"),
            (_, _, 32) => f.write_str("float"),
            (_, _, 64) => f.write_str("double"),
            (_, _, 80) => f.write_str("x86_fp80"),
            _ => f.write_str("fp128"),
        }
    }
}

#[derive(Clone)]
struct Value {
    ty: Type,
    name: String,
    lanes: Vec<BigUint>,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

struct Generator<'a> {
    rng: Rng,
    machine: &'a Machine,
    most_lanes: usize,
    /// Globals, declarations and helper functions.
    definitions: BTreeSet<String>,
    body: String,
    names: usize,
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn some_type(&mut self, like: Type, is_float: bool) -> Type {
        let widths = if is_float { self.machine.floats } else { &WIDTHS };
        let fitting: Vec<u32> =
            widths.iter().copied().filter(|&bits| like.lanes == 0 || bits <= 65).collect();
        Type { bits: self.pick(&fitting), is_float, lanes: like.lanes }
    }

    fn some_int(&mut self, bits: u32) -> BigUint {
        let power = BigInt::from(1) << self.rng.u32(..bits);
        let random = (0..bits.div_ceil(64))
            .fold(BigInt::ZERO, |all, _| all << 64 | BigInt::from(self.rng.u64(..)));
        let value = match self.rng.u8(..8) {
            0 => self.rng.i8(-2..3).into(),
            1 => self.rng.i8(..).into(),
            2 => power + self.rng.i8(-1..2),
            3 => (BigInt::from(1) << (bits - 1)) + self.rng.i8(-1..2),
            4 => random % power,
            5 => -(random % power),
            _ => random,
        };
        wrap(value, bits)
    }

    fn some_lane(&mut self, ty: Type) -> BigUint {
        if !ty.is_float {
            return self.some_int(ty.bits);
        }
        let width = self.pick(&[4, 10, 31, 64, 120]);
        let significand = signed(&self.some_int(width), width);
        match self.rng.u8(..12) {
            0 => arithmetic::nan(ty.bits),
            1 => arithmetic::to_float(ty.bits, &significand, self.rng.i32(-200..200)),
            _ => arithmetic::to_float(ty.bits, &significand, self.rng.i32(-8..2)),
        }
    }

    fn emit(&mut self, ty: Type, text: String, lanes: Vec<BigUint>) -> Value {
        self.names += 1;
        let name = format!("%v{}", self.names);
        writeln!(self.body, "  {name} = {text}").unwrap();
        Value { ty, name, lanes }
    }

    fn given(&mut self, ty: Type, lanes: Vec<BigUint>) -> Value {
        let literal = ty.literal(&lanes);
        match self.rng.u8(..4) {
            0 => Value { ty, name: literal, lanes },
            1 if !ty.is_float && ty.bits < 64 => {
                let dirty = lanes
                    .iter()
                    .map(|lane| wrap((self.some_int(64) << ty.bits | lane).into(), 64))
                    .collect();
                let wide = self.given(ty.with_int(64), dirty);
                self.emit(ty, format!("trunc {wide} to {ty}"), lanes)
            }
            _ => {
                let global = format!("@g{}", self.definitions.len());
                self.definitions
                    .insert(format!("{global} = internal global {ty} {literal}, align 16"));
                let align = self.pick(&[1, 16, 16]);
                self.emit(ty, format!("load {ty}, ptr {global}, align {align}"), lanes)
            }
        }
    }

    fn leaf(&mut self, ty: Type) -> Value {
        let is_splat = self.rng.u8(..4) == 0;
        let mut lanes: Vec<_> = (0..ty.count()).map(|_| self.some_lane(ty)).collect();
        if is_splat {
            lanes = vec![lanes[0].clone(); ty.count()];
        }
        self.given(ty, lanes)
    }

    fn intrinsic(&mut self, name: String, result: String, arguments: &[String]) -> String {
        let types: Vec<_> =
            arguments.iter().map(|argument| &argument[..type_length(argument)]).collect();
        self.definitions.insert(format!("declare {result} @llvm.{name}({})", types.join(", ")));
        format!("call {result} @llvm.{name}({})", arguments.join(", "))
    }

    fn value(&mut self, ty: Type, depth: u32) -> Value {
        if depth == 0 || self.rng.u8(..6) == 0 {
            return self.leaf(ty);
        }
        let mark = self.body.len();
        for _ in 0..20 {
            if let Some(value) = self.operation(ty, depth - 1) {
                return value;
            }
            self.body.truncate(mark);
        }
        self.leaf(ty)
    }

    /// `None` if the operands that it drew give poison.
    fn operation(&mut self, ty: Type, depth: u32) -> Option<Value> {
        match self.rng.u8(..16) {
            0 => self.passed(ty, depth),
            1 => self.chosen(ty, depth),
            2..=4 => self.converted(ty, depth),
            5 => self.rearranged(ty, depth),
            6.. if ty.bits == 1 && self.rng.u8(..4) > 0 => self.compared(ty, depth),
            _ if ty.is_float => self.float_arithmetic(ty, depth),
            _ => self.integer_arithmetic(ty, depth),
        }
    }

    fn lanewise(
        &self,
        operands: &[Value],
        meaning: impl Fn(&[&BigUint]) -> Option<BigUint>,
    ) -> Option<Vec<BigUint>> {
        let lane = |index: usize| {
            meaning(&operands.iter().map(|operand| &operand.lanes[index]).collect::<Vec<_>>())
        };
        (0..operands[0].ty.count()).map(lane).collect()
    }

    fn integer_arithmetic(&mut self, ty: Type, depth: u32) -> Option<Value> {
        let instructions = [
            "add", "sub", "mul", "and", "or", "xor", "udiv", "sdiv", "urem", "srem", "shl", "lshr",
            "ashr",
        ];
        let intrinsics = [
            "smin",
            "smax",
            "umin",
            "umax",
            "sadd.sat",
            "ssub.sat",
            "uadd.sat",
            "usub.sat",
            "sshl.sat",
            "ushl.sat",
            "scmp",
            "ucmp",
            "fshl",
            "fshr",
            "abs",
            "ctpop",
            "ctlz",
            "cttz",
            "bswap",
            "bitreverse",
        ];
        let op =
            if self.rng.u8(..3) > 0 { self.pick(&instructions) } else { self.pick(&intrinsics) };
        if op == "bswap" && !ty.bits.is_multiple_of(16) || op.ends_with("cmp") && ty.bits == 1 {
            return None;
        }
        let mut operands = vec![self.value(ty, depth)];
        match op {
            "abs" | "ctpop" | "ctlz" | "cttz" | "bswap" | "bitreverse" => {}
            "shl" | "lshr" | "ashr" | "sshl.sat" | "ushl.sat" => {
                let (first, is_splat) = (self.rng.u32(..ty.bits), self.rng.bool());
                let amounts = (0..ty.count())
                    .map(|_| if is_splat { first } else { self.rng.u32(..ty.bits) }.into())
                    .collect();
                operands.push(self.given(ty, amounts));
            }
            _ if self.rng.u8(..8) == 0 => operands.push(operands[0].clone()),
            _ => operands.push(self.value(ty, depth)),
        }
        if op.starts_with("fsh") {
            operands.push(self.leaf(ty));
        }
        let lanes = self.lanewise(&operands, |lanes| arithmetic::integer(op, ty.bits, lanes))?;
        let mut arguments: Vec<_> = operands.iter().map(Value::to_string).collect();
        if matches!(op, "abs" | "ctlz" | "cttz") {
            let has_no_zero =
                op != "abs" && operands[0].lanes.iter().all(|lane| *lane != BigUint::ZERO);
            arguments.push(format!("i1 {}", has_no_zero && self.rng.bool()));
        }
        let text = match op {
            _ if instructions.contains(&op) => {
                format!("{op} {}, {}", operands[0], operands[1].name)
            }
            "scmp" | "ucmp" => {
                self.intrinsic(format!("{op}.{0}.{0}", ty.suffix()), ty.to_string(), &arguments)
            }
            _ => self.intrinsic(format!("{op}.{}", ty.suffix()), ty.to_string(), &arguments),
        };
        Some(self.emit(ty, text, lanes))
    }

    fn float_arithmetic(&mut self, ty: Type, depth: u32) -> Option<Value> {
        let binary = [
            "fadd", "fsub", "fmul", "fdiv", "copysign", "minnum", "maxnum", "minimum", "maximum",
            "frem",
        ];
        let unary = ["fneg", "fabs", "floor", "ceil", "trunc", "round", "rint", "roundeven"];
        let (ops, count) = if self.rng.u8(..3) > 0 { (&binary[..], 2) } else { (&unary[..], 1) };
        let op = self.pick(ops);
        if !self.machine.has_math_library
            && (op == "frem" || count == 1 && !matches!(op, "fneg" | "fabs"))
        {
            return None;
        }
        let operands: Vec<_> = (0..count).map(|_| self.value(ty, depth)).collect();
        let lanes = self.lanewise(&operands, |lanes| arithmetic::float(op, ty.bits, lanes))?;
        let arguments: Vec<_> = operands.iter().map(Value::to_string).collect();
        let text = match op {
            "fneg" => format!("fneg {}", operands[0]),
            "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                format!("{op} {}, {}", operands[0], operands[1].name)
            }
            _ => self.intrinsic(format!("{op}.{}", ty.suffix()), ty.to_string(), &arguments),
        };
        Some(self.emit(ty, text, lanes))
    }

    fn compared(&mut self, ty: Type, depth: u32) -> Option<Value> {
        let is_float = self.rng.u8(..4) == 0;
        let from = self.some_type(ty, is_float);
        let first = self.value(from, depth);
        let second = if self.rng.u8(..4) == 0 {
            self.given(from, first.lanes.clone())
        } else {
            self.value(from, depth)
        };
        let (pair, operands) = (format!("{first}, {}", second.name), [first, second]);
        let truth = |holds: bool| Some(u8::from(holds).into());
        if is_float {
            let predicate = self.pick(&[
                "oeq", "one", "olt", "ole", "ogt", "oge", "ord", "uno", "ueq", "une", "ult", "ule",
                "ugt", "uge",
            ]);
            let lanes = self.lanewise(&operands, |x| {
                truth(arithmetic::compare_floats(predicate, from.bits, x[0], x[1]))
            })?;
            return Some(self.emit(ty, format!("fcmp {predicate} {pair}"), lanes));
        }
        if self.rng.u8(..4) == 0 {
            let op = format!(
                "{}.with.overflow",
                self.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"])
            );
            let lanes =
                self.lanewise(&operands, |lanes| arithmetic::integer(&op, from.bits, lanes))?;
            let both = format!("{{{from}, {ty}}}");
            let call = self.intrinsic(
                format!("{op}.{}", from.suffix()),
                both.clone(),
                &operands.each_ref().map(Value::to_string),
            );
            let name = self.emit(ty, call, Vec::new()).name;
            return Some(self.emit(ty, format!("extractvalue {both} {name}, 1"), lanes));
        }
        let predicate =
            self.pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
        let lanes = self.lanewise(&operands, |x| {
            truth(arithmetic::compare(predicate, from.bits, x[0], x[1]))
        })?;
        Some(self.emit(ty, format!("icmp {predicate} {pair}"), lanes))
    }

    fn converted(&mut self, ty: Type, depth: u32) -> Option<Value> {
        let is_float = self.rng.u8(..4) < if ty.is_float { 2 } else { 1 };
        let from = Some(self.some_type(ty, is_float)).filter(|&from| from != ty)?;
        if !self.machine.has_math_library && ty.is_float && from.bits > 64 {
            return None;
        }
        let source = [self.value(from, depth)];
        let is_signed = self.rng.bool();
        let extended =
            |lane: &BigUint| if is_signed { signed(lane, from.bits) } else { lane.clone().into() };
        let either = |names: [&'static str; 2]| names[usize::from(is_signed)];
        let (op, lanes) = match (from.is_float, ty.is_float) {
            (false, false) => (
                if ty.bits < from.bits { "trunc" } else { either(["zext", "sext"]) },
                self.lanewise(&source, |x| Some(wrap(extended(x[0]), ty.bits))),
            ),
            (true, true) => (
                if ty.bits < from.bits { "fptrunc" } else { "fpext" },
                self.lanewise(&source, |x| arithmetic::convert_float(from.bits, ty.bits, x[0])),
            ),
            (false, true) => (
                either(["uitofp", "sitofp"]),
                self.lanewise(&source, |x| Some(arithmetic::to_float(ty.bits, &extended(x[0]), 0))),
            ),
            (true, false) => {
                let (limit, saturates) =
                    (BigInt::from(1) << (ty.bits - u32::from(is_signed)), self.rng.bool());
                let least = if is_signed { -&limit } else { BigInt::ZERO };
                let lanes = self.lanewise(&source, |x| {
                    let exact = arithmetic::truncated(from.bits, x[0])?;
                    let kept = exact.clone().clamp(least.clone(), &limit - 1);
                    (saturates || kept == exact).then(|| wrap(kept, ty.bits))
                })?;
                let op = either(["fptoui", "fptosi"]);
                if saturates {
                    let name = format!("{op}.sat.{}.{}", ty.suffix(), from.suffix());
                    let call = self.intrinsic(name, ty.to_string(), &[source[0].to_string()]);
                    return Some(self.emit(ty, call, lanes));
                }
                (op, Some(lanes))
            }
        };
        Some(self.emit(ty, format!("{op} {} to {ty}", source[0]), lanes?))
    }

    fn passed(&mut self, ty: Type, depth: u32) -> Option<Value> {
        let value = self.value(ty, depth);
        let extension =
            if ty.is_float || ty.lanes > 0 { "" } else { self.pick(&["", "zeroext", "signext"]) };
        let name = format!("@same.{}.{extension}", ty.suffix());
        self.definitions.insert(format!(
            "define internal {extension} {ty} {name}({ty} {extension} %x) {{\n  ret {ty} %x\n}}"
        ));
        Some(self.emit(
            ty,
            format!("call {extension} {ty} {name}({ty} {extension} {})", value.name),
            value.lanes,
        ))
    }

    fn chosen(&mut self, ty: Type, depth: u32) -> Option<Value> {
        let by_lane = ty.lanes > 0 && self.rng.bool();
        let condition = self.value(if by_lane { ty } else { ty.scalar() }.with_int(1), depth + 1);
        let (yes, no) = (self.value(ty, depth), self.value(ty, depth));
        let lane = |index: usize| {
            if condition.lanes[index % condition.lanes.len()].bit(0) { &yes } else { &no }.lanes
                [index]
                .clone()
        };
        let lanes = (0..ty.count()).map(lane).collect();
        if by_lane || self.rng.bool() {
            return Some(self.emit(ty, format!("select {condition}, {yes}, {no}"), lanes));
        }
        let n = self.names;
        self.names += 1;
        write!(self.body, "  br label %a{n}\na{n}:\n  br {condition}, label %b{n}, label %c{n}\nb{n}:\n  br label %c{n}\nc{n}:\n").unwrap();
        Some(self.emit(ty, format!("phi {ty} [{}, %b{n}], [{}, %a{n}]", yes.name, no.name), lanes))
    }

    /// Turns the order in memory into the order of significance, or back.
    fn lowest_first<T>(&self, mut parts: Vec<T>) -> Vec<T> {
        if self.machine.is_big_endian {
            parts.reverse();
        }
        parts
    }

    fn rearranged(&mut self, ty: Type, depth: u32) -> Option<Value> {
        let index_type = Type { bits: 32, is_float: false, lanes: 0 };
        let from = Type { lanes: self.pick(&[ty.count(), 2, 3, 4, 8]), ..ty };
        let total = ty.bits * ty.count() as u32;
        match self.rng.u8(..3) {
            _ if ty.bits > 65 => None,
            0 if total.is_multiple_of(from.lanes as u32) && !ty.is_float => {
                let from = from.with_int(total / from.lanes as u32);
                let source = self.value(from, depth);
                let pieces = self.lowest_first(source.lanes.clone());
                let all =
                    pieces.iter().rev().fold(BigUint::ZERO, |all, lane| all << from.bits | lane);
                let lanes = (0..ty.count() as u32)
                    .map(|index| wrap((&all >> (index * ty.bits)).into(), ty.bits));
                let lanes = self.lowest_first(lanes.collect());
                Some(self.emit(ty, format!("bitcast {source} to {ty}"), lanes))
            }
            1 if ty.lanes == 0 && !ty.is_float => {
                let (source, op) = (
                    self.value(from, depth),
                    self.pick(&["add", "mul", "and", "or", "xor", "smin", "umax"]),
                );
                let result = source
                    .lanes
                    .iter()
                    .cloned()
                    .reduce(|a, b| arithmetic::integer(op, ty.bits, &[&a, &b]).unwrap())?;
                let call = self.intrinsic(
                    format!("vector.reduce.{op}.{}", from.suffix()),
                    ty.to_string(),
                    &[source.to_string()],
                );
                Some(self.emit(ty, call, vec![result]))
            }
            _ if ty.lanes == 0 => {
                let (source, at) = (self.value(from, depth), self.rng.usize(..from.lanes));
                let index = self.given(index_type, vec![at.into()]);
                Some(self.emit(
                    ty,
                    format!("extractelement {source}, {index}"),
                    vec![source.lanes[at].clone()],
                ))
            }
            1 => {
                let (mut source, lane, at) = (
                    self.value(ty, depth),
                    self.value(ty.scalar(), depth),
                    self.rng.usize(..ty.lanes),
                );
                let index = self.given(index_type, vec![at.into()]);
                source.lanes[at] = lane.lanes[0].clone();
                Some(self.emit(
                    ty,
                    format!("insertelement {source}, {lane}, {index}"),
                    source.lanes,
                ))
            }
            _ => {
                let sources = [self.value(from, depth), self.value(from, depth)];
                let reach = from.lanes * self.pick(&[1, 2]);
                let mask: Vec<usize> = (0..ty.lanes).map(|_| self.rng.usize(..reach)).collect();
                let lanes = mask
                    .iter()
                    .map(|pick| sources[pick / from.lanes].lanes[pick % from.lanes].clone())
                    .collect();
                let mask = ty
                    .with_int(32)
                    .literal(&mask.into_iter().map(BigUint::from).collect::<Vec<_>>());
                Some(self.emit(
                    ty,
                    format!(
                        "shufflevector {}, {}, {} {mask}",
                        sources[0],
                        sources[1],
                        ty.with_int(32)
                    ),
                    lanes,
                ))
            }
        }
    }

    /// A function's text, and the bytes that it prints.
    fn case(&mut self, number: usize) -> (String, Vec<u8>) {
        let shape = Type {
            bits: 0,
            is_float: false,
            lanes: self
                .pick(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 4, 8, 16])
                .min(self.most_lanes),
        };
        let is_float = self.rng.u8(..5) == 0;
        let ty = self.some_type(shape, is_float);
        let depth = self.rng.u32(1..4);
        let value = self.value(ty, depth);
        // Padding bits in memory are undefined, so they are made part of the value.
        let stored = if ty.bits.is_multiple_of(8) {
            value
        } else {
            let wide = ty.with_int(ty.bits.next_multiple_of(8));
            self.emit(wide, format!("zext {value} to {wide}"), value.lanes)
        };
        let size = stored.ty.bits as usize / 8;
        let bytes: Vec<u8> = stored
            .lanes
            .iter()
            .flat_map(|lane| {
                self.lowest_first(
                    lane.to_bytes_le().into_iter().chain([0; 32]).take(size).collect(),
                )
            })
            .collect();
        let (body, align) = (std::mem::take(&mut self.body), self.pick(&[1, 16, 16]));
        let text = format!(
            "define void @case{number}() {{\n{body}  store {stored}, ptr @result, align {align}\n  call void @print(i32 {})\n  ret void\n}}\n",
            bytes.len()
        );
        (text, bytes)
    }
}

fn type_length(argument: &str) -> usize {
    if argument.starts_with('<') {
        argument.find('>').unwrap() + 1
    } else {
        argument.find(' ').unwrap()
    }
}

const PRINT: &str = "
@result = internal global [256 x i8] zeroinitializer, align 16
declare i32 @putchar(i32)
define internal void @print(i32 %count) {
entry:
  br label %next
next:
  %index = phi i32 [0, %entry], [%following, %next]
  %address = getelementptr i8, ptr @result, i32 %index
  %byte = load i8, ptr %address
  %wide = zext i8 %byte to i32
  call i32 @putchar(i32 %wide)
  %following = add i32 %index, 1
  %more = icmp ult i32 %following, %count
  br i1 %more, label %next, label %done
done:
  ret void
}
";

pub fn check(machine: &Machine) {
    check_programs(machine, 2, CASES, 16);
}

pub fn check_programs(machine: &Machine, programs: u64, case_count: usize, most_lanes: usize) {
    for seed in machines::seeds(programs) {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            machine,
            most_lanes,
            definitions: BTreeSet::new(),
            body: String::new(),
            names: 0,
        };
        let cases: Vec<_> = (0..case_count).map(|number| generator.case(number)).collect();
        let mut ir = format!("{PRINT}{}\n", Vec::from_iter(generator.definitions).join("\n"));
        ir.extend(cases.iter().map(|case| case.0.as_str()));
        ir += "define i32 @main() {\n";
        ir.extend((0..case_count).map(|number| format!("  call void @case{number}()\n")));
        ir += "  ret i32 0\n}\n";
        for settings in machine.settings(seed) {
            let run = machine.run(&ir, "", &settings);
            let mut printed = &run.output[..];
            for (text, expected) in &cases {
                let (got, rest) = printed.split_at(expected.len().min(printed.len()));
                run.require(got == expected, || {
                    format!("seed {seed}: printed {got:02x?}, not {expected:02x?}, in\n{text}")
                });
                printed = rest;
            }
        }
    }
}

machines::on_every_machine!(check);

#[test]
#[ignore = "needs a cross compiler"]
fn i686_with_only_the_x87() {
    check(&Machine { base_features: "-sse", features: "+popcnt", ..machines::I686 });
}

#[test]
#[ignore = "needs a processor of x86-64-v3"]
fn x86_64_with_avx() {
    check(&Machine { base_features: "+avx", features: "+avx2,+fma,+f16c", ..machines::X86_64 });
}

#[test]
#[ignore = "needs a cross compiler and qemu"]
fn armv7_with_neon() {
    check(&Machine { base_features: "+neon", ..machines::ARMV7 });
}

//! A formula in SMT-LIB, for solvers that know floats, and the reading of their replies.

use super::formula::{Answer, Formula};
use super::term::{Edge, Kind, Node};
use isel_tables::meaning::{Primitive, Rounding};
use isel_tables::{Op, Ty};

impl Formula {
    /// A whole script, which asks for the variables' values too.
    pub fn script(&self) -> String {
        let has_floats = self.nodes.iter().any(|node| matches!(node.kind, Kind::Rounded(_)));
        let logic = if has_floats { "QF_BVFP" } else { "QF_BV" };
        let mut lines = vec![format!("(set-option :produce-models true)\n(set-logic {logic})")];
        let mut variables = Vec::new();
        for (number, node) in self.nodes.iter().enumerate() {
            let (name, sort) = (format!("n{number}"), format!("(_ BitVec {})", node.width));
            let operands: Vec<_> = node.operands.iter().map(|&edge| spell(edge)).collect();
            lines.push(match definition(node, &operands) {
                Some(term) => format!("(define-fun {name} () {sort} {term})"),
                None => format!("(declare-const {name} {sort})"),
            });
            match node.kind {
                Kind::Variable(_) => variables.push(name),
                Kind::Rounded(rounding) => lines.extend(
                    rounded(rounding, &name, &operands).map(|fact| format!("(assert {fact})")),
                ),
                _ => {}
            }
        }
        lines.push(format!("(assert (= {} #b1))\n(check-sat)", spell(self.root)));
        lines.push(format!("(get-value ({}))\n", variables.join(" ")));
        lines.join("\n")
    }

    /// What a solver printed for [`Self::script`].
    pub fn read_reply(&self, reply: &str) -> Answer {
        let mut words = reply
            .split(|c: char| c.is_whitespace() || "()".contains(c))
            .filter(|word| !word.is_empty());
        let number = |word: &str| match word.split_at_checked(2)? {
            ("#b", digits) => u128::from_str_radix(digits, 2).ok(),
            ("#x", digits) => u128::from_str_radix(digits, 16).ok(),
            _ => None,
        };
        match words.next() {
            Some("unsat") => Answer::Impossible,
            Some("sat") => self.model(words.filter_map(number).collect()),
            _ => Answer::Unknown,
        }
    }
}

fn spell(edge: Edge) -> String {
    match edge {
        Edge::Node { number, .. } => format!("n{number}"),
        Edge::Constant { value, width } => constant(value, width),
    }
}

fn constant(value: u128, width: u32) -> String {
    format!("(_ bv{value} {width})")
}

fn field(of: &str, start: u32, count: u32) -> String {
    format!("((_ extract {} {start}) {of})", start + count - 1)
}

fn definition(node: &Node, operands: &[String]) -> Option<String> {
    let (width, a) = (node.width, operands.first()?);
    let call = |function: &str| format!("({function} {})", operands.join(" "));
    let widened = |term: &str, extra| format!("((_ zero_extend {extra}) {term})");
    let bits = || (0..width).map(|bit| field(a, bit, 1));
    let joined = |function: &str, terms: Vec<String>| {
        terms.into_iter().reduce(|a, b| format!("({function} {a} {b})"))
    };
    Some(match node.kind {
        Kind::Variable(_) | Kind::Rounded(_) => return None,
        Kind::Not => call("bvnot"),
        Kind::And => call("bvand"),
        Kind::Or => call("bvor"),
        Kind::Xor => call("bvxor"),
        Kind::Sum => {
            let products =
                operands[1..].chunks(2).map(|pair| format!("(bvmul {})", pair.join(" ")));
            joined("bvadd", products.chain([a.clone()]).collect())?
        }
        Kind::Product => call("bvmul"),
        Kind::Primitive(Primitive::HighProduct) => field(
            &format!("(bvmul {} {})", widened(a, width), widened(&operands[1], width)),
            width,
            width,
        ),
        Kind::Primitive(Primitive::Quotient) => call("bvudiv"),
        Kind::Primitive(Primitive::ShiftLeft) => call("bvshl"),
        Kind::Primitive(Primitive::ShiftRight) => call("bvlshr"),
        Kind::Primitive(Primitive::SignedShiftRight) => call("bvashr"),
        Kind::Field(start) => field(a, start, width),
        Kind::Above => call("concat"),
        Kind::SignExtended => format!("((_ sign_extend {}) {a})", width - node.operands[0].width()),
        Kind::Equals => format!("(ite {} #b1 #b0)", call("=")),
        Kind::IsBelow => format!("(ite {} #b1 #b0)", call("bvult")),
        Kind::Select => format!("(ite (= {a} #b1) {})", operands[1..].join(" ")),
        Kind::CountOnes => joined("bvadd", bits().map(|bit| widened(&bit, width - 1)).collect())?,
        Kind::LeadingZeros => {
            (1..).zip(bits()).fold(constant(width.into(), width), |below, (count, bit)| {
                format!("(ite (= {bit} #b1) {} {below})", constant((width - count).into(), width))
            })
        }
        Kind::Reversed => joined("concat", bits().collect())?,
    })
}

/// The function that makes a float of this type, from bits or from another number.
fn to_float(function: &str, ty: Ty) -> String {
    let precision = ty.fraction_bits() + u32::from(ty != Ty::F80);
    format!("(_ {function} {} {precision})", ty.bits() - 1 - ty.fraction_bits())
}

fn float(ty: Ty, bits: &str) -> String {
    match ty {
        Ty::F80 => format!(
            "({} (concat {} {}))",
            to_float("to_fp", ty),
            field(bits, 64, 16),
            field(bits, 0, 63)
        ),
        _ => format!("({} {bits})", to_float("to_fp", ty)),
    }
}

/// What is known of the bits called `name`. SMT-LIB has no operation for `frem`, and none that
/// rounds to fewer bits than its operands have.
fn rounded(
    Rounding { op, ty, source, precision }: Rounding,
    name: &str,
    operands: &[String],
) -> Option<String> {
    let read =
        |operand: &String| if source.is_int() { operand.clone() } else { float(source, operand) };
    let operands = operands.iter().map(read).collect::<Vec<_>>().join(" ");
    let (function, mode) = match op {
        _ if precision != 0 => return None,
        Op::FP_TO_SINT | Op::FP_TO_UINT => {
            let function = if op == Op::FP_TO_SINT { "fp.to_sbv" } else { "fp.to_ubv" };
            return Some(format!("(= {name} ((_ {function} {}) RTZ {operands}))", ty.bits()));
        }
        Op::SINT_TO_FP | Op::FPEXTEND | Op::FPROUND => (to_float("to_fp", ty), "RNE"),
        Op::UINT_TO_FP => (to_float("to_fp_unsigned", ty), "RNE"),
        Op::FADD => ("fp.add".into(), "RNE"),
        Op::FSUB => ("fp.sub".into(), "RNE"),
        Op::FMUL => ("fp.mul".into(), "RNE"),
        Op::FDIV => ("fp.div".into(), "RNE"),
        Op::FMA => ("fp.fma".into(), "RNE"),
        Op::FSQRT => ("fp.sqrt".into(), "RNE"),
        Op::FFLOOR => ("fp.roundToIntegral".into(), "RTN"),
        Op::FCEIL => ("fp.roundToIntegral".into(), "RTP"),
        Op::FTRUNC => ("fp.roundToIntegral".into(), "RTZ"),
        Op::FROUND => ("fp.roundToIntegral".into(), "RNA"),
        Op::FROUNDEVEN => ("fp.roundToIntegral".into(), "RNE"),
        _ => return None,
    };
    let fact = format!("(= {} ({function} {mode} {operands}))", float(ty, name));
    Some(match ty {
        Ty::F80 => format!(
            "(and {fact} (= (= {} #b0) (= {} {})))",
            field(name, 63, 1),
            field(name, 64, 15),
            constant(0, 15)
        ),
        _ => fact,
    })
}

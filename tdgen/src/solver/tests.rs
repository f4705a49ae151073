//! The simplifier, the circuits and the SMT text must agree with plain numbers.

use super::{Answer, Effort, Formula, Graph, Products, Term};
use fastrand::Rng;
use isel_tables::meaning::{Bits, Primitive, Rounding, Value, Word, computed};
use isel_tables::{Binary, Expr, ExprId, Fact, Op, Ty, Unary, evaluate};
use std::io::Write;
use std::process::{Command, Stdio};

const EXACT: Effort = Effort { products: Products::Exact, work: u64::MAX };

fn number(random: &mut Rng) -> u128 {
    match random.u8(..6) {
        0 => random.u128(..4),
        1 => random.u128(..140),
        2 => !random.u128(..4),
        3 => (1_u128 << random.u32(..128)) - random.u128(..2),
        _ => random.u128(..),
    }
}

/// The last of some random operations on `values`. A seed gives the same ones in any domain.
fn random_program<B: Bits>(seed: u64, mut values: Vec<B>) -> B {
    use Primitive::{HighProduct, Quotient, ShiftLeft, ShiftRight, SignedShiftRight};
    let mut random = Rng::with_seed(seed);
    for _ in 0..8 {
        let [a, b, c] = [(); 3].map(|()| values[values.len().saturating_sub(random.usize(1..5))]);
        let width = a.width();
        let b = match random.u8(..4) {
            0 => a.like(number(&mut random)),
            1 => b.signed_to(width),
            _ => b.resized(width),
        };
        let start = random.u32(..width) * random.u32(..2);
        values.push(match random.u8(..22) {
            0 => !a,
            1 => a & b,
            2 => a | b,
            3 => a ^ b,
            4 | 5 => a + b,
            6 => a - b,
            7 => a * b,
            8 | 9 => a.field(start, random.u32(1..=width - start)),
            10 if width + c.width() <= 128 => a.above(c),
            11 if width <= 64 => a.resized(2 * width) * b.resized(2 * width),
            12 if width <= 64 => a.sign_extended(2 * width) * b.sign_extended(2 * width),
            13 => a.equals(b).select(a, c.resized(width)),
            14 => a.is_below(b).select(b, c.resized(width)),
            15 => c.sign().select(a.is_less(b), a.truth(random.bool())).signed_to(width),
            16 => [a.count_ones(), a.leading_zeros(), a.reversed()][random.usize(..3)],
            17 => a.with_field(start, c.field(0, c.width().min(width - start))),
            _ => a.apply(
                [ShiftLeft, ShiftRight, SignedShiftRight, Quotient, HighProduct][random.usize(..5)],
                b,
            ),
        });
    }
    values[values.len() - 3..]
        .iter()
        .fold(values[0].constant(128, 0), |all, each| all ^ each.resized(128))
}

/// Variables, the claim that they have some random values, and those values.
fn pinned<'g>(
    graph: &'g Graph,
    random: &mut Rng,
    width: u32,
) -> (Vec<Term<'g>>, Term<'g>, Vec<Word>) {
    let words: Vec<_> = (0..3).map(|_| Word::new(width, number(random))).collect();
    let terms: Vec<_> = (0..3).map(|number| graph.variable(number, width)).collect();
    let pins = terms.iter().zip(&words).map(|(term, word)| term.is(word.value));
    (terms.clone(), pins.fold(graph.constant(1, 1), |all, pin| all & pin), words)
}

/// `solve` must find that the term has the value that numbers give, and no other.
fn assert_value(
    pins: Term<'_>,
    term: Term<'_>,
    expected: u128,
    solve: impl Fn(&Formula) -> Answer,
    case: u64,
) {
    let answer = |goal| solve(&Formula::new(pins & goal));
    assert_eq!(answer(!term.is(expected)), Answer::Impossible, "case {case}");
    assert!(matches!(answer(term.is(expected)), Answer::Model(_)), "case {case}");
}

fn compare_programs(count: u64, solve: impl Fn(&Formula) -> Answer) {
    for seed in 0..count {
        let (graph, mut random) = (Graph::default(), Rng::with_seed(!seed));
        let width = if seed % 64 == 0 { 64 } else { [1, 2, 3, 4, 5, 8, 13][random.usize(..7)] };
        let (terms, pins, words) = pinned(&graph, &mut random, width);
        assert_value(
            pins,
            random_program(seed, terms),
            random_program(seed, words).value,
            &solve,
            seed,
        );
    }
}

#[test]
fn circuits_agree_with_numbers() {
    compare_programs(3000, |formula| formula.solve(EXACT));
}

#[test]
fn unknown_functions_rule_out_no_true_value() {
    for seed in 0..1000 {
        let (graph, mut random) = (Graph::default(), Rng::with_seed(!seed));
        let (terms, pins, words) = pinned(&graph, &mut random, 1 + seed as u32 % 4);
        let is_right = random_program(seed, terms).is(random_program(seed, words).value);
        for products in [Products::Unknown, Products::ByHalves] {
            let answer = Formula::new(pins & is_right).solve(Effort { products, ..EXACT });
            assert!(matches!(answer, Answer::Model(_)), "case {seed}");
        }
    }
}

#[test]
fn expressions_agree_with_the_matchers() {
    use Binary::*;
    let binary = [
        Add,
        Sub,
        Mul,
        Div,
        Rem,
        And,
        Or,
        Xor,
        Shl,
        Shr,
        UnsignedShr,
        Eq,
        Ne,
        Lt,
        Le,
        UnsignedLt,
        SignExtend,
        ZeroExtend,
    ];
    let unary = [
        Unary::Negate,
        Unary::Complement,
        Unary::Not,
        Unary::CountOnes,
        Unary::LeadingZeros,
        Unary::TrailingZeros,
    ];
    let (imm, constant, mut random) = (ExprId(0), ExprId(1), Rng::with_seed(1));
    let binary = binary
        .into_iter()
        .flat_map(|op| [Expr::Binary(op, imm, constant), Expr::Binary(op, constant, imm)]);
    for (case, expr) in (0..).zip(binary.chain(unary.map(|op| Expr::Unary(op, imm)))) {
        for _ in 0..12 {
            let graph = Graph::default();
            let (terms, pins, words) = pinned(&graph, &mut random, 64);
            let exprs = [Expr::Fact(Fact::Imm), Expr::Const(words[1].value as i64), expr];
            let expected = evaluate(&exprs, ExprId(2), &|_| words[0].value as i64);
            let term = computed(&exprs, ExprId(2), Ty::I64, Value::defined(terms[0]));
            assert_value(pins, term, expected as u128, |formula| formula.solve(EXACT), case);
        }
    }
}

#[test]
fn a_model_gives_each_variable_its_value() {
    let graph = Graph::default();
    let (a, b) = (graph.variable(4, 16), graph.variable(1, 16));
    let formula = Formula::new((a * a.like(3)).is(12345) & (a ^ b).is(1));
    assert_eq!(formula.solve(EXACT), Answer::Model(vec![0, 4114, 0, 0, 4115]));
}

#[test]
fn a_search_stops_when_its_work_runs_out() {
    let graph = Graph::default();
    let [a, b, c] = [0, 1, 2].map(|number| graph.variable(number, 32));
    let formula = Formula::new(!(a * (b + c)).equals(a * b + a * c));
    assert_eq!(
        formula.solve(Effort { products: Products::Exact, work: 1_000_000 }),
        Answer::Unknown
    );
}

fn ask_z3(formula: &Formula) -> Answer {
    let mut z3 =
        Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    z3.stdin.take().unwrap().write_all(formula.script().as_bytes()).unwrap();
    formula.read_reply(&String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap())
}

#[test]
#[ignore = "needs z3"]
fn scripts_agree_with_numbers() {
    compare_programs(100, ask_z3);
    let mut random = Rng::with_seed(2);
    for (case, ty) in (0..).zip([Ty::BF16, Ty::F16, Ty::F32, Ty::F64, Ty::F80]) {
        let alike = [Op::FADD, Op::FSUB, Op::FMUL, Op::FDIV]
            .map(|op| (op, 2))
            .into_iter()
            .chain([(Op::FMA, 3)]);
        let alike = alike.chain(
            [Op::FFLOOR, Op::FCEIL, Op::FTRUNC, Op::FROUND, Op::FROUNDEVEN].map(|op| (op, 1)),
        );
        let conversions = [(Op::FPEXTEND, 1, Ty::F128), (Op::FP_TO_SINT, 1, Ty::I32)];
        for (op, count, to) in alike.map(|(op, count)| (op, count, ty)).chain(conversions) {
            let eighths = |()| {
                let double = Word::new(64, (f64::from(random.i8(..) | 1) / 8.0).to_bits().into());
                Word::rounded(
                    Rounding { op: Op::FPROUND, ty, source: Ty::F64, precision: 0 },
                    &[double],
                )
            };
            let (graph, words, rounding) = (
                Graph::default(),
                [(); 3].map(eighths),
                Rounding { op, ty: to, source: ty, precision: 0 },
            );
            let terms = [0, 1, 2].map(|number| graph.variable(number, ty.bits()));
            let pins =
                (0..3).fold(graph.constant(1, 1), |all, at| all & terms[at].is(words[at].value));
            let expected = Word::rounded(rounding, &words[..count]).value;
            assert_value(pins, Term::rounded(rounding, &terms[..count]), expected, ask_z3, case);
        }
    }
}

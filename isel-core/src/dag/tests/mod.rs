//! Folding and known bits are Rust, so no build proves them. Here random expressions go through the
//! builder, and `tdgen`'s solver proves each outcome for every value of the parameters.

use super::{Builder, Caches, Dag, Library, LibraryCall, Node, NodeId, Nodes};
use fastrand::Rng;
use isel_mc::Subtarget;
use isel_tables::meaning::{Bits, Primitive, integers};
use isel_tables::{Cond, Op, Ty};
use tdgen::solver::{Answer, Effort, Formula, Graph, Products, Term};

struct NoLibrary;

impl Library for NoLibrary {
    fn call(&self, _: &mut Builder<'_>, call: LibraryCall<'_>) -> Nodes {
        panic!("`{}` is called", call.name)
    }
}

/// What a node computes, and when that is poison or a trap.
#[derive(Clone, Copy)]
struct Meaning<'g> {
    bits: Term<'g>,
    fails: Term<'g>,
}

/// A node fails if any of its operands does.
fn apply<'g>(op: Op, ty: Ty, detail: u32, operands: &[Meaning<'g>]) -> Meaning<'g> {
    let bits: Vec<_> = operands.iter().map(|operand| operand.bits).collect();
    let fails =
        operands.iter().fold(integers::fails(op, &bits), |any, operand| any | operand.fails);
    match (op, &bits[..]) {
        (Op::SELECT, &[condition, yes, no]) => Meaning { bits: condition.select(yes, no), fails },
        _ => Meaning { bits: integers::evaluate(op, ty.bits(), detail, &bits).unwrap(), fails },
    }
}

struct Case<'a, 'g> {
    builder: Builder<'a>,
    graph: &'g Graph,
    random: Rng,
    types: &'a [Ty],
    operations: &'a [Op],
    parameters: Nodes,
    /// What the builder has been told of the parameters.
    assumed: Term<'g>,
}

impl<'g> Case<'_, 'g> {
    /// As the DAG has it. The bits that an `anyext` adds are variables.
    fn meaning(&self, id: NodeId) -> Meaning<'g> {
        let (node, no) = (self.builder.dag[id], self.graph.constant(1, 0));
        let operands: Vec<_> =
            self.builder.dag.operands(id).iter().map(|&operand| self.meaning(operand)).collect();
        let any = self.graph.variable(id.0, node.ty.bits());
        match node.op {
            Op::CONSTANT => Meaning { bits: any.like(node.imm as u128), fails: no },
            Op::PARAMETER => Meaning { bits: any, fails: no },
            Op::ANYEXT => Meaning { bits: any.with_field(0, operands[0].bits), ..operands[0] },
            op => apply(op, node.ty, node.detail, &operands),
        }
    }

    /// Whether the value belies what the builder knows of the node.
    fn belies(&self, id: NodeId, value: Term<'g>) -> Term<'g> {
        let info = self.builder.dag.info(id);
        let top = value.apply(
            Primitive::SignedShiftRight,
            value.like((value.width() - u32::from(info.sign_bits)).into()),
        );
        !(value & value.like(info.known_zero.into())).is(0) | !(top.is(0) | top.is(u128::MAX))
    }

    fn leaf(&mut self, ty: Ty) -> NodeId {
        let (random, bits) = (&mut self.random, ty.bits());
        let power = 1_i64 << random.u32(..bits);
        let constants = [
            0,
            1,
            -1,
            power,
            power.wrapping_sub(1),
            power.wrapping_neg(),
            random.i64(0..=bits.into()),
            random.i64(..),
        ];
        if random.bool() {
            return self.builder.constant(ty, constants[random.usize(..constants.len())]);
        }
        let own = self.parameters.iter().filter(|&&id| self.builder.ty(id) == ty);
        *random.choice(own.collect::<Vec<_>>()).unwrap()
    }

    /// Makes an expression, and proves each node of it.
    fn expression(&mut self, ty: Ty, depth: u32) -> NodeId {
        if depth == 0 || self.random.u8(..5) == 0 {
            return self.leaf(ty);
        }
        let other = *self.random.choice(self.types).unwrap();
        let cond = self
            .random
            .choice([Cond::EQ, Cond::NE, Cond::LT, Cond::GE, Cond::UGT, Cond::ULE])
            .unwrap();
        let op = *self.random.choice(self.operations).unwrap();
        let (op, detail, types) = match op {
            _ if ty == Ty::I1 && self.random.bool() => (Op::SETCC, cond.0, vec![other; 2]),
            Op::UADD_OVERFLOWS | Op::SSUB_OVERFLOWS if ty == Ty::I1 => (op, 0, vec![other; 2]),
            Op::ZEXT | Op::SEXT if other.bits() < ty.bits() => (op, 0, vec![other]),
            Op::ZEXT | Op::SEXT => (Op::TRUNC, 0, vec![other]),
            Op::SEXT_INREG if other.bits() < ty.bits() => (op, other.0, vec![ty]),
            Op::BSWAP if ty != Ty::I1 => (op, 0, vec![ty]),
            Op::CTPOP | Op::CTLZ | Op::CTTZ | Op::BITREVERSE => (op, 0, vec![ty]),
            Op::FSHL | Op::FSHR => (op, 0, vec![ty; 3]),
            Op::SELECT | Op::SEXT_INREG | Op::BSWAP | Op::UADD_OVERFLOWS | Op::SSUB_OVERFLOWS => {
                (Op::SELECT, 0, vec![Ty::I1, ty, ty])
            }
            _ => (op, 0, vec![ty; 2]),
        };
        let operands: Vec<_> = (0..)
            .zip(types)
            .map(|(index, ty)| self.expression(ty, if index == 0 { depth - 1 } else { depth / 3 }))
            .collect();
        let meanings: Vec<_> = operands.iter().map(|&operand| self.meaning(operand)).collect();
        let node: Node = self.builder.node(op, ty, &operands).with_detail(detail);
        let made = self.builder.make(node);
        assert!(self.builder.error.is_none(), "{node:?}: {:?}", self.builder.error);

        let (expected, found) = (apply(op, ty, detail, &meanings), self.meaning(made));
        let is_wrong =
            found.fails | !found.bits.equals(expected.bits) | self.belies(made, found.bits);
        let formula = Formula::new(self.assumed & !expected.fails & is_wrong);
        let answer = formula.solve(Effort { products: Products::Exact, work: u64::MAX });
        assert_eq!(
            answer,
            Answer::Impossible,
            "{node:?} became {made:?} of {:#?}",
            self.builder.dag.nodes
        );
        made
    }
}

const PLAIN: [Op; 26] = [
    Op::ADD,
    Op::SUB,
    Op::AND,
    Op::OR,
    Op::XOR,
    Op::SHL,
    Op::SRL,
    Op::SRA,
    Op::ROTL,
    Op::ROTR,
    Op::FSHL,
    Op::FSHR,
    Op::SMIN,
    Op::SMAX,
    Op::UMIN,
    Op::UMAX,
    Op::ZEXT,
    Op::SEXT,
    Op::SEXT_INREG,
    Op::SELECT,
    Op::CTLZ,
    Op::CTTZ,
    Op::BSWAP,
    Op::BITREVERSE,
    Op::UADD_OVERFLOWS,
    Op::SSUB_OVERFLOWS,
];

/// The solver is quick on these only for bytes.
const HARD: [Op; 8] =
    [Op::MUL, Op::MULHS, Op::MULHU, Op::SDIV, Op::UDIV, Op::SREM, Op::UREM, Op::CTPOP];

fn prove(types: &[Ty], operations: &[Op], count: u64) {
    let outcome =
        tdgen::Build::from_text("Whole.td", include_str!("Whole.td")).allow_holes(true).compile();
    let tables = outcome.tables().unwrap_or_else(|| panic!("{outcome}"));
    let target = Subtarget::new(tables, &tables.architectures[0], Vec::new(), false);
    let (mut dag, mut caches) = (Dag::default(), Caches::default());
    for seed in 0..count {
        let (graph, mut out) = (Graph::default(), Default::default());
        let mut builder = Builder::new(&mut dag, &target, &mut out, &mut caches, &NoLibrary);
        builder.optimize = true;
        let label = builder.new_label();
        let parameters = builder.start_block(label, &[types, types].concat());
        let (random, assumed) = (Rng::with_seed(seed), graph.constant(1, 1));
        let mut case =
            Case { builder, graph: &graph, random, types, operations, parameters, assumed };
        for id in case.parameters.clone() {
            let (from, extension) = (
                Ty::int(case.random.u32(1..=2 * case.builder.ty(id).bits())),
                [Op::ZEXT, Op::SEXT][case.random.usize(..2)],
            );
            case.builder.assume_extended(id, extension, from);
            case.assumed = case.assumed & !case.belies(id, case.meaning(id).bits);
        }
        case.expression(types[seed as usize % types.len()], 3);
    }
}

#[test]
fn what_is_made_of_bytes_is_proved() {
    prove(&[Ty::I1, Ty::I8], &[&PLAIN[..], &HARD].concat(), 20_000);
}

#[test]
fn what_is_made_of_any_width_is_proved() {
    prove(&[Ty::I1, Ty::I8, Ty::I16, Ty::I32, Ty::I64], &PLAIN, 8_000);
}

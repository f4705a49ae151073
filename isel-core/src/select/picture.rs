//! A block's DAG as a graph to draw, before selection and after it.
//!
//! The chain and the glue are derived here, and drawn where LLVM would have them.

use super::cover::Cover;
use super::print::DagPrinter;
use crate::dag::{Block, NodeId};
use crate::mir::{self, Operand, VReg};
use isel_mc::Subtarget;
use isel_tables::{InstFlags, Op, OpFlags, RegId};
use rustc_hash::FxHashMap;

pub const CHAIN: &str = "ch";
pub const GLUE: &str = "glue";

/// A node, and which of its results.
pub type Port = (usize, usize);

#[derive(Clone, Debug)]
pub struct Shape {
    pub label: String,
    /// Each leads to an earlier shape.
    pub inputs: Vec<Port>,
    /// Types, [`CHAIN`] and [`GLUE`].
    pub results: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub function: String,
    pub block: usize,
    /// `isel` or `sched`.
    pub stage: &'static str,
    pub shapes: Vec<Shape>,
}

struct Drawing {
    shapes: Vec<Shape>,
    chain: Port,
}

impl Drawing {
    fn new() -> Self {
        let entry =
            Shape { label: "EntryToken".into(), inputs: Vec::new(), results: vec![CHAIN.into()] };
        Self { shapes: vec![entry], chain: (0, 0) }
    }

    fn add(
        &mut self,
        label: String,
        mut inputs: Vec<Port>,
        mut results: Vec<String>,
        is_chained: bool,
    ) -> usize {
        if is_chained {
            inputs
                .insert(0, std::mem::replace(&mut self.chain, (self.shapes.len(), results.len())));
            results.push(CHAIN.into());
        }
        self.shapes.push(Shape { label, inputs, results });
        self.shapes.len() - 1
    }

    fn leaf(&mut self, label: String, ty: String) -> Port {
        (self.add(label, Vec::new(), vec![ty], false), 0)
    }

    fn glue(&mut self, from: usize, to: usize) {
        let results = &mut self.shapes[from].results;
        if results.last().is_none_or(|last| last != GLUE) {
            results.push(GLUE.into());
        }
        let port = (from, results.len() - 1);
        self.shapes[to].inputs.push(port);
    }

    /// Adds a shape that is glued to the last one of its bundle.
    fn bundled(
        &mut self,
        bundle: &mut Option<usize>,
        label: String,
        inputs: Vec<Port>,
        results: Vec<String>,
    ) -> usize {
        let shape = self.add(label, inputs, results, true);
        if let Some(last) = bundle.replace(shape) {
            self.glue(last, shape);
        }
        shape
    }
}

impl DagPrinter<'_> {
    /// The legal DAG that the matcher sees.
    pub fn picture_of_nodes(&self, cover: &Cover, block: &Block) -> Vec<Shape> {
        let (dag, mut drawing) = (self.dag, Drawing::new());
        let mut ports = FxHashMap::<NodeId, Port>::default();
        let mut previous: Option<(usize, Op)> = None;
        let is_leaf = |id: NodeId| self.tables.op(dag[id].op).flags.any(OpFlags::LEAF);
        for id in
            block.nodes.clone().map(NodeId).filter(|&id| cover.is_live(dag, id) && !is_leaf(id))
        {
            let node = &dag[id];
            if node.op == Op::RESULT {
                ports.insert(id, (ports[&node.operands[0]].0, node.detail as usize));
                continue;
            }
            let input = |&operand: &NodeId| {
                let label = if is_leaf(operand) {
                    self.operand(operand)
                } else {
                    format!("CopyFromReg {}", self.operand(operand))
                };
                *ports
                    .entry(operand)
                    .or_insert_with(|| drawing.leaf(label, dag[operand].ty.to_string()))
            };
            let inputs = dag.operands(id).iter().map(input).collect();
            let mut results = self.types(id, node);
            let is_chained = results.pop_if(|last| last == CHAIN).is_some();
            let shape = drawing.add(
                format!("t{}: {}", id.0, self.operation(node, None, &[])),
                inputs,
                results,
                is_chained,
            );
            ports.insert(id, (shape, 0));
            if is_chained
                && let Some((before, op)) = previous.replace((shape, node.op))
                && (matches!(op, Op::OUTGOING_ARGUMENT | Op::RETURN_VALUE)
                    || node.op == Op::CALL_RESULT)
            {
                drawing.glue(before, shape);
            }
        }
        drawing.shapes
    }

    /// The selected instructions, with a copy for each fixed register.
    pub fn picture_of_instructions(
        &self,
        target: &Subtarget,
        function: &mir::Function,
        block: &mir::Block,
    ) -> Vec<Shape> {
        let (mut drawing, mut ports) = (Drawing::new(), FxHashMap::<VReg, Port>::default());
        let ty = |vreg: VReg| function.vregs[vreg.index()].ty.to_string();
        let name = |register: RegId| {
            format!("${}", self.tables.registers[register.index()].name.to_lowercase())
        };
        let mut flags_writer = None;
        for &inst in &function.insts[block.insts.start as usize..block.insts.end as usize] {
            let (info, operands) =
                (&self.tables.instructions[inst.opcode.index()], function.operands(inst));
            let (mut inputs, mut results, mut bundle) = (Vec::new(), Vec::new(), None);
            let mut label = info.name.to_string();
            for &operand in operands {
                let mut value = |drawing: &mut Drawing, vreg: VReg| {
                    *ports.entry(vreg).or_insert_with(|| {
                        drawing.leaf(format!("CopyFromReg %{}", vreg.0), ty(vreg))
                    })
                };
                match operand {
                    Operand::Def(vreg) => results.push(ty(vreg)),
                    Operand::Use(vreg) => inputs.push(value(&mut drawing, vreg)),
                    Operand::FixedUse(vreg, register) => {
                        let value = value(&mut drawing, vreg);
                        drawing.bundled(
                            &mut bundle,
                            format!("CopyToReg {}", name(register)),
                            vec![value],
                            Vec::new(),
                        );
                    }
                    Operand::Register(register) => label += &format!(" {}", name(register)),
                    Operand::Immediate(value) => label += &format!(" {value}"),
                    Operand::Symbol { symbol, .. } => {
                        label += &format!(" {}", (self.symbol_name)(symbol))
                    }
                    Operand::Block(to) => label += &format!(" %bb.{}", to.0),
                    Operand::Frame(object) => label += &format!(" %stack.{}", object.0),
                    _ => {}
                }
            }
            let effects = [
                InstFlags::MAY_LOAD,
                InstFlags::MAY_STORE,
                InstFlags::SIDE_EFFECTS,
                InstFlags::CALL,
                InstFlags::TERMINATOR,
            ];
            let is_entry = inst.opcode == isel_tables::InstId::ENTRY;
            if !is_entry {
                let is_chained = effects.into_iter().any(|effect| info.flags.any(effect));
                let shape = drawing.add(label, inputs, results, is_chained);
                let is_flags = |&register: &RegId| target.holds_flags(register);
                let glued = [
                    bundle.replace(shape),
                    flags_writer.filter(|_| info.uses.iter().any(is_flags)),
                ];
                glued.into_iter().flatten().for_each(|before| drawing.glue(before, shape));
                if info.defs.iter().any(is_flags) {
                    flags_writer = Some(shape);
                }
                for (index, &operand) in operands.iter().enumerate() {
                    if let Operand::Def(vreg) = operand {
                        ports.insert(vreg, (shape, index));
                    }
                }
            }
            for &operand in operands {
                if let Operand::FixedDef(vreg, register) = operand {
                    let bundle = if is_entry { &mut None } else { &mut bundle };
                    let copy = drawing.bundled(
                        bundle,
                        format!("CopyFromReg {}", name(register)),
                        Vec::new(),
                        vec![ty(vreg)],
                    );
                    ports.insert(vreg, (copy, 0));
                }
            }
        }
        drawing.shapes
    }
}

//! The text of `-debug-only=isel`: each block's DAG as built, legalized and selected.
//!
//! The notation is LLVM's. The DAG keeps no chain edges, so they are worked out here: a node that
//! touches memory has a `ch` result, and the one before it as its first operand.

use super::cover::{Cover, Match};
use crate::dag::{Dag, Node, NodeId, Trace};
use crate::mir;
use isel_tables::{Cond, Op, OpFlags, Place, Source, Tables, Ty};
use std::fmt::Write;
use std::ops::Range;

pub(super) struct DagPrinter<'a> {
    pub dag: &'a Dag,
    pub tables: &'static Tables,
    pub symbol_name: &'a dyn Fn(mir::Symbol) -> String,
    pub text: &'a mut String,
}

fn is_leaf(tables: &Tables, node: &Node) -> bool {
    tables.op(node.op).flags.any(OpFlags::LEAF)
}

fn is_chained(tables: &Tables, node: &Node) -> bool {
    tables.op(node.op).flags.any(OpFlags::LOADS.with(OpFlags::STORES).with(OpFlags::EFFECTS))
}

/// A node without its name and its chain, for messages.
pub(super) fn describe(
    dag: &Dag,
    tables: &'static Tables,
    node: &Node,
    operands: &[NodeId],
) -> String {
    let printer =
        DagPrinter { dag, tables, symbol_name: &|_| "symbol".into(), text: &mut String::new() };
    if is_leaf(tables, node) { printer.leaf(node) } else { printer.operation(node, None, operands) }
}

pub(super) fn place(tables: &Tables, name: &str, place: Place) -> String {
    format!("{}:{} {name}", tables.files[usize::from(place.file)], place.line).trim_end().into()
}

impl DagPrinter<'_> {
    fn leaf(&self, node: &Node) -> String {
        let ty = node.ty;
        match node.op {
            Op::CONSTANT => format!("Constant:{ty}<{}>", node.imm),
            Op::CONSTANT_FP => format!("ConstantFP:{ty}<{:#x}>", node.imm),
            Op::SYMBOL => {
                format!("GlobalAddress:{ty}<{}> {}", (self.symbol_name)(node.as_symbol()), node.imm)
            }
            Op::FRAME_INDEX => format!("FrameIndex:{ty}<{}>", node.imm),
            Op::BLOCK => format!("BasicBlock:ch<bb.{}>", self.dag.labels[node.imm as usize]),
            _ => format!("undef:{ty}"),
        }
    }

    pub fn operand(&self, id: NodeId) -> String {
        let node = &self.dag[id];
        match node.op {
            _ if is_leaf(self.tables, node) => self.leaf(node),
            Op::RESULT => format!("t{}:{}", node.operands[0].0, node.detail),
            _ => format!("t{}", id.0),
        }
    }

    pub fn operation(&self, node: &Node, chain: Option<&str>, operands: &[NodeId]) -> String {
        let info = self.tables.op(node.op);
        let mut name = info.name.to_string();
        if info.flags.any(OpFlags::ACCESS) {
            let access = node.access();
            let volatile = if access.is_volatile { "volatile " } else { "" };
            name += &format!("<({volatile}{}, align {})>", node.memory(), access.align());
        }
        let mut list: Vec<String> = chain.map(String::from).into_iter().collect();
        if node.op.is_register_copy() {
            list.push(format!(
                "Register:${}",
                self.tables.registers[node.detail as usize].name.to_lowercase()
            ));
        }
        list.extend(operands.iter().map(|&operand| self.operand(operand)));
        match node.op {
            Op::SETCC => list.push(format!("{}:ch", Cond(node.detail).name().to_lowercase())),
            Op::SEXT_INREG => list.push(format!("ValueType:ch:{}", node.memory())),
            _ => {}
        }
        format!("{name} {}", list.join(", ")).trim_end().into()
    }

    /// The node's result types, then `ch` if it is on the chain.
    pub fn types(&self, id: NodeId, node: &Node) -> Vec<String> {
        let is_result = |next: &&Node| next.op == Op::RESULT && next.operands[0] == id;
        let further = self.dag.nodes[id.index() + 1..].iter().take_while(is_result);
        let types =
            std::iter::once(node).chain(further).map(|node| node.ty).filter(|&ty| ty != Ty::VOID);
        types
            .map(|ty| ty.to_string())
            .chain(is_chained(self.tables, node).then(|| "ch".into()))
            .collect()
    }

    /// The chain that a node takes, if it takes one. It then becomes the chain.
    fn follow(&self, chain: &mut String, id: NodeId, node: &Node) -> Option<String> {
        let own = match self.types(id, node).len() {
            0 | 1 => format!("t{}", id.0),
            count => format!("t{}:{}", id.0, count - 1),
        };
        is_chained(self.tables, node).then(|| std::mem::replace(chain, own))
    }

    fn node(&mut self, chain: &mut String, id: NodeId, node: &Node, operands: &[NodeId]) {
        let types = self.types(id, node).join(",");
        let operation = self.operation(node, self.follow(chain, id, node).as_deref(), operands);
        _ = writeln!(self.text, "  t{}: {types} = {operation}", id.0);
    }

    pub fn function(
        &mut self,
        name: &str,
        trace: &Trace,
        cover: &Cover,
        log: &[(NodeId, Match, Range<u32>)],
        out: &mir::Function,
    ) {
        let dag = self.dag;
        let (mut built, mut rewrites, mut log) = (
            trace.built.iter().peekable(),
            trace.rewrites.iter().peekable(),
            log.iter().peekable(),
        );
        for (index, block) in dag.blocks.iter().enumerate() {
            let ids = block.nodes.clone().map(NodeId);
            _ = writeln!(self.text, "Initial selection DAG: %bb.{index} '{name}'");
            let mut chain = String::from("EntryToken");
            for id in ids.clone().filter(|&id| dag[id].op == Op::PARAMETER) {
                self.node(&mut chain, id, &dag[id], &[]);
            }
            let mut next = block.nodes.start;
            while let Some((_, id, node, operands)) =
                built.next_if(|entry| entry.0 as usize == index)
            {
                // An earlier node, or a leaf, is what this one was folded to.
                if id.0 >= next && !is_leaf(self.tables, &dag[*id]) {
                    self.node(&mut chain, *id, node, operands);
                    next = id.0 + 1;
                }
            }

            _ = writeln!(self.text, "\nLegalized selection DAG: %bb.{index} '{name}'");
            while let Some(&(id, rule, at)) = rewrites.next_if(|entry| entry.0.0 < block.nodes.end)
            {
                let (op, place) = (self.tables.op(dag[id].op).name, place(self.tables, rule, at));
                _ = writeln!(self.text, "  ; t{} ({op}) is rewritten by {place}", id.0);
            }
            let mut chain = String::from("EntryToken");
            for id in ids.filter(|&id| cover.is_live(dag, id)) {
                if !is_leaf(self.tables, &dag[id]) && dag[id].op != Op::RESULT {
                    self.node(&mut chain, id, &dag[id], dag.operands(id));
                }
            }

            _ = writeln!(self.text, "\nSelected selection DAG: %bb.{index} '{name}'");
            let mut chain = String::from("EntryToken");
            let end = out.blocks.get(index).map_or(0, |block| block.insts.end);
            while let Some((root, found, insts)) =
                log.next_if(|entry| entry.2.end <= end && entry.2.start < end)
            {
                self.selected(&mut chain, cover, *root, *found);
                if insts.is_empty() && !found.rule.emits.is_empty() {
                    self.text.insert_str(self.text.len() - 1, ", left out: its result is at hand");
                }
            }
            self.text.push('\n');
        }
    }

    fn selected(&mut self, chain: &mut String, cover: &Cover, root: NodeId, found: Match) {
        let (node, rule) = (&self.dag[root], found.rule);
        let mut types = self.types(root, node);
        let is_flags = |source: &Source| matches!(source, Source::Defined { .. });
        if rule.results.iter().any(is_flags) {
            types.push("glue".into());
        }
        let mut text = match (rule.emits.len(), rule.results.first()) {
            (0, Some(&result)) => format!("COPY_TO_REGCLASS {}", self.source(cover, found, result)),
            (0, None) => "nothing".into(),
            (count, _) => {
                let is_input = |index: &usize| {
                    let inputs = rule.emits.iter().flat_map(|emit| emit.inputs);
                    inputs.into_iter().any(|input| matches!(*input, Source::Output { emit, .. } | Source::Defined { emit, .. } if usize::from(emit) == *index))
                };
                let tops = (0..count).filter(|index| !is_input(index));
                tops.map(|index| self.instruction(cover, found, index))
                    .collect::<Vec<_>>()
                    .join("; ")
            }
        };
        if let Some(before) = self.follow(chain, root, node) {
            text += &format!("{} {before}", if text.contains(' ') { "," } else { "" });
        }
        let place = place(self.tables, rule.name, rule.place);
        _ = writeln!(self.text, "  t{}: {} = {text}  ; {place}", root.0, types.join(","));
    }

    fn instruction(&self, cover: &Cover, found: Match, index: usize) -> String {
        let emit = &found.rule.emits[index];
        let fixed = emit.fixed_inputs.iter().map(|&(register, slot)| {
            let name = self.tables.registers[register.index()].name.to_lowercase();
            format!("${name} = {}", self.operand(cover.slot(found, slot)))
        });
        let inputs: Vec<String> = emit
            .inputs
            .iter()
            .map(|&input| self.source(cover, found, input))
            .chain(fixed)
            .collect();
        format!("{} {}", self.tables.instructions[emit.instruction.index()].name, inputs.join(", "))
            .trim_end()
            .into()
    }

    fn source(&self, cover: &Cover, found: Match, source: Source) -> String {
        match source {
            Source::Slot(slot)
                if slot == 0 && is_leaf(self.tables, &self.dag[cover.slot(found, 0)]) =>
            {
                format!("Target{}", self.operand(cover.slot(found, slot)))
            }
            Source::Slot(slot) | Source::Modified { slot, .. } => {
                self.operand(cover.slot(found, slot))
            }
            Source::Transformed { slot, .. } => {
                format!("XForm<{}>", self.operand(cover.slot(found, slot)))
            }
            Source::Immediate(value) => format!("TargetConstant<{value}>"),
            Source::Register(register) => {
                format!("Register:${}", self.tables.registers[register.index()].name.to_lowercase())
            }
            Source::NoRegister => "Register:$noreg".into(),
            Source::Output { emit, .. } | Source::Defined { emit, .. } => {
                format!("({})", self.instruction(cover, found, emit.into()))
            }
            Source::Address { slot, part } => {
                let shape = cover.matches[cover.slot(found, slot).index()];
                self.source(cover, shape, shape.rule.results[usize::from(part)])
            }
        }
    }
}

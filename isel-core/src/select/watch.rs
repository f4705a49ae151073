//! What selection can show of its work.

use super::Selector;
use super::picture::Picture;
use super::print::{DagPrinter, describe};
use crate::dag::{Dag, Trace};
use crate::mir;
use isel_mc::{Location, Subtarget};
use isel_tables::Place;
use std::collections::BTreeSet;
use std::fmt::Write;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Watch {
    /// `-debug-only=isel`.
    pub trace: bool,
    pub picture_nodes: bool,
    pub picture_instructions: bool,
    /// An instruction or a named pattern.
    pub explain: Option<String>,
    pub rule_coverage: bool,
}

impl Watch {
    pub const NOTHING: Self = Self {
        trace: false,
        picture_nodes: false,
        picture_instructions: false,
        explain: None,
        rule_coverage: false,
    };
}

#[derive(Debug, Default)]
pub struct Observations {
    pub text: String,
    pub pictures: Vec<Picture>,
    /// The file, line and name of each rule that fired.
    pub fired: BTreeSet<(u16, u32, &'static str)>,
}

/// How to speak of the input.
pub(crate) struct Source<'a> {
    /// The number of the function's symbol.
    pub function: u32,
    pub name: &'a dyn Fn(u32) -> String,
    pub line: &'a dyn Fn(Location) -> usize,
}

impl Selector {
    /// What `watch` asks to see of the function that was just selected.
    pub fn observe(
        &mut self,
        (dag, trace): (&Dag, &Trace),
        target: &Subtarget,
        watch: &Watch,
        source: &Source<'_>,
        out: &mir::Function,
    ) -> Observations {
        let (tables, mut seen) = (target.tables, Observations::default());
        let log = self.emitting.log.as_deref().unwrap_or_default();
        // A name from the input must not be able to break a line.
        let name = |number| (source.name)(number).replace(char::is_control, "\u{fffd}");
        let symbol_name = |symbol| match symbol {
            mir::Symbol::Global(index) => format!("@{}", name(index)),
            mir::Symbol::External(index) => format!("&{}", out.externals[index as usize]),
            mir::Symbol::Constant(index) => format!("%const.{index}"),
            mir::Symbol::JumpTable(index) => format!("%jump-table.{index}"),
            mir::Symbol::BlockAddress(index) => format!("%block-address.{index}"),
            other => format!("{other:?}"),
        };
        let function = name(source.function);
        let mut printer =
            DagPrinter { dag, tables, symbol_name: &symbol_name, text: &mut seen.text };
        if watch.trace {
            printer.function(&function, trace, &self.cover, log, out);
        }
        let mut add = |stage, block, shapes| {
            seen.pictures.push(Picture { function: function.clone(), block, stage, shapes })
        };
        for (index, block) in dag.blocks.iter().enumerate().filter(|_| watch.picture_nodes) {
            add("isel", index, printer.picture_of_nodes(&self.cover, block));
        }
        for (index, block) in out.blocks.iter().enumerate().filter(|_| watch.picture_instructions) {
            add("sched", index, printer.picture_of_instructions(target, out, block));
        }
        if let Some(explainer) = &mut self.cover.explainer {
            explainer.verdicts.sort();
            explainer.verdicts.dedup();
            for (id, verdict) in explainer.verdicts.drain(..) {
                let line = (source.line)(dag.info(id).origin);
                let node = describe(dag, tables, &dag[id], dag.operands(id));
                _ = writeln!(seen.text, "{function}, line {line}: t{}: {node}\n  {verdict}", id.0);
            }
        }
        if watch.rule_coverage {
            let rules = self.cover.fired().map(|rule| (rule.name, rule.place));
            let rewrites = trace.rewrites.iter().map(|&(_, name, place)| (name, place));
            seen.fired.extend(
                rules.chain(rewrites).map(|(name, Place { file, line })| (file, line, name)),
            );
        }
        seen
    }
}

//! What selection can show of its work.

use super::picture::Picture;
use super::print::{Printer, describe};
use super::{Job, Selector};
use crate::dag::Trace;
use crate::machine::mir;
use isel_ir::{Error, SymbolId};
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

impl Selector {
    pub(super) fn observe(&mut self, job: &Job<'_>, trace: &Trace, out: &mir::Function) {
        let (dag, tables, watch, seen) =
            (&self.dag, job.subtarget.tables, job.watch, &mut self.observations);
        let log = self.emitting.log.as_deref().unwrap_or_default();
        // A name from the input must not be able to break a line.
        let name = |id: SymbolId| {
            String::from_utf8_lossy(&job.module[id].name).replace(char::is_control, "\u{fffd}")
        };
        let symbol_name = |symbol| match symbol {
            mir::Symbol::Global(index) => format!("@{}", name(SymbolId(index))),
            mir::Symbol::External(index) => format!("&{}", out.externals[index as usize]),
            mir::Symbol::Constant(index) => format!("%const.{index}"),
            mir::Symbol::JumpTable(index) => format!("%jump-table.{index}"),
            mir::Symbol::BlockAddress(index) => format!("%block-address.{index}"),
        };
        let function = name(job.function);
        let mut printer = Printer { dag, tables, symbol_name: &symbol_name, text: &mut seen.text };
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
            add("sched", index, printer.picture_of_instructions(job.subtarget, out, block));
        }
        if let Some(explainer) = &mut self.cover.explainer {
            explainer.verdicts.sort();
            explainer.verdicts.dedup();
            for (id, verdict) in explainer.verdicts.drain(..) {
                let (line, _) = Error::new(dag.info(id).origin, "").line_column(job.module.text);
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
    }
}

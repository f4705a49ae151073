//! Instruction selection: from a function's IR to machine instructions on virtual registers.

mod cover;
mod emit;
pub(crate) mod matcher;
mod print;

pub use crate::lower::Symbols;

use crate::dag::{Builder, Caches, Dag, Trace};
use crate::lower;
use crate::machine::mir;
use crate::subtarget::Subtarget;
use isel_ir::{Error, Function, Module, SymbolId};
use std::time::{Duration, Instant};

/// One function to select.
pub struct Job<'a> {
    pub module: &'a Module<'a>,
    pub function: SymbolId,
    pub body: &'a Function,
    pub subtarget: &'a Subtarget,
    pub symbols: &'a Symbols,
    pub optimize: bool,
    pub trace: bool,
}

/// A thread's working memory, reused from one function to the next.
#[derive(Default)]
pub struct Selector {
    dag: Dag,
    /// By the address of their subtarget.
    caches: Vec<(usize, Caches)>,
    lowering: lower::Scratch,
    cover: cover::Cover,
    emitting: emit::Scratch,
    trace: String,
    /// The time spent so far on building legal DAGs, and on matching and emitting.
    pub times: [Duration; 2],
}

impl Selector {
    pub fn select(&mut self, job: &Job<'_>, out: &mut mir::Function) -> Result<(), Error> {
        let start = Instant::now();
        let target = job.subtarget;
        let address = std::ptr::from_ref(target).addr();
        let index = self.caches.iter().position(|entry| entry.0 == address).unwrap_or_else(|| {
            self.caches.push((address, Caches::default()));
            self.caches.len() - 1
        });
        out.clear();
        let mut trace = job.trace.then(Trace::default);
        let mut builder = Builder::new(&mut self.dag, target, out, &mut self.caches[index].1);
        builder.trace = trace.as_mut();
        lower::function(job, builder, &mut self.lowering)?;
        let built = Instant::now();

        self.emitting.log = job.trace.then(Vec::new);
        let result = self.cover.run(&self.dag, target).and_then(|()| {
            emit::Emitter::run(&self.dag, target, &mut self.cover, &mut self.emitting, out)
        });
        self.times[0] += built - start;
        self.times[1] += built.elapsed();
        if let (Some(trace), Some(log)) = (&trace, &self.emitting.log) {
            let name = |id: SymbolId| String::from_utf8_lossy(&job.module[id].name).into_owned();
            let symbol_name = |symbol| match symbol {
                mir::Symbol::Global(index) => format!("@{}", name(SymbolId(index))),
                mir::Symbol::External(index) => format!("&{}", out.externals[index as usize]),
                mir::Symbol::Constant(index) => format!("%const.{index}"),
                mir::Symbol::JumpTable(index) => format!("%jump-table.{index}"),
                mir::Symbol::BlockAddress(index) => format!("%block-address.{index}"),
            };
            let (dag, tables, text) = (&self.dag, target.tables, &mut self.trace);
            let mut printer = print::Printer { dag, tables, symbol_name: &symbol_name, text };
            printer.function(&name(job.function), trace, &self.cover, log, out);
        }
        result
    }

    /// The text of `-debug-only=isel` since the last call.
    pub fn take_trace(&mut self) -> String {
        std::mem::take(&mut self.trace)
    }
}

//! Instruction selection: from a function's IR to machine instructions on virtual registers.

mod cover;
mod emit;
mod explain;
pub(crate) mod matcher;
pub mod picture;
mod print;
mod watch;

pub use crate::lower::Symbols;
pub use explain::is_named;
pub use watch::{Observations, Watch};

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
    pub(crate) options: &'a crate::options::ModuleOptions,
    /// For a function with no such attribute.
    pub frame_pointer: Option<&'a str>,
    pub node_limit: usize,
    pub optimize: bool,
    pub watch: &'a Watch,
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
    pub observations: Observations,
    /// The time spent so far on building legal DAGs, and on matching and emitting.
    pub times: [Duration; 2],
}

impl Selector {
    /// The size of the last function's DAG, as [`Job::node_limit`] counts it.
    pub fn node_count(&self) -> usize {
        self.dag.nodes.len() + self.dag.pool.len()
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<crate::options::Problem> {
        std::mem::take(&mut self.lowering.warnings)
    }

    pub fn select(&mut self, job: &Job<'_>, out: &mut mir::Function) -> Result<(), Error> {
        let start = Instant::now();
        let target = job.subtarget;
        let address = std::ptr::from_ref(target).addr();
        let index = self.caches.iter().position(|entry| entry.0 == address).unwrap_or_else(|| {
            self.caches.push((address, Caches::default()));
            self.caches.len() - 1
        });
        out.clear();
        let mut trace = (*job.watch != Watch::NOTHING).then(Trace::default);
        let mut builder = Builder::new(&mut self.dag, target, out, &mut self.caches[index].1);
        builder.trace = trace.as_mut();
        builder.node_limit = job.node_limit;
        lower::function(job, builder, &mut self.lowering)?;
        let built = Instant::now();

        self.emitting.log = job.watch.trace.then(Vec::new);
        let explainer = |name: &String| {
            self.cover
                .explainer
                .take()
                .unwrap_or_else(|| explain::Explainer::new(target.tables, name).into())
        };
        self.cover.explainer = job.watch.explain.as_ref().map(explainer);
        let result = self.cover.run(&self.dag, target).and_then(|()| {
            emit::Emitter::run(&self.dag, target, &mut self.cover, &mut self.emitting, out)
        });
        self.times[0] += built - start;
        self.times[1] += built.elapsed();
        if let Some(trace) = &trace {
            self.observe(job, trace, out);
        }
        result
    }
}

//! Instruction selection: from a function's legal DAG to machine instructions on virtual registers.

mod bindings;
mod cover;
mod emit;
mod explain;
pub mod picture;
mod print;
mod watch;

pub use explain::is_named;
pub(crate) use watch::Source;
pub use watch::{Observations, Watch};

use crate::dag::Dag;
use crate::mir;
use isel_ir::Error;
use isel_mc::Subtarget;

/// A thread's working memory, reused from one function to the next.
#[derive(Default)]
pub(crate) struct Selector {
    cover: cover::Cover,
    emitting: emit::Scratch,
}

impl Selector {
    /// Adds the blocks and the instructions to `out`, which has the rest from lowering.
    pub fn select(
        &mut self,
        dag: &Dag,
        target: &Subtarget,
        watch: &Watch,
        out: &mut mir::Function,
    ) -> Result<(), Error> {
        self.emitting.log = watch.trace.then(Vec::new);
        let earlier = self.cover.explainer.take();
        let explainer = |name: &String| {
            earlier.unwrap_or_else(|| explain::Explainer::new(target.tables, name).into())
        };
        self.cover.explainer = watch.explain.as_ref().map(explainer);
        self.cover.run(dag, target)?;
        emit::InstEmitter::run(dag, target, &mut self.cover, &mut self.emitting, out)
    }
}

//! Reads the dags that say what something means. They select nothing, so any type will do in them,
//! and their types are worked out for each use.

use super::instruction::pick;
use super::parse::{Arg, Parser, Side};
use crate::model::{Instruction, Model, Result, Tree, is_keyword};
use tdgen_lang::{Dag, DagArg, Diagnostic};

/// `None` if it uses something whose mistake is already reported.
pub(crate) fn expression<'r>(model: &Model<'r>, dag: Dag<'r>) -> Result<Option<Tree<'r>>> {
    Ok(Parser::new(model, Side::Nodes).trees(Arg::whole(dag))?.pop())
}

/// One dag of an instruction's `Semantics`: which of its results that sets, and to what.
pub(crate) fn statement<'r>(
    model: &Model<'r>,
    instruction: &Instruction<'r>,
    dag: Dag<'r>,
) -> Result<Option<(Vec<u8>, Tree<'r>)>> {
    let args: Vec<DagArg<'r>> = dag.args().collect();
    match &args[..] {
        _ if !is_keyword(dag.operator(), "set") => {
            Ok(expression(model, dag)?.map(|tree| (Vec::new(), tree)))
        }
        [outputs @ .., value] if !outputs.is_empty() => {
            let picks = outputs.iter().map(|&output| pick(model, instruction, output));
            let picks = picks.collect::<Result<_>>()?;
            let tree = Parser::new(model, Side::Nodes).trees(Arg::of(*value))?.pop();
            Ok(tree.map(|tree| (picks, tree)))
        }
        _ => {
            Err(Diagnostic::error("bad-pattern", "`set` takes outputs and then a node")
                .at(dag.span()))
        }
    }
}

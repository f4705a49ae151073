//! An instruction's own pattern, read as a rule whose result is that instruction.

use super::infer::values;
use super::parse::{Arg, Parser, Side};
use crate::model::{
    Instruction, Kind, Model, Name, Result, Tree, WrittenOperand, count, field_span, is_keyword,
};
use isel_tables::{OpFlags, OperandKind, RegId};
use tdgen_lang::{Dag, DagArg, Diagnostic, Span, Value};

/// A source, the instruction over the names in it, and which of its results the source's are.
pub(super) struct Meaning<'r> {
    pub sources: Vec<(Tree<'r>, Tree<'r>)>,
    pub picks: Vec<u8>,
}

/// One meaning for each dag of the `Pattern`.
pub(super) fn read<'r>(
    model: &Model<'r>,
    instruction: &Instruction<'r>,
) -> Result<Vec<Meaning<'r>>> {
    let mut meanings = Vec::new();
    for dag in instruction.def.list::<Dag<'r>>("Pattern")? {
        if is_keyword(dag.operator(), "implicit") {
            dag.args().try_for_each(|arg| pick(model, instruction, arg).map(drop))?;
        } else {
            meanings.push(meaning(model, instruction, dag)?);
        }
    }
    for (index, output) in instruction.operands[..instruction.outputs].iter().enumerate() {
        let is_set = meanings.iter().any(|meaning| meaning.picks.contains(&(index as u8)));
        let is_temporary = matches!(output.kind, OperandKind::Register { early_clobber: true, .. });
        if !is_set && !is_temporary && meanings.iter().any(|meaning| !meaning.sources.is_empty()) {
            let message = format!(
                "the pattern of `{}` never sets its output `${}`",
                instruction.def, output.name
            );
            return Err(Diagnostic::error("output-not-set", message).at(output.span).with_help(format!(
                "write `(set {}:${1}, ...)`, or for a temporary add the constraint `@earlyclobber ${1}`",
                output.def, output.name
            )));
        }
    }
    // An instruction does all that its dags do, so it cannot stand for a dag that does less.
    let all: Vec<_> = meanings.iter().map(effects).collect();
    for (meaning, own) in meanings.iter_mut().zip(&all) {
        if all.iter().flatten().any(|effect| !own.contains(effect)) {
            meaning.sources.clear();
        }
    }
    Ok(meanings)
}

/// The parts of a dag that touch memory or have side effects, as text.
fn effects(meaning: &Meaning<'_>) -> Vec<String> {
    let ordered = OpFlags::LOADS.with(OpFlags::STORES).with(OpFlags::EFFECTS);
    let trees = meaning.sources.first().into_iter().flat_map(|(source, _)| source.walk());
    trees
        .filter(|tree| tree.node().is_some_and(|node| node.flags.any(ordered)))
        .map(Tree::to_string)
        .collect()
}

fn meaning<'r>(
    model: &Model<'r>,
    instruction: &Instruction<'r>,
    dag: Dag<'r>,
) -> Result<Meaning<'r>> {
    let mut parser = Parser::new(model, Side::Source);
    parser.instruction = Some(instruction);
    let (mut picks, mut root) = (Vec::new(), Arg::whole(dag));
    if is_keyword(dag.operator(), "set") {
        let args: Vec<_> = dag.args().collect();
        let [outputs @ .., last] = &args[..] else {
            return Err(Diagnostic::error("bad-pattern", "`set` takes outputs and then a node")
                .at(dag.span()));
        };
        for (index, &output) in (0..).zip(outputs) {
            let halves = match output.value {
                Value::Dag(pair)
                    if is_keyword(pair.operator(), "pair") && pair.args().len() == 2 =>
                {
                    parser.paired_results |= 1_u32.unbounded_shl(index);
                    pair.args().collect()
                }
                _ => vec![output],
            };
            for half in halves {
                let pick = pick(model, instruction, half)?;
                if picks.contains(&pick) {
                    return Err(Diagnostic::error("bad-pattern", "this is set twice").at(half.span));
                }
                picks.push(pick);
            }
        }
        root = Arg::of(*last);
    }
    let mut sources = Vec::new();
    for source in parser.trees(root)? {
        check_leaves(model, instruction, &source)?;
        let outputs = &instruction.operands[..instruction.outputs];
        // A forgotten `set` is best explained by the output that it leaves unset.
        if values(&source) != picks.len() && (!picks.is_empty() || outputs.is_empty()) {
            let head = source.head.map_or_else(|| source.to_string(), |head| head.to_string());
            let message = format!(
                "`{head}` gives {}, but the pattern sets {}",
                count(values(&source), "value"),
                picks.len()
            );
            return Err(Diagnostic::error("result-count", message).at(dag.span()));
        }
        let result = over_inputs(instruction, &source)?;
        sources.push((source, result));
    }
    Ok(Meaning { sources, picks })
}

fn operand<'a, 'r>(
    instruction: &'a Instruction<'r>,
    name: &str,
    span: Span,
) -> Result<(usize, &'a WrittenOperand<'r>)> {
    instruction.written.iter().enumerate().find(|(_, operand)| operand.name == name).ok_or_else(
        || {
            let names: Vec<_> =
                instruction.written.iter().map(|operand| format!("${}", operand.name)).collect();
            Diagnostic::error(
                "unknown-operand",
                format!("`{}` has no operand called `${name}`", instruction.def),
            )
            .at(span)
            .with_note(format!(
                "its operands are {}",
                if names.is_empty() { "none".into() } else { names.join(", ") }
            ))
            .with_suggestion(&format!("${name}"), names)
        },
    )
}

fn check_class<'r>(
    model: &Model<'r>,
    operand: &WrittenOperand<'r>,
    written: Option<tdgen_lang::Def<'r>>,
    span: Span,
) -> Result<()> {
    match written {
        Some(class) if model.class_id(class).is_some() && class != operand.def => {
            let message = format!(
                "`${}` is `{class}` in the pattern, but `{}` as an operand",
                operand.name, operand.def
            );
            Err(Diagnostic::error("operand-mismatch", message)
                .at(span)
                .with_secondary(operand.span, "the operand is here"))
        }
        _ => Ok(()),
    }
}

/// The position in a list of the register, or else of one that shares its unit.
fn position(
    model: &Model<'_>,
    instruction: &Instruction<'_>,
    field: &str,
    id: RegId,
    span: Span,
) -> Result<usize> {
    let (list, verb) =
        if field == "Defs" { (&instruction.defs, "writes") } else { (&instruction.uses, "reads") };
    let same_unit = |&other: &RegId| model.register(other).unit == model.register(id).unit;
    let found =
        list.iter().position(|&other| other == id).or_else(|| list.iter().position(same_unit));
    found.ok_or_else(|| {
        let (def, name) = (instruction.def, model.register(id).name);
        let error = Diagnostic::error(
            "undeclared-register",
            format!("the pattern of `{def}` {verb} `{name}`, which its `{field}` does not list"),
        )
        .at(span);
        let error = if list.is_empty() {
            error
        } else {
            error.with_secondary(field_span(def, field), format!("`{field}` is set here"))
        };
        error.with_help(format!("add `{name}` to `{field}`"))
    })
}

/// Which of the instruction's results an output of `set` is.
pub(super) fn pick<'r>(
    model: &Model<'r>,
    instruction: &Instruction<'r>,
    arg: DagArg<'r>,
) -> Result<u8> {
    let index = if let Some(id) = arg.value.as_def().and_then(|def| model.register_id(def)) {
        instruction.outputs + position(model, instruction, "Defs", id, arg.span)?
    } else if let Some(name) = arg.name {
        let (index, operand) = operand(instruction, name, arg.span)?;
        if index >= instruction.outputs {
            let message =
                format!("the pattern sets `${name}`, which is an input of `{}`", instruction.def);
            return Err(Diagnostic::error("operand-mismatch", message)
                .at(arg.span)
                .with_help("move it to `outs`"));
        }
        check_class(model, operand, arg.value.as_def(), arg.span)?;
        index
    } else {
        let message = format!("`set` needs an output or a physical register, not `{}`", arg.value);
        return Err(Diagnostic::error("bad-pattern", message).at(arg.span));
    };
    u8::try_from(index)
        .map_err(|_| Diagnostic::error("limit", "there are too many `Defs`").at(arg.span))
}

fn check_leaves<'r>(
    model: &Model<'r>,
    instruction: &Instruction<'r>,
    source: &Tree<'r>,
) -> Result<()> {
    for tree in source.walk().filter(|tree| tree.children.is_empty()) {
        if let Kind::Register(id) = tree.kind {
            position(model, instruction, "Uses", id, tree.span)?;
            continue;
        }
        for name in tree.names.iter().filter(|name| name.scope == 0) {
            let (index, operand) = operand(instruction, name.text, tree.span)?;
            if index < instruction.outputs {
                let message = format!(
                    "the pattern reads `${}`, which is an output of `{}`",
                    name.text, instruction.def
                );
                return Err(Diagnostic::error("operand-mismatch", message)
                    .at(tree.span)
                    .with_secondary(operand.span, "it is declared here")
                    .with_help("move it from `outs` to `ins`"));
            }
            check_class(model, operand, tree.head, tree.span)?;
        }
    }
    Ok(())
}

fn over_inputs<'r>(instruction: &Instruction<'r>, source: &Tree<'r>) -> Result<Tree<'r>> {
    let mut inputs = Vec::new();
    for operand in &instruction.written[instruction.outputs..] {
        let name = Name { text: operand.name, scope: 0 };
        let Some(bound) = source.bound(name) else {
            if operand.def.is_subclass_of("OperandWithDefaultOps") {
                continue;
            }
            let message = format!(
                "nothing in the pattern of `{}` supplies its input `${}`",
                instruction.def, name.text
            );
            return Err(Diagnostic::error("input-not-bound", message).at(operand.span));
        };
        let input = Tree { names: vec![name], ..Tree::new(Kind::Any, bound.head, bound.span) };
        inputs.push(match bound.transform {
            Some((def, expr)) => {
                Tree::new(Kind::Computed(expr), Some(def), bound.span).with_children(vec![input])
            }
            None => input,
        });
    }
    Ok(Tree::new(Kind::Instruction(instruction.id), Some(instruction.def), source.span)
        .with_children(inputs))
}

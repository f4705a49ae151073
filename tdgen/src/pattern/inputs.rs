//! Ties a rule's result to its source: names, the inputs of instructions, and physical registers.

use super::parse::{Arg, Parser, Side};
use crate::model::{Detail, Instruction, Kind, Model, Name, Result, Rule, RuleKind, Tree, count};
use tdgen_lang::{Diagnostic, Span};

/// Checks the result's names, and gives each instruction one child for each flattened input.
pub(super) fn bind<'r>(model: &Model<'r>, rule: &mut Rule<'r>) -> Result<()> {
    let rewrites = matches!(rule.kind, RuleKind::Combine | RuleKind::Expansion);
    for tree in rule.source.walk() {
        let problem = match (&tree.kind, tree.detail) {
            (Kind::Register(_) | Kind::Address(_), _) if rewrites => "has no place in a rewrite",
            (Kind::Register(_) | Kind::Address(_), _)
                if matches!(rule.kind, RuleKind::Shape(_)) =>
            {
                "has no place in an address shape"
            }
            (_, Detail::NamedCond(_)) if !rewrites => {
                "needs a condition such as `SETLT`, outside a rewrite"
            }
            _ => continue,
        };
        return Err(Diagnostic::error("bad-pattern", format!("`{tree}` {problem}")).at(tree.span));
    }
    let (source, last) = (&rule.source, rule.results.len().saturating_sub(1));
    for (index, result) in rule.results.iter_mut().enumerate() {
        bind_tree(model, source, result)?;
        let stands_alone = match result.kind {
            Kind::Instruction(_) => true,
            _ if index != last => false,
            Kind::Literal(_) | Kind::Computed(_) | Kind::Modified(_) | Kind::NoRegister => rewrites,
            Kind::Register(_) => !rewrites,
            _ => true,
        };
        if !stands_alone {
            let message = format!("`{result}` is only an operand; a result needs an instruction");
            return Err(Diagnostic::error("bad-pattern", message).at(result.span));
        }
        for tree in result.walk() {
            let is_address = |tree: &Tree<'r>| matches!(tree.kind, Kind::Address(_));
            let problem = match tree.kind {
                Kind::Any if tree.referent(source).is_some_and(is_address) => {
                    "is an address, which only an instruction can take"
                }
                Kind::Tuple if !std::ptr::eq(tree, result) => {
                    "is a list of operands, which only an instruction can take"
                }
                Kind::Register(_) if rewrites => "has no place in a rewrite",
                _ => continue,
            };
            return Err(
                Diagnostic::error("bad-pattern", format!("`{tree}` {problem}")).at(tree.span)
            );
        }
    }
    Ok(())
}

fn unbound<'r>(name: Name<'r>, known: impl Iterator<Item = Name<'r>>, span: Span) -> Diagnostic {
    let mut known: Vec<_> =
        known.filter(|name| name.scope == 0).map(|name| format!("${}", name.text)).collect();
    known.dedup();
    let error =
        Diagnostic::error("unbound-name", format!("the source does not bind `${}`", name.text))
            .at(span);
    let error = if known.is_empty() {
        error
    } else {
        error.with_note(format!("it binds {}", known.join(", ")))
    };
    error.with_suggestion(&format!("${}", name.text), known)
}

fn bind_tree<'r>(model: &Model<'r>, source: &Tree<'r>, tree: &mut Tree<'r>) -> Result<()> {
    tree.children.iter_mut().try_for_each(|child| bind_tree(model, source, child))?;
    if let Detail::NamedCond(name) | Detail::Swapped(name) | Detail::Inverted(name) = tree.detail {
        let mut conditions = source.walk().filter_map(|tree| match tree.detail {
            Detail::NamedCond(name) => Some(name),
            _ => None,
        });
        if !conditions.any(|known| known == name) {
            return Err(unbound(name, std::iter::empty(), tree.span)
                .with_help(format!("match it as `cond:${}`", name.text)));
        }
    }
    match (&tree.kind, tree.names.first()) {
        (Kind::Any, Some(&name)) if source.bound(name).is_none() => {
            Err(unbound(name, source.walk().flat_map(|tree| tree.names.iter().copied()), tree.span))
        }
        (&Kind::Instruction(id), _) => flatten_inputs(model, model.instruction(id), source, tree),
        _ => Ok(()),
    }
}

fn flatten_inputs<'r>(
    model: &Model<'r>,
    instruction: &Instruction<'r>,
    source: &Tree<'r>,
    tree: &mut Tree<'r>,
) -> Result<()> {
    let mut inputs = Vec::new();
    let given = tree.children.len();
    for child in std::mem::take(&mut tree.children) {
        match (&child.kind, child.referent(source).map(|bound| &bound.kind)) {
            (Kind::Any, Some(&Kind::Address(mode))) => {
                let parts = 0..model.address_modes[usize::from(mode)].parts as u8;
                inputs.extend(parts.map(|part| Tree { kind: Kind::Part(part), ..child.clone() }));
            }
            (Kind::Tuple, _) => inputs.extend(child.children),
            _ => inputs.push(child),
        }
    }
    let written = &instruction.written[instruction.outputs..];
    let wanted = instruction.operands.len() - instruction.outputs;
    let optional =
        written.iter().filter(|operand| operand.def.is_subclass_of("OperandWithDefaultOps"));
    if inputs.len() + optional.clone().map(|operand| operand.parts.len()).sum::<usize>() == wanted {
        for operand in optional {
            let defaults = Parser::new(model, Side::Instructions)
                .trees(Arg::whole(operand.def.dag("DefaultOps")?))?;
            let at = (operand.parts.start - instruction.outputs).min(inputs.len());
            let mut defaults: Vec<_> =
                defaults.into_iter().flat_map(|tuple| tuple.children).collect();
            defaults.retain(|default| {
                default.children.is_empty()
                    && default.names.is_empty()
                    && !matches!(default.kind, Kind::Instruction(_))
            });
            inputs.splice(at..at, defaults);
        }
    }
    if inputs.len() != wanted {
        let names: Vec<_> =
            written.iter().map(|operand| format!("{}:${}", operand.def, operand.name)).collect();
        let message = if wanted == written.len() && given == inputs.len() {
            format!(
                "`{}` takes {}, but is given {given}",
                instruction.def,
                count(wanted, "operand")
            )
        } else {
            let takes = count(wanted, "operand");
            format!(
                "`{}` takes {takes}, counting each part, but is given {}",
                instruction.def,
                inputs.len()
            )
        };
        let note = format!("its inputs are (ins {})", names.join(", "));
        return Err(Diagnostic::error("operand-count", message).at(tree.span).with_note(note));
    }
    tree.children = inputs;
    Ok(())
}

//! A rewrite must not make one of the description's own nodes at a type that no rule takes, or
//! with operands that none takes.

use crate::model::{Kind, Model, Rule, RuleKind, Tree};
use isel_tables::{Op, Ty};
use rustc_hash::FxHashMap;
use tdgen_lang::Diagnostic;

pub(super) fn check(model: &Model<'_>) {
    let mut taken: FxHashMap<Op, Vec<&Tree<'_>>> = FxHashMap::default();
    for (op, tree) in model.rules.iter().flat_map(|rule| own_nodes(&rule.source)) {
        taken.entry(op).or_default().push(tree);
    }
    let is_rewrite =
        |rule: &&Rule<'_>| matches!(rule.kind, RuleKind::Combine | RuleKind::Expansion);
    for rule in model.rules.iter().filter(is_rewrite) {
        for (op, tree) in rule.results.iter().flat_map(own_nodes) {
            let (name, ty) = (model.op_name(op), tree.ty());
            let message = match taken.get(&op) {
                None => format!("this makes `{name}`, but no rule takes that node"),
                Some(takers) if takers.iter().any(|it| may_be_equal(ty, it.ty())) => {
                    let mut takers = takers.iter().filter(|it| may_be_equal(ty, it.ty()));
                    if !takers.any(|taker| may_take(taker, tree, &rule.source)) {
                        let message = format!(
                            "this makes `{name}` of any operands, but rules take only some"
                        );
                        let warning = Diagnostic::warning("hole", message).at(tree.span);
                        model.report(rule.def, warning.with_help("add a pattern for registers"));
                    }
                    continue;
                }
                Some(_) => {
                    format!("this makes `{name}` of type `{ty}`, but no rule takes that type")
                }
            };
            let error = Diagnostic::error("hole", message).at(tree.span);
            model.report(rule.def, error.with_help("add a pattern or an `Expansion` for it"));
        }
    }
}

fn own_nodes<'a, 'r>(tree: &'a Tree<'r>) -> impl Iterator<Item = (Op, &'a Tree<'r>)> {
    tree.walk().filter_map(|part| Some((part.node()?.op, part))).filter(|(op, _)| !op.is_generic())
}

/// It cannot if it asks something of an operand that the rewrite's `source` leaves open.
fn may_take<'r>(taker: &Tree<'r>, made: &Tree<'r>, source: &Tree<'r>) -> bool {
    let is_open = |tree: &Tree<'_>| {
        tree.predicates.is_empty()
            && (matches!(tree.kind, Kind::Any | Kind::Register(_) | Kind::Address(_))
                || tree.op() == Some(Op::BLOCK))
    };
    let mut operands = taker.children.iter().zip(&made.children);
    operands.all(|(asked, given)| is_open(asked) || !given.referent(source).is_some_and(is_open))
}

fn may_be_equal(a: Ty, b: Ty) -> bool {
    let is_open = |ty| matches!(ty, Ty::ANY | Ty::ANY_INT | Ty::ANY_FLOAT | Ty::POINTER);
    a == b || is_open(a) || is_open(b)
}

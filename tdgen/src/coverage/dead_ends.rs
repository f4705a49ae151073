//! A rewrite must not make one of the description's own nodes at a type that no rule takes.

use crate::model::{Model, Rule, RuleKind, Tree};
use isel_tables::{Op, Ty};
use rustc_hash::FxHashMap;
use tdgen_lang::Diagnostic;

pub(super) fn check(model: &Model<'_>) {
    let mut taken: FxHashMap<Op, Vec<Ty>> = FxHashMap::default();
    for (op, tree) in model.rules.iter().flat_map(|rule| own_nodes(&rule.source)) {
        taken.entry(op).or_default().push(tree.ty());
    }
    let is_rewrite =
        |rule: &&Rule<'_>| matches!(rule.kind, RuleKind::Combine | RuleKind::Expansion);
    for rule in model.rules.iter().filter(is_rewrite) {
        for (op, tree) in rule.results.iter().flat_map(own_nodes) {
            let (name, ty) = (model.op_name(op), tree.ty());
            let message = match taken.get(&op) {
                None => format!("this makes `{name}`, but no rule takes that node"),
                Some(types) if types.iter().any(|&other| may_be_equal(ty, other)) => continue,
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

fn may_be_equal(a: Ty, b: Ty) -> bool {
    let is_open = |ty| matches!(ty, Ty::ANY | Ty::ANY_INT | Ty::ANY_FLOAT | Ty::POINTER);
    a == b || is_open(a) || is_open(b)
}

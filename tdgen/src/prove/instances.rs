//! The types and conditions at which a rewrite that leaves them open is proved.

use crate::model::{Detail, Rule, Tree, Type};
use isel_tables::{Cond, Op, Ty};

const INTEGERS: [Ty; 4] = [Ty::I32, Ty::I64, Ty::I8, Ty::I16];
const FLOATS: [Ty; 2] = [Ty::F32, Ty::F64];
const MAX_TYPINGS: usize = 64;

/// A choice for what a rewrite leaves open.
#[derive(Clone, Default)]
pub(super) struct Instance {
    pub types: Vec<(usize, Ty)>,
    pub condition: Option<Cond>,
}

pub(super) fn instances(rule: &Rule<'_>, boolean: Ty) -> Vec<Instance> {
    let source = &rule.source;
    let mut typings = vec![Instance::default()];
    let (mut classes, mut compared) = (Vec::new(), None);
    for tree in source.walk() {
        if let Detail::NamedCond(_) = tree.detail {
            compared = tree.children.first();
        }
        for &ty in &tree.types {
            let Type::Open { class, kind } = ty else { continue };
            if classes.contains(&class) {
                continue;
            }
            classes.push(class);
            let choices = match kind {
                _ if is_condition(source, ty) => vec![Ty::I1, boolean],
                Ty::ANY_INT => INTEGERS.to_vec(),
                Ty::ANY_FLOAT => FLOATS.to_vec(),
                _ => vec![Ty::I32, Ty::F64],
            };
            let with = |typing: &Instance, ty| Instance {
                types: [&typing.types[..], &[(class, ty)]].concat(),
                condition: None,
            };
            typings = (choices.iter())
                .flat_map(|&ty| typings.iter().map(move |typing| with(typing, ty)))
                .take(MAX_TYPINGS)
                .collect();
        }
    }
    typings.retain(|typing| source.walk().all(|tree| can_occur(tree, typing)));
    let with_conditions = |typing: &Instance| {
        let conditions: Vec<_> = match compared.map(|tree| type_of(tree, typing).element()) {
            None => vec![None],
            Some(ty) if ty.is_float() => (Cond::OEQ.0..=Cond::UNE.0).map(Some).collect(),
            Some(_) => {
                (Cond::UGT.0..=Cond::ULE.0).chain(Cond::EQ.0..=Cond::NE.0).map(Some).collect()
            }
        };
        let typing = typing.clone();
        conditions
            .into_iter()
            .map(move |cond| Instance { condition: cond.map(Cond), ..typing.clone() })
    };
    typings.iter().flat_map(with_conditions).collect()
}

fn is_condition(source: &Tree<'_>, ty: Type) -> bool {
    source.walk().any(|tree| {
        let types =
            tree.types.iter().chain(tree.children.iter().filter_map(|child| child.types.first()));
        let is_boolean = |position| tree.node().is_some_and(|info| info.is_boolean(position));
        types.enumerate().any(|(position, &own)| own == ty && is_boolean(position))
    })
}

fn type_of(tree: &Tree<'_>, typing: &Instance) -> Ty {
    let chosen = typing.types.iter().find(|&&(chosen, _)| {
        matches!(tree.types.first(), Some(&Type::Open { class, .. }) if class == chosen)
    });
    chosen.map_or(tree.ty(), |&(_, ty)| ty)
}

/// Whether the core could make such a node.
fn can_occur(tree: &Tree<'_>, typing: &Instance) -> bool {
    let Some(first) = tree.children.first() else { return true };
    let (ty, source) = (type_of(tree, typing), type_of(first, typing));
    let (to, from) = (ty.bits(), source.bits());
    match (tree.op(), tree.detail) {
        (Some(Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::FPEXTEND), _) => from < to,
        (Some(Op::TRUNC | Op::FPROUND), _) => from > to,
        (Some(Op::BITCONVERT), _) => from == to,
        (Some(Op::EXTLOAD | Op::ZEXTLOAD | Op::SEXTLOAD), Detail::Memory(Some(narrow)))
        | (_, Detail::Type(narrow)) => narrow.bits() < to,
        (_, Detail::Memory(Some(memory))) => {
            memory.bits() <= if ty == Ty::VOID { from } else { to }
        }
        _ => true,
    }
}

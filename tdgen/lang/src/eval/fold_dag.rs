//! The operators on dags. Each keeps the spans of the parts that it carries over.

use super::fold::{Folded, bad_operand, ready};
use super::resolve::Operands;
use super::{Evaluator, Result};
use crate::store::{Kind, Op, Ty, Val};

impl Evaluator<'_> {
    pub(super) fn fold_dag(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Folded {
        let dag = operands[0];
        let parts = ready!(self.store.as_dag(dag));
        let (slot, new) = match op {
            Op::Con => return self.join_dags(dag, operands[1]),
            Op::GetDagOpName => return Ok(Some(parts[1])),
            Op::GetDagOperator => {
                if self.store.type_of(parts[0]).is_some_and(|found| !self.store.is_a(found, ty)) {
                    let (found, ty) = (self.describe(parts[0]), self.store.type_name(ty));
                    return Err(bad_operand(format!("the dag's operator {found} is not a `{ty}`")));
                }
                return Ok(Some(parts[0]));
            }
            Op::GetDagArg => {
                let argument = parts[ready!(self.dag_slot(op, dag, operands[1])?)];
                let fits =
                    self.store.type_of(argument).is_none_or(|is| self.store.converts(is, ty));
                return Ok(Some(if fits { argument } else { Val::UNSET }));
            }
            Op::GetDagName => {
                ready!(self.store.as_int(operands[1]));
                return Ok(self.dag_slot(op, dag, operands[1])?.map(|slot| parts[slot + 1]));
            }
            Op::SetDagOperator => (0, Val::def(ready!(operands[1].as_def()))),
            Op::SetDagOpName => (1, ready!(Some(operands[1]).filter(|name| name.is_string()))),
            Op::SetDagArg => (ready!(self.dag_slot(op, dag, operands[1])?), operands[2]),
            _ => {
                let name = if operands[2].is_string() { operands[2] } else { Val::UNSET };
                (ready!(self.dag_slot(op, dag, operands[1])?) + 1, name)
            }
        };
        let mut parts = Operands::from_slice(parts);
        parts[slot] = new;
        if op == Op::SetDagOperator {
            parts[1] = Val::UNSET;
        }
        Ok(Some(self.store.make(Kind::Dag, Ty::DAG, &parts, self.store.node(dag).extra)))
    }

    /// Where among the items of `dag` the argument with this position or name is.
    fn dag_slot(&self, op: Op, dag: Val, key: Val) -> Result<Option<usize>> {
        let store = &self.store;
        let mut arguments = store.items(dag)[2..].chunks(2);
        let position = match store.as_bytes(key) {
            Some(name) => arguments.position(|part| store.as_bytes(part[1]) == Some(name)),
            None => {
                usize::try_from(ready!(store.as_int(key))).ok().filter(|&i| i < arguments.len())
            }
        };
        position.map(|position| Some(2 + 2 * position)).ok_or_else(|| {
            let (op, key, dag) = (op.name(), store.brief(key), store.brief(dag));
            bad_operand(format!("`{op}` finds no argument {key} in `{dag}`"))
        })
    }

    fn join_dags(&mut self, left: Val, right: Val) -> Folded {
        let store = &mut self.store;
        let (first, second) = (store.items(left), ready!(store.as_dag(right)));
        let operators = [first[0], second[0]];
        if operators.iter().any(|&operator| operator != Val::UNSET && operator.as_def().is_none()) {
            return Ok(None);
        }
        if first[0] != second[0] && !operators.contains(&Val::UNSET) {
            let (left, right) = (store.brief(left), store.brief(right));
            return Err(bad_operand(format!(
                "`!con` needs one operator in `{left}` and `{right}`"
            )));
        }
        let mut parts = Operands::from_slice(first);
        for slot in 0..2 {
            if parts[slot] == Val::UNSET {
                parts[slot] = second[slot];
            }
        }
        parts.extend_from_slice(&second[2..]);
        let mut spans = 0;
        if !self.loader.compatible {
            let places = (0..=first.len() / 2).map(|index| store.value_span(left, index));
            let rest = (2..=second.len() / 2).map(|index| store.value_span(right, index));
            let places: Vec<_> = places.chain(rest).collect();
            spans = store.add_spans(&places);
        }
        Ok(Some(store.make(Kind::Dag, Ty::DAG, &parts, spans)))
    }

    /// `!dag(operator, arguments, names)`
    pub(super) fn fold_new_dag(&mut self, operator: Val, values: Val, names: Val) -> Option<Val> {
        let store = &mut self.store;
        let len = store.as_list(values).or(store.as_list(names))?.len();
        let column = |list: Val| match store.as_list(list) {
            Some(elements) => (elements.len() == len).then_some(elements),
            None => (list == Val::UNSET).then_some(&[][..]),
        };
        let (arguments, labels) = (column(values)?, column(names)?);
        if labels.iter().any(|&name| name != Val::UNSET && !name.is_string()) {
            return None;
        }
        let mut parts = Operands::from_slice(&[operator, Val::UNSET]);
        for index in 0..len {
            parts.extend([arguments, labels].map(|all| *all.get(index).unwrap_or(&Val::UNSET)));
        }
        let mut spans = 0;
        if !self.loader.compatible && values != Val::UNSET {
            let places = (0..len).map(|index| store.value_span(values, index));
            let places: Vec<_> = [None, None].into_iter().chain(places).collect();
            spans = store.add_spans(&places);
        }
        Some(store.make(Kind::Dag, Ty::DAG, &parts, spans))
    }

    /// `!foreach` over the operator and the leaves of a dag.
    pub(super) fn map_dag(&mut self, dag: Val, var: Val, expression: Val) -> Result<Val> {
        let mut parts = Operands::from_slice(self.store.items(dag));
        for (index, part) in parts.iter_mut().step_by(2).enumerate() {
            *part = if index > 0 && self.store.as_dag(*part).is_some() {
                self.deeper(|this| this.map_dag(*part, var, expression))?
            } else {
                self.apply(var, *part, expression)?
            };
        }
        if parts[..] == *self.store.items(dag) {
            return Ok(dag);
        }
        Ok(self.store.make(Kind::Dag, Ty::DAG, &parts, self.store.node(dag).extra))
    }
}

//! Applying an operator to its operands, or leaving it unfinished if they are not ready.
//!
//! Errors from here have no place; the caller knows which record or expression to blame.

use std::cmp::Ordering;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::resolve::Operands;
use super::{Evaluator, Result, Subject};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::store::{DefId, Kind, Op, Store, Sym, Ty, Val, View};

/// The result, or `None` if the operator must wait.
pub(super) type Folded = Result<Option<Val>>;

/// Leaves the operator unfinished unless the option holds something.
macro_rules! ready {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}
pub(super) use ready;

pub(super) fn bad_operand(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-operand", message)
}

pub(super) fn check_length(what: &str, len: u128) -> Result<usize> {
    if len <= limits::LIST_LENGTH as u128 {
        return Ok(len as usize);
    }
    let message = format!("{what} would have {len} elements; the limit is {}", limits::LIST_LENGTH);
    Err(Diagnostic::error("limit-exceeded", message))
}

/// A value as `!eq` sees it.
#[derive(PartialEq, Eq, Hash)]
enum Comparable<'a> {
    Def(DefId),
    String(&'a [u8]),
    Int(i64),
}

impl<'a> Comparable<'a> {
    #[inline]
    fn of(store: &'a Store, val: Val) -> Option<Self> {
        match val.as_def() {
            Some(def) => Some(Comparable::Def(def)),
            None if val.is_string() => Some(Comparable::String(store.bytes(val))),
            None => store.to_int(val).map(Comparable::Int),
        }
    }
}

impl Evaluator<'_> {
    /// `op(operands)`, whose type is `ty`. `extra` is as in [`Kind::Op`].
    pub(super) fn fold(
        &mut self,
        op: Op,
        ty: Ty,
        operands: &[Val],
        extra: u32,
        is_final: bool,
    ) -> Result<Val> {
        use Op::*;
        let first = operands[0];
        // The others read little, or make as much as they read, which the limits on memory bound.
        if matches!(
            op,
            Eq | Ne
                | Le
                | Lt
                | Ge
                | Gt
                | Find
                | Match
                | Subst
                | ListRemove
                | Interleave
                | ListFlatten
                | Cast
                | Initialized
        ) {
            self.count_reading(operands)?;
        }
        let folded = match op {
            Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl | Not | LogTwo => {
                self.fold_arithmetic(op, operands)?
            }
            Eq | Ne | Le | Lt | Ge | Gt => self.fold_comparison(op, first, operands[1]),
            If => self.store.to_int(first).map(|test| operands[if test != 0 { 1 } else { 2 }]),
            Cond => self.fold_cond(ty, operands)?,
            Cast => self.fold_cast(first, ty, is_final)?,
            IsA => self.fold_isa(first, Ty(extra)),
            Exists => self.fold_exists(first, Ty(extra), is_final),
            Instances => self.fold_instances(first, ty, is_final)?,
            Initialized => {
                self.is_concrete(first).then(|| Val::small((first != Val::UNSET).into()))
            }
            Repr => self.is_concrete(first).then(|| self.repr(first)),
            Size => self.size(first).map(|size| Val::small(size as i64)),
            Empty => self.size(first).map(|size| Val::small((size == 0).into())),
            StrConcat => (first.is_string() && operands[1].is_string())
                .then(|| self.store.concat(first, operands[1])),
            Subst => self.fold_subst(ty, operands)?,
            ToLower | ToUpper | Substr | Find | Match => self.fold_string(op, operands)?,
            Interleave => self.fold_interleave(first, operands[1]),
            Range | Through => self.fold_range(operands)?,
            ListSplat => self.fold_splat(first, operands[1])?,
            Foreach if self.store.as_dag(operands[1]).is_some() => {
                Some(self.map_dag(operands[1], first, operands[2])?)
            }
            Foreach | Filter | Foldl => self.fold_iteration(op, ty, operands)?,
            Head | Tail | Element | Slice | ListConcat | ListFlatten | ListRemove => {
                self.fold_list(op, operands)?
            }
            Dag => self.fold_new_dag(first, operands[1], operands[2]),
            Con | GetDagArg | GetDagName | GetDagOperator | GetDagOpName | SetDagArg
            | SetDagName | SetDagOperator | SetDagOpName => self.fold_dag(op, ty, operands)?,
        };
        Ok(folded.unwrap_or_else(|| self.store.make(Kind::Op(op), ty, operands, extra)))
    }

    /// `record.name`, whose type was `ty` before `record` was known this well.
    pub(super) fn fold_field(&mut self, record: Val, name: Sym, ty: Ty) -> Result<Val> {
        if let Some(def) = record.as_def() {
            if self.subject == Subject::Def(def) {
                let (def, name) = (self.store.name(self.store[def].name), self.store.name(name));
                let message = format!("`{def}` reads its own field as `{def}.{name}`");
                let error = Diagnostic::error("self-reference", message);
                return Err(error.with_help(format!("write `{name}` alone")));
            }
            if let Some(val) = self.field_of(def, name).filter(|&val| self.is_concrete(val)) {
                return Ok(val);
            }
        }
        let ty = self.field_type(record, name).unwrap_or(ty);
        Ok(self.store.make(Kind::Field, ty, &[record], name.0))
    }

    fn fold_arithmetic(&mut self, op: Op, operands: &[Val]) -> Folded {
        let a = ready!(self.store.to_int(operands[0]));
        let b = ready!(self.store.to_int(operands[operands.len() - 1]));
        let result = match op {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::Div if b == 0 => return Err(bad_operand(format!("`!div` divides {a} by zero"))),
            Op::Div => a.checked_div(b).ok_or_else(|| bad_operand("`!div` overflows"))?,
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Shl | Op::Sra | Op::Srl if !(0..64).contains(&b) => {
                return Err(bad_operand(format!("`{}` shifts by {b}, not by 0 to 63", op.name())));
            }
            Op::Shl => a << b,
            Op::Sra => a >> b,
            Op::Srl => (a.cast_unsigned() >> b).cast_signed(),
            Op::Not => (a == 0).into(),
            _ if a > 0 => a.ilog2().into(),
            _ => return Err(bad_operand(format!("`!logtwo` needs a positive number, not {a}"))),
        };
        Ok(Some(self.store.int(result)))
    }

    fn fold_comparison(&self, op: Op, a: Val, b: Val) -> Option<Val> {
        use Comparable::{Def, Int, String};
        let order = match (Comparable::of(&self.store, a)?, Comparable::of(&self.store, b)?) {
            (Def(a), Def(b)) if matches!(op, Op::Eq | Op::Ne) => a.0.cmp(&b.0),
            (String(a), String(b)) => a.cmp(b),
            (Int(a), Int(b)) => a.cmp(&b),
            _ => return None,
        };
        Some(Val::bit(match op {
            Op::Eq => order.is_eq(),
            Op::Ne => order.is_ne(),
            Op::Le => order.is_le(),
            Op::Lt => order.is_lt(),
            Op::Ge => order.is_ge(),
            _ => order.is_gt(),
        }))
    }

    /// The operands are each condition followed by its value.
    fn fold_cond(&mut self, ty: Ty, operands: &[Val]) -> Folded {
        for case in operands.chunks(2) {
            if ready!(self.store.to_int(case[0])) != 0 {
                // Bits that wait for an operand are no number yet, and may never need to be one.
                let is_bits = self.store.kind(case[1]) == Some(Kind::Bits);
                let converted = self.convert(case[1], ty).or(is_bits.then_some(case[1]));
                return Ok(converted.or_else(|| self.cast(case[1], ty)));
            }
        }
        let whole = self.store.make(Kind::Op(Op::Cond), ty, operands, 0);
        Err(bad_operand(format!("no condition holds in `{}`", self.store.brief(whole))))
    }

    /// The def called `name`. A def finds itself only in its last pass, when its type is known.
    fn def_named(&self, name: &[u8], is_final: bool) -> Option<DefId> {
        let name = self.store.find(name)?;
        match self.subject {
            Subject::Def(own) if is_final && self.store[own].name == name => Some(own),
            _ => self.store[name].def,
        }
    }

    fn def_type(&self, def: DefId) -> Ty {
        self.store[self.store[def].ancestry].ty
    }

    fn fold_cast(&mut self, val: Val, to: Ty, is_final: bool) -> Folded {
        if to == Ty::STRING {
            if let Some(def) = val.as_def() {
                return Ok(Some(self.store[self.store[def].name].text));
            }
            if let Some(int) = self.store.to_int(val) {
                return Ok(Some(self.store.string(itoa::Buffer::new().format(int).as_bytes())));
            }
        } else if val.is_string() && self.store.classes_of(to).is_some() {
            let name = self.store.bytes(val);
            let Some(def) = self.def_named(name, is_final) else {
                let name = || String::from_utf8_lossy(name);
                return if is_final { Err(self.unknown_def(&name())) } else { Ok(None) };
            };
            if !self.store.is_a(self.def_type(def), to) {
                let (found, to) = (self.describe(Val::def(def)), self.store.type_name(to));
                let message = format!("`!cast` found {found}, which is not a `{to}`");
                return Err(Diagnostic::error("type-mismatch", message));
            }
            return Ok(Some(Val::def(def)));
        }
        Ok(self.convert(val, to))
    }

    fn fold_isa(&self, val: Val, asked: Ty) -> Option<Val> {
        let store = &self.store;
        let ty = store.type_of(val)?;
        if store.converts(ty, asked) {
            return Some(Val::small(1));
        }
        let is_settled = store.classes_of(asked).is_none()
            || val.as_def().is_some()
            || !store.converts(asked, ty) && self.is_concrete(val);
        is_settled.then(|| Val::small(0))
    }

    fn fold_exists(&self, name: Val, asked: Ty, is_final: bool) -> Option<Val> {
        match self.def_named(self.store.as_bytes(name)?, is_final) {
            Some(def) => Some(Val::small(self.store.is_a(self.def_type(def), asked).into())),
            None => is_final.then(|| Val::small(0)),
        }
    }

    fn fold_instances(&mut self, pattern: Val, list: Ty, is_final: bool) -> Folded {
        if !pattern.is_string() || self.subject != Subject::None && !is_final {
            return Ok(None);
        }
        let class = ready!(self.store.element_type(list));
        let mut defs = self.store.finished.clone();
        defs.retain(|&def| self.store.is_a(self.def_type(def), class));
        self.matches(pattern, Val::EMPTY_STRING)?;
        let mut found = Vec::new();
        for def in defs {
            let symbol = &self.store[self.store[def].name];
            let name = symbol.text;
            if symbol.def == Some(def) && self.matches(pattern, name)? {
                found.push((name, Val::def(def)));
            }
        }
        found.sort_by(|a, b| numeric_order(self.store.bytes(a.0), self.store.bytes(b.0)));
        let found: Vec<_> = found.into_iter().map(|(_, def)| def).collect();
        Ok(Some(self.store.list(class, &found, 0)))
    }

    pub(super) fn repr(&mut self, val: Val) -> Val {
        let mut text = Vec::new();
        match val.as_def() {
            Some(def) => {
                let fields = &self.store[self.store[def].layout].fields;
                let value = |index: usize| self.field_of(def, fields[index].name);
                self.store.print_def(&mut text, def, |index| value(index).unwrap_or(Val::UNSET));
            }
            None => text = self.store.spell_start(val, limits::STRING_BYTES),
        }
        self.store.string(&text)
    }

    fn size(&self, val: Val) -> Option<usize> {
        match self.store.view(val) {
            View::String(bytes) => Some(bytes.len()),
            View::Node(Kind::List) => Some(self.store.items(val).len()),
            View::Node(Kind::Dag) => Some(self.store.items(val).len() / 2 - 1),
            _ => None,
        }
    }

    fn fold_subst(&mut self, ty: Ty, operands: &[Val]) -> Folded {
        let store = &mut self.store;
        let (old, new, within) = (operands[0], operands[1], operands[2]);
        if operands.iter().all(|val| val.as_def().is_some()) {
            return Ok(Some(if old == within { new } else { within }));
        }
        if let [Some(old), Some(new), Some(within)] = [old, new, within].map(|v| store.as_var(v)) {
            let name = if old == within { new } else { within };
            return Ok(Some(store.make(Kind::Var, ty, &[], name.0)));
        }
        let (old, new) = (ready!(store.as_bytes(old)), ready!(store.as_bytes(new)));
        let text = ready!(store.as_bytes(within));
        if old.is_empty() {
            return Err(bad_operand("`!subst` cannot replace the empty string"));
        }
        let (mut result, mut done) = (Vec::new(), 0);
        while let Some(at) = memmem::find(&text[done..], old).map(|skipped| done + skipped) {
            result.extend_from_slice(&text[done..at]);
            result.extend_from_slice(new);
            done = at + old.len();
            if result.len() > limits::STRING_BYTES {
                break;
            }
        }
        if done == 0 {
            return Ok(Some(within.with_code(false)));
        }
        result.extend_from_slice(&text[done..]);
        Ok(Some(store.string(&result)))
    }

    fn fold_string(&mut self, op: Op, operands: &[Val]) -> Folded {
        let store = &mut self.store;
        let text = ready!(store.as_bytes(operands[0]));
        let position = |start: i64| {
            usize::try_from(start).ok().filter(|&start| start <= text.len()).ok_or_else(|| {
                let (name, len) = (op.name(), text.len());
                bad_operand(format!("`{name}` starts at {start}, outside 0 to {len}"))
            })
        };
        Ok(Some(match op {
            Op::ToLower => store.string(&text.to_ascii_lowercase()),
            Op::ToUpper => store.string(&text.to_ascii_uppercase()),
            Op::Substr => {
                let len = ready!(store.as_int(operands[2]));
                let start = position(ready!(store.as_int(operands[1])))?;
                let len = usize::try_from(len)
                    .map_err(|_| bad_operand(format!("`!substr` has the negative length {len}")))?;
                operands[0].substring(start, len.min(text.len() - start))
            }
            Op::Find => {
                let needle = ready!(store.as_bytes(operands[1]));
                let start = position(ready!(store.as_int(operands[2])))?;
                Val::small(
                    memmem::find(&text[start..], needle).map_or(-1, |at| (start + at) as i64),
                )
            }
            _ if operands[1].is_string() => Val::bit(self.matches(operands[1], operands[0])?),
            _ => return Ok(None),
        }))
    }

    fn fold_interleave(&mut self, list: Val, separator: Val) -> Option<Val> {
        let store = &mut self.store;
        let (elements, separator) = (store.as_list(list)?, store.as_bytes(separator)?);
        let of_strings = store.element_type(store.node(list).ty) == Some(Ty::STRING);
        let (mut text, mut is_code) = (Vec::new(), false);
        for (index, &element) in elements.iter().enumerate() {
            if index > 0 {
                text.extend_from_slice(separator);
                is_code |= element.is_code();
            }
            if of_strings {
                text.extend_from_slice(store.as_bytes(element)?);
            } else {
                text.extend_from_slice(
                    itoa::Buffer::new().format(store.to_int(element)?).as_bytes(),
                );
            }
            if text.len() > limits::STRING_BYTES {
                break;
            }
        }
        Some(store.string(&text).with_code(is_code))
    }

    /// `!range(start, end, step)`, or with two operands, `start...end`.
    fn fold_range(&mut self, operands: &[Val]) -> Folded {
        let int = |index: usize| self.store.as_int(operands[index]).map(i128::from);
        let (start, mut end) = (ready!(int(0)), ready!(int(1)));
        let step = if operands.len() == 3 {
            ready!(int(2))
        } else {
            let step = if start <= end { 1 } else { -1 };
            end += step;
            step
        };
        if step == 0 {
            return Err(bad_operand("the step of `!range` is 0"));
        }
        let distance = ((end - start) * step.signum()).max(0).unsigned_abs();
        let len = check_length("the range", distance.div_ceil(step.unsigned_abs()))?;
        let numbers = (0..len as i128).map(|index| self.store.int((start + index * step) as i64));
        let numbers: Operands = numbers.collect();
        Ok(Some(self.store.list(Ty::INT, &numbers, 0)))
    }

    fn fold_splat(&mut self, val: Val, count: Val) -> Folded {
        let (ty, count) = (ready!(self.store.type_of(val)), ready!(self.store.as_int(count)));
        let count = u128::try_from(count)
            .map_err(|_| bad_operand(format!("`!listsplat` has the negative count {count}")))?;
        Ok(Some(self.store.list(ty, &vec![val; check_length("`!listsplat`", count)?], 0)))
    }

    /// `expression`, with the variable `var` standing for `item`.
    pub(super) fn apply(&mut self, var: Val, item: Val, expression: Val) -> Result<Val> {
        self.count_step()?;
        self.substitute(expression, &[(Sym(self.store.node(var).extra), item)])
    }

    fn fold_iteration(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Folded {
        let list = operands[1];
        ready!(self.store.as_list(list));
        let node = *self.store.node(list);
        if op == Op::Foldl {
            let [total, each] = [2, 3].map(|index| Sym(self.store.node(operands[index]).extra));
            let mut result = operands[0];
            for index in 0..node.len as usize {
                self.count_step()?;
                let bindings = [(total, result), (each, self.store.item(&node, index))];
                result = self.substitute(operands[4], &bindings)?;
            }
            return Ok(Some(result));
        }
        let element = ready!(self.store.element_type(ty));
        let (mut results, mut kept) = (Operands::new(), Vec::new());
        for index in 0..node.len as usize {
            let result = self.apply(operands[0], self.store.item(&node, index), operands[2])?;
            if op == Op::Foreach {
                results.push(result);
            } else if ready!(self.store.to_int(result)) != 0 {
                kept.push((list, index));
            }
        }
        Ok(Some(match op {
            Op::Foreach => self.store.list(element, &results, node.extra),
            _ => self.gather(element, kept.into_iter()),
        }))
    }

    /// A list of the given elements of other lists, which keep their spans.
    fn gather(&mut self, element: Ty, picks: impl Iterator<Item = (Val, usize)> + Clone) -> Val {
        let store = &mut self.store;
        let elements: Operands = picks.clone().map(|(list, at)| store.items(list)[at]).collect();
        let mut spans = 0;
        if !self.loader.compatible {
            let places: Vec<_> = picks.map(|(list, at)| store.value_span(list, at)).collect();
            spans = store.add_spans(&places);
        }
        store.list(element, &elements, spans)
    }

    fn fold_list(&mut self, op: Op, operands: &[Val]) -> Folded {
        let (store, list) = (&self.store, operands[0]);
        let elements = ready!(store.as_list(list));
        let mut element = ready!(store.element_type(store.node(list).ty));
        let position = |index: Val| {
            usize::try_from(store.as_int(index)?).ok().filter(|&index| index < elements.len())
        };
        // Each pick is a list and a range of its elements.
        let mut picks = smallvec::SmallVec::<[(Val, std::ops::Range<usize>); 4]>::new();
        match op {
            Op::Head | Op::Tail if elements.is_empty() => {
                return Err(bad_operand(format!("`{}` of an empty list", op.name())));
            }
            Op::Head => return Ok(Some(elements[0])),
            Op::Element => return Ok(position(operands[1]).map(|index| elements[index])),
            Op::Tail => picks.push((list, 1..elements.len())),
            Op::Slice => {
                for &index in ready!(store.as_list(operands[1])) {
                    let index = ready!(position(index));
                    picks.push((list, index..index + 1));
                }
            }
            Op::ListRemove => {
                let removed = ready!(store.as_list(operands[1]));
                let removed: FxHashSet<_> =
                    removed.iter().filter_map(|&it| Comparable::of(store, it)).collect();
                for (index, &candidate) in elements.iter().enumerate() {
                    if Comparable::of(store, candidate).is_none_or(|it| !removed.contains(&it)) {
                        picks.push((list, index..index + 1));
                    }
                }
            }
            _ => {
                let mut parts = operands;
                if op == Op::ListFlatten {
                    let Some(inner) = store.element_type(element) else { return Ok(Some(list)) };
                    (parts, element) = (elements, inner);
                }
                for &part in parts {
                    picks.push((part, 0..ready!(store.as_list(part)).len()));
                }
            }
        }
        check_length("the list", picks.iter().map(|(_, range)| range.len() as u128).sum())?;
        let picks = picks.iter().flat_map(|(list, range)| range.clone().map(|at| (*list, at)));
        Ok(Some(self.gather(element, picks)))
    }
}

/// Byte order, except that a longer run of digits sorts later: `A9` before `A10`.
fn numeric_order(a: &[u8], b: &[u8]) -> Ordering {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let start = common - a[..common].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    match (digits(&a[start..]), digits(&b[start..])) {
        (0, _) | (_, 0) => a.cmp(b),
        (first, second) => first.cmp(&second).then_with(|| a.cmp(b)),
    }
}

//! Running loops and multiclasses. Their statements are read once, into entries, and each turn
//! substitutes its variables into a copy of those.

use std::rc::Rc;

use super::body::{Arguments, Bindings};
use super::scope::Template;
use super::{Evaluator, Result, error, locate};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Layer;
use crate::source::Span;
use crate::store::{Body, Check, History, Kind, Op, Param, SiteKind, Sym, Val};
use crate::syntax::Rule;

/// A statement that waits for its variables.
#[derive(Clone)]
pub(super) enum Entry {
    Def(Body),
    Check(Check),
    Loop(Box<Loop>),
}

/// A `foreach`, or without a variable, a branch of an `if`.
#[derive(Clone)]
pub(super) struct Loop {
    pub span: Span,
    pub variable: Option<Sym>,
    pub list: Val,
    pub entries: Vec<Entry>,
}

pub(super) struct Multiclass {
    pub span: Span,
    pub params: Vec<Param>,
    /// `Multiclass::NAME`
    pub name_var: Sym,
    pub entries: Rc<Vec<Entry>>,
    pub layer: Layer,
}

struct Expansion {
    bindings: Bindings,
    /// Whether every loop must run now.
    is_final: bool,
    /// The multiclass's name in a `defm`, and its arguments' entry in the trail.
    defm: Option<(Span, u32)>,
}

/// Where entries go: into a list, or with `None`, into the finished records.
type Sink<'s> = Option<&'s mut Vec<Entry>>;

impl Evaluator<'_> {
    /// Hands a statement that was just read to whatever encloses it, or carries it out.
    pub(super) fn add(&mut self, entry: Entry) -> Result<()> {
        if let Some(entries) = self.loops.last_mut() {
            entries.push(entry);
            return Ok(());
        }
        let is_final = self.multiclass.is_none();
        let mut kept = Vec::new();
        let sink = (!is_final).then_some(&mut kept);
        match entry {
            Entry::Loop(it) => {
                self.check_size(&it)?;
                self.run_loop(
                    &it,
                    &mut Expansion { bindings: Bindings::new(), is_final, defm: None },
                    sink,
                )?;
            }
            entry => self.deliver(entry, sink)?,
        }
        self.add_to_multiclass(kept);
        Ok(())
    }

    pub(super) fn add_to_multiclass(&mut self, entries: Vec<Entry>) {
        if let Some(open) = self.multiclass.and_then(|name| self.multiclasses.get_mut(&name)) {
            Rc::make_mut(&mut open.entries).extend(entries);
        }
    }

    fn deliver(&mut self, entry: Entry, sink: Sink<'_>) -> Result<()> {
        match (sink, entry) {
            (Some(entries), entry) => entries.push(entry),
            (None, Entry::Def(record)) => self.finish_def(record)?,
            (None, Entry::Check(check)) => self.run_check(check, None)?,
            // A loop waits only where there is a list to wait in.
            (None, Entry::Loop(_)) => {}
        }
        Ok(())
    }

    /// Reads `Multiclass<arguments>`, and adds its entries, with `name` as their `NAME`, to `out`.
    pub(super) fn instantiate_multiclass(
        &mut self,
        name: Val,
        is_final: bool,
        out: &mut Vec<Entry>,
    ) -> Result<()> {
        let token = self.expect(Rule::name)?;
        let multiclass = self.find_multiclass(token)?;
        let owner = Template::Multiclass(multiclass);
        let Arguments { pairs, passed } = self.arguments(owner, token.span)?;
        let mut bindings = self.bind(owner, &pairs);
        let Multiclass { name_var, entries, .. } = &self.multiclasses[&multiclass];
        bindings.push((*name_var, name));
        let entries = Rc::clone(entries);
        let defm = Some((token.span, self.store.add_arguments(passed.into())));
        let result = self.expand(&entries, &mut Expansion { bindings, is_final, defm }, Some(out));
        result.map_err(|error| match error.span() {
            Some(span)
                if span != token.span
                    && error.secondary().iter().all(|it| it.span != token.span) =>
            {
                error.with_secondary(token.span, "made by this defm")
            }
            _ => locate(error, token.span),
        })
    }

    /// Calls `visit` on each def in `entries`, those in loops included.
    pub(super) fn each_def(
        &mut self,
        entries: &mut [Entry],
        visit: &mut impl FnMut(&mut Self, &mut Body) -> Result<()>,
    ) -> Result<()> {
        entries.iter_mut().try_for_each(|entry| match entry {
            Entry::Def(record) => visit(self, record),
            Entry::Loop(inner) => self.each_def(&mut inner.entries, visit),
            Entry::Check(_) => Ok(()),
        })
    }

    #[inline]
    pub(super) fn count_step(&mut self) -> Result<()> {
        self.iterations += 1;
        if self.iterations <= limits::ITERATIONS { Ok(()) } else { Err(too_many_turns()) }
    }

    /// An operator may read the whole of a long string or list, which counts as many turns.
    #[inline]
    pub(super) fn count_reading(&mut self, operands: &[Val]) -> Result<()> {
        for &operand in operands {
            let bytes = self.store.as_bytes(operand).map_or(0, <[u8]>::len);
            let elements = self.store.as_list(operand).map_or(0, <[Val]>::len);
            self.iterations += (bytes / 256 + elements / 16) as u64;
        }
        if self.iterations <= limits::ITERATIONS { Ok(()) } else { Err(too_many_turns()) }
    }

    /// Refuses at once a nest of loops that is sure to break a limit.
    fn check_size(&self, it: &Loop) -> Result<()> {
        match self.least_work(it) {
            (_, defs) if defs > limits::DEFS as u64 => Err(too_many_defs().at(it.span)),
            (turns, _) if turns > limits::ITERATIONS => Err(too_many_turns().at(it.span)),
            _ => Ok(()),
        }
    }

    /// The turns and the defs of a loop, leaving out any inner loop whose list is not known yet.
    fn least_work(&self, it: &Loop) -> (u64, u64) {
        let (turns, defs) = it.entries.iter().fold((1_u64, 0_u64), |(turns, defs), entry| {
            let more = match entry {
                Entry::Def(_) => (0, 1),
                Entry::Check(_) => (0, 0),
                Entry::Loop(inner) => self.least_work(inner),
            };
            (turns.saturating_add(more.0), defs.saturating_add(more.1))
        });
        let len = self.store.as_list(it.list).map_or(0, |list| list.len() as u64);
        (turns.saturating_mul(len), defs.saturating_mul(len))
    }

    fn expand(&mut self, entries: &[Entry], how: &mut Expansion, mut sink: Sink<'_>) -> Result<()> {
        for entry in entries {
            let expanded = match entry {
                Entry::Loop(inner) => {
                    self.deeper(|this| this.run_loop(inner, how, sink.as_deref_mut()))
                        .map_err(|error| locate(error, inner.span))?;
                    continue;
                }
                Entry::Check(check) => {
                    let (mut check, mut pass) = (*check, self.pass(&how.bindings));
                    for val in check.condition.iter_mut().chain([&mut check.message]) {
                        *val = self
                            .resolve_alone(*val, &mut pass)
                            .map_err(|it| locate(it, check.span))?;
                    }
                    Entry::Check(check)
                }
                Entry::Def(template) => {
                    let mut record = template.clone();
                    if let Some((span, arguments)) = how.defm {
                        record.sites = self.store.add_site(record.sites, span, SiteKind::Defm);
                        if !self.loader.compatible {
                            record.history = self.store.after_inherit(
                                record.history,
                                History::default(),
                                arguments,
                            );
                        }
                    }
                    self.substitute_record(&mut record, &how.bindings)?;
                    Entry::Def(record)
                }
            };
            let size = match &expanded {
                Entry::Def(record) => size_of_val(&record.values[..]),
                _ => 0,
            };
            self.count_waiting(&sink, size)?;
            self.deliver(expanded, sink.as_deref_mut())?;
        }
        Ok(())
    }

    fn count_waiting(&mut self, sink: &Sink<'_>, field_bytes: usize) -> Result<()> {
        self.waiting += if sink.is_some() { 2 * size_of::<Entry>() + field_bytes } else { 0 };
        if self.waiting <= limits::ARENA_BYTES {
            return Ok(());
        }
        let message = "the defs in multiclasses and loops take more than the limit of 384 MiB";
        Err(Diagnostic::error("limit-exceeded", message))
    }

    fn run_loop(&mut self, it: &Loop, how: &mut Expansion, mut sink: Sink<'_>) -> Result<()> {
        let list = self.loop_list(it, how).map_err(|error| locate(error, it.span))?;
        if self.store.as_list(list).is_none() {
            let Some(waiting) = sink.filter(|_| !how.is_final) else {
                let (what, val) = match (it.variable, self.store.kind(list)) {
                    (None, Some(Kind::Op(Op::If))) => {
                        ("condition of this `if`", self.store.items(list)[0])
                    }
                    _ => ("list of this `foreach`", list),
                };
                let message =
                    format!("the {what} cannot be evaluated: `{}`", self.store.brief(val));
                return Err(error("unresolved-value", it.span, message));
            };
            let mut entries = Vec::new();
            self.expand(&it.entries, how, Some(&mut entries))?;
            waiting.push(Entry::Loop(Box::new(Loop { list, entries, ..*it })));
            return self.count_waiting(&Some(waiting), 0);
        }
        let (node, outer) = (*self.store.node(list), how.bindings.len());
        for index in 0..node.len as usize {
            how.bindings.extend(it.variable.map(|name| (name, self.store.item(&node, index))));
            self.count_step()
                .and_then(|()| self.expand(&it.entries, how, sink.as_deref_mut()))
                .map_err(|error| locate(error, it.span))?;
            how.bindings.truncate(outer);
        }
        Ok(())
    }

    fn loop_list(&mut self, it: &Loop, how: &Expansion) -> Result<Val> {
        let mut pass = self.pass(&how.bindings);
        let list = self.resolve_alone(it.list, &mut pass)?;
        if !how.is_final || self.store.kind(list) != Some(Kind::Op(Op::If)) {
            return Ok(list);
        }
        // The condition must be settled now, `!exists` and all. The branches may still wait.
        let (node, mut pass) = (*self.store.node(list), self.final_pass(&how.bindings));
        let condition = self.resolve_alone(self.store.item(&node, 0), &mut pass)?;
        let operands = [condition, self.store.item(&node, 1), self.store.item(&node, 2)];
        self.fold(Op::If, node.ty, &operands, 0, false)
    }
}

fn too_many_turns() -> Diagnostic {
    let message = format!("evaluation takes more than the limit of {} steps", limits::ITERATIONS);
    Diagnostic::error("limit-exceeded", message)
}

fn too_many_defs() -> Diagnostic {
    let message = format!("this statement makes more than the limit of {} defs", limits::DEFS);
    Diagnostic::error("limit-exceeded", message)
}

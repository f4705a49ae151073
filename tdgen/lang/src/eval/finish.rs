//! Substituting into whole records, and the last pass that turns one into a def.

use super::resolve::{Binding, Pass};
use super::scope::Template;
use super::{Evaluator, Result, Subject, error, locate};
use crate::diagnostic::{Diagnostic, Level};
use crate::limits;
use crate::source::Layer;
use crate::store::{AncestryId, Body, Check, DefData, DefId, Kind, Piece, Sym, Ty, Val};

/// A `Class<arguments>` value. Equal ones share one def.
pub(super) struct Instance {
    hash: u64,
    val: Val,
    def: Option<DefId>,
}

/// How many places an error shows of the class values that it arose in.
const SHOWN_PLACES: usize = 6;

impl Evaluator<'_> {
    pub(super) fn anonymous_name(&mut self) -> Val {
        self.anonymous_names += 1;
        self.store.make(Kind::AnonymousName, Ty::STRING, &[], self.anonymous_names - 1)
    }

    pub(super) fn anonymous_text(&mut self, number: u32) -> Val {
        let prefix = self.store.string(b"anonymous_");
        let number = self.store.string(itoa::Buffer::new().format(number).as_bytes());
        self.store.concat(prefix, number)
    }

    fn next_anonymous_text(&mut self) -> Val {
        self.anonymous_names += 1;
        self.anonymous_text(self.anonymous_names - 1)
    }

    fn plain_name(&self, record: &Body) -> Option<&str> {
        str::from_utf8(self.store.as_bytes(record.name).filter(|_| !record.anonymous)?).ok()
    }

    pub(super) fn record_label(&self, record: &Body) -> String {
        self.plain_name(record).map_or("this def".into(), |name| format!("`{name}`"))
    }

    /// Adds `record`, and the statements that led to it, to an error that arose in it.
    pub(super) fn explain(&self, error: Diagnostic, record: &Body) -> Diagnostic {
        if error.secondary().len() >= SHOWN_PLACES {
            return error;
        }
        let (error, name) = (locate(error, record.span), self.plain_name(record));
        self.store.explain(self.sources, error, name, record.span, record.sites)
    }

    /// [`Self::explain`], for an error in the field at `index`.
    #[cold]
    fn explain_field(&self, mut error: Diagnostic, record: &Body, index: usize) -> Diagnostic {
        let name = self.store[record.layout].fields[index].name;
        if let Some(origin) = self.store.origin(record.history, name)
            && error.span().is_none()
        {
            let shares_line = self.on_line_of(record.span.start, origin) == origin;
            error = match shares_line {
                true => error.at(origin),
                false => {
                    let label = format!("`{}` gets its value here", self.store.name(name));
                    error.at(record.span).with_secondary(origin, label)
                }
            };
        }
        self.explain(error, record)
    }

    pub(super) fn substitute_record(
        &mut self,
        record: &mut Body,
        bindings: &[Binding],
    ) -> Result<()> {
        let mut pass = self.pass(bindings);
        self.on_behalf_of(Subject::Unfinished, |this| {
            record.name =
                this.resolve(record.name, &mut pass).map_err(|it| this.explain(it, record))?;
            let (mask, mut next) = (pass.mask, 0);
            while let Some(skipped) =
                record.values[next..].iter().position(|it| it.may_mention(mask))
            {
                let index = next + skipped;
                record.values[index] =
                    this.resolve_field(record, index, record.values[index], &mut pass)?;
                next = index + 1;
            }
            this.resolve_checks(record, &mut pass)
        })
    }

    #[inline]
    fn resolve_field(
        &mut self,
        record: &Body,
        index: usize,
        old: Val,
        pass: &mut Pass<'_>,
    ) -> Result<Val> {
        let cast = self.resolve(old, pass).and_then(|new| {
            if new == old {
                return Ok(old);
            }
            let field = self.store[record.layout].fields[index];
            self.cast_for_field(new, field.ty).ok_or_else(|| {
                let (name, ty) = (self.store.name(field.name), self.store.type_name(field.ty));
                let message =
                    format!("field `{name}` has type `{ty}`, but becomes {}", self.describe(new));
                Diagnostic::error("type-mismatch", message)
            })
        });
        cast.map_err(|error| self.explain_field(error, record, index))
    }

    fn resolve_checks(&mut self, record: &mut Body, pass: &mut Pass<'_>) -> Result<()> {
        let mut resolve_all = || {
            for is_assertion in [true, false] {
                for check in
                    record.checks.iter_mut().filter(|it| it.condition.is_some() == is_assertion)
                {
                    for val in check.condition.iter_mut().chain([&mut check.message]) {
                        *val = self.resolve(*val, pass)?;
                    }
                }
            }
            self.check_limits()
        };
        resolve_all().map_err(|error| self.explain(error, record))
    }

    /// Completes a `def`, and makes it visible.
    pub(super) fn finish_def(&mut self, mut record: Body) -> Result<()> {
        let numbered = self.store.kind(record.name) == Some(Kind::AnonymousName);
        let number = numbered.then(|| self.store.node(record.name).extra);
        if !record.name.is_string() {
            let mut pass = self.final_pass(&[]);
            record.name = self
                .resolve_alone(record.name, &mut pass)
                .map_err(|it| self.explain(it, &record))?;
        }
        if !record.name.is_string() {
            let message =
                format!("the name `{}` cannot be evaluated", self.store.brief(record.name));
            return Err(self.explain(Diagnostic::error("unresolved-value", message), &record));
        }
        let (mut name, mut renamed) = (self.store.intern_string(record.name), None);
        while let Some(first) = self.store[name].def {
            let first = &self.store[first];
            if let Some(number) = number {
                record.name = self.next_anonymous_text();
                (name, renamed) =
                    (self.store.intern_string(record.name), Some((number, record.name)));
            } else if self.may_shadow(first.layer) {
                break;
            } else {
                let first = self.store.outermost_defm(first.sites).unwrap_or(first.span);
                let error = self.duplicate("a def", name, record.span, None);
                let label = format!("the first `{}` is here", self.store.name(name));
                return Err(self.explain(error, &record).with_secondary(first, label));
            }
        }
        let id = self.last_pass(&mut record, name, renamed)?;
        self.check_concrete(&record)?;
        self.run_checks(&record)?;
        for index in 0..self.defsets.len() {
            let defset = &mut self.defsets[index];
            if !self.store.is_a(self.store[record.ancestry].ty, defset.element) {
                let (set, ty) =
                    (self.store.name(defset.name), self.store.type_name(defset.element));
                let message = format!("defset `{set}` holds only `{ty}` defs, and this is not one");
                let error = Diagnostic::error("type-mismatch", message)
                    .with_secondary(defset.span, "the defset");
                return Err(self.explain(error, &record));
            }
            defset.defs.push(id);
        }
        self.publish(id);
        Ok(())
    }

    /// Resolves each field against the others, and stores the values.
    fn last_pass(
        &mut self,
        record: &mut Body,
        name: Sym,
        renamed: Option<(u32, Val)>,
    ) -> Result<DefId> {
        if self.store.defs.len() >= limits::DEFS {
            let message = format!("there are more than the limit of {} defs", limits::DEFS);
            return Err(self.explain(Diagnostic::error("limit-exceeded", message), record));
        }
        let id = DefId(self.store.defs.len() as u32);
        let Body { span, layout, ancestry, history, sites, anonymous, .. } = *record;
        let (order, values, layer) = (u32::MAX, None, self.layer);
        self.store.defs.push(DefData {
            name,
            span,
            layout,
            ancestry,
            history,
            sites,
            order,
            values,
            anonymous,
            layer,
        });

        let slot = self.finishing.len();
        self.finishing.push((id, std::mem::take(&mut record.values)));
        let mut pass = self.field_pass(slot, layout);
        pass.renamed = renamed;
        let result = self.on_behalf_of(Subject::Def(id), |this| {
            let mut next = 0;
            while let Some(skipped) =
                this.finishing[slot].1[next..].iter().position(|it| it.is_open())
            {
                let index = next + skipped;
                let old = this.finishing[slot].1[index];
                this.finishing[slot].1[index] =
                    this.resolve_field(record, index, old, &mut pass)?;
                next = index + 1;
            }
            this.resolve_checks(record, &mut pass)
        });
        record.values = self.finishing.pop().map_or_else(Vec::new, |(_, values)| values);
        self.store.store_values(id, &record.values);
        result.map(|()| id)
    }

    fn publish(&mut self, id: DefId) {
        let name = self.store[id].name;
        self.store[id].order = self.store.finished.len() as u32;
        self.store.finished.push(id);
        if let Some(shadowed) = self.store[name].def.replace(id)
            && self.store[shadowed].layer == Layer::Prelude
        {
            self.store.shadowed_defs.insert(name, shadowed);
        }
    }

    fn check_concrete(&mut self, record: &Body) -> Result<()> {
        for (index, &val) in record.values.iter().enumerate().filter(|(_, val)| val.is_open()) {
            let field = self.store[record.layout].fields[index];
            if field.is_loose || self.is_concrete(val) || self.is_encoding(val, record) {
                continue;
            }
            let (name, owner) = (self.store.name(field.name), self.record_label(record));
            let message = match self.why_stuck(val, record) {
                Some(reason) => format!("field `{name}` of {owner} has no value: {reason}"),
                None => format!(
                    "field `{name}` of {owner} cannot be evaluated: `{}`",
                    self.store.brief(val)
                ),
            };
            let error = Diagnostic::error("unresolved-value", message);
            // Other fields that depend on this one would only repeat the news.
            return self.report(self.explain_field(error, record, index));
        }
        Ok(())
    }

    /// Whether `val` is `bits` whose unknown bits only refer to fields.
    fn is_encoding(&self, val: Val, record: &Body) -> bool {
        let store = &self.store;
        let is_field =
            |val| store.as_var(val).is_some_and(|it| store[record.layout].position(it).is_some());
        store.kind(val) == Some(Kind::Bits)
            && store.items(val).iter().all(|&item| match store.piece(item) {
                Piece::Slice { whole, .. } => is_field(whole),
                Piece::Single(bit) => store.as_var(bit).is_some() || self.is_concrete(bit),
                Piece::Known { .. } | Piece::Unset { .. } => true,
            })
    }

    /// The commonest reasons why a value stays unfinished, in words.
    fn why_stuck(&self, val: Val, record: &Body) -> Option<String> {
        use crate::store::Op;
        let store = &self.store;
        if !val.is_open() {
            return None;
        }
        let (node, items) = (store.node(val), store.items(val));
        if let Some(reason) = items.iter().find_map(|&item| self.why_stuck(item, record)) {
            return Some(reason);
        }
        match node.kind {
            Kind::Var => {
                let name = Sym(node.extra);
                let is_unset = record.values[store[record.layout].position(name)?] == Val::UNSET;
                let problem = if is_unset { "is unset" } else { "has no value either" };
                Some(format!("it needs `{}`, which {problem}", store.name(name)))
            }
            Kind::Op(Op::Cast) if !items[0].is_open() => Some(format!(
                "`{}` does not fit in `{}`",
                store.brief(items[0]),
                store.type_name(node.ty)
            )),
            Kind::Op(Op::Element) => {
                let (len, index) = (store.as_list(items[0])?.len(), store.as_int(items[1])?);
                Some(format!("a list of length {len} has no element {index}"))
            }
            _ => None,
        }
    }

    fn run_checks(&mut self, record: &Body) -> Result<()> {
        record.checks.iter().try_for_each(|&check| self.run_check(check, Some(record)))
    }

    pub(super) fn run_check(&mut self, check: Check, record: Option<&Body>) -> Result<()> {
        let text = |this: &Self, message: Val| match this.store.as_bytes(message) {
            Some(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            None => this.store.brief(message),
        };
        let Check { span, condition, message } = check;
        let diagnostic = match condition.map(|condition| (condition, self.store.to_int(condition)))
        {
            Some((_, Some(0))) => error(
                "assertion-failed",
                span,
                format!("assertion failed: {}", text(self, message)),
            ),
            Some((_, Some(_))) => return Ok(()),
            Some((condition, None)) => {
                let message = format!(
                    "`assert` needs a known bit or number, not {}",
                    self.describe(condition)
                );
                error("unresolved-value", span, message)
            }
            None => {
                let mut pass = self.final_pass(&[]);
                let message =
                    self.resolve_alone(message, &mut pass).map_err(|it| locate(it, span))?;
                if message.is_string() {
                    return self.report(
                        Diagnostic::new(Level::Note, "dump", text(self, message)).at(span),
                    );
                }
                error(
                    "type-mismatch",
                    span,
                    format!("`dump` needs a string, not {}", self.describe(message)),
                )
                .with_help("`!repr` turns any value into a string")
            }
        };
        self.report(match record {
            Some(record) => self.explain(diagnostic, record),
            None => diagnostic,
        })
    }

    /// The value `Class<arguments>`, where `ty` is the class's type. It becomes a def as soon as no
    /// argument has a variable in it.
    pub(super) fn instance(&mut self, ty: Ty, pairs: &[Val], place: u32) -> Result<Val> {
        self.count_step()?;
        let mix = |hash: u64, part: u64| {
            (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash =
            pairs.iter().fold(mix(0, ty.0.into()), |hash, &it| mix(hash, self.store.hash(it)));
        let hash = hash ^ hash >> 32;
        let store = &self.store;
        let known = self.instances.find(hash, |it| {
            it.hash == hash && store.node(it.val).ty == ty && {
                let items = store.items(it.val);
                items.len() == pairs.len()
                    && items.iter().zip(pairs).all(|(&a, &b)| store.same(a, b))
            }
        });
        let val = match known {
            Some(&Instance { def: Some(def), .. }) => return Ok(Val::def(def)),
            Some(known) => known.val,
            None => {
                let val = self.store.make(Kind::Instance, ty, pairs, place);
                self.instances.insert_unique(hash, Instance { hash, val, def: None }, |it| it.hash);
                val
            }
        };
        for mut argument in pairs.iter().copied() {
            // A variable that `!and` or `!or` is about to drop does not count.
            if argument.may_mention(Val::EAGER) {
                argument = self.substitute(argument, &[])?;
            }
            if self.has_free_variable(argument) {
                return Ok(val);
            }
        }
        self.instantiating.push(ty);
        let def = self.deeper(|this| this.instantiate(val, pairs));
        self.instantiating.pop();
        let def = def?;
        if let Some(instance) = self.instances.find_mut(hash, |it| it.val == val) {
            instance.def = Some(def);
        }
        Ok(Val::def(def))
    }

    fn instantiate(&mut self, instance: Val, pairs: &[Val]) -> Result<DefId> {
        let class = self.store.classes_of(self.store.node(instance).ty).unwrap_or_default()[0];
        let mut record = self.class_body(class).clone();
        self.store[record.layout].shared = true;
        record.span = self.store.value_span(instance, 0).unwrap_or(record.span);
        record.anonymous = true;
        record.name = self.next_anonymous_text();
        record.ancestry = self.store.extend_ancestry(AncestryId::NONE, class);
        self.substitute_record(&mut record, &self.bind(Template::Class(class), pairs))?;
        let mut name = self.store.intern_string(record.name);
        while self.store[name].def.is_some() {
            record.name = self.next_anonymous_text();
            name = self.store.intern_string(record.name);
        }
        let id = self.last_pass(&mut record, name, None)?;
        self.publish(id);
        self.run_checks(&record).map(|()| id)
    }
}

//! How each record came to be: the assignments that it took, and the statements that made it.
//!
//! Both are linked lists that grow at the head, so a def shares nearly all of them with its
//! classes and its siblings. They are walked only when somebody asks.

use super::{ClassId, Store, Sym};
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};

/// The newest event of a record, counted from 1; 0 if there is none.
#[derive(Clone, Copy, Default)]
pub(crate) struct History(u32);

/// The outermost site of a def, counted from 1; 0 if there is none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sites(u32);

/// A declaration or `let`.
pub(crate) struct Set {
    pub field: Sym,
    pub span: Span,
    pub value_span: Span,
    /// The variable that the value is, if it is nothing more.
    pub var: Option<Sym>,
    pub bits: Option<Box<[u32]>>,
    pub class: Option<ClassId>,
    pub declares: bool,
}

/// A template argument, as it was passed.
pub(crate) struct Passed {
    pub param: Sym,
    pub span: Span,
    /// The variable that the argument is, if it is nothing more.
    pub var: Option<Sym>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SiteKind {
    Defm,
    Foreach,
}

#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub span: Span,
    pub kind: SiteKind,
    inner: Sites,
}

#[derive(Clone, Copy)]
enum Event {
    Set(u32),
    /// A class's history, or for a multiclass none, with the arguments that were passed.
    Inherit(History, u32),
}

#[derive(Default)]
pub(super) struct Trail {
    events: Vec<(History, Event)>,
    sets: Vec<Set>,
    arguments: Vec<Box<[Passed]>>,
    sites: Vec<Site>,
}

impl Trail {
    fn add(&mut self, earlier: History, event: Event) -> History {
        self.events.push((earlier, event));
        History(self.events.len() as u32)
    }

    fn newest_first(&self, mut history: History) -> impl Iterator<Item = Event> {
        std::iter::from_fn(move || {
            let (earlier, event) = self.events[history.0.checked_sub(1)? as usize];
            history = earlier;
            Some(event)
        })
    }

    fn collect_sets<'a>(&'a self, history: History, field: Sym, found: &mut Vec<&'a Set>) {
        for event in self.newest_first(history) {
            match event {
                Event::Set(index) => {
                    found.extend(Some(&self.sets[index as usize]).filter(|set| set.field == field));
                }
                Event::Inherit(inherited, _) => self.collect_sets(inherited, field, found),
            }
        }
    }

    /// It passes over the newest assignments, as many as `skipped` says.
    fn origin(
        &self,
        history: History,
        field: Sym,
        skipped: &mut usize,
    ) -> Option<(Span, Option<Sym>)> {
        let mut later_arguments = Vec::new();
        let mut origin = self.newest_first(history).find_map(|event| match event {
            Event::Set(index) => {
                let set = &self.sets[index as usize];
                let is_wanted = set.field == field && *skipped == 0;
                *skipped = skipped.saturating_sub((set.field == field).into());
                is_wanted.then_some((set.value_span, set.var))
            }
            Event::Inherit(inherited, arguments) => {
                later_arguments.push(&self.arguments[arguments as usize]);
                self.origin(inherited, field, skipped)
            }
        })?;
        for arguments in later_arguments.into_iter().rev() {
            if let Some(passed) = arguments.iter().find(|passed| Some(passed.param) == origin.1) {
                origin = (passed.span, passed.var);
            }
        }
        Some(origin)
    }
}

impl Store {
    /// Stores `set`, and gives the index by which records take it.
    pub fn add_set(&mut self, set: Set) -> u32 {
        self.trail.sets.push(set);
        self.trail.sets.len() as u32 - 1
    }

    /// Stores `arguments`, and gives the index by which records take them.
    pub fn add_arguments(&mut self, arguments: Box<[Passed]>) -> u32 {
        self.trail.arguments.push(arguments);
        self.trail.arguments.len() as u32 - 1
    }

    pub fn after_set(&mut self, history: History, set: u32) -> History {
        self.trail.add(history, Event::Set(set))
    }

    pub fn after_inherit(&mut self, history: History, from: History, arguments: u32) -> History {
        self.trail.add(history, Event::Inherit(from, arguments))
    }

    /// The assignments of `field`, oldest first.
    pub fn assignments(&self, history: History, field: Sym) -> Vec<&Set> {
        let mut found = Vec::new();
        self.trail.collect_sets(history, field, &mut found);
        found.reverse();
        found
    }

    /// Where the value of `field` was written, followed through template arguments.
    pub fn origin(&self, history: History, field: Sym) -> Option<Span> {
        self.earlier_origin(history, field, 0)
    }

    /// The same for the value that it had before so many assignments.
    pub fn earlier_origin(&self, history: History, field: Sym, mut skipped: usize) -> Option<Span> {
        self.trail.origin(history, field, &mut skipped).map(|(span, _)| span)
    }

    pub fn add_site(&mut self, inner: Sites, span: Span, kind: SiteKind) -> Sites {
        self.trail.sites.push(Site { span, kind, inner });
        Sites(self.trail.sites.len() as u32)
    }

    pub fn outermost_defm(&self, sites: Sites) -> Option<Span> {
        self.sites_of(sites).iter().rfind(|site| site.kind == SiteKind::Defm).map(|site| site.span)
    }

    fn outermost_site(&self, sites: Sites) -> Option<Site> {
        Some(self.trail.sites[sites.0.checked_sub(1)? as usize])
    }

    /// Innermost first.
    pub fn sites_of(&self, sites: Sites) -> Vec<Site> {
        let inward = |site: &Site| self.outermost_site(site.inner);
        let mut all: Vec<_> = std::iter::successors(self.outermost_site(sites), inward).collect();
        all.reverse();
        all
    }

    /// Adds a def and the `defm`s that led to it, apart from lines that are already shown.
    pub fn explain(
        &self,
        sources: &Sources,
        mut diagnostic: Diagnostic,
        name: Option<&str>,
        span: Span,
        sites: Sites,
    ) -> Diagnostic {
        let def = name.map_or("in this def".into(), |name| format!("in def `{name}`"));
        let defms = self.sites_of(sites).into_iter().filter(|site| site.kind == SiteKind::Defm);
        let defms = defms.map(|site| (site.span, "made by this defm".to_string()));
        let line = |span: Span| (sources.file(span).base, sources.line(span));
        for (span, message) in std::iter::once((span, def)).chain(defms) {
            let shown = diagnostic.secondary().iter().map(|label| label.span);
            if !shown.chain(diagnostic.span()).any(|other| line(other) == line(span)) {
                diagnostic = diagnostic.with_secondary(span, message);
            }
        }
        diagnostic
    }
}

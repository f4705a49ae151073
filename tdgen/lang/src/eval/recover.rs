//! Going on after an error, so that one load reports every independent mistake.
//!
//! The failed statement is skipped, and the names that it might have defined are remembered. A
//! later statement that trips over one of those is skipped in silence.

use rustc_hash::FxHashSet;

use super::{Evaluator, Result};
use crate::diagnostic::Diagnostic;
use crate::store::Sym;
use crate::syntax::{Rule, expectation};

const FOLLOW_ON: &str = "follow-on";

#[derive(Default)]
pub(super) struct Damage {
    /// Names that were not defined.
    names: FxHashSet<String>,
    /// Known parts of computed names that were not defined.
    fragments: Vec<String>,
    /// Classes and multiclasses that are incomplete.
    templates: FxHashSet<Sym>,
}

fn follow_on() -> Diagnostic {
    Diagnostic::error(FOLLOW_ON, "this follows from an earlier error")
}

impl Damage {
    /// A silent error, if an earlier one may be why there is no def or variable called `name`.
    pub fn explains(&self, name: &str) -> Option<Diagnostic> {
        let is_computed = self.fragments.iter().any(|fragment| name.contains(fragment));
        is_computed.then(follow_on).or_else(|| self.explains_exactly(name))
    }

    pub fn explains_exactly(&self, name: &str) -> Option<Diagnostic> {
        self.names.contains(name).then(follow_on)
    }

    #[inline]
    pub fn check(&self, template: Sym) -> Result<()> {
        if self.templates.contains(&template) { Err(follow_on()) } else { Ok(()) }
    }
}

impl Evaluator<'_> {
    pub(super) fn statement_or_recover(&mut self) -> Result<()> {
        // A loop or multiclass with a statement missing would mislead, so it fails as a whole.
        if self.multiclass.is_some() || !self.loops.is_empty() {
            return self.statement();
        }
        let (start, waiting) = (self.at, self.waiting);
        let is_multiclass =
            self.tokens.get(start + 1).is_some_and(|it| it.rule == Rule::multiclass_kw);
        let result = self.statement();
        // Only a multiclass keeps its defs waiting beyond its own end.
        if !is_multiclass {
            self.waiting = waiting;
        }
        let Err(error) = result else { return Ok(()) };
        let is_last = error.name() == "limit-exceeded" || self.errors >= crate::limits::ERRORS;
        if !self.loader.keep_going || is_last {
            return Err(error);
        }
        let end = self.tokens[start].after as usize;
        let missing = (start..end).find(|&index| expectation(self.tokens[index].rule).is_some());
        let syntax_error = missing.map(|index| self.syntax_error_at(index));
        let is_reported_by_caller =
            syntax_error.as_ref().is_some_and(|it| it.span() == error.span());
        // An enclosing `let` fails in the same way for each record in it.
        let is_repeat = self
            .diagnostics
            .iter()
            .any(|it| (it.name(), it.span()) == (error.name(), error.span()));
        if error.name() != FOLLOW_ON && !is_reported_by_caller && !is_repeat {
            self.report(error.clone())?;
        }
        if let Some(syntax_error) = syntax_error {
            return Err(syntax_error);
        }
        self.note_damage(start..end, error.name() == "duplicate-name");
        self.at = end;
        Ok(())
    }

    fn note_damage(&mut self, statement: std::ops::Range<usize>, is_duplicate: bool) {
        let mut index = statement.start;
        while index + 2 < statement.end {
            let [keyword, name, next] = [0, 1, 2].map(|offset| self.tokens[index + offset]);
            let word = self.sources.text(name.span).trim_matches('"').to_string();
            let known = self.store.find(word.as_bytes());
            let is_variable =
                name.rule == Rule::name && known.is_some_and(|it| self.store[it].is_variable);
            match (keyword.rule, name.rule) {
                (Rule::class_kw | Rule::multiclass_kw, _) => {
                    if !is_duplicate || self.at > index + 2 {
                        self.damage.templates.extend(known);
                    }
                    self.damage.names.insert(word);
                    // The defs of a multiclass are named by whatever instantiates it.
                    index = self.tokens[index - 1].after as usize - 1;
                }
                (Rule::defvar_kw | Rule::deftype_kw, _) => _ = self.damage.names.insert(word),
                (Rule::defset_kw, _) => {
                    let name = self.tokens[next.after as usize];
                    self.damage.names.insert(self.spelling(name).into());
                }
                (Rule::def_kw | Rule::defm_kw, Rule::name | Rule::string) if !is_variable => {
                    if keyword.rule == Rule::def_kw && next.rule != Rule::hash {
                        self.damage.names.insert(word);
                    } else {
                        self.damage.fragments.push(word);
                    }
                }
                (Rule::def_kw | Rule::defm_kw, Rule::name | Rule::operator) => {
                    self.damage.fragments.push(String::new());
                }
                _ => {}
            }
            index += 1;
        }
    }
}

//! How far each claim was checked, for `tdgen coverage` and `tdgen prove`.

use crate::model::Model;
use isel_tables::Place;
use std::fmt::Write;
use tdgen_lang::Def;

/// From the surest. A record has the last that any of its claims has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Proved,
    Sampled,
    /// It rests on what no description can state, for this reason.
    Trusted(String),
    /// It could be checked if the description said more.
    Unchecked(String),
}

impl Status {
    fn words(&self) -> (&'static str, &str) {
        match self {
            Self::Proved => ("proved", ""),
            Self::Sampled => ("sampled", "it is beyond the solver's budget"),
            Self::Trusted(why) => ("trusted", why),
            Self::Unchecked(why) => ("unchecked", why),
        }
    }
}

#[derive(Default)]
pub(crate) struct Report<'r> {
    pub(super) proved: usize,
    /// Each with what it is about.
    pub(super) others: Vec<(Status, Def<'r>, String)>,
}

pub(super) fn locate<'r>(model: &Model<'r>, def: Def<'r>, subject: &str) -> String {
    let Place { file, line } = model.place(def);
    format!("{}:{line}: {subject}", model.files()[usize::from(file)])
}

impl<'r> Report<'r> {
    pub fn describe(&self, model: &Model<'r>) -> String {
        let (proved, all) = (self.proved, self.proved + self.others.len());
        let of_kind =
            |kind| self.others.iter().filter(move |(status, ..)| status.words().0 == kind);
        let kinds = ["sampled", "trusted", "unchecked"];
        let [sampled, trusted, unchecked] = kinds.map(|kind| of_kind(kind).count());
        let share = (100 * proved).checked_div(all).unwrap_or(100);
        let mut text = format!(
            "{all} rules and templates: {proved} proved ({share}%), {sampled} sampled, {trusted} trusted, {unchecked} unchecked\n"
        );
        for (status, def, subject) in kinds.into_iter().flat_map(of_kind) {
            let (kind, why) = status.words();
            _ = writeln!(text, "  {kind}: {}: {why}", locate(model, *def, subject));
        }
        text
    }
}

//! Reads a triple: the architecture that it chooses, and what its other words ask for.

use super::vocabulary::{ENVIRONMENTS, SYSTEMS, Treatment, treatment};
use super::{Answer, answer};
use crate::error::Error;
use isel_tables::options::SettingKind;
use isel_tables::{Architecture, FeatureId, Tables};

/// The first word of the host's triple.
pub const HOST: &str = std::env::consts::ARCH;

/// The index of the architecture that a triple, or its first word, names.
pub fn find_architecture(tables: &Tables, triple: &str) -> Option<usize> {
    split(tables, triple).map(|(index, _)| index)
}

/// The same, with what follows that name.
fn split<'t>(tables: &Tables, triple: &'t str) -> Option<(usize, &'t str)> {
    let rest = |name: &&str| {
        triple.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    // A name may have a dash in it, so the longest one wins.
    let fit = |(index, mode): (usize, &Architecture)| {
        Some((index, mode.names.iter().filter_map(rest).min_by_key(|rest| rest.len())?))
    };
    tables.architectures.iter().enumerate().rev().filter_map(fit).min_by_key(|(_, rest)| rest.len())
}

/// An error about the triple, which is at the module's own if that was the one used.
pub fn triple_error(is_the_modules: bool, text: &[u8], message: String) -> Error {
    match memchr::memmem::find(text, b"target triple").filter(|_| is_the_modules) {
        Some(offset) => Error::located(isel_ir::Error::new(offset as u32, message), text),
        None => Error::new(message),
    }
}

#[derive(Default)]
pub(crate) struct Triple {
    /// An index into `Tables::architectures`.
    pub architecture: usize,
    pub features: Vec<FeatureId>,
    pub warnings: Vec<Error>,
}

impl Triple {
    /// `asked` takes the place of the module's triple or, if it is one word, of its first word.
    pub fn read(tables: &Tables, asked: Option<&str>, text: &[u8]) -> Result<Self, Error> {
        let stated = isel_ir::peek_triple(text);
        let Some(name) = asked.or(stated.as_deref()) else {
            let architecture = find_architecture(tables, HOST).unwrap_or(0);
            return Ok(Self { architecture, ..Self::default() });
        };
        let Some((architecture, mut rest)) = split(tables, name) else {
            let names: Vec<&str> = tables.architectures.iter().map(|mode| mode.names[0]).collect();
            let message = format!("there is no back end for `{name}`; try {}", names.join(", "));
            return Err(triple_error(asked.is_none(), text, message));
        };
        let (mode, mut shown) = (&tables.architectures[architecture], name);
        if let Some(stated) = stated.as_deref().filter(|_| rest.is_empty()) {
            // Of another machine's triple, only an environment that this one knows carries over.
            let is_known = |rest: &&str| {
                rest.rsplit('-').next().is_some_and(|last| mode.environments.contains(&last))
            };
            let foreign = || stated.find('-').map(|at| &stated[at..]).filter(is_known);
            rest = split(tables, stated).map(|own| own.1).or_else(foreign).unwrap_or("");
            shown = stated;
        }
        let place = |message| triple_error(Some(shown) == stated.as_deref(), text, message);
        let refuse = |why: String| Err(place(format!("`{shown}` is not supported: {why}")));

        let words: Vec<&str> = rest.split('-').skip(1).collect();
        if let Some(last) = words.last()
            && !mode.environments.is_empty()
            && !mode.environments.contains(last)
        {
            return refuse(format!("it must end in one of {}", mode.environments.join(", ")));
        }
        let mut triple = Self { architecture, ..Self::default() };
        let mut system = (!words.is_empty()).then_some("none");
        for (position, &word) in words.iter().enumerate() {
            let bare = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            let claims = |kind, word| matches!(answer(tables, kind, "", word), Answer::Accepted(_));
            let as_system = treatment(SYSTEMS, word);
            if let Answer::Accepted(features) =
                answer(tables, SettingKind::TripleEnvironment, "", word)
            {
                triple.features.extend(features);
            } else if claims(SettingKind::TripleSystem, bare)
                || as_system == Some(Treatment::Honoured)
            {
                system = Some(bare).filter(|&bare| bare != "unknown" && bare != "none").or(system);
            } else if !mode.environments.contains(&word) {
                match as_system.or(treatment(ENVIRONMENTS, word)) {
                    Some(Treatment::Refused(_)) => {
                        return refuse(format!("only ELF systems with the usual ABI are, and `{word}` has rules of its own"));
                    }
                    // The second word may be any vendor's name.
                    None if position > 0 => triple.warnings.push(place(format!(
                        "`{word}` in the triple is not known, so it is taken for an ordinary ELF system"
                    ))),
                    _ => {}
                }
            }
        }
        if let Some(Answer::Accepted(features)) =
            system.map(|system| answer(tables, SettingKind::TripleSystem, "", system))
        {
            triple.features.extend(features);
        }
        Ok(triple)
    }
}

//! What the command does with selection's observations: pictures, and the rules that never fired.

use crate::messages::say;
use crate::{Failure, pictures, write};
use isel_core::select::Observations;
use isel_core::tables::{Place, Tables};
use std::collections::BTreeSet;
use std::path::Path;

pub(crate) fn write_pictures(seen: &Observations, folder: &Path) -> Result<(), Failure> {
    for picture in &seen.pictures {
        let stem = folder.join(pictures::file_stem(picture));
        let mut files = vec![(stem.with_added_extension("dot"), pictures::dot(picture))];
        if picture.shapes.len() <= pictures::MAX_SVG_SHAPES {
            files.push((stem.with_added_extension("svg"), pictures::svg(picture)));
        } else {
            say(&format!("warning: {} has too many nodes for an SVG\n", stem.display()));
        }
        for (path, text) in files {
            write(&path, &text.into_bytes().into())?;
            say(&format!("Wrote {}\n", path.display()));
        }
    }
    Ok(())
}

/// Rules that one line makes for several types count as one, unless they have names.
pub(crate) fn unfired_rules(tables: &Tables, seen: &Observations) -> String {
    let shapes = tables.address_modes.iter().flat_map(|mode| mode.shapes);
    let selections = tables.rules.iter().chain(shapes).map(|rule| (rule.place, rule.name));
    let rewrites =
        tables.expansions.iter().map(|expansion| &expansion.rewrite).chain(tables.combines);
    let rules = selections.chain(rewrites.map(|rewrite| (rewrite.place, rewrite.name)));
    let all: BTreeSet<_> = rules.map(|(Place { file, line }, name)| (file, line, name)).collect();
    let unfired: Vec<_> = all.difference(&seen.fired).collect();
    let line = |&&(file, line, name): &&(u16, u32, &str)| {
        format!("{}:{line} {name}", tables.files[usize::from(file)]).trim_end().to_owned() + "\n"
    };
    format!(
        "{}{} of {} rules never fired\n",
        unfired.iter().map(line).collect::<String>(),
        unfired.len(),
        all.len()
    )
}

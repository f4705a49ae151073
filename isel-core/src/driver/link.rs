//! Links a program, and compiles the start-up code and the helpers that it turns out to need.

use super::runtime::Runtime;
use super::{Format, Inspection, Report, Unit, compile};
use crate::ir::Source;
use crate::options::{Flags, Options};
use isel_mc::ld::{self, Linked, Linker};
use std::collections::BTreeSet;

/// What messages call the object that holds them.
const RUNTIME: &str = "<runtime>";

/// `inputs` are names and bytes. Gives what `finish` makes of the program, or every error.
pub fn link<T>(
    options: &Options,
    asked: &ld::Options,
    inputs: &[(String, Vec<u8>)],
    report: &mut Report,
    finish: impl FnOnce(Linked<'_>) -> T,
) -> Result<T, Vec<String>> {
    let flags = Flags { function_sections: true, data_sections: true, ..options.flags.clone() };
    let options = Options { pic: Some(false), optimize: true, flags, ..options.clone() };
    let unit = Unit::read(&options, Source::of(b""), &|_| Ok(()), report)
        .map_err(|error| vec![error.message().into()])?;
    let mut linker = Linker::new(unit.subtarget(), asked);
    inputs.iter().for_each(|(name, bytes)| linker.add(name, bytes, false));

    // Compiling one helper may call for others.
    let mut tried = BTreeSet::new();
    while !linker.has_failed() {
        let wanted: Vec<_> =
            linker.missing().into_iter().filter(|name| tried.insert(name.clone())).collect();
        let Some(text) = Runtime::new(&unit).module(&wanted) else { break };
        let object = compile(
            &options,
            Source::of(text.as_bytes()),
            Format::Object,
            &Inspection::default(),
            &mut Report::default(),
        );
        let failed = |why: &str| {
            vec![format!("cannot compile one of {} for this machine: {why}", wanted.join(", "))]
        };
        let mut bytes = Vec::new();
        object
            .map_err(|error| failed(error.message()))?
            .write_to(&mut bytes)
            .map_err(|error| failed(&error.to_string()))?;
        linker.add(RUNTIME, &bytes, true);
    }
    linker.link().map(finish)
}

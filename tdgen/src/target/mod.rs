//! Reads the records of a target in stages, and gathers the tables.

use crate::Build;
use isel_tables::Tables;
use tdgen_lang::{Diagnostic, Records};

pub(crate) fn compile(
    _records: &Records,
    _options: &Build,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<&'static Tables> {
    diagnostics.push(Diagnostic::error("unsupported", "this build cannot make tables"));
    None
}

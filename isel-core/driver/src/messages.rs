//! What the command says on standard error.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use isel_core::Error;
use isel_core::driver::Report;
use isel_core::tables::Tables;
use std::io::{self, Write};
use std::time::Duration;

/// How much of a very long line is shown on each side of the place.
const CONTEXT_BYTES: usize = 200;

/// With standard error closed there is nobody to tell, so a failure is ignored.
pub(crate) fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn warning(file: &str, warning: &Error) -> String {
    let place =
        warning.line_column().map_or(String::new(), |(line, column)| format!(":{line}:{column}"));
    format!("{file}{place}: warning: {}\n", warning.message())
}

pub(crate) fn located(file: &str, text: &[u8], error: &Error) -> String {
    if let (Some(offset), None) = (error.offset(), error.line_column()) {
        return format!("{file}: error: at byte {offset}: {}\n", error.message());
    }
    at_offset(
        Level::ERROR,
        error.offset().map(|offset| (file, text, offset as u32)),
        error.message(),
    )
}

/// `FILE:LINE:COLUMN: error: MESSAGE`, and the line with the place marked.
pub(crate) fn at_offset(
    level: Level<'_>,
    place: Option<(&str, &[u8], u32)>,
    message: &str,
) -> String {
    let kind = if level == Level::ERROR { "error" } else { "warning" };
    let Some((file, text, offset)) = place else { return format!("{kind}: {message}\n") };
    let (line, column) = isel_ir::text::line_column(text, offset);
    let (before, after) = text.split_at(text.len().min(offset as usize));
    let before = &before[before.len() - (column - 1).min(CONTEXT_BYTES)..];
    let end = after.iter().take(CONTEXT_BYTES).take_while(|byte| !b"\r\n".contains(byte)).count();
    let (before, after) = (String::from_utf8_lossy(before), String::from_utf8_lossy(&after[..end]));
    let token = after.find([' ', ',', '(', ')']).unwrap_or(after.len());
    let source = format!("{before}{after}");
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + token);
    let snippet = Snippet::source(&source).line_start(line).annotation(mark);
    let excerpt = annotate_snippets::Group::with_level(level).element(snippet);
    let excerpt = Renderer::plain().render(&[excerpt]);
    format!("{file}:{line}:{column}: {kind}: {message}\n{excerpt}\n")
}

pub(crate) fn times(report: &Report) -> String {
    let total: Duration = report.times.iter().map(|entry| entry.1).sum();
    let mut text = String::from("Time in each phase, summed over threads:\n");
    for &(phase, time) in report.times.iter().chain([&("total", total)]) {
        let (milliseconds, share) =
            (time.as_secs_f64() * 1e3, time.div_duration_f64(total) * 100.0);
        text += &format!("{milliseconds:10.2} ms {share:5.1}%  {phase}\n");
    }
    text
}

pub(crate) fn processors_and_features(tables: &Tables) -> String {
    let mut text = format!("Processors of {}:\n", tables.name);
    for processor in tables.processors {
        text += &format!("  {}\n", processor.name);
    }
    text += "\nFeatures:\n";
    for feature in tables.features {
        text += format!("  {:16}{}", feature.name, feature.description).trim_end();
        text += "\n";
    }
    text
}

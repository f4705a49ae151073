//! Tests of the x86 description. They need a C compiler for x86-64.

mod audit;
mod encoding;
mod extending;
mod samples;

use isel_core::Target;
use std::fs;
use std::path::Path;
use std::process::Command;
use tdgen::{Build, Outcome};

/// Reads a description that adds `text` to X86.td, as a user's build script would.
fn read_extension(text: &str) -> Outcome {
    Build::from_text("Extension.td", format!("include \"X86.td\"\n{text}"))
        .builtin_files(isel_x86::TARGET.sources)
        .audit(isel_x86_support::audit)
        .compile()
}

fn extended_with(text: &str) -> Target {
    let outcome = read_extension(text);
    assert!(outcome.diagnostics().is_empty(), "{outcome}");
    Target { tables: outcome.tables().unwrap(), ..isel_x86::TARGET }
}

/// Writes `files` to `dir`, and runs the C compiler on them there.
fn cc(dir: &Path, files: &[(&str, &[u8])], flags: &[&str]) {
    let mut command = Command::new("cc");
    for (name, contents) in files {
        fs::write(dir.join(name), contents).unwrap();
        command.arg(name);
    }
    let output = command.args(flags).current_dir(dir).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && errors.is_empty(), "{errors}");
}

/// Links `files` and runs the program, which must succeed.
fn run(files: &[(&str, &[u8])]) {
    let dir = tempfile::tempdir().unwrap();
    cc(dir.path(), files, &["-O1", "-o", "program", "-lm"]);
    let output = Command::new(dir.path().join("program")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

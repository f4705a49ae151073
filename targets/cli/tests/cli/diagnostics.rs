//! Runs the examples of docs/diagnostics.md, and sees that the page has every name.

use crate::support::{Folder, repository};
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const PAGE: &str = include_str!("../../../../docs/diagnostics.md");

/// Each section's name and example.
fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    PAGE.split("\n### ").skip(1).map(|section| {
        let example = section.split_once("```diff\n").unwrap().1.split_once("```").unwrap().0;
        (section.lines().next().unwrap(), example)
    })
}

/// The exit status and the messages for the lines of an example that do not start with `omitted`.
fn run(name: &str, example: &str, omitted: char) -> (i32, String) {
    let lines = example.lines().filter(|line| !line.starts_with(omitted));
    let mut text: String = lines.map(|line| format!("{}\n", &line[1..])).collect();
    if !text.starts_with("include") && !text.starts_with("//") {
        text.insert_str(0, "include \"toy.td\"\n");
    }
    let usual = if name == "hole" { "tdgen coverage" } else { "tdgen check" };
    let command = text.lines().next().unwrap().strip_prefix("// ").unwrap_or(usual);
    let toy = fs::read_to_string(repository().join("tests/mistakes/toy.td")).unwrap();
    let folder = Folder::with(&[("Example.td", &text), ("toy.td", &toy)]);
    let output = folder.output(&format!("{command} Example.td"));
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn each_bad_example_gives_its_diagnostic_and_each_mended_one_none() {
    let mut failures = String::new();
    for (name, example) in examples() {
        let (status, messages) = run(name, example, '+');
        // llvm-tblgen's layout has no names.
        let is_classic = example.contains("--null-backend") && messages.contains("warning:");
        let is_named = is_classic || messages.contains(&format!("[{name}]"));
        if !is_named || status != i32::from(messages.contains("error[")) {
            failures += &format!("==== bad {name}: status {status}\n{messages}");
        }
        let (status, messages) = run(name, example, '-');
        if status != 0 || !messages.is_empty() {
            failures += &format!("==== mended {name}: status {status}\n{messages}");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

fn add_sources(folder: &Path, text: &mut String) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            add_sources(&path, text);
        } else if !path.ends_with("cli.rs") {
            *text += &fs::read_to_string(path).unwrap();
        }
    }
}

#[test]
fn the_page_has_the_names_that_the_source_has() {
    let mut source = String::new();
    for folder in ["tdgen/src", "tdgen/lang/src", "targets/x86/support/src"] {
        add_sources(&repository().join(folder), &mut source);
    }
    // A hyphenated word that is a first argument or a constant, or any word given to `Diagnostic`.
    let hyphenated = r#"(?:\(|&str =)\s*"([a-z0-9]+(?:-[a-z0-9]+)+)"[,;]"#;
    let plain = r#"(?:::error\(|::warning\(|Level::\w+,)\s*"([a-z]+)","#;
    let name = Regex::new(&format!("{hyphenated}|{plain}")).unwrap();
    let mut in_source: BTreeSet<_> =
        name.captures_iter(&source).map(|found| found.extract::<1>().1[0]).collect();
    // This one only marks what follows from another error, and is never shown.
    in_source.remove("follow-on");

    let mut on_page: BTreeSet<_> = examples().map(|(name, _)| name).collect();
    let table = PAGE.split_once("\n## The environment").unwrap().1;
    on_page.extend(table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()));
    let differing: Vec<_> = in_source.symmetric_difference(&on_page).collect();
    assert!(differing.is_empty(), "only in the source, or only on the page: {differing:?}");
}

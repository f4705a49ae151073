//! `tdgen check` and `tdgen coverage`. tests/mistakes/README.md says how its cases are judged.

use crate::support::{Folder, assert_has, repository};
use regex_lite::Regex;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TOY: &str = include_str!("../../../../tests/mistakes/toy.td");

fn cases(kind: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository().join("tests/mistakes").join(kind)).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() > 10);
    paths
}

fn check(case: &Path) -> (Option<i32>, Vec<Value>) {
    let output = Command::new(env!("CARGO_BIN_EXE_tdgen"))
        .args(["check", "--message-format=json", "-I"])
        .args([&repository().join("tests/mistakes"), case])
        .output()
        .unwrap();
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    (output.status.code(), lines.map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn rendered(diagnostics: &[Value]) -> String {
    diagnostics.iter().map(|each| each["rendered"].as_str().unwrap()).collect()
}

/// Whether a diagnostic points at a line of `case`, and has all the words outside quoted source.
fn blames(diagnostic: &Value, case: &Path, line: usize, words: &str) -> bool {
    let secondary = diagnostic["secondary"].as_array().unwrap();
    let mut spans = secondary.iter().chain([&diagnostic["span"]]);
    let labels = spans.clone().map(|span| &span["label"]);
    let parts = labels.chain(["message", "notes", "help"].map(|key| &diagnostic[key]));
    let text: String = parts.map(Value::to_string).collect();
    let has = |word| Regex::new(&format!(r"\b{word}\b")).unwrap().is_match(&text);
    spans.any(|span| span["line"] == line && span["file"] == case.to_str().unwrap())
        && words.split_whitespace().all(has)
}

#[test]
fn each_bad_case_is_blamed_at_its_marked_line() {
    let (marker, mut failures) = (Regex::new("// (error|warning):(.*)").unwrap(), String::new());
    for case in cases("bad") {
        let text = fs::read_to_string(&case).unwrap();
        let mut lines = (1..).zip(text.lines());
        let (line, found) =
            lines.find_map(|(at, text)| Some((at, marker.captures(text)?))).unwrap();
        let [level, words] = found.extract().1;
        let (status, diagnostics) = check(&case);
        let fits = |each: &Value| each["level"] == level && blames(each, &case, line, words);
        if status != Some((level == "error").into()) || !diagnostics.iter().any(fits) {
            failures += &format!("==== {}: {status:?}\n{}", case.display(), rendered(&diagnostics));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn good_cases_pass_in_silence() {
    for case in cases("good") {
        let (status, diagnostics) = check(&case);
        assert_eq!((status, &*rendered(&diagnostics)), (Some(0), ""), "{}", case.display());
    }
}

fn toy_with(text: &str) -> Folder {
    Folder::with(&[("toy.td", TOY), ("a.td", &format!("include \"toy.td\"\n{text}"))])
}

#[test]
fn one_run_reports_mistakes_of_every_stage() {
    let folder = toy_with(
        r#"def A : AlluRR<0x80, "a", mulhs>;
        def : Pat<(mulhs GPR:$a, 1), (A $a, $a)>;
        def B : AluRR<0x02, "b", mulhu>;
        def : Pat<(not GPR:$a), (XORI $a)>;
        def : Pat<(smin GPR:$a, 5000), (ADDI $a, 5000)>;"#,
    );
    let messages = folder.messages(1, "tdgen check a.td");
    for name in ["unknown-class", "duplicate-encoding", "operand-count", "out-of-range"] {
        assert_has(&messages, &format!("error[{name}]"));
    }
    assert!(!messages.contains("a.td:3"), "this follows from line 2:\n{messages}");
}

#[test]
fn a_mistake_in_a_class_is_shown_for_a_few_of_its_records() {
    let folder = toy_with(
        r#"class Wrong<int n> : FmtD<!add(0x80, n), (outs GPR:$rd), (ins), "wrong $dr", []>;
        foreach n = 0...9 in def W#n : Wrong<n>;"#,
    );
    let messages = folder.messages(1, "tdgen check a.td");
    assert_eq!(messages.matches("error[").count(), 3, "{messages}");
    assert_has(&messages, "7 more");
}

#[test]
fn only_coverage_minds_holes() {
    let folder = toy_with("");
    assert_eq!(folder.run("tdgen check a.td"), "");
    let output = folder.output("tdgen coverage a.td");
    let (table, errors) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert_eq!(output.status.code(), Some(1));
    for row in [
        "add i32 +pattern ADD",
        "load f32 +HOLE",
        "fmul f32 +library call __mulsf3",
        "rotl i32 +expansion",
    ] {
        assert!(Regex::new(row).unwrap().is_match(&table), "{row} is not in:\n{table}");
    }
    assert_has(&errors, "-mcpu=generic cannot compile `load f32`");
    assert_has(&errors, "def : Pat<(f32 (load GPR:$a)), (...)>;");
}

#[test]
fn a_hole_names_the_feature_that_opens_it() {
    let text = r#"include "Dsp.td"
        def FeatureTiny : SubtargetFeature<"tiny", "IsTiny">;
        def : OperationAction<mul, i32, Promote>, Requires<[Predicate<"IsTiny">]>;"#;
    let messages = Folder::with(&[("a.td", text)]).messages(1, "tdgen coverage a.td");
    assert_has(&messages, "-mattr=+tiny cannot compile `mul i32`");
}

/// What `tdgen coverage` says of the x86 description with one change.
fn damaged_x86(file: &str, old: &str, new: &str) -> String {
    let (_, text) = isel_x86::TARGET.sources.iter().find(|(name, _)| *name == file).unwrap();
    assert!(text.contains(old));
    let files = [("a.td", "include \"X86.td\""), (file, &text.replacen(old, new, 1))];
    Folder::with(&files).messages(1, "tdgen coverage -I . a.td")
}

#[test]
fn a_register_needs_its_spill_on_every_subtarget() {
    let messages = damaged_x86(
        "X86Frame.td",
        "MOV64rm>, Requires<[In64BitMode]>",
        "MOV64rm>, Requires<[HasBMI]>",
    );
    assert_has(&messages, "no `Spill` takes the whole of `RAX`");
}

#[test]
fn a_register_that_is_defined_twice_is_only_an_error() {
    let first = "foreach n = 0...7 in\n  def XMM";
    let messages = damaged_x86("X86Registers.td", first, &first.replace('7', "8"));
    assert_has(&messages, "already a def named `XMM8`");
}

#[test]
fn a_rewrite_may_not_make_a_node_that_no_rule_takes() {
    let first = r#"defm : ShiftIntrinsics<"sse2.psll", "w""#;
    let bytes = r#"def : Expansion<(X86Intrinsic<"sse2.pslli.b", v16i8, [v16i8, i32]> $x, $n), (v16i8 (X86vshl $x, $n))>;"#;
    let messages = damaged_x86("X86Intrinsics.td", first, &format!("{bytes}\n{first}"));
    assert_has(&messages, "this makes `X86vshl` of type `v16i8`, but no rule takes that type");
}

#[test]
fn a_call_that_stands_for_another_node_declares_what_it_changes() {
    let messages = damaged_x86("X86ThreadLocal.td", "[EAX, ECX, EDX,", "[ECX, EDX,");
    assert_has(&messages, "changes `EAX`, which is not in the `Defs` of `TLS_addr32`");
}

#[test]
fn the_command_explains_itself() {
    let folder = Folder::with(&[("a.td", "include \"X86.td\"")]);
    assert_has(&folder.run("tdgen --help"), "coverage");
    assert_has(&folder.run("tdgen check --help"), "--message-format");
    assert_has(&folder.run("tdgen --version"), env!("CARGO_PKG_VERSION"));
    assert_has(&folder.run("tdgen a.td"), "def RDMSR {");
    assert_has(&folder.messages(1, "tdgen check absent.td"), "error[unreadable-file]");
    assert_has(&folder.messages(1, "tdgen check"), "<FILE>");
}

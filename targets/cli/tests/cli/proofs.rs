//! The proofs that users do not repeat, the cache of their own, and `tdgen prove`.

use crate::support::{Folder, assert_has, repository};
use std::fs;
use tdgen::Build;

/// Only the solver can prove this, and so it is remembered.
const RIGHT: &str = r#"include "RISCV.td"
def : Pat<(i64 (seteq (xor GPR:$a, GPR:$b), 1234)), (SLTIU (ADDI (XOR $a, $b), -1234), 1)>;"#;

/// `UPDATE_EXPECT=1` writes the list.
#[test]
fn the_list_of_built_in_proofs_is_what_the_solver_finds() {
    let roots = ["x86/X86", "arm/ARM", "riscv/RISCV", "dsp/Dsp", "ptx/PTX", "cli/template/Toy"];
    let paths = roots.map(|root| format!("targets/{root}.td"));
    // The prelude's rules have other formulas where comparisons and pointers have 16 bits.
    let paths = paths.into_iter().chain(["tests/faults/user-targets/Sixteen.td".into()]);
    let builds = paths.map(|path| Build::new(repository().join(path)));
    let found = Build::list_proofs(builds).unwrap_or_else(|outcome| panic!("{outcome}"));
    let path = repository().join("tdgen/proofs.txt");
    if fs::read_to_string(&path).unwrap() != found {
        assert!(std::env::var_os("UPDATE_EXPECT").is_some(), "run this with UPDATE_EXPECT=1");
        fs::write(path, found).unwrap();
    }
}

#[test]
fn built_in_descriptions_need_no_new_proofs() {
    let folder = Folder::with(&[]);
    for root in ["X86", "ARM", "RISCV", "Dsp", "PTX"] {
        folder.run(&format!("tdgen check {root}.td"));
    }
    assert!(!folder.proof_cache().exists());
}

#[test]
fn a_damaged_cache_is_rebuilt_and_never_believed() {
    let wrong = RIGHT.replace("-1234", "-1235");
    let folder = Folder::with(&[("right.td", RIGHT), ("wrong.td", &wrong)]);
    folder.run("tdgen check right.td");
    let whole = fs::read_to_string(folder.proof_cache()).unwrap();
    assert_eq!(whole.lines().count(), 1);
    for damaged in [&whole.as_bytes()[..7], b"\xff\x00 proved\n"] {
        fs::write(folder.proof_cache(), damaged).unwrap();
        assert_has(&folder.messages(1, "tdgen check wrong.td"), "error[wrong-rule]");
        folder.run("tdgen check right.td");
        assert_has(&fs::read_to_string(folder.proof_cache()).unwrap(), &whole);
    }
}

#[test]
fn coverage_lists_what_is_not_proved() {
    let report = Folder::with(&[]).run("tdgen coverage RISCV.td");
    let summary = report.lines().find(|line| line.contains("rules and templates:")).unwrap();
    for kind in ["sampled", "trusted", "unchecked"] {
        let listed = report.matches(&format!("\n  {kind}: ")).count();
        assert_has(summary, &format!(" {listed} {kind}"));
        assert_ne!(listed, 0);
    }
}

#[test]
fn prove_says_when_there_is_no_solver() {
    let output = Folder::with(&[]).command("tdgen prove Dsp.td").env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), "cannot run z3 or cvc5");
}

#[test]
#[ignore = "needs z3"]
fn prove_settles_floats() {
    let rules = r#"include "RISCV.td"
def Doubled : Combine<(f32 (fmul $x, (f32 0x40000000))), (fadd $x, $x)>;
#ifdef WRONG
def : Combine<(f32 (select (setoeq (fadd $x, (f32 0x3f812345)), (f32 0x40654322)), $y, $x)), (f32 $x)>;
#endif"#;
    let folder = Folder::with(&[("a.td", rules)]);
    assert_has(&folder.run("tdgen coverage a.td"), "sampled: a.td:2:");
    let progress = folder.messages(1, "tdgen prove --timeout 5 -D WRONG a.td");
    assert_has(&progress, "a.td:2: (fmul $x, 1073741824): proved");
    assert_has(&progress, "error[wrong-rule]");
    assert!(!folder.run("tdgen coverage a.td").contains("a.td:2:"));
}

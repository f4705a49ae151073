//! The tables that rustc compiled are those that `isel --td` makes in memory.

#[path = "../../src/shipped.rs"]
mod shipped;

use crate::support::{Folder, assert_has};
use isel_core::{Compiler, Target};
use tdgen::Build;

#[test]
fn shipped_targets_are_printed_faithfully_and_have_no_warning_or_hole() {
    for target in shipped::TARGETS {
        let root = target.sources[0].0;
        let build = Build::new(root).simulator(!target.tables.meanings.is_empty());
        let outcome = shipped::with_audits(build.builtin_files(target.sources)).compile();
        assert!(outcome.diagnostics().is_empty(), "{outcome}");
        assert!(outcome.tables() == Some(target.tables), "the tables of {root} differ");
    }
}

#[test]
fn shipped_files_have_names_of_their_own_and_most_rules_are_checked() {
    let folder = Folder::with(&[]);
    let mut names = std::collections::BTreeSet::new();
    for target in shipped::TARGETS {
        target.sources.iter().for_each(|(name, _)| assert!(names.insert(name), "{name}"));
        let report = folder.run(&format!("tdgen coverage {}", target.sources[0].0));
        let percent = report.split_once("%) were checked").unwrap().0.rsplit_once('(').unwrap().1;
        assert!(percent.parse::<u32>().unwrap() >= 90, "{target:?}: {percent}%");
    }
}

mod odd {
    tdgen_macros::target!(file = "inputs/OddNames.td", include_dir = "../../../dsp");
}

#[test]
fn odd_names_stay_plain_names() {
    let build = Build::new("tests/cli/inputs/OddNames.td").include_dir("../dsp");
    let in_memory = Target { tables: build.compile().tables().unwrap(), ..odd::TARGET };
    assert!(in_memory.tables == odd::TARGET.tables);
    let names: Vec<_> = odd::TARGET.tables.instructions.iter().map(|each| each.name).collect();
    for name in ["fn", "Self", "V1", "a b", "\"]; } fn main() { //\n*/ \\ é"] {
        assert!(names.contains(&name), "{name}");
    }
    let ir = "declare void @llvm.odd()\ndefine void @f() {\n  call void @llvm.odd()\n  ret void\n}";
    assert_has(
        &Compiler::new(&odd::TARGET).assembly(ir).map(String::from_utf8).unwrap().unwrap(),
        "odd \"",
    );
}

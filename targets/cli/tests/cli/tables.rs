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
    let mut texts = std::collections::BTreeMap::new();
    for target in shipped::TARGETS {
        for (name, text) in target.sources {
            assert!(*texts.entry(name).or_insert(text) == text, "{name}");
        }
        let report = folder.run(&format!("tdgen coverage {}", target.sources[0].0));
        let summary = report.lines().find(|line| line.contains("rules and templates:")).unwrap();
        let numbers: Vec<u32> = summary.split(' ').filter_map(|word| word.parse().ok()).collect();
        let [all, proved, sampled, ..] = numbers[..] else { panic!("{summary}") };
        assert!(100 * (proved + sampled) >= 90 * all, "{target:?}: {summary}");
    }
}

#[test]
fn a_model_comes_with_its_diagnostics() {
    let text = "include \"Dsp.td\"\ndef : Pat<(not DR:$x), (NO_SUCH $x)>;\ndef Empty : RegisterClass<\"\", [i32], 32, (add)>;";
    let build = Build::from_text("a.td", text).builtin_files(isel_dsp::TARGET.sources);
    let records = build.records();
    let (model, diagnostics) = build.model(&records);
    assert!(model.unwrap().classes.iter().any(|(_, class)| class.name == "Empty"));
    let names: Vec<_> = diagnostics.iter().map(|each| each.name()).collect();
    assert_eq!(names, ["unknown-name", "bad-register-set"]);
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

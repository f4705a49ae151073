//! `tdgen` in llvm-tblgen's place.

use crate::support::{Folder, assert_has, repository};
use std::fs;
use std::process::Command;

#[test]
fn records_and_errors_are_those_of_llvm_tblgen() {
    let (cases, mut count) = (repository().join("tests/tablegen"), 0);
    for entry in fs::read_dir(cases.join("expected")).unwrap() {
        let path = entry.unwrap().path();
        let (file, answers) = (path.with_extension("td"), fs::read(&path).unwrap());
        for answer in String::from_utf8_lossy(&answers).split("==== ").skip(1) {
            let (flags, expected) = answer.split_once('\n').unwrap();
            let mut command = Command::new(env!("CARGO_BIN_EXE_tdgen"));
            command.current_dir(cases.join("own")).args(flags.split_whitespace());
            let output = command.arg(file.file_name().unwrap()).output().unwrap();
            let (records, errors) =
                (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
            if expected.contains("-- Classes --") {
                assert_eq!(records, expected, "{command:?}\n{errors}");
            } else {
                assert_eq!(output.status.code(), Some(1), "{command:?}");
                let first = errors.lines().find(|line| line.contains("error")).unwrap();
                let place = format!("{}:", expected.trim());
                assert!(place == "anywhere:" || first.contains(&place), "{command:?}: {first}");
            }
            count += 1;
        }
    }
    assert!(count > 80);
}

#[test]
fn files_as_editors_save_them_give_the_same_records() {
    let clean = "// é\n#ifdef X\n#else\ndef A {\n  code c = [{a\nb}];\n}\n#endif\n";
    let folder = Folder::with(&[("a.td", clean)]);
    let expected = folder.run("tdgen a.td");
    let latin1: Vec<u8> = clean.chars().map(|letter| letter as u8).collect();
    let texts =
        [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace("  ", "\t")];
    for text in texts.map(String::into_bytes).into_iter().chain([latin1, clean.trim().into()]) {
        folder.write("a.td", &text);
        assert_eq!(folder.run("tdgen a.td").replace('\r', ""), expected, "{text:?}");
    }
}

#[test]
fn the_flags_of_a_build_rule() {
    let folder = Folder::with(&[]);
    fs::create_dir(folder.path("sub")).unwrap();
    folder.write("sub/a.td", "include \"b.td\"\n#ifdef N\ndef A : B;\n#endif\n");
    folder.write("sub/b.td", "class B { int x = 3; }");
    let line = "tdgen sub/a.td -DN -dump-json -o a.json -d a.d --write-if-changed";
    folder.run(line);
    let json: serde_json::Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!(json["A"]["x"], 3);
    assert_eq!(folder.read("a.d"), b"a.json: sub/b.td\n");

    let past = std::time::UNIX_EPOCH;
    fs::File::open(folder.path("a.json")).unwrap().set_modified(past).unwrap();
    folder.run(line);
    assert_eq!(fs::metadata(folder.path("a.json")).unwrap().modified().unwrap(), past);
    assert_has(&folder.messages(1, "tdgen sub/a.td -gen-dag-isel"), "gen-dag-isel");
}

#[test]
fn an_include_cycle_is_an_error() {
    let folder = Folder::with(&[("a.td", "include \"b.td\""), ("b.td", "\ninclude \"a.td\"")]);
    assert_has(&folder.messages(1, "tdgen a.td"), "b.td:2:");
}

//! Each `inputs/NAME.ll` that has a `NAME.c` is linked with it, and must exit with status 0.

use crate::machines::{self, Machine};
use std::fs;

pub fn check(machine: &Machine) {
    let mut count = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/inputs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "c") {
            continue;
        }
        let ir = fs::read_to_string(path.with_extension("ll")).unwrap();
        let targets = ir.lines().find_map(|line| line.strip_prefix("; TARGETS:")).unwrap();
        if targets.split_whitespace().any(|name| name == machine.name) {
            for settings in machine.settings(0).into_iter().chain(machine.settings(1)) {
                let run = machine.run(&ir, &fs::read_to_string(&path).unwrap(), &settings);
                run.require(run.output.is_empty(), || {
                    format!("{} printed something", path.display())
                });
            }
            count += 1;
        }
    }
    assert!(count >= 4);
}

machines::on_every_machine!(check);

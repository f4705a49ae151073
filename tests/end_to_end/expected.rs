//! Each `.ll` file in `tests/expected` has its exact assembly beside it, once for each subtarget on
//! its `; OUTPUTS:` line. `UPDATE_EXPECT=1` writes those files in place of comparing them.

use isel_core::{Compiler, Target};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn files(extension: &str) -> BTreeSet<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("expected");
    let all = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    all.filter(|path| path.extension().is_some_and(|each| each == extension)).collect()
}

/// Each subtarget that the input names, as `architecture+feature+...`, and the file for its output.
fn outputs(input: &Path) -> Vec<(String, PathBuf)> {
    let text = fs::read_to_string(input).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix("; OUTPUTS:"));
    let names = line.unwrap_or_else(|| panic!("{} has no `; OUTPUTS:` line", input.display()));
    let output = |name: &str| (name.into(), input.with_extension(format!("{name}.s")));
    names.split_whitespace().map(output).collect()
}

fn compiler(subtarget: &str) -> Compiler {
    let mut words = subtarget.split('+');
    let (target, triple): (&Target, _) = match words.next().unwrap() {
        "x86_64" => (&isel_x86::TARGET, "x86_64-linux-gnu"),
        "i686" => (&isel_x86::TARGET, "i686-linux-gnu"),
        "armv7" => (&isel_arm::TARGET, "armv7-linux-gnueabihf"),
        "aarch64" => (&isel_aarch64::TARGET, "aarch64-linux-gnu"),
        "riscv32" => (&isel_riscv::rv32::TARGET, "riscv32-unknown-elf"),
        "riscv64" => (&isel_riscv::TARGET, "riscv64-linux-gnu"),
        "dsp" => (&isel_dsp::TARGET, "dsp"),
        "nvptx64" => (&isel_ptx::TARGET, "nvptx64-nvidia-cuda"),
        other => panic!("there is no architecture `{other}`"),
    };
    let features: Vec<_> = words.map(|feature| format!("+{feature}")).collect();
    let compiler = Compiler::new(target).triple(triple).features(&features.join(","));
    compiler.position_independent(triple.contains("linux")).verify(true)
}

#[test]
fn the_assembly_is_as_expected() {
    for input in files("ll") {
        for (subtarget, output) in outputs(&input) {
            let assembly = compiler(&subtarget).assembly(fs::read(&input).unwrap());
            let assembly = assembly
                .unwrap_or_else(|error| panic!("{}:{error} ({subtarget})", input.display()));
            expect_test::expect_file![output].assert_eq(str::from_utf8(&assembly).unwrap());
        }
    }
}

#[test]
fn each_output_has_an_input() {
    let named = files("ll").into_iter().flat_map(|input| outputs(&input)).map(|(_, path)| path);
    let stale: Vec<_> = files("s").difference(&named.collect()).cloned().collect();
    assert_eq!(stale, Vec::<PathBuf>::new());
}

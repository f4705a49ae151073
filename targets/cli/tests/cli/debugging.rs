//! Debug information, as gdb and LLVM's verifier read it.

use crate::support::{Folder, assert_has};

const SOURCE: &str = include_str!("inputs/debugged.c");
const SCRIPT: &str = "break a.c:16\nrun\nprint count\nprint *where\nnext\nprint local\nstep\nbreak leaf\ncontinue\nbacktrace\nup\nprint factor\n";

#[test]
#[ignore = "needs clang and gdb"]
fn gdb_shows_lines_variables_and_inlined_calls() {
    let folder = Folder::with(&[("a.c", SOURCE), ("script", SCRIPT)]);
    for flags in
        ["-O0 -gdwarf-4", "-O0 -gdwarf-5", "-O2 -gdwarf-4", "-O2 -gdwarf-5", "-O2 -g -save-temps"]
    {
        folder.run(&format!("isel-cc {flags} a.c -o a"));
        assert_has(&folder.run("llvm-dwarfdump-22 --verify a"), "No errors");
        let shown = String::from_utf8(folder.output("gdb -nx -batch -x script a").stdout).unwrap();
        let parts = [
            "at a.c:16",
            "$1 = 2\n",
            "$2 = {x = 7, y = 8}",
            "$3 = 7\n",
            "middle (factor=7) at a.c:10",
            "#0  leaf (value=21)",
            "#2  outer (count=2, where=0x",
            "$4 = 7\n",
        ];
        parts.into_iter().for_each(|part| assert_has(&shown, part));
    }
}

#[test]
#[ignore = "needs clang"]
fn debug_information_does_not_change_the_code() {
    let folder = Folder::with(&[("a.c", SOURCE), ("b.cpp", include_str!("inputs/throwing.cpp"))]);
    for triple in ["x86_64-linux-gnu", "i686-linux-gnu", "arm-linux-gnueabihf", "riscv64-linux-gnu"]
    {
        for (source, level) in [("a.c", 0), ("a.c", 2), ("b.cpp", 0), ("b.cpp", 2)] {
            let [plain, described] = ["-g0", "-g"].map(|flag| {
                folder
                    .run(&format!("isel-cc --target={triple} -O{level} {flag} -c {source} -o a.o"));
                folder.run("llvm-objdump-22 -s -j .text a.o")
            });
            assert_eq!(plain, described);
            assert!(folder.output("llvm-dwarfdump-22 --verify a.o").status.success());
        }
    }
}

//! Bitcode as input, and the exceptions and thread-local variables in it.

use crate::support::{Folder, assert_has};
use isel_core::Compiler;

const OLDEST: &[u8] = include_bytes!("inputs/throwing.15.bc");
const NEWEST: &[u8] = include_bytes!("inputs/throwing.22.bc");
const PRINTED: &str = "left inner\nleft outer\ncaught 42\n";

#[test]
#[ignore = "needs the C++ library"]
fn exceptions_work_in_assembly_in_objects_and_in_memory() {
    for bitcode in [OLDEST, NEWEST] {
        let folder = Folder::with(&[]);
        folder.write("input", bitcode);
        for level in ["-O0", "-O2"] {
            for (kind, file) in [("asm", "a.s"), ("obj", "a.o")] {
                folder.run(&format!(
                    "isel input {level} --filetype={kind} -o {file} --verify-machineinstrs"
                ));
                folder.run(&format!("c++ {file} -o a"));
                assert_eq!(folder.run("./a"), PRINTED);
            }
            let mut command = folder.command(&format!("isel --run {level} input"));
            let output = command.env("LD_PRELOAD", "libstdc++.so.6").output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), PRINTED, "{output:?}");
        }
    }
}

#[test]
fn bitcode_is_known_by_its_magic_and_keeps_its_lines() {
    for bitcode in [OLDEST, NEWEST] {
        let folder = Folder::with(&[]);
        folder.write("a.ll", bitcode);
        let assembly = folder.run("isel a.ll -o -");
        for part in ["_Z3digi:", ".cfi_lsda", ".gcc_except_table", "\t.loc\t1 18 ", ".debug_info"] {
            assert_has(&assembly, part);
        }
    }
}

#[test]
fn damaged_bitcode_is_an_error_and_no_panic() {
    let compiler = Compiler::new(&isel_x86::TARGET);
    for bitcode in [OLDEST, NEWEST] {
        for length in (4..bitcode.len() - 4).step_by(97) {
            assert!(compiler.object(&bitcode[..length]).is_err(), "{length} bytes");
        }
        let refused = (4..bitcode.len()).step_by(3).filter(|&at| {
            let mut damaged = bitcode.to_vec();
            damaged[at] ^= 1 << (at % 8);
            compiler.object(damaged).is_err()
        });
        assert!(refused.count() > bitcode.len() / 30);
    }
    let folder = Folder::with(&[]);
    folder.write("a.bc", &NEWEST[..2000]);
    assert_has(&folder.messages(1, "isel a.bc"), "a.bc: error: at byte ");
}

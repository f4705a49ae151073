//! `isel --simulate`.

use crate::support::{Folder, assert_has};

const PROGRAM: &str = "
declare i32 @putchar(i32)
define i32 @main() {
  call i32 @putchar(i32 65)
  ret i32 7
}
define i32 @sum(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  ret i32 %s
}
define void @forever() {
  br label %again
again:
  br label %again
}";

#[test]
fn main_prints_and_chooses_the_status() {
    let folder = Folder::with(&[("a.ll", PROGRAM)]);
    for machine in ["dsp", "armv7", "riscv64", "x86_64 --td X86.td", "i686 --td X86.td"] {
        let output = folder.output(&format!("isel --simulate a.ll -march={machine}"));
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(7), &b"A"[..]), "{output:?}");
    }
    assert_has(&folder.messages(1, "isel --simulate a.ll -march=x86_64"), "--td");
}

#[test]
fn the_trace_shows_a_result_going_to_memory() {
    let folder = Folder::with(&[("a.ll", PROGRAM)]);
    let line = "isel a.ll -march=dsp -mattr=+store-result --simulate --trace --entry sum 40 2";
    let trace = folder.messages(0, line);
    let store = trace.lines().find(|line| line.contains("STORE32rr")).unwrap();
    assert!(store.starts_with("sum+1: STORE32rr D0, RP") && store.ends_with("] = 0x2a"), "{store}");
}

#[test]
fn mistakes_and_endless_loops_are_errors() {
    let folder = Folder::with(&[("a.ll", PROGRAM)]);
    for (flags, expected) in [
        ("--entry forever --step-limit 1000", "the limit of 1000 steps"),
        ("--entry sum 1", "takes 2 arguments, not 1"),
        ("--entry sum 1 x", "`x` is not an integer"),
        ("--entry absent", "no function `absent`"),
    ] {
        assert_has(
            &folder.messages(1, &format!("isel a.ll -march=dsp --simulate {flags}")),
            expected,
        );
    }
}

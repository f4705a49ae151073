//! Inline and module assembly. `tests/inputs/inline-*.ll` run more of it on each machine.

use crate::support::{Folder, assert_has, repository};

fn function(body: &str) -> String {
    format!("define i32 @f(i32 %a, i32 %b) {{\n  %r = {body}\n  ret i32 %r\n}}\n")
}

#[test]
fn it_runs_from_memory() {
    let ir = r#"
        module asm ".globl twice"
        module asm "twice: lea (%rdi,%rdi), %eax; ret"
        declare i32 @twice(i32)
        define i32 @main() {
          %a = call i32 @twice(i32 20)
          %b = call i32 asm inteldialect "add $0, $2", "=r,0,i"(i32 %a, i32 2)
          ret i32 %b
        }"#;
    assert_eq!(Folder::with(&[("a.ll", ir)]).messages(42, "isel --run a.ll"), "");
}

#[test]
fn both_dialects_mix_in_either_syntax() {
    let path = repository().join("tests/inputs/inline-x86");
    let folder = Folder::with(&[]);
    folder.write("a.ll", std::fs::read(path.with_extension("ll")).unwrap());
    folder.write("main.c", std::fs::read(path.with_extension("c")).unwrap());
    for line in
        ["isel a.ll -x86-asm-syntax=intel -relocation-model=pic", "cc a.s main.c -o a", "./a"]
    {
        folder.run(line);
    }
}

#[test]
fn the_simulator_runs_it() {
    let body = r#"call i32 asm "li $0, 0\0A1: add $0, $0, $2\0Aaddi $1, $1, -1\0Abnez $1, 1b\0Amv $1, $0", "=&r,r,r"(i32 %a, i32 %b)"#;
    let folder = Folder::with(&[("a.ll", &function(body))]);
    assert_eq!(folder.run("isel a.ll -march=riscv64 --simulate --entry f 6 7"), "42\n");
}

#[test]
fn ptx_passes_the_text_through() {
    let body =
        r#"call i32 asm "{ .reg .u32 t; made.up $0, $2, $3; }", "=r,0,r,n"(i32 %a, i32 %b, i32 3)"#;
    let text = Folder::with(&[("a.ll", &function(body))]).run("isel a.ll -march=nvptx64 -o -");
    let line = regex_lite::Regex::new(
        r"mov.b32\s+(%r\d), %r\d;\s+\{ .reg .u32 t; made.up (%r\d), %r\d, 3; \}",
    )
    .unwrap();
    let found = line.captures(&text).unwrap_or_else(|| panic!("{text}"));
    assert_eq!(found[1], found[2]);
}

#[test]
fn errors_point_at_the_call() {
    for (machine, body, expected) in [
        (
            "riscv64",
            r#""nop\0Afrob $0", "=r"()"#,
            "in inline assembly, at `frob a0`: RISCV has no instruction `frob`",
        ),
        (
            "riscv64",
            r#""addi $0, $0, $1", "=r,I"(i32 4096)"#,
            "the constraint `I` does not allow 4096",
        ),
        (
            "riscv64",
            r#""addi $0, $0, $1", "=r,i"(i32 %a)"#,
            "the constraint `i` does not allow this value",
        ),
        ("riscv64", r#""mv $0, $2", "=r,r"(i32 %a)"#, "has no operand `2`"),
        ("riscv64", r#""mv ${0:y}, a0", "=r"()"#, "no operand modifier `y`"),
        ("riscv64", r#""nop", "=r,~{zz}"()"#, "no register `zz` to clobber"),
        ("riscv64", r#""nop", "=r,r"()"#, "do not match"),
        ("riscv64", r#""nop", "=r,1"(i32 %a)"#, "must tie an input to an output"),
        ("dsp", r#""nop", "=Q"()"#, "Dsp has no constraint `=Q`"),
        ("x86_64", r#""movl $0", "=r"()"#, "`movl` does not take these operands"),
        (
            "i686",
            r#""nop", "=&q,q,q,q,q"(i32 1, i32 2, i32 3, i32 4)"#,
            "more registers than there are",
        ),
    ] {
        let folder = Folder::with(&[("a.ll", &function(&format!("call i32 asm {body}")))]);
        for filetype in ["asm", "obj"] {
            let errors =
                folder.messages(1, &format!("isel a.ll -march={machine} -filetype={filetype}"));
            assert!(errors.starts_with("a.ll:2:3: error:"), "{errors}");
            assert_has(&errors, expected);
        }
        assert_eq!(folder.names(), ["a.ll"]);
    }
}

#[test]
fn another_assembler_may_be_trusted_with_it() {
    let folder = Folder::with(&[("a.ll", &function(r#"call i32 asm "mrs $0, cpsr", "=r"()"#))]);
    assert_has(&folder.messages(1, "isel a.ll -march=armv7"), "ARM has no instruction `mrs`");
    assert_has(&folder.run("isel a.ll -march=armv7 -no-integrated-as -o -"), "mrs r0, cpsr");
}

#[test]
fn the_frame_pointer_cannot_be_clobbered() {
    let folder =
        Folder::with(&[("a.ll", &function(r#"call i32 asm "xorl %ebp, %ebp", "=r,~{rbp}"()"#))]);
    assert_has(&folder.run("isel a.ll -march=x86_64 -o -"), "pushq\t%rbp");
    assert_has(
        &folder.messages(1, "isel a.ll -march=x86_64 -frame-pointer=all"),
        "the frame needs it",
    );
}

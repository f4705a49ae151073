//! Assembly and objects must mean the same to the system's assembler and linker as to us.

use crate::support::{Folder, assert_has};

/// The flags for each form of output, and the name to give it.
const FORMS: [(&str, &str); 3] =
    [("", "a.s"), ("-x86-asm-syntax=intel", "a.s"), ("-filetype=obj", "a.o")];

#[test]
fn symbols_and_data_work_in_every_kind_of_program() {
    let ir = include_str!("inputs/symbols.ll");
    let start = ir.find("define linkonce_odr").unwrap();
    let shared = &ir[start..][..ir[start..].find("\n}\n").unwrap() + 3];
    let twin = format!("$shared = comdat any\n{shared}");
    let folder = Folder::with(&[
        ("a.ll", ir),
        ("twin.ll", &twin),
        ("main.c", include_str!("inputs/symbols.c")),
    ]);
    folder.run("cc -c -fPIC main.c");
    for (flags, file) in FORMS {
        // The linker must drop the twin's code, and its jump table with it.
        folder.run(&format!("isel twin.ll {flags} -relocation-model=pic -o twin-{file}"));
        folder.run(&format!("isel a.ll {flags} -relocation-model=static"));
        folder.run(&format!("cc -no-pie main.o {file} twin-{file} -o fixed"));
        folder.run(&format!("isel a.ll {flags} -relocation-model=pic"));
        folder.run(&format!("cc -pie main.o {file} twin-{file} -o movable"));
        folder.run(&format!("cc -shared -Wl,-z,text {file} twin-{file} -o liba.so"));
        folder.run("cc main.o ./liba.so -o dynamic");
        for program in ["./fixed", "./movable", "./dynamic"] {
            assert_eq!(folder.run(program), "ok\n", "{program} {flags}");
        }
    }
}

#[test]
fn odd_names_stay_plain_names() {
    let names = [
        "rax",
        "BYTE",
        "mod",
        "a b",
        "q\\22q",
        "b\\5Cs",
        "caf\\C3\\A9",
        "1f",
        "$x",
        "a,b(c)",
        "x;y#z",
        "a+1",
        ".LBB0_0",
    ];
    let (mut defines, mut uses, mut body) = (String::new(), String::new(), String::new());
    for (n, name) in names.iter().enumerate() {
        defines += &format!(
            "@\"{name}\" = global i32 {n}, section \"{name} \"\n\
             @\"{name}{name}\" = private global i32 1\n\
             define i32 @\"{}\"() {{\n  %x = load i32, ptr @\"{name}{name}\"\n  ret i32 %x\n}}\n",
            function_name(name)
        );
        uses += &format!(
            "@\"{name}\" = external global i32\ndeclare i32 @\"{}\"()\n",
            function_name(name)
        );
        body += &format!(
            "  %v{n} = load i32, ptr @\"{name}\"\n  %c{n} = call i32 @\"{}\"()\n  \
             %t{n} = add i32 %v{n}, %c{n}\n  %s{} = add i32 %s{n}, %t{n}\n",
            function_name(name),
            n + 1
        );
    }
    let count = names.len();
    let uses = format!(
        "{uses}define i32 @main() {{\n  %s0 = add i32 0, 0\n{body}  ret i32 %s{count}\n}}\n"
    );
    let folder = Folder::with(&[("defines.ll", &defines), ("uses.ll", &uses)]);
    // Each side meets an object, whose names no assembler has touched.
    for (flags, file) in FORMS {
        for (side, other) in [("defines", "uses"), ("uses", "defines")] {
            folder.run(&format!("isel {other}.ll -relocation-model=pic -filetype=obj -o other.o"));
            folder.run(&format!("isel {side}.ll -relocation-model=pic {flags} -o {file}"));
            folder.run(&format!("cc {file} other.o -o program"));
            folder.messages((count * (count + 1) / 2) as i32, "./program");
        }
    }
}

fn function_name(variable: &str) -> String {
    if variable == "rax" { "rbx".into() } else { format!("{variable}f") }
}

#[test]
fn what_a_format_cannot_say_is_refused_at_its_symbol() {
    let folder = Folder::with(&[("a.ll", "\n@\"a\\0Ab\" = global i32 1\n")]);
    assert_has(&folder.messages(1, "isel a.ll"), "a.ll:2:1: error: assembly cannot spell");
    folder.run("isel a.ll -filetype=obj");
    assert!(folder.read("a.o").windows(5).any(|bytes| bytes == b"\0a\nb\0"));

    folder.write("b.ll", "\n@x = global i32 1, section \".bss.x\"\n");
    assert_has(
        &folder.messages(1, "isel b.ll"),
        "b.ll:2:1: error: the section `.bss.x` can hold only zeros",
    );
}

#[test]
fn branches_reach_across_any_distance() {
    let (mut ir, mut calls) = (String::from("@total = global i32 0\n"), String::new());
    let lengths = 35..50;
    for length in lengths.clone() {
        let stores = "  store volatile i32 %i, ptr %p\n".repeat(length + 15);
        ir += &format!(
            "define void @loop{length}(ptr %p) {{\nentry:\n  br label %head\nhead:\n  \
             %i = phi i32 [ 0, %entry ], [ %next, %tail ]\n  %skip = icmp eq i32 %i, 1\n  \
             br i1 %skip, label %tail, label %body\nbody:\n{stores}  br label %tail\ntail:\n  \
             %next = add i32 %i, 1\n  %done = icmp eq i32 %next, 3\n  br i1 %done, label %exit, label %head\n\
             exit:\n  %old = load i32, ptr @total\n  %last = load i32, ptr %p\n  \
             %new = add i32 %old, %last\n  store i32 %new, ptr @total\n  ret void\n}}\n"
        );
        calls += &format!("  call void @loop{length}(ptr %p)\n");
    }
    ir += &format!(
        "define i32 @main() {{\n  %p = alloca i32\n{calls}  %r = load i32, ptr @total\n  ret i32 %r\n}}\n"
    );
    Folder::with(&[("a.ll", &ir)]).messages(2 * lengths.len() as i32, "isel --run a.ll");
}

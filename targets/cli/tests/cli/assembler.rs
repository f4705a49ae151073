//! `isel mc` and `isel objdump`.

use crate::support::{Folder, assert_has, repository};

/// The bytes of each instruction, in hexadecimal.
fn encodings(flags: &str, text: &str) -> Vec<String> {
    let listing =
        Folder::with(&[("a.s", text)]).run(&format!("isel mc a.s -show-encoding {flags}"));
    let bytes = listing.lines().filter_map(|line| line.split_once("encoding: ["));
    bytes.map(|(_, list)| list.replace("0x", "").replace([',', ']'], "")).collect()
}

#[track_caller]
fn assert_encodes(flags: &str, pairs: &[(&str, &str)]) {
    let (lines, expected): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let found = encodings(flags, &lines.join("\n"));
    assert_eq!(
        Vec::from_iter(lines.iter().zip(found.iter().map(String::as_str))),
        Vec::from_iter(lines.iter().zip(expected))
    );
}

#[test]
fn risc_v_has_the_usual_aliases() {
    assert_encodes(
        "-triple riscv64 -mattr=+c",
        &[
            ("mv x10, a1", "13850500"),
            ("li a0, -1", "1305f0ff"),
            ("li a0, 0x12345678", "3755341213058567"),
            ("ret", "67800000"),
            ("lw a0, (fp)", "03250400"),
            ("add a0, a1, 5", "13855500"),
            ("bgt a0, a1, 8", "63c4a500"),
            ("csrr a0, mstatus", "73250030"),
            ("csrw 0x7c0, 3", "73d0017c"),
            ("fence", "0f00f00f"),
            ("amoadd.w.aq a0, a1, 0(a2)", "2f25b604"),
            ("fcvt.w.d a0, fa0, rtz", "531505c2"),
            ("c.addi16sp sp, -64", "3971"),
            (".insn r CUSTOM_0, 1, 2, a0, a1, fa2", "0b95c504"),
            (".insn 0x13", "13000000"),
        ],
    );
}

#[test]
fn x86_takes_what_the_description_lacks() {
    assert_encodes(
        "-triple x86_64",
        &[
            ("cpuid", "0fa2"),
            ("rep stosq", "f348ab"),
            ("lock incl (%rax)", "f0ff00"),
            ("leaq 8(%rip), %rax", "488d0508000000"),
            ("movb %ah, (%rbx,%rcx)", "88240b"),
            ("setnae %al", "0f92c0"),
            ("outb %al, (%dx)", "ee"),
            ("fsubp", "dee1"),
            ("xchg %eax, %eax", "87c0"),
            ("vaddps 256(%rax), %ymm1, %ymm2", "c5f4589000010000"),
            ("vaddps (%rax){1to16}, %zmm1, %zmm2{%k1}{z}", "62f174d95810"),
            ("cmpltps %xmm1, %xmm0", "0fc2c101"),
        ],
    );
    assert_encodes(
        "-triple x86_64 -x86-asm-syntax=intel",
        &[
            ("push 500", "68f4010000"),
            ("mov DWORD PTR -4[rbp], 1", "c745fc01000000"),
            ("mov rax, qword ptr fs:[40]", "64488b042528000000"),
            ("lea eax, [rsi*4 + rdi - 1]", "8d44b7ff"),
        ],
    );
}

#[test]
fn li_loads_any_number() {
    let numbers = (0..64).flat_map(|shift| {
        [1, 0x7ff, 0xfff, 0x7fff_f800, 0x1234_5678_9abc_def1u64].map(|bits| bits.rotate_left(shift))
    });
    let numbers: Vec<_> = numbers.flat_map(|number| [number, !number]).collect();
    let checks: String = numbers
        .iter()
        .map(|number| format!("li a2, {number}\nld a3, 0(a1)\nbne a2, a3, 1f\naddi a1, a1, 8\n"))
        .collect();
    let table: String = numbers.iter().map(|number| format!(".quad {number}\n")).collect();
    let text = format!(
        ".globl main\nmain: li a0, 1\nlui a1, %hi(table)\naddi a1, a1, %lo(table)\n{checks}li a0, 0\n1: ret\n.data\n.balign 8\ntable:\n{table}"
    );
    let folder = Folder::with(&[("a.s", &text)]);
    for line in
        ["isel mc -triple riscv64 -filetype=obj a.s -o a.o", "isel ld a.o", "isel --simulate a.out"]
    {
        folder.run(line);
    }
}

#[test]
fn a_program_with_macros_runs() {
    let folder =
        Folder::with(&[("a.s", include_str!("inputs/macros.s")), ("count.inc", ".equ COUNT, 3\n")]);
    for line in ["isel mc -triple x86_64 -filetype=obj a.s -o a.o", "cc a.o -o a"] {
        folder.run(line);
    }
    assert_eq!(folder.run("./a"), "sum 6, 300 bytes skipped\n");

    // As an editor on Windows saves it.
    folder.write(
        "b.s",
        format!("\u{feff}{}", include_str!("inputs/macros.s").trim_end().replace('\n', "\r\n")),
    );
    folder.run("isel mc -triple x86_64 -filetype=obj b.s -o b.o");
    assert_eq!(folder.read("a.o"), folder.read("b.o"));
}

#[test]
fn every_error_comes_in_one_run_and_nothing_is_written() {
    let text = "addi a0, a1, 5000\nadd a0, fa1, a2\nsh1add a0, a0, a1\nfrob a0\n.frob\nx:\nx:\nj .Lgone\n.byte 256\n";
    let folder = Folder::with(&[("a.s", text), ("a.o", "old")]);
    let errors = folder.messages(1, "isel mc -triple riscv64 -filetype=obj a.s -o a.o");
    for expected in [
        "a.s:1:14: error: in operand 3 of `addi`: expected a number from -2048 to 2047, found `5000`",
        "a.s:2:9: error: in operand 2 of `add`: expected a register of GPR, such as `a0`",
        "a.s:3:1: error: this instruction needs the feature `zba`; pass -mattr=+zba",
        "a.s:4:1: error: RISCV has no instruction `frob`; to add it, include RISCV.td",
        "a.s:5:1: error: the directive `.frob` is not supported",
        "a.s:7:1: error: `x` is defined twice",
        "a.s:8:1: error: `.Lgone` is not defined",
        "a.s:9:7: error: 256 does not fit",
    ] {
        assert_has(&errors, expected);
    }
    assert_eq!(folder.read("a.o"), b"old");

    folder.write("b.s", "inc (%rax)\naddl %rax, %ebx\njmp 16\n");
    let errors = folder.messages(1, "isel mc -triple x86_64 b.s");
    assert_has(&errors, "b.s:1:1: error: the size of the operand of `inc` is not clear");
    assert_has(&errors, "b.s:2:6: error: in operand 1 of `addl`: expected a 32-bit register");
    assert_has(&errors, "b.s:3:5: error: in operand 1 of `jmp`");
}

#[test]
fn endless_input_is_refused_quickly() {
    for text in [
        ".macro m\nm\n.endm\nm\n",
        ".rept 1000000000\n.rept 1000000000\nnop\n.endr\n.endr\n",
        ".include \"a.s\"\n",
    ] {
        assert_has(
            &Folder::with(&[("a.s", text)]).messages(1, "isel mc -triple riscv64 a.s"),
            "limit",
        );
    }
}

#[test]
fn objdump_names_targets_and_relocations() {
    let text = ".globl f\nf: c.li a0, 1\n1: bnez a0, 1b\ncall g\n.word 0xffffffff\n";
    let folder = Folder::with(&[("a.s", text), ("bytes", "0x05 0x45 # one\n0x67,0x80,0,0\n")]);
    folder.run("isel mc -triple riscv64 -mattr=+c -filetype=obj a.s -o a.o");
    let listing = folder.run("isel objdump -dr a.o");
    for expected in [
        "<f>:",
        "c.li\ta0, 1",
        "bnez\ta0, 0x2 <f+0x2>",
        "call\tg",
        "6: type 19 (call_field)\tg",
        "<unknown>",
    ] {
        assert_has(&listing, expected);
    }
    assert_eq!(
        folder.run("isel mc -triple riscv64 -mattr=+c --disassemble bytes"),
        "\tc.li\ta0, 1\n\tret\n"
    );
    assert_has(
        &folder.messages(1, "isel mc -triple riscv64 --disassemble bytes"),
        "bytes:1:1: error",
    );
    assert_has(&folder.messages(1, "isel objdump -d a.s"), "not an ELF file");
}

/// A description may have added what a built-in one has since gained.
#[test]
fn a_users_own_records_come_first() {
    let own = r#"include "RISCV.td"
        def FeatureC : SubtargetFeature<"c", "HasC", "true", "Compressed">;
        def HasC : Predicate<"HasC">;
        def int_riscv_cycles : Intrinsic<[llvm_i64_ty], [], [IntrHasSideEffects]>;
        def CSRRS : RVInst<0b1110011, (outs GPR:$rd), (ins), "cycles\t$rd", [(set GPR:$rd, (int_riscv_cycles))]> {
          bits<5> rd;
          let Inst{31-7} = { 0b11000000000000000010, rd };
        }
        let Predicates = [HasC] in
        def MULHSU : RVInstR<0b0000001, 0b010, OP, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), "mulhsu\t$rd, $rs1, $rs2", []>;
        def NOP : RVInstWord<0x0000000b, "nop", []>;"#;
    let ir = "declare i64 @llvm.riscv.cycles()\ndefine i64 @f() { %c = call i64 @llvm.riscv.cycles()\n ret i64 %c }";
    let folder =
        Folder::with(&[("Mine.td", own), ("a.ll", ir), ("a.s", "nop\nrdcycle a0\nc.nop\n")]);
    folder.run("isel --td Mine.td -mattr=+c a.ll -filetype=obj");
    assert_has(&folder.run("isel objdump -d --td Mine.td a.o"), "cycles\ta0");
    let listing = folder.run("isel mc --td Mine.td -mattr=+c -show-encoding a.s");
    assert_has(&listing, "[0x0b,0x00,0x00,0x00]");
    assert_has(&listing, "[0x73,0x25,0x00,0xc0]");
}

#[test]
fn a_big_endian_machine_has_objects_too() {
    let ir = "@word = global i32 258\n@pointer = global ptr @word
              define i32 @main() { %p = load ptr, ptr @pointer\n %q = getelementptr i8, ptr %p, i32 3\n %b = load i8, ptr %q
              %w = zext i8 %b to i32\n %all = load i32, ptr %p\n %r = udiv i32 %all, %w\n ret i32 %r }";
    let folder = Folder::with(&[("a.ll", ir), ("b.s", "add r1, r2, r3\n")]);
    for name in ["Toy.td", "ToyRegisters.td", "ToyInstructions.td", "ToyCalls.td"] {
        let text =
            std::fs::read_to_string(repository().join("targets/cli/template").join(name)).unwrap();
        folder.write(name, &text);
        if name == "Toy.td" {
            folder.write("Big.td", text.replace("\"e-p", "\"E-p"));
        }
    }
    for line in [
        "isel a.ll",
        "isel a.ll -filetype=obj",
        "isel mc a.s -filetype=obj -o b.o",
        "isel ld a.o -o a",
        "isel ld b.o -o b",
    ] {
        folder.run(&format!("{line} --td Big.td"));
    }
    assert_eq!(folder.read("a.o")[5], 2, "ELFDATA2MSB");
    for program in ["a", "b"] {
        assert_eq!(folder.messages(129, &format!("isel --td Big.td --simulate {program}")), "");
    }
    let bytes = |description: &str| {
        let listing = folder.run(&format!("isel mc b.s -show-encoding --td {description}"));
        Vec::from_iter(
            listing.split(['[', ',', ']']).filter(|word| word.starts_with("0x")).map(String::from),
        )
    };
    assert_eq!(bytes("Big.td"), Vec::from_iter(bytes("Toy.td").into_iter().rev()));
    assert_has(&folder.run("isel objdump -d --td Big.td a"), "call 0x");
    assert_has(&folder.messages(1, "isel ld --td Toy.td a.o"), "ELF machine");
}

#[test]
fn an_option_takes_a_list_and_a_section_has_a_symbol() {
    let text =
        ".option arch, +m, +zalrsc, +zba\nsh1add a0, a0, a1\n.section .notes\n.word .text+2\n";
    let folder = Folder::with(&[("a.s", text)]);
    folder.run("isel mc -triple=riscv64 --filetype=obj a.s -o a.o");
    let symbols = folder.run("readelf -rs a.o");
    assert_has(&symbols, ".text + 2");
    assert!(!symbols.contains("UND .text"), "{symbols}");
}

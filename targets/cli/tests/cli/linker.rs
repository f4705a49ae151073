//! `isel ld`, and `isel --simulate` on what it makes.

use crate::support::{Folder, assert_has};

const PROGRAM: &str = r#"
@text = constant [3 x i8] c"hi\00"
@counter = global i32 40
@zeros = global [8 x i32] zeroinitializer
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @prepare, ptr null }]
declare i32 @puts(ptr)
declare i32 @step()
declare extern_weak void @absent()
define internal void @prepare() {
  %old = load i32, ptr @counter
  %step = call i32 @step()
  %new = add i32 %old, %step
  store i32 %new, ptr @counter
  ret void
}
define void @unused() {
  call void @missing()
  ret void
}
declare void @missing()
define i32 @main() {
  call i32 @puts(ptr @text)
  %has = icmp ne ptr @absent, null
  br i1 %has, label %present, label %done
present:
  call void @absent()
  br label %done
done:
  %count = load i32, ptr @counter
  %zero = load i32, ptr @zeros
  %sum = add i32 %count, %zero
  ret i32 %sum
}"#;

/// `main.o`, and `step.o` by itself and in `libstep.a`.
fn objects(flags: &str) -> Folder {
    let folder =
        Folder::with(&[("main.ll", PROGRAM), ("step.ll", "define i32 @step() { ret i32 2 }")]);
    for name in ["main", "step"] {
        folder.run(&format!("isel {name}.ll -filetype=obj -function-sections {flags}"));
    }
    folder.run("ar rcS libstep.a step.o");
    folder
}

const BOARD: &str = "--rom 0x8000000:64K --ram 0x20000000:8K";

#[test]
fn a_freestanding_program_needs_nothing_else() {
    for machine in ["dsp", "riscv64", "armv7"] {
        let folder = objects(&format!("-march={machine} -relocation-model=static"));
        for map in ["", "--ram 0x100:32K", BOARD] {
            folder.run(&format!("isel ld -L. -lstep main.o -o program -Map=map {map}"));
            let output = folder.output("isel --simulate program");
            assert_eq!(
                (output.status.code(), &output.stdout[..]),
                (Some(42), &b"hi\n"[..]),
                "{machine} {map}: {output:?}"
            );
        }
        let map = String::from_utf8(folder.read("map")).unwrap();
        for expected in [
            ".data, copied from 0x800",
            "libstep.a(step.o)",
            "dropped: .text.unused (main.o)",
            "__stack_top",
        ] {
            assert_has(&map, expected);
        }
    }
}

#[test]
fn each_format_has_the_same_bytes() {
    let folder = objects("-march=dsp");
    let image = |flags: &str| {
        folder.run(&format!(
            "isel ld main.o step.o --rom 0x800fff8:64K --ram 0x20000000:8K -o image {flags}"
        ));
        folder.read("image")
    };
    let (binary, byte) = (image("--oformat=binary"), |digits: &[u8]| {
        u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).unwrap()
    });
    assert!(binary.ends_with(&[40, 0, 0, 0]));
    let words = image("--oformat=readmemh");
    let words =
        words.split(|&letter| letter == b'\n').flat_map(|line| line.chunks(2).rev().map(byte));
    assert_eq!(words.take(binary.len()).collect::<Vec<_>>(), binary);

    let (mut loaded, mut upper) = (Vec::new(), 0);
    for line in
        image("--oformat=ihex").split(|&letter| letter == b'\n').filter(|line| !line.is_empty())
    {
        let record: Vec<_> = line[1..].chunks(2).map(byte).collect();
        assert_eq!(record.iter().fold(0u8, |sum, &each| sum.wrapping_add(each)), 0);
        let [count, high, low, kind, ref data @ .., _] = record[..] else { panic!("{record:?}") };
        assert_eq!(usize::from(count), data.len());
        if kind == 4 {
            upper = u16::from_be_bytes([data[0], data[1]]);
        } else if kind == 0 {
            assert_eq!(
                usize::from(upper) << 16 | usize::from(u16::from_be_bytes([high, low])),
                0x800fff8 + loaded.len()
            );
            loaded.extend_from_slice(data);
        }
    }
    assert_eq!(loaded, binary);
}

#[test]
fn errors_name_the_symbol_and_the_object() {
    let folder = objects("-march=riscv64 -relocation-model=static");
    folder.run("isel step.ll -march=riscv64 -target-abi=lp64 -filetype=obj -o soft.o");
    folder.run("isel step.ll -march=dsp -filetype=obj -o dsp.o");
    for (arguments, expected) in [
        ("main.o", "main.o: `step` is not defined"),
        ("main.o step.o --no-gc-sections", "main.o: `missing` is not defined"),
        ("main.o step.o soft.o", "soft.o: `step` is defined again; the first is in step.o"),
        ("main.o soft.o", "soft.o has the ELF flags 0x0, but main.o has 0x4"),
        ("main.o dsp.o", "dsp.o: this object is not for riscv64"),
        ("main.o step.ll", "step.ll: this is not an ELF file"),
        (
            "main.o step.o --rom 0:32 --ram 0x1000:1K",
            "main.o: the section `.text.prepare`, with `prepare`, does not fit in ROM",
        ),
        (
            "main.o step.o --rom 0:4K --ram 0x80000000:1K",
            "`counter` cannot be reached: 0x80000000 is beyond the reach of the modifier `hi`",
        ),
        ("main.o step.o --rom 0:8K --ram 0x1000:1K", "ROM and RAM overlap"),
        ("main.o step.o -e begin", "`begin` is not defined"),
    ] {
        assert_has(&folder.messages(1, &format!("isel ld {arguments} -o program")), expected);
        assert!(!folder.path("program").exists());
    }
}

#[test]
fn start_up_code_of_ones_own_is_kept_first() {
    let start = ".text\nother: ret\n.section .vectors, \"ax\"\n.globl reset\nreset: li a0, 5\nlui a1, %hi(device)\naddi a1, a1, %lo(device)\nadd a0, a0, a1\nret\n";
    let folder = Folder::with(&[("a.s", start)]);
    folder.run("isel mc -triple riscv64 -filetype=obj a.s -o a.o");
    folder.run(
        "isel ld a.o -e reset --defsym device=0x4002 --no-gc-sections --oformat binary -o image",
    );
    assert_eq!(folder.read("image")[..4], [0x13, 0x05, 0x50, 0]);
    folder.run("isel ld a.o -e reset --defsym device=0x4002");
    assert_eq!(folder.messages(7, "isel --simulate a.out"), "");
    assert_has(&folder.messages(1, "isel --simulate a.o"), "isel ld");
}

#[test]
#[ignore = "needs qemu"]
fn position_independent_code_runs_on_an_emulator() {
    for (machine, emulator, exit) in [
        ("riscv64", "qemu-riscv64", "li a7, 93\necall"),
        ("armv7", "qemu-arm", "mov r7, #1\nsvc #0"),
    ] {
        let folder = objects(&format!("-march={machine} -relocation-model=pic"));
        folder.write("exit.s", format!(".globl _exit\n_exit:\n{exit}\n"));
        folder.run(&format!("isel mc -triple {machine} -filetype=obj exit.s -o exit.o"));
        folder.run("isel ld main.o step.o exit.o");
        assert_eq!(folder.messages(42, &format!("{emulator} a.out")), "");
    }
}

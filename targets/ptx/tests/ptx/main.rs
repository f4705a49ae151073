//! The PTX target. The ignored tests need `ptxas`, on the path or from pip, and `python3`.

mod operations;
mod refusals;

use isel_core::Compiler;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const KERNELS: [&str; 5] = ["saxpy", "reduce", "matmul", "histogram", "medians"];
const MODULE: &str = include_str!("module.ll");

fn compiler() -> Compiler {
    Compiler::new(&isel_ptx::TARGET).verify(true)
}

fn assembly(compiler: &Compiler, ir: &str) -> String {
    String::from_utf8(compiler.assembly(ir).unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn kernel(name: &str, optimize: bool) -> String {
    let ir = fs::read_to_string(in_tests(&format!("kernels/{name}.ll"))).unwrap();
    assembly(&compiler().optimize(optimize), &ir)
}

#[track_caller]
fn assert_has(ptx: &str, pieces: &[&str]) {
    let mut rest = ptx;
    for piece in pieces {
        let (_, after) = rest
            .split_once(piece)
            .unwrap_or_else(|| panic!("no `{piece}` in its place in:\n{ptx}"));
        rest = after;
    }
}

#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?}\n{out}{errors}");
    out.into()
}

fn assemble(ptx: &str, flags: &[&str]) {
    const FIND: &str = "import shutil, sysconfig; print(shutil.which('ptxas') \
        or sysconfig.get_path('purelib') + '/nvidia/cuda_nvcc/bin/ptxas')";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input.ptx"), ptx).unwrap();
    let ptxas = run(Command::new("python3").args(["-c", FIND]));
    run(Command::new(ptxas.trim()).current_dir(&folder).args(flags).arg("input.ptx"));
}

#[test]
fn conditions_stay_in_predicates() {
    let ir = "define i32 @f(i32 %a, i64 %b, float %x) {
      %p = icmp eq i32 %a, 0
      %q = icmp ult i64 %b, 10
      %r = fcmp ugt float %x, 1.0
      %both = and i1 %p, %q
      %any = or i1 %both, %r
      br i1 %any, label %yes, label %no
    yes:
      %odd = xor i1 %p, %r
      %chosen = select i1 %odd, i32 %a, i32 7
      ret i32 %chosen
    no:
      ret i32 0
    }";
    let ptx = assembly(&compiler(), ir);
    assert_has(
        &ptx,
        &[
            "setp.eq.s32",
            "setp.lt.u64",
            "setp.gtu.f32",
            "0f3F800000",
            "and.pred",
            "or.pred",
            "%p4 bra",
        ],
    );
    assert_has(&ptx, &["xor.pred %p5, %p0, %p2;", "selp.b32"]);
    assert_eq!(ptx.matches("setp").count(), 3);
}

#[test]
fn the_header_names_the_latest_processor() {
    assert_has(&assembly(&compiler(), ""), &[".version 7.0\n.target sm_70\n.address_size 64"]);
    assert_has(&assembly(&compiler().cpu("sm_90"), ""), &[".version 7.8\n.target sm_90\n"]);
    assert_eq!(kernel("saxpy", true).matches(".target").count(), 1);
    assert_has(&kernel("saxpy", true), &[".target sm_80"]);
}

#[test]
fn shared_memory_is_reached_directly_only_when_optimizing() {
    let direct = kernel("matmul", true);
    assert_has(
        &direct,
        &[".shared .align 4", "st.shared.b32", "bar.sync 0;", "ld.shared.b32", "fma.rn.f32"],
    );
    assert!(!direct.contains("cvta.shared"));
    assert_has(&kernel("matmul", false), &["cvta.shared.u64"]);
}

#[test]
fn no_barrier_is_repeated() {
    let ir = "declare void @llvm.nvvm.barrier0()
    define ptx_kernel void @k(i1 %c, ptr %p) {
      br i1 %c, label %a, label %b
    a:
      store i32 1, ptr %p
      br label %end
    b:
      store i16 2, ptr %p
      br label %end
    end:
      call void @llvm.nvvm.barrier0()
      ret void
    }";
    assert_eq!(assembly(&compiler(), ir).matches("bar.sync").count(), 1);
}

#[test]
fn a_module_has_what_its_comments_expect() {
    let expected: Vec<_> =
        MODULE.lines().filter_map(|line| line.strip_prefix("; EXPECT: ")).collect();
    assert_has(&assembly(&compiler(), MODULE), &expected);
}

#[test]
fn every_operation_compiles_without_a_library() {
    assert!(!assembly(&compiler(), &operations::module()).contains(".extern"));
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_accepts_the_kernels() {
    for name in KERNELS {
        for optimize in [false, true] {
            assemble(&kernel(name, optimize), &["-arch=sm_80"]);
        }
    }
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_accepts_every_operation_and_declaration() {
    assemble(&assembly(&compiler(), &operations::module()), &["-arch=sm_70", "-O0"]);
    for cpu in ["sm_70", "sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120"] {
        assemble(&assembly(&compiler().cpu(cpu), MODULE), &["-arch", cpu, "--compile-only"]);
    }
}

#[test]
#[ignore = "needs python3"]
fn the_kernels_give_the_right_results_when_emulated() {
    for optimize in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        for name in KERNELS {
            fs::write(folder.path().join(format!("{name}.ptx")), kernel(name, optimize)).unwrap();
        }
        let mut python = Command::new("python3");
        python.arg("-B").arg(in_tests("run_kernels.py")).args(["--emulate", "--ptx"]);
        assert_eq!(run(python.arg(folder.path())).matches("passed").count(), KERNELS.len());
    }
}

//! What PTX cannot say is an error at its line.

use crate::compiler;

const CASES: [(&str, &str); 14] = [
    ("define void @f(i32 %n, ...) { ret void }", "does not support variadic functions"),
    ("define ptx_kernel i32 @k() { ret i32 0 }", "does not support results"),
    ("define ptx_kernel void @k() { call ptx_kernel void @k() ret void }", "cannot be called"),
    ("define ptr @f(i32 %n) { %p = alloca i8, i32 %n ret ptr %p }", "dynamic `alloca`"),
    ("define void @f(ptr byval([99999 x i8]) %p) { ret void }", "more than 65536 bytes"),
    (
        "define void @f(ptr addrspace(4) %p) { store i32 0, ptr addrspace(4) %p ret void }",
        "in address space 4",
    ),
    (
        "define ptr @f(ptr addrspace(9) %p) { %q = addrspacecast ptr addrspace(9) %p to ptr ret ptr %q }",
        "addrspacecast",
    ),
    ("@s = addrspace(3) global i32 1", "cannot be initialized"),
    ("@s = addrspace(9) global i32 0", "no variables in address space 9"),
    ("@t = thread_local global i32 0", "thread-local"),
    ("@a.b = global i32 0", "cannot spell"),
    ("@$in0 = global i32 0", "cannot spell"),
    ("@a = global ptr @b @b = global ptr @a", "lead back"),
    ("@a = global i8 0 @b = global <{ i8, ptr }> <{ i8 0, ptr @a }>", "whole, aligned pointer"),
];

#[test]
fn each_is_refused_at_its_line() {
    for (ir, message) in CASES {
        let error = compiler().assembly(format!("\n\n{ir}\n")).expect_err(ir).to_string();
        assert!(error.contains(message) && error.contains("3:"), "{ir}\n{error}");
    }
}

#[test]
fn there_are_no_objects() {
    let error = compiler().object("define void @f() { ret void }").unwrap_err().to_string();
    assert!(error.contains("assembly"), "{error}");
}

//! Each NEON intrinsic that AArch64 describes gives what llc's code does, on the same random bytes.

use crate::machines::AARCH64;
use isel_core::tables::{IntrinsicForm, Ty};
use std::process::Command;

/// Each function reads its operands from 64 bytes of `@given`, and leaves its results in `@made`.
const DRIVER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
unsigned char given[128], made[64];
extern void (*const calls[])(void);
int main(void) {
  for (int n = 0; calls[n]; n++, puts(""))
    for (int trial = 0; trial < 20; trial++) {
      // Small bytes make shifts and table places that are in range.
      for (int i = 0; i < 128; i++) given[i] = trial % 2 ? rand() : rand() % 80 - 8;
      memset(made, 0, 64);
      calls[n]();
      for (int i = 0; i < 64; i++) printf("%02x", made[i]);
    }
}"#;

fn spelled(ty: Ty) -> String {
    match ty {
        _ if ty.is_vector() => format!("<{} x {}>", ty.lanes(), spelled(ty.element())),
        Ty::POINTER => "ptr".into(),
        Ty::F32 => "float".into(),
        Ty::F64 => "double".into(),
        _ => ty.to_string(),
    }
}

fn function(number: usize, form: &IntrinsicForm) -> String {
    let at = |array, index: usize| format!("getelementptr (i8, ptr @{array}, i32 {})", 16 * index);
    let (mut body, mut arguments) = (String::new(), Vec::new());
    for (index, &ty) in form.parameters.iter().enumerate() {
        let name = spelled(ty);
        arguments.push(match ty {
            Ty::POINTER if form.results.is_empty() => "ptr @made".into(),
            Ty::POINTER => "ptr @given".into(),
            Ty::I32 => format!("i32 {}", 1 + number % 7),
            _ => {
                body +=
                    &format!("  %a{index} = load {name}, ptr {}, align 1\n", at("given", index));
                format!("{name} %a{index}")
            }
        });
    }
    let results = Vec::from_iter(form.results.iter().copied().map(spelled));
    let (result, name) = match &results[..] {
        [] => ("void".into(), ""),
        [only] => (only.clone(), "%r0 = "),
        _ => (format!("{{ {} }}", results.join(", ")), "%all = "),
    };
    body += &format!("  {name}call {result} @{}({})\n", form.name, arguments.join(", "));
    for (index, ty) in results.iter().enumerate() {
        if results.len() > 1 {
            body += &format!("  %r{index} = extractvalue {result} %all, {index}\n");
        }
        body += &format!("  store {ty} %r{index}, ptr {}, align 1\n", at("made", index));
    }
    let parameters = Vec::from_iter(form.parameters.iter().copied().map(spelled)).join(", ");
    format!(
        "declare {result} @{}({parameters})\ndefine void @call{number}() {{\n{body}  ret void\n}}\n",
        form.name
    )
}

#[test]
#[ignore = "needs llc, a cross compiler and qemu"]
fn neon_agrees_with_llc() {
    let forms = AARCH64.target.tables.intrinsics.iter();
    let forms = Vec::from_iter(forms.filter(|form| form.name.starts_with("llvm.aarch64.neon.")));
    assert!(forms.len() > 400);
    let calls = String::from_iter((0..forms.len()).map(|number| format!("ptr @call{number}, ")));
    let mut ir = format!(
        "@given = external global i8\n@made = external global i8\n\
         @calls = constant [{} x ptr] [{calls}ptr null]\n",
        forms.len() + 1
    );
    ir.extend(forms.iter().enumerate().map(|(number, form)| function(number, form)));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ll"), &ir).unwrap();
    std::fs::write(folder.path().join("driver.c"), DRIVER).unwrap();
    let steps = "llc-22 -mtriple=aarch64-linux-gnu -filetype=obj a.ll &&
                 aarch64-linux-gnu-gcc -static driver.c a.o && qemu-aarch64 a.out";
    let theirs = Command::new("sh").args(["-c", steps]).current_dir(&folder).output().unwrap();
    assert!(theirs.status.success(), "{}", String::from_utf8_lossy(&theirs.stderr));

    for settings in AARCH64.settings(0).into_iter().chain(AARCH64.settings(1)) {
        let run = AARCH64.run(&ir, DRIVER, &settings);
        let [ours, theirs] = [&run.output, &theirs.stdout].map(|all| all.split(|&it| it == b'\n'));
        let wrong = forms.iter().zip(ours.zip(theirs)).filter(|(_, (ours, theirs))| ours != theirs);
        let wrong = Vec::from_iter(wrong.map(|(form, _)| form.name));
        run.require(wrong.is_empty(), || format!("these differ: {wrong:?}"));
    }
}

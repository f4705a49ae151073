//! The library's API.

use isel_core::Compiler;

const TWICE: &str = "@calls = global i32 0
define i64 @twice(i64 %x) {
  store i32 1, ptr @calls
  %y = shl i64 %x, 1
  ret i64 %y
}
define internal void @unseen() {
  ret void
}";

#[test]
fn one_compiler_gives_assembly_objects_and_callable_code() {
    let compiler = Compiler::new(&isel_x86::TARGET).verify(true);
    assert!(String::from_utf8(compiler.assembly(TWICE).unwrap()).unwrap().contains("twice:"));
    assert!(compiler.object(TWICE).unwrap().starts_with(b"\x7fELF\x02"));
    assert!(compiler.clone().triple("i686").object(TWICE).unwrap().starts_with(b"\x7fELF\x01"));

    let executable = compiler.load(TWICE).unwrap();
    assert_eq!(executable.address("unseen"), None);
    // SAFETY: these are the types that the IR gives them, and `executable` is alive.
    unsafe {
        let twice: extern "C" fn(i64) -> i64 =
            std::mem::transmute(executable.address("twice").unwrap());
        assert_eq!(twice(21), 42);
        assert_eq!(*executable.address("calls").unwrap().cast::<i32>(), 1);
    }
}

#[test]
fn errors_have_places() {
    let compiler = Compiler::new(&isel_x86::TARGET);
    let error = compiler.object("define void @f() {\n  frobnicate\n}").unwrap_err();
    assert_eq!(error.line_column(), Some((2, 3)));
    assert!(error.to_string().starts_with("2:3: "));
    assert!(
        compiler
            .triple("i686")
            .load(TWICE)
            .unwrap_err()
            .message()
            .contains("can run on this machine")
    );
}

#[test]
fn warnings_go_to_the_listener() {
    let (sender, heard) = std::sync::mpsc::channel();
    let compiler = isel_core::Compiler::new(&isel_x86::TARGET)
        .on_warning(move |warning| sender.send(warning.to_string()).unwrap());
    compiler.assembly("define void @f() \"unheard-of\" {\n  ret void\n}\n").unwrap();
    let heard: Vec<_> = heard.try_iter().collect();
    assert_eq!(heard, ["1:18: the attribute \"unheard-of\" is not known to X86, so it is ignored"]);
}

//! Any text either compiles to code that the verifier accepts, or is refused.
#![no_main]

use isel_core::Compiler;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let targets = [(&isel_x86::TARGET, "x86_64"), (&isel_x86::TARGET, "i686"), (&isel_dsp::TARGET, "dsp")];
    let (target, triple) = targets[text.len() % targets.len()];
    let compiler = Compiler::new(target).triple(triple).optimize(text.len() & 4 == 0).verify(true).threads(1);
    let result = if text.len() & 8 == 0 { compiler.assembly(text) } else { compiler.object(text) };
    if let Err(error) = result {
        assert!(!error.message().contains("bad machine code"), "{error}");
    }
});

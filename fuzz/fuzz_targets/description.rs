//! Any text is either accepted as a description, or refused with diagnostics that can be shown.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let build = tdgen::Build::from_text("fuzz.td", text).builtin_files(isel_dsp::TARGET.sources);
    let outcome = build.compile();
    assert!(!outcome.has_errors() || !outcome.to_string().is_empty());
});

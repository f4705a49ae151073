//! A record that says something untrue of the machine is refused, at the place where it says so.

use crate::read_extension;
use tdgen::{Build, Outcome};

/// Each error's name, the start of the line that it points at, and its message.
fn errors(outcome: &Outcome) -> Vec<(&'static str, String, String)> {
    let sources = outcome.sources();
    let located = outcome.diagnostics().iter().map(|each| {
        let at = sources.location(each.span().unwrap());
        (each.name(), format!("{}:{}", at.file, at.line), each.message().to_owned())
    });
    located.collect()
}

/// Reads X86.td with one edit, and says on which line that is.
fn edited(file: &str, old: &str, new: &str) -> (Outcome, String) {
    let sources = isel_x86::TARGET.sources;
    let (_, text) = sources.iter().find(|(name, _)| *name == file).unwrap();
    let line = text[..text.find(old).unwrap()].matches('\n').count() + 1;
    // The original is in the working folder, so the edited file needs another name.
    let build = Build::from_text("Root.td", sources[0].1.replace(file, "Edited.td"))
        .builtin_files(&[("Edited.td", text.replacen(old, new, 1).leak())]);
    (build.audit(isel_x86_support::audit).compile(), format!("Edited.td:{line}"))
}

#[test]
fn rdmsr_must_define_edx() {
    let (outcome, line) = edited("X86System.td", "[ECX], Defs = [EAX, EDX]", "[ECX], Defs = [EAX]");
    let expected = ("x86-registers", line, "`RDMSR` writes EDX, which is not in its Defs".into());
    assert!(errors(&outcome).contains(&expected), "{outcome}");
}

#[test]
fn add_must_define_eflags() {
    let (outcome, line) = edited(
        "X86Arithmetic.td",
        "reads, Defs = [EFLAGS]",
        "reads, Defs = !if(!eq(w, Long), []<Register>, [EFLAGS])",
    );
    let message = "`ADD32rr` writes EFLAGS, which is not in its Defs";
    assert!(errors(&outcome).contains(&("x86-registers", line, message.into())), "{outcome}");
}

#[test]
fn each_kind_of_untruth_is_named() {
    let cases = [
        (
            r#"def A : I<"Rdtcs", (outs), (ins), "rdtsc">;"#,
            "x86-form",
            "iced-x86 has no Code `Rdtcs`",
        ),
        (
            r#"def B : I<"Lfence", (outs), (ins GR32:$x), "lfence $x">;"#,
            "x86-form",
            "`Lfence` has no operand for `$x`",
        ),
        (
            r#"def C : I<"Mov_r32_rm32", (outs GR32:$d), (ins GR16:$s), "mov $s, $d">;"#,
            "x86-form",
            "`Mov_r32_rm32` does not take these operands",
        ),
        (
            r#"def D : I<"Daa", (outs), (ins), "daa">;"#,
            "x86-mode",
            "`Daa` does not exist in 64-bit mode",
        ),
        (
            r#"def E : I<"Not_rm32", (outs), (ins GR32:$x), "not $x">;"#,
            "x86-operand",
            "`Not_rm32` writes `$x`, which is only an input",
        ),
        (
            r#"def F : I<"Not_rm32", (outs GR32:$x), (ins), "not $x">;"#,
            "x86-operand",
            "`Not_rm32` reads `$x`, but no input is tied to it",
        ),
        (
            r#"def G : I<"Not_rm32", (outs), (ins i8mem:$x), "notl $x">;"#,
            "x86-operand",
            "`Not_rm32` has a dword in memory, but `$x` is a byte",
        ),
        (
            r#"def H : I<"Cmp_rm32_imm8", (outs), (ins GR32:$x, imm32:$y), "cmp $y, $x">;"#,
            "x86-operand",
            "`Cmp_rm32_imm8` has no room for 128, which `$y` allows",
        ),
        (
            r#"let Defs = [EFLAGS] in def J : I<"Cmc", (outs), (ins), "cmc">;"#,
            "x86-registers",
            "`J` reads EFLAGS, which is not in its Uses",
        ),
        (
            r#"let Defs = [EBX] in def K : I<"Sfence", (outs), (ins), "sfence">;"#,
            "x86-registers",
            "`K` never writes EBX, which is in its Defs",
        ),
        (
            r#"def L : I<"Stmxcsr_m32", (outs), (ins i32mem:$p), "stmxcsr $p">;"#,
            "x86-effects",
            "`L` writes memory, but mayStore is not set",
        ),
        (
            r#"let ZeroExtendsFrom = 8 in def M : I<"Movzx_r32_rm16", (outs GR32:$d), (ins GR16:$s), "movzwl $s, $d">;"#,
            "x86-effects",
            "`M` may leave ones above bit 8",
        ),
        (
            r#"def N : I<"Pabsd_xmm_xmmm128", (outs XMM:$d), (ins XMM:$s), "pabsd $s, $d">;"#,
            "x86-feature",
            "`N` needs the feature `ssse3`",
        ),
        (
            r#"def O : I<"Lfence", (outs), (ins), "mfence">;"#,
            "x86-text",
            "the text says `mfence`, but the Code is `Lfence`",
        ),
        (
            r#"def P : I<"Mov_r32_rm32", (outs GR32:$d), (ins GR32:$s), "mov $d, $s">;"#,
            "x86-text",
            "AT&T syntax has the operands of `Mov_r32_rm32` last to first",
        ),
    ];
    let outcome = read_extension(&cases.map(|(text, ..)| text).join("\n"));
    let expected = (2..).zip(cases).map(|(line, (_, name, message))| {
        (name, format!("Extension.td:{line}"), message.to_owned())
    });
    assert_eq!(errors(&outcome), expected.collect::<Vec<_>>(), "{outcome}");
}

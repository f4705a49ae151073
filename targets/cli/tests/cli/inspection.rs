//! What the command shows of selection: dumps, pictures, explanations and coverage.

use crate::support::{Folder, assert_has};

const RDMSR: &str = "declare i64 @llvm.x86.rdmsr(i32)
define i64 @sum(i32 %a, i32 %b) {
  %x = call i64 @llvm.x86.rdmsr(i32 %a)
  %y = call i64 @llvm.x86.rdmsr(i32 %b)
  %sum = add i64 %x, %y
  ret i64 %sum
}";

const LOADS: &str = "define i32 @twice(ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %a = add i32 %v, %x
  %b = mul i32 %a, %v
  ret i32 %b
}
define i32 @between(ptr %p, ptr %q, i32 %x) {
  %v = load i32, ptr %p
  store i32 0, ptr %q
  %a = add i32 %x, %v
  ret i32 %a
}
define i32 @folds(ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %a = add i32 %x, %v
  ret i32 %a
}
define i64 @wide(i64 %x) {
  %c = call i64 @llvm.ctpop.i64(i64 %x)
  ret i64 %c
}
define i64 @constants(i64 %x) {
  %a = and i64 %x, 1099511627775
  %b = add i64 %a, 1
  ret i64 %b
}
declare i64 @llvm.ctpop.i64(i64)";

#[test]
fn the_trace_shows_three_stages_and_each_rule() {
    let folder = Folder::with(&[("a.ll", LOADS)]);
    let trace =
        folder.messages(0, "isel -march=x86-64 -debug-only=isel -filter-print-funcs=twice a.ll");
    for stage in ["Initial", "Legalized", "Selected"] {
        assert_eq!(trace.matches(&format!("{stage} selection DAG: %bb.0 'twice'")).count(), 1);
    }
    assert_has(&trace, "t3: i32 = add t2, t1");
    assert_has(&trace, "t3: i32 = ADD32rr t2, t1  ; X86Arithmetic.td:");
    assert!(!trace.contains("between"), "{trace}");
}

#[test]
fn explain_names_the_first_test_that_failed() {
    let folder = Folder::with(&[("a.ll", LOADS)]);
    for (rule, function, verdict) in [
        ("ADD32rm", "twice", "it has a second use"),
        ("ADD32rm", "between", "a store or a call comes in between"),
        ("ADD32rm", "folds", "ADD32rm applies (X86Arithmetic.td:"),
        ("ADD32rm", "constants", "has type i64, and the pattern wants i32"),
        ("ADD32rr", "folds", "ADD32rm ranks higher"),
        ("AND64ri", "constants", "is not a constant from -2147483648 to 2147483647"),
        ("POPCNT64rr", "wide", "+popcnt"),
    ] {
        let line =
            format!("isel -march=x86-64 --explain {rule} -filter-print-funcs={function} a.ll");
        assert_has(&folder.messages(0, &line), verdict);
    }
    assert_has(&folder.messages(1, "isel -march=x86-64 --explain ADD33rr a.ll"), "`ADD33rr`");
}

#[test]
fn rule_coverage_lists_what_no_input_fired() {
    let folder = Folder::with(&[("a.ll", LOADS), ("b.ll", RDMSR)]);
    let one = folder.run("isel -march=x86-64 --rule-coverage a.ll");
    let both = folder.run("isel -march=x86-64 --rule-coverage a.ll b.ll");
    assert_has(&one, " RDMSR\n");
    assert!(!one.contains(" ADD32rm\n") && !both.contains(" RDMSR\n"));
    assert_has(&both, " SUB32rm\n");
}

#[test]
fn pictures_show_chain_and_glue() {
    let folder = Folder::with(&[("a.ll", RDMSR)]);
    folder.messages(0, "isel -march=x86 -view-isel-dags -view-sched-dags a.ll -o /dev/null");
    let text = |name| String::from_utf8(folder.read(name)).unwrap();
    assert_has(&text("sum.0.isel.dot"), "int_x86_rdmsr");
    assert_has(&text("sum.0.isel.svg"), "int_x86_rdmsr");
    let (dot, svg) = (text("sum.0.sched.dot"), text("sum.0.sched.svg"));
    assert_has(&dot, "[color=blue, style=dashed]");
    // Each RDMSR is glued to three copies, ADC to ADD, and RET to two copies.
    assert_eq!(dot.matches("[color=red, style=solid]").count(), 9);
    assert_eq!(svg.matches(r##"stroke="#ff0000ff""##).count(), 9);
    assert_has(&svg, "stroke-dasharray");
}

#[test]
fn odd_names_stay_text_in_pictures() {
    let name = r#"a\22<b>&{|}\0A/../é"#;
    let ir = format!("define void @\"{name}\"() {{\n  call void @\"{name}\"()\n  ret void\n}}");
    let folder = Folder::with(&[("a.ll", &ir)]);
    folder.messages(0, "isel -march=x86-64 -filetype=obj -view-isel-dags a.ll");
    let names = folder.names();
    assert_eq!(names.len(), 4, "{names:?}");
    let text = |end| {
        String::from_utf8(folder.read(names.iter().find(|name| name.ends_with(end)).unwrap()))
            .unwrap()
    };
    assert_has(&text("dot"), "a\\\"\\<b\\>&\\{\\|\\}\u{fffd}/../é");
    assert_has(&text("svg"), "a&quot;&lt;b&gt;&amp;{|}\u{fffd}/../é");
}

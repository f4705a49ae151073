//! The library's API, and what it says of bad input.

use tdgen_lang::{Bit, Loader, Records};

fn load(text: &str) -> Records {
    Loader::new().load_str("a.td", text).unwrap_or_else(|error| panic!("{error}"))
}

/// The first error, as `FILE:LINE:COLUMN: error: MESSAGE`.
fn refusal(text: &str) -> String {
    let error = Loader::new().load_str("a.td", text).err().unwrap_or_else(|| panic!("{text:.80}"));
    let rendered = error.diagnostics()[0].render_classic(error.sources());
    rendered.lines().next().unwrap().to_owned()
}

#[test]
fn fields_have_typed_getters() {
    let records = load(
        "def op; class C<int n> { int N = n; string S = \"s\" # n; list<int> L = [n, 2];
         bits<3> B = { 1, 0, ? }; dag D = (op 7:$x); bit F = 1; C Next = ?; }
         def A : C<1>; def Z : C<5> { let Next = A; }",
    );
    let names: Vec<_> = records.defs_of("C").iter().map(|def| def.name()).collect();
    assert_eq!(names, ["A", "Z"]);
    let z = records.def("Z").unwrap();
    assert_eq!((z.int("N").unwrap(), z.string("S").unwrap(), z.bit("F").unwrap()), (5, "s5", true));
    assert_eq!(z.list::<i64>("L").unwrap(), [5, 2]);
    assert_eq!(z.def("Next").unwrap().name(), "A");
    assert!(matches!(z.bits("B").unwrap().get(0), Some(Bit::Unset)));
    let dag = z.dag("D").unwrap();
    assert_eq!((dag.operator().as_def().unwrap().name(), dag.args().len()), ("op", 1));
    assert_eq!(records.def("A").unwrap().get::<Option<i64>>("N").unwrap(), Some(1));
}

#[test]
fn a_getter_fails_at_the_source_of_the_field() {
    let records = load("def A {\n  string Name = \"x\";\n}");
    let def = records.def("A").unwrap();
    let rendered = |error: tdgen_lang::Diagnostic| error.render_classic(records.sources());
    assert!(rendered(def.int("Name").unwrap_err()).starts_with("a.td:2:"));
    assert!(rendered(def.int("Absent").unwrap_err()).starts_with("a.td:1:"));
}

#[test]
fn syntax_errors_say_what_was_expected() {
    for (text, place, expected) in [
        ("def A {\n  int x = 1\n}", "3:1", "`;`"),
        ("def A : ;", "1:9", "class"),
        ("class C<int> ;", "1:12", "name"),
        ("def A { list<int> x = [1, 2; }", "1:28", "`]`"),
        ("foreach i = [1] def A;", "1:17", "`in`"),
    ] {
        let error = refusal(text);
        assert!(
            error.starts_with(&format!("a.td:{place}: ")) && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
fn absurd_sizes_are_refused_at_their_line() {
    let nested = format!("def A {{ int x = {}1{}; }}", "!not(".repeat(5000), ")".repeat(5000));
    for text in [
        "def A { bits<1000000000> x; }",
        "defvar x = !range(10000000000);",
        "defvar x = !listsplat(0, 10000000000);",
        "foreach i = 0...10000000000 in def A#i;",
        "class C<int n> { int x = C<!add(n, 1)>.x; } def A : C<0>;",
        "defvar x = !foldl(\"ab\", !range(100), s, i, s # s);",
        &nested,
    ] {
        let error = refusal(&format!("\n{text}"));
        assert!(error.starts_with("a.td:2:"), "{error}");
    }
}

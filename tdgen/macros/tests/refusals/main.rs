//! Each file in `cases/` has a mistake, and its `.stderr` has what rustc then prints.
//! `TRYBUILD=overwrite` writes those again.

#[test]
fn mistakes_stop_the_build() {
    trybuild::TestCases::new().compile_fail("tests/refusals/cases/*.rs");
}

fn main() {
    tdgen::Build::new("AArch64.td").run();
}

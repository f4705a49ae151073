fn main() {
    tdgen::Build::new("ARM.td").run();
}

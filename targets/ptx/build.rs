fn main() {
    tdgen::Build::new("PTX.td").run();
}

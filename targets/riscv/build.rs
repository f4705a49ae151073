fn main() {
    tdgen::Build::new("RISCV.td").run();
}

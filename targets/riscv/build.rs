fn main() {
    tdgen::Build::new("RISCV.td").run();
    tdgen::Build::new("RISCV32.td").run_as("rv32");
}

//! Compiles LLVM IR for the targets that we ship.

fn main() -> std::process::ExitCode {
    isel_driver::main("isel", &[])
}

//! Compiles LLVM IR for the targets that we ship.

fn main() -> std::process::ExitCode {
    let targets = [&isel_x86::TARGET, &isel_riscv::TARGET, &isel_dsp::TARGET];
    isel_driver::main_with("isel", &targets, |build| build.audit(isel_x86_support::audit))
}

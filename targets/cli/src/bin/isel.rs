//! Compiles LLVM IR for the targets that we ship.

#[path = "../shipped.rs"]
mod shipped;

fn main() -> std::process::ExitCode {
    isel_driver::main_with("isel", shipped::TARGETS, shipped::with_audits)
}

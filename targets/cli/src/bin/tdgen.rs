//! Evaluates TableGen files, and checks descriptions of machines.

fn main() -> std::process::ExitCode {
    tdgen_lang::cli::run(std::env::args_os(), tdgen_lang::Loader::new())
}

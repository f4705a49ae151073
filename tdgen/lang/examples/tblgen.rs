//! llvm-tblgen's command line alone, with no built-in files.

fn main() -> std::process::ExitCode {
    tdgen_lang::cli::run(std::env::args_os(), tdgen_lang::Loader::new())
}

//! The flags of `tdgen test`.

use clap::Args;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use tdgen_hardware::Options;

#[derive(Args)]
pub struct Platform {
    /// The platform's C compiler and its flags, as in 'riscv64-linux-gnu-gcc -static'
    #[arg(long, value_name = "COMMAND")]
    cc: String,
    /// Runs a program, whose path is added to it. Without it, programs run by themselves
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// An architecture of the description, or a triple
    #[arg(long, visible_alias = "mtriple", value_name = "NAME")]
    march: Option<String>,
    /// The processor, whose features are tested
    #[arg(long, value_name = "NAME")]
    mcpu: Option<String>,
    /// Turn features on and off
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// Test only this variant of the assembly language
    #[arg(long, value_name = "NAME")]
    asm_syntax: Option<String>,
    /// Accept a description that cannot yet compile every operation
    #[arg(long)]
    allow_holes: bool,
    /// How long a program may stay silent before it counts as hung
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Leave the programs and their sources in DIR
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

impl Platform {
    pub fn options(self) -> Options {
        Options {
            triple: self.march,
            cpu: self.mcpu,
            features: self.mattr.join(","),
            syntax: self.asm_syntax,
            allows_holes: self.allow_holes,
            cc: self.cc,
            run: self.run.unwrap_or_default(),
            timeout: Duration::from_secs(self.timeout.into()),
            keep: self.keep,
        }
    }
}

/// llc's flags have one dash, and clap's two.
pub fn with_two_dashes(argument: OsString) -> OsString {
    let is_llcs = |text: &&str| {
        ["-march", "-mtriple", "-mcpu", "-mattr", "-asm-syntax"]
            .contains(&text.split('=').next().unwrap_or(text))
    };
    argument.to_str().filter(is_llcs).map(|text| format!("-{text}").into()).unwrap_or(argument)
}

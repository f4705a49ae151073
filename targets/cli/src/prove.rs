//! `tdgen prove`: an SMT solver for what the built-in one cannot decide.

use clap::{Args, ValueEnum};
use std::collections::HashMap;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Instant;
use tdgen::Build;

#[derive(Args)]
pub struct Options {
    /// The solver to run. By default, the first that is installed
    #[arg(long, value_name = "NAME")]
    solver: Option<Solver>,
    /// Give up on a claim after so long
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    timeout: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Solver {
    Z3,
    Cvc5,
}

impl Solver {
    fn name(self) -> &'static str {
        match self {
            Self::Z3 => "z3",
            Self::Cvc5 => "cvc5",
        }
    }

    fn is_installed(self) -> bool {
        Command::new(self.name())
            .arg("--version")
            .output()
            .is_ok_and(|output| output.status.success())
    }

    fn ask(self, script: &str, seconds: u32) -> io::Result<String> {
        let mut command = Command::new(self.name());
        match self {
            Self::Z3 => command.args(["-in", &format!("-T:{seconds}")]),
            Self::Cvc5 => {
                command.args(["--lang=smt2", "--fp-exp", &format!("--tlimit={}", 1000 * seconds)])
            }
        };
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let input = child.stdin.take();
        std::thread::scope(|scope| {
            // A solver that gives up early stops reading, and its reply says so.
            scope.spawn(move || input.map(|mut input| input.write_all(script.as_bytes())));
            Ok(String::from_utf8_lossy(&child.wait_with_output()?.stdout).into_owned())
        })
    }
}

impl Options {
    /// Has the build ask the solver, and show a line on standard error for each claim.
    pub fn attach(&self, build: Build) -> Result<Build, String> {
        let choices = self.solver.as_ref().map_or(Solver::value_variants(), std::slice::from_ref);
        let solver =
            choices.iter().copied().find(|solver| solver.is_installed()).ok_or_else(|| {
                let names: Vec<_> = choices.iter().map(|solver| solver.name()).collect();
                format!("cannot run {}; `tdgen prove` needs it on the PATH", names.join(" or "))
            })?;
        let (seconds, replies) = (self.timeout, Mutex::new(HashMap::<String, String>::new()));
        Ok(build.smt_solver(move |subject, script| {
            let mut replies = replies.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            let number = replies.len() + 1;
            let ask = || {
                _ = write!(io::stderr(), "{number:>4}. {subject}: ");
                let (start, reply) = (Instant::now(), solver.ask(script, seconds));
                let verdict = match reply.as_ref().map(|reply| reply.lines().next().unwrap_or("")) {
                    Ok("unsat") => "proved".into(),
                    Ok("sat") => "found an example to try".into(),
                    Ok("" | "unknown" | "timeout") => "gave up".into(),
                    Ok(complaint) => format!("{} says {complaint}", solver.name()),
                    Err(error) => format!("cannot run {}: {error}", solver.name()),
                };
                _ = writeln!(io::stderr(), "{verdict} ({:.1} s)", start.elapsed().as_secs_f64());
                reply.unwrap_or_default()
            };
            replies.entry(script.into()).or_insert_with(ask).clone()
        }))
    }
}

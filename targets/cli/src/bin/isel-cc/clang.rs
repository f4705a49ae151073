//! Finds clang, asks it what a command line comes to, and runs programs.

use crate::{Failure, cannot, error, say, split_words};
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Longer command lines go in a response file.
const MAX_LINE_BYTES: usize = 100_000;

pub struct Clang {
    path: PathBuf,
    is_cxx: bool,
}

/// A program and its arguments.
pub type Job = Vec<String>;

impl Clang {
    pub fn find(is_cxx: bool) -> Result<Self, Failure> {
        let named = env::var_os("ISEL_CLANG").filter(|name| !name.is_empty());
        let missing =
            "there is no clang on the PATH to read the sources; install one, or set ISEL_CLANG";
        let path = named.map(PathBuf::from).or_else(newest).ok_or_else(|| error(missing))?;
        Ok(Self { path, is_cxx })
    }

    pub fn job(&self, words: &[String]) -> Job {
        let mode = self.is_cxx.then(|| "--driver-mode=g++".into());
        [self.path.to_string_lossy().into()].into_iter().chain(mode).chain(words.to_vec()).collect()
    }

    /// The jobs that clang would run, with their temporary files in `folder`. There are none if the
    /// flags only ask a question.
    pub fn plan(&self, words: &[String], folder: &Path) -> Result<Vec<Job>, Failure> {
        let mut ask = command(&self.job(words), folder)?;
        let answer = ask.arg("-###").env("TMPDIR", folder).stdin(Stdio::null()).output();
        let answer = answer.map_err(cannot("run", &self.path))?;
        let text = String::from_utf8_lossy(&answer.stderr);
        let (mut jobs, mut remarks, mut pending) = (Vec::new(), String::new(), String::new());
        let is_verbose = words.iter().any(|word| word == "-v");
        for line in text.split_inclusive('\n') {
            if line.starts_with(" \"") || !pending.is_empty() {
                // An argument may hold a line break.
                pending += line;
                if pending.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 0 {
                    jobs.push(split_words(&std::mem::take(&mut pending)));
                }
            } else if is_verbose
                || [": warning: ", ": error: ", ": note: "].iter().any(|kind| line.contains(kind))
            {
                remarks += line;
            }
        }
        if remarks.contains(": error: ") {
            return Err(remarks);
        }
        if !answer.status.success() {
            return Err(text.into());
        }
        if !jobs.is_empty() {
            say(&remarks);
        }
        Ok(jobs)
    }
}

/// Of `clang` and `clang-N`, the one with the highest version. The PATH's order breaks a tie.
fn newest() -> Option<PathBuf> {
    let folders = env::split_paths(&env::var_os("PATH")?).collect::<Vec<_>>();
    let mut found: Vec<(Option<u32>, PathBuf)> = Vec::new();
    for entry in folders.iter().flat_map(std::fs::read_dir).flatten().flatten() {
        let name = entry.file_name();
        let Some(suffix) = name.to_str().and_then(|name| name.strip_prefix("clang")) else {
            continue;
        };
        let version = suffix.strip_prefix('-').and_then(|digits| digits.parse().ok());
        if (suffix.is_empty() || version.is_some()) && entry.path().is_file() {
            found.push((version, entry.path()));
        }
    }
    // Asking costs as much as a small compilation, and the plain name is usually a link.
    let real = |path: &PathBuf| path.canonicalize().ok();
    let numbered =
        Vec::from_iter(found.iter().filter(|each| each.0.is_some()).map(|each| real(&each.1)));
    found.retain(|(version, path)| version.is_some() || !numbered.contains(&real(path)));
    let has_choice = !numbered.is_empty();
    let version = |(known, path): &(Option<u32>, PathBuf)| {
        known.or_else(|| {
            let answer =
                has_choice.then(|| Command::new(path).arg("-dumpversion").output())?.ok()?;
            String::from_utf8_lossy(&answer.stdout).split('.').next()?.trim().parse().ok()
        })
    };
    found.into_iter().rev().max_by_key(version).map(|each| each.1)
}

pub fn command(job: &[String], folder: &Path) -> Result<Command, Failure> {
    let mut command = Command::new(&job[0]);
    if job.iter().map(String::len).sum::<usize>() < MAX_LINE_BYTES {
        command.args(&job[1..]);
    } else {
        let path = folder.join("arguments");
        let lines = job[1..].iter().map(|word| quoted(word) + "\n");
        std::fs::write(&path, lines.collect::<String>()).map_err(cannot("write", &path))?;
        command.arg(format!("@{}", path.display()));
    }
    Ok(command)
}

pub fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}

pub fn run(job: &[String], folder: &Path) -> Result<(), Failure> {
    let status = command(job, folder)?.status().map_err(cannot("run", Path::new(&job[0])))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(_) => Err(Failure::new()),
        None => Err(error(format_args!("{} stopped, with {status}", job[0]))),
    }
}

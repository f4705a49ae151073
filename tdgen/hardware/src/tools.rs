//! Runs the user's C compiler, and the programs that it links.

use crate::{Options, Tested, setup_error};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};
use tempfile::TempDir;

/// A program that has lost its way may print without end.
const MAX_LINES: usize = 1 << 20;
const LINES_SHOWN: usize = 6;

pub struct Tools {
    cc: Vec<String>,
    run: Vec<String>,
    pub timeout: Duration,
    folder: PathBuf,
    _temporary: Option<TempDir>,
}

pub enum End {
    /// With words for its status, and for what it wrote to standard error.
    Exited(String),
    Silent,
}

impl Tools {
    pub fn new(options: &Options) -> Tested<Self> {
        let words = |flag: &str, command: &str| {
            shlex::split(command)
                .ok_or_else(|| setup_error(format!("a quote in {flag} is not closed")))
        };
        let (cc, run) = (words("--cc", &options.cc)?, words("--run", &options.run)?);
        if cc.is_empty() {
            return Err(setup_error("--cc names no command"));
        }
        let made = match &options.keep {
            Some(folder) => fs::create_dir_all(folder)
                .and_then(|()| std::path::absolute(folder))
                .map(|it| (it, None)),
            None => TempDir::with_prefix("tdgen-test-").map(|it| (it.path().to_owned(), Some(it))),
        };
        let (folder, _temporary) = made
            .map_err(|error| setup_error(format!("cannot make a folder for the tests: {error}")))?;
        Ok(Self { cc, run, timeout: options.timeout, folder, _temporary })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Tested<PathBuf> {
        let path = self.path(name);
        fs::write(&path, contents)
            .map_err(|error| setup_error(format!("cannot write {}: {error}", path.display())))?;
        Ok(path)
    }

    /// The inner error is what the compiler said when it failed.
    pub fn cc(
        &self,
        flags: &[&str],
        inputs: &[PathBuf],
        output: &Path,
    ) -> Tested<Result<(), String>> {
        let mut command = Command::new(&self.cc[0]);
        // The user's libraries must follow the code that needs them.
        command.args(inputs).args(&self.cc[1..]).args(flags).arg("-o").arg(output);
        let done = command.stdin(Stdio::null()).output();
        let done =
            done.map_err(|error| setup_error(format!("cannot run `{}`: {error}", self.cc[0])))?;
        let said =
            String::from_utf8_lossy(&done.stderr).replace(&*self.path("").to_string_lossy(), "");
        Ok(if done.status.success() { Ok(()) } else { Err(said) })
    }

    /// The lines that a program printed. Only one that starts with `progress` puts off the timeout.
    pub fn run(&self, program: &Path, progress: &str) -> Tested<(Vec<String>, End)> {
        let mut command = match self.run.split_first() {
            Some((runner, flags)) => {
                let mut command = Command::new(runner);
                command.args(flags).arg(program);
                command
            }
            None => Command::new(program),
        };
        let errors = self.path("errors.txt");
        let started = fs::File::create(&errors).and_then(|errors| {
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors).spawn()
        });
        let mut child = started.map_err(|error| match self.run.first() {
            Some(runner) => setup_error(format!("cannot run `{runner}`: {error}")),
            None => setup_error(format!(
                "cannot run what the C compiler links: {error}; name an emulator with --run"
            )),
        })?;

        let (sender, receiver) = mpsc::channel();
        let output =
            child.stdout.take().into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n'));
        thread::spawn(move || {
            output.map_while(Result::ok).take(MAX_LINES).try_for_each(|line| sender.send(line))
        });
        let (mut lines, mut last_heard) = (Vec::new(), Instant::now());
        let status = loop {
            match receiver.recv_timeout(self.timeout.saturating_sub(last_heard.elapsed())) {
                Ok(line) => {
                    if line.starts_with(progress.as_bytes()) {
                        last_heard = Instant::now();
                    }
                    lines.push(String::from_utf8_lossy(&line).trim_end().to_owned());
                }
                Err(RecvTimeoutError::Disconnected) if last_heard.elapsed() < self.timeout => {
                    match child.try_wait() {
                        Ok(Some(status)) => break Some(status),
                        _ => thread::sleep(Duration::from_millis(2)),
                    }
                }
                Err(_) => break None,
            }
        };
        let Some(status) = status else {
            _ = child.kill();
            _ = child.wait();
            return Ok((lines, End::Silent));
        };
        let said = String::from_utf8_lossy(&fs::read(errors).unwrap_or_default()).into_owned();
        Ok((lines, End::Exited(format!("{status}\n{}", excerpt(&said)).trim_end().to_owned())))
    }
}

/// The start of what a tool said.
pub fn excerpt(said: &str) -> String {
    Vec::from_iter(said.lines().take(LINES_SHOWN).map(|line| format!("{line:.200}"))).join("\n")
}

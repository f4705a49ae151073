//! A scratch folder in which to run `isel`, the C compiler and the programs that they make.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{fs, str};

/// With another for the commands' caches.
pub struct Folder(tempfile::TempDir, tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn proof_cache(&self) -> PathBuf {
        self.1.path().join("tdgen/proofs")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A command whose words are separated by spaces. Ours are those under test.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(match words.next().unwrap() {
            "isel" => env!("CARGO_BIN_EXE_isel").into(),
            "isel-cc" => env!("CARGO_BIN_EXE_isel-cc").into(),
            "isel-c++" => Path::new(env!("CARGO_BIN_EXE_isel-cc")).with_file_name("isel-c++"),
            "tdgen" => env!("CARGO_BIN_EXE_tdgen").into(),
            local if local.starts_with("./") => self.path(local),
            other => other.into(),
        });
        command.args(words).current_dir(self.0.path()).env("XDG_CACHE_HOME", self.1.path());
        command
    }

    pub fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap_or_else(|error| panic!("cannot run `{line}`: {error}"))
    }

    /// The standard output of a command that must succeed without a word of complaint.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let output = self.output(line);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && errors.is_empty(),
            "`{line}`: {}\n{errors}",
            output.status
        );
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The standard error of a command that must end with this status.
    #[track_caller]
    pub fn messages(&self, status: i32, line: &str) -> String {
        let output = self.output(line);
        let errors = str::from_utf8(&output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "`{line}`:\n{errors}");
        errors.to_owned()
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

//! A C and C++ compiler command. clang reads the flags and the sources, and isel makes the code.
//! Under a name that ends in `++`, it links as a C++ compiler does.

mod cache;
mod clang;
mod freestanding;
mod jobs;
mod link;
#[path = "../../shipped.rs"]
mod shipped;

use clang::Clang;
use isel_driver::Commands;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// What to print before failing. It is empty if another program has said why.
type Failure = String;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            say(&message);
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Failure> {
    let text = |word: std::ffi::OsString| {
        word.into_string().map_err(|word| error(format_args!("{word:?} is not UTF-8")))
    };
    let mut words = std::env::args_os().map(text).collect::<Result<Vec<_>, _>>()?;
    let is_cxx = !words.is_empty() && words.remove(0).ends_with("++");
    let mut words = expand_response_files(words, 0)?;
    let description = take_value(&mut words, "--td")?.map(PathBuf::from);
    let allows_holes = words.extract_if(.., |word| word == "--allow-holes").count() > 0;
    // Objects hold machine code, whatever is asked for.
    words.retain(|word| word != "-flto" && !word.starts_with("-flto="));

    let clang = Clang::find(is_cxx)?;
    let mut commands = Commands::new(shipped::TARGETS, shipped::with_audits);
    if let Some(path) = &description {
        commands.describe(path, allows_holes)?;
    }
    let folder = tempfile::tempdir()
        .map_err(|why| error(format_args!("cannot make a temporary folder: {why}")))?;
    let build = jobs::Build { clang, commands, folder: folder.path(), machine: None };
    let names_triple = words.iter().any(|word| word == "-target" || word.starts_with("--target"));
    match description {
        Some(_) if !names_triple => freestanding::build(build, words),
        _ => build.run(&words),
    }
}

/// Removes `FLAG VALUE` and `FLAG=VALUE`, and gives the last value.
fn take_value(words: &mut Vec<String>, flag: &str) -> Result<Option<String>, Failure> {
    let (mut value, joined) = (None, format!("{flag}="));
    while let Some(at) = words.iter().position(|word| word == flag || word.starts_with(&joined)) {
        value = Some(match words.remove(at).strip_prefix(&joined) {
            Some(value) => value.into(),
            None if at < words.len() => words.remove(at),
            None => return Err(error(format_args!("{flag} needs a value"))),
        });
    }
    Ok(value)
}

const MAX_RESPONSE_DEPTH: u32 = 16;

/// Replaces `@FILE` with the file's words. As in GCC, a word that names no file stays.
fn expand_response_files(words: Vec<String>, depth: u32) -> Result<Vec<String>, Failure> {
    let mut expanded = Vec::new();
    for word in words {
        let Some(path) = word.strip_prefix('@').map(Path::new).filter(|path| path.is_file()) else {
            expanded.push(word);
            continue;
        };
        if depth == MAX_RESPONSE_DEPTH {
            return Err(error(format_args!("{word} lies within {depth} other response files")));
        }
        let text = std::fs::read_to_string(path).map_err(cannot("read", path))?;
        let inner = split_words(text.trim_start_matches('\u{feff}'));
        expanded.extend(expand_response_files(inner, depth + 1)?);
    }
    Ok(expanded)
}

/// The words of a response file, or of a command that clang shows. Unlike a shell's, these have no
/// comments, and a backslash escapes any character.
fn split_words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\\', _) => word.get_or_insert_default().extend(letters.next()),
            ('"' | '\'', None) => (quote, word) = (Some(letter), Some(word.unwrap_or_default())),
            _ if quote == Some(letter) => quote = None,
            (_, None) if letter.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}

fn say(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

fn error(message: impl std::fmt::Display) -> Failure {
    format!("isel-cc: error: {message}\n")
}

fn cannot(verb: &str, path: &Path) -> impl Fn(std::io::Error) -> Failure {
    move |why| error(format_args!("cannot {verb} {}: {why}", path.display()))
}

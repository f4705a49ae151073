//! Runs the system's linker, after compiling the bitcode among its inputs, as rustc leaves it there.

use crate::cache::Cache;
use crate::clang::{self, Job};
use crate::{Failure, cannot, error, expand_response_files};
use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember};
use isel_driver::Commands;
use isel_ir::bitcode::has_magic;
use object::read::archive::ArchiveFile;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Flags whose next word is a file, but no input.
const OTHER_FILES: [&str; 8] =
    ["-o", "-dynamic-linker", "-T", "-Map", "-soname", "-h", "--version-script", "--dynamic-list"];

struct Inputs<'a> {
    commands: &'a Commands,
    flags: Vec<String>,
    cache: Cache,
}

pub fn run(job: Job, commands: &Commands, folder: &Path) -> Result<(), Failure> {
    let mut job = expand_response_files(job, 0)?;
    let option =
        |word: &str| word.trim_start_matches('-').strip_prefix("plugin-opt=").map(String::from);
    let options = Vec::from_iter(job.iter().filter_map(|word| option(word)));
    job.retain(|word| option(word).is_none());
    let last = |prefix| options.iter().rev().find_map(|each| each.strip_prefix(prefix));
    let mut flags =
        Vec::from(["--filetype=obj", "--function-sections", "--data-sections"].map(String::from));
    flags.push(if last("O") == Some("0") { "-O0" } else { "-O2" }.into());
    flags.extend(
        last("mcpu=").filter(|&name| name != "generic").map(|name| format!("--mcpu={name}")),
    );

    let inputs = Inputs {
        commands,
        cache: Cache::open(&flags, commands.described().is_some(), folder),
        flags,
    };
    let files = input_files(&job);
    let compiled = in_parallel(&files, |(_, path)| inputs.compile(path))?;
    for ((at, _), path) in files.into_iter().zip(compiled) {
        if let Some(path) = path {
            job[at] = path.to_string_lossy().into();
        }
    }
    let linked = clang::run(&job, folder);
    inputs.cache.trim();
    linked
}

/// The files that a linker will read, each with the place of the word that names it.
fn input_files(job: &[String]) -> Vec<(usize, PathBuf)> {
    let folders = job.windows(2).filter_map(|pair| match &*pair[0] {
        "-L" => Some(&*pair[1]),
        _ => pair[1].strip_prefix("-L").filter(|folder| !folder.is_empty()),
    });
    let (folders, mut files, mut is_static) =
        (Vec::from_iter(folders.map(Path::new)), Vec::new(), false);
    for (at, word) in job.iter().enumerate().skip(1) {
        is_static = ["-Bstatic", "-static"].contains(&&**word) || is_static && word != "-Bdynamic";
        let candidates = match word.strip_prefix("-l") {
            Some(name) => {
                let names = match name.strip_prefix(':') {
                    Some(whole) => vec![whole.into()],
                    None => Vec::from_iter(
                        ["so", "a"][is_static.into()..]
                            .iter()
                            .map(|end| format!("lib{name}.{end}")),
                    ),
                };
                folders
                    .iter()
                    .flat_map(|folder| names.iter().map(|name| folder.join(name)))
                    .collect()
            }
            None if word.starts_with('-') || OTHER_FILES.contains(&&*job[at - 1]) => continue,
            None => vec![PathBuf::from(word)],
        };
        files.extend(candidates.into_iter().find(|path| path.is_file()).map(|path| (at, path)));
    }
    files
}

impl Inputs<'_> {
    /// A file to link in the place of this one, if it holds bitcode.
    fn compile(&self, path: &Path) -> Result<Option<PathBuf>, Failure> {
        let (name, bytes) = (path.display(), Commands::read(path)?);
        if has_magic(&bytes) {
            return self.object(&name.to_string(), &bytes).map(Some);
        }
        let Ok(archive) = ArchiveFile::parse(&**bytes) else { return Ok(None) };
        let damaged = |why| error(format_args!("cannot read {name}: {why}"));
        let mut members = Vec::new();
        for member in archive.members() {
            let member = member.map_err(damaged)?;
            let own_name = String::from_utf8_lossy(member.name()).into_owned();
            let contents = match member.is_thin() {
                true => {
                    let file = path.with_file_name(&own_name);
                    std::fs::read(&file).map_err(cannot("read", &file))?.into()
                }
                false => std::borrow::Cow::from(member.data(&**bytes).map_err(damaged)?),
            };
            // rustc's notes on a crate are large, and no linker needs them.
            if own_name != "lib.rmeta" {
                members.push((own_name, contents));
            }
        }
        if !members.iter().any(|member| has_magic(&member.1)) {
            return Ok(None);
        }
        let write = || {
            let objects = in_parallel(&members, |(member, contents)| match has_magic(contents) {
                true => {
                    let object = self.object(&format!("{name}({member})"), contents)?;
                    std::fs::read(&object).map_err(cannot("read", &object))
                }
                false => Ok(contents.to_vec()),
            })?;
            let member = |(object, (name, _)): (_, &(String, _))| {
                NewArchiveMember::new(object, &DEFAULT_OBJECT_READER, name.clone())
            };
            let members = Vec::from_iter(objects.into_iter().zip(&members).map(member));
            let mut sink = std::io::Cursor::new(Vec::new());
            ar_archive_writer::write_archive_to_stream(
                &mut sink,
                &members,
                ArchiveKind::Gnu,
                false,
                None,
            )
            .map_err(cannot("compile", path))?;
            Ok(sink.into_inner())
        };
        self.cache.file(&members, "a", write).map(Some)
    }

    fn object(&self, name: &str, bitcode: &[u8]) -> Result<PathBuf, Failure> {
        self.cache.file(bitcode, "o", || self.commands.compile(&self.flags, name, bitcode))
    }
}

/// The results in order, or the first failure.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R, Failure> + Sync,
) -> Result<Vec<R>, Failure> {
    let mut results = Vec::from_iter(items.iter().map(|_| None));
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().expect("no thread panics").next();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 0..threads.min(items.len()) {
            let worker =
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || {
                    while let Some((item, result)) = next() {
                        *result = Some(work(item));
                    }
                });
            worker.map_err(|why| error(format_args!("cannot start a thread: {why}")))?;
        }
        Ok::<_, Failure>(())
    })?;
    results.into_iter().flatten().collect()
}

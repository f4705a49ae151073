//! Remembers compiled files by their content, their flags and the compiler that made them.

use crate::{Failure, cannot};
use siphasher::sip128::{Hasher128, SipHasher13};
use std::fs::{self, File};
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

const MAX_BYTES: u64 = 2 << 30;
/// Another build may still be about to link a file that was used this recently.
const MIN_AGE: Duration = Duration::from_secs(3600);

pub struct Cache {
    folder: PathBuf,
    /// Has seen what every key starts with.
    hasher: SipHasher13,
    has_grown: AtomicBool,
}

impl Cache {
    /// `temporary` serves where nothing can be kept, and for a description that may change.
    pub fn open(flags: &[String], is_described: bool, temporary: &Path) -> Self {
        let compiler = std::env::current_exe().and_then(|path| {
            let facts = path.metadata()?;
            Ok((path, facts.len(), facts.modified()?))
        });
        let folder = tdgen::cache_folder().map(|folder| folder.join("isel").join("objects"));
        let is_usable = |folder: &PathBuf| {
            !is_described
                && compiler.is_ok()
                && fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
        };
        let folder = folder.filter(is_usable).unwrap_or(temporary.into());
        let mut hasher = SipHasher13::new();
        (compiler.ok(), flags).hash(&mut hasher);
        Self { folder, hasher, has_grown: AtomicBool::new(false) }
    }

    /// A file with what `make` gives for `key`.
    pub fn file(
        &self,
        key: impl Hash,
        extension: &str,
        make: impl FnOnce() -> Result<Vec<u8>, Failure>,
    ) -> Result<PathBuf, Failure> {
        let mut hasher = self.hasher;
        key.hash(&mut hasher);
        let path = self.folder.join(format!("{:032x}.{extension}", hasher.finish128().as_u128()));
        if File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).is_err() {
            let bytes = make()?;
            // No other build may see half of it.
            let write = || {
                let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
                file.write_all(&bytes)?;
                Ok(file.persist(&path)?)
            };
            write().map_err(cannot("write", &path))?;
            self.has_grown.store(true, Ordering::Relaxed);
        }
        Ok(path)
    }

    /// Deletes the files that have gone unused longest, while there are too many bytes.
    pub fn trim(&self) {
        if !self.has_grown.load(Ordering::Relaxed) {
            return;
        }
        let facts = |entry: fs::DirEntry| {
            let facts = entry.metadata().ok()?;
            Some((facts.modified().ok()?.elapsed().unwrap_or_default(), facts.len(), entry.path()))
        };
        let mut files = Vec::from_iter(
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(facts),
        );
        files.sort();
        let mut total = 0;
        for (age, bytes, path) in files {
            total += bytes;
            if total > MAX_BYTES && age > MIN_AGE {
                let _ = fs::remove_file(path);
            }
        }
    }
}

//! How both commands write a file: completely or not at all, and keeping what the path stands for.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Gives the file at `path` what `write` writes. After a failure it has its old contents. Links,
/// devices, the owner and the mode stay as they were.
pub fn replace(
    path: &Path,
    only_if_changed: bool,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let is_replaceable = old.as_ref().is_none_or(Metadata::is_file);
    let Some(path) = follow_links(path)?.filter(|_| is_replaceable) else {
        return write(&mut File::options().append(true).open(path)?);
    };
    // This also refuses a file that may not be written.
    let open = |_| File::options().write(true).open(&path);
    let existing = old.as_ref().map(open).transpose()?;

    // Unlike tempfile's own files, this one gets the permissions of any new file.
    let create = |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
    let (mut new, is_beside) = match tempfile::Builder::new().make_in(folder(&path), create) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied && old.is_some() => {
            (tempfile::NamedTempFile::new()?, false)
        }
        made => (made?, true),
    };
    let mut keeps_identity = is_beside;
    if let Some(old) = &old {
        keeps_identity &= take_over(new.as_file(), old);
        new.as_file().set_permissions(old.permissions())?;
    }
    write(new.as_file_mut())?;
    if only_if_changed && old.is_some() && same_content(new.as_file_mut(), &mut File::open(&path)?)?
    {
        return Ok(());
    }
    match existing.filter(|_| !keeps_identity) {
        Some(mut file) => overwrite(&mut file, new.as_file_mut()),
        None => new.persist(path).map(drop).map_err(|error| error.error),
    }
}

fn folder(path: &Path) -> PathBuf {
    Path::new(".").join(path).with_file_name("")
}

/// Where the links lead, whether or not a file is there. `None` if that is an open descriptor.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let place = fs::canonicalize(folder(&path))?;
        if place.starts_with("/proc") || place.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = place.join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("the links lead round in a circle"))
}

/// Gives `new` the old file's owner. Says whether renaming it would then lose nothing.
#[cfg(unix)]
fn take_over(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn take_over(_: &File, _: &Metadata) -> bool {
    true
}

/// Copies in place. The file grows first, so that a full disk is met before anything is lost.
fn overwrite(file: &mut File, new: &mut File) -> io::Result<()> {
    let (old_length, length) = (file.seek(io::SeekFrom::End(0))?, new.metadata()?.len());
    let growth = &mut io::repeat(0).take(length.saturating_sub(old_length));
    if let Err(error) = io::copy(growth, file) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.rewind()?;
    new.rewind()?;
    io::copy(new, file)?;
    file.set_len(length)
}

fn same_content(new: &mut File, old: &mut File) -> io::Result<bool> {
    new.rewind()?;
    loop {
        let mut chunks = [Vec::new(), Vec::new()];
        for (file, chunk) in [&mut *new, &mut *old].into_iter().zip(&mut chunks) {
            file.take(1 << 20).read_to_end(chunk)?;
        }
        if chunks[0] != chunks[1] || chunks[0].is_empty() {
            return Ok(chunks[0] == chunks[1]);
        }
    }
}

//! Reads the input, and writes the output so that a failure loses nothing.

use memmap2::MmapOptions;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const BUFFER_BYTES: usize = 64 << 10;

pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn read(path: &Path) -> io::Result<Box<dyn Deref<Target = [u8]>>> {
    let mut bytes = Vec::new();
    if is_standard(path) {
        io::stdin().read_to_end(&mut bytes)?;
        return Ok(Box::new(bytes));
    }
    let mut file = File::open(path)?;
    let facts = file.metadata()?;
    if facts.is_file() && facts.len() > BUFFER_BYTES as u64 {
        // SAFETY: like any compiler, we need the input to stay as it is while we run. Mapping it
        // saves a copy of what may be tens of megabytes.
        return Ok(Box::new(unsafe { MmapOptions::new().populate().map(&file) }?));
    }
    file.read_to_end(&mut bytes)?;
    Ok(Box::new(bytes))
}

/// A file that exists is replaced only by a complete one.
pub(crate) fn write(path: &Path, pieces: &[Vec<u8>]) -> io::Result<()> {
    if is_standard(path) {
        return write_all(io::stdout().lock(), pieces);
    }
    let existing = fs::symlink_metadata(path).ok();
    if existing.as_ref().is_some_and(|facts| !facts.is_file()) {
        // A device, a pipe or a link is written through, and never replaced.
        return write_all(File::create(path)?, pieces);
    }
    let permissions =
        existing.map_or(fs::Permissions::from_mode(0o666), |facts| facts.permissions());
    let folder =
        path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let temporary = tempfile::Builder::new().make_in(folder, |path| {
        use std::os::unix::fs::OpenOptionsExt;
        File::options().write(true).create_new(true).mode(permissions.mode()).open(path)
    })?;
    write_all(temporary.as_file(), pieces)?;
    temporary.persist(path)?;
    Ok(())
}

fn write_all(sink: impl Write, pieces: &[Vec<u8>]) -> io::Result<()> {
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, sink);
    pieces.iter().try_for_each(|piece| sink.write_all(piece))?;
    sink.flush()
}

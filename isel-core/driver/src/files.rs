//! Reads the input, and writes the output so that a failure loses nothing.

use isel_core::mc::SparseBytes;
use memmap2::MmapOptions;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::ops::Deref;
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
pub(crate) fn write(path: &Path, pieces: &SparseBytes) -> io::Result<()> {
    if is_standard(path) {
        return write_all(io::stdout().lock(), pieces);
    }
    tdgen_lang::output_file::replace(path, false, |sink| write_all(sink, pieces))
}

pub(crate) fn write_program(path: &Path, bytes: Vec<u8>, is_executable: bool) -> io::Result<()> {
    write(path, &bytes.into())?;
    #[cfg(unix)]
    if is_executable && !is_standard(path) && path.is_file() {
        use std::os::unix::fs::PermissionsExt;
        // Whoever may read it may run it.
        let mode = path.metadata()?.permissions().mode();
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))?;
    }
    #[cfg(not(unix))]
    let _ = is_executable;
    Ok(())
}

fn write_all(sink: impl Write, pieces: &SparseBytes) -> io::Result<()> {
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, sink);
    pieces.write_to(&mut sink)?;
    sink.flush()
}

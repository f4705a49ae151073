//! Bytes in which long runs of zeros take no memory.

use std::io::{self, Read, Write};

/// Fewer zeros than this are stored.
const SHORTEST_GAP: u64 = 4096;

#[derive(Debug, Default)]
pub struct SparseBytes {
    /// Each with its offset, in order. What lies between them is zero.
    runs: Vec<(u64, Vec<u8>)>,
    len: u64,
}

impl SparseBytes {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds zeros, up to this length.
    pub(crate) fn grow_to(&mut self, len: u64) {
        self.len = self.len.max(len);
    }

    pub(crate) fn extend_from_slice(&mut self, bytes: &[u8]) {
        match self.runs.last_mut() {
            Some((start, run)) if self.len - *start - (run.len() as u64) < SHORTEST_GAP => {
                run.resize((self.len - *start) as usize, 0);
                run.extend_from_slice(bytes);
            }
            _ => self.runs.push((self.len, bytes.to_vec())),
        }
        self.len += bytes.len() as u64;
    }

    /// Moves the bytes in, with no copy.
    pub(crate) fn append(&mut self, other: Self) {
        self.runs.extend(other.runs.into_iter().map(|(start, run)| (self.len + start, run)));
        self.len += other.len;
    }

    /// The stored bytes from `offset` on, which must have been given as bytes.
    pub(crate) fn stored_from(&mut self, offset: u64) -> &mut [u8] {
        let index = self.runs.partition_point(|run| run.0 <= offset) - 1;
        let (start, run) = &mut self.runs[index];
        &mut run[(offset - *start) as usize..]
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.runs.iter().map(|(start, run)| (*start, &run[..]))
    }

    pub fn write_to(&self, sink: &mut impl Write) -> io::Result<()> {
        let mut written = 0;
        for (start, run) in self.runs().chain([(self.len, &[][..])]) {
            if start > written {
                io::copy(&mut io::repeat(0).take(start - written), sink)?;
            }
            sink.write_all(run)?;
            written = start + run.len() as u64;
        }
        Ok(())
    }
}

impl FromIterator<Vec<u8>> for SparseBytes {
    fn from_iter<I: IntoIterator<Item = Vec<u8>>>(pieces: I) -> Self {
        let mut all = Self::default();
        for piece in pieces {
            let start = all.len;
            all.len += piece.len() as u64;
            all.runs.push((start, piece));
        }
        all
    }
}

impl From<Vec<u8>> for SparseBytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self::from_iter([bytes])
    }
}

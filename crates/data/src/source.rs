//! Bytes that can be read at any place: in memory, in a file, or in a part of either.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) trait Source: Send + Sync {
    fn size(&self) -> u64;

    /// Fills all of `into`.
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()>;

    /// Fills as much of `into` as there are bytes for, and returns their number.
    fn read_some(&self, offset: u64, into: &mut [u8]) -> io::Result<usize> {
        match self.size().saturating_sub(offset).min(into.len() as u64) as usize {
            0 => Ok(0),
            count => self.read_at(offset, &mut into[..count]).map(|()| count),
        }
    }
}

pub(crate) fn cut_short() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "the file is cut short")
}

/// A value in memory, with the function that gives its bytes.
pub(crate) struct InMemory<T>(pub T, pub fn(&T) -> &[u8]);

impl<T: Send + Sync> Source for InMemory<T> {
    fn size(&self) -> u64 {
        self.1(&self.0).len() as u64
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let bytes = self.1(&self.0).get(offset as usize..).and_then(|rest| rest.get(..into.len()));
        into.copy_from_slice(bytes.ok_or_else(cut_short)?);
        Ok(())
    }
}

/// An open file. It is not mapped into memory, where another program that rewrote it would crash this one.
pub(crate) struct OnDisk {
    file: Mutex<File>,
    size: u64,
}

impl OnDisk {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { size: file.metadata()?.len(), file: Mutex::new(file) })
    }
}

impl Source for OnDisk {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(into).map_err(|why| if why.kind() == io::ErrorKind::UnexpectedEof { cut_short() } else { why })
    }
}

/// A stretch of another source, such as a member of an archive.
pub(crate) struct Part {
    pub whole: Arc<dyn Source>,
    pub start: u64,
    pub size: u64,
}

impl Source for Part {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        if into.len() as u64 > self.size.saturating_sub(offset) {
            return Err(cut_short());
        }
        self.whole.read_at(self.start.saturating_add(offset), into)
    }
}

/// Reads a source as a stream.
pub(crate) struct Stream<'a> {
    source: &'a dyn Source,
    position: u64,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source, position: 0 }
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read_some(self.position, into)?;
        self.position += count as u64;
        Ok(count)
    }
}

//! An input, an answer or an output, which can be read any number of times.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::model::{Data, OrUsage};
use crate::sys::files::read_at;

/// Large enough to make system calls rare, small enough to stay in the processor's cache.
const CHUNK: u64 = 128 * 1024;
/// A file up to this size is read once, when it is opened.
const SHORT: u64 = 4096;

#[derive(Debug, Clone)]
pub enum Content {
    Bytes(Arc<[u8]>),
    File { file: Arc<File>, size: u64 },
}

impl Content {
    pub fn open(data: &Data) -> Result<Self> {
        match data {
            Data::Bytes(bytes) => Ok(Self::Bytes(bytes.clone())),
            Data::File(path) => (File::open(path)
                .and_then(Self::of_file)
                .and_then(Self::held_if_short))
            .with_context(|| {
                format!("cannot read {}; check that it is there and readable", path.display())
            })
            .or_usage(),
        }
    }

    pub fn of_file(file: File) -> io::Result<Self> {
        Ok(Self::File { size: file.metadata()?.len(), file: file.into() })
    }

    fn held_if_short(self) -> io::Result<Self> {
        Ok(if self.size() <= SHORT { Self::Bytes(self.head(SHORT)?.into()) } else { self })
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File { size, .. } => *size,
        }
    }

    pub fn reader(&self) -> BufReader<Reader<'_>> {
        BufReader::with_capacity(self.chunk_size(), self.unbuffered())
    }

    /// The first `limit` bytes, or all if there are fewer.
    pub fn head(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size().min(limit) as usize];
        self.unbuffered().read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn unbuffered(&self) -> Reader<'_> {
        Reader { content: self, offset: 0 }
    }

    /// Most cases are tiny, and should not pay for a large buffer.
    pub(super) fn chunk_size(&self) -> usize {
        self.size().clamp(16, CHUNK) as usize
    }
}

/// Keeps its own place, so that neither other readers nor a program that shares the file move it.
pub struct Reader<'a> {
    content: &'a Content,
    offset: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = match self.content {
            _ if self.offset >= self.content.size() => 0,
            Content::Bytes(bytes) => (&bytes[self.offset as usize..]).read(buffer)?,
            Content::File { file, .. } => read_at(file, buffer, self.offset)?,
        };
        self.offset += length as u64;
        Ok(length)
    }
}

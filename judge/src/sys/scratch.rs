//! The folder in which a program runs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result};

use super::files::{empty, free_space, remove_tree};
use super::os;
use crate::model::MIB;

/// Temporary files up to this size stay in memory, where the system can do that.
const IN_MEMORY: u64 = 256 * MIB;

#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = os::files::private_folder("judge-");
        Ok(Self(
            folder.context("cannot make a scratch folder; set TMPDIR to a writable place")?.keep(),
        ))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// A file with no name, for up to `size` bytes.
    pub fn spool(&self, size: u64) -> Result<File> {
        let in_memory = (size <= IN_MEMORY).then(os::memory_file).flatten();
        (in_memory.map_or_else(tempfile::tempfile, Ok))
            .with_context(|| format!("cannot make a file in {}", env::temp_dir().display()))
    }

    pub fn clear(&self) -> Result<()> {
        empty(&self.0).with_context(|| format!("cannot empty {}", self.0.display()))
    }

    /// A program that could not write for want of space has done nothing wrong.
    pub fn ensure_room(&self) -> Result<()> {
        if free_space(&self.0) != Some(0) {
            return Ok(());
        }
        Err(io::Error::from(io::ErrorKind::StorageFull))
            .with_context(|| format!("cannot write in {}", self.0.display()))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = remove_tree(&self.0);
    }
}

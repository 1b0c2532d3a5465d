//! The folder in which a program runs.

use std::fs::{File, Permissions};
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::{Context, Result};

use super::files::{empty, free_space, remove_tree};
use super::os;
use crate::model::MIB;

/// Temporary files up to this size stay in memory, where the system can do that.
const IN_MEMORY: u64 = 256 * MIB;

#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    /// A long text is written sooner to a disk's cache than to memory, which has smaller pages.
    pub expects_long_texts: bool,
    /// How the folder looked when it was last emptied.
    emptied: Option<(SystemTime, Permissions)>,
    input: OnceLock<File>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = os::files::private_folder("judge-")
            .context("cannot make a scratch folder; set TMPDIR to a writable place")?;
        Ok(Self {
            path: folder.keep(),
            expects_long_texts: false,
            emptied: None,
            input: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A file with no name, for up to `size` bytes.
    pub fn spool(&self, size: u64) -> Result<File> {
        let in_memory = size <= IN_MEMORY && !self.expects_long_texts;
        let in_memory = in_memory.then(os::memory_file).flatten();
        (in_memory.map_or_else(tempfile::tempfile, Ok))
            .with_context(|| format!("cannot make a file in {}", env::temp_dir().display()))
    }

    /// The same for a short input, but every call gives the same file, with its old contents.
    pub fn input(&self) -> Result<File> {
        let mut file = match self.input.get() {
            Some(file) => file,
            None => self.spool(0).map(|file| self.input.get_or_init(|| file))?,
        };
        os::files::reset_flags(file)?;
        file.rewind()?;
        Ok(file.try_clone()?)
    }

    /// Most runs leave nothing. The folder's time is set back, so that any change to it shows.
    pub fn clear(&mut self) -> Result<()> {
        let look =
            || self.path.metadata().and_then(|it| Ok((it.modified()?, it.permissions()))).ok();
        if self.emptied.is_none() || self.emptied != look() {
            empty(&self.path).with_context(|| format!("cannot empty {}", self.path.display()))?;
            let past = SystemTime::now() - Duration::from_secs(10);
            let is_set_back = File::open(&self.path).and_then(|it| it.set_modified(past)).is_ok();
            self.emptied = look().filter(|_| is_set_back);
        }
        Ok(())
    }

    /// A program that could not write for want of space has done nothing wrong.
    pub fn ensure_room(&self) -> Result<()> {
        if free_space(&self.path) != Some(0) {
            return Ok(());
        }
        Err(io::Error::from(io::ErrorKind::StorageFull))
            .with_context(|| format!("cannot write in {}", self.path.display()))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = remove_tree(&self.path);
    }
}

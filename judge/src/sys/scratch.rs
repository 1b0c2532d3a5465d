//! The folder in which a program runs.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::os;
use crate::model::MIB;

/// Temporary files up to this size stay in memory, where the system can do that.
const IN_MEMORY: u64 = 256 * MIB;

#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        let folder = builder.prefix("judge-").permissions(Permissions::from_mode(0o700)).tempdir();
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
        (in_memory.map_or_else(|| tempfile::tempfile_in(&self.0), Ok))
            .with_context(|| format!("cannot make a file in {}", self.0.display()))
    }

    pub fn clear(&self) -> Result<()> {
        empty(&self.0)
            .or_else(|_| unlock_and_empty(&self.0))
            .with_context(|| format!("cannot empty {}", self.0.display()))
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

/// `None` where the file system does not tell.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = remove_tree(&self.0);
    }
}

/// Removes a file or a folder, even one whose maker has locked everyone out of it.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| unlock_and_empty(path).and_then(|()| fs::remove_dir(path)))
}

fn unlock_and_empty(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    empty(folder)
}

fn empty(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| remove_tree(&entry?.path()))
}

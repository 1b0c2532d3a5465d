//! Files and folders, where the standard library has no portable word.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fmt, fs, io};

use serde::{Deserialize, Serialize};

pub use super::os::files::{
    NULL_DEVICE, cache_folder, for_tools, free_space, is_executable, is_stdout, make_executable,
    open_plain, path_from_bytes, patiently, plain_newlines, read_at, settings_folder, symlink,
    write_all_at,
};
use super::os::files::{identity, unlock};

pub trait RealPath {
    /// Absolute and past all links. On Windows `canonicalize` gives `\\?\C:\…`, which compilers
    /// refuse and which equals no other spelling of the path.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// Changes with every write. It rests on the change time, which unlike the modification time
/// cannot be set back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    id: u64,
    size: u64,
    changed: SystemTime,
}

pub fn stamp(path: &Path) -> Option<Stamp> {
    identity(path).map(|(id, size, changed)| Stamp { id, size, changed })
}

impl Stamp {
    pub fn changed(&self) -> SystemTime {
        self.changed
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.changed.duration_since(UNIX_EPOCH).unwrap_or_default();
        write!(formatter, "{} {} {}.{}", self.id, self.size, time.as_secs(), time.subsec_nanos())
    }
}

/// Removes a file or a folder, even one whose maker has locked everyone out of it.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path)
        .or_else(|_| empty(path).and_then(|()| patiently(|| fs::remove_dir(path))))
}

pub(super) fn empty(folder: &Path) -> io::Result<()> {
    let attempt = || fs::read_dir(folder)?.try_for_each(|entry| remove_tree(&entry?.path()));
    attempt().or_else(|_| {
        _ = unlock(folder);
        patiently(attempt)
    })
}

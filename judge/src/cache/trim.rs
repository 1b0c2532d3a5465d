//! Keeps the cache within its limit, by removing what was used longest ago.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::Cache;
use crate::model::MIB;
use crate::sys::files::remove_tree;

/// Ends the name of a folder that no link points at, and that is kept all the same.
pub const WORKSHOP: &str = ".workshop";

/// An entry counts as at least this much, which bounds their number and so the time to trim.
const SMALLEST: u64 = MIB / 2;

/// A new folder is made a moment before it is locked.
const GRACE: Duration = Duration::from_secs(1);

impl Cache {
    /// Removes all that no running judge uses, and returns the bytes freed.
    pub fn clean(&self) -> Result<u64> {
        self.trim(0, Duration::ZERO)
            .with_context(|| format!("cannot clean {}", self.root.display()))
    }

    pub fn size(&self) -> u64 {
        size(&self.root)
    }

    pub(super) fn account_for(&self, new_entry: &Path) {
        let added = size(new_entry).max(SMALLEST);
        if self.allowance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(added)).is_err() {
            self.allowance.store(self.limit / 16, Relaxed);
            // A cache that is too large is no reason to withhold a verdict.
            _ = self.trim(self.limit, GRACE);
        }
    }

    fn trim(&self, limit: u64, grace: Duration) -> Result<u64> {
        let listing = match fs::read_dir(&self.root) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
            listing => listing?,
        };
        let paths = listing.flatten().map(|entry| entry.path());
        let (links, others): (Vec<PathBuf>, Vec<PathBuf>) =
            paths.partition(|path| path.is_symlink());
        let mut others: Vec<(SystemTime, PathBuf)> = others
            .into_iter()
            .filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)))
            .collect();
        others.sort_by_key(|(used, _)| Reverse(*used));

        let (mut kept, mut freed) = (0, 0);
        for (used, path) in others {
            let bytes = size(&path);
            let wanted = self.is_reachable(&path) && kept + bytes.max(SMALLEST) <= limit;
            let young = used.elapsed().is_ok_and(|age| age < grace);
            if !wanted && !young && remove_unless_held(&path)? {
                freed += bytes;
            } else {
                kept += bytes.max(SMALLEST);
            }
        }
        links.iter().filter(|link| !link.exists()).for_each(|link| _ = fs::remove_file(link));
        Ok(freed)
    }

    fn is_reachable(&self, folder: &Path) -> bool {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let linked = |(key, _)| {
            fs::read_link(self.root.join(key)).is_ok_and(|target| target == Path::new(&*name))
        };
        name.ends_with(WORKSHOP) || name.split_once('-').is_some_and(linked)
    }
}

fn remove_unless_held(path: &Path) -> Result<bool> {
    let Ok(lock) = File::open(path) else { return Ok(false) };
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        return Ok(false);
    }
    match remove_tree(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(true),
    }
}

fn size(path: &Path) -> u64 {
    let files =
        WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}

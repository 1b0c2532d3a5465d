//! Keeps the cache within its limit, by removing what was used longest ago.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use walkdir::WalkDir;

use crate::model::MIB;
use crate::sys::files::remove_tree;

/// Ends the name of a folder that no link points at, and that is kept all the same.
pub const LASTING: &str = ".workshop";

/// An entry counts as at least this much, which bounds their number and so the time to trim.
pub const SMALLEST: u64 = MIB / 2;

/// A new folder is made a moment before it is locked.
pub const GRACE: Duration = Duration::from_secs(1);

/// Returns the bytes freed.
pub fn trim(root: &Path, limit: u64, grace: Duration) -> Result<u64> {
    let listing = match fs::read_dir(root) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
        listing => listing?,
    };
    let paths = listing.flatten().map(|entry| entry.path());
    let (links, others): (Vec<PathBuf>, Vec<PathBuf>) = paths.partition(|path| path.is_symlink());
    let mut others: Vec<(SystemTime, PathBuf)> = others
        .into_iter()
        .filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)))
        .collect();
    others.sort_by_key(|(used, _)| Reverse(*used));

    let (mut kept, mut freed) = (0, 0);
    for (used, path) in others {
        let bytes = size(&path);
        let wanted = is_reachable(root, &path) && kept + bytes.max(SMALLEST) <= limit;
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

fn is_reachable(root: &Path, folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let linked =
        |(key, _)| fs::read_link(root.join(key)).is_ok_and(|target| target == Path::new(&*name));
    name.ends_with(LASTING) || name.split_once('-').is_some_and(linked)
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

pub fn size(path: &Path) -> u64 {
    let files =
        WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}

//! Keeps the cache within its limit, by removing what was used longest ago.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use walkdir::WalkDir;

use crate::model::MIB;
use crate::sys::files::remove_tree;

/// Ends the name of a folder that no key names, and that is kept all the same.
pub const LASTING: &str = ".lasting";

/// The file in each folder that its users lock, and whose time tells when it was last used.
pub const LOCK: &str = ".lock";

/// An entry counts as at least this much, which bounds their number and so the time to trim.
pub const SMALLEST: u64 = MIB / 2;

/// A new folder is made a moment before it is locked.
const GRACE: Duration = Duration::from_secs(1);

/// A file that all judges append to: one byte for each [`GROWTH_UNIT`] added since the last trim.
const GROWTH: &str = "growth";
const GROWTH_UNIT: u64 = 32 << 10;

/// Trimming reads the whole cache, so it waits until a sixteenth of the limit has been added.
pub fn note_growth(root: &Path, limit: u64, bytes: u64) {
    let append = || {
        let mut file = File::options().append(true).create(true).open(root.join(GROWTH))?;
        io::copy(&mut io::repeat(b'.').take(bytes / GROWTH_UNIT), &mut file)?;
        file.metadata().map(|file| file.len() * GROWTH_UNIT)
    };
    if !append().is_ok_and(|growth| growth < limit / 16) {
        // A cache that is too large is no reason to withhold a verdict.
        _ = trim(root, limit, GRACE);
    }
}

/// Returns the bytes freed.
pub fn trim(root: &Path, limit: u64, grace: Duration) -> Result<u64> {
    _ = fs::remove_file(root.join(GROWTH));
    let listing = match fs::read_dir(root) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
        listing => listing?,
    };
    let paths = listing.flatten().map(|entry| entry.path());
    let (pointers, others): (Vec<PathBuf>, Vec<PathBuf>) =
        paths.partition(|path| path.extension().is_none() && !path.is_dir());
    let used = |path: &Path| lock_of(path).metadata().or(path.metadata()).ok()?.modified().ok();
    let mut others: Vec<(SystemTime, PathBuf)> =
        others.into_iter().filter_map(|path| Some((used(&path)?, path))).collect();
    others.sort_by_key(|(used, _)| Reverse(*used));

    let (mut kept, mut freed) = (0, 0);
    for (used, path) in others {
        let bytes = size(&path);
        let wanted = is_reachable(&path) && kept + bytes.max(SMALLEST) <= limit;
        let young = used.elapsed().is_ok_and(|age| age < grace);
        if !wanted && !young && remove_unless_held(&path)? {
            freed += bytes;
        } else {
            kept += bytes.max(SMALLEST);
        }
    }
    let is_broken = |pointer: &&PathBuf| !published(pointer).is_some_and(|home| home.exists());
    pointers.iter().filter(is_broken).for_each(|pointer| _ = fs::remove_file(pointer));
    Ok(freed)
}

/// The folder that a key's file names.
pub fn published(pointer: &Path) -> Option<PathBuf> {
    let name = fs::read_to_string(pointer).ok()?;
    name.starts_with(pointer.file_name()?.to_str()?).then(|| pointer.with_file_name(name))
}

fn is_reachable(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_published =
        |(key, _)| published(&folder.with_file_name(key)).is_some_and(|it| it == folder);
    name.ends_with(LASTING) || name.split_once('-').is_some_and(is_published)
}

fn lock_of(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(LOCK) } else { path.into() }
}

fn remove_unless_held(path: &Path) -> Result<bool> {
    let lock = File::open(lock_of(path));
    if let Ok(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
        return Ok(false);
    }
    // Some file systems keep a folder for as long as a file that was in it is open.
    let emptied = fs::remove_dir_all(path);
    drop(lock);
    match emptied.or_else(|_| remove_tree(path)) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(true),
    }
}

pub fn size(path: &Path) -> u64 {
    let files =
        WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}

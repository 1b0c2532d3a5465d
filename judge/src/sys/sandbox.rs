//! What an isolated program may touch.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::sys::files::RealPath;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Off,
    /// As much as the kernel can do.
    #[default]
    Auto,
    /// All of it, or nothing runs.
    Required,
}

/// Where libraries and interpreters live, and what they read when they start.
const SYSTEM: [&str; 12] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/proc",
    "/sys",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew",
];
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sandbox {
    pub read: Vec<PathBuf>,
    /// Besides the scratch folder.
    pub write: Vec<PathBuf>,
    /// Build tools give up when they cannot change a file's mode or times, so for them these
    /// calls do nothing instead of failing.
    pub building: bool,
}

impl Sandbox {
    /// May read the system and `readable`, except for the `hidden` folders inside them.
    pub fn new(readable: &[PathBuf], hidden: &[PathBuf]) -> Self {
        let hidden: Vec<PathBuf> = hidden.iter().filter_map(|path| path.real_path().ok()).collect();
        let mut read = Vec::new();
        for path in SYSTEM.iter().map(Path::new).chain(readable.iter().map(PathBuf::as_path)) {
            if let Ok(path) = path.real_path()
                && !read.iter().any(|open: &PathBuf| path.starts_with(open))
            {
                expose(path, &hidden, &mut read);
            }
        }
        Self { read, write: DEVICES.map(PathBuf::from).into(), building: false }
    }
}

/// The kernel can only allow whole trees, so a tree with a secret is allowed piece by piece.
fn expose(path: PathBuf, hidden: &[PathBuf], read: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|secret| secret.starts_with(&path)) {
        read.extend(path.to_str().map(PathBuf::from));
    } else if !hidden.contains(&path) {
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            if !entry.path().is_symlink() {
                expose(entry.path(), hidden, read);
            }
        }
    }
}

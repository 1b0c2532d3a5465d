//! Tells whether a file is still what it was.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::key::Key;
use crate::model::MIB;
use crate::sys::files::{Stamp, stamp};

#[derive(Debug, Serialize, Deserialize)]
pub enum Fingerprint {
    Contents(PathBuf, Option<String>),
    Stamp(PathBuf, Option<Stamp>),
}

impl Fingerprint {
    pub fn of_product(path: &Path) -> Self {
        Self::Stamp(path.into(), stamp(path))
    }

    /// The user's files go by their contents. The system's hundreds of headers are too many to
    /// read on every run, and nobody edits them in the same instant as a build.
    pub fn of_input(path: &Path) -> Self {
        let is_system = ["/usr/include", "/usr/lib"].iter().any(|system| path.starts_with(system));
        match !is_system && path.metadata().is_ok_and(|file| file.is_file() && file.len() < 4 * MIB)
        {
            true => Self::Contents(path.into(), contents(path)),
            false => Self::of_product(path),
        }
    }

    pub fn holds(&self) -> bool {
        match self {
            Self::Contents(path, then) => contents(path) == *then,
            Self::Stamp(path, then) => stamp(path) == *then,
        }
    }
}

fn contents(path: &Path) -> Option<String> {
    Some(Key::new("file").with_contents(path).ok()?.name())
}

/// Whether `path` changed between the making of `marker` and now.
pub fn changed_since(path: &Path, marker: &Stamp) -> bool {
    // A time in the future comes from another machine's clock, and says nothing.
    let soon = SystemTime::now() + Duration::from_secs(1);
    stamp(path).is_some_and(|file| file.changed() > marker.changed() && file.changed() < soon)
}

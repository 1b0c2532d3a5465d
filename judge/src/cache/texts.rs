//! The inputs and answers that were made for one problem, each in a file that its key names.
//!
//! They share one folder of the cache, because an entry for each would keep a file open for each.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::key::Key;
use super::trim::{LOCK, note_growth};
use crate::model::{Case, Data};
use crate::sys::files::patiently;

/// Until then, another judge may be using a text, or an edit may be undone.
const GRACE: Duration = Duration::from_secs(3600);

pub struct TextStore {
    pub(super) folder: PathBuf,
    /// Of the whole cache.
    pub(super) root: PathBuf,
    pub(super) limit: u64,
}

impl TextStore {
    /// Where the text is, or will be.
    pub fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(key.name())
    }

    /// The name of the key of a text that is stored here.
    pub fn key_of<'a>(&self, text: &'a Data) -> Option<&'a str> {
        text.path()?.strip_prefix(&self.folder).ok()?.to_str()
    }

    /// The file appears whole, or not at all.
    pub fn put(&self, path: &Path, mut text: impl Read) -> Result<()> {
        let mut write = || {
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            note_growth(&self.root, self.limit, io::copy(&mut text, &mut draft)?);
            let draft = draft.into_temp_path();
            patiently(|| fs::rename(&draft, path))
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Removes the texts of the problem's earlier versions.
    pub fn keep_only(&self, cases: &[Case]) {
        let texts = cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer));
        let wanted: HashSet<&Path> = texts.filter_map(Data::path).collect();
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age = file.metadata().and_then(|it| it.modified()).map(|time| time.elapsed());
            let is_old = matches!(age, Ok(Ok(age)) if age > GRACE);
            if is_old && file.file_name() != LOCK && !wanted.contains(&*file.path()) {
                _ = fs::remove_file(file.path());
            }
        }
    }
}

//! The one answer to "what does this rest on?", for the cache, `watch` and `--resume`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::key::Key;
use crate::model::MIB;
use crate::sys::files::{Stamp, stamp};

/// Settings, and files as they were when they were added. A file may matter by its absence.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Dependencies {
    #[serde(skip)]
    settings: Key,
    files: Vec<(PathBuf, State)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum State {
    Stamp(Option<Stamp>),
    Contents(Option<String>),
}

impl Dependencies {
    pub fn add_setting(&mut self, value: &impl Serialize) {
        // Only a path that is not UTF-8 fails, and the types that are hashed leave paths out.
        self.add_bytes(&serde_json::to_vec(value).unwrap_or_default());
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.settings = std::mem::take(&mut self.settings).with(bytes);
    }

    /// A file, or a folder itself, which changes when a file in it comes or goes.
    pub fn add_file(&mut self, path: &Path) {
        self.files.push((path.into(), State::Stamp(stamp(path))));
    }

    /// A file, or all the files in a folder that are `wanted`.
    pub fn add_tree(&mut self, root: &Path, wanted: impl Fn(&Path) -> bool) {
        if !root.is_dir() {
            return self.add_file(root);
        }
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        for file in entries.flatten().filter(|it| it.file_type().is_file() && wanted(it.path())) {
            let name = file.path().strip_prefix(root).unwrap_or(root);
            self.add_bytes(name.as_os_str().as_encoded_bytes());
            self.add_file(file.path());
        }
    }

    /// The user's sources go by their contents, since they may be saved twice in one tick of the
    /// clock. The system's hundreds of headers are too many to read on every run.
    pub fn add_source(&mut self, path: &Path) {
        let is_system =
            ["/usr/include", "/usr/lib", "/usr/bin"].iter().any(|system| path.starts_with(system));
        match !is_system && path.metadata().is_ok_and(|file| file.is_file() && file.len() < 4 * MIB)
        {
            true => self.files.push((path.into(), State::Contents(contents(path)))),
            false => self.add_file(path),
        }
    }

    /// Whether every file is still what it was.
    pub fn hold(&self) -> bool {
        self.files.iter().all(|(path, state)| match state {
            State::Stamp(then) => stamp(path) == *then,
            State::Contents(then) => contents(path) == *then,
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| &**path)
    }

    /// Reads no file, and so holds on this machine alone.
    pub fn key(&self, kind: &str) -> Key {
        let states: Vec<&State> = self.files.iter().map(|(_, state)| state).collect();
        Key::new(kind)
            .with(self.settings.name())
            .with(serde_json::to_vec(&states).unwrap_or_default())
    }

    /// The same on any machine, wherever the files are stored.
    pub fn portable_key(&self, kind: &str) -> Key {
        let key = Key::new(kind).with(self.settings.name());
        self.paths().fold(key, |key, path| key.with(contents(path).unwrap_or_default()))
    }
}

fn contents(path: &Path) -> Option<String> {
    // Opening a pipe would wait for ever.
    Some(Key::default().with_contents(Some(path).filter(|path| path.is_file())?).ok()?.name())
}

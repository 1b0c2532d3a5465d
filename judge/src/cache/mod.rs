//! Whatever is worth making only once: builds, toolchain probes, unpacked archives.
//!
//! An entry is a folder with a random name that never changes once it is complete. A small
//! file named after the key holds that name, and renaming the file publishes the entry in one step.
//! Whoever uses an entry holds a shared lock in it, so that no other judge removes it meanwhile.

mod dependencies;
mod key;
mod texts;
mod trim;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, mem};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

pub use dependencies::Dependencies;
pub use key::{Key, sha256};
pub use texts::TextStore;
use trim::{LASTING, LOCK, SMALLEST, note_growth, published, size, trim};

use crate::model::{MIB, usage};
use crate::sys::files::{RealPath, cache_folder, patiently, stamp};

const MANIFEST: &str = "entry.json";
pub const DEFAULT_LIMIT: u64 = 2048 * MIB;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cache {
    root: PathBuf,
    limit: u64,
}

#[derive(Debug)]
pub struct Entry<T> {
    /// Holds the files that were made.
    pub folder: PathBuf,
    /// Those files.
    pub files: Vec<PathBuf>,
    pub record: T,
    lock: File,
}

/// What making an entry found out.
pub struct Made<T> {
    pub record: T,
    /// The files that it read. The entry is stale once one of them changes.
    pub inputs: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Manifest<T> {
    record: T,
    files: Dependencies,
}

impl Cache {
    pub fn open(limit: u64) -> Result<Self> {
        let variable =
            |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let shared = || variable("XDG_CACHE_HOME").or_else(cache_folder);
        let folder = (variable("JUDGE_CACHE_DIR").or_else(|| Some(shared()?.join("judge"))))
            .ok_or_else(|| usage!("there is no home folder for the cache; set JUDGE_CACHE_DIR"))?;
        // Everything goes below one name of ours, because `clean` must not touch the user's files.
        let root = std::path::absolute(folder)?.join("judge-cache-1");
        Ok(Self { root, limit })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether `path` is one of its files, such as a part of a zip, and so none of the user's.
    pub fn contains(&self, path: &Path) -> bool {
        path.starts_with(&self.root)
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// A folder that its user manages, as Go does its cache. It counts towards the limit like any entry.
    pub fn lasting_folder(&self, name: &str) -> Result<Entry<()>> {
        let folder = self.root.join(format!("{name}{LASTING}"));
        fs::create_dir_all(&folder).with_context(|| self.unwritable())?;
        let lock = lock_in_use(&folder).with_context(|| self.unwritable())?;
        Ok(Entry { folder, files: Vec::new(), record: (), lock })
    }

    /// Those of the problem in this folder. They stay in place for as long as this process lives.
    pub fn texts(&self, problem: &Path) -> Result<TextStore> {
        let key = Key::new("texts").with_path(&problem.real_path()?);
        let folder = self.lasting_folder(&key.name())?.keep();
        Ok(TextStore { folder, root: self.root.clone(), limit: self.limit })
    }

    /// The entry for `key`, if it is whole and up to date.
    pub fn find<T: DeserializeOwned>(&self, key: &Key) -> Option<Entry<T>> {
        let home = published(&self.root.join(key.name()))?;
        let lock = lock_in_use(&home).ok()?;
        let manifest: Manifest<T> =
            serde_json::from_slice(&fs::read(home.join(MANIFEST)).ok()?).ok()?;
        manifest.files.hold().then(|| Entry::new(home.join("files"), manifest, lock))
    }

    /// The entry for `key`, made now if need be. `make` fills the folder that it is given.
    pub fn obtain<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        make: impl FnOnce(&Path) -> Result<Made<T>>,
    ) -> Result<Entry<T>> {
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        // The lock only saves work: two makers would both succeed.
        let turn_path = self.root.join(key.name()).with_extension("lock");
        fs::create_dir_all(&self.root).with_context(|| self.unwritable())?;
        let _turn = open_lock(&turn_path).inspect(|turn| _ = turn.lock());
        let entry = self.find(key).map_or_else(|| self.make(key, make), Ok);
        _ = fs::remove_file(turn_path);
        entry
    }

    /// The same, for files that depend on nothing but `key`.
    pub fn obtain_files(
        &self,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry<()>> {
        self.obtain(key, |folder| fill(folder).map(|()| Made { record: (), inputs: Vec::new() }))
    }

    /// Makes `record` the entry for `key`, whatever that was before.
    pub fn replace(&self, key: &Key, record: impl Serialize) -> Result<()> {
        fs::create_dir_all(&self.root)?;
        self.make(key, |_| Ok(Made { record, inputs: Vec::new() })).map(drop)
    }

    fn make<T: Serialize>(
        &self,
        key: &Key,
        make: impl FnOnce(&Path) -> Result<Made<T>>,
    ) -> Result<Entry<T>> {
        let prefix = format!("{}-", key.name());
        let home = tempfile::Builder::new().prefix(&prefix).tempdir_in(&self.root);
        let home = home.with_context(|| self.unwritable())?;
        let lock = lock_in_use(home.path())?;
        let folder = home.path().join("files");
        fs::create_dir(&folder).with_context(|| self.unwritable())?;
        let started = stamp(&folder).with_context(|| self.unwritable())?;

        let made = make(&folder);
        // A compiler that lost its files has found no error in them.
        let is_whole = folder.exists() && home.path().join(LOCK).exists();
        ensure!(
            is_whole,
            "{} was removed while it was in use; run the command again",
            folder.display()
        );
        let Made { record, inputs } = made?;
        let inputs: Vec<PathBuf> =
            inputs.into_iter().filter(|path| !path.starts_with(&folder)).collect();
        let products =
            WalkDir::new(&folder).into_iter().flatten().filter(|file| !file.file_type().is_dir());
        let mut files = Dependencies::default();
        products.for_each(|file| files.add_file(file.path()));
        inputs.iter().for_each(|path| files.add_source(path));
        let manifest = Manifest { record, files };
        let home = home.keep();
        // A time in the future comes from another machine's clock, and says nothing.
        let since =
            started.changed() + Duration::from_nanos(1)..SystemTime::now() + Duration::from_secs(1);
        let is_newer = |path| stamp(path).is_some_and(|file| since.contains(&file.changed()));
        // If an input was saved meanwhile, nobody knows which version went in.
        if !inputs.iter().any(|path| is_newer(path)) {
            self.publish(key, &home, &manifest).with_context(|| self.unwritable())?;
        }
        note_growth(&self.root, self.limit, size(&home).max(SMALLEST));
        Ok(Entry::new(folder, manifest, lock))
    }

    fn publish(&self, key: &Key, home: &Path, manifest: &impl Serialize) -> Result<()> {
        fs::write(home.join(MANIFEST), serde_json::to_vec(manifest)?)?;
        let (draft, pointer) = (home.join("pointer"), self.root.join(key.name()));
        fs::write(&draft, home.strip_prefix(&self.root)?.as_os_str().as_encoded_bytes())?;
        if pointer.is_dir() {
            _ = fs::remove_dir_all(&pointer);
        }
        Ok(patiently(|| fs::rename(&draft, &pointer))?)
    }

    /// Removes all that no running judge uses, and returns the bytes freed.
    pub fn clean(&self) -> Result<u64> {
        trim(&self.root, 0, Duration::ZERO)
            .with_context(|| format!("cannot clean {}", self.root.display()))
    }

    pub fn size(&self) -> u64 {
        size(&self.root)
    }

    fn unwritable(&self) -> String {
        format!("cannot write to the cache in {} (JUDGE_CACHE_DIR moves it)", self.root.display())
    }
}

impl<T> Entry<T> {
    fn new(folder: PathBuf, Manifest { record, files }: Manifest<T>, lock: File) -> Self {
        let files =
            files.paths().filter(|path| path.starts_with(&folder)).map(Into::into).collect();
        Self { folder, files, record, lock }
    }

    /// Keeps the entry in place for as long as this process lives.
    pub fn keep(self) -> PathBuf {
        mem::forget(self.lock);
        self.folder
    }
}

/// Marks a folder as in use, and as recently used.
fn lock_in_use(folder: &Path) -> std::io::Result<File> {
    let lock = open_lock(&folder.join(LOCK))?;
    // Some network file systems have no locks; the cache is still of use there.
    _ = lock.lock_shared();
    _ = lock.set_modified(SystemTime::now());
    Ok(lock)
}

/// A cache that cannot be written to can still be read.
fn open_lock(path: &Path) -> std::io::Result<File> {
    let writable = File::options().read(true).write(true).create(true).truncate(false).open(path);
    writable.or_else(|error| File::open(path).map_err(|_| error))
}

//! A journal of results, which lets an interrupted run go on where it stopped.
//!
//! Lines are only ever added. A result is reused when its fingerprint is the one that its task has
//! now; whatever else the file holds is left alone.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result, bail, ensure};

use super::results::{LineSpan, Spool};
use super::{Pipeline, Request};
use crate::cache::{Cache, Entry, Key};
use crate::engine::Task;
use crate::model::{OrUsage, usage};
use crate::sys::files::is_stdout;
use crate::sys::store::{self, Replace};

pub struct Journal {
    pub(super) spool: Spool,
    /// By fingerprint.
    earlier: HashMap<String, LineSpan>,
    /// Its folder and its file, if it is in the cache.
    cached: Option<(Entry<()>, PathBuf)>,
}

impl Journal {
    /// That of `--resume`. A batch has one unasked, because nobody plans to be interrupted;
    /// `of_batch` is its first task.
    pub fn for_run(pipeline: &Pipeline<'_>, of_batch: Option<&Task>) -> Result<Option<Self>> {
        let Request { resume, targets, flags, cases, partition, .. } = pipeline.request;
        match (resume, of_batch) {
            (Some(path), _) if is_stdout(path) => Err(usage!(
                "{} is both stdout and the file of --resume; drop the redirection, since --resume writes the same lines",
                path.display()
            )),
            (Some(path), _) => Self::open(path).map(Some),
            (None, Some(task)) => {
                // The command alone: the files may change before the run is resumed.
                let command = serde_json::to_vec(&(targets, flags, cases, partition, &task.setup))?;
                let key = Key::new("journal").with_path(&env::current_dir()?).with(command);
                Self::in_cache(&pipeline.loader.cache, &key).map(Some)
            }
            (None, None) => Ok(None),
        }
    }

    fn open(path: &Path) -> Result<Self> {
        let open = || {
            ensure!(path.is_file() || !path.exists(), "it is not a regular file");
            if !path.exists() {
                store::write(&mut [(path, &mut io::empty())], Replace::Nothing)?;
            }
            let file = File::options().read(true).write(true).open(path)?;
            // Some network file systems have no locks, and a journal is still of use there.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                bail!("another judge is writing to it; give each run a file of its own");
            }
            let mut earlier = HashMap::new();
            let spool = Spool::reopen(file, &path.to_string_lossy(), |judgement, span| {
                earlier.extend(judgement.fingerprint.map(|fingerprint| (fingerprint, span)));
            })?;
            Ok(Self { spool, earlier, cached: None })
        };
        open().with_context(|| format!("cannot keep results in {}", path.display())).or_usage()
    }

    /// A journal that lasts until its run is complete. If the same run is under way already, or
    /// its journal is damaged, this one will not outlive the process.
    fn in_cache(cache: &Cache, run: &Key) -> Result<Self> {
        let entry = cache.lasting_folder("journals")?;
        let path = entry.folder.join(run.name());
        Ok(match Self::open(&path) {
            Ok(journal) => Self { cached: Some((entry, path)), ..journal },
            Err(_) => Self { spool: Spool::temporary()?, earlier: HashMap::new(), cached: None },
        })
    }

    pub fn find(&self, fingerprint: &str) -> Option<LineSpan> {
        self.earlier.get(fingerprint).copied()
    }

    /// Says that every result has reached the reports.
    pub fn close(self) {
        if let Some((_, path)) = &self.cached {
            _ = fs::remove_file(path);
        }
    }
}

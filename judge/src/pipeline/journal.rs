//! A journal of results, which lets an interrupted run go on where it stopped.
//!
//! Lines are only ever added. A result is reused when its fingerprint is the one that its task has
//! now; whatever else the file holds is left alone.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::cache::{Cache, Entry, Key};
use crate::load::results::{LineSpan, Spool};
use crate::model::OrUsage;
use crate::sys::store::{self, Replace};

pub struct Journal {
    pub(super) spool: Spool,
    /// By fingerprint.
    earlier: HashMap<String, LineSpan>,
    /// Its folder and its file, if it is in the cache.
    borrowed: Option<(Entry<()>, PathBuf)>,
}

impl Journal {
    pub fn open(path: &Path) -> Result<Self> {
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
            Ok(Self { spool, earlier, borrowed: None })
        };
        open().with_context(|| format!("cannot keep results in {}", path.display())).or_usage()
    }

    /// A journal that lasts until its run is complete. If the same run is under way already, or
    /// its journal is damaged, this one will not outlive the process.
    pub fn in_cache(cache: &Cache, run: &Key) -> Result<Self> {
        let entry = cache.lasting_folder("journals")?;
        let path = entry.folder.join(run.name());
        Ok(match Self::open(&path) {
            Ok(journal) => Self { borrowed: Some((entry, path)), ..journal },
            Err(_) => Self { spool: Spool::temporary()?, earlier: HashMap::new(), borrowed: None },
        })
    }

    pub fn find(&self, fingerprint: &str) -> Option<LineSpan> {
        self.earlier.get(fingerprint).copied()
    }

    /// Says that every result has reached the reports.
    pub fn close(self) {
        if let Some((_, path)) = &self.borrowed {
            _ = fs::remove_file(path);
        }
    }
}

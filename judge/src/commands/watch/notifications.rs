//! Waits until something may have happened.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// A save is several steps, and ends when this long has passed without another.
const QUIET: Duration = Duration::from_millis(30);
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub struct Notifications {
    /// Without one, as when the system allows no more, every wait is the longest.
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    waker: SyncSender<()>,
    wakings: Receiver<()>,
}

impl Notifications {
    pub fn new() -> Self {
        let (waker, wakings) = mpsc::sync_channel(1);
        let own_waker = waker.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = own_waker.try_send(());
            }
        });
        Self { watcher: watcher.ok(), folders: BTreeSet::new(), waker, wakings }
    }

    pub fn waker(&self) -> SyncSender<()> {
        self.waker.clone()
    }

    /// Folders are watched rather than files, because a file that is saved by renaming is a new one.
    pub fn wait(&mut self, folders: BTreeSet<PathBuf>) {
        if let Some(watcher) = &mut self.watcher {
            let mut watched = watcher.paths_mut();
            self.folders.difference(&folders).for_each(|folder| _ = watched.remove(folder));
            // Also the known ones: a folder may have been removed and made again.
            folders.iter().for_each(|folder| _ = watched.add(folder, RecursiveMode::NonRecursive));
            _ = watched.commit();
        }
        // In a folder that nobody was watching, it may have happened already.
        let has_news = !folders.is_subset(&self.folders);
        self.folders = folders;
        if has_news || self.wakings.recv_timeout(LONGEST_WAIT).is_ok() {
            let start = Instant::now();
            while self.wakings.recv_timeout(QUIET).is_ok() && start.elapsed() < LONGEST_WAIT {}
        }
    }
}

//! Judges again whenever something that the verdict depends on is saved.
//!
//! The system's notifications only ring a bell. What decides is a look at the files themselves,
//! so it does not matter how an editor saves, or what else it leaves in the folder. There is also
//! a look every second, for the file systems that notify nobody.

mod bell;
mod follow;
mod round;
mod stamps;

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread::{self, ScopedJoinHandle};
use std::time::SystemTime;

use anyhow::Result;

use crate::engine::Engine;
use crate::load::{Loader, Target};
use bell::Bell;
use follow::Follower;
use round::Lifeline;
pub use round::Round;
use stamps::Stamps;

/// Calls `judge` on a thread of its own for each round, or with the reason why there is none.
/// Only trouble at the start ends it; later, the user may be halfway through an edit.
pub fn watch(
    word: Option<&str>,
    engine: &Engine,
    new_loader: impl Fn() -> Result<Loader>,
    judge: impl Fn(Result<Round<'_>>) + Sync,
) -> Result<Infallible> {
    let first = new_loader()?;
    let mut follower = Follower::new(&first).filter(|_| word.is_none());
    let load = |follower: &Option<Follower>| {
        let loader = new_loader()?;
        let target = match follower {
            Some(follower) => follower.target(&loader)?,
            None => loader.target(word)?,
        };
        Ok((loader, target))
    };
    if follower.is_none() {
        first.target(word)?;
    }

    let (mut bell, memory) = (Bell::new(), Mutex::default());
    let (mut seen, mut started) = (Seen::default(), SystemTime::now());
    thread::scope(|scope| {
        let mut running: Option<(Lifeline, ScopedJoinHandle<()>)> = None;
        loop {
            let moved = follower.as_mut().is_some_and(Follower::look);
            let included = round::included(&memory);
            if moved || seen.may_be_outdated(&included) {
                let loaded: Result<(Loader, Target)> = load(&follower);
                if seen.update(&loaded, included, started) || moved {
                    started = SystemTime::now();
                    if let Some((lifeline, thread)) = running.take() {
                        lifeline.cut();
                        _ = thread.join();
                    }
                    let (engine, lifeline) = Lifeline::new(engine);
                    let round = loaded.map(|(loader, target)| {
                        Round::new(engine, loader, target, lifeline.clone(), &memory, bell.cord())
                    });
                    running = Some((lifeline, scope.spawn(|| judge(round))));
                }
            }
            let followed = follower.iter().flat_map(Follower::folders);
            bell.wait(seen.folders.paths().cloned().chain(followed).collect());
        }
    })
}

/// What the last round was started on.
#[derive(Default)]
struct Seen {
    /// What the problem names: sources, cases and settings.
    named: BTreeSet<PathBuf>,
    /// Those, and what the sources include.
    files: Stamps,
    /// Where a new file could matter.
    folders: Stamps,
    /// Why nothing could be loaded.
    trouble: Option<String>,
}

impl Seen {
    /// Cheaper than loading the problem to find out.
    fn may_be_outdated(&self, included: &BTreeSet<PathBuf>) -> bool {
        self.named.is_empty()
            || self.trouble.is_some()
            || included.iter().any(|path| !self.files.has(path))
            || self.files.changed()
            || self.folders.changed()
    }

    /// Returns whether the round that `started` then is out of date.
    fn update(
        &mut self,
        loaded: &Result<(Loader, Target)>,
        included: BTreeSet<PathBuf>,
        started: SystemTime,
    ) -> bool {
        let trouble = loaded.as_ref().err().map(|error| format!("{error:#}"));
        let mut due = std::mem::replace(&mut self.trouble, trouble) != self.trouble;
        if let Ok((_, target)) = loaded {
            let named = stamps::named_files(target);
            let files = Stamps::of(named.union(&included).cloned());
            due |= named != self.named || files.differs_from(&self.files, started);
            self.folders = Stamps::of(stamps::folders(&files, &target.problem));
            (self.named, self.files) = (named, files);
        }
        due
    }
}

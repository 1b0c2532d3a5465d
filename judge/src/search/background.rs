//! A build that a search can do without. It goes on beside the search, and may fail.

use std::sync::mpsc::{self, Receiver};
use std::thread::{Builder, Scope};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::engine::Engine;
use crate::sys::Cancel;

/// A build that has taken so long is not waited for any more.
const PATIENCE: Duration = Duration::from_secs(15);

/// Dropping it ends the build.
pub struct Background<T> {
    built: Receiver<T>,
    cancel: Cancel,
    start: Instant,
}

impl<T: Send> Background<T> {
    pub fn start<'scope>(
        scope: &'scope Scope<'scope, '_>,
        engine: &Engine,
        build: impl FnOnce(&Engine) -> Result<T> + Send + 'scope,
    ) -> Self
    where
        T: 'scope,
    {
        // An engine with a core of its own, or under `-j 1` the search would wait for it.
        let silent = engine.silent();
        let (engine, cancel) = Engine::new(silent.builder, 1, silent.events).cancellable();
        let (done, built) = mpsc::channel();
        _ = Builder::new().spawn_scoped(scope, move || _ = build(&engine).map(|it| done.send(it)));
        Self { built, cancel, start: Instant::now() }
    }

    /// What was built, if it is ready and has not been taken yet.
    pub fn take(&self, waits: bool) -> Option<T> {
        let left = PATIENCE.saturating_sub(self.start.elapsed());
        self.built.recv_timeout(if waits { left } else { Duration::ZERO }).ok()
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

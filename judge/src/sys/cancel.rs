//! Ends runs from another thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::thread;
use std::time::Duration;

pub(super) trait Cancellable: Send + Sync {
    fn cancel(&self);
}

/// Cancelling kills the programs of all runners that were made with this token, and every use of
/// those runners fails from then on.
#[derive(Debug, Clone, Default)]
pub struct Cancel {
    state: Arc<Mutex<State>>,
    parent: Option<Box<Cancel>>,
}

#[derive(Debug, Default)]
struct State {
    cancelled: bool,
    runners: Vec<Weak<dyn Cancellable>>,
}

impl Cancel {
    /// A token that is cancelled with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        Self { state: Arc::default(), parent: Some(Box::new(self.clone())) }
    }

    pub fn cancel(&self) {
        let mut state = self.state();
        state.cancelled = true;
        for runner in state.runners.drain(..).filter_map(|runner| runner.upgrade()) {
            runner.cancel();
        }
    }

    /// Cancels after `time`, or as soon as the returned guard is dropped.
    #[must_use]
    pub fn after(&self, time: Duration) -> impl Sized + use<> {
        let (cancel, (guard, dropped)) = (self.clone(), mpsc::channel::<()>());
        thread::spawn(move || {
            _ = dropped.recv_timeout(time);
            cancel.cancel();
        });
        guard
    }

    pub fn is_cancelled(&self) -> bool {
        self.state().cancelled || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }

    pub(super) fn register(&self, runner: &Arc<dyn Cancellable>) {
        let mut state = self.state();
        if state.cancelled {
            runner.cancel();
        }
        state.runners.retain(|runner| runner.strong_count() > 0);
        state.runners.push(Arc::downgrade(runner));
        self.parent.iter().for_each(|parent| parent.register(runner));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

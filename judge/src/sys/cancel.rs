//! Ends runs from another thread.

use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// Cancelling hangs up on the helpers of all runners that were made with this token. They kill
/// their programs, and every use of those runners fails from then on.
#[derive(Debug, Clone, Default)]
pub struct Cancel {
    state: Arc<Mutex<State>>,
    parent: Option<Box<Cancel>>,
}

#[derive(Debug, Default)]
struct State {
    cancelled: bool,
    sockets: Vec<Weak<UnixStream>>,
}

impl Cancel {
    /// A token that is cancelled with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        Self { state: Arc::default(), parent: Some(Box::new(self.clone())) }
    }

    pub fn cancel(&self) {
        let mut state = self.state();
        state.cancelled = true;
        for socket in state.sockets.drain(..).filter_map(|socket| socket.upgrade()) {
            _ = socket.shutdown(Shutdown::Both);
        }
    }

    pub(super) fn register(&self, socket: &Arc<UnixStream>) {
        let mut state = self.state();
        if state.cancelled {
            _ = socket.shutdown(Shutdown::Both);
        }
        state.sockets.retain(|socket| socket.strong_count() > 0);
        state.sockets.push(Arc::downgrade(socket));
        self.parent.iter().for_each(|parent| parent.register(socket));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

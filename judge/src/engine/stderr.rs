//! How much of a solution's stderr is kept when all of it is asked for.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Bytes for one case.
pub const WHOLE_STDERR: usize = 1 << 20;

/// Results stay in memory, so all the cases of a solution together have a limit too.
#[derive(Default)]
pub struct StderrBudget(AtomicUsize);

impl StderrBudget {
    pub fn take(&self, bytes: usize) -> bool {
        self.0.fetch_add(bytes, Relaxed) < 32 * WHOLE_STDERR
    }
}

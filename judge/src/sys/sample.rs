//! What can be seen of a program while it runs.

use std::time::Duration;

/// All its processes, at one moment.
#[derive(Debug, Default)]
pub struct Sample {
    pub cpu: Duration,
    /// The id of each, and the CPU time of that process alone.
    pub processes: Vec<(u32, Duration)>,
    pub memory: u64,
    /// The largest main-thread stack, where the system tells.
    pub stack: Option<u64>,
    /// Whether any thread is on a core or waiting for one.
    pub busy: bool,
}

/// What it is doing, all its threads and children taken together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    /// Blocked on something that cannot be told.
    Blocked,
    /// Blocked on its standard input.
    #[allow(dead_code, reason = "only Linux can tell")]
    Reading,
    /// Waiting for a timer.
    Sleeping,
    /// On a core, or waiting for one.
    Busy,
}

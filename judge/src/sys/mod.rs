//! Starts, limits, measures, isolates and kills programs. All unsafe code lives here.
//!
//! A [`Runner`] stands for one program. It re-executes this binary as a *helper*: a small,
//! single-threaded process that sets the limits and the isolation up once, and then starts the
//! program as often as it is asked to. A helper does what the judge itself cannot:
//!
//! - A child's peak memory starts at its parent's, so only a small parent measures truly.
//! - It adopts orphans, so every process that it finds below itself belongs to the run.
//! - It learns from its socket that the judge is gone, even after SIGKILL, and then cleans up.
//!
//! Nothing sleeps on the way: a short run is one message, one `vfork`, one `poll` and one reply.
//! Only a run that outlasts a tick has its time and memory sampled. Whatever differs between
//! systems is behind [`os`].
#![allow(unsafe_code)]

mod cancel;
mod excerpt;
mod helper;
mod os;
mod plan;
mod runner;
mod sandbox;
mod scratch;
mod supervise;
mod wire;

pub use cancel::Cancel;
pub use helper::{HELPER_FLAG, serve};
pub use os::{LIMIT_GAPS, TICK, isolation_gaps, own_executable};
pub use plan::Plan;
pub use runner::Runner;
pub use sandbox::{Isolation, Sandbox};
pub use scratch::{free_space, remove_tree};

/// What a running program is doing, all its threads and children taken together.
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

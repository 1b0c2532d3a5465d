//! What Linux and macOS share.
//!
//! A [`Supervisor`] re-executes this binary as a *helper*: a small, single-threaded process that sets
//! the limits and the isolation up once, and then starts the program as often as it is asked to.
//! A helper does what the judge itself cannot:
//!
//! - A child's peak memory starts at that of the process that starts it, so that must be small.
//! - It adopts orphans, so every process that it finds below itself belongs to the run.
//! - It learns from its socket that the judge is gone, even after SIGKILL, and then cleans up.
//!
//! Nothing sleeps on the way: a short run is one message, one `clone`, one `poll` and one reply.
//! Only a run that outlasts a tick has its time and memory sampled.

pub mod background;
pub mod child;
pub mod fifo;
pub mod files;
mod fork_server;
mod helper;
mod inherited;
mod limits;
pub mod pipes;
pub mod programs;
pub mod signals;
mod start;
mod supervisor;
pub mod terminal;
mod watch;
mod wire;

pub use super::kernel::{FULL_ISOLATION, PRELOADS, TICK, isolation_gaps, limit_gaps, memory_file};
pub use fork_server::ForkServer;
pub use limits::run_with_stack;
pub use start::start;
pub use supervisor::Supervisor;

//! Windows: each run is a job object, which a thread of the judge watches.
//!
//! A program starts suspended and joins its job before its first instruction, so the job holds and
//! counts all that it starts. Only the judge has the job's handle, and the job ends when that
//! closes, however the judge ends.

mod accounting;
pub mod background;
mod call;
pub mod fifo;
pub mod files;
mod fork_server;
mod job;
mod listing;
pub mod pipes;
pub mod programs;
mod start;
mod status;
mod supervisor;
pub mod terminal;

pub use files::memory_file;
pub use fork_server::{ForkServer, PRELOADS};
pub use start::start;
pub use status::run_with_stack;
pub use supervisor::{FULL_ISOLATION, Supervisor, TICK, isolation_gaps, limit_gaps};

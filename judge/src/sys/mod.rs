//! The one seam to the operating system: processes, pipes, files and the terminal. All unsafe code
//! lives here.
//!
//! A [`Runner`] stands for one program, which it starts, limits, measures and kills. Each family of
//! systems has a folder that exports the same names, and the files beside this one start them all.
#![allow(unsafe_code)]

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;

/// What one Unix does unlike the others.
#[cfg(unix)]
#[cfg_attr(all(target_os = "linux", not(feature = "portable")), path = "linux/mod.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "portable"), path = "macos/mod.rs")]
mod kernel;

/// Only Windows itself fills in all its counters, so every system tests their use on a fake.
#[cfg(all(test, not(windows)))]
#[path = "windows/accounting.rs"]
mod windows_accounting;

mod attached;
mod cancel;
pub mod clipboard;
mod excerpt;
pub mod files;
mod forks;
mod meter;
mod plan;
pub mod programs;
mod runner;
mod sample;
mod sandbox;
mod scratch;
pub mod shell;
pub mod store;
pub mod terminal;

pub use attached::run_attached;
pub use cancel::Cancel;
pub use forks::{ForkSwitch, Forks, longest_forked_run};
pub use os::{
    FULL_ISOLATION, PRELOADS, TICK, background, fifo, isolation_gaps, limit_gaps, pipes, start,
};
pub use plan::Plan;
pub use runner::Runner;
pub use sample::Activity;
pub use sandbox::{Isolation, Sandbox};
pub use scratch::Scratch;

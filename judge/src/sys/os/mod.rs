//! The one boundary between systems. `linux` and `portable` export the same names.

use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};
use std::{mem, ptr};

use rustix::process::Pid;

#[cfg_attr(all(target_os = "linux", not(feature = "portable")), path = "linux/mod.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "portable"), path = "portable.rs")]
mod system;

pub use system::{
    LIMIT_GAPS, Launcher, RECEIVE_FLAGS, TICK, activity, close_inherited_files, isolation_gaps,
    kill_children, memory_file, own_executable, sample,
};

/// Bytes per unit of `ru_maxrss`.
pub const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// A started program, which leads a process group of its own.
pub struct Child {
    pub id: Pid,
    pub started: Instant,
    /// Becomes readable when the program has ended, and before it is reaped.
    pub exit: OwnedFd,
}

/// All processes below a helper, at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    /// The largest main-thread stack, where the system tells.
    pub stack: Option<u64>,
    /// Whether any thread is on a core or waiting for one.
    pub busy: bool,
}

/// Undoes the helper's mask. Safe to call between `fork` and `exec`.
fn unblock_signals() {
    // SAFETY: the set is a plain bit mask that is emptied before use.
    unsafe {
        let mut none = mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
    }
}

/// Closes the descriptors from 3 up, which the judge's own parent may have left open.
fn close_listed_files() {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> =
        listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: this runs as the helper starts, when nothing in it owns such a descriptor.
        unsafe { libc::close(number) };
    }
}

//! Linux: `clone` and pidfds to start programs, `/proc` to sample them, Landlock and seccomp to
//! isolate them.

mod landlock;
mod launcher;
mod seccomp;
mod spawner;
mod spawner_code;
mod tree;

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::net::RecvFlags;

pub use launcher::Launcher;
pub use tree::{activity, kill_children, sample};

pub const TICK: Duration = Duration::from_millis(10);
/// Whether `LD_PRELOAD` puts a library into a program.
pub const PRELOADS: bool = true;
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
pub const FULL_ISOLATION: &str =
    "files and signals (Landlock), network and other processes (seccomp)";

pub fn limit_gaps() -> Vec<&'static str> {
    Vec::new()
}

/// What this kernel cannot stop an isolated program from doing.
pub fn isolation_gaps() -> Vec<&'static str> {
    let landlock = match landlock::landlock_version() {
        ..1 => Some(
            "this kernel has no Landlock (Linux 5.13), so programs can use your files and signal your processes",
        ),
        1..3 => {
            Some("before Linux 6.2, programs can truncate your files and signal your processes")
        }
        3..6 => Some("before Linux 6.12, programs can signal your other processes"),
        6.. => None,
    };
    let seccomp = "this kernel has no seccomp filters, so programs can use the network";
    landlock.into_iter().chain((!seccomp::can_filter()).then_some(seccomp)).collect()
}

/// Stays right while `cargo` replaces the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn memory_file() -> Option<File> {
    memfd_create(c"judge", MemfdFlags::CLOEXEC).ok().map(File::from)
}

pub fn close_inherited_files() {
    // SAFETY: this runs as the helper starts, when nothing in it owns a descriptor above 2.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } != 0 {
        crate::sys::os::child::close_listed_files();
    }
}

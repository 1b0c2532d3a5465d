//! What a helper and the program that it starts are given.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Instant;

use rustix::process::Pid;

/// A program on its way, which leads a process group of its own.
pub struct Child<'a> {
    /// Waits until it has started, or has failed to.
    pub id: Box<dyn FnOnce() -> io::Result<Pid> + 'a>,
    pub started: Instant,
    /// Becomes readable when the program has ended, and before it is reaped.
    pub exit: OwnedFd,
}

/// Closes the descriptors from 3 up, which the judge's own parent may have left open.
pub fn close_listed_files() {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> =
        listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: this runs as the helper starts, when nothing in it owns such a descriptor.
        unsafe { libc::close(number) };
    }
}

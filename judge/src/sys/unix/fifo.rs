//! Pipes that have a name, which two programs open by themselves.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{Mode, OFlags};

pub fn make(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path is a live string that ends with a zero byte.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Opening one end waits for the other. This lets whoever waits go on, and find that end closed.
pub fn release(path: &Path) {
    _ = rustix::fs::open(path, OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty());
}

/// The reading and the writing end of a pipe, both of which wait.
pub fn unnamed() -> io::Result<[File; 2]> {
    let (reader, writer) = io::pipe()?;
    Ok([OwnedFd::from(reader).into(), OwnedFd::from(writer).into()])
}

//! A second judge, which may outlive this one.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::sys::kernel::own_executable;

/// Starts it away from the terminal, and does not wait for it.
pub fn start(arguments: &[&str]) -> io::Result<()> {
    let mut command = Command::new(own_executable()?);
    command.arg0("judge").args(arguments).process_group(0);
    let mut job =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || job.wait());
    Ok(())
}

/// Lets all other work go before this process and those that it starts.
pub fn lower_priority() {
    _ = rustix::process::nice(19);
}

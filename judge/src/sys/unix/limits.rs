//! The limits that the kernel enforces.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::signals;
use crate::model::Ending;

/// Sets a soft limit, as far as the hard one allows.
pub fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

pub fn run_with_stack(mut command: Command, stack: u64) -> io::Result<Ending> {
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    let status = unsafe { command.pre_exec(move || set_limit(Resource::Stack, stack)) }.status()?;
    Ok(signals::ending_of(status))
}

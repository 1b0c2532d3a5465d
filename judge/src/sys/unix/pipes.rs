//! Pipes to and from programs. The judge's ends answer `WouldBlock` instead of waiting.

use std::fs::File;
use std::io;
pub use std::io::{PipeReader as Source, PipeWriter as Sink};
use std::os::fd::{AsFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::TICK;
use crate::sys::Runner;

/// Our end, and the program's stdout.
pub fn from_program() -> io::Result<(Source, File)> {
    let (source, stdout) = io::pipe()?;
    rustix::io::ioctl_fionbio(&source, true)?;
    Ok((source, OwnedFd::from(stdout).into()))
}

/// Our end, and the program's stdin.
pub fn to_program() -> io::Result<(Sink, File)> {
    let (stdin, sink) = io::pipe()?;
    rustix::io::ioctl_fionbio(&sink, true)?;
    Ok((sink, OwnedFd::from(stdin).into()))
}

/// Waits for up to a tick, until a run ends or a pipe is ready. Tells which runs have ended, and
/// which sources can be read. Each source is the stdout of the runner in the same place.
pub fn wait(
    runners: [Option<&Runner>; 2],
    sources: [Option<&Source>; 2],
    sinks: [Option<&Sink>; 2],
) -> [[bool; 2]; 2] {
    let wanted = [
        runners.map(|runner| Some(runner?.supervisor.socket.as_fd())),
        sources.map(|source| Some(source?.as_fd())),
    ];
    let readers = wanted.iter().flatten().flatten().map(|fd| PollFd::new(fd, PollFlags::IN));
    let writers = sinks.iter().flatten().map(|sink| PollFd::new(sink, PollFlags::OUT));
    let mut polled: Vec<_> = readers.chain(writers).collect();
    _ = poll(&mut polled, Timespec::try_from(TICK).ok().as_ref());
    let mut answers = polled.iter().map(|fd| !fd.revents().is_empty());
    wanted.map(|pair| pair.map(|fd| fd.is_some() && answers.next() == Some(true)))
}

//! Pipes to and from programs. The judge's ends answer `WouldBlock` instead of waiting.
//!
//! An anonymous pipe can only block, so each has a thread. That thread, like a run's watcher,
//! unparks the one that made it whenever something has happened.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::io::OwnedHandle;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::{array, thread};

use super::supervisor::{LAST_OUTPUT, TICK};
use crate::sys::Runner;

const CHUNK: usize = 1 << 16;

pub struct Source {
    chunks: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

/// When it is dropped, the program still gets what was written.
pub struct Sink(SyncSender<Vec<u8>>);

/// Our end, and the program's stdout.
pub fn from_program() -> io::Result<(Source, File)> {
    let ((mut pipe, stdout), (sender, chunks)) = (io::pipe()?, sync_channel(1));
    let relay = thread::current();
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; CHUNK];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send(buffer[..length].to_vec()).is_ok()
        {
            relay.unpark();
        }
        drop(sender);
        relay.unpark();
    })?;
    Ok((Source { chunks, unread: Vec::new() }, OwnedHandle::from(stdout).into()))
}

/// Our end, and the program's stdin.
pub fn to_program() -> io::Result<(Sink, File)> {
    let ((stdin, mut pipe), (sender, chunks)) = (io::pipe()?, sync_channel::<Vec<u8>>(1));
    let relay = thread::current();
    thread::Builder::new().spawn(move || {
        _ = chunks.into_iter().try_for_each(|chunk| {
            relay.unpark();
            pipe.write_all(&chunk)
        });
    })?;
    Ok((Sink(sender), OwnedHandle::from(stdin).into()))
}

/// Waits for up to a tick, until a run ends or a pipe is ready. Tells which runs have ended, and
/// which sources can be read. Each source is the stdout of the runner in the same place.
pub fn wait(
    runners: [Option<&Runner>; 2],
    sources: [Option<&Source>; 2],
    _sinks: [Option<&Sink>; 2],
) -> [[bool; 2]; 2] {
    thread::park_timeout(TICK);
    // A program's last words may still be with the pipe's thread.
    let ended = array::from_fn(|index| {
        let since = runners[index].and_then(|runner| runner.supervisor.ended());
        since.is_some_and(|since| sources[index].is_none() || since.elapsed() > LAST_OUTPUT)
    });
    [ended, sources.map(|source| source.is_some())]
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            self.unread = match self.chunks.try_recv() {
                Err(TryRecvError::Empty) => return Err(ErrorKind::WouldBlock.into()),
                chunk => chunk.unwrap_or_default(),
            };
        }
        // Several events may have shared one wake-up.
        thread::current().unpark();
        let length = (&self.unread[..]).read(buffer)?;
        self.unread.drain(..length);
        Ok(length)
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(CHUNK);
        match self.0.try_send(bytes[..length].to_vec()) {
            Ok(()) => Ok(length),
            Err(TrySendError::Full(_)) => Err(ErrorKind::WouldBlock.into()),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

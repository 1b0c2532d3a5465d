//! The judge's side of a fork server, which is one long run under a helper of its own.
//!
//! Its stdout is a socket. A request is a NUL byte and then the arguments, each ended by NUL, with
//! stdin, stdout and stderr alongside. The reply is one line: the wait status, the CPU time in
//! microseconds and `ru_maxrss`.

use std::fs::File;
use std::io::Read;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::watch::MAX_RSS_UNIT;
use super::{Supervisor, signals, wire};
use crate::model::{Execution, Stop};
use crate::sys::{Cancel, Plan};

/// What a server reads at once.
const LONGEST_REQUEST: usize = 4096;

#[derive(Debug)]
pub struct ForkServer {
    supervisor: Supervisor,
    /// While it runs: its socket, and how many arguments it has room for.
    connection: Option<(UnixStream, usize)>,
}

impl ForkServer {
    pub fn new(plan: &Plan, scratch: &Path, cancel: &Cancel) -> Option<Self> {
        Some(Self { supervisor: Supervisor::new(plan, scratch, cancel).ok()?, connection: None })
    }

    pub fn is_running(&self) -> bool {
        self.connection.is_some()
    }

    /// `stdin` is an empty file, of the kind that the runs will get.
    pub fn start(&mut self, arguments: &[String], stdin: &File, output_limit: u64) -> Option<()> {
        let (ours, theirs) = UnixStream::pair().ok()?;
        let theirs = File::from(OwnedFd::from(theirs));
        self.supervisor.start(arguments, [stdin, &theirs], output_limit).ok()?;
        self.connection = Some((ours, arguments.len()));
        Some(())
    }

    /// `None` unless the copy ends by itself within `patience`. The server is then stopped, and
    /// with it all that the copy left behind.
    pub fn run(
        &mut self,
        arguments: &[String],
        streams: [&File; 3],
        patience: Duration,
    ) -> Option<Execution> {
        let run = self.ask(arguments, streams, patience);
        if run.is_none() && self.connection.take().is_some() {
            _ = self.supervisor.stop(Stop::Needless).and_then(|()| self.supervisor.wait());
        }
        run
    }

    fn ask(&self, arguments: &[String], streams: [&File; 3], wait: Duration) -> Option<Execution> {
        let (mut socket, room) = self.connection.as_ref().map(|(socket, room)| (socket, *room))?;
        let request = arguments.iter().fold("\0".to_owned(), |text, it| text + it + "\0");
        if room != arguments.len() || request.len() > LONGEST_REQUEST {
            return None;
        }
        let (started, mut reply) = (Instant::now(), [0; 64]);
        socket.set_read_timeout(Some(wait)).ok()?;
        wire::send_bytes(socket, request.as_bytes(), &streams.map(AsFd::as_fd)).ok()?;
        let length = socket.read(&mut reply).ok()?;
        let fields = str::from_utf8(&reply[..length]).ok()?.strip_suffix('\n')?.split(' ');
        let fields: Vec<u32> = fields.map(str::parse).collect::<Result<_, _>>().ok()?;
        let [status, micros, peak] = fields[..] else { return None };
        Some(Execution {
            ending: signals::ending_of(ExitStatus::from_raw(status as i32)),
            cpu: Duration::from_micros(micros.into()),
            wall: started.elapsed(),
            memory: u64::from(peak) * MAX_RSS_UNIT,
            ..Execution::INSTANT
        })
    }
}

//! The judge's side of a helper.

use std::fs::File;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rustix::process::Pid;

use super::scratch::Scratch;
use super::wire::{self, Reply, Request};
use super::{Activity, Cancel, HELPER_FLAG, Plan, os};
use crate::model::{Execution, Stop};

const HELPER_LOST: &str = "the process that watched the program was killed";

/// Runs one program any number of times, one run at a time.
#[derive(Debug)]
pub struct Runner {
    socket: Arc<UnixStream>,
    helper: Child,
    pub scratch: Scratch,
}

impl Runner {
    pub fn new(plan: &Plan, cancel: &Cancel) -> Result<Self> {
        let scratch = Scratch::new()?;
        let (ours, theirs) =
            UnixStream::pair().context("cannot make a socket; try a lower --jobs")?;
        let helper = Command::new(os::own_executable()?)
            .arg0("judge")
            .arg(HELPER_FLAG)
            .arg(scratch.path())
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a process; try a lower --jobs")?;
        let runner = Self { socket: Arc::new(ours), helper, scratch };
        cancel.register(&runner.socket);
        wire::send(&runner.socket, plan, &[]).context(HELPER_LOST)?;
        Ok(runner)
    }

    /// Runs the program to its end, and returns its stdout too. No `stdin` is an empty one.
    pub fn capture(
        &mut self,
        arguments: &[String],
        stdin: Option<File>,
        output_limit: u64,
    ) -> Result<(Execution, File)> {
        let stdin = stdin.map_or_else(|| File::open("/dev/null"), Ok)?;
        let stdout = self.scratch.spool(output_limit)?;
        self.start(arguments, [stdin.as_fd(), stdout.as_fd()], output_limit)?;
        Ok((self.wait()?, stdout))
    }

    /// Starts a run on this stdin and stdout. No file that it writes can pass `output_limit` by
    /// more than the one byte that proves it.
    pub fn start(
        &mut self,
        arguments: &[String],
        streams: [BorrowedFd<'_>; 2],
        output_limit: u64,
    ) -> Result<()> {
        let request = Request::Start { arguments: arguments.to_vec(), output_limit };
        wire::send(&self.socket, &request, &streams).context(HELPER_LOST)
    }

    /// Returns once the program and all that it started are gone.
    pub fn wait(&mut self) -> Result<Execution> {
        let (reply, _) = wire::receive::<Reply>(&self.socket).context(HELPER_LOST)?;
        reply.map_err(|reason| anyhow!(reason))
    }

    /// Asks for the run to end. It must still be waited for.
    pub fn stop(&mut self, reason: Stop) -> Result<()> {
        wire::send(&self.socket, &Request::Stop(reason), &[]).context(HELPER_LOST)
    }

    pub fn activity(&self) -> Activity {
        os::activity(Pid::from_child(&self.helper))
    }
}

/// Becomes readable when [`Runner::wait`] would not block.
impl AsFd for Runner {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        _ = self.socket.shutdown(Shutdown::Both);
        _ = self.helper.wait();
    }
}

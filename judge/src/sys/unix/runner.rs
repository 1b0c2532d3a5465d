//! The judge's side of a helper.

use std::fs::File;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rustix::process::Pid;

use super::wire::{self, Reply, Request};
use super::{HELPER_FLAG, signals};
use crate::model::{Ending, Execution, Stop};
use crate::sys::cancel::Cancellable;
use crate::sys::scratch::Scratch;
use crate::sys::{Activity, Cancel, Plan, kernel};

const HELPER_LOST: &str = "the process that watched the program was killed";

/// Runs one program any number of times, one run at a time.
#[derive(Debug)]
pub struct Runner {
    /// Becomes readable when [`Runner::wait`] would not block.
    pub(super) socket: Arc<UnixStream>,
    helper: Child,
    pub scratch: Scratch,
}

impl Runner {
    pub fn new(plan: &Plan, cancel: &Cancel) -> Result<Self> {
        let scratch = Scratch::new()?;
        let (ours, theirs) =
            UnixStream::pair().context("cannot make a socket; try a lower --jobs")?;
        let helper = Command::new(kernel::own_executable()?)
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
        cancel.register(&(runner.socket.clone() as _));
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
        self.start(arguments, [&stdin, &stdout], output_limit)?;
        Ok((self.wait()?, stdout))
    }

    /// Starts a run on this stdin and stdout. No file that it writes can pass `output_limit` by
    /// more than the one byte that proves it.
    pub fn start(
        &mut self,
        arguments: &[String],
        streams: [&File; 2],
        output_limit: u64,
    ) -> Result<()> {
        let request = Request::Start { arguments: arguments.to_vec(), output_limit };
        wire::send(&self.socket, &request, &streams.map(AsFd::as_fd)).context(HELPER_LOST)
    }

    /// Returns once the program and all that it started are gone.
    pub fn wait(&mut self) -> Result<Execution> {
        let (reply, _) = wire::receive::<Reply>(&self.socket).context(HELPER_LOST)?;
        let mut run = reply.map_err(|reason| anyhow!(reason))?;
        if let Ending::Exited(code @ ..0) = run.ending {
            run.ending = signals::ending(-code);
        }
        Ok(run)
    }

    /// Asks for the run to end. It must still be waited for.
    pub fn stop(&mut self, reason: Stop) -> Result<()> {
        wire::send(&self.socket, &Request::Stop(reason), &[]).context(HELPER_LOST)
    }

    pub fn activity(&self) -> Activity {
        kernel::activity(Pid::from_child(&self.helper))
    }
}

/// A helper that is hung up on kills its program.
impl Cancellable for UnixStream {
    fn cancel(&self) {
        _ = self.shutdown(Shutdown::Both);
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.socket.cancel();
        _ = self.helper.wait();
    }
}

//! The judge's side of a helper.

use std::fs::File;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rustix::process::Pid;

use super::helper::HELPER_FLAG;
use super::signals;
use super::wire::{self, Reply, Request};
use crate::model::{Ending, Execution, Stop};
use crate::sys::cancel::Cancellable;
use crate::sys::{Activity, Cancel, Plan, kernel};

const HELPER_LOST: &str = "the process that watched the program was killed";

#[derive(Debug)]
pub struct Supervisor {
    /// Becomes readable when [`Supervisor::wait`] would not block.
    pub(super) socket: Arc<UnixStream>,
    helper: Child,
}

impl Supervisor {
    pub fn new(plan: &Plan, scratch: &Path, cancel: &Cancel) -> Result<Self> {
        let (ours, theirs) =
            UnixStream::pair().context("cannot make a socket; try a lower --jobs")?;
        let helper = Command::new(kernel::own_executable()?)
            .arg0("judge")
            .arg(HELPER_FLAG)
            .arg(scratch)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a process; try a lower --jobs")?;
        let supervisor = Self { socket: Arc::new(ours), helper };
        cancel.register(&(supervisor.socket.clone() as _));
        wire::send(&supervisor.socket, plan, &[]).context(HELPER_LOST)?;
        Ok(supervisor)
    }

    pub fn start(
        &mut self,
        arguments: &[String],
        streams: [&File; 2],
        output_limit: u64,
    ) -> Result<()> {
        let request = Request::Start { arguments: arguments.to_vec(), output_limit };
        wire::send(&self.socket, &request, &streams.map(AsFd::as_fd)).context(HELPER_LOST)
    }

    pub fn wait(&mut self) -> Result<Execution> {
        let (reply, _) = wire::receive::<Reply>(&self.socket).context(HELPER_LOST)?;
        let mut run = reply.map_err(|reason| anyhow!(reason))?;
        if let Ending::Exited(code @ ..0) = run.ending {
            run.ending = signals::ending(-code);
        }
        Ok(run)
    }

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

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.socket.cancel();
        _ = self.helper.wait();
    }
}

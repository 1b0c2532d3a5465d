//! Runs one program any number of times, one run at a time.

use std::fs::File;
use std::io::Seek;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::files::NULL_DEVICE;
use super::forks::{Forks, agree};
use super::os::{self, Supervisor};
use super::scratch::Scratch;
use super::{Activity, Cancel, Plan};
use crate::model::{Execution, Stop};

#[derive(Debug)]
pub struct Runner {
    /// These two come first, so that the program is gone before its folder is.
    pub(super) supervisor: Supervisor,
    /// With this, [`Self::capture`] may fork a run.
    pub forks: Option<Forks>,
    pub scratch: Scratch,
    needs: Vec<PathBuf>,
}

impl Runner {
    pub fn new(plan: &Plan, cancel: &Cancel) -> Result<Self> {
        let scratch = Scratch::new()?;
        let supervisor = Supervisor::new(plan, scratch.path(), cancel)?;
        Ok(Self { supervisor, forks: None, scratch, needs: plan.needs.clone() })
    }

    /// Runs the program to its end, and returns its stdout too. No `stdin` is an empty one.
    pub fn capture(
        &mut self,
        arguments: &[String],
        stdin: Option<File>,
        output_limit: u64,
    ) -> Result<(Execution, File)> {
        let mut stdin = stdin.map_or_else(|| File::open(NULL_DEVICE), Ok)?;
        let Some(forks) = &mut self.forks else { return self.run(arguments, &stdin, output_limit) };
        let forked = match forks.run(arguments, &stdin, output_limit, &self.scratch) {
            Some(forked) if !forks.wants_comparison() => return Ok(forked),
            forked => forked,
        };
        stdin.rewind()?;
        let ordinary = self.run(arguments, &stdin, output_limit)?;
        let differs = forked.is_some_and(|forked| !agree([&forked, &ordinary]));
        self.forks.iter_mut().for_each(|forks| forks.learn(&ordinary.0, differs));
        Ok(ordinary)
    }

    fn run(
        &mut self,
        arguments: &[String],
        stdin: &File,
        output_limit: u64,
    ) -> Result<(Execution, File)> {
        let stdout = self.scratch.spool(output_limit)?;
        self.start(arguments, [stdin, &stdout], output_limit)?;
        let run = self.wait()?;
        os::files::restore_line_feeds(&stdout)?;
        Ok((run, stdout))
    }

    /// Starts a run on this stdin and stdout. A file that it writes cannot get far past
    /// `output_limit`.
    pub fn start(
        &mut self,
        arguments: &[String],
        streams: [&File; 2],
        output_limit: u64,
    ) -> Result<()> {
        self.supervisor.start(arguments, streams, output_limit)
    }

    /// Returns once the program and all that it started are gone.
    pub fn wait(&mut self) -> Result<Execution> {
        let run = self.supervisor.wait();
        if !run.as_ref().is_ok_and(Execution::succeeded)
            && let Some(path) = self.needs.iter().find(|path| path.symlink_metadata().is_err())
        {
            bail!("{} was removed while it was in use; run the command again", path.display());
        }
        run
    }

    /// Asks for the run to end. It must still be waited for.
    pub fn stop(&mut self, reason: Stop) -> Result<()> {
        self.supervisor.stop(reason)
    }

    pub fn activity(&self) -> Activity {
        self.supervisor.activity()
    }
}

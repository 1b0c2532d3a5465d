//! The search for a failure's cause, which `run`, `watch` and `stress` make after the verdict.

use anyhow::Result;

use crate::engine::{Engine, Task};
use crate::load::Loader;
use crate::model::Judgement;
use crate::ui::{Progress, Verbosity, console};
use crate::workflow::diagnose::diagnose;

#[derive(Debug, clap::Args)]
pub struct Diagnosis {
    /// After RE or WA, do not run the case again with sanitizers and overflow checks
    #[arg(long)]
    no_diagnose: bool,
}

impl Diagnosis {
    pub fn is_wanted(&self, loader: &Loader, verbosity: Verbosity) -> bool {
        !self.no_diagnose
            && loader.settings.diagnose != Some(false)
            && verbosity != Verbosity::Quiet
    }
}

/// Prints what a checked build finds, if anything. Under `--json`, stdout is taken.
pub fn explain(
    engine: &Engine,
    task: &Task,
    judgement: &Judgement,
    progress: &Progress,
    on_stderr: bool,
) -> Result<()> {
    progress.say("looking for the cause in", task);
    let Some(finding) = diagnose(engine, task, judgement) else { return Ok(()) };
    let line = console::with_short_paths(&finding);
    progress.suspend(|| {
        if on_stderr {
            console::note(&line);
            return Ok(());
        }
        console::print_lines(&[line])
    })
}

//! Takes the tasks of `run` and `verify` through partition, resume, progress and the reports.

use std::env;
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;

use anyhow::Result;

use super::exit::{Exit, Outcome};
use super::output::Reporters;
use crate::cache::Key;
use crate::engine::{Event, Task};
use crate::model::text::count;
use crate::model::{Judgement, usage};
use crate::sys::files::is_stdout;
use crate::ui::{Progress, Reporter, Verbosity, console};
use crate::workflow::partition::{Partition, Portion};
use crate::workflow::resume::Journal;
use crate::workflow::series::Series;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct LongRun {
    /// Judge only the Mth of N stable shares of the solutions; `judge report` merges them
    #[arg(long, value_name = "M/N")]
    partition: Option<Partition>,
    /// Keep results in this file as they come, and reuse those in it that still hold
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
}

/// Where the judgements go.
pub struct Audience<'a> {
    pub reporters: Reporters,
    pub verbosity: Verbosity,
    /// What the command has found wrong beforehand, and has said on the terminal.
    pub faults: Vec<String>,
    /// The command that judges a task again.
    pub again: &'a (dyn Fn(&Task) -> Option<String> + Sync),
    /// Called once a judgement has been reported.
    pub afterwards: &'a (dyn Fn(&Task, &Judgement, &Progress) -> Result<()> + Sync),
}

impl LongRun {
    pub fn judge(
        &self,
        series: &Series,
        tasks: Vec<Task>,
        Audience { mut reporters, verbosity, faults, again, afterwards }: Audience,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (total, talks) = (tasks.len(), verbosity != Verbosity::Quiet);
        let portion = Portion::new(tasks, self.partition, series.command, &faults);
        for fault in &faults {
            reporters.fault(fault);
            outcome.raise(Exit::Failed);
        }

        if let Some(partition) = self.partition {
            if talks {
                let (own, all) = (portion.tasks.len(), count(total, "solution"));
                console::note(&format!("share {partition} has {own} of {all}"));
            }
            if portion.tasks.is_empty() && total > 0 {
                outcome.excuse();
            }
        }
        let journal = self.journal(series, &portion.tasks)?;
        if series.is_batch && talks && stderr().is_terminal() {
            console::note("if this is interrupted, the same command goes on where it stopped");
        }
        let progress = Progress::new(&portion.tasks, talks);
        let observe = |event: Event<'_>| progress.observe(event);
        let reused = series.judge(&portion, journal.as_ref(), &observe, |task, judgement| {
            outcome.add(&judgement);
            let again = judgement.first_failure().and_then(|_| again(task));
            progress.suspend(|| reporters.judged(&judgement, again.as_deref()))?;
            afterwards(task, &judgement, &progress)
        })?;
        drop(progress);
        reporters.finish()?;
        journal.into_iter().for_each(Journal::close);
        if reused > 0 && talks {
            console::note(&format!(
                "resumed: {} came from an earlier run",
                count(reused, "result")
            ));
        }
        series.engine.builder.precompile_in_background();
        Ok(())
    }

    /// A batch has one unasked, because nobody plans to be interrupted.
    fn journal(&self, series: &Series, tasks: &[Task]) -> Result<Option<Journal>> {
        match (&self.resume, tasks.first()) {
            (Some(path), _) if is_stdout(path) => Err(usage!(
                "{} is both stdout and the file of --resume; drop the redirection, since --resume writes the same lines",
                path.display()
            )),
            (Some(path), _) => Journal::open(path).map(Some),
            (None, Some(Task { problem, solution, stop_after })) if series.is_batch => {
                // Not the submissions, which may change before the run is resumed.
                let cases: Vec<&String> = problem.cases.iter().map(|case| &case.name).collect();
                let place = (env::current_dir()?, solution.program.path.parent(), self.partition);
                let settings = (&problem.tests, cases, problem.limits, &problem.rules, stop_after);
                let run = Key::new("journal").with(format!("{place:?} {settings:?}"));
                Journal::in_cache(&series.engine.builder.cache, &run).map(Some)
            }
            _ => Ok(None),
        }
    }
}

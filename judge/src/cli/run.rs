//! `judge run`.

use std::sync::Arc;

use anyhow::Result;

use super::diagnosis::{Diagnosis, explain};
use super::exit::{Exit, Outcome};
use super::judging::{Judging, Selection};
use super::output::Output;
use super::prepare;
use super::series::{Audience, LongRun};
use crate::engine::Task;
use crate::model::usage;
use crate::ui::{Roster, Terminal, Verbosity};
use crate::workflow::series::Series;

pub const EXAMPLES: &str = "Examples:
  judge bingo                          a problem of this workspace
  judge sol.cpp                        a file, on the cases beside it
  judge sol.py -d tests.zip -t 1       on these cases, with one second for each
  judge class -d tests --html r.html   every submission in a folder, and a page of results";

/// With more solutions than this, a second build of each that fails is not worth the wait.
const MOST_DIAGNOSED: usize = 3;

#[derive(Debug, clap::Args)]
#[group(id = "run")]
pub struct Args {
    /// A problem, a source file, an executable, a package, or with --tests a folder of submissions [default: the problem you stand in, else all]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    #[command(flatten)]
    diagnosis: Diagnosis,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    long_run: LongRun,
}

impl Args {
    pub fn execute(self, verbosity: Verbosity) -> Result<Exit> {
        let loader = self.judging.loader()?;
        let mut outcome = Outcome::default();
        let targets = self.selection.apply(loader.targets(&self.targets)?, &mut outcome);
        let engine = self.judging.engine(&loader)?;
        let targets = prepare::all(&engine, targets, verbosity, &mut outcome);
        let mut tasks = Vec::new();
        for target in &targets {
            let problem = &target.problem;
            if target.solutions.is_empty() {
                outcome.raise(Exit::report(&usage!(
                    "{} has no accepted solution; put one in {}",
                    problem.name,
                    problem.folder.display()
                )));
            }
            for solution in &target.solutions {
                tasks.push(Task {
                    problem: problem.clone(),
                    solution: solution.clone(),
                    stop_after: self.selection.stop_after(),
                });
            }
        }
        let is_batch = targets.iter().any(|target| target.kind == crate::load::TargetKind::Batch);
        let diagnoses = self.diagnosis.is_wanted(&loader, verbosity)
            && !is_batch
            && tasks.len() <= MOST_DIAGNOSED;

        let series = Series {
            engine: &engine,
            command: "run",
            conclude: &|_, judgement| judgement,
            is_batch,
        };
        let audience = Audience {
            reporters: match is_batch && verbosity != Verbosity::Verbose {
                true => self.output.reporters(Roster::new(
                    verbosity,
                    tasks.iter().map(|task| &task.solution.name),
                )),
                false => self.output.reporters(Terminal::new(verbosity)),
            }?,
            verbosity,
            faults: Vec::new(),
            again: &|task| {
                let owner =
                    targets.iter().find(|target| Arc::ptr_eq(&target.problem, &task.problem));
                // Named by itself, a stranger's code would be built as the user's own.
                let owner = owner.filter(|target| target.kind != crate::load::TargetKind::Batch)?;
                Some(self.judging.again(owner, task, &loader))
            },
            afterwards: &|task, judgement, progress| match diagnoses {
                true => explain(&engine, task, judgement, progress, self.output.json),
                false => Ok(()),
            },
        };
        self.long_run.judge(&series, tasks, audience, &mut outcome)?;
        Ok(outcome.exit())
    }
}

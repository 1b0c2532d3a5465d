//! `judge verify`.

use std::sync::Arc;

use anyhow::Result;

use super::exit::{Exit, Outcome};
use super::judging::{Judging, Selection};
use super::output::Output;
use super::prepare;
use super::series::{Audience, LongRun};
use crate::engine::Task;
use crate::ui::verify::{Sheet, complaints, fault};
use crate::ui::{Verbosity, console};
use crate::workflow::series::Series;
use crate::workflow::verify;

/// Check that every labelled solution gets its verdict, and that every input is valid
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge verify             every problem of this workspace
  judge verify bingo       one problem
  judge verify contest/    every ICPC or Polygon package in a folder or zip")]
pub struct Args {
    /// A problem or a package [default: the problem you stand in, else all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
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
        let dossiers = prepare::each(targets, verbosity, &mut outcome, |target, status| {
            let mut dossier =
                verify::examine(&engine, target, self.selection.stop_after(), status)?;
            let warnings = std::mem::take(&mut dossier.warnings);
            Ok((Arc::new(dossier), warnings))
        });
        for error in dossiers.iter().flat_map(|dossier| &dossier.errors) {
            outcome.raise(Exit::report(error));
        }
        if self.output.json {
            dossiers
                .iter()
                .flat_map(|dossier| complaints(dossier))
                .for_each(|line| console::note(&line));
        }
        let tasks = dossiers.iter().flat_map(|dossier| dossier.tasks.clone()).collect();
        let series = Series {
            engine: &engine,
            command: "verify",
            conclude: &verify::against_label,
            is_batch: false,
        };
        let audience = Audience {
            reporters: self.output.reporters(Sheet::new(&dossiers, verbosity))?,
            verbosity,
            faults: dossiers.iter().filter_map(|dossier| fault(dossier)).collect(),
            again: &|task| {
                let is_its = |own: &Task| Arc::ptr_eq(&own.problem, &task.problem);
                let owner = dossiers.iter().find(|dossier| dossier.tasks.iter().any(is_its))?;
                Some(self.judging.again(&owner.target, task, &loader))
            },
            afterwards: &|_, _, _| Ok(()),
        };
        self.long_run.judge(&series, tasks, audience, &mut outcome)?;
        Ok(outcome.exit())
    }
}

//! `judge watch`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use super::diagnosis::{Diagnosis, explain};
use super::exit::{Exit, Outcome};
use super::judging::{Judging, Selection};
use crate::engine::Task;
use crate::load::Target;
use crate::model::{CaseResult, Problem};
use crate::ui::{Json, Progress, Reporter, Terminal, Verbosity, console, contest};
use crate::workflow::watch::{Round, watch};

/// Judge again on every save of a source, anything it includes, or a case
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge watch           whichever solution of the workspace you saved last
  judge watch a         one problem
  judge watch sol.cpp   a file, on the cases beside it")]
pub struct Args {
    /// A problem or a source file [default: the problem you stand in, else the solution saved last]
    target: Option<String>,
    #[command(flatten)]
    diagnosis: Diagnosis,
    /// Print one line of JSON for each verdict, and nothing else, on stdout
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    pub fn execute(self, verbosity: Verbosity) -> Result<Exit> {
        let engine = self.judging.engine(&self.judging.loader()?)?;
        let rounds = AtomicUsize::new(0);
        let show = |round: Result<Round<'_>>| {
            let number = rounds.fetch_add(1, Relaxed) + 1;
            if !self.json {
                _ = console::print_lines(&[contest::new_round(number)]);
            }
            let judged = match round {
                Ok(round) => match self.judge(&round, verbosity) {
                    _ if round.is_outdated() => return,
                    judged => judged,
                },
                Err(error) => Err(error),
            };
            _ = judged.map_err(|error| Exit::report(&error));
            console::note(&contest::waiting());
        };
        match watch(self.target.as_deref(), &engine, || self.judging.loader(), show)? {}
    }

    fn judge(&self, round: &Round<'_>, verbosity: Verbosity) -> Result<()> {
        let mut chosen =
            self.selection.apply(vec![Ok(round.target.clone())], &mut Outcome::default());
        // With nothing to run, a compile error is still news.
        let compile_only = round.target.problem.cases.is_empty();
        if compile_only {
            let mut problem = Problem::clone(&round.target.problem);
            problem.rules.interactor = None;
            chosen.push(Target { problem: problem.into(), ..round.target.clone() });
        }
        let chosen = super::prepare::all(&round.engine, chosen, verbosity, &mut Outcome::default());
        let Some(target) = chosen.first() else { return Ok(()) };
        let Target { problem, solutions, .. } = target;
        let is_loud = verbosity != Verbosity::Quiet;
        for solution in solutions {
            let stop_after = self.selection.stop_after();
            let task = Task { problem: problem.clone(), solution: solution.clone(), stop_after };
            let progress = Progress::new(std::slice::from_ref(&task), is_loud);
            let retried = |case: &CaseResult| {
                if is_loud && !round.is_outdated() {
                    progress.suspend(|| console::note(&contest::retried(case)));
                }
                Ok(())
            };
            let judgement = round.judge(&task, &|event| progress.observe(event), retried)?;
            if round.is_outdated() {
                break;
            }
            round.engine.builder.precompile_in_background();
            if compile_only && judgement.message.is_none() {
                progress.suspend(|| console::note(&contest::compiles(&solution.name)));
                continue;
            }
            let again = self.judging.again(target, &task, &round.loader);
            progress.suspend(|| match self.json {
                true => Json.judged(&judgement, None),
                false => Terminal::new(verbosity).judged(&judgement, Some(&again)),
            })?;
            if self.diagnosis.is_wanted(&round.loader, verbosity) {
                explain(&round.engine, &task, &judgement, &progress, self.json)?;
            }
        }
        Ok(())
    }
}

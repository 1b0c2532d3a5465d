//! Readies packages for the commands that judge stored cases.

use anyhow::Result;

use super::exit::{Exit, Outcome};
use crate::engine::Engine;
use crate::load::Target;
use crate::model::text::count;
use crate::ui::{Progress, Verbosity, console};
use crate::workflow::prepare::{Status, prepare};

/// Makes the tests that are missing, and derives the time limits that are not stated.
pub fn all(
    engine: &Engine,
    targets: Vec<Target>,
    verbosity: Verbosity,
    outcome: &mut Outcome,
) -> Vec<Target> {
    each(targets, verbosity, outcome, |mut target, status| {
        let mut warnings = prepare(engine, &mut target, status)?.warnings;
        let problem = &target.problem;
        if target.is_whole() && !problem.omissions.is_empty() {
            let parts = count(problem.omissions.len(), "part");
            warnings.push(format!(
                "{} has {parts} that cannot be checked; `judge verify` names them",
                problem.name
            ));
        }
        Ok((target, warnings))
    })
}

/// Takes each target through `step`, which also returns its warnings. One that fails is reported
/// and left out, so that it does not hold up the others.
pub fn each<T>(
    targets: Vec<Target>,
    verbosity: Verbosity,
    outcome: &mut Outcome,
    step: impl Fn(Target, Status<'_>) -> Result<(T, Vec<String>)>,
) -> Vec<T> {
    let mut ready = Vec::new();
    for target in targets {
        let progress =
            Progress::spinner(!target.problem.trust.is_trusted() && verbosity != Verbosity::Quiet);
        let stepped = step(target, &|doing| progress.tell(doing));
        drop(progress);
        match stepped {
            Ok((value, warnings)) => {
                warnings.iter().for_each(|warning| console::warn(warning));
                ready.push(value);
            }
            Err(error) => outcome.raise(Exit::report(&error)),
        }
    }
    ready
}

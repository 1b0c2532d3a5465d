//! What all the checks of an audit share.

use anyhow::Result;

use crate::engine::{Engine, Setup, Task, map_in_order};
use crate::model::text::slashed;
use crate::model::{AuditOutcome, Expectation, InputSources, Judgement, JuryTest, Problem};
use crate::sys::Cancel;

pub struct Auditor<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub setup: &'a Setup,
    /// What `verify` has just found.
    pub results: &'a [(Task, Judgement)],
    /// With the validators that can run here, and the spec even if it is inferred.
    pub inputs: &'a InputSources,
    pub answers: &'a InputSources,
    /// The problem's own tests of its validators, with their texts made.
    pub jury_tests: &'a [JuryTest],
    /// Runs a task, but not on the cases whose results are stored.
    pub judge: &'a (dyn Fn(&Task) -> Result<Judgement> + Sync),
}

/// What a check came to, in one line and in detail. There is none if it does not apply.
pub(super) type Conclusion = Option<(AuditOutcome, String, Vec<String>)>;

impl Auditor<'_> {
    /// The results of jobs `0..count`, which are done on all cores.
    pub(super) fn each<T: Send, W: FnMut(usize) -> Result<T>>(
        &self,
        count: usize,
        worker: impl Fn() -> W + Sync,
    ) -> Result<Vec<T>> {
        map_in_order(self.engine.jobs, count, &Cancel::default(), worker)
    }

    pub(super) fn tell(&self, doing: &str) {
        self.engine.events.progress(&format!("auditing {}: {doing}", self.problem.name));
    }

    /// The programs that are meant to pass, and did.
    pub(super) fn accepted(&self) -> Vec<&Task> {
        let passed = self.results.iter().filter(|(task, result)| {
            let is_program = task.solution.program.outputs.is_none();
            is_program && task.solution.expectation == Expectation::ACCEPTED && result.succeeded()
        });
        passed.map(|(task, _)| task).collect()
    }

    /// A solution's name, from the problem's folder.
    pub(super) fn name(&self, task: &Task) -> String {
        let inside = task.solution.program.path.strip_prefix(&self.problem.folder);
        inside.map_or_else(|_| task.solution.name.clone(), slashed)
    }
}

/// `passed` if nothing was `found`, and otherwise the `outcome` with its `summary`.
pub(super) fn conclude(
    passed: String,
    outcome: AuditOutcome,
    summary: String,
    found: Vec<String>,
) -> Conclusion {
    Some(match found.is_empty() {
        true => (AuditOutcome::Passed, passed, found),
        false => (outcome, summary, found),
    })
}

pub(super) fn plain(outcome: AuditOutcome, summary: &str) -> Conclusion {
    Some((outcome, summary.into(), Vec::new()))
}

//! Runs a solution once on an input that several cases share, as the groups of a package do.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use super::{Programs, Task, Worker, outputs};
use crate::model::{Case, CaseResult};

/// One solution's results, on their way from the worker that ran an input to those that need it.
pub struct SharedRuns<'a> {
    programs: &'a Programs<'a>,
    /// For each case, the first that the same run answers.
    firsts: Vec<usize>,
    /// By that first case: the cases that the run answers, with the results not yet taken.
    runs: HashMap<usize, Mutex<Vec<Sharer>>>,
}

/// The index of a case, and its result while that waits to be asked for.
type Sharer = (usize, Option<CaseResult>);

impl<'a> SharedRuns<'a> {
    pub fn new(programs: &'a Programs<'a>) -> Self {
        let Task { problem, setup, solution, .. } = programs.task;
        // A program that talks to the solution is part of the run.
        let talks = problem.rules.interactor.is_some() || problem.rules.passes > 1;
        let (mut seen, mut runs) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let first = |(index, Case { input, answer, rules, .. }): (usize, &'a Case)| {
            let jury = talks.then_some((answer, &rules.checker_arguments));
            let handed_in = solution.program.outputs.is_some().then_some(index);
            let run = (input, rules.verbatim, &rules.arguments, &rules.files, jury, handed_in);
            let first = *seen.entry(run).or_insert(index);
            runs.entry(first).or_default().push((index, None));
            first
        };
        let firsts = setup.cases.iter().enumerate().map(first).collect();
        let shared = runs.into_iter().filter(|(_, cases)| cases.len() > 1);
        Self {
            programs,
            firsts,
            runs: shared.map(|(first, cases)| (first, Mutex::new(cases))).collect(),
        }
    }

    pub fn judge(&self, worker: &mut Worker<'_>, index: usize) -> Result<CaseResult> {
        let cases = &self.programs.task.setup.cases;
        let case = &cases[index];
        let Some(shared) = self.runs.get(&self.firsts[index]) else {
            let (result, run) = worker.judge(case)?;
            return outputs::save(self.programs, index, &run).map(|()| result);
        };
        let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.iter().any(|(own, result)| *own == index && result.is_none()) {
            let (_, run) = worker.judge(case)?;
            for (other, result) in shared.iter_mut() {
                *result = Some(worker.judge_on_run(&cases[*other], case, &run)?);
                outputs::save(self.programs, *other, &run)?;
            }
        }
        let own = shared.iter_mut().find(|(own, _)| *own == index);
        own.and_then(|(_, result)| result.take()).context("a shared run gave no result")
    }
}

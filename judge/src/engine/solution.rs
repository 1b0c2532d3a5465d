//! Judges whole solutions, several at a time.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::label::against_label;
use super::same_input::SharedRuns;
use super::score::SettledGroups;
use super::{Engine, JuryError, Mode, Programs, Task, Worker, in_order, missing_main};
use crate::build::{Artifact, CompileError};
use crate::model::{CaseResult, Event, Judgement, Verdict};
use crate::sys::Cancel;

/// Judges a task with the workers that it is due.
pub type JudgeTask<'a> = &'a dyn Fn(&Task) -> Result<Judgement>;

impl Engine {
    /// `handle` gets a task's index and the means to judge it, on a worker's thread and in any
    /// order. `consume` gets what it returns, in the order of `tasks`.
    pub fn judge_each<T: Send>(
        &self,
        tasks: &[Task],
        handle: impl Fn(usize, JudgeTask<'_>) -> Result<T> + Sync,
        mut consume: impl FnMut(&Task, T) -> Result<()> + Send,
    ) -> Result<()> {
        let (engine, cancel) = self.cancellable();
        // Enough for a slow solution to fill the cores that quick ones leave, without starting
        // a helper for every pair of core and solution.
        let workers = self.jobs.min((4 * self.jobs).div_ceil(tasks.len().clamp(1, self.jobs)));
        let judge = |index| Ok((index, handle(index, &|task| engine.judge_on(workers, task))?));
        let consume = |(index, done)| consume(&tasks[index], done).map(ControlFlow::Continue);
        in_order(self.jobs, tasks.len(), &cancel, || judge, consume)
    }

    pub fn judge(&self, task: &Task) -> Result<Judgement> {
        self.judge_on(self.jobs, task)
    }

    /// Any other error is given back.
    pub fn judge_compile_error(&self, task: &Task, error: anyhow::Error) -> Result<Judgement> {
        let CompileError(text) = error.downcast()?;
        let diagnostics = self.builder.errors_in(&task.solution.program, &text);
        let notes = Vec::from_iter(missing_main::after_compile_error(task, &text));
        Ok(Judgement { diagnostics, notes, ..task.unjudged(Verdict::CompileError, text) })
    }

    fn judge_on(&self, workers: usize, task: &Task) -> Result<Judgement> {
        let judgement = self.build_and_run(workers, task).or_else(|error| {
            let unjudged = match error.downcast() {
                Ok(JuryError(text)) => task.unjudged(Verdict::JudgeError, text),
                Err(error) => self.judge_compile_error(task, error)?,
            };
            self.end_cases(task, &unjudged.cases);
            anyhow::Ok(unjudged)
        })?;
        Ok(match task.setup.mode {
            Mode::Verify(_) => against_label(task, judgement),
            _ => judgement,
        })
    }

    fn build_and_run(&self, workers: usize, task: &Task) -> Result<Judgement> {
        // A compile error is news even with nothing to run, and then no jury is needed.
        if task.setup.cases.is_empty() {
            let artifact = Programs::build_solution(self, task)?;
            return Ok(with_remarks(self.grade(task, Vec::new())?, &artifact));
        }
        let (engine, cancel) = self.cancellable();
        let programs = Programs::build(&engine, task)?;
        let cases = self.run_cases(workers, &programs, &cancel)?;
        Ok(with_remarks(self.grade(task, cases)?, &programs.solution.artifact))
    }

    fn run_cases(
        &self,
        workers: usize,
        programs: &Programs<'_>,
        cancel: &Cancel,
    ) -> Result<Vec<CaseResult>> {
        let task = programs.task;
        let (cases, runs) = (&task.setup.cases, SharedRuns::new(programs));
        let settled = Mutex::new(SettledGroups::default());
        let settled = || settled.lock().unwrap_or_else(PoisonError::into_inner);
        let worker = || {
            let (mut worker, runs) = (Worker::new(programs), &runs);
            move |index: usize| {
                let (problem, solution, case) =
                    (&task.problem.name, &task.solution.name, &cases[index].name);
                if settled().has(case) {
                    return Ok(CaseResult::skipped(case));
                }
                self.events.notify(Event::CaseStarted { problem, solution, case });
                task.known.get(case).cloned().map_or_else(|| runs.judge(&mut worker, index), Ok)
            }
        };
        let mut results = Vec::with_capacity(cases.len());
        in_order(workers, cases.len(), cancel, worker, |result: CaseResult| {
            // A worker may have started it before it was known to be settled.
            let is_settled = settled().has(&result.name);

            results.push(if is_settled { CaseResult::skipped(&result.name) } else { result });
            self.end_cases(task, &results[results.len() - 1..]);
            let Some(failed) = results.last().filter(|case| case.verdict.is_failure()) else {
                return Ok(ControlFlow::Continue(()));
            };
            let grading =
                task.problem.rules.grading.as_ref().filter(|_| task.skips_settled(&results));
            grading.inspect(|grading| settled().note_failure(&grading.root, failed));
            Ok(if task.has_enough(&results) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        let reached = results.len();
        results.extend(cases[reached..].iter().map(|case| CaseResult::skipped(&case.name)));
        self.end_cases(task, &results[reached..]);
        Ok(results)
    }

    /// Every case of a result ends once, whether it ran or not.
    pub fn end_cases(&self, Task { problem, solution, .. }: &Task, cases: &[CaseResult]) {
        let (problem, solution) = (&problem.name, &solution.name);
        cases
            .iter()
            .for_each(|case| self.events.notify(Event::CaseEnded { problem, solution, case }));
    }
}

/// Adds what the build had to say, and where the first failure crashed.
fn with_remarks(judgement: Judgement, artifact: &Artifact) -> Judgement {
    let crash = judgement.first_failure().and_then(|case| case.evidence.as_ref()?.crash.clone());
    Judgement {
        warnings: artifact.warnings.clone(),
        notes: artifact.notes.clone(),
        diagnostics: artifact.diagnostics().into_iter().chain(crash).collect(),
        ..judgement
    }
}

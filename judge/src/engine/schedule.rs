//! Judges whole solutions, several at a time.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::score::Moot;
use super::shared::SharedRuns;
use super::{Bench, Engine, JuryError, in_order};
use crate::build::CompileError;
use crate::model::{Bound, CaseResult, Judgement, Problem, Solution, Verdict};

/// When the rest of a solution's cases are skipped. A broken jury always ends them.
/// Where groups decide the score, only `FirstFailure` cuts that short, and only `Nothing` runs
/// the cases that cannot change it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopAfter {
    FirstFailure,
    ThreeTimeOuts,
    /// Three time-outs if the label tolerates them, and otherwise whatever decides the label.
    LabelSettled,
    Nothing,
}

#[derive(Debug, Clone)]
pub struct Task {
    pub problem: Arc<Problem>,
    pub solution: Solution,
    pub stop_after: StopAfter,
}

/// For showing progress. Events come from any thread.
pub enum Event<'a> {
    Building(&'a Task),
    Running(&'a Task),
    /// This many more cases are done with.
    Advanced(usize),
}

impl Engine {
    /// Hands each judgement to `consume`, in the order of `tasks`.
    pub fn judge_all(
        &self,
        tasks: &[Task],
        observe: &(dyn Fn(Event<'_>) + Sync),
        consume: impl FnMut(&Task, Judgement) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        self.judge_each(tasks, observe, |_, judge| judge(), consume)
    }

    /// `handle` gets a task's index and the means to judge it, on a worker's thread and in any
    /// order. `consume` gets what it returns, in the order of `tasks`.
    pub fn judge_each<T: Send>(
        &self,
        tasks: &[Task],
        observe: &(dyn Fn(Event<'_>) + Sync),
        handle: impl Fn(usize, &dyn Fn() -> Result<Judgement>) -> Result<T> + Sync,
        mut consume: impl FnMut(&Task, T) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let (engine, cancel) = self.cancellable();
        // Enough for a slow solution to fill the cores that quick ones leave, without starting
        // a helper for every pair of core and solution.
        let workers = self.jobs.min((4 * self.jobs).div_ceil(tasks.len().clamp(1, self.jobs)));
        let judge = |index: usize| {
            let task = &tasks[index];
            Ok((task, handle(index, &|| engine.judge_on(workers, task, observe))?))
        };
        in_order(
            self.jobs,
            tasks.len(),
            &cancel,
            || judge,
            |(task, judgement)| consume(task, judgement),
        )
    }

    pub fn judge(&self, task: &Task, observe: &(dyn Fn(Event<'_>) + Sync)) -> Result<Judgement> {
        self.judge_on(self.jobs, task, observe)
    }

    fn judge_on(
        &self,
        workers: usize,
        task: &Task,
        observe: &(dyn Fn(Event<'_>) + Sync),
    ) -> Result<Judgement> {
        let (problem, solution) = (&*task.problem, &task.solution);
        observe(Event::Building(task));
        let (engine, cancel) = self.cancellable();
        let bench = match Bench::new(&engine, problem, &solution.program) {
            Ok(bench) => bench,
            Err(error) => {
                let (verdict, message) = match error.downcast::<CompileError>() {
                    Ok(error) => (Verdict::CompileError, error.0),
                    Err(error) => (Verdict::JudgeError, error.downcast::<JuryError>()?.0),
                };
                observe(Event::Advanced(problem.cases.len()));
                return Ok(task.unjudged(verdict, message));
            }
        };

        observe(Event::Running(task));
        let (runs, known) = (SharedRuns::new(problem), problem.known.get(&solution.name));
        let moot = Mutex::new(Moot::default());
        let moot = || moot.lock().unwrap_or_else(PoisonError::into_inner);
        let worker = || {
            let (mut station, runs) = (bench.station(), &runs);
            move |index: usize| {
                let name = &problem.cases[index].name;
                match known.and_then(|known| known.get(name)) {
                    Some(result) => Ok(result.clone()),
                    None if moot().has(name) => Ok(CaseResult::skipped(name)),
                    None => runs.judge(&mut station, index),
                }
            }
        };
        let mut results = Vec::with_capacity(problem.cases.len());
        in_order(workers, problem.cases.len(), &cancel, worker, |result: CaseResult| {
            observe(Event::Advanced(1));
            // A worker may have started it before it was known to be moot.
            let is_moot = moot().has(&result.name);
            let failed = (!is_moot && result.verdict.is_failure()).then(|| result.name.clone());
            results.push(if is_moot { CaseResult::skipped(&result.name) } else { result });
            let Some(failed) = failed else { return Ok(ControlFlow::Continue(())) };
            if let Some(grading) =
                problem.rules.grading.as_ref().filter(|_| task.skips_moot(&results))
            {
                moot().note_failure(&grading.root, &failed);
            }
            Ok(if task.has_enough(&results) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        let unreached = &problem.cases[results.len()..];
        observe(Event::Advanced(unreached.len()));
        results.extend(unreached.iter().map(|case| CaseResult::skipped(&case.name)));
        self.grade(problem, Judgement::new(&problem.name, &solution.name, &problem.limits, results))
    }
}

impl Task {
    /// For when no case could run, and `message` says why.
    pub fn unjudged(&self, verdict: Verdict, message: String) -> Judgement {
        let Problem { name, limits, cases, .. } = &*self.problem;
        let cases = cases.iter().map(|case| CaseResult::skipped(&case.name)).collect();
        Judgement {
            verdict,
            message: Some(message),
            ..Judgement::new(name, &self.solution.name, limits, cases)
        }
    }

    /// `results` end with a failure.
    fn has_enough(&self, results: &[CaseResult]) -> bool {
        let expectation = &self.solution.expectation;
        let timed_out = |case: &&CaseResult| case.verdict == Verdict::TimeLimit;
        let three_time_outs = || {
            results.last().filter(timed_out).is_some()
                && results.iter().filter(timed_out).count() >= 3
        };
        match (self.stop_after, &self.problem.rules.grading) {
            _ if results.last().is_some_and(|last| last.verdict == Verdict::JudgeError) => true,
            (StopAfter::FirstFailure, _) => true,
            (StopAfter::Nothing, _) | (StopAfter::LabelSettled, Some(_)) => false,
            (StopAfter::ThreeTimeOuts, grading) => {
                !grading.as_ref().is_some_and(|grading| grading.scored) && three_time_outs()
            }
            (StopAfter::LabelSettled, None) if expectation.is_settled_by(results) => {
                !self.is_short_of_margin(results)
            }
            (StopAfter::LabelSettled, None) => !expectation.needs_every_case() && three_time_outs(),
        }
    }

    /// Whether it has timed out, but so narrowly that a later case may tell more.
    fn is_short_of_margin(&self, results: &[CaseResult]) -> bool {
        let (limit, overrun) = (self.problem.limits.time.as_secs_f64() * 1e3, self.problem.overrun);
        let late = results.iter().filter(|case| {
            case.verdict == Verdict::TimeLimit
                && self.solution.expectation.bounds(Bound::Upper, &case.name)
        });
        let needs = late.map(|case| case.time_needed(limit)).reduce(f64::max);
        needs.is_some_and(|time| time < limit * overrun)
    }

    fn skips_moot(&self, results: &[CaseResult]) -> bool {
        let expectation = &self.solution.expectation;
        match self.stop_after {
            StopAfter::Nothing => false,
            StopAfter::LabelSettled => {
                !expectation.needs_every_case() || expectation.is_settled_by(results)
            }
            _ => true,
        }
    }
}

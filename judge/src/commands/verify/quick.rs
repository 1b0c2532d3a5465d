//! `verify --quick`: finds a too-slow solution's time-out early, and says what that leaves out.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use crate::check::Content;
use crate::engine::{Engine, StopAfter, Task};
use crate::model::text::count;
use crate::model::{Bound, Case, CaseResult, Judgement, Verdict};

/// How many of the largest inputs are tried ahead of their turn.
const LARGEST: usize = 3;
/// From this many milliseconds of time-outs on each core, `--quick` is worth a mention.
const LONG_WAIT_MS: u64 = 60_000;

/// A solution that must time out may crawl through many cases before it does, so it gets the
/// largest first. If that meets its label, the task that is returned skips all others.
pub fn largest_first(engine: &Engine, mut task: Task) -> Result<Task> {
    let mut cases = Vec::from_iter(must_time_out(&task).cloned());
    let has_timed_out = task.known.values().any(|case| case.verdict == Verdict::TimeLimit);
    // Groups are graded in their order.
    if task.setup.stop_after != StopAfter::RequiredVerdict || task.problem.rules.grading.is_some() {
        return Ok(task);
    }
    cases.retain(|case| !has_timed_out || task.known.contains_key(&case.name));
    cases.sort_by_cached_key(|case| Reverse(Content::open(&case.input).map_or(0, |it| it.size())));
    // One at a time, because the first is nearly always enough.
    for case in cases.into_iter().take(LARGEST) {
        engine.events.progress(&format!("running {}", task.solution.name));
        let trial =
            engine.silent().judge(&Task { known: task.known.clone(), ..task.on([case]) })?;
        let is_shown = trial.verdict == Verdict::TimeLimit && trial.succeeded();
        task.known.extend(trial.judged_cases().map(|case| (case.name.clone(), case.clone())));
        if is_shown {
            for Case { name, .. } in task.setup.cases.iter() {
                task.known.entry(name.clone()).or_insert_with(|| CaseResult::skipped(name));
            }
            break;
        }
    }
    Ok(task)
}

fn must_time_out(task: &Task) -> impl Iterator<Item = &Case> {
    let bounds = |case: &&Case| task.solution.expectation.bounds(Bound::Upper, &case.name);
    task.setup.cases.iter().filter(bounds)
}

/// The time that a full run may spend on solutions that must time out.
#[derive(Default)]
pub struct TimeOutEstimate(AtomicU64);

impl TimeOutEstimate {
    /// Counts a task that is about to run, and mentions `--quick` once the wait grows long.
    pub fn add(&self, engine: &Engine, task: &Task) {
        let runs_on =
            task.solution.expectation.needs_every_case() || task.problem.rules.grading.is_some();
        let most = match task.setup.stop_after {
            StopAfter::ThreeTimeOuts if runs_on => usize::MAX,
            StopAfter::ThreeTimeOuts => usize::from(task.known.is_empty()),
            _ => 0,
        };
        let runs = must_time_out(task).filter(|case| !task.known.contains_key(&case.name));
        let each = task.stopping_limits().time_cutoff().as_millis() as usize;
        let wait = (runs.take(most).count() * each / engine.jobs) as u64;
        let before = self.0.fetch_add(wait, Relaxed);
        if before < LONG_WAIT_MS && before + wait >= LONG_WAIT_MS {
            engine
                .events
                .note("time-outs may take minutes here; --quick stops each solution at its first");
        }
    }
}

/// What `--quick` has left out.
#[derive(Default)]
pub struct QuickOmissions {
    solutions: usize,
    cases: usize,
    has_margin: bool,
}

impl QuickOmissions {
    pub fn note(&mut self, task: &Task, judgement: &Judgement) {
        let skipped = judgement.cases.iter().filter(|it| it.verdict == Verdict::Skipped).count();
        if judgement.succeeded() && judgement.first_failure().is_some() {
            self.solutions += usize::from(skipped > 0);
            self.cases += skipped;
            self.has_margin |= must_time_out(task).next().is_some();
        }
    }

    pub fn describe(&self) -> Option<String> {
        let (solutions, cases) = (count(self.solutions, "solution"), count(self.cases, "case"));
        let parts = [
            (self.cases > 0).then(|| format!("{solutions} on {cases} in all")),
            self.has_margin.then(|| "the margin above the time limit".into()),
        ];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        (!parts.is_empty()).then(|| format!("--quick did not check {}", parts.join(", nor ")))
    }
}

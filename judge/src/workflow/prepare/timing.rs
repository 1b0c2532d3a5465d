//! Derives a time limit from the time that the jury's solutions take on this machine.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Status, with_files, with_program};
use crate::cache::{Key, Made};
use crate::engine::{Engine, Event, StopAfter, Task};
use crate::model::{Bound, CaseResult, Data, Problem, Solution, Timing, Verdict};

/// The limit under which solutions are timed. One that needs more sets no bound.
const PROVISIONAL: Duration = Duration::from_secs(30);

pub struct Derivation {
    pub limit: Duration,
    pub multiplier: f64,
    pub slowest_ms: f64,
    /// The runs that were made just now and hold under the limit, as in [`Problem::known`].
    pub results: BTreeMap<String, BTreeMap<String, CaseResult>>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    slowest_ms: Option<f64>,
}

/// `None` if no solution could be timed.
pub fn derive(
    engine: &Engine,
    problem: &Problem,
    timing: &Timing,
    status: Status<'_>,
) -> Result<Option<Derivation>> {
    let tasks: Vec<Task> =
        problem.solutions.iter().filter_map(|solution| task(problem, timing, solution)).collect();
    let mut results = BTreeMap::<_, BTreeMap<_, _>>::new();
    let entry = engine.builder.cache.obtain(&key(engine, problem, timing, &tasks)?, |_| {
        let observe = |event: Event<'_>| {
            if let Event::Building(task) = event {
                status(&format!("deriving the time limit from {}", task.solution.name));
            }
        };
        engine.judge_all(&tasks, &observe, |task, judgement| {
            let timed = judgement.cases.into_iter().filter(|case| {
                !matches!(case.verdict, Verdict::Skipped | Verdict::TimeLimit | Verdict::JudgeError)
            });
            let timed = timed.map(|case| (case.name.clone(), case)).collect();
            results.insert(task.solution.name.clone(), timed);
            Ok(ControlFlow::Continue(()))
        })?;
        let times = results.values().flat_map(BTreeMap::values).map(|case| case.cpu_ms);
        Ok(Made { record: Record { slowest_ms: times.reduce(f64::max) }, inputs: Vec::new() })
    })?;
    Ok(entry.record.slowest_ms.map(|slowest_ms| Derivation {
        limit: timing.limit(slowest_ms),
        multiplier: timing.multiplier,
        slowest_ms,
        results,
    }))
}

/// The solution on those cases where it must not be too slow.
fn task(problem: &Problem, timing: &Timing, solution: &Solution) -> Option<Task> {
    let bounding = timing
        .cases
        .as_ref()
        .unwrap_or(&problem.cases)
        .iter()
        .filter(|case| solution.expectation.bounds(Bound::Lower, &case.name));
    let cases: Vec<_> = bounding.cloned().collect();
    (!cases.is_empty()).then(|| {
        let mut problem = Problem { cases, ..problem.clone() };
        problem.rules.grading = None;
        problem.limits.time = PROVISIONAL;
        Task {
            problem: Arc::new(problem),
            solution: solution.clone(),
            stop_after: StopAfter::ThreeTimeOuts,
        }
    })
}

fn key(engine: &Engine, problem: &Problem, timing: &Timing, tasks: &[Task]) -> Result<Key> {
    let mut key = Key::new("timing").with(format!("{:?}", (problem.limits, problem.rules.passes)));
    for case in timing.cases.as_ref().unwrap_or(&problem.cases) {
        let rules = &case.rules;
        key = key.with(format!("{:?}", (&case.name, &rules.arguments, &rules.checker_arguments)));
        let stored = [&case.input].into_iter().chain(&case.answer).filter_map(|data| match data {
            Data::File(path) => Some(path),
            Data::Bytes(_) => None,
        });
        key = stored.chain(&rules.files).fold(key, |key, path| with_files(key, path));
    }
    for driver in problem.rules.sources.drivers.values() {
        key = with_files(key, &driver.folder);
    }
    for referee in problem.rules.jury().into_iter() {
        key = with_program(engine, key, referee)?;
    }
    for Task { problem, solution, .. } in tasks {
        key = problem.cases.iter().fold(key, |key, case| key.with(&case.name));
        key = with_program(engine, key, &solution.program)?;
    }
    Ok(key)
}

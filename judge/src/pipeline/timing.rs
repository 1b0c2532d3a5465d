//! Times the jury's solutions on this machine, for a time limit that is to be derived.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::dependencies;
use crate::cache::Made;
use crate::engine::{Engine, Mode, Setup, StopAfter, Task};
use crate::model::{Bound, Case, CaseResult, Limits, Problem, Solution, Verdict};

/// The limit under which solutions are timed. One that needs more sets no bound.
const PROVISIONAL: Duration = Duration::from_secs(30);

/// The milliseconds of the slowest run that must not be too slow, if any could be timed. Unless the
/// cache knew, `results` gets those runs by the names of the solution and the case.
pub fn slowest(
    engine: &Engine,
    problem: &Arc<Problem>,
    cases: &Arc<[Case]>,
    solutions: &[Solution],
    results: &mut BTreeMap<String, BTreeMap<String, CaseResult>>,
) -> Result<Option<f64>> {
    let limits = Limits { time: PROVISIONAL, ..problem.limits };
    let setup = Setup {
        cases: cases.clone(),
        limits,
        stop_after: StopAfter::ThreeTimeOuts,
        mode: Mode::Timing,
        keep: Default::default(),
    };
    let (mut basis, mut tasks) = (dependencies::of_setup(engine, problem, &setup), Vec::new());
    for solution in solutions {
        let bounds = |case: &&Case| solution.expectation.bounds(Bound::Lower, &case.name);
        let cases: Arc<[Case]> = cases.iter().filter(bounds).cloned().collect();
        if !cases.is_empty() {
            basis.add_setting(&solution.expectation);
            dependencies::add_program(&mut basis, engine, &solution.program);
            tasks.push(Task::new(problem, solution, Setup { cases, ..setup }));
        }
    }
    let entry = engine.builder.cache.obtain(&basis.key("timing"), |_| {
        let time = |index: usize, judge: &dyn Fn() -> Result<_>| {
            engine
                .events
                .progress(&format!("deriving the time limit from {}", tasks[index].solution.name));
            judge()
        };
        engine.silent().judge_each(&tasks, time, |task, judgement| {
            let timed = judgement.cases.into_iter().filter(|case| {
                !matches!(case.verdict, Verdict::Skipped | Verdict::TimeLimit | Verdict::JudgeError)
            });
            results.insert(
                task.solution.name.clone(),
                timed.map(|case| (case.name.clone(), case)).collect(),
            );
            Ok(())
        })?;
        let times = results.values().flat_map(BTreeMap::values).map(|case| case.cpu_ms);
        Ok(Made { record: times.reduce(f64::max), inputs: Vec::new() })
    });
    Ok(entry?.record)
}

//! Times the jury's solutions on this machine, for a time limit that is to be derived.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::{Reuse, dependencies};
use crate::cache::Made;
use crate::engine::{Engine, JudgeTask, Mode, Setup, StopAfter, Task};
use crate::model::{Bound, Case, Limits, Problem, Solution, Verdict};

/// The limit under which solutions are timed. One that needs more sets no bound.
const PROVISIONAL: Duration = Duration::from_secs(30);

/// The milliseconds of the slowest run that must not be too slow, if any could be timed. The runs are
/// stored, so that `verify` need not repeat them.
pub fn slowest(
    engine: &Engine,
    problem: &Arc<Problem>,
    cases: &Arc<[Case]>,
    solutions: &[Solution],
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
        let (reuse, mut slowest) = (Reuse::new(engine, problem, cases, true), None);
        let time = |index: usize, judge: JudgeTask<'_>| {
            reuse.judge(&tasks[index], |task| {
                let name = &task.solution.name;
                engine.events.progress(&format!("deriving the time limit from {name}"));
                judge(&task)
            })
        };
        engine.silent().judge_each(&tasks, time, |_, judgement| {
            let timed = judgement.cases.iter().filter(|case| {
                !matches!(case.verdict, Verdict::Skipped | Verdict::TimeLimit | Verdict::JudgeError)
            });
            slowest = timed.map(|case| case.cpu_ms).chain(slowest).reduce(f64::max);
            Ok(())
        })?;
        Ok(Made { record: slowest, inputs: Vec::new() })
    });
    Ok(entry?.record)
}

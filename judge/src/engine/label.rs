//! Holds a result against the solution's label, and against the problem's safety margin.

use super::Task;
use crate::model::text::time;
use crate::model::{Bound, Judgement, Margin, SolutionTime, Verdict};

pub fn against_label(task: &Task, judgement: Judgement) -> Judgement {
    let expectation = &task.solution.expectation;
    let too_close = || {
        let needed = judgement.time_limit_ms * task.safety_margin().filter(|it| it.binding)?.factor;
        (slowest(task, Bound::Upper, &judgement)? < needed)
            .then(|| format!("at least {}, or else no time limit fits the package", time(needed)))
    };
    let unmet = match judgement.jury_broke() {
        true => Some(expectation.to_string()),
        false => expectation.unmet(&judgement).or_else(too_close),
    };
    Judgement {
        as_expected: Some(unmet.is_none()),
        expected: Some(unmet.unwrap_or_else(|| expectation.to_string())),
        ..judgement
    }
}

pub fn note_margin(margin: &mut Margin, task: &Task, judgement: &Judgement) {
    let cutoff = task.stopping_limits().time_cutoff().as_secs_f64() * 1e3;
    let timed = |bound| {
        let (solution, needed) = (task.solution.name.clone(), slowest(task, bound, judgement)?);
        Some(SolutionTime { solution, time_ms: needed.min(cutoff), stopped: needed >= cutoff })
    };
    if let Some(new) = timed(Bound::Lower).filter(|_| judgement.verdict == Verdict::Accepted)
        && margin.slowest_accepted.as_ref().is_none_or(|slowest| new.time_ms > slowest.time_ms)
    {
        margin.slowest_accepted = Some(new);
    }
    // One that failed in another way first has not shown how slow it is.
    let timed_out = judgement.cases.iter().any(|case| case.verdict == Verdict::TimeLimit);
    if let Some(new) = timed(Bound::Upper).filter(|_| timed_out || !judgement.verdict.is_failure())
        && margin.fastest_too_slow.as_ref().is_none_or(|fastest| new.time_ms < fastest.time_ms)
    {
        let wanted = task.safety_margin().map(|margin| judgement.time_limit_ms * margin.factor);
        margin.missed_ms = wanted.filter(|&wanted| !new.stopped && new.time_ms < wanted);
        margin.fastest_too_slow = Some(new);
    }
}

/// The time that a solution needs for the cases by which it bounds the limit.
fn slowest(task: &Task, bound: Bound, judgement: &Judgement) -> Option<f64> {
    let ran = judgement.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
    let bounding = ran.filter(|case| task.solution.expectation.bounds(bound, &case.name));
    bounding.map(|case| case.time_needed(judgement.time_limit_ms)).reduce(f64::max)
}

//! Checks that each input is valid, and that each labelled solution gets its verdict.

use std::collections::HashSet;
use std::sync::Arc;
use std::thread;

use anyhow::Result;

use super::prepare::{Derivation, Preparation, Status, prepare};
use super::validate::{Invalid, validate_cases};
use crate::engine::{Engine, StopAfter, Task};
use crate::load::Target;
use crate::model::text::time;
use crate::model::{Bound, Expectation, Judgement, Problem, Solution, Verdict, usage};

/// What is known of a problem before its solutions are judged.
pub struct Dossier {
    pub target: Target,
    pub derivation: Option<Derivation>,
    pub warnings: Vec<String>,
    /// What could not be done, although the rest could.
    pub errors: Vec<anyhow::Error>,
    /// `None` if the problem has nothing to check its inputs with.
    pub invalid: Option<Vec<Invalid>>,
    /// Every labelled solution, or the ones that were named, each with its label.
    pub tasks: Vec<Task>,
}

pub fn examine(
    engine: &Engine,
    mut target: Target,
    stop_after: StopAfter,
    status: Status<'_>,
) -> Result<Dossier> {
    let unprepared = target.problem.clone();
    let mut preparation = thread::scope(|scope| {
        build_jury(engine, &unprepared, scope);
        prepare(engine, &mut target, status)
    })?;
    if let Some(derivation) = &mut preparation.derivation {
        Arc::make_mut(&mut target.problem).known = std::mem::take(&mut derivation.results);
    }
    status(&format!("checking the inputs of {}", target.problem.name));
    let mut errors = Vec::new();
    let validated = validate_cases(engine, &distinct_inputs(&target.problem));
    let invalid = validated.map_err(|error| errors.push(error)).ok().flatten();
    let tasks = tasks(&target, stop_after);
    if tasks.is_empty() {
        errors
            .push(usage!("{} has no labelled solution that can be run here", target.problem.name));
    }
    let Preparation { derivation, warnings } = preparation;
    Ok(Dossier { target, derivation, warnings, errors, invalid, tasks })
}

/// Gets the builds under way together. One that fails is reported by whoever needs it.
fn build_jury<'a>(engine: &'a Engine, problem: &'a Problem, scope: &'a thread::Scope<'a, '_>) {
    for program in problem
        .rules
        .jury()
        .into_iter()
        .chain(problem.inputs.validators.iter().map(|validator| &validator.program))
    {
        _ = thread::Builder::new().spawn_scoped(scope, || drop(engine.build(program)));
    }
}

/// Without the cases that would put the same question to the validators again.
fn distinct_inputs(problem: &Problem) -> Problem {
    let mut seen = HashSet::new();
    let distinct = problem.cases.iter().filter(|case| {
        let rules = &case.rules;
        seen.insert((&case.input, &rules.validator_arguments, &rules.arguments, &rules.files))
    });
    Problem { cases: distinct.cloned().collect(), ..problem.clone() }
}

fn tasks(target: &Target, stop_after: StopAfter) -> Vec<Task> {
    let problem = &target.problem;
    let stop_after = match stop_after {
        StopAfter::ThreeTimeOuts => StopAfter::LabelSettled,
        chosen => chosen,
    };
    // Those that are meant to be too slow must be seen to clear the margin.
    let patient = problem
        .safety_margin
        .map(|margin| Arc::new(Problem { overrun: margin.factor, ..Problem::clone(problem) }));
    let task = |solution: &Solution| {
        let path = solution.program.path.canonicalize().ok();
        let is_same = |labelled: &&Solution| labelled.program.path.canonicalize().ok() == path;
        let labelled =
            (!target.is_whole()).then(|| problem.solutions.iter().find(is_same)).flatten();
        let solution = labelled.unwrap_or(solution).clone();
        let is_slow =
            problem.cases.iter().any(|case| solution.expectation.bounds(Bound::Upper, &case.name));
        let problem = patient.as_ref().filter(|_| is_slow).unwrap_or(problem).clone();
        Task { problem, solution, stop_after }
    };
    (if target.is_whole() { &problem.solutions } else { &target.solutions })
        .iter()
        .map(task)
        .collect()
}

pub fn against_label(task: &Task, judgement: Judgement) -> Judgement {
    let expectation = &task.solution.expectation;
    let too_close = || {
        let margin = task.problem.safety_margin.filter(|margin| margin.binding)?;
        let needed = judgement.time_limit_ms * margin.factor;
        (slowest(expectation, Bound::Upper, &judgement)? < needed)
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

/// The time that a solution needs for the cases by which it bounds the limit.
fn slowest(expectation: &Expectation, bound: Bound, judgement: &Judgement) -> Option<f64> {
    let bounding = (judgement.cases.iter())
        .filter(|case| case.verdict != Verdict::Skipped && expectation.bounds(bound, &case.name));
    bounding.map(|case| case.time_needed(judgement.time_limit_ms)).reduce(f64::max)
}

/// The room between the solutions that must pass and those that must be too slow.
#[derive(Default)]
pub struct Margin {
    pub slowest_accepted: Option<Mark>,
    pub fastest_too_slow: Option<Mark>,
    /// The time that a too-slow solution should need, if one needs less.
    pub missed_ms: Option<f64>,
}

pub struct Mark {
    pub solution: String,
    pub time_ms: f64,
    /// It was stopped then, and would have needed more.
    pub stopped: bool,
}

impl Margin {
    pub fn note(&mut self, Task { problem, solution, .. }: &Task, judgement: &Judgement) {
        let limit = judgement.time_limit_ms;
        let usual = problem.limits.time_cutoff().as_secs_f64() * 1e3;
        let cutoff = usual.max(limit * problem.overrun);
        let mark = |bound| {
            let time_ms = slowest(&solution.expectation, bound, judgement)?;
            Some(Mark {
                solution: solution.name.clone(),
                time_ms: time_ms.min(cutoff),
                stopped: time_ms >= cutoff,
            })
        };
        if let Some(mark) = mark(Bound::Lower).filter(|_| judgement.verdict == Verdict::Accepted)
            && self.slowest_accepted.as_ref().is_none_or(|slowest| mark.time_ms > slowest.time_ms)
        {
            self.slowest_accepted = Some(mark);
        }
        // One that failed in another way first has not shown how slow it is.
        let timed_out = judgement.cases.iter().any(|case| case.verdict == Verdict::TimeLimit);
        if let Some(mark) =
            mark(Bound::Upper).filter(|_| timed_out || !judgement.verdict.is_failure())
            && self.fastest_too_slow.as_ref().is_none_or(|fastest| mark.time_ms < fastest.time_ms)
        {
            let wanted = problem.safety_margin.map(|margin| limit * margin.factor);
            self.missed_ms = wanted.filter(|&wanted| mark.time_ms < wanted);
            self.fastest_too_slow = Some(mark);
        }
    }
}

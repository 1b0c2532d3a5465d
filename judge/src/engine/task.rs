//! One solution to judge, and when enough of its cases have run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::model::{
    Bound, Case, CaseResult, Judgement, Limits, Problem, SafetyMargin, Solution, Verdict,
};

#[derive(Debug, Clone)]
pub struct Task {
    pub problem: Arc<Problem>,
    pub solution: Solution,
    pub setup: Setup,
    /// Results that need no second run, by the name of the case.
    pub known: BTreeMap<String, CaseResult>,
    /// Where to keep what it prints.
    pub output_folder: Option<PathBuf>,
}

/// What a run adds to a problem. The engine reads cases and limits from here alone.
#[derive(Debug, Clone, Serialize)]
pub struct Setup {
    #[serde(skip)]
    pub cases: Arc<[Case]>,
    pub limits: Limits,
    pub stop_after: StopAfter,
    pub mode: Mode,
    pub keep: KeptWhole,
}

/// What is kept of every case in full, whether it passes or not.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct KeptWhole {
    pub stderr: bool,
    pub dialogue: bool,
}

impl Setup {
    /// One that runs every case.
    pub fn new(cases: Arc<[Case]>, limits: Limits, mode: Mode) -> Self {
        Self { cases, limits, stop_after: StopAfter::Nothing, mode, keep: KeptWhole::default() }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
pub enum Mode {
    Judge,
    /// Judge, and hold the result against the solution's label.
    Verify(Option<SafetyMargin>),
    /// Judge every case, and leave the groups aside.
    Timing,
    /// The same, for the score that a checker or the solution states. No answer is compared.
    Score,
    /// Check the output only where the case has an answer.
    ByAnswer,
    /// Do not check the output.
    RunOnly,
}

/// When the rest of a solution's cases are skipped. A broken jury always ends them.
/// Where groups decide the score, only `FirstFailure` cuts that short, and only `Nothing` runs
/// the cases that cannot change it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum StopAfter {
    FirstFailure,
    /// Under `verify`, only if the label tolerates them, and otherwise whatever decides the label.
    #[default]
    ThreeTimeOuts,
    /// Under `verify`, also as soon as the cases so far meet the label.
    RequiredVerdict,
    Nothing,
}

impl Task {
    pub fn new(problem: &Arc<Problem>, solution: &Solution, setup: Setup) -> Self {
        Self {
            problem: problem.clone(),
            solution: solution.clone(),
            setup,
            known: BTreeMap::new(),
            output_folder: None,
        }
    }

    /// The same solution on other cases.
    pub fn on(&self, cases: impl Into<Arc<[Case]>>) -> Self {
        Self::new(&self.problem, &self.solution, Setup { cases: cases.into(), ..self.setup })
    }

    /// The same in a build that checks itself, if the language has one. Outputs are not checked.
    pub fn checked(&self) -> Option<Self> {
        let (mut task, limits) = (self.clone(), self.setup.limits);
        let language = &mut task.solution.program.language;
        *language = Some(Arc::new(language.as_ref()?.for_diagnosis()?));
        (task.setup.limits, task.setup.mode) = (limits.for_checked_build(2), Mode::RunOnly);
        Some(task)
    }

    pub fn judgement(&self, cases: Vec<CaseResult>) -> Judgement {
        Judgement {
            debug: self.solution.program.is_debug_build(),
            checked_by: self.problem.checker_name(),
            ..Judgement::new(&self.problem.name, &self.solution.name, &self.setup.limits, cases)
        }
    }

    /// For when no case could run, and `message` says why.
    pub fn unjudged(&self, verdict: Verdict, message: String) -> Judgement {
        let cases = self.setup.cases.iter().map(|case| CaseResult::skipped(&case.name)).collect();
        Judgement { verdict, message: Some(message), ..self.judgement(cases) }
    }

    /// Set if it is meant to be too slow, and so must be seen to clear this margin.
    pub(super) fn safety_margin(&self) -> Option<SafetyMargin> {
        let Mode::Verify(margin) = self.setup.mode else { return None };
        let bounds = |case: &Case| self.solution.expectation.bounds(Bound::Upper, &case.name);
        margin.filter(|_| self.setup.cases.iter().any(bounds))
    }

    /// A checker or an interactor may always take as long as the solution.
    pub(super) fn jury_limits(&self) -> Limits {
        let limits = self.problem.rules.jury_limits;
        let processes = self.problem.rules.communication.unwrap_or_default().processes;
        Limits { time: limits.time.max(self.setup.limits.time * processes as u32), ..limits }
    }

    /// The limits at which a run is stopped. Verdicts go by those of the setup.
    pub fn stopping_limits(&self) -> Limits {
        let (limits, wanted) =
            (self.setup.limits, self.safety_margin().map_or(1.0, |it| it.factor));
        let usual = limits.time_cutoff().div_duration_f64(limits.time);
        Limits { time: limits.time.mul_f64((wanted / usual).max(1.0)), ..limits }
    }

    /// `results` end with a failure.
    pub(super) fn has_enough(&self, results: &[CaseResult]) -> bool {
        let (expectation, rules) = (&self.solution.expectation, &self.problem.rules);
        let timed_out = |case: &&CaseResult| case.verdict == Verdict::TimeLimit;
        let three_time_outs = || {
            results.last().filter(timed_out).is_some()
                && results.iter().filter(timed_out).count() >= 3
        };
        let meets_label = || expectation.unmet(&self.judgement(results.into())).is_none();
        match (self.setup.stop_after, self.setup.mode) {
            _ if results.last().is_some_and(|last| last.verdict == Verdict::JudgeError) => true,
            (StopAfter::FirstFailure, _) => true,
            (StopAfter::Nothing, _) => false,
            (StopAfter::RequiredVerdict, _) if meets_label() => true,
            (_, Mode::Timing) => three_time_outs(),
            (_, Mode::Verify(_)) if rules.grading.is_some() => false,
            (_, Mode::Verify(_)) if expectation.is_settled_by(results) => {
                !self.is_short_of_margin(results)
            }
            (_, Mode::Verify(_)) => !expectation.needs_every_case() && three_time_outs(),
            _ => !rules.is_scored() && three_time_outs(),
        }
    }

    /// Whether it has timed out, but so narrowly that a later case may tell more.
    fn is_short_of_margin(&self, results: &[CaseResult]) -> bool {
        let limit = self.setup.limits.time_ms();
        let late = results.iter().filter(|case| {
            case.verdict == Verdict::TimeLimit
                && self.solution.expectation.bounds(Bound::Upper, &case.name)
        });
        let needs = late.map(|case| case.time_needed(limit)).reduce(f64::max);
        needs.zip(self.safety_margin()).is_some_and(|(time, margin)| time < limit * margin.factor)
    }

    /// Whether the cases that can no longer change the score are skipped.
    pub(super) fn skips_settled(&self, results: &[CaseResult]) -> bool {
        let expectation = &self.solution.expectation;
        match (self.setup.stop_after, self.setup.mode) {
            (StopAfter::Nothing, _) | (_, Mode::Timing) => false,
            (StopAfter::ThreeTimeOuts | StopAfter::RequiredVerdict, Mode::Verify(_)) => {
                !expectation.needs_every_case() || expectation.is_settled_by(results)
            }
            _ => true,
        }
    }
}

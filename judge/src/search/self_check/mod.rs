//! Finds failures with no reference, by running the solution in another way.
//!
//! Each way gives a second output, which then stands in for the answer. A problem may have several
//! right answers, so a difference counts only if a checker says so or nothing speaks against it.

mod chance;
mod outputs;
mod rerun;
mod split;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::Result;

use super::trial::{Stress, StressWorker, Trial};
use crate::build::STACK_OVERFLOW;
use crate::engine::{Programs, Task, Worker};
use crate::lex::Dialect;
use crate::model::{SelfCheck, Verdict};
use outputs::disagreement;
use rerun::{SampleFacts, last_test_alone, output_of};

/// How often a new difference must come out the same, so that the order of a hash table, which some
/// languages change at each run, cannot be its cause.
const REPEATS: usize = 8;

/// What all workers share.
pub struct SelfChecks<'a> {
    stress: &'a Stress<'a>,
    /// Only in C and C++ can a program read what nobody has written.
    is_c: bool,
    /// Why the solution may choose among right answers by chance.
    chance: Option<String>,
    samples: OnceLock<SampleFacts>,
    has_varied: AtomicBool,
    applied: Mutex<BTreeSet<SelfCheck>>,
    /// The first difference that was not certain enough to be a failure.
    pub doubt: OnceLock<String>,
}

impl<'a> SelfChecks<'a> {
    pub fn new(stress: &'a Stress<'a>) -> Result<Self> {
        let program = &stress.task.solution.program;
        let sources = Programs::build_solution(&stress.engine.silent(), stress.task)?.inputs;
        let is_c = program.language.as_deref().and_then(Dialect::of) == Some(Dialect::C);
        let chance = chance::sign_of_chance(&[sources, vec![program.path.clone()]].concat());
        let chance = chance.map(|word| format!("the source uses `{word}`"));
        let (samples, has_varied, applied, doubt) = Default::default();
        Ok(Self { stress, is_c, chance, samples, has_varied, applied, doubt })
    }

    /// The solution with sanitizers or overflow checks, unless it has them already.
    pub fn checked_task(&self) -> Option<Task> {
        let task = self.stress.task;
        task.checked().filter(|_| !task.solution.program.is_debug_build())
    }

    /// Those that were made at least once.
    pub fn applied(&self) -> Vec<SelfCheck> {
        self.applied.lock().unwrap_or_else(PoisonError::into_inner).iter().copied().collect()
    }

    pub fn worker<'b>(&'b self, checked: Option<&'b Programs<'b>>) -> SelfChecker<'b> {
        SelfChecker { checks: self, checked: checked.map(|it| (it, Worker::new(it))) }
    }

    fn note(&self, check: SelfCheck) {
        self.applied.lock().unwrap_or_else(PoisonError::into_inner).insert(check);
    }
}

pub struct SelfChecker<'a> {
    checks: &'a SelfChecks<'a>,
    checked: Option<(&'a Programs<'a>, Worker<'a>)>,
}

/// What another way of running gave.
enum Rerun {
    Output(String),
    Crash(Box<Trial>),
    Nothing,
}

impl SelfChecker<'_> {
    /// The failure that `check` finds on the input of `passed`. A new one is tested more severely
    /// than a smaller form of one that is known.
    pub fn examine(
        &mut self,
        worker: &mut StressWorker<'_>,
        passed: &Trial,
        check: SelfCheck,
        is_new: bool,
    ) -> Result<Option<Trial>> {
        let second = match self.rerun(worker, passed, check)? {
            Rerun::Output(second) if self.compares(passed) => second,
            Rerun::Crash(trial) => return Ok(Some(*trial)),
            _ => return Ok(None),
        };
        // The build with sanitizers is also the one without optimisation.
        let check = if check == SelfCheck::Sanitizers { SelfCheck::Builds } else { check };
        let (checks, own) = (self.checks, String::from_utf8_lossy(&passed.output));
        if check == SelfCheck::Builds && !checks.is_c {
            return Ok(None);
        }
        checks.note(check);
        let Some(difference) = disagreement(&own, &second) else { return Ok(None) };
        checks.has_varied.fetch_or(check == SelfCheck::Runs, Relaxed);
        let message = check.describe(&difference.lines);
        if !difference.is_decision && checks.stress.task.problem.rules.checkers.is_empty() {
            if difference.is_reordering {
                return Ok(None);
            } else if let Some(reason) = self.reason_for_doubt(worker, check) {
                let name = &passed.result.name;
                _ = checks.doubt.set(format!(
                    "at {name}, {message}. That is a bug unless several answers are right. It is not counted, because {reason}; a checker would settle it"
                ));
                return Ok(None);
            }
        }
        let repeats = if is_new { REPEATS } else { 1 };
        for _ in (0..repeats).filter(|_| check != SelfCheck::Runs) {
            let is_steady = output_of(worker, &passed.input)?.is_some_and(|it| it == own)
                && matches!(self.rerun(worker, passed, check)?, Rerun::Output(it) if it == second);
            if !is_steady {
                checks.has_varied.store(true, Relaxed);
                return Ok(None);
            }
        }
        let answer = Some(second.into_bytes().into());
        let trial = worker.judge(&passed.result.name, passed.input.clone(), answer)?;
        Ok((trial.result.verdict == Verdict::WrongAnswer).then(|| explained(trial, check, message)))
    }

    /// Not if a checker or an interactor has accepted the output, or nothing is to check it.
    fn compares(&self, passed: &Trial) -> bool {
        passed.result.verdict == Verdict::Ran && !self.checks.stress.task.problem.rules.is_unchecked
    }

    fn samples(&self, worker: &mut StressWorker<'_>) -> &SampleFacts {
        self.checks.samples.get_or_init(|| SampleFacts::study(worker, self.checks.stress))
    }

    fn reason_for_doubt(&self, worker: &mut StressWorker<'_>, check: SelfCheck) -> Option<String> {
        let SelfChecks { chance, is_c, has_varied, .. } = self.checks;
        let is_explained = has_varied.load(Relaxed) && !(*is_c && check == SelfCheck::Runs);
        let varies =
            is_explained.then(|| "the order of a hash table can change between runs".into());
        let differs =
            |case: &String| format!("the output for {case} is not its stored answer either");
        chance.clone().or(varies).or_else(|| self.samples(worker).wrong.as_ref().map(differs))
    }

    fn rerun(
        &mut self,
        worker: &mut StressWorker<'_>,
        passed: &Trial,
        check: SelfCheck,
    ) -> Result<Rerun> {
        let output = match check {
            SelfCheck::Sanitizers | SelfCheck::Builds => return self.run_checked(worker, passed),
            _ if !self.compares(passed) => None,
            SelfCheck::Runs => output_of(worker, &passed.input)?,
            SelfCheck::Tests if !self.samples(worker).are_tests_independent => None,
            SelfCheck::Tests => last_test_alone(worker, &passed.input, &passed.output)?,
        };
        Ok(output.map_or(Rerun::Nothing, Rerun::Output))
    }

    fn run_checked(&mut self, worker: &StressWorker<'_>, passed: &Trial) -> Result<Rerun> {
        let Some((programs, checked)) = &mut self.checked else { return Ok(Rerun::Nothing) };
        let case = worker.maker.case(&passed.result.name, &passed.input, &None);
        let (result, run) = checked.judge(&case)?;
        if !result.verdict.is_failure() {
            self.checks.note(SelfCheck::Sanitizers);
            return Ok(Rerun::Output(String::from_utf8_lossy(&run.output.head(u64::MAX)?).into()));
        }
        // Its larger frames may overflow the stack, and its runtime may not work here at all. Only
        // a report that names a line of the solution counts.
        let report = programs.solution.artifact.crash(&run.execution.stderr);
        let report = report.filter(|it| it.place.is_some() && it.cause != STACK_OVERFLOW);
        let Some(report) = report.filter(|_| result.verdict == Verdict::RuntimeError) else {
            return Ok(Rerun::Nothing);
        };
        self.checks.note(SelfCheck::Sanitizers);
        let (input, output) = (Arc::clone(&passed.input), passed.output.clone());
        let trial = Trial { result, input, answer: None, output, check: None };
        Ok(Rerun::Crash(explained(trial, SelfCheck::Sanitizers, report.cause).into()))
    }
}

/// The second output is no answer, so it is neither shown as one nor saved.
fn explained(mut trial: Trial, check: SelfCheck, message: String) -> Trial {
    (trial.result.message, trial.result.hint) = (Some(message), Some(check.hint().into()));
    if let Some(evidence) = &mut trial.result.evidence {
        (evidence.difference, evidence.rows, evidence.stderr) = Default::default();
    }
    Trial { answer: None, check: Some(check), ..trial }
}

impl SelfCheck {
    fn describe(self, [own, second]: &[String; 2]) -> String {
        match self {
            Self::Runs => format!("one run prints {own}, and the next {second}"),
            Self::Tests => format!("the last test prints {own}, but {second} when it is alone"),
            _ => format!("it prints {own}, but {second} when it is built without optimisation"),
        }
    }

    fn hint(self) -> &'static str {
        match self {
            Self::Sanitizers => {
                "a build with sanitizers or overflow checks stops here; the usual one goes on"
            }
            Self::Builds => {
                "look for a variable that is read before it is set, or other undefined behaviour"
            }
            Self::Runs => {
                "the result depends on chance, or on a variable that is read before it is set"
            }
            Self::Tests => {
                "look for something that is not reset between tests, or for input that is left unread"
            }
        }
    }
}

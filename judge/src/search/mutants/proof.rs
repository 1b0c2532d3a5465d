//! Proves, by ordinary builds and runs, that an edit passes every case and is wrong.

use std::time::Duration;

use anyhow::Result;

use crate::check::Content;
use crate::engine::{Engine, Mode, Programs, Setup, StopAfter, Task, Worker};
use crate::model::text::{excerpt, visible};
use crate::model::{Case, CaseResult, Expectation, InputSources, Judgement, Survivor, Verdict};
use crate::search::code::{Code, Dialect};
use crate::search::edits::Edit;
use crate::search::probe::{SolutionCopy, if_compiled};
use crate::search::samples::Judged;
use crate::search::stress::StressOutcome;
use crate::search::trial::Stress;
use crate::search::validate::INFERRED;
use crate::spec::Spec;

const SHRINK_BUDGET: Duration = Duration::from_secs(3);

/// A solution that is meant to be right, and has passed every case.
pub struct Accepted {
    pub(super) task: Task,
    results: Vec<CaseResult>,
}

impl Accepted {
    pub fn new(
        Task { problem, solution, setup, .. }: &Task,
        judgement: &Judgement,
    ) -> Option<Self> {
        let results = judgement.cases.clone();
        let passes = results.iter().all(|case| case.verdict == Verdict::Accepted);
        let setup = Setup::new(setup.cases.clone(), setup.limits, Mode::ByAnswer);
        let task =
            Task::new(problem, solution, Setup { stop_after: StopAfter::FirstFailure, ..setup });
        (passes && judgement.as_expected == Some(true)).then_some(Self { task, results })
    }

    pub(super) fn is_brute_force(&self) -> bool {
        self.task.solution.expectation == Expectation::RightOrTooSlow
    }

    pub(super) fn cpu_ms(&self) -> f64 {
        self.results.iter().map(|result| result.cpu_ms).sum()
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = Judged> {
        let cases = self.task.setup.cases.iter().cloned().zip(self.results.iter().cloned());
        cases.map(|(case, result)| Judged { case, result })
    }
}

/// Gets each survivor, and the case that rejects it.
pub type OnSurvivor<'a> = &'a mut dyn FnMut(Survivor, &Case) -> Result<()>;

pub struct Prover<'a> {
    pub engine: &'a Engine,
    sources: &'a InputSources,
    accepted: &'a [Accepted],
    report: OnSurvivor<'a>,
    /// The cases that have been reported.
    pub found: Vec<Judged>,
    has_warned: bool,
}

impl<'a> Prover<'a> {
    /// For how long after the deadline an edit that is suspected by then is still looked into.
    pub const OVERTIME: Duration = Duration::from_secs(5);

    pub fn new(
        engine: &'a Engine,
        accepted: &'a [Accepted],
        sources: &'a InputSources,
        report: OnSurvivor<'a>,
    ) -> Self {
        Self { engine, sources, accepted, report, found: Vec::new(), has_warned: false }
    }

    /// Reports the edit if it is wrong on `input`, and right on every case. Returns the case that
    /// rejects it, old or new, with the result of the unedited solution.
    pub fn prove(
        &mut self,
        solution: &Accepted,
        code: &Code,
        edit: &Edit,
        input: &Case,
    ) -> Result<Option<Judged>> {
        let (engine, file, line) =
            (&self.engine.silent(), &solution.task.solution.name, edit.line(code));
        self.engine.events.progress(&format!("testing an edit of {file}:{line}"));
        let mutant = SolutionCopy::new(engine, &solution.task, &code.edited(&edit.replacements))?;
        let Some(result) = if_compiled(judge(engine, &mutant.task, input))?.filter(is_wrong) else {
            return Ok(None);
        };
        let known = Vec::from_iter(self.found.iter().cloned().chain(solution.cases()));
        let mut on_all = mutant.task.on(Vec::from_iter(known.iter().map(|it| it.case.clone())));
        on_all.setup.mode = Mode::Timing;
        let verdicts = engine.judge(&on_all)?.cases;
        if let Some(failed) = verdicts.iter().position(|it| it.verdict != Verdict::Accepted) {
            return Ok(known.into_iter().nth(failed));
        } else if code.dialect == Dialect::C && passes_by_luck(engine, &on_all, &solution.task)? {
            return Ok(None);
        }
        // A shrunk input may break a promise that the validators do not check, so the first is kept
        // in reserve. Each step with a solution that hangs would take the whole time limit.
        let shrinks = result.verdict != Verdict::TimeLimit;
        for budget in shrinks.then_some(SHRINK_BUDGET).into_iter().chain([Duration::ZERO]) {
            let StressOutcome { judgement, task } =
                self.shrink(solution, &mutant.task, input, budget)?;
            let result = judgement.first_failure().cloned().filter(is_wrong);
            let mut found = judgement.stress.and_then(|it| it.found);
            // `verify` has no such flag.
            found
                .iter_mut()
                .for_each(|it| it.note = it.note.replace("--shrink-budget", "the time"));
            let (Some(result), Some(found), [case]) = (result, found, &task.setup.cases[..]) else {
                return Ok(None);
            };
            let (own, agreeing) = (judge(engine, &solution.task, case)?, self.agreeing(case)?);
            if let (Verdict::Accepted, Some(agreeing)) = (own.verdict, agreeing) {
                let (problem, edit) = (task.problem.name.clone(), edit.diff(file, code));
                let (file, saved) = (file.clone(), None);
                (self.report)(
                    Survivor { problem, file, line, edit, found, result, agreeing, saved },
                    case,
                )?;
                self.found.push(Judged { case: case.clone(), result: own });
                return Ok(self.found.last().cloned());
            }
        }
        Ok(None)
    }

    fn shrink(
        &self,
        solution: &Accepted,
        mutant: &Task,
        input: &Case,
        budget: Duration,
    ) -> Result<StressOutcome> {
        // An inferred spec helps to shrink the inputs that it fits, and has no say about the others.
        let text = Content::open(&input.input)?.head(u64::MAX)?;
        let fits =
            |spec: &String| Spec::parse(INFERRED, spec).is_ok_and(|it| it.check(&text).is_ok());
        let inferred = self.sources.inferred.clone().filter(fits);
        let (engine, sources) =
            (self.engine.silent(), InputSources { inferred, ..self.sources.clone() });
        let reference = Some(&solution.task).filter(|_| input.answer.is_some());
        Stress { reference, shrink_budget: budget, ..Stress::new(&engine, mutant, &sources) }
            .stored(input)
    }

    /// How many accepted solutions pass the case. `None` if one is wrong on it, since then its
    /// answer is in doubt.
    fn agreeing(&mut self, case: &Case) -> Result<Option<usize>> {
        let mut agreeing = 0;
        for Accepted { task, .. } in self.accepted {
            match judge(&self.engine.silent(), task, case)?.verdict {
                Verdict::Accepted => agreeing += 1,
                Verdict::TimeLimit | Verdict::MemoryLimit => {}
                _ if self.has_warned => return Ok(None),
                verdict => {
                    self.has_warned = true;
                    let input = visible(Content::open(&case.input)?.head(4096)?);
                    self.engine.events.warn(&format!(
                        "the accepted solutions of {} disagree on an input that counts as valid; {} gets {verdict} on:\n{}",
                        task.problem.name,
                        task.solution.name,
                        excerpt(&input, 12, 0, 100)
                    ));
                    return Ok(None);
                }
            }
        }
        Ok(Some(agreeing))
    }
}

fn judge(engine: &Engine, task: &Task, case: &Case) -> Result<CaseResult> {
    Ok(Worker::new(&Programs::build(engine, task)?).judge(case)?.0)
}

/// A checker that breaks has proved nothing.
fn is_wrong(result: &CaseResult) -> bool {
    Verdict::FAULTS.contains(&result.verdict)
}

/// Whether a case makes the edit, and not the solution itself, do something undefined. Then the
/// cases are not at fault: they reach the mistake, and another machine may show it.
fn passes_by_luck(engine: &Engine, mutant: &Task, solution: &Task) -> Result<bool> {
    let (Some(mutant), Some(solution)) = (mutant.checked(), solution.checked()) else {
        return Ok(false);
    };
    let results = engine.judge(&mutant)?.cases;
    let crash = results.iter().position(|it| it.verdict == Verdict::RuntimeError);
    crash.map_or(Ok(false), |at| Ok(!is_wrong(&judge(engine, &solution, &mutant.setup.cases[at])?)))
}

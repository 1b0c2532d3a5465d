//! Generated cases, and the test that an edit must pass before it is shown.

use std::time::Duration;

use anyhow::Result;

use crate::engine::{Engine, Programs, StopAfter, Task, Worker};
use crate::model::{Confirmation, InputSources, Verdict};
use crate::search::inputs::InputId;
use crate::search::plan::{Search, Sizes};
use crate::search::probe::SolutionCopy;
use crate::search::samples::Judged;
use crate::search::trial::{Stress, StressPrograms};

const GENERATED_CASES: u64 = 40;
const STRESS_RUNS: usize = 200;
const STRESS_TIME: Duration = Duration::from_secs(2);
/// The stress test of an edit starts here, so that it repeats no input that the edit was chosen by.
const STRESS_SEED: u64 = 1_000_000;
const STRESS_SIZE: u64 = 100;

/// What makes new cases.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub sources: &'a InputSources,
    pub reference: Option<&'a Task>,
}

impl<'a> Inputs<'a> {
    pub fn stress(self, engine: &'a Engine, task: &'a Task, shrink_budget: Duration) -> Stress<'a> {
        let Self { sources, reference } = self;
        Stress { reference, shrink_budget, ..Stress::new(engine, task, sources) }
    }

    /// The solution on some small inputs.
    pub(super) fn cases(self, engine: &'a Engine, task: &'a Task) -> Result<Vec<Judged>> {
        let stress = self.stress(engine, task, Duration::ZERO);
        let programs = StressPrograms::build(engine, &stress)?;
        let (mut worker, mut cases) = (programs.worker(), Vec::<Judged>::new());
        for seed in 1..=GENERATED_CASES {
            let id = InputId { seed, size: 1 + seed / 5 };
            let (name, input) = (id.to_string(), worker.maker.make(id)?.text);
            let answer = worker.ask_reference(&input, None)?.answer();
            if answer.is_none() && self.reference.is_some() {
                break;
            }
            let case = worker.maker.case(&name, &input, &answer);
            if cases.iter().all(|known| known.case.input != case.input) {
                let result = worker.judge(&name, input, answer)?.result;
                let is_slow = result.verdict == Verdict::TimeLimit;
                cases.push(Judged { case, result });
                if is_slow {
                    break;
                }
            }
        }
        Ok(cases)
    }
}

pub enum RemedyTest {
    Confirmed(Confirmation),
    /// With the case that it fails, and what the unedited solution makes of that.
    Refuted(Option<Box<Judged>>),
}

/// Gives an ordinary build of `text` every case of the task, and then a short stress test.
pub fn confirm(
    engine: &Engine,
    task: &Task,
    inputs: Option<Inputs<'_>>,
    text: &[u8],
) -> Result<RemedyTest> {
    let mut copy = SolutionCopy::new(engine, task, text)?;
    copy.task.setup.stop_after = StopAfter::FirstFailure;
    let judgement = engine.judge(&copy.task)?;
    let failed = judgement.first_failure().map(|result| &result.name);
    let mut case = task.setup.cases.iter().find(|case| Some(&case.name) == failed).cloned();
    let cases = judgement.cases.iter().filter(|it| it.verdict == Verdict::Accepted).count();
    let mut confirmation = Confirmation { cases, stress_runs: 0 };
    let mut passes = !judgement.verdict.is_failure();
    if let Some(inputs) = inputs.filter(|_| passes) {
        let (runs, budget) = (Some(STRESS_RUNS), Some(STRESS_TIME));
        let search = Search {
            seed: STRESS_SEED,
            sizes: Sizes::Growing(STRESS_SIZE),
            runs,
            budget,
            unaided: None,
        };
        let outcome = inputs.stress(engine, &copy.task, Duration::ZERO).search(&search)?;
        confirmation.stress_runs = outcome.judgement.stress.as_ref().map_or(0, |it| it.checked);
        passes = !outcome.judgement.verdict.is_failure();
        case = outcome.task.setup.cases.first().cloned();
    }
    if passes {
        return Ok(RemedyTest::Confirmed(confirmation));
    }
    let judge = |case| -> Result<_> {
        let result = Worker::new(&Programs::build(engine, task)?).judge(&case)?.0;
        Ok(Box::new(Judged { case, result }))
    };
    case.map(judge).transpose().map(RemedyTest::Refuted)
}

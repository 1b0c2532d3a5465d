//! The programs of a stress test, and what one worker does with them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::inputs::{Generator, InputMaker};
use super::validate::read_text;
use crate::build::CompileError;
use crate::engine::{Engine, Programs, Task, Worker, side_by_side};
use crate::model::text::excerpt;
use crate::model::{CaseResult, CaseRules, InputSources, SelfCheck, Verdict};
use crate::sys::ForkSwitch;

pub struct Stress<'a> {
    pub engine: &'a Engine,
    pub task: &'a Task,
    pub reference: Option<&'a Task>,
    pub sources: &'a InputSources,
    /// Of every input that is tried.
    pub rules: Arc<CaseRules>,
    /// Zero turns shrinking off.
    pub shrink_budget: Duration,
}

/// The name, the input and the answer.
type StoredCase = (String, Arc<[u8]>, Option<Arc<[u8]>>);

impl<'a> Stress<'a> {
    /// One with no reference, which shrinks nothing.
    pub fn new(engine: &'a Engine, task: &'a Task, sources: &'a InputSources) -> Self {
        let rules = task.problem.rules_for_other_cases();
        Self { engine, task, reference: None, sources, rules, shrink_budget: Duration::ZERO }
    }

    /// The stored cases that are as short as samples are.
    pub(super) fn small_cases(&self) -> impl Iterator<Item = StoredCase> {
        let read = |data| read_text(data, 16 * 1024).ok().flatten().map(Arc::from);
        self.task.setup.cases.iter().take(100).filter_map(move |case| {
            Some((case.name.clone(), read(&case.input)?, case.answer.as_ref().and_then(read)))
        })
    }
}

/// The solution on one input.
#[derive(Clone)]
pub struct Trial {
    pub result: CaseResult,
    pub input: Arc<[u8]>,
    pub answer: Option<Arc<[u8]>>,
    /// Not kept if it agrees with an answer.
    pub output: Vec<u8>,
    /// What found the failure, if the run itself did not show it.
    pub check: Option<SelfCheck>,
}

/// They are of no use once their engine is cancelled, but the next are made from the cache.
pub struct StressPrograms<'a> {
    solution: Programs<'a>,
    reference: Option<Programs<'a>>,
    pub generator: Generator<'a>,
    pub forks: &'a ForkSwitch,
}

impl<'a> StressPrograms<'a> {
    /// Fails with a `CompileError` only if it is the solution that does not compile.
    pub fn build(engine: &'a Engine, stress: &'a Stress<'_>) -> Result<Self> {
        let reference = |task: &'a Task| {
            Programs::build(engine, task).map_err(|error| match error.downcast() {
                Ok(CompileError(text)) => {
                    anyhow!(
                        "the reference {} does not compile:\n{}",
                        task.solution.name,
                        excerpt(&text, 15, 2, 200)
                    )
                }
                Err(error) => error,
            })
        };
        let (generator, (solution, reference)) = side_by_side(
            || Generator::build(engine, &stress.task.problem, stress.sources, stress.rules.clone()),
            || {
                side_by_side(
                    || Programs::build(engine, stress.task),
                    || stress.reference.map(reference).transpose(),
                )
            },
        );
        let forks = &engine.forks;
        Ok(Self { generator: generator?, solution: solution?, reference: reference?, forks })
    }

    pub fn worker(&self) -> StressWorker<'_> {
        StressWorker {
            maker: self.generator.start(),
            solution: Worker::new(&self.solution),
            reference: self.reference.as_ref().map(Worker::new),
        }
    }
}

/// What the reference made of an input.
pub enum Reply {
    Answer(Arc<[u8]>),
    /// Out of time or memory, as a brute force may be.
    TooSlow,
    Failed(Box<CaseResult>),
    /// There is no reference.
    None,
}

impl Reply {
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::TooSlow | Self::Failed(_))
    }

    pub fn answer(&self) -> Option<Arc<[u8]>> {
        if let Self::Answer(answer) = self { Some(answer.clone()) } else { None }
    }
}

pub struct StressWorker<'a> {
    pub maker: InputMaker<'a>,
    solution: Worker<'a>,
    reference: Option<Worker<'a>>,
}

impl StressWorker<'_> {
    /// With a `known` answer, the reference is judged against it.
    pub fn ask_reference(&mut self, input: &Arc<[u8]>, known: Option<Arc<[u8]>>) -> Result<Reply> {
        let Some(reference) = &mut self.reference else { return Ok(Reply::None) };
        let (result, run) = reference.judge(&self.maker.case("", input, &known))?;
        Ok(match result.verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => Reply::TooSlow,
            verdict if verdict.is_failure() => Reply::Failed(Box::new(result)),
            _ => Reply::Answer(run.output.head(u64::MAX)?.into()),
        })
    }

    pub fn judge(
        &mut self,
        name: &str,
        input: Arc<[u8]>,
        answer: Option<Arc<[u8]>>,
    ) -> Result<Trial> {
        let (result, run) = self.solution.judge(&self.maker.case(name, &input, &answer))?;
        let is_kept = result.verdict.is_failure() || answer.is_none();
        let output = if is_kept { run.output.head(u64::MAX)? } else { Vec::new() };
        Ok(Trial { result, input, answer, output, check: None })
    }
}

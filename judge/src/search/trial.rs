//! The programs of a stress test, and what one worker does with them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::inputs::{Generator, InputMaker};
use crate::build::CompileError;
use crate::engine::{Engine, Programs, Task, Worker, side_by_side};
use crate::model::text::excerpt;
use crate::model::{CaseResult, CaseRules, InputSources, Verdict};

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

/// The solution on one input.
pub struct Trial {
    pub result: CaseResult,
    pub input: Arc<[u8]>,
    pub answer: Option<Arc<[u8]>>,
    /// Kept only if it failed.
    pub output: Vec<u8>,
}

/// They are of no use once their engine is cancelled, but the next are made from the cache.
pub struct StressPrograms<'a> {
    solution: Programs<'a>,
    reference: Option<Programs<'a>>,
    pub generator: Generator<'a>,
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
        Ok(Self { generator: generator?, solution: solution?, reference: reference? })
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
        let output =
            if result.verdict.is_failure() { run.output.head(u64::MAX)? } else { Vec::new() };
        Ok(Trial { result, input, answer, output })
    }
}

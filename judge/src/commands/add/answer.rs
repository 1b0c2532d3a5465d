//! Where the answer of a new case comes from.

use std::fs::File;
use std::io::{IsTerminal, stdin};

use anyhow::{Context, Result};

use super::typed::spool;
use crate::build::CompileError;
use crate::check::Content;
use crate::engine::{Engine, Mode, Programs, Setup, Task, Worker};
use crate::load::Target;
use crate::model::{Case, Exit, Expectation, Limits, OrUsage, Solution, usage};

pub enum AnswerSource<'a> {
    Nothing,
    Typed,
    Text(Content),
    /// A program, and the exit code if it fails.
    Program(&'a Solution, Exit),
}

pub fn answer_source<'a>(
    word: Option<&str>,
    Target { problem, solutions, .. }: &'a Target,
) -> Result<AnswerSource<'a>> {
    let (name, folder, is_interactive) =
        (&problem.name, problem.folder.display(), problem.rules.interactor.is_some());
    let brute = problem.solutions.iter().find(|it| it.expectation == Expectation::RightOrTooSlow);
    Ok(match word {
        None if stdin().is_terminal() && !is_interactive => AnswerSource::Typed,
        None => AnswerSource::Nothing,
        Some("brute" | "solution") if is_interactive => {
            return Err(usage!(
                "{name} is interactive, so no output is its answer; leave --answer out"
            ));
        }
        Some("brute") => AnswerSource::Program(
            brute.ok_or_else(|| usage!("{name} has no brute force; put a brute.* in {folder}"))?,
            Exit::Broken,
        ),
        Some("solution") => AnswerSource::Program(
            solutions.first().ok_or_else(|| problem.lacks_solution())?,
            Exit::Failed,
        ),
        Some(file) => AnswerSource::Text(
            (File::open(file).map_err(Into::into).and_then(spool))
                .with_context(|| {
                    format!("--answer takes brute, solution or a file, and cannot read {file}")
                })
                .or_usage()?,
        ),
    })
}

/// What `solution` prints for `case`, or how it failed. It gets the jury's limits, because a brute
/// force is allowed to be slow.
pub fn output_of(
    engine: &Engine,
    target: &Target,
    solution: &Solution,
    case: &Case,
) -> Result<Result<Content, String>> {
    let (own, jury) = (target.problem.limits, target.problem.rules.jury_limits);
    let limits =
        Limits { time: own.time.max(jury.time), memory: own.memory.max(jury.memory), ..own };
    let setup = Setup::new([].into(), limits, Mode::RunOnly);
    let task = Task::new(&target.problem, solution, setup);
    let programs = match Programs::build(engine, &task) {
        Ok(programs) => programs,
        Err(error) => return Ok(Err(error.downcast::<CompileError>()?.0)),
    };
    let mut worker = Worker::new(&programs);
    Ok(match worker.judge(case)? {
        (result, _) if result.verdict.is_failure() => {
            Err(format!("{}: {}", result.verdict, result.explanation()))
        }
        (_, run) => Ok(spool(run.output.reader())?),
    })
}

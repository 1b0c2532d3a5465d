//! `judge add`. The input is stored first, so that what was typed outlasts any trouble with its
//! answer.

use std::fs::File;
use std::io::{self, IsTerminal, Read, stdin};

use anyhow::{Context, Result};

use super::cases::{CaseFolder, add_answer};
use super::examples::read_examples;
use super::scaffold::check_name;
use crate::build::CompileError;
use crate::cache::Cache;
use crate::check::{Content, Tidy};
use crate::engine::{Engine, Mode, Programs, Setup, Task, Worker};
use crate::load::Target;
use crate::model::text::{size, visible_line};
use crate::model::{
    Calls, Case, Event, Events, Exit, Expectation, Limits, MIB, OrUsage, Problem, Solution, usage,
};
use crate::pipeline::{Pipeline, Request};
use crate::search::invalid_inputs;
use crate::sys::files::RealPath;

const LARGEST_CASE: u64 = 1024 * MIB;

enum AnswerSource<'a> {
    Nothing,
    Typed,
    Text(Content),
    /// A program, and the exit code if it fails.
    Program(&'a Solution, Exit),
}

/// With `force`, even an empty or a repeated input is stored, for the user to edit.
pub fn add(
    name: Option<&str>,
    answer: Option<&str>,
    force: bool,
    request: &Request,
    events: &Events,
) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let target = pipeline.target()?;
    let problem = &*target.problem;
    ensure_takes_cases(problem, &pipeline.loader.cache)?;
    let mut folder = CaseFolder::open(&problem.tests, &problem.cases)?;
    if let Some(name) = name {
        check_name(name, "case")?;
        if folder.is_taken(name)
            || problem.cases.iter().any(|case| case.name.eq_ignore_ascii_case(name))
        {
            return Err(usage!(
                "{name} is already in {}; choose another name",
                problem.tests.display()
            ));
        }
    }
    let is_named = name.is_some();
    let name = name.map_or_else(|| folder.free_name(usual_stem(problem)), Into::into);
    let source = answer_source(answer, &target)?;

    let input = read_stdin(events, "Type the input, then Ctrl-D on a line of its own:")?;
    if input.size() == 0 && !force {
        return Err(usage!("the input is empty, so nothing was stored; type it or pipe it in"));
    }
    let examples = examples_in(&input, problem, events)?;
    let mut adder = Adder { pipeline: &pipeline, target: &target, folder, source, force };
    if examples.is_empty() {
        return adder.add(&name, &input, None);
    }
    for (input, answer) in examples {
        let stem = if is_named { &name } else { usual_stem(problem) };
        let is_taken = adder.folder.is_taken(&name);
        let name = if is_taken { adder.folder.free_name(stem) } else { name.clone() };
        let content = |text: String| Content::Bytes(text.into_bytes().into());
        adder.add(&name, &content(input), answer.map(content))?;
    }
    Ok(())
}

/// Empty unless the problem has a class, and the text is from its statement.
fn examples_in(
    input: &Content,
    problem: &Problem,
    events: &Events,
) -> Result<Vec<(String, Option<String>)>> {
    let (Some(signature), mut text) = (&problem.rules.signature, Vec::new()) else {
        return Ok(Vec::new());
    };
    Tidy::new(input)?.read_to_end(&mut text)?;
    let text = String::from_utf8_lossy(&text);
    let examples = read_examples(&text, signature).context("nothing was stored").or_usage()?;
    if let Some(error) =
        Calls::read(&text, signature).err().filter(|_| examples.is_empty() && !text.is_empty())
    {
        events.warn(&format!("that does not fit the signature: {error:#}"));
    }
    Ok(examples)
}

struct Adder<'a> {
    pipeline: &'a Pipeline<'a>,
    target: &'a Target,
    folder: CaseFolder,
    source: AnswerSource<'a>,
    force: bool,
}

impl Adder<'_> {
    /// A `stated` answer came with the input. `--answer` outranks it.
    fn add(&mut self, name: &str, input: &Content, stated: Option<Content>) -> Result<()> {
        let &mut Self { pipeline, target, ref mut folder, ref source, force } = self;
        let (problem, events) = (&*target.problem, &pipeline.engine.events);
        let case = match folder.find(input)?.filter(|_| !force) {
            Some(case) => {
                events.note(&format!(
                    "that is the input of case {} already",
                    visible_line(&case.name)
                ));
                case.clone()
            }
            None => {
                let case = folder.add(name, input, None)?;
                case.input.path().map_or(Ok(()), |file| events.send(Event::Saved { file }))?;
                case
            }
        };
        let answer = match source {
            AnswerSource::Typed if case.answer.is_none() && stated.is_none() => {
                Some(read_stdin(events, "Type the answer, then Ctrl-D; or only Ctrl-D for none:")?)
                    .filter(|answer| answer.size() > 0)
            }
            AnswerSource::Nothing | AnswerSource::Typed => stated,
            AnswerSource::Text(text) => Some(text.clone()),
            &AnswerSource::Program(solution, exit_code) => {
                match output_of(&pipeline.engine, target, solution, &case)? {
                    Ok(output) => Some(output),
                    Err(how) => {
                        let text = &format!(
                            "{} failed, so no answer was stored\n{how}",
                            solution.program.path.display()
                        );
                        return events.send(Event::Error { text, exit_code });
                    }
                }
            }
        };
        match answer.map(|answer| add_answer(&case, &answer)).transpose()? {
            Some(Some(file)) => events.send(Event::Saved { file: &file })?,
            None if case.answer.is_none() && problem.rules.interactor.is_none() => {
                events.note("it has no answer, so its output will be shown and not checked")
            }
            _ => {}
        }

        // Among loose files, a name may belong to another problem.
        if !pipeline
            .target()
            .is_ok_and(|now| now.problem.cases.iter().any(|other| is_same_input(other, &case)))
        {
            events.warn(&format!(
                "{} does not take that file for one of its cases; rename or move it",
                problem.name
            ));
        }
        let typed = Vec::from_iter((input.size() > 0).then_some(case));
        for invalid in invalid_inputs(&pipeline.engine, problem, &problem.inputs, &typed)?
            .into_iter()
            .flatten()
        {
            events.warn(&format!("{} is not a valid input: {}", invalid.case, invalid.reason));
        }
        Ok(())
    }
}

fn read_stdin(events: &Events, prompt: &str) -> Result<Content> {
    if stdin().is_terminal() {
        events.note(prompt);
    }
    spool(stdin().lock())
}

pub fn ensure_takes_cases(problem: &Problem, cache: &Cache) -> Result<()> {
    if !problem.trust.is_trusted() {
        return Err(usage!(
            "{} is a package; keep cases of your own in a folder, and judge them with --tests",
            problem.name
        ));
    } else if problem.tests.is_file() || cache.contains(&problem.tests) {
        return Err(usage!("the cases of {} are in a zip; unpack it to add one", problem.name));
    }
    Ok(())
}

fn is_same_input(a: &Case, b: &Case) -> bool {
    let real = |case: &Case| case.input.path().map(|path| path.real_path().ok());
    real(a) == real(b)
}

fn answer_source<'a>(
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
            solutions
                .first()
                .ok_or_else(|| usage!("{name} has no solution; put one in {folder}"))?,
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

/// Keeps a stream of any length on disk.
fn spool(stream: impl Read) -> Result<Content> {
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    if io::copy(&mut stream.take(LARGEST_CASE + 1), &mut file)? > LARGEST_CASE {
        return Err(usage!("that is more than {}; nothing was stored", size(LARGEST_CASE)));
    }
    Ok(Content::of_file(file)?)
}

/// Among the files of several problems, a case is told by the name of its own.
fn usual_stem(problem: &Problem) -> &str {
    let name = problem.name.to_lowercase();
    let mut files = problem.cases.iter().filter(|case| case.input.path().is_some()).peekable();
    let by_name =
        files.peek().is_some() && files.all(|case| case.name.to_lowercase().starts_with(&name));
    if by_name { &problem.name } else { "test" }
}

/// What `solution` prints for `case`, or how it failed. It gets the jury's limits, because a brute
/// force is allowed to be slow.
fn output_of(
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

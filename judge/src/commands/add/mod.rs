//! `judge add`. The input is stored first, so that what was typed outlasts any trouble with its
//! answer.

mod answer;
mod examples;
mod typed;

use std::io::Read;

use anyhow::{Context, Result};

use self::answer::{AnswerSource, answer_source, output_of};
use self::examples::read_examples;
use self::typed::read_stdin;
use super::cases::{CaseFolder, add_answer, ensure_takes_cases};
use super::scaffold::check_name;
use crate::check::{Content, Tidy};
use crate::load::Target;
use crate::model::text::visible_line;
use crate::model::{Calls, Case, Event, Events, InvalidInput, OrUsage, Problem, usage};
use crate::pipeline::{Pipeline, Request};
use crate::search::invalid_inputs;
use crate::sys::files::RealPath;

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

        self.warn_of_faults(case, input.size() == 0)
    }

    fn warn_of_faults(&self, case: Case, is_empty: bool) -> Result<()> {
        let (engine, problem) = (&self.pipeline.engine, &*self.target.problem);
        // Among loose files, a name may belong to another problem.
        let has_it = |now: Target| now.problem.cases.iter().any(|it| is_same_input(it, &case));
        if !self.pipeline.target().is_ok_and(has_it) {
            engine.events.warn(&format!(
                "{} does not take that file for one of its cases; rename or move it",
                problem.name
            ));
        }
        let typed = Vec::from_iter((!is_empty).then_some(case));
        let invalid = invalid_inputs(engine, problem, &problem.inputs, &typed)?;
        for InvalidInput { case, reason } in invalid.into_iter().flatten() {
            engine.events.warn(&format!("{case} is not a valid input: {reason}"));
        }
        Ok(())
    }
}

fn is_same_input(a: &Case, b: &Case) -> bool {
    let real = |case: &Case| case.input.path().map(|path| path.real_path().ok());
    real(a) == real(b)
}

/// Among the files of several problems, a case is told by the name of its own.
fn usual_stem(problem: &Problem) -> &str {
    let name = problem.name.to_lowercase();
    let mut files = problem.cases.iter().filter(|case| case.input.path().is_some()).peekable();
    let by_name =
        files.peek().is_some() && files.all(|case| case.name.to_lowercase().starts_with(&name));
    if by_name { &problem.name } else { "test" }
}

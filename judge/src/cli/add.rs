//! `judge add`.

use std::fs::File;
use std::io::{IsTerminal, stdin};

use anyhow::{Context, Result};

use super::exit::Exit;
use super::judging::Judging;
use crate::build::CompileError;
use crate::check::Content;
use crate::engine::Engine;
use crate::load::Target;
use crate::model::text::visible_line;
use crate::model::{Case, Data, OrUsage, Problem, Program, usage};
use crate::ui::{console, contest};
use crate::workflow::add::{Slot, output_of, spool, store_answer};
use crate::workflow::store;
use crate::workflow::validate::validate_cases;

/// Store a case, typed or piped
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge add a                                type the input, then the answer
  echo 3 4 | judge add a --answer brute      the brute force gives the answer
  judge add a --name big --answer big.txt < input.txt")]
pub struct Args {
    /// A problem or a source file [default: the problem you stand in]
    target: Option<String>,
    /// What to call the case [default: test-1, test-2 and so on]
    #[arg(long)]
    name: Option<String>,
    /// Take the answer from brute, from solution or from this file [default: ask, on a terminal]
    #[arg(long, value_name = "FROM")]
    answer: Option<String>,
    #[command(flatten)]
    judging: Judging,
}

enum Source<'a> {
    Nothing,
    Typed,
    Text(Content),
    /// A program, and the exit code if it fails.
    Program(&'a Program, Exit),
}

impl Args {
    pub fn execute(self) -> Result<Exit> {
        let loader = self.judging.loader()?;
        let target = loader.target(self.target.as_deref())?;
        if !target.problem.trust.is_trusted() {
            let name = &target.problem.name;
            return Err(usage!(
                "{name} is a package; keep cases of your own in a folder, and judge them with --tests"
            ));
        }
        let (problem, engine) = (&*target.problem, self.judging.engine(&loader)?);
        let slot = Slot::find(problem, &loader.cache, self.name.as_deref())?;
        let source = self.source(&target)?;

        let input = read("Type the input, then Ctrl-D on a line of its own:")?;
        if input.size() == 0 {
            return Err(usage!("the input is empty, so nothing was stored; type it or pipe it in"));
        }
        let case = match store::twin(&problem.cases, &input)? {
            Some(twin) => {
                console::note(&format!(
                    "that is the input of case {} already",
                    visible_line(&twin.name)
                ));
                twin.clone()
            }
            None => slot.fill(&input).and_then(|case| announce_input(&case).map(|()| case))?,
        };
        let answer = match source {
            Source::Typed if case.answer.is_none() => {
                Some(read("Type the answer, then Ctrl-D; or only Ctrl-D for none:")?)
                    .filter(|answer| answer.size() > 0)
            }
            Source::Nothing | Source::Typed => None,
            Source::Text(text) => Some(text),
            Source::Program(program, exit) => match ask(&engine, problem, program, &case)? {
                None => return Ok(exit),
                answer => answer,
            },
        };
        match answer {
            Some(answer) => console::print_lines(&Vec::from_iter(
                store_answer(&case, &answer)?.as_deref().map(contest::path),
            ))?,
            None if case.answer.is_none() && problem.rules.interactor.is_none() => {
                console::note("it has no answer, so its output will be shown and not checked")
            }
            None => {}
        }

        // A package lists its cases, and among loose files a name may belong to another problem.
        let now = loader.target(self.target.as_deref());
        if !now
            .is_ok_and(|now| store::twin(&now.problem.cases, &input).is_ok_and(|it| it.is_some()))
        {
            console::warn(&format!(
                "{} does not take that file for one of its cases; rename or move it",
                problem.name
            ));
        }
        let alone = Problem { cases: vec![case], ..problem.clone() };
        for invalid in validate_cases(&engine, &alone)?.into_iter().flatten() {
            console::warn(&format!("{} is not a valid input: {}", invalid.case, invalid.reason));
        }
        Ok(Exit::Passed)
    }

    fn source<'a>(&self, Target { problem, solutions, .. }: &'a Target) -> Result<Source<'a>> {
        let (name, folder) = (&problem.name, problem.folder.display());
        Ok(match self.answer.as_deref() {
            None if stdin().is_terminal() && problem.rules.interactor.is_none() => Source::Typed,
            None => Source::Nothing,
            Some("brute" | "solution") if problem.rules.interactor.is_some() => {
                return Err(usage!(
                    "{name} is interactive, so no output is its answer; leave --answer out"
                ));
            }
            Some("brute") => Source::Program(
                (problem
                    .solutions
                    .iter()
                    .find(|it| it.expectation == crate::model::Expectation::RightOrTooSlow))
                .map(|it| &it.program)
                .ok_or_else(|| usage!("{name} has no brute force; put a brute.* in {folder}"))?,
                Exit::Broken,
            ),
            Some("solution") => Source::Program(
                (solutions.first().map(|main| &main.program))
                    .ok_or_else(|| usage!("{name} has no solution; put one in {folder}"))?,
                Exit::Failed,
            ),
            Some(file) => Source::Text(
                (File::open(file).map_err(Into::into).and_then(spool))
                    .with_context(|| {
                        format!("--answer takes brute, solution or a file, and cannot read {file}")
                    })
                    .or_usage()?,
            ),
        })
    }
}

fn read(prompt: &str) -> Result<Content> {
    if stdin().is_terminal() {
        console::note(prompt);
    }
    spool(stdin().lock())
}

fn announce_input(case: &Case) -> Result<()> {
    match &case.input {
        Data::File(path) => console::print_lines(&[contest::path(path)]),
        Data::Bytes(_) => Ok(()),
    }
}

/// If `program` fails, says how and returns nothing.
fn ask(
    engine: &Engine,
    problem: &Problem,
    program: &Program,
    case: &Case,
) -> Result<Option<Content>> {
    let how = match output_of(engine, problem, program, case) {
        Ok(Ok(output)) => return Ok(Some(output)),
        Ok(Err(result)) => contest::no_answer(&result).join("\n"),
        Err(error) => console::with_short_paths(&error.downcast::<CompileError>()?.0),
    };
    console::error(&format!("{} failed, so no answer was stored", program.path.display()));
    console::note(&how);
    Ok(None)
}

//! Makes the inputs and answers that a package leaves to its generators and its main solution.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Status, with_files, with_program};
use crate::cache::{Key, Made};
use crate::check::Content;
use crate::engine::{Bench, Engine, JuryError, TOOL_OUTPUT, Tool, in_order};
use crate::model::text::excerpt;
use crate::model::{Case, Data, Generation, Limits, Problem, Program, Recipe};
use crate::sys::files::open_plain;

/// For a generator, and at least this for the main solution, which is not being judged here.
const TIME: Duration = Duration::from_secs(60);

/// The files of a cache entry, by the names of their cases.
type Products = HashMap<String, Data>;

pub fn fill_in(
    engine: &Engine,
    problem: &mut Problem,
    recipe: &Recipe,
    status: Status<'_>,
) -> Result<()> {
    let inputs = inputs(engine, problem, &recipe.generations, status)?;
    let supply = |case: &mut Case| {
        if let Some(input) = inputs.get(&case.name) {
            case.input = input.clone();
        }
    };
    problem.cases.iter_mut().for_each(supply);
    if let Some((mut cases, main)) = recipe.answers.clone() {
        cases.iter_mut().for_each(supply);
        let mut answers = answers(engine, problem, cases, &main, status)?;
        for case in &mut problem.cases {
            case.answer = answers.remove(&case.name).or(case.answer.take());
        }
    }
    Ok(())
}

fn inputs(
    engine: &Engine,
    problem: &Problem,
    runs: &[Generation],
    status: Status<'_>,
) -> Result<Products> {
    let mut key = Key::new("inputs");
    for Generation { generator, arguments, cases } in runs {
        key = with_program(engine, key, generator)?.with(serde_json::to_vec(&(arguments, cases))?);
    }
    let names: Vec<&String> = runs.iter().flat_map(|run| &run.cases).map(|case| &case.0).collect();
    obtain(engine, &key, &names, |place| {
        let (engine, cancel) = engine.cancellable();
        let generate = |index: usize| {
            let run = &runs[index];
            status(&format!("making the tests of {}: {}", problem.name, command(run)));
            generate(&engine, problem, run, place)
        };
        in_order(engine.jobs, runs.len(), &cancel, || generate, |()| Ok(ControlFlow::Continue(())))
    })
}

fn generate(engine: &Engine, problem: &Problem, run: &Generation, place: Place<'_>) -> Result<()> {
    let artifact = engine.build_tool("generator", &run.generator)?;
    let tool =
        Tool::new(engine, problem, artifact, Limits { time: TIME, ..problem.rules.jury_limits })?;
    let mut session = tool.session();
    let runner = session.fresh()?;
    let (execution, stdout) = runner.capture(&run.arguments, None, TOOL_OUTPUT)?;
    let broken = |how: String| {
        JuryError(format!("the generator `{}` of {} {how}", command(run), problem.name))
    };
    if !execution.succeeded() {
        let said = excerpt(&execution.stderr, 4, 3, 200);
        return Err(
            broken(format!("failed: {}\n{said}", execution.ending).trim_end().into()).into()
        );
    }
    let printed = Content::of_file(stdout)?;
    for (case, files) in &run.cases {
        let written = files.iter().find_map(|name| open_plain(&runner.scratch.path().join(name)));
        match written.map(Content::of_file).transpose()? {
            Some(written) => store(&written, &place(case))?,
            None if printed.size() > 0 => store(&printed, &place(case))?,
            None => {
                return Err(
                    broken(format!("printed nothing, and wrote no file for test {case}")).into()
                );
            }
        }
    }
    Ok(())
}

fn answers(
    engine: &Engine,
    problem: &Problem,
    cases: Vec<Case>,
    main: &Program,
    status: Status<'_>,
) -> Result<Products> {
    let mut key = Key::new("answers")
        .with(format!("{:?}", (&problem.rules.input_file, &problem.rules.output_file)));
    for program in problem.rules.interactor.iter().map(|referee| &referee.program).chain([main]) {
        key = with_program(engine, key, program)?;
    }
    for case in &cases {
        key = match &case.input {
            Data::File(path) => with_files(key, path),
            Data::Bytes(bytes) => key.with(bytes),
        };
    }
    // With no checker to ask, the output is the answer. So is what an interactor writes down.
    let limits = Limits {
        time: TIME.max(problem.limits.time),
        output: Some(TOOL_OUTPUT),
        ..problem.rules.jury_limits
    };
    let mut problem = Problem { limits, ..problem.clone() };
    problem.rules.checkers.clear();
    let names: Vec<&String> = cases.iter().map(|case| &case.name).collect();
    obtain(engine, &key, &names, |place| {
        status(&format!("making the answers of {}", problem.name));
        let (engine, cancel) = engine.cancellable();
        engine.build_tool("main solution", main)?;
        let bench = Bench::new(&engine, &problem, main)?;
        let worker = || {
            let (mut station, cases) = (bench.station(), &cases);
            move |index: usize| {
                let (result, output) = station.judge_with_output(&cases[index])?;
                if result.verdict.is_failure() {
                    let (path, why) = (main.path.display(), result.message.unwrap_or_default());
                    let (verdict, case) = (result.verdict, result.name);
                    return Err(JuryError(format!("the main solution {path} gets {verdict} on test {case}, so there is no answer: {why}")).into());
                }
                store(&output, &place(&result.name))
            }
        };
        in_order(engine.jobs, cases.len(), &cancel, worker, |()| Ok(ControlFlow::Continue(())))
    })
}

/// Where the file of the case with this name goes.
type Place<'a> = &'a (dyn Fn(&str) -> PathBuf + Sync);

/// One file for each of `names`, from the cache or else from `make`.
fn obtain(
    engine: &Engine,
    key: &Key,
    names: &[&String],
    make: impl FnOnce(Place<'_>) -> Result<()>,
) -> Result<Products> {
    if names.is_empty() {
        return Ok(Products::new());
    }
    // By number, because a case's name is a stranger's text.
    let numbers: HashMap<&str, usize> = names.iter().map(|name| name.as_str()).zip(1..).collect();
    let place = |folder: &Path, name: &str| folder.join(numbers[name].to_string());
    let entry = engine.builder.cache.obtain(key, |folder| {
        make(&|name| place(folder, name))?;
        Ok(Made { record: (), inputs: Vec::new() })
    });
    let folder = entry?.keep();
    Ok(names.iter().map(|&name| (name.clone(), Data::File(place(&folder, name)))).collect())
}

fn store(content: &Content, path: &Path) -> Result<()> {
    let stored = File::create(path).and_then(|mut file| io::copy(&mut content.reader(), &mut file));
    stored.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

fn command(run: &Generation) -> String {
    let name = run.generator.path.file_stem().unwrap_or_default().to_string_lossy();
    [&*name]
        .into_iter()
        .chain(run.arguments.iter().map(String::as_str))
        .collect::<Vec<_>>()
        .join(" ")
}

//! Makes the inputs and answers that a package leaves to its generators and its main solution.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::dependencies;
use crate::cache::{Dependencies, Key, Made};
use crate::check::Content;
use crate::engine::{
    Engine, Executable, JURY_OUTPUT, JuryError, Mode, Programs, Setup, Task, Worker, in_order,
};
use crate::model::text::excerpt;
use crate::model::{Case, Data, Expectation, Generation, Limits, Problem, Program, Solution};

/// For a generator, and at least this for the main solution, which is not being judged here.
const TIME: Duration = Duration::from_secs(60);

/// The files of a cache entry, by the names of their cases.
type Products = HashMap<String, Data>;

#[derive(Default)]
pub struct MadeTexts {
    inputs: Products,
    answers: Products,
}

impl MadeTexts {
    pub fn fill_in(&self, cases: &[Case]) -> Arc<[Case]> {
        let fill = |case: &Case| Case {
            input: self.inputs.get(&case.name).unwrap_or(&case.input).clone(),
            answer: self.answers.get(&case.name).or(case.answer.as_ref()).cloned(),
            ..case.clone()
        };
        cases.iter().map(fill).collect()
    }
}

pub fn missing_texts(engine: &Engine, problem: &Arc<Problem>) -> Result<MadeTexts> {
    let mut made = MadeTexts::default();
    let Some(missing) = &problem.missing else { return Ok(made) };
    made.inputs = inputs(engine, problem, &missing.generations)?;
    if let Some((cases, main)) = &missing.answers {
        made.answers = answers(engine, problem, made.fill_in(cases), main)?;
    }
    Ok(made)
}

fn inputs(engine: &Engine, problem: &Problem, runs: &[Generation]) -> Result<Products> {
    let mut basis = Dependencies::default();
    for Generation { generator, arguments, cases } in runs {
        basis.add_setting(&(arguments, cases));
        dependencies::add_program(&mut basis, engine, generator);
    }
    let names: Vec<&String> = runs.iter().flat_map(|run| &run.cases).map(|case| &case.0).collect();
    obtain(engine, &basis.key("inputs"), &names, |place| {
        let (engine, cancel) = engine.cancellable();
        let generate = |index: usize| generate(&engine, problem, &runs[index], place);
        in_order(engine.jobs, runs.len(), &cancel, || generate, |()| Ok(ControlFlow::Continue(())))
    })
}

fn generate(engine: &Engine, problem: &Problem, run: &Generation, place: PathOf<'_>) -> Result<()> {
    let name = run.generator.path.file_stem().unwrap_or_default().to_string_lossy().into();
    let command = [&[name], &run.arguments[..]].concat().join(" ");
    engine.events.progress(&format!("making the tests of {}: {command}", problem.name));
    let artifact = engine.silent().build_jury("generator", &run.generator)?;
    let limits = Limits { time: TIME, ..problem.rules.jury_limits };
    let generator = Executable::new(engine, problem, artifact, limits)?;
    let mut session = generator.session();
    let (execution, printed) = session.run(&run.arguments, None)?;
    let broken = |how: &str| {
        Err(JuryError(format!("the generator `{command}` of {} {how}", problem.name)).into())
    };
    if !execution.succeeded() {
        let said = excerpt(&execution.stderr, 4, 3, 200);
        return broken(format!("failed: {}\n{said}", execution.ending).trim_end());
    }
    for (case, files) in &run.cases {
        match files.iter().find_map(|name| session.written(name).transpose()).transpose()? {
            Some(written) => store(&written, &place(case))?,
            None if printed.size() > 0 => store(&printed, &place(case))?,
            None => return broken(&format!("printed nothing, and wrote no file for test {case}")),
        }
    }
    Ok(())
}

/// With no checker to ask, the output is the answer. So is what an interactor writes down.
fn answers(
    engine: &Engine,
    problem: &Arc<Problem>,
    cases: Arc<[Case]>,
    main: &Program,
) -> Result<Products> {
    let (time, output) = (TIME.max(problem.limits.time), Some(JURY_OUTPUT));
    let limits = Limits { time, output, ..problem.rules.jury_limits };
    let setup = Setup::new(cases.clone(), limits, Mode::RunOnly);
    let mut basis = dependencies::of_setup(engine, problem, &setup);
    dependencies::add_program(&mut basis, engine, main);
    let name = main.path.display().to_string();
    let solution = Solution { name, program: main.clone(), expectation: Expectation::ACCEPTED };
    let task = Task::new(problem, &solution, setup);
    let names: Vec<&String> = cases.iter().map(|case| &case.name).collect();
    obtain(engine, &basis.key("answers"), &names, |place| {
        engine.events.progress(&format!("making the answers of {}", problem.name));
        let (engine, cancel) = engine.silent().cancellable();
        engine.build_jury("main solution", main)?;
        let programs = Programs::build(&engine, &task)?;
        let worker = || {
            let (mut worker, cases, path) = (Worker::new(&programs), &cases, &solution.name);
            move |index: usize| {
                let (result, run) = worker.judge(&cases[index])?;
                if result.verdict.is_failure() {
                    let (verdict, case, why) =
                        (result.verdict, result.name, result.message.unwrap_or_default());
                    return Err(JuryError(format!("the main solution {path} gets {verdict} on test {case}, so there is no answer: {why}")).into());
                }
                store(&run.output, &place(&result.name))
            }
        };
        in_order(engine.jobs, cases.len(), &cancel, worker, |()| Ok(ControlFlow::Continue(())))
    })
}

/// Where the file of the case with this name goes.
type PathOf<'a> = &'a (dyn Fn(&str) -> PathBuf + Sync);

/// One file for each of `names`, from the cache or else from `make`.
fn obtain(
    engine: &Engine,
    key: &Key,
    names: &[&String],
    make: impl FnOnce(PathOf<'_>) -> Result<()>,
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

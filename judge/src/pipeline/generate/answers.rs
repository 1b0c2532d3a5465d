//! Runs the solutions that give the answers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::maker::{TIME, TextMaker, with_sources};
use crate::build::CompileError;
use crate::cache::Key;
use crate::engine::{JURY_OUTPUT, JuryError, Mode, Programs, Setup, Task, Worker};
use crate::model::{Case, CaseRules, Data, Expectation, Limits, Program, Rules, Solution};
use crate::pipeline::dependencies;

impl TextMaker<'_> {
    /// With no checker to ask, the output is the answer. So is what an interactor writes down.
    pub fn make_answers(&self, cases: &mut [Case]) -> Result<()> {
        let mut by_solution = BTreeMap::<_, (&Program, Vec<&mut Case>)>::new();
        for case in cases.iter_mut().filter(|case| case.answer.is_none()) {
            if let Some(main) = self.missing.get(&case.name).and_then(|it| it.answer.as_deref()) {
                by_solution.entry(&main.path).or_insert((main, Vec::new())).1.push(case);
            }
        }
        by_solution.into_values().try_for_each(|(main, cases)| self.answer(main, cases))
    }

    fn answer(&self, main: &Program, cases: Vec<&mut Case>) -> Result<()> {
        let (engine, problem) = (&self.engine, self.problem);
        let (time, output) = (TIME.max(problem.limits.time), Some(JURY_OUTPUT));
        let limits = Limits { time, output, ..problem.rules.jury_limits };
        let name = main.path.display().to_string();
        let solution = Solution { name, program: main.clone(), expectation: Expectation::ACCEPTED };
        let task = Task::new(problem, &solution, Setup::new(Arc::new([]), limits, Mode::RunOnly));
        self.report(&format!("building {}", solution.name));
        let programs = Programs::build(engine, &task).map_err(|error| {
            let is_compile_error = error.is::<CompileError>();
            let blame = || engine.build_jury("main solution", main).err();
            is_compile_error.then(blame).flatten().unwrap_or(error)
        })?;

        let (shared, mut due) = (self.key(main, &programs)?, BTreeMap::new());
        for case in cases {
            let CaseRules { verbatim, arguments, files, .. } = &*case.rules;
            let rules = CaseRules {
                verbatim: *verbatim,
                arguments: arguments.clone(),
                files: files.clone(),
                ..CaseRules::default()
            };
            // So that a case may get another name, or other points, and keep its answer.
            let bare = Case { name: String::new(), rules: rules.into(), ..case.clone() };
            let input = dependencies::of_files(&[bare], []).key("input").name();
            let promised = self.missing[&case.name].answer_sha256.as_deref();
            let path = self.store.path(&shared.clone().with(input).with(promised.unwrap_or("")));
            if !path.exists() {
                due.insert(path.clone(), (case.clone(), promised));
            }
            case.answer = Some(Data::File(path));
        }
        let make = |(path, (case, promised)): &(PathBuf, (Case, Option<&str>))| {
            self.report(&format!("the answer of {}", case.name));
            let (result, run) = Worker::new(&programs).judge(case)?;
            if result.verdict.is_failure() {
                let (name, verdict, why) = (&solution.name, result.verdict, result.message);
                return Err(JuryError(format!(
                    "the main solution {name} gets {verdict} on test {}, so there is no answer: {}",
                    case.name,
                    why.unwrap_or_default()
                ))
                .into());
            }
            self.keep(&case.name, &run.output, *promised, path)
        };
        self.for_each(&Vec::from_iter(due), make).map(drop)
    }

    /// What all the answers of one solution rest on.
    fn key(&self, main: &Program, programs: &Programs<'_>) -> Result<Key> {
        let Rules { input_file, output_file, interactor, signature, .. } = &self.problem.rules;
        let key =
            Key::new("answer").with(serde_json::to_vec(&(input_file, output_file, signature))?);
        let key = with_sources(key, main, &programs.solution.artifact)?;
        let Some(jury) = interactor else { return Ok(key) };
        with_sources(key, &jury.program, &self.engine.build_jury("interactor", &jury.program)?)
    }
}

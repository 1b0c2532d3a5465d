//! A built program with its limits and its isolation: a solution, a checker, a generator.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::WorkingFiles;
use super::{Engine, feed};
use crate::build::Artifact;
use crate::check::Content;
use crate::model::{Case, Execution, Limits, MIB, Problem, Program};
use crate::sys::files::open_plain;
use crate::sys::{Cancel, ForkSwitch, Forks, Isolation, Plan, Runner, Sandbox};

/// How much a program other than a solution may write.
pub const JURY_OUTPUT: u64 = 256 * MIB;

/// Shared by all workers. Each starts its own [`Session`].
#[derive(Debug)]
pub struct Executable {
    pub artifact: Artifact,
    pub plan: Plan,
    pub(super) files: WorkingFiles,
    cancel: Cancel,
    /// The same program as a fork server, and what says whether that may be used.
    server: Option<(Plan, ForkSwitch)>,
}

impl Executable {
    pub fn new(
        engine: &Engine,
        problem: &Problem,
        artifact: Artifact,
        limits: Limits,
    ) -> Result<Self> {
        let (mut plan, readable) = artifact.plan(limits)?;
        if engine.builder.isolation != Isolation::Off {
            let answers =
                problem.cases.iter().filter_map(|case| case.answer.as_ref()?.path()?.parent());
            let answers = answers.filter(|folder| !folder.starts_with(&problem.tests));
            let secrets = [&*problem.tests, &problem.folder, engine.builder.cache.root()];
            let secrets: BTreeSet<&Path> = answers.chain(secrets).collect();
            plan.sandbox = Some(Sandbox::new(
                &readable,
                &secrets.into_iter().map(PathBuf::from).collect::<Vec<_>>(),
            ));
        }
        let server = engine.forks.is_on().then(|| engine.builder.fork_server(&artifact, &plan));
        Ok(Self {
            server: server.flatten().map(|plan| (plan, engine.forks.clone())),
            artifact,
            plan,
            files: WorkingFiles::default(),
            cancel: engine.builder.cancel.clone(),
        })
    }

    /// Builds a generator, a validator or a grader.
    pub fn of_jury(
        engine: &Engine,
        problem: &Problem,
        role: &str,
        program: &Program,
    ) -> Result<Self> {
        let artifact = engine.build_jury(role, program)?;
        let mut executable = Self::new(engine, problem, artifact, problem.rules.jury_limits)?;
        if !program.trust.is_trusted() && (program.path.is_dir() || !program.overlay.is_empty()) {
            executable.files = WorkingFiles::of_program(program)?;
        }
        Ok(executable)
    }

    pub fn session(&self) -> Session<'_> {
        Session { executable: self, runner: None, files: WorkingFiles::default() }
    }
}

/// One worker's runs of a [`Executable`].
pub struct Session<'a> {
    executable: &'a Executable,
    /// Started by the first run.
    runner: Option<Runner>,
    /// What each run finds in its folder besides the program's own files.
    pub files: WorkingFiles,
}

impl Session<'_> {
    /// The runner, with nothing in its scratch folder but the program's files.
    pub fn fresh(&mut self) -> Result<&mut Runner> {
        let scratch = &mut self.resume()?.scratch;
        scratch.clear()?;
        let folder = scratch.path().to_owned();
        self.executable.files.copy_to(&folder)?;
        self.files.copy_to(&folder)?;
        self.resume()
    }

    /// The runner, with its scratch folder as the run before left it.
    pub(super) fn resume(&mut self) -> Result<&mut Runner> {
        match &mut self.runner {
            Some(runner) => Ok(runner),
            unstarted => {
                let Executable { plan, cancel, server, .. } = self.executable;
                let runner = unstarted.insert(Runner::new(plan, cancel)?);
                runner.forks = server.as_ref().map(|(plan, on)| Forks::new(plan, on, cancel));
                Ok(runner)
            }
        }
    }

    /// [`Self::fresh`], with the case's own files too.
    pub(super) fn fresh_for(&mut self, case: &Case) -> Result<&mut Runner> {
        let runner = self.fresh()?;
        if let Some(folder) = &case.rules.files {
            WorkingFiles::of_folder(folder)?.copy_to(runner.scratch.path())?;
        }
        Ok(runner)
    }

    /// Runs a generator, or a validator or a grader on a case's input. Returns its stdout too.
    pub fn run(
        &mut self,
        arguments: &[String],
        case: Option<&Case>,
    ) -> Result<(Execution, Content)> {
        let runner = match case {
            Some(case) => self.fresh_for(case)?,
            None => self.fresh()?,
        };
        let feed =
            |case: &Case| feed::stdin(&Content::open(&case.input)?, case.rules.verbatim, runner);
        let stdin = case.map(feed).transpose()?;
        let (run, stdout) = runner.capture(arguments, stdin, JURY_OUTPUT)?;
        Ok((run, Content::of_file(stdout)?))
    }

    /// A file that the last run wrote.
    pub fn written(&mut self, name: &str) -> Result<Option<Content>> {
        let file = open_plain(&self.resume()?.scratch.path().join(name));
        Ok(file.map(Content::of_file).transpose()?)
    }
}

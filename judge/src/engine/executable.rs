//! A built program with its limits and its isolation: a solution, a checker, a generator.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{Engine, feed};
use crate::build::Artifact;
use crate::check::Content;
use crate::model::{Case, Execution, Limits, MIB, Problem, Program};
use crate::sys::files::open_plain;
use crate::sys::{Cancel, Isolation, Plan, Runner, Sandbox};

/// How much a program other than a solution may write.
pub const JURY_OUTPUT: u64 = 256 * MIB;

/// Shared by all workers. Each starts its own [`Session`].
#[derive(Debug)]
pub struct Executable {
    pub artifact: Artifact,
    pub plan: Plan,
    cancel: Cancel,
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
        Ok(Self { artifact, plan, cancel: engine.builder.cancel.clone() })
    }

    /// Builds a generator, a validator or a grader.
    pub fn of_jury(
        engine: &Engine,
        problem: &Problem,
        role: &str,
        program: &Program,
    ) -> Result<Self> {
        Self::new(engine, problem, engine.build_jury(role, program)?, problem.rules.jury_limits)
    }

    pub fn session(&self) -> Session<'_> {
        Session { executable: self, runner: None }
    }
}

/// One worker's runs of a [`Executable`].
pub struct Session<'a> {
    executable: &'a Executable,
    /// Started by the first run.
    runner: Option<Runner>,
}

impl Session<'_> {
    /// The runner, with nothing left in its scratch folder from the run before.
    pub fn fresh(&mut self) -> Result<&mut Runner> {
        let runner = self.resume()?;
        runner.scratch.clear().map(|()| runner)
    }

    /// The runner, with its scratch folder as the run before left it.
    pub(super) fn resume(&mut self) -> Result<&mut Runner> {
        match &mut self.runner {
            Some(runner) => Ok(runner),
            unstarted => {
                Ok(unstarted.insert(Runner::new(&self.executable.plan, &self.executable.cancel)?))
            }
        }
    }

    /// The runner, with nothing in its scratch folder but what `folders` and the case's own hold.
    pub(super) fn fresh_for(&mut self, case: &Case, folders: &[PathBuf]) -> Result<&mut Runner> {
        let runner = self.fresh()?;
        for folder in folders.iter().chain(&case.rules.files) {
            copy_contents(folder, runner.scratch.path())
                .with_context(|| format!("cannot copy {}", folder.display()))?;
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
            Some(case) => self.fresh_for(case, &[])?,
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

fn copy_contents(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            // An earlier copy may be read-only.
            _ = fs::remove_file(&target);
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

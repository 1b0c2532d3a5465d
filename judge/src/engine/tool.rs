//! A built program with its limits and its isolation: a solution, a checker, a generator.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Engine, feed};
use crate::build::Artifact;
use crate::check::Content;
use crate::model::{Data, Execution, Limits, MIB, Problem};
use crate::sys::{Cancel, Isolation, Plan, Runner, Sandbox};

/// How much a program other than a solution may write.
pub const TOOL_OUTPUT: u64 = 256 * MIB;

/// Shared by all workers. Each starts its own [`Session`].
#[derive(Debug)]
pub struct Tool {
    pub artifact: Artifact,
    pub plan: Plan,
    cancel: Cancel,
}

impl Tool {
    pub fn new(
        engine: &Engine,
        problem: &Problem,
        artifact: Artifact,
        limits: Limits,
    ) -> Result<Self> {
        let (mut plan, readable) = artifact.plan(limits)?;
        if engine.builder.isolation != Isolation::Off {
            let answers = problem.cases.iter().filter_map(|case| match &case.answer {
                Some(Data::File(path)) => {
                    path.parent().filter(|folder| !folder.starts_with(&problem.tests))
                }
                _ => None,
            });
            let secrets = [&*problem.tests, &problem.folder, engine.builder.cache.root()];
            let secrets: BTreeSet<&Path> = answers.chain(secrets).collect();
            plan.sandbox = Some(Sandbox::new(
                &readable,
                &secrets.into_iter().map(PathBuf::from).collect::<Vec<_>>(),
            ));
        }
        Ok(Self { artifact, plan, cancel: engine.builder.cancel.clone() })
    }

    pub fn session(&self) -> Session<'_> {
        Session { tool: self, runner: None }
    }
}

/// One worker's runs of a [`Tool`].
pub struct Session<'a> {
    pub tool: &'a Tool,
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
            unstarted => Ok(unstarted.insert(Runner::new(&self.tool.plan, &self.tool.cancel)?)),
        }
    }

    /// Runs a generator or a grader on `input` as it is, and returns its stdout too.
    pub fn run(
        &mut self,
        arguments: &[String],
        input: Option<&Data>,
    ) -> Result<(Execution, Content)> {
        let runner = self.fresh()?;
        let stdin =
            input.map(|data| feed::stdin(&Content::open(data)?, true, runner)).transpose()?;
        let (run, stdout) = runner.capture(arguments, stdin, TOOL_OUTPUT)?;
        Ok((run, Content::of_file(stdout)?))
    }
}

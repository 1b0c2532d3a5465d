//! A package in the making: its files, and the list of what it lacks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::contents::Contents;
use super::unused;
use crate::engine::{Engine, Setup};
use crate::model::text::{count, visible_line};
use crate::model::{Case, Data, Problem, usage};
use crate::pipeline::{Pipeline, Prepared};
use crate::sys::files::RealPath;

pub struct Export<'a> {
    pub engine: &'a Engine,
    pub prepared: &'a Prepared,
    pub problem: &'a Problem,
    pub setup: &'a Setup,
    /// Those that can be judged, in their order.
    pub cases: Vec<&'a Case>,
    pub contents: Contents,
    /// The problem's own files that have been carried over, or named already.
    used: BTreeSet<PathBuf>,
    omitted: Vec<String>,
}

impl<'a> Export<'a> {
    pub fn new(pipeline: &'a Pipeline<'_>, prepared: &'a Prepared) -> Result<Self> {
        let (problem, setup) = (&*prepared.target.problem, &prepared.setup);
        let (rules, (contents, used, omitted)) = (&problem.rules, Default::default());
        let needs_answers = rules.checkers.is_empty() && rules.interactor.is_none();
        let (cases, unanswered): (Vec<_>, Vec<_>) =
            setup.cases.iter().partition(|case| case.answer.is_some() || !needs_answers);
        if cases.is_empty() {
            return Err(usage!("{} has no case with an answer to export", problem.name));
        }
        let engine = &pipeline.engine;
        let mut this = Self { engine, prepared, problem, setup, cases, contents, used, omitted };
        if let Some(Case { name, .. }) = unanswered.first() {
            this.omit(&format!(
                "{} with no answer, such as {name}",
                count(unanswered.len(), "case")
            ));
        }
        for omission in &problem.omissions {
            this.mark_used(&problem.folder.join(&omission.part));
            this.omit(&format!("{}: {}", omission.part, omission.reason));
        }
        let has_extras =
            |case: &&Case| !case.rules.arguments.is_empty() || case.rules.files.is_some();
        for (is_there, what) in [
            (
                this.cases.iter().any(has_extras),
                "the arguments and files that cases give a solution",
            ),
            (!problem.answer_validators.is_empty(), "the answer validators"),
            (!problem.jury_tests.is_empty(), "the cases that test the validators and the checker"),
            (rules.sources.languages.is_some(), "the list of allowed languages"),
            (rules.sources.most_bytes.is_some(), "the limit on the size of a source"),
            (setup.limits.stack.is_some(), "the stack limit"),
        ] {
            if is_there {
                this.omit(what);
            }
        }
        Ok(this)
    }

    pub fn omit(&mut self, what: &str) {
        let what = visible_line(what);
        if !self.omitted.contains(&what) {
            self.omitted.push(what);
        }
    }

    /// Notes that this file or folder of the problem needs no further mention.
    pub fn mark_used(&mut self, path: &Path) {
        self.used.extend(std::path::absolute(path).into_iter().chain(path.real_path()));
    }

    /// The path as a message shows it.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.problem.folder).unwrap_or(path).display().to_string()
    }

    /// A file that starts with `#!` becomes executable.
    pub fn add(&mut self, name: &str, text: impl Into<Vec<u8>>) -> Result<()> {
        self.contents.insert(name, Data::Bytes(text.into().into()), true)
    }

    pub fn add_case(&mut self, case: &Case, [input, answer]: [&str; 2]) -> Result<()> {
        let answer_data = case.answer.clone().unwrap_or(Data::Bytes([].into()));
        for (name, data) in [(input, case.input.clone()), (answer, answer_data)] {
            data.path().inspect(|path| self.mark_used(path));
            self.contents.insert(name, data, case.rules.verbatim)?;
        }
        Ok(())
    }

    /// In bytes.
    pub fn largest_answer(&self) -> u64 {
        let size = |answer: &Data| match answer {
            Data::File(path) => path.metadata().map_or(0, |file| file.len()),
            Data::Bytes(bytes) => bytes.len() as u64,
        };
        self.cases.iter().flat_map(|case| &case.answer).map(size).max().unwrap_or(0)
    }

    /// With the problem's files that were not used.
    pub fn omissions(&self) -> Vec<String> {
        let left = unused::files(self.problem, &self.used);
        let names = Vec::from_iter(left.iter().map(|path| visible_line(self.shown(path))));
        self.omitted.iter().cloned().chain((!names.is_empty()).then(|| names.join(", "))).collect()
    }
}

pub fn is_sample(case: &Case) -> bool {
    let starts =
        |part: &str| ["sample", "example"].iter().any(|it| part.to_lowercase().starts_with(it));
    !case.name.starts_with("secret/") && case.name.split('/').any(starts)
}

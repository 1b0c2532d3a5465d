//! A task's solutions, and the verdicts that it states for them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::config::{Stated, read_json};
use crate::load::files::{stem, visible_entries};
use crate::load::formats::olympiad::{self, Outcome, WRONG};
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Package, inside};
use crate::model::Verdict::{self, MemoryLimit, PartlyCorrect, RuntimeError, TimeLimit};
use crate::model::{Expectation, Group, Label, Problem, Rule};

const MODEL: &str = "model_solution";
const VERDICTS: [(&str, Outcome); 10] = [
    (MODEL, Outcome::Accepted),
    ("correct", Outcome::Accepted),
    ("partially_correct", Outcome::Partial),
    ("incorrect", WRONG),
    ("protocol_violation", WRONG),
    ("time_limit", Outcome::Fails(&[TimeLimit])),
    // TPS cannot tell these two apart.
    ("memory_limit", Outcome::Fails(&[MemoryLimit, RuntimeError])),
    ("runtime_error", Outcome::Fails(&[MemoryLimit, RuntimeError])),
    ("time_limit_and_runtime_error", Outcome::Fails(&[TimeLimit, MemoryLimit, RuntimeError])),
    ("failed", Outcome::Fails(&Verdict::FAULTS)),
];

pub struct Solutions {
    stated: Vec<(PathBuf, Stated)>,
    /// An export does not say on which subtasks a verdict holds.
    is_by_subtask: bool,
}

impl Solutions {
    pub fn listed(root: &Path) -> Result<Self> {
        let listed: BTreeMap<String, Stated> = read_json(&root.join("solutions.json"))?;
        let place =
            |(name, stated): (String, _)| Ok((inside(&root.join("solution"), &name)?, stated));
        Ok(Self {
            stated: listed.into_iter().map(place).collect::<Result<_>>()?,
            is_by_subtask: true,
        })
    }

    /// Each lies in the folder of its verdict.
    pub fn exported(root: &Path) -> Result<Self> {
        let mut stated = Vec::new();
        for folder in visible_entries(&root.join("solutions"))? {
            let verdict = || Stated { verdict: stem(&folder).into(), except: BTreeMap::new() };
            stated.extend(PackagePrograms::among(&folder)?.into_iter().map(|it| (it, verdict())));
        }
        Ok(Self { stated, is_by_subtask: false })
    }

    /// The one that gives the answers.
    pub fn main(&self) -> Option<&Path> {
        self.stated.iter().find(|(_, stated)| stated.verdict == MODEL).map(|(path, _)| &**path)
    }

    pub fn add_to(
        &self,
        package: &Package,
        programs: &PackagePrograms,
        subtasks: &[Group],
        problem: &mut Problem,
    ) -> Result<()> {
        for (path, stated) in &self.stated {
            let expectation = self.expectation(stated, subtasks).map_err(|error| error.to_string());
            let found = programs.source(path).and_then(|program| Ok((program, expectation?)));
            package.add_solution(path, found, problem);
        }
        for path in PackagePrograms::among(&package.root.join("solution"))? {
            if !self.stated.iter().any(|(listed, _)| listed.starts_with(&path)) {
                problem.omit(package.relative(&path), "not in solutions.json");
            }
        }
        problem.solutions.sort_by_key(|solution| Some(&*solution.program.path) != self.main());
        Ok(())
    }

    fn expectation(&self, stated: &Stated, subtasks: &[Group]) -> Result<Expectation> {
        let outcome = |word: &String| {
            let known = VERDICTS.iter().find(|(name, _)| name == word);
            known.map(|it| it.1).with_context(|| format!("`{word}` is no verdict of TPS"))
        };
        if !self.is_by_subtask {
            let required = match outcome(&stated.verdict)? {
                Outcome::Accepted => return Ok(Expectation::ACCEPTED),
                Outcome::Partial => vec![PartlyCorrect],
                Outcome::Fails(verdicts) => verdicts.into(),
            };
            let rules = vec![Rule { required, ..Rule::default() }];
            return Ok(Expectation::Label(Label { rules, ..Label::default() }));
        }
        let mut outcomes = Vec::new();
        for subtask in subtasks {
            let own = stated.except.get(&subtask.name);
            let outcome = outcome(own.unwrap_or(&stated.verdict))?;
            // Setters seldom say that a wrong solution passes the samples.
            if own.is_some() || subtask.range.1 > 0.0 || matches!(outcome, Outcome::Accepted) {
                outcomes.push((subtask, outcome));
            }
        }
        Ok(olympiad::expectation(&outcomes, subtasks, true))
    }
}

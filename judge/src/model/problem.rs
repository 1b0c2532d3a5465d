//! A problem, whichever format it was loaded from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{
    Case, CaseRules, Comparison, InputSources, JuryProgram, JuryTest, Languages, Limits,
    MissingTexts, Rules, SafetyMargin, Solution, Trust, Validator, Worth, usage,
};

/// It is complete when it leaves `load`, and never changes. What a run adds is in its `Setup`.
#[derive(Debug)]
pub struct Problem {
    pub name: String,
    pub aliases: Vec<String>,
    pub url: Option<String>,
    /// Where its sources and settings are.
    pub folder: PathBuf,
    /// Of the programs in that folder.
    pub trust: Trust,
    /// Where its cases are, or would be.
    pub tests: PathBuf,
    /// The files and whole folders that it was loaded from besides cases and programs, present or not.
    pub read_from: Vec<PathBuf>,
    /// In the order in which they decide the verdict.
    pub cases: Vec<Case>,
    /// By the names of the cases whose input or answer has yet to be made.
    pub missing: BTreeMap<String, MissingTexts>,
    pub limits: Limits,
    /// Set if the time limit is to be derived.
    pub timing: Option<Timing>,
    pub safety_margin: Option<SafetyMargin>,
    /// A stated time limit must be this many times what the slowest accepted solution takes.
    pub headroom: Option<f64>,
    pub rules: Rules,
    pub inputs: InputSources,
    /// Each reads an answer on stdin, and gets the input's file as its first argument.
    pub answer_validators: Vec<Validator>,
    pub jury_tests: Vec<JuryTest>,
    pub languages: Languages,
    /// Every labelled solution.
    pub solutions: Vec<Solution>,
    /// What the user should hear about: files that were left out, say.
    pub warnings: Vec<String>,
    /// What `verify` cannot check.
    pub omissions: Vec<Omission>,
}

/// How the time limit follows from the time that the jury's solutions take.
#[derive(Debug)]
pub struct Timing {
    pub multiplier: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
    /// The package's own cases and what they lack, if `--tests` has put others in their place.
    pub cases: Option<(Vec<Case>, BTreeMap<String, MissingTexts>)>,
}

impl Timing {
    pub fn limit(&self, slowest_ms: f64) -> Duration {
        let steps = slowest_ms / 1e3 * self.multiplier / self.resolution.as_secs_f64();
        self.resolution.mul_f64(steps.ceil().max(1.0))
    }
}

/// A part of a package that is not checked.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Omission {
    pub part: String,
    pub reason: String,
}

impl Problem {
    /// What [`Self::checker_name`] is under `--checker none`.
    pub const NO_CHECKER: &str = "checker none";

    /// A problem with the default limits and checker, and nothing else yet.
    pub fn new(name: &str, folder: PathBuf, trust: Trust, languages: Languages) -> Self {
        Self {
            name: name.to_owned(),
            aliases: Vec::new(),
            url: None,
            tests: folder.clone(),
            folder,
            trust,
            read_from: Vec::new(),
            cases: Vec::new(),
            missing: BTreeMap::new(),
            limits: Limits::SOLUTION,
            timing: None,
            safety_margin: None,
            headroom: None,
            rules: Rules::default(),
            inputs: InputSources::default(),
            answer_validators: Vec::new(),
            jury_tests: Vec::new(),
            languages,
            solutions: Vec::new(),
            warnings: Vec::new(),
            omissions: Vec::new(),
        }
    }

    /// A case that is not among its own, such as a generated one, is checked like the last that is.
    pub fn rules_for_other_cases(&self) -> Arc<CaseRules> {
        let last = self.cases.last().map(|case| CaseRules::clone(&case.rules)).unwrap_or_default();
        let (verbatim, files, input_group) = Default::default();
        Arc::new(CaseRules { verbatim, files, input_group, worth: Worth::Unscored, ..last })
    }

    /// What decides whether an output is right, in words, unless that is the default comparison.
    pub fn checker_name(&self) -> Option<String> {
        let named = |role: &str, jury: &JuryProgram| {
            let file = jury.program.path.file_name().unwrap_or_default().display().to_string();
            if file.to_lowercase().starts_with(role) { file } else { format!("{role} {file}") }
        };
        let Rules { interactor, checkers, comparison, .. } = &self.rules;
        let mut names = Vec::from_iter(interactor.iter().map(|it| named("interactor", it)));
        names.extend(checkers.iter().map(|it| named("checker", it)));
        let comparison = self.rules_for_other_cases().comparison.unwrap_or(*comparison);
        match names.is_empty() {
            _ if self.rules.is_unchecked => Some(Self::NO_CHECKER.into()),
            true => (comparison != Comparison::LINES).then(|| format!("checker {comparison}")),
            false => Some(names.join(", ")),
        }
    }

    /// The error for a command that needs a solution.
    pub fn lacks_solution(&self) -> anyhow::Error {
        usage!("{} has no solution; put one in {}", self.name, self.folder.display())
    }

    /// Notes that `part` is not checked, and why.
    pub fn omit(&mut self, part: impl Into<String>, reason: impl Into<String>) {
        self.omissions.push(Omission { part: part.into(), reason: reason.into() });
    }

    /// Checks that a named input or output file would be in the solution's own folder.
    pub fn stream_file_name(name: &str) -> Result<String> {
        let is_plain =
            Path::new(name).file_name().is_some_and(|file| file == name) && !name.contains('\0');
        ensure!(is_plain, "`{name}` is not a plain file name, such as input.txt");
        Ok(name.to_owned())
    }
}

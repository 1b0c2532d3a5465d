//! The targets that packages give.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::Package;
use crate::load::{Loader, Target, TargetKind, cases, solution};
use crate::model::{Expectation, OrUsage, Problem, Solution, Trust};

impl Loader {
    /// One that cannot be loaded says why when its turn comes, and does not hold up the others.
    pub(in crate::load) fn contest(&self, packages: &[Package]) -> Vec<Result<Target>> {
        packages.iter().map(|package| self.whole_package(package)).collect()
    }

    pub(in crate::load) fn whole_package(&self, package: &Package) -> Result<Target> {
        let problem = self.package(package).or_usage()?;
        let accepted = (problem.solutions.iter())
            .filter(|solution| solution.expectation == Expectation::ACCEPTED);
        let solutions = accepted.cloned().collect();
        Ok(Target { problem: Arc::new(problem), solutions, kind: TargetKind::Problem })
    }

    /// The package's solutions in `folder`, or else the folder as one solution.
    pub(in crate::load) fn part(&self, package: &Package, folder: &Path) -> Result<Target> {
        let (problem, real) = (self.package(package)?, folder.canonicalize()?);
        let is_inside = |solution: &&Solution| {
            let above =
                solution.program.path.parent().and_then(|parent| parent.canonicalize().ok());
            above.is_some_and(|above| above.starts_with(&real))
        };
        let mut solutions: Vec<Solution> =
            problem.solutions.iter().filter(is_inside).cloned().collect();
        if solutions.is_empty() {
            solutions.push(solution_in(&problem, folder)?);
        }
        Ok(Target { problem: Arc::new(problem), solutions, kind: TargetKind::Solutions })
    }

    /// A stranger's `problem.toml` and `judge.toml` could name any command, so they are not read.
    pub(in crate::load) fn package(&self, package: &Package) -> Result<Problem> {
        let mut problem = package.load(&self.settings, &self.flags)?;
        if let Some(tests) = &self.tests
            && self.tests_packages.is_empty()
        {
            let rules = problem.rules_for_other_cases();
            if let Some(timing) = &mut problem.timing {
                timing.cases = Some(std::mem::take(&mut problem.cases));
            }
            (problem.tests, problem.cases) = (tests.clone(), cases::discover(tests, &self.cache)?);
            problem.cases.iter_mut().for_each(|case| case.rules = rules.clone());
            (problem.rules.grading, problem.recipe) = (None, None);
        }
        Ok(problem)
    }

    /// The package that `--tests` names, if it names one.
    pub(in crate::load) fn tests_package(&self) -> Result<Option<Problem>> {
        let Some(tests) = &self.tests else { return Ok(None) };
        match &self.tests_packages[..] {
            [] => Ok(None),
            [package] => package.load(&self.settings, &self.flags).map(Some),
            [first, ..] => bail!(
                "{} holds several packages; point --tests at one, such as {}",
                tests.display(),
                first.shown.display()
            ),
        }
    }
}

/// The solution at `path`. One that came with the package stays a stranger's.
pub fn solution_in(problem: &Problem, path: &Path) -> Result<Solution> {
    let real = path.canonicalize().ok().filter(|_| !problem.trust.is_trusted());
    let is_same = |solution: &&Solution| solution.program.path.canonicalize().ok() == real;
    if let Some(labelled) = real.as_ref().and_then(|_| problem.solutions.iter().find(is_same)) {
        return Ok(labelled.clone());
    }
    let mut solution = solution(problem, path)?;
    let mut folders = ["submissions", "solutions"]
        .into_iter()
        .flat_map(|name| problem.folder.join(name).canonicalize());
    let folder = real.and_then(|real| folders.find(|folder| real.starts_with(folder)));
    solution.program.trust = folder.map_or(Trust::Trusted, |folder| Trust::Untrusted(vec![folder]));
    Ok(solution)
}

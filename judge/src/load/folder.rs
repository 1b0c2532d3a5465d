//! Our own format: a folder whose files are known by their names.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::stem;
use super::program::{program, solution, sources};
use super::{CheckerChoice, Settings, roles};
use crate::model::{Expectation, InputSources, Problem, Solution, Trust, Validator, Verdict};
use crate::sys::files::RealPath;

const ROLES: [&str; 5] = ["brute", "gen", "validator", "checker", "interactor"];

/// A problem with `settings`, the programs that `folder` holds for it, and no cases yet.
/// `lone` are solutions that stand outside the folder.
pub fn load(
    name: &str,
    folder: &Path,
    lone: &[PathBuf],
    mut settings: Settings,
) -> Result<Problem> {
    let mut problem = Problem::new(name, folder.into(), Trust::Trusted, settings.languages()?);
    let role = |problem: &Problem, role| roles::beside(problem, role, "rename one");
    if settings.checker.is_none() {
        settings.checker = role(&problem, "checker")?.map(CheckerChoice::Program);
    }
    if settings.interactor.is_none() {
        settings.interactor = role(&problem, "interactor")?;
    }
    settings.apply_to(&mut problem)?;

    let tool = |name| role(&problem, name)?.map(|path| program(&problem, &path)).transpose();
    let validator = tool("validator")?.map(|program| Validator { program, valid_exit_code: 0 });
    problem.inputs = InputSources {
        generator: tool("gen")?,
        validators: Vec::from_iter(validator),
        spec: Some(folder.join("input.spec")).filter(|path| path.exists()),
    };

    let jury: Vec<PathBuf> =
        problem.rules.jury().iter().flat_map(|program| program.path.real_path()).collect();
    let mut accepted = sources(&problem, folder)?;
    accepted.retain(|path| {
        !ROLES.contains(&stem(path)) && !path.real_path().is_ok_and(|path| jury.contains(&path))
    });
    accepted.extend_from_slice(lone);
    accepted.sort_by_key(|path| {
        let id = problem.languages.of(path).map(|language| &language.id);
        let preference = problem.languages.all.iter().position(|known| Some(&known.id) == id);
        (!is_main(path) && !lone.contains(path), preference)
    });
    for path in accepted {
        problem.solutions.push(solution(&problem, &path)?);
    }
    if let Some(path) = role(&problem, "brute")? {
        let expectation = Expectation::RightOrTooSlow;
        problem.solutions.push(Solution { expectation, ..solution(&problem, &path)? });
    }
    for path in sources(&problem, &folder.join("wrong"))? {
        problem
            .solutions
            .push(Solution { expectation: label(&path), ..solution(&problem, &path)? });
    }
    Ok(problem)
}

/// What `judge PROBLEM` runs: `main.*` in the preferred language, or else every accepted solution.
pub fn main_solutions(problem: &Problem) -> Vec<Solution> {
    let accepted =
        problem.solutions.iter().filter(|solution| solution.expectation == Expectation::ACCEPTED);
    let has_main = problem.solutions.first().is_some_and(|first| is_main(&first.program.path));
    accepted.take(if has_main { 1 } else { usize::MAX }).cloned().collect()
}

fn is_main(path: &Path) -> bool {
    stem(path).eq_ignore_ascii_case("main")
}

/// `wa_greedy.rs` must get WA. With no such prefix, any failure will do.
fn label(path: &Path) -> Expectation {
    let prefix = stem(path).split(['_', '-', '.']).next().unwrap_or_default();
    let named =
        Verdict::FAULTS.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(prefix));
    named.map_or(Expectation::Rejected, Expectation::Verdict)
}

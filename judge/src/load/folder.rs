//! Our own format: a folder whose files are known by their names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::workspace::visible_entries;
use super::{CheckerChoice, Settings, program, solution};
use crate::model::{Expectation, Problem, Solution, Trust, Validator, Verdict};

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
    let languages = problem.languages.clone();
    let sources = |folder: &Path| -> Result<Vec<PathBuf>> {
        let files = visible_entries(folder)?.into_iter();
        Ok(files.filter(|path| languages.of(path).is_some() && !path.is_dir()).collect())
    };
    let (helpers, mut accepted): (Vec<_>, Vec<_>) =
        sources(folder)?.into_iter().partition(|path| ROLES.contains(&stem(path)));
    let role =
        |role: &str| match helpers.iter().filter(|path| stem(path) == role).collect::<Vec<_>>()[..]
        {
            [first, second, ..] => bail!(
                "both {} and {} could be the {role}; rename one",
                first.display(),
                second.display()
            ),
            ref found => Ok(found.first().map(|&path| path.clone())),
        };
    if settings.checker.is_none() {
        settings.checker = role("checker")?.map(CheckerChoice::Program);
    }
    if settings.interactor.is_none() {
        settings.interactor = role("interactor")?;
    }
    settings.apply_to(&mut problem)?;

    problem.inputs.generator = role("gen")?.map(|path| program(&problem, &path)).transpose()?;
    let validator = role("validator")?.map(|path| program(&problem, &path)).transpose()?;
    problem
        .inputs
        .validators
        .extend(validator.map(|program| Validator { program, valid_exit_code: 0 }));
    problem.inputs.spec = Some(folder.join("input.spec")).filter(|path| path.exists());

    let checker = match &settings.checker {
        Some(CheckerChoice::Program(path)) => Some(path),
        _ => None,
    };
    let jury: Vec<PathBuf> = checker
        .into_iter()
        .chain(&settings.interactor)
        .flat_map(|path| path.canonicalize())
        .collect();
    accepted.retain(|path| !path.canonicalize().is_ok_and(|path| jury.contains(&path)));
    accepted.extend_from_slice(lone);
    let preference = |path: &Path| {
        languages
            .all
            .iter()
            .position(|known| languages.of(path).is_some_and(|of| of.id == known.id))
    };
    accepted.sort_by_key(|path| (!is_main(path) && !lone.contains(path), preference(path)));
    for path in accepted {
        problem.solutions.push(solution(&problem, &path)?);
    }
    if let Some(path) = role("brute")? {
        let expectation = Expectation::RightOrTooSlow;
        problem.solutions.push(Solution { expectation, ..solution(&problem, &path)? });
    }
    for path in sources(&folder.join("wrong"))? {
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

pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

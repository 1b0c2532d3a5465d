//! Our own format: a folder whose files are known by their names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::{as_saved, stem};
use super::program::{program, solution, sources};
use super::{graders, roles};
use crate::model::{Expectation, InputSources, Problem, Program, Solution, Validator, Verdict};
use crate::sys::files::RealPath;

const ROLES: [&str; 5] = ["brute", "gen", "validator", "checker", "interactor"];

/// Whose a `checker.*` or an `interactor.*` in a problem's folder is.
#[derive(Clone, Copy, PartialEq)]
pub enum JuryOwner {
    Own,
    /// It may belong to any of the solutions there.
    Unclear,
    Unrelated,
}

/// For a `source` in a folder that has no `problem.toml`.
pub fn whose_jury(problem: &Problem, source: &Path) -> Result<JuryOwner> {
    if plays_one_of(&["checker", "interactor"], source) || !source.is_file() {
        return Ok(JuryOwner::Unrelated);
    }
    let all = sources(problem, &problem.folder)?;
    let solutions = all.iter().filter(|path| !has_role(path)).map(|path| stem(path).to_lowercase());
    Ok(if is_main(source) || HashSet::<_>::from_iter(solutions).len() <= 1 {
        JuryOwner::Own
    } else {
        JuryOwner::Unclear
    })
}

/// Adds the programs that the problem's folder holds, once its checker and interactor are set.
/// `lone` are solutions that stand outside the folder.
pub fn add_programs(problem: &mut Problem, lone: &[PathBuf]) -> Result<()> {
    let folder = &problem.folder.clone();
    let role = |problem: &Problem, role| roles::beside(problem, role, "rename one");
    let tool = |name| role(problem, name)?.map(|path| program(problem, &path)).transpose();
    let validator = tool("validator")?.map(|program| Validator { program, valid_exit_code: 0 });
    problem.inputs = InputSources {
        generator: tool("gen")?,
        validators: Vec::from_iter(validator),
        spec: Some(as_saved(&folder.join("input.spec"))).filter(|path| path.exists()),
        inferred: None,
    };

    let jury: Vec<PathBuf> =
        problem.rules.jury().iter().flat_map(|program| program.path.real_path()).collect();
    let mut accepted = sources(problem, folder)?;
    accepted
        .retain(|path| !has_role(path) && !path.real_path().is_ok_and(|path| jury.contains(&path)));
    accepted.extend_from_slice(lone);
    accepted.sort_by_key(|path| {
        let id = problem.languages.of(path).map(|language| &language.id);
        let preference = problem.languages.all.iter().position(|known| Some(&known.id) == id);
        (!is_main(path) && !lone.contains(path), preference)
    });
    for path in accepted {
        problem.solutions.push(solution(problem, &path)?);
    }
    if let Some(path) = role(problem, "brute")? {
        let expectation = Expectation::RightOrTooSlow;
        problem.solutions.push(Solution { expectation, ..solution(problem, &path)? });
    }
    for path in sources(problem, &as_saved(&folder.join("wrong")))? {
        problem.solutions.push(Solution { expectation: label(&path), ..solution(problem, &path)? });
    }
    Ok(())
}

/// Of several `main.*`, one in which nothing has been written yet is not the one that is meant.
pub fn put_templates_last(problem: &mut Problem, is_untouched: impl Fn(&Program) -> bool) {
    let mains = problem.solutions.iter().take_while(|it| is_main(&it.program.path)).count();
    if mains > 1 {
        problem.solutions[..mains].sort_by_cached_key(|main| is_untouched(&main.program));
    }
}

/// What `judge PROBLEM` runs: `main.*` in the preferred language, or else every accepted solution.
pub fn main_solutions(problem: &Problem) -> Vec<Solution> {
    let accepted =
        problem.solutions.iter().filter(|solution| solution.expectation == Expectation::ACCEPTED);
    let has_main = problem.solutions.first().is_some_and(|first| is_main(&first.program.path));
    accepted.take(if has_main { 1 } else { usize::MAX }).cloned().collect()
}

/// Whether its name makes it a part of the problem, such as a generator or a grader.
pub fn has_role(path: &Path) -> bool {
    plays_one_of(&ROLES, path) || plays_one_of(&graders::NAMES, path)
}

fn plays_one_of(roles: &[&str], path: &Path) -> bool {
    roles
        .iter()
        .flat_map(|role| roles::file_names(role))
        .any(|name| stem(path).eq_ignore_ascii_case(name))
}

pub fn is_main(path: &Path) -> bool {
    stem(path).eq_ignore_ascii_case("main")
}

/// `wa_greedy.rs` must get WA. With no such prefix, any failure will do.
fn label(path: &Path) -> Expectation {
    let prefix = stem(path).split(['_', '-', '.']).next().unwrap_or_default();
    let named =
        Verdict::FAULTS.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(prefix));
    named.map_or(Expectation::Rejected, Expectation::Verdict)
}

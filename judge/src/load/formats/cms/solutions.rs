//! `sol/`, and the comments such as `@check-accepted: small big*` that say what each one gets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glob::Pattern;

use crate::load::formats::olympiad::{self, Outcome, WRONG};
use crate::load::graders;
use crate::load::package::Package;
use crate::load::package::programs::PackagePrograms;
use crate::model::Verdict::{
    MemoryLimit, OutputLimit, PresentationError, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::model::text::{clip, suggestion};
use crate::model::{Expectation, Group, Problem};
use crate::sys::files::RealPath;

const CHECKS: [(&str, Outcome); 8] = [
    ("accepted", Outcome::Accepted),
    ("partial-score", Outcome::Partial),
    ("wrong-answer", WRONG),
    ("time-limit-exceeded", Outcome::Fails(&[TimeLimit])),
    ("wall-time-limit-exceeded", Outcome::Fails(&[TimeLimit])),
    ("memory-limit-exceeded", Outcome::Fails(&[MemoryLimit])),
    // Where the address space is limited, a program that wants too much memory crashes.
    ("runtime-error", Outcome::Fails(&[RuntimeError, MemoryLimit, OutputLimit])),
    (
        "zero",
        Outcome::Fails(&[
            WrongAnswer,
            PresentationError,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            RuntimeError,
        ]),
    ),
];

/// The one that gives the answers. If it comes in several languages, the preferred one.
pub fn main(root: &Path, programs: &PackagePrograms) -> Option<PathBuf> {
    let find = |language| graders::find(&root.join("sol"), &["solution", "soluzione"], language);
    programs.languages.all.iter().find_map(|language| find(language))
}

pub fn add(
    package: &Package,
    programs: &PackagePrograms,
    main: Option<&Path>,
    subtasks: &[Group],
    problem: &mut Problem,
) -> Result<()> {
    let real = |path: &Path| programs.links.follow(path).real_path().ok();
    let mut paths = PackagePrograms::among(&package.root.join("sol"))?;
    paths.retain(|path| path.is_file() && !olympiad::is_of_grader(path));
    // The main solution is often a link to another, which has the better name.
    paths.sort_by_key(|path| (real(path) != main.and_then(real), Some(&**path) == main));
    paths.dedup_by_key(|path| real(path));
    for path in paths {
        let text = programs.texts(&path).next().unwrap_or_default();
        let mut stated = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let checks = checks_in(line, subtasks);
            stated.extend(checks.with_context(|| format!("{}:{}", path.display(), index + 1))?);
        }
        let expectation = match stated.is_empty() && real(&path) == main.and_then(real) {
            true => Expectation::ACCEPTED,
            false => olympiad::expectation(&stated, subtasks, false),
        };
        package.add_solution(&path, programs.source(&path).map(|it| (it, expectation)), problem);
    }
    Ok(())
}

fn checks_in<'a>(line: &str, subtasks: &'a [Group]) -> Result<Vec<(&'a Group, Outcome)>> {
    let check = line.split_once("@check-").and_then(|(_, rest)| rest.split_once(':'));
    let Some((kind, patterns)) = check else { return Ok(Vec::new()) };
    let &(_, outcome) = CHECKS.iter().find(|(name, _)| *name == kind).with_context(|| {
        let advice = suggestion(kind, CHECKS.iter().map(|(name, _)| *name));
        format!("`@check-{}` is no check{advice}", clip(kind, 40))
    })?;
    let mut stated = Vec::new();
    for word in patterns.split_whitespace().take_while(|word| !["*/", "*)", "}"].contains(word)) {
        let pattern = Pattern::new(word).ok();
        let fits =
            |it: &&Group| it.name == word || pattern.as_ref().is_some_and(|p| p.matches(&it.name));
        let advice = || suggestion(word, subtasks.iter().map(|subtask| &*subtask.name));
        ensure!(
            subtasks.iter().any(|it| fits(&it)),
            "`{}` is no subtask{}",
            clip(word, 40),
            advice()
        );
        stated.extend(subtasks.iter().filter(fits).map(|subtask| (subtask, outcome)));
    }
    Ok(stated)
}

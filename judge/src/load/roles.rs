//! Finds the generator, the validator and the reference: by a flag, or else by their file names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::files::{as_saved, entries_where, shorten, stem};
use super::program::{program, solution, sources};
use crate::model::{Expectation, InputSources, OrUsage, Problem, Solution, Validator, usage};
use crate::sys::files::RealPath;

/// From `--gen`, `--validator` and `--statement`.
#[derive(Debug, Clone, Default)]
pub struct RoleFlags {
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub statement: Option<PathBuf>,
}

impl RoleFlags {
    /// For the `largest` inputs a spec is better than a generator: it knows the limits.
    pub fn input_sources(&self, problem: &Problem, largest: bool) -> Result<InputSources> {
        let mut inputs = problem.inputs.clone();
        let spec = Some(as_saved(&problem.folder.join("input.spec"))).filter(|path| path.exists());
        inputs.spec = inputs.spec.or(spec).as_deref().map(shorten);
        match find(self.validator.as_deref(), problem, "validator")? {
            Some(path) if is_spec(&path) => inputs.spec = Some(path),
            Some(path) if self.validator.is_some() || inputs.validators.is_empty() => {
                let program = program(problem, &path).or_usage()?;
                inputs.validators = vec![Validator { program, valid_exit_code: 0 }];
            }
            _ => {}
        }
        inputs.generator = match find(self.generator.as_deref(), problem, "gen")? {
            Some(path) if is_spec(&path) => {
                if self.validator.as_ref().is_some_and(|other| is_spec(other) && *other != path) {
                    return Err(usage!("--gen and --validator name two specs; one does both jobs"));
                }
                inputs.spec = Some(path);
                None
            }
            _ if largest && self.generator.is_none() && inputs.spec.is_some() => None,
            found => found.map(|path| program(problem, &path)).transpose().or_usage()?,
        };
        Ok(inputs)
    }
}

/// What to compare `tested` with: the file of `--brute`, else `brute.*`, else an accepted solution.
pub fn reference(
    problem: &Problem,
    tested: &Solution,
    flag: Option<&Path>,
) -> Result<Option<Solution>> {
    let is_other = |path: &Path| path.real_path().ok() != tested.program.path.real_path().ok();
    match find(flag, problem, "brute")? {
        Some(path) if flag.is_some() || is_other(&path) => {
            solution(problem, &path).map(Some).or_usage()
        }
        _ => Ok((problem.solutions.iter())
            .find(|other| {
                other.expectation == Expectation::ACCEPTED && is_other(&other.program.path)
            })
            .cloned()),
    }
}

pub fn is_spec(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spec"))
}

/// The file that a flag names, or else the source called `role` in the problem's folder.
fn find(flag: Option<&Path>, problem: &Problem, role: &str) -> Result<Option<PathBuf>> {
    match flag {
        Some(path) if path.exists() => return Ok(Some(path.into())),
        Some(path) => return Err(usage!("there is no file {}", path.display())),
        None => {}
    }
    let found = beside(problem, role, &format!("choose with --{role}")).or_usage()?;
    Ok(found.as_deref().map(shorten))
}

/// The checker, and the interactor or else a contest's testing tool, among the sources in the
/// problem's folder. Without them a wrong solution could pass, so a file that looks meant for the
/// role and is not used gets a warning.
pub fn judging(problem: &mut Problem, role: &str) -> Result<Option<PathBuf>> {
    let is_meant = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let start = name.split('.').next().unwrap_or_default();
        file_names(role).iter().any(|known| start.trim().eq_ignore_ascii_case(known))
            && path.is_file()
    };
    let meant = entries_where(&problem.folder, is_meant)?;
    if meant.is_empty() {
        return Ok(None);
    }
    let used = beside(problem, role, "rename one")?;
    // Beside a source, its executable and its notes are no surprise.
    let is_rival = |path: &&PathBuf| {
        used.as_ref().is_none_or(|used| {
            used != *path
                && stem(path).eq_ignore_ascii_case(stem(used))
                && problem.languages.of(path).is_some()
        })
    };
    let warnings = meant.iter().filter(is_rival).map(|path| {
        format!(
            "{} is not used as the {role}; that is one source with a name such as {role}.py, or `{role}` in problem.toml",
            shorten(path).display()
        )
    });
    problem.warnings.extend(Vec::from_iter(warnings));
    Ok(used)
}

/// What a source in that role may be called, the preferred name first.
pub fn file_names(role: &str) -> Vec<&str> {
    [role].into_iter().chain((role == "interactor").then_some("testing_tool")).collect()
}

/// The source called `role` in the problem's folder, in small letters or else in any. Two are an
/// error, which ends with `advice`.
pub fn beside(problem: &Problem, role: &str, advice: &str) -> Result<Option<PathBuf>> {
    let mut found = sources(problem, &problem.folder)?;
    let rank = |path: &PathBuf| {
        let place =
            file_names(role).iter().position(|name| stem(path).eq_ignore_ascii_case(name))?;
        Some((place, stem(path).contains(char::is_uppercase)))
    };
    let best = found.iter().filter_map(rank).min();
    found.retain(|path| best.is_some() && rank(path) == best);
    if let [first, second, ..] = &found[..] {
        bail!("both {} and {} could be the {role}; {advice}", first.display(), second.display());
    }
    Ok(found.pop())
}

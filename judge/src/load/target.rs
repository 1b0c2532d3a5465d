//! What a word on the command line stands for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::cases::cargo_root;
use super::files::{has_settings, parent, same_name, shorten, stem, visible_entries};
use super::formats::is_package;
use super::package::Package;
use super::program::solution;
use super::{Loader, Workspace, archive, batch, contest, folder, outputs};
use crate::model::text::{suggestion, visible_line};
use crate::model::{Expectation, OrUsage, Problem, Solution, Trust};
use crate::sys::files::RealPath;

/// A problem, and the solutions of it that were asked for.
#[derive(Debug, Clone)]
pub struct Target {
    pub problem: Arc<Problem>,
    pub solutions: Vec<Solution>,
    pub kind: TargetKind,
}

impl Target {
    fn new(problem: Problem, solutions: Vec<Solution>, kind: TargetKind) -> Self {
        Self { problem: Arc::new(problem), solutions, kind }
    }
}

/// What the user named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TargetKind {
    Problem,
    Solutions,
    /// A folder of other people's submissions, however many.
    Batch,
}

impl Loader {
    /// With no words: the problem that the user stands in, or else every problem.
    /// A package that cannot be loaded is an error of its own, which does not hold up the others.
    pub fn targets(&self, words: &[String]) -> Result<Vec<Result<Target>>> {
        let found: Result<Vec<Vec<Result<Target>>>> = match words {
            [] => self.here().map(|targets| vec![targets]),
            _ => words.iter().map(|word| self.word(word)).collect(),
        };
        let targets = found.or_usage()?.into_iter().flatten();
        Ok(targets.map(|target| self.on_tests(target?).or_usage()).collect())
    }

    /// With `--tests PACKAGE`, a problem's solutions are judged on that package instead.
    fn on_tests(&self, target: Target) -> Result<Target> {
        let package = if target.kind == TargetKind::Problem { self.tests_package()? } else { None };
        let Some(problem) = package else { return Ok(target) };
        Ok(Target::new(problem, target.solutions, TargetKind::Solutions))
    }

    /// For the commands that work on one problem.
    pub fn target(&self, word: Option<&str>) -> Result<Target> {
        let targets = self.targets(&Vec::from_iter(word.map(str::to_owned)))?;
        let one = <[_; 1]>::try_from(targets).map(|[target]| target);
        one.map_err(|many| {
            anyhow::anyhow!("this command takes one problem, and there are {}; name it", many.len())
        })
        .or_usage()?
    }

    /// The problem with just this name, whatever the present contest is.
    pub fn problem(&self, workspace: &Workspace, name: &str) -> Result<Target> {
        self.on_tests(self.whole(workspace, name).flatten().or_usage()?).or_usage()
    }

    /// For a problem whose sources are all in its folder, so that the workspace need not be listed.
    pub fn problem_in_folder(&self, workspace: &Workspace, name: &str) -> Result<Target> {
        self.named_with(workspace, name, &[]).map(whole).or_usage()
    }

    pub fn every_problem(&self) -> Result<Vec<Result<Target>>> {
        let load = || {
            let workspace = self.workspace.as_ref().context(
                "no folder from here upwards holds problems/; name a source file, as in `judge sol.cpp`, or start with `judge new NAME`",
            )?;
            let names = workspace.names(&self.languages)?;
            ensure!(
                !names.is_empty(),
                "{} holds no problem yet; make one with `judge new NAME`",
                workspace.problems().display()
            );
            names.iter().map(|name| self.whole(workspace, name)).collect()
        };
        load().or_usage()
    }

    fn here(&self) -> Result<Vec<Result<Target>>> {
        let here = Path::new(".");
        if let Some(package) = contest::around(here) {
            return Ok(self.contest(&[package]));
        }
        if self.workspace.is_none() && !has_settings(here) {
            // Only next door: the user may be standing in their home.
            let packages = contest::within(here, 1, &self.cache)?;
            if !packages.is_empty() {
                return Ok(self.contest(&packages));
            }
        }
        match self.workspace.as_ref().and_then(|workspace| workspace.owner(here)) {
            None if !has_settings(here) => {
                self.filed_in(here)?.map_or_else(|| self.every_problem(), Ok)
            }
            _ => self.folder(here),
        }
    }

    /// A problem's name wins over a file of that name, which `./name` still reaches.
    fn word(&self, word: &str) -> Result<Vec<Result<Target>>> {
        let path = Path::new(word);
        let mut known = Vec::new();
        if let Some(workspace) = self.workspace.as_ref().filter(|_| {
            !path.exists()
                || !(word.contains(std::path::is_separator) || path.extension().is_some())
        }) {
            match workspace.resolve(word, &self.languages)? {
                Ok(name) => return Ok(vec![self.whole(workspace, &name)?]),
                Err(names) => known.extend(names),
            }
        }
        if let Some(target) = self.outputs(path)? {
            return Ok(vec![Ok(target)]);
        }
        if path.is_dir() {
            return self.folder(path);
        }
        if contest::is_archive(path) {
            let packages = contest::below(path, &self.cache)?;
            ensure!(
                !packages.is_empty(),
                "{word} holds no package, or is damaged; if it holds cases, judge a solution with `--tests {word}`"
            );
            return Ok(self.contest(&packages));
        }
        let source = if path.exists() { Some(path.into()) } else { self.source_called(word)? };
        if let Some(path) = &source {
            let (problem, solution) = match self.library_test(path)? {
                Some(test) => test,
                None => {
                    let problem = self.problem_of(path)?;
                    solution_in(&problem, path).map(|solution| (problem, solution))?
                }
            };
            return Ok(vec![Ok(Target::new(problem, vec![solution], TargetKind::Solutions))]);
        }
        known.extend((self.other_words)());
        let beside = visible_entries(parent(path)).unwrap_or_default();
        known.extend(beside.iter().map(|path| shorten(path).display().to_string()));
        let advice = Some(suggestion(word, known.iter().map(String::as_str)))
            .filter(|advice| !advice.is_empty());
        bail!(
            "there is no problem or file `{}`{}",
            visible_line(word),
            advice.as_deref().unwrap_or("; `judge list` shows the problems")
        )
    }

    /// A folder or a zip that is handed in to an output-only task.
    fn outputs(&self, path: &Path) -> Result<Option<Target>> {
        let is_zip = contest::is_archive(path);
        if !(is_zip || path.is_dir()) || is_package(path) {
            return Ok(None);
        }
        let around = || contest::around(path).map(|package| self.package(&package)).transpose();
        let problem = self.tests_package()?.map_or_else(around, |problem| Ok(Some(problem)))?;
        let Some(problem) = problem.filter(|it| it.rules.takes_outputs) else { return Ok(None) };
        let folder = if is_zip { archive::unpack(path, &self.cache)? } else { path.into() };
        if !outputs::are_at(&problem, &folder) {
            return Ok(None);
        }
        let solution =
            Solution { name: path.display().to_string(), ..solution(&problem, &folder)? };
        Ok(Some(Target::new(problem, vec![solution], TargetKind::Solutions)))
    }

    /// `a` for `a.cpp` in the working folder, or for `src/bin/a.rs` in a Cargo project.
    fn source_called(&self, word: &str) -> Result<Option<PathBuf>> {
        // A helper called `debug.py` must not hide that command.
        if (self.other_words)().iter().any(|command| command == word) {
            return Ok(None);
        }
        let binaries = cargo_root(Path::new(".")).map(|root| root.join("src/bin"));
        for folder in [".".into()].into_iter().chain(binaries) {
            let with_main = |path: PathBuf| {
                if path.is_dir() && folder.ends_with("bin") { path.join("main.rs") } else { path }
            };
            let named =
                visible_entries(&folder)?.into_iter().filter(|path| same_name(stem(path), word));
            let sources = named
                .map(with_main)
                .filter(|path| path.is_file() && self.languages.of(path).is_some());
            match &Vec::from_iter(sources.map(|path| shorten(&path)))[..] {
                [] => {}
                [source] => return Ok(Some(source.clone())),
                [first, second, ..] => {
                    bail!(
                        "`{word}` could be {} or {}; type one of these names",
                        first.display(),
                        second.display()
                    )
                }
            }
        }
        Ok(None)
    }

    /// The problems below `folder`, if it is a contest's folder in a workspace.
    fn filed_in(&self, folder: &Path) -> Result<Option<Vec<Result<Target>>>> {
        let Some(workspace) = Workspace::around(folder) else { return Ok(None) };
        let real = folder.real_path()?;
        if !parent(&real).starts_with(workspace.problems()) {
            return Ok(None);
        }
        let contest = workspace.name_of(&real) + "/";
        let names = workspace.names(&self.languages)?;
        let filed = names.iter().filter(|name| name.starts_with(&contest));
        let targets: Vec<_> =
            filed.map(|name| self.whole(&workspace, name)).collect::<Result<_>>()?;
        Ok(Some(targets).filter(|targets| !targets.is_empty()))
    }

    fn folder(&self, path: &Path) -> Result<Vec<Result<Target>>> {
        match contest::around(path) {
            _ if is_package(path) => {
                return Ok(self.contest(&contest::below(path, &self.cache)?));
            }
            // One of its solutions, or a folder of them.
            Some(package) if self.tests.is_none() => {
                return Ok(vec![Ok(self.part(&package, path)?)]);
            }
            Some(_) => {}
            None => {
                if let Some(problem) = self.owner(path)? {
                    return Ok(vec![Ok(whole(problem))]);
                }
            }
        }
        if self.tests.is_some() && !has_settings(path) {
            let mut problem = self.problem_of(path)?;
            let submissions = batch::load(path, &mut problem)?;
            return Ok(vec![Ok(Target::new(problem, submissions, TargetKind::Batch))]);
        }
        let is_main = |file: &PathBuf| folder::is_main(file) && self.languages.of(file).is_some();
        if !has_settings(path) && !visible_entries(path)?.iter().any(is_main) {
            if let Some(filed) = self.filed_in(path)? {
                return Ok(filed);
            }
            let packages = contest::below(path, &self.cache)?;
            if !packages.is_empty() {
                return Ok(self.contest(&packages));
            }
        }
        Ok(vec![Ok(whole(self.in_folder(path)?))])
    }

    /// A problem of the workspace, which may be a package.
    fn whole(&self, workspace: &Workspace, name: &str) -> Result<Result<Target>> {
        let root = shorten(&workspace.problems().join(name));
        match is_package(&root) {
            true => Ok(self.whole_package(&Package { shown: root.clone(), root })),
            false => self.named(workspace, name).map(whole).map(Ok),
        }
    }

    /// One that cannot be loaded does not hold up the others.
    fn contest(&self, packages: &[Package]) -> Vec<Result<Target>> {
        packages.iter().map(|package| self.whole_package(package)).collect()
    }

    fn whole_package(&self, package: &Package) -> Result<Target> {
        let problem = self.package(package).or_usage()?;
        let mut solutions = problem.solutions.clone();
        solutions.retain(|solution| solution.expectation == Expectation::ACCEPTED);
        Ok(Target::new(problem, solutions, TargetKind::Problem))
    }

    /// The package's solutions in `folder`, or else the folder as one solution.
    fn part(&self, package: &Package, folder: &Path) -> Result<Target> {
        let (problem, real) = (self.package(package)?, folder.real_path()?);
        let mut solutions = problem.solutions.clone();
        solutions.retain(|solution| {
            parent(&solution.program.path).real_path().is_ok_and(|above| above.starts_with(&real))
        });
        if solutions.is_empty() {
            solutions.push(solution_in(&problem, folder)?);
        }
        Ok(Target::new(problem, solutions, TargetKind::Solutions))
    }
}

fn whole(problem: Problem) -> Target {
    let solutions = folder::main_solutions(&problem);
    Target::new(problem, solutions, TargetKind::Problem)
}

/// The solution at `path`. One that came with a package keeps its label.
fn solution_in(problem: &Problem, path: &Path) -> Result<Solution> {
    let real = path.real_path().ok().filter(|_| !problem.trust.is_trusted());
    let is_same = |solution: &&Solution| solution.program.path.real_path().ok() == real;
    let labelled = real.as_ref().and_then(|_| problem.solutions.iter().find(is_same));
    let Some(labelled) = labelled else {
        let mut solution = solution(problem, path)?;
        // No format keeps solutions at its top, but users do.
        if parent(path).real_path().ok() == problem.folder.real_path().ok() {
            solution.program.trust = Trust::Trusted;
        }
        return Ok(solution);
    };
    Ok(labelled.clone())
}

//! What a word on the command line stands for.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::folder::{self, stem};
use super::package::{self, solution_in};
use super::workspace::visible_entries;
use super::{Settings, Workspace, cases, nearby};
use crate::cache::{Cache, DEFAULT_LIMIT};
use crate::model::text::{suggestion, visible_line};
use crate::model::{Languages, OrUsage, Problem, Solution, Trust};

/// A problem, and the solutions of it that were asked for.
#[derive(Debug, Clone)]
pub struct Target {
    pub problem: Arc<Problem>,
    pub solutions: Vec<Solution>,
    pub kind: TargetKind,
}

impl Target {
    pub fn is_whole(&self) -> bool {
        self.kind == TargetKind::Problem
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

pub struct Loader {
    /// The workspace that the user stands in.
    pub workspace: Option<Workspace>,
    /// The flags, that workspace's settings and the user's, merged.
    pub settings: Settings,
    pub languages: Languages,
    pub cache: Cache,
    /// What else the user may have meant to type: the commands.
    pub other_words: fn() -> Vec<String>,
    pub(super) flags: Settings,
    user: Settings,
    /// From `--tests`.
    pub(super) tests: Option<PathBuf>,
    /// The packages there.
    pub(super) tests_packages: Vec<package::Package>,
}

impl Loader {
    pub fn new(flags: Settings, tests: Option<PathBuf>) -> Result<Self> {
        let load = || {
            let user = Settings::user_file()
                .map(|path| Settings::read(&path))
                .transpose()?
                .unwrap_or_default();
            let workspace = Workspace::around(Path::new("."));
            let [here, root] = shared_settings(workspace.as_ref())?;
            let settings = Settings::merge(&[&flags, &here, &root, &user])?;
            let (languages, cache) = (
                settings.languages()?,
                Cache::open(settings.cache_limit.unwrap_or(DEFAULT_LIMIT))?,
            );
            let found = tests.as_ref().map(|tests| package::below(tests, &cache));
            Ok(Self {
                tests_packages: found.transpose()?.unwrap_or_default(),
                workspace,
                settings,
                languages,
                cache,
                other_words: Vec::new,
                flags,
                user,
                tests,
            })
        };
        load().or_usage()
    }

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
        Ok(Target {
            problem: Arc::new(problem),
            solutions: target.solutions,
            kind: TargetKind::Solutions,
        })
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
        if let Some(package) = package::around(here) {
            return Ok(self.contest(&[package]));
        }
        if self.workspace.is_none() && !here.join("problem.toml").exists() {
            // Only next door: the user may be standing in their home.
            let packages = package::within(here, 1, &self.cache)?;
            if !packages.is_empty() {
                return Ok(self.contest(&packages));
            }
        }
        match self.workspace.as_ref().and_then(|workspace| workspace.owner(here)) {
            None if !here.join("problem.toml").exists() => self.every_problem(),
            _ => self.folder(here),
        }
    }

    /// A problem's name wins over a file of that name, which `./name` still reaches.
    fn word(&self, word: &str) -> Result<Vec<Result<Target>>> {
        let path = Path::new(word);
        let mut known = Vec::new();
        if let Some(workspace) = self
            .workspace
            .as_ref()
            .filter(|_| !word.contains('/') && (path.extension().is_none() || !path.exists()))
        {
            match workspace.resolve(word, &self.languages)? {
                Ok(name) => return Ok(vec![self.whole(workspace, &name)?]),
                Err(names) => known.extend(names),
            }
        }
        if path.is_dir() {
            return self.folder(path);
        }
        if package::is_archive(path) {
            let packages = package::below(path, &self.cache)?;
            ensure!(
                !packages.is_empty(),
                "{word} holds no package, or is damaged; if it holds cases, judge a solution with `--tests {word}`"
            );
            return Ok(self.contest(&packages));
        }
        if path.exists() {
            return Ok(vec![Ok(self.files(&[path.into()])?)]);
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

    fn folder(&self, path: &Path) -> Result<Vec<Result<Target>>> {
        match package::around(path) {
            _ if package::is_package(path) => {
                return Ok(self.contest(&package::below(path, &self.cache)?));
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
        if self.tests.is_some() && !path.join("problem.toml").exists() {
            return Ok(vec![Ok(super::batch::load(path, self.problem_of(path)?)?)]);
        }
        let is_own = |file: &PathBuf| {
            file.ends_with("problem.toml")
                || (stem(file) == "main" && self.languages.of(file).is_some())
        };
        if !visible_entries(path)?.iter().any(is_own) {
            let packages = package::below(path, &self.cache)?;
            if !packages.is_empty() {
                return Ok(self.contest(&packages));
            }
        }
        let name =
            path.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut problem = folder::load(&name, path, &[], self.settings_in(path)?)?;
        self.add_cases(&mut problem, |problem| nearby::find(problem, &self.cache))?;
        Ok(vec![Ok(whole(problem))])
    }

    /// Solutions that were named by their paths, all of one problem.
    fn files(&self, paths: &[PathBuf]) -> Result<Target> {
        let problem = self.problem_of(&paths[0])?;
        let solutions =
            paths.iter().map(|path| solution_in(&problem, path)).collect::<Result<_>>()?;
        Ok(Target { problem: Arc::new(problem), solutions, kind: TargetKind::Solutions })
    }

    fn problem_of(&self, source: &Path) -> Result<Problem> {
        if let Some(problem) = self.tests_package()? {
            return Ok(problem);
        }
        if let Some(package) = package::around(source) {
            return self.package(&package);
        }
        let owner = match &self.tests {
            Some(tests) => self
                .owner(tests)?
                .map_or_else(|| self.owner(source), |problem| Ok(Some(problem)))?,
            None => self.owner(source)?,
        };
        owner.map_or_else(|| self.loose(source), Ok)
    }

    /// The problem of a source that is in no problem's folder.
    fn loose(&self, source: &Path) -> Result<Problem> {
        let (name, folder) = (stem(source), parent(source));
        let settings = self.settings_in(folder)?;
        // A `checker.cpp` in a folder of many solutions may belong to any of them.
        let mut problem = if folder.join("problem.toml").exists() {
            folder::load(name, folder, &[], settings)?
        } else {
            let mut problem =
                Problem::new(name, folder.into(), Trust::Trusted, settings.languages()?);
            settings.apply_to(&mut problem)?;
            problem
        };
        self.add_cases(&mut problem, |problem| nearby::find(problem, &self.cache))?;
        Ok(problem)
    }

    /// The problem of a workspace among whose sources or cases `path` is.
    fn owner(&self, path: &Path) -> Result<Option<Problem>> {
        let Some(workspace) = Workspace::around(path) else { return Ok(None) };
        let names = workspace.names(&self.languages)?;
        let is_own = |name: &String| {
            names.contains(name) && !package::is_package(&workspace.problems().join(name))
        };
        let owner = workspace.owner(path).filter(is_own);
        owner.map(|name| self.named(&workspace, &name)).transpose()
    }

    /// A problem of the workspace, which may be a package.
    fn whole(&self, workspace: &Workspace, name: &str) -> Result<Result<Target>> {
        let root = shorten(&workspace.problems().join(name));
        match package::is_package(&root) {
            true => Ok(self.whole_package(&package::Package { shown: root.clone(), root })),
            false => self.named(workspace, name).map(whole).map(Ok),
        }
    }

    fn named(&self, workspace: &Workspace, name: &str) -> Result<Problem> {
        let folder = shorten(&workspace.problems().join(name));
        let is_lone = |path: &PathBuf| stem(path) == name && self.languages.of(path).is_some();
        let lone: Vec<PathBuf> =
            visible_entries(&shorten(&workspace.problems()))?.into_iter().filter(is_lone).collect();
        let mut problem =
            folder::load(name, &folder, &lone, self.settings_for(&folder, Some(workspace))?)?;
        // The same names from any folder and on any machine, so that results can be merged.
        for solution in &mut problem.solutions {
            let path = std::path::absolute(&solution.program.path)?;
            solution.name =
                path.strip_prefix(&workspace.root).unwrap_or(&path).display().to_string();
        }
        self.add_cases(&mut problem, |problem| {
            problem.tests = shorten(&workspace.tests(name));
            if problem.tests.exists() {
                problem.cases = cases::discover(&problem.tests, &self.cache)?;
            }
            Ok(())
        })?;
        Ok(problem)
    }

    fn add_cases(
        &self,
        problem: &mut Problem,
        find_own: impl Fn(&mut Problem) -> Result<()>,
    ) -> Result<()> {
        let Some(tests) = &self.tests else { return find_own(problem) };
        if self.tests_packages.is_empty() {
            (problem.tests, problem.cases) = (tests.clone(), cases::discover(tests, &self.cache)?);
        }
        Ok(())
    }

    fn settings_in(&self, folder: &Path) -> Result<Settings> {
        self.settings_for(folder, Workspace::around(folder).as_ref().or(self.workspace.as_ref()))
    }

    fn settings_for(&self, folder: &Path, workspace: Option<&Workspace>) -> Result<Settings> {
        let path = folder.join("problem.toml");
        let own = Settings::read(&path)?;
        ensure!(
            own.isolation.is_none() && own.diagnose.is_none() && own.cache_limit.is_none(),
            "{}: `isolation`, `diagnose` and `cache_limit` hold for a whole run, and belong in judge.toml",
            path.display()
        );
        let [here, root] = shared_settings(workspace)?;
        Settings::merge(&[&self.flags, &own, &here, &root, &self.user])
    }
}

/// The `judge.toml` of the working folder and that of the workspace, which may be the same one.
fn shared_settings(workspace: Option<&Workspace>) -> Result<[Settings; 2]> {
    let read = |folder: &Path| Settings::read(&shorten(&folder.join("judge.toml")));
    let root =
        workspace.map(|workspace| shorten(&workspace.root)).filter(|root| root != Path::new("."));
    Ok([read(Path::new("."))?, root.as_deref().map(read).transpose()?.unwrap_or_default()])
}

fn whole(problem: Problem) -> Target {
    Target {
        solutions: folder::main_solutions(&problem),
        problem: Arc::new(problem),
        kind: TargetKind::Problem,
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// From the working folder, if `path` lies below it.
pub(super) fn shorten(path: &Path) -> PathBuf {
    let short = path
        .strip_prefix(env::current_dir().unwrap_or_default())
        .or(path.strip_prefix("."))
        .unwrap_or(path);
    if short.as_os_str().is_empty() { ".".into() } else { short.into() }
}

//! Puts a problem together from its folder or package, the settings, and `--tests`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::cases::{discover, nearby};
use super::files::{parent, shorten, stem, visible_entries};
use super::package::Package;
use super::{Settings, Workspace, contest, folder, formats};
use crate::cache::{Cache, DEFAULT_LIMIT};
use crate::model::{Languages, OrUsage, Problem, Trust};
use crate::sys::files::RealPath;

pub struct Loader {
    /// The workspace that the user stands in.
    pub workspace: Option<Workspace>,
    /// The flags, that workspace's settings and the user's, merged.
    pub settings: Settings,
    pub languages: Languages,
    pub cache: Cache,
    /// What else the user may have meant to type: the commands.
    pub other_words: fn() -> Vec<String>,
    pub finds_cases: bool,
    flags: Settings,
    user: Settings,
    /// From `--tests`.
    pub(super) tests: Option<PathBuf>,
    /// The packages there.
    tests_packages: Vec<Package>,
}

impl Loader {
    pub fn new(flags: Settings, tests: Option<PathBuf>) -> Result<Self> {
        let load = || {
            let user = Settings::user_file()
                .map_or(Ok(Settings::default()), |path| Settings::read(&path))?;
            let workspace = Workspace::around(Path::new("."));
            let [here, root] = shared_settings(workspace.as_ref())?;
            let settings = Settings::merge(&[&flags, &here, &root, &user])?;
            let cache = Cache::open(settings.cache_limit.unwrap_or(DEFAULT_LIMIT))?;
            let found = tests.as_ref().map(|tests| contest::below(tests, &cache));
            Ok(Self {
                tests_packages: found.transpose()?.unwrap_or_default(),
                languages: settings.languages()?,
                workspace,
                settings,
                cache,
                other_words: Vec::new,
                finds_cases: true,
                flags,
                user,
                tests,
            })
        };
        load().or_usage()
    }

    pub(super) fn problem_of(&self, source: &Path) -> Result<Problem> {
        if let Some(problem) = self.tests_package()? {
            return Ok(problem);
        }
        if let Some(package) = contest::around(source) {
            return self.package(&package);
        }
        for path in self.tests.as_deref().into_iter().chain([source]) {
            if let Some(problem) = self.owner(path)? {
                return Ok(problem);
            }
        }
        self.loose(source)
    }

    pub(super) fn package(&self, package: &Package) -> Result<Problem> {
        let mut problem = formats::read(package, &self.settings, &self.flags)?;
        if self.tests.is_some() && self.tests_packages.is_empty() {
            let rules = problem.rules_for_other_cases();
            if let Some(timing) = &mut problem.timing {
                timing.cases = Some(std::mem::take(&mut problem.cases));
            }
            self.add_cases(&mut problem, |_| Ok(()))?;
            problem.cases.iter_mut().for_each(|case| case.rules = rules.clone());
            (problem.rules.grading, problem.recipe) = (None, None);
        }
        Ok(problem)
    }

    /// The package that `--tests` names, if it names one.
    pub(super) fn tests_package(&self) -> Result<Option<Problem>> {
        match (&self.tests_packages[..], &self.tests) {
            ([package], _) => formats::read(package, &self.settings, &self.flags).map(Some),
            ([first, ..], Some(tests)) => bail!(
                "{} holds several packages; point --tests at one, such as {}",
                tests.display(),
                first.shown.display()
            ),
            _ => Ok(None),
        }
    }

    /// The problem of a folder that is in no workspace.
    pub(super) fn in_folder(&self, path: &Path) -> Result<Problem> {
        let name = path.real_path()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut problem = folder::load(&name, path, &[], self.settings_in(path)?)?;
        self.add_cases(&mut problem, |problem| nearby::find(problem, &self.cache))?;
        Ok(problem)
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
    pub(super) fn owner(&self, path: &Path) -> Result<Option<Problem>> {
        let Some(workspace) = Workspace::around(path) else { return Ok(None) };
        let names = workspace.names(&self.languages)?;
        let is_own = |name: &String| {
            names.contains(name) && !formats::is_package(&workspace.problems().join(name))
        };
        let owner = workspace.owner(path).filter(is_own);
        owner.map(|name| self.named(&workspace, &name)).transpose()
    }

    pub(super) fn named(&self, workspace: &Workspace, name: &str) -> Result<Problem> {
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
                problem.cases = discover(&problem.tests.clone(), problem, &self.cache)?;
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
        if !self.finds_cases {
            return Ok(());
        }
        let Some(tests) = &self.tests else { return find_own(problem) };
        if self.tests_packages.is_empty() {
            (problem.tests, problem.cases) =
                (tests.clone(), discover(tests, problem, &self.cache)?);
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
            own.isolation.is_none()
                && own.diagnose.or(own.debug).is_none()
                && own.cache_limit.is_none(),
            "{}: `isolation`, `diagnose`, `debug` and `cache_limit` hold for a whole run, and belong in judge.toml",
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

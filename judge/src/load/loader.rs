//! Puts a problem together from its folder or package, the settings, and `--tests`.

use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::cases::{discover, nearby};
use super::files::{has_settings, parent, shorten, stem, visible_entries};
use super::folder::JuryOwner;
use super::layers::{Layers, shared_settings};
use super::package::Package;
use super::test_plan::TestPlan;
use super::tools::ToolFile;
use super::{
    Settings, Workspace, atcoder, contest, folder, formats, program, subtasks, template, tools,
};
use crate::cache::{Cache, DEFAULT_LIMIT};
use crate::model::{Languages, OrUsage, Problem, Program, Trust};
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
    /// Whether scores are wanted, and no verdicts by stored answers.
    pub is_scoring: bool,
    flags: Settings,
    user: Settings,
    /// From `--tests`.
    pub(super) tests: Option<PathBuf>,
    /// The packages that `--tests` names.
    tests_packages: Vec<Package>,
    /// Set if `--tests` names another tool's file.
    tests_file: Option<ToolFile>,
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
            let tool_file = tests.as_ref().map(|tests| tools::in_file(tests, &cache));
            Ok(Self {
                tests_file: tool_file.transpose()?.flatten(),
                tests_packages: found.transpose()?.unwrap_or_default(),
                languages: settings.languages()?,
                workspace,
                settings,
                cache,
                other_words: Vec::new,
                finds_cases: true,
                is_scoring: false,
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
            let own = (take(&mut problem.cases), take(&mut problem.missing));
            if let Some(timing) = &mut problem.timing {
                timing.cases = Some(own);
            }
            self.add_given_cases(&mut problem, self.tests_file.clone().unwrap_or_default())?;
            problem.cases.iter_mut().for_each(|case| case.rules = rules.clone());
            problem.rules.grading = None;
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
        self.own(None, &name, path, OwnSolutions::Folder(&[]), |problem, has_tool_cases| {
            nearby::find(problem, None, has_tool_cases, &self.cache)
        })
    }

    /// The problem of a source that is in no problem's folder.
    fn loose(&self, source: &Path) -> Result<Problem> {
        let (folder, is_alone) = (parent(source), has_settings(parent(source)));
        self.own(
            None,
            stem(source),
            folder,
            OwnSolutions::Loose { source, is_alone },
            |problem, has_tool_cases| {
                nearby::find(
                    problem,
                    Some(source).filter(|_| !is_alone),
                    has_tool_cases,
                    &self.cache,
                )
            },
        )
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
        let is_lone = |path: &PathBuf| stem(path) == name && self.languages.of(path).is_some();
        let lone: Vec<PathBuf> =
            visible_entries(&shorten(&workspace.problems()))?.into_iter().filter(is_lone).collect();
        self.named_with(workspace, name, &lone)
    }

    /// `lone` are its solutions in `problems/` itself.
    pub(super) fn named_with(
        &self,
        workspace: &Workspace,
        name: &str,
        lone: &[PathBuf],
    ) -> Result<Problem> {
        let folder = shorten(&workspace.problems().join(name));
        let find = |problem: &mut Problem, has_tool_cases| {
            let tests = shorten(&workspace.tests(name));
            if tests.exists() {
                problem.cases = discover(&tests, problem, &self.cache)?;
            } else if name.contains('/') {
                nearby::find(problem, None, has_tool_cases, &self.cache)?;
            }
            if tests.exists() || problem.cases.is_empty() {
                problem.tests = tests;
            }
            Ok(())
        };
        let mut problem =
            self.own(Some(workspace), name, &folder, OwnSolutions::Folder(lone), find)?;
        // The same names from any folder and on any machine, so that results can be merged.
        for solution in &mut problem.solutions {
            let path = std::path::absolute(&solution.program.path)?;
            solution.name =
                path.strip_prefix(&workspace.root).unwrap_or(&path).display().to_string();
        }
        Ok(problem)
    }

    /// A problem of the user's own. `find_cases` is told whether another tool's file has some.
    fn own(
        &self,
        workspace: Option<&Workspace>,
        name: &str,
        folder: &Path,
        sources: OwnSolutions<'_>,
        find_cases: impl FnOnce(&mut Problem, bool) -> Result<()>,
    ) -> Result<Problem> {
        let around = Workspace::around(folder);
        let workspace = workspace.or(around.as_ref()).or(self.workspace.as_ref());
        let layers = Layers::read(&self.flags, folder, workspace, &self.user)?;
        let settings = layers.merged()?;
        let mut problem = Problem::new(name, folder.into(), Trust::Trusted, settings.languages()?);
        let (lone, mains) = match sources {
            OwnSolutions::Loose { source, is_alone } => {
                (is_alone.then_some(&[][..]), vec![source.into()])
            }
            OwnSolutions::Folder(lone) => {
                let inside = program::sources(&problem, folder)?.into_iter();
                (
                    Some(lone),
                    inside.filter(|path| folder::is_main(path)).chain(lone.to_vec()).collect(),
                )
            }
        };
        let of_source =
            || mains.iter().find_map(|main| tools::of_source(main, &self.cache).transpose());
        let mut tool_file =
            self.tests_file.clone().map(Ok).or_else(of_source).transpose()?.unwrap_or_default();
        let beside = match sources {
            OwnSolutions::Loose { source, is_alone: false } => {
                folder::whose_jury(&problem, source)?
            }
            _ => JuryOwner::Own,
        };
        layers.apply_to(&mut problem, beside, &mut tool_file)?;
        lone.map(|lone| folder::add_programs(&mut problem, lone)).transpose()?;
        if self.flags.language.is_none() {
            folder::put_templates_last(&mut problem, |Program { path, language, .. }| {
                language.as_ref().is_some_and(|it| template::is_untouched(path, it, workspace))
            });
        }
        let named = mains.iter().flat_map(|main| program::solution(&problem, main));
        let mut solutions = named.chain(problem.solutions.iter().cloned());
        let signature = solutions.find_map(|solution| solution.program.signature);
        problem.rules.signature = signature.or(problem.rules.signature.take());
        if self.finds_cases {
            if self.tests.is_none() {
                find_cases(&mut problem, !tool_file.cases.is_empty())?;
                tool_file.add_cases_to(&mut problem);
            } else if self.tests_packages.is_empty() {
                self.add_given_cases(&mut problem, tool_file)?;
            }
            atcoder::add_tools(&mut problem, self.is_scoring, self.tests.as_deref())?;
            subtasks::apply(&settings.subtasks.unwrap_or_default(), &mut problem)?;
        }
        if lone.is_some()
            && let Some(plan) = TestPlan::read(&problem)?
        {
            plan.apply_to(&mut problem);
        }
        Ok(problem)
    }

    /// Those of `--tests`. If that is another tool's file, they are `tool_file`.
    fn add_given_cases(&self, problem: &mut Problem, tool_file: ToolFile) -> Result<()> {
        let Some(tests) = self.tests.as_ref().filter(|_| self.finds_cases) else { return Ok(()) };
        (problem.tests, problem.cases) = (tests.clone(), Vec::new());
        match self.tests_file {
            Some(_) => tool_file.add_cases_to(problem),
            None => problem.cases = discover(tests, problem, &self.cache)?,
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum OwnSolutions<'a> {
    /// Those in the problem's folder, and these beside it.
    Folder(&'a [PathBuf]),
    /// One that was named. It `is_alone` if no other problem shares its folder.
    Loose { source: &'a Path, is_alone: bool },
}

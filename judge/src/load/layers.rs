//! Which settings hold for a problem of the user's own, and which outrank which.

use std::path::Path;

use anyhow::{Result, ensure};

use super::files::{shorten, stem};
use super::folder::JuryOwner;
use super::tools::ToolFile;
use super::{CheckerChoice, Settings, Workspace, roles};
use crate::model::Problem;

/// Each list has the strongest first. Between them come the files in the problem's folder, and
/// then another tool's file.
pub struct Layers<'a> {
    flags: &'a Settings,
    own: Settings,
    shared: [Settings; 2],
    user: &'a Settings,
}

impl<'a> Layers<'a> {
    pub fn read(
        flags: &'a Settings,
        folder: &Path,
        workspace: Option<&Workspace>,
        user: &'a Settings,
    ) -> Result<Self> {
        let path = folder.join("problem.toml");
        let own = Settings::read(&path)?;
        ensure!(
            own.isolation.is_none()
                && own.diagnose.or(own.debug).is_none()
                && own.cache_limit.is_none()
                && own.library_checker.is_none(),
            "{}: `isolation`, `diagnose`, `debug`, `cache_limit` and `library_checker` hold for a whole run, and belong in judge.toml",
            path.display()
        );
        Ok(Self { flags, own, shared: shared_settings(workspace)?, user })
    }

    /// What the settings files and the flags say.
    pub fn merged(&self) -> Result<Settings> {
        self.around(&[])
    }

    pub fn apply_to(
        &self,
        problem: &mut Problem,
        beside: JuryOwner,
        tool_file: &mut ToolFile,
    ) -> Result<()> {
        let (chosen, mut found) = (Settings::merge(&[self.flags, &self.own])?, Settings::default());
        if beside == JuryOwner::Own && chosen.checker.is_none() {
            found.checker = roles::judging(problem, "checker")?.map(CheckerChoice::Program);
        }
        if beside == JuryOwner::Own && chosen.interactor.is_none() {
            found.interactor = roles::judging(problem, "interactor")?;
        }
        if chosen.checker.is_some() || found.checker.is_some() {
            tool_file.forget_checker();
        }
        let mut settings = self.around(&[&found, &tool_file.settings])?;
        // `listen` names one before it is written, and cannot know in which language it will be.
        let is_awaited = |path: &Path| stem(path) == "interactor" && !path.exists();
        if self.flags.interactor.is_none() && settings.interactor.as_deref().is_some_and(is_awaited)
        {
            settings.interactor = roles::judging(problem, "interactor")?.or(settings.interactor);
        }
        let lacks = [
            ("checker", settings.checker.is_none()),
            ("interactor", settings.interactor.is_none()),
        ];
        for (role, _) in
            lacks.into_iter().filter(|&(_, lacks)| lacks && beside == JuryOwner::Unclear)
        {
            if let Ok(Some(path)) = roles::beside(problem, role, "") {
                let path = shorten(&path).display().to_string();
                problem.warnings.push(format!(
                    "{path} is not used, as it may be for another solution there; `--{role} {path}` uses it"
                ));
            }
        }
        problem.rules.comparison = tool_file.comparison.unwrap_or(problem.rules.comparison);
        settings.apply_to(problem)
    }

    fn around(&self, middle: &[&Settings]) -> Result<Settings> {
        let [here, root] = &self.shared;
        Settings::merge(&[&[self.flags, &self.own], middle, &[here, root, self.user]].concat())
    }
}

/// The `judge.toml` of the working folder and that of the workspace, which may be the same one.
pub fn shared_settings(workspace: Option<&Workspace>) -> Result<[Settings; 2]> {
    let read = |folder: &Path| Settings::read(&shorten(&folder.join("judge.toml")));
    let root =
        workspace.map(|workspace| shorten(&workspace.root)).filter(|root| root != Path::new("."));
    Ok([read(Path::new("."))?, root.as_deref().map(read).transpose()?.unwrap_or_default()])
}

//! In a whole workspace, the solution to judge is the one that was saved last.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::load::{
    Loader, Target, TargetKind, Workspace, has_role, has_settings, template, visible_entries,
};
use crate::model::{Languages, usage};
use crate::sys::files::{RealPath, Stamp, stamp};

pub struct Follower {
    workspace: Workspace,
    languages: Languages,
    sources: BTreeMap<PathBuf, Stamp>,
    /// The source that was saved last, helpers such as `brute.*` aside.
    latest: Option<PathBuf>,
}

impl Follower {
    /// `None` unless the user stands in a workspace and outside its problems, or in a folder with
    /// nothing to judge, which `listen` or `new` will make a workspace.
    pub fn new(loader: &Loader) -> Option<Self> {
        let here = Path::new(".");
        let future = || {
            let mut files = visible_entries(here).ok()?.into_iter();
            let is_bare = files.all(|path| loader.languages.of(&path).is_none());
            (is_bare && loader.targets(&[]).is_err())
                .then_some(Workspace { root: here.real_path().ok()? })
        };
        let workspace = (loader.workspace.clone().or_else(future))
            .filter(|workspace| workspace.owner(here).is_none() && !has_settings(here))?;
        let languages = loader.languages.clone();
        Some(Self { workspace, languages, sources: BTreeMap::new(), latest: None })
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.workspace.folders().into_iter().flatten().chain([self.workspace.problems()]).collect()
    }

    /// Returns whether another source is the latest now. That of a new problem is not: one that
    /// arrives must not take the screen from the one in hand.
    pub fn look(&mut self) -> bool {
        let files =
            self.folders().into_iter().flat_map(|folder| visible_entries(&folder)).flatten();
        let mut settled: BTreeSet<PathBuf> =
            self.sources.keys().map(|path| path.with_file_name("")).collect();
        settled.remove(&self.workspace.problems());
        // A lone `problems/gen.py` is the problem `gen`.
        let problems = self.workspace.problems();
        let is_helper = |path: &Path| has_role(path) && path.parent() != Some(&problems);
        let mut saved = Vec::new();
        for path in files.filter(|path| path.is_file() && !is_helper(path)) {
            let Some((language, now)) = self.languages.of(&path).zip(stamp(&path)) else {
                continue;
            };
            let is_saved = match self.sources.insert(path.clone(), now) {
                Some(then) => then != now,
                None => {
                    (self.latest.is_none() || settled.contains(&path.with_file_name("")))
                        && !template::is_untouched(&path, language, Some(&self.workspace))
                }
            };
            saved.extend(is_saved.then_some(path));
        }
        let newest = saved
            .into_iter()
            .max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let moved = newest.is_some() && newest != self.latest;
        self.latest = newest.or(self.latest.take());
        moved
    }

    pub fn has_solution(&self) -> bool {
        self.latest.is_some()
    }

    /// The latest source if it is a solution, and otherwise its problem's main one.
    pub fn target(&self, loader: &Loader) -> Result<Target> {
        let latest = self.latest.as_ref().context("no solution has been saved yet")?;
        let name =
            self.workspace.owner(latest).ok_or_else(|| usage!("{} is gone", latest.display()))?;
        let is_latest = |path: &Path| path.real_path().ok() == latest.real_path().ok();
        let whole = loader.problem(&self.workspace, &name)?;
        let saved =
            whole.problem.solutions.iter().find(|solution| is_latest(&solution.program.path));
        Ok(match saved {
            Some(saved) if whole.solutions.iter().all(|main| main.name != saved.name) => Target {
                solutions: vec![saved.clone()],
                kind: TargetKind::Solutions,
                ..whole.clone()
            },
            _ => whole,
        })
    }
}

//! In a whole workspace, the solution to judge is the one that was saved last.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::load::{Loader, Target, TargetKind, Workspace, has_settings, visible_entries};
use crate::model::{Languages, usage};
use crate::sys::files::{RealPath, Stamp, stamp};

pub struct Follower {
    workspace: Workspace,
    languages: Languages,
    sources: BTreeMap<PathBuf, Stamp>,
    /// The source that was saved last.
    latest: Option<PathBuf>,
}

impl Follower {
    /// `None` unless the user stands in a workspace, and outside its problems.
    pub fn new(loader: &Loader) -> Option<Self> {
        let here = Path::new(".");
        let workspace = loader
            .workspace
            .clone()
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
        let mut saved = Vec::new();
        for path in files.filter(|path| self.languages.of(path).is_some() && path.is_file()) {
            let Some(now) = stamp(&path) else { continue };
            let then = self.sources.insert(path.clone(), now);
            let is_saved =
                then.map_or_else(|| settled.contains(&path.with_file_name("")), |then| then != now);
            if is_saved || self.latest.is_none() {
                saved.push(path);
            }
        }
        let newest = saved
            .into_iter()
            .max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let moved = newest.is_some() && newest != self.latest;
        self.latest = newest.or(self.latest.take());
        moved
    }

    /// The latest source if it is a solution, and otherwise its problem's main one.
    pub fn target(&self, loader: &Loader) -> Result<Target> {
        let latest = self.latest.as_ref().ok_or_else(|| {
            usage!("there is no problem yet; `judge listen` and `judge new NAME` make them")
        })?;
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

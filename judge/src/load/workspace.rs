//! The user's tree: `problems/` and `testdata/`.
//!
//! A problem that `listen` filed by a pattern lies deeper, and has a name such as `atcoder/abc300/a`.
//! The folder that holds it is its contest.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::files::{as_saved, has_settings, is_litter, parent, same_name, visible_entries};
use super::package::read_text;
use super::{Settings, formats};
use crate::model::Languages;
use crate::model::text::{natural_order, slashed};
use crate::sys::files::RealPath;

#[derive(Debug, Clone)]
pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    /// How many parts a problem's name may have.
    pub const DEEPEST: usize = 4;

    /// The nearest folder from `start` upwards that holds `problems/`.
    pub fn around(start: &Path) -> Option<Self> {
        let start = start.real_path().ok()?;
        start
            .ancestors()
            .find(|folder| folder.join("problems").is_dir())
            .map(|root| Self { root: root.into() })
    }

    pub fn problems(&self) -> PathBuf {
        self.root.join("problems")
    }

    pub fn testdata(&self) -> PathBuf {
        self.root.join("testdata")
    }

    /// Its last line names the contest that was received last.
    pub fn contest_file(&self) -> PathBuf {
        self.problems().join(".contest")
    }

    /// The folders in `problems/`, and the deeper ones that are problems.
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        let top = visible_entries(&self.problems())?.into_iter().filter(|path| path.is_dir());
        Ok(top
            .flat_map(|folder| [filed_below(&folder, Self::DEEPEST - 1), vec![folder]].concat())
            .collect())
    }

    /// The name that a problem in `folder` has.
    pub fn name_of(&self, folder: &Path) -> String {
        slashed(folder.strip_prefix(self.problems()).unwrap_or(folder)).to_string()
    }

    /// Each folder with a source or settings in it is a problem, and so is each lone source.
    pub fn names(&self, languages: &Languages) -> Result<Vec<String>> {
        let is_source = |path: &PathBuf| languages.of(path).is_some();
        let mut names = BTreeSet::new();
        for path in self.folders()? {
            if has_settings(&path)
                || formats::is_package(&path)
                || visible_entries(&path)?.iter().any(is_source)
            {
                names.insert(self.name_of(&path));
            }
        }
        let lone = visible_entries(&self.problems())?
            .into_iter()
            .filter(|it| is_source(it) && !it.is_dir());
        names.extend(lone.map(|path| self.name_of(&path.with_extension(""))));
        let mut names = Vec::from_iter(names);
        names.sort_by(|a, b| natural_order(a, b));
        Ok(names)
    }

    /// The problem that `typed` names, or all that it could have named.
    pub fn resolve(
        &self,
        typed: &str,
        languages: &Languages,
    ) -> Result<Result<String, Vec<String>>> {
        let (names, contest) = (self.names(languages)?, self.contest());
        let mut known = names.clone();
        let mut aliased = Vec::new();
        let in_contest = contest.map(|contest| format!("{contest}/{typed}")).unwrap_or_default();
        let matching = |fits: &dyn Fn(&str) -> bool| {
            Some(Vec::from_iter(names.iter().filter(|name| fits(name)))).filter(|it| !it.is_empty())
        };
        let by_name = (matching(&|name| same_name(name, &in_contest)))
            .or_else(|| matching(&|name| name == typed))
            .or_else(|| matching(&|name| same_name(name, typed)));
        for name in names.iter().filter(|_| by_name.is_none()) {
            let aliases = Settings::read(&self.problems().join(name).join("problem.toml"))?.aliases;
            aliased.extend(aliases.iter().any(|alias| same_name(alias, typed)).then_some(name));
            known.extend(aliases);
        }
        // A bare letter never means an earlier contest's problem.
        let ends = |name: &str| {
            typed.len() > 2
                && name.match_indices('/').any(|(at, _)| same_name(&name[at + 1..], typed))
        };
        let matches =
            by_name.or(Some(aliased).filter(|it| !it.is_empty())).or_else(|| matching(&ends));
        match matches.unwrap_or_default()[..] {
            [] => Ok(Err(known)),
            [name] => Ok(Ok(name.clone())),
            [first, second, ..] => {
                bail!("`{typed}` could be the problem {first} or {second}; type one of these names")
            }
        }
    }

    /// Whether typing `name` would give a problem of the present contest instead.
    pub fn is_shadowed(&self, name: &str) -> bool {
        self.contest().is_some_and(|contest| self.problems().join(contest).join(name).is_dir())
    }

    /// The name of the problem whose sources or cases `path` is among.
    pub fn owner(&self, path: &Path) -> Option<String> {
        let path = path.real_path().ok()?;
        let inside =
            path.strip_prefix(self.problems()).or(path.strip_prefix(self.testdata())).ok()?;
        let first = Path::new(inside.iter().next()?);
        let mut starts =
            (1..=Self::DEEPEST).map(|parts| PathBuf::from_iter(inside.iter().take(parts)));
        if let Some(filed) = starts.find(|start| has_settings(&self.problems().join(start))) {
            return Some(self.name_of(&filed));
        }
        let is_contest = |folder: &Path| !filed_below(folder, Self::DEEPEST - 1).is_empty();
        if path.is_dir() && is_contest(&self.problems().join(inside)) {
            return None;
        }
        let name =
            if first == inside && path.is_file() { first.file_stem()? } else { first.as_os_str() };
        let name = name.to_string_lossy();
        // `testdata/two-words` holds the cases of `problems/two_words`.
        let problems = visible_entries(&self.problems()).ok()?;
        let stems = problems.iter().filter_map(|path| {
            if path.is_dir() { path.file_name() } else { path.file_stem() }?.to_str()
        });
        let alike = stems.filter(|stem| same_name(stem, &name)).min_by_key(|stem| *stem != name);
        Some(alike.unwrap_or(&name).to_owned())
    }

    /// The folder or zip with a problem's cases, or where that folder would be.
    pub fn tests(&self, name: &str) -> PathBuf {
        let usual = as_saved(&self.testdata()).join(name);
        let is_alike = |path: &PathBuf| {
            let found = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            same_name(
                found.strip_suffix(".zip").unwrap_or(&found),
                name.rsplit('/').next().unwrap_or(name),
            )
        };
        let alike = || {
            visible_entries(parent(&usual))
                .ok()?
                .into_iter()
                .find(|it| *it != usual && is_alike(it))
        };
        // The empty folder that `new` makes must not hide a zip that is put beside it.
        let is_empty = || fs::read_dir(&usual).is_ok_and(|mut entries| entries.next().is_none());
        if usual.exists() && !is_empty() { usual } else { alike().unwrap_or(usual) }
    }

    /// The one that the user stands in, or else the one that was received last.
    fn contest(&self) -> Option<String> {
        let here = Path::new(".").real_path().ok()?;
        if here.starts_with(self.problems()) && here != self.problems() {
            let Some(problem) = self.owner(&here) else { return Some(self.name_of(&here)) };
            return problem.rsplit_once('/').map(|(contest, _)| contest.into());
        }
        let file = Some(self.contest_file()).filter(|file| file.exists())?;
        Some(read_text(&file).ok()??.lines().last()?.trim().to_owned()).filter(|it| !it.is_empty())
    }
}

/// The folders with a `problem.toml`, at most `depth` below `folder`, unless that is a problem itself.
fn filed_below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let is_build_folder = folder.ends_with("target") || folder.ends_with("node_modules");
    if depth == 0 || is_build_folder || has_settings(folder) || formats::is_package(folder) {
        return Vec::new();
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let inner = entries
        .filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()) && !is_litter(&it.file_name()));
    let filed = |path: PathBuf| {
        if has_settings(&path) { vec![path] } else { filed_below(&path, depth - 1) }
    };
    inner.flat_map(|entry| filed(entry.path())).collect()
}

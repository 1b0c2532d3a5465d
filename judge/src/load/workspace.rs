//! The user's tree: `problems/` and `testdata/`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::files::{same_name, visible_entries};
use super::{Settings, formats};
use crate::model::Languages;
use crate::model::text::natural_order;
use crate::sys::files::RealPath;

#[derive(Debug, Clone)]
pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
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

    /// Each folder with a source or settings in it is a problem, and so is each lone source.
    pub fn names(&self, languages: &Languages) -> Result<Vec<String>> {
        let is_source = |path: &PathBuf| languages.of(path).is_some();
        let mut names = BTreeSet::new();
        for path in visible_entries(&self.problems())? {
            let name = match path.is_dir() {
                true if path.join("problem.toml").exists()
                    || formats::is_package(&path)
                    || visible_entries(&path)?.iter().any(is_source) =>
                {
                    path.file_name()
                }
                false if is_source(&path) => path.file_stem(),
                _ => None,
            };
            names.extend(name.map(|name| name.to_string_lossy().into_owned()));
        }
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
        let names = self.names(languages)?;
        let mut matches: Vec<&String> = names.iter().filter(|name| *name == typed).collect();
        let mut known = names.clone();
        if matches.is_empty() {
            matches.extend(names.iter().filter(|name| same_name(name, typed)));
        }
        if matches.is_empty() {
            for name in &names {
                let aliases =
                    Settings::read(&self.problems().join(name).join("problem.toml"))?.aliases;
                matches.extend(aliases.iter().any(|alias| same_name(alias, typed)).then_some(name));
                known.extend(aliases);
            }
        }
        match matches[..] {
            [] => Ok(Err(known)),
            [name] => Ok(Ok(name.clone())),
            [first, second, ..] => {
                bail!("`{typed}` could be the problem {first} or {second}; type one of these names")
            }
        }
    }

    /// The name of the problem whose sources or cases `path` is among.
    pub fn owner(&self, path: &Path) -> Option<String> {
        let path = path.real_path().ok()?;
        let inside =
            path.strip_prefix(self.problems()).or(path.strip_prefix(self.testdata())).ok()?;
        let first = Path::new(inside.iter().next()?);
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
        let usual = self.testdata().join(name);
        let is_alike = |path: &PathBuf| {
            let found = path.file_name().unwrap_or_default().to_string_lossy();
            same_name(found.strip_suffix(".zip").unwrap_or(&found), name)
        };
        let alike = || visible_entries(&self.testdata()).ok()?.into_iter().find(is_alike);
        if usual.exists() { usual } else { alike().unwrap_or(usual) }
    }
}

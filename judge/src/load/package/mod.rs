//! What the formats of contest packages have in common: being found, and being a stranger's.

mod find;
mod links;
mod programs;
mod targets;
mod twins;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use find::{around, below, is_archive, is_package, within};
pub(super) use programs::Programs;
pub use targets::solution_in;

use super::{Settings, icpc, polygon};
use crate::check::{Content, Tidy};
use crate::model::{Data, MIB, Problem, Trust};

/// Where a package is.
#[derive(Debug, Clone)]
pub struct Package {
    pub root: PathBuf,
    /// What the user calls `root`: for a zip, not its copy in the cache.
    pub shown: PathBuf,
}

impl Package {
    pub fn name(&self) -> String {
        let path = self.shown.canonicalize().unwrap_or_else(|_| self.shown.clone());
        let name = if path.is_file() { path.file_stem() } else { path.file_name() };
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// `settings` choose the languages. Only `flags` override what the package itself states.
    pub fn load(&self, settings: &Settings, flags: &Settings) -> Result<Problem> {
        let load = || {
            let languages = programs::languages(settings)?;
            let mut problem = Problem::new(
                &self.name(),
                self.root.clone(),
                Trust::Untrusted(Vec::new()),
                languages,
            );
            match self.root.join(polygon::MARKER).is_file() {
                true => polygon::load(self, &mut problem)?,
                false => icpc::load(self, &mut problem, settings.language.as_deref())?,
            }
            twins::unify(&mut problem.cases);
            obey(&mut problem, flags)?;
            Ok(problem)
        };
        load().map_err(|error: anyhow::Error| {
            let (root, shown) = (self.root.to_string_lossy(), self.shown.to_string_lossy());
            anyhow::anyhow!(format!("{error:#}").replace(&*root, &shown))
        })
    }

    /// The name of one of its files in reports.
    pub(super) fn label(&self, path: &Path) -> String {
        let whole = self.shown.join(path.strip_prefix(&self.root).unwrap_or(path));
        whole.strip_prefix(".").unwrap_or(&whole).display().to_string()
    }

    pub(super) fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }
}

fn obey(problem: &mut Problem, flags: &Settings) -> Result<()> {
    Settings::merge(&[flags])?.apply_to(problem)?;
    if flags.time_limit.is_some() {
        problem.timing = None;
        problem.safety_margin.iter_mut().for_each(|margin| margin.binding = false);
    }
    if flags.checker.is_some() {
        for case in &mut problem.cases {
            let rules = std::sync::Arc::make_mut(&mut case.rules);
            (rules.comparison, rules.checker_arguments) = (None, Vec::new());
        }
    }
    Ok(())
}

/// A settings file, in whichever encoding it was saved. `None` if there is none.
pub(super) fn read_text(path: &Path) -> Result<Option<String>> {
    const LARGEST: u64 = 16 * MIB;
    if !path.exists() {
        return Ok(None);
    }
    let is_plain = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST);
    ensure!(is_plain, "{} is not a text file of at most 16 MB", path.display());
    let content = Content::open(&Data::File(path.into()))?;
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut Tidy::new(&content)?, &mut bytes)
        .with_context(|| format!("cannot read {}", path.display()))?;
    // Authors' names come in Latin-1 too, and no setting depends on them.
    Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
}

//! Links that Git has checked out as text, as it does on Windows: small files that hold nothing but
//! the path of their target, without a line end.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use crate::sys::files::RealPath;

const LONGEST: u64 = 260;
const MOST_STEPS: usize = 40;

/// The absolute path of each, with the file that it stands for.
#[derive(Default)]
pub struct TextLinks(Arc<BTreeMap<PathBuf, PathBuf>>);

impl TextLinks {
    pub fn insert(&mut self, link: &Path, target: &Path) -> Result<()> {
        Arc::make_mut(&mut self.0).insert(path::absolute(link)?, target.into());
        Ok(())
    }

    /// The file that `path` stands for, which is nearly always `path`.
    pub fn follow(&self, path: &Path) -> PathBuf {
        let target = path::absolute(path).ok().and_then(|path| self.0.get(&path));
        target.map_or(path, |target| target).into()
    }

    pub fn all(&self) -> Arc<BTreeMap<PathBuf, PathBuf>> {
        self.0.clone()
    }
}

/// The file that `path` leads to in the end, if it is such a link.
pub fn target(path: &Path) -> Result<Option<PathBuf>> {
    let mut steps = std::iter::successors(step(path), |link| step(link));
    let Some(last) = steps.by_ref().take(MOST_STEPS).last() else { return Ok(None) };
    let link = format!("{} is a link that was checked out as text", path.display());
    ensure!(steps.next().is_none(), "{link}, and leads in a circle");
    match last.real_path() {
        Ok(target) if target.is_file() => Ok(Some(target)),
        Ok(_) => {
            bail!("{link}, and stands for a folder; put a copy of {} in its place", last.display())
        }
        Err(_) => bail!("{link}, and its target {} is missing", last.display()),
    }
}

/// An input may be a path too. So a link must lead to a file of its own kind, which either exists
/// or lies above.
fn step(link: &Path) -> Option<PathBuf> {
    link.metadata().ok().filter(|file| file.is_file() && file.len() <= LONGEST)?;
    let text = fs::read_to_string(link).ok().filter(|text| !text.contains(char::is_control))?;
    let target =
        link.with_file_name("").join(Some(Path::new(&text)).filter(|it| it.is_relative())?);
    let is_case_part = |path: &Path| path.extension().is_some_and(|it| it == "in" || it == "ans");
    let is_alike = match link.extension() {
        None => target.extension().is_none() && text.contains('/') && target.exists(),
        own => own == target.extension() || (is_case_part(link) && is_case_part(&target)),
    };
    let is_named =
        Path::new(&text).file_name().is_some() && link.file_name() != Some(text.as_ref());
    (is_alike && is_named && (target.exists() || text.starts_with("../"))).then_some(target)
}

//! Keeps a package's symlinks from handing the user's own files to its programs.
//!
//! The formats want links to stay inside the package, but real contests share headers between
//! problems. So a link may reach the rest of the contest: the Git repository that holds the
//! package, or else the folder that holds it. It may never reach a hidden file there. A C or
//! C++ header may be anywhere, since a downloaded tree has no repository to tell where it ends.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::text_links::{self, TextLinks};
use crate::sys::files::RealPath;

/// More than this are links that multiply.
const MOST_FILES: usize = 1_000_000;

/// Checks the links in and below `parts` of the package. Returns where those that leave it lead.
/// Those that were checked out as text are added to `as_text`.
pub fn check(root: &Path, parts: &[PathBuf], as_text: &mut TextLinks) -> Result<Vec<PathBuf>> {
    let root = root.real_path()?;
    let contest = contest_of(&root);
    let mut outside = Vec::new();
    let walks = parts.iter().flat_map(|part| WalkDir::new(part).follow_links(true));
    for (seen, entry) in walks.enumerate() {
        ensure!(seen < MOST_FILES, "{} holds more than {MOST_FILES} files", root.display());
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => match (error.path(), error.loop_ancestor()) {
                (Some(link), Some(_)) => bail!("{} is a symlink loop; remove it", link.display()),
                // What cannot be read is reported by whoever needs it.
                _ => continue,
            },
        };
        let (path, is_link) = (entry.path(), entry.path_is_symlink());
        let target = match is_link {
            true => path.real_path().ok(),
            false => text_links::target(path)?,
        };
        let Some(target) = target else { continue };
        if !is_link {
            as_text.insert(path, &target)?;
        }
        if !target.starts_with(&root) {
            let is_open = target.strip_prefix(contest).is_ok_and(|rest| {
                !rest.as_os_str().is_empty()
                    && !rest.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
            });
            ensure!(
                is_open || is_header(&target),
                "the link {} leads out of the contest, to {}; if you trust it, put a copy in its place",
                path.display(),
                target.display()
            );
            outside.push(target);
        }
    }
    Ok(outside)
}

fn is_header(path: &Path) -> bool {
    path.is_file()
        && path.extension().is_some_and(|extension| extension == "h" || extension == "hpp")
}

/// The user's home is no contest, and neither is anything above it.
fn contest_of(root: &Path) -> &Path {
    let home = env::home_dir().and_then(|home| home.real_path().ok()).unwrap_or("/".into());
    let above = || root.ancestors().take_while(|folder| !home.starts_with(folder));
    above().find(|folder| folder.join(".git").exists()).or(above().nth(1)).unwrap_or(root)
}

//! The files of a task that its generators and validators find in their working folder.
//!
//! CMS starts a generator in the task's own folder. Here it gets copies, and only of the files that
//! it seems to use, because a change to any of them makes its inputs anew.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::load::files::{entries_where, parent, visible_entries};
use crate::load::graders;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Package, inside};
use crate::sys::files::RealPath;

/// By their paths from the task's folder.
pub type Files = BTreeMap<PathBuf, PathBuf>;

/// What task-maker puts beside every generator and validator.
pub fn bounds(root: &Path) -> Vec<PathBuf> {
    let stored = |name| Some(root.join("gen").join(name)).filter(|path| path.is_file());
    let bounds = Vec::from_iter(["constraints.yaml", "limiti.yaml"].into_iter().filter_map(stored));
    let list = stored("GEN").filter(|_| !bounds.is_empty());
    bounds.into_iter().chain(list).collect()
}

pub fn named_in_arguments(
    package: &Package,
    arguments: &[String],
    programs: &mut PackagePrograms,
) -> Result<Files> {
    let paths = arguments.iter().flat_map(|argument| inside(&package.root, argument));
    let paths = Vec::from_iter(paths.filter(|path| path.is_file()));
    programs.check_links_to(package, &paths)?;
    Ok(paths.iter().map(|path| entry(package, path, programs)).collect())
}

/// Each file and folder at the top of the task that the generator, or a source beside it, names.
/// Old Italian generators cut their samples out of the statement in `testo/`.
pub fn named_in_sources(
    package: &Package,
    generator: &Path,
    programs: &PackagePrograms,
) -> Result<Files> {
    let is_source = |path: &Path| programs.languages.of(path).is_some() || graders::is_header(path);
    let sources = entries_where(parent(generator), is_source)?;
    let text = String::from_iter(sources.iter().flat_map(|path| programs.texts(path)));
    let is_named = |path: &PathBuf| {
        let name = package.relative(path);
        // A folder's name alone is more often that of a variable.
        let ends: &[&str] = if path.is_dir() { &["/", "\"", "'"] } else { &[""] };
        !["input", "output"].contains(&&*name)
            && ends.iter().any(|end| text.contains(&format!("{name}{end}")))
    };
    // Nothing has checked the links in these folders, so none may lead out of the task.
    let root = package.root.real_path()?;
    let is_own =
        |path: &PathBuf| path.real_path().is_ok_and(|it| it.is_file() && it.starts_with(&root));
    let named = visible_entries(&package.root)?.into_iter().filter(is_named);
    let below = named.flat_map(|top| WalkDir::new(top).follow_root_links(false)).flatten();
    let paths = below.map(walkdir::DirEntry::into_path).filter(is_own);
    Ok(paths.map(|path| entry(package, &path, programs)).collect())
}

fn entry(package: &Package, path: &Path, programs: &PackagePrograms) -> (PathBuf, PathBuf) {
    (package.relative(path).into(), programs.links.follow(path))
}

//! Finds packages: as folders, as zips, and in a contest's tree.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::ZipArchive;

use super::archive;
use super::files::{is_litter, shorten};
use super::formats::{is_package, lists_package};
use super::package::Package;
use crate::cache::Cache;
use crate::model::text::natural_order;

/// How many folders may lie between a tree's top and its packages.
const DEEPEST: usize = 4;

/// Tools that contests keep in their trees, with example packages of their own.
const NOT_OF_THE_CONTEST: [&str; 3] = ["testdata_tools", "node_modules", "target"];

/// The package among whose files `path` is.
pub fn around(path: &Path) -> Option<Package> {
    // Not the canonical path: a solution may be a link to another package's.
    let absolute = std::path::absolute(path).ok()?;
    let written = path.ancestors().filter(|above| !above.as_os_str().is_empty());
    let found = written.chain(absolute.ancestors()).take_while(|above| !above.ends_with(".."));
    let root = found.into_iter().find(|above| is_package(above))?;
    let root = shorten(root);
    Some(Package { shown: root.clone(), root })
}

/// The package that `path` is, or else those below it.
pub fn below(path: &Path, cache: &Cache) -> Result<Vec<Package>> {
    within(path, DEEPEST, cache)
}

pub fn within(path: &Path, depth: usize, cache: &Cache) -> Result<Vec<Package>> {
    let mut found = Vec::new();
    search(path, path, depth, cache, &mut found)?;
    Ok(found)
}

fn search(
    path: &Path,
    shown: &Path,
    depth: usize,
    cache: &Cache,
    found: &mut Vec<Package>,
) -> Result<()> {
    let is_folder = path.is_dir();
    if is_folder && is_package(path) {
        found.push(Package { root: path.into(), shown: shown.into() });
    } else if is_zipped(path) {
        search(&archive::unpack(path, cache)?, shown, depth, cache, found)?;
    } else if is_folder && depth > 0 {
        for entry in folders_and_archives(path) {
            let name = entry.file_name().unwrap_or_default();
            let is_export = is_archive(&entry) && is_package(&entry.with_extension(""));
            if !is_export && !NOT_OF_THE_CONTEST.iter().any(|other| name == *other) {
                search(&entry, &shown.join(name), depth - 1, cache, found)?;
            }
        }
    }
    Ok(())
}

/// Every `--tests` folder is searched, so its thousands of cases must cost next to nothing here.
fn folders_and_archives(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !is_litter(&entry.file_name()));
    let mut paths: Vec<PathBuf> = visible
        .map(|entry| (entry.file_type().is_ok_and(|kind| kind.is_file()), entry.path()))
        .filter_map(|(is_file, path)| (!is_file || is_archive(&path)).then_some(path))
        .collect();
    paths.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    paths
}

/// Whether `path` is a zip with a package in it. A `.kpp` claims to be one.
fn is_zipped(path: &Path) -> bool {
    let is_listed = || -> Option<bool> {
        let archive = ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
        let names: Vec<String> =
            archive.file_names().flatten().map(|name| name.replace('\\', "/")).collect();
        Some(lists_package(&names))
    };
    is_archive(path) && (path.extension() == Some("kpp".as_ref()) || is_listed() == Some(true))
}

pub fn is_archive(path: &Path) -> bool {
    let named = |wanted| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
    (named("zip") || named("kpp")) && path.is_file()
}

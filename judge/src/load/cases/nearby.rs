//! Looks for the cases of a source that belongs to no workspace's problem.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::discover::{among, discover, is_numbered};
use super::pairing;
use crate::cache::Cache;
use crate::load::Workspace;
use crate::load::files::{same_name, shorten, visible_entries};
use crate::model::text::natural_order;
use crate::model::{Case, Problem};
use crate::sys::files::RealPath;

const USUAL: [&str; 10] = [
    "tests",
    "test",
    "testdata",
    "testcases",
    "test-cases",
    "cases",
    "samples",
    "sample",
    "examples",
    "data",
];

/// A place that is named after the problem wins. Otherwise all the usual places count together.
pub fn find(problem: &mut Problem, cache: &Cache) -> Result<()> {
    let (name, folder) = (problem.name.clone(), problem.folder.clone());
    let entries = visible_entries(&folder)?;
    let usual: Vec<PathBuf> = entries
        .iter()
        .filter(|path| USUAL.iter().any(|usual| is_called(path, usual)))
        .cloned()
        .collect();
    let testdata = Workspace::around(&folder).map(|workspace| workspace.testdata());
    let inside: Vec<Vec<PathBuf>> =
        usual.iter().chain(&testdata).map(|place| visible_entries(place)).collect::<Result<_>>()?;
    for place in inside.iter().flatten().chain(&entries).filter(|path| is_called(path, &name)) {
        (problem.tests, problem.cases) =
            (shorten(place), discover(&shorten(place), problem, cache)?);
        if !problem.cases.is_empty() {
            return Ok(());
        }
    }

    // A numbered folder is a case, unless it holds a source: then it is another problem.
    let is_case_folder = |path: &Path| {
        is_numbered(&path.file_name().unwrap_or_default().to_string_lossy())
            && visible_entries(path).is_ok_and(|files| {
                files.len() == 2
                    && files
                        .iter()
                        .all(|file| file.is_file() && problem.languages.of(file).is_none())
            })
    };
    let beside = entries
        .iter()
        .filter(|path| !path.is_dir() || pairing::is_side_folder(path) || is_case_folder(path));
    let mut found =
        vec![(shorten(&folder), among(&folder, beside, &|case| belongs_to(case, &name))?)];
    // A workspace's `testdata/` holds other problems' cases.
    for place in usual.iter().filter(|place| place.real_path().ok() != testdata) {
        found.push((shorten(place), discover(&shorten(place), problem, cache)?));
    }
    found.retain(|(_, cases)| !cases.is_empty());
    problem.tests =
        found.first().map_or_else(|| shorten(&folder.join("tests")), |(place, _)| place.clone());
    let several = found.len() > 1;
    for (place, cases) in found {
        let group = place
            .file_name()
            .filter(|_| several && place != shorten(&folder))
            .map(|name| format!("{}/", name.display()));
        let named = cases
            .into_iter()
            .map(|case| Case { name: group.clone().unwrap_or_default() + &case.name, ..case });
        problem.cases.extend(named);
    }
    problem.cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(())
}

/// A folder called `name`, or a zip.
fn is_called(path: &Path, name: &str) -> bool {
    let found = path.file_name().unwrap_or_default().to_string_lossy();
    if path.is_dir() { same_name(&found, name) } else { same_name(&found, &format!("{name}.zip")) }
}

/// `a1`, `a.2` and `A_3` belong to `a`; `ab1` does not, and `p12` does not belong to `p1`.
fn belongs_to(case: &str, name: &str) -> bool {
    let joins = |next: char| {
        next.is_alphabetic()
            || (next.is_ascii_digit() && name.ends_with(|c: char| c.is_ascii_digit()))
    };
    case.to_lowercase()
        .strip_prefix(&name.to_lowercase())
        .is_some_and(|rest| !rest.starts_with(joins))
}

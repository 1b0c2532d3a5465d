//! Finds the files of a problem that an export has neither carried over nor named.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::load::{is_litter, visible_entries};
use crate::model::Problem;
use crate::sys::files::RealPath;

const CASE_EXTENSIONS: [&str; 6] = ["in", "out", "ans", "a", "txt", "yaml"];

/// `used` are real paths.
pub fn files(problem: &Problem, used: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let Problem { folder, tests, solutions, .. } = problem;
    let mut left = Vec::new();
    // The folder of a loose source holds other problems too.
    if !solutions.is_empty() {
        find(problem, used, folder, &mut left);
    }
    // Equal texts share one path, so a case's own files cannot be told by whether they were used.
    let is_extra = |path: &Path| {
        path.extension()
            .is_some_and(|found| !CASE_EXTENSIONS.iter().any(|it| found.eq_ignore_ascii_case(it)))
            && !used.contains(&path.real_path().unwrap_or_default())
    };
    let beside_cases = WalkDir::new(tests).min_depth(1).sort_by_file_name().into_iter().flatten();
    let beside_cases = beside_cases
        .filter(|it| tests != folder && !it.file_type().is_dir() && !is_litter(it.file_name()));
    left.extend(beside_cases.map(|it| it.into_path()).filter(|path| is_extra(path)));
    left
}

/// A folder of which nothing was used counts as one.
fn find(problem: &Problem, used: &BTreeSet<PathBuf>, folder: &Path, left: &mut Vec<PathBuf>) {
    let Problem { read_from, tests, .. } = problem;
    for path in visible_entries(folder).unwrap_or_default() {
        let real = path.real_path().unwrap_or_default();
        let is_setting = path.is_file()
            && (path.ends_with("submissions.yaml")
                || read_from.iter().any(|it| it.file_name() == path.file_name()));
        match used.range(real.clone()..).next().filter(|it| it.starts_with(&real)) {
            _ if is_setting || path == *tests => {}
            None => left.push(path),
            Some(first) if *first != real && !path.is_symlink() => find(problem, used, &path, left),
            Some(_) => {}
        }
    }
}

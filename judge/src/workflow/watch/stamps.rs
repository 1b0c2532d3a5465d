//! Which files a verdict depends on, and whether they are still the same.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use crate::load::{Target, is_litter, visible_entries};
use crate::model::Problem;
use crate::sys::files::{Stamp, stamp};

/// Files are dated by a clock that may lag by this much.
const CLOCK_TICK: Duration = Duration::from_millis(20);

/// A file that is missing has a stamp too, so that its coming is noticed.
#[derive(Default)]
pub struct Stamps(BTreeMap<PathBuf, Option<Stamp>>);

impl Stamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(
            paths.into_iter().map(|path| (stamp(&path), path)).map(|(s, path)| (path, s)).collect(),
        )
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn changed(&self) -> bool {
        self.0.iter().any(|(path, then)| stamp(path) != *then)
    }

    /// A file that `earlier` did not know has changed if it was written after `since`.
    pub fn differs_from(&self, earlier: &Self, since: SystemTime) -> bool {
        let is_fresh = |file: Stamp| file.changed() + CLOCK_TICK >= since;
        self.0.iter().any(|(path, now)| {
            earlier.0.get(path).map_or_else(|| now.is_some_and(is_fresh), |then| then != now)
        })
    }
}

/// The programs, the cases and the settings.
pub fn named_files(Target { problem, solutions, .. }: &Target) -> BTreeSet<PathBuf> {
    let programs = solutions.iter().map(|solution| &solution.program).chain(problem.rules.jury());
    let sources = programs.flat_map(|program| files_at(&program.path));
    let texts = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    let cases = texts.filter_map(|text| text.path().map(Into::into));
    let others = problem.read_from.iter().flat_map(|path| files_at(path));
    sources.chain(cases).chain(others).flat_map(path::absolute).collect()
}

/// `path`, or if it is a folder the files in it, without what editors leave there.
fn files_at(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_kept = |file: &DirEntry| !is_litter(file.file_name());
    let below = WalkDir::new(path).min_depth(1).into_iter().flatten().filter(is_kept);
    below.map(DirEntry::into_path).chain([path.into()]).filter(|path| !path.is_dir())
}

/// Those that hold `files` or what they link to, and those where a new case could appear. One that
/// is not there yet is stood in for by the nearest that is.
pub fn folders(files: &Stamps, problem: &Problem) -> BTreeSet<PathBuf> {
    let linked =
        files.paths().filter(|path| path.is_symlink()).flat_map(|path| path.canonicalize());
    let mut folders: BTreeSet<PathBuf> = files
        .paths()
        .cloned()
        .chain(linked)
        .filter_map(|path| Some(path.parent()?.into()))
        .collect();
    for place in [&problem.folder, &problem.tests].into_iter().flat_map(path::absolute) {
        folders.extend(visible_entries(&place).into_iter().flatten().filter(|path| path.is_dir()));
        folders.insert(place);
    }
    let existing =
        |folder: &PathBuf| folder.ancestors().find(|path| path.is_dir())?.canonicalize().ok();
    folders.iter().filter_map(existing).collect()
}

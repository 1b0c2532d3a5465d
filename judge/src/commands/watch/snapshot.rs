//! What the last round was started on, and whether that is still the same.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::cache::Dependencies;
use crate::load::{Target, TargetKind, is_main, visible_entries};
use crate::model::Problem;
use crate::pipeline::dependencies;
use crate::sys::files::{RealPath, stamp};

/// Files are dated by a clock that may lag by this much.
const CLOCK_TICK: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Snapshot {
    /// What the problem names: sources, cases and settings.
    named: BTreeSet<PathBuf>,
    included: BTreeSet<PathBuf>,
    /// Both of those.
    files: Dependencies,
    /// Where a new file could matter.
    folders: Dependencies,
    /// Why nothing could be loaded.
    load_error: Option<String>,
    /// Whether nothing changed around the last load. If not, that load may have missed a file.
    is_settled: bool,
}

impl Snapshot {
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.folders.paths().map(Into::into)
    }

    /// Cheaper than loading the problem to find out.
    pub fn may_be_outdated(&self, included: &BTreeSet<PathBuf>) -> bool {
        let is_unknown = !self.is_settled || self.named.is_empty() || self.load_error.is_some();
        is_unknown
            || !included.is_subset(&self.included)
            || !self.files.hold()
            || !self.folders.hold()
    }

    /// Returns whether the round that `started` then is out of date.
    pub fn update(
        &mut self,
        loaded: Result<&Target, &anyhow::Error>,
        included: BTreeSet<PathBuf>,
        started: SystemTime,
    ) -> bool {
        let load_error = loaded.err().map(|error| format!("{error:#}"));
        let due = std::mem::replace(&mut self.load_error, load_error) != self.load_error;
        let Ok(Target { problem, solutions, kind }) = loaded else { return due };
        // An edit of another `main.*` may make that one the solution.
        let mains = (problem.solutions.iter())
            .filter(|it| *kind == TargetKind::Problem && is_main(&it.program.path));
        let programs =
            solutions.iter().chain(mains).map(|it| &it.program).chain(problem.rules.jury());
        let mut files = dependencies::of_files(&problem.cases, programs);
        problem.read_from.iter().for_each(|path| dependencies::add_tree(&mut files, path));
        let named: BTreeSet<PathBuf> = files.paths().flat_map(path::absolute).collect();
        included.iter().for_each(|path| files.add_file(path));
        // A header that is new to us has changed if it was written after the round began.
        let is_fresh =
            |path: &PathBuf| stamp(path).is_some_and(|now| now.changed() + CLOCK_TICK >= started);
        let mut new =
            included.difference(&self.included).filter(|path| !self.named.contains(*path));
        let due = due || named != self.named || !self.files.hold() || new.any(is_fresh);
        let before = std::mem::replace(&mut self.folders, folders(&files, problem));
        self.is_settled = !due && before.hold();
        (self.named, self.included, self.files) = (named, included, files);
        due
    }
}

/// Those that hold `files` or what they link to, and those where a new case could appear. One that
/// is not there yet is stood in for by the nearest that is.
fn folders(files: &Dependencies, problem: &Problem) -> Dependencies {
    let linked = files.paths().filter(|path| path.is_symlink()).flat_map(Path::real_path);
    let all = files.paths().flat_map(path::absolute).chain(linked);
    let mut folders: BTreeSet<PathBuf> =
        all.filter_map(|path| Some(path.parent()?.into())).collect();
    for place in [&problem.folder, &problem.tests].into_iter().flat_map(path::absolute) {
        folders.extend(visible_entries(&place).into_iter().flatten().filter(|path| path.is_dir()));
        folders.insert(place);
    }
    let existing =
        |folder: &PathBuf| folder.ancestors().find(|path| path.is_dir())?.real_path().ok();
    let mut found = Dependencies::default();
    folders.iter().filter_map(existing).for_each(|folder| found.add_file(&folder));
    found
}

//! What the formats of contest packages have in common. A package's code is never trusted.

mod links;
pub mod programs;
pub mod text_links;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub use text_links::TextLinks;

use super::files::{as_saved, read_tidy};
use crate::model::text::{clip, slashed, stays_inside};
use crate::model::{Case, Expectation, MissingTexts, Problem, Program, Solution, Validator};
use crate::sys::files::RealPath;

/// Tells whether a folder or a zip holds a file, or with a last `/` a folder, of that name.
pub type Holds<'a> = &'a dyn Fn(&str) -> bool;

/// Where a package is.
#[derive(Debug, Clone)]
pub struct Package {
    pub root: PathBuf,
    /// What the user calls `root`: for a zip, not its copy in the cache.
    pub shown: PathBuf,
}

impl Package {
    pub fn name(&self) -> String {
        let path = self.shown.real_path().unwrap_or_else(|_| self.shown.clone());
        let name = if path.is_file() { path.file_stem() } else { path.file_name() };
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The name of one of its files in reports.
    pub fn label(&self, path: &Path) -> String {
        let whole = self.shown.join(path.strip_prefix(&self.root).unwrap_or(path));
        slashed(whole.strip_prefix(".").unwrap_or(&whole))
    }

    pub fn relative(&self, path: &Path) -> String {
        slashed(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// Adds the solution at `path`, or else the reason why it is left out.
    pub fn add_solution(
        &self,
        path: &Path,
        found: Result<(Program, Expectation), String>,
        problem: &mut Problem,
    ) {
        match found {
            Ok((program, expectation)) => {
                problem.solutions.push(Solution { name: self.label(path), program, expectation })
            }
            Err(reason) => problem.omit(self.relative(path), reason),
        }
    }

    /// One that cannot be run is named, and does not keep the solutions from being judged.
    pub fn add_validator(
        &self,
        path: &Path,
        found: Result<Program, String>,
        problem: &mut Problem,
    ) {
        match found {
            Ok(program) => {
                problem.inputs.validators.push(Validator { program, valid_exit_code: 0 })
            }
            Err(reason) => problem.omit(self.relative(path), reason),
        }
    }
}

/// Adds `case`, and notes the texts that it lacks, if any.
pub fn add_case(case: Case, missing: MissingTexts, problem: &mut Problem) {
    if missing.input.is_some() || missing.answer.is_some() {
        problem.missing.insert(case.name.clone(), missing);
    }
    problem.cases.push(case);
}

/// The file below `root` that a package names with `text`.
pub fn inside(root: &Path, text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text.replace('\\', "/"));
    ensure!(
        !text.is_empty() && stays_inside(&path),
        "`{}` is not a path inside the package",
        clip(text, 80)
    );
    Ok(root.join(path))
}

/// A settings file, in whichever encoding and spelling it was saved. `None` if there is none.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    // Authors' names come in Latin-1 too, and no setting depends on them.
    Ok(read_tidy(&as_saved(path), 16)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}

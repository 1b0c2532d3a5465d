//! Gives a program the files and arguments that come with a case.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{Session, TOOL_OUTPUT, feed};
use crate::check::Content;
use crate::model::{Case, Execution, Validator};
use crate::sys::Runner;

impl Session<'_> {
    /// The runner, with nothing in its scratch folder but what `folders` and the case's own hold.
    pub(super) fn fresh_for(&mut self, case: &Case, folders: &[PathBuf]) -> Result<&mut Runner> {
        let runner = self.fresh()?;
        for folder in folders.iter().chain(&case.rules.files) {
            copy_contents(folder, runner.scratch.path())
                .with_context(|| format!("cannot copy {}", folder.display()))?;
        }
        Ok(runner)
    }

    /// Runs `validator`, which this is a session of, on the case's input.
    pub fn validate(&mut self, validator: &Validator, case: &Case) -> Result<Execution> {
        let runner = self.fresh_for(case, &[])?;
        let stdin = feed::stdin(&Content::open(&case.input)?, case.rules.verbatim, runner)?;
        Ok(runner
            .capture(&case.rules.arguments_for(&validator.program.path), Some(stdin), TOOL_OUTPUT)?
            .0)
    }
}

fn copy_contents(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            // An earlier copy may be read-only.
            _ = fs::remove_file(&target);
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

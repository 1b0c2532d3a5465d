//! Where a build finds the user's headers and modules, so that a bundle can hold the same ones.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::builder::Builder;
use super::python::Modules;
use super::recipe::Recipe;
use crate::model::Program;

impl Builder {
    /// From the flags, the environment and `include`. The compiler's own folders are left out.
    pub fn header_folders(&self, program: &Program) -> Result<Vec<PathBuf>> {
        let Some(language) = &program.language else { return Ok(Vec::new()) };
        let Recipe { options, toolchain, .. } = Recipe::new(self, program, language)?;
        let mut folders = options.header_folders();
        folders.retain(|folder| options.include.contains(folder) || !toolchain.has(folder));
        Ok(folders)
    }

    /// From the place of each imported module in its package to its file.
    pub fn python_modules(&self, program: &Program) -> Result<BTreeMap<PathBuf, PathBuf>> {
        let Some(language) = &program.language else { return Ok(BTreeMap::new()) };
        Ok(Modules::of(&Recipe::new(self, program, language)?)?.files)
    }
}

//! Where a build finds the user's headers and modules, so that a bundle can hold the same ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use super::builder::Builder;
use super::command::ask;
use super::python::{Modules, imports};
use super::recipe::Recipe;
use super::template::word;
use crate::model::{Language, Program};

/// Compilers search it unasked, but what lies there the user has installed.
const LOCAL_HEADERS: &str = "/usr/local/include";

const INSTALLED_MODULES: &str = "import sys
from importlib.util import find_spec
sys.path = [folder for folder in sys.path if folder]
for name in sys.argv[1:]:
    spec = name != '__main__' and find_spec(name)
    if spec and '-packages' in str([spec.origin, spec.submodule_search_locations]): print(name)";

impl Builder {
    /// From the flags, the environment and `include`. The compiler's own folders are left out.
    pub fn header_folders(&self, program: &Program) -> Result<Vec<PathBuf>> {
        let Some(language) = &program.language else { return Ok(Vec::new()) };
        let Recipe { options, toolchain, .. } = Recipe::new(self, program, language)?;
        let mut folders = options.header_folders();
        folders.retain(|folder| options.include.contains(folder) || !toolchain.has(folder));
        folders.push(LOCAL_HEADERS.into());
        Ok(folders)
    }

    /// From the place of each imported module in its package to its file.
    pub fn python_modules(&self, program: &Program) -> Result<BTreeMap<PathBuf, PathBuf>> {
        let Some(language) = &program.language else { return Ok(BTreeMap::new()) };
        Ok(Modules::of(&Recipe::new(self, program, language)?)?.files)
    }

    /// The modules that `code` imports and that did not come with Python, such as `numpy`.
    pub fn installed_modules(&self, language: &Language, code: &str) -> Result<Vec<String>> {
        let tool = word(&self.toolchain(language)?.tool)?;
        let names = BTreeSet::from_iter(imports(code));
        let command = [&*tool, "-E", "-c", INSTALLED_MODULES].into_iter().chain(names);
        let found = ask(command.map(String::from).collect(), &self.cancel)?.unwrap_or_default();
        Ok(found.lines().map(String::from).collect())
    }
}

//! The library crates that a Rust solution uses, as Cargo resolved them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Cargo's name for one version of one package.
pub type LibraryId = String;

/// Libraries by the name that code calls them.
pub type Dependencies = BTreeMap<String, LibraryId>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Crates {
    pub libraries: BTreeMap<LibraryId, Library>,
    /// What the solution itself may use.
    pub direct: Dependencies,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Library {
    /// As code spells it, such as `ac_library`.
    pub name: String,
    /// As manifests spell it, such as `ac-library-rs`.
    pub package: String,
    pub version: String,
    pub origin: Origin,
    pub folder: PathBuf,
    /// The file of the top module, usually `src/lib.rs`.
    pub root: PathBuf,
    pub edition: String,
    pub features: BTreeSet<String>,
    pub dependencies: Dependencies,
    /// Its licence, authors and repository, as far as it gives them.
    pub credits: Vec<String>,
    pub is_procedural_macro: bool,
    pub has_build_script: bool,
    /// The version that the online judge has, if it has this crate.
    pub judge_version: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Local,
    Registry,
    Git,
}

impl Crates {
    /// Why a bundle that uses these libraries may fail to compile, the certain causes first.
    pub fn obstacles<'a>(&self, used: impl Iterator<Item = &'a LibraryId>) -> Vec<String> {
        let (mut obstacles, mut editions) = (Vec::new(), Vec::new());
        for library in used.map(|id| &self.libraries[id]) {
            let Library { package, version, edition, .. } = library;
            match &library.judge_version {
                Some(theirs) if theirs.trim_start_matches('=') == version => {}
                Some(theirs) => obstacles.push(format!(
                    "you use `{package}` {version}, but the online judge has {}",
                    theirs.trim_start_matches('=')
                )),
                None if library.is_procedural_macro => obstacles.push(format!(
                    "`{package}` is a procedural macro, which cannot be part of one file"
                )),
                None if library.has_build_script => obstacles.push(format!(
                    "`{package}` has a build script, which the online judge will not run"
                )),
                None => editions.push(format!(
                    "`{package}` is written for edition {edition}, and one file has one edition"
                )),
            }
        }
        if obstacles.is_empty() { editions } else { obstacles }
    }
}

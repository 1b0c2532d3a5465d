//! The library crates that a Rust solution uses, as Cargo resolved them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Cargo's name for one version of one package.
pub type LibraryId = String;

/// Libraries by the name that code calls them.
pub type Externs = BTreeMap<String, LibraryId>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Crates {
    pub libraries: BTreeMap<LibraryId, Library>,
    /// What the solution itself may use.
    pub direct: Externs,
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
    pub dependencies: Externs,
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

impl Library {
    /// Whether it stays a crate, because the online judge has it or no module can do its work.
    pub fn is_external(&self) -> bool {
        self.judge_version.is_some() || self.is_procedural_macro
    }

    /// Why a bundle that uses it may fail to compile.
    pub fn obstacle(&self) -> Option<String> {
        let Self { package, version, edition, .. } = self;
        Some(match self.judge_version.as_ref().map(|theirs| theirs.trim_start_matches('=')) {
            Some(theirs) if theirs == version => return None,
            Some(theirs) => {
                format!("you use `{package}` {version}, but the online judge has {theirs}")
            }
            None if self.is_procedural_macro => format!(
                "`{package}` is a procedural macro, which cannot be part of one file; \
                 name a `--profile` whose judge has it, or do without it"
            ),
            None if self.has_build_script => {
                format!("`{package}` has a build script, which the online judge will not run")
            }
            None => format!(
                "`{package}` does not compile as a module; it may need its own edition, {edition}"
            ),
        })
    }
}

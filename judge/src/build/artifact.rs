//! A program that is ready to run.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::command::{resolve, variables};
use super::copies::Copies;
use super::diagnostics::{CrashReport, diagnostics};
use super::template::{Values, word};
use crate::cache::{Dependencies, Entry};
use crate::model::{Diagnostic, Language, Limits, Purpose, Signature, Words};
use crate::sys::Plan;
use crate::sys::programs::with_stack;

/// What the cache remembers of a build, besides its files.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub main_class: Option<String>,
    pub inputs: Vec<PathBuf>,
    /// From the name of each copy to the user's file.
    pub copies: BTreeMap<PathBuf, PathBuf>,
    pub warnings: String,
    pub notes: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Artifact {
    pub language: Arc<Language>,
    /// Set if it is a class behind a driver.
    pub signature: Option<Signature>,
    /// The user's files that it was made from: the sources, and whatever they include or import.
    pub inputs: Vec<PathBuf>,
    /// What the compiler said about lines of those files.
    pub warnings: String,
    /// What to know before submitting it, such as that it needs an older edition.
    pub notes: Vec<String>,
    pub(super) values: Values,
    /// What the toolchain needs in the environment.
    pub(super) environment: BTreeMap<String, String>,
    /// What it must be able to read, beyond the system.
    pub(super) readable: Vec<PathBuf>,
    pub(super) copies: Copies,
    /// These keep its files in place while they are in use.
    pub(super) _entry: Option<Entry<Record>>,
    pub(super) _classes: Option<TempDir>,
}

impl Artifact {
    pub(super) fn ready(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let mut values = Values::default();
        values.set("binary", word(&path)?);
        let language =
            Arc::new(Language { run: Words(vec!["{binary}".into()]), ..Language::default() });
        let (inputs, readable) = (vec![path.clone()], vec![path]);
        Ok(Self { language, inputs, values, readable, ..Self::default() })
    }

    /// Lists what tells it from any other build: its sources, and the files that were made of them.
    pub fn add_to(&self, found: &mut Dependencies) {
        self.inputs.iter().for_each(|source| found.add_source(source));
        if let Some(Entry { folder, files, .. }) = &self._entry {
            found.add_bytes(folder.as_os_str().as_encoded_bytes());
            files.iter().for_each(|file| found.add_file(file));
        }
    }

    /// A file of its toolchain, by its path below `{home}`, if there is one.
    pub fn toolchain_file(&self, name: &str) -> Option<String> {
        Some(self.values.fill("{home}/") + name).filter(|path| Path::new(path).is_file())
    }

    /// Makes a stack trace speak of the user's files, and not of their copies.
    pub fn relocate(&self, text: &str) -> String {
        self.copies.relocate(text)
    }

    /// The places of its warnings.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        diagnostics(&self.warnings, &self.inputs)
    }

    /// What the stderr of one of its runs tells of a crash.
    pub fn crash(&self, stderr: &str) -> Option<CrashReport> {
        CrashReport::read(&self.relocate(stderr), &self.inputs)
    }

    /// How to run it under `limits`, and what it must be able to read for that.
    pub fn plan(&self, limits: Limits) -> Result<(Plan, Vec<PathBuf>)> {
        let (language, mut values) = (&*self.language, self.values.clone());
        values.set_limits(language, limits);
        let mut plan = Plan::new(resolve(values.expand(&language.run.0))?, limits);
        if let Some(entry) = &self._entry {
            let executable = Path::new(&plan.command[0]);
            if executable.starts_with(&entry.folder) {
                plan.command[0] = word(&with_stack(executable, limits.stack())?)?;
            }
            plan.needs = entry.files.clone();
        }
        let mark = if language.purpose == Purpose::Debugging { "LOCAL" } else { "ONLINE_JUDGE" };
        plan.environment.insert(mark.into(), "1".into());
        // A compiler in an unusual place links against libraries in an unusual place.
        let libraries = variables(|name| name == "LD_LIBRARY_PATH");
        let folders =
            libraries.values().flat_map(env::split_paths).filter(|folder| folder.is_absolute());
        let mut readable = self.readable.clone();
        readable.extend(folders.chain([plan.command[0].clone().into()]));
        plan.environment.extend(libraries.into_iter().chain(self.environment.clone()));
        plan.environment.extend(values.environment(language));
        Ok((plan, readable))
    }
}

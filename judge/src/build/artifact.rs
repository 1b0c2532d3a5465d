//! A program that is ready to run.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::command::{resolve, variables};
use super::sources::relocate;
use super::template::{Values, word};
use crate::cache::Entry;
use crate::model::{Language, Limits, MIB, Signature, Words};
use crate::sys::Plan;

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub main_class: Option<String>,
    /// What the compiler read, the system's headers aside.
    pub inputs: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Artifact {
    pub language: Arc<Language>,
    /// Set if it is a class behind a driver.
    pub signature: Option<Signature>,
    /// The files that it was made from: the sources, and whatever they include.
    pub inputs: Vec<PathBuf>,
    pub(super) values: Values,
    /// What it must be able to read, beyond the system.
    pub(super) readable: Vec<PathBuf>,
    /// The paths of copied sources, each with the original.
    pub(super) copies: Vec<(String, String)>,
    /// Keeps the files in the cache while they are in use.
    pub(super) _entry: Option<Entry<Record>>,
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

    /// Makes a stack trace speak of the user's files, and not of their copies.
    pub fn relocate(&self, text: &str) -> String {
        relocate(text, &self.copies)
    }

    /// How to run it under `limits`, and what it must be able to read for that.
    pub fn plan(&self, limits: Limits) -> Result<(Plan, Vec<PathBuf>)> {
        let mut values = self.values.clone();
        // The JVM refuses more than 1 GB, and Node needs some room beyond what it is told.
        let stack = limits.stack().min(1024 * MIB) / 16 * 15;
        // The JVM itself takes about 40 MB, and garbage alone must not carry it past the limit.
        let memory = limits.memory / MIB;
        values
            .set("memory_mb", memory)
            .set("heap_mb", memory.saturating_sub(44).max(memory / 2))
            .set("stack_kb", stack / 1024);
        values.set_list("run_flags", self.language.run_flags.0.clone());
        let mut plan = Plan::new(resolve(values.expand(&self.language.run.0))?, limits);
        plan.environment.insert("ONLINE_JUDGE".into(), "1".into());
        // A compiler in an unusual place links against libraries in an unusual place.
        let libraries = variables(|name| name == "LD_LIBRARY_PATH");
        let folders =
            libraries.values().flat_map(env::split_paths).filter(|folder| folder.is_absolute());
        let mut readable = self.readable.clone();
        readable.extend(folders.chain([plan.command[0].clone().into()]));
        plan.environment.extend(libraries.into_iter().chain(values.environment(&self.language)));
        Ok((plan, readable))
    }
}

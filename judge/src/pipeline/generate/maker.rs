//! What the making of inputs and the making of answers share.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::build::Artifact;
use crate::cache::{Key, TextStore, sha256};
use crate::check::Content;
use crate::engine::{Engine, JuryError, map_in_order};
use crate::model::{Events, MissingTexts, Problem, Program};
use crate::sys::Cancel;

/// For a generator, and at least this for a solution, which is not being judged here.
pub const TIME: Duration = Duration::from_secs(60);

pub struct TextMaker<'a> {
    pub store: TextStore,
    /// A silent one: these runs are no part of a result.
    pub(super) engine: Engine,
    pub(super) problem: &'a Arc<Problem>,
    pub(super) missing: &'a BTreeMap<String, MissingTexts>,
    events: &'a Events,
    cancel: Cancel,
}

impl<'a> TextMaker<'a> {
    pub fn new(
        engine: &'a Engine,
        problem: &'a Arc<Problem>,
        missing: &'a BTreeMap<String, MissingTexts>,
    ) -> Result<Self> {
        let store = engine.builder.cache.texts(&problem.folder)?;
        let (events, (engine, cancel)) = (&engine.events, engine.silent().cancellable());
        Ok(Self { store, engine, problem, missing, events, cancel })
    }

    /// Does `job` for each of `items` on all cores. The first error ends the others.
    pub fn for_each<I: Sync, T: Send>(
        &self,
        items: &[I],
        job: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let worker = || |index: usize| job(&items[index]);
        map_in_order(self.engine.jobs, items.len(), &self.cancel, worker)
    }

    pub fn report(&self, step: &str) {
        self.events.progress(&format!("making the tests of {}: {step}", self.problem.name));
    }

    /// Stores the input or the answer of `case`, unless the problem promises other bytes.
    pub(super) fn keep(
        &self,
        case: &str,
        text: &Content,
        promised: Option<&str>,
        path: &Path,
    ) -> Result<()> {
        if let Some(promised) = promised
            && sha256(text.reader())? != promised
        {
            let problem = &self.problem.name;
            return Err(JuryError(format!(
                "case {case} of {problem} came out with another SHA-256 than the problem states; \
                 if you have changed its programs, update or remove its file of hashes"
            ))
            .into());
        }
        self.store.put(path, text.reader())
    }
}

/// Adds what decides the output of a program. The compiler and the place of its files do not.
pub fn with_sources(key: Key, program: &Program, artifact: &Artifact) -> Result<Key> {
    let language = program.language.as_ref().map(|it| (&it.id, &it.flags, &it.files));
    let key = key.with(serde_json::to_vec(&(language, &program.constants, &program.entry))?);
    Ok(artifact.inputs.iter().try_fold(key, |key, file| key.with_contents(file))?)
}

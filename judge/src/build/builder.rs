//! What all the builds of one judge share.

use std::env;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::command::output;
use super::precompile::Headers;
use super::toolchain::{Toolchain, Toolchains};
use crate::cache::Cache;
use crate::model::{Ending, Events, Execution, Language, MIB};
use crate::sys::files::free_space;
use crate::sys::{Cancel, Isolation, Plan, Runner};

#[derive(Debug, Clone)]
pub struct Builder {
    pub cache: Cache,
    pub isolation: Isolation,
    pub cancel: Cancel,
    /// For the progress of steps that take far longer than a build.
    pub events: Events,
    toolchains: Arc<Toolchains>,
    pub(super) headers: Arc<Headers>,
}

impl Builder {
    pub fn new(cache: Cache, isolation: Isolation, cancel: Cancel) -> Self {
        let events = Events::new(|_| Ok(()));
        Self {
            cache,
            isolation,
            cancel,
            events,
            toolchains: Arc::default(),
            headers: Arc::default(),
        }
    }

    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        self.toolchains.get(language, &self.cache, &self.cancel)
    }

    /// Starts on the headers that builds could have used, and does not wait for them.
    pub fn precompile_in_background(&self) {
        self.headers.start_missing(&self.cache);
    }

    /// Also returns what it said. A full disk is an error, because it is not the program's fault.
    pub(super) fn run_compiler(&self, plan: &Plan) -> Result<(Execution, String)> {
        let mut runner = Runner::new(plan, &self.cancel)?;
        let (run, mut text) = output(&mut runner, &[])?;
        if run.succeeded() {
            return Ok((run, text));
        }
        // A linker that runs out of room may just crash, and its file is gone by now.
        let is_tight = |folder: &Path| free_space(folder).is_some_and(|free| free < 8 * MIB);
        let (cache, scratch) = (self.cache.root(), runner.scratch.path());
        if text.contains("No space left on device") || is_tight(cache) || is_tight(scratch) {
            let places = format!("{} or {}", cache.display(), env::temp_dir().display());
            let full = std::io::Error::from(std::io::ErrorKind::StorageFull);
            return Err(full).context(format!("cannot build in {places}"));
        }
        if text.trim().is_empty() || !matches!(run.ending, Ending::Exited(_)) {
            text += &format!("the compiler: {}", run.ending);
        }
        Ok((run, text))
    }
}

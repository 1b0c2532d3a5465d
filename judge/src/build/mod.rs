//! Turns a [`Program`] into something that runs, and remembers the result in the cache.

mod artifact;
mod compile;
mod crates;
mod deps;
mod driver;
mod jvm;
mod outline;
mod precompile;
mod sources;
mod template;
mod toolchain;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;

pub use artifact::Artifact;
pub use driver::{RESULT_FILE, is_class};
pub use precompile::{PRECOMPILE_FLAG, precompile};
pub use sources::ENTRY_STEMS;
pub use toolchain::{Toolchain, on_path};

use crate::cache::Cache;
use crate::model::Program;
use crate::sys::{Cancel, Isolation};

/// The compiler's own text. It is the program's fault, where any other error is the judge's.
#[derive(Debug)]
pub struct CompileError(pub String);

impl std::fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for CompileError {}

#[derive(Debug, Clone)]
pub struct Builder {
    pub cache: Cache,
    pub isolation: Isolation,
    pub cancel: Cancel,
    toolchains: Arc<Mutex<HashMap<String, Arc<Toolchain>>>>,
    /// Headers that would have made a build faster.
    wishes: Arc<Mutex<Vec<precompile::Header>>>,
}

impl Builder {
    pub fn new(cache: Cache, isolation: Isolation, cancel: Cancel) -> Self {
        Self { cache, isolation, cancel, toolchains: Arc::default(), wishes: Arc::default() }
    }

    /// Fails with a [`CompileError`] if the program is at fault.
    pub fn build(&self, program: &Program) -> Result<Artifact> {
        if let Some(reason) = &program.refusal {
            return Err(CompileError(reason.to_string()).into());
        }
        match &program.language {
            Some(language) => compile::compile(self, program, language),
            None => Artifact::ready(&program.path),
        }
    }
}

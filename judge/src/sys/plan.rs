//! What a runner runs, and how.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Sandbox, os};
use crate::model::Limits;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    /// The executable's path, then its first arguments.
    pub command: Vec<String>,
    /// `HOME` and `TMPDIR` are the scratch folder unless they are set here.
    pub environment: BTreeMap<String, String>,
    /// The working folder, if it is not the scratch folder.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    /// It waits for another program by design, so whoever connects them decides when it hangs.
    pub interactive: bool,
    /// It forks the real runs and measures them itself, so it is seldom sampled.
    pub is_server: bool,
    /// Bytes kept at each end of stderr.
    pub stderr_kept: usize,
    /// A run that fails while one of these is missing is an error, and no fault of the program.
    pub needs: Vec<PathBuf>,
    pub sandbox: Option<Sandbox>,
}

impl Plan {
    /// A plan with a clean environment and no isolation.
    pub fn new(command: Vec<String>, limits: Limits) -> Self {
        Self {
            command,
            environment: os::programs::clean_environment(),
            folder: None,
            limits,
            interactive: false,
            is_server: false,
            // Enough for a stack trace's first and last lines.
            stderr_kept: 4096,
            needs: Vec::new(),
            sandbox: None,
        }
    }
}

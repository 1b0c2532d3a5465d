//! What a runner runs, and how.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Sandbox;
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
    /// Bytes kept at each end of stderr.
    pub stderr_kept: usize,
    pub sandbox: Option<Sandbox>,
}

impl Plan {
    /// A plan with a clean environment and no isolation.
    pub fn new(command: Vec<String>, limits: Limits) -> Self {
        let environment = [("PATH", "/usr/local/bin:/usr/bin:/bin"), ("LANG", "C.UTF-8")];
        Self {
            command,
            environment: environment.map(|(name, value)| (name.into(), value.into())).into(),
            folder: None,
            limits,
            interactive: false,
            // Enough for a stack trace's first and last lines.
            stderr_kept: 4096,
            sandbox: None,
        }
    }
}

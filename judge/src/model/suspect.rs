//! What `locate` found. This is `suspects` in the `--json` format.

use serde::Serialize;

/// A line that may be at fault.
#[derive(Debug, Clone, Serialize)]
pub struct Suspect {
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The text of that line.
    pub source: String,
    pub reason: String,
    /// A unified diff that makes the solution pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed: Option<Confirmation>,
}

/// What an ordinary build of an edited solution has passed, with its output checked.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Confirmation {
    pub cases: usize,
    pub stress_runs: usize,
}

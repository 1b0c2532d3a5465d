//! What `verify --audit` says of a problem. These types are part of the `--events` format.

use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
pub struct Audit {
    pub problem: String,
    pub checks: Vec<AuditCheck>,
}

#[derive(Debug, Clone, Serialize)]
pub struct AuditCheck {
    /// One word, such as `bounds` or `checker`.
    pub topic: &'static str,
    pub outcome: AuditOutcome,
    pub summary: String,
    /// One for each thing that was found. Each may have several lines.
    pub details: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AuditOutcome {
    Passed,
    /// Worth knowing, and true of many sound problems.
    Note,
    /// Most likely a mistake, but the setter may have meant it.
    Warning,
    /// A mistake, which fails the run.
    Failed,
    Skipped,
}

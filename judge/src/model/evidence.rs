//! What a case read, printed and should have printed. This is `evidence` in the `--json` format.

use serde::{Deserialize, Serialize};

use super::Diagnostic;

/// Bounded excerpts, with invisible characters spelled out. An empty one has nothing to show.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    /// The whole answer beside the whole output, if the case is small.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<FailedTest>,
    /// Only when it is short.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// Only when no difference tells more.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// Whether all of it was asked for, rather than its first and last lines.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stderr_is_whole: bool,
    /// The same with its escape sequences, if it is whole and has any. Not safe to print.
    #[serde(skip)]
    pub raw_stderr: Option<String>,
    /// The user's line that the program named as it crashed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Diagnostic>,
    /// The end of an interaction: `>` marks the solution's lines and `<` the interactor's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub transcript: String,
}

/// The first place where the output leaves the answer. A side that has ended is `None`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Difference {
    pub before: Option<Line>,
    pub expected: Option<Line>,
    pub got: Option<Line>,
}

/// A line, or the part of a long one that matters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub number: u64,
    /// The byte of the whole line at which the difference is, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u64>,
    pub text: String,
}

/// A line of the answer beside the output's. A side that has no such line is `None`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Row {
    pub expected: Option<Line>,
    pub got: Option<Line>,
    pub differs: bool,
}

/// The wrong one of the tests that an input holds.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FailedTest {
    /// From 1.
    pub number: usize,
    pub of: usize,
    /// Where it starts in the input.
    pub line: usize,
    pub input: String,
}

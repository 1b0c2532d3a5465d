//! The verdicts, and the short names that reports and file names use for them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    /// A checker gave some of the points, but not all. It is no pass.
    #[serde(rename = "PC")]
    PartlyCorrect,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "PE")]
    PresentationError,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// A checker or an interactor failed: never the solution's fault, never a pass.
    #[serde(rename = "JE")]
    JudgeError,
    /// The case has no answer to compare with.
    #[serde(rename = "RAN")]
    Ran,
    #[serde(rename = "SKIP")]
    Skipped,
}

impl Verdict {
    /// What a solution can be blamed for.
    pub const FAULTS: [Self; 8] = [
        Self::PartlyCorrect,
        Self::WrongAnswer,
        Self::PresentationError,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
    ];

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::PartlyCorrect => "PC",
            Self::WrongAnswer => "WA",
            Self::PresentationError => "PE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Ran => "RAN",
            Self::Skipped => "SKIP",
        }
    }

    /// Whether it takes a look at the output to find.
    pub fn is_wrong_output(self) -> bool {
        matches!(self, Self::PartlyCorrect | Self::WrongAnswer | Self::PresentationError)
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Ran | Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}

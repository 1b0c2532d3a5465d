//! What was measured of one run of a program, before anyone judges it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Execution {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// An estimate of the bytes of stack in use at the end, if the run was ever sampled.
    pub stack: Option<u64>,
    /// The start and the end of what it wrote there, safe to print.
    pub stderr: String,
    /// The same with its escape sequences intact, if it has any. Not safe to print.
    pub raw_stderr: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Stopped(Stop),
    #[serde(skip_deserializing)]
    Crashed(Crash),
}

/// The system ended the run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Crash {
    pub description: &'static str,
    pub memory_fault: bool,
    /// What a shell would report.
    pub exit_code: i32,
}

/// Why the judge ended a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Time,
    Idle,
    Memory,
    Output,
    /// It and its interactor each waited for the other.
    Deadlock,
    /// It kept its interactor talking for longer than that may run.
    Endless,
    /// The verdict was already known.
    Needless,
}

impl Execution {
    /// What stands for the run when outputs are handed in.
    pub const INSTANT: Self = Self {
        ending: Ending::Exited(0),
        cpu: Duration::ZERO,
        wall: Duration::ZERO,
        memory: 0,
        stack: None,
        stderr: String::new(),
        raw_stderr: None,
    };

    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

impl Ending {
    /// The code for the judge to exit with in the program's place.
    pub fn exit_code(&self) -> i32 {
        match *self {
            Self::Exited(code) | Self::Crashed(Crash { exit_code: code, .. }) => code,
            Self::Stopped(_) => 1,
        }
    }

    /// Whether it touched memory that was not its own, as a stack that overflows does.
    pub fn is_memory_fault(&self) -> bool {
        matches!(self, Self::Crashed(crash) if crash.memory_fault)
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match *self {
            // No program chooses such a code, and a system's codes are listed in hexadecimal.
            Self::Exited(code) if code.unsigned_abs() > 0xFF_FFFF => {
                return write!(formatter, "exited with code {code:#010X}");
            }
            Self::Exited(code) => return write!(formatter, "exited with code {code}"),
            Self::Crashed(crash) => crash.description,
            Self::Stopped(Stop::Output) => "wrote too much",
            Self::Stopped(Stop::Time | Stop::Endless) => "ran out of time",
            Self::Stopped(Stop::Idle | Stop::Deadlock) => "hung",
            Self::Stopped(Stop::Memory) => "ran out of memory",
            Self::Stopped(Stop::Needless) => "was stopped",
        })
    }
}

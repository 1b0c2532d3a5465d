//! Exit codes. Users' scripts rely on them.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use crate::model::{Judgement, UsageError, Verdict};
use crate::ui::console;

/// When several apply, the last in this list wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Passed = 0,
    /// A solution failed, or `stress` found an input.
    Failed = 1,
    /// Bad usage, bad settings, or nothing was checked.
    Usage = 2,
    /// The judge or a checker broke.
    Broken = 3,
    Interrupted = 130,
}

impl Exit {
    /// Prints the error, and says whose it is.
    pub fn report(error: &anyhow::Error) -> Self {
        let usage = error.downcast_ref::<UsageError>();
        let is_full = |cause: &io::Error| {
            matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
        };
        let full = usage
            .map_or(error, |usage| &usage.0)
            .chain()
            .filter_map(|cause| cause.downcast_ref())
            .any(is_full);
        let remedy = if full {
            "; the disk is full, so free some space (`judge clean` empties the cache)"
        } else {
            ""
        };
        console::error(&console::with_short_paths(&format!("{error:#}{remedy}")));
        if usage.is_some() && !full { Self::Usage } else { Self::Broken }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// The exit code that a series of judgements comes to.
#[derive(Debug, Default)]
pub struct Outcome {
    checked: bool,
    worst: Option<Exit>,
}

impl Outcome {
    pub fn add(&mut self, judgement: &Judgement) {
        self.checked |= judgement.verdict != Verdict::Ran;
        if judgement.jury_broke() {
            self.raise(Exit::Broken);
        } else if !judgement.succeeded() {
            self.raise(Exit::Failed);
        }
    }

    /// Checking nothing is no mistake in a share that has nothing.
    pub fn excuse(&mut self) {
        self.checked = true;
    }

    pub fn raise(&mut self, exit: Exit) {
        self.worst = self.worst.max(Some(exit));
    }

    pub fn exit(&self) -> Exit {
        if self.worst.is_none() && !self.checked {
            console::error(
                "nothing was checked, because no case has an answer; add NAME.out beside NAME.in",
            );
            return Exit::Usage;
        }
        self.worst.unwrap_or(Exit::Passed)
    }
}

//! All that a user can see. These types are the `--events` format: fields may be added, never
//! changed. docs/reference/events.md explains each.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::{
    Audit, CaseList, CaseResult, Diagnosis, Diagnostic, Exit, ImportedProblem, Judgement, Machine,
    Margin, MutantSearch, Objective, PastRun, ProblemCheck, ProblemSummary, Survivor,
};

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event<'a> {
    RunStarted {
        kind: RunKind,
        solutions: &'a [&'a str],
        case_count: usize,
    },
    ProblemStarted(&'a ProblemCheck),
    BuildStarted {
        program: &'a str,
    },
    BuildEnded {
        program: &'a str,
        succeeded: bool,
        /// The errors if it failed, and otherwise the warnings about the user's own lines.
        messages: &'a str,
        diagnostics: &'a [Diagnostic],
        #[serde(skip)]
        inputs: &'a [PathBuf],
    },
    CaseStarted {
        problem: &'a str,
        solution: &'a str,
        case: &'a str,
    },
    OutputSaved {
        case: &'a str,
        output: &'a Path,
        stderr: Option<&'a Path>,
    },
    CaseEnded {
        problem: &'a str,
        solution: &'a str,
        case: &'a CaseResult,
    },
    /// The verdict is known, and need not wait for the search for its cause.
    DiagnosisStarted {
        result: &'a Judgement,
        again: Option<&'a str>,
    },
    Diagnosis(&'a Diagnosis),
    /// `again` is the command that judges the same solution.
    Result {
        result: &'a Judgement,
        again: Option<&'a str>,
    },
    ProblemEnded(&'a Margin),
    Survivor(&'a Survivor),
    MutantsEnded(&'a MutantSearch),
    Audit(&'a Audit),
    /// The runs of `score` that share inputs with this one.
    History {
        runs: &'a [PastRun],
    },
    /// Fails the run, and is no solution's verdict: an invalid input, or a missing share.
    Fault {
        text: &'a str,
    },
    /// The last result again, because a fault came after it and stored results must state it.
    Amended {
        result: &'a Judgement,
    },
    RunEnded,

    RoundStarted {
        number: usize,
    },
    /// The case that failed in the round before, ahead of the others.
    Retried {
        case: &'a CaseResult,
    },
    RoundEnded,
    Listening {
        port: u16,
        folder: &'a Path,
    },
    Imported(&'a ImportedProblem),
    Problems {
        problems: &'a [ProblemSummary],
    },
    /// The target of `list` is a source, whether or not its cases can be read.
    Source {
        language: &'a str,
    },
    Cases(&'a CaseList),
    /// What `score --history` lists.
    Runs {
        objective: Objective,
        runs: &'a [PastRun],
    },
    Machine(&'a Machine),
    Saved {
        file: &'a Path,
    },
    /// What `build` has made, with the variables that let a debugger stop at a sanitizer's finding.
    Executable {
        command: &'a [String],
        environment: &'a BTreeMap<String, String>,
        language: &'a str,
    },
    /// A program takes the terminal over, until it has `Exited`.
    Attached {
        reads_terminal: bool,
    },
    Exited {
        exit_code: i32,
    },
    /// What the command was asked to make, such as an input or a bundle.
    #[serde(skip)]
    Output(&'a [u8]),

    Progress {
        text: &'a str,
    },
    Note {
        text: &'a str,
    },
    Warning {
        text: &'a str,
    },
    Error {
        text: &'a str,
        exit_code: Exit,
    },
    Ended {
        exit_code: Exit,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    Run,
    Batch,
    Verify,
    Score,
    Report,
}

/// Where events go. They may be sent from any thread.
#[derive(Clone)]
pub struct Events(Arc<dyn Fn(Event<'_>) -> Result<()> + Send + Sync>);

impl Events {
    pub fn new(listener: impl Fn(Event<'_>) -> Result<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    /// Fails if a report cannot be written.
    pub fn send(&self, event: Event<'_>) -> Result<()> {
        (self.0)(event)
    }

    /// For an event that the work can go on without.
    pub fn notify(&self, event: Event<'_>) {
        _ = self.send(event);
    }

    pub fn progress(&self, text: &str) {
        self.notify(Event::Progress { text });
    }

    pub fn note(&self, text: &str) {
        self.notify(Event::Note { text });
    }

    pub fn warn(&self, text: &str) {
        self.notify(Event::Warning { text });
    }

    /// Reports an error, so that the work on other things can go on.
    pub fn recover<T>(&self, outcome: Result<T>) -> Option<T> {
        let explained = outcome.map_err(|error| Exit::explain(&error));
        explained
            .map_err(|(text, exit_code)| self.notify(Event::Error { text: &text, exit_code }))
            .ok()
    }
}

impl fmt::Debug for Events {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Events")
    }
}

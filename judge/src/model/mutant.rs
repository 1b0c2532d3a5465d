//! What `verify --mutants` found.

use serde::Serialize;

use super::{CaseResult, Counterexample};

/// An edit of an accepted solution that passes every case, and is wrong on a valid input.
#[derive(Debug, Serialize)]
pub struct Survivor {
    pub problem: String,
    pub file: String,
    /// From 1.
    pub line: u32,
    /// A unified diff.
    pub edit: String,
    pub found: Counterexample,
    /// Of the edited solution on that input.
    pub result: CaseResult,
    /// How many accepted solutions pass on that input, the unedited one included.
    pub agreeing: usize,
    pub saved: Option<String>,
}

/// How much was tried on one problem.
#[derive(Debug, Default, Serialize)]
pub struct MutantSearch {
    pub problem: String,
    /// Those that were edited.
    pub solutions: Vec<String>,
    pub edits: usize,
    /// The valid inputs that were made.
    pub inputs: usize,
    pub survivors: usize,
    pub was_cut_short: bool,
    /// Why there was no search.
    pub obstacle: Option<String>,
}

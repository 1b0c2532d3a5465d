//! What makes a problem's inputs, and what says that one is valid.

use std::path::PathBuf;

use super::{Case, Program};

#[derive(Debug, Clone, Default)]
pub struct InputSources {
    pub generator: Option<Program>,
    pub validators: Vec<Validator>,
    /// The path of `input.spec`, which does both jobs.
    pub spec: Option<PathBuf>,
    /// With no generator and no spec, the text of a spec that was inferred. It may allow inputs
    /// that the problem does not.
    pub inferred: Option<String>,
}

/// A program that reads an input on stdin and tells by its exit code whether it is valid.
#[derive(Debug, Clone)]
pub struct Validator {
    pub program: Program,
    pub valid_exit_code: i32,
}

/// How to make the inputs and answers that a package leaves out.
#[derive(Debug, Default)]
pub struct MissingTexts {
    pub generations: Vec<Generation>,
    /// The cases that need an answer, and the solution that gives it.
    pub answers: Option<(Vec<Case>, Program)>,
}

/// One run of a generator.
#[derive(Debug)]
pub struct Generation {
    pub generator: Program,
    pub arguments: Vec<String>,
    /// Each case that it makes, with the names of the files that may hold its input. If the
    /// generator writes none of them, the input is what it prints.
    pub cases: Vec<(String, Vec<String>)>,
}

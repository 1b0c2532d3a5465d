//! What makes a problem's inputs, and what says that one is valid.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Case, Data, Program};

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

impl Validator {
    /// Whether it is written in a language that only describes a format. It then takes no arguments.
    pub fn is_grammar(&self) -> bool {
        self.program.language.as_ref().is_some_and(|it| matches!(&*it.id, "checktestdata" | "viva"))
    }
}

/// A case that tests the validators and the checker, and no solution.
#[derive(Debug, Clone)]
pub struct JuryTest {
    pub case: Case,
    pub output: Option<Data>,
    /// The first part that must be rejected, if any must.
    pub invalid: Option<CasePart>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CasePart {
    Input,
    Answer,
    Output,
}

/// How to make the texts of a case that are not stored.
#[derive(Debug, Clone, Default)]
pub struct MissingTexts {
    pub input: Option<Generation>,
    /// The solution that gives the answer, if nothing else has.
    pub answer: Option<Arc<Program>>,
    /// What the problem says that they must hash to, in hexadecimal.
    pub input_sha256: Option<String>,
    pub answer_sha256: Option<String>,
}

/// A run of a generator. Cases with the same generator and arguments share one.
#[derive(Debug, Clone)]
pub struct Generation {
    pub generator: Arc<Program>,
    /// Its arguments, and then others to try in turn for as long as it fails.
    pub attempts: Vec<Vec<String>>,
    /// The files that it finds copies of in its working folder, by their paths there.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The files that may hold the input. If it writes none of them, the input is what it prints.
    pub input_files: Vec<String>,
    /// The file in which it may write the answer.
    pub answer_file: Option<String>,
    /// What is put before and after the input.
    pub frame: [String; 2],
}

impl Generation {
    /// One that prints the input.
    pub fn new(generator: Arc<Program>, arguments: Vec<String>) -> Self {
        let (files, input_files, answer_file, frame) = Default::default();
        Self { generator, attempts: vec![arguments], files, input_files, answer_file, frame }
    }
}

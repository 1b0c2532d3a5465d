//! What events say of problems and of the machine.

use std::path::PathBuf;

use serde::Serialize;

use super::{Limits, Omission, Problem};

/// A line of `list --json`.
#[derive(Debug, Serialize)]
pub struct ProblemSummary {
    pub problem: String,
    pub aliases: Vec<String>,
    pub time_limit_ms: f64,
    /// Then `time_limit_ms` holds only if no accepted solution can be timed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub derives_time_limit: bool,
    pub memory_limit_kib: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked_by: Option<String>,
    pub case_count: usize,
    pub solution_count: usize,
}

impl ProblemSummary {
    pub fn new(problem: &Problem, limits: &Limits) -> Self {
        Self {
            problem: problem.name.clone(),
            aliases: problem.aliases.clone(),
            time_limit_ms: limits.time_ms(),
            derives_time_limit: problem.timing.is_some(),
            memory_limit_kib: limits.memory / 1024,
            checked_by: problem.checker_name(),
            case_count: problem.cases.len(),
            solution_count: problem.solutions.len(),
        }
    }
}

/// What `list TARGET` says.
#[derive(Debug, Serialize)]
pub struct CaseList {
    #[serde(flatten)]
    pub summary: ProblemSummary,
    /// Whether a case is run by putting its input on stdin, as a debugger can.
    pub reads_stdin: bool,
    /// Why `add` would refuse a case.
    pub cannot_add: Option<String>,
    pub cases: Vec<CaseFiles>,
}

#[derive(Debug, Serialize)]
pub struct CaseFiles {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Where an answer would go, if it has none.
    pub new_answer: Option<PathBuf>,
    /// False if the files are a package's, or copies from a zip or from another tool's format.
    pub editable: bool,
    /// It is generated, and its paths mean nothing yet. Programs are never told of such a case.
    #[serde(skip)]
    pub is_unmade: bool,
}

/// What `verify` knows of a problem before it judges the solutions.
#[derive(Debug, Default, Clone, Serialize)]
pub struct ProblemCheck {
    pub problem: String,
    pub cases: Vec<String>,
    pub solutions: Vec<String>,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    pub scored: bool,
    pub derivation: Option<Derivation>,
    /// `None` if the problem has nothing to check its inputs with.
    pub invalid_inputs: Option<Vec<InvalidInput>>,
    /// The same for the answers.
    pub invalid_answers: Option<Vec<InvalidInput>>,
    pub omissions: Vec<Omission>,
}

/// Where a derived time limit came from.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Derivation {
    pub multiplier: f64,
    pub slowest_ms: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct InvalidInput {
    pub case: String,
    pub reason: String,
}

/// The room between the solutions that must pass and those that must be too slow.
#[derive(Debug, Default, Serialize)]
pub struct Margin {
    pub slowest_accepted: Option<SolutionTime>,
    pub fastest_too_slow: Option<SolutionTime>,
    /// The time that a too-slow solution should need, if one needs less.
    pub missed_ms: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct SolutionTime {
    pub solution: String,
    pub time_ms: f64,
    /// It was stopped then, and would have needed more.
    pub stopped: bool,
}

#[derive(Debug, Serialize)]
pub struct ImportedProblem {
    #[serde(flatten)]
    pub summary: ProblemSummary,
    pub title: String,
    pub source: PathBuf,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Whether it had not been received before.
    pub is_new: bool,
    /// How many samples became cases just now.
    pub samples: usize,
    /// Its place in a contest, and the size of that.
    pub place: Option<(usize, usize)>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Machine {
    /// The id, the usual extensions, and the version or how to get it.
    pub languages: Vec<[String; 3]>,
    /// What isolation is, where it has no gaps.
    pub full_isolation: &'static str,
    pub limit_gaps: Vec<&'static str>,
    pub isolation_gaps: Vec<&'static str>,
    pub cache: String,
}

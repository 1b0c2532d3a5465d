//! How a problem runs a solution, and checks what it prints.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Comparison, Grader, Grading, Limits, Program, Signature};

#[derive(Debug, Serialize)]
pub struct Rules {
    /// Decides when there is no checker.
    pub comparison: Comparison,
    /// Outputs are shown, and nothing checks them.
    pub is_unchecked: bool,
    /// All of them must accept.
    pub checkers: Vec<JuryProgram>,
    pub interactor: Option<JuryProgram>,
    /// For every program but the solution.
    pub jury_limits: Limits,
    /// How often a checker or an interactor may have the solution run on one case.
    pub passes: usize,
    /// Set if every case takes two passes, whatever the jury asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_run: Option<SecondRun>,
    /// For an interactor of CMS's protocol, which calls it a manager.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub communication: Option<Communication>,
    /// A solution may be the outputs themselves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub takes_outputs: bool,
    /// The files that stand in for stdin and stdout.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub signature: Option<Signature>,
    pub sources: SourceRules,
    /// Without one, the first failing case decides.
    pub grading: Option<Grading>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            comparison: Comparison::LINES,
            is_unchecked: false,
            checkers: Vec::new(),
            interactor: None,
            jury_limits: Limits::JURY,
            passes: 1,
            second_run: None,
            communication: None,
            takes_outputs: false,
            input_file: None,
            output_file: None,
            signature: None,
            sources: SourceRules::default(),
            grading: None,
        }
    }
}

impl Rules {
    /// The programs that have a say in a result: checkers, the interactor and graders.
    pub fn jury(&self) -> Vec<&Program> {
        let groups = self.grading.iter().flat_map(|grading| grading.root.descendants());
        let graders = groups.filter_map(|group| match &group.grader {
            Grader::Program(grader, _) => Some(&**grader),
            Grader::Builtin(..) => None,
        });
        let others = self.checkers.iter().chain(&self.interactor);
        others.map(|other| &other.program).chain(graders).collect()
    }

    /// Whether an interactor's acceptance stands in for an answer. A manager that has a checker
    /// only prints what that is to compare.
    pub fn interactor_decides(&self) -> bool {
        let decides = |it: &JuryProgram| it.protocol != Protocol::Cms || self.checkers.is_empty();
        self.interactor.as_ref().is_some_and(decides)
    }

    pub fn is_scored(&self) -> bool {
        self.grading.as_ref().is_some_and(|grading| grading.scored)
    }
}

/// What the second run of a solution gets from the first.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum SecondRun {
    /// Its input is what the checker printed on accepting the first output.
    AfterChecker,
    /// Its input is what the interactor wrote down. It may talk to the interactor again.
    AfterInteractor { is_interactive: bool },
    /// Nothing but a file. The arguments of each run are its number, from 0, and that file.
    ThroughFile,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Communication {
    /// How many copies of the solution run at once.
    pub processes: usize,
    /// Whether they get the FIFOs as arguments, and not as their stdin and stdout.
    pub takes_fifos: bool,
}

impl Default for Communication {
    fn default() -> Self {
        Self { processes: 1, takes_fifos: false }
    }
}

/// A checker or an interactor.
#[derive(Debug, Clone, Serialize)]
pub struct JuryProgram {
    pub program: Program,
    pub protocol: Protocol,
}

/// Which arguments a checker or an interactor takes, and what its exit codes mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    /// A checker gets the input and the output, and rejects with any code but 0.
    Cph,
    /// A checker gets the input, the answer and the output, and prints a score from 0 to 1.
    Cms,
    /// A heuristic contest's own `vis` or `tester`, which prints `Score = N`.
    #[serde(skip_deserializing)]
    AtCoder,
}

/// What a problem demands of every solution's source, and adds to it.
#[derive(Debug, Default, Serialize)]
pub struct SourceRules {
    /// The ids of the languages that may be used, if not all may.
    pub languages: Option<Vec<String>>,
    pub most_bytes: Option<u64>,
    /// By the id of their language.
    pub drivers: BTreeMap<String, Driver>,
}

/// The jury's files that a solution is built with.
#[derive(Debug, Default, Serialize)]
pub struct Driver {
    /// Files, and folders of them.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    /// Whether the program starts in one of them, rather than in the solution.
    pub has_entry: bool,
    /// The name of that one, unless it is among the usual names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The module that they take for the solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution_name: Option<String>,
    pub constants: BTreeMap<String, String>,
}

impl Driver {
    pub fn add_to(&self, program: &mut Program) {
        (program.overlay, program.module) = (self.files.clone(), self.solution_name.clone());
        program.constants.extend(self.constants.clone());
        program.entry = self.entry.clone().or(program.entry.take());
    }
}

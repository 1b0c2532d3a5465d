//! Plain data that every other layer shares. Nothing here does I/O.

mod audit;
mod calls;
mod case;
mod comparison;
mod diagnostic;
mod error;
mod event;
mod evidence;
mod execution;
mod inputs;
mod judgement;
mod label;
mod language;
mod limits;
mod mutant;
mod problem;
mod program;
mod rules;
mod scoring;
mod signature;
mod solution;
mod standing;
mod stress;
mod summary;
mod suspect;
pub mod text;
mod value;
mod verdict;

pub use audit::{Audit, AuditCheck, AuditOutcome};
pub use calls::{Call, Calls, Returned};
pub use case::{Case, CaseRules, Data, InputGroup, ValidatorArguments};
pub use comparison::{Comparison, Order, Spacing, Tolerance};
pub use diagnostic::{Diagnostic, Severity};
pub(crate) use error::usage;
pub use error::{Exit, OrUsage, UsageError};
pub use event::{Event, Events, RunKind};
pub use evidence::{Difference, Evidence, FailedTest, Line, Row};
pub use execution::{Crash, Ending, Execution, Stop};
pub use inputs::{CasePart, Generation, InputSources, JuryTest, MissingTexts, Validator};
pub use judgement::{CaseResult, Diagnosis, GroupResult, Judgement, Share};
pub use label::{Bound, Label, Rule, Scope};
pub use language::{Language, Languages, PLACEHOLDERS, Purpose, Words};
pub use limits::{Limits, MIB, SafetyMargin, parse_size, parse_time};
pub use mutant::{MutantSearch, Survivor};
pub use problem::{Omission, Problem, Timing};
pub use program::{Program, Trust, with_constants};
pub use rules::{Communication, Driver, JuryProgram, Protocol, Rules, SecondRun, SourceRules};
pub use scoring::{
    Claim, Grader, Grading, Group, Member, ScoreMode, VerdictMode, Worth, exceeds, is_within,
};
pub use signature::{Element, Method, Parameter, Signature, Site, Type, is_same_name, split_name};
pub use solution::{Expectation, Solution};
pub use standing::{Heuristic, Objective, Paired, PastRun, Standing};
pub use stress::{Counterexample, Peak, Rate, SelfCheck, StressResult};
pub use summary::{
    CaseFiles, CaseList, Derivation, ImportedProblem, InvalidInput, Machine, Margin, ProblemCheck,
    ProblemSummary, SolutionTime,
};
pub use suspect::{Confirmation, Suspect};
pub use value::{Notation, Parser, Value};
pub use verdict::Verdict;

//! Plain data that every other layer shares. Nothing here does I/O.

mod comparison;
mod error;
mod execution;
mod judgement;
mod jury;
mod label;
mod language;
mod limits;
mod problem;
mod rules;
mod scoring;
mod signature;
mod solution;
pub mod text;
mod verdict;

pub use comparison::{Comparison, Spacing, Tolerance};
pub(crate) use error::usage;
pub use error::{OrUsage, UsageError};
pub use execution::{Crash, Ending, Execution, Stop};
pub use judgement::{CaseResult, Difference, Evidence, GroupResult, Judgement, Line, Share};
pub use label::{Bound, Label, Rule, Scope};
pub use language::{Language, Languages, Words};
pub use limits::{Limits, MIB, parse_size, parse_time};
pub use problem::{Case, Checker, Data, Problem, Protocol, Referee, Validator};
pub use rules::{
    CaseRules, Driver, Generation, Omission, Recipe, SafetyMargin, SourceRules, Timing,
    with_constants,
};
pub use scoring::{
    Claim, Grader, Grading, Group, Member, ScoreMode, VerdictMode, Worth, exceeds, is_within,
};
pub use signature::{Scalar, Signature, Type};
pub use solution::{Expectation, Program, Solution};
pub use verdict::Verdict;

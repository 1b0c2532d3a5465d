//! A program that solves a problem, and what is expected of it.

use std::fmt;

use serde::Serialize;

use super::{Bound, CaseResult, Judgement, Label, Program, Verdict};

#[derive(Debug, Clone, Serialize)]
pub struct Solution {
    /// What reports call it: its path, as short as it can be.
    pub name: String,
    pub program: Program,
    pub expectation: Expectation,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Expectation {
    /// The solution as a whole gets this verdict.
    Verdict(Verdict),
    /// It fails, in any way but a compile error.
    Rejected,
    /// A brute force: right wherever it has the time and the memory.
    RightOrTooSlow,
    /// It earns something, but not the `best` score.
    Partial {
        best: f64,
    },
    Label(Label),
}

impl Expectation {
    pub const ACCEPTED: Self = Self::Verdict(Verdict::Accepted);

    /// What the judgement fails to do, in words that follow "expected".
    pub fn unmet(&self, judgement: &Judgement) -> Option<String> {
        let verdict = judgement.verdict;
        let is_met = match self {
            _ if judgement.jury_broke() => false,
            Self::Verdict(expected) => verdict == *expected,
            Self::Rejected => verdict.is_failure() && verdict != Verdict::CompileError,
            Self::RightOrTooSlow => {
                !is_wrong(verdict) && !judgement.cases.iter().any(|case| is_wrong(case.verdict))
            }
            Self::Partial { best } => judgement.score.is_some_and(|score| {
                let root = judgement.groups.first();
                let accepted = root.is_some_and(|root| root.verdict == Verdict::Accepted);
                (accepted || score > 0.0) && (score - best).abs() > 1e-6
            }),
            Self::Label(label) => return label.unmet(judgement),
        };
        (!is_met).then(|| self.to_string())
    }

    /// Whether the first few results decide it, whatever the others will be.
    pub fn is_settled_by(&self, results: &[CaseResult]) -> bool {
        let mut verdicts = results.iter().map(|case| case.verdict);
        match self {
            Self::Verdict(_) | Self::Rejected => verdicts.any(Verdict::is_failure),
            Self::RightOrTooSlow => verdicts.any(is_wrong),
            Self::Partial { .. } => false,
            Self::Label(label) => label.is_settled_by(results),
        }
    }

    /// Whether it asks about cases that cannot change the solution's verdict or score.
    pub fn needs_every_case(&self) -> bool {
        matches!(self, Self::Label(label) if !label.either && !label.by_score)
    }

    /// Whether the solution's time on `case` bounds the time limit in this way.
    pub fn bounds(&self, bound: Bound, case: &str) -> bool {
        match (self, bound) {
            (Self::Verdict(Verdict::Accepted), Bound::Lower)
            | (Self::Verdict(Verdict::TimeLimit), Bound::Upper) => true,
            (Self::Label(label), _) => {
                label.rules.iter().any(|rule| rule.bound == Some(bound) && rule.covers(case))
            }
            _ => false,
        }
    }
}

/// A failure that more time or memory would not mend.
fn is_wrong(verdict: Verdict) -> bool {
    verdict.is_failure() && !matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Verdict(verdict) => verdict.code(),
            Self::Rejected => "any failure",
            Self::RightOrTooSlow => "AC, TLE or MLE",
            Self::Partial { .. } => "a partial score",
            Self::Label(label) => return formatter.pad(&label.describe()),
        })
    }
}

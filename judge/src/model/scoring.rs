//! What cases are worth, and how groups of them add up.

use serde::Serialize;

use super::{Program, Verdict};

/// The score that a checker states for a case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Claim {
    Points(f64),
    /// Of the most that the case can earn.
    Multiplier(f64),
    Percent(f64),
    /// What it gave instead. That is a mistake only where the score counts.
    Garbled(&'static str),
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub enum Worth {
    #[default]
    Unscored,
    /// Only its group has a score, so a claim is the checker's mistake.
    InGroup,
    /// A claim replaces `accepted` if it is `claimable`, and is ignored otherwise.
    Fixed { accepted: f64, rejected: f64, claimable: bool },
    /// This much, or the part of it that the checker claims.
    UpTo(f64),
    /// Whatever the checker claims, which it must.
    Unbounded,
    /// This much for a pass. A checker that claims less has found the output partly correct.
    Test { points: f64, claims_are_percent: bool },
    /// Its subtasks have the points. A checker may claim a part of a pass, from 0 to 1.
    InSubtask,
}

impl Worth {
    /// What part of a pass the claim stands for, if that can be told.
    pub fn credit(self, claim: Claim) -> Option<f64> {
        match (self, claim) {
            (Self::Test { .. } | Self::InSubtask, Claim::Percent(percent)) => {
                Some(percent.min(100.0) / 100.0)
            }
            (Self::Test { .. } | Self::InSubtask, Claim::Multiplier(fraction))
            | (Self::InSubtask, Claim::Points(fraction)) => Some(fraction),
            (Self::Test { points, claims_are_percent }, Claim::Points(claimed)) => {
                let full = if claims_are_percent { 100.0 } else { points };
                (full > 0.0).then(|| claimed / full)
            }
            _ => None,
        }
    }

    /// The case's score, or what the checker did wrong. `accepted` includes "in part".
    pub fn score(self, accepted: bool, claim: Option<Claim>) -> Result<Option<f64>, String> {
        use Claim::{Garbled, Multiplier, Percent, Points};
        Ok(Some(match (self, claim) {
            (Self::Unscored, _) | (Self::InGroup | Self::InSubtask, None) => return Ok(None),
            (Self::InGroup, _) => return Err("a score in a pass-fail group".into()),
            (Self::UpTo(_) | Self::Unbounded, Some(_)) if !accepted => {
                return Err("a score for a case that it rejected".into());
            }
            (Self::Fixed { rejected, .. }, _) if !accepted => rejected,
            _ if !accepted => 0.0,
            (Self::Fixed { accepted, claimable: false, .. }, _) => accepted,
            (_, Some(Garbled(what))) => return Err(what.into()),
            (Self::InSubtask, Some(claim)) => {
                within(self.credit(claim).unwrap_or(1.0), 1.0, "score")?
            }
            (Self::Fixed { .. }, Some(Points(points))) => points,
            (Self::Fixed { accepted: most, .. }, _) => most,
            (Self::UpTo(most) | Self::Test { points: most, .. }, None) => most,
            (Self::Test { claims_are_percent: false, .. }, Some(Points(points))) => points,
            (Self::Test { points, .. }, Some(claim)) => points * self.credit(claim).unwrap_or(1.0),
            (Self::UpTo(most), Some(Points(points))) => within(points, most, "score")?,
            (Self::UpTo(most), Some(Multiplier(fraction))) => {
                most * within(fraction, 1.0, "multiplier")?
            }
            (Self::UpTo(most), Some(Percent(percent))) => {
                most * within(percent, 100.0, "score")? / 100.0
            }
            (Self::Unbounded, Some(Points(points))) => within(points, f64::INFINITY, "score")?,
            (Self::Unbounded, _) => return Err("no score.txt in an unbounded group".into()),
        }))
    }
}

fn within(value: f64, most: f64, what: &str) -> Result<f64, String> {
    match value >= 0.0 && !exceeds(value, most) {
        true => Ok(value),
        false => Err(format!("the {what} {value}, which is not from 0 to {most}")),
    }
}

/// Forgives the rounding in a sum of fractions.
pub fn exceeds(score: f64, bound: f64) -> bool {
    score - bound > 1e-6 * bound.abs().clamp(1.0, 1e3)
}

/// How a solution's verdict and score follow from those of its cases.
#[derive(Debug, Clone, Serialize)]
pub struct Grading {
    pub root: Group,
    /// Otherwise only the verdict counts.
    pub scored: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Group {
    /// The root's is empty. Where each case is in one group, it starts that case's name.
    pub name: String,
    pub members: Vec<Member>,
    pub grader: Grader,
    /// The members after the first that earns nothing do not count.
    pub breaks: bool,
    /// It is run, but its parent does not look at it.
    pub ignored: bool,
    /// It scores nothing unless these groups pass in full.
    pub requires: Vec<String>,
    /// The least and the most that it may score.
    pub range: (f64, f64),
}

#[derive(Debug, Clone, Serialize)]
pub enum Member {
    Case(String),
    Group(Group),
}

#[derive(Debug, Clone, Serialize)]
pub enum Grader {
    Builtin(VerdictMode, ScoreMode),
    /// Reads a verdict and a score for each member, and prints the group's.
    Program(Box<Program>, Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum VerdictMode {
    /// `lenient` accepts the group if any member is accepted.
    Failure {
        worst: bool,
        lenient: bool,
    },
    AlwaysAccept,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum ScoreMode {
    Sum,
    Average,
    Min,
    Max,
    /// This much if all members pass, or else the least part of a pass that one of them earned.
    AllOrNothing(f64),
    /// This much times the mean part of a pass that the members earned.
    InProportion(f64),
}

impl Group {
    /// One that adds its members' scores, and fails with the first of them.
    pub fn new(name: String, members: Vec<Member>) -> Self {
        let (grader, range) = (
            Grader::Builtin(VerdictMode::FIRST, ScoreMode::Sum),
            (f64::NEG_INFINITY, f64::INFINITY),
        );
        Self { name, members, grader, breaks: false, ignored: false, requires: Vec::new(), range }
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        })
    }

    /// The names of its cases and of those below it.
    pub fn cases(&self) -> Vec<&str> {
        let each = self.members.iter().flat_map(|member| match member {
            Member::Case(name) => vec![&**name],
            Member::Group(group) => group.cases(),
        });
        each.collect()
    }

    /// Itself and every group below it, parents first.
    pub fn descendants(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.subgroups().flat_map(Self::descendants)).collect()
    }
}

/// Whether the case or group `name` is `group`, or lies in it.
pub fn is_within(name: &str, group: &str) -> bool {
    let rest = name.strip_prefix(group);
    group.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl VerdictMode {
    pub const FIRST: Self = Self::Failure { worst: false, lenient: false };

    pub fn of(self, verdicts: &[Verdict]) -> Verdict {
        use Verdict::{Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
        const WORST: [Verdict; 4] = [RuntimeError, MemoryLimit, TimeLimit, OutputLimit];
        let Self::Failure { worst, lenient } = self else { return Accepted };
        if lenient && verdicts.contains(&Accepted) {
            return Accepted;
        }
        let worst = WORST.into_iter().find(|verdict| worst && verdicts.contains(verdict));
        worst.or(verdicts.iter().copied().find(|&verdict| verdict != Accepted)).unwrap_or(Accepted)
    }
}

impl ScoreMode {
    pub fn of(self, scores: &[f64], credits: &[f64]) -> f64 {
        let each = scores.iter().copied();
        let score = match self {
            Self::Sum => each.reduce(|a, b| a + b),
            Self::Average => each.map(|score| score / scores.len() as f64).reduce(|a, b| a + b),
            Self::Min => each.reduce(f64::min),
            Self::Max => each.reduce(f64::max),
            Self::AllOrNothing(points) => {
                Some(points * credits.iter().copied().fold(1.0, f64::min))
            }
            Self::InProportion(points) => Some(points * Self::Average.of(credits, &[])),
        };
        score.unwrap_or(0.0)
    }
}

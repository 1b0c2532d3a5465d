//! What `judge score` adds to a result. This is `heuristic` in the `--json` format.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Whether a higher or a lower score is better.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    #[default]
    Maximize,
    Minimize,
}

impl Objective {
    pub fn prefers(self, score: f64, other: f64) -> bool {
        if self == Self::Maximize { score > other } else { score < other }
    }

    /// From 0 to 1, as AtCoder reckons it. A failure has no score, and gets 0.
    pub fn relative(self, score: Option<f64>, best: Option<f64>) -> f64 {
        match score.zip(best) {
            Some((score, best)) if !self.prefers(best, score) => 1.0,
            Some((score, best)) if score * best > 0.0 => f64::min(score / best, best / score),
            _ => 0.0,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Heuristic {
    pub objective: Objective,
    /// A hash of each case's input. Scores are compared by it, whatever the cases are called.
    pub inputs: Vec<String>,
    /// Absent from the lines that `--resume` keeps for single cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
}

/// A solution beside the others, and beside the earlier runs.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Standing {
    /// Of the cases that have a score.
    pub mean: Option<f64>,
    /// The cases that have none.
    pub failures: usize,
    /// The mean of `relatives`.
    pub relative: f64,
    /// Each case's score relative to the best known.
    pub relatives: Vec<f64>,
    /// On how many cases nothing known is better.
    pub bests: usize,
    /// Its number in the history.
    pub run: Option<u32>,
    pub comparisons: Vec<Paired>,
}

/// A solution against another, on the inputs that both have had.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Paired {
    pub other: String,
    /// Set if the other is an earlier run.
    pub run: Option<u32>,
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
    /// The mean difference of the relative scores. It is positive if the other is worse.
    pub difference: f64,
    /// The 95% confidence interval of that mean. One case has none.
    pub interval: Option<[f64; 2]>,
    pub beyond_chance: bool,
}

/// A run of the history, by the best scores that are known today.
#[derive(Debug, Clone, Serialize)]
pub struct PastRun {
    pub run: u32,
    pub time: String,
    pub solution: String,
    pub cases: usize,
    pub failures: usize,
    pub mean: Option<f64>,
    pub relative: f64,
    pub is_best: bool,
    /// The copy of its source.
    pub source: Option<PathBuf>,
}

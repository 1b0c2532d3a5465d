//! Results. These types are the `--json` format: fields may be added, never changed.

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Evidence, Heuristic, Limits, Severity, StressResult, Suspect, Verdict};

/// One solution on one problem.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Judgement {
    pub version: u32,
    pub problem: String,
    pub solution: String,
    pub verdict: Verdict,
    /// Zero if a stored result does not say.
    #[serde(default)]
    pub time_limit_ms: f64,
    #[serde(default)]
    pub memory_limit_kib: u64,
    /// Whether it was the local build of `--debug`, whose limits are wider.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub debug: bool,
    /// What checked the outputs, in words, unless that was the default comparison.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checked_by: Option<String>,
    /// Why no case ran: the compiler's text, say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What the compiler said about the user's own lines.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub warnings: String,
    /// What to know before submitting it, such as that it needs an older edition.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// For an editor to mark: the compiler's errors or warnings, and the line of the first failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
    /// The solution's label, in words. Only `verify` sets this and `as_expected`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// For a scored problem, parents first. The first has no name, and is the whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// Only `score` sets this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heuristic: Option<Box<Heuristic>>,
    /// Absent when the run was of this solution alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<Share>,
    /// A hash of all that the result rests on. Only a result that may be reused has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// How many of its cases were not run now, because an earlier `verify` had their results.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reused: usize,
    pub cases: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub stress: Option<Box<StressResult>>,
    /// Only `locate` sets this. The likeliest comes first.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub suspects: Option<Vec<Suspect>>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// The cause of the first failure, as a build that checks itself found it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diagnosis {
    pub case: String,
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    pub message: String,
}

impl std::fmt::Display for Diagnosis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", self.file, self.message)
    }
}

/// A result's place in its run. Every line describes the whole run, because a share that is empty
/// and one that died at once both print nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// The same in all shares of one run.
    pub run: String,
    /// From 1.
    pub number: usize,
    /// How many solutions each share has.
    pub sizes: Vec<usize>,
    /// Among all solutions of the run, from 1.
    pub position: usize,
    /// What fails the run whatever the verdicts are, such as an invalid input.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// The reason for the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What to try next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The points that the case earned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// What part of a pass a partly correct case earned, if that is known. Only grading needs it.
    #[serde(skip)]
    pub credit: Option<f64>,
    /// Absent when the case passed, unless its stderr or its dialogue was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

impl Judgement {
    pub const VERSION: u32 = 1;

    /// The verdict is that of the first failing case.
    pub fn new(problem: &str, solution: &str, limits: &Limits, cases: Vec<CaseResult>) -> Self {
        let verdicts = || cases.iter().map(|case| case.verdict);
        let verdict = (verdicts().find(|verdict| verdict.is_failure()))
            .or_else(|| verdicts().find(|&verdict| verdict == Verdict::Accepted))
            .unwrap_or(Verdict::Ran);
        Self {
            version: Self::VERSION,
            problem: problem.to_owned(),
            solution: solution.to_owned(),
            verdict,
            time_limit_ms: limits.time_ms(),
            memory_limit_kib: limits.memory / 1024,
            debug: false,
            checked_by: None,
            message: None,
            warnings: String::new(),
            notes: Vec::new(),
            diagnostics: Vec::new(),
            expected: None,
            as_expected: None,
            score: None,
            groups: Vec::new(),
            heuristic: None,
            share: None,
            fingerprint: None,
            reused: 0,
            cases,
            diagnosis: None,
            stress: None,
            suspects: None,
        }
    }

    /// Whether the solution did what was asked of it: to pass, or to meet its label.
    pub fn succeeded(&self) -> bool {
        let unchecked = self.verdict == Verdict::Ran;
        !self.jury_broke() && (unchecked || self.as_expected.unwrap_or(!self.verdict.is_failure()))
    }

    /// The cause of a crash takes the place of the crash itself among the diagnostics.
    pub fn mark_diagnosis(&mut self) {
        if let Some(Diagnosis { file, line: Some(line), column, message, .. }) =
            self.diagnosis.clone()
        {
            let (file, severity) = (file.into(), Severity::Error);
            self.diagnostics.retain(|known| known.severity != severity);
            self.diagnostics.push(Diagnostic { file, line, column, severity, message });
        }
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    /// Those that were not skipped.
    pub fn judged_cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict != Verdict::Skipped)
    }

    /// Whether all of its cases' results came from an earlier `verify`.
    pub fn is_reused(&self) -> bool {
        self.reused > 0 && self.reused == self.judged_cases().count()
    }

    pub fn slowest(&self) -> Option<&CaseResult> {
        self.judged_cases().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    }

    /// Whether the jury broke on any case, even after an earlier one had decided the verdict.
    pub fn jury_broke(&self) -> bool {
        self.verdict == Verdict::JudgeError
            || self.cases.iter().any(|case| case.verdict == Verdict::JudgeError)
    }
}

impl CaseResult {
    /// The least time limit that it could pass under. None helps a run that timed out idle.
    pub fn time_needed(&self, limit_ms: f64) -> f64 {
        let was_idle = self.verdict == Verdict::TimeLimit && self.cpu_ms <= limit_ms;
        if was_idle { f64::INFINITY } else { self.cpu_ms }
    }

    /// The first line of its message.
    pub fn reason(&self) -> Option<&str> {
        self.message.as_ref()?.lines().next()
    }

    /// Why it failed, with what the program said.
    pub fn explanation(&self) -> String {
        let stderr = self.evidence.as_ref().map_or("", |evidence| &evidence.stderr);
        let message = self.message.as_deref().unwrap_or(self.verdict.code());
        format!("{message}\n{stderr}").trim_end().to_owned()
    }

    pub fn skipped(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            verdict: Verdict::Skipped,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message: None,
            hint: None,
            score: None,
            credit: None,
            evidence: None,
        }
    }
}

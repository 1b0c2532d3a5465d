//! What a stress test found, or what it covered. This is `stress` in the `--json` format.

use std::fmt;

use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
pub struct StressResult {
    pub runs: usize,
    /// How many different inputs there were.
    pub distinct: usize,
    /// In how many runs the output was checked.
    pub checked: usize,
    pub search_ms: f64,
    pub largest_size: u64,
    /// Whether some input was as large as can be.
    pub reached_bounds: bool,
    /// The ways in which the solution was compared with itself.
    pub self_checks: Vec<SelfCheck>,
    /// What made the inputs. Nothing did for a stored case.
    pub generator: Option<String>,
    pub reference: Option<String>,
    /// The text of the spec, if it was inferred.
    pub inferred: Option<String>,
    /// Under `--max`, the slowest and the hungriest run.
    pub peaks: Option<[Peak; 2]>,
    pub found: Option<Counterexample>,
    pub saved: Option<String>,
    /// The folder in which `--save` would make it a case of the problem.
    pub tests: String,
}

/// Another way to run a solution, which can show a bug where there is no reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SelfCheck {
    Sanitizers,
    /// With and without optimisation.
    Builds,
    /// The same twice.
    Runs,
    /// A test alone, and after others.
    Tests,
}

#[derive(Debug, Clone, Serialize)]
pub struct Peak {
    pub case: String,
    pub cpu_ms: f64,
    pub memory_kib: u64,
    /// What a spec put into the input.
    pub shapes: Vec<String>,
}

/// The smallest failing input. A text is left out if it is long, or not UTF-8.
#[derive(Debug, Clone, Serialize)]
pub struct Counterexample {
    pub seed: Option<u64>,
    pub size: Option<u64>,
    /// What found it, if the run itself did not fail.
    pub self_check: Option<SelfCheck>,
    pub tokens_before: usize,
    pub tokens: usize,
    pub input: Option<String>,
    /// Stands in for an `input` that is left out.
    pub input_start: Option<String>,
    pub has_answer: bool,
    pub answer: Option<String>,
    pub output: Option<String>,
    pub validated_by: Vec<String>,
    /// Those of an inferred spec that it rests on.
    pub guesses: Vec<String>,
    /// How it was shrunk, and on what grounds it is valid.
    pub note: String,
}

/// `40 runs in 2 s (20/s)`, from the runs and the milliseconds.
pub struct Rate(pub usize, pub f64);

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (runs, time) = (super::text::count(self.0, "run"), super::text::time(self.1));
        let rate = self.0 as f64 * 1e3 / self.1.max(1e-3);
        write!(formatter, "{runs} in {time} ({rate:.*}/s)", usize::from(rate < 10.0))
    }
}

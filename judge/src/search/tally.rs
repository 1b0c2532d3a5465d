//! What a search has tried.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use super::inputs::Input;
use crate::model::{CaseResult, SelfCheck, Verdict};
use crate::spec::LARGEST;

/// An input, and what the solution needed for it.
#[derive(Clone)]
pub struct Worst {
    pub input: Input,
    pub result: CaseResult,
}

#[derive(Default)]
pub struct Tally {
    pub runs: usize,
    /// In how many runs the output was checked.
    pub checked: usize,
    /// How many inputs were left out because the reference failed on them.
    pub skipped: usize,
    pub largest_size: u64,
    /// Whether some input was as large as can be.
    pub reached_bounds: bool,
    pub elapsed: Duration,
    /// The smallest input for which the reference had no time or memory.
    pub beyond_reference: Option<Input>,
    pub slowest: Option<Worst>,
    pub hungriest: Option<Worst>,
    /// Whether the build with sanitizers was wanted, and never ran.
    pub lacked_sanitizers: bool,
    pub self_checks: Vec<SelfCheck>,
    hasher: RandomState,
    inputs: HashSet<u64>,
    sizes: HashSet<u64>,
}

impl Tally {
    /// The largest size that the reference is still asked about.
    pub fn reference_reach(&self) -> u64 {
        self.beyond_reference.as_ref().map_or(LARGEST, |input| input.id.size / 2)
    }

    pub fn distinct(&self) -> usize {
        self.inputs.len()
    }

    /// Whether the seed made no difference to the input of any size.
    pub fn is_seed_ignored(&self) -> bool {
        self.inputs.len() <= self.sizes.len() && self.sizes.len() < self.runs
    }

    pub fn skip(&mut self, input: &Input) {
        self.count(&input.text, Verdict::Ran);
        self.skipped += 1;
    }

    pub fn count(&mut self, input: &[u8], verdict: Verdict) {
        self.runs += 1;
        self.checked += usize::from(verdict != Verdict::Ran);
        self.inputs.insert(self.hasher.hash_one(input));
    }

    pub fn add(&mut self, input: &Input, result: &CaseResult) {
        self.count(&input.text, result.verdict);
        self.sizes.insert(input.id.size);
        match input.id.size {
            LARGEST => self.reached_bounds = true,
            size => self.largest_size = self.largest_size.max(size),
        }
        let worst = || Some(Worst { input: input.clone(), result: result.clone() });
        if self.slowest.as_ref().is_none_or(|worst| result.cpu_ms > worst.result.cpu_ms) {
            self.slowest = worst();
        }
        if self.hungriest.as_ref().is_none_or(|worst| result.memory_kib > worst.result.memory_kib) {
            self.hungriest = worst();
        }
    }
}

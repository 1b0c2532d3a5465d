//! Plans `--max`: every shape, every enemy, and then variations of the slowest input so far.

use std::time::{Duration, Instant};

use super::job::{Job, Means, Planner};
use super::request::Search;
use crate::search::inputs::Input;
use crate::spec::ENEMIES;

/// Enough for each field to take each of its shapes at least once.
const SHAPES: usize = 40;
/// A shorter time says more about the machine than about the input.
const MEASURABLE_MS: f64 = 20.0;
/// In a shorter input, the steps that probes count can lead the way until the time does.
const SHORT: usize = 4096;
/// Unless it was told when to end, the climb ends after this long,
const LONGEST: Duration = Duration::from_secs(10);
/// or when so many runs, or so much time, have gained nothing.
const PATIENCE: (usize, Duration) = (300, Duration::from_secs(3));

pub struct Climber {
    search: Search,
    size: u64,
    generated: usize,
    varied: usize,
    /// The input that took the most time, and the one that took the most steps.
    best: [Option<(f64, Input)>; 2],
    start: Option<Instant>,
    /// `varied` and the time, when an input last was clearly the slowest.
    last_gain: (usize, Instant),
}

impl Climber {
    pub fn new(search: Search, size: u64) -> Self {
        let (generated, varied, best, start) = Default::default();
        Self { search, size, generated, varied, best, start, last_gain: (0, Instant::now()) }
    }

    fn shapes(&mut self, count: usize) -> Vec<Job> {
        self.generated += count;
        let job = |index| Job::Generated(self.search.input_id(index, self.size));
        (self.generated - count..self.generated).map(job).collect()
    }

    fn variations(&mut self, count: usize) -> Vec<Job> {
        let parents = self.best.iter().flatten().cycle().take(count);
        let job = |(_, parent): &(f64, Input)| {
            self.varied += 1;
            Job::Varied(parent.clone(), self.search.seed.wrapping_add(self.varied as u64))
        };
        parents.map(job).collect()
    }
}

impl Planner for Climber {
    fn next_batch(&mut self, means: Means) -> Vec<Job> {
        if self.generated == 0 {
            let (mut batch, id) = (self.shapes(SHAPES), self.search.input_id(0, self.size));
            batch.splice(4..4, ENEMIES.iter().map(|enemy| Job::Hostile(id, enemy)));
            return batch;
        }
        if self.start.is_none() {
            self.last_gain = (0, Instant::now());
        }
        let (start, (runs, time)) = (*self.start.get_or_insert_with(Instant::now), self.last_gain);
        let is_measurable = self.best[0].as_ref().is_some_and(|best| best.0 >= MEASURABLE_MS);
        let can_climb = means.spec.is_some() && (is_measurable || means.has_probes);
        let is_stuck = self.varied - runs >= PATIENCE.0 || time.elapsed() >= PATIENCE.1;
        let ends_itself = self.search.runs.is_none() && self.search.budget.is_none();
        match (can_climb, ends_itself) {
            (true, true) if !is_stuck && start.elapsed() < LONGEST => self.variations(8),
            (_, true) => Vec::new(),
            (true, false) => self.variations(7).into_iter().chain(self.shapes(1)).collect(),
            (false, false) => self.shapes(SHAPES),
        }
    }

    fn learn(&mut self, input: &Input, cpu_ms: f64, hits: &[u32]) {
        let steps = hits.iter().map(|&count| f64::from(count)).sum();
        for ((best, cost), least) in
            self.best.iter_mut().zip([cpu_ms, steps]).zip([MEASURABLE_MS, 0.0])
        {
            let most = best.as_ref().map_or(0.0, |best| best.0);
            if cost > 1.1 * most.max(least) {
                self.last_gain = (self.varied, Instant::now());
            }
            // An equal one takes its place, so that the climb can cross level ground.
            if cost >= most && cost > 0.0 {
                *best = Some((cost, input.clone()));
            }
        }
    }

    fn wants_probes(&self) -> bool {
        self.best[0].as_ref().is_some_and(|(_, input)| input.text.len() <= SHORT)
    }
}

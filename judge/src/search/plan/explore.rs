//! Plans the search for a failure: generated inputs first, and then dense and varied ones as well.

use std::collections::{HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use super::corpus::Corpus;
use super::job::{Job, Means, Planner, variation};
use super::request::Search;
use crate::search::inputs::{Input, InputId};
use crate::spec::{ENEMIES, LARGEST};

/// So many runs take their seeds in turn, even if an input repeats.
const FIRST_BATCH: usize = 16;
/// Most bugs show within so many runs, so no dense or varied input comes before.
const OPENING: usize = 64;
/// How many inputs are made in search of one that has not been tried.
const TRIES: usize = 100;
/// After so many repeats in a row, all inputs seem to have been tried.
const EXHAUSTED: usize = 30;
/// An input up to this size, or this length, is made in a moment.
const QUICK: (u64, usize) = (64, 1000);

/// Makes one input, unless it has been tried.
type Way = fn(&mut Explorer, Means) -> Option<Job>;

pub struct Explorer {
    search: Search,
    limit: u64,
    rng: Rng,
    planned: usize,
    /// How many generated, dense and varied inputs have been made, repeats included.
    generated: usize,
    dense: usize,
    varied: u64,
    /// Of the generated inputs.
    latest: InputId,
    /// For how many runs in a row nothing new was found.
    repeats: usize,
    tried: HashSet<u64>,
    longest: usize,
    corpus: Corpus,
    /// The large inputs that are still to be tried.
    large: VecDeque<Job>,
}

impl Explorer {
    pub fn new(search: Search, limit: u64, stored: Vec<Input>) -> Self {
        // Middle sizes come first: what fails there can still be shrunk.
        let sizes = [2000; 12].into_iter().chain([30_000; 2]).chain([LARGEST; 30]);
        let large = sizes.enumerate().map(|(index, size)| Job::Large(search.input_id(index, size)));
        let mut large = VecDeque::from_iter(large);
        for (index, enemy) in ENEMIES.iter().enumerate() {
            large.insert(17 + 2 * index, Job::Hostile(search.input_id(0, LARGEST), enemy));
        }
        large.retain(|_| search.unaided.is_some_and(|it| it.tries_largest));
        let (rng, corpus) = (Rng::with_seed(search.seed), Corpus::new(stored));
        let (planned, generated, dense, varied, repeats, tried, longest) = Default::default();
        let latest = search.input_id(0, 1);
        Self {
            search,
            limit,
            rng,
            planned,
            generated,
            dense,
            varied,
            latest,
            repeats,
            tried,
            longest,
            corpus,
            large,
        }
    }

    /// It rises slowly at first, so that an exponential reference meets its limit only once.
    fn ceiling(&self) -> u64 {
        let ceiling = match self.planned.max(self.generated) {
            run @ ..48 => 1 + run as u64 / 3,
            run => (16.0 * ((run - 48) as f64 / 24.0).exp2()) as u64,
        };
        ceiling.min(self.limit)
    }

    fn is_new(&mut self, text: &[u8]) -> bool {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        self.longest = self.longest.max(text.len());
        self.tried.insert(hasher.finish())
    }

    fn next_job(&mut self, means: Means) -> Job {
        let turn = self.planned % 8;
        let large_every = if self.planned < OPENING { 2 } else { 8 };
        if turn.is_multiple_of(large_every)
            && self.planned >= OPENING / 2
            && means.spec.is_some()
            && let Some(job) = self.large.pop_front()
        {
            return job;
        }
        let ways: &[Way] = match turn {
            _ if self.planned < OPENING => &[Self::generated],
            1 | 3 | 5 | 7 => &[Self::varied, Self::generated, Self::dense],
            4 => &[Self::dense, Self::generated, Self::varied],
            _ => &[Self::generated, Self::varied, Self::dense],
        };
        let tries = if self.planned < FIRST_BATCH || self.repeats > EXHAUSTED { 1 } else { TRIES };
        let new = ways.iter().find_map(|way| (0..tries).find_map(|_| way(self, means)));
        self.repeats = if new.is_some() { 0 } else { self.repeats + 1 };
        new.unwrap_or(Job::Generated(self.latest))
    }

    fn generated(&mut self, means: Means) -> Option<Job> {
        // An evenly spread series in 0..1. A size four times as large comes half as often.
        let step = (self.generated as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let spread = step as f64 / u64::MAX as f64;
        let size = ((1.5 / (spread * spread)) as u64).min(self.ceiling());
        self.latest = self.search.input_id(self.generated, size);
        self.generated += 1;
        let spec = means.spec.filter(|_| size <= QUICK.0 || self.longest <= QUICK.1);
        let made = spec.and_then(|spec| spec.generate(self.latest.seed, size).ok());
        made.is_none_or(|made| self.is_new(&made.input)).then_some(Job::Generated(self.latest))
    }

    fn dense(&mut self, means: Means) -> Option<Job> {
        // From 12 to about 400, again and again, in steps that a slow reference can follow.
        let size = (12.0 * 1.15_f64.powi((self.dense % 26) as i32)) as u64;
        let id = self.search.input_id(self.dense, size.min(self.ceiling()).min(means.reach));
        self.dense += 1;
        let text = means.spec?.generate_dense(id.seed, id.size)?;
        self.is_new(&text).then(|| Job::Made(Input::named(format!("dense {}", id.seed), id, text)))
    }

    fn varied(&mut self, means: Means) -> Option<Job> {
        self.varied += 1;
        let seed = self.search.seed.wrapping_add(self.varied);
        let input = variation(self.corpus.choose(&mut self.rng)?, seed, means)?;
        let fits = input.id.size <= self.ceiling().min(means.reach);
        (fits && self.is_new(&input.text)).then_some(Job::Made(input))
    }
}

impl Planner for Explorer {
    fn next_batch(&mut self, means: Means) -> Vec<Job> {
        // With no reference, a repeat may still show something, under sanitizers or by chance.
        if self.repeats > EXHAUSTED && self.search.runs.is_none() && self.search.unaided.is_none() {
            return Vec::new();
        }
        // Long batches keep many workers busy, and short ones put a find to use sooner.
        let length = match self.planned {
            0 => FIRST_BATCH,
            FIRST_BATCH => OPENING - FIRST_BATCH,
            _ if means.spec.is_none() => self.planned,
            _ => (self.planned / 8).clamp(OPENING, 256),
        };
        let plan = |_| {
            let job = self.next_job(means);
            self.planned += 1;
            job
        };
        (0..length.min(4096)).map(plan).collect()
    }

    fn learn(&mut self, input: &Input, _: f64, hits: &[u32]) {
        self.corpus.offer(input, hits);
    }

    /// It takes long to find that a spec allows more than can be made.
    fn miss(&mut self, job: &Job) {
        self.large.retain(|_| !matches!(job, Job::Large(_)));
    }

    fn wants_probes(&self) -> bool {
        self.planned >= OPENING
    }
}

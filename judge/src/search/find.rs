//! Tries generated inputs until one fails.
//!
//! Run number `i` has a seed and a size that depend on `i` alone, and results are taken in order, so
//! the outcome does not depend on how many run at once.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::inputs::{Input, InputId};
use super::trial::{Reply, Stress, StressPrograms, StressWorker, Trial};
use crate::engine::in_order;
use crate::model::{CaseResult, Rate, Verdict};

#[derive(Debug, Clone, Copy)]
pub enum Sizes {
    /// Small ones first and most often, up to this.
    Growing(u64),
    Fixed(u64),
}

#[derive(Debug, Clone, Copy)]
pub struct Search {
    /// That of the first run. Each later run has the next.
    pub seed: u64,
    pub sizes: Sizes,
    pub runs: Option<usize>,
    pub budget: Option<Duration>,
}

impl Search {
    fn input_id(&self, run: usize) -> InputId {
        let size = match self.sizes {
            Sizes::Fixed(size) => size,
            Sizes::Growing(limit) => {
                // Slowly at first, so that an exponential reference meets its limit only once.
                let ceiling = if run < 48 {
                    1 + run as u64 / 3
                } else {
                    (16.0 * ((run - 48) as f64 / 24.0).exp2()) as u64
                };
                // An evenly spread series in 0..1. A size four times as large comes half as often.
                let spread =
                    (run as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) as f64 / u64::MAX as f64;
                ((1.5 / (spread * spread)) as u64).min(ceiling).min(limit)
            }
        };
        InputId { seed: self.seed.wrapping_add(run as u64), size }
    }
}

/// An input, and what the solution needed for it.
#[derive(Clone)]
pub struct Worst {
    pub input: Input,
    pub result: CaseResult,
}

/// What a search covered.
#[derive(Default)]
pub struct Coverage {
    pub runs: usize,
    /// How many different inputs there were.
    pub distinct: usize,
    /// In how many runs the output was checked.
    pub checked: usize,
    pub largest_size: u64,
    pub elapsed: Duration,
    /// The smallest input for which the reference had no time or memory.
    pub beyond_reference: Option<InputId>,
    pub slowest: Option<Worst>,
    pub hungriest: Option<Worst>,
    /// The seed made no difference to the input of any size.
    pub seed_is_ignored: bool,
}

impl Coverage {
    /// The largest size that the reference is still asked about.
    pub fn reference_reach(&self) -> u64 {
        self.beyond_reference.map_or(u64::MAX, |id| id.size / 2)
    }

    fn add(&mut self, input: &Input, result: &CaseResult) {
        self.runs += 1;
        self.checked += usize::from(result.verdict != Verdict::Ran);
        self.largest_size = self.largest_size.max(input.id.size);
        let worst = || Some(Worst { input: input.clone(), result: result.clone() });
        if self.slowest.as_ref().is_none_or(|worst| result.cpu_ms > worst.result.cpu_ms) {
            self.slowest = worst();
        }
        if self.hungriest.as_ref().is_none_or(|worst| result.memory_kib > worst.result.memory_kib) {
            self.hungriest = worst();
        }
    }
}

impl Stress<'_> {
    /// What was covered, and the first run that failed.
    pub(super) fn first_failure(
        &self,
        search: &Search,
    ) -> Result<(Coverage, Option<(InputId, Trial)>)> {
        let (mut coverage, mut failure) = (Coverage::default(), None);
        let (hasher, mut inputs, mut sizes) = (RandomState::new(), HashSet::new(), HashSet::new());
        let (mut start, mut told) = (None, Instant::now());
        // When the reference gives up, the runs under way are dropped and done again without it.
        loop {
            let (engine, cancel) = self.engine.cancellable();
            let programs = StressPrograms::build(&engine, self)?;
            let start = *start.get_or_insert_with(Instant::now);
            let is_late = || search.budget.is_some_and(|budget| start.elapsed() >= budget);
            let (done, reach) = (coverage.runs, coverage.reference_reach());
            let worker = || {
                let mut worker = programs.worker();
                move |run: usize| self.attempt(&mut worker, search.input_id(done + run), reach)
            };
            let count = search.runs.unwrap_or(usize::MAX) - done;
            in_order(
                engine.jobs,
                count,
                &cancel,
                worker,
                |(input, trial, too_slow): (Input, Trial, bool)| {
                    coverage.add(&input, &trial.result);
                    inputs.insert(hasher.hash_one(&input.text));
                    sizes.insert(input.id.size);
                    if told.elapsed() >= Duration::from_millis(100) {
                        told = Instant::now();
                        self.engine.events.progress(
                            &Rate(coverage.runs, start.elapsed().as_secs_f64() * 1e3).to_string(),
                        );
                    }
                    if too_slow {
                        coverage.beyond_reference = Some(input.id);
                    }
                    if trial.result.verdict.is_failure() {
                        failure = Some((input.id, trial));
                    } else if too_slow && coverage.reference_reach() == 0 {
                        let name = self.reference.map_or("", |reference| &reference.solution.name);
                        bail!(
                            "the reference {name} ran out of time or memory even at {}; mend it, or raise the limits with -t and -m\n{}",
                            input.id,
                            input.id.evidence(&input.text)
                        );
                    }
                    Ok(if failure.is_some() || too_slow || is_late() {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    })
                },
            )?;
            if failure.is_some() || is_late() || Some(coverage.runs) == search.runs {
                (coverage.elapsed, coverage.distinct) = (start.elapsed(), inputs.len());
                coverage.seed_is_ignored =
                    inputs.len() <= sizes.len() && sizes.len() < coverage.runs;
                return Ok((coverage, failure));
            }
        }
    }

    /// One run, and whether it was too much for the reference.
    fn attempt(
        &self,
        worker: &mut StressWorker<'_>,
        id: InputId,
        reach: u64,
    ) -> Result<(Input, Trial, bool)> {
        let input = worker.maker.make(id)?;
        let reply =
            if id.size <= reach { worker.ask_reference(&input.text, None)? } else { Reply::None };
        if let (Reply::Failed(result), Some(reference)) = (&reply, self.reference) {
            let remedy = if id.size > 8 {
                "\nif it is meant for small inputs only, give a lower --size"
            } else {
                ""
            };
            bail!(
                "the reference {} failed at {id}: {}\n{}{remedy}",
                reference.solution.name,
                result.explanation(),
                id.evidence(&input.text)
            );
        }
        let trial = worker.judge(&id.to_string(), input.text.clone(), reply.answer())?;
        if trial.result.verdict == Verdict::JudgeError {
            bail!(
                "the checker or interactor broke at {id}: {}\n{}",
                trial.result.explanation(),
                id.evidence(&input.text)
            );
        }
        Ok((input, trial, matches!(reply, Reply::TooSlow)))
    }
}

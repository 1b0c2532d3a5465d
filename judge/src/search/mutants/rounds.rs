//! Tries the edits of one solution. Each round takes in more edits and more inputs, so the likeliest
//! edits get the most inputs, whenever the time runs out.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::pool::Pool;
use super::proof::{Accepted, Prover};
use crate::engine::{Engine, Programs, Task, Worker, map_in_order};
use crate::model::{Case, MutantSearch};
use crate::search::code::Code;
use crate::search::edits::{self, Edit};
use crate::search::probe::{Probed, SolutionCopy, if_compiled};
use crate::search::samples::{self, Judged, Sample};
use crate::sys::Cancel;

/// How many edits share the build, and how many get one of their own.
const MOST_EDITS: [usize; 2] = [750, 16];
/// The same, for one round.
const NEW_EDITS: [usize; 2] = [125, 2];
/// An edit must pass so many stored cases before it gets new inputs.
const FIRST_CASES: usize = 16;
/// How many new inputs an edit gets in one round.
const NEW_INPUTS: usize = 48;
/// The build with probes is much slower, so it gets only the cases that are this quick.
const MOST_CPU_MS: f64 = 60.0;
/// A solution gets at least so many times as long as it took to get ready.
const WORTH_BUILDING: u32 = 5;

struct Mutant<'a> {
    edit: &'a Edit,
    build: Build,
    /// How many inputs of the pool it has passed. `None` before the stored cases.
    passed: Option<usize>,
}

enum Build {
    /// Its index among the edits of the build with probes.
    Shared(usize),
    Own(Box<SolutionCopy>),
}

enum Outcome {
    DoesNotCompile,
    /// By the stored case of this index.
    Rejected(usize),
    /// By the input of this index in the pool, and by no stored case that it was given.
    Suspected(usize),
    Passed(Option<usize>),
}

struct Rounds<'a> {
    engine: &'a Engine,
    code: &'a Code,
    probed: &'a Probed<'a>,
    programs: Programs<'a>,
    /// Each with the number of edits that it has rejected.
    stored: Vec<(Sample, usize)>,
    /// From the pool.
    samples: Vec<Sample>,
    deadline: Instant,
}

/// Adds what it has tried to `search`. It stops at the end of its `share` of the time, unless its
/// builds have taken most of that, and at the `deadline` in any case.
pub fn try_mutants(
    solution: &Accepted,
    code: &Code,
    pool: &mut Pool<'_>,
    prover: &mut Prover<'_>,
    (share, deadline): (Duration, Instant),
    search: &mut MutantSearch,
) -> Result<()> {
    let start = Instant::now();
    let (events, engine) = (prover.engine.events.clone(), &prover.engine.silent());
    let (name, edits) = (&solution.task.solution.name, edits::mistakes(code));
    events.progress(&format!("making edits of {name}"));
    let [shared, alone] = [false, true].map(|needs_build| {
        let kind = edits.iter().filter(|edit| edit.needs_build == needs_build);
        Vec::from_iter(kind.take(MOST_EDITS[usize::from(needs_build)]))
    });
    let quick = Vec::from_iter(solution.cases().filter(|it| it.result.cpu_ms <= MOST_CPU_MS));
    let task = samples::hurried(&solution.task, &quick);
    let replacements = Vec::from_iter(shared.iter().map(|edit| &*edit.replacements));
    let Some(probed) = if_compiled(Probed::build(engine, &task, code, &replacements))? else {
        events.warn(&format!("{name} is not edited, because its edits cannot share a build"));
        return Ok(());
    };
    let (programs, probed) = (Programs::build(engine, probed.task())?, &probed);
    let (stored, samples) = Default::default();
    let mut rounds = Rounds { engine, code, probed, programs, stored, samples, deadline };
    rounds.store(&prover.found)?;
    rounds.store(&quick)?;
    rounds.deadline = deadline.min(start + share.max(WORTH_BUILDING * start.elapsed()));
    let (spent_before, mut surveyed) = (pool.spent, 0);
    search.solutions.push(name.clone());

    let (mut shared, mut alone, mut living) =
        (shared.into_iter().enumerate(), alone.into_iter(), Vec::new());
    loop {
        let new = shared.by_ref().take(NEW_EDITS[0]);
        living.extend(new.map(|(index, edit)| Mutant {
            edit,
            build: Build::Shared(index),
            passed: None,
        }));
        for edit in alone.by_ref().take(NEW_EDITS[1]) {
            living.push(Mutant {
                edit,
                build: own_build(engine, &task, code, edit)?,
                passed: None,
            });
        }
        let has_more = surveyed < pool.len() || !pool.is_complete();
        let is_done = |mutant: &Mutant<'_>| mutant.passed == Some(rounds.samples.len());
        let is_idle = living.iter().all(is_done);
        if living.is_empty() || is_idle && !has_more {
            return Ok(());
        } else if Instant::now() >= rounds.deadline {
            search.was_cut_short = true;
            return Ok(());
        }
        let (edits, inputs) = (search.edits, pool.len());
        events.progress(&format!("mutants of {name}: {edits} tried, on {inputs} new inputs"));
        // A slow validator must leave time for the edits.
        let has_time = is_idle || 3 * (pool.spent - spent_before) <= start.elapsed();
        if surveyed == pool.len() && has_more && has_time {
            pool.grow(rounds.deadline)?;
        }
        let next = surveyed..pool.len().min(surveyed + NEW_INPUTS);
        surveyed = next.end;
        rounds.samples.extend(pool.survey(probed, next)?);
        living = rounds.run(living, solution, prover, &mut search.edits)?;
    }
}

fn own_build(engine: &Engine, task: &Task, code: &Code, edit: &Edit) -> Result<Build> {
    Ok(Build::Own(SolutionCopy::new(engine, task, &code.edited(&edit.replacements))?.into()))
}

impl Rounds<'_> {
    fn store(&mut self, cases: &[Judged]) -> Result<()> {
        let samples = samples::survey(self.engine, self.probed, cases)?.into_iter();
        self.stored.extend(samples.filter(|it| it.is_repeatable).map(|sample| (sample, 0)));
        Ok(())
    }

    /// Returns the mutants that have passed all that they were given.
    fn run<'m>(
        &mut self,
        mutants: Vec<Mutant<'m>>,
        solution: &Accepted,
        prover: &mut Prover<'_>,
        tried: &mut usize,
    ) -> Result<Vec<Mutant<'m>>> {
        self.stored.sort_by_key(|&(_, rejected)| Reverse(rejected));
        let (this, mut living) = (&*self, Vec::new());
        let worker = || {
            let (mut worker, mutants) = (Worker::new(&this.programs), &mutants);
            move |index: usize| this.attempt(&mut worker, &mutants[index])
        };
        let outcomes = map_in_order(self.engine.jobs, mutants.len(), &Cancel::default(), worker)?;
        let known = self.stored.len();
        for (mutant, outcome) in mutants.into_iter().zip(outcomes) {
            let has_run = !matches!(outcome, Outcome::DoesNotCompile | Outcome::Passed(None));
            *tried += usize::from(has_run && mutant.passed.is_none());
            match outcome {
                Outcome::DoesNotCompile => {}
                Outcome::Rejected(case) => self.stored[case].1 += 1,
                Outcome::Passed(passed) => living.push(Mutant { passed, ..mutant }),
                Outcome::Suspected(input) => {
                    let case = self.samples[input].case.clone();
                    self.prove(&mutant, &case, known, solution, prover)?;
                }
            }
        }
        Ok(living)
    }

    /// The stored cases from the index `known` on have come since the mutant was suspected.
    fn prove(
        &mut self,
        mutant: &Mutant<'_>,
        case: &Case,
        known: usize,
        solution: &Accepted,
        prover: &mut Prover<'_>,
    ) -> Result<()> {
        let recent = self.stored[known..].iter().map(|(sample, _)| sample);
        let is_shared = matches!(mutant.build, Build::Shared(_));
        if Instant::now() >= self.deadline + Prover::OVERTIME
            || is_shared
                && self.first_failure(&mut Worker::new(&self.programs), mutant, recent)?.is_some()
        {
            return Ok(());
        }
        // What rejects one edit may reject others, and then they need no build.
        let rejecting = prover.prove(solution, self.code, mutant.edit, case)?;
        self.store(rejecting.as_slice())
    }

    fn attempt(&self, shared: &mut Worker<'_>, mutant: &Mutant<'_>) -> Result<Outcome> {
        match &mutant.build {
            _ if Instant::now() >= self.deadline => Ok(Outcome::Passed(mutant.passed)),
            Build::Shared(index) if self.probed.choose(shared, Some(*index), 0) => {
                self.try_inputs(shared, mutant)
            }
            Build::Shared(_) => Ok(Outcome::DoesNotCompile),
            Build::Own(copy) => match if_compiled(Programs::build(self.engine, &copy.task))? {
                Some(programs) => self.try_inputs(&mut Worker::new(&programs), mutant),
                None => Ok(Outcome::DoesNotCompile),
            },
        }
    }

    fn try_inputs(&self, worker: &mut Worker<'_>, mutant: &Mutant<'_>) -> Result<Outcome> {
        let stored = || self.stored.iter().map(|(sample, _)| sample);
        let first = if mutant.passed.is_none() { FIRST_CASES } else { 0 };
        if let Some(case) = self.first_failure(worker, mutant, stored().take(first))? {
            return Ok(Outcome::Rejected(case));
        }
        let start = mutant.passed.unwrap_or(0);
        let end = self.samples.len().min(start + NEW_INPUTS);
        let Some(input) = self.first_failure(worker, mutant, self.samples[start..end].iter())?
        else {
            return Ok(Outcome::Passed(Some(end)));
        };
        Ok(match self.first_failure(worker, mutant, stored().skip(first))? {
            Some(case) => Outcome::Rejected(first + case),
            None => Outcome::Suspected(start + input),
        })
    }

    /// A case that does not reach the edit needs no run.
    fn first_failure<'s>(
        &self,
        worker: &mut Worker<'_>,
        mutant: &Mutant<'_>,
        samples: impl Iterator<Item = &'s Sample>,
    ) -> Result<Option<usize>> {
        let sites = mutant.edit.sites(self.code);
        for (index, sample) in samples.enumerate().filter(|(_, it)| it.reaches_edit(&sites)) {
            if let Build::Shared(edit) = mutant.build {
                self.probed.choose(worker, Some(edit), sample.steps);
            }
            if worker.judge(&sample.case)?.0.verdict.is_failure() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

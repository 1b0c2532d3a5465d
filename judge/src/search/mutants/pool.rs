//! New valid inputs, each with the answer of an accepted solution.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;

use super::vary::vary;
use crate::engine::{Programs, Worker, map_in_order};
use crate::search::code::Code;
use crate::search::extras::constants;
use crate::search::inputs::{Generator, Input, InputId, InputMaker};
use crate::search::plan::{Explorer, Job, Means, Planner, Search, Sizes};
use crate::search::probe::Probed;
use crate::search::samples::{self, Judged, Sample};
use crate::search::trial::Stress;
use crate::spec::Constants;
use crate::sys::Cancel;

/// Each input is run by hundreds of edits, so it must be quick.
const LARGEST_SIZE: u64 = 100;
const LONGEST_INPUT: usize = 16 * 1024;
const MOST_CPU_MS: f64 = 100.0;
const MOST_INPUTS: usize = 1000;
/// How many inputs are tried at a time: from the planner, and by changing the text of others.
const PLANNED: usize = 32;
const VARIED: usize = 24;
/// After so many batches in a row with nothing new, there seems to be no more.
const MOST_BARREN: usize = 6;

pub struct Pool<'a> {
    stress: &'a Stress<'a>,
    generator: Generator<'a>,
    solution: Programs<'a>,
    constants: Constants,
    planner: Explorer,
    pending: Vec<Job>,
    /// The stored cases and the inputs so far.
    parents: Vec<Input>,
    tried: HashSet<Arc<[u8]>>,
    rng: Rng,
    barren: usize,
    /// How long it has taken to make them.
    pub spent: Duration,
    inputs: Vec<(Input, Judged)>,
}

impl<'a> Pool<'a> {
    /// The solution of `stress` gives the answers.
    pub fn new(stress: &'a Stress<'a>, code: &Code) -> Result<Self> {
        let (Stress { engine, task, sources, rules, .. }, seed) = (stress, 1);
        let stored = stress.small_cases();
        let stored =
            stored.map(|(name, text, _)| Input::named(name, InputId { seed, size: 1 }, text));
        let mut parents = Vec::from_iter(stored);
        parents.sort_by_key(|input| input.text.len());
        let sizes = Sizes::Growing(LARGEST_SIZE);
        let search = Search { seed, sizes, runs: None, budget: None, unaided: None };
        Ok(Self {
            stress,
            generator: Generator::build(engine, &task.problem, sources, rules.clone())?,
            solution: Programs::build(engine, task)?,
            constants: constants(code),
            planner: Explorer::new(search, LARGEST_SIZE, parents.clone()),
            pending: Vec::new(),
            tried: parents.iter().map(|input| input.text.clone()).collect(),
            parents,
            rng: Rng::with_seed(seed),
            barren: 0,
            spent: Duration::ZERO,
            inputs: Vec::new(),
        })
    }

    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    pub fn is_complete(&self) -> bool {
        self.inputs.len() >= MOST_INPUTS || self.barren >= MOST_BARREN
    }

    /// Tries one more batch of inputs.
    pub fn grow(&mut self, deadline: Instant) -> Result<()> {
        let (start, jobs) = (Instant::now(), self.plan());
        let (engine, means) = (self.stress.engine, means(&self.generator, &self.constants));
        let worker = || {
            let (mut maker, mut worker) = (self.generator.start(), Worker::new(&self.solution));
            let (jobs, this) = (&jobs, &*self);
            move |index: usize| match Instant::now() < deadline {
                true => this.answered(&jobs[index], &mut maker, &mut worker, means),
                false => Ok(None),
            }
        };
        let made = map_in_order(engine.jobs, jobs.len(), &Cancel::default(), worker)?;
        let mut made = Vec::from_iter(made.into_iter().flatten());
        made.retain(|(input, _)| self.tried.insert(input.text.clone()));
        self.barren = if made.is_empty() { self.barren + 1 } else { 0 };
        self.parents.extend(made.iter().map(|(input, _)| input.clone()));
        self.inputs.extend(made);
        self.spent += start.elapsed();
        Ok(())
    }

    /// Runs a solution on these of the inputs. Those that take it somewhere new will be varied most.
    pub fn survey(&mut self, probed: &Probed<'_>, range: Range<usize>) -> Result<Vec<Sample>> {
        let judged = Vec::from_iter(self.inputs[range.clone()].iter().map(|it| it.1.clone()));
        let mut samples = samples::survey(self.stress.engine, probed, &judged)?;
        for ((input, _), sample) in self.inputs[range].iter().zip(&samples) {
            self.planner.learn(input, 0.0, &sample.hits);
        }
        samples.retain(|sample| sample.is_repeatable);
        Ok(samples)
    }

    fn plan(&mut self) -> Vec<Job> {
        let means = means(&self.generator, &self.constants);
        if self.pending.is_empty()
            && (means.spec.is_some() || self.stress.sources.generator.is_some())
        {
            self.pending = self.planner.next_batch(means);
        }
        let mut jobs = Vec::from_iter(self.pending.drain(..PLANNED.min(self.pending.len())));
        for _ in (0..VARIED).filter(|_| !self.parents.is_empty()) {
            // Mostly the first, which are the shortest.
            let among = self.rng.usize(..self.parents.len());
            let parent = &self.parents[self.rng.usize(..=among)];
            let text = vary(&parent.text, &self.constants.numbers, &mut self.rng);
            jobs.push(Job::Made(Input::named("variation".into(), parent.id, text)));
        }
        jobs
    }

    /// `None` unless the input is new and valid, and the solution is quick to answer it.
    fn answered(
        &self,
        job: &Job,
        maker: &mut InputMaker<'_>,
        worker: &mut Worker<'_>,
        means: Means<'_>,
    ) -> Result<Option<(Input, Judged)>> {
        let is_inferred = self.stress.sources.inferred.is_some();
        let meets_spec = |it: &Input| means.spec.is_none_or(|spec| spec.check(&it.text).is_ok());
        let input = match (job, means.spec) {
            (Job::Made(input), _) if self.tried.contains(&input.text) => None,
            (Job::Made(input), _) if !is_inferred && !meets_spec(input) => None,
            // An inferred spec may be far off, so a refused input is not drawn again.
            (Job::Generated(id), Some(spec)) if is_inferred => {
                match spec.generate(id.seed, id.size) {
                    Ok(made) => Job::Made(Input::named(id.to_string(), *id, made.input))
                        .input(maker, means)?,
                    Err(_) => None,
                }
            }
            _ => job.input(maker, means)?,
        };
        let Some(input) = input.filter(|it| it.text.len() <= LONGEST_INPUT) else {
            return Ok(None);
        };
        let (result, run) = worker.judge(&maker.case("", &input.text, &None))?;
        if result.verdict.is_failure() || result.cpu_ms > MOST_CPU_MS {
            return Ok(None);
        }
        let is_interactive = self.stress.task.problem.rules.interactor.is_some();
        let answer = (!is_interactive).then(|| run.output.head(u64::MAX)).transpose()?;
        let case = maker.case("new input", &input.text, &answer.map(Arc::from));
        Ok(Some((input, Judged { case, result })))
    }
}

fn means<'a>(generator: &'a Generator<'_>, constants: &'a Constants) -> Means<'a> {
    Means { spec: generator.validators.spec.as_ref(), constants, reach: u64::MAX, has_probes: true }
}

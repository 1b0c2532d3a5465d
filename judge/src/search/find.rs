//! Tries inputs until one fails. Results are taken in the order of the plan, whatever `--jobs` is.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::attempt::{Attempt, Searcher};
use super::code::Code;
use super::extras::{ExtraBuilds, Extras, constants};
use super::inputs::{Input, InputId};
use super::plan::{Climber, Explorer, Job, Means, Planner, Search, Sizes};
use super::self_check::SelfChecks;
use super::tally::Tally;
use super::trial::{Stress, StressPrograms, Trial};
use crate::engine::{Engine, Programs, Worker, in_order};
use crate::model::Rate;
use crate::spec::Constants;

/// Fewer runs than this would be over before a build with probes could help.
const WORTH_PROBES: usize = 200;
/// How many of the first inputs are kept for the build with sanitizers.
const KEPT_FOR_SANITIZERS: usize = 64;
/// Up to this size, a reference that runs out of time has met an invalid input, not a large one.
const TINY: u64 = 8;

pub struct FailingRun {
    pub input: Input,
    pub trial: Trial,
}

struct Progress<'a> {
    stress: &'a Stress<'a>,
    search: &'a Search,
    engine: Engine,
    planner: Box<dyn Planner>,
    /// What is left of the current batch.
    pending: VecDeque<Job>,
    tally: Tally,
    /// Inputs that passed before the build with sanitizers was ready.
    early: Option<Vec<Input>>,
    failure: Option<FailingRun>,
    start: Instant,
    told: Instant,
}

impl Stress<'_> {
    /// What was tried, and the first run that failed.
    pub(super) fn first_failure(
        &self,
        search: &Search,
        checks: Option<&SelfChecks<'_>>,
    ) -> Result<(Tally, Option<FailingRun>)> {
        // A generator may keep promises that its spec does not state, so its inputs are not varied.
        let code = Code::read(&self.task.solution.program).ok();
        let code = code.filter(|_| self.sources.generator.is_none());
        let constants = code.as_ref().map(constants).unwrap_or_default();
        let checked = checks
            .filter(|_| search.unaided.is_some_and(|it| it.sanitizes))
            .and_then(SelfChecks::checked_task);
        let (mut progress, extras) = (Progress::new(self, search), Extras::default());
        progress.early = checked.as_ref().map(|_| Vec::new());
        thread::scope(|scope| {
            let mut builds = ExtraBuilds::start(scope, self.engine, checked);
            let mut has_new_build = |progress: &Progress| {
                if let Some(code) = &code
                    && progress.planner.wants_probes()
                    && progress.runs_left() > WORTH_PROBES
                {
                    builds.start_probes(self.task, code);
                }
                // A search with no end in time waits for them, so that it can be repeated.
                builds.collect(&extras, search.budget.is_none())
            };
            while progress.run(&constants, checks, &extras, &mut has_new_build)?.is_continue() {}
            anyhow::Ok(())
        })?;
        progress.tally.elapsed = progress.start.elapsed();
        progress.tally.lacked_sanitizers = progress.early.is_some();
        Ok((progress.tally, progress.failure))
    }
}

impl<'a> Progress<'a> {
    fn new(stress: &'a Stress<'a>, search: &'a Search) -> Self {
        let planner: Box<dyn Planner> = match search.sizes {
            Sizes::Fixed(size) => Box::new(Climber::new(*search, size)),
            Sizes::Growing(limit) => {
                let id = InputId { seed: search.seed, size: 1 };
                let stored = stress.small_cases().take(16);
                let stored = stored.map(|(name, text, _)| Input::named(name, id, text)).collect();
                Box::new(Explorer::new(*search, limit, stored))
            }
        };
        let (pending, tally, early, failure) = Default::default();
        let start = Instant::now();
        let engine = stress.engine.silent().forking(search.may_fork());
        Self { stress, search, engine, planner, pending, tally, early, failure, start, told: start }
    }

    fn runs_left(&self) -> usize {
        self.search.runs.unwrap_or(usize::MAX).saturating_sub(self.tally.runs)
    }

    fn is_over(&self) -> bool {
        self.failure.is_some() || self.search.budget.is_some_and(|it| self.start.elapsed() >= it)
    }

    /// Runs batches until the search ends, or its programs must be started again: to take in a new
    /// build, or to drop the runs under way when the reference has given up.
    fn run(
        &mut self,
        constants: &Constants,
        checks: Option<&SelfChecks<'_>>,
        extras: &Extras<'_>,
        has_new_build: &mut dyn FnMut(&Self) -> bool,
    ) -> Result<ControlFlow<()>> {
        let (stress, (engine, cancel)) = (self.stress, self.engine.cancellable());
        let programs = StressPrograms::build(&engine, stress)?;
        let checked = extras.checked.get().and_then(|task| Programs::build(&engine, task).ok());
        let probed = extras.probed.get();
        let probed = probed.and_then(|it| Some((it, Programs::build(&engine, it.task()).ok()?)));
        let spec = programs.generator.validators.spec.as_ref();
        let means = Means {
            spec: spec.filter(|_| stress.sources.generator.is_none()),
            constants,
            reach: self.tally.reference_reach(),
            has_probes: probed.is_some(),
        };
        let early = self.early.take_if(|_| checked.is_some());
        self.pending.extend(early.into_iter().flatten().map(Job::Again));
        let new_searcher = || Searcher {
            stress,
            means,
            forks: &engine.forks,
            worker: programs.worker(),
            checker: checks.map(|checks| checks.worker(checked.as_ref())),
            probes: probed.as_ref().map(|(probed, programs)| (*probed, Worker::new(programs))),
        };
        // Their processes serve all batches.
        let idle = Mutex::new(Vec::new());
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            if self.pending.is_empty() {
                if self.tally.runs > 0 && has_new_build(self) {
                    return Ok(Continue(()));
                } else if self.runs_left() > 0 {
                    self.pending = self.planner.next_batch(means).into();
                    self.pending.truncate(self.runs_left());
                }
            }
            let jobs = Vec::from(std::mem::take(&mut self.pending));
            let attempt = |index: usize| {
                let mut searcher = idle().pop().unwrap_or_else(new_searcher);
                let attempt = searcher.attempt(&jobs[index]);
                idle().push(searcher);
                attempt
            };
            let mut done = 0;
            in_order(
                engine.jobs,
                jobs.len(),
                &cancel,
                || attempt,
                |attempt| {
                    done += 1;
                    self.take(&jobs[done - 1], attempt)?;
                    let stops = self.is_over() || self.tally.reference_reach() != means.reach;
                    Ok(if stops { Break(()) } else { Continue(()) })
                },
            )?;
            if jobs.is_empty() || self.is_over() {
                return Ok(Break(()));
            } else if cancel.is_cancelled() {
                self.pending.extend(jobs.into_iter().skip(done));
                return Ok(Continue(()));
            }
        }
    }

    fn take(&mut self, job: &Job, attempt: Attempt) -> Result<()> {
        if self.told.elapsed() >= Duration::from_millis(100) {
            self.told = Instant::now();
            let rate = Rate(self.tally.runs, self.start.elapsed().as_secs_f64() * 1e3);
            self.stress.engine.events.progress(&rate.to_string());
        }
        match attempt {
            Attempt::Nothing => self.planner.miss(job),
            Attempt::Skipped { input, too_slow } => {
                self.tally.skip(&input);
                if too_slow && input.id.size > TINY {
                    self.tally.beyond_reference = Some(input);
                }
            }
            Attempt::Judged { input, trial, too_slow, hits } => {
                if !matches!(job, Job::Again(_)) {
                    self.tally.add(&input, &trial.result);
                }
                if too_slow {
                    self.tally.beyond_reference = Some(input.clone());
                }
                if trial.result.verdict.is_failure() {
                    self.failure = Some(FailingRun { input, trial: *trial });
                } else if let Some(reference) = self.stress.reference
                    && self.tally.reference_reach() == 0
                {
                    bail!(
                        "the reference {} ran out of time or memory even at {}; mend it, or raise the limits with -t and -m\n{}",
                        reference.solution.name,
                        input.name(),
                        input.evidence()
                    );
                } else {
                    self.planner.learn(&input, trial.result.cpu_ms, &hits);
                    let early = self.early.as_mut().filter(|it| it.len() < KEPT_FOR_SANITIZERS);
                    early.into_iter().for_each(|early| early.push(input.clone()));
                }
            }
        }
        Ok(())
    }
}

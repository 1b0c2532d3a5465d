//! One run of a search: make the input, ask the reference, judge the solution, look closer.

use anyhow::{Result, bail};

use super::inputs::Input;
use super::plan::{Job, Means};
use super::probe::{Hits, Probed};
use super::self_check::SelfChecker;
use super::trial::{Reply, Stress, StressWorker, Trial};
use crate::engine::Worker;
use crate::model::{SelfCheck, Verdict};
use crate::sys::ForkSwitch;

/// A longer input is never varied, and is not worth running again or taking apart.
const SHORT: usize = 4096;
/// Ends a run with probes, which are slow, after about a second.
const MOST_STEPS: u32 = 1 << 28;

pub enum Attempt {
    /// There was no input, or it has been counted before and passes again.
    Nothing,
    /// The reference failed on it, so it may be invalid.
    Skipped {
        input: Input,
        too_slow: bool,
    },
    Judged {
        input: Input,
        trial: Box<Trial>,
        too_slow: bool,
        hits: Hits,
    },
}

/// One thread's processes.
pub struct Searcher<'a> {
    pub stress: &'a Stress<'a>,
    pub means: Means<'a>,
    pub forks: &'a ForkSwitch,
    pub worker: StressWorker<'a>,
    pub checker: Option<SelfChecker<'a>>,
    pub probes: Option<(&'a Probed<'a>, Worker<'a>)>,
}

impl Searcher<'_> {
    pub fn attempt(&mut self, job: &Job) -> Result<Attempt> {
        let before = self.forks.forked();
        let input = job.input(&mut self.worker.maker, self.means);
        let attempt =
            input.and_then(|it| it.map_or(Ok(Attempt::Nothing), |it| self.judge(job, it)));
        let may_have_forked = self.forks.forked() != before;
        // Either this ends the search, or forks have misled it and are not to be used again.
        match attempt {
            Ok(Attempt::Judged { input, trial, .. })
                if may_have_forked && needs_confirming(&trial) =>
            {
                self.forks.turn_off();
                self.confirm(job, input, &trial)
            }
            Err(_) if may_have_forked => {
                self.forks.turn_off();
                self.attempt(job)
            }
            attempt => attempt,
        }
    }

    fn confirm(&mut self, job: &Job, input: Input, failed: &Trial) -> Result<Attempt> {
        let (name, evidence) = (input.name(), input.evidence());
        let again = self.judge(job, input)?;
        if matches!(&again, Attempt::Judged { trial, .. } if !trial.result.verdict.is_failure()) {
            let (verdict, why) = (failed.result.verdict, failed.result.explanation());
            self.stress.engine.events.warn(&format!(
                "the solution got {verdict} at {name} ({why}), but passed when that run was repeated; it may depend on chance\n{evidence}"
            ));
        }
        Ok(again)
    }

    fn judge(&mut self, job: &Job, input: Input) -> Result<Attempt> {
        let (name, is_inferred) = (input.name(), self.stress.sources.inferred.is_some());
        let is_in_reach = input.id.size <= self.means.reach;
        let reply =
            if is_in_reach { self.worker.ask_reference(&input.text, None)? } else { Reply::None };
        let too_slow = matches!(reply, Reply::TooSlow);
        if is_inferred && reply.is_failure() {
            return Ok(Attempt::Skipped { input, too_slow });
        } else if let (Reply::Failed(result), Some(reference)) = (&reply, self.stress.reference) {
            let remedy = if input.id.size > 8 {
                "\nif it is meant for small inputs only, give a lower --size"
            } else {
                ""
            };
            let (reference, why) = (&reference.solution.name, result.explanation());
            bail!(
                "the reference {reference} failed at {name}: {why}\n{}{remedy}",
                input.evidence()
            );
        }
        let mut trial = self.worker.judge(&name, input.text.clone(), reply.answer())?;
        if trial.result.verdict == Verdict::JudgeError {
            let why = trial.result.explanation();
            bail!("the checker or interactor broke at {name}: {why}\n{}", input.evidence());
        } else if !trial.result.verdict.is_failure() {
            trial = self.check_itself(&input, &trial)?.unwrap_or(trial);
        } else if is_inferred && !is_in_reach {
            let reply = self.worker.ask_reference(&input.text, None)?;
            if reply.is_failure() {
                return Ok(Attempt::Skipped { input, too_slow: false });
            }
            trial.answer = reply.answer();
        }
        let hits = match (trial.result.verdict.is_failure(), job) {
            (true, _) => Hits::new(),
            (false, Job::Again(_)) => return Ok(Attempt::Nothing),
            (false, _) => self.count_hits(&input)?,
        };
        Ok(Attempt::Judged { input, trial: trial.into(), too_slow, hits })
    }

    fn check_itself(&mut self, input: &Input, passed: &Trial) -> Result<Option<Trial>> {
        let Some(checker) = &mut self.checker else { return Ok(None) };
        let is_short = input.text.len() <= SHORT;
        let checks = [
            // That build is several times slower, and its time-out would prove nothing.
            (
                SelfCheck::Sanitizers,
                passed.result.cpu_ms < self.stress.task.setup.limits.time_ms() / 4.0,
            ),
            // Two runs seldom differ, and if they do, then on many inputs.
            (SelfCheck::Runs, is_short && input.id.seed % 4 == 1),
            (SelfCheck::Tests, is_short),
        ];
        let due = checks.into_iter().filter(|&(_, is_due)| is_due);
        due.map(|(check, _)| checker.examine(&mut self.worker, passed, check, true))
            .find_map(Result::transpose)
            .transpose()
    }

    fn count_hits(&mut self, input: &Input) -> Result<Hits> {
        let Some((probed, worker)) = self.probes.as_mut().filter(|_| input.text.len() <= SHORT)
        else {
            return Ok(Hits::new());
        };
        let case = self.worker.maker.case("", &input.text, &None);
        Ok(probed.count_hits(worker, &case, MOST_STEPS)?.1)
    }
}

/// Only an ordinary run can pass a limit, so that verdict is not waited for a second time.
fn needs_confirming(trial: &Trial) -> bool {
    let verdict = trial.result.verdict;
    verdict.is_failure() && !matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

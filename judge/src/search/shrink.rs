//! Makes a failing input smaller, by whatever means the problem offers.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::arrays;
use super::inputs::InputId;
use super::self_check::SelfChecker;
use super::text::{self, tokens};
use super::trial::{Reply, Stress, StressPrograms, StressWorker, Trial};
use crate::model::text::count;
use crate::model::{CaseResult, SelfCheck, Verdict};
use crate::spec::reduce::Oracle;

/// How many other inputs of each smaller size are tried.
const SEEDS_PER_SIZE: u64 = 40;

/// Holds the smallest failure so far, and judges the candidates for its place.
pub struct Shrinker<'a> {
    stress: &'a Stress<'a>,
    programs: &'a StressPrograms<'a>,
    worker: StressWorker<'a>,
    /// What found the first failure, if its run did not show it.
    check: Option<(SelfCheck, SelfChecker<'a>)>,
    first: CaseResult,
    smallest: Trial,
    deadline: Instant,
    was_cut_short: Cell<bool>,
    /// The length of the shortest input that was too much for the reference.
    beyond_reference: usize,
    error: Option<anyhow::Error>,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        stress: &'a Stress<'a>,
        programs: &'a StressPrograms<'a>,
        checker: Option<SelfChecker<'a>>,
        failure: Trial,
    ) -> Self {
        Self {
            stress,
            programs,
            worker: programs.worker(),
            check: failure.check.zip(checker),
            first: failure.result.clone(),
            beyond_reference: if failure.answer.is_none() {
                failure.input.len()
            } else {
                usize::MAX
            },
            smallest: failure,
            deadline: Instant::now() + stress.shrink_budget,
            was_cut_short: Cell::new(false),
            error: None,
        }
    }

    /// The smallest failure, and whether time ran out. `id` is how the first one was made.
    pub fn run(mut self, id: Option<InputId>) -> Result<(Trial, bool)> {
        self.tell();
        if id.is_none() {
            self.isolate_test();
        }
        let (forks, start) = (self.programs.forks, self.smallest.clone());
        // A forked run that crashes or passes a limit is made again, which gains nothing.
        let forked =
            (forks.is_on() && self.first.verdict.is_wrong_output()).then(|| self.reduce(id));
        forks.turn_off();
        if !matches!(forked, Some(Ok(()))) || !self.confirm(&start)? {
            self.smallest = start;
            self.reduce(id)?;
        }
        Ok((self.smallest, self.was_cut_short.get()))
    }

    fn reduce(&mut self, id: Option<InputId>) -> Result<()> {
        self.edit();
        if let Some(id) = id
            && self.resample(id)?
        {
            self.edit();
        }
        self.error.take().map_or(Ok(()), Err)
    }

    /// Whether what forked runs have made of `start` fails in an ordinary run too.
    fn confirm(&mut self, start: &Trial) -> Result<bool> {
        let input = self.smallest.input.clone();
        let trial = if input == start.input { Some(start.clone()) } else { self.judge(input)? };
        Ok(trial.map(|trial| self.smallest = trial).is_some())
    }

    fn tell(&self) {
        let left = count(tokens(&self.smallest.input), "token");
        self.stress.engine.events.progress(&format!("found one; shrinking, {left} left"));
    }

    /// Edits the input, if anything can vouch for the result.
    fn edit(&mut self) {
        let (validators, input) =
            (&self.programs.generator.validators, self.smallest.input.clone());
        if let Some(spec) = &validators.spec {
            spec.shrink(&input, self);
        } else if !validators.names().is_empty() && arrays::shrink(&input, self).is_none() {
            let tests = text::split_tests(&input, |input| self.is_valid(input));
            text::shrink(&input, self, tests);
        }
    }

    /// Generates small inputs afresh: they may fail in a simpler way than any part of the first.
    fn resample(&mut self, first: InputId) -> Result<bool> {
        let (mut size, mut improved, mut tried) = (1, false, HashSet::new());
        while size <= first.size {
            let mut any_smaller = false;
            for seed in (1..=SEEDS_PER_SIZE)
                .map(|step| first.seed.wrapping_add(size * SEEDS_PER_SIZE + step))
            {
                if self.is_spent() {
                    return Ok(improved);
                }
                let input = self.worker.maker.make(InputId { seed, size })?.text;
                let best = &self.smallest.input;
                if (tokens(&input), input.len()) < (tokens(best), best.len())
                    && tried.insert(input.clone())
                {
                    any_smaller = true;
                    improved |= self.fails(&input);
                }
            }
            if !any_smaller {
                break;
            }
            size += (size / 3).max(1);
        }
        Ok(improved)
    }

    /// Cuts a stored case down to its first wrong test by its stored answer, with no reference.
    ///
    /// That takes an answer with equally many lines for each test. It is trusted only if the
    /// solution prints the very same lines for that test alone, which rules out `Case #7:`.
    fn isolate_test(&mut self) -> Option<()> {
        let (input, answer) = (self.smallest.input.clone(), self.smallest.answer.clone()?);
        let difference = self.first.evidence.as_ref()?.difference.as_ref()?;
        let wrong_line = difference.expected.as_ref()?.number as usize - 1;
        if self.programs.generator.validators.names().is_empty() {
            return None;
        }
        let tests = text::split_tests(&input, |input| self.is_valid(input))?;
        let lines = |text: &[u8]| -> Vec<Vec<u8>> {
            text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect()
        };
        let (expected, got) = (lines(&answer), lines(&self.smallest.output));
        let each = Some(expected.len() / tests.len())
            .filter(|each| *each > 0 && each * tests.len() == expected.len())?;
        let own = wrong_line / each * each..(wrong_line / each + 1) * each;
        let alone = text::alone(tests.get(wrong_line / each)?);
        if !self.is_valid(&alone) {
            return None;
        }
        let trial = self.worker.judge(
            &self.first.name,
            alone.into(),
            Some(expected[own.clone()].concat().into()),
        );
        let trial = self.note(trial)?;
        if self.is_like_first(&trial.result) && trial.output == got.get(own)?.concat() {
            self.smallest = trial;
        }
        Some(())
    }

    fn is_valid(&mut self, input: &[u8]) -> bool {
        !self.is_spent() && {
            let case = self.worker.maker.case("", &input.into(), &None);
            let fault = self.worker.maker.validation.check(&case);
            matches!(self.note(fault), Some(None))
        }
    }

    /// Keeps an error for the end, since the shrinkers only understand yes and no.
    fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error = Some(error)).ok()
    }

    fn is_like_first(&self, result: &CaseResult) -> bool {
        // Shrunk to the very edge of the time limit, an input would fail only now and then.
        let clearly_slow = 1.15 * self.stress.task.setup.limits.time_ms();
        let line = |it: &CaseResult| Some(it.evidence.as_ref()?.crash.as_ref()?.line);
        result.verdict == self.first.verdict
            && match result.verdict {
                // A sanitizer's message holds the values.
                Verdict::RuntimeError if self.check.is_some() => line(result) == line(&self.first),
                Verdict::RuntimeError => result.message == self.first.message,
                Verdict::TimeLimit => {
                    result.cpu_ms >= clearly_slow || self.first.cpu_ms < clearly_slow
                }
                _ => true,
            }
    }

    /// The failure on a valid candidate, if it is like the first.
    fn judge(&mut self, input: Arc<[u8]>) -> Result<Option<Trial>> {
        let name = self.first.name.clone();
        if let Some((check, checker)) = &mut self.check {
            let (check, plain) = (*check, self.worker.judge(&name, input, None)?);
            if plain.result.verdict.is_failure() {
                return Ok(None);
            }
            let trial = checker.examine(&mut self.worker, &plain, check, false)?;
            return Ok(trial.filter(|it| it.check == Some(check) && self.is_like_first(&it.result)));
        }
        let needs_answer = self.first.verdict.is_wrong_output();
        let unchecked = if needs_answer {
            None
        } else {
            Some(self.worker.judge(&name, input.clone(), None)?)
        };
        if unchecked.as_ref().is_some_and(|trial| !self.is_like_first(&trial.result)) {
            return Ok(None);
        }
        let in_reach = needs_answer || input.len() < self.beyond_reference / 4;
        let reply = if in_reach { self.worker.ask_reference(&input, None)? } else { Reply::None };
        match reply {
            // An input that breaks the reference too may break a rule that nobody wrote down.
            Reply::Failed(_) => return Ok(None),
            Reply::TooSlow if self.stress.sources.inferred.is_some() => return Ok(None),
            Reply::TooSlow => self.beyond_reference = input.len(),
            Reply::Answer(_) | Reply::None => {}
        }
        let trial = match unchecked {
            Some(trial) => Trial { answer: reply.answer(), ..trial },
            None => self.worker.judge(&name, input, reply.answer())?,
        };
        Ok(Some(trial).filter(|trial| self.is_like_first(&trial.result)))
    }
}

impl Oracle for Shrinker<'_> {
    fn fails(&mut self, input: &[u8]) -> bool {
        if !self.is_valid(input) {
            return false;
        }
        let trial = self.judge(input.into());
        let Some(trial) = self.note(trial).flatten() else { return false };
        self.smallest = trial;
        self.tell();
        true
    }

    fn is_spent(&self) -> bool {
        self.was_cut_short.set(Instant::now() >= self.deadline);
        self.was_cut_short.get() || self.error.is_some()
    }
}

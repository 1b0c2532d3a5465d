//! Tries edits in rounds of growing size, until one is confirmed or the time is over.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::candidate::{Candidate, is_clue};
use super::confirm::{Inputs, RemedyTest, confirm};
use super::effect::Effect;
use crate::engine::{Engine, Programs, Task, Worker, in_order};
use crate::model::{CaseResult, Events};
use crate::search::code::{Code, Role};
use crate::search::edits;
use crate::search::probe::{Probed, SolutionCopy, if_compiled};
use crate::search::samples::{self, Judged, Sample};

/// How many edits share a build in each round, and how many get one of their own in C, which
/// builds fastest. The last round repeats.
const ROUNDS: [(usize, usize); 3] = [(250, 6), (750, 12), (1500, 24)];
/// If no edit mends everything, so many of the likeliest are tried on other failing cases.
const RETRIED: usize = 750;
const MOST_SHOWN: usize = 3;
/// A further remedy is shown if it has this much of the first one's priority.
const RIVAL_SHARE: f64 = 0.4;
/// The part of the budget after which no more edits are tried, so that one can still be confirmed.
const FOR_TRYING: f64 = 0.8;

#[derive(Default)]
pub struct Observations {
    pub(super) samples: Vec<Sample>,
    /// In the order of their priority.
    pub(super) candidates: Vec<Candidate>,
    /// Indices of the candidates.
    pub tried: BTreeSet<usize>,
    pub was_cut_short: bool,
}

/// `results` are those of the task's cases, and one at least is a failure.
pub fn try_edits(
    engine: &Engine,
    task: &Task,
    code: &Code,
    results: &[CaseResult],
    inputs: Option<Inputs<'_>>,
    budget: Duration,
) -> Result<Observations> {
    let (events, (engine, cancel)) = (&engine.events, engine.silent().cancellable());
    let _timer = cancel.after(budget);
    let judged = |(case, result): (&_, &CaseResult)| Judged {
        case: Clone::clone(case),
        result: result.clone(),
    };
    let cases = task.setup.cases.iter().zip(results).map(judged).collect();
    let (deadline, seen) = (Instant::now() + budget.mul_f64(FOR_TRYING), Observations::default());
    let mut rounds = Rounds { engine, events, task, code, inputs, cases, deadline, seen };
    match rounds.run() {
        Err(_) if cancel.is_cancelled() => rounds.seen.was_cut_short = true,
        outcome => outcome?,
    }
    Ok(rounds.seen)
}

struct Rounds<'a> {
    engine: Engine,
    events: &'a Events,
    task: &'a Task,
    code: &'a Code,
    inputs: Option<Inputs<'a>>,
    cases: Vec<Judged>,
    deadline: Instant,
    seen: Observations,
}

impl Rounds<'_> {
    fn run(&mut self) -> Result<()> {
        self.propose()?;
        let all = 0..self.seen.candidates.len();
        let can_share = self.seen.samples.iter().any(|it| it.fails && it.is_repeatable);
        let (mut alone, mut shared): (Vec<_>, Vec<_>) =
            all.partition(|&index| !can_share || self.seen.candidates[index].edit.needs_build);
        let retried = Vec::from_iter(shared.iter().copied().take(RETRIED));
        let language = self.task.solution.program.language.as_ref();
        let build_cost = if language.is_some_and(|it| it.has_extension("c")) { 1 } else { 3 };
        for (sharing, building) in ROUNDS.into_iter().chain(std::iter::repeat(ROUNDS[2])) {
            let mut round = Vec::from_iter(shared.drain(..sharing.min(shared.len())));
            if !self.try_together(&round, 0)? {
                alone.append(&mut round);
                alone.sort();
            }
            // Only a likelier edit than the remedy in hand is worth a build.
            let remedy =
                round.iter().find(|&&index| self.seen.candidates[index].effect.is_remedy());
            let worthy = alone.partition_point(|index| remedy.is_none_or(|remedy| index < remedy));
            let built = Vec::from_iter(alone.drain(..worthy.min(building / build_cost)));
            self.try_apart(&built)?;
            if self.confirm_remedies()? || self.is_late() {
                return Ok(());
            }
            if shared.is_empty() && (alone.is_empty() || can_share && sharing == ROUNDS[2].0) {
                break;
            }
        }
        for first in 1..self.cases.iter().filter(|it| it.fails()).count().min(3) {
            let idle =
                retried.iter().filter(|&&index| self.seen.candidates[index].effect.mended == 0);
            self.try_together(&Vec::from_iter(idle.copied()), first)?;
        }
        Ok(())
    }

    fn is_late(&mut self) -> bool {
        self.seen.was_cut_short |= Instant::now() >= self.deadline;
        self.seen.was_cut_short
    }

    fn propose(&mut self) -> Result<()> {
        let (engine, code) = (&self.engine, self.code);
        self.events.progress("finding which lines each case reaches");
        let generated = self.inputs.map(|inputs| inputs.cases(engine, self.task)).transpose()?;
        self.cases =
            samples::smallest([self.cases.clone(), generated.unwrap_or_default()].concat());
        let task = samples::hurried(self.task, &self.cases);
        let samples = match if_compiled(Probed::build(engine, &task, code, &[]))? {
            Some(probed) => samples::survey(engine, &probed, &self.cases)?,
            None => self.cases.iter().map(Sample::unprobed).collect(),
        };
        let mismatches = Vec::from_iter(self.cases.iter().filter_map(Judged::mismatch).take(3));
        let edits = edits::propose(code, &mismatches, |site| {
            code.sites[site].role == Role::Constant
                || samples.iter().any(|it| it.fails && it.reaches(site))
        });
        let mut candidates =
            Vec::from_iter(edits.into_iter().map(|it| Candidate::new(it, code, &samples)));
        let warnings = Programs::build_solution(engine, self.task)?.diagnostics();
        for candidate in &mut candidates {
            let line = candidate.edit.line(code);
            if warnings.iter().any(|it| it.line == line && is_clue(it)) {
                candidate.priority *= 2.0;
            }
        }
        candidates.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        (self.seen.samples, self.seen.candidates) = (samples, candidates);
        Ok(())
    }

    /// Tries these candidates in one build. Returns false if there can be no such build.
    fn try_together(&mut self, chosen: &[usize], first: usize) -> Result<bool> {
        if chosen.is_empty() || self.is_late() {
            return Ok(true);
        }
        let (engine, cancel) = self.engine.cancellable();
        let (task, candidates) = (samples::hurried(self.task, &self.cases), &self.seen.candidates);
        let edits =
            Vec::from_iter(chosen.iter().map(|&index| &*candidates[index].edit.replacements));
        let Some(probed) = if_compiled(Probed::build(&engine, &task, self.code, &edits))? else {
            return Ok(false);
        };
        let samples = samples::survey(&engine, &probed, &self.cases)?;
        let samples = Vec::from_iter(samples.iter().filter(|sample| sample.is_repeatable));
        if !samples.iter().any(|sample| sample.fails) {
            return Ok(false);
        }
        let programs = Programs::build(&engine, probed.task())?;
        let worker = || {
            let (mut worker, probed, samples) = (Worker::new(&programs), &probed, &samples);
            move |place: usize| {
                let is_reached = |sample: &Sample| candidates[chosen[place]].is_reached_by(sample);
                Effect::measure(samples, first, is_reached, |sample| {
                    Ok(probed.choose(&mut worker, Some(place), sample.steps)
                        && passes(&mut worker, sample)?)
                })
            }
        };
        let mut effects = Vec::new();
        let outcome =
            in_order(engine.jobs, chosen.len(), &cancel, worker, self.collect(&mut effects));
        self.record(chosen, effects);
        outcome.map(|()| true)
    }

    /// Gives each of these candidates an ordinary build.
    fn try_apart(&mut self, chosen: &[usize]) -> Result<()> {
        let (engine, cancel) = self.engine.cancellable();
        let task = samples::hurried(self.task, &self.cases);
        let samples = Vec::from_iter(self.cases.iter().map(Sample::unprobed));
        let measure = |place: usize| {
            let text = self.code.edited(&self.seen.candidates[chosen[place]].edit.replacements);
            let copy = SolutionCopy::new(&engine, &task, &text)?;
            let Some(programs) = if_compiled(Programs::build(&engine, &copy.task))? else {
                return Ok(Effect::default());
            };
            let mut worker = Worker::new(&programs);
            Effect::measure(&Vec::from_iter(&samples), 0, |_| true, |it| passes(&mut worker, it))
        };
        let (mut effects, number) =
            (Vec::new(), if Instant::now() < self.deadline { chosen.len() } else { 0 });
        let outcome =
            in_order(engine.jobs, number, &cancel, || measure, self.collect(&mut effects));
        self.record(chosen, effects);
        outcome
    }

    fn collect(&self, effects: &mut Vec<Effect>) -> impl FnMut(Effect) -> Result<ControlFlow<()>> {
        let (events, tried, deadline) = (self.events, self.seen.tried.len(), self.deadline);
        move |effect| {
            if effects.len().is_multiple_of(50) {
                events.progress(&format!("trying edit {}", tried + effects.len() + 1));
            }
            effects.push(effect);
            Ok(if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        }
    }

    fn record(&mut self, chosen: &[usize], effects: Vec<Effect>) {
        for (&index, effect) in chosen.iter().zip(effects) {
            self.seen.candidates[index].effect = effect;
            self.seen.tried.insert(index);
        }
    }

    /// Confirms the likeliest remedy, and its close rivals on other lines. Returns whether there is one.
    fn confirm_remedies(&mut self) -> Result<bool> {
        let (mut lines, mut least_priority) = (BTreeSet::new(), 0.0);
        for index in 0..self.seen.candidates.len() {
            let candidate = &mut self.seen.candidates[index];
            if lines.len() == MOST_SHOWN || candidate.priority < least_priority {
                break;
            }
            if !candidate.effect.is_remedy() || lines.contains(&candidate.edit.line(self.code)) {
                continue;
            }
            let line = candidate.edit.line(self.code);
            self.events.progress(&format!("testing an edit of line {line}"));
            let text = self.code.edited(&candidate.edit.replacements);
            match confirm(&self.engine, self.task, self.inputs, &text)? {
                RemedyTest::Confirmed(confirmation) => {
                    candidate.confirmation = Some(confirmation);
                    least_priority = f64::max(least_priority, candidate.priority * RIVAL_SHARE);
                    lines.insert(line);
                }
                RemedyTest::Refuted(judged) => {
                    match judged.as_ref().is_some_and(|it| it.fails()) {
                        true => candidate.effect.unmended += 1,
                        false => candidate.effect.broken += 1,
                    }
                    judged.map_or(Ok(()), |judged| self.add_case(*judged, index + 1))?;
                }
            }
        }
        Ok(!lines.is_empty())
    }

    /// What has refuted one remedy may refute those from `next` on, and all in one build.
    fn add_case(&mut self, judged: Judged, next: usize) -> Result<()> {
        if self.cases.iter().any(|known| known.case.input == judged.case.input) {
            return Ok(());
        }
        self.cases.push(judged);
        let candidates = &self.seen.candidates;
        let is_open = |&index: &usize| {
            candidates[index].effect.is_remedy() && !candidates[index].edit.needs_build
        };
        self.try_together(&Vec::from_iter((next..candidates.len()).filter(is_open)), 0).map(drop)
    }
}

fn passes(worker: &mut Worker<'_>, sample: &Sample) -> Result<bool> {
    Ok(!worker.judge(&sample.case)?.0.verdict.is_failure())
}

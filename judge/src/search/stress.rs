//! A whole stress test: find a failure or take a stored one, shrink it, and sum it up.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::find::FailingRun;
use super::inputs::{InputId, generator_name};
use super::plan::{Search, Sizes};
use super::self_check::{SelfChecker, SelfChecks};
use super::shrink::Shrinker;
use super::tally::{Tally, Worst};
use super::text::tokens;
use super::trial::{Reply, Stress, StressPrograms, Trial};
use super::validate::{MAX_INPUT, read_text};
use crate::engine::{Programs, Task};
use crate::model::text::{count, size, visible};
use crate::model::{
    Case, Counterexample, Data, Judgement, Peak, SelfCheck, StressResult, Verdict, usage,
};
use crate::spec::LARGEST;
use crate::sys::longest_forked_run;

/// A longer text is left out of the result.
const LONGEST_TEXT: usize = 64 * 1024;

pub struct StressOutcome {
    /// Its cases are the failure if there is one, and else the slowest and the hungriest run.
    pub judgement: Judgement,
    /// The solution on the failing input, or else on the slowest.
    pub task: Task,
}

/// Each method fails with a `CompileError` if the solution does not compile.
impl Stress<'_> {
    pub fn search(&self, search: &Search) -> Result<StressOutcome> {
        let generator = generator_name(self.sources);
        let engine = self.engine.forking(search.may_fork());
        let programs = StressPrograms::build(&engine, self)?;
        let checks = search.unaided.map(|_| SelfChecks::new(self)).transpose()?;
        let (mut tally, mut failure) = self.first_failure(search, checks.as_ref())?;
        if let Sizes::Fixed(size) = search.sizes {
            tally.largest_size = size;
        }
        if failure.is_none() && search.may_fork() {
            failure = self.measure_again(&programs, &mut tally)?;
        }
        if failure.is_none() {
            self.warn_of_gaps(&tally, &generator);
            checks
                .iter()
                .filter_map(|it| it.doubt.get())
                .for_each(|it| self.engine.events.warn(it));
        }
        let shrink = |FailingRun { input, trial }| {
            let needs_build =
                matches!(trial.check, Some(SelfCheck::Sanitizers | SelfCheck::Builds));
            let (engine, task) =
                (self.engine.silent(), self.task.checked().filter(|_| needs_build));
            let checked = task.as_ref().map(|task| Programs::build(&engine, task)).transpose()?;
            let checker = checks.as_ref().map(|checks| checks.worker(checked.as_ref()));
            let (trial, found) = self.shrink(&programs, checker, trial, Some(input.id))?;
            anyhow::Ok(match input.own_name {
                Some(_) => (trial, Counterexample { seed: None, size: None, ..found }),
                None => (trial, found),
            })
        };
        let found = failure.map(shrink).transpose()?;
        tally.self_checks = checks.iter().flat_map(SelfChecks::applied).collect();
        let shows_peaks = matches!(search.sizes, Sizes::Fixed(_));
        Ok(self.outcome(tally, Some(generator), found, shows_peaks))
    }

    /// Judges a stored case, and shrinks it if it fails.
    pub fn stored(&self, case: &Case) -> Result<StressOutcome> {
        let engine = self.engine.forking(self.reference.is_some());
        let (programs, name) = (StressPrograms::build(&engine, self)?, &case.name);
        let read = |data: &Data| {
            let text = read_text(data, MAX_INPUT)?.map(Arc::from);
            text.ok_or_else(|| usage!("{name} is over {}, too large to shrink", size(MAX_INPUT)))
        };
        let (input, stored) = (read(&case.input)?, case.answer.as_ref().map(read).transpose()?);
        let mut worker = programs.worker();
        if let Some(fault) = worker.maker.validation.check(case)? {
            return Err(usage!(
                "{name} is not a valid input, so it proves nothing: {}",
                fault.reason
            ));
        }
        let reply = worker.ask_reference(&input, stored.clone())?;
        if let (Reply::Failed(result), Some(Task { solution, .. })) = (&reply, self.reference) {
            bail!(
                "the reference {} itself gets {} on {name}: {}",
                solution.name,
                result.verdict,
                result.explanation()
            );
        }
        let trial = worker.judge(name, input, stored.or(reply.answer()))?;
        drop(worker);
        let verdict = trial.result.verdict;
        if verdict == Verdict::JudgeError {
            bail!("the checker or interactor broke on {name}: {}", trial.result.explanation());
        }
        let mut tally = Tally::default();
        tally.count(&trial.input, verdict);
        let found = verdict.is_failure().then(|| self.shrink(&programs, None, trial, None));
        Ok(self.outcome(tally, None, found.transpose()?, false))
    }

    /// The smallest failure keeps the name of the first, which `id` makes unless it was stored.
    fn shrink(
        &self,
        programs: &StressPrograms<'_>,
        checker: Option<SelfChecker<'_>>,
        first: Trial,
        id: Option<InputId>,
    ) -> Result<(Trial, Counterexample)> {
        let first_input = first.input.clone();
        let (trial, was_cut_short) = match self.shrink_budget.is_zero() {
            true => (first, false),
            false => Shrinker::new(self, programs, checker, first).run(id)?,
        };
        let (before, after) = (tokens(&first_input), tokens(&trial.input));
        let mut note = match count(after, "token") {
            length if before > after => format!("shrunk from {before} to {length}"),
            length if first_input != trial.input => format!("{length}, simplified"),
            length => length,
        };
        note += if was_cut_short { " when --shrink-budget ran out" } else { "" };
        let validated_by = programs.generator.validators.names();
        let needs_reference = trial.result.verdict.is_wrong_output()
            && self.reference.is_none()
            && trial.answer.is_some()
            && !self.task.problem.rules.interactor_decides();
        note += &match (validated_by.join(" and "), id) {
            (names, Some(_)) if names.is_empty() => "; as generated, and not validated".into(),
            (names, None) if names.is_empty() => {
                "; shrinking needs an input.spec or a validator".into()
            }
            (names, _) if needs_reference => {
                format!("; valid by {names}\nshrinking a wrong answer further needs --brute")
            }
            (names, _) => format!("; valid by {names}"),
        };
        let text = |bytes: &[u8]| {
            str::from_utf8(bytes).ok().filter(|text| text.len() <= LONGEST_TEXT).map(Into::into)
        };
        let input: Option<String> = text(&trial.input);
        let found = Counterexample {
            seed: id.map(|id| id.seed),
            size: id.map(|id| id.size).filter(|&size| size != LARGEST),
            self_check: trial.check,
            tokens_before: before,
            tokens: after,
            input_start: input
                .is_none()
                .then(|| visible(&trial.input[..trial.input.len().min(4096)])),
            input,
            has_answer: trial.answer.is_some(),
            answer: trial.answer.as_deref().and_then(text),
            output: text(&trial.output),
            validated_by,
            guesses: Vec::new(),
            note,
        };
        Ok((trial, found))
    }

    /// A forked run takes less time and memory than the online judge will see.
    fn measure_again(
        &self,
        programs: &StressPrograms<'_>,
        tally: &mut Tally,
    ) -> Result<Option<FailingRun>> {
        programs.forks.turn_off();
        let longest_ms = longest_forked_run(&self.task.setup.limits).as_secs_f64() * 1e3;
        let mut worker = programs.worker();
        let worst = tally.slowest.iter_mut().chain(&mut tally.hungriest);
        for Worst { input, result } in worst.filter(|it| it.result.cpu_ms <= longest_ms) {
            let trial = worker.judge(&result.name, input.text.clone(), None)?;
            let again = &trial.result;
            if again.verdict.is_failure() {
                return Ok(Some(FailingRun { input: input.clone(), trial }));
            }
            (result.cpu_ms, result.wall_ms) = (again.cpu_ms, again.wall_ms);
            result.memory_kib = again.memory_kib;
        }
        Ok(None)
    }

    /// Why "nothing found" means less than it seems to.
    fn warn_of_gaps(&self, tally: &Tally, generator: &str) {
        let (&Tally { runs, checked, skipped, .. }, distinct) = (tally, tally.distinct());
        if self.sources.generator.is_some() && 2 * distinct <= runs {
            let cause = if tally.is_seed_ignored() {
                "; it seems to ignore its first argument, the seed"
            } else {
                ""
            };
            let (distinct, runs) = (count(distinct, "distinct input"), count(runs, "run"));
            self.engine.events.warn(&format!(
                "the generator {generator} repeats itself: {distinct} in {runs}{cause}"
            ));
        }
        if let (Some(input), Some(Task { solution, .. })) =
            (&tally.beyond_reference, self.reference)
        {
            self.engine.events.warn(&format!(
                "the reference {} ran out of time or memory at {}, so {} above size {} could only find crashes and exceeded limits",
                solution.name,
                input.name(),
                count(runs - checked - skipped, "run"),
                tally.reference_reach()
            ));
        }
        if let (1.., Some(Task { solution, .. })) = (skipped, self.reference) {
            self.engine.events.warn(&format!(
                "the reference {} failed on {}, left out because the inferred spec may allow too much",
                solution.name,
                count(skipped, "input")
            ));
        }
        if tally.lacked_sanitizers {
            let why = "the build with sanitizers failed or was not ready in time";
            self.engine.events.warn(&format!("{why}, so undefined behaviour could go unnoticed"));
        }
    }

    fn outcome(
        &self,
        tally: Tally,
        generator: Option<String>,
        found: Option<(Trial, Counterexample)>,
        shows_peaks: bool,
    ) -> StressOutcome {
        let distinct = tally.distinct();
        let Tally { runs, checked, largest_size, elapsed, slowest, hungriest, .. } = tally;
        let (trial, found) = found.unzip();
        let worst = slowest.zip(hungriest).map(<[Worst; 2]>::from);
        let (mut cases, texts) = match (trial, &worst) {
            (Some(Trial { result, input, answer, .. }), _) => (vec![result], Some((input, answer))),
            (None, Some([slowest, hungriest])) => (
                vec![slowest.result.clone(), hungriest.result.clone()],
                Some((slowest.input.text.clone(), None)),
            ),
            (None, None) => (Vec::new(), None),
        };
        cases.dedup_by(|a, b| a.name == b.name);
        let case = texts.map(|(input, answer)| Case {
            name: cases[0].name.clone(),
            input: Data::Bytes(input),
            answer: answer.map(Data::Bytes),
            rules: self.rules.clone(),
        });
        let peak = |Worst { input, result }| Peak {
            case: result.name,
            cpu_ms: result.cpu_ms,
            memory_kib: result.memory_kib,
            shapes: input.shapes,
        };
        let (mut judgement, tests) = (self.task.judgement(cases), &self.task.problem.tests);
        if found.is_none() && checked > 0 {
            judgement.verdict = Verdict::Accepted;
        }
        judgement.stress = Some(Box::new(StressResult {
            runs,
            distinct,
            checked,
            search_ms: elapsed.as_micros() as f64 / 1e3,
            largest_size,
            reached_bounds: tally.reached_bounds,
            self_checks: tally.self_checks,
            generator,
            reference: self.reference.map(|reference| reference.solution.name.clone()),
            inferred: self.sources.inferred.clone(),
            peaks: worst.filter(|_| shows_peaks).map(|worst| worst.map(peak)),
            found,
            saved: None,
            tests: tests.to_str().filter(|_| !tests.is_file()).unwrap_or("tests").into(),
        }));
        StressOutcome { judgement, task: self.task.on(Vec::from_iter(case)) }
    }
}

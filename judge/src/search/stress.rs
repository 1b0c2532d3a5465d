//! A whole stress test: find a failure or take a stored one, shrink it, and sum it up.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::find::{Coverage, Search, Worst};
use super::inputs::{InputId, generator_name};
use super::shrink::Shrinker;
use super::text::tokens;
use super::trial::{Reply, Stress, StressPrograms, Trial};
use super::validate::{MAX_INPUT, read_text};
use crate::engine::Task;
use crate::model::text::{count, size, visible};
use crate::model::{Case, Counterexample, Data, Judgement, Peak, StressResult, Verdict, usage};
use crate::spec::LARGEST;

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
        let generator = generator_name(&self.task.problem, self.sources)?;
        let (coverage, failure) = self.first_failure(search)?;
        if failure.is_none() {
            self.warn_of_gaps(&coverage, &generator);
        }
        let shrink = |(id, trial)| {
            self.shrink(&StressPrograms::build(&self.engine.silent(), self)?, trial, Some(id))
        };
        Ok(self.outcome(coverage, Some(generator), failure.map(shrink).transpose()?))
    }

    /// Judges a stored case, and shrinks it if it fails.
    pub fn stored(&self, case: &Case) -> Result<StressOutcome> {
        let (programs, name) = (StressPrograms::build(self.engine, self)?, &case.name);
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
        let checked = usize::from(verdict != Verdict::Ran);
        let found =
            verdict.is_failure().then(|| self.shrink(&programs, trial, None)).transpose()?;
        Ok(self.outcome(
            Coverage { runs: 1, distinct: 1, checked, ..Coverage::default() },
            None,
            found,
        ))
    }

    /// The smallest failure keeps the name of the first, which `id` makes unless it was stored.
    fn shrink(
        &self,
        programs: &StressPrograms<'_>,
        first: Trial,
        id: Option<InputId>,
    ) -> Result<(Trial, Counterexample)> {
        let first_input = first.input.clone();
        let (trial, was_cut_short) = match self.shrink_budget.is_zero() {
            true => (first, false),
            false => Shrinker::new(self, programs, first).run(id)?,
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
            && self.task.problem.rules.interactor.is_none();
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
            note,
        };
        Ok((trial, found))
    }

    /// Why "nothing found" means less than it seems to.
    fn warn_of_gaps(&self, coverage: &Coverage, generator: &str) {
        let Coverage { runs, distinct, checked, .. } = *coverage;
        if self.sources.generator.is_some() && 2 * distinct <= runs {
            let cause = if coverage.seed_is_ignored {
                "; it seems to ignore its first argument, the seed"
            } else {
                ""
            };
            let (distinct, runs) = (count(distinct, "distinct input"), count(runs, "run"));
            self.engine.events.warn(&format!(
                "the generator {generator} repeats itself: {distinct} in {runs}{cause}"
            ));
        }
        if let (Some(id), Some(Task { solution, .. })) = (coverage.beyond_reference, self.reference)
        {
            self.engine.events.warn(&format!(
                "the reference {} ran out of time or memory at {id}, so {} above size {} could only find crashes and exceeded limits",
                solution.name,
                count(runs - checked, "run"),
                coverage.reference_reach()
            ));
        }
    }

    fn outcome(
        &self,
        coverage: Coverage,
        generator: Option<String>,
        found: Option<(Trial, Counterexample)>,
    ) -> StressOutcome {
        let Coverage { runs, distinct, checked, largest_size, elapsed, slowest, hungriest, .. } =
            coverage;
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
            generator,
            reference: self.reference.map(|reference| reference.solution.name.clone()),
            peaks: worst.map(|worst| worst.map(peak)),
            found,
            saved: None,
            tests: tests.to_str().filter(|_| !tests.is_file()).unwrap_or("tests").into(),
        }));
        StressOutcome { judgement, task: self.task.on(Vec::from_iter(case)) }
    }
}

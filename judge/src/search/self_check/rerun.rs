//! Runs the usual build once more: on the same input, on a part of it, or on the samples.

use std::sync::Arc;

use anyhow::Result;

use super::outputs::{disagreement, with_last_alone};
use super::split::{Tests, are_named_tests};
use crate::search::trial::{Stress, StressWorker};

/// How many tests of a sample are tried alone.
const TESTS_PER_SAMPLE: usize = 8;

/// `None` if the run fails.
pub fn output_of(worker: &mut StressWorker<'_>, input: &Arc<[u8]>) -> Result<Option<String>> {
    let trial = worker.judge("", input.clone(), None)?;
    Ok((!trial.result.verdict.is_failure()).then(|| String::from_utf8_lossy(&trial.output).into()))
}

/// `output`, but with what the last test prints when it is alone.
pub fn last_test_alone(
    worker: &mut StressWorker<'_>,
    input: &[u8],
    output: &[u8],
) -> Result<Option<String>> {
    let Some(tests) = Tests::of(input, worker.maker.spec()) else { return Ok(None) };
    let (whole, number) = (String::from_utf8_lossy(output), tests.len());
    let Some(before) = output_if_valid(worker, tests.only(0, number - 1))? else { return Ok(None) };
    let alone = output_if_valid(worker, tests.only(number - 1, number))?;
    Ok(alone.and_then(|alone| with_last_alone(&whole, &before, &alone, number)))
}

fn output_if_valid(worker: &mut StressWorker<'_>, input: Vec<u8>) -> Result<Option<String>> {
    let input = input.into();
    let case = worker.maker.case("", &input, &None);
    if worker.maker.validation.check(&case)?.is_some() {
        Ok(None)
    } else {
        output_of(worker, &input)
    }
}

/// What the stored cases tell about the problem.
pub struct SampleFacts {
    /// One whose answer is not what the solution prints, as when several answers are right.
    pub wrong: Option<String>,
    /// Whether the rounds of an input are tests, and not queries that build on each other.
    pub are_tests_independent: bool,
}

impl SampleFacts {
    /// A run that the judge cannot make proves nothing, so it counts against both.
    pub fn study(worker: &mut StressWorker<'_>, stress: &Stress<'_>) -> Self {
        let (mut wrong, mut opinions) = (None, Vec::new());
        for (name, input, answer) in stress.small_cases().take(4) {
            let trial = worker.judge("", input.clone(), answer);
            if !trial.is_ok_and(|trial| !trial.result.verdict.is_wrong_output()) {
                wrong.get_or_insert(name);
            }
            opinions.extend(shows_independence(worker, &input).unwrap_or(Some(false)));
        }
        let are_tests_independent = match opinions.is_empty() {
            true => worker.maker.spec().is_some_and(are_named_tests),
            false => !opinions.contains(&false),
        };
        Self { wrong, are_tests_independent }
    }
}

/// Whether each test of `input` prints the same alone. `None` if it has too few to tell.
fn shows_independence(worker: &mut StressWorker<'_>, input: &[u8]) -> Result<Option<bool>> {
    let Some(tests) = Tests::of(input, worker.maker.spec()) else { return Ok(None) };
    for end in 2..=tests.len().min(TESTS_PER_SAMPLE) {
        let input = tests.only(0, end).into();
        let Some(output) = output_of(worker, &input)? else { return Ok(Some(false)) };
        let alone = last_test_alone(worker, &input, output.as_bytes())?;
        if alone.is_none_or(|alone| disagreement(&output, &alone).is_some()) {
            return Ok(Some(false));
        }
    }
    Ok((tests.len() > 2 || tests.have_several_lines()).then_some(true))
}

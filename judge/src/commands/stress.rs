//! `judge stress`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::cases::CaseFolder;
use super::generate::GenOptions;
use crate::engine::Mode;
use crate::model::Events;
use crate::pipeline::{Need, Pipeline, Request};
use crate::search::{Search, Sizes, Stress, StressOutcome, Unaided};
use crate::spec::LARGEST;

const BUDGET: Duration = Duration::from_secs(10);
/// A generator may not know the problem's limits, as a spec does.
const GENERATOR_SIZE: u64 = 100;
const SPEC_SIZE: u64 = 1_000_000;

pub struct StressOptions {
    pub inputs: GenOptions,
    pub reference: Option<PathBuf>,
    pub runs: Option<usize>,
    pub budget: Option<Duration>,
    pub shrink_budget: Duration,
}

pub fn stress(options: &StressOptions, request: &Request, events: &Events) -> Result<()> {
    let (pipeline, GenOptions { roles, max, save, .. }) =
        (Pipeline::open(request, events)?, &options.inputs);
    let mut task = pipeline.prepare(pipeline.target()?)?.first_task()?;
    if *max {
        task.setup.mode = Mode::ByAnswer;
    }
    let problem = &task.problem;
    let stored = pipeline.named_case(&task)?;
    let need = stored.map_or(Need::Inputs, Need::Shrinking);
    let (sources, inference) = pipeline.input_sources(roles, problem, *max, need)?;
    let reference = (!max).then(|| pipeline.reference(&task, options.reference.as_deref()));
    let reference = reference.transpose()?.flatten();
    let mut folder = save.as_deref().map(CaseFolder::open_alone).transpose()?;

    let stress = Stress {
        engine: &pipeline.engine,
        task: &task,
        reference: reference.as_ref(),
        sources: &sources,
        rules: stored.map_or_else(|| problem.rules_for_other_cases(), |case| case.rules.clone()),
        shrink_budget: if *max { Duration::ZERO } else { options.shrink_budget },
    };
    let outcome = match stored {
        Some(case) => stress.stored(case),
        None => {
            let sanitizes = pipeline.loader.settings.diagnose != Some(false);
            let unaided = Unaided { tries_largest: options.inputs.size.is_none(), sanitizes };
            let unaided = (reference.is_none() && !max).then_some(unaided);
            stress.search(&search(options, sources.generator.is_some(), unaided))
        }
    };
    let StressOutcome { mut judgement, task } = outcome.or_else(|error| {
        let task = task.on([]);
        let judgement = pipeline.engine.judge_compile_error(&task, error)?;
        anyhow::Ok(StressOutcome { judgement, task })
    })?;

    if let Some(inference) = inference {
        inference.add_guesses(&mut judgement);
        let limits = inference.guessed_limits().join(", ");
        if !judgement.verdict.is_failure() && stored.is_none() && !limits.is_empty() {
            events.warn(&format!(
                "the inputs kept to guessed limits ({limits}); for the real ones, give --statement"
            ));
        }
    }

    // What was found is shown even if it cannot be saved.
    let mut saved = Ok(());
    if let Some(result) = &mut judgement.stress {
        let case = task.setup.cases.first().filter(|_| *max || result.found.is_some());
        if let Some((folder, case)) = folder.as_mut().zip(case) {
            saved = folder.keep_found("stress", case).map(|path| result.saved = Some(path));
        }
    }
    pipeline.conclude(&task, judgement, None, true).and(saved)
}

fn search(options: &StressOptions, has_program: bool, unaided: Option<Unaided>) -> Search {
    let &StressOptions { ref inputs, runs, budget, .. } = options;
    let usual = if has_program { GENERATOR_SIZE } else { SPEC_SIZE };
    let sizes = match inputs.max {
        true => Sizes::Fixed(inputs.size.unwrap_or(LARGEST)),
        false => Sizes::Growing(inputs.size.unwrap_or(usual)),
    };
    let budget = budget.or((runs.is_none() && !inputs.max).then_some(BUDGET));
    Search { seed: inputs.seed, sizes, runs, budget, unaided }
}

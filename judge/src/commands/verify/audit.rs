//! `judge verify --audit`: checks a problem itself, once its solutions are judged.

use anyhow::Result;

use crate::engine::Task;
use crate::load::RoleFlags;
use crate::model::{Audit, Case, InputSources, Judgement, JuryTest};
use crate::pipeline::{Need, Pipeline, Prepared, Reuse, complete};
use crate::search::Auditor;

/// `inputs` and `answers` have the validators that can run here.
pub fn audit(
    pipeline: &Pipeline<'_>,
    Prepared { target, setup, .. }: &Prepared,
    [inputs, answers]: &[InputSources; 2],
    results: &[(Task, Judgement)],
    reuse: &Reuse<'_>,
) -> Result<Audit> {
    let (engine, problem) = (&pipeline.engine, &target.problem);
    let (found, _) =
        pipeline.input_sources(&RoleFlags::default(), problem, false, Need::InputsIfAny)?;
    let inputs = InputSources { validators: inputs.validators.clone(), ..found };
    let unmade: Vec<Case> = problem.jury_tests.iter().map(|test| test.case.clone()).collect();
    let made = complete(engine, problem, &unmade)?;
    let with_texts =
        |(test, case): (&JuryTest, &Case)| JuryTest { case: case.clone(), ..test.clone() };
    let auditor = Auditor {
        engine,
        problem,
        setup,
        results,
        inputs: &inputs,
        answers,
        jury_tests: &Vec::from_iter(problem.jury_tests.iter().zip(&*made).map(with_texts)),
        judge: &|task| reuse.judge(task, |task| engine.silent().judge(&task)),
    };
    Ok(Audit { problem: problem.name.clone(), checks: auditor.checks() })
}

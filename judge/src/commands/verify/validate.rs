//! What `verify` does with a problem before it judges: makes its cases, and validates them.

use std::ops::ControlFlow::Continue;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use crate::engine::{Engine, Mode, Programs, Setup, StopAfter, Task, in_order, side_by_side};
use crate::load::{Target, TargetKind};
use crate::model::text::count;
use crate::model::{
    InputSources, InvalidInput, Problem, ProblemCheck, SafetyMargin, Solution, usage,
};
use crate::pipeline::{Pipeline, Prepared, Reuse};
use crate::search::Validators;
use crate::sys::files::RealPath;

pub struct ValidatedProblem {
    pub prepared: Prepared,
    pub tasks: Vec<Task>,
    /// With the validators of inputs, and of answers, that can run here.
    pub sources: [InputSources; 2],
    pub check: ProblemCheck,
    /// The gist of what is wrong with the problem itself.
    pub fault: Option<String>,
}

pub fn validate(pipeline: &Pipeline<'_>, target: Target, reuses: bool) -> Result<ValidatedProblem> {
    let prepared = pipeline.prepare(target)?;
    let Prepared { target, setup, labelled, derivation, .. } = &prepared;
    let (engine, problem, name) = (&pipeline.engine, &target.problem, &target.problem.name);
    // A margin around a limit that could not be derived proves nothing.
    let is_founded = problem.timing.is_none() || derivation.is_some();
    let margin = (problem.safety_margin.filter(|_| setup.stop_after != StopAfter::RequiredVerdict))
        .map(|it| SafetyMargin { binding: it.binding && is_founded, ..it });
    let tasks = tasks(target, labelled, &Setup { mode: Mode::Verify(margin), ..setup.clone() });

    let (mut inputs, mut omissions) = (problem.inputs.clone(), prepared.omissions.clone());
    let mut answers =
        InputSources { validators: problem.answer_validators.clone(), ..Default::default() };
    for sources in [&mut inputs, &mut answers] {
        sources.validators.retain(|it| pipeline.is_installed(problem, &it.program, &mut omissions));
    }
    engine.events.progress(&format!("checking the inputs of {name}"));
    // Which solutions are a share's own is not known yet.
    let own = if pipeline.request.partition.is_some() { &[] } else { &tasks[..] };
    let validated = while_building(engine, problem, own, || {
        let reuse = Reuse::new(engine, problem, &setup.cases, reuses);
        let invalid = |validators: Validators<'_>| {
            (!validators.names().is_empty())
                .then(|| reuse.invalid(&validators, &setup.cases))
                .transpose()
        };
        let build = |sources| Validators::build(engine, problem, sources);
        Ok([invalid(build(&inputs)?)?, invalid(build(&answers)?.of_answers())?])
    });
    let lack =
        tasks.is_empty().then(|| usage!("{name} has no labelled solution that can be run here"));
    let error = validated.as_ref().err().or(lack.as_ref()).map(|error| format!("{error:#}"));
    let [invalid_inputs, invalid_answers] = engine.events.recover(validated).unwrap_or_default();
    engine.events.recover(lack.map_or(Ok(()), Err));
    let gist = |invalid: &Option<Vec<_>>, noun| {
        let (InvalidInput { case, reason }, all) = (invalid.as_ref()?.first()?, invalid.as_ref()?);
        Some(format!("{name} has {}\n{case}: {reason}", count(all.len(), noun)))
    };
    let fault = (error.or_else(|| gist(&invalid_inputs, "invalid input")))
        .or_else(|| gist(&invalid_answers, "invalid answer"));
    let check = ProblemCheck {
        derivation: *derivation,
        invalid_inputs,
        invalid_answers,
        omissions,
        ..outline(problem, setup, &tasks)
    };
    Ok(ValidatedProblem { prepared, tasks, sources: [inputs, answers], check, fault })
}

/// What can be said of a problem without running anything.
pub fn outline(problem: &Problem, setup: &Setup, tasks: &[Task]) -> ProblemCheck {
    ProblemCheck {
        problem: problem.name.clone(),
        cases: setup.cases.iter().map(|case| case.name.clone()).collect(),
        solutions: tasks.iter().map(|task| task.solution.name.clone()).collect(),
        time_limit_ms: setup.limits.time_ms(),
        memory_limit_kib: setup.limits.memory / 1024,
        scored: problem.rules.is_scored(),
        ..ProblemCheck::default()
    }
}

/// Every labelled solution, or the ones that were named, each with its label.
pub fn tasks(target: &Target, labelled: &[Solution], setup: &Setup) -> Vec<Task> {
    let task = |solution: &Solution| Task::new(&target.problem, solution, setup.clone());
    let with_label = |named: &Solution| {
        let real = |solution: &Solution| solution.program.path.real_path().ok();
        task(labelled.iter().find(|other| real(other) == real(named)).unwrap_or(named))
    };
    match target.kind {
        TargetKind::Problem => labelled.iter().map(task).collect(),
        _ => target.solutions.iter().map(with_label).collect(),
    }
}

/// Does `work`, and meanwhile lets the spare cores build the jury and the solutions. One that does
/// not build is reported by whoever needs it.
fn while_building<T>(
    engine: &Engine,
    problem: &Problem,
    tasks: &[Task],
    work: impl FnOnce() -> T,
) -> T {
    let ((engine, cancel), is_done) = (engine.silent().cancellable(), AtomicBool::new(false));
    let jury = problem.rules.jury();
    let build = |index: usize| {
        match jury.get(index) {
            _ if is_done.load(Relaxed) || engine.jobs == 1 => {}
            Some(program) => _ = engine.build(program),
            None => _ = Programs::build_solution(&engine, &tasks[index - jury.len()]),
        }
        Ok(())
    };
    let (builds, spare) = (jury.len() + tasks.len(), engine.jobs - 1);
    let work = || (work(), is_done.store(true, Relaxed)).0;
    side_by_side(work, || in_order(spare, builds, &cancel, || build, |()| Ok(Continue(())))).0
}

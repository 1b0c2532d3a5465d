//! `judge verify`: each input is valid, and each labelled solution gets its verdict.

use std::ops::ControlFlow::Continue;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::audit::audit;
use super::library::verify_library;
use super::mutants::{MutantOptions, find_weak_tests};
use crate::engine::{
    Engine, Mode, Programs, Setup, StopAfter, Task, in_order, note_margin, side_by_side,
};
use crate::load::{self, Target, TargetKind};
use crate::model::text::{count, time};
use crate::model::{
    AuditCheck, AuditOutcome, Event, Events, InputSources, InvalidInput, Margin, OrUsage, Problem,
    ProblemCheck, RunKind, SafetyMargin, Solution, usage,
};
use crate::pipeline::{
    Pipeline, Prepared, Request, Reuse, TimeOuts, Unchecked, largest_first, require_work,
};
use crate::search::Validators;
use crate::search::mutants::Accepted;
use crate::sys::files::RealPath;

pub struct VerifyOptions {
    /// Whether the results of earlier runs count, where they still hold.
    pub reuses: bool,
    pub mutants: Option<MutantOptions>,
    pub audits: bool,
}

/// A problem whose cases are made and validated.
struct Checked {
    prepared: Prepared,
    tasks: Vec<Task>,
    /// With the validators of inputs, and of answers, that can run here.
    sources: [InputSources; 2],
    check: ProblemCheck,
    /// The gist of what is wrong with the problem itself.
    fault: Option<String>,
}

pub fn verify(options: &VerifyOptions, request: &Request, events: &Events) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let (engine, is_quick) = (&pipeline.engine, request.stop_after == StopAfter::RequiredVerdict);
    if let Some(library) = pipeline.loader.library(&request.targets).or_usage()? {
        return verify_library(&pipeline, library, options.reuses);
    }
    let (mut targets, mut planned) = (Vec::new(), Vec::new());
    for target in pipeline.loader.targets(&request.targets)? {
        let plan = |target| Ok((plan(&pipeline, &target)?, target));
        if let Some((tasks, target)) = events.recover(target.and_then(plan)) {
            planned.extend(tasks);
            targets.push(target);
        }
    }
    // A problem is prepared when its turn comes, so that the first grid waits for no other. But
    // shares must agree on the cases that were made, and on the limits that were derived.
    let mut later =
        targets.into_iter().filter_map(|it| events.recover(check(&pipeline, options, it)));
    let mut ready = Vec::new();
    if request.partition.is_some() {
        ready.extend(&mut later);
        planned = ready.iter().flat_map(|problem| problem.tasks.clone()).collect();
    }
    let mut run = pipeline.start(RunKind::Verify, &planned)?;
    ready.iter_mut().filter_map(|it| it.fault.take()).try_for_each(|fault| run.fail(fault))?;

    let (time_outs, mut unchecked) = (TimeOuts::default(), Unchecked::default());
    for Checked { prepared, tasks, sources, check, fault } in ready.into_iter().chain(later) {
        let (problem, mut margin) = (&prepared.target.problem, Margin::default());
        fault.map_or(Ok(()), |fault| run.fail(fault))?;
        events.send(Event::ProblemStarted(&check))?;
        let reuse = Reuse::new(engine, problem, &prepared.setup.cases, options.reuses);
        let mut accepted = Vec::new();
        let mut results = Vec::new();
        run.judge(
            &[&prepared.target],
            tasks,
            &|task, judge| {
                reuse.judge(task, |task| {
                    time_outs.expect(engine, &task);
                    judge(&largest_first(engine, task)?)
                })
            },
            &mut |task, judgement| {
                note_margin(&mut margin, task, judgement);
                unchecked.note(task, judgement);
                accepted.extend(options.mutants.and_then(|_| Accepted::new(task, judgement)));
                results.extend(options.audits.then(|| (task.clone(), judgement.clone())));
            },
        )?;
        margin.fastest_too_slow.take_if(|_| is_quick);
        lack_of_headroom(problem, &margin).inspect(|text| events.warn(text));
        events.send(Event::ProblemEnded(&margin))?;
        let audit = options.audits.then(|| audit(&pipeline, &prepared, &sources, &results, &reuse));
        if let Some(audit) = audit.and_then(|audit| events.recover(audit)) {
            events.send(Event::Audit(&audit))?;
            for failed in audit.checks.iter().filter(|it| it.outcome == AuditOutcome::Failed) {
                let AuditCheck { topic, summary, details, .. } = failed;
                run.fail(format!("{}, {topic}: {summary}\n{}", audit.problem, details[0]))?;
            }
        }
        options
            .mutants
            .and_then(|it| events.recover(find_weak_tests(&pipeline, it, problem, &accepted)));
    }
    run.end()?;
    unchecked.describe().filter(|_| is_quick).inspect(|text| events.note(text));
    Ok(())
}

fn lack_of_headroom(problem: &Problem, margin: &Margin) -> Option<String> {
    let (factor, slowest) = problem.headroom.zip(margin.slowest_accepted.as_ref())?;
    (slowest.time_ms * factor > problem.limits.time_ms()).then(|| {
        format!(
            "{} takes {}, and the format wants {factor} times that to fit in the time limit of {}",
            slowest.solution,
            time(slowest.time_ms),
            time(problem.limits.time_ms())
        )
    })
}

/// The tasks that a problem will have, as far as they are known before anything is built.
fn plan(pipeline: &Pipeline<'_>, target: &Target) -> Result<Vec<Task>> {
    let problem = &target.problem;
    require_work(problem, &target.solutions)
        .inspect_err(|_| problem.warnings.iter().for_each(|it| pipeline.engine.events.warn(it)))?;
    let cases = load::select(problem, &pipeline.request.cases)?;
    let setup = Setup::new(cases.into(), problem.limits, Mode::Verify(None));
    Ok(tasks(target, &pipeline.labelled(target).0, &setup))
}

/// Every labelled solution, or the ones that were named, each with its label.
fn tasks(target: &Target, labelled: &[Solution], setup: &Setup) -> Vec<Task> {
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

fn check(pipeline: &Pipeline<'_>, options: &VerifyOptions, target: Target) -> Result<Checked> {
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
    let own = if pipeline.request.partition.is_some() { &[] } else { &tasks[..] };
    let validated = while_building(engine, problem, own, || {
        let reuse = Reuse::new(engine, problem, &setup.cases, options.reuses);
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
        problem: name.clone(),
        cases: setup.cases.iter().map(|case| case.name.clone()).collect(),
        solutions: tasks.iter().map(|task| task.solution.name.clone()).collect(),
        time_limit_ms: setup.limits.time_ms(),
        memory_limit_kib: setup.limits.memory / 1024,
        scored: problem.rules.is_scored(),
        derivation: *derivation,
        invalid_inputs,
        invalid_answers,
        omissions,
    };
    Ok(Checked { prepared, tasks, sources: [inputs, answers], check, fault })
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

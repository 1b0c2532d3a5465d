//! `judge verify`: each input is valid, and each labelled solution gets its verdict.

use std::mem::take;
use std::sync::Arc;

use anyhow::Result;

use crate::engine::{Mode, Setup, Task, note_margin, side_by_side};
use crate::load::TargetKind;
use crate::model::text::{count, time};
use crate::model::{
    Event, Events, InvalidInput, Margin, Problem, ProblemCheck, RunKind, SafetyMargin, Solution,
    usage,
};
use crate::pipeline::{Pipeline, Prepared, Request};
use crate::search::invalid_inputs;
use crate::sys::files::RealPath;

pub fn verify(request: &Request, events: &Events) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let problems = pipeline.prepare_all()?;
    let (mut all_tasks, mut checks, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for prepared in &problems {
        let tasks = tasks(prepared);
        checks.push((&prepared.target.problem, check(&pipeline, prepared, &tasks, &mut faults)));
        all_tasks.extend(tasks);
    }

    // Each problem is announced before its first result, even if another share has them all.
    let (mut waiting, mut current, mut margin) = (checks.iter(), None, Margin::default());
    pipeline.judge(RunKind::Verify, &problems, all_tasks, &faults, |judged| {
        while current
            .zip(judged)
            .is_none_or(|(problem, (task, _))| !Arc::ptr_eq(problem, &task.problem))
        {
            if let Some(problem) = current.take() {
                lack_of_headroom(problem, &margin).inspect(|text| events.warn(text));
                events.send(Event::ProblemEnded(&take(&mut margin)))?;
            }
            let Some((problem, check)) = waiting.next() else { return Ok(()) };
            events.send(Event::ProblemStarted(check))?;
            current = Some(*problem);
        }
        judged.inspect(|(task, judgement)| note_margin(&mut margin, task, judgement));
        Ok(())
    })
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

/// Every labelled solution, or the ones that were named, each with its label.
fn tasks(Prepared { target, setup, labelled, derivation, known, .. }: &Prepared) -> Vec<Task> {
    let problem = &target.problem;
    // A margin around a limit that could not be derived proves nothing.
    let is_founded = problem.timing.is_none() || derivation.is_some();
    let margin =
        problem.safety_margin.map(|it| SafetyMargin { binding: it.binding && is_founded, ..it });
    let task = |solution: &Solution| Task {
        known: known.get(&solution.name).cloned().unwrap_or_default(),
        ..Task::new(problem, solution, Setup { mode: Mode::Verify(margin), ..setup.clone() })
    };
    let with_label = |named: &Solution| {
        let real = |solution: &Solution| solution.program.path.real_path().ok();
        task(labelled.iter().find(|other| real(other) == real(named)).unwrap_or(named))
    };
    match target.kind {
        TargetKind::Problem => labelled.iter().map(task).collect(),
        _ => target.solutions.iter().map(with_label).collect(),
    }
}

/// Validates the inputs. `faults` gets the gist of what is wrong with the problem itself.
fn check(
    pipeline: &Pipeline<'_>,
    prepared: &Prepared,
    tasks: &[Task],
    faults: &mut Vec<String>,
) -> ProblemCheck {
    let (engine, problem, setup) = (&pipeline.engine, &prepared.target.problem, &prepared.setup);
    let (name, mut sources, mut omissions) =
        (&problem.name, problem.inputs.clone(), prepared.omissions.clone());
    sources.validators.retain(|it| pipeline.is_installed(problem, &it.program, &mut omissions));
    engine.events.progress(&format!("checking the inputs of {name}"));
    let (validated, ()) = side_by_side(
        || invalid_inputs(engine, problem, &sources, &setup.cases),
        // One that does not build is reported by whoever needs it.
        || problem.rules.jury().into_iter().for_each(|program| _ = engine.silent().build(program)),
    );
    let lack =
        tasks.is_empty().then(|| usage!("{name} has no labelled solution that can be run here"));
    let error = validated.as_ref().err().or(lack.as_ref()).map(|error| format!("{error:#}"));
    let invalid_inputs = engine.events.recover(validated).flatten();
    engine.events.recover(lack.map_or(Ok(()), Err));
    faults.extend(error.or_else(|| {
        let invalid = invalid_inputs.as_ref()?;
        let InvalidInput { case, reason } = invalid.first()?;
        Some(format!("{name} has {}\n{case}: {reason}", count(invalid.len(), "invalid input")))
    }));
    ProblemCheck {
        problem: name.clone(),
        cases: setup.cases.iter().map(|case| case.name.clone()).collect(),
        solutions: tasks.iter().map(|task| task.solution.name.clone()).collect(),
        time_limit_ms: setup.limits.time_ms(),
        memory_limit_kib: setup.limits.memory / 1024,
        scored: problem.rules.is_scored(),
        derivation: prepared.derivation,
        invalid_inputs,
        omissions,
    }
}

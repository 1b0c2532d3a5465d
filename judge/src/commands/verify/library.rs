//! `judge verify` on a personal library: each test is judged on the problem that it names.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::validate::{outline, tasks};
use crate::cache::{Dependencies, Key};
use crate::engine::{Engine, JudgeTask, Mode, Programs, Setup, Task};
use crate::load::{self, Library, Target, TargetKind};
use crate::model::text::count;
use crate::model::{Event, Judgement, Margin, RunKind};
use crate::pipeline::{Pipeline, complete, dependencies};

/// Unless it `reuses` earlier passes, every test runs.
pub fn verify_library(pipeline: &Pipeline<'_>, library: Library, reuses: bool) -> Result<()> {
    let (engine, events) = (&pipeline.engine, &pipeline.engine.events);
    // The cases are not made yet: a problem whose tests are unchanged needs none.
    let unmade = |(problem, solutions)| {
        let target = Target { problem: Arc::new(problem), solutions, kind: TargetKind::Solutions };
        let cases = load::select(&target.problem, &pipeline.request.cases)?.into();
        let setup = Setup::new(cases, target.problem.limits, Mode::Verify(None));
        let setup = Setup { stop_after: pipeline.request.stop_after, ..setup };
        Ok((tasks(&target, &[], &setup), target, setup))
    };
    let problems = library.problems.into_iter().map(|problem| problem.and_then(unmade));
    let problems = Vec::from_iter(problems.filter_map(|problem| events.recover(problem)));

    let planned = Vec::from_iter(problems.iter().flat_map(|(tasks, ..)| tasks.clone()));
    let mut run = pipeline.start(RunKind::Verify, &planned)?;
    for (tasks, target, setup) in problems {
        events.send(Event::ProblemStarted(&outline(&target.problem, &setup, &tasks)))?;
        // One test makes the cases while the others wait for them.
        let making = Mutex::new(());
        let around = |task: &Task, judge: JudgeTask<'_>| {
            judge_unless_passed(engine, task, reuses, &|| {
                let turn = making.lock();
                let made = complete(engine, &target.problem, &setup.cases)?;
                drop(turn);
                judge(&task.on(made))
            })
        };
        events.recover(run.judge(&[&target], tasks, &around, &mut |_, _| {}));
        events.send(Event::ProblemEnded(&Margin::default()))?;
    }
    run.end()?;
    if let Some(first) = library.elsewhere.first() {
        let (tests, first) = (count(library.elsewhere.len(), "test"), first.display());
        events.warn(&format!(
            "not run, as only Library Checker works offline: {tests}, such as {first}"
        ));
    }
    Ok(())
}

/// A pass is kept together with the files that went into the build, so that telling whether it
/// still holds takes neither a compiler nor the cases.
fn judge_unless_passed(
    engine: &Engine,
    task: &Task,
    reuses: bool,
    judge: &dyn Fn() -> Result<Judgement>,
) -> Result<Judgement> {
    let (cache, key) = (&engine.builder.cache, key(engine, task));
    if let Some(entry) = cache.find::<(Dependencies, Judgement)>(&key).filter(|_| reuses)
        && let (sources, earlier) = entry.record
        && sources.hold()
    {
        engine.end_cases(task, &earlier.cases);
        return Ok(Judgement { reused: earlier.cases.len(), ..earlier });
    }

    let Ok(artifact) = Programs::build_solution(&engine.silent(), task) else { return judge() };
    let mut sources = Dependencies::default();
    artifact.inputs.iter().for_each(|file| sources.add_source(file));
    let judgement = judge()?;
    if judgement.as_expected == Some(true) && sources.hold() {
        // A verdict does not depend on its being kept.
        _ = cache.replace(&key, (sources, &judgement));
    }
    Ok(judgement)
}

/// All but the library's own sources. It goes by contents, so a new checkout changes nothing.
fn key(engine: &Engine, Task { problem, solution, setup, .. }: &Task) -> Key {
    let (mut basis, program) = (Dependencies::default(), &solution.program);
    let cases = Vec::from_iter(setup.cases.iter().map(|case| &case.name));
    basis.add_setting(&(solution, setup, cases, &problem.rules));
    dependencies::add_toolchain(&mut basis, engine, program);
    let programs =
        problem.rules.jury().into_iter().chain(problem.solutions.iter().map(|it| &it.program));
    for root in programs.map(|it| &it.path).chain(&problem.read_from) {
        dependencies::add_tree(&mut basis, root);
    }
    let places = program.include.iter().chain([&program.path]).flat_map(std::path::absolute);
    places.fold(basis.portable_key("library test"), |key, place| key.with_path(&place))
}

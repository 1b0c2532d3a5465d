//! `judge verify --mutants`.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::commands::cases::CaseFolder;
use crate::load::RoleFlags;
use crate::model::{Case, Event, MutantSearch, Problem, Survivor, usage};
use crate::pipeline::{Need, Pipeline, StartedRun};
use crate::search::mutants::{Accepted, find_survivors};

#[derive(Clone, Copy)]
pub struct MutantOptions {
    pub save: bool,
    /// For each problem.
    pub budget: Duration,
}

pub fn find_weak_tests(
    pipeline: &Pipeline<'_>,
    options: MutantOptions,
    problem: &Problem,
    accepted: &[Accepted],
    run: &mut StartedRun<'_>,
) -> Result<()> {
    let (events, name) = (&pipeline.engine.events, &problem.name);
    let (mut sources, _) =
        pipeline.input_sources(&RoleFlags::default(), problem, false, Need::InputsIfAny)?;
    // Without one of its validators, nothing can say that an input is valid.
    let mut missing = Vec::new();
    sources.validators.retain(|it| pipeline.is_installed(problem, &it.program, &mut missing));
    let obstacle = match missing.first() {
        Some(it) => Some(format!("because {} cannot run: {}", it.part, it.reason)),
        None => (sources.spec.is_none() && sources.validators.is_empty())
            .then(|| "because only a validator or an input.spec can tell what is valid".into()),
    };
    if obstacle.is_some() {
        let search = MutantSearch { problem: name.clone(), obstacle, ..Default::default() };
        return events.send(Event::MutantsEnded(&search));
    }
    // What is found is shown even if it cannot be saved.
    let mut folder = options.save.then(|| events.recover(case_folder(pipeline, problem))).flatten();
    let mut report = |mut survivor: Survivor, case: &Case| {
        survivor.saved =
            folder.as_mut().and_then(|it| events.recover(it.keep_found("mutant", case)));
        events.send(Event::Survivor(&survivor))?;
        let (Survivor { file, line, edit, .. }, input) = (&survivor, &survivor.found.input);
        let input = input.as_ref().map(|it| format!("\nthe input:\n{it}")).unwrap_or_default();
        run.fail(format!("an edit of {file}:{line} passes every case, and is wrong\n{edit}{input}"))
    };
    let search = find_survivors(&pipeline.engine, accepted, &sources, options.budget, &mut report)?;
    events.send(Event::MutantsEnded(&MutantSearch { problem: name.clone(), ..search }))
}

/// New cases go beside the last one, whose rules they were tried under, and are named like it.
fn case_folder(pipeline: &Pipeline<'_>, problem: &Problem) -> Result<CaseFolder> {
    let has = |path: &Path, extension: &str| path.extension().is_some_and(|it| it == extension);
    let last = problem.cases.last().filter(|_| problem.missing.is_empty());
    let input = last.and_then(|case| case.input.path()).filter(|path| has(path, "in"));
    let folder = input.and_then(Path::parent);
    let Some(folder) = folder.filter(|it| !pipeline.loader.cache.contains(it)) else {
        let name = &problem.name;
        return Err(usage!("--save adds files such as NAME.in to a folder, and {name} has none"));
    };
    let mut folder = CaseFolder::open(folder, &[])?;
    if last.and_then(|case| case.answer.as_ref()?.path()).is_some_and(|path| has(path, "ans")) {
        folder.answer_extension = "ans";
    }
    Ok(folder)
}

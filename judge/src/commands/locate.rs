//! `judge locate`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::engine::{Task, side_by_side};
use crate::load::RoleFlags;
use crate::model::text::count;
use crate::model::{Diagnostic, Events, Judgement, Verdict, usage};
use crate::pipeline::{Need, Pipeline, Request, require_work};
use crate::search::code::Code;
use crate::search::locate::{Inputs, suspects, try_edits};
use crate::search::{Search, Sizes};
use crate::sys::files::RealPath;

/// The search for a failing input stays with sizes that edits are quick to try on.
const LARGEST_SIZE: u64 = 1000;

pub struct LocateOptions {
    pub roles: RoleFlags,
    pub reference: Option<PathBuf>,
    pub seed: u64,
    pub budget: Duration,
}

pub fn locate(options: &LocateOptions, request: &Request, events: &Events) -> Result<()> {
    let pipeline = Pipeline::open(request, events)?;
    let (engine, mut task) =
        (&pipeline.engine, pipeline.prepare(pipeline.target()?)?.first_task()?);
    let (code, problem) = (Code::read(&task.solution.program)?, &task.problem.clone());
    let reference = pipeline.reference(&task, options.reference.as_deref())?;
    let need = if reference.is_some() { Need::InputsIfAny } else { Need::Nothing };
    let (sources, inference) = pipeline.input_sources(&options.roles, problem, false, need)?;
    let inputs = (sources.generator.is_some() || sources.spec.is_some() || inference.is_some())
        .then_some(Inputs { sources: &sources, reference: reference.as_ref() });
    if inputs.is_none() {
        require_work(problem, std::slice::from_ref(&task.solution))?;
    }

    let mut judgement = engine.judge(&task)?;
    let (mut results, start) = (judgement.cases.clone(), Instant::now());
    let mut failing = task.clone();
    if let Some(inputs) = inputs.filter(|_| !judgement.verdict.is_failure()) {
        let (seed, budget) = (options.seed, Some(options.budget / 3));
        let search =
            Search { seed, sizes: Sizes::Growing(LARGEST_SIZE), runs: None, budget, unaided: None };
        let outcome = inputs.stress(engine, &task, options.budget / 10).search(&search)?;
        (judgement, failing) = (outcome.judgement, outcome.task);
        inference.iter().for_each(|inference| inference.add_guesses(&mut judgement));
        results.extend(judgement.first_failure().cloned());
        task = task.on([&task.setup.cases[..], &failing.setup.cases].concat());
    }
    judgement.suspects = Some(Vec::new());
    if judgement.first_failure().is_some() && !judgement.jury_broke() {
        if inference.is_some() && judgement.stress.is_none() {
            events.note("edits are also tested on inputs from an inferred spec; `judge spec` shows its guesses");
        }
        let budget = options.budget.saturating_sub(start.elapsed());
        let (seen, diagnosis) = side_by_side(
            || try_edits(engine, &task, &code, &results, inputs, budget),
            || pipeline.diagnosis(&failing, &judgement),
        );
        let seen = seen?;
        judgement.diagnosis = diagnosis;
        judgement.mark_diagnosis();
        let own = own_diagnostics(&task, &judgement);
        judgement.suspects = Some(suspects(&task.solution.name, &code, &seen, &own));
        if seen.was_cut_short && judgement.suspects.iter().flatten().all(|it| it.edit.is_none()) {
            events.note(&format!("--budget ran out after {}", count(seen.tried.len(), "edit")));
        }
    } else if judgement.verdict == Verdict::Ran && judgement.stress.is_none() {
        return Err(usage!(
            "nothing was checked, because no case has an answer; add NAME.out beside NAME.in"
        ));
    }
    pipeline.conclude(&failing, judgement, None, false)
}

/// Those about the solution's own file, and not about its headers or modules.
fn own_diagnostics(task: &Task, judgement: &Judgement) -> Vec<Diagnostic> {
    let own = task.solution.program.path.real_path().ok();
    judgement.diagnostics.iter().filter(|it| it.file.real_path().ok() == own).cloned().collect()
}

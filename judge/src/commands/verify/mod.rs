//! `judge verify`: each input is valid, and each labelled solution gets its verdict.

mod audit;
mod library;
mod mutants;
mod quick;
mod validate;

use anyhow::Result;

use self::audit::audit;
use self::library::verify_library;
pub use self::mutants::MutantOptions;
use self::mutants::find_weak_tests;
use self::quick::{QuickOmissions, TimeOutEstimate, largest_first};
use self::validate::{ValidatedProblem, tasks, validate};
use crate::engine::{JudgeTask, Mode, Setup, StopAfter, Task, note_margin};
use crate::load::{self, Target};
use crate::model::text::time;
use crate::model::{
    AuditCheck, AuditOutcome, Event, Events, Judgement, Margin, OrUsage, Problem, RunKind,
};
use crate::pipeline::{Pipeline, Request, Reuse, StartedRun, require_work};
use crate::search::mutants::Accepted;

pub struct VerifyOptions {
    /// Whether the results of earlier runs count, where they still hold.
    pub reuses: bool,
    pub mutants: Option<MutantOptions>,
    pub audits: bool,
}

pub fn verify(options: &VerifyOptions, request: &Request, events: &Events) -> Result<()> {
    let pipeline = &Pipeline::open(request, events)?;
    if let Some(library) = pipeline.loader.library(&request.targets).or_usage()? {
        return verify_library(pipeline, library, options.reuses);
    }
    let (mut targets, mut planned) = (Vec::new(), Vec::new());
    for target in pipeline.loader.targets(&request.targets)? {
        let plan = |target| Ok((plan(pipeline, &target)?, target));
        if let Some((tasks, target)) = events.recover(target.and_then(plan)) {
            planned.extend(tasks);
            targets.push(target);
        }
    }
    // A problem is prepared when its turn comes, so that the first grid waits for no other. But
    // shares must agree on the cases that were made, and on the limits that were derived.
    let mut later =
        targets.into_iter().filter_map(|it| events.recover(validate(pipeline, it, options.reuses)));
    let mut ready = Vec::new();
    if request.partition.is_some() {
        ready.extend(&mut later);
        planned = ready.iter().flat_map(|problem| problem.tasks.clone()).collect();
    }
    let mut run = pipeline.start(RunKind::Verify, &planned)?;
    ready.iter_mut().filter_map(|it| it.fault.take()).try_for_each(|fault| run.fail(fault))?;

    let (time_outs, quick) = (TimeOutEstimate::default(), QuickOmissions::default());
    let quick = (request.stop_after == StopAfter::RequiredVerdict).then_some(quick);
    let mut verifier = Verifier { pipeline, options, run, time_outs, quick };
    ready.into_iter().chain(later).try_for_each(|problem| verifier.verify(problem))?;
    verifier.run.end()?;
    if let Some(text) = verifier.quick.and_then(|omissions| omissions.describe()) {
        events.note(&text);
    }
    Ok(())
}

struct Verifier<'a> {
    pipeline: &'a Pipeline<'a>,
    options: &'a VerifyOptions,
    run: StartedRun<'a>,
    time_outs: TimeOutEstimate,
    /// Set under `--quick`.
    quick: Option<QuickOmissions>,
}

impl Verifier<'_> {
    /// Judges the solutions, and then looks at the problem itself if that was asked for.
    fn verify(&mut self, problem: ValidatedProblem) -> Result<()> {
        let ValidatedProblem { prepared, tasks, sources, check, fault } = problem;
        let (pipeline, options, problem) = (self.pipeline, self.options, &prepared.target.problem);
        let (engine, events) = (&pipeline.engine, &pipeline.engine.events);
        fault.map_or(Ok(()), |fault| self.run.fail(fault))?;
        events.send(Event::ProblemStarted(&check))?;

        let reuse = Reuse::new(engine, problem, &prepared.setup.cases, options.reuses);
        let judge = |task: &Task, judge: JudgeTask<'_>| {
            reuse.judge(task, |task| {
                self.time_outs.add(engine, &task);
                judge(&largest_first(engine, task)?)
            })
        };
        let (mut margin, mut accepted, mut results) = (Margin::default(), Vec::new(), Vec::new());
        let mut observe = |task: &Task, judgement: &Judgement| {
            note_margin(&mut margin, task, judgement);
            self.quick.iter_mut().for_each(|omissions| omissions.note(task, judgement));
            accepted.extend(options.mutants.and_then(|_| Accepted::new(task, judgement)));
            results.extend(options.audits.then(|| (task.clone(), judgement.clone())));
        };
        self.run.judge(&[&prepared.target], tasks, &judge, &mut observe)?;
        if self.quick.is_some() {
            margin.fastest_too_slow = None;
        }
        if let Some(text) = lack_of_headroom(problem, &margin) {
            events.warn(&text);
        }
        events.send(Event::ProblemEnded(&margin))?;

        if options.audits
            && let Some(audit) =
                events.recover(audit(pipeline, &prepared, &sources, &results, &reuse))
        {
            events.send(Event::Audit(&audit))?;
            for failed in audit.checks.iter().filter(|it| it.outcome == AuditOutcome::Failed) {
                let AuditCheck { topic, summary, details, .. } = failed;
                self.run.fail(format!("{}, {topic}: {summary}\n{}", audit.problem, details[0]))?;
            }
        }
        if let Some(mutants) = options.mutants {
            events.recover(find_weak_tests(pipeline, mutants, problem, &accepted, &mut self.run));
        }
        Ok(())
    }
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

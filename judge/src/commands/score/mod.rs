//! `judge score`: runs inputs that have no answers, and compares the scores with the best so far.

mod history;
mod paired;
mod seeds;
mod shares;
mod sources;
mod standings;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::history::History;
pub use self::history::RunChoice;
pub use self::shares::join_shares;
use self::sources::Sources;
use self::standings::{Bests, past_runs, rank};
use crate::engine::{Mode, StopAfter, Task};
use crate::load::{Target, TargetKind, Tools};
use crate::model::{Event, Events, Judgement, Objective, Problem, Verdict, usage};
use crate::pipeline::{Pipeline, Request, input_hash};
use crate::sys::shell;

pub struct ScoreOptions {
    /// With none, that of the latest run on these inputs holds, or else that of the latest of all.
    pub objective: Option<Objective>,
    pub seeds: Option<u32>,
}

pub fn score(options: &ScoreOptions, request: &Request, events: &Events) -> Result<()> {
    // The problem has no case of these names yet.
    let globs = if options.seeds.is_some() { Vec::new() } else { request.cases.clone() };
    let for_loading = Request { cases: globs, ..request.clone() };
    let pipeline = open(&for_loading, events)?;
    let prepared = pipeline.prepare(target(&pipeline)?)?;
    let (problem, mut tasks) = (&prepared.target.problem, prepared.tasks());
    let first = prepared.first_task()?;
    let cases = match options.seeds {
        Some(number) => seeds::cases(&pipeline.engine, problem, number, &request.cases)?,
        None if !first.setup.cases.is_empty() => first.setup.cases,
        None if request.tests.is_none() && Tools::find(problem).is_some() => {
            seeds::cases(&pipeline.engine, problem, seeds::USUAL, &request.cases)?
        }
        None => {
            return Err(usage!(
                "there is no input to score on; unpack AtCoder's tools/ beside the solution, or point --tests at a folder of files such as 0000.txt or 1.in"
            ));
        }
    };
    for Task { setup, .. } in &mut tasks {
        (setup.cases, setup.mode) = (cases.clone(), Mode::Score);
        if setup.stop_after != StopAfter::FirstFailure {
            setup.stop_after = StopAfter::Nothing;
        }
    }

    let mut history = History::open(&home(&pipeline, problem))?;
    let inputs = cases.iter().map(input_hash).collect::<Result<Vec<_>>>()?;
    let latest = history.objective();
    history.keep_related(&inputs);
    let objective = options.objective.or(history.objective()).or(latest).unwrap_or_default();
    let (sources, files) = Sources::of_each(&pipeline.engine, &tasks)?;
    let mut scored = pipeline.score(tasks.clone(), inputs, &files, objective)?;
    require_scores(&scored.results)?;
    // A share has only some of the cases, and many may end at once.
    let is_whole = request.partition.is_none();
    let record = |(result, sources): (&Judgement, &Sources)| {
        is_whole.then(|| events.recover(history.record(result, sources))).flatten().flatten()
    };
    let numbers = Vec::from_iter(scored.results.iter().zip(&sources).map(record));
    let bests = rank(&mut scored.results, &numbers, &history.runs, objective);
    scored.keep()?;
    for (task, result) in tasks.iter().zip(&scored.results) {
        let again = result.first_failure().map(|_| again(task, request, options));
        events.send(Event::Result { result, again: again.as_deref() })?;
    }
    events.send(Event::History { runs: &past_runs(&history, &bests) })?;
    events.send(Event::RunEnded)
}

/// Lists the runs, or prints the source of the one that is `wanted`.
pub fn score_history(
    wanted: Option<RunChoice>,
    objective: Option<Objective>,
    request: &Request,
    events: &Events,
) -> Result<()> {
    let pipeline = open(request, events)?;
    let home = match request.targets[..] {
        [] if History::is_in(Path::new(".")) => ".".into(),
        _ => home(&pipeline, &target(&pipeline)?.problem),
    };
    let history = History::open(&home)?;
    let Some(objective) = history.objective().map(|latest| objective.unwrap_or(latest)) else {
        return Err(usage!("no run has been scored here yet; `judge score FILE` makes the first"));
    };
    let runs =
        past_runs(&history, &Bests::new(objective, history.runs.iter().map(|run| &run.scores)));
    match wanted {
        None => events.send(Event::Runs { objective, runs: &runs }),
        Some(wanted) => history.print_source(wanted, &runs, events),
    }
}

fn open<'a>(request: &'a Request, events: &Events) -> Result<Pipeline<'a>> {
    let mut pipeline = Pipeline::open(request, events)?;
    pipeline.loader.is_scoring = true;
    Ok(pipeline)
}

/// The problem of the first target, with the solutions of all.
fn target(pipeline: &Pipeline<'_>) -> Result<Target> {
    let words = match (&pipeline.request.targets[..], &pipeline.loader.workspace) {
        ([], None) => &[".".to_owned()],
        (words, _) => words,
    };
    let mut targets = pipeline.loader.targets(words)?.into_iter();
    let mut all = targets.next().ok_or_else(|| usage!("there is no problem to score"))??;
    let inputs =
        |problem: &Problem| Vec::from_iter(problem.cases.iter().map(|it| it.input.clone()));
    for target in targets {
        let Target { problem, solutions, .. } = target?;
        if !problem.cases.is_empty() && inputs(&problem) != inputs(&all.problem) {
            let (one, other) = (&all.problem.name, &problem.name);
            return Err(usage!(
                "{one} and {other} have different cases; name one problem, or give all the same with --tests"
            ));
        }
        for solution in solutions {
            if all.solutions.iter().all(|known| known.name != solution.name) {
                all.solutions.push(solution);
            }
        }
        all.kind = TargetKind::Solutions;
    }
    Ok(all)
}

/// Where the history of a problem is kept.
fn home(pipeline: &Pipeline<'_>, problem: &Problem) -> PathBuf {
    match Tools::find(problem) {
        Some(tools) => tools.home().into(),
        None if pipeline.loader.cache.contains(&problem.folder) => ".".into(),
        None => problem.folder.clone(),
    }
}

fn require_scores(results: &[Judgement]) -> Result<()> {
    let cases = || results.iter().flat_map(|result| &result.cases);
    let has_passed = cases().any(|case| matches!(case.verdict, Verdict::Accepted | Verdict::Ran));
    match has_passed && cases().all(|case| case.score.is_none()) {
        true => Err(usage!(
            "no case got a score; unpack AtCoder's tools/ beside the solution, name a --checker that gives points, or print `Score = N` on stderr"
        )),
        false => Ok(()),
    }
}

fn again(task: &Task, request: &Request, options: &ScoreOptions) -> String {
    let path = task.solution.program.path.display().to_string();
    let seeds = options.seeds.map(|number| format!("--seeds={number}"));
    let flags = request.flags.iter().chain(&seeds).map(String::as_str);
    shell::join(["judge", "score", &path].into_iter().chain(flags))
}

//! Takes solutions of a heuristic problem through their share, the journal and the engine.
//!
//! There are few solutions and thousands of cases, so it is the cases that are shared out, and that
//! the journal keeps one by one.

use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;

use anyhow::Result;

use super::journal::Journal;
use super::results;
use super::{Pipeline, dependencies};
use crate::cache::{Dependencies, sha256};
use crate::check::{Content, Tidy};
use crate::engine::{Engine, JudgeTask, Setup, Task};
use crate::model::text::count;
use crate::model::{
    Case, CaseResult, Event, Events, Heuristic, Judgement, Objective, RunKind, Share, Verdict,
    usage,
};

/// By the fingerprint of the solution, and the hash of the input.
type Earlier = HashMap<(String, String), CaseResult>;

/// The results of a run, which are sent once their standings are known.
pub struct Scored {
    pub results: Vec<Judgement>,
    journal: Option<Arc<Journal>>,
}

impl Pipeline<'_> {
    /// All `tasks` have the same problem and setup, whose cases' hashes are `inputs`. `sources` are
    /// what each was built from.
    pub fn score(
        &self,
        mut tasks: Vec<Task>,
        mut inputs: Vec<String>,
        sources: &[Dependencies],
        objective: Objective,
    ) -> Result<Scored> {
        let events = &self.engine.events;
        self.warn_of_untrusted_code(&tasks);
        let basis = basis(&self.engine, &tasks[0]);
        let share = self.share_cases(&mut tasks, &mut inputs, objective)?;
        let journal = Journal::for_run(self, None)?.map(Arc::new);
        let earlier = self.earlier()?;
        let solutions = Vec::from_iter(tasks.iter().map(|task| &*task.solution.name));
        let case_count = tasks.len() * inputs.len();
        events.send(Event::RunStarted {
            kind: RunKind::Score,
            solutions: &solutions,
            case_count,
        })?;

        let mut empty_results = Vec::new();
        for (index, task) in tasks.iter_mut().enumerate() {
            let mut own = sources[index].clone();
            own.add_setting(&(&basis, &task.solution));
            dependencies::add_program(&mut own, &self.engine, &task.solution.program);
            let fingerprint = own.portable_key("scores").name();
            for (Case { name, .. }, input) in task.setup.cases.iter().zip(&inputs) {
                let found = earlier.get(&(fingerprint.clone(), input.clone())).cloned();
                task.known.extend(
                    found.map(|it| (name.clone(), CaseResult { name: name.clone(), ..it })),
                );
            }
            let heuristic = Heuristic { objective, inputs: inputs.clone(), standing: None };
            empty_results.push(Judgement {
                fingerprint: Some(fingerprint),
                heuristic: Some(heuristic.into()),
                share: share.clone().map(|it| Share { position: it.position + index, ..it }),
                ..task.judgement(Vec::new())
            });
        }
        let mut engine = self.engine.clone();
        if let Some(journal) = &journal {
            engine.events = keeping_cases(events.clone(), journal.clone(), &tasks, &empty_results);
        }
        let judge = |index: usize, judge: JudgeTask<'_>| {
            let (task, empty) = (&tasks[index], empty_results[index].clone());
            if !sources[index].hold() {
                return Err(usage!(
                    "{} has changed before its turn came; run it again",
                    task.solution.name
                ));
            }
            let Judgement { fingerprint, heuristic, share, .. } = empty;
            Ok(Judgement { fingerprint, heuristic, share, ..judge(task)? })
        };
        let mut results = Vec::new();
        engine.judge_each(&tasks, judge, |_, result| {
            results.push(result);
            Ok(())
        })?;
        if let resumed @ 1.. = tasks.iter().map(|task| task.known.len()).sum() {
            events.note(&format!("resumed: {} came from an earlier run", count(resumed, "score")));
        }
        Ok(Scored { results, journal })
    }

    /// Leaves the tasks, and `inputs`, with the cases of this share. Returns the place of the first.
    fn share_cases(
        &self,
        tasks: &mut [Task],
        inputs: &mut Vec<String>,
        objective: Objective,
    ) -> Result<Option<Share>> {
        let Some(partition) = self.request.partition else { return Ok(None) };
        let (number, shares, all) = (partition.number, partition.shares, inputs.len());
        if shares > all {
            return Err(usage!("{} cannot be split into {shares} shares", count(all, "case")));
        }
        let mut run = dependencies::of_files(&[], tasks.iter().map(|task| &task.solution.program));
        let names = Vec::from_iter(tasks.iter().map(|task| &task.solution.name));
        run.add_setting(&(shares, names, &inputs, &tasks[0].setup, objective));
        let own = || (number - 1..all).step_by(shares);
        let cases: Arc<[Case]> = own().map(|index| tasks[0].setup.cases[index].clone()).collect();
        *inputs = own().map(|index| inputs[index].clone()).collect();
        tasks.iter_mut().for_each(|task| task.setup.cases = cases.clone());
        self.engine.events.note(&format!(
            "share {partition} has {} of {}",
            cases.len(),
            count(all, "case")
        ));
        Ok(Some(Share {
            run: run.portable_key("share").name()[..16].into(),
            number,
            sizes: vec![tasks.len(); shares],
            position: (number - 1) * tasks.len() + 1,
            faults: Vec::new(),
        }))
    }

    /// What the file of `--resume` holds. It may also be the `--json` of other runs.
    fn earlier(&self) -> Result<Earlier> {
        let mut earlier = Earlier::new();
        let Some(path) = &self.request.resume else { return Ok(earlier) };
        results::read(File::open(path)?, &path.to_string_lossy(), |line, _| {
            if let Some((fingerprint, heuristic)) = line.fingerprint.zip(line.heuristic) {
                let cases = heuristic.inputs.into_iter().zip(line.cases).filter(|it| lasts(&it.1));
                earlier.extend(cases.map(|(input, case)| ((fingerprint.clone(), input), case)));
            }
            Ok(())
        })?;
        Ok(earlier)
    }
}

impl Scored {
    /// Adds the whole results to the journal, for `judge report`.
    pub fn keep(&self) -> Result<()> {
        let Some(journal) = &self.journal else { return Ok(()) };
        self.results.iter().try_for_each(|result| journal.spool.push(result).map(drop))
    }
}

/// All that a score rests on, besides the solution and the input.
fn basis(engine: &Engine, Task { problem, setup, .. }: &Task) -> String {
    let answered = setup.cases.iter().filter(|case| case.answer.is_some()).cloned();
    let setup = Setup::new(answered.collect(), setup.limits, setup.mode);
    // With a broken jury, no score is kept.
    let basis = dependencies::of_built_setup(engine, problem, &setup).unwrap_or_default();
    basis.portable_key("problem").name()
}

/// The history holds these, so they must never change.
pub fn input_hash(case: &Case) -> Result<String> {
    Ok(sha256(Tidy::new(&Content::open(&case.input)?)?)?[..16].into())
}

fn lasts(case: &CaseResult) -> bool {
    !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError)
}

/// Passes all events on, and writes each new result of a case to the journal.
fn keeping_cases(
    events: Events,
    journal: Arc<Journal>,
    tasks: &[Task],
    empty_results: &[Judgement],
) -> Events {
    let mut lines = HashMap::new();
    for (task, empty) in tasks.iter().zip(empty_results) {
        let Some(Heuristic { objective, inputs, .. }) = empty.heuristic.as_deref() else {
            continue;
        };
        let new = task.setup.cases.iter().map(|case| case.name.clone()).zip(inputs.clone());
        let new: HashMap<_, _> = new.filter(|(name, _)| !task.known.contains_key(name)).collect();
        let empty = Judgement { heuristic: None, share: None, ..empty.clone() };
        lines.insert(task.solution.name.clone(), (empty, *objective, new));
    }
    Events::new(move |event| {
        if let Event::CaseEnded { solution, case, .. } = event
            && let Some((empty, objective, new)) = lines.get(solution).filter(|_| lasts(case))
            && let Some(input) = new.get(&case.name)
        {
            let heuristic =
                Heuristic { objective: *objective, inputs: vec![input.clone()], standing: None };
            let (verdict, cases, heuristic) =
                (case.verdict, vec![case.clone()], Some(heuristic.into()));
            events.recover(journal.spool.push(&Judgement {
                verdict,
                cases,
                heuristic,
                ..empty.clone()
            }));
        }
        events.send(event)
    })
}

//! Judges the solutions whose results a journal does not hold, and adds those to it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::dependencies;
use super::journal::Journal;
use crate::cache::Dependencies;
use crate::engine::{Engine, JudgeTask, Task};
use crate::model::{Judgement, Share};

/// Like [`Engine::judge_each`]. Returns how many results the journal held.
pub fn judge_each(
    engine: &Engine,
    journal: &Journal,
    tasks: &[Task],
    shares: &[Option<Share>],
    around: impl Fn(&Task, JudgeTask<'_>) -> Result<Judgement> + Sync,
    mut conclude: impl FnMut(&Task, Judgement) -> Result<()> + Send,
) -> Result<usize> {
    let address = |task: &Task| Arc::as_ptr(&task.problem).addr();
    let problems: HashMap<_, _> =
        tasks.iter().map(|task| (address(task), OnceLock::new())).collect();
    // With a check that none of its files has changed since.
    let fingerprint = |task: &Task| {
        let of_problem = || {
            let shared = dependencies::of_built_setup(engine, &task.problem, &task.setup)?;
            Some((shared.portable_key("problem").name(), shared))
        };
        let (name, shared) = problems[&address(task)].get_or_init(of_problem).as_ref()?;
        let mut own = Dependencies::default();
        own.add_setting(&(name, &task.solution));
        dependencies::add_program(&mut own, engine, &task.solution.program);
        dependencies::add_includes(&mut own, engine, &task.solution.program)?;
        Some((own.portable_key("result").name(), move || shared.hold() && own.hold()))
    };
    let resumed = AtomicUsize::new(0);
    // A result goes to the journal at once and waits there for its turn, so a slow solution
    // neither puts later results at risk nor makes them pile up in memory.
    let store = |index: usize, judge: JudgeTask<'_>| {
        let (task, share) = (&tasks[index], shares[index].clone());
        let fingerprint = fingerprint(task);
        if let Some(line) = fingerprint.as_ref().and_then(|(name, _)| journal.find(name)) {
            resumed.fetch_add(1, Relaxed);
            let earlier = journal.spool.get(line)?;
            engine.end_cases(task, &earlier.cases);
            return match earlier.share == share {
                true => Ok(line),
                false => journal.spool.push(&Judgement { share, ..earlier }),
            };
        }
        let judgement = around(task, judge)?;
        let lasting = fingerprint.filter(|(_, holds)| !judgement.jury_broke() && holds());
        let fingerprint = lasting.map(|(name, _)| name);
        journal.spool.push(&Judgement { fingerprint, share, ..judgement })
    };
    engine.judge_each(tasks, store, |task, line| conclude(task, journal.spool.get(line)?))?;
    Ok(resumed.into_inner())
}

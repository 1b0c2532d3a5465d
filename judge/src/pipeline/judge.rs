//! Takes solutions through their share, the journal, the engine and the diagnosis, to their results.

use std::collections::HashMap;
use std::env;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::journal::Journal;
use super::share::ShareTasks;
use super::{Pipeline, Prepared, dependencies};
use crate::cache::Dependencies;
use crate::engine::Task;
use crate::model::text::count;
use crate::model::{Diagnosis, Event, Judgement, RunKind, Verdict, usage};
use crate::sys::files::is_stdout;

/// With more solutions than this, a second build of each that fails is not worth the wait.
const MOST_DIAGNOSED: usize = 3;

impl Pipeline<'_> {
    /// Sends the result of each task, in order. `faults` are what the command has found wrong
    /// beforehand. `observe` sees each result first, and then `None` before the run ends.
    pub fn judge(
        &self,
        kind: RunKind,
        problems: &[Prepared],
        tasks: Vec<Task>,
        faults: &[String],
        mut observe: impl FnMut(Option<(&Task, &Judgement)>) -> Result<()> + Send,
    ) -> Result<()> {
        let (events, total) = (&self.engine.events, tasks.len());
        self.warn_of_untrusted_code(&tasks);
        let share = ShareTasks::new(tasks, self.request.partition, faults);
        if let Some(partition) = self.request.partition {
            let (own, all) = (share.tasks.len(), count(total, "solution"));
            events.note(&format!("share {partition} has {own} of {all}"));
        }
        let journal = self.journal(kind, &share.tasks)?;
        let solutions: Vec<&str> = share.tasks.iter().map(|task| &*task.solution.name).collect();
        let case_count = share.tasks.iter().map(|task| task.setup.cases.len()).sum();
        events.send(Event::RunStarted { kind, solutions: &solutions, case_count })?;
        faults.iter().try_for_each(|text| events.send(Event::Fault { text }))?;

        let mut conclude = |task: &Task, judgement: Judgement| {
            observe(Some((task, &judgement)))?;
            let owner = problems.iter().find(|it| Arc::ptr_eq(&it.target.problem, &task.problem));
            let again = judgement.first_failure().and_then(|_| self.again(&owner?.target, task));
            self.conclude(
                task,
                judgement,
                again.as_deref(),
                kind == RunKind::Run && total <= MOST_DIAGNOSED,
            )
        };
        let reused = match &journal {
            Some(journal) => self.resume(kind, &share, journal, conclude)?,
            None => {
                let judge = |index, judge: &dyn Fn() -> Result<_>| {
                    Ok(Judgement { share: share.place(index), ..judge()? })
                };
                self.engine.judge_each(&share.tasks, judge, &mut conclude).map(|()| 0)?
            }
        };
        observe(None)?;
        events.send(Event::RunEnded)?;
        journal.into_iter().for_each(Journal::close);
        if reused > 0 {
            events.note(&format!("resumed: {} came from an earlier run", count(reused, "result")));
        }
        Ok(())
    }

    /// Sends a result, after looking for the cause of its failure if that is `wanted`.
    pub fn conclude(
        &self,
        task: &Task,
        mut result: Judgement,
        again: Option<&str>,
        wanted: bool,
    ) -> Result<()> {
        let events = &self.engine.events;
        if wanted {
            super::failed_test::note(task, &mut result);
        }
        let wanted = wanted && self.loader.settings.diagnose != Some(false);
        if let Some(failed) = super::diagnose::candidate(task, &result).filter(|_| wanted) {
            events.send(Event::DiagnosisStarted { result: &result, again })?;
            result.diagnosis = super::diagnose::diagnose(&self.engine, task, failed);
            result.mark_diagnosis();
            result.diagnosis.iter().try_for_each(|found| events.send(Event::Diagnosis(found)))?;
        }
        events.send(Event::Result { result: &result, again })
    }

    /// The cause of the first failure, for a command that needs it before it has a result.
    pub fn diagnosis(&self, task: &Task, result: &Judgement) -> Option<Diagnosis> {
        let is_wanted = self.loader.settings.diagnose != Some(false);
        let failed = super::diagnose::candidate(task, result).filter(|_| is_wanted)?;
        super::diagnose::diagnose(&self.engine, task, failed)
    }

    /// A batch has one unasked, because nobody plans to be interrupted.
    fn journal(&self, kind: RunKind, tasks: &[Task]) -> Result<Option<Journal>> {
        match (&self.request.resume, tasks.first()) {
            (Some(path), _) if is_stdout(path) => Err(usage!(
                "{} is both stdout and the file of --resume; drop the redirection, since --resume writes the same lines",
                path.display()
            )),
            (Some(path), _) => Journal::open(path).map(Some),
            (None, Some(task)) if kind == RunKind::Batch => {
                // The command alone: the files may change before the run is resumed.
                let (request, mut run) = (self.request, Dependencies::default());
                run.add_bytes(env::current_dir()?.as_os_str().as_encoded_bytes());
                run.add_setting(&(
                    &request.targets,
                    &request.flags,
                    &request.cases,
                    request.partition,
                    &task.setup,
                ));
                Journal::in_cache(&self.engine.builder.cache, &run.key("journal")).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Judges what the journal does not hold. Returns how many results it held.
    fn resume(
        &self,
        kind: RunKind,
        share: &ShareTasks,
        journal: &Journal,
        mut conclude: impl FnMut(&Task, Judgement) -> Result<()> + Send,
    ) -> Result<usize> {
        let (engine, tasks, reused) = (&self.engine, &share.tasks, AtomicUsize::new(0));
        let address = |task: &Task| Arc::as_ptr(&task.problem).addr();
        let problems: HashMap<_, _> =
            tasks.iter().map(|task| (address(task), OnceLock::new())).collect();
        let fingerprint = |task: &Task| {
            let (shared, name) = problems[&address(task)]
                .get_or_init(|| {
                    let mut shared = dependencies::of_setup(engine, &task.problem, &task.setup);
                    for program in task.problem.rules.jury() {
                        dependencies::add_includes(&mut shared, engine, program)?;
                    }
                    let name = shared.portable_key("problem").name();
                    Some((shared, name))
                })
                .as_ref()?;
            let mut own = Dependencies::default();
            own.add_setting(&(name, &task.solution));
            dependencies::add_program(&mut own, engine, &task.solution.program);
            dependencies::add_includes(&mut own, engine, &task.solution.program)?;
            Some((own.portable_key("result").name(), move || shared.hold() && own.hold()))
        };
        // A result goes to the journal at once and waits there for its turn, so a slow solution
        // neither puts later results at risk nor makes them pile up in memory.
        let store = |index: usize, judge: &dyn Fn() -> Result<Judgement>| {
            let (task, share) = (&tasks[index], share.place(index));
            let fingerprint = fingerprint(task);
            if let Some(line) = fingerprint.as_ref().and_then(|(name, _)| journal.find(name)) {
                reused.fetch_add(1, Relaxed);
                let earlier = journal.spool.get(line)?;
                engine.end_cases(task, &earlier.cases);
                return if earlier.share == share {
                    Ok(line)
                } else {
                    journal.spool.push(&Judgement { share, ..earlier })
                };
            }
            let judgement = match judge() {
                // It is one submission's JE, and does not end the run.
                Err(error) if kind == RunKind::Batch => {
                    task.unjudged(Verdict::JudgeError, format!("{error:#}"))
                }
                judgement => judgement?,
            };
            let lasting = fingerprint.filter(|(_, holds)| !judgement.jury_broke() && holds());
            journal.spool.push(&Judgement {
                fingerprint: lasting.map(|(name, _)| name),
                share,
                ..judgement
            })
        };
        engine.judge_each(tasks, store, |task, line| conclude(task, journal.spool.get(line)?))?;
        Ok(reused.into_inner())
    }
}

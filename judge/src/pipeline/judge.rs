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
use crate::engine::{JudgeTask, Task};
use crate::model::text::count;
use crate::model::{Diagnosis, Event, Judgement, RunKind, Share, Verdict, usage};
use crate::sys::files::is_stdout;

/// With more solutions than this, a second build of each that fails is not worth the wait.
const MOST_DIAGNOSED: usize = 3;

/// Stands between a task and the engine, whose way to judge one it is given.
pub type Around<'a> = &'a (dyn Fn(&Task, JudgeTask<'_>) -> Result<Judgement> + Sync);

/// Sees each result before it is sent.
pub type Observer<'a> = &'a mut (dyn FnMut(&Task, &Judgement) + Send);

/// A run whose solutions have been announced. They may be judged a few at a time.
pub struct Run<'a> {
    pipeline: &'a Pipeline<'a>,
    kind: RunKind,
    diagnoses: bool,
    share: ShareTasks,
    journal: Option<Journal>,
    /// How many results came from the journal.
    resumed: usize,
}

impl Pipeline<'_> {
    /// Sends the result of each task, in order.
    pub fn judge(
        &self,
        kind: RunKind,
        problems: &[Prepared],
        tasks: Vec<Task>,
        observe: Observer<'_>,
    ) -> Result<()> {
        let mut run = self.start(kind, &tasks)?;
        run.judge(problems, tasks, &|task, judge| judge(task), observe)?;
        run.end()
    }

    pub fn start(&self, kind: RunKind, planned: &[Task]) -> Result<Run<'_>> {
        let events = &self.engine.events;
        self.warn_of_untrusted_code(planned);
        let (share, own) = ShareTasks::new(planned, self.request.partition);
        if let Some(partition) = self.request.partition {
            let (own, all) = (own.len(), count(planned.len(), "solution"));
            events.note(&format!("share {partition} has {own} of {all}"));
        }
        let journal = self.journal(kind, own.first().copied())?;
        let solutions: Vec<&str> = own.iter().map(|task| &*task.solution.name).collect();
        let case_count = own.iter().map(|task| task.setup.cases.len()).sum();
        events.send(Event::RunStarted { kind, solutions: &solutions, case_count })?;
        let diagnoses = kind == RunKind::Run && planned.len() <= MOST_DIAGNOSED;
        Ok(Run { pipeline: self, kind, diagnoses, share, journal, resumed: 0 })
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
    pub(super) fn journal(&self, kind: RunKind, first: Option<&Task>) -> Result<Option<Journal>> {
        match (&self.request.resume, first) {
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
}

impl Run<'_> {
    /// Fails the run, whatever the verdicts are. The results that follow say so too.
    pub fn fail(&mut self, fault: String) -> Result<()> {
        self.pipeline.engine.events.send(Event::Fault { text: &fault })?;
        self.share.add_fault(fault);
        Ok(())
    }

    /// Sends the result of each task that is in this share, in order.
    pub fn judge(
        &mut self,
        problems: &[Prepared],
        tasks: Vec<Task>,
        around: Around<'_>,
        observe: Observer<'_>,
    ) -> Result<()> {
        let ((tasks, shares), pipeline) = (self.share.take(tasks), self.pipeline);
        let conclude = |task: &Task, judgement: Judgement| {
            observe(task, &judgement);
            let owner = problems.iter().find(|it| Arc::ptr_eq(&it.target.problem, &task.problem));
            let again =
                judgement.first_failure().and_then(|_| pipeline.again(&owner?.target, task));
            pipeline.conclude(task, judgement, again.as_deref(), self.diagnoses)
        };
        let Some(journal) = &self.journal else {
            let judge = |index: usize, judge: JudgeTask<'_>| {
                Ok(Judgement { share: shares[index].clone(), ..around(&tasks[index], judge)? })
            };
            return pipeline.engine.judge_each(&tasks, judge, conclude);
        };
        self.resumed += self.resume(&tasks, &shares, journal, around, conclude)?;
        Ok(())
    }

    pub fn end(self) -> Result<()> {
        let events = &self.pipeline.engine.events;
        events.send(Event::RunEnded)?;
        self.journal.into_iter().for_each(Journal::close);
        if self.resumed > 0 {
            let results = count(self.resumed, "result");
            events.note(&format!("resumed: {results} came from an earlier run"));
        }
        Ok(())
    }

    /// Judges what the journal does not hold. Returns how many results it held.
    fn resume(
        &self,
        tasks: &[Task],
        shares: &[Option<Share>],
        journal: &Journal,
        around: Around<'_>,
        mut conclude: impl FnMut(&Task, Judgement) -> Result<()> + Send,
    ) -> Result<usize> {
        let (engine, reused) = (&self.pipeline.engine, AtomicUsize::new(0));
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
        let store = |index: usize, judge: JudgeTask<'_>| {
            let (task, share) = (&tasks[index], shares[index].clone());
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
            let judgement = match around(task, judge) {
                // It is one submission's JE, and does not end the run.
                Err(error) if self.kind == RunKind::Batch => {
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

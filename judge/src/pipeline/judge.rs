//! Takes solutions through their share, the journal, the engine and the diagnosis, to their results.

use std::sync::Arc;

use anyhow::Result;

use super::journal::Journal;
use super::share::ShareTasks;
use super::{Pipeline, resume};
use crate::engine::{JudgeTask, Task};
use crate::load::Target;
use crate::model::text::count;
use crate::model::{Event, Judgement, RunKind, Verdict};

/// With more solutions than this, a second build of each that fails is not worth the wait.
const MOST_DIAGNOSED: usize = 3;

/// Stands between a task and the engine, whose way to judge one it is given.
pub type Around<'a> = &'a (dyn Fn(&Task, JudgeTask<'_>) -> Result<Judgement> + Sync);

/// Sees each result before it is sent.
pub type Observer<'a> = &'a mut (dyn FnMut(&Task, &Judgement) + Send);

/// A run whose solutions have been announced. They may be judged a few at a time.
pub struct StartedRun<'a> {
    pipeline: &'a Pipeline<'a>,
    kind: RunKind,
    diagnoses: bool,
    share: ShareTasks,
    journal: Option<Journal>,
    /// How many results came from the journal.
    resumed: usize,
    /// Of a run that can have faults after its last result.
    last: Option<Judgement>,
}

impl Pipeline<'_> {
    /// Sends the result of each task, in order.
    pub fn judge(
        &self,
        kind: RunKind,
        targets: &[&Target],
        tasks: Vec<Task>,
        observe: Observer<'_>,
    ) -> Result<()> {
        let mut run = self.start(kind, &tasks)?;
        run.judge(targets, tasks, &|task, judge| judge(task), observe)?;
        run.end()
    }

    pub fn start(&self, kind: RunKind, planned: &[Task]) -> Result<StartedRun<'_>> {
        let events = &self.engine.events;
        self.warn_of_untrusted_code(planned);
        let (share, own) = ShareTasks::new(planned, self.request.partition);
        if let Some(partition) = self.request.partition {
            let (own, all) = (own.len(), count(planned.len(), "solution"));
            events.note(&format!("share {partition} has {own} of {all}"));
        }
        let journal =
            Journal::for_run(self, own.first().copied().filter(|_| kind == RunKind::Batch))?;
        let solutions: Vec<&str> = own.iter().map(|task| &*task.solution.name).collect();
        let case_count = own.iter().map(|task| task.setup.cases.len()).sum();
        events.send(Event::RunStarted { kind, solutions: &solutions, case_count })?;
        let diagnoses = kind == RunKind::Run && planned.len() <= MOST_DIAGNOSED;
        Ok(StartedRun { pipeline: self, kind, diagnoses, share, journal, resumed: 0, last: None })
    }
}

impl StartedRun<'_> {
    /// Fails the run, whatever the verdicts are. The results that follow say so too, or else the last
    /// one is amended.
    pub fn fail(&mut self, fault: String) -> Result<()> {
        self.pipeline.engine.events.send(Event::Fault { text: &fault })?;
        self.share.add_fault(fault);
        Ok(())
    }

    /// Sends the result of each task that is in this share, in order.
    pub fn judge(
        &mut self,
        targets: &[&Target],
        tasks: Vec<Task>,
        around: Around<'_>,
        observe: Observer<'_>,
    ) -> Result<()> {
        let ((tasks, shares), pipeline) = (self.share.take(tasks), self.pipeline);
        let conclude = |task: &Task, judgement: Judgement| {
            observe(task, &judgement);
            self.last = (self.kind == RunKind::Verify).then(|| judgement.clone());
            let owner = targets.iter().find(|it| Arc::ptr_eq(&it.problem, &task.problem));
            let again = judgement.first_failure().and_then(|_| pipeline.again(owner?, task));
            pipeline.conclude(task, judgement, again.as_deref(), self.diagnoses)
        };
        let around = |task: &Task, judge: JudgeTask<'_>| match around(task, judge) {
            // It is one submission's JE, and does not end the run.
            Err(error) if self.kind == RunKind::Batch => {
                Ok(task.unjudged(Verdict::JudgeError, format!("{error:#}")))
            }
            judgement => judgement,
        };
        let Some(journal) = &self.journal else {
            let judge = |index: usize, judge: JudgeTask<'_>| {
                Ok(Judgement { share: shares[index].clone(), ..around(&tasks[index], judge)? })
            };
            return pipeline.engine.judge_each(&tasks, judge, conclude);
        };
        self.resumed +=
            resume::judge_each(&pipeline.engine, journal, &tasks, &shares, around, conclude)?;
        Ok(())
    }

    pub fn end(self) -> Result<()> {
        let events = &self.pipeline.engine.events;
        if let Some(result) = &self.last.and_then(|last| self.share.amend(last)) {
            self.journal.as_ref().map(|journal| journal.spool.push(result)).transpose()?;
            events.send(Event::Amended { result })?;
        }
        events.send(Event::RunEnded)?;
        self.journal.into_iter().for_each(Journal::close);
        if self.resumed > 0 {
            let results = count(self.resumed, "result");
            events.note(&format!("resumed: {results} came from an earlier run"));
        }
        Ok(())
    }
}

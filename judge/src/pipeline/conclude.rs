//! Sends a result, with what more can be told about its first failure.

use anyhow::Result;

use super::{Pipeline, diagnose, failed_test};
use crate::engine::Task;
use crate::model::{CaseResult, Diagnosis, Event, Judgement};

impl Pipeline<'_> {
    /// If it `explains`, it first looks for the cause of the failure.
    pub fn conclude(
        &self,
        task: &Task,
        mut result: Judgement,
        again: Option<&str>,
        explains: bool,
    ) -> Result<()> {
        let events = &self.engine.events;
        if explains {
            failed_test::note(task, &mut result);
            if let Some(failed) = self.case_to_diagnose(task, &result) {
                events.send(Event::DiagnosisStarted { result: &result, again })?;
                result.diagnosis = diagnose::diagnose(&self.engine, task, failed);
                result.mark_diagnosis();
                result.diagnosis.iter().try_for_each(|it| events.send(Event::Diagnosis(it)))?;
            }
        }
        events.send(Event::Result { result: &result, again })
    }

    /// The cause of the first failure, for a command that needs it before it has a result.
    pub fn diagnosis(&self, task: &Task, result: &Judgement) -> Option<Diagnosis> {
        diagnose::diagnose(&self.engine, task, self.case_to_diagnose(task, result)?)
    }

    fn case_to_diagnose<'a>(&self, task: &Task, result: &'a Judgement) -> Option<&'a CaseResult> {
        diagnose::candidate(task, result).filter(|_| self.loader.settings.diagnose != Some(false))
    }
}

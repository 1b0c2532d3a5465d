//! The exit code that a command's events come to.

use anyhow::Result;

use crate::model::{Event, Exit, Problem, Verdict, usage};

#[derive(Debug, Default)]
pub struct Outcome {
    pub exit: Exit,
    /// That of a program that ran in the judge's place.
    pub passed_on: Option<i32>,
    /// A run had solutions, and none of them has been checked.
    is_unchecked: bool,
    /// A solution's label could not be confirmed, because none of its outputs was checked.
    is_unverified: bool,
}

impl Outcome {
    pub fn note(&mut self, event: Event<'_>) {
        let exit = match event {
            Event::RunStarted { solutions, .. } => {
                return self.is_unchecked = !solutions.is_empty();
            }
            Event::Result { result, .. } => {
                let is_checked = result.verdict != Verdict::Ran;
                self.is_unchecked &=
                    !is_checked && result.checked_by.as_deref() != Some(Problem::NO_CHECKER);
                self.is_unverified |= !is_checked && result.as_expected == Some(false);
                match &result.stress {
                    _ if result.jury_broke() => Exit::Broken,
                    _ if !result.succeeded() => Exit::Failed,
                    Some(stress) if stress.generator.is_none() && !is_checked => Exit::Usage,
                    _ => Exit::Passed,
                }
            }
            Event::Exited { exit_code } => return self.passed_on = Some(exit_code),
            Event::Fault { .. } => Exit::Failed,
            Event::Error { exit_code, .. } => exit_code,
            _ => return,
        };
        self.exit = self.exit.max(exit);
    }

    /// Checking nothing is no pass.
    pub fn ensure_checked(&self) -> Result<()> {
        match (self.is_unchecked || self.is_unverified) && self.exit == Exit::Passed {
            true => Err(usage!(
                "nothing was checked, because no case has an answer; add NAME.out beside NAME.in"
            )),
            false => Ok(()),
        }
    }
}

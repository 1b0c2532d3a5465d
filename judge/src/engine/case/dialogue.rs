//! A run in which the solution talks to an interactor or to a manager.

use std::fs::File;

use anyhow::{Context, Result};

use super::{Worker, measure};
use crate::check::{Content, Feedback, Opinion};
use crate::engine::checker::{Call, Texts};
use crate::engine::interact::{Dialogue, Terms, converse};
use crate::engine::run::Run;
use crate::engine::verdict::failure;
use crate::engine::{JURY_OUTPUT, Programs, feed, manager, opinion};
use crate::model::text::visible;
use crate::model::{Ending, Execution, Protocol, Stop};

impl Worker<'_> {
    pub(super) fn interact(&mut self, texts: &Texts<'_>, protocol: Protocol) -> Result<Run> {
        let (programs, limit) = (self.programs, self.output_limit(texts));
        let session = self.interactor.as_mut().context("the interactor was not built")?;
        let (call, interactor) = Call::prepare("interactor", protocol, texts, session)?;
        let failed = |run: &Execution| failure(&measure(programs, run, [0, limit])).is_some();
        let accepted = |run: &Execution| call.opinion(run, "").accepts();
        let terms = terms(programs, texts, limit, &failed);
        let solution = self.solution.fresh_for(texts.case)?;
        let dialogue = converse(solution, interactor, &call.arguments, &accepted, &terms)?;

        let spoke = dialogue.interactor.ending != Ending::Stopped(Stop::Needless);
        let mut feedback = spoke.then(|| call.feedback(&dialogue.interactor, "")).transpose()?;
        let has_second_run = programs.task.problem.rules.second_run.is_some() && !texts.resumed;
        if let Some(feedback) = feedback.as_mut().filter(|it| has_second_run && it.accepts()) {
            feedback.next_pass = Some(call.output()?);
        }
        // Under testlib, a checker has the last word on what the interactor wrote down, unless the
        // interactor has given points.
        let is_final = protocol == Protocol::Kattis || self.checkers.is_empty() || has_second_run;
        Ok(Run {
            transcript: dialogue.transcript,
            feedback: feedback
                .filter(|it| is_final || it.opinion != Opinion::Right || it.claim.is_some()),
            ..Run::new(dialogue.solution, call.output()?, [dialogue.written, limit])
        })
    }

    /// What the manager prints is a score, or else the output for a checker.
    pub(super) fn communicate(&mut self, texts: &Texts<'_>) -> Result<Run> {
        let (programs, limit) = (self.programs, self.output_limit(texts));
        let rules = &programs.task.problem.rules;
        let runner = self.interactor.as_mut().context("the manager was not built")?.fresh()?;
        // Some managers open it by the name that it has under CMS.
        let input = runner.scratch.path().join("input.txt");
        feed::file(&texts.input, texts.case.rules.verbatim, &input)?;
        let stdin = File::open(input)?;
        let stdout = runner.scratch.spool(JURY_OUTPUT)?;
        let sessions = [&mut self.solution].into_iter().chain(&mut self.copies);
        let processes = sessions.map(|it| it.fresh_for(texts.case)).collect::<Result<_>>()?;
        let failed = |run: &Execution| failure(&measure(programs, run, [0, limit])).is_some();
        let terms = terms(programs, texts, limit, &failed);
        let takes_fifos = rules.communication.unwrap_or_default().takes_fifos;
        let Dialogue { solution, interactor: manager, mut transcript, .. } =
            manager::communicate(processes, runner, [&stdin, &stdout], takes_fifos, &terms)?;

        let output = Content::of_file(stdout)?;
        let feedback = opinion::read_score("manager", &manager, &visible(output.head(4096)?));
        let is_broken = manager::has_failed(&manager);
        let mut feedback = Some(feedback).filter(|_| rules.interactor_decides() || is_broken);
        // As under CMS, the solution's failure outranks what the manager says, though that may
        // be its cause.
        if failed(&solution)
            && let Some(Feedback { message: Some(said), .. }) = feedback.take()
            && (manager.succeeded() || is_broken)
        {
            transcript = format!("{transcript}\n(the manager: {said})").trim_start().into();
        }
        Ok(Run { transcript, feedback, ..Run::new(solution, output, [0, limit]) })
    }
}

fn terms<'a>(
    programs: &'a Programs<'_>,
    texts: &'a Texts<'_>,
    output_limit: u64,
    solution_failed: &'a dyn Fn(&Execution) -> bool,
) -> Terms<'a> {
    Terms {
        arguments: &texts.case.rules.arguments,
        limits: &programs.task.setup.limits,
        output_limit,
        whole_dialogue: programs.task.setup.keep.dialogue,
        interactor_time: programs.task.jury_limits().time,
        solution_failed,
    }
}

//! One case, from its input to its result: run the solution, check its output, decide.

mod alone;
mod dialogue;

use anyhow::{Context, Result};

use super::checker::{self, Texts};
use super::run::Run;
use super::verdict::{Measurements, decide, failure, is_near_miss};
use super::{Executable, Mode, Programs, Session, class, evidence, stated_score};
use crate::check::{self, Content, Feedback, Opinion};
use crate::model::{Case, CaseResult, Execution, Protocol, SecondRun};

/// One thread's processes. It starts none until its first case.
pub struct Worker<'a> {
    programs: &'a Programs<'a>,
    pub solution: Session<'a>,
    /// The further processes of a communication task.
    copies: Vec<Session<'a>>,
    solution_alone: Option<Session<'a>>,
    interactor: Option<Session<'a>>,
    checkers: Vec<Session<'a>>,
}

impl<'a> Worker<'a> {
    pub fn new(programs: &'a Programs<'a>) -> Self {
        let processes = programs.task.problem.rules.communication.unwrap_or_default().processes;
        Self {
            programs,
            solution: programs.solution.session(),
            copies: (1..processes).map(|_| programs.solution.session()).collect(),
            solution_alone: programs.solution_alone.as_ref().map(Executable::session),
            interactor: programs.interactor.as_ref().map(Executable::session),
            checkers: programs.checkers.iter().map(Executable::session).collect(),
        }
    }

    pub fn judge(&mut self, case: &Case) -> Result<(CaseResult, Run)> {
        let (texts, engine) = (Texts::open(case)?, self.programs.engine);
        let core = engine.cores.take_one();
        let mut run = self.run_passes(&texts)?;
        drop(core);
        if engine.jobs > 1 && is_near_miss(&run.execution, &self.programs.task.setup.limits) {
            let _alone = engine.cores.take_all();
            run = self.run_passes(&texts)?;
        }
        Ok((self.result(&texts, &run, run.feedback.as_ref())?, run))
    }

    /// What the jury says of an output that no solution printed.
    pub fn check_output(&mut self, case: &Case, output: &Content) -> Result<Option<Feedback>> {
        self.check(&Texts::open(case)?, output)
    }

    /// Judges `case` by the run that was made for `other`, which has the same input.
    pub(super) fn judge_on_run(
        &mut self,
        case: &Case,
        other: &Case,
        run: &Run,
    ) -> Result<CaseResult> {
        let is_checked_alike = case.answer == other.answer
            && case.rules.comparison == other.rules.comparison
            && case.rules.only_checker == other.rules.only_checker
            && case.rules.checker_arguments == other.rules.checker_arguments;
        let texts = Texts::open(case)?;
        if !run.was_checked || is_checked_alike {
            return self.result(&texts, run, run.feedback.as_ref());
        }
        let _core = self.programs.engine.cores.take_one();
        let feedback = self.check(&texts, &run.output)?;
        self.result(&texts, run, feedback.as_ref())
    }

    /// Runs and checks as often as the jury asks, which is nearly always once. The run is the last
    /// one, with the time and memory of the greediest.
    fn run_passes(&mut self, first: &Texts<'_>) -> Result<Run> {
        let (most, mut run) = (self.programs.task.problem.rules.passes, self.run_and_check(first)?);
        while failure(&self.measure(&run.execution, run.written)).is_none()
            && let Some(input) =
                run.feedback.as_mut().and_then(|feedback| feedback.next_pass.take())
        {
            let (before, pass) = (run.execution.clone(), run.pass + 1);
            if pass > most {
                let message = format!("the checker asked for pass {pass}, and the limit is {most}");
                run.feedback = Some(Feedback::new(Opinion::Broken, message));
                break;
            }
            let texts = Texts { input, resumed: true, ..Texts::open(first.case)? };
            run = Run { pass, ..self.run_and_check(&texts)? };
            let now = &mut run.execution;
            (now.cpu, now.wall) = (now.cpu.max(before.cpu), now.wall.max(before.wall));
            now.memory = now.memory.max(before.memory);
        }
        Ok(run)
    }

    fn run_and_check(&mut self, texts: &Texts<'_>) -> Result<Run> {
        let Programs { task, solution, .. } = self.programs;
        let rules = &task.problem.rules;
        let is_alone = texts.resumed && self.solution_alone.is_some();
        let interactor = rules.interactor.as_ref().filter(|_| !is_alone).map(|it| it.protocol);
        let mut run = match (interactor, &solution.artifact.signature) {
            _ if task.solution.program.outputs.is_some() => self.hand_in(texts)?,
            _ if rules.second_run == Some(SecondRun::ThroughFile) => self.run_step(texts)?,
            (Some(Protocol::Cms), _) => self.communicate(texts)?,
            (Some(protocol), _) => self.interact(texts, protocol)?,
            (None, Some(signature)) => self.call_method(texts, signature)?,
            (None, None) => {
                let files = [&rules.input_file, &rules.output_file].map(Option::as_deref);
                self.run(texts, &texts.input, texts.case.rules.verbatim, files)?
            }
        };
        if run.feedback.is_none() && failure(&self.measure(&run.execution, run.written)).is_none() {
            // The file between two steps is no input that a checker could read.
            let is_step = rules.second_run == Some(SecondRun::ThroughFile);
            let own = is_step.then(|| Texts::open(texts.case)).transpose()?;
            run.feedback = self.check(own.as_ref().unwrap_or(texts), &run.output)?;
            run.was_checked = true;
        }
        if rules.second_run == Some(SecondRun::AfterChecker)
            && let Some(feedback) =
                run.feedback.as_mut().filter(|it| !texts.resumed && it.accepts())
        {
            feedback.next_pass = feedback.printed.take();
        }
        if let Mode::Score = task.setup.mode {
            run.feedback = stated_score::complete(run.feedback, &run.execution.stderr);
        }
        Ok(run)
    }

    /// `None` if there is nothing to check the output with.
    fn check(&mut self, texts: &Texts<'_>, output: &Content) -> Result<Option<Feedback>> {
        let Programs { task, solution, .. } = self.programs;
        let (rules, case) = (&task.problem.rules, texts.case);
        let lacks_answer = texts.answer.is_none() && !rules.interactor_decides();
        match task.setup.mode {
            // Only the checker can make the second input.
            _ if rules.second_run == Some(SecondRun::AfterChecker) && !texts.resumed => {
                let (session, jury) = (self.checkers.first_mut().zip(rules.checkers.first()))
                    .context("this problem runs twice, and needs its own checker for that")?;
                return checker::ask(session, jury.protocol, texts, output).map(Some);
            }
            _ if rules.is_unchecked => return Ok(None),
            Mode::RunOnly => return Ok(None),
            Mode::Score if rules.checkers.is_empty() => return Ok(None),
            Mode::ByAnswer if lacks_answer => return Ok(None),
            _ => {}
        }
        let mut first = None;
        let checkers = rules.checkers.iter().zip(&mut self.checkers);
        for (checker, session) in checkers.filter(|(it, _)| case.rules.uses(&it.program.path)) {
            let check = match (task.setup.mode, checker.protocol) {
                (Mode::Score, _) | (_, Protocol::AtCoder) => checker::check_once,
                _ if lacks_answer => checker::check_without_answer,
                _ => checker::check,
            };
            match check(session, checker.protocol, texts, output)? {
                Some(feedback) if feedback.accepts() => first = first.or(Some(feedback)),
                other => return Ok(other),
            }
        }
        let (None, Some(data), Some(answer)) = (&first, &case.answer, &texts.answer) else {
            return Ok(first);
        };
        let comparison = case.rules.comparison.unwrap_or(rules.comparison);
        if let Some(signature) = &solution.artifact.signature {
            return class::compare(texts, (data, answer), output, signature, comparison).map(Some);
        }
        (check::compare(answer, output, comparison, case.rules.verbatim).map(Some))
            .with_context(|| format!("cannot compare the output of {} with its answer", case.name))
    }

    fn result(
        &self,
        texts: &Texts<'_>,
        run: &Run,
        feedback: Option<&Feedback>,
    ) -> Result<CaseResult> {
        let task = self.programs.task;
        let mut result = decide(texts.case, &self.measure(&run.execution, run.written), feedback);
        if task.problem.rules.passes > 1 && result.verdict.is_failure() {
            result.message.get_or_insert_default().insert_str(0, &format!("pass {}: ", run.pass));
        }
        evidence::attach(&mut result, self.programs, texts, run, feedback)?;
        Ok(result)
    }

    fn output_limit(&self, texts: &Texts<'_>) -> u64 {
        self.programs.task.setup.limits.output(texts.answer.as_ref().map_or(0, Content::size))
    }

    fn measure<'b>(&'b self, run: &'b Execution, written: [u64; 2]) -> Measurements<'b> {
        measure(self.programs, run, written)
    }
}

fn measure<'a>(
    programs: &'a Programs<'_>,
    run: &'a Execution,
    [written, output_limit]: [u64; 2],
) -> Measurements<'a> {
    let (limits, language) = (&programs.task.setup.limits, &programs.solution.artifact.language);
    Measurements { run, written, output_limit, limits, language }
}

//! One case, from its input to its result.

use anyhow::{Context, Result};

use super::attempt::{Attempt, Players, read_notation};
use super::referee::{self, Finding, Papers};
use super::verdict::{Ruling, close_call, is_near_miss};
use super::{Bench, Session, Tool, feed};
use crate::check::{self, Content, topcoder};
use crate::model::text::{excerpt, visible};
use crate::model::{Case, CaseResult, Evidence, Execution, Protocol, Signature, Verdict};

/// A longer input is not shown with a failure.
const SHORT_INPUT: (u64, usize) = (600, 10);

/// One worker's place at a [`Bench`].
pub struct Station<'a> {
    bench: &'a Bench<'a>,
    players: Players<'a>,
    checkers: Vec<(Session<'a>, Protocol)>,
}

/// A case's texts, opened.
struct Texts {
    input: Content,
    answer: Option<Content>,
}

impl Texts {
    fn open(case: &Case) -> Result<Self> {
        let answer = case.answer.as_ref().map(Content::open).transpose()?;
        Ok(Self { input: Content::open(&case.input)?, answer })
    }

    fn papers<'a>(&'a self, case: &'a Case) -> Papers<'a> {
        let (answer, flags) = (self.answer.as_ref(), &case.rules.checker_arguments);
        let verbatim = case.rules.verbatim;
        Papers { input: &self.input, answer, verbatim, flags, resumed: false }
    }
}

impl<'a> Station<'a> {
    pub(super) fn new(bench: &'a Bench<'a>) -> Self {
        let interactor = bench.interactor.as_ref().map(Tool::session);
        let players = Players { bench, solution: bench.solution.session(), interactor };
        let checkers = bench.checkers.iter().map(|(tool, protocol)| (tool.session(), *protocol));
        Self { bench, players, checkers: checkers.collect() }
    }

    pub fn judge(&mut self, case: &Case) -> Result<CaseResult> {
        Ok(self.judge_with_output(case)?.0)
    }

    /// The output can be read until this station's next case.
    pub fn judge_with_output(&mut self, case: &Case) -> Result<(CaseResult, Content)> {
        let texts = Texts::open(case)?;
        let papers = texts.papers(case);
        let (attempt, finding, _) = self.decide(case, &papers)?;
        Ok((self.result(case, &papers, &attempt, &finding)?, attempt.output))
    }

    /// Judges `case`, and on the same run its `twins`. It is checked again only for those with
    /// another answer or other flags.
    pub(super) fn judge_twins(&mut self, case: &Case, twins: &[&Case]) -> Result<Vec<CaseResult>> {
        let texts = Texts::open(case)?;
        let papers = texts.papers(case);
        let (attempt, finding, checked) = self.decide(case, &papers)?;
        let mut results = vec![self.result(case, &papers, &attempt, &finding)?];
        for twin in twins {
            let texts = Texts::open(twin)?;
            let papers = texts.papers(twin);
            let own = match checked && !is_checked_alike(case, twin) {
                true => {
                    let _core = self.bench.engine.cores.take_one();
                    Some(self.check(twin, &papers, &attempt.output)?)
                }
                false => None,
            };
            results.push(self.result(twin, &papers, &attempt, own.as_ref().unwrap_or(&finding))?);
        }
        Ok(results)
    }

    /// Runs the solution without judging it, for what it says on stderr.
    pub fn execute(&mut self, case: &Case) -> Result<Execution> {
        let texts = Texts::open(case)?;
        Ok(self.players.attempt(case, &texts.papers(case))?.run)
    }

    /// Also tells whether it was a check of the output that decided.
    fn decide(&mut self, case: &Case, papers: &Papers<'_>) -> Result<(Attempt, Finding, bool)> {
        let Bench { engine, problem, .. } = self.bench;
        let cores = engine.cores.take_one();
        let outcome = self.passes(case, papers)?;
        let run = &outcome.0.run;
        let is_near = is_near_miss(run, &problem.limits) && run.cpu <= problem.limits.time_cutoff();
        if engine.jobs == 1 || !is_near {
            return Ok(outcome);
        }
        drop(cores);
        let _alone = engine.cores.take_all();
        self.passes(case, papers)
    }

    /// Runs the solution as often as the referee asks. The attempt is the last one, with the time
    /// and memory of the greediest.
    fn passes(&mut self, case: &Case, papers: &Papers<'_>) -> Result<(Attempt, Finding, bool)> {
        let most = self.bench.problem.rules.passes;
        let (mut pass, mut earlier) = (1, None::<(Execution, Content)>);
        loop {
            let input = earlier.as_ref().map_or(papers.input, |(_, input)| input);
            let papers = Papers { input, resumed: pass > 1, ..*papers };
            let mut attempt = self.players.attempt(case, &papers)?;
            let checked = attempt.finding.is_none();
            let found = attempt.finding.take();
            let mut finding =
                found.map_or_else(|| self.check(case, &papers, &attempt.output), Ok)?;
            if let Some((before, _)) = &earlier {
                let run = &mut attempt.run;
                (run.cpu, run.wall) = (run.cpu.max(before.cpu), run.wall.max(before.wall));
                run.memory = run.memory.max(before.memory);
            }
            match finding.next_pass.take() {
                Some(input) if pass < most => {
                    (pass, earlier) = (pass + 1, Some((attempt.run, input)));
                    continue;
                }
                Some(_) => {
                    let message =
                        format!("the checker asked for pass {}, and the limit is {most}", pass + 1);
                    finding = Ruling::new(Verdict::JudgeError, message).into();
                }
                None if most > 1 && finding.ruling.verdict.is_failure() => {
                    finding
                        .ruling
                        .message
                        .get_or_insert_default()
                        .insert_str(0, &format!("pass {pass}: "));
                }
                None => {}
            }
            return Ok((attempt, finding, checked));
        }
    }

    fn check(&mut self, case: &Case, papers: &Papers<'_>, output: &Content) -> Result<Finding> {
        let problem = self.bench.problem;
        // An interactor's acceptance stands in for an answer.
        if papers.answer.is_none() && problem.rules.interactor.is_none() {
            return Ok(Ruling::plain(Verdict::Ran).into());
        }
        if let Some(((checker, protocol), further)) = self.checkers.split_first_mut() {
            let mut finding = referee::check(checker, *protocol, papers, output)?;
            for (checker, protocol) in further {
                if finding.ruling.verdict == Verdict::Accepted {
                    let next = referee::check(checker, *protocol, papers, output)?;
                    finding = if next.ruling.verdict == Verdict::Accepted { finding } else { next };
                }
            }
            return Ok(finding);
        }
        let (comparison, Some(data), Some(answer)) =
            (&problem.rules.comparison, &case.answer, papers.answer)
        else {
            return Ok(Ruling::plain(Verdict::Ran).into());
        };
        let rejection = match &self.bench.solution.artifact.signature {
            Some(Signature { returns, .. }) => {
                let expected =
                    read_notation(data, answer, |text| topcoder::read_answer(text, *returns))?;
                let returned = String::from_utf8_lossy(&output.head(u64::MAX)?).into_owned();
                // What cannot be read back, such as NaN, equals no answer.
                let got = topcoder::read_answer(&returned, *returns);
                topcoder::compare(
                    &expected,
                    &got.unwrap_or_else(|_| topcoder::Value::String(returned.trim().into())),
                )
            }
            None => {
                let comparison = case.rules.comparison.unwrap_or(*comparison);
                check::compare(answer, output, comparison, papers.verbatim).with_context(|| {
                    format!("cannot compare the output of {} with its answer", case.name)
                })?
            }
        };
        Ok(Ruling::from(rejection).into())
    }

    fn result(
        &self,
        case: &Case,
        papers: &Papers<'_>,
        Attempt { run, output, transcript, .. }: &Attempt,
        Finding { ruling, claim, .. }: &Finding,
    ) -> Result<CaseResult> {
        let (mut verdict, mut message) = (ruling.verdict, ruling.message.clone());
        let score = match case.rules.worth.score(verdict == Verdict::Accepted, *claim) {
            Ok(score) => score.or(ruling.score),
            Err(mistake) => {
                (verdict, message) =
                    (Verdict::JudgeError, Some(format!("the checker gave {mistake}")));
                None
            }
        };
        let (hint, evidence) = if verdict == Verdict::Accepted {
            (close_call(run, &self.bench.problem.limits), None)
        } else {
            let shows_output = ruling.difference.is_none();
            let evidence = Evidence {
                difference: ruling.difference.clone(),
                input: short_input(papers)?,
                output: if shows_output { shown_output(output, verdict)? } else { String::new() },
                stderr: excerpt(&self.bench.solution.artifact.relocate(&run.stderr), 4, 3, 200),
                transcript: transcript.clone(),
            };
            (ruling.hint.clone(), Some(Box::new(evidence)))
        };
        let [cpu_ms, wall_ms] = [run.cpu, run.wall].map(|time| time.as_micros() as f64 / 1e3);
        let (name, memory_kib) = (case.name.clone(), run.memory / 1024);
        Ok(CaseResult {
            name,
            verdict,
            cpu_ms,
            wall_ms,
            memory_kib,
            message,
            hint,
            score,
            evidence,
        })
    }
}

fn is_checked_alike(a: &Case, b: &Case) -> bool {
    a.answer == b.answer
        && a.rules.comparison == b.rules.comparison
        && a.rules.checker_arguments == b.rules.checker_arguments
}

fn short_input(papers: &Papers<'_>) -> Result<String> {
    let mut bytes = Vec::new();
    if papers.input.size() <= SHORT_INPUT.0 {
        feed::write(papers.input, papers.verbatim, &mut bytes)?;
    }
    let text = visible(bytes.trim_ascii_end());
    Ok(if text.lines().count() <= SHORT_INPUT.1 { text } else { String::new() })
}

/// Unchecked output is the whole point of its case, so more of it is shown.
fn shown_output(output: &Content, verdict: Verdict) -> Result<String> {
    let lines = if verdict == Verdict::Ran { 30 } else { 4 };
    let head = output.head(8192)?;
    let shown = excerpt(&visible(&head), lines, 0, 200);
    let cut_unmarked = output.size() > head.len() as u64 && !shown.ends_with('…');
    Ok(if cut_unmarked { shown + "\n…" } else { shown })
}

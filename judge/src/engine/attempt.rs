//! One run of a solution: on its own, behind a driver, or against an interactor.

use std::path::Path;

use anyhow::{Context, Result};

use super::interact::{Terms, converse};
use super::referee::{Finding, Hearing, Papers};
use super::verdict::{Ruling, Written, failure};
use super::{Bench, Session, feed};
use crate::build::RESULT_FILE;
use crate::check::{Content, topcoder};
use crate::model::{Case, Data, Ending, Execution, OrUsage, Protocol, Signature, Stop, Verdict};
use crate::sys::files::open_plain;

/// What came of running the solution once.
pub struct Attempt {
    pub run: Execution,
    pub output: Content,
    /// Set if the verdict does not depend on checking `output`.
    pub finding: Option<Finding>,
    pub transcript: String,
}

/// The programs that run while the clock does.
pub struct Players<'a> {
    pub bench: &'a Bench<'a>,
    pub solution: Session<'a>,
    pub interactor: Option<Session<'a>>,
}

impl Players<'_> {
    pub fn attempt(&mut self, case: &Case, papers: &Papers<'_>) -> Result<Attempt> {
        let Bench { problem, solution, .. } = self.bench;
        let limit = problem.limits.output(papers.answer.map_or(0, Content::size));
        match (&problem.rules.interactor, &mut self.interactor, &solution.artifact.signature) {
            (Some(referee), Some(interactor), _) => {
                let interactor = (interactor, referee.protocol);
                interact(self.bench, &mut self.solution, interactor, case, papers, limit)
            }
            (_, _, Some(signature)) => self.call(signature, case, papers, limit),
            _ => {
                let files =
                    [&problem.rules.input_file, &problem.rules.output_file].map(Option::as_deref);
                self.run(case, papers, files, limit)
            }
        }
    }

    fn run(
        &mut self,
        case: &Case,
        papers: &Papers<'_>,
        [input_file, output_file]: [Option<&str>; 2],
        limit: u64,
    ) -> Result<Attempt> {
        let runner = self.solution.fresh_for(case, &self.bench.belongings)?;
        let stdin = match input_file {
            Some(name) => {
                feed::file(papers.input, papers.verbatim, &runner.scratch.path().join(name))
                    .map(|()| None)?
            }
            None => Some(feed::stdin(papers.input, papers.verbatim, runner)?),
        };
        let (run, stdout) = runner.capture(&case.rules.arguments, stdin, limit)?;
        runner.scratch.ensure_room()?;
        let named =
            output_file.map(|name| open_plain(&runner.scratch.path().join(name)).ok_or(name));
        let missing = named.as_ref().and_then(|file| file.as_ref().err().copied());
        let output = Content::of_file(named.and_then(Result::ok).unwrap_or(stdout))?;

        let (limits, language) =
            (&self.bench.problem.limits, &self.bench.solution.artifact.language);
        let ruling = failure(&run, Written { size: output.size(), limit }, limits, language)
            .or_else(|| {
                Some(match missing? {
                    RESULT_FILE => {
                        Ruling::new(Verdict::RuntimeError, "it exited before the method returned")
                    }
                    name => Ruling::new(Verdict::WrongAnswer, format!("it did not write {name}"))
                        .hinting("this problem takes its output from that file, not from stdout"),
                })
            });
        Ok(Attempt { run, output, finding: ruling.map(Finding::from), transcript: String::new() })
    }

    /// Calls a TopCoder class. Its output is the value that it returned, in TopCoder's notation.
    fn call(
        &mut self,
        signature: &Signature,
        case: &Case,
        papers: &Papers<'_>,
        limit: u64,
    ) -> Result<Attempt> {
        let arguments = read_notation(&case.input, papers.input, |text| {
            topcoder::read_arguments(text, &signature.parameters)
        })?;
        let input = Content::Bytes(topcoder::to_driver(&arguments).into_bytes().into());
        let papers = Papers { input: &input, answer: None, verbatim: true, ..*papers };
        let mut attempt = self.run(case, &papers, [None, Some(RESULT_FILE)], limit)?;
        if attempt.finding.is_none() {
            let returned = String::from_utf8_lossy(&attempt.output.head(limit)?).into_owned();
            match topcoder::from_driver(&returned, signature.returns) {
                Some(value) => {
                    attempt.output = Content::Bytes(format!("{value}\n").into_bytes().into())
                }
                None => {
                    let message =
                        format!("it did not return a value of type {}", signature.returns);
                    attempt.finding = Some(Ruling::new(Verdict::WrongAnswer, message).into())
                }
            }
        }
        Ok(attempt)
    }
}

fn interact(
    bench: &Bench<'_>,
    solution: &mut Session<'_>,
    (interactor, protocol): (&mut Session<'_>, Protocol),
    case: &Case,
    papers: &Papers<'_>,
    limit: u64,
) -> Result<Attempt> {
    let (limits, language) = (&bench.problem.limits, &bench.solution.artifact.language);
    let (hearing, runner) = Hearing::open("interactor", protocol, papers, interactor)?;
    let fault = |run: &Execution, size| failure(run, Written { size, limit }, limits, language);
    let terms = Terms {
        arguments: &case.rules.arguments,
        limits,
        output_limit: limit,
        solution_failed: &|run| fault(run, 0).is_some(),
        interactor_accepted: &|run| hearing.ruling(run, "").verdict == Verdict::Accepted,
    };
    let dialogue =
        converse(solution.fresh_for(case, &bench.belongings)?, runner, &hearing.arguments, &terms)?;

    let spoke = dialogue.interactor.ending != Ending::Stopped(Stop::Needless);
    let finding = match spoke.then(|| hearing.finding(&dialogue.interactor, "")).transpose()? {
        Some(rejection) if rejection.ruling.verdict != Verdict::Accepted => Some(rejection),
        // Under testlib, a checker has the last word on what the interactor wrote down.
        acceptance => (fault(&dialogue.solution, dialogue.written).map(Finding::from))
            .or(acceptance.filter(|_| bench.checkers.is_empty() || protocol == Protocol::Kattis)),
    };
    let (run, transcript) = (dialogue.solution, dialogue.transcript);
    Ok(Attempt { run, output: hearing.output()?, finding, transcript })
}

pub fn read_notation<T>(
    data: &Data,
    content: &Content,
    read: impl Fn(&str) -> Result<T>,
) -> Result<T> {
    let mut text = Vec::new();
    feed::write(content, false, &mut text)?;
    let path = match data {
        Data::File(path) => path,
        Data::Bytes(_) => Path::new("the generated case"),
    };
    read(&String::from_utf8_lossy(&text))
        .with_context(|| format!("{} does not fit the signature", path.display()))
        .or_usage()
}

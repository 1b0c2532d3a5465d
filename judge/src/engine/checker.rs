//! Calls checkers and interactors, in the protocols of testlib, Kattis, CPH and CMS.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{JURY_OUTPUT, Session, feed, opinion, stated_score};
use crate::check::{Content, Feedback, Opinion};
use crate::model::text::visible;
use crate::model::{Case, Claim, Execution, Protocol, exceeds};
use crate::sys::Runner;
use crate::sys::files::open_plain;

/// What a call puts into the program's working folder.
pub const CALL_FILES: [&str; 4] = ["case.in", "case.out", "case.ans", "feedback"];

/// A case's texts, opened.
pub struct Texts<'a> {
    pub case: &'a Case,
    pub input: Content,
    pub answer: Option<Content>,
    /// A later pass of the same case, in which a checker finds its feedback as it left it.
    pub resumed: bool,
}

impl<'a> Texts<'a> {
    pub fn open(case: &'a Case) -> Result<Self> {
        let answer = case.answer.as_ref().map(Content::open).transpose()?;
        Ok(Self { case, input: Content::open(&case.input)?, answer, resumed: false })
    }
}

/// Always has feedback, unlike [`check_without_answer`].
pub fn check(
    checker: &mut Session<'_>,
    protocol: Protocol,
    texts: &Texts<'_>,
    output: &Content,
) -> Result<Option<Feedback>> {
    let mut feedback = ask(checker, protocol, texts, output)?;
    // Points alone do not say whether they are all. What the jury's own answer earns does.
    if let (Protocol::Testlib, Some(answer), true) = (protocol, &texts.answer, feedback.accepts())
        && let Some(claim @ Claim::Points(points)) = feedback.claim
        && texts.case.rules.worth.credit(claim).is_none()
    {
        let mut tidied = Vec::new();
        feed::write(answer, texts.case.rules.verbatim, &mut tidied)?;
        let jury = ask(checker, protocol, texts, &Content::Bytes(tidied.into()))?;
        let more = match jury.claim {
            Some(Claim::Points(most)) if exceeds(most, points) => format!("earns {most}"),
            None if jury.accepts() => "is accepted in full".into(),
            _ => return Ok(Some(feedback)),
        };
        (feedback.opinion, feedback.hint) =
            (Opinion::PartlyRight, Some(format!("the stored answer {more}")));
    }
    Ok(Some(feedback))
}

/// For a score that stands by itself, whatever the answer is and whether there is one.
pub fn check_once(
    checker: &mut Session<'_>,
    protocol: Protocol,
    texts: &Texts<'_>,
    output: &Content,
) -> Result<Option<Feedback>> {
    ask(checker, protocol, texts, output).map(Some)
}

/// `None` if the checker's opinion depends on the answer, which the case lacks.
///
/// One that accepts beside a senseless answer has no use for it. Nor has one that says the very
/// same when the answer is the output itself.
pub fn check_without_answer(
    checker: &mut Session<'_>,
    protocol: Protocol,
    texts: &Texts<'_>,
    output: &Content,
) -> Result<Option<Feedback>> {
    let mut beside = |answer: Content| {
        let texts = Texts { input: texts.input.clone(), answer: Some(answer), ..*texts };
        ask(checker, protocol, &texts, output)
    };
    let first = beside(Content::Bytes(Arc::from(*b"(no-answer)\n")))?;
    if first.accepts() && first.claim.is_none() {
        return Ok(Some(first));
    }
    let second = beside(output.clone())?;
    Ok((first.opinion == second.opinion && first.message == second.message).then_some(second))
}

pub fn ask(
    checker: &mut Session<'_>,
    protocol: Protocol,
    texts: &Texts<'_>,
    output: &Content,
) -> Result<Feedback> {
    let (call, runner) = Call::prepare("checker", protocol, texts, checker)?;
    let stdin = match protocol {
        Protocol::Kattis => Some(feed::stdin(output, true, runner)?),
        Protocol::Testlib | Protocol::Cph | Protocol::AtCoder | Protocol::Cms => {
            feed::file(output, true, &call.folder.join("case.out")).map(|()| None)?
        }
    };
    let (run, stdout) = runner.capture(&call.arguments, stdin, JURY_OUTPUT)?;
    let stdout = Content::of_file(stdout)?;
    let feedback = call.feedback(&run, &visible(stdout.head(4096)?))?;
    Ok(Feedback { printed: Some(stdout), ..feedback })
}

/// One run of a checker or an interactor.
pub struct Call {
    role: &'static str,
    protocol: Protocol,
    folder: PathBuf,
    pub arguments: Vec<String>,
}

impl Call {
    /// Copies the texts to the program's scratch folder, so that it needs no access to the user's
    /// files. A missing answer is an empty one.
    pub fn prepare<'a>(
        role: &'static str,
        protocol: Protocol,
        texts: &Texts<'_>,
        session: &'a mut Session<'_>,
    ) -> Result<(Self, &'a mut Runner)> {
        let runner = if texts.resumed { session.resume()? } else { session.fresh()? };
        let (folder, rules) = (runner.scratch.path().to_owned(), &texts.case.rules);
        for name in ["case.in", "case.out", "case.ans"].iter().filter(|_| texts.resumed) {
            _ = fs::remove_file(folder.join(name));
        }
        let empty = Content::Bytes([].into());
        let answer = texts.answer.as_ref().unwrap_or(&empty);
        for (name, text) in [("case.in", &texts.input), ("case.ans", answer)] {
            feed::file(text, rules.verbatim, &folder.join(name))?;
        }
        // In each protocol, checkers and interactors take the same.
        let names: &[&str] = match protocol {
            Protocol::Testlib => &["case.in", "case.out", "case.ans"],
            Protocol::Cms => &["case.in", "case.ans", "case.out"],
            Protocol::Cph | Protocol::AtCoder => &["case.in", "case.out"],
            Protocol::Kattis => {
                fs::create_dir_all(folder.join("feedback"))?;
                &["case.in", "case.ans", "feedback/"]
            }
        };
        let paths = names.iter().map(|name| folder.join(name).display().to_string());
        // A testlib interactor would take a further argument for the name of its report.
        let takes_more = protocol == Protocol::Kattis || role == "checker";
        let more = rules.checker_arguments.iter().filter(|_| takes_more).cloned();
        let arguments = paths.chain(more).collect();
        Ok((Self { role, protocol, folder, arguments }, runner))
    }

    /// Its opinion, with the score and the further pass that the feedback folder may hold.
    pub fn feedback(&self, run: &Execution, printed: &str) -> Result<Feedback> {
        let feedback = self.opinion(run, printed);
        if self.protocol != Protocol::Kattis || feedback.opinion == Opinion::Broken {
            return Ok(feedback);
        }
        let next_pass = self.feedback_file("nextpass.in");
        if next_pass.is_some() {
            if !feedback.accepts() {
                let message =
                    format!("the {} rejected the output, yet wrote nextpass.in", self.role);
                return Ok(Feedback::new(Opinion::Broken, message));
            }
            fs::remove_file(self.folder.join("feedback/nextpass.in"))?;
        }
        let number = |name| {
            let text = self.feedback_text(name)?;
            Some(text.trim().parse().ok().filter(|number: &f64| number.is_finite()))
        };
        let claim = match (number("score.txt"), number("score_multiplier.txt")) {
            (None, None) => None,
            (Some(Some(points)), None) => Some(Claim::Points(points)),
            (None, Some(Some(share))) => Some(Claim::Multiplier(share)),
            (Some(_), Some(_)) => Some(Claim::Garbled("both score.txt and score_multiplier.txt")),
            // Some open the file before they know the verdict.
            _ if !feedback.accepts() || next_pass.is_some() => None,
            _ => Some(Claim::Garbled("a score file that holds no number")),
        };
        Ok(Feedback { claim, next_pass, ..feedback })
    }

    /// What a testlib interactor left for the checker.
    pub fn output(&self) -> Result<Content> {
        let file = open_plain(&self.folder.join("case.out"));
        Ok(file.map_or(Ok(Content::Bytes([].into())), Content::of_file)?)
    }

    /// What its exit code and its words say. `printed` is the start of a checker's stdout.
    pub fn opinion(&self, run: &Execution, printed: &str) -> Feedback {
        if self.protocol == Protocol::AtCoder {
            return stated_score::of_tool(self.role, run, printed);
        }
        if self.protocol == Protocol::Cms {
            return opinion::read_score(self.role, run, printed);
        }
        let written = ["judgemessage.txt", "teammessage.txt"].map(|name| self.feedback_text(name));
        let texts = written.iter().flatten().map(String::as_str).chain([&*run.stderr, printed]);
        let said = texts.map(str::trim).find(|text| !text.is_empty());
        opinion::read(self.role, self.protocol, run, said)
    }

    fn feedback_text(&self, name: &str) -> Option<String> {
        Some(visible(self.feedback_file(name)?.head(8192).ok()?))
    }

    fn feedback_file(&self, name: &str) -> Option<Content> {
        let folder = Some(self.folder.join("feedback")).filter(|folder| !folder.is_symlink())?;
        Content::of_file(open_plain(&folder.join(name))?).ok()
    }
}

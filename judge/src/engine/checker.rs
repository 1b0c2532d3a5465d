//! Calls checkers and interactors, in testlib's protocol and in Kattis's.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::{JURY_OUTPUT, Session, feed};
use crate::check::{Content, Feedback, Opinion};
use crate::model::text::{excerpt, visible};
use crate::model::{Case, Claim, Ending, Execution, Protocol};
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

pub fn check(
    checker: &mut Session<'_>,
    protocol: Protocol,
    texts: &Texts<'_>,
    output: &Content,
) -> Result<Feedback> {
    let (call, runner) = Call::prepare("checker", protocol, texts, checker)?;
    let stdin = match protocol {
        Protocol::Kattis => Some(feed::stdin(output, true, runner)?),
        Protocol::Testlib => {
            feed::file(output, true, &call.folder.join("case.out")).map(|()| None)?
        }
    };
    let (run, stdout) = runner.capture(&call.arguments, stdin, JURY_OUTPUT)?;
    call.feedback(&run, &visible(Content::of_file(stdout)?.head(4096)?))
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
        let empty = Content::Bytes([].into());
        let answer = texts.answer.as_ref().unwrap_or(&empty);
        for (name, text) in [("case.in", &texts.input), ("case.ans", answer)] {
            if texts.resumed {
                _ = fs::remove_file(folder.join(name));
            }
            feed::file(text, rules.verbatim, &folder.join(name))?;
        }
        // In each protocol, checkers and interactors take the same.
        let names = match protocol {
            Protocol::Testlib => ["case.in", "case.out", "case.ans"],
            Protocol::Kattis => {
                fs::create_dir_all(folder.join("feedback"))?;
                ["case.in", "case.ans", "feedback/"]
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
        if self.protocol == Protocol::Testlib || feedback.opinion == Opinion::Broken {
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
            (None, Some(Some(share))) => Some(Claim::Share(share)),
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
        use Protocol::{Kattis, Testlib};
        let written = ["judgemessage.txt", "teammessage.txt"].map(|name| self.feedback_text(name));
        let texts = written.iter().flatten().map(String::as_str).chain([&*run.stderr, printed]);
        let said =
            texts.map(str::trim).find(|text| !text.is_empty()).map(|text| excerpt(text, 4, 3, 300));
        let role = self.role;
        let opinion = match (self.protocol, run.ending) {
            // An uncaught exception exits with these too, and is no verdict.
            (Testlib, Ending::Exited(1 | 2)) if has_crashed(&run.stderr) => Opinion::Broken,
            (Testlib, Ending::Exited(0)) | (Kattis, Ending::Exited(42)) => {
                return Feedback::new(Opinion::Right, said);
            }
            (Testlib, Ending::Exited(7)) => return self.points(run),
            (Testlib, Ending::Exited(1)) | (Kattis, Ending::Exited(43)) => Opinion::Wrong,
            (Testlib, Ending::Exited(2 | 4 | 8)) => Opinion::WrongLayout,
            _ => Opinion::Broken,
        };
        if opinion != Opinion::Broken {
            let silence = || format!("the {role} rejected it and gave no reason");
            return Feedback::new(opinion, said.unwrap_or_else(silence));
        }
        let hint = match (self.protocol, run.ending) {
            (Testlib, Ending::Exited(42 | 43)) => {
                Some("42 and 43 are Kattis's exit codes: try `--protocol kattis`")
            }
            (Kattis, Ending::Exited(0)) => {
                Some("under the kattis protocol, 42 accepts and 43 rejects")
            }
            _ => None,
        };
        let said = said.map(|text| format!("\n{text}")).unwrap_or_default();
        let message = format!("the {role} failed: {}{said}", run.ending);
        Feedback { hint: hint.map(Into::into), ..Feedback::new(opinion, message) }
    }

    /// testlib's `points 0.5 reason`. No points is no pass.
    fn points(&self, run: &Execution) -> Feedback {
        let rest = run.stderr.trim().strip_prefix("points").unwrap_or_default();
        let number = rest.split_whitespace().next().and_then(|word| word.parse::<f64>().ok());
        let Some(points) = number.filter(|points| points.is_finite()) else {
            let message = format!("the {} exited with code 7 but named no points", self.role);
            return Feedback::new(Opinion::Broken, message);
        };
        let opinion = if points > 0.0 { Opinion::Right } else { Opinion::Wrong };
        let feedback = Feedback::new(opinion, excerpt(&run.stderr, 4, 3, 300));
        Feedback { claim: Some(Claim::Points(points)), ..feedback }
    }

    fn feedback_text(&self, name: &str) -> Option<String> {
        Some(visible(self.feedback_file(name)?.head(8192).ok()?))
    }

    fn feedback_file(&self, name: &str) -> Option<Content> {
        let folder = Some(self.folder.join("feedback")).filter(|folder| !folder.is_symlink())?;
        Content::of_file(open_plain(&folder.join(name))?).ok()
    }
}

fn has_crashed(stderr: &str) -> bool {
    let signs = [
        "Traceback (most recent call last):",
        "Exception in thread \"",
        "\nNode.js v",
        "\ngoroutine 1 [",
    ];
    signs.iter().any(|sign| stderr.contains(sign))
}

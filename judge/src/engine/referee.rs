//! Talks to checkers and interactors, in testlib's protocol and in Kattis's.

use std::fs::{self};
use std::path::PathBuf;

use anyhow::Result;

use super::tool::TOOL_OUTPUT;
use super::verdict::Ruling;
use super::{Session, feed};
use crate::check::Content;
use crate::model::text::{excerpt, visible};
use crate::model::{Claim, Ending, Execution, Protocol, Verdict};
use crate::sys::Runner;
use crate::sys::files::open_plain;

/// A case's texts. The referee gets copies, so it needs no access to the user's files.
pub struct Papers<'a> {
    pub input: &'a Content,
    pub answer: Option<&'a Content>,
    pub verbatim: bool,
    /// For the referee, after the arguments of its protocol.
    pub flags: &'a [String],
    /// A later pass of the same case, in which the referee finds its feedback as it left it.
    pub resumed: bool,
}

/// All that a referee has to say.
pub struct Finding {
    pub ruling: Ruling,
    pub claim: Option<Claim>,
    /// The input of a further pass.
    pub next_pass: Option<Content>,
}

impl From<Ruling> for Finding {
    fn from(ruling: Ruling) -> Self {
        Self { claim: ruling.score.map(Claim::Points), ruling, next_pass: None }
    }
}

/// One call of a referee.
pub struct Hearing {
    role: &'static str,
    protocol: Protocol,
    folder: PathBuf,
    pub arguments: Vec<String>,
}

impl Hearing {
    /// Lays the papers out in the referee's scratch folder. A missing answer is an empty one.
    pub fn open<'a>(
        role: &'static str,
        protocol: Protocol,
        papers: &Papers<'_>,
        referee: &'a mut Session<'_>,
    ) -> Result<(Self, &'a mut Runner)> {
        let runner = if papers.resumed { referee.resume()? } else { referee.fresh()? };
        let folder = runner.scratch.path().to_owned();
        let empty = Content::Bytes([].into());
        for (name, text) in
            [("case.in", papers.input), ("case.ans", papers.answer.unwrap_or(&empty))]
        {
            if papers.resumed {
                _ = fs::remove_file(folder.join(name));
            }
            feed::file(text, papers.verbatim, &folder.join(name))?;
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
        let arguments = paths.chain(papers.flags.iter().cloned()).collect();
        Ok((Self { role, protocol, folder, arguments }, runner))
    }

    /// The ruling, with the score and the further pass that the feedback folder may hold.
    pub fn finding(&self, run: &Execution, printed: &str) -> Result<Finding> {
        let ruling = self.ruling(run, printed);
        if self.protocol == Protocol::Testlib || ruling.verdict == Verdict::JudgeError {
            return Ok(ruling.into());
        }
        let next_pass = self.feedback_file("nextpass.in");
        if next_pass.is_some() {
            if ruling.verdict != Verdict::Accepted {
                let message =
                    format!("the {} rejected the output, yet wrote nextpass.in", self.role);
                return Ok(Ruling::new(Verdict::JudgeError, message).into());
            }
            fs::remove_file(self.folder.join("feedback/nextpass.in"))?;
        }
        let number = |name| {
            let text = self.feedback(name)?;
            Some(text.trim().parse().ok().filter(|number: &f64| number.is_finite()))
        };
        let claim = match (number("score.txt"), number("score_multiplier.txt")) {
            (None, None) => None,
            (Some(Some(points)), None) => Some(Claim::Points(points)),
            (None, Some(Some(share))) => Some(Claim::Share(share)),
            (Some(_), Some(_)) => Some(Claim::Garbled("both score.txt and score_multiplier.txt")),
            // Some open the file before they know the verdict.
            _ if ruling.verdict != Verdict::Accepted || next_pass.is_some() => None,
            _ => Some(Claim::Garbled("a score file that holds no number")),
        };
        Ok(Finding { ruling, claim, next_pass })
    }

    /// What a testlib interactor left for the checker.
    pub fn output(&self) -> Result<Content> {
        Ok(open_plain(&self.folder.join("case.out"))
            .map_or(Ok(Content::Bytes([].into())), Content::of_file)?)
    }

    /// `printed` is the start of a checker's stdout.
    pub fn ruling(&self, run: &Execution, printed: &str) -> Ruling {
        let verdict = match (self.protocol, run.ending) {
            // An uncaught exception exits with these too, and is no verdict.
            (Protocol::Testlib, Ending::Exited(1 | 2)) if has_crashed(&run.stderr) => {
                Verdict::JudgeError
            }
            (Protocol::Testlib, Ending::Exited(0 | 7)) | (Protocol::Kattis, Ending::Exited(42)) => {
                Verdict::Accepted
            }
            (Protocol::Testlib, Ending::Exited(1)) | (Protocol::Kattis, Ending::Exited(43)) => {
                Verdict::WrongAnswer
            }
            (Protocol::Testlib, Ending::Exited(2 | 4 | 8)) => Verdict::PresentationError,
            _ => Verdict::JudgeError,
        };
        let feedback = ["judgemessage.txt", "teammessage.txt"]
            .map(|name| self.feedback(name).unwrap_or_default());
        let said = feedback
            .iter()
            .map(String::as_str)
            .chain([&*run.stderr, printed])
            .find(|text| !text.trim().is_empty());
        let said = said.map(|text| excerpt(text.trim(), 4, 3, 300));
        let role = self.role;
        match (verdict, run.ending) {
            (Verdict::JudgeError, ending) => {
                let message = format!(
                    "the {role} failed: {ending}{}",
                    said.map(|text| format!("\n{text}")).unwrap_or_default()
                );
                let hint = match (self.protocol, ending) {
                    (Protocol::Testlib, Ending::Exited(42 | 43)) => {
                        Some("42 and 43 are Kattis's exit codes: try `--protocol kattis`")
                    }
                    (Protocol::Kattis, Ending::Exited(0)) => {
                        Some("under the kattis protocol, 42 accepts and 43 rejects")
                    }
                    _ => None,
                };
                Ruling { hint: hint.map(Into::into), ..Ruling::new(verdict, message) }
            }
            (_, Ending::Exited(7)) => self.points(run),
            (Verdict::Accepted, _) => Ruling { message: said, ..Ruling::plain(verdict) },
            _ => Ruling::new(
                verdict,
                said.unwrap_or_else(|| format!("the {role} rejected it and gave no reason")),
            ),
        }
    }

    /// testlib's `points 0.5 reason`. No points is no pass.
    fn points(&self, run: &Execution) -> Ruling {
        let number = run
            .stderr
            .trim()
            .strip_prefix("points")
            .and_then(|rest| rest.split_whitespace().next());
        match number
            .and_then(|number| number.parse::<f64>().ok())
            .filter(|points| points.is_finite())
        {
            Some(points) => {
                let verdict = if points > 0.0 { Verdict::Accepted } else { Verdict::WrongAnswer };
                Ruling {
                    score: Some(points),
                    ..Ruling::new(verdict, excerpt(&run.stderr, 4, 3, 300))
                }
            }
            None => Ruling::new(
                Verdict::JudgeError,
                format!("the {} exited with code 7 but named no points", self.role),
            ),
        }
    }

    fn feedback(&self, name: &str) -> Option<String> {
        Some(visible(self.feedback_file(name)?.head(8192).ok()?))
    }

    fn feedback_file(&self, name: &str) -> Option<Content> {
        let folder = Some(self.folder.join("feedback")).filter(|folder| !folder.is_symlink())?;
        Content::of_file(open_plain(&folder.join(name))?).ok()
    }
}

pub fn check(
    checker: &mut Session<'_>,
    protocol: Protocol,
    papers: &Papers<'_>,
    output: &Content,
) -> Result<Finding> {
    let (hearing, runner) = Hearing::open("checker", protocol, papers, checker)?;
    let stdin = match protocol {
        Protocol::Kattis => Some(feed::stdin(output, true, runner)?),
        Protocol::Testlib => {
            feed::file(output, true, &hearing.folder.join("case.out")).map(|()| None)?
        }
    };
    let (run, stdout) = runner.capture(&hearing.arguments, stdin, TOOL_OUTPUT)?;
    hearing.finding(&run, &visible(Content::of_file(stdout)?.head(4096)?))
}

fn has_crashed(stderr: &str) -> bool {
    [
        "Traceback (most recent call last):",
        "Exception in thread \"",
        "\nNode.js v",
        "\ngoroutine 1 [",
    ]
    .iter()
    .any(|sign| stderr.contains(sign))
}

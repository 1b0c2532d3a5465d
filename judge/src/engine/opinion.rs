//! What a checker or an interactor means by its exit code and its words.

use crate::check::{Feedback, Opinion};
use crate::model::text::{clip, excerpt};
use crate::model::{Claim, Ending, Execution, Protocol, exceeds};

/// Under CMS's protocol it has `printed` a score, and has a message on stderr.
pub fn read_score(role: &str, run: &Execution, printed: &str) -> Feedback {
    let said = match run.stderr.trim() {
        "" | "translate:success" => None,
        "translate:wrong" => Some("the output is not correct".into()),
        "translate:partial" => Some("the output is partly correct".into()),
        text => Some(excerpt(text, 4, 3, 300)),
    };
    let broken = |how: String| {
        let said = said.as_ref().map(|text| format!("\n{text}")).unwrap_or_default();
        Feedback::new(Opinion::Broken, format!("the {role} {how}{said}"))
    };
    let first = printed.split_whitespace().next().unwrap_or_default();
    match first.parse::<f64>() {
        _ if !run.succeeded() => broken(format!("failed: {}", run.ending)),
        Ok(0.0) => Feedback::new(Opinion::Wrong, said.unwrap_or_else(|| silence(role))),
        Ok(share) if share > 0.0 && exceeds(1.0, share) => {
            let said = said.map(|text| format!(": {text}")).unwrap_or_default();
            let feedback = Feedback::new(Opinion::PartlyRight, format!("{share} of 1{said}"));
            Feedback { claim: Some(Claim::Multiplier(share)), ..feedback }
        }
        Ok(share) if share > 0.0 && !exceeds(share, 1.0) => Feedback::new(Opinion::Right, said),
        _ => broken(format!("printed `{}`, and not a score from 0 to 1", clip(first, 40))),
    }
}

fn silence(role: &str) -> String {
    format!("the {role} rejected it and gave no reason")
}

/// `said` is its message, from wherever its protocol puts that.
pub fn read(role: &str, protocol: Protocol, run: &Execution, said: Option<&str>) -> Feedback {
    use Ending::Exited;
    use Protocol::{Cph, Kattis, Testlib};
    let said = said.map(|text| excerpt(text, 4, 3, 300));
    if let (Testlib | Cph, Exited(code)) = (protocol, run.ending) {
        if let Some((opinion, claim)) = partial_result(code, &run.stderr) {
            return Feedback { claim, ..Feedback::new(opinion, said) };
        }
        if let Some(reason) = failed_assertion(&run.stderr).filter(|_| code == 1) {
            return Feedback::new(Opinion::Wrong, reason);
        }
    }
    let opinion = match (protocol, run.ending) {
        // A crash exits with these too, and is no verdict.
        (Testlib | Cph, Exited(code @ (1 | 2))) if has_crashed(code, &run.stderr) => {
            Opinion::Broken
        }
        (Testlib | Cph, Exited(0)) | (Kattis, Exited(42)) => {
            return Feedback::new(Opinion::Right, said);
        }
        (Testlib, Exited(1)) | (Cph, Exited(_)) | (Kattis, Exited(43)) => Opinion::Wrong,
        (Testlib, Exited(2 | 4 | 8)) => Opinion::WrongLayout,
        _ => Opinion::Broken,
    };
    if opinion != Opinion::Broken {
        return Feedback::new(opinion, said.unwrap_or_else(|| silence(role)));
    }
    let hint = match (protocol, run.ending) {
        (Testlib, Exited(7)) => Some("exit code 7 needs a line `points N` on stderr"),
        (Testlib, Exited(42 | 43)) => {
            Some("42 and 43 are Kattis's exit codes: try `--protocol kattis`")
        }
        (Kattis, Exited(0)) => Some("under the kattis protocol, 42 accepts and 43 rejects"),
        _ => None,
    };
    let said = said.map(|text| format!("\n{text}")).unwrap_or_default();
    let message = format!("the {role} failed: {}{said}", run.ending);
    Feedback { hint: hint.map(Into::into), ..Feedback::new(opinion, message) }
}

/// testlib's `quitp`, `quitpi` and `_pc`. Anything may come before their words, on the same line too.
fn partial_result(code: i32, stderr: &str) -> Option<(Opinion, Option<Claim>)> {
    let after =
        |prefix| stderr.rmatch_indices(prefix).map(|(at, prefix)| &stderr[at + prefix.len()..]);
    let unless_zero = |number: f64, opinion| if number > 0.0 { opinion } else { Opinion::Wrong };
    // The exit code is the number itself, or 50 more under TESTSYS, so it may be any verdict's.
    let percent = after("partially correct (")
        .filter_map(|rest| rest.split_once(')')?.0.parse::<u16>().ok())
        .find(|&number| [0, 50].iter().any(|base| (base + i32::from(number)) % 256 == code % 256));
    if let Some(percent) = percent.map(f64::from) {
        return Some((unless_zero(percent, Opinion::PartlyRight), Some(Claim::Percent(percent))));
    }
    // The checker's own message may speak of points too, but not at the start of a line.
    let starts_line =
        |rest: &&str| stderr[..stderr.len() - rest.len()].lines().last() == Some("points ");
    let mut candidates =
        after("points ").filter(starts_line).chain(after("points ")).filter(|_| code == 7);
    candidates.find_map(|rest| {
        let word = rest.split_whitespace().next()?;
        let info = word.strip_prefix("points_info=");
        match info.unwrap_or(word).parse::<f64>().ok().filter(|points| points.is_finite()) {
            Some(points) => {
                Some((unless_zero(points, Opinion::Right), Some(Claim::Points(points))))
            }
            // Only the contest's own scorer knows what it is worth.
            None => info.map(|_| (Opinion::PartlyRight, None)),
        }
    })
}

/// The message of a Python `assert` that ended the program, or else the statement itself.
fn failed_assertion(stderr: &str) -> Option<String> {
    let (_, traceback) = stderr.rsplit_once(TRACEBACK)?;
    let (frames, message) = traceback.split_once("\nAssertionError")?;
    let statement = frames.lines().map(str::trim).rfind(|line| line.starts_with("assert"));
    Some(match message.strip_prefix(": ") {
        Some(message) => excerpt(message, 4, 3, 300),
        None => format!("`{}` failed", statement.unwrap_or("assert")),
    })
}

const TRACEBACK: &str = "Traceback (most recent call last):";

/// Whether a runtime is reporting an uncaught exception, or a shell a script that it cannot read.
fn has_crashed(code: i32, stderr: &str) -> bool {
    let signs = [
        TRACEBACK,
        "Exception in thread \"",
        "\nNode.js v",
        "\ngoroutine 1 [",
        "Fatal error: exception ",
        "Unhandled Exception:",
        "CallStack (from HasCallStack):",
        ": Prelude.",
        "Exception@",
        "Error@",
        ".rb:",
    ];
    let is_syntax_error = |line: &str| {
        line.starts_with('/')
            && ["yntax error", "unexpected EOF"].iter().any(|sign| line.contains(sign))
    };
    signs.iter().any(|sign| stderr.contains(sign))
        || (code == 2 && stderr.lines().any(is_syntax_error))
}

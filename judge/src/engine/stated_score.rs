//! Scores that are stated in a line `Score = N`, as is the custom in heuristic contests.

use crate::check::{Feedback, Opinion};
use crate::model::text::excerpt;
use crate::model::{Claim, Ending, Execution};

/// With this, the host of a tester says that it is not the solution that has failed.
pub const HOST_FAILURE: i32 = 3;

/// What AtCoder's `vis` or `tester` has to say. They give an invalid output the score 0, or crash
/// on it.
pub fn of_tool(role: &str, run: &Execution, printed: &str) -> Feedback {
    let said = [printed, &run.stderr].map(str::trim).join("\n");
    // The oldest tools print the number alone.
    let score = last_score(&said).or_else(|| number(printed.trim()));
    let is_reason = |line: &&str| !line.is_empty() && score_in(line).or(number(line)).is_none();
    let reason = excerpt(&Vec::from_iter(said.lines().filter(is_reason)).join("\n"), 4, 3, 300);
    let (opinion, summary) = match (run.ending, score) {
        (Ending::Exited(0), Some(score)) if score != 0.0 => return scored(score),
        (Ending::Exited(0), Some(_)) => (Opinion::Wrong, "gave the score 0".into()),
        (Ending::Exited(0), None) => (Opinion::Broken, "printed no line `Score = N`".into()),
        (ending @ Ending::Exited(code), _) if code != HOST_FAILURE => {
            (Opinion::Wrong, format!("refused it: {ending}"))
        }
        (ending, _) => (Opinion::Broken, format!("failed: {ending}")),
    };
    Feedback::new(opinion, format!("the {role} {summary}\n{reason}").trim_end().to_owned())
}

/// Gives an output that has no score yet the one in the checker's words, or else the solution's own.
pub fn complete(feedback: Option<Feedback>, stderr: &str) -> Option<Feedback> {
    if feedback.as_ref().is_some_and(|it| it.claim.is_some() || !it.accepts()) {
        return feedback;
    }
    let of_checker = feedback.as_ref().and_then(|it| last_score(it.message.as_ref()?));
    of_checker.or_else(|| last_score(stderr)).map(scored).or(feedback)
}

fn scored(score: f64) -> Feedback {
    Feedback { claim: Some(Claim::Points(score)), ..Feedback::new(Opinion::Right, None) }
}

fn last_score(text: &str) -> Option<f64> {
    text.lines().rev().find_map(score_in)
}

fn score_in(line: &str) -> Option<f64> {
    let (name, value) = line.split_once('=')?;
    name.trim().eq_ignore_ascii_case("score").then(|| number(value.trim()))?
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

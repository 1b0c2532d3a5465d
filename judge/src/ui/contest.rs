//! What `new`, `add`, `listen` and `watch` have to say.

use std::env;
use std::io::{IsTerminal, stdout};
use std::path::Path;

use colored::Colorize;

use super::console::{self, with_short_paths};
use super::failure;
use crate::model::text::{clip, count, size, time, visible_line};
use crate::model::{CaseResult, Verdict};
use crate::workflow::listen::Imported;

/// As short as the working folder allows.
pub fn path(path: &Path) -> String {
    visible_line(with_short_paths(&path.to_string_lossy()))
}

pub fn imported(imported: &Imported) -> Vec<String> {
    let Imported { target, title, is_new, samples, place, remarks } = imported;
    let problem = &target.problem;
    let place = place.map(|(number, size)| format!("  ({number} of {size})")).unwrap_or_default();
    let source = target.solutions.first().map_or(&problem.folder, |main| &main.program.path);
    let mut facts = vec![
        time(problem.limits.time.as_secs_f64() * 1e3),
        size(problem.limits.memory),
        count(*samples, if *is_new { "sample" } else { "new sample" }),
    ];
    facts.extend(problem.rules.input_file.iter().map(|file| format!("reads {file}")));
    facts.extend(problem.rules.output_file.iter().map(|file| format!("writes {file}")));
    facts.extend((!is_new).then(|| "your files are as they were".to_owned()));
    let lines = [
        format!("{}  {}{}", visible_line(&problem.name).bold(), clip(title, 60), place.dimmed()),
        format!("  {}  {}", path(source), visible_line(facts.join(", ")).dimmed()),
    ];
    let remarks =
        remarks.iter().map(|remark| format!("  {} {}", "note:".yellow(), visible_line(remark)));
    lines.into_iter().chain(remarks).collect()
}

/// A program that was to give an answer, and failed.
pub fn no_answer(result: &CaseResult) -> Vec<String> {
    failure::describe(result, None)
}

/// The case that failed in the round before, ahead of the others.
pub fn retried(case: &CaseResult) -> String {
    let news = match (case.verdict, &case.message) {
        (Verdict::Accepted, _) => "passes now".to_owned(),
        (_, message) => clip(
            &visible_line(
                message.as_deref().and_then(|text| text.lines().next()).unwrap_or_default(),
            ),
            80,
        ),
    };
    format!(
        "{} {}  {}  {news}",
        "last failure:".dimmed(),
        console::verdict(case.verdict),
        visible_line(&case.name)
    )
}

/// A terminal shows only the latest round. Its number tells that a save was seen, even when the
/// verdict is the same.
pub fn new_round(number: usize) -> String {
    let clears = stdout().is_terminal() && env::var_os("TERM").is_some_and(|term| term != "dumb");
    let clear = if clears { "\x1b[H\x1b[2J" } else { "" };
    format!("{clear}{}", format!("run {number}").dimmed())
}

pub fn compiles(solution: &str) -> String {
    format!("{} compiles", visible_line(solution))
}

pub fn waiting() -> String {
    "waiting for a save (Ctrl-C stops)".dimmed().to_string()
}

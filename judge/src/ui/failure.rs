//! One case that did not pass: the place, the evidence and the next step.

use std::fmt::Display;

use colored::Colorize;

use super::colours::with_colours;
use super::console::{self, with_short_paths};
use super::difference::{first_place, side_by_side};
use crate::model::text::{clip, visible, visible_line};
use crate::model::{CaseResult, Evidence, FailedTest};

/// What a 24-line terminal has left after a report's other lines.
const ROOM: usize = 19;
const WIDTH: usize = 160;

/// `again` is the command that judges the same solution.
pub fn describe(case: &CaseResult, again: Option<&str>) -> Vec<String> {
    let message = with_short_paths(&visible(case.message.as_deref().unwrap_or_default()));
    let mut message = message.lines().map(|line| clip(line, 2 * WIDTH));
    let mut lines = vec![format!(
        "  {}  {}  {}",
        console::verdict(case.verdict),
        visible_line(&case.name),
        message.next().unwrap_or_default()
    )];
    lines.extend(message.map(|line| format!("        {line}")));

    let evidence = case.evidence.as_deref().cloned().unwrap_or_default();
    let is_small = !evidence.rows.is_empty();
    let test = evidence.test.iter().flat_map(|FailedTest { number, of, line, input }| {
        labelled("test", &format!("{number} of {of}, at line {line} of the input\n{input}"))
    });
    let mut sections = [
        if is_small {
            Vec::new()
        } else {
            evidence.difference.iter().flat_map(first_place).collect()
        },
        labelled("input", &evidence.input),
        if is_small { side_by_side(&evidence.rows) } else { labelled("output", &evidence.output) },
        test.collect(),
        remarks(&evidence),
        labelled("hint", case.hint.as_deref().unwrap_or_default()),
    ];
    // A large case keeps to one screen. Its input is in a file that the user can open.
    if !sections[0].is_empty() && lines.len() + sections.iter().map(Vec::len).sum::<usize>() > ROOM
    {
        sections[1].clear();
    }
    lines.extend(sections.concat());
    if let Some(command) = again.filter(|_| case.verdict.is_failure()) {
        let name = crate::sys::shell::quote(&case.name);
        let glue = if case.name.starts_with('-') { '=' } else { ' ' };
        lines.push(format!(
            "      {} {}",
            "again:".dimmed(),
            visible_line(format!("{command} --case{glue}{name}"))
        ));
    }
    lines
}

/// What the solution said besides its output. A pass may have that too.
pub fn remarks(evidence: &Evidence) -> Vec<String> {
    let stderr = match &evidence.raw_stderr {
        Some(raw) => with_colours(&with_short_paths(raw)),
        None => visible(with_short_paths(&evidence.stderr)),
    };
    let stderr = beside("stderr", stderr.trim_start_matches('\n').lines());
    [labelled("dialogue", &evidence.transcript), stderr].concat()
}

/// `text`, with its first line beside the label and the others below that.
pub fn labelled(label: &str, text: &str) -> Vec<String> {
    beside(label, visible(text).lines().map(|line| clip(line, WIDTH)))
}

fn beside(label: &str, lines: impl Iterator<Item = impl Display>) -> Vec<String> {
    let line = |(index, line)| match index {
        0 => format!("      {} {line}", format!("{label}:").dimmed()),
        _ => format!("      {:width$} {line}", "", width = label.len() + 1),
    };
    lines.enumerate().map(line).collect()
}

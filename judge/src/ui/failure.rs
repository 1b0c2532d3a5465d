//! One case that did not pass: the place, the evidence and the next step, on one screen.

use colored::Colorize;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::console::{self, with_short_paths};
use crate::model::text::{clip, excerpt, visible, visible_line};
use crate::model::{CaseResult, Difference, Line};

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
    lines.extend(evidence.difference.iter().flat_map(diff));
    let mut sections = [
        labelled("input", &evidence.input),
        labelled("output", &evidence.output),
        labelled("dialogue", &evidence.transcript),
        labelled(
            "stderr",
            &excerpt(&with_short_paths(evidence.stderr.trim_start_matches('\n')), 3, 3, WIDTH),
        ),
        labelled("hint", case.hint.as_deref().unwrap_or_default()),
    ];
    // The input is in a file that the user can open; the rest is not.
    if lines.len() + sections.iter().map(Vec::len).sum::<usize>() > ROOM {
        sections[0].clear();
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

/// `text`, with its first line beside the label and the others below that.
pub fn labelled(label: &str, text: &str) -> Vec<String> {
    let line = |(index, line)| match index {
        0 => format!("      {} {}", format!("{label}:").dimmed(), clip(line, WIDTH)),
        _ => format!("      {:width$} {}", "", clip(line, WIDTH), width = label.len() + 1),
    };
    visible(text).lines().enumerate().map(line).collect()
}

/// A line of a difference, for any report to draw.
#[derive(Serialize)]
pub struct DiffLine {
    /// `before`, `expected` or `got`.
    side: &'static str,
    pub sign: char,
    pub number: u64,
    /// Each with whether the other side lacks it.
    pub pieces: Vec<(String, bool)>,
}

pub fn diff_lines(Difference { before, expected, got }: &Difference) -> Vec<DiffLine> {
    let text = |line: &Option<Line>| line.as_ref().map(|line| with_visible_end(&line.text));
    let [old, new] = [expected, got].map(|line| text(line).unwrap_or_default());
    let words = TextDiff::from_words(&old, &new);
    let without = |other: ChangeTag| {
        let own = words.iter_all_changes().filter(|change| change.tag() != other);
        own.map(|change| (change.value().to_owned(), change.tag() != ChangeTag::Equal)).collect()
    };
    let lines = [
        ("before", ' ', before, Vec::from_iter(text(before).map(|text| (text, false)))),
        ("expected", '-', expected, without(ChangeTag::Insert)),
        ("got", '+', got, without(ChangeTag::Delete)),
    ];
    let line = |(side, sign, line, pieces): (_, _, &Option<Line>, _)| {
        Some(DiffLine { side, sign, number: line.as_ref()?.number, pieces })
    };
    lines.into_iter().filter_map(line).collect()
}

fn diff(difference: &Difference) -> Vec<String> {
    let lines = diff_lines(difference);
    let width = lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(0);
    let draw = |DiffLine { sign, number, pieces, .. }: &DiffLine| {
        let paint = |text: &str| match sign {
            '-' => text.green(),
            '+' => text.red(),
            _ => text.normal(),
        };
        let piece = |(text, changed): &(String, bool)| {
            if *changed { paint(text).reversed() } else { paint(text) }.to_string()
        };
        let number = format!("        {number:>width$}").dimmed();
        format!(
            "{number} {} {}",
            paint(&sign.to_string()),
            pieces.iter().map(piece).collect::<String>()
        )
    };
    lines.iter().map(draw).collect()
}

/// Trailing spaces become dots.
fn with_visible_end(text: &str) -> String {
    let text = clip(&visible_line(text), 2 * WIDTH);
    let bare = text.trim_end_matches(' ');
    format!("{bare}{}", "·".repeat(text.len() - bare.len()))
}

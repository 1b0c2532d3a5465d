//! One case that did not pass: the place, the evidence and the next step, on one screen.

use colored::{Color, Colorize};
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
        let name = shlex::try_quote(&case.name).unwrap_or_default();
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

fn diff(Difference { before, expected, got }: &Difference) -> Vec<String> {
    let width = [before, expected, got]
        .into_iter()
        .flatten()
        .map(|line| line.number.to_string().len())
        .max()
        .unwrap_or(0);
    let number = |line: &Line| format!("        {:>width$}", line.number).dimmed();
    let [old, new] = [expected, got]
        .map(|line| line.as_ref().map(|line| with_visible_end(&line.text)).unwrap_or_default());
    let words = TextDiff::from_words(&old, &new);
    let side = |line: &Line, sign: &str, changed: ChangeTag, colour: Color| {
        let pieces = words.iter_all_changes().filter_map(|change| match change.tag() {
            ChangeTag::Equal => Some(change.value().color(colour).to_string()),
            tag => (tag == changed).then(|| change.value().color(colour).reversed().to_string()),
        });
        format!("{} {} {}", number(line), sign.color(colour), pieces.collect::<String>())
    };
    [
        before.as_ref().map(|line| format!("{}   {}", number(line), visible_line(&line.text))),
        expected.as_ref().map(|line| side(line, "-", ChangeTag::Delete, Color::Green)),
        got.as_ref().map(|line| side(line, "+", ChangeTag::Insert, Color::Red)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Trailing spaces become dots.
pub(super) fn with_visible_end(text: &str) -> String {
    let text = clip(&visible_line(text), 2 * WIDTH);
    let bare = text.trim_end_matches(' ');
    format!("{bare}{}", "·".repeat(text.len() - bare.len()))
}

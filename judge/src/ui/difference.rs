//! How an output differs from its answer: at the first place, or in two columns.

use colored::Colorize;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::console;
use crate::model::text::{clip, visible_line};
use crate::model::{Difference, Line, Row};

const WIDEST: usize = 320;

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

pub fn first_place(difference: &Difference) -> Vec<String> {
    let lines = diff_lines(difference);
    let width = lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(0);
    lines.iter().map(|line| line.with_number(width)).collect()
}

/// The answer beside the output. Lines that are too long for that go one below the other.
pub fn side_by_side(rows: &[Row]) -> Vec<String> {
    let rows: Vec<(&Row, Vec<DiffLine>)> = rows.iter().map(|row| (row, row_lines(row))).collect();
    let widest = |sign| {
        let side = rows.iter().flat_map(|(_, lines)| lines).filter(|line| line.sign == sign);
        side.map(DiffLine::width).fold("answer".len(), usize::max)
    };
    let (left, right) = (widest('-'), widest('+'));
    if 16 + left + right > console::width() {
        let stacked = rows.into_iter().flat_map(|(row, mut lines)| {
            if !row.differs && lines.iter().all(|line| line.pieces == lines[0].pieces) {
                lines.truncate(1);
                lines.iter_mut().for_each(|line| line.sign = ' ');
            }
            lines
        });
        return stacked.map(|line| line.with_number(2)).collect();
    }
    let draw = |(row, lines): &(&Row, Vec<DiffLine>)| {
        let [expected, got] = ['-', '+'].map(|sign| lines.iter().find(|line| line.sign == sign));
        let [old, new] =
            [expected, got].map(|line| line.map(|line| line.text(row.differs)).unwrap_or_default());
        let number = got.map(|line| line.number.to_string()).unwrap_or_default();
        let gap = left - expected.map_or(0, DiffLine::width);
        let mark = if row.differs { "!=".red().bold() } else { "  ".normal() };
        format!("      {}  {old}{:gap$}  {mark}  {new}", format!("{number:>2}").dimmed(), "")
    };
    let heading = format!("          {:left$}      output", "answer").dimmed().to_string();
    [heading].into_iter().chain(rows.iter().map(draw)).collect()
}

fn row_lines(Row { expected, got, differs }: &Row) -> Vec<DiffLine> {
    // Trailing blanks are worth showing only where they may be the fault.
    let shown = |line: &Line| Line {
        text: if *differs { &line.text } else { line.text.trim_end() }.into(),
        ..*line
    };
    diff_lines(&Difference {
        before: None,
        expected: expected.as_ref().map(shown),
        got: got.as_ref().map(shown),
    })
}

impl DiffLine {
    fn width(&self) -> usize {
        self.pieces.iter().map(|(text, _)| text.chars().count()).sum()
    }

    fn text(&self, marked: bool) -> String {
        let piece = |(text, changed): &(String, bool)| {
            let text = match self.sign {
                '-' if marked => text.green(),
                '+' if marked => text.red(),
                _ => text.normal(),
            };
            if *changed && marked { text.reversed() } else { text }.to_string()
        };
        self.pieces.iter().map(piece).collect()
    }

    fn with_number(&self, width: usize) -> String {
        let number = format!("        {:>width$}", self.number).dimmed();
        format!("{number} {} {}", self.sign, self.text(true))
    }
}

/// Trailing spaces become dots.
fn with_visible_end(text: &str) -> String {
    let text = clip(&visible_line(text), WIDEST);
    let bare = text.trim_end_matches(' ');
    format!("{bare}{}", "·".repeat(text.len() - bare.len()))
}

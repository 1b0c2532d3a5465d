//! Sets a small answer and its output side by side.

use std::io;

use similar::{Algorithm, capture_diff_slices};

use super::walk::first_mismatch;
use crate::model::text::visible_line;
use crate::model::{Comparison, Line, Row};

/// With no `comparison` nothing is marked, since only a checker knows what is wrong.
pub fn rows(answer: &[u8], output: &[u8], comparison: Option<Comparison>) -> io::Result<Vec<Row>> {
    let [answer, output] = [answer, output].map(lines);
    // Texts of equal length go line by line, so that a repeated value is not taken for a moved one.
    let blocks = if answer.len() == output.len() {
        vec![(0..answer.len(), 0..output.len())]
    } else {
        let [old, new] = [&answer, &output]
            .map(|lines| Vec::from_iter(lines.iter().map(|line| line.trim_ascii())));
        let changes = capture_diff_slices(Algorithm::Myers, &old, &new);
        changes.iter().map(|change| (change.old_range(), change.new_range())).collect()
    };
    let mut rows = Vec::new();
    for (mut left, mut right) in blocks {
        for _ in 0..left.len().max(right.len()) {
            let (expected, got) = (left.next(), right.next());
            let differs = match (comparison, expected.zip(got)) {
                (Some(how), Some((a, b))) => first_mismatch(answer[a], output[b], how)?.is_some(),
                (how, _) => how.is_some(),
            };
            let line = |lines: &[&[u8]], index: usize| Line {
                number: index as u64 + 1,
                column: None,
                text: visible_line(lines[index].strip_suffix(b"\r").unwrap_or(lines[index])),
            };
            let (expected, got) =
                (expected.map(|at| line(&answer, at)), got.map(|at| line(&output, at)));
            rows.push(Row { expected, got, differs });
        }
    }
    Ok(rows)
}

/// Without the blank ones at the end.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::from_iter(text.split(|&byte| byte == b'\n'));
    lines.truncate(
        lines.iter().rposition(|line| !line.trim_ascii().is_empty()).map_or(0, |last| last + 1),
    );
    lines
}

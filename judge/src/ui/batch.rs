//! The report for people when solutions are many: one line for each.

use colored::Colorize;

use super::console::{self, with_short_paths};
use super::details;
use crate::model::Judgement;
use crate::model::text::{clip, time, visible_line};

/// A longer name sticks out, rather than push every other line aside.
const WIDEST_COLUMN: usize = 60;

pub struct BatchList {
    problem: Option<String>,
    width: usize,
}

impl BatchList {
    pub fn new(solutions: &[&str]) -> Self {
        let lengths = solutions.iter().map(|name| visible_line(name).chars().count());
        Self {
            problem: None,
            width: lengths.filter(|&length| length <= WIDEST_COLUMN).max().unwrap_or(0),
        }
    }

    pub fn lines(&mut self, judgement: &Judgement) -> Vec<String> {
        let mut lines = Vec::new();
        if self.problem.replace(judgement.problem.clone()).as_ref() != Some(&judgement.problem) {
            lines.push(visible_line(&judgement.problem).bold().to_string());
        }
        let name = visible_line(&judgement.solution);
        let label = match (&judgement.expected, judgement.as_expected) {
            (Some(label), Some(false)) => format!("expected {}  ", visible_line(label)).red(),
            _ => "".normal(),
        };
        lines.push(format!(
            "  {:3}  {name:width$}  {label}{}{}",
            console::verdict(judgement.verdict),
            details::score(judgement).map(|score| score + "  ").unwrap_or_default(),
            reason(judgement),
            width = self.width
        ));
        lines
    }
}

/// The verdict's cause, or else the slowest time, in one line of plain text.
pub fn reason(judgement: &Judgement) -> String {
    let text = match (&judgement.message, judgement.first_failure()) {
        (Some(message), _) => {
            let error = message.lines().find(|line| line.contains("rror"));
            error.or(message.lines().next()).unwrap_or_default().trim().to_owned()
        }
        (None, Some(case)) => {
            format!("{}: {}", case.name, case.reason().unwrap_or(case.verdict.code()))
        }
        (None, None) => judgement.slowest().map(|case| time(case.cpu_ms)).unwrap_or_default(),
    };
    clip(&visible_line(with_short_paths(&text)), 120)
}

//! The report for people when solutions are many: one line for each.

use std::collections::BTreeMap;

use anyhow::Result;
use colored::Colorize;

use super::console::{self, with_short_paths};
use super::terminal::tally;
use super::{Reporter, Verbosity};
use crate::model::text::{clip, count, time, visible_line};
use crate::model::{Judgement, Verdict};

/// A longer name sticks out, rather than push every other line aside.
const WIDEST_COLUMN: usize = 60;

pub struct Roster {
    verbosity: Verbosity,
    problem: Option<String>,
    verdicts: BTreeMap<Verdict, usize>,
    width: usize,
}

impl Roster {
    /// `names` are those of the solutions to come.
    pub fn new<'a>(verbosity: Verbosity, names: impl Iterator<Item = &'a String>) -> Self {
        let lengths = names.map(|name| visible_line(name).chars().count());
        let width = lengths.filter(|&length| length <= WIDEST_COLUMN).max().unwrap_or(0);
        Self { verbosity, problem: None, verdicts: BTreeMap::new(), width }
    }
}

impl Reporter for Roster {
    fn judged(&mut self, judgement: &Judgement, _again: Option<&str>) -> Result<()> {
        *self.verdicts.entry(judgement.verdict).or_default() += 1;
        if self.verbosity == Verbosity::Quiet && judgement.succeeded() {
            return Ok(());
        }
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
            judgement.score.map(|score| format!("score {score}  ")).unwrap_or_default(),
            reason(judgement),
            width = self.width
        ));
        console::print_lines(&lines)
    }

    fn finish(&mut self) -> Result<()> {
        let total = self.verdicts.values().sum();
        if total == 0 || self.verbosity == Verbosity::Quiet {
            return Ok(());
        }
        console::print(&format!("{}: {}\n", count(total, "solution"), tally(&self.verdicts)))
    }
}

/// The verdict's cause, or else the slowest time, in one line of plain text.
pub(super) fn reason(judgement: &Judgement) -> String {
    let text = match (&judgement.message, judgement.first_failure()) {
        (Some(message), _) => {
            let error = message.lines().find(|line| line.contains("rror"));
            error.or(message.lines().next()).unwrap_or_default().trim().to_owned()
        }
        (None, Some(case)) => {
            let message = case.message.iter().flat_map(|message| message.lines()).next();
            format!("{}: {}", case.name, message.unwrap_or(case.verdict.code()))
        }
        (None, None) => judgement.slowest().map(|case| time(case.cpu_ms)).unwrap_or_default(),
    };
    clip(&visible_line(with_short_paths(&text)), 120)
}

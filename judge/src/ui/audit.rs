//! `judge verify --audit`: a line for each check, and below it what the check found.

use colored::Colorize;

use super::console::with_short_paths;
use super::report::Verbosity;
use crate::model::text::{clip, visible, visible_line};
use crate::model::{Audit, AuditCheck, AuditOutcome};

/// Unless `-v` is given.
const MOST_DETAILS: usize = 8;
const WIDTH: usize = 200;

/// When quiet, only the warnings and the failures.
pub fn describe(Audit { problem, checks }: &Audit, verbosity: Verbosity) -> Vec<String> {
    let shown = checks.iter().filter(|check| {
        verbosity != Verbosity::Quiet
            || matches!(check.outcome, AuditOutcome::Warning | AuditOutcome::Failed)
    });
    let lines = Vec::from_iter(shown.flat_map(|check| lines(check, verbosity)));
    if lines.is_empty() {
        return lines;
    }
    let heading = format!("{}  {}", visible_line(problem).bold(), "audit".dimmed());
    [vec![heading], lines, vec![String::new()]].concat()
}

fn lines(
    AuditCheck { topic, outcome, summary, details }: &AuditCheck,
    verbosity: Verbosity,
) -> Vec<String> {
    let sign = match outcome {
        AuditOutcome::Passed => "ok".green(),
        AuditOutcome::Note => "..".blue(),
        AuditOutcome::Warning => "!!".yellow().bold(),
        AuditOutcome::Failed => "NO".red().bold(),
        AuditOutcome::Skipped => "--".yellow(),
    };
    let (most, width) = match verbosity {
        Verbosity::Verbose => (usize::MAX, usize::MAX),
        _ => (MOST_DETAILS, WIDTH),
    };
    let mut lines = vec![format!("{sign}  {topic:10}  {}", visible_line(summary))];
    for detail in details.iter().take(most) {
        let text = visible(with_short_paths(detail));
        let indents = [6].into_iter().chain(std::iter::repeat(8));
        lines.extend(
            text.lines().zip(indents).map(|(line, indent)| " ".repeat(indent) + &clip(line, width)),
        );
    }
    if details.len() > most {
        lines.push(
            format!("      and {} more (-v shows them)", details.len() - most).dimmed().to_string(),
        );
    }
    lines
}

//! The two streams, and the few styles that all reports share.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use colored::{ColoredString, Colorize};

use crate::model::Verdict;
use crate::model::text::visible;

/// Writes to stdout. A reader that has left is no error: the exit code still tells the verdict.
pub fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

pub fn print_lines(lines: &[String]) -> Result<()> {
    print(&lines.iter().map(|line| format!("{}\n", line.trim_end())).collect::<String>())
}

/// A line on stderr. If that fails, there is nowhere left to say so.
pub fn note(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(text: &str) {
    note(&format!("{} {}", "warning:".yellow().bold(), visible(text)));
}

pub fn error(text: &str) {
    note(&format!("{} {}", "error:".red().bold(), visible(text)));
}

pub fn verdict(verdict: Verdict) -> ColoredString {
    paint(verdict, verdict.code()).bold()
}

/// `text` in the colour of `verdict`.
pub fn paint(verdict: Verdict, text: &str) -> ColoredString {
    match verdict {
        Verdict::Accepted => text.green(),
        Verdict::Ran => text.cyan(),
        Verdict::Skipped => text.dimmed(),
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => text.yellow(),
        Verdict::JudgeError => text.magenta(),
        _ => text.red(),
    }
}

/// Compilers and runtimes print absolute paths. From the working folder they are shorter, and an
/// editor can still open them.
pub fn with_short_paths(text: &str) -> String {
    match std::env::current_dir() {
        Ok(here) if here.parent().is_some() => text.replace(&format!("{}/", here.display()), ""),
        _ => text.to_owned(),
    }
}

/// Rows with their columns aligned. The cells must be plain text.
pub fn table(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect()
    };
    rows.iter().map(line).collect()
}

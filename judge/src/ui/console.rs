//! The two streams, and the few styles that all reports share.

use std::env;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use colored::{ColoredString, Colorize};

use crate::model::text::{size, time, visible_line};
use crate::model::{Diagnosis, Verdict};
use crate::sys;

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

/// Of the terminal, or else what suits a pipe or a file.
pub fn width() -> usize {
    sys::terminal::width().unwrap_or(100)
}

/// `2 s, 256 MB`.
pub fn limits(time_ms: f64, memory_kib: u64) -> String {
    format!("{}, {}", time(time_ms), size(memory_kib.saturating_mul(1024)))
}

/// `file:line:`. It goes at the margin, because editors look for it there.
pub fn place(file: impl Display, line: u32) -> String {
    visible_line(with_short_paths(&format!("{file}:{line}:")))
}

/// It starts with its [`place`].
pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    visible_line(with_short_paths(&diagnosis.to_string()))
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
        Verdict::PartlyCorrect
        | Verdict::TimeLimit
        | Verdict::MemoryLimit
        | Verdict::OutputLimit => text.yellow(),
        Verdict::JudgeError => text.magenta(),
        _ => text.red(),
    }
}

/// Compilers and runtimes print absolute paths. From the working folder they are shorter, and an
/// editor can still open them.
pub fn with_short_paths(text: &str) -> String {
    let Some(here) = env::current_dir().ok().filter(|here| here.parent().is_some()) else {
        return text.to_owned();
    };
    let here = here.join("").display().to_string();
    // In `/usr/src/a.h`, `/src/` is not the working folder.
    let is_in_path = |c: char| c.is_alphanumeric() || "/._-~".contains(c);
    let pieces = text.split_inclusive(&here);
    pieces
        .map(|it| it.strip_suffix(&here).filter(|it| !it.ends_with(is_in_path)).unwrap_or(it))
        .collect()
}

/// Rows with their columns aligned. The cells must be plain text.
pub fn table<const N: usize>(rows: &[[String; N]]) -> Vec<String> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect()
    };
    rows.iter().map(line).collect()
}

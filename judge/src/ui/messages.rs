//! What goes to stderr: notes, warnings and errors.

use std::io::{IsTerminal, stderr, stdin};

use anyhow::Result;
use colored::Colorize;

use super::console::{self, note, with_short_paths};
use super::mutants;
use super::report::{Report, Verbosity};
use super::verify::complaints;
use crate::model::text::{clip, visible, visible_line};
use crate::model::{CaseResult, Event, RunKind, Verdict};

pub struct Messages {
    pub verbosity: Verbosity,
    /// Under `--json`, what people must not miss comes here too.
    pub beside_json: bool,
}

impl Report for Messages {
    fn show(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Warning { text } => {
                note(&format!("{} {}", "warning:".yellow().bold(), visible(text)))
            }
            Event::Error { text, .. } => {
                note(&format!("{} {}", "error:".red().bold(), visible(with_short_paths(text))))
            }
            Event::Diagnosis(diagnosis) if self.beside_json => note(&console::diagnosis(diagnosis)),
            Event::ProblemStarted(check) if self.beside_json => {
                complaints(check).iter().for_each(|line| note(line))
            }
            Event::Survivor(_) | Event::MutantsEnded(_) if self.beside_json => {
                mutants::lines(event, self.verbosity).iter().for_each(|line| note(line))
            }
            Event::Audit(audit) if self.beside_json => {
                super::audit::describe(audit, Verbosity::Quiet).iter().for_each(|line| note(line))
            }
            Event::RoundEnded => note(&"waiting for a save (Ctrl-C stops)".dimmed().to_string()),
            Event::Listening { port, folder } => note(&format!(
                "listening on localhost:{port}; problems go to {} (Ctrl-C stops)",
                folder.display()
            )),
            _ if self.verbosity == Verbosity::Quiet => {}
            Event::Note { text } => note(&visible(with_short_paths(text))),
            // Or the user would wait for the build while the program waits for them.
            Event::Attached { reads_terminal: true } if stdin().is_terminal() => {
                note(&"running; type the input".dimmed().to_string())
            }
            Event::Retried { case } => note(&retried(case)),
            Event::RunStarted { kind: RunKind::Batch, .. } if stderr().is_terminal() => {
                note("if this is interrupted, the same command goes on where it stopped")
            }
            _ => {}
        }
        Ok(())
    }
}

fn retried(case: &CaseResult) -> String {
    let reason = case.reason().unwrap_or_default();
    let news = if case.verdict == Verdict::Accepted { "passes now" } else { reason };
    let (verdict, name) = (console::verdict(case.verdict), visible_line(&case.name));
    format!("{} {verdict}  {name}  {}", "last failure:".dimmed(), clip(&visible_line(news), 80))
}

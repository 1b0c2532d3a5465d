//! A bar on stderr while cases are counted, and otherwise a spinner, if that is a terminal.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::model::Event;
use crate::model::text::visible_line;
use crate::sys::terminal::has_symbols;

pub struct Progress {
    is_wanted: bool,
    /// Disappears when it is dropped.
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(wanted: bool) -> Self {
        Self { is_wanted: wanted && stderr().is_terminal(), bar: None }
    }

    /// Follows `event`, and keeps out of the way of whatever `show` prints for it.
    pub fn around<T>(&mut self, event: Event<'_>, show: impl FnOnce() -> T) -> T {
        match event {
            _ if !self.is_wanted => {}
            Event::BuildStarted { program } => self.tell(&format!("building {program}")),
            Event::CaseStarted { solution, .. } => self.tell(&format!("running {solution}")),
            Event::Progress { text } => self.tell(text),
            Event::CaseEnded { .. } => self.bar.iter().for_each(|bar| bar.inc(1)),
            Event::BuildEnded { .. } => {}
            _ => return self.step_aside(event, show),
        }
        show()
    }

    fn step_aside<T>(&mut self, event: Event<'_>, show: impl FnOnce() -> T) -> T {
        let ends_run = matches!(
            event,
            Event::RunEnded | Event::RoundStarted { .. } | Event::RoundEnded | Event::Ended { .. }
        );
        self.bar = self.bar.take().filter(|bar| bar.length().is_some() && !ends_run);
        let shown = match &self.bar {
            Some(bar) => bar.suspend(show),
            None => show(),
        };
        match event {
            Event::RunStarted { case_count: count @ 1.., .. } => {
                self.bar = Some(start(
                    ProgressBar::new(count as u64),
                    "  {bar:24.cyan/dim} {pos}/{len}  {elapsed}  {wide_msg}",
                ));
            }
            Event::DiagnosisStarted { result, .. } => {
                self.tell(&format!("looking for the cause in {}", result.solution))
            }
            _ => {}
        }
        shown
    }

    fn tell(&mut self, doing: &str) {
        let spinner =
            || start(ProgressBar::new_spinner(), "  {spinner:.cyan} {elapsed}  {wide_msg}");
        self.bar.get_or_insert_with(spinner).set_message(visible_line(doing));
    }
}

fn start(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or(bar.style());
    bar.set_style(match has_symbols() {
        true => style.progress_chars("━━─"),
        false => style.progress_chars("==-").tick_chars(r"|/-\ "),
    });
    bar.enable_steady_tick(Duration::from_millis(100));
    bar.with_finish(ProgressFinish::AndClear)
}

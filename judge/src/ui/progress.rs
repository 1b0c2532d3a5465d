//! A progress bar on stderr, if that is a terminal.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::engine::{Event, Task};
use crate::model::text::visible_line;

/// Disappears when it is dropped.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn new(tasks: &[Task], wanted: bool) -> Self {
        let start = || {
            let style = ProgressStyle::with_template(
                "  {bar:24.cyan/dim} {pos}/{len}  {elapsed}  {wide_msg}",
            )
            .ok()?;
            let cases: usize = tasks.iter().map(|task| task.problem.cases.len()).sum();
            let bar = ProgressBar::new(cases as u64).with_style(style.progress_chars("━━─"));
            bar.enable_steady_tick(Duration::from_millis(100));
            Some(bar.with_finish(ProgressFinish::AndClear))
        };
        Self((wanted && stderr().is_terminal()).then(start).flatten())
    }

    /// For work whose length is not known.
    pub fn spinner(wanted: bool) -> Self {
        Self((wanted && stderr().is_terminal()).then(|| {
            let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            bar.set_style(
                ProgressStyle::with_template("  {spinner:.cyan} {elapsed}  {wide_msg}")
                    .unwrap_or(bar.style()),
            );
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        }))
    }

    pub fn tell(&self, doing: &str) {
        self.0.iter().for_each(|bar| bar.set_message(visible_line(doing)));
    }

    pub fn observe(&self, event: Event<'_>) {
        match event {
            Event::Building(task) => self.say("building", task),
            Event::Running(task) => self.say("running", task),
            Event::Advanced(cases) => self.0.iter().for_each(|bar| bar.inc(cases as u64)),
        }
    }

    pub fn say(&self, doing: &str, task: &Task) {
        self.0.iter().for_each(|bar| {
            bar.set_message(format!("{doing} {}", visible_line(&task.solution.name)))
        });
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

//! The scores on a terminal.

use std::iter::once;

use colored::Colorize;

use super::words::{self, percent, score};
use crate::model::text::{count, time, visible_line};
use crate::model::{Event, Heuristic, Judgement, Objective, PastRun, Standing};
use crate::ui::report::Verbosity;
use crate::ui::{console, details};

pub struct Scoreboard {
    verbosity: Verbosity,
    results: Vec<Judgement>,
}

impl Scoreboard {
    pub fn new(verbosity: Verbosity) -> Self {
        Self { verbosity, results: Vec::new() }
    }

    /// Failures come first, so that the table stays on the screen.
    pub fn lines(&mut self, event: Event<'_>) -> Vec<String> {
        let is_quiet = self.verbosity == Verbosity::Quiet;
        match event {
            Event::Result { result, again } => {
                self.results.push(result.clone());
                match result.verdict.is_failure() {
                    true if is_quiet => details::describe(result, again, Verbosity::Quiet),
                    true => {
                        [details::describe(result, again, Verbosity::Normal), vec![String::new()]]
                            .concat()
                    }
                    false => Vec::new(),
                }
            }
            Event::RunEnded if !is_quiet => {
                let cases =
                    if self.verbosity == Verbosity::Verbose { self.cases() } else { Vec::new() };
                [self.heading(), cases, self.totals(), self.comparisons()].concat()
            }
            _ => Vec::new(),
        }
    }

    fn standings(&self) -> impl Iterator<Item = (&Judgement, &Standing)> {
        self.results.iter().filter_map(|it| Some((it, it.heuristic.as_ref()?.standing.as_ref()?)))
    }

    fn heading(&self) -> Vec<String> {
        let Some(first) = self.results.first() else { return Vec::new() };
        let Some(Heuristic { objective, .. }) = first.heuristic.as_deref() else {
            return Vec::new();
        };
        let facts = [
            count(first.cases.len(), "case"),
            console::limits(first.time_limit_ms, first.memory_limit_kib),
            visible_line(first.checked_by.as_deref().unwrap_or("the solution's own scores")),
            words::direction(*objective).into(),
        ];
        vec![facts.join(", ").dimmed().to_string()]
    }

    fn cases(&self) -> Vec<String> {
        let names = self.results.iter().map(|result| visible_line(&result.solution));
        let mut rows = vec![Vec::from_iter(once("case".into()).chain(names))];
        for (index, case) in self.results.iter().take(1).flat_map(|it| &it.cases).enumerate() {
            let cell = |(result, standing): (&Judgement, &Standing)| match result
                .cases
                .get(index)
                .zip(standing.relatives.get(index))
            {
                Some((case, _)) if case.score.is_none() => case.verdict.to_string(),
                Some((case, &relative)) => {
                    format!("{} {:>7}", score(case.score), percent(relative))
                }
                None => String::new(),
            };
            rows.push(once(visible_line(&case.name)).chain(self.standings().map(cell)).collect());
        }
        [aligned(&rows), vec![String::new()]].concat()
    }

    fn totals(&self) -> Vec<String> {
        let mut rows = vec![titles("solution total mean relative best failed slowest run")];
        rows.extend(self.standings().map(|(result, standing)| {
            vec![
                visible_line(&result.solution),
                score(result.score),
                score(standing.mean),
                percent(standing.relative),
                standing.bests.to_string(),
                standing.failures.to_string(),
                result.slowest().map_or("-".into(), |case| time(case.cpu_ms)),
                standing.run.map_or("-".into(), |run| run.to_string()),
            ]
        }));
        aligned(&rows)
    }

    fn comparisons(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (result, standing) in self.standings() {
            for paired in &standing.comparisons {
                let conclusion = match (words::conclusion(paired).bold(), paired.beyond_chance) {
                    (text, true) if paired.difference > 0.0 => text.green(),
                    (text, true) => text.red(),
                    (text, false) => text.yellow(),
                };
                let [own, other] = [&result.solution, &words::rival(paired)].map(visible_line);
                lines.push(format!("{own} is {conclusion} {other}"));
                lines.push(format!("  {}", words::evidence(paired)));
            }
        }
        lines.first().map(|_| String::new()).into_iter().chain(lines).collect()
    }
}

pub fn history(objective: Objective, runs: &[PastRun]) -> Vec<String> {
    let mut rows = vec![titles("solution run time cases failed mean relative")];
    rows.extend(runs.iter().map(|run| {
        vec![
            visible_line(&run.solution),
            run.run.to_string(),
            visible_line(words::moment(&run.time)),
            run.cases.to_string(),
            run.failures.to_string(),
            score(run.mean),
            percent(run.relative),
        ]
    }));
    let mut lines = aligned(&rows);
    if let Some(best) = runs.iter().position(|run| run.is_best) {
        lines[best + 1] += &format!("  {}", "best".green().bold());
    }
    let advice = format!("{}; --source best prints that run's source", words::direction(objective));
    [lines, vec![advice.dimmed().to_string()]].concat()
}

fn titles(words: &str) -> Vec<String> {
    words.split(' ').map(String::from).collect()
}

/// The first row holds the titles, and the first column names. The rest are set flush right.
fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths = Vec::from_iter((0..).map_while(width));
    let line = |(index, row): (usize, &Vec<String>)| {
        let cell = |(column, (text, &width)): (usize, (&String, &usize))| match column {
            0 => format!("{text:width$}"),
            _ => format!("  {text:>width$}"),
        };
        let line = String::from_iter(row.iter().zip(&widths).enumerate().map(cell));
        if index == 0 { line.dimmed().to_string() } else { line }
    };
    rows.iter().enumerate().map(line).collect()
}

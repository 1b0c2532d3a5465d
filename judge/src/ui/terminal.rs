//! The report for people: chooses how each event looks.

use std::collections::BTreeMap;
use std::env;
use std::io::{IsTerminal, stdout};
use std::mem::take;

use anyhow::Result;
use colored::Colorize;

use super::batch::BatchList;
use super::console::{self, with_short_paths};
use super::report::{Report, Verbosity};
use super::score::{self, Scoreboard};
use super::verify::Grid;
use super::{details, mutants, overview, stress, suspects};
use crate::model::text::{count, visible_line};
use crate::model::{Event, Judgement, RunKind, Verdict};
use crate::sys::shell;

pub struct Terminal {
    verbosity: Verbosity,
    on_stderr: bool,
    layout: Layout,
    verdicts: BTreeMap<Verdict, usize>,
    /// The coming result was shown while its diagnosis was being made.
    is_shown: bool,
}

enum Layout {
    Details,
    List(BatchList),
    Grid(Grid),
    Scores(Scoreboard),
}

impl Terminal {
    pub fn new(verbosity: Verbosity, on_stderr: bool) -> Self {
        Self {
            verbosity,
            on_stderr,
            layout: Layout::Details,
            verdicts: BTreeMap::new(),
            is_shown: false,
        }
    }

    fn lines(&mut self, event: Event<'_>) -> Vec<String> {
        let (verbosity, talks) = (self.verbosity, self.verbosity != Verbosity::Quiet);
        match (event, &mut self.layout) {
            (Event::RunStarted { kind, solutions, .. }, layout) => {
                self.verdicts.clear();
                *layout = match kind {
                    RunKind::Verify => Layout::Grid(Grid::new(verbosity)),
                    RunKind::Score => Layout::Scores(Scoreboard::new(verbosity)),
                    RunKind::Batch | RunKind::Report if verbosity != Verbosity::Verbose => {
                        Layout::List(BatchList::new(solutions))
                    }
                    _ => Layout::Details,
                };
                Vec::new()
            }
            (Event::Survivor(_) | Event::MutantsEnded(_), _) => mutants::lines(event, verbosity),
            (event, Layout::Scores(scores)) => scores.lines(event),
            (Event::Runs { objective, runs }, _) => score::history(objective, runs),
            (event, Layout::Grid(grid)) => grid.lines(event),
            (Event::DiagnosisStarted { result, again }, _) => {
                self.is_shown = true;
                self.result(result, again)
            }
            (Event::Diagnosis(diagnosis), _) => vec![console::diagnosis(diagnosis)],
            (Event::Result { .. }, _) if take(&mut self.is_shown) => Vec::new(),
            (Event::Result { result, again }, _) => {
                [self.result(result, again), suspects::describe(result)].concat()
            }
            (Event::RunEnded, layout) => {
                let (total, least) = (
                    self.verdicts.values().sum(),
                    if let Layout::List(_) = layout { 1 } else { 2 },
                );
                let line =
                    || format!("{}: {}", count(total, "solution"), details::tally(&self.verdicts));
                Vec::from_iter((talks && total >= least).then(line))
            }
            // A terminal shows only the latest round. Its number tells that a save was seen, even
            // when the verdict is the same.
            (Event::RoundStarted { number }, _) => {
                self.is_shown = false;
                let clears =
                    stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
                vec![format!(
                    "{}{}",
                    if clears { "\x1b[H\x1b[2J" } else { "" },
                    format!("run {number}").dimmed()
                )]
            }
            (Event::Saved { file }, _) if talks => {
                vec![visible_line(with_short_paths(&file.to_string_lossy()))]
            }
            (Event::Imported(imported), _) => overview::imported(imported),
            (Event::Problems { problems }, _) if talks => overview::problems(problems),
            (Event::Problems { problems }, _) => {
                problems.iter().map(|it| visible_line(&it.problem)).collect()
            }
            (Event::Cases(list), _) if talks => overview::cases(list),
            (Event::Cases(list), _) => list.cases.iter().map(|it| visible_line(&it.name)).collect(),
            (Event::Machine(machine), _) => overview::machine(machine),
            _ => Vec::new(),
        }
    }

    fn result(&mut self, result: &Judgement, again: Option<&str>) -> Vec<String> {
        *self.verdicts.entry(result.verdict).or_default() += 1;
        match (&mut self.layout, &result.stress, self.verbosity) {
            (Layout::List(_), _, Verbosity::Quiet) if result.succeeded() => Vec::new(),
            (Layout::List(list), ..) => list.lines(result),
            (_, Some(_), Verbosity::Quiet) if result.succeeded() => Vec::new(),
            (_, Some(stress), Verbosity::Normal | Verbosity::Verbose) => {
                stress::describe(result, stress, self.verbosity)
            }
            _ => details::describe(result, again, self.verbosity),
        }
    }
}

impl Report for Terminal {
    fn show(&mut self, event: Event<'_>) -> Result<()> {
        match (event, self.lines(event)) {
            (Event::Output(bytes), _) => console::print(bytes),
            // A path alone is not quoted, so that `$(judge build)` is that path.
            (Event::Executable { command: [path], .. }, _) => console::print(&format!("{path}\n")),
            (Event::Executable { command, .. }, _) => {
                console::print(&(shell::join(command.iter().map(String::as_str)) + "\n"))
            }
            (_, lines) if lines.is_empty() => Ok(()),
            (_, lines) if self.on_stderr => {
                lines.iter().for_each(|line| console::note(line.trim_end()));
                Ok(())
            }
            (_, lines) => console::print_lines(&lines),
        }
    }
}

//! The wrong solutions that `verify --mutants` got past the cases.

use colored::Colorize;

use super::console::place;
use super::failure::labelled;
use super::report::Verbosity;
use super::{stress, suspects};
use crate::model::text::{count, visible_line};
use crate::model::{Event, MutantSearch, Survivor};

pub fn lines(event: Event<'_>, verbosity: Verbosity) -> Vec<String> {
    match event {
        Event::Survivor(found) => survivor(found, verbosity),
        Event::MutantsEnded(search) if verbosity != Verbosity::Quiet => {
            vec![summary(search), String::new()]
        }
        _ => Vec::new(),
    }
}

fn survivor(survivor: &Survivor, verbosity: Verbosity) -> Vec<String> {
    let Survivor { file, line, edit, found, result, agreeing, saved, .. } = survivor;
    let mut lines =
        vec![format!("{} this edit passes every case, and is wrong", place(file, *line).bold())];
    if verbosity != Verbosity::Quiet {
        lines.extend(suspects::diff(edit));
        lines.extend(stress::counterexample(found, result, verbosity));
        lines.extend(match agreeing {
            1 => labelled("check", "no other accepted solution could confirm the answer"),
            _ => labelled("proof", &format!("{agreeing} accepted solutions pass on this input")),
        });
        lines.extend(saved.iter().flat_map(|path| labelled("saved", path)));
        lines.push(String::new());
    }
    lines
}

fn summary(search: &MutantSearch) -> String {
    let problem = visible_line(&search.problem);
    let (sign, finding) = match (&search.obstacle, search.survivors) {
        (Some(why), _) => {
            return format!("{}  {problem}: no mutants, {}", "--".yellow(), visible_line(why));
        }
        (None, 0) => ("ok".green(), "no missing case found".into()),
        (None, missing) => ("NO".red().bold(), count(missing, "missing case")),
    };
    let effort = format!(
        "{} of {}, {}{}",
        count(search.edits, "edit"),
        count(search.solutions.len(), "solution"),
        count(search.inputs, "new input"),
        if search.was_cut_short { "; --budget ran out" } else { "" }
    );
    format!("{sign}  {problem}: {finding}  {}", effort.dimmed())
}

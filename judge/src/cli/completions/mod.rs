//! `judge completions`.
//!
//! The scripts know no command and no flag. On each Tab they hand the words back to `judge`, so
//! they offer the problems and cases of the moment, and never go stale. Paths and quoting are left
//! to the shell. (`clap_complete` can do the like only behind an unstable feature.)

use clap::{Arg, Command, CommandFactory};

use super::commands::{Cli, Shell, empty_request};
use crate::load::{Loader, Settings};
use crate::model::Comparison;
use crate::model::text::visible_line;

/// With no words, the script. Otherwise `paths` or `words`, and then a line of `WORD<tab>MEANING`
/// for each offer.
pub fn complete(shell: Shell, words: &[String]) -> String {
    let Some((current, before)) = words.split_last() else {
        return String::from(match shell {
            Shell::Bash => include_str!("judge.bash"),
            Shell::Zsh => include_str!("judge.zsh"),
            Shell::Fish => include_str!("judge.fish"),
            Shell::Powershell => include_str!("judge.ps1"),
        });
    };
    // Windows PowerShell drops an empty argument, so its script adds a letter to the last.
    let is_padded = matches!(shell, Shell::Powershell);
    let current = current.strip_suffix('_').filter(|_| is_padded).unwrap_or(current);
    let Offers { words, paths } = offers(before, current);
    let fitting = (words.into_iter())
        .filter(|(word, _)| word.starts_with(current) && *word == visible_line(word))
        .map(|(word, meaning)| format!("{word}\t{meaning}").trim_end().to_owned() + "\n");
    format!("{}\n{}", if paths { "paths" } else { "words" }, fitting.collect::<String>())
}

#[derive(Default)]
struct Offers {
    /// Each with its meaning, which may be empty.
    words: Vec<(String, String)>,
    /// Whether a path would do as well.
    paths: bool,
}

fn offers(before: &[String], current: &str) -> Offers {
    let mut root = Cli::command();
    root.build();
    // The command in force, the flag that waits for its value, and the words that are neither.
    let (mut command, mut pending, mut targets) = (&root, None::<&Arg>, Vec::new());
    for word in before {
        let is_first = targets.is_empty() && std::ptr::eq(command, &root);
        match root.find_subcommand(word).filter(|_| is_first) {
            _ if pending.take().is_some() => {}
            Some(named) => command = named,
            None if word.starts_with('-') => pending = flag_with_value(command, word),
            None => targets.push(word.as_str()),
        }
    }
    let target = targets.last().copied();
    if let Some(flag) = pending {
        return values(flag, target);
    }
    if let Some((name, _)) = current.split_once('=').filter(|_| current.starts_with("--")) {
        let words = flag_with_value(command, name).map(|flag| values(flag, target).words);
        let joined =
            words.into_iter().flatten().map(|(word, meaning)| (format!("{name}={word}"), meaning));
        return Offers { words: joined.collect(), paths: false };
    }
    let shown = || command.get_arguments().filter(|argument| !argument.is_hide_set());
    if current.starts_with('-') {
        let flags = shown()
            .filter_map(|flag| Some((format!("--{}", flag.get_long()?), meaning(flag.get_help()))));
        return Offers { words: flags.collect(), paths: false };
    }
    let takes_more = |argument: &&Arg| {
        targets.is_empty() || matches!(argument.get_action(), clap::ArgAction::Append)
    };
    let positional = shown().find(|argument| argument.is_positional()).filter(takes_more);
    let mut offers = positional.map(|argument| values(argument, None)).unwrap_or_default();
    let commands = command.get_subcommands().filter(|_| targets.is_empty());
    offers
        .words
        .extend(commands.map(|command| (command.get_name().into(), meaning(command.get_about()))));
    offers
}

fn flag_with_value<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let is_named = |flag: &&Arg| match word.strip_prefix("--") {
        Some(long) => flag.get_long() == Some(long),
        None => flag.get_short().is_some_and(|short| word == format!("-{short}")),
    };
    command.get_arguments().find(is_named).filter(|flag| flag.get_action().takes_values())
}

/// Broken settings only mean fewer offers: a Tab is no time for an error.
fn values(argument: &Arg, target: Option<&str>) -> Offers {
    let loaded = |list: &dyn Fn(Loader) -> Option<Vec<String>>| {
        empty_request().loader().ok().and_then(list).unwrap_or_default()
    };
    let kind = argument.get_value_names().and_then(<[_]>::first).map_or("", |name| name.as_str());
    let (words, paths): (Vec<String>, bool) = match kind {
        "TARGET" => (loaded(&problem_names), true),
        "ID" => (
            loaded(&|loader| {
                Some(loader.languages.all.iter().map(|known| known.id.clone()).collect())
            }),
            false,
        ),
        _ if argument.get_long() == Some("case") => {
            let cases = |loader: Loader| {
                let problem = loader.target(target).ok()?.problem;
                Some(problem.cases.iter().map(|case| case.name.clone()).collect())
            };
            (loaded(&cases), false)
        }
        "CHECKER" => (Comparison::NAMES.into_iter().map(Into::into).collect(), true),
        "FROM" => (vec!["brute".into(), "solution".into()], true),
        _ => {
            let known = argument.get_possible_values();
            (
                known.iter().map(|value| value.get_name().into()).collect(),
                ["PATH", "FILE", "DIR"].contains(&kind),
            )
        }
    };
    Offers { words: words.into_iter().map(|word| (word, String::new())).collect(), paths }
}

/// With their aliases, and without reading any case.
fn problem_names(loader: Loader) -> Option<Vec<String>> {
    let workspace = loader.workspace.as_ref()?;
    let names = workspace.names(&loader.languages).ok()?;
    let settings = names
        .iter()
        .flat_map(|name| Settings::read(&workspace.problems().join(name).join("problem.toml")));
    Some(names.iter().cloned().chain(settings.flat_map(|settings| settings.aliases)).collect())
}

/// The help, without the default at its end.
fn meaning(help: Option<&clap::builder::StyledStr>) -> String {
    let help = help.map(ToString::to_string).unwrap_or_default();
    help.split(['[', '\n']).next().unwrap_or_default().trim().to_owned()
}

//! Tells a command from a target of the same name.

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;
use clap::error::ErrorKind;

use super::commands::{Cli, Command, command_names, empty_request};
use super::flags::Output;
use super::help;
use crate::load::Target;

/// These words named a problem or a file before they were commands, and still do where there is one.
const LATER_COMMANDS: [&str; 7] = ["exec", "debug", "build", "spec", "locate", "score", "export"];

pub fn parse(mut arguments: Vec<OsString>) -> Cli {
    let as_run = [&arguments[..1], &["run".into()], &arguments[1..]].concat();
    let is_later = |word: &OsString| LATER_COMMANDS.iter().any(|later| word == later);
    // `judge debug -- a.cpp` is always the command, so that an editor can rely on it.
    let is_explicit =
        arguments.get(1).is_some_and(is_later) && arguments.iter().any(|it| it == "--");
    if arguments.iter().any(is_later) && !is_explicit && names_a_target(&as_run) {
        return parse_or_exit(&as_run);
    }
    if let Some(index) = misplaced_command(&arguments) {
        arguments[1..=index].rotate_right(1);
    }
    parse_or_exit(&arguments)
}

/// In `judge -j 1 verify`, the flag makes clap take the command for a target. What follows the
/// command may make no sense until it has been moved, so that is not looked at.
fn misplaced_command(arguments: &[OsString]) -> Option<usize> {
    let names = arguments.get(1)?.to_str()?.starts_with('-').then(command_names)?;
    let is_first_target = |index| {
        Cli::try_parse_from(&arguments[..=index])
            .is_ok_and(|it| it.run.targets.len() == 1 && arguments[index] == *it.run.targets[0])
    };
    (2..arguments.len()).find(|&index| {
        names.iter().any(|name| arguments[index] == **name) && is_first_target(index)
    })
}

/// The help is put together only when it is asked for, so an ordinary run does not pay for it.
fn parse_or_exit(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|error| {
        if error.kind() == ErrorKind::DisplayHelp {
            // This prints the help, and exits.
            help::command(arguments[1] == "help").get_matches_from(arguments);
        }
        error.exit()
    })
}

/// Whether the first target is the name of a later command, and there is such a thing to judge.
/// A folder that is merely called `build` is none.
fn names_a_target(as_run: &[OsString]) -> bool {
    let Ok(Cli { command: Some(Command::Run(run)), .. }) = Cli::try_parse_from(as_run) else {
        return false;
    };
    let Some(word) = run.targets.first().filter(|word| LATER_COMMANDS.contains(&word.as_str()))
    else {
        return false;
    };
    let mut request = empty_request();
    run.series.apply(&mut request, &mut Output::default());
    let targets = request.loader().and_then(|loader| loader.targets(std::slice::from_ref(word)));
    let is_real = |target: Target| {
        !Path::new(word).is_dir()
            || (!target.problem.cases.is_empty() && !target.solutions.is_empty())
    };
    targets.into_iter().flatten().flatten().any(is_real)
}

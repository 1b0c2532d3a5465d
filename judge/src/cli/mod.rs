//! The command line: one file for each command, and the exit codes.

mod add;
mod bundle;
mod clean;
mod completions;
mod diagnosis;
mod doctor;
mod exit;
mod generate;
mod judging;
mod list;
mod listen;
mod new;
mod output;
mod prepare;
mod report;
mod run;
mod series;
mod stress;
mod verify;
mod watch;

use std::env;
use std::ffi::OsString;
use std::io::{IsTerminal, stdout};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::build::{PRECOMPILE_FLAG, precompile};
use crate::sys::{HELPER_FLAG, serve, terminal};
use crate::ui::Verbosity;
use exit::Exit;

/// Will the online judge accept this file, and if not, why?
#[derive(Parser)]
#[command(name = "judge", version, args_conflicts_with_subcommands = true, after_help = run::EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Args,
    #[command(flatten)]
    style: Style,
}

#[derive(Subcommand)]
enum Command {
    /// Judge solutions (the default command)
    #[command(after_help = run::EXAMPLES)]
    Run(run::Args),
    List(list::Args),
    Verify(verify::Args),
    New(new::Args),
    Add(add::Args),
    Watch(watch::Args),
    Listen(listen::Args),
    Bundle(bundle::Args),
    Stress(stress::Args),
    Gen(generate::Args),
    Report(report::Args),
    Doctor(doctor::Args),
    Clean(clean::Args),
    Completions(completions::Args),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Display")]
struct Style {
    /// When to use colour; NO_COLOR is honoured
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Show more: every case, and all that a compiler said
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    verbose: bool,
    /// Show only what failed
    #[arg(short, long, global = true)]
    quiet: bool,
}

pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().collect();
    let outcome = match &arguments[..] {
        [_, flag, scratch] if flag == HELPER_FLAG => {
            serve(Path::new(scratch));
            Ok(Exit::Passed)
        }
        [_, flag, job] if flag == PRECOMPILE_FLAG => {
            precompile(&job.to_string_lossy()).map(|()| Exit::Passed)
        }
        _ => execute(parse(arguments)),
    };
    outcome.unwrap_or_else(|error| Exit::report(&error)).into()
}

fn parse(mut arguments: Vec<OsString>) -> Cli {
    let cli = Cli::parse_from(&arguments);
    // In `judge -j 1 verify`, the flag makes clap take the command for a target.
    let misplaced = cli.run.targets.first().filter(|word| command_names().contains(word));
    let Some(index) =
        misplaced.and_then(|word| arguments.iter().position(|argument| argument == &**word))
    else {
        return cli;
    };
    arguments[1..=index].rotate_right(1);
    Cli::parse_from(arguments)
}

fn command_names() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

fn execute(Cli { command, run, style }: Cli) -> Result<Exit> {
    terminal::exit_on_interrupt(Exit::Interrupted as i32)?;
    colored::control::set_override(match style.color {
        ColorChoice::Auto => {
            stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        }
        choice => choice == ColorChoice::Always,
    });
    let verbosity = match (style.quiet, style.verbose) {
        (true, _) => Verbosity::Quiet,
        (_, true) => Verbosity::Verbose,
        _ => Verbosity::Normal,
    };
    match command.unwrap_or(Command::Run(run)) {
        Command::Run(args) => args.execute(verbosity),
        Command::List(args) => args.execute(verbosity),
        Command::Verify(args) => args.execute(verbosity),
        Command::New(args) => args.execute(),
        Command::Add(args) => args.execute(),
        Command::Watch(args) => args.execute(verbosity),
        Command::Listen(args) => args.execute(),
        Command::Bundle(args) => args.execute(verbosity),
        Command::Stress(args) => args.execute(verbosity),
        Command::Gen(args) => args.execute(verbosity),
        Command::Report(args) => args.execute(verbosity),
        Command::Doctor(args) => args.execute(),
        Command::Clean(args) => args.execute(),
        Command::Completions(args) => args.execute(),
    }
}

//! From the arguments to the exit code.

use std::env;
use std::ffi::OsString;
use std::io::{IsTerminal, stdout};
use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::commands::{Cli, Command, empty_request};
use super::exit::Outcome;
use super::flags::Output;
use super::interpret::interpret;
use super::parse::parse;
use super::relay;
use crate::model::{Event, Events, Exit};
use crate::pipeline::{PRECOMPILE_FLAG, TESTER_FLAG, TOOL_FLAG, precompile};
use crate::sys;
use crate::ui::{Format, Ui};

pub fn main() {
    let arguments: Vec<OsString> = env::args_os().collect();
    match &arguments[..] {
        // Nobody listens to this process.
        [_, flag, job] if flag == PRECOMPILE_FLAG => _ = precompile(&job.to_string_lossy()),
        [_, flag, tool @ ..] if flag == TOOL_FLAG => process::exit(relay::host(tool)),
        [_, flag, tool @ ..] if flag == TESTER_FLAG => process::exit(relay::host_tester(tool)),
        [_] if env::var_os(relay::PORT_VARIABLE).is_some() => _ = relay::stand_in(),
        // `ExitCode` could not hold the code of a crash on Windows.
        _ => process::exit(execute(parse(arguments))),
    }
}

fn execute(Cli { command, run, style }: Cli) -> i32 {
    let has_colours = sys::terminal::enable_colours() && stdout().is_terminal();
    colored::control::set_override(style.uses_colour(has_colours));
    let (mut request, mut output) = (empty_request(), Output::default());
    let action = interpret(command.unwrap_or(Command::Run(run)), &mut request, &mut output);
    request.verbose = style.verbose;
    // Nobody would see it, unless a program reads the results.
    if style.quiet && output.format == Format::Terminal {
        request.settings.diagnose = Some(false);
    }

    let ui = Ui::new(output.format, style.verbosity());
    let listeners = Arc::new(Mutex::new((ui, Outcome::default())));
    let shared = listeners.clone();
    let events = Events::new(move |event| {
        let (ui, outcome) = &mut *lock(&shared);
        outcome.note(event);
        ui.show(event)
    });
    let work = || {
        sys::terminal::exit_on_interrupt(Exit::Interrupted as i32)?;
        lock(&listeners).0.add_files(&output.files)?;
        action(&request, &events)?;
        lock(&listeners).1.ensure_checked()
    };
    events.recover(work());
    let exit_code = lock(&listeners).1.exit;
    events.notify(Event::Ended { exit_code });
    lock(&listeners).1.passed_on.unwrap_or(exit_code as i32)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

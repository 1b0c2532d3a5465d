//! From the arguments to the exit code.

use std::env;
use std::ffi::OsString;
use std::io::{IsTerminal, stdout};
use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::ColorChoice;

use super::commands::{Cli, Command, empty_request};
use super::completions::complete;
use super::exit::Outcome;
use super::flags::Output;
use super::parse::parse;
use super::relay;
use crate::commands::{
    self, BundleOptions, GenOptions, LocateOptions, ScoreOptions, StressOptions, VerifyOptions,
};
use crate::model::{Event, Events, Exit, Objective};
use crate::pipeline::{PRECOMPILE_FLAG, Request, StopAfter, TESTER_FLAG, TOOL_FLAG, precompile};
use crate::sys;
use crate::ui::{Format, Ui, Verbosity};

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
    colored::control::set_override(match style.color {
        ColorChoice::Auto => {
            has_colours && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        }
        choice => choice == ColorChoice::Always,
    });
    let verbosity = match (style.quiet, style.verbose) {
        (true, _) => Verbosity::Quiet,
        (_, true) => Verbosity::Verbose,
        _ => Verbosity::Normal,
    };
    let (mut request, mut output) = (empty_request(), Output::default());
    let action = interpret(command.unwrap_or(Command::Run(run)), &mut request, &mut output);
    request.verbose = style.verbose;
    // Nobody would see it, unless a program reads the results.
    if style.quiet && output.format == Format::Terminal {
        request.settings.diagnose = Some(false);
    }

    let listeners = Arc::new(Mutex::new((Ui::new(output.format, verbosity), Outcome::default())));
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

type Action = Box<dyn FnOnce(&Request, &Events) -> anyhow::Result<()>>;

/// Fills in the request and the reports, and returns what the command does with them.
fn interpret(command: Command, request: &mut Request, output: &mut Output) -> Action {
    match command {
        Command::Run(args) => {
            request.targets = args.targets;
            args.series.apply(request, output);
            args.debugging.apply(request);
            Box::new(move |request, events| commands::run(args.save_output, request, events))
        }
        Command::Verify { targets, quick, audit, no_reuse, series, mutants } => {
            request.targets = targets;
            series.apply(request, output);
            if quick {
                request.stop_after = StopAfter::RequiredVerdict;
            }
            let options =
                VerifyOptions { reuses: !no_reuse, audits: audit, mutants: mutants.options() };
            Box::new(move |request, events| commands::verify(&options, request, events))
        }
        Command::Exec { case, solution } => {
            request.cases.extend(case);
            solution.apply(request, output);
            Box::new(commands::exec)
        }
        Command::Debug { target, case, judging } => {
            judging.apply(target, request);
            request.cases.extend(case);
            (request.settings.debug, output.format) = (Some(true), Format::Product);
            Box::new(commands::debug)
        }
        Command::Build { stream, solution } => {
            solution.apply(request, output);
            output.format = stream.format_or(Format::Product);
            Box::new(commands::build)
        }
        Command::List { target, stream } => {
            (request.targets, output.format) = (Vec::from_iter(target), stream.format());
            let is_for_program = output.format != Format::Terminal;
            Box::new(move |request, events| {
                commands::list(is_for_program || request.verbose, request, events)
            })
        }
        Command::New { names, template } => {
            (request.targets, request.settings.language) = (names, template.language);
            Box::new(commands::new)
        }
        Command::Add { target, name, answer, force, stream, judging } => {
            output.format = stream.format_or(Format::Terminal);
            judging.apply(target, request);
            Box::new(move |request, events| {
                commands::add(name.as_deref(), answer.as_deref(), force, request, events)
            })
        }
        Command::Watch { target, debugging, stream, judging, selection } => {
            judging.apply(target, request);
            debugging.apply(request);
            selection.apply(request);
            output.format = stream.format();
            Box::new(commands::watch)
        }
        Command::Listen { port, pattern, stream, template } => {
            request.settings.listen_pattern = pattern;
            request.settings.language = template.language;
            output.format = stream.format_or(Format::Terminal);
            Box::new(move |request, events| commands::listen(port, request, events))
        }
        Command::Bundle { target, output: file, copy, force, events, judging } => {
            judging.apply(target, request);
            output.format = if events { Format::Events } else { Format::Product };
            let options = BundleOptions { file, copy, force };
            Box::new(move |request, events| commands::bundle(&options, request, events))
        }
        Command::Stress(args) => {
            args.judging.apply(args.target, request);
            args.build.apply(request);
            args.diagnosis.apply(request);
            (request.cases, output.format) = (Vec::from_iter(args.case), args.stream.format());
            let inputs = GenOptions {
                size: args.size,
                max: args.max,
                save: args.save,
                ..args.inputs.options()
            };
            let (reference, runs) = (args.brute, args.runs.map(|runs| runs as usize));
            let options = StressOptions {
                inputs,
                reference,
                runs,
                budget: args.budget,
                shrink_budget: args.shrink_budget,
            };
            Box::new(move |request, events| commands::stress(&options, request, events))
        }
        Command::Export { target, format, output: path } => {
            request.targets = Vec::from_iter(target);
            Box::new(move |request, events| commands::export(&format, &path, request, events))
        }
        Command::Spec { target, statement, save, tests } => {
            (request.targets, request.tests) = (Vec::from_iter(target), tests);
            output.format = Format::Product;
            Box::new(move |request, events| {
                commands::spec(statement.as_deref(), save, request, events)
            })
        }
        Command::Locate { target, brute, budget, diagnosis, stream, inputs, judging } => {
            judging.apply(target, request);
            diagnosis.apply(request);
            output.format = stream.format();
            let GenOptions { roles, seed, .. } = inputs.options();
            let options = LocateOptions { roles, reference: brute, seed, budget };
            Box::new(move |request, events| commands::locate(&options, request, events))
        }
        Command::Score(args) => {
            request.targets = args.targets;
            args.series.apply(request, output);
            let objective = (args.minimize.then_some(Objective::Minimize))
                .or(args.maximize.then_some(Objective::Maximize));
            let options = ScoreOptions { objective, seeds: args.seeds };
            Box::new(move |request, events| match args.history || args.source.is_some() {
                true => commands::score_history(args.source, objective, request, events),
                false => commands::score(&options, request, events),
            })
        }
        Command::Gen { target, plan: true, save, .. } => {
            request.targets.extend(target);
            Box::new(move |request, events| commands::make_tests(save, request, events))
        }
        Command::Gen { target, size, max, count, save, inputs, .. } => {
            request.targets.extend(target);
            let options = GenOptions { size: Some(size), max, save, ..inputs.options() };
            Box::new(move |request, events| commands::generate(options, count, request, events))
        }
        Command::Report { files, reports } => {
            *output = reports.output();
            Box::new(move |_, events| commands::report(&files, events))
        }
        Command::Doctor => Box::new(commands::doctor),
        Command::Clean => Box::new(commands::clean),
        Command::Completions { shell, words } => Box::new(move |_, events| {
            events.send(Event::Output(complete(shell, &words).as_bytes()))
        }),
    }
}

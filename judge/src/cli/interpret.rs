//! What each command asks for, and which function does it.

use super::commands::Command;
use super::completions::complete;
use super::flags::Output;
use crate::commands::{
    self, BundleOptions, GenOptions, LocateOptions, ScoreOptions, StressOptions, VerifyOptions,
};
use crate::model::{Event, Events, Objective};
use crate::pipeline::{Request, StopAfter};
use crate::ui::Format;

type Action = Box<dyn FnOnce(&Request, &Events) -> anyhow::Result<()>>;

/// Fills in the request and the reports, and returns what the command does with them.
pub fn interpret(command: Command, request: &mut Request, output: &mut Output) -> Action {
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

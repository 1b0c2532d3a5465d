//! The flags of every command that runs solutions, and what they set up.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::exit::{Exit, Outcome};
use crate::build::Builder;
use crate::engine::{Engine, StopAfter, Task};
use crate::load::{self, CheckerChoice, Loader, PROFILES, Settings, Target};
use crate::model::{Expectation, Problem, Protocol, parse_size, parse_time, usage};
use crate::sys::{self, Cancel, Isolation};
use crate::ui::console;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// Take the cases from this folder or zip
    #[arg(short = 'd', long, value_name = "PATH")]
    pub tests: Option<PathBuf>,
    /// CPU time for each case: 2, 1.5s or 500ms [default: 2]
    #[arg(short, long, value_name = "SECONDS", value_parser = keeping_text(parse_time))]
    time_limit: Option<Typed<Duration>>,
    /// Memory for each case: 256 or 1G [default: 256]
    #[arg(short, long, value_name = "MB", value_parser = keeping_text(parse_size))]
    memory_limit: Option<Typed<u64>>,
    /// Programs to run at once [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// lines, tokens, caseless, exact, float:EPS or a program's path [default: lines]
    #[arg(long, value_parser = keeping_text(str::parse::<CheckerChoice>))]
    checker: Option<Typed<CheckerChoice>>,
    /// The program that the solution talks to
    #[arg(long, value_name = "PATH")]
    interactor: Option<String>,
    /// How a checker or an interactor is called [default: testlib]
    #[arg(long, value_parser = one_of::<Protocol>(&["testlib", "kattis"]))]
    protocol: Option<Typed<Protocol>>,
    /// The file that the solution reads instead of stdin
    #[arg(long, value_name = "NAME", value_parser = Problem::stream_file_name)]
    input_file: Option<String>,
    /// The file that the solution writes instead of stdout
    #[arg(long, value_name = "NAME", value_parser = Problem::stream_file_name)]
    output_file: Option<String>,
    /// Build with this judge's flags and stack (Codeforces and AtCoder: from third-party copies, which may be out of date)
    #[arg(long, value_parser = PROFILES)]
    profile: Option<String>,
    /// The language to prefer where there is a choice, such as pypy or cpp
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
    /// Keep programs from your files, processes and network [default: auto]
    #[arg(long, value_name = "MODE", value_parser = one_of::<Isolation>(&["auto", "off", "required"]))]
    isolation: Option<Typed<Isolation>>,
}

/// A value, and how the user wrote it.
type Typed<T> = (T, String);

fn keeping_text<T>(parse: fn(&str) -> Result<T>) -> impl Fn(&str) -> Result<Typed<T>> + Clone {
    move |text| Ok((parse(text)?, text.to_owned()))
}

fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&str],
) -> impl TypedValueParser<Value = Typed<T>> {
    PossibleValuesParser::new(names).try_map(|name| {
        T::deserialize(name.as_str().into_deserializer())
            .map(|value| (value, name))
            .map_err(|error: value::Error| error)
    })
}

impl Judging {
    pub fn loader(&self) -> Result<Loader> {
        fn value<T: Clone>(typed: &Option<Typed<T>>) -> Option<T> {
            typed.as_ref().map(|(value, _)| value.clone())
        }
        let flags = Settings {
            time_limit: value(&self.time_limit),
            memory_limit: value(&self.memory_limit),
            checker: value(&self.checker),
            interactor: self.interactor.as_ref().map(PathBuf::from),
            protocol: value(&self.protocol),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            profile: self.profile.clone(),
            language: self.language.clone(),
            isolation: value(&self.isolation),
            ..Settings::default()
        };
        let mut loader = Loader::new(flags, self.tests.clone())?;
        loader.other_words = super::command_names;
        Ok(loader)
    }

    /// Says once what this machine cannot isolate.
    pub fn engine(&self, loader: &Loader) -> Result<Engine> {
        let isolation = loader.settings.isolation.unwrap_or_default();
        match (isolation, sys::isolation_gaps().join("; ")) {
            (Isolation::Off, _) => {}
            (_, gaps) if gaps.is_empty() => {}
            (Isolation::Auto, gaps) => {
                console::warn(&format!("{gaps} (`--isolation off` hides this)"))
            }
            (Isolation::Required, gaps) => return Err(usage!("isolation is required, but {gaps}")),
        }
        let jobs = self
            .jobs
            .map_or_else(|| thread::available_parallelism().map_or(1, NonZero::get), usize::from);
        Ok(Engine::new(Builder::new(loader.cache.clone(), isolation, Cancel::default()), jobs))
    }

    /// The command that judges `task` again, under the same flags.
    pub fn again(&self, target: &Target, task: &Task, loader: &Loader) -> String {
        fn text<T>(typed: &Option<Typed<T>>) -> Option<&str> {
            typed.as_ref().map(|(_, text)| &**text)
        }
        let (name, solution) = (&task.problem.name, &task.solution);
        let in_workspace = || {
            loader.workspace.as_ref().and_then(|workspace| workspace.owner(&solution.program.path))
        };
        let is_main = matches!(&target.solutions[..], [main] if main.name == solution.name && main.expectation == Expectation::ACCEPTED);
        let word = match target.is_whole() && is_main && in_workspace().as_ref() == Some(name) {
            true => name.clone(),
            false => solution.program.path.display().to_string(),
        };
        let flags = [
            ("--tests", self.tests.as_deref().and_then(Path::to_str)),
            ("-t", text(&self.time_limit)),
            ("-m", text(&self.memory_limit)),
            ("--checker", text(&self.checker)),
            ("--interactor", self.interactor.as_deref()),
            ("--protocol", text(&self.protocol)),
            ("--input-file", self.input_file.as_deref()),
            ("--output-file", self.output_file.as_deref()),
            ("--profile", self.profile.as_deref()),
            ("--language", self.language.as_deref()),
            ("--isolation", text(&self.isolation)),
        ];
        let command = super::command_names().contains(&word).then_some("run");
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag, value?])).flatten();
        shlex::try_join(["judge"].into_iter().chain(command).chain([&*word]).chain(flags))
            .unwrap_or_default()
    }
}

/// Which cases to run, for the commands that run stored ones.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Cases")]
pub struct Selection {
    /// Only the cases or groups that match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop at the first failure
    #[arg(long, conflicts_with = "all")]
    fail_fast: bool,
    /// Never stop [default: stop after three time-outs]
    #[arg(short, long)]
    all: bool,
}

impl Selection {
    pub fn stop_after(&self) -> StopAfter {
        match (self.fail_fast, self.all) {
            (true, _) => StopAfter::FirstFailure,
            (_, true) => StopAfter::Nothing,
            _ => StopAfter::ThreeTimeOuts,
        }
    }

    /// Narrows the targets to the chosen cases. One with nothing to judge is reported and left
    /// out, so that it does not hold up the others.
    pub fn apply(&self, targets: Vec<Result<Target>>, outcome: &mut Outcome) -> Vec<Target> {
        let narrow = |mut target: Target| {
            target.problem.warnings.iter().for_each(|warning| console::warn(warning));
            let Problem { name, tests, folder, .. } = &*target.problem;
            if let (Some(interactor), []) =
                (&target.problem.rules.interactor, &target.problem.cases[..])
            {
                return Err(usage!(
                    "{name} is interactive and has no cases; it takes the interactor {} and an input for that, such as {}",
                    interactor.program.path.display(),
                    tests.join("1.in").display()
                ));
            }
            if target.problem.cases.is_empty() {
                return Err(usage!(
                    "{name} has no cases; put 1.in and 1.out in {}, or point --tests at them",
                    tests.display()
                ));
            }
            if target.solutions.is_empty()
                && target.problem.solutions.is_empty()
                && target.problem.trust.is_trusted()
            {
                return Err(usage!("{name} has no solution; put one in {}", folder.display()));
            }
            if !self.cases.is_empty() {
                let problem = Arc::make_mut(&mut target.problem);
                let chosen = load::select(problem, &self.cases)?;
                let all = std::mem::replace(&mut problem.cases, chosen);
                if let Some(timing) = &mut problem.timing {
                    timing.cases.get_or_insert(all);
                }
            }
            Ok(target)
        };
        targets
            .into_iter()
            .filter_map(|target| {
                target.and_then(narrow).map_err(|error| outcome.raise(Exit::report(&error))).ok()
            })
            .collect()
    }
}

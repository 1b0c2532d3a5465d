//! The flags that several commands share, and what they ask for.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, ColorChoice, Command, FromArgMatches, value_parser};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::commands::{GenOptions, MutantOptions};
use crate::load::{CheckerChoice, PROFILES, RoleFlags, Settings};
use crate::model::{Problem, Protocol, parse_size, parse_time};
use crate::pipeline::{Partition, Request, StopAfter};
use crate::sys::Isolation;
use crate::ui::{FILE_REPORTS, FileReport, Format, Verbosity};

#[derive(clap::Args)]
#[command(next_help_heading = "Display")]
pub struct Style {
    /// When to use colour; NO_COLOR is honoured
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Show more: every case, and all that a compiler said
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    pub verbose: bool,
    /// Show only what failed
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

impl Style {
    pub fn uses_colour(&self, terminal_has_colours: bool) -> bool {
        let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        match self.color {
            ColorChoice::Auto => terminal_has_colours && !is_refused,
            choice => choice == ColorChoice::Always,
        }
    }

    pub fn verbosity(&self) -> Verbosity {
        match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// A folder, zip or package of cases, or one input
    #[arg(short = 'd', long, value_name = "PATH")]
    tests: Option<PathBuf>,
    /// CPU time per case, as 1.5 or 500ms [default: 2]
    #[arg(short, long, value_name = "SECONDS", value_parser = keeping_text(parse_time))]
    time_limit: Option<Typed<Duration>>,
    /// Memory per case, as 512 or 1G [default: 256]
    #[arg(short, long, value_name = "MB", value_parser = keeping_text(parse_size))]
    memory_limit: Option<Typed<u64>>,
    /// Programs to run at once [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// lines (the default), trimmed, tokens, caseless, exact, float:EPS, unordered, none or a path
    #[arg(long, value_parser = keeping_text(str::parse::<CheckerChoice>))]
    checker: Option<Typed<CheckerChoice>>,
    /// The program that the solution talks to
    #[arg(long, value_name = "PATH")]
    interactor: Option<String>,
    /// How a checker or an interactor is called [default: testlib]
    #[arg(long, value_parser = one_of::<Protocol>(&["testlib", "kattis", "cph", "cms"]))]
    protocol: Option<Typed<Protocol>>,
    /// The file that the solution reads instead of stdin
    #[arg(long, value_name = "NAME", value_parser = Problem::stream_file_name)]
    input_file: Option<String>,
    /// The file that the solution writes instead of stdout
    #[arg(long, value_name = "NAME", value_parser = Problem::stream_file_name)]
    output_file: Option<String>,
    /// Build with this online judge's flags and stack size. Those of Codeforces and AtCoder come from third-party copies, which may be out of date
    #[arg(long, value_parser = PROFILES)]
    profile: Option<String>,
    /// The language to prefer where there is a choice, such as pypy or cpp
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
    /// Keep programs away from your files, processes and network [default: auto]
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
    pub fn apply(self, target: Option<String>, request: &mut Request) {
        fn text<T>(typed: &Option<Typed<T>>) -> Option<&str> {
            typed.as_ref().map(|(_, text)| &**text)
        }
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
        let given = flags.into_iter().filter_map(|(flag, value)| Some([flag, value?]));
        request.flags.extend(given.flatten().map(String::from));
        request.targets.extend(target);
        (request.tests, request.jobs) = (self.tests, self.jobs.map(usize::from));
        request.settings = Settings {
            time_limit: self.time_limit.unzip().0,
            memory_limit: self.memory_limit.unzip().0,
            checker: self.checker.unzip().0,
            interactor: self.interactor.map(PathBuf::from),
            protocol: self.protocol.unzip().0,
            input_file: self.input_file,
            output_file: self.output_file,
            profile: self.profile,
            language: self.language,
            isolation: self.isolation.unzip().0,
            ..std::mem::take(&mut request.settings)
        };
    }
}

// Which of the stored cases to run.
#[derive(clap::Args)]
#[command(next_help_heading = "Cases")]
pub struct Selection {
    /// Run only the cases or groups that match
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop at the first failure
    #[arg(long, conflicts_with = "all")]
    fail_fast: bool,
    /// Run every case [default: stop after three time-outs]
    #[arg(short, long)]
    all: bool,
}

impl Selection {
    pub fn apply(self, request: &mut Request) {
        request.cases = self.cases;
        request.stop_after = match (self.fail_fast, self.all) {
            (true, _) => StopAfter::FirstFailure,
            (_, true) => StopAfter::Nothing,
            _ => StopAfter::ThreeTimeOuts,
        };
    }
}

// Of the commands that judge any number of solutions.
#[derive(clap::Args)]
pub struct Series {
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reports: Reports,
    /// Judge only share M of N; `judge report` merges the results
    #[arg(long, value_name = "M/N", help_heading = "Long runs")]
    partition: Option<Partition>,
    /// Keep the results in this file, and reuse those that are still valid
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    resume: Option<PathBuf>,
}

impl Series {
    pub fn apply(self, request: &mut Request, output: &mut Output) {
        self.judging.apply(None, request);
        self.selection.apply(request);
        (request.partition, request.resume, *output) =
            (self.partition, self.resume, self.reports.output());
    }
}

#[derive(clap::Args)]
pub struct DiagnosisFlags {
    /// After RE or WA, do not run the case again with sanitizers and overflow checks
    #[arg(long)]
    no_diagnose: bool,
}

impl DiagnosisFlags {
    pub fn apply(self, request: &mut Request) {
        request.settings.diagnose = self.no_diagnose.then_some(false);
    }
}

#[derive(clap::Args)]
pub struct LocalBuild {
    /// Build with LOCAL defined, and with sanitizers
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    debug: Option<bool>,
}

impl LocalBuild {
    pub fn apply(self, request: &mut Request) {
        request.settings.debug = self.debug;
        request
            .flags
            .extend(self.debug.map(|on| if on { "--debug" } else { "--debug=false" }.into()));
    }
}

// Of the commands that build a solution and do not judge it.
#[derive(clap::Args)]
pub struct OneSolution {
    /// A problem or a source file [default: this folder's problem]
    target: Option<String>,
    #[command(flatten)]
    build: LocalBuild,
    #[command(flatten)]
    judging: Judging,
}

impl OneSolution {
    pub fn apply(self, request: &mut Request, output: &mut Output) {
        self.judging.apply(self.target, request);
        self.build.apply(request);
        output.format = Format::Product;
    }
}

// What helps to find a bug.
#[derive(clap::Args)]
#[command(next_help_heading = "Debugging")]
pub struct Debugging {
    #[command(flatten)]
    build: LocalBuild,
    /// Show the whole stderr of every case
    #[arg(long)]
    stderr: bool,
    #[command(flatten)]
    diagnosis: DiagnosisFlags,
}

impl Debugging {
    pub fn apply(self, request: &mut Request) {
        self.build.apply(request);
        self.diagnosis.apply(request);
        request.stderr = self.stderr;
    }
}

#[derive(clap::Args)]
pub struct Template {
    /// The language, such as cpp or pypy [default: that of your template, else rust]
    #[arg(short, long, value_name = "ID")]
    pub language: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Inputs")]
pub struct Inputs {
    /// A program that is run as `gen SEED SIZE`, or a .spec [default: gen.*, else input.spec]
    #[arg(long = "gen", value_name = "PATH")]
    generator: Option<PathBuf>,
    /// A program that exits with 0 on a valid input, or a .spec [default: validator.*]
    #[arg(long, value_name = "PATH")]
    validator: Option<PathBuf>,
    /// The statement, to infer a spec from if there is no generator; `-` is stdin [default: statement.*]
    #[arg(long, value_name = "FILE", conflicts_with = "generator")]
    statement: Option<PathBuf>,
    /// The seed of the first input
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Inputs {
    pub fn options(self) -> GenOptions {
        let Self { generator, validator, statement, seed } = self;
        let roles = RoleFlags { generator, validator, statement };
        GenOptions { roles, seed, size: None, max: false, save: None }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Weak tests")]
pub struct MutantFlags {
    /// Look for wrong solutions that pass every case
    #[arg(long, conflicts_with_all = ["partition", "cases"])]
    mutants: bool,
    /// With --mutants, add cases that reject them
    #[arg(long, requires = "mutants")]
    save: bool,
    /// Stop looking after about this long on each problem
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_time, requires = "mutants")]
    budget: Duration,
}

impl MutantFlags {
    pub fn options(self) -> Option<MutantOptions> {
        self.mutants.then_some(MutantOptions { save: self.save, budget: self.budget })
    }
}

#[derive(clap::Args)]
pub struct Stream {
    /// Print one line of JSON for each result, and nothing else, on stdout
    #[arg(long)]
    json: bool,
    /// Print each event as a line of JSON, as it happens
    #[arg(long, conflicts_with = "json")]
    events: bool,
}

impl Stream {
    pub fn format(&self) -> Format {
        match (self.json, self.events) {
            (true, _) => Format::Json,
            (_, true) => Format::Events,
            _ => Format::Terminal,
        }
    }
}

// Of the commands that have no `--json`.
#[derive(clap::Args)]
pub struct EventStream {
    /// Print each event as a line of JSON, as it happens
    #[arg(long)]
    events: bool,
}

impl EventStream {
    pub fn format_or(&self, usual: Format) -> Format {
        if self.events { Format::Events } else { usual }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    #[command(flatten)]
    stream: Stream,
    #[command(flatten)]
    files: Output,
}

impl Reports {
    pub fn output(self) -> Output {
        Output { format: self.stream.format(), ..self.files }
    }
}

/// Where the events go. As flags, it is one for each of the reports that write a file.
#[derive(Default)]
pub struct Output {
    pub format: Format,
    pub files: Vec<(&'static FileReport, PathBuf)>,
}

impl clap::Args for Output {
    fn augment_args(command: Command) -> Command {
        command.args(FILE_REPORTS.iter().map(|&FileReport { flag, help, .. }| {
            Arg::new(flag)
                .long(flag)
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .help(help)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Output {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let chosen =
            |report: &'static FileReport| Some((report, matches.get_one(report.flag).cloned()?));
        Ok(Self { files: FILE_REPORTS.iter().filter_map(chosen).collect(), ..Self::default() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|output| *self = output)
    }
}

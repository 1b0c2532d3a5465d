//! The commands and their own flags.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum, value_parser};

use super::flags::{
    Debugging, DiagnosisFlags, EventStream, Inputs, Judging, LocalBuild, MutantFlags, OneSolution,
    Reports, Selection, Series, Stream, Style, Template,
};
use crate::commands::{ExportFormat, RunChoice};
use crate::load::Settings;
use crate::model::parse_time;
use crate::pipeline::Request;

/// Generators read their SIZE into 32 bits.
const MAX_SIZE: u64 = 1_000_000_000;

/// Will the online judge accept this file, and if not, why?
#[derive(Parser)]
#[command(name = "judge", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    pub style: Style,
}

pub fn command_names() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

/// The request of a command with no flags. Only commands that have `--debug` obey that setting.
pub fn empty_request() -> Request {
    let settings = Settings { debug: Some(false), ..Settings::default() };
    let (targets, tests, jobs, cases, stop_after, stderr, verbose, partition, resume, flags) =
        Default::default();
    Request {
        targets,
        settings,
        tests,
        jobs,
        cases,
        stop_after,
        stderr,
        verbose,
        partition,
        resume,
        flags,
        commands: command_names,
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Judge solutions (the default command)
    Run(RunArgs),
    /// Run a solution on this terminal, with no verdict
    Exec {
        /// Feed it the input of this case
        #[arg(long, value_name = "NAME")]
        case: Option<String>,
        #[command(flatten)]
        solution: OneSolution,
    },
    /// Open a failing case in gdb, lldb or pdb
    Debug {
        /// A problem or a source file [default: this folder's problem]
        target: Option<String>,
        /// The case to open [default: the first that fails]
        #[arg(long, value_name = "NAME")]
        case: Option<String>,
        #[command(flatten)]
        judging: Judging,
    },
    /// Build a solution, and print the path of its executable
    Build {
        #[command(flatten)]
        stream: EventStream,
        #[command(flatten)]
        solution: OneSolution,
    },
    /// Show the problems and their limits, or the cases of one
    List {
        /// A problem or a source file [default: list the problems]
        target: Option<String>,
        #[command(flatten)]
        stream: Stream,
    },
    /// Check a problem's inputs, and the verdict of each solution
    Verify {
        /// A problem or a package [default: this folder's problem, else all]
        #[arg(value_name = "TARGET")]
        targets: Vec<String>,
        /// Stop each solution as soon as it meets its label
        #[arg(long, conflicts_with_all = ["all", "fail_fast"])]
        quick: bool,
        /// Also check the cases, the validators and the checker
        #[arg(long, conflicts_with_all = ["partition", "cases"])]
        audit: bool,
        /// Run everything, even what no edit has touched since the last time
        #[arg(long)]
        no_reuse: bool,
        #[command(flatten)]
        series: Series,
        #[command(flatten)]
        mutants: MutantFlags,
    },
    /// Start problems from a template
    New {
        /// The name of a problem; an extension chooses its language
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        #[command(flatten)]
        template: Template,
    },
    /// Add a case that you type or pipe in
    Add {
        /// A problem or a source file [default: this folder's problem]
        target: Option<String>,
        /// What to call the case [default: test-1, test-2 and so on]
        #[arg(long)]
        name: Option<String>,
        /// Take the answer from `brute`, from `solution` or from this file [default: ask, on a terminal]
        #[arg(long, value_name = "FROM")]
        answer: Option<String>,
        /// Store the input even if it is empty, or is a case already
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        stream: EventStream,
        #[command(flatten)]
        judging: Judging,
    },
    /// Judge again on every save
    Watch {
        /// A problem or a source file [default: this folder's problem, else the last one saved]
        target: Option<String>,
        #[command(flatten)]
        stream: Stream,
        #[command(flatten)]
        debugging: Debugging,
        #[command(flatten)]
        judging: Judging,
        #[command(flatten)]
        selection: Selection,
    },
    /// Receive problems and their samples from your browser
    Listen {
        /// The port on localhost [default: the first free one that the extension posts to]
        #[arg(long)]
        port: Option<u16>,
        /// Where to put each problem, such as {judge}/{contest}/{problem}
        #[arg(long)]
        pattern: Option<String>,
        #[command(flatten)]
        stream: EventStream,
        #[command(flatten)]
        template: Template,
    },
    /// Make one file to submit, with your library in it
    Bundle {
        /// A problem or a source file [default: this folder's problem]
        target: Option<String>,
        /// Write to this file, which must be new or an earlier bundle [default: stdout]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Put it on the clipboard, also over ssh
        #[arg(long)]
        copy: bool,
        /// Write the bundle even if it fails
        #[arg(long)]
        force: bool,
        /// Print each event as a line of JSON, as it happens
        #[arg(long, requires = "output")]
        events: bool,
        #[command(flatten)]
        judging: Judging,
    },
    /// Find an input that breaks a solution, and shrink it
    Stress(StressArgs),
    /// Infer an input.spec from the cases and the statement
    Spec {
        /// A problem, a source file or a package [default: this folder's problem]
        target: Option<String>,
        /// The statement as text, HTML, Markdown or LaTeX; `-` is stdin [default: statement.*]
        #[arg(long, value_name = "FILE")]
        statement: Option<PathBuf>,
        /// Write it to the problem's input.spec, which must be new
        #[arg(long)]
        save: bool,
        /// Take the cases from this folder, zip or package, or only this one input
        #[arg(short = 'd', long, value_name = "PATH")]
        tests: Option<PathBuf>,
    },
    /// Write a problem as a package for a contest system
    Export {
        /// A problem or a package [default: this folder's problem]
        target: Option<String>,
        /// The system's format; icpc is version 2025-09
        #[arg(long, value_name = "FORMAT", value_parser = ExportFormat::NAMES.map(|(name, _)| name))]
        format: String,
        /// The folder or .zip to write, which must be new
        #[arg(short, long, value_name = "PATH")]
        output: PathBuf,
    },
    /// Find the line at fault, and a small edit that fixes it
    Locate {
        /// A problem or a source file in C, C++, Rust or Python [default: this folder's problem]
        target: Option<String>,
        /// The solution to compare with [default: brute.*, else another accepted solution]
        #[arg(long, value_name = "PATH")]
        brute: Option<PathBuf>,
        /// Stop searching after this long
        #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_time)]
        budget: Duration,
        #[command(flatten)]
        diagnosis: DiagnosisFlags,
        #[command(flatten)]
        stream: Stream,
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        judging: Judging,
    },
    /// Score and compare solutions of a heuristic problem
    Score(ScoreArgs),
    /// Print or save generated inputs
    Gen {
        /// A problem, a solution or a spec [default: this folder's problem]
        target: Option<String>,
        /// About how large the counts in the input are
        #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u64).range(1..=MAX_SIZE), conflicts_with = "max")]
        size: u64,
        /// Make an input as large as the problem allows
        #[arg(long)]
        max: bool,
        /// How many inputs to save, each with the next seed
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=10_000), requires = "save")]
        count: u64,
        /// Make all the cases of a tests.plan or a package
        #[arg(long, conflicts_with_all = ["size", "max", "count", "generator", "validator", "statement", "seed"])]
        plan: bool,
        /// Write gen-N.in in this folder instead of printing
        #[arg(long, value_name = "DIR")]
        save: Option<PathBuf>,
        #[command(flatten)]
        inputs: Inputs,
    },
    /// Merge the results of several runs into one report
    Report {
        /// What --json printed or --resume kept; `-` is stdin
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        reports: Reports,
    },
    /// Show the compilers found, and what this machine can enforce
    Doctor,
    /// Empty the cache of builds; your own files stay as they are
    Clean,
    /// Print a script for Tab completion
    Completions {
        /// The shell that will run it
        shell: Shell,
        /// From the scripts: the words after `judge`, up to the one under the cursor.
        #[arg(last = true, hide = true)]
        words: Vec<String>,
    },
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
    Powershell,
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// A source file, an executable, a problem, a package, or with -d a folder of submissions [default: this folder's problem, else all]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Keep each case's whole output and its stderr in this new or empty folder
    #[arg(long, value_name = "DIR", conflicts_with = "resume")]
    pub save_output: Option<PathBuf>,
    #[command(flatten)]
    pub debugging: Debugging,
    #[command(flatten)]
    pub series: Series,
}

#[derive(clap::Args)]
pub struct StressArgs {
    /// A problem, a source file or an executable [default: this folder's problem]
    pub target: Option<String>,
    /// The solution to compare with [default: brute.*, else another accepted solution]
    #[arg(long, value_name = "PATH", conflicts_with = "max")]
    pub brute: Option<PathBuf>,
    /// Stop after this many inputs [default: 40 with --max]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub runs: Option<u32>,
    /// Stop after this long [default: 10, unless --runs is given]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    pub budget: Option<Duration>,
    /// The largest size to grow to [default: 100 for a generator, 1000000 for a spec]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_SIZE))]
    pub size: Option<u64>,
    /// Test time and memory on the largest inputs
    #[arg(long)]
    pub max: bool,
    /// Shrink this stored case instead of searching
    #[arg(long, value_name = "NAME", conflicts_with_all = ["max", "runs", "budget", "size", "seed"])]
    pub case: Option<String>,
    /// Stop shrinking after this long; 0 does not shrink
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = time_or_zero, conflicts_with = "max")]
    pub shrink_budget: Duration,
    /// Save the input that it finds in this folder
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub build: LocalBuild,
    #[command(flatten)]
    pub diagnosis: DiagnosisFlags,
    #[command(flatten)]
    pub stream: Stream,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(clap::Args)]
pub struct ScoreArgs {
    /// The solutions, all of one problem [default: those in this folder]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Lower scores are better; later runs remember it
    #[arg(long, conflicts_with = "maximize")]
    pub minimize: bool,
    /// Higher scores are better (the default)
    #[arg(long)]
    pub maximize: bool,
    /// Make N inputs with the generator in tools/
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), conflicts_with = "tests")]
    pub seeds: Option<u32>,
    /// List the earlier runs, and run nothing
    #[arg(long, conflicts_with_all = ["seeds", "partition", "resume", "junit"])]
    pub history: bool,
    /// Print the source of an earlier run: `best`, or its number
    #[arg(long, value_name = "RUN", conflicts_with_all = ["history", "seeds", "partition", "resume", "json", "events", "html", "junit"])]
    pub source: Option<RunChoice>,
    #[command(flatten)]
    pub series: Series,
}

fn time_or_zero(text: &str) -> Result<Duration> {
    if text == "0" { Ok(Duration::ZERO) } else { parse_time(text) }
}

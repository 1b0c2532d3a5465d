//! The commands and their own flags, as `--help` shows them.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};

use super::flags::{
    Debugging, DiagnosisFlags, EventStream, Inputs, Judging, LocalBuild, MutantFlags, OneSolution,
    Reports, Selection, Series, Stream, Template,
};
use crate::commands::ExportFormat;
use crate::commands::RunChoice;
use crate::load::Settings;
use crate::model::parse_time;
use crate::pipeline::Request;

/// Generators read their SIZE into 32 bits.
const MAX_SIZE: u64 = 1_000_000_000;

const EXAMPLES: &str = "Examples:
  judge bingo                          a problem of this workspace
  judge sol.cpp                        a file, on the cases beside it
  judge sol.py -d tests.zip -t 1       on these cases, with one second for each
  judge class -d tests --html r.html   every submission in a folder, and a page of results";

/// Will the online judge accept this file, and if not, why?
#[derive(Parser)]
#[command(name = "judge", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    pub style: Style,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Display")]
pub struct Style {
    /// When to use colour; NO_COLOR is honoured
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// Show more: every case, and all that a compiler said
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    pub verbose: bool,
    /// Show only what failed
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

pub fn command_names() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

/// That of a command with no flags. Only those that have `--debug` heed its setting.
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
    #[command(after_help = EXAMPLES)]
    Run(RunArgs),
    /// Build a solution and run it on this terminal, unjudged
    #[command(after_help = "Examples:
  judge exec a                    type the input
  judge exec a.cpp < in.txt       or take it from a file or a pipe
  judge exec a --case 2 --debug   the local build, on a stored input")]
    Exec {
        /// Feed it the input of this case
        #[arg(long, value_name = "NAME")]
        case: Option<String>,
        #[command(flatten)]
        solution: OneSolution,
    },
    /// Open a failing case in gdb, lldb or pdb
    #[command(after_help = "Examples:
  judge debug a            the first failing case, stopped at the crash or at main
  judge debug a --case 2   that case")]
    Debug {
        /// A problem or a source file [default: the problem you stand in]
        target: Option<String>,
        /// The case to open [default: the first that fails]
        #[arg(long, value_name = "NAME")]
        case: Option<String>,
        #[command(flatten)]
        judging: Judging,
    },
    /// Build a solution, and print the path of its executable
    #[command(after_help = "Examples:
  judge build a --debug                       the local build
  valgrind \"$(judge build a.cpp)\" < in.txt   hand it to another tool")]
    Build {
        #[command(flatten)]
        stream: EventStream,
        #[command(flatten)]
        solution: OneSolution,
    },
    /// Show the problems and their limits, or the cases of one
    #[command(after_help = "Examples:
  judge list           a table
  judge list -q        only the names
  judge list sol.cpp   the cases of a file, and where they are")]
    List {
        /// A problem or a source file [default: list the problems]
        target: Option<String>,
        #[command(flatten)]
        stream: Stream,
    },
    /// Check that every labelled solution gets its verdict, and that every input is valid
    #[command(after_help = "Examples:
  judge verify             every problem of this workspace
  judge verify bingo       one problem
  judge verify contest/    every ICPC or Polygon package in a folder or zip")]
    Verify {
        /// A problem or a package [default: the problem you stand in, else all]
        #[arg(value_name = "TARGET")]
        targets: Vec<String>,
        /// Stop each solution once it has shown the verdict that its label requires
        #[arg(long, conflicts_with_all = ["all", "fail_fast"])]
        quick: bool,
        /// Also check the problem itself: its cases, validators, checker and accepted solutions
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
    /// Start problems from a template, and the workspace if there is none
    #[command(after_help = "Examples:
  judge new two-sum        problems/two-sum/main.rs
  judge new two-sum.py     problems/two-sum/main.py, also beside a main.rs
  judge new a b c -l cpp   three problems in C++

Your own template is templates/main.EXT, in the workspace or in ~/.config/judge.")]
    New {
        /// What to call each problem; an extension chooses its language
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        #[command(flatten)]
        template: Template,
    },
    /// Store a case, typed or piped
    #[command(after_help = "Examples:
  judge add a                                type the input, then the answer
  echo 3 4 | judge add a --answer brute      the brute force gives the answer
  judge add a --name big --answer big.txt < input.txt")]
    Add {
        /// A problem or a source file [default: the problem you stand in]
        target: Option<String>,
        /// What to call the case [default: test-1, test-2 and so on]
        #[arg(long)]
        name: Option<String>,
        /// Take the answer from brute, from solution or from this file [default: ask, on a terminal]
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
    /// Judge again on every save of a source, anything it includes, or a case
    #[command(after_help = "Examples:
  judge watch           whichever solution of the workspace you saved last
  judge watch a         one problem
  judge watch sol.cpp   a file, on the cases beside it")]
    Watch {
        /// A problem or a source file [default: the problem you stand in, else the solution saved last]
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
    /// Receive problems and contests from the Competitive Companion browser extension
    #[command(after_help = "Examples:
  judge listen          then press the extension's green plus on a problem or a contest
  judge listen -l cpp   start each problem in C++")]
    Listen {
        /// The port on localhost [default: the first free one that the extension posts to]
        #[arg(long)]
        port: Option<u16>,
        /// File problems as in {judge}/{contest}/{problem}; `judge a` then means the latest contest
        #[arg(long)]
        pattern: Option<String>,
        #[command(flatten)]
        stream: EventStream,
        #[command(flatten)]
        template: Template,
    },
    /// Make one file to submit from a solution and the code that it uses
    #[command(after_help = "Examples:
  judge bundle a.rs -o submit.rs       with its modules and crates
  judge bundle a.cpp --copy            with its headers, to the clipboard")]
    Bundle {
        /// A problem or a source file [default: the problem you stand in]
        target: Option<String>,
        /// Write to this file, which must be new or an earlier bundle [default: stdout]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Put it on the clipboard, also over ssh
        #[arg(long)]
        copy: bool,
        /// Hand the bundle over even if it fails
        #[arg(long)]
        force: bool,
        /// Print each event as a line of JSON, as it happens
        #[arg(long, requires = "output")]
        events: bool,
        #[command(flatten)]
        judging: Judging,
    },
    /// Find an input that breaks a solution, and shrink it
    #[command(after_help = "Examples:
  judge stress sol.cpp                    with the input.spec and brute.* beside it
  judge stress sol.cpp --gen gen.py --brute slow.py --save tests
  judge stress sol.cpp --case 47          shrink a stored case that fails
  judge stress sol.cpp --max              will it be fast enough?")]
    Stress(StressArgs),
    /// Infer an input.spec from the cases and the statement
    #[command(after_help = "Examples:
  judge spec sol.cpp                  from its cases, and the statement.* beside it
  judge spec a --statement -          paste the statement, then press Ctrl-D
  judge spec a --save                 write input.spec, to correct it")]
    Spec {
        /// A problem, a source file or a package [default: the problem you stand in]
        target: Option<String>,
        /// Copied text, HTML, Markdown or LaTeX; `-` is stdin [default: statement.*]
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
    #[command(after_help = "Examples:
  judge export sums --format icpc -o out/sums
  judge export contest/a --format domjudge -o a.zip")]
    Export {
        /// A problem or a package [default: the problem you stand in]
        target: Option<String>,
        /// The system's format; icpc is version 2025-09
        #[arg(long, value_name = "FORMAT", value_parser = ExportFormat::NAMES.map(|(name, _)| name))]
        format: String,
        /// The folder or .zip to write, which must be new
        #[arg(short, long, value_name = "PATH")]
        output: PathBuf,
    },
    /// Point at the lines most likely at fault, and at a small edit that mends them
    #[command(after_help = "Examples:
  judge locate sol.cpp                   from the cases that it fails and passes
  judge locate sol.cpp --brute slow.py   and from generated ones")]
    Locate {
        /// A problem or a source file in C, C++, Rust or Python [default: the problem you stand in]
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
    /// Score solutions of a heuristic problem, and compare them with each other and with earlier runs
    #[command(after_help = "Examples:
  judge score a.cpp                   with AtCoder's tools/ beside it, against your earlier runs
  judge score a.cpp b.cpp -t 3        is b.cpp better, beyond chance?
  judge score a.cpp --seeds 2000      on more inputs than tools/in has
  judge score --source best > a.cpp   get the best version back")]
    Score(ScoreArgs),
    /// Print or save generated inputs
    #[command(after_help = "Examples:
  judge gen input.spec                       see what a spec describes
  judge gen false-coin --seed 7 --size 20    one input of a stress test again
  judge gen sol.cpp --max --count 5 --save tests
  judge gen --plan                           every input and answer that tests.plan lists")]
    Gen {
        /// A problem, a solution or a spec [default: the problem you stand in]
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
        /// Make the problem's whole test set, from its tests.plan or a package's generators
        #[arg(long, conflicts_with_all = ["size", "max", "count", "generator", "validator", "statement", "seed"])]
        plan: bool,
        /// Write gen-N.in in this folder instead of printing
        #[arg(long, value_name = "DIR")]
        save: Option<PathBuf>,
        #[command(flatten)]
        inputs: Inputs,
    },
    /// Merge --json results into any report, and check that no share is missing
    #[command(after_help = "Examples:
  judge report share-*.jsonl                     the verdicts of all shares
  judge report share-*.jsonl --json > all.jsonl  one file, in the order of a local run
  judge report all.jsonl --html results.html     a page")]
    Report {
        /// What --json printed or --resume kept; `-` is stdin
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        reports: Reports,
    },
    /// Show the toolchains found, how to get the others, and what this machine can enforce
    #[command(after_help = "Example:\n  judge doctor")]
    Doctor,
    /// Empty the cache of builds; your own files stay as they are
    #[command(after_help = "Example:\n  judge clean")]
    Clean,
    /// Print a script that completes commands, flags, problems and cases
    #[command(after_help = "Examples:
  eval \"$(judge completions bash)\"   in ~/.bashrc
  eval \"$(judge completions zsh)\"    in ~/.zshrc, after compinit
  judge completions fish | source    in ~/.config/fish/config.fish")]
    Completions {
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
    /// A problem, a source file, an executable, a package, or with --tests a folder of submissions [default: the problem you stand in, else all]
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
    /// A problem, a source file or an executable [default: the problem you stand in]
    pub target: Option<String>,
    /// The solution to compare with [default: brute.*, else another accepted solution]
    #[arg(long, value_name = "PATH", conflicts_with = "max")]
    pub brute: Option<PathBuf>,
    /// Stop after this many inputs [default: 40 with --max]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub runs: Option<u32>,
    /// Stop searching after this long [default: 10, unless runs are counted]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    pub budget: Option<Duration>,
    /// The largest size to grow to [default: 100 for a generator, 1000000 for a spec]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_SIZE))]
    pub size: Option<u64>,
    /// Try the largest inputs in hostile shapes, and report the slowest and the hungriest
    #[arg(long)]
    pub max: bool,
    /// Shrink this stored case instead of searching
    #[arg(long, value_name = "NAME", conflicts_with_all = ["max", "runs", "budget", "size", "seed"])]
    pub case: Option<String>,
    /// Stop shrinking after this long; 0 does not shrink
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = time_or_zero, conflicts_with = "max")]
    pub shrink_budget: Duration,
    /// Save the smallest failing input and its answer in this folder; with --max, the slowest input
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
    /// The solutions, all of one problem [default: those of the folder you stand in]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Lower scores are better; later runs remember it
    #[arg(long, conflicts_with = "maximize")]
    pub minimize: bool,
    /// Higher scores are better, as they are at first
    #[arg(long)]
    pub maximize: bool,
    /// Make the inputs of the first N seeds with the generator in tools/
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

//! `judge stress`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use super::diagnosis::{Diagnosis, explain};
use super::exit::Exit;
use super::generate::{MAX_SIZE, Source};
use super::judging::Judging;
use crate::build::CompileError;
use crate::load::{self, Target};
use crate::model::{Case, Judgement, Problem, Solution, Verdict, parse_time, usage};
use crate::spec::LARGEST;
use crate::ui::stress::{Meter, Report};
use crate::ui::{Json, Progress, Reporter, Terminal, Verbosity, console};
use crate::workflow::prepare::prepare;
use crate::workflow::stress::{Inputs, Search, Sizes, Stress, save};

const BUDGET: Duration = Duration::from_secs(10);
/// Enough for each field to take each of its shapes at least once.
const MAX_RUNS: usize = 40;
/// A generator may not know the problem's limits, as a spec does.
const GENERATOR_SIZE: u64 = 100;
const SPEC_SIZE: u64 = 1_000_000;

/// Find an input that breaks a solution, and shrink it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge stress sol.cpp                    with the input.spec and brute.* beside it
  judge stress sol.cpp --gen gen.py --brute slow.py --save tests
  judge stress sol.cpp --case 47          shrink a stored case that fails
  judge stress sol.cpp --max              will it be fast enough?")]
pub struct Args {
    /// A problem, a source file or an executable [default: the problem you stand in]
    target: Option<String>,
    /// The solution to compare with [default: brute.*, else another accepted solution]
    #[arg(long, value_name = "PATH", conflicts_with = "max")]
    brute: Option<PathBuf>,
    /// Stop after this many inputs [default: 40 with --max]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Stop searching after this long [default: 10, unless runs are counted]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    budget: Option<Duration>,
    /// The largest size to grow to [default: 100 for a generator, 1000000 for a spec]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_SIZE))]
    size: Option<u64>,
    /// Try the largest inputs in hostile shapes, and report the slowest and the hungriest
    #[arg(long)]
    max: bool,
    /// Shrink this stored case instead of searching
    #[arg(long, value_name = "NAME", conflicts_with_all = ["max", "runs", "budget", "size", "seed"])]
    case: Option<String>,
    /// Stop shrinking after this long; 0 does not shrink
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = time_or_zero, conflicts_with = "max")]
    shrink_budget: Duration,
    /// Save the smallest failing input and its answer in this folder; with --max, the slowest input
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    diagnosis: Diagnosis,
    /// Print one line of JSON, and nothing else, on stdout
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    judging: Judging,
}

fn time_or_zero(text: &str) -> Result<Duration> {
    if text == "0" { Ok(Duration::ZERO) } else { parse_time(text) }
}

impl Args {
    pub fn execute(self, verbosity: Verbosity) -> Result<Exit> {
        let loader = self.judging.loader()?;
        let (mut target, engine) =
            (loader.target(self.target.as_deref())?, self.judging.engine(&loader)?);
        prepare(&engine, &mut target, &|_| {})?
            .warnings
            .iter()
            .for_each(|warning| console::warn(warning));
        let Target { problem, solutions, .. } = target;
        let mut problem = Arc::unwrap_or_clone(problem);
        let solution = solutions.first().ok_or_else(|| {
            usage!("{} has no accepted solution; name the file to test", problem.name)
        })?;
        self.source.apply(&mut problem, self.max)?;
        let reference = self.reference(&problem, solution)?;
        let stored = self.stored_case(&problem)?;
        let source = if stored.is_some() { None } else { Some(Inputs::name(&problem)?) };
        self.save.as_deref().map(save::check_folder).transpose()?;

        let meter = Meter::new(verbosity != Verbosity::Quiet);
        let stress = Stress {
            engine: &engine,
            problem: &problem,
            solution,
            reference: reference.as_ref(),
            shrink_budget: if self.max { Duration::ZERO } else { self.shrink_budget },
            observe: &|event| meter.observe(event),
        };
        let outcome = match &stored {
            Some(case) => stress.stored(case),
            None => stress.search(&self.search(&problem)),
        };
        meter.clear();
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(error) => {
                let message = Some(error.downcast::<CompileError>()?.0);
                let nothing =
                    Judgement::new(&problem.name, &solution.name, &problem.limits, Vec::new());
                let judgement = Judgement { verdict: Verdict::CompileError, message, ..nothing };
                if self.json {
                    Json.judged(&judgement, None)
                } else {
                    Terminal::new(verbosity).judged(&judgement, None)
                }?;
                return Ok(Exit::Failed);
            }
        };

        // What was found is shown even if it cannot be saved.
        let saved = self
            .save
            .as_deref()
            .zip(outcome.worth_saving(self.max))
            .map(|(folder, (input, answer))| save::save(folder, "stress", input, answer))
            .transpose();
        let report = Report {
            stress: &stress,
            outcome: &outcome,
            source,
            is_max: self.max,
            saved: saved.as_ref().ok().and_then(Option::as_deref),
        };
        report.warnings().iter().for_each(|warning| console::warn(warning));
        if self.json {
            console::print(&report.json()?)
        } else {
            console::print_lines(&report.lines(verbosity))
        }?;
        saved?;
        let diagnoses = self.diagnosis.is_wanted(&loader, verbosity);
        if let Some(finding) = outcome.finding.as_ref().filter(|_| diagnoses) {
            let (task, judgement) = stress.as_task(&finding.trial);
            explain(
                &engine,
                &task,
                &judgement,
                &Progress::new(std::slice::from_ref(&task), true),
                self.json,
            )?;
        }
        engine.builder.precompile_in_background();
        Ok(match outcome.finding {
            Some(_) => Exit::Failed,
            None if stored.is_some() && outcome.coverage.checked == 0 => Exit::Usage,
            None => Exit::Passed,
        })
    }

    fn search(&self, problem: &Problem) -> Search {
        let limit = if problem.inputs.generator.is_some() { GENERATOR_SIZE } else { SPEC_SIZE };
        let sizes = if self.max {
            Sizes::Fixed(self.size.unwrap_or(LARGEST))
        } else {
            Sizes::Growing(self.size.unwrap_or(limit))
        };
        let runs = self
            .runs
            .map(|runs| runs as usize)
            .or((self.max && self.budget.is_none()).then_some(MAX_RUNS));
        Search {
            seed: self.source.seed,
            sizes,
            runs,
            budget: self.budget.or(runs.is_none().then_some(BUDGET)),
        }
    }

    fn reference(&self, problem: &Problem, solution: &Solution) -> Result<Option<Solution>> {
        if problem.rules.interactor.is_some() && self.brute.is_some() {
            return Err(usage!("an interactor judges by itself; leave --brute out"));
        } else if problem.rules.interactor.is_some() || self.max {
            return Ok(None);
        }
        load::reference(problem, solution, self.brute.as_deref())
    }

    fn stored_case(&self, problem: &Problem) -> Result<Option<Case>> {
        let Some(name) = &self.case else { return Ok(None) };
        let mut cases = load::select(problem, std::slice::from_ref(name))?;
        match cases.len() {
            1 => Ok(cases.pop()),
            many => Err(usage!("`{name}` matches {many} cases; name one")),
        }
    }
}

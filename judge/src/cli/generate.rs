//! `judge gen`, and the flags that say where inputs come from.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::value_parser;

use super::exit::Exit;
use super::judging::Judging;
use crate::load;
use crate::model::{OrUsage, Problem, Validator, usage};
use crate::spec::LARGEST;
use crate::ui::{Verbosity, console};
use crate::workflow::stress::{Inputs, Recipe, save};

/// Print or save generated inputs
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge gen input.spec                       see what a spec describes
  judge gen false-coin --seed 7 --size 20    one input of a stress test again
  judge gen sol.cpp --max --count 5 --save tests")]
pub struct Args {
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
    /// Write gen-N.in in this folder instead of printing
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
}

/// Generators read their SIZE into 32 bits.
pub const MAX_SIZE: u64 = 1_000_000_000;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Inputs")]
pub struct Source {
    /// A program that is run as `gen SEED SIZE`, or a .spec [default: gen.*, else input.spec]
    #[arg(long = "gen", value_name = "PATH")]
    generator: Option<PathBuf>,
    /// A program that exits with 0 on a valid input, or a .spec [default: validator.*]
    #[arg(long, value_name = "PATH")]
    validator: Option<PathBuf>,
    /// The seed of the first input
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

impl Source {
    /// Gives `problem` what the flags name, and otherwise what lies in its folder.
    /// For the `largest` inputs a spec is better than a generator: it knows the limits.
    pub fn apply(&self, problem: &mut Problem, largest: bool) -> Result<()> {
        let languages = problem.languages.clone();
        let program = |path: &Path| load::program(&languages, path).or_usage();
        let beside = Some(short(&problem.folder.join("input.spec"))).filter(|path| path.exists());
        problem.spec = problem.spec.as_deref().map(short).or(beside);
        match named_or_beside(&self.validator, problem, "validator")? {
            Some(path) if is_spec(&path) => problem.spec = Some(path),
            Some(path) if self.validator.is_some() || problem.validators.is_empty() => {
                problem.validators =
                    vec![Validator { program: program(&path)?, valid_exit_code: 0 }];
            }
            _ => {}
        }
        match named_or_beside(&self.generator, problem, "gen")? {
            Some(path) if is_spec(&path) => {
                if self.validator.as_ref().is_some_and(|other| is_spec(other) && *other != path) {
                    return Err(usage!("--gen and --validator name two specs; one does both jobs"));
                }
                (problem.spec, problem.generator) = (Some(path), None);
            }
            _ if largest && self.generator.is_none() && problem.spec.is_some() => {
                problem.generator = None
            }
            Some(path) => problem.generator = Some(program(&path)?),
            None => {}
        }
        Ok(())
    }
}

fn short(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).into()
}

fn is_spec(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spec"))
}

/// The file that a flag names, or else the source called `role` in the problem's folder.
pub fn named_or_beside(
    flag: &Option<PathBuf>,
    problem: &Problem,
    role: &str,
) -> Result<Option<PathBuf>> {
    if let Some(path) = flag {
        return if path.exists() {
            Ok(Some(path.clone()))
        } else {
            Err(usage!("there is no file {}", path.display()))
        };
    }
    let files =
        fs::read_dir(&problem.folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<PathBuf> = files
        .filter(|path| {
            path.file_stem().is_some_and(|stem| stem == role)
                && problem.languages.of(path).is_some()
        })
        .collect();
    found.sort();
    match &found[..] {
        [first, second, ..] => Err(usage!(
            "both {} and {} could be meant; choose with --{role}",
            first.display(),
            second.display()
        )),
        _ => Ok(found.first().map(|path| short(path))),
    }
}

impl Args {
    pub fn execute(mut self, verbosity: Verbosity) -> Result<Exit> {
        let judging = Judging::default();
        let loader = judging.loader()?;
        let mut problem = match self.target.as_deref().map(Path::new) {
            Some(spec) if is_spec(spec) => {
                self.source.generator.get_or_insert(spec.into());
                Problem::new("", spec.into(), loader.languages.clone())
            }
            None if self.source.generator.is_some() && loader.workspace.is_none() => {
                Problem::new("", ".".into(), loader.languages.clone())
            }
            _ => Arc::unwrap_or_clone(loader.target(self.target.as_deref())?.problem),
        };
        self.source.apply(&mut problem, self.max)?;
        let engine = judging.engine(&loader)?;
        let inputs = Inputs::new(&engine, &problem)?;
        let mut maker = inputs.maker();
        for seed in (0..self.count).map(|step| self.source.seed.wrapping_add(step)) {
            let input =
                maker.make(Recipe { seed, size: if self.max { LARGEST } else { self.size } })?.text;
            match self
                .save
                .as_ref()
                .map(|folder| save::save(folder, "gen", &input, None))
                .transpose()?
            {
                Some(_) if verbosity == Verbosity::Quiet => {}
                Some(path) => console::print_lines(&[path.display().to_string()])?,
                None => console::print(&*input)?,
            }
        }
        Ok(Exit::Passed)
    }
}

//! `judge gen`, and the flags that say where inputs come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::value_parser;

use super::exit::Exit;
use super::judging::Judging;
use crate::load::{RoleFlags, is_spec};
use crate::model::{Problem, Trust};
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
        let flags =
            RoleFlags { generator: self.generator.clone(), validator: self.validator.clone() };
        problem.inputs = flags.input_sources(problem, largest)?;
        Ok(())
    }
}

impl Args {
    pub fn execute(mut self, verbosity: Verbosity) -> Result<Exit> {
        let judging = Judging::default();
        let loader = judging.loader()?;
        let mut problem = match self.target.as_deref().map(Path::new) {
            Some(spec) if is_spec(spec) => {
                self.source.generator.get_or_insert(spec.into());
                Problem::new("", spec.into(), Trust::Trusted, loader.languages.clone())
            }
            None if self.source.generator.is_some() && loader.workspace.is_none() => {
                Problem::new("", ".".into(), Trust::Trusted, loader.languages.clone())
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
